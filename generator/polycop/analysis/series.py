"""Recognise a series in time, and give each row what was known before it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from polycop.analysis.columns import (
    Array,
    as_numbers,
    filled,
    heading,
    holds_years,
    is_constant_within,
    is_whole,
    kind,
    month_numbers,
)
from polycop.analysis.identifiers import is_identifier

MIN_PERIODS = 10
MIN_PANEL_PERIODS = 6
#: A year and its month or quarter, as in 2024-03, 2024Q1 or 202403.
PERIOD = r"^((?:1[6-9]|20)\d\d)\D{0,2}(\d\d?)(?:\.0)?$"
_TIME = re.compile(
    "t|time|period|day|week|month|quarter|year|temps|p[ée]riode|jour|semaine|mois|trimestre"
    "|ann[ée]e|време|период|ден|седмица|месец|тримесечие|година|zeit|tag|woche|monat|jahr|mes|año"
)
_DATE = re.compile(r"\b(date|day|jour|дата|datum|fecha)\b")
_YEAR = re.compile("year|yr|an|ann[ée]e|година|jahr|año|anno")
_MONTH = re.compile("month|mo|mois|месец|monat|mes|mese")
_DAY = re.compile("day|(day|date) of (the )?month|jour( du mois)?|ден|tag|d[ií]a|giorno")
#: Stands for the year of a table that gives only months and days. It has a 29 February.
ANY_YEAR = 2000
_BIRTH = re.compile(r"birth|\bdob\b|\bborn\b|naiss|\bnée?\b|ражда|рожде|geburt|nacim|nascit")


@dataclass(frozen=True)
class Clock:
    """How a table tells the time. With no column, the order of its rows does."""

    columns: tuple[str, ...] = ()
    #: "date" counts days, and may be split into [year,] month and day.
    #: "year" and "period" count years; "step" has no known unit.
    unit: str = "step"
    #: Months or quarters in a year, when a second column or a `PERIOD` gives them.
    parts: int = 1
    months: Mapping[str, int] = field(default_factory=dict)

    def read(self, frame: pd.DataFrame) -> pd.Series:
        if not self.columns:
            return pd.Series(np.arange(len(frame), dtype=float), frame.index)
        first = frame[self.columns[0]]
        if self.unit == "period":
            both = first.astype(str).str.extract(PERIOD).astype(float)
            return both[0] + (both[1] - 1) / self.parts
        if len(self.columns) == 1:
            return as_numbers(first)
        if self.unit == "date":
            *year, month, day = (frame[name] for name in self.columns)
            parts = {
                "year": year[0] if year else ANY_YEAR,
                "month": month.map(self.months) if self.months else month,
                "day": day,
            }
            return as_numbers(pd.to_datetime(pd.DataFrame(parts), errors="coerce"))
        part = frame[self.columns[1]]
        return first + ((part.map(self.months) if self.months else part) - 1) / self.parts


@dataclass(frozen=True)
class Series:
    """The place in time of each row of a study. A panel has one series for each unit."""

    clock: Clock
    time: Array
    units: Array
    #: The length of each seasonal cycle, in the clock's unit, and its number of harmonics.
    cycles: tuple[tuple[float, int], ...] = ()

    @cached_property
    def step(self) -> float:
        return float(np.median(np.diff(np.unique(self.time))))

    def previous(self, values: Array, periods: int = 1) -> Array:
        """For each row, the mean of `values` at an earlier time of its unit."""
        means = pd.DataFrame(values).groupby([self.units, self.time]).mean()
        earlier = means.groupby(level=0).shift(periods)
        found = earlier.reindex(pd.MultiIndex.from_arrays([self.units, self.time])).to_numpy()
        return np.asarray(found.reshape(values.shape))

    def calendar(self, time: Array) -> Array:
        """The trend, and then the waves of the seasons."""
        waves = [
            wave(2 * np.pi * k * time / length)
            for length, harmonics in self.cycles
            for k in range(1, harmonics + 1)
            for wave in (np.sin, np.cos)
        ]
        # Rounding makes a wave that vanishes at every period exactly constant.
        return np.column_stack([time, *np.round(waves, 6)])

    def with_seasons(self, y: Array) -> "Series":
        """Add each usual cycle that the target clearly follows."""
        lengths = {"date": (1, 7, 365.25), "step": np.multiply(self.step, (7, 12, 24, 4))}
        before, series = self.previous(y), self
        # The units of a panel share each period's shocks, so a period counts once.
        periods = (
            pd.DataFrame({"y": y, "before": before}, self.time).dropna().groupby(level=0).mean()
        )
        centred = (periods["y"] - periods["y"].mean()).to_numpy()

        def unexplained(series: Series) -> tuple[float, int]:
            x = np.c_[periods["before"], series.calendar(periods.index.to_numpy())]
            x -= x.mean(axis=0)
            weights, _, rank, _ = np.linalg.lstsq(x, centred)
            return float(((centred - x @ weights) ** 2).sum()), int(len(periods) - rank - 1)

        for length in lengths.get(self.clock.unit, (1,)):
            harmonics = min(5, round(length / self.step) // 2, int(np.isfinite(before).sum()) // 10)
            if not harmonics or np.ptp(self.time) < 1.5 * length:
                continue
            trial = replace(series, cycles=(*series.cycles, (float(length), harmonics)))
            (plain, free), (seasonal, left) = unexplained(series), unexplained(trial)
            if free > left > 0 and plain > 1e-12 * len(y) * y.var():
                limit = stats.f.isf(0.001, free - left, left)
                if (plain - seasonal) / (free - left) > limit * seasonal / left:
                    series = trial
        return series


def clocks(frame: pd.DataFrame, name: str) -> Iterator[Clock]:
    """The ways to read a column as a time: alone, then with a column of months or quarters."""
    values = frame[name].dropna()
    if kind(values) == "date" or _holds_serial_dates(values):
        yield Clock((name,), "date")
    elif holds_years(values):
        yield Clock((name,), "year")
        for other, part in frame.drop(columns=name).items():
            months = month_numbers(part) if kind(part) == "category" else None
            if months:
                yield Clock((name, other), "year", 12, months)
            elif is_whole(part) and part.min() == 1 and part.max() in (2, 4, 12, 52, 53):
                yield Clock((name, other), "year", int(part.max()))
            else:
                continue
            if months or part.max() == 12:
                yield from _with_days(frame, name, other, months or {})
    elif parts := _parts_of_year(values):
        yield Clock((name,), "period", parts)
    elif kind(values) == "number":
        yield Clock((name,))
    if any(pattern.fullmatch(heading(values)) for pattern in (_YEAR, _MONTH)):
        split = _split_date(frame)
        if split and split.columns[0] == name:
            yield split


def _with_days(
    frame: pd.DataFrame, year: str, month: str, months: Mapping[str, int]
) -> Iterator[Clock]:
    """Days of the month under any heading. Unlike 31 shops, they skip the 31st of a short month."""
    if not is_whole(frame[year]):
        return
    for name, values in frame.drop(columns=[year, month]).select_dtypes("number").items():
        if values.min() != 1 or values.max() != 31 or not is_whole(values):
            continue
        counts, clock = values.value_counts(), Clock((year, month, name), "date", months=months)
        # A monthly count of rainy days also fits the calendar, but is not evenly spread.
        even = len(counts) == 31 and counts.min() >= 0.3 * counts.max()
        if even and clock.read(frame).count() == len(frame[list(clock.columns)].dropna()):
            yield clock


def _holds_serial_dates(values: pd.Series) -> bool:
    """A spreadsheet's dates become days since 1900 when they lose their format."""
    named = kind(values) == "number" and _DATE.search(heading(values))
    return bool(named and values.between(10_000, 60_000).all())


