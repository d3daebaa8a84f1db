"""Turn a line of text into glyph outlines."""

import dataclasses
import logging
import re
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

import matplotlib as mpl
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.ft2font import FT2Font, LoadFlags
from matplotlib.mathtext import MathTextParser

from polycop.diagnostics import mistake, suggest
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.display_list import (
    EM,
    Glyph,
    Outline,
    TextLine,
    outline,
    rectangle,
    unpacked,
)
from polycop.plotting import MATHS
from polycop.resources import VENDOR
from polycop.workers.job.diagnostics import text_mistake

#: They come with matplotlib, and supply the characters that the text's font lacks.
FALLBACKS = ("DejaVu Sans", "STIXGeneral")
#: What a worker typesets before its first figure.
COMMON_CHARACTERS = (
    "abcdefghijklmnopqrstuvwxyz ABCDEFGHIJKLMNOPQRSTUVWXYZ éèêàç’ 0123456789,.−%()⁻⁰¹²³ "
    "абвгдежзийклмнопрстуфхцчшщъьюя"
)
#: Fonts that notebooks and matplotlib's style sheets often name, and those that stand for them.
_STAND_INS = {
    "Polycop Sans": ("Arial", "Helvetica", "Helvetica Neue", "Calibri", "Verdana", "Open Sans"),
    "Polycop Serif": ("Times", "Times New Roman", "Georgia", "Palatino", "Computer Modern Roman"),
    "Polycop Code": ("Courier", "Courier New", "Consolas", "Menlo"),
}
#: Font files, best first.
Fonts = tuple[str, ...]

_is_any_font_accepted = False
_OUTLINES: dict[tuple[str, int], Outline] = {}


@cache
def install_fonts() -> None:
    """Use Polycop's fonts and matplotlib's own, and none of the system's."""
    bundled = mpl.get_data_path()
    fonts = [font for font in fontManager.ttflist if Path(font.fname).is_relative_to(bundled)]
    fontManager.ttflist = sorted(fonts, key=lambda font: Path(font.fname).name)
    for path in sorted((VENDOR / "fonts").glob("*.ttf")):
        fontManager.addfont(path)
    # Semibold is the only bold there is.
    fontManager.ttflist += [
        dataclasses.replace(font, weight=700) for font in fontManager.ttflist if font.weight == 600
    ]


def accept_any_font() -> None:
    """For the rest of this process. As in Jupyter, a font that is missing gives way to another."""
    global _is_any_font_accepted
    _is_any_font_accepted = True
    fontManager.ttflist += [
        dataclasses.replace(font, name=name)
        for font in fontManager.ttflist
        for name in _STAND_INS.get(font.name, ())
    ]
    logging.getLogger("matplotlib.font_manager").disabled = True


def fonts_for(properties: FontProperties) -> Fonts:
    found = []
    for family in (*properties.get_family(), *FALLBACKS):
        wanted = properties.copy()
        wanted.set_family(family)
        if family in FALLBACKS:
            wanted.set_weight("normal")
        try:
            found.append(str(fontManager.findfont(wanted, fallback_to_default=False)))
        except ValueError:
            if _is_any_font_accepted:
                continue
            hint = suggest(family, ["sans-serif", "serif", "monospace"])
            raise mistake(f"figures have no font '{family}'", hint=hint) from None
    return tuple(found)


@lru_cache(4096)
def typeset(text: str, maths: bool, fonts: Fonts, language: str, rc_key: str) -> TextLine:
    """`rc_key` is only for the cache: it stands for the rcParams of mathtext."""
    # Mathtext neither kerns words nor gives them the language's letterforms: give it maths alone.
    glyphs: list[Glyph] = []
    x = 0.0
    for place, part in enumerate(MATHS.split(text) if maths else [text]):
        if place % 2:
            shaped, advance = _formula(part, fonts, language, rc_key)
        else:
            shaped, advance = _words(part.replace(r"\$", "$") if maths else part, fonts, language)
        glyphs += [glyph._replace(x=glyph.x + round(x)) for glyph in shaped if glyph.outline.steps]
        x += advance
    heights = [
        glyph.y + glyph.scale * y for glyph in glyphs for y in _vertical_extent(glyph.outline)
    ]
    return TextLine(tuple(glyphs), x, max([0, *heights]), -min([0, *heights]))


