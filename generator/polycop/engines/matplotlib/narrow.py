"""Lay a finished figure out again for a phone: narrower, with text of the same size.

Panels keep their places, since captions speak of left and right.
"""

import re
import warnings
from typing import Any

from matplotlib.artist import Artist
from matplotlib.layout_engine import ConstrainedLayoutEngine
from matplotlib.legend import Legend
from matplotlib.offsetbox import VPacker
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from polycop.diagnostics import Mistake
from polycop.document.art import Narrow
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.chunks import flattened, leaf_artists
from polycop.engines.matplotlib.display_list import UNIT, Chunk
from polycop.engines.matplotlib.figure import RecordingFigure
from polycop.engines.matplotlib.overlaps import count_overlaps
from polycop.engines.matplotlib.svg import write_svg
from polycop.engines.matplotlib.text_fit import thin_ticks, wrapped

#: Points. On a screen of 360 pixels, 9-point text is then 11 pixels high.
WIDTH = 4.1 * 72
#: The least part of its share of the figure's width that a panel must keep.
MIN_SHARE = 0.7
_BEFORE_LAST_SYMBOL = re.compile(r" (?=(\$[^$]+\$|[−\u2060\d.,]+)$)")


def narrow(fig: RecordingFigure, wide: dict[Artist, Chunk]) -> Narrow | None:
    """None unless it is as legible as the `wide` picture. This changes `fig` for good."""
    if fig.bbox.width < 1.1 * WIDTH or not fig.axes:
        return None
    # What the author placed by hand, or by the pixel, only fits the width that it was made for.
    if fig.images or not isinstance(fig.get_layout_engine(), ConstrainedLayoutEngine):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            # Such as seaborn's, that a swarm's points no longer fit side by side.
            warnings.simplefilter("error", UserWarning)
            return _redraw(fig, wide)
    except (Mistake, UserWarning):
        return None
    except Exception as error:
        # A plot may hold any artist, and phones can still show the wide picture.
        cause = f"{type(error).__name__}: {error}".rstrip(": ")
        warnings.warn(f"this figure cannot be redrawn for phones: {cause}", stacklevel=1)
        return None


def _redraw(fig: RecordingFigure, wide: dict[Artist, Chunk]) -> Narrow | None:
    before = count_overlaps(fig, wide)
    shares = {ax: ax.get_position().width for ax in _panels(fig)}
    chunks = fig.finish(_arrange)
    left, bottom, right, top = box = fig.box(chunks.values())
    squeezed = any(ax.get_position().width < MIN_SHARE * was for ax, was in shares.items())
    if squeezed or count_overlaps(fig, chunks) - before:
        return None
    svg = write_svg(flattened(chunks.values()), box)
    return Narrow(svg, (right - left) / UNIT, (top - bottom) / UNIT)


def _arrange(fig: RecordingFigure) -> None:
    panels, scale = _panels(fig), WIDTH / fig.bbox.width
    height = fig.bbox.height * scale**0.25 + _move_legend_above(fig, panels)
    for ax in panels:
        room = ax.get_position(original=True).width * ax.figure.bbox.width * scale
        height += sum(_wrap(text, room) for text in (ax.title, ax.xaxis.label)) / len(panels)
    fig.set_size_inches(WIDTH / 72, height / 72)
    fig.lay_out()
    spare = added_height = 0.0
    if all(ax.get_position(original=True).height > ax.get_position().height for ax in fig.axes):
        # Axes of a fixed shape have lost height with their width.
        used = Bbox.union([ax.get_tightbbox() for ax in panels]).height
        spare = max(
            0, height - used - sum(one.get_window_extent().height for one in fig.legends) - 12
        )
    for ax in panels:
        room = 2 * WIDTH - ax.bbox.x0 - ax.bbox.x1
        added_height += _wrap(ax.title, room) + _wrap(ax.xaxis.label, room)
        added_height += _wrap(ax.yaxis.label, ax.bbox.height + 20)
    if spare or added_height:
        fig.set_figheight((height - spare) / 72)
        fig.lay_out()
    for ax in panels:
        thin_ticks(ax, fig)


def _panels(fig: RecordingFigure) -> list[Any]:
    return [ax for ax in fig.axes if not compat.is_colorbar(ax)]


def _wrap(text: Text, room: float) -> float:
    """Break `text` to fit `room` points, and give the height that it gains."""
    old = text.get_text()
    probe = Text(fontproperties=text.get_fontproperties(), figure=text.figure)
    new = wrapped(probe, _BEFORE_LAST_SYMBOL.sub("\u00a0", old), room)
    if added := new.count("\n") - old.count("\n"):
        text.set_text(new)
    return added * 1.2 * float(text.get_fontsize())


def _move_legend_above(fig: RecordingFigure, panels: list[Any]) -> float:
    """Put the figure's one legend above it, in columns that fit. Give the height that it needs."""
    legends: list[Any] = [a for a in leaf_artists(fig) if isinstance(a, Legend) and a.get_visible()]
    if len(legends) != 1:
        return 0
    (legend,) = legends
    if legend.parent is not fig and len({ax.get_subplotspec() for ax in panels}) > 1:
        return 0
    was_outside = compat.outside_side(legend) in ("upper", "lower")
    old_height = legend.get_window_extent(fig.renderer).height if was_outside else 0
    compat.detach_legend(legend)
    fig.legends.append(legend)
    legend.parent, legend.isaxes = fig, False
    legend.set_bbox_to_anchor(None)
    legend.set_loc("outside upper center")
    legend.set_in_layout(True)
    columns = compat.legend_columns(legend)
    entries = [entry for column in columns for entry in column.get_children()]
    first = columns[0]
    for rows in range(len(first.get_children()) if was_outside else 1, len(entries) + 1):
        columns = [
            VPacker(pad=0, sep=first.sep, align="baseline", children=entries[top : top + rows])
            for top in range(0, len(entries), rows)
        ]
        compat.set_legend_columns(legend, columns)
        box = legend.get_window_extent(fig.renderer)
        if box.width <= WIDTH:
            break
    return float(box.height - old_height)
