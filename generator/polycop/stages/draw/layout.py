"""Matplotlib's constrained layout, which stops the build when it finds no room."""

import warnings

from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from polycop.model.problems import mistake


def lay_out(fig: Figure) -> None:
    """Run the figure's layout engine, if it has one."""
    if not (fig.axes and (engine := fig.get_layout_engine())):
        return
    with warnings.catch_warnings():
        warnings.filterwarnings("error", "constrained_layout not applied")
        try:
            engine.execute(fig)
        except UserWarning as warning:
            if "constrained_layout" not in str(warning):
                raise
            hint = "shorten the labels, keep text within the axis limits, or raise @size(...)"
            raise mistake("the figure's text leaves no room for its axes", hint=hint) from None


class Layout(ConstrainedLayoutEngine):
    """Quiet when all the axes were placed by hand."""

    def execute(self, fig: Figure) -> None:
        if any(ax.get_subplotspec() and ax.get_in_layout() for ax in fig.axes):
            super().execute(fig)
