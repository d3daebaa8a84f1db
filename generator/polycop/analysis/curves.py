"""Regularisation paths and the learning curve."""

import numpy as np

from polycop.analysis import classifiers, regressors
from polycop.analysis.folds import Sample
from polycop.analysis.study import Array, Facts, Study
from polycop.analysis.tuning import Unfitted, converging, loss, predict
from polycop.analysis.validation import CLASSIFIERS, REGRESSORS, outer_folds, row_limit

_DRAWN = 60
_LISTED = 15


def paths(study: Study) -> Facts | None:
    """Weights of standardised inputs against λ. None if they cannot be computed."""
    whole = Sample.of(study)
    if study.series or not outer_folds(study):
        return None
    sample = whole.at_most(row_limit("logistic_l1" if study.classes else "lasso", whole))
    try:
        with converging():
            both = _logistic_paths(sample) if study.classes else _linear_paths(sample)
    except Unfitted:
        return None
    # Inputs are ranked by their weight at the chosen λ, the sparse model's first.
    at_choice = [
        np.abs(weights[:, np.argmin(abs(grid - choice))]) for grid, weights, choice in both
    ]
    order = np.lexsort((-at_choice[0], -at_choice[1]))
    kept = int((at_choice[1] > 0).sum())
    named = np.array([not term.rare for term in study.terms])
    order = order[named[order]]
    if not order.size:
        return None
    facts: Facts = {
        "nonzero": kept,
        "rows": len(sample),
        "names": [study.terms[j].name for j in order[:_DRAWN]],
        "kept": [study.terms[j].name for j in order if at_choice[1][j] > 0],
    }
    for name, (grid, weights, choice) in zip(("l2", "l1"), both, strict=True):
        drawn = weights[order[:_DRAWN]].tolist()
        facts[name] = {"penalties": grid.tolist(), "weights": drawn, "chosen": choice}
    if study.classes:
        weights = classifiers.fit_l2(sample, both[0][2])[0]
    else:
        weights = regressors.ridge_path(sample, np.array([both[0][2]])).T
    facts["l2"]["largest"] = [
        {"name": study.terms[j].name, "weights": weights[:, j].tolist()}
        for j in np.argsort(-at_choice[0], kind="stable")[:_LISTED]
        if named[j]
    ]
    return facts


def _linear_paths(sample: Sample) -> list[tuple[Array, Array, float]]:
    models = (
        (regressors.ridge_path, regressors.ridge_penalties(sample)),
        (regressors.lasso_weights, regressors.lasso_penalties(sample)),
    )
    return [
        (grid, path(sample, grid), regressors.tune(sample, path, grid)) for path, grid in models
    ]


def _logistic_paths(sample: Sample) -> list[tuple[Array, Array, float]]:
    """With several classes, an input's weights are summed up by their Euclidean norm."""
    found = []
    for fit, grid in (
        (classifiers.fit_l2, classifiers.l2_penalties(sample)),
        (classifiers.fit_l1, classifiers.l1_penalties(sample)),
    ):
        weights = np.array([fit(sample, penalty)[0] for penalty in grid])
        sizes = weights[:, 0] if sample.classes == 2 else np.linalg.norm(weights, axis=1)
        found.append((grid, sizes.T, classifiers.tune(sample, fit, grid)))
    return found


def learning(study: Study) -> Facts | None:
    """The L2-penalised linear model, tuned afresh on growing parts of five training sets."""
    sample = Sample.of(study)
    if study.series or not outer_folds(study):
        return None
    name = "logistic_l2" if study.classes else "ridge"
    model, folds = (CLASSIFIERS | REGRESSORS)[name], sample.folds(5)
    largest = min(row_limit(name, sample), max((~held).sum() for held in folds))
    smallest = max(largest / 30, min(max(20, 5 * study.classes), largest / 2))
    sizes = np.unique(np.geomspace(smallest, largest, 5).round().astype(int))
    scores = np.zeros((len(folds), len(sizes), 3))
    try:
        with converging():
            for held, row in zip(folds, scores, strict=True):
                rest, test = sample.take(~held), sample.take(held)
                for at, size in enumerate(sizes):
                    train = rest.at_most(size)
                    predictor = model(train)
                    losses = (loss(part.y, predict(predictor, part.x)) for part in (train, test))
                    row[at] = len(train), *losses
    except Unfitted:
        return None
    means, spreads = scores.mean(axis=0).T, scores.std(axis=0, ddof=1).T
    return {
        "model": name,
        "closed": bool(means[1, -1] >= 0.95 * means[2, -1]),
        "rows": means[0].round().astype(int).tolist(),
        "training": {"mean": means[1].tolist(), "sd": spreads[1].tolist()},
        "held_out": {"mean": means[2].tolist(), "sd": spreads[2].tolist()},
    }
