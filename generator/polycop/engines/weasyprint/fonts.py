"""The fonts of a PDF: the text fonts, and with `symbols` those for signs and emoji too."""

import unicodedata
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

import uharfbuzz as hb

from polycop.resources import VENDOR


def font_files(*, symbols: bool) -> list[Path]:
    folders = ("fonts", "signs") if symbols else ("fonts",)
    return [file for folder in folders for file in sorted((VENDOR / folder).glob("*.ttf"))]


@cache
def characters(*, symbols: bool) -> frozenset[str]:
    """Those that every text font has or, with `symbols`, those that some font has."""
    files = [file for file in font_files(symbols=symbols) if file.stem.endswith("Regular")]
    maps = [set(hb.Face(file.read_bytes()).unicodes) for file in files]
    return frozenset(map(chr, set.union(*maps) if symbols else set.intersection(*maps)))


def needs_symbols(text: str) -> bool:
    """Most handouts do not, and are spared loading those fonts."""
    return not set(text) <= characters(symbols=False) | set("\n\t\u2002□○✓✗")


def described(character: str) -> str:
    """For a message: '中' (U+4E2D CJK UNIFIED IDEOGRAPH-4E2D)."""
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return f"'{character}' ({name})"


def spell_out(root: Element, missing: str) -> None:
    """Give the code of each of these characters in its place. Descriptions keep the character."""
    if not missing:
        return
    codes = {ord(character): f"[U+{ord(character):04X}]" for character in missing}
    for element in root.iter():
        if element.tag not in ("title", "style"):
            element.text = element.text and element.text.translate(codes)
        element.tail = element.tail and element.tail.translate(codes)
        for name in element.attrib.keys() & {"data-running", "data-notice"}:
            element.set(name, element.attrib[name].translate(codes))
