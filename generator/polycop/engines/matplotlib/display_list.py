"""The display list: a figure as plain hashable values, from which SVG and PDF are written.

Lengths are whole numbers of units, with y upwards.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from matplotlib.path import Path
from numpy.typing import NDArray

#: Units in a point.
UNIT = 20
#: Units in the em of a glyph's outline.
EM = 1000

Colour = tuple[int, int, int, float]
#: Left, bottom, right, top.
Box = tuple[int, int, int, int]

_LETTERS = bytes.maketrans(
    bytes([Path.MOVETO, Path.LINETO, Path.CURVE3, Path.CURVE4, Path.CLOSEPOLY]), b"MLQCZ"
)


class Outline(NamedTuple):
    """A path. `points` holds pairs of 32-bit integers: see `packed` and `unpacked`."""

    #: One of M, L, Q, C and Z for each step, as in SVG.
    steps: str
    points: bytes


#: Only what is inside all of these shows.
Clip = tuple[Outline, ...]


class Paint(NamedTuple):
    """How an item is filled and stroked."""

    fill: Colour | None
    stroke: Colour | None = None
    width: int = 0
    dashes: tuple[float, ...] = ()
    dash_offset: int = 0
    cap: str = "butt"
    join: str = "round"


class Glyph(NamedTuple):
    """A character's outline, at its place in a line of text."""

    outline: Outline
    x: int
    y: int
    scale: float = 1


class TextLine(NamedTuple):
    """A line of text, measured in thousandths of its em."""

    glyphs: tuple[Glyph, ...]
    width: float
    ascent: float
    descent: float


class Shape(NamedTuple):
    """One filled or stroked path."""

    clip: Clip
    paint: Paint
    outline: Outline


class Markers(NamedTuple):
    """One outline repeated at many places: markers, or the tiles of a hatch."""

    clip: Clip
    paint: Paint
    outline: Outline
    places: bytes


class TextRun(NamedTuple):
    """A line of text, which `matrix` places on the page."""

    clip: Clip
    paint: Paint
    line: TextLine
    matrix: tuple[float, ...]
    #: What it reads, for messages. No output holds it.
    text: str


class Image(NamedTuple):
    """A raster image."""

    clip: Clip
    paint: Paint
    width: int
    height: int
    #: Top row first.
    rgba: bytes
    #: From the unit square to the page.
    matrix: tuple[float, ...]

    @property
    def cell(self) -> tuple[float, float]:
        """The height and width of a pixel, in points."""
        a, b, c, d, _, _ = self.matrix
        return math.hypot(c, d) / self.height / UNIT, math.hypot(a, b) / self.width / UNIT

    def sharpened(self, above: float = 0) -> NDArray[np.uint8]:
        """The pixels, repeated if larger than `above` points: viewers blur what they enlarge."""
        pixels = np.frombuffer(self.rgba, np.uint8).reshape(self.height, self.width, 4)
        for axis, side in enumerate(self.cell):
            if side > above and pixels.shape[axis] > 1:
                pixels = pixels.repeat(math.ceil(2 * side), axis)
        return pixels


Item = Shape | Markers | TextRun | Image
#: What one artist drew.
Chunk = tuple[Item, ...]


def packed(points: Any) -> bytes:
    return bytes(np.rint(points).astype(np.int32).tobytes())


def unpacked(points: bytes) -> NDArray[np.int32]:
    return np.frombuffer(points, np.int32).reshape(-1, 2)


def outline(vertices: NDArray[Any], codes: NDArray[Any]) -> Outline:
    """From a matplotlib path whose vertices are finite and already in units."""
    letters = codes[codes != Path.STOP].astype(np.uint8).tobytes().translate(_LETTERS).decode()
    points = vertices[(codes != Path.STOP) & (codes != Path.CLOSEPOLY)]
    return Outline(letters.replace("QQ", "Q").replace("CCC", "C"), packed(points))


def rectangle(left: float, bottom: float, right: float, top: float) -> Outline:
    return Outline("MLLLZ", packed([left, bottom, right, bottom, right, top, left, top]))


def extent(item: Item) -> NDArray[Any]:
    """The lower left and upper right corners of an item, leaving aside its clip and stroke."""
    points: NDArray[Any]
    match item:
        case Shape():
            points = unpacked(item.outline.points)
        case Markers():
            shape, places = unpacked(item.outline.points), unpacked(item.places)
            points = np.array([shape.min(0) + places.min(0), shape.max(0) + places.max(0)])
        case TextRun() | Image():
            across, up = (0.0, 1.0), (0.0, 1.0)
            if isinstance(item, TextRun):
                across, up = (0, item.line.width), (-item.line.descent, item.line.ascent)
            a, b, c, d, x, y = item.matrix
            points = np.array([(x + a * u + c * v, y + b * u + d * v) for u in across for v in up])
    return np.array([points.min(0), points.max(0)])


def format_numbers(values: tuple[float, ...]) -> str:
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in values)
