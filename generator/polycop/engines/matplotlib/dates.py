"""The names of months and days in the language. matplotlib and pandas write them in English."""

import re
from datetime import date
from functools import cache
from typing import Any

_MONTHS = "January February March April May June July August September October November December"
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
#: Each English name, with where Babel keeps its translation. "May" counts as a short name.
_NAMES = {
    name[:length]: (kind, width, rank)
    for kind, names, first in (("months", _MONTHS, 1), ("days", _DAYS, 0))
    for width, length in (("wide", None), ("abbreviated", 3))
    for rank, name in enumerate(names.split(), first)
}
DATE_NAME = re.compile(rf"(?<![^\W\d])(?:{'|'.join(_NAMES)})(?![^\W\d])")
#: The shapes of matplotlib's concise dates: 2024-Feb, 2024-Feb-05 and Feb-05.
_CONCISE = re.compile(r"(?:(\d{4})-)?([A-Z][a-z]{2})(?:-(\d\d))?( \d\d:\d\d)?")


def localised_date(text: str, language: str, *, concise: bool = False) -> str:
    """`concise` says that matplotlib chose the order of the parts, which then changes too."""
    if language.partition("-")[0] == "en" or not DATE_NAME.search(text):
        return text
    if not (locale := _locale(language)):
        return text
    if concise and (found := _CONCISE.fullmatch(text)) and (found[1] or found[3]):
        year, month, day, time = found.groups()
        if _NAMES.get(month, ("",))[0] == "months":
            when = date(int(year or 2000), _NAMES[month][2], int(day or 1))
            name = locale.months["format" if day else "stand-alone"]["abbreviated"][when.month]
            return " ".join(filter(None, (day and str(when.day), name, year))) + (time or "")
    context = "format" if re.search(r"(?<!\d)\d\d?(?!\d)", text) else "stand-alone"

    def translated(found: re.Match[str]) -> str:
        kind, width, rank = _NAMES[found[0]]
        return str(getattr(locale, kind)[context][width][rank])

    return DATE_NAME.sub(translated, text).replace("..", ".")


@cache
def _locale(language: str) -> Any:
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language, sep="-")
    except (UnknownLocaleError, ValueError):
        return None
