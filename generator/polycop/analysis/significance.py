"""Test whether one column goes with the target, allowing for rows that depend on each other.

The tests work on ranks, so that a few extreme rows cannot make a link by themselves.
"""

from dataclasses import dataclass
from math import factorial

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS

from polycop.analysis.columns import Array

#: From this many series in a panel, each can be compared with the others at the same time.
MANY_UNITS = 10


@dataclass(frozen=True)
class Evidence:
    p: float = 1.0
    #: The correlation, which has no sign when several columns are tested together.
    r: float = 0.0
    #: What was compared: "rows", "within" each group, or "changes" over time.
    basis: str = "rows"


def ranked(values: Array) -> Array:
    """Between -1/2 and 1/2, column by column."""
    return np.asarray((stats.rankdata(values, axis=0) - 0.5) / len(values) - 0.5)


def independent(x: Array, y: Array, lost: int = 1, clusters: Array | None = None) -> Evidence:
    """The F test of y on the columns of x. Earlier steps took `lost` degrees of freedom."""
    basis, y = _span(x - x.mean(axis=0)), y - y.mean()
    size = basis.shape[1]
    freedom = len(y) - lost - size
    if not size or freedom < 2 or y.std() < 1e-12:
        return Evidence()
    fit = OLS(y, basis, hasconst=False).fit()
    explained = min(float(fit.rsquared), 1.0)
    if size == 1:
        r = float(np.sqrt(explained) * np.sign(x[:, np.ptp(x, axis=0).argmax()] @ y))
    else:
        r = float(np.sqrt(max(1 - (1 - explained) * (freedom + size) / freedom, 0)))
    p = float(stats.beta.cdf(1 - explained, freedom / 2, size / 2))
    count = 0 if clusters is None else len(np.unique(clusters))
    if count >= size + 5 and explained < 1 - 1e-9:
        robust = fit.get_robustcov_results("cluster", groups=pd.factorize(clusters)[0])
        wald = fit.params @ np.linalg.pinv(robust.cov_params()) @ fit.params
        # Hotelling's form, since few clusters estimate the covariance poorly.
        p = max(
            p, float(stats.f.sf(wald * (count - size) / (count - 1) / size, size, count - size))
        )
    # No order of a few rows is rarer than this.
    return Evidence(max(p, 2 / factorial(min(len(y), 100))), r)


def rare_cells(labels: Array, y: Array) -> float | None:
    """For a class and a category, exact tests where the counts are too small for an F test."""
    sizes, hits, total = np.bincount(labels), np.bincount(labels, y), y.sum()
    if sizes.min() * min(total, len(y) - total) >= 5 * len(y):
        return None
    law = stats.hypergeom(len(y), int(total), sizes)
    tails = 2 * np.minimum(law.cdf(hits), law.sf(hits - 1))
    return float(min(1, tails.min() * (len(sizes) if len(sizes) > 2 else 1)))


def between(x: Array, y: Array, groups: Array) -> Evidence:
    """Each group counts once."""
    means = pd.DataFrame(np.c_[x, y]).groupby(groups).mean().to_numpy()
    return independent(means[:, :-1], means[:, -1])


def within(x: Array, y: Array, groups: Array) -> Evidence:
    """Each row is compared with the others of its group."""
    centred = demeaned(np.c_[x, y], groups)
    found = independent(centred[:, :-1], centred[:, -1], len(np.unique(groups)), groups)
    return Evidence(found.p, found.r, "within")


def changes(x: Array, y: Array, past: Array, units: Array, time: Array) -> Evidence:
    """Prewhitening: only what the past of both series leaves unexplained is compared."""
    rest, lost = _unexplained(np.c_[x, y], past, [units])
    if len(np.unique(units)) >= MANY_UNITS:
        # What all units go through together drowns a link, unless the feature is shared too.
        apart, more = _unexplained(np.c_[x, y], past, [units, time])
        if (apart[:, :-1].std(axis=0) > 0.3 * rest[:, :-1].std(axis=0)).all():
            rest, lost = apart, more
    # The rows of one period may share its shocks.
    clusters = time if len(np.unique(time)) < len(time) else None
    plain = independent(rest[:, :-1], rest[:, -1], lost, clusters)
    by_rank = independent(rest[:, :-1], ranked(rest[:, -1]), lost, clusters)
    return Evidence(max(plain.p, by_rank.p), plain.r, "changes")


def _unexplained(values: Array, past: Array, labels: list[Array]) -> tuple[Array, int]:
    """What `past` and the means by label leave, and the degrees of freedom that they take."""
    centred = np.c_[values, past]
    sizes = centred.std(axis=0)
    # With rows missing, removing one set of means disturbs the other a little.
    for one in labels * (10 if len(labels) > 1 else 1):
        centred = demeaned(centred, one)
    centred = np.where(centred.std(axis=0) > 1e-6 * sizes, centred, 0)
    values, basis = centred[:, : values.shape[1]], _span(centred[:, values.shape[1] :])
    rest = values - basis @ (basis.T @ values)
    rest[:, rest.std(axis=0) <= 1e-6 * values.std(axis=0)] = 0
    return rest, basis.shape[1] + sum(len(np.unique(one)) for one in labels)


def demeaned(values: Array, groups: Array) -> Array:
    return np.asarray(values - pd.DataFrame(values).groupby(groups).transform("mean").to_numpy())


def _span(x: Array) -> Array:
    """An orthonormal basis of the columns, which must be of like size or exactly zero."""
    norms = np.linalg.norm(x, axis=0)
    x = x[:, norms > 1e-9] / norms[norms > 1e-9]
    if not x.size:
        return np.asarray(x)
    vectors, sizes, _ = np.linalg.svd(x, full_matrices=False)
    return np.asarray(vectors[:, sizes > 1e-7])
