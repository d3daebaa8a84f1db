"""Write a display list as PDF operators."""

import hashlib
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter

import numpy as np

from polycop.document.art import PdfArt, Raster
from polycop.engines.matplotlib.display_list import (
    UNIT,
    Box,
    Colour,
    Image,
    Item,
    Markers,
    Outline,
    Paint,
    Shape,
    TextRun,
    format_numbers,
    unpacked,
)

_TEMPLATES = str.maketrans(
    {"M": "%d %d m\n", "L": "%d %d l\n", "C": "%d %d %d %d %d %d c\n", "Z": "h\n"}
)
_CAPS = {"butt": 0, "round": 1, "projecting": 2}
_JOINS = {"miter": 0, "round": 1, "bevel": 2}


def write_pdf(items: Iterable[Item], box: Box) -> PdfArt:
    left, bottom, right, top = box
    art = PdfArt((right - left) / UNIT, (top - bottom) / UNIT, b"", {}, {}, {})
    parts = [
        f"q {format_numbers((1 / UNIT, 0, 0, 1 / UNIT, -left / UNIT, -bottom / UNIT))} cm 10 M"
    ]
    parts.append(f"{left} {bottom} {right - left} {top - bottom} re W n")
    for clip, clipped in groupby(items, attrgetter("clip")):
        parts += ["q", *(_path(edge) + "W n" for edge in clip)]
        for paint, painted in groupby(clipped, attrgetter("paint")):
            parts += ["q", _state(paint, art), *(_item(item, art) for item in painted), "Q"]
        parts.append("Q")
    content = "\n".join([*parts, "Q"]).encode()
    return PdfArt(art.width, art.height, content, art.shapes, art.opacities, art.rasters)


def _state(paint: Paint, art: PdfArt) -> str:
    operators = [f"{_rgb(paint.fill)} rg"] if paint.fill else []
    if paint.stroke:
        operators.append(
            f"{_rgb(paint.stroke)} RG {paint.width} w {_CAPS[paint.cap]} J {_JOINS[paint.join]} j "
            f"[{format_numbers(paint.dashes)}] {paint.dash_offset} d"
        )
    opacity = (paint.fill[3] if paint.fill else 1, paint.stroke[3] if paint.stroke else 1)
    if opacity != (1, 1):
        name = f"Fa{round(opacity[0] * 1000)}x{round(opacity[1] * 1000)}"
        art.opacities[name] = opacity
        operators.append(f"/{name} gs")
    return " ".join(operators)


def _item(item: Item, art: PdfArt) -> str:
    fill, stroke = item.paint.fill, item.paint.stroke
    operator = "S" if not fill else "B" if stroke else "f"
    if fill and stroke and stroke[3] < 1:
        # After B, the fill would not show through the stroke.
        operator = "fS"
    match item:
        case Shape():
            return _painted(item.outline, operator)
        case Markers():
            moves = np.diff(unpacked(item.places), axis=0, prepend=0)
            marker = f"1 0 0 1 %d %d cm /{_define(item.outline, operator, art)} Do\n"
            return f"q {marker * len(moves) % tuple(moves.ravel().tolist())}Q"
        case TextRun():
            glyphs = (
                f"q {scale} 0 0 {scale} {x} {y} cm /{_define(shape, operator, art)} Do Q\n"
                for shape, x, y, scale in item.line.glyphs
            )
            return f"q {format_numbers(item.matrix)} cm\n{''.join(glyphs)}Q"
        case Image():
            pixels = item.sharpened()
            height, width, _ = pixels.shape
            rgb, alpha = (zlib.compress(p.tobytes(), 4) for p in (pixels[..., :3], pixels[..., 3]))
            name = _name(b"%d " % width + rgb + alpha)
            art.rasters[name] = Raster(width, height, rgb, alpha)
            return f"q {format_numbers(item.matrix)} cm /{name} Do Q"


def _define(shape: Outline, operator: str, art: PdfArt) -> str:
    name, operators = _form(shape, operator)
    art.shapes[name] = operators
    return name


@lru_cache(1024)
def _form(shape: Outline, operator: str) -> tuple[str, bytes]:
    operators = _painted(shape, operator).encode()
    return _name(operators), operators


def _painted(shape: Outline, operators: str) -> str:
    path = _path(shape)
    return "\n".join(path + operator for operator in operators)


def _name(content: bytes) -> str:
    return "F" + hashlib.blake2b(content, digest_size=6).hexdigest()


def _rgb(colour: Colour) -> str:
    return " ".join(f"{channel / 255:.3g}" for channel in colour[:3])


def _path(shape: Outline) -> str:
    steps, values = shape.steps, unpacked(shape.points).ravel().tolist()
    if "Q" in steps:
        steps, values = steps.replace("Q", "C"), _cubic(steps, values)
    return steps.translate(_TEMPLATES) % tuple(values)


def _cubic(steps: str, values: list[int]) -> list[int]:
    """PDF has no quadratic curves."""
    raised: list[int] = []
    at = 0
    for step in steps:
        count = {"M": 2, "L": 2, "Q": 4, "C": 6, "Z": 0}[step]
        if step == "Q":
            x0, y0, x1, y1, x2, y2 = values[at - 2 : at + 4]
            thirds = (x0 + 2 * x1, y0 + 2 * y1, x2 + 2 * x1, y2 + 2 * y1)
            raised += [*(round(value / 3) for value in thirds), x2, y2]
        else:
            raised += values[at : at + count]
        at += count
    return raised
