"""Draw a finished figure again for a phone, if a layout is found that is as clear as its own."""

import warnings
from collections.abc import Callable, Collection
from typing import TypeVar

from matplotlib.artist import Artist
from matplotlib.layout_engine import ConstrainedLayoutEngine

from polycop.diagnostics import Mistake
from polycop.document.art import Narrow
from polycop.engines.matplotlib.chunks import flattened
from polycop.engines.matplotlib.display_list import UNIT, Box, Chunk
from polycop.engines.matplotlib.figure import RecordingFigure
from polycop.engines.matplotlib.overlaps import count_overlaps
from polycop.engines.matplotlib.phone_layout import MAX_WIDTH, PhoneLayout, panels_of
from polycop.engines.matplotlib.svg import write_svg

T = TypeVar("T")
Chunks = dict[Artist, Chunk]

#: The least part of its share of the figure's width that a panel must keep.
MIN_SHARE = 0.7


class NoRoom(Exception):
    """No layout for phones is as clear as the wide one."""


def narrow(fig: RecordingFigure, wide: Chunks) -> Narrow | None:
    """This changes `fig` for good."""

    def redraw() -> Narrow:
        chunks, _ = refit(fig, wide)
        return narrow_picture(chunks, fig.box(chunks.values()))

    return for_phones(fig, redraw)


def narrow_picture(chunks: Chunks, box: Box, data: str = "") -> Narrow:
    left, bottom, right, top = box
    svg = write_svg(flattened(chunks.values()), box)
    return Narrow(svg, (right - left) / UNIT, (top - bottom) / UNIT, data)


def for_phones(fig: RecordingFigure, redraw: Callable[[], T]) -> T | None:
    """What `redraw` gives, or None if phones are to show the wide figure."""
    if fig.bbox.width <= MAX_WIDTH or not fig.axes:
        return None
    # What the author placed by hand, or by the pixel, only fits the width that it was made for.
    if fig.images or not isinstance(fig.get_layout_engine(), ConstrainedLayoutEngine):
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            # Such as seaborn's, that a swarm's points no longer fit side by side.
            warnings.simplefilter("error", UserWarning)
            return redraw()
    except (Mistake, NoRoom, UserWarning):
        return None
    except Exception as error:
        # A plot may hold any artist, and phones can still show the wide picture.
        cause = f"{type(error).__name__}: {error}".rstrip(": ")
        warnings.warn(f"this figure cannot be redrawn for phones: {cause}", stacklevel=1)
        return None


def refit(
    fig: RecordingFigure, wide: Chunks, moving: Collection[Artist] = ()
) -> tuple[Chunks, bool]:
    """The figure laid out for phones, and whether its panels had to be stacked.

    They keep their places if they can, since captions speak of left and right.
    """
    before = count_overlaps(fig, wide)
    shares = {ax: ax.get_position().width for ax in panels_of(fig)}
    layout = PhoneLayout(fig, moving)
    for is_stacked in (False, True):
        try:
            chunks = fig.finish(layout.stacked if is_stacked else layout.in_place)
            left, _, right, _ = fig.box(chunks.values())
        except Mistake:
            continue
        is_squeezed = any(ax.get_position().width < MIN_SHARE * was for ax, was in shares.items())
        faults = count_overlaps(fig, chunks) - before
        if not (is_squeezed or faults) and right - left <= MAX_WIDTH * UNIT:
            return chunks, is_stacked
    raise NoRoom
