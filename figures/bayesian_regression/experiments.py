"""Posteriors over weights, the bands that they give, and how often those bands are right."""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from sklearn.linear_model import BayesianRidge

from figures.common.data import Array

SAMPLES = ((10, 0.2), (20, 0.05), (50, 0.01))
Z_95 = float(stats.norm.ppf(0.975))


def response(x: Array) -> Array:
    return np.asarray(np.sin(np.pi * x / 2))


def measure(n: int, sigma: float, seed: int = 1234) -> tuple[Array, Array]:
    random = np.random.RandomState(seed)
    x = random.uniform(0, 1, n)
    return x, response(x) + random.normal(0, sigma, n)


def powers(x: Array, degree: int) -> Array:
    """No constant column: the sensor is known to read zero at zero."""
    return np.asarray(x[:, None] ** np.arange(1, degree + 1))


def posterior(features: Array, y: Array, sigma: float, tau: float) -> tuple[Array, Array]:
    precision = features.T @ features / sigma**2 + np.eye(features.shape[1]) / tau**2
    covariance = np.linalg.inv(precision)
    return covariance @ features.T @ y / sigma**2, covariance


def _variance(features: Array, covariance: Array) -> Array:
    return np.asarray((features @ covariance * features).sum(axis=1))


@dataclass(frozen=True)
class Update:
    x: Array
    y: Array
    truth: Array
    mean: Array
    ellipse: Array
    draws: Array
    slope_sd: float
    correlation: float


def update(n: int, sigma: float, tau: float) -> Update:
    """The posterior of (intercept, slope) after the first `n` points of one simulated stream."""
    random = np.random.default_rng(4)
    truth = np.array([-0.4, 0.9])
    x = random.uniform(0, 1, 100)
    y = truth[0] + truth[1] * x + random.normal(0, sigma, len(x))
    mean, covariance = posterior(np.vander(x[:n], 2, increasing=True), y[:n], sigma, tau)
    root = np.linalg.cholesky(covariance)
    angle = np.linspace(0, 2 * np.pi, 97)
    circle = np.sqrt(stats.chi2.ppf(0.95, 2)) * np.c_[np.cos(angle), np.sin(angle)]
    sd = np.sqrt(np.diag(covariance))
    return Update(
        x[:n],
        y[:n],
        truth,
        mean,
        ellipse=mean + circle @ root.T,
        draws=mean + random.normal(size=(12, 2)) @ root.T,
        slope_sd=sd[1],
        correlation=covariance[0, 1] / sd.prod(),
    )


@dataclass(frozen=True)
class Band:
    x: Array
    y: Array
    grid: Array
    truth: Array
    mean: Array
    curve_sd: Array
    reading_sd: Array
    sigma: float
    tau: float


def _band(x: Array, y: Array, degree: int, sigma: float, tau: float, grid: Array) -> Band:
    mean, covariance = posterior(powers(x, degree), y, sigma, tau)
    features = powers(grid, degree)
    variance = _variance(features, covariance)
    spreads = np.sqrt(variance), np.sqrt(variance + sigma**2)
    return Band(x, y, grid, response(grid), features @ mean, *spreads, sigma, tau)


def band(n: int, sigma: float, tau: float) -> Band:
    """A cubic with known noise. Entry i of each curve is at x = i / 100."""
    return _band(*measure(n, sigma), 3, sigma, tau, np.arange(161) / 100)


def bayesian_ridge(x: Array, y: Array, degree: int) -> BayesianRidge:
    model = BayesianRidge(
        fit_intercept=False, tol=1e-6, alpha_init=1, lambda_init=1e-3, max_iter=10_000
    )
    return model.fit(powers(x, degree), y)


@dataclass(frozen=True)
class Tuned:
    n: int
    noise: float
    line: Band
    cubic: Band


def tuned() -> list[Tuned]:
    """Noise and prior estimated from each sample, for a line and for a cubic."""

    def fit(x: Array, y: Array, degree: int) -> Band:
        model = bayesian_ridge(x, y, degree)
        return _band(x, y, degree, model.alpha_**-0.5, model.lambda_**-0.5, np.linspace(0, 1, 100))

    return [
        Tuned(n, noise, fit(*measure(n, noise), 1), fit(*measure(n, noise), 3))
        for n, noise in SAMPLES
    ]


@dataclass(frozen=True)
class Coverage:
    grid: Array
    from_prior: Array
    cubic: Array
    line: Array
    line_overall: float
    cubic_overall: float
    largest_standard_error: float


def coverage(n: int, sigma: float, tau: float, repeats: int) -> Coverage:
    """How often a new reading at each x falls in the 95% band, over fresh training samples.

    Entry i of each curve is at x = i / 20.
    """
    random = np.random.default_rng(0)
    grid = np.arange(33) / 20

    def chance(truth: Array, mean: Array, sd: Array) -> Array:
        # The noise of the new reading is integrated out exactly instead of being drawn.
        upper, lower = (stats.norm.cdf(mean + z * sd, truth, sigma) for z in (Z_95, -Z_95))
        return np.asarray(upper - lower)

    def from_prior() -> Array:
        x, weights = random.uniform(0, 1, n), random.normal(0, tau, 3)
        y = powers(x, 3) @ weights + random.normal(0, sigma, n)
        fit = _band(x, y, 3, sigma, tau, grid)
        return np.array([powers(grid, 3) @ weights, fit.mean, fit.reading_sd])

    def sensor(seed: int, degree: int) -> Array:
        model = bayesian_ridge(*measure(n, sigma, seed), degree)
        return np.array([response(grid), *model.predict(powers(grid, degree), return_std=True)])

    seeds = range(repeats)
    cases = (
        [from_prior() for _ in seeds],
        [sensor(seed, 3) for seed in seeds],
        [sensor(seed, 1) for seed in seeds],
    )
    chances = np.array([chance(*np.stack(fits, axis=1)) for fits in cases])
    ideal, cubic, line = chances.mean(axis=1)
    inside = grid <= 1
    error = chances.std(axis=1, ddof=1).max() / np.sqrt(repeats)
    return Coverage(grid, ideal, cubic, line, line[inside].mean(), cubic[inside].mean(), error)


@dataclass(frozen=True)
class Hits:
    mean: float
    spread: float
    correlation: float


def hits(n: int, sigma: float, repeats: int = 100) -> Hits:
    """The cubic's coverage from sample to sample, and its correlation with the estimated noise."""
    x, y = measure(500, sigma)
    shares, noises = [], []
    for seed in range(repeats):
        model = bayesian_ridge(*measure(n, sigma, seed), 3)
        mean, sd = model.predict(powers(x, 3), return_std=True)
        shares.append(np.mean(np.abs(y - mean) <= Z_95 * sd))
        noises.append(model.alpha_**-0.5)
    return Hits(float(np.mean(shares)), float(np.std(shares)), np.corrcoef(shares, noises)[0, 1])


@dataclass(frozen=True)
class ComputedItem:
    taus: Array
    log_evidence: Array
    best: float


def evidence(n: int, sigma: float) -> ComputedItem:
    """The density of the readings under the cubic model, before any weight is fitted."""
    x, y = measure(n, sigma)
    gram = powers(x, 3) @ powers(x, 3).T
    taus = np.logspace(-1.5, 2, 71)
    covariances = (tau**2 * gram + sigma**2 * np.eye(n) for tau in taus)
    logs = np.array([stats.multivariate_normal.logpdf(y, cov=cov) for cov in covariances])
    return ComputedItem(taus, logs, taus[logs.argmax()])
