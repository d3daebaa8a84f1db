"""Matplotlib's constrained layout, which stops the build when it finds no room."""

import warnings
from typing import Any

from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.transforms import Bbox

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

    _wspace: float | None = None
    _hspace: float | None = None

    def set_gaps(self, wspace: float | None, hspace: float | None) -> None:
        """Fix the gaps between panels, as shares of a panel's size. Margins stay automatic."""
        self.set(wspace=wspace, hspace=hspace)
        self._wspace = self._wspace if wspace is None else wspace
        self._hspace = self._hspace if hspace is None else hspace

    def execute(self, fig: Figure) -> None:
        if any(ax.get_subplotspec() and ax.get_in_layout() for ax in fig.axes):
            super().execute(fig)
            if (self._wspace, self._hspace) != (None, None):
                self._space_panels(fig)

    def _space_panels(self, fig: Figure) -> None:
        """Constrained layout takes a gap as a minimum. In a plain grid, make it exact."""
        cells: dict[Any, Any] = {ax: spec for ax in fig.axes if (spec := ax.get_subplotspec())}
        grids = {spec.get_gridspec() for spec in cells.values()}
        if len(grids) > 1 or any(map(compat.is_colorbar_placed_by_layout, fig.axes)):
            return
        (grid,) = grids
        outer = Bbox.union([ax.get_position(original=True) for ax in cells])
        spaced = GridSpec(
            grid.nrows,
            grid.ncols,
            left=outer.x0,
            bottom=outer.y0,
            right=outer.x1,
            top=outer.y1,
            wspace=self._wspace,
            hspace=self._hspace,
            width_ratios=grid.get_width_ratios(),
            height_ratios=grid.get_height_ratios(),
        )
        for ax, spec in cells.items():
            old = ax.get_position(original=True)
            new = spaced[spec.num1 : spec.num2 + 1].get_position(fig)
            across = old if self._wspace is None else new
            up = old if self._hspace is None else new
            ax.set_position((across.x0, up.y0, across.width, up.height))
            # `set_position` takes the axes out of the layout, which phones run again.
            ax.set_in_layout(True)
