"""Numbers written with a decimal point or a decimal comma."""

import math
import re
import unicodedata
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polycop.tables.text import Cell, clean

MARKS = (".", ",")
_SIGN = r"[%€$£]|лв\.?"
#: Listed, because other letters after a number make a code: 6B is a class, not six of anything.
UNIT = (
    rf"{_SIGN}|(?:[kcmµ]?m[²³23]?|[kmµ]?g|[cm]?[lL]|ms|s|min|h|km/h|m/s|°[CF]?|k?Wh?|lbs?|ft|in"
    r"|pts?|points?|т\.|точки"
    r"|EUR|USD|ans?|years?|[ксм]?м[²³]?|[км]?г\.?|ч\.?|мин\.?)"
)
#: What stands between a mark and its scale: 12/20.
OUT_OF = r"(?:/|sur|out of|от) ?"
_MARK = re.compile(rf"(?P<digits>\d+(?:[.,]\d+)?) ?{OUT_OF}(?P<scale>[1-9]\d{{0,2}})(?:[.,]0+)?")
#: A mark may pass its scale by a bonus. Much more, as in 120/80, is something else.
_MAX_BONUS = 1.2
_DRESSED = re.compile(
    rf"(?P<sign>[-+]?) ?(?P<before>{_SIGN})? ?(?P<digits>[-+]?[\d.,][\d.,' ]*?(?:[eE][-+]?\d+)?)"
    rf" ?(?P<after>{UNIT})?(?P<minus>-?)"
)
_DIGITS = {
    mark: re.compile(
        rf"[-+]?(?:\d*|[1-9]\d{{0,2}}([{other}' ])\d{{3}}(?:\1\d{{3}})*)(?:[{mark}]\d*)?"
        r"(?:[eE][-+]?\d+)?"
    )
    for mark, other in (MARKS, MARKS[::-1])
}
_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})
_NOT_PLAIN = re.compile(r"[^-+0-9.,eE\n]")
#: A line in which the mark cannot be separating thousands.
_DECIMAL = re.compile(r"^(?![-+]?[1-9]\d{0,2}[.,]\d{3}$).*[.,]", re.MULTILINE)


class Numbers(NamedTuple):
    """A column read with each decimal mark. NaN is a cell that the mark cannot read."""

    by_mark: dict[str, NDArray[Any]]
    #: The marks that some cell proves: 0,5 proves the comma, and 1,500 proves nothing.
    proven: frozenset[str]


def is_number(cell: Cell) -> bool:
    return not all(map(math.isnan, _parse(cell)[:2]))


def read_numbers(cells: Sequence[Cell]) -> Numbers:
    if (plain := _plain(cells)) is not None:
        return plain
    parsed = {cell: _parse(cell) for cell in dict.fromkeys(cells)}
    # Euros and dollars, or grams and kilograms, do not add up: the first unit met is the column's.
    unit = next((unit for _, _, unit in parsed.values() if unit), "")
    pairs = {
        cell: (point, comma) if own == unit or (not own and unit != "%") else (math.nan, math.nan)
        for cell, (point, comma, own) in parsed.items()
    }
    point, comma = np.array([pairs[cell] for cell in cells]).reshape(-1, 2).T
    only = {".": np.isnan(comma) & ~np.isnan(point), ",": np.isnan(point) & ~np.isnan(comma)}
    return Numbers({".": point, ",": comma}, frozenset(m for m in MARKS if only[m].any()))


def _plain(cells: Sequence[Cell]) -> Numbers | None:
    """The quick way, for a column of bare numbers that leaves no doubt."""
    kinds = set(map(type, cells))
    if kinds == {float}:
        return Numbers(dict.fromkeys(MARKS, np.array(cells)), frozenset())
    if kinds != {str}:
        return None
    text = "\n".join(map(str, cells))
    marks = frozenset(mark for mark in MARKS if mark in text)
    if len(marks) > 1 or _NOT_PLAIN.search(text) or (marks and not _DECIMAL.search(text)):
        return None
    try:
        values = np.array([float(cell or "nan") for cell in text.replace(",", ".").split("\n")])
    except ValueError:
        return None
    if len(values) != len(cells) or np.isinf(values).any():
        return None
    unread = np.where(values % 1 == 0, values, np.nan)
    return Numbers({m: values if m in marks or not marks else unread for m in MARKS}, marks)


def _parse(cell: Cell) -> tuple[float, float, str]:
    """The value with a decimal point, the value with a decimal comma, and the unit."""
    if not isinstance(cell, str):
        return cell, cell, ""
    # Only wide forms are narrowed: 10² is not 102.
    text = re.sub("[！-～]", lambda wide: unicodedata.normalize("NFKC", wide[0]), clean(cell))
    text = text.translate(_SIGNS)
    if mark := _MARK.fullmatch(text[:100]):
        value = float(mark["digits"].replace(",", "."))
        value = value if value <= _MAX_BONUS * int(mark["scale"]) else math.nan
        return value, value, f"/{mark['scale']}"
    if text.startswith("(") and text.endswith(")"):
        text = "-" + text[1:-1]
    found = _DRESSED.fullmatch(text) if len(text) < 100 else None
    if not found or (found["before"] and found["after"]):
        return math.nan, math.nan, ""
    digits = found["sign"] + found["minus"] + found["digits"]
    unit = found["before"] or found["after"] or ""
    point, comma = (_value(digits, mark, percent=unit == "%") for mark in MARKS)
    return point, comma, unit


def _value(digits: str, mark: str, percent: bool) -> float:
    found = _DIGITS[mark].fullmatch(digits)
    if not found:
        return math.nan
    bare = (digits.replace(found[1], "") if found[1] else digits).replace(",", ".")
    try:
        value = float(bare + "e-2" if percent else bare)
    except ValueError:
        return math.nan
    return value if math.isfinite(value) else math.nan
