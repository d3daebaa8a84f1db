"""Find the rows that are not observations: totals, averages, extremes, scales and weights.

Their labels may be in any language, so they are told by their values. Each test estimates the
chance that an ordinary row would look the same, and a row goes only if that chance is small.
"""

import math
import warnings
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]

#: How many rows at the top or the bottom of a table may be summaries.
EDGE = 12
#: Longer tables are searched for means and totals at their ends only.
_SHEET_ROWS = 2000
_SCALE_ROWS = 4
_CERTAIN = 1e-4
#: A row whose form has less chance than this is written unlike the others.
_UNLIKE = 0.1


class Sheet(NamedTuple):
    """What the search sees of a table, row by row."""

    #: The columns of numbers, with NaN for a gap or a word.
    numbers: Floats
    #: The chance that an observation would be written like this row, its numbers aside.
    form: Floats
    #: Whether its label can only mean a summary, such as "Total".
    is_named: NDArray[np.bool_]
    #: Whether it has the categories of an ordinary row, which a summary leaves empty.
    has_categories: NDArray[np.bool_]

    def is_unlike(self, row: int) -> bool:
        return bool(self.form[row] < _UNLIKE or self.is_named[row])

    def is_ordinary(self, row: int) -> bool:
        return bool(self.has_categories[row]) and not self.is_unlike(row)


class Summaries(NamedTuple):
    found: list[int]
    #: Rows that could be either, each with what it looks like.
    doubtful: dict[int, str]


class _Match(NamedTuple):
    """The statistic that a row holds, and the chance that an observation would be as close."""

    chance: float = 1
    statistic: str = ""


def find_summaries(sheet: Sheet) -> Summaries:
    rows = np.arange(len(sheet.numbers))
    doubtful: dict[int, str] = {}
    # A column may be empty or constant in the rows that are looked at.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        rows = rows[_scale_rows(sheet, rows, doubtful) :]
        if len(rows) <= _SHEET_ROWS:
            rows = np.setdiff1d(rows, _subtotals(sheet, rows))
        rows = rows[: len(rows) - _closing_rows(sheet, rows, doubtful)]
        rows = rows[_closing_rows(sheet, rows[::-1], doubtful) :]
        rows = rows[: len(rows) - _scale_rows(sheet, rows[::-1], doubtful)]
    found = np.setdiff1d(np.arange(len(sheet.numbers)), rows).tolist()
    return Summaries(found, {row: doubtful[row] for row in found if row in doubtful})


