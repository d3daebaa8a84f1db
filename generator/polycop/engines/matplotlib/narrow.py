"""Lay a finished figure out again for a phone: a narrower sheet, with text of the same size.

Panels keep their places, since captions speak of left and right.
"""

import re
import warnings
from contextlib import suppress
from typing import Any

from matplotlib.artist import Artist
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from polycop.document.art import Narrow
from polycop.engines.matplotlib.chunks import flattened, leaves
from polycop.engines.matplotlib.crowding import crowding
from polycop.engines.matplotlib.display import UNIT, Chunk
from polycop.engines.matplotlib.fitting import thin_ticks, wrapped
from polycop.engines.matplotlib.sheet import Sheet
from polycop.engines.matplotlib.svg import write_svg

#: Points. On a screen of 360 pixels, 9-point text is then 11 pixels high.
WIDTH = 4.1 * 72
#: The least part of its share of the figure's width that a panel must keep.
MIN_SHARE = 0.7
_BEFORE_LAST_SYMBOL = re.compile(r" (?=(\$[^$]+\$|[−\u2060\d.,]+)$)")


def narrow(sheet: Sheet, wide: dict[Artist, Chunk]) -> Narrow | None:
    """None unless it is as clear as the `wide` drawing. This spoils the sheet."""
    if sheet.bbox.width < 1.1 * WIDTH or not sheet.axes:
        return None
    # What the author placed by hand, or by the pixel, only fits the width that it was made for.
    if sheet.images or not isinstance(sheet.get_layout_engine(), ConstrainedLayoutEngine):
        return None
    # A plot may hold any artist, and the wide drawing will always do.
    with suppress(Exception), warnings.catch_warnings(action="ignore"):
        # Such as seaborn's, that a swarm's points no longer fit side by side.
        warnings.simplefilter("error", UserWarning)
        before = crowding(sheet, wide)
        shares = {ax: ax.get_position().width for ax in _panels(sheet)}
        chunks = sheet.finish(_arrange)
        left, bottom, right, top = box = sheet.box(chunks.values())
        squeezed = any(ax.get_position().width < MIN_SHARE * was for ax, was in shares.items())
        if not (squeezed or crowding(sheet, chunks) - before):
            svg = write_svg(flattened(chunks.values()), box)
            return Narrow(svg, (right - left) / UNIT, (top - bottom) / UNIT)
    return None


def _arrange(sheet: Sheet) -> None:
    panels, scale = _panels(sheet), WIDTH / sheet.bbox.width
    height = sheet.bbox.height * scale**0.25 + _lift_legend(sheet, panels)
    for ax in panels:
        room = ax.get_position(original=True).width * ax.figure.bbox.width * scale
        height += sum(_wrap(text, room) for text in (ax.title, ax.xaxis.label)) / len(panels)
    sheet.set_size_inches(WIDTH / 72, height / 72)
    sheet.lay_out()
    spare = longer = 0.0
    if all(ax.get_position(original=True).height > ax.get_position().height for ax in sheet.axes):
        # Axes of a fixed shape have lost height with their width.
        used = Bbox.union([ax.get_tightbbox() for ax in panels]).height
        spare = max(
            0, height - used - sum(one.get_window_extent().height for one in sheet.legends) - 12
        )
    for ax in panels:
        room = 2 * WIDTH - ax.bbox.x0 - ax.bbox.x1
        longer += _wrap(ax.title, room) + _wrap(ax.xaxis.label, room)
        longer += _wrap(ax.yaxis.label, ax.bbox.height + 20)
    if spare or longer:
        sheet.set_figheight((height - spare) / 72)
        sheet.lay_out()
    for ax in panels:
        thin_ticks(ax, sheet)


def _panels(sheet: Sheet) -> list[Any]:
    return [ax for ax in sheet.axes if not hasattr(ax, "_colorbar")]


def _wrap(text: Text, room: float) -> float:
    """Break `text` to fit `room` points, and give the height that it gains."""
    old = text.get_text()
    probe = Text(fontproperties=text.get_fontproperties(), figure=text.figure)
    new = wrapped(probe, _BEFORE_LAST_SYMBOL.sub("\u00a0", old), room)
    if added := new.count("\n") - old.count("\n"):
        text.set_text(new)
    return added * 1.2 * float(text.get_fontsize())


def _lift_legend(sheet: Sheet, panels: list[Any]) -> float:
    """Put the figure's one legend above it, in columns that fit. Give the height that it needs."""
    legends: list[Any] = [a for a in leaves(sheet) if isinstance(a, Legend) and a.get_visible()]
    if len(legends) != 1:
        return 0
    (legend,) = legends
    if legend.parent is not sheet and len({ax.get_subplotspec() for ax in panels}) > 1:
        return 0
    had_room = getattr(legend, "_outside_loc", None) in ("upper", "lower")
    taken = legend.get_window_extent(sheet.recorder).height if had_room else 0
    legend._remove_method(legend)
    sheet.legends.append(legend)
    legend.parent, legend.isaxes = sheet, False
    legend.set_bbox_to_anchor(None)
    legend.set_loc("outside upper center")
    legend.set_in_layout(True)
    table = legend._legend_handle_box
    entries = [entry for column in table.get_children() for entry in column.get_children()]
    first = table.get_children()[0]
    for rows in range(len(first.get_children()) if had_room else 1, len(entries) + 1):
        table._children = [
            VPacker(pad=0, sep=first.sep, align="baseline", children=entries[top : top + rows])
            for top in range(0, len(entries), rows)
        ]
        table.set_figure(sheet)
        box = legend.get_window_extent(sheet.recorder)
        if box.width <= WIDTH:
            break
    return float(box.height - taken)
