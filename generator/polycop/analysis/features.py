"""One feature beside the target: the evidence for a link between them."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import stats

from polycop.analysis import significance
from polycop.analysis.columns import Array, as_numbers, codes, filled, is_constant_within, kind
from polycop.analysis.significance import Evidence, ranked
from polycop.analysis.study import MIN_NAMED, Study

#: With more rows than this, a link that a sample cannot show is too weak to report.
TESTED_ROWS = 20_000


@dataclass(frozen=True)
class Feature:
    """An input of a study, on the rows where it is known and may be shown."""

    study: Study
    name: str

    @cached_property
    def rows(self) -> Array:
        values = self.study.inputs[self.name]
        if kind(values) == "category":
            return np.asarray(values.isin(self.study.named_levels(self.name)))
        counts = values.value_counts()
        if len(counts) == 2:
            return np.asarray(values.isin(counts.index[counts >= MIN_NAMED]))
        return np.asarray(values.notna())

    @cached_property
    def values(self) -> pd.Series:
        return self.study.inputs[self.name][self.rows]

    @cached_property
    def is_category(self) -> bool:
        two_numbers = kind(self.values) == "number" and self.values.nunique() <= 2
        return kind(self.values) == "category" or two_numbers

    @cached_property
    def scaled(self) -> Array:
        """The column as the models see it, standardised. A category gives its indicators."""
        if self.is_category:
            return np.asarray(pd.get_dummies(self.values, drop_first=True, dtype=float))
        values = as_numbers(self.values).to_numpy()
        return np.asarray(
            stats.zscore(np.log(values) if self.name in self.study.logged else values)[:, None]
        )

    @cached_property
    def ranks(self) -> Array:
        return self.scaled if self.is_category else ranked(self.scaled)

    @cached_property
    def clusters(self) -> Array | None:
        """The labels within which the column is constant: a school's budget counts once."""
        study, distinct = self.study, self.values.nunique()
        for labels in study.labels:
            count = labels.nunique()
            finer = count > distinct or (count == distinct and not self.is_category)
            if labels.name == self.name or not finer:
                continue
            if is_constant_within(self.values, labels[self.rows]):
                return codes(labels[self.rows])
        return None

    def response(self, outcome: int | None) -> Array:
        """The target, or the indicator of one class."""
        y = self.study.y[self.rows]
        return y if outcome is None else np.asarray(y == outcome, float)

    def test(self, outcome: int | None) -> Evidence:
        study, y = self.study, self.response(outcome)
        if self.values.nunique() < 2 or not np.ptp(y):
            return Evidence()
        if study.series:
            return self._in_time(outcome)
        found = self.across(self.ranks, ranked(y))
        if outcome is not None and self.is_category and not study.group:
            exact = significance.rare_cells(pd.factorize(self.values)[0], y)
            if exact is not None:
                return replace(found, p=max(exact, found.p))
        return found

    def test_curve(self, outcome: int | None) -> Evidence:
        """What a cubic in the ranks adds to a straight line."""
        if self.is_category or self.study.series or self.values.nunique() < 3:
            return Evidence()
        line = np.c_[np.ones(len(self.ranks)), self.ranks]
        both = np.c_[self.ranks**2, self.ranks**3, ranked(self.response(outcome))]
        rest = both - line @ np.linalg.lstsq(line, both)[0]
        return self.across(rest[:, :-1], rest[:, -1])

    def is_bent(self) -> bool:
        """Whether a straight line is a poor summary, on the scale that the fit uses."""
        if self.is_category or self.study.classes or self.study.series:
            return False
        return self._bends(self.scaled[:, 0], self.response(None))

    def exponent(self) -> float | None:
        """That of a power law, if the logarithms of nine rows in ten lie along a line."""
        if self.is_category or not self.study.log_target or self.name not in self.study.logged:
            return None
        x, y = np.log(self.values.to_numpy()), self.response(None)
        drawn = np.random.default_rng(0).permutation(len(y))[:500]
        slope = float(stats.theilslopes(y[drawn], x[drawn]).slope)
        rest = y - slope * x - np.median(y - slope * x)
        usual = np.abs(rest) <= 3 * stats.median_abs_deviation(rest, scale="normal") + 1e-9
        if usual.mean() < 0.9 or rest[usual].var() > 0.3 * y[usual].var():
            return None
        # An exception is moved onto the line, so that the rows still match their groups.
        return None if self._bends(x, y - rest * ~usual) else slope

    def _bends(self, x: Array, y: Array) -> bool:
        x, y = (np.clip(v, *np.quantile(v, [0.01, 0.99])) for v in (x, y))
        line = np.c_[np.ones(len(x)), x]
        both = np.c_[x**2, y]
        rest = both - line @ np.linalg.lstsq(line, both)[0]
        wild = np.abs(rest[:, 1]) > 4 * stats.median_abs_deviation(rest[:, 1], scale="normal")
        if 0 < wild.sum() <= max(1, 0.01 * len(y)):
            # A mistyped row makes no curve. It is put on the line of the others.
            rest = both - line @ np.linalg.lstsq(line[~wild], both[~wild])[0]
            rest[wild] = 0
        found = self.across(rest[:, :1], rest[:, 1])
        gained, straight = found.r**2 * rest[:, 1].var(), y.var() - rest[:, 1].var()
        return bool(found.p < 0.01 and gained > 0.05 * straight)

    def across(self, x: Array, y: Array) -> Evidence:
        """Test any columns on the feature's rows, in the way that their groups call for."""
        if self.clusters is not None:
            return self._overall(significance.between(x, y, self.clusters), x, y)
        if not self.study.group:
            drawn = np.random.default_rng(0).permutation(len(y))[:TESTED_ROWS]
            return significance.independent(x[drawn], y[drawn])
        groups = self.study.groups[self.rows]
        across = self._overall(significance.between(x, y, groups), x, y)
        return _together(across, significance.within(x, y, groups))

    @staticmethod
    def _overall(between: Evidence, x: Array, y: Array) -> Evidence:
        """The test between groups, with the strength of the link among all rows."""
        r = significance.independent(x, y).r
        return Evidence(between.p, r) if r * between.r > 0 else Evidence()

    def _in_time(self, outcome: int | None) -> Evidence:
        study, series = self.study, self.study.series
        assert series
        y = study.y if outcome is None else study.y == outcome
        both = np.full((len(y), self.scaled.shape[1] + 1), np.nan)
        both[self.rows, :-1], both[:, -1] = self.scaled, stats.zscore(y * 1.0)
        lags = 1 if len(np.unique(series.time)) < 40 else 2
        # A weekday's own past would determine it.
        lagged = both if self.scaled.shape[1] == 1 else both[:, -1:]
        past = np.column_stack([series.previous(lagged, k + 1) for k in range(lags)])
        rows = ~np.isnan(np.c_[both, past]).any(axis=1)
        found = Evidence()
        if rows.any():
            past = filled(np.c_[past, series.calendar(series.time)])[rows]
            found = significance.changes(
                both[rows, :-1], both[rows, -1], past, series.units[rows], series.time[rows]
            )
        if not study.group:
            return found
        x, response = self.ranks, ranked(self.response(outcome))
        across = significance.between(x, response, series.units[self.rows])
        return _either(self._overall(across, x, response), found)


def _together(across: Evidence, inside: Evidence) -> Evidence:
    """Either test, or both by Fisher's method if they agree, since they are independent.

    Of the risk, 40% goes to each test and 20% to their combination.
    """
    found = _either(across, inside)
    if max(across.p, inside.p) >= 1:
        return found
    p = min(1, min(across.p, inside.p) / 0.4)
    if across.r * inside.r > 0:
        both = stats.chi2.sf(-2 * np.log(max(across.p * inside.p, 1e-300)), 4)
        p = min(p, float(both) / 0.2)
    if p < min(across.p, inside.p) and abs(across.r) > abs(inside.r):
        found = across
    return replace(found, p=p)


def _either(across: Evidence, inside: Evidence) -> Evidence:
    """Bonferroni's rule for two tests. A link inside the groups prevails over a contrary one."""
    tests = max(1, (across.p < 1) + (inside.p < 1))
    contrary = inside.p < 0.001 and across.r * inside.r < 0
    stronger = abs(inside.r) > abs(across.r) + 0.1
    chosen = (
        inside
        if contrary or across.p > max(inside.p, 0.001) or (stronger and inside.p < 0.001)
        else across
    )
    return replace(chosen, p=min(1, tests * min(across.p, inside.p)))
