"""The words inside a formula, set in the prose's font and in their language's letterforms."""

from functools import cache
from typing import Any

from msgspec import Struct

from polycop.engines.mathjax.drawing import SCALE
from polycop.engines.mathjax.outlines import GLYPHS, Glyph, Outline, moved
from polycop.resources import VENDOR

STYLES = {"normal": "Regular", "italic": "It", "bold": "Semibold", "bold-italic": "SemiboldIt"}
#: For the accented and Cyrillic words of \textsf and \texttt, which the maths font lacks.
_FAMILIES = {"sans-serif": "Sans", "monospace": "Code"}
#: The font has 1000 units to the em, and words keep the prose's size in an enlarged formula.
UNIT = 1 / SCALE


class Run(Struct):
    """Shaped words. Lengths in em of the maths font; glyph positions in thousandths of it."""

    width: float
    height: float
    depth: float
    glyphs: list[tuple[str, float, float]]


def shape(text: str, variant: str, language: str) -> Run | None:
    """None when the prose's font lacks the style or a character."""
    style = STYLES.get(variant) or (None if text.isascii() else _FAMILIES.get(variant))
    if not style or not text:
        return None
    import uharfbuzz as hb

    font = _font(style)
    buffer = hb.Buffer()
    buffer.add_str(text)
    buffer.language = language or "und"  # Never the machine's own.
    buffer.guess_segment_properties()
    hb.shape(font, buffer)
    glyphs = []
    x = top = bottom = 0
    for info, position in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
        if not info.codepoint:
            return None
        ink = font.get_glyph_extents(info.codepoint)
        if ink.width:
            name = _register(style, info.codepoint)
            glyphs.append((name, (x + position.x_offset) * UNIT, position.y_offset * UNIT))
            top = max(top, position.y_offset + ink.y_bearing)
            bottom = min(bottom, position.y_offset + ink.y_bearing + ink.height)
        x += position.x_advance
    return Run(x * UNIT / 1000, top * UNIT / 1000, -bottom * UNIT / 1000, glyphs)


@cache
def _font(style: str) -> Any:
    import uharfbuzz as hb

    name = f"{style}-Regular" if style in _FAMILIES.values() else f"Serif-{style}"
    return hb.Font(hb.Face((VENDOR / "fonts" / f"Polycop{name}.ttf").read_bytes()))


class _Pen:
    """Records a glyph. HarfBuzz chooses the names of the methods."""

    def __init__(self) -> None:
        self.outline: Outline = []

    def moveTo(self, point: tuple[float, float]) -> None:
        self.outline.append(("M", (point,)))

    def lineTo(self, point: tuple[float, float]) -> None:
        self.outline.append(("L", (point,)))

    def qCurveTo(self, *points: tuple[float, float]) -> None:
        self.outline.append(("Q", points))

    def curveTo(self, *points: tuple[float, float]) -> None:
        self.outline.append(("C", points))

    def closePath(self) -> None:
        self.outline.append(("Z", ()))


@cache
def _register(style: str, glyph: int) -> str:
    _font(style).draw_glyph_with_pen(glyph, pen := _Pen())
    name = f"mT{[*STYLES.values(), *_FAMILIES.values()].index(style)}-{glyph}"
    GLYPHS[name] = Glyph.of(moved(pen.outline, lambda x, y: (x * UNIT, y * UNIT)))
    return name