def _scale_rows(sheet: Sheet, rows: Rows, doubtful: dict[int, str]) -> int:
    """How many rows at the start give the full marks or the weights of the columns."""
    if not 8 <= len(rows) <= _SHEET_ROWS:
        return 0
    # The other end may still hold totals.
    start = min(_SCALE_ROWS, len(rows) // 4)
    others = sheet.numbers[rows[start : -min(EDGE, len(rows) // 3)]]
    steps = np.nan_to_num(np.diff(others, axis=0))
    is_sorted = (steps.min(axis=0) < 0) != (steps.max(axis=0) > 0)
    count, seen = 0, set[str]()
    for rank, row in enumerate(rows[:start]):
        given = np.isfinite(sheet.numbers[row])
        values, is_unlike = sheet.numbers[row, given], sheet.is_unlike(row)
        if sheet.is_ordinary(row) or values.size < (1 if sheet.form[row] < 0.02 else 2):
            break
        if "scale" not in seen and _is_full_marks(values, others[:, given], is_unlike):
            # In a ranked list the best student comes first.
            if is_sorted[given].any() and not (is_unlike or count):
                doubtful[int(row)] = "the full marks"
            count = rank + 1
            seen.add("scale")
        elif "weights" not in seen and _is_weights(values, others[:, given], is_unlike):
            count = rank + 1 if count or (is_unlike and not is_sorted[given].any()) else 0
            seen.add("weights")
        else:
            break
    return count


def _is_full_marks(values: Floats, others: Floats, is_unlike: bool) -> bool:
    highest = np.nanmax(others, axis=0)
    is_round = (values % 5 == 0) | np.isin(values, (1, 2, 3, 4, 6, 8, 12))
    return bool(
        (is_round & (values >= highest) & (values <= 3 * highest)).all()
        # On a short scale, such as 1 to 5, many reach the top.
        and (values.max() >= 10 or (is_unlike and (values - highest >= 1.5).any()))
        and not (others == values).all(axis=1).any()
        and np.prod(((others >= values).sum(axis=0) + 0.5) / len(others)) < 0.03
    )


def _is_weights(values: Floats, others: Floats, is_unlike: bool) -> bool:
    if values.size < 2 or (values <= 0).any():
        return False
    if is_unlike and values.sum() == 100:
        return True
    if np.nanmedian(others) < max(6, 2 * np.median(values)):
        return False
    # A weak student has low marks too.
    limit, largest = (0.1, 10) if is_unlike else (0, 4)
    is_low = values <= np.nanquantile(others, limit, axis=0)
    is_simple = (values * 4 % 1 == 0).all() or math.isclose(values.sum(), 1)
    return bool(is_simple and values.max() <= largest and is_low.mean() > 0.6)


def _subtotals(sheet: Sheet, rows: Rows) -> list[int]:
    """The rows that give the mean or the sum of the rows since the last such row."""
    found: list[int] = []
    start = 0
    while len(run := sheet.numbers[rows[start:]]) > 3:
        sums = np.nancumsum(run, axis=0)[2:-1]
        means = sums / np.cumsum(np.isfinite(run), axis=0)[2:-1]
        is_near = np.fmin(abs(run[3:] - sums), abs(run[3:] - means)) <= 0.5
        for at in np.flatnonzero(3 * is_near.sum(1) >= 2 * np.isfinite(run[3:]).sum(1)):
            row = rows[start + 3 + at]
            # Any of many rows could match by chance, so only those written differently are tried.
            if sheet.form[row] < 2 * _UNLIKE:
                statistics = [("mean", means[at]), ("sum", sums[at])]
                if _match(sheet, row, run[: at + 3], statistics).chance < _CERTAIN / len(rows):
                    found.append(int(row))
                    start += int(at) + 4
                    break
        else:
            break
    # One at the very end sums up the whole table, and may be followed by others.
    return [] if len(found) == 1 and found[0] in rows[-EDGE:] else found


def _closing_rows(sheet: Sheet, rows: Rows, doubtful: dict[int, str]) -> int:
    """How many rows at the end sum up those before them."""
    least, best = _CERTAIN, list[_Match]()
    for count in range(1, min(EDGE, len(rows) // 2) + 1):
        first = rows[-count]
        if sheet.is_ordinary(first):
            break
        if len(rows) > _SHEET_ROWS and count > 2 and not sheet.is_unlike(first):
            break
        others = sheet.numbers[rows[:-count]]
        statistics = list(_statistics(others))
        # The first row must hold a statistic itself, or a true summary would draw a student in.
        if (opening := _match(sheet, first, others, statistics)).chance > 0.1:
            continue
        matches = [opening, *(_match(sheet, row, others, statistics) for row in rows[-count:][1:])]
        if _opens_with_observation(sheet, rows[-count:], matches):
            continue
        if (chance := _joint_chance(matches)) < least:
            least, best = chance, matches
    for row, match in zip(rows[::-1], reversed(best), strict=False):
        if not match.statistic and not sheet.is_unlike(row):
            doubtful[int(row)] = "a summary, as it follows one"
    return len(best)


def _opens_with_observation(sheet: Sheet, block: Rows, matches: list[_Match]) -> bool:
    """A row written like an observation needs more proof, above all if the next one is not."""
    first, *rest = (match.statistic for match in matches)
    extremes = {"minimum", "maximum"}
    if sheet.is_unlike(block[0]) or (first in extremes and extremes - {first} <= set(rest)):
        return False
    return matches[0].chance > (_CERTAIN if (sheet.form[block[1:2]] < _UNLIKE).any() else 0.03)


def _joint_chance(matches: list[_Match]) -> float:
    """Rows that are alike, as in a sorted table, are no more evidence than one of them."""
    by_statistic = {match.statistic: match.chance for match in matches if match.statistic}
    has_extremes = {"minimum", "maximum"} <= by_statistic.keys()
    if has_extremes and len(matches) == 2:
        # No order of the rows puts the best and the worst side by side.
        return math.prod(by_statistic.values()) / 10
    if min(by_statistic.values()) > 30 * _CERTAIN:
        return 1
    unexplained = len(matches) - len(by_statistic)
    return math.prod(max(chance, 1e-12) for chance in by_statistic.values()) * 300.0**unexplained


def _statistics(others: Floats) -> Iterator[tuple[str, Floats]]:
    yield "sum", np.nansum(others, axis=0)
    yield "mean", np.nanmean(others, axis=0)
    if len(others) > _SHEET_ROWS:
        return
    yield "mean", np.nan_to_num(others).mean(axis=0)
    yield "count", (counts := np.isfinite(others).sum(axis=0)).astype(float)
    for ddof in (0, 1):
        yield "variance", (variance := np.nanvar(others, axis=0, ddof=ddof))
        yield "deviation", np.sqrt(variance)
    ordered, columns = np.sort(others, axis=0), np.arange(others.shape[1])
    for rank, name in enumerate(
        ("minimum", "lower quartile", "median", "upper quartile", "maximum")
    ):
        at = rank / 4 * np.maximum(counts - 1, 0)
        below, above = (ordered[bound(at).astype(int), columns] for bound in (np.floor, np.ceil))
        yield name, below + (above - below) * (at % 1)


def _match(sheet: Sheet, row: int, others: Floats, statistics: list[tuple[str, Floats]]) -> _Match:
    given = np.isfinite(sheet.numbers[row])
    values, others = sheet.numbers[row, given], others[:, given]
    steps = np.array([_last_digit(value) for value in values])
    matches = [_Match(1e-9, f"named {row}") if sheet.is_named[row] else _Match()]
    for name, expected in statistics:
        is_close = abs(values - expected[given]) <= steps / 2 + 1e-9 * abs(values)
        if name in ("variance", "deviation"):
            # Rounded to 1, the spread of any short scale would match.
            is_close &= steps < abs(values) / 4
        if not is_close.any() or 3 * is_close.sum() < 2 * len(values):
            continue
        chance = float(np.prod(np.where(is_close, _frequency(values, steps, others), 30)))
        # The best student may be best in every column, and two students may have the same marks.
        floor = 5e-3 if name in ("minimum", "maximum") else 0
        chance = max(chance, floor, (others == values).all(axis=1).mean()) * sheet.form[row]
        if (
            name == "sum"
            and len(others) > 2
            and (abs(values) > 2 * np.nanmax(abs(others), 0)).any()
        ):
            chance *= 1e-3
        matches.append(_Match(min(chance, 0.5), name))
    return min(matches)


def _frequency(values: Floats, steps: Floats, others: Floats) -> Floats:
    """For each column, how often an ordinary row holds this value."""
    spread = np.nanstd(others, axis=0)
    distance = (values - np.nanmean(others, axis=0)) / spread
    with_heavy_tails = steps / spread / 2 / (1 + distance**2 / 2) ** 1.5
    seen = (np.isclose(others, values).sum(axis=0) + 0.01) / len(others)
    # Columns move together, so each counts for less than in full.
    frequency = np.minimum(np.fmax(with_heavy_tails, seen), 1) ** 0.75
    # No student has 10.6 in a column of whole or half marks.
    is_finer = (np.nan_to_num(others) % 0.5 == 0).all(axis=0) & (values % 0.25 != 0)
    return np.where(is_finer & (len(others) > 4), 1e-5, frequency)


def _last_digit(value: float) -> float:
    """What the last digit of a number is worth: 0.1 for 10.6."""
    exponent = Decimal(f"{value:.12g}").as_tuple().exponent
    return float(10.0 ** min(int(exponent), 0))