def _split_date(frame: pd.DataFrame) -> Clock | None:
    """Columns for the month and the day, with or without one for the year."""
    month, day, year = (
        next((name for name in frame if pattern.fullmatch(heading(frame[name]))), None)
        for pattern in (_MONTH, _DAY, _YEAR)
    )
    if not month or not day or not is_whole(frame[day]) or not 12 < frame[day].max() <= 31:
        return None
    months = month_numbers(frame[month]) if kind(frame[month]) == "category" else None
    numbers = frame[month].map(months) if months else frame[month]
    if not is_whole(numbers.astype(float) if months else numbers) or numbers.max() > 12:
        return None
    if year and holds_years(frame[year]) and is_whole(frame[year]):
        return Clock((year, month, day), "date", months=months or {})
    # Without a year, only the order of the rows shows that January does not follow December.
    return Clock((month, day), "date", months=months or {}) if _is_sorted(numbers) else None


def find_series(
    frame: pd.DataFrame, y: pd.Series, group: str | None
) -> tuple[Clock, str | None] | None:
    """The clock of a series, and the column that tells a panel's units apart."""
    if group and is_constant_within(y, frame[group]):
        return None
    found = [
        clock
        for name, values in frame.items()
        if name != group and values.notna().mean() > 0.9 and not _BIRTH.search(heading(values))
        for clock in clocks(frame, name)
    ]
    # Row labels may repeat a column of years, whose heading tells the reader more.
    found.sort(key=lambda clock: is_identifier(frame[clock.columns[0]]))
    for clock in sorted(found, key=lambda clock: (clock.unit != "date", clock.unit == "step")):
        if group in clock.columns:
            continue
        time = clock.read(frame)
        if clock.unit == "step":
            named = _TIME.fullmatch(heading(frame[clock.columns[0]]))
            # A few visits of each subject are repeated measurements, with time as a feature.
            if not named or time.nunique() <= 20 or not _is_regular(time):
                continue
        if not group and _is_single(time, y, clock, frame):
            return clock, None
        if unit := panel_unit(frame, time, clock, group):
            return clock, unit
    if not group and (_is_in_order(frame, y) or _wander_together(frame, y)):
        return Clock(), None
    return None