def _words(text: str, fonts: Fonts, language: str) -> tuple[list[Glyph], float]:
    text = unicodedata.normalize("NFC", text)
    faces = [get_font(path) for path in fonts]
    for character in text:
        if unicodedata.category(character) != "Cf" and not any(
            face.get_char_index(ord(character)) for face in faces
        ):
            raise _missing(character, text)
    font = get_font(fonts)
    font.set_size(EM, 72)
    # The position of a last, extra glyph gives the width of the text.
    *items, bar = compat.shape_text(font, text + "|", language)
    return [
        Glyph(_outline(i.ft_object, i.glyph_index), round(i.x), round(i.y)) for i in items
    ], bar.x


@lru_cache(1024)
def _formula(tex: str, fonts: Fonts, language: str, rc_key: str) -> tuple[list[Glyph], float]:
    if control := re.search(r"[\x00-\x1f]", tex):
        raise _missing(control[0], tex)
    # Mathtext names the signs that it lacks only in its log.
    log, logged = logging.getLogger("matplotlib.mathtext"), list[logging.LogRecord]()
    try:
        properties = FontProperties(fname=fonts[0], size=EM)
        # The two commands choose the same font, but only the second has a fallback.
        source = tex.replace(r"\mathdefault", r"\mathregular")
        with compat.patched(log, handle=logged.append):
            parsed = MathTextParser("path").parse(source, 72, properties)
    except ValueError as error:
        cause = re.sub(r"^\w+: |,? found .*|\s*\(at char.*", "", str(error).splitlines()[-1])
        hint = "figures use matplotlib's mathtext, a subset of TeX without the course's macros"
        raise text_mistake(f"cannot typeset {tex} in a figure: {cause}", tex, hint) from None
    glyphs = []
    for font, size, code, index, x, y in parsed.glyphs:
        # Mathtext puts a currency sign in the place of what it lacks.
        if code == ord("¤") and "¤" not in tex:
            lacking = (re.search(r"\[U\+(\w+)\]", record.getMessage()) for record in logged)
            raise _missing(next((chr(int(one[1], 16)) for one in lacking if one), max(tex)), tex)
        if unicodedata.name(chr(code), "").startswith("CYRILLIC"):
            index = compat.shape_text(font, chr(code), language)[0].glyph_index
        glyphs.append(Glyph(_outline(font, index), round(x), round(y), round(size / EM, 3)))
    glyphs += [Glyph(rectangle(0, 0, w, h), round(x), round(y)) for x, y, w, h in parsed.rects]
    # An italic y extends left of its origin, and would cover the space before it.
    lefts = [g.x + g.scale * unpacked(g.outline.points)[:, 0].min(initial=EM) for g in glyphs]
    shift = round(-min([0, *lefts]))
    return [glyph._replace(x=glyph.x + shift) for glyph in glyphs], float(parsed.width) + shift


def _outline(font: FT2Font, index: int) -> Outline:
    key = (str(font.fname), index)
    if key not in _OUTLINES:
        font.set_size(EM, 72)
        font.load_glyph(index, LoadFlags.NO_HINTING)  # type: ignore[arg-type]
        _OUTLINES[key] = outline(*font.get_path())
    return _OUTLINES[key]


@lru_cache(2048)
def _vertical_extent(shape: Outline) -> tuple[int, int]:
    heights = unpacked(shape.points)[:, 1]
    return int(heights.min()), int(heights.max())


def _missing(character: str, text: str) -> Exception:
    if unicodedata.category(character) == "Cc":
        hint = 'keep TeX\'s backslashes: use single quotes in labels.toml, and r"..." in Python'
        return text_mistake(f"the text {text!r} in a figure holds a control character", text, hint)
    message = f"the figures' fonts have no '{character}' (U+{ord(character):04X}), used in '{text}'"
    return text_mistake(message, character, "use Latin, Greek or Cyrillic letters and common signs")
