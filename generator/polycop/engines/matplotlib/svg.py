"""Write a display list as compact SVG."""

import base64
import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import cast

import numpy as np
import PIL.Image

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
    extent,
    format_numbers,
    rectangle,
    unpacked,
)

_POINTS = bytes.maketrans(b"MLQCZ", bytes([1, 1, 2, 3, 0]))
_TEMPLATES = str.maketrans(
    {
        "M": "M%d %d",
        "L": "l%d %d",
        "+": " %d %d",
        "Q": "q%d %d %d %d",
        "C": "c%d %d %d %d %d %d",
        "Z": "z",
    }
)


class SvgWriter:
    """Writes fragments that share one set of definitions, then the document around them."""

    def __init__(self) -> None:
        self._shapes: dict[Outline, str] = {}
        self._clips: dict[Outline, str] = {}

    def document(self, box: Box, body: str) -> str:
        left, bottom, right, top = box
        width, height = right - left, top - bottom
        definitions = [
            f'<path id="{name}" d="{path_data(o)}"/>' for o, name in self._shapes.items()
        ]
        definitions += [
            f'<clipPath id="{name}"><path d="{path_data(o)}"/></clipPath>'
            for o, name in self._clips.items()
        ]
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width / UNIT:g}pt" '
            f'height="{height / UNIT:g}pt" viewBox="{left} {-top} {width} {height}">'
            f"<defs>{''.join(definitions)}</defs>"
            '<g transform="scale(1 -1)" fill="none" stroke-linejoin="round" '
            f'stroke-miterlimit="10">{body}</g></svg>'
        )

    def fragment(self, items: Iterable[Item], element: Callable[[Item], str] | None = None) -> str:
        if element is None:
            element, items = self._element, _joined_bars(items)
        parts = []
        for clip, clipped in groupby(items, attrgetter("clip")):
            for edge in clip:
                name = self._clips.setdefault(edge, f"c{len(self._clips):x}")
                parts.append(f'<g clip-path="url(#{name})">')
            for paint, painted in groupby(clipped, attrgetter("paint")):
                parts += [f"<g{_attributes(paint)}>", *map(element, painted), "</g>"]
            parts.append("</g>" * len(clip))
        return "".join(parts)

    def define(self, shape: Outline) -> str:
        return self._shapes.setdefault(shape, f"s{len(self._shapes):x}")

    def _element(self, item: Item) -> str:
        match item:
            case Shape():
                return f'<path d="{path_data(item.outline)}"/>'
            case Markers():
                places = unpacked(item.places)
                use = f'<use href="#{self.define(item.outline)}" x="%d" y="%d"/>'
                return use * len(places) % tuple(places.ravel().tolist())
            case TextRun():
                return (
                    f'<g transform="matrix({format_numbers(item.matrix)})">{self._glyphs(item)}</g>'
                )
            case Image():
                return _image(item)

    def _glyphs(self, item: TextRun) -> str:
        uses = []
        for shape, x, y, scale in item.line.glyphs:
            if scale == 1:
                place = (f' x="{x}"' if x else "") + (f' y="{y}"' if y else "")
            else:
                place = f' transform="matrix({scale} 0 0 {scale} {x} {y})"'
            uses.append(f'<use href="#{self.define(shape)}"{place}/>')
        return "".join(uses)


def _joined_bars(items: Iterable[Item]) -> Iterator[Item]:
    """Make one path of bars that touch: browsers leave a pale seam between separate ones."""
    for (clip, paint, are_bars), alike in groupby(items, lambda i: (i.clip, i.paint, _is_bar(i))):
        if not are_bars:
            yield from alike
            continue
        runs: list[list[Outline]] = []
        # A run goes across or up, never both, so that none of its bars overlap.
        end, directions = np.full(2, np.nan), np.ones(2, bool)
        for bar in cast(Iterable[Shape], alike):
            low, high = extent(bar)
            directions &= low == end
            if not directions.any():
                runs.append([])
                directions[:] = True
            runs[-1].append(bar.outline)
            end = high
        for run in runs:
            steps, points = zip(*run, strict=True)
            yield Shape(clip, paint, Outline("".join(steps), b"".join(points)))


def _is_bar(item: Item) -> bool:
    """An upright rectangle with no edge, drawn from its lower left corner."""
    if not isinstance(item, Shape) or item.paint.stroke or item.outline.steps != "MLLLZ":
        return False
    (left, bottom), _, (right, top), _ = unpacked(item.outline.points).tolist()
    return left <= right and bottom <= top and item.outline == rectangle(left, bottom, right, top)


def write_svg(items: Iterable[Item], box: Box) -> str:
    writer = SvgWriter()
    return writer.document(box, writer.fragment(items))


@lru_cache(1024)
def path_data(shape: Outline) -> str:
    """Steps are relative to the one before, which is shorter and compresses better."""
    points = unpacked(shape.points)
    kinds = shape.steps.encode()
    counts = np.frombuffer(kinds.translate(_POINTS), np.uint8).astype(np.intp)
    origins = points[np.repeat(counts.cumsum() - counts - 1, counts)]
    origins[np.repeat(np.frombuffer(kinds, np.uint8) == ord("M"), counts)] = 0
    template = re.sub("(?<=L)L", "+", shape.steps).translate(_TEMPLATES)
    return (template % tuple((points - origins).ravel().tolist())).replace(" -", "-")


@lru_cache(1024)
def _attributes(paint: Paint) -> str:
    written = _colour("fill", paint.fill) if paint.fill else ""
    if paint.stroke:
        written += f'{_colour("stroke", paint.stroke)} stroke-width="{paint.width}"'
        if paint.dashes:
            written += f' stroke-dasharray="{format_numbers(paint.dashes)}"'
        if paint.dash_offset:
            written += f' stroke-dashoffset="{paint.dash_offset}"'
        if paint.cap != "butt":
            written += f' stroke-linecap="{paint.cap.replace("projecting", "square")}"'
        if paint.join != "round":
            written += f' stroke-linejoin="{paint.join}"'
    return written


def _colour(role: str, colour: Colour) -> str:
    opacity = f' {role}-opacity="{colour[3]:g}"' if colour[3] < 1 else ""
    return f' {role}="#{bytes(colour[:3]).hex()}"{opacity}'


def _image(item: Image) -> str:
    # Not every browser heeds `pixelated`, so large cells are also repeated.
    picture = PIL.Image.fromarray(item.sharpened(above=3))
    sharp = ' image-rendering="pixelated"' if max(item.cell) > 0.75 else ""
    png = _png(picture)
    a, b, c, d, x, y = item.matrix
    # One unit per pixel, top row first.
    width, height = picture.size
    matrix = (a / width, b / width, -c / height, -d / height, x + c, y + d)
    return (
        f'<image width="{width}" height="{height}"{sharp} '
        f'transform="matrix({format_numbers(matrix)})" '
        f'href="data:image/png;base64,{base64.b64encode(png).decode()}"/>'
    )


def _png(picture: PIL.Image.Image) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, "png", compress_level=4)
    return buffer.getvalue()
