"""What the experiments on classification share."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score

from figures.common.data import Array, table

FOLDS = StratifiedKFold(5, shuffle=True, random_state=0)
SPECIES = ("Adelie", "Chinstrap", "Gentoo")


@dataclass(frozen=True)
class Spread:
    mean: float
    sd: float


def spread(values: Array) -> Spread:
    return Spread(float(values.mean()), float(values.std(ddof=1)))


def cross_validated(model: Any, x: Array, y: Array, scoring: Any = "accuracy") -> Spread:
    return spread(cross_val_score(model, x, y, cv=FOLDS, scoring=scoring, error_score="raise"))


def logistic(c: float = np.inf) -> LogisticRegression:
    """Solved to the optimum: the default solver stops at a point that depends on the machine."""
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
    # scikit-learn 1.10 replaces C by its inverse, alpha.
    return model.set_params(**({"alpha": 1 / c} if "alpha" in model.get_params() else {"C": c}))


def penguins(*features: str) -> tuple[Array, Array]:
    """The birds that have these measurements, and their index in `SPECIES`."""
    birds = table("penguins").dropna(subset=list(features))
    return birds[list(features)].to_numpy(float), birds["species"].map(SPECIES.index).to_numpy(int)
