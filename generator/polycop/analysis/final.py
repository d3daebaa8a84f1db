"""The chosen model as a scikit-learn estimator, fitted on all rows, and its predictions."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.dummy import DummyClassifier, DummyRegressor
from sklearn.gaussian_process import GaussianProcessClassifier, GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LinearRegression, Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import resample

from polycop.analysis import classifiers, regressors, yardsticks
from polycop.analysis.columns import Array
from polycop.analysis.folds import Sample
from polycop.analysis.study import Study
from polycop.analysis.tuning import converging, predict
from polycop.analysis.validation import row_limit


@dataclass(frozen=True)
class Final:
    """What `--predict` runs, and what the script writes out."""

    study: Study
    name: str

    @cached_property
    def columns(self) -> slice:
        """The columns of the design that the model reads."""
        study = self.study
        start = study.design.shape[1] - study.history.shape[1]
        if self.name == "last_value":
            return slice(start, start + study.responses.shape[1])
        return slice(start if self.name == "history" else 0, study.design.shape[1])

    @property
    def predicts_change(self) -> bool:
        return bool(self.study.series and not self.study.classes and self.name != "baseline")

    @cached_property
    def limit(self) -> int | None:
        """How many rows the model learns from, if it cannot afford them all."""
        whole = Sample.of(self.study)
        limit = row_limit(self.name, whole)
        slow = self.name in ("svm", "gaussian_process", "logistic_l1")
        return limit if slow and limit < len(whole) else None

    @cached_property
    def sample(self) -> Sample:
        whole = Sample.of(self.study)
        y = whole.y if self.predicts_change else self.study.y[self.study.modelled]
        sample = Sample(whole.x[:, self.columns], y, whole.groups, whole.classes, whole.copies)
        if not self.limit:
            return sample
        rows, strata = np.arange(len(y)), y if whole.classes else None
        return sample.take(
            resample(rows, replace=False, n_samples=self.limit, stratify=strata, random_state=0)
        )

    @cached_property
    def estimator(self) -> Any:
        """With its penalty or kernel tuned as in the comparison."""
        with converging():
            return (_classifier if self.study.classes else _regressor)(self.name, self.sample)

    @cached_property
    def fitted(self) -> Any:
        steps = SimpleImputer(keep_empty_features=True), StandardScaler(), clone(self.estimator)
        return make_pipeline(*steps).fit(self.sample.x, self.sample.y)

    def predict(self, design: Array) -> Array:
        """The target on the model's scale, or a row of probabilities for each row."""
        x = design[:, self.columns]
        if self.study.classes:
            shares = np.zeros((len(x), self.study.classes))
            shares[:, self.fitted.classes_] = predict(self.fitted.predict_proba, x)
            return shares
        last = design[:, -self.study.history.shape[1]] if self.predicts_change else 0
        return np.asarray(predict(self.fitted.predict, x) + last)


def _regressor(name: str, sample: Sample) -> Any:
    match name:
        case "baseline":
            return DummyRegressor()
        case "last_value":
            return DummyRegressor(strategy="constant", constant=0)
        case "least_squares":
            return LinearRegression()
        case "ridge" | "history":
            penalties = regressors.ridge_penalties(sample)
            return Ridge(_short(regressors.tune(sample, regressors.ridge_path, penalties)))
        case "bayesian_ridge":
            return Ridge(_short(regressors.likeliest_penalty(sample)))
        case "lasso":
            penalties = regressors.lasso_penalties(sample)
            penalty = regressors.tune(sample, regressors.lasso_weights, penalties)
            return Lasso(_short(penalty / (2 * len(sample))), max_iter=500_000)
        case "gaussian_process":
            gamma, noise = regressors.tune_kernel(sample.without_copies())
            kernel = ConstantKernel(100) + RBF(_short((2 * gamma) ** -0.5))
            return GaussianProcessRegressor(
                kernel, alpha=_short(noise), optimizer=None, normalize_y=True
            )
    return yardsticks.boosted_trees(sample)


def _classifier(name: str, sample: Sample) -> Any:
    match name:
        case "baseline":
            return DummyClassifier()
        case "logistic_l2" | "history" | "last_value":
            penalty = classifiers.tune(sample, classifiers.fit_l2, classifiers.l2_penalties(sample))
            return classifiers.logistic_regression(_short(2 * penalty), max_iter=10_000)
        case "logistic_l1":
            penalty = classifiers.tune(sample, classifiers.fit_l1, classifiers.l1_penalties(sample))
            return classifiers.logistic_regression(
                _short(penalty),
                l1_ratio=1,
                solver="saga",
                tol=0.001,
                max_iter=100_000,
                random_state=0,
            )
        case "lda":
            return LinearDiscriminantAnalysis(solver="lsqr", shrinkage="auto")
        case "svm":
            machine = classifiers.support_vectors(sample, *classifiers.tune_svm(sample)[:2])
            return CalibratedClassifierCV(machine, cv=3, ensemble=False)
        case "gaussian_process":
            kernel = classifiers.tune_kernel(sample.without_copies())
            return GaussianProcessClassifier(kernel, optimizer=None)
    return yardsticks.boosted_trees(sample)


def _short(value: float) -> float:
    return float(f"{value:.3g}")
