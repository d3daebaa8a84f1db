"""Lay a figure out at a phone's width, with text of the same size or larger."""

import math
import re
import statistics
from collections.abc import Collection, Iterable
from typing import Any

from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker
from matplotlib.text import Text
from matplotlib.transforms import Bbox, ScaledTranslation

from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.chunks import flattened, leaf_artists
from polycop.engines.matplotlib.display_list import EM, UNIT, Chunk, TextRun
from polycop.engines.matplotlib.figure import RecordingFigure
from polycop.engines.matplotlib.text_fit import thin_ticks, wrapped

#: Points. A screen of 360 pixels gives 352 to a figure, so that text of `TEXT_SIZE` in a figure of
#: `MAX_WIDTH` is 11 pixels high. `WIDTH` leaves room for labels that stick out.
TEXT_SIZE, WIDTH, MAX_WIDTH = 9, 282, 288
PIXELS, LEGIBLE_PIXELS = 352, 11
#: Points: a figure grows no taller to fill the width, so that its sliders stay in view.
MAX_HEIGHT = 340
#: Points: the most that a stacked panel takes, with its labels.
ROW_HEIGHT = 175
#: More panels than this are stacked two to a row.
MAX_ROWS = 4
_BEFORE_LAST_SYMBOL = re.compile(r" (?=(\$[^$]+\$|[−\u2060\d.,]+)$)")


def panels_of(fig: Any) -> list[Any]:
    return [ax for ax in fig.axes if not compat.is_colorbar(ax)]


def text_size(chunks: Iterable[Chunk]) -> float:
    """Of most texts, in points. Infinite if there is none."""
    runs = (item for item in flattened(chunks) if isinstance(item, TextRun))
    sizes = [math.hypot(*run.matrix[:2]) * EM / UNIT for run in runs]
    return statistics.median_low(sizes) if sizes else math.inf


def legible_width(chunks: Iterable[Chunk], width: float) -> int:
    """In CSS pixels, for a picture that is `width` points wide."""
    return round(LEGIBLE_PIXELS * width / max(text_size(chunks), 1))


class PhoneLayout:
    """Two layouts of a figure. `stacked` may be tried after `in_place`.

    `moving` holds the artists that sliders replace, which stay as the plot makes them.
    """

    def __init__(self, fig: RecordingFigure, moving: Collection[Artist] = ()) -> None:
        self._panels, self._moving = panels_of(fig), moving
        self._scale, self._height = WIDTH / fig.bbox.width, fig.bbox.height
        self._unwrapped: dict[Text, str] = {}
        self._hidden: list[Text] = []
        #: The height that a legend moved above the figure takes.
        self._legend_height = 0.0

    def in_place(self, fig: RecordingFigure) -> None:
        self._prepare(fig)
        height = self._height * self._scale**0.25
        for ax in self._panels:
            share = ax.get_position(original=True).width * ax.figure.bbox.width / fig.bbox.width
            gained = sum(self._wrap(text, share * WIDTH) for text in (ax.title, ax.xaxis.label))
            height += gained / len(self._panels)
        self._fit(fig, height)

    def stacked(self, fig: RecordingFigure) -> None:
        """Panels go one under the other, each above its legend. A lone column gets taller."""
        self._prepare(fig)
        height = stack(fig, self._panels, self._height) or 1.15 * self._height
        for legend in self._legends(fig):
            if legend.parent in self._panels:
                height += _move_below(legend, fig)
        self._fit(fig, height)

    def _legends(self, fig: RecordingFigure) -> list[Any]:
        shown = (a for a in leaf_artists(fig) if isinstance(a, Legend) and a.get_visible())
        return [legend for legend in shown if legend not in self._moving]

    def _prepare(self, fig: RecordingFigure) -> None:
        for text, unwrapped in self._unwrapped.items():
            text.set_text(unwrapped)
        for label in self._hidden:
            label.set_visible(True)
        fig.min_text_size = TEXT_SIZE
        fig.enlarge_text()
        legends = self._legends(fig)
        has_one_panel = len({ax.get_subplotspec() for ax in self._panels}) == 1
        if len(legends) == 1 and (legends[0].parent is fig or has_one_panel):
            self._legend_height += _move_above(legends[0], fig)

    def _fit(self, fig: RecordingFigure, height: float) -> None:
        panels, height = self._panels, height + self._legend_height
        fig.set_size_inches(WIDTH / 72, height / 72)
        for text in fig.texts:
            if text.get_text() in (fig.get_suptitle(), fig.get_supxlabel()):
                self._wrap(text, WIDTH)
        fig.lay_out()
        spare = added_height = 0.0
        if all(ax.get_position(original=True).height > ax.get_position().height for ax in fig.axes):
            # Axes of a fixed shape have lost height with their width.
            used = Bbox.union([ax.get_tightbbox() for ax in panels]).height
            spare = max(
                0, height - used - sum(one.get_window_extent().height for one in fig.legends) - 12
            )
        elif all(ax.get_position(original=True).width > ax.get_position().width for ax in panels):
            # They are held back by the height, and leave some of the width unused.
            growth = min(ax.get_position(True).width / ax.get_position().width for ax in panels)
            wanted = (growth - 1) * Bbox.union([ax.bbox for ax in panels]).height
            spare = -max(0, min(wanted, MAX_HEIGHT - height))
        for ax in panels:
            room = 2 * WIDTH - ax.bbox.x0 - ax.bbox.x1
            added_height += self._wrap(ax.title, room) + self._wrap(ax.xaxis.label, room)
            added_height += self._wrap(ax.yaxis.label, ax.bbox.height + 20)
        if spare or added_height:
            fig.set_figheight((height - spare) / 72)
            fig.lay_out()
        self._hidden = [label for ax in panels for label in thin_ticks(ax, fig)]

    def _wrap(self, text: Text, room: float) -> float:
        """Break `text` to fit `room` points, and give the height that it gains."""
        old = text.get_text()
        probe = Text(fontproperties=text.get_fontproperties(), figure=text.figure)
        new = wrapped(probe, _BEFORE_LAST_SYMBOL.sub("\u00a0", old), room)
        if added := new.count("\n") - old.count("\n"):
            self._unwrapped.setdefault(text, old)
            text.set_text(new)
        return added * 1.2 * float(text.get_fontsize())


