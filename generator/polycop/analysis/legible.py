"""Names from a table may hold characters that the fonts lack, which would stop a build."""

import unicodedata
from functools import cache
from typing import Any

from fontTools.ttLib import TTFont

from polycop.resources import VENDOR


def legible(facts: dict[str, Any]) -> dict[str, Any]:
    """Write each such character as its code, [U+9F7F]. Keys are never printed, and are kept."""
    return {key: _value(item) for key, item in facts.items()}


def _value(value: Any) -> Any:
    if isinstance(value, dict):
        return legible(value)
    if isinstance(value, list | tuple):
        return [_value(item) for item in value]
    if isinstance(value, str) and not value.isascii():
        return "".join(map(_character, value))
    return value


def _character(character: str) -> str:
    for spelling in (character, unicodedata.normalize("NFKC", character)):
        if _covered().issuperset(map(ord, spelling)):
            return spelling
    return f"[U+{ord(character):04X}]"


@cache
def _covered() -> frozenset[int]:
    """What both text fonts can draw."""
    tables = []
    for family in ("Sans", "Serif"):
        with TTFont(VENDOR / "fonts" / f"Polycop{family}-Regular.ttf", lazy=True) as font:
            tables.append(font.getBestCmap())
    return frozenset(tables[0].keys() & tables[1].keys())
