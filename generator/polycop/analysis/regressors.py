"""Regression models. Each is fitted, scaling and tuning included, on the sample it is given."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lstsq
from sklearn.linear_model import lasso_path
from sklearn.metrics.pairwise import rbf_kernel

from polycop.analysis.folds import Sample
from polycop.analysis.study import Array
from polycop.analysis.tuning import TUNING_ROWS, Predictor, inner_splits

#: A Gaussian process chooses its kernel on this many rows.
KERNEL_TUNING_ROWS = 400
#: A column of weights for each penalty.
WeightPath = Callable[[Sample, Array], Array]


def baseline(train: Sample) -> Predictor:
    return lambda x: np.full(len(x), train.y.mean())


def least_squares(train: Sample) -> Predictor:
    """The solution of smallest norm, when there are several."""
    return _linear(train, lstsq(train.z, train.y - train.y.mean(), cond=1e-12)[0])


def ridge(train: Sample) -> Predictor:
    penalty = tune(train, ridge_path, ridge_penalties(train))
    return _linear(train, ridge_path(train, np.array([penalty]))[:, 0])


def lasso(train: Sample) -> Predictor:
    penalties = lasso_penalties(train)
    penalty = tune(train, lasso_weights, penalties)
    return _linear(train, lasso_weights(train, penalties[penalties >= penalty])[:, -1])


def bayesian_ridge(train: Sample) -> Predictor:
    return _linear(train, ridge_path(train, np.array([likeliest_penalty(train)]))[:, 0])


def likeliest_penalty(train: Sample) -> float:
    spectrum, _, along = _spectrum(train)
    penalties = ridge_penalties(train, 200)
    evidence = _evidence(train, spectrum, along**2 / spectrum, penalties)
    return float(penalties[evidence.argmax()])


def gaussian_process(train: Sample) -> Predictor:
    """A squared-exponential kernel with noise, both chosen by marginal likelihood."""
    # Copies agree exactly, and would pass for a proof that there is no noise.
    train = train.without_copies()
    gamma, noise = tune_kernel(train)
    kernel = rbf_kernel(train.z, gamma=gamma)
    kernel.flat[:: len(train) + 1] += noise
    solved = cho_solve(cho_factor(kernel, overwrite_a=True), np.c_[train.y, np.ones(len(train))])
    # The constant mean has a flat prior, like the intercept of the linear models.
    mean = solved[:, 0].sum() / solved[:, 1].sum()
    dual = solved[:, 0] - mean * solved[:, 1]
    return lambda x: mean + rbf_kernel(train.scale(x), train.z, gamma=gamma) @ dual


def tune_kernel(train: Sample) -> tuple[float, float]:
    """The kernel's gamma, and the variance of the noise against that of the signal."""
    small, noises = train.at_most(KERNEL_TUNING_ROWS), np.geomspace(1e3, 1e-8, 45)
    z, best = train.scale(small.x), (-np.inf, 0.0, 0.0)
    for gamma in 2.0 ** np.arange(-10, 5, 2) / z.shape[1]:
        spectrum, vectors = np.linalg.eigh(_centred(rbf_kernel(z, gamma=gamma)))
        squares = (vectors.T @ (small.y - small.y.mean())) ** 2
        evidence = _evidence(small, spectrum.clip(0), squares, noises)
        best = max(best, (evidence.max(), gamma, noises[evidence.argmax()]))
    return float(best[1]), float(best[2])


def ridge_penalties(train: Sample, count: int = 45) -> Array:
    return len(train) * np.geomspace(1e4, 1e-7, count)


def ridge_path(train: Sample, penalties: Array) -> Array:
    """A column of weights for each λ in RSS + λ‖w‖²."""
    spectrum, vectors, along = _spectrum(train)
    return np.asarray(vectors @ (along[:, None] / (spectrum[:, None] + penalties)))


def lasso_penalties(train: Sample) -> Array:
    """From the λ that removes every weight downwards, stopping short of interpolation."""
    largest = 2 * np.abs(train.z.T @ (train.y - train.y.mean())).max() or 1.0
    return np.asarray(largest * np.geomspace(1, 1e-4 if train.tall else 0.03, 30))


def lasso_weights(train: Sample, penalties: Array) -> Array:
    """A column of weights for each λ in RSS + λ‖w‖₁. The penalties must decrease."""
    spread = train.y.std() or 1.0
    y, alphas = (train.y - train.y.mean()) / spread, penalties / (2 * len(train) * spread)
    # scikit-learn's checks of the input, made again at each penalty, would take most of the time.
    z = np.asfortranarray(train.z)
    gram = {"precompute": z.T @ z, "Xy": z.T @ y} if train.tall else {"precompute": False}
    path = lasso_path(z, y, alphas=alphas, max_iter=500_000, check_input=False, **gram)
    return np.asarray(path[1] * spread)


def tune(train: Sample, path: WeightPath, penalties: Array) -> float:
    errors = np.zeros(len(penalties))
    for inner, held in inner_splits(train.at_most(TUNING_ROWS), 5):
        predictions = inner.y.mean() + inner.scale(held.x) @ path(inner, penalties)
        errors += ((predictions - held.y[:, None]) ** 2).sum(axis=0)
    return float(penalties[errors.argmin()])


def _linear(train: Sample, weights: Array) -> Predictor:
    return lambda x: train.y.mean() + train.scale(x) @ weights


def _centred(kernel: Array) -> Array:
    return np.asarray(kernel - kernel.mean(axis=0) - kernel.mean(axis=1)[:, None] + kernel.mean())


def _spectrum(train: Sample) -> tuple[Array, Array, Array]:
    """The positive eigenvalues of ZᵀZ, their eigenvectors, and Zᵀy along each."""
    z = train.z
    wide = z.shape[1] > len(z)
    spectrum, vectors = np.linalg.eigh(z @ z.T if wide else z.T @ z)
    positive = spectrum > 1e-13 * spectrum.max()
    spectrum, vectors = spectrum[positive], vectors[:, positive]
    if wide:
        vectors = z.T @ vectors / np.sqrt(spectrum)
    return spectrum, vectors, vectors.T @ (z.T @ (train.y - train.y.mean()))


def _evidence(train: Sample, spectrum: Array, squares: Array, noises: Array) -> Array:
    """Twice the log marginal likelihood of y ~ N(b, s²(I + K / noise)), up to a constant.

    `squares` are those of y along K's eigenvectors. The scale s is maximised out, and b
    integrated out, which costs a degree of freedom.
    """
    total = len(train) * train.y.var() or 1.0
    ratios = spectrum[:, None] / noises
    unexplained = max(total - squares.sum(), 1e-14 * total) + squares @ (1 / (1 + ratios))
    return np.asarray(-(len(train) - 1) * np.log(unexplained) - np.log1p(ratios).sum(axis=0))
