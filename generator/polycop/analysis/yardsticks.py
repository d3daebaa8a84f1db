"""What the course's models are measured against: a series' own past, and boosted trees."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from polycop.analysis import classifiers, regressors
from polycop.analysis.folds import Sample
from polycop.analysis.study import Array, Study
from polycop.analysis.tuning import Model, Predictor

MIN_TREE_ROWS = 100


def boosted_trees(train: Sample) -> Any:
    boosting = HistGradientBoostingClassifier if train.classes else HistGradientBoostingRegressor
    return boosting(
        max_iter=30 if train.classes else 60,
        learning_rate=0.15,
        max_leaf_nodes=12,
        max_bins=63,
        l2_regularization=1.0,
        early_stopping=False,
        random_state=0,
    )


def trees(train: Sample) -> Predictor:
    model = boosted_trees(train).fit(train.z, train.y)
    method = model.predict_proba if train.classes else model.predict
    return lambda x: method(train.scale(x))


def from_the_past(study: Study) -> dict[str, Model]:
    """Three ways to predict a series without its features."""
    start = study.design.shape[1] - study.history.shape[1]

    def last_class(x: Array) -> Array:
        shares = x[:, start : start + study.classes - 1]
        return np.asarray(np.c_[1 - shares.sum(axis=1), shares].argmax(axis=1))

    def mean(train: Sample) -> Predictor:
        if study.classes:
            return classifiers.baseline(train)
        return lambda x: np.mean(train.y + train.x[:, start]) - x[:, start]

    def last_value(train: Sample) -> Predictor:
        if not study.classes:
            return lambda x: np.zeros(len(x))
        # How often each class followed each other one.
        counts = np.full((study.classes, study.classes), 0.5)
        np.add.at(counts, (last_class(train.x), train.y), 1)
        return lambda x: (counts / counts.sum(axis=1, keepdims=True))[last_class(x)]

    def history(train: Sample) -> Predictor:
        model = classifiers.logistic_l2 if study.classes else regressors.ridge
        predictor = model(replace(train, x=train.x[:, start:]))
        return lambda x: predictor(x[:, start:])

    return {"baseline": mean, "last_value": last_value, "history": history}