def stack(fig: Figure, panels: list[Any], height: float) -> float:
    """Put a plain grid in fewer columns. Give the height that it needs, or 0 if it stays."""
    cells = {ax: ax.get_subplotspec() for ax in panels}
    if not all(cells.values()) or len({cell.get_gridspec() for cell in cells.values()}) > 1:
        return 0
    order = sorted(set(cells.values()), key=lambda cell: cell.num1)
    rows, old_columns = order[0].get_gridspec().get_geometry()
    columns = 1 if len(order) <= MAX_ROWS else 2
    # In a table of panels, a row or a column has a meaning.
    if old_columns <= columns or rows > 1 or any(ax.figure is not fig for ax in panels):
        return 0
    grid = fig.add_gridspec(math.ceil(len(order) / columns), columns)
    first = min(panels, key=lambda ax: cells[ax].num1)
    has_numbers = first.yaxis.get_tick_params().get("labelleft", True)
    for ax, cell in cells.items():
        rank = order.index(cell)
        ax.set_subplotspec(grid[rank])
        ax.set_in_layout(True)
        # A shared scale was written once, on the left.
        if rank and not rank % columns and ax.get_shared_y_axes().joined(ax, first):
            ax.tick_params(labelleft=has_numbers)
            ax.set_ylabel(ax.get_ylabel() or first.get_ylabel())
    is_fixed = all(ax.get_aspect() != "auto" or ax.get_box_aspect() for ax in panels)
    return grid.nrows * (WIDTH / columns if is_fixed else min(height, ROW_HEIGHT))


def _move_above(legend: Any, fig: RecordingFigure) -> float:
    """Put a legend above the figure. Give the height that it gains."""
    was_outside = compat.outside_side(legend) in ("upper", "lower")
    old_height = legend.get_window_extent(fig.renderer).height if was_outside else 0
    if legend.parent is not fig:
        compat.detach_legend(legend)
        fig.legends.append(legend)
        legend.parent, legend.isaxes = fig, False
    legend.set_bbox_to_anchor(None)
    legend.set_loc("outside upper center")
    rows = len(compat.legend_columns(legend)[0].get_children()) if was_outside else 1
    return float(_reflow(legend, fig, rows, WIDTH) - old_height)


def _move_below(legend: Any, fig: RecordingFigure) -> float:
    """Put a legend under its axes and their labels. Give the height that it needs."""
    ax = legend.parent
    labels = ax.xaxis.get_tightbbox(fig.renderer)
    drop = max(0, ax.bbox.y0 - labels.y0) if labels else 0
    lowered = ax.transAxes + ScaledTranslation(0, -drop / 72, fig.dpi_scale_trans)
    legend.set_bbox_to_anchor((0.5, 0), lowered)
    legend.set_loc("upper center")
    return _reflow(legend, fig, 1, 0.8 * WIDTH / ax.get_gridspec().ncols)


def _reflow(legend: Any, fig: RecordingFigure, least_rows: int, room: float) -> float:
    """Give a legend as few rows as fit `room`, and tell its height."""
    legend.set_in_layout(True)
    columns = compat.legend_columns(legend)
    entries = [entry for column in columns for entry in column.get_children()]
    gap = columns[0].sep
    for rows in range(least_rows, len(entries) + 1):
        columns = [
            VPacker(pad=0, sep=gap, align="baseline", children=entries[top : top + rows])
            for top in range(0, len(entries), rows)
        ]
        compat.set_legend_columns(legend, columns)
        if legend.get_window_extent(fig.renderer).width <= room:
            break
    return float(legend.get_window_extent(fig.renderer).height)
