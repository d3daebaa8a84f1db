"""Classifiers. Each is fitted, scaling and tuning included, on the sample it is given."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax, softmax
from sklearn.covariance import ledoit_wolf
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC

from polycop.analysis.folds import Sample
from polycop.analysis.study import Array
from polycop.analysis.tuning import TUNING_ROWS, Predictor, Unfitted, inner_splits, loss

KERNEL_TUNING_ROWS = 200
#: Weights with a row per equation, and the predictor that they make.
Penalised = Callable[[Sample, float], tuple[Array, Predictor]]


def baseline(train: Sample) -> Predictor:
    return lambda x: np.tile(np.bincount(train.y) / len(train), (len(x), 1))


def logistic_l1(train: Sample) -> Predictor:
    return fit_l1(train, tune(train, fit_l1, l1_penalties(train)))[1]


def logistic_l2(train: Sample) -> Predictor:
    return fit_l2(train, tune(train, fit_l2, l2_penalties(train)))[1]


def lda(train: Sample) -> Predictor:
    """The pooled covariance is shrunk as Ledoit and Wolf advise, so it can always be inverted."""
    means = np.array([train.z[train.y == k].mean(axis=0) for k in range(train.classes)])
    within = train.z - means[train.y]
    # An input that is constant within each class would otherwise get an infinite weight.
    spreads = np.maximum(within.std(axis=0), 1e-3)
    pooled = ledoit_wolf(within / spreads, assume_centered=True)[0] + 1e-6 * np.eye(len(spreads))
    weights = np.linalg.solve(pooled * np.outer(spreads, spreads), means.T)
    offsets = np.log(np.bincount(train.y)) - (means * weights.T).sum(axis=1) / 2
    return lambda x: softmax(train.scale(x) @ weights + offsets, axis=1)


def svm(train: Sample) -> Predictor:
    """A Gaussian kernel. Held-out margins are turned into probabilities by a logistic fit."""
    cost, width, link = tune_svm(train)
    if np.trace(link.coef_) <= 0:
        # Margins that point the wrong way come from splitting noise, and must not be reversed.
        return baseline(train)
    final = _margins(train, cost, width)
    return lambda x: link.predict_proba(final(x))


def tune_svm(train: Sample) -> tuple[float, float, Any]:
    """The cost, the kernel's width, and the model that turns margins into probabilities."""
    splits = inner_splits(train, 3)
    y = np.concatenate([held.y for _, held in splits])

    def trial(cost: float, width: float) -> tuple[float, float, float, Any]:
        held_out = np.vstack([_margins(inner, cost, width)(held.x) for inner, held in splits])
        link = LogisticRegression(solver="newton-cg", max_iter=1000).fit(held_out, y)
        return loss(y, link.predict_proba(held_out)), cost, width, link

    return min(trial(cost, width) for cost in (1, 10) for width in (0.1, 1))[1:]


def support_vectors(sample: Sample, cost: float, width: float) -> Any:
    # Balanced costs keep a rare class from being given up, which leaves margins meaningless.
    return SVC(C=cost, gamma=width / sample.x.shape[1], class_weight="balanced")


def _margins(sample: Sample, cost: float, width: float) -> Predictor:
    machine = support_vectors(sample, cost, width).fit(sample.z, sample.y)
    return lambda x: machine.decision_function(sample.scale(x)).reshape(len(x), -1)


def gaussian_process(train: Sample) -> Predictor:
    """Laplace's approximation, with the kernel of highest marginal likelihood in a grid."""
    train = train.without_copies()
    process = GaussianProcessClassifier(tune_kernel(train), optimizer=None).fit(train.z, train.y)
    return lambda x: _normalised(process.predict_proba(train.scale(x)).clip(1e-12))


