"""Dates in the language. matplotlib, pandas and f-strings write them in English."""

import re
from collections.abc import Callable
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
_MONTH, _DAY = (
    "(?:{})".format("|".join(name for name in _NAMES if _NAMES[name][0] == kind))
    for kind in ("months", "days")
)
#: What is plainly a date within any text, or the full name of a day or a month on its own.
_DATE_IN_TEXT = re.compile(
    rf"\b(?:{_DAY},? )?(?:\d\d? {_MONTH}(?: \d{{4}})?|{_MONTH} (?:\d\d?,? )?\d{{4}})\b"
    rf"|\A(?=\w{{4}})(?:{_DAY}|{_MONTH})\Z"
)


def localised_format(pattern: str, language: str) -> str:
    """A format of `strftime`, with the language's order of day and month, and its clock."""
    if language.partition("-")[0] == "en" or not (locale := _locale(language)):
        return pattern
    if day_first := re.match(r"d+(\W+)M", locale.date_formats["short"].pattern):
        pattern = re.sub("%[Dx]", "%m/%d/%y", pattern)
        # A date that starts with its year reads the same everywhere.
        if not re.search(r"%[Yy]\W?%-?[mbB]", pattern):
            pattern = re.sub(
                r"(?<!d\W)(%[bB])\.?([ \n-])(%-?[de])(?:,(?= ?%[Yy]))?", r"\3\2\1", pattern
            )
            if found := re.search(r"(?<!d\W)(%-?m)[-/.](%-?[de])(?:[-/.](%[Yy]))?", pattern):
                parts = filter(None, found.group(2, 1, 3))
                pattern = pattern.replace(found[0], day_first[1].join(parts))
    if "H" in locale.time_formats["short"].pattern:
        pattern = re.sub(
            r"%-?[Il]((?::%[MS])*) ?%[pP]", lambda time: "%H" + (time[1] or ":00"), pattern
        )
    return pattern


def localised_dates_in(text: str, language: str, is_verbatim: Callable[[str], bool]) -> str:
    """Translate the dates that a plot formatted. Names that were already text stay."""
    if language.partition("-")[0] == "en":
        return text

    def translated(found: re.Match[str]) -> str:
        if any(map(is_verbatim, DATE_NAME.findall(found[0]))):
            return found[0]
        written = found[0]
        if localised_format("%b %d", language) != "%b %d":
            written = re.sub(rf"({_MONTH}) (\d\d?),? ", r"\2 \1 ", written)
        return localised_date(written, language)

    return _DATE_IN_TEXT.sub(translated, text)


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
