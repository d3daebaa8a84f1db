"""Dates, times and durations, in the lesson's language."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from babel import Locale, dates, units

from polycop.diagnostics import mistake
from polycop.document.language import Language

_LENGTHS = ("short", "medium", "long", "full")
#: How to write a whole year or month, by NumPy's unit or pandas' frequency.
_SKELETONS = {"Y": "y", "Y-DEC": "y", "M": "yMMMM", "Q-DEC": "yQQQQ", "D": "", "B": ""}
_SECONDS = {"day": 86_400, "hour": 3_600, "minute": 60}


def format_time(value: Any, language: Language, pattern: str = "") -> tuple[str, str]:
    """The words, and a form that is the same in every language.

    `pattern` is one of Babel's lengths, or a Unicode date pattern such as "MMMM y".
    """
    if "%" in pattern:
        raise mistake(f"'{pattern}' is not a date pattern", hint='write "short" or "d MMMM y"')
    locale = Locale.parse(language.code, sep="-")
    moment, skeleton = _native(value)
    if isinstance(moment, timedelta):
        text = _duration(moment, locale)
    elif isinstance(moment, time):
        text = dates.format_time(moment, pattern or _clock(moment, locale), locale=locale)
    elif pattern in _LENGTHS or (pattern and not isinstance(moment, datetime)):
        text = dates.format_date(moment, pattern, locale)
    elif pattern:
        text = dates.format_datetime(moment, pattern, locale=locale)
    elif skeleton:
        text = dates.format_skeleton(skeleton, moment, locale=locale)
    else:
        text = _moment(moment, locale)
    neutral = f"{moment.total_seconds()}s" if isinstance(moment, timedelta) else moment.isoformat()
    return text, neutral


def _native(value: Any) -> tuple[Any, str]:
    """The value in the standard library's types, with a skeleton if it is a year or a month."""
    match type(value).__name__:
        case "Period" if value.freqstr in _SKELETONS:
            return value.start_time.date(), _SKELETONS[value.freqstr]
        case "Period":
            raise mistake(f"{value} is a period", hint="show its .start_time or its .end_time")
        case "datetime64":
            unit = value.dtype.name.partition("[")[2].rstrip("]")
            return value.astype("M8[us]").item(), _SKELETONS.get(unit, "")
        case "timedelta64" if value.dtype.name.endswith(("[Y]", "[M]")):
            raise mistake(f"'{value}' has no fixed length", hint="show its .astype('int')")
        case "timedelta64":
            return value.astype("m8[us]").item(), ""
    return value, ""


def _moment(moment: date, locale: Locale) -> str:
    day = dates.format_date(moment, "long", locale)
    # pandas has no plain dates: midnight stands for the day.
    if not isinstance(moment, datetime) or moment.time() == time():
        return day
    clock = dates.format_datetime(moment, _clock(moment, locale), locale=locale)
    pattern = str(dates.get_datetime_format("long", locale))
    return pattern.replace("'", "").format(clock, day)


def _clock(moment: datetime | time, locale: Locale) -> str:
    length = "medium" if moment.second or moment.microsecond else "short"
    pattern = str(locale.time_formats[length].pattern)
    if fraction := f"{moment.microsecond:06}".rstrip("0"):
        mark = locale.number_symbols["latn"]["decimal"]
        pattern = pattern.replace("ss", f"ss{mark}{'S' * len(fraction)}")
    return f"{pattern} z" if moment.tzinfo else pattern


def _duration(length: timedelta, locale: Locale) -> str:
    """Every unit in full: Babel's own `format_timedelta` would make 36 hours "2 days"."""
    left = Decimal(abs(length) // timedelta(microseconds=1)) / 1_000_000
    counts = {}
    for unit, seconds in _SECONDS.items():
        counts[unit], left = divmod(left, seconds)
    parts = [
        units.format_unit(count, f"duration-{unit}", "long", "#,##0.######", locale)
        for unit, count in (counts | {"second": left}).items()
        if count or (unit == "day" and not length)
    ]
    return ("\u2212" if length < timedelta() else "") + " ".join(parts)