def tune_kernel(train: Sample) -> Any:
    def fitted(sample: Sample, kernel: Any) -> Any:
        process = GaussianProcessClassifier(kernel, optimizer=None)
        return process.fit(train.scale(sample.x), sample.y)

    small, reach = train.at_most(KERNEL_TUNING_ROWS), np.sqrt(train.x.shape[1])
    grid = [(0.1, 1), (4, 0.5), (4, 2), (50, 0.5), (50, 2), (50, 5)]
    kernels = [ConstantKernel(4) + height * RBF(length * reach) for height, length in grid]
    return max(kernels, key=lambda kernel: fitted(small, kernel).log_marginal_likelihood_value_)


def l1_penalties(train: Sample) -> Array:
    observed = np.eye(train.classes)[train.y]
    largest = np.abs(train.z.T @ (observed - observed.mean(axis=0))).max() or 1.0
    return np.asarray(largest * np.geomspace(1, 3e-4 if train.tall else 0.03, 10))


def l2_penalties(train: Sample) -> Array:
    return np.geomspace(30 * len(train), 0.003, 12)


def fit_l1(train: Sample, penalty: float) -> tuple[Array, Predictor]:
    """Summed log-loss + λ‖w‖₁, multinomial.

    Each weight is the difference of two positive parts, which makes the penalty smooth.
    scikit-learn's solvers for this problem stall when classes are nearly separated.
    """
    equations, size = 1 if train.classes == 2 else train.classes, train.x.shape[1]
    observed, price = np.eye(train.classes)[train.y].T, penalty / len(train)

    def unpacked(parts: Array) -> tuple[Array, Array]:
        up, down = parts[equations:].reshape(2, equations, size)
        return parts[:equations, None], up - down

    def log_probabilities(parts: Array, z: Array) -> Array:
        intercepts, weights = unpacked(parts)
        scores = np.zeros((train.classes, len(z)))
        scores[-equations:] = intercepts + weights @ z.T
        return np.asarray(log_softmax(scores, axis=0))

    def objective(parts: Array) -> tuple[float, Array]:
        logs = log_probabilities(parts, train.z)
        errors = (np.exp(logs) - observed)[-equations:] / len(train)
        slope = (errors @ train.z).ravel()
        value = price * parts[equations:].sum() - np.vdot(logs, observed) / len(train)
        return value, np.concatenate([errors.sum(axis=1), price + slope, price - slope])

    lowest = np.r_[np.full(equations, -np.inf), np.zeros(2 * equations * size)]
    options = {"gtol": 1e-5, "ftol": 1e-12}
    found = minimize(
        objective,
        lowest.clip(0),
        jac=True,
        bounds=Bounds(lowest),
        method="L-BFGS-B",
        options=options,
    )
    if not found.success:
        raise Unfitted(found.message)
    return unpacked(found.x)[1], lambda x: np.exp(log_probabilities(found.x, train.scale(x))).T


def logistic_regression(alpha: float, **options: Any) -> Any:
    """scikit-learn 1.10 names the penalty `alpha`, where 1.9 takes its inverse, `C`."""
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=float(alpha), **options)
    return LogisticRegression(C=float(1 / alpha), **options)


def fit_l2(train: Sample, penalty: float) -> tuple[Array, Predictor]:
    """Summed log-loss + λ‖w‖², multinomial."""
    solver = logistic_regression(2 * penalty, tol=1e-5, max_iter=10_000)
    solver.fit(train.z, train.y)
    return solver.coef_, lambda x: solver.predict_proba(train.scale(x))


def tune(train: Sample, fit: Penalised, penalties: Array) -> float:
    """Weaken the penalty until the held-out loss has stopped improving for three steps."""
    splits = inner_splits(train.at_most(TUNING_ROWS), 3)
    losses: list[float] = []
    for penalty in penalties:
        losses.append(sum(loss(held.y, fit(inner, penalty)[1](held.x)) for inner, held in splits))
        if len(losses) - np.argmin(losses) > 3:
            break
    return float(penalties[np.argmin(losses)])


def _normalised(shares: Array) -> Array:
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
