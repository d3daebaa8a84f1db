"""MathJax's placed glyphs and rules, as compact SVG and as PDF operators."""

import math

from msgspec import Struct

from polycop.document import tones
from polycop.document.art import PdfArt
from polycop.engines.mathjax.outlines import GLYPHS, Outline, Point, as_pdf, as_svg, moved, polygon

#: Enlarges the maths font until its small letters are as tall as the prose's.
SCALE = 1.08
DASH = 140


class Rule(Struct, array_like=True):
    """A line or a rectangle between two points. A rectangle with no stroke is filled."""

    x1: float
    y1: float
    x2: float
    y2: float
    stroke: float
    dashed: bool


class Mark(Struct, array_like=True):
    """A glyph's name, "line", "rect" or "ground", scaled then moved, in thousandths of an em."""

    name: str
    sx: float
    sy: float
    x: float
    y: float
    clip: tuple[float, float, float, float] | None
    rule: Rule | None = None
    #: As #rrggbb. Empty for the text's colour.
    colour: str = ""

    @property
    def is_whole_glyph(self) -> bool:
        return not (self.rule or self.clip)

    def place(self, x: float, y: float) -> Point:
        x, y = self.x + self.sx * x, self.y + self.sy * y
        if self.clip is None:
            return x, y
        # Only straight bars are clipped, and for those it is enough to clamp each point.
        left, bottom, right, top = self.clip
        return min(max(x, left), right), min(max(y, bottom), top)


class FormulaDrawing:
    """A formula's box, in whole thousandths of an em of the maths font, and what it holds."""

    def __init__(self, marks: list[Mark], width: float, height: float, depth: float) -> None:
        self.width = max(round(width * 1000), 1)
        self.depth = round(depth * 1000)
        self.height = max(round(height * 1000) + self.depth, 1)
        self.layers: dict[tuple[bool, str], list[Mark]] = {}
        # A coloured box lies under all the rest.
        for mark in sorted(marks, key=lambda mark: mark.name != "ground"):
            colour = "" if mark.colour == tones.BLACK and mark.name != "ground" else mark.colour
            self.layers.setdefault((mark.name == "ground", colour), []).append(mark)
        self.glyphs = {mark.name: GLYPHS[mark.name] for mark in marks if mark.is_whole_glyph}

    def svg(self) -> str:
        parts = [
            f'<svg width="{em(self.width):g}em" height="{em(self.height):g}em" '
            f'viewBox="0 {self.depth - self.height} {self.width} {self.height}" '
            f'style="vertical-align:{em(-self.depth):g}em" '
            'fill="currentColor" overflow="visible" aria-hidden="true">'
        ]
        for (is_ground, colour), marks in self.layers.items():
            shapes = "".join(map(_svg, _glyphs_first(marks)))
            if colour:
                light, dark = _in_themes(colour, is_ground)
                # The properties are for the site's stylesheet, where `light-dark()` is missing.
                style = f"--light:{light};--dark:{dark};fill:light-dark({light},{dark})"
                shapes = f'<g fill="{light}" style="{style}">{shapes}</g>'
            parts.append(shapes)
        return "".join(parts) + "</svg>"

    def pdf(self) -> PdfArt:
        """Measured in thousandths of the text's em."""
        lines = [f"q {SCALE} 0 0 {SCALE} 0 {self.depth * SCALE:.1f} cm"]
        for (is_ground, colour), marks in self.layers.items():
            operators = [*map(_pdf, _glyphs_first(marks))]
            if colour:
                red, green, blue = tones.from_hex(_in_themes(colour, is_ground)[0])
                operators = [f"q {red:.3f} {green:.3f} {blue:.3f} rg", *operators, "Q"]
            lines += operators
        shapes = {name: glyph.pdf for name, glyph in self.glyphs.items()}
        content = "\n".join([*lines, "Q"]).encode()
        return PdfArt(self.width * SCALE, self.height * SCALE, content, shapes)


def _glyphs_first(marks: list[Mark]) -> list[Mark]:
    return sorted(marks, key=lambda mark: not mark.is_whole_glyph)


def _in_themes(colour: str, is_ground: bool) -> tuple[str, str]:
    """For the light theme and paper, then for the dark theme."""
    if is_ground:
        return tones.toned(colour, tones.UNDER_DARK), tones.toned(colour, tones.UNDER_LIGHT)
    return tones.toned(colour, tones.ON_LIGHT), tones.toned(colour, tones.ON_DARK)


def _svg(mark: Mark) -> str:
    if not mark.is_whole_glyph:
        return f'<path d="{as_svg(_bar(mark))}"/>'
    x, y = round(mark.x), round(-mark.y)
    if mark.sx == mark.sy == 1:
        place = (f' x="{x}"' if x else "") + (f' y="{y}"' if y else "")
    else:
        place = f' transform="matrix({mark.sx:.3g} 0 0 {mark.sy:.3g} {x} {y})"'
    return f'<use href="#{mark.name}"{place}/>'


def _pdf(mark: Mark) -> str:
    if not mark.is_whole_glyph:
        return as_pdf(_bar(mark))
    place = f"{mark.sx:.3f} 0 0 {mark.sy:.3f} {round(mark.x)} {round(mark.y)}"
    return f"q {place} cm /{mark.name} Do Q"


def em(length: int) -> float:
    """A length of the drawing, in em of the surrounding text."""
    return round(length * SCALE / 1000, 3)


def _bar(mark: Mark) -> Outline:
    if (rule := mark.rule) is None:
        return moved(GLYPHS[mark.name].outline, mark.place)
    corners = [(rule.x1, rule.y1), (rule.x2, rule.y1), (rule.x2, rule.y2), (rule.x1, rule.y2)]
    if mark.name == "line":
        outline = _stroke(corners[0], corners[2], rule)
    elif rule.stroke:
        outline = [part for i in range(4) for part in _stroke(corners[i - 1], corners[i], rule)]
    else:
        outline = polygon(*corners)
    return moved(outline, mark.place)


def _stroke(start: Point, end: Point, rule: Rule) -> Outline:
    """A stroked line with square ends, as filled shapes: they need only the text's colour."""
    length, half = math.dist(start, end), rule.stroke / 2
    if not length:
        return []
    pieces = min(int(length / DASH), 999) | 1 if rule.dashed else 1
    outline = []
    for piece in range(0, pieces, 2):
        near, far = length * piece / pieces - half, length * (piece + 1) / pieces + half
        outline += polygon((near, -half), (far, -half), (far, half), (near, half))
    cos, sin = (end[0] - start[0]) / length, (end[1] - start[1]) / length
    return moved(outline, lambda x, y: (start[0] + x * cos - y * sin, start[1] + x * sin + y * cos))
