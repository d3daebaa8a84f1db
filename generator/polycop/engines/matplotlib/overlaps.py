"""Count the overlaps in a figure, so that two layouts of it can be compared."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.legend import Legend
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox

from polycop.engines.matplotlib.chunks import is_background
from polycop.engines.matplotlib.display_list import (
    UNIT,
    Chunk,
    Image,
    Item,
    Markers,
    Shape,
    TextRun,
    extent,
    unpacked,
)

#: Points: the least gap between texts on a line, and how far one may stick out of the figure.
GAP, OVERFLOW = 2, 3


def count_overlaps(fig: Figure, chunks: dict[Artist, Chunk]) -> Counter[tuple[object, ...]]:
    """Texts or axes that touch, texts off the figure, and the marks under each legend and label."""
    found: Counter[tuple[object, ...]] = Counter()
    texts = [(a, box) for a, chunk in chunks.items() if chunk for box in _boxes(a, chunk)]
    left, bottom, right, top = np.reshape([box.extents for _, box in texts], (-1, 4)).T
    touch = (left[:, None] < right + GAP) & (bottom[:, None] < top)
    found.update(
        ("touch", texts[i][0], texts[j][0]) for i, j in np.argwhere(np.triu(touch & touch.T, 1))
    )
    page = fig.bbox.padded(OVERFLOW)
    found.update(("out", a) for a, box in texts if page.count_contains(box.corners()) < 4)
    found.update(
        ("overlap", a, b) for a, b in combinations(fig.axes, 2) if a.bbox.fully_overlaps(b.bbox)
    )
    found.update(("covers", a) for a, chunk in chunks.items() if chunk and is_background(a))
    marks = [a for a in chunks if not (isinstance(a, Axis | Legend | Text) or is_background(a))]
    for artist, box in texts:
        for mark in marks if isinstance(artist, Legend | Text) else ():
            clip = mark.get_clip_box() if mark.get_clip_on() else None
            if shown := Bbox.intersection(box, clip or box):
                area = Bbox(shown.get_points() * UNIT)
                found["over", artist, mark] += sum(_under(area, item) for item in chunks[mark])
    return found


def _boxes(artist: Any, chunk: Chunk) -> Iterator[Bbox]:
    if isinstance(artist, Legend):
        yield artist.get_window_extent().padded(-2)
    elif not any(isinstance(item, TextRun) for item in chunk):
        # Letters with a halo are recorded as shapes.
        if isinstance(artist, Text) and artist.get_text():
            yield Text.get_window_extent(artist).padded(-1)
    else:
        for item in chunk:
            if isinstance(item, TextRun):
                yield Bbox(extent(item) / UNIT)


def _under(area: Bbox, item: Item) -> int:
    """How many of an item's marks, edges or images meet `area`."""
    match item:
        case Markers():
            radius = np.abs(unpacked(item.outline.points)).max(initial=0)
            return int(area.padded(radius / 2).count_contains(unpacked(item.places)))
        case Shape():
            return Path(unpacked(item.outline.points)).intersects_bbox(area, filled=False)
        case Image():
            to_pixels = Affine2D.from_values(*item.matrix).inverted()
            corners = to_pixels.transform(area.get_points()).clip(0, 1) * (item.width, item.height)
            (left, bottom), (right, top) = np.sort(corners, axis=0).astype(int)
            alpha = np.frombuffer(item.rgba, np.uint8).reshape(item.height, item.width, 4)[
                ::-1, :, 3
            ]
            return int(alpha[bottom:top, left:right].any())
    return 0
