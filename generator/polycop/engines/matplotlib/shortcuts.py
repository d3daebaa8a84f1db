"""Quicker stand-ins for matplotlib's ticks, which are most of a drawing's cost.

They must never change a picture: the gallery compares ours with those of plain matplotlib.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from matplotlib.axis import Axis, XAxis, XTick, YAxis, YTick
from matplotlib.cbook import _setattr_cm as patched

_PARTS = ("tick1line", "tick2line", "gridline", "label1", "label2")


@contextmanager
def copied_ticks() -> Iterator[None]:
    """Make further ticks by copying a new one, not by building five artists and restyling them."""
    with patched(
        Axis,
        get_major_ticks=_copying(Axis.get_major_ticks, "majorTicks"),
        get_minor_ticks=_copying(Axis.get_minor_ticks, "minorTicks"),
    ):
        yield


@contextmanager
def remembered_ticks(axes: Iterable[Any]) -> Iterator[None]:
    """Place an axis's ticks once for each size and range, while no plot is running."""
    with ExitStack() as stack:
        for axis in axes:
            # The ticks of other kinds of axis, and of shared ones, depend on more than that.
            if type(axis) in (XAxis, YAxis) and len(axis._get_shared_axes()) == 1:
                stack.enter_context(patched(axis, _update_ticks=_remembering(axis)))
        yield


def _copying(original: Callable[..., Any], kind: str) -> Callable[..., Any]:
    def get_ticks(axis: Axis, numticks: int | None = None) -> Any:
        ticks = getattr(axis, kind)
        if numticks and numticks > len(ticks) + 1 and type(ticks[0]) in (XTick, YTick):
            # Not a copy of the first: the plot may have changed it in ways that do not carry over.
            new = original(axis, len(ticks) + 1)[-1]
            ticks += [_copied_tick(new) for _ in range(numticks - len(ticks))]
        return original(axis, numticks)

    return get_ticks


def _copied_tick(model: Any) -> Any:
    tick = _twin(model)
    for name in _PARTS:
        setattr(tick, name, _twin(getattr(model, name)))
    for label in (tick.label1, tick.label2):
        label._fontproperties = label._fontproperties.copy()
    return tick


def _twin(artist: Any) -> Any:
    twin = object.__new__(type(artist))
    vars(twin).update(vars(artist))
    return twin


def _remembering(axis: Any) -> Callable[..., Any]:
    method = axis._update_ticks
    last: list[Any] = [None, None]

    def remembered() -> Any:
        state = (axis.axes.bbox.get_points().tobytes(), axis.axes.viewLim.get_points().tobytes())
        if state != last[0]:
            last[:] = state, method()
        return last[1]

    return remembered
