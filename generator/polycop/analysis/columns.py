"""Small questions about one column, which several steps ask."""

import re
from functools import cache
from typing import Any

import numpy as np
import pandas as pd
from babel.dates import get_day_names, get_month_names
from numpy.typing import NDArray

from polycop.tables.text import fold

Array = NDArray[Any]
Facts = dict[str, Any]

_LOCALES = ("en", "fr", "bg", "de", "es", "it", "pt", "nl", "pl", "ro", "ru")


def kind(values: pd.Series) -> str:
    return {"f": "number", "M": "date"}.get(values.dtype.kind, "category")


def levels(values: pd.Series) -> list[str]:
    """The reference category, which is the commonest, and then the others in order."""
    counts = values.value_counts().sort_index()
    return [counts.idxmax(), *counts.index.drop(counts.idxmax())]


def as_numbers(values: pd.Series) -> pd.Series:
    """A date counts days from 1970."""
    if kind(values) == "date":
        return (values - pd.Timestamp(0)) / pd.Timedelta(days=1)
    return values


def is_whole(values: pd.Series) -> bool:
    return kind(values) == "number" and bool((values.dropna() % 1 == 0).all())


def holds_years(values: pd.Series) -> bool:
    return kind(values) == "number" and bool(values.min() >= 1600 and values.max() <= 2100)


def heading(values: pd.Series) -> str:
    """The column's name as lower-case words: `studentID` and `Student_id` give `student id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\-’'()]", " ", str(values.name).replace("№", " n° "))
    return fold(spaced)


def codes(values: pd.Series) -> Array:
    """A number for each value, and one of its own for each gap."""
    found: Array = pd.factorize(values)[0]
    return np.where(found < 0, found.max() + np.cumsum(found < 0), found)


def is_constant_within(values: pd.Series, labels: pd.Series) -> bool:
    """Whether rows with the same label have the same value, allowing for a few slips."""
    if values.nunique() > 1.05 * labels.nunique():
        return False
    counts = values.groupby(labels).agg(["nunique", "count"])
    repeated = counts[counts["count"] > 1]
    return len(repeated) > 1 and bool((repeated["nunique"] == 1).mean() >= 0.95)


def filled(x: Array) -> Array:
    """Each gap takes the mean of its column."""
    gaps = np.isnan(x)
    return np.where(gaps, known_means(x), x) if gaps.any() else x


def known_means(x: Array) -> Array:
    """Zero for an empty column."""
    return np.asarray(np.nansum(x, axis=0) / np.maximum((~np.isnan(x)).sum(axis=0), 1))


def month_numbers(values: pd.Series) -> dict[str, int] | None:
    """The month that each value names, if they all do."""
    found = {name: _calendar()[0].get(fold(name), 0) for name in values.dropna().unique()}
    return found if all(found.values()) else None


def names_months_or_days(values: pd.Series) -> bool:
    months, days = _calendar()
    return all(fold(name) in months or fold(name) in days for name in values.dropna().unique())


@cache
def _calendar() -> tuple[dict[str, int], set[str]]:
    months: dict[str, int] = {}
    days = set()
    for locale in _LOCALES:
        for number, name in get_month_names("wide", "stand-alone", locale).items():
            short = get_month_names("abbreviated", locale=locale)[number]
            months |= {fold(spelling): number for spelling in (name, name[:3], short)}
        for name in get_day_names("wide", locale=locale).values():
            days |= {fold(name), fold(name[:3])}
    return months, days
