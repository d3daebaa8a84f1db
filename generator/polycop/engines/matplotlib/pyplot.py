"""Make a plot's figure pyplot's current one, since libraries reach for it with `plt.gca()`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from matplotlib._pylab_helpers import Gcf
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.cbook import _setattr_cm as patched
from matplotlib.figure import Figure


class _Manager(FigureManagerBase):
    def show(self) -> None:
        """There is no window."""

    def destroy(self) -> None:
        """Closing must leave the figure its canvas, which holds the recorder."""


@contextmanager
def current_figure(fig: Any) -> Iterator[list[Figure]]:
    """Yield a list that, at the end, holds the other figures that were left open. They close."""
    root = fig.get_figure(root=True)
    earlier = dict(Gcf.figs)
    others: list[Figure] = []
    Gcf.figs.clear()
    with ExitStack() as stack:
        stack.enter_context(patched(root.canvas, manager=None))
        manager = _Manager(root.canvas, 1)
        if fig is not root:
            # A printed slider position is a subfigure, which pyplot cannot make current.
            own = {"add_subplot": fig.add_subplot, "subplots": fig.subplots}
            stack.enter_context(patched(root, gca=lambda: _current_axes(fig), **own))
        Gcf._set_new_active_manager(manager)
        try:
            yield others
        finally:
            others += [one.canvas.figure for one in Gcf.figs.values() if one is not manager]
            Gcf.destroy_all()
            Gcf.figs.update(earlier)


def _current_axes(part: Any) -> Any:
    ax = part._axstack.current()
    return ax if ax in part.axes else part.add_subplot()
