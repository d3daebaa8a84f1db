"""What all models share: inner folds, losses, and failing openly."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from sklearn.exceptions import ConvergenceWarning

from polycop.analysis.folds import Sample
from polycop.analysis.study import Array

#: From raw inputs to values, or to a row of class probabilities for each.
Predictor = Callable[[Array], Array]
Model = Callable[[Sample], Predictor]

#: Penalties are chosen on at most this many of the training rows.
TUNING_ROWS = 5000
#: No class is taken to be less likely than this, or one confident mistake would cost infinity.
SMALLEST_PROBABILITY = 1e-6


class Unfitted(Exception):
    """A model that cannot be fitted to these data. The report says so, and gives no score."""


@contextmanager
def converging() -> Iterator[None]:
    """Stop at a solver's first warning, so that no unconverged fit is ever scored."""
    with warnings.catch_warnings():
        warnings.simplefilter("error", ConvergenceWarning)
        try:
            yield
        except (ConvergenceWarning, np.linalg.LinAlgError) as cause:
            raise Unfitted(str(cause)) from cause


def inner_splits(train: Sample, count: int) -> list[tuple[Sample, Sample]]:
    splits = [(train.take(~held), train.take(held)) for held in train.folds(count)]
    if any(len(np.unique(inner.y)) < max(train.classes, 1) for inner, _ in splits):
        raise Unfitted("a class is missing from an inner training set")
    return splits


def predict(predictor: Predictor, x: Array) -> Array:
    """In batches, which bounds the size of kernel matrices."""
    return np.concatenate([predictor(x[at : at + 2000]) for at in range(0, len(x), 2000)])


def loss(y: Array, predictions: Array) -> float:
    """The root mean squared error of values, or the log-loss of probabilities."""
    if predictions.ndim == 1:
        return float(np.sqrt(np.mean((y - predictions) ** 2)))
    return float(-np.log(predictions[np.arange(len(y)), y].clip(SMALLEST_PROBABILITY)).mean())
