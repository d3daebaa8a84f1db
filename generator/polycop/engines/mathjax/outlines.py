"""Filled outlines, in thousandths of an em with y upwards, written for SVG and for PDF."""

import re
from collections.abc import Callable

from msgspec import Struct

Point = tuple[float, float]
#: "M", "L", "Q", "C" or "Z", with its absolute points.
Segment = tuple[str, tuple[Point, ...]]
Outline = list[Segment]

_POINTS = {"M": 1, "L": 1, "Q": 2, "C": 3}


class Glyph(Struct, frozen=True):
    """A glyph's outline, with its SVG path data and its PDF operators."""

    outline: Outline
    svg: str
    pdf: bytes

    @classmethod
    def of(cls, outline: Outline) -> "Glyph":
        return cls(outline, as_svg(outline), as_pdf(outline).encode())


#: Every glyph that this process has met, by a name that only that glyph ever has.
GLYPHS: dict[str, Glyph] = {}


def parse(path: str) -> Outline:
    """Read the path data of MathJax's font, which keeps to absolute M, L, Q, C and Z."""
    outline: Outline = []
    for command, arguments in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        if command == "Z":
            outline.append(("Z", ()))
            continue
        numbers = [float(number) for number in re.findall(r"-?[\d.]+", arguments)]
        points = tuple(zip(numbers[::2], numbers[1::2], strict=True))
        count = _POINTS[command]
        for start in range(0, len(points), count):
            outline.append((command, points[start : start + count]))
            command = "L" if command == "M" else command
    return outline


def polygon(first: Point, *others: Point) -> Outline:
    return [("M", (first,)), *(("L", (point,)) for point in others), ("Z", ())]


def moved(outline: Outline, move: Callable[[float, float], Point]) -> Outline:
    return [(command, tuple(move(*point) for point in points)) for command, points in outline]


def as_svg(outline: Outline) -> str:
    """Relative whole numbers, which are the shortest, with y downwards."""
    parts = []
    x = y = 0
    start = (0, 0)
    for command, points in moved(outline, lambda x, y: (round(x), round(-y))):
        if command == "Z":
            parts.append("z")
            x, y = start
            continue
        parts.append(command.lower() + " ".join(f"{a - x} {b - y}" for a, b in points))
        x, y = map(int, points[-1])
        start = (x, y) if command == "M" else start
    return "".join(parts).replace(" -", "-")


def as_pdf(outline: Outline) -> str:
    lines = []
    here: Point = (0, 0)
    for command, points in outline:
        if command == "Q":  # PDF has cubic curves only.
            (cx, cy), end = points
            points = (*(((x + 2 * cx) / 3, (y + 2 * cy) / 3) for x, y in (here, end)), end)
        numbers = "".join(f"{round(x)} {round(y)} " for x, y in points)
        lines.append(numbers + {"M": "m", "L": "l", "Z": "h"}.get(command, "c"))
        here = points[-1] if points else here
    return "\n".join([*lines, "f"])
