"""Make a plot's figure pyplot's current one, since libraries get it from `plt.gca()`."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from matplotlib.backend_bases import FigureManagerBase
from matplotlib.figure import Figure

from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.compat import patched


class _Manager(FigureManagerBase):
    def show(self) -> None:
        """There is no window."""

    def destroy(self) -> None:
        """Closing must leave the figure its canvas, which holds the renderer."""


@contextmanager
def current_figure(fig: Any) -> Iterator[list[Figure]]:
    """Yield a list that, at the end, holds the other figures that were left open. They close."""
    root = fig.get_figure(root=True)
    with ExitStack() as stack:
        stack.enter_context(patched(root.canvas, manager=None))
        manager = _Manager(root.canvas, 1)
        if fig is not root:
            # A printed slider position is a subfigure, which pyplot cannot make current.
            own = {"add_subplot": fig.add_subplot, "subplots": fig.subplots}
            stack.enter_context(patched(root, gca=lambda: _current_axes(fig), **own))
        with compat.only_pyplot_figure(manager) as others:
            yield others


def _current_axes(subfigure: Any) -> Any:
    ax = compat.current_axes(subfigure)
    return ax if ax in subfigure.axes else subfigure.add_subplot()
