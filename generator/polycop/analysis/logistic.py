"""Unpenalised logistic regression, binary or multinomial, by statsmodels."""

import warnings
from typing import Any

import numpy as np
from scipy.special import log_softmax
from scipy.stats import chi2
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.tools.sm_exceptions import ConvergenceWarning, HessianInversionWarning

from polycop.analysis.basis import Basis
from polycop.analysis.least_squares import Dependence, Estimate, square_root
from polycop.analysis.study import Array

_STEPS = 60


class NoMaximum(Exception):
    """The likelihood has no maximum ("separation"), or none was found ("unstable")."""


def logistic(y: Array, classes: int, basis: Basis, dependence: Dependence) -> Estimate:
    """Log-odds of each class against class 0."""
    design = basis.design * np.sqrt(len(y))
    fit = _maximise(design, y)
    weights, covariance = fit.params.T, fit.normalized_cov_params
    mapping, size = basis.to_original * np.sqrt(len(y)), design.shape[1]
    shape = (classes - 1, size, classes - 1, size)
    blocks = covariance.reshape(shape)
    if dependence.name:
        covariance = covariance @ dependence.meat(fit.model.score_obs(fit.params)) @ covariance
    roots = [mapping @ square_root(covariance.reshape(shape)[k, :, k]) for k in range(classes - 1)]
    logs = log_softmax(_scores(design, weights), axis=1)
    own, counts = logs[np.arange(len(y)), y], np.bincount(y)
    without_inputs = counts @ np.log(counts / len(y))
    overall_p = float(chi2.sf(2 * (own.sum() - without_inputs), (classes - 1) * (size - 1)))
    facts = {
        "overall_p": None if dependence.name else overall_p,
        "log_likelihood": float(own.sum()),
        "pseudo_r2": float(1 - own.sum() / without_inputs),
        "correct": int((logs.argmax(axis=1) == y).sum()),
        "errors": dependence.name or "classical",
    }
    # The trace of each row's block of the hat matrix.
    p, leverage = np.exp(logs[:, 1:]), np.zeros(len(y))
    for k, m in np.ndindex(classes - 1, classes - 1):
        spread = ((design @ blocks[k, :, m]) * design).sum(axis=1)
        leverage += p[:, k] * ((k == m) - p[:, m]) * spread
    deviance = np.sqrt(-2 * own) * (2 * y - 1 if classes == 2 else 1)
    rows = (p[:, 0] if classes == 2 else np.exp(own), deviance, leverage)
    return Estimate(weights @ mapping.T, np.array(roots), dependence.freedom(None), facts, rows)


def _scores(design: Array, weights: Array) -> Array:
    return np.column_stack([np.zeros(len(design)), design @ weights.T])


def _maximise(design: Array, y: Array) -> Any:
    last = np.zeros((y.max(), design.shape[1]))

    def check(parameters: Array) -> None:
        nonlocal last
        weights = parameters.reshape(last.shape)
        if _separates(design, y, weights) or _separates(design, y, weights - last):
            raise NoMaximum("separation")
        last = weights.copy()

    # Overflow needs no warning of its own: it leaves NaN, which is refused below.
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("error", ConvergenceWarning)
        warnings.simplefilter("error", HessianInversionWarning)
        try:
            model = MNLogit(y, design, check_rank=False)
            fit = model.fit(maxiter=_STEPS, disp=False, callback=check, ridge_factor=0)
        except (ConvergenceWarning, HessianInversionWarning, np.linalg.LinAlgError):
            raise NoMaximum("unstable") from None
    # The gradient also vanishes when probabilities have merely been rounded to 0 or 1.
    if not fit.normalized_cov_params.diagonal().max() < 1e10:
        raise NoMaximum("unstable")
    return fit


def _separates(design: Array, y: Array, direction: Array) -> bool:
    """Whether moving this way helps some row and harms none, so the likelihood rises for ever."""
    scores = _scores(design, direction)
    margins = scores[np.arange(len(y)), y][:, None] - scores
    return bool(margins.max() > 1e-6 and margins.min() >= -1e-9 * margins.max())