def panel_unit(frame: pd.DataFrame, time: pd.Series, clock: Clock, group: str | None) -> str | None:
    """The column whose every value has one row at nearly every time."""
    if time.nunique() < MIN_PANEL_PERIODS:
        return None
    for name in [*([group] if group else []), *frame.columns.drop(list(clock.columns))]:
        values = frame[name]
        if name != group and kind(values) != "category" and not is_whole(values):
            continue
        cells = values.nunique() * time.nunique()
        if values.nunique() > 1 and cells * (0.3 if name == group else 0.7) <= len(frame):
            is_part = any(name in other.columns for other in clocks(frame, clock.columns[0]))
            if not is_part and pd.concat([values, time], axis=1).duplicated().mean() < 0.02:
                return str(name)
    return None


def _parts_of_year(values: pd.Series) -> int:
    if not re.match(PERIOD, str(values.iloc[0])):
        return 0
    parts = values.astype(str).str.extract(PERIOD)[1].astype(float)
    return int(parts.max()) if not parts.hasnans and parts.max() in (2, 4, 12, 52, 53) else 0


def _is_regular(time: pd.Series) -> bool:
    gaps = np.diff(np.unique(time.dropna()))
    return bool(np.mean(np.abs(gaps / np.median(gaps) - 1) < 0.15) >= 0.7)


def _is_single(time: pd.Series, y: pd.Series, clock: Clock, frame: pd.DataFrame) -> bool:
    periods = time.nunique()
    if periods < MIN_PERIODS:
        return False
    if periods >= 0.95 * time.count() and _is_regular(time):
        return True
    if clock.unit == "step" or (clock.unit == "year" and not is_whole(time)):
        return False
    if periods >= 0.6 * time.count():
        # Dates of birth or of enrolment are uneven too, but neighbours then have no more in common.
        return _memory(y.groupby(time).mean()) > max(0.3, 3.5 / np.sqrt(periods))
    # Many rows a day, with a measurement that they share, such as the weather.
    return clock.unit == "date" and any(
        not is_whole(values) and is_constant_within(values, time)
        for _, values in frame.select_dtypes("number").items()
    )


def _is_in_order(frame: pd.DataFrame, y: pd.Series) -> bool:
    """Whether each row resembles the one before, and no sorting of the table explains it."""
    moves = np.sign(np.diff(y))
    if len(y) < 30 or np.mean(moves[1:] * moves[:-1] < 0) < 0.1 or _memory(y) < 0.6:
        return False
    for _, values in frame.items():
        if kind(values) == "category":
            if (
                values.nunique() < len(y) / 2
                and _memory(y - y.groupby(values).transform("mean")) < 0.6
            ):
                return False
        elif (
            values.nunique() > 1
            and _is_sorted(values)
            and not (is_whole(values) and (values.diff().dropna().abs() == 1).all())
        ):
            return False
        elif values.nunique() >= 20 and (values == values.shift()).mean() > 0.6:
            # The rows come in batches that share a measurement, such as the districts of a town.
            return False
    # In a table sorted by some of its features, they account for the likeness.
    x = filled(frame.select_dtypes("number").iloc[:, : len(y) // 5].rank(pct=True).to_numpy()) - 0.5
    ranks = y.rank(pct=True) - 0.5
    return _memory(ranks - x @ np.linalg.lstsq(x, ranks)[0]) >= 0.5


def _wander_together(frame: pd.DataFrame, y: pd.Series) -> bool:
    """Whether the target and most features move by small steps, which sorting cannot bring about.

    The target's past may then be hidden by a feature that follows it, or by a sorted column.
    """
    columns = [values.dropna() for _, values in frame.items() if values.nunique() > 2]
    moves = np.sign(np.diff(y))
    if len(y) < 40 or np.mean(moves[1:] * moves[:-1] < 0) < 0.1 or not _wanders(y):
        return False
    for values in columns:
        # A planned experiment runs through the same few settings again and again.
        if values.nunique() <= len(y) / 4 and (
            kind(values) != "number" or np.mean(values.diff() == values.diff().shift()) > 0.4
        ):
            return False
    free = [values for values in columns if kind(values) == "number" and not _is_sorted(values)]
    return sum(map(_wanders, free)) >= max(2, len(free) / 2)


def _wanders(values: pd.Series) -> bool:
    """Whether neighbours are clearly closer than rows three apart, unlike those of one batch."""
    if len(values) < 30 or (values == values.shift()).mean() > 0.3:
        return False
    at = np.linspace(-1, 1, len(values))
    rest = pd.Series(values.to_numpy() - np.polyval(np.polyfit(at, values, 2), at))
    return bool(
        rest.diff().abs().mean() < 0.8 * rest.diff(3).abs().mean() and _memory(values) > 0.4
    )


def _is_sorted(values: pd.Series) -> bool:
    return bool(values.is_monotonic_increasing or values.is_monotonic_decreasing)


def _memory(y: pd.Series) -> float:
    """The correlation of each value with the next, once a smooth trend is removed."""
    ranks, at = y.dropna().rank().to_numpy(), np.linspace(-1, 1, y.count())
    rest = ranks - np.polyval(np.polyfit(at, ranks, 2), at)
    return float(rest[1:] @ rest[:-1] / (rest @ rest)) if rest.std() > 1e-6 else 0.0
