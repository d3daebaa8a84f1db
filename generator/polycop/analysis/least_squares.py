"""Least squares by statsmodels, with its standard errors and the diagnostics of its residuals."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from statsmodels.regression.linear_model import OLS
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.sandwich_covariance import S_crosssection, S_hac_simple, S_white_simple

from polycop.analysis.basis import Basis
from polycop.analysis.study import Array, Facts


@dataclass(frozen=True)
class Estimate:
    """An unpenalised fit. It has weights and a covariance for each equation, intercept first."""

    weights: Array
    #: For each equation, a matrix whose product with its own transpose is the covariance.
    roots: Array
    #: None when the estimates are only asymptotically normal.
    freedom: int | None
    facts: Facts
    #: Fitted values, standardised residuals and leverages, where the model has them.
    rows: tuple[Array, Array, Array] | None = None

    @property
    def errors(self) -> Array:
        return np.asarray(np.linalg.norm(self.roots, axis=2))


@dataclass(frozen=True)
class Dependence:
    """How the rows of a fit depend on each other: by cluster, or by their place in a series."""

    clusters: Array | None = None
    order: Array | None = None

    @property
    def name(self) -> str | None:
        if self.clusters is not None:
            return "clustered"
        return None if self.order is None else "newey_west"

    def freedom(self, otherwise: int | None) -> int | None:
        return otherwise if self.clusters is None else len(np.unique(self.clusters)) - 1

    def meat(self, scores: Array) -> Array:
        """The middle of the sandwich estimator, with Stata's allowance for small samples."""
        rows, size = scores.shape
        if self.clusters is None:
            return np.asarray(S_hac_simple(scores[self.order]) * rows / max(rows - size, 1))
        labels, ranks = np.unique(self.clusters, return_inverse=True)
        allowance = len(labels) / max(len(labels) - 1, 1) * (rows - 1) / max(rows - size, 1)
        return np.asarray(S_crosssection(scores, ranks) * allowance)


def square_root(covariance: Array) -> Array:
    values, vectors = np.linalg.eigh(covariance)
    return np.asarray(vectors * np.sqrt(values.clip(0)))


def least_squares(y: Array, basis: Basis, dependence: Dependence) -> Estimate:
    """The fit is made on the orthonormal basis, which ill-conditioned columns need."""
    design, mapping = basis.design, basis.to_original
    fit = OLS(y - y.mean(), design, hasconst=True).fit(method="qr")
    weights, residuals = mapping @ fit.params, fit.resid
    weights[0] += y.mean()
    sigma, freedom = np.sqrt(fit.scale), len(y) - len(weights)
    root = sigma * mapping
    exact = bool(fit.ssr <= 1e-24 * fit.centered_tss)
    facts: Facts = {
        "r2": float(fit.rsquared),
        "adjusted_r2": float(fit.rsquared_adj),
        "sigma": float(sigma),
        "exact": exact,
        "overall_p": None if dependence.name else 0.0 if exact else float(fit.f_pvalue),
        "classical_errors": np.linalg.norm(root, axis=1).tolist(),
        "uneven": False,
        "robust": False,
        "errors": "classical",
    }
    if exact:
        return Estimate(weights[None], root[None], freedom, facts)

    fitted, leverage = y - residuals, (design**2).sum(axis=1)
    free = leverage < 1 - 1e-9
    slack = np.where(free, 1 - leverage, 1)
    standardised = np.where(free, residuals / (sigma * np.sqrt(slack)), 0)
    facts["variance_p"] = _variance_test(fitted, residuals)
    facts["uneven"] = facts["variance_p"] < 0.05
    facts["curvature_p"] = _curvature_test(fitted, residuals, slack, design, dependence)
    if dependence.name:
        root = mapping @ square_root(dependence.meat(design * residuals[:, None]))
        facts |= {"robust": True, "errors": dependence.name}
    elif facts["uneven"]:
        # A row that its own weight fits exactly has no residual, and is given the usual one.
        spread = np.where(free, residuals / slack, sigma)
        root = mapping @ square_root(S_white_simple(design * spread[:, None]))
        facts |= {"robust": True, "errors": "hc3"}
    rows = (fitted, standardised, leverage)
    return Estimate(weights[None], root[None], dependence.freedom(freedom), facts, rows)


def _variance_test(fitted: Array, residuals: Array) -> float:
    """Koenker's form of the Breusch-Pagan test, on the fitted values."""
    if not fitted.std() or not np.abs(residuals).std():
        return 1.0
    regressors = np.c_[np.ones(len(fitted)), stats.zscore(fitted)]
    return float(het_breuschpagan(residuals / residuals.std(), regressors)[1])


def _curvature_test(
    fitted: Array, residuals: Array, slack: Array, design: Array, dependence: Dependence
) -> float:
    """Ramsey's test on the squared fitted values, as a score test that allows uneven noise."""
    square = ((fitted - fitted.mean()) / (fitted.std() or 1)) ** 2
    square -= design @ (design.T @ square)
    scores = (square * residuals / np.sqrt(slack))[:, None]
    variance = (dependence.meat if dependence.name else S_white_simple)(scores).item()
    if square.std() < 1e-6 or variance <= 0:
        return 1.0
    return float(2 * stats.norm.sf(abs(square @ residuals) / np.sqrt(variance)))
