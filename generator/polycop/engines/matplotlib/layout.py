"""Matplotlib's constrained layout, which stops the build when it finds no room."""

import warnings

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from polycop.diagnostics import mistake
from polycop.engines.matplotlib import compat

#: How matplotlib's warning starts when it finds no room.
COLLAPSED = "constrained_layout not applied"


def lay_out(fig: Figure) -> None:
    """Run the figure's layout engine, if it has one."""
    if _fits(fig):
        return
    # A legend that is too large for its axes may still fit in the figure.
    for ax in fig.axes:
        legend = ax.get_legend()
        if legend and not compat.is_anchored(legend):
            legend.set_in_layout(False)
    if not _fits(fig):
        hint = "shorten the labels, keep text within the axis limits, or raise @size(...)"
        raise mistake("the figure's text leaves no room for its axes", hint=hint)


def _fits(fig: Figure) -> bool:
    if not (fig.axes and (engine := fig.get_layout_engine())):
        return True
    with warnings.catch_warnings():
        warnings.filterwarnings("error", COLLAPSED)
        try:
            engine.execute(fig)
        except UserWarning as warning:
            if COLLAPSED not in str(warning):
                raise
            return False
    return True


class AutoLayout(ConstrainedLayoutEngine):
    """The default layout engine of a plot. It does not warn if all axes were placed by hand."""

    def execute(self, fig: Figure) -> None:
        if any(ax.get_subplotspec() and ax.get_in_layout() for ax in fig.axes):
            super().execute(fig)
