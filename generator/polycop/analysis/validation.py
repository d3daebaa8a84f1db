"""Score models on the same held-out folds."""

from collections.abc import Sequence

import numpy as np
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve

from polycop.analysis import classifiers, regressors, yardsticks
from polycop.analysis.folds import Sample
from polycop.analysis.study import Array, Facts, Study
from polycop.analysis.target import MIN_CLASS_ROWS
from polycop.analysis.tuning import TUNING_ROWS, Model, Unfitted, converging, loss, predict

#: The masks of the training rows and of the held-out rows.
Fold = tuple[Array, Array]

MIN_ROWS = 10
#: The share of new values that a prediction's interval should hold.
COVERAGE = 0.95
REGRESSORS: dict[str, Model] = {
    "baseline": regressors.baseline,
    "least_squares": regressors.least_squares,
    "ridge": regressors.ridge,
    "lasso": regressors.lasso,
    "bayesian_ridge": regressors.bayesian_ridge,
    "gaussian_process": regressors.gaussian_process,
}
CLASSIFIERS: dict[str, Model] = {
    "baseline": classifiers.baseline,
    "logistic_l1": classifiers.logistic_l1,
    "logistic_l2": classifiers.logistic_l2,
    "lda": classifiers.lda,
    "svm": classifiers.svm,
    "gaussian_process": classifiers.gaussian_process,
}
KERNELS = ("svm", "gaussian_process")


def outer_folds(study: Study) -> list[Fold]:
    """No folds when the rows are too few. Each fold holds every class, if it can."""
    sample = Sample.of(study)
    count = 5 if sample.x.size * max(sample.classes - 1, 1) > 200_000 else 10
    if study.series:
        return _forwards(sample, study.series.time[study.modelled], count)
    distinct = sample.distinct
    if len(sample.without_copies()) < MIN_ROWS or distinct.min() < MIN_CLASS_ROWS:
        return []
    return [(~held, held) for held in sample.folds(min(count, max(distinct.min(), 5)))]


def _forwards(sample: Sample, time: Array, count: int) -> list[Fold]:
    """Successive stretches of the later periods, each predicted from all that came before."""
    periods = np.unique(time)
    tested = periods[round(0.4 * len(periods)) :]
    folds = []
    for stretch in np.array_split(tested, min(count, len(tested))):
        before = time < stretch[0]
        enough = before.sum() >= MIN_ROWS - 2
        if enough and sample.take(before).distinct.min() >= MIN_CLASS_ROWS:
            folds.append((before, np.isin(time, stretch)))
    return folds if len(folds) >= 3 else []


def row_limit(name: str, sample: Sample) -> int:
    """How many training rows a model can afford."""
    equations = sample.classes if sample.classes > 2 else 1
    if name == "gaussian_process" and sample.classes:
        return 500 if equations <= 5 else 300
    if name in KERNELS:
        return 1500
    if name == "trees":
        return min(10_000, max(1000, int(round(500_000 / (sample.x.shape[1] * equations), -3))))
    if name.startswith("logistic"):
        return max(1000, int(round(2_000_000 / (sample.x.shape[1] * equations), -3)))
    return len(sample)


def score(study: Study, kernels: bool) -> Facts:
    """Cross-validate the kernel models, or all the others: two jobs of like size."""
    models = CLASSIFIERS if study.classes else REGRESSORS
    chosen = {name: model for name, model in models.items() if (name in KERNELS) == kernels}
    if study.series:
        references = {} if kernels else yardsticks.from_the_past(study)
        chosen = references | {k: v for k, v in chosen.items() if k != "baseline" and study.terms}
    return _scores(study, chosen)


def score_trees(study: Study) -> Facts:
    """Boosted trees show what the course's methods miss. They need some rows to do so."""
    wanted = study.terms and len(study.y) >= yardsticks.MIN_TREE_ROWS
    return _scores(study, {"trees": yardsticks.trees} if wanted else {})


def _scores(study: Study, models: dict[str, Model]) -> Facts:
    sample, folds = Sample.of(study), outer_folds(study)
    training = max((int(train.sum()) for train, _ in folds), default=0)
    return {
        "folds": len(folds),
        "forwards": bool(study.series),
        "wide": not sample.tall,
        "training_rows": training,
        "held_out_rows": int(sum(held.sum() for _, held in folds)),
        "tuning_rows": TUNING_ROWS if training > TUNING_ROWS else None,
        "models": [_validate(*one, study, sample, folds) for one in models.items() if folds],
    }


def _validate(name: str, model: Model, study: Study, sample: Sample, folds: list[Fold]) -> Facts:
    limit = row_limit(name, sample)
    try:
        with converging():
            parts = [
                predict(model(sample.take(train).at_most(limit)), sample.x[held])
                for train, held in folds
            ]
    except Unfitted as cause:
        return {"name": name, "fitted": False, "cause": str(cause)}
    rows = np.concatenate([np.flatnonzero(held) for _, held in folds])
    fold = np.repeat(np.arange(len(parts)), [len(part) for part in parts])
    y, predictions = sample.y[rows], np.concatenate(parts)
    masks = [fold == k for k in range(len(parts))]
    losses = [loss(y[held], predictions[held]) for held in masks]
    facts = {
        "name": name,
        "fitted": True,
        "subsample": limit if any(train.sum() > limit for train, _ in folds) else None,
        "losses": losses,
        "loss": _spread(losses) | {"pooled": loss(y, predictions)},
    }
    if sample.classes:
        return facts | _class_scores(y, predictions, masks)
    errors, observed = y - predictions, study.observed[study.modelled]
    in_units = errors
    if study.log_target and name == "baseline":
        in_units = np.concatenate(
            [observed[held] - observed[train].mean() for train, held in folds]
        )
    elif study.log_target:
        in_units = -observed[rows] * np.expm1(np.minimum(-errors, 100))
    variance = study.y[study.modelled][rows].var()
    return facts | {
        "absolute_error": _spread([np.abs(errors[held]).mean() for held in masks]),
        "error": float(np.sqrt(np.mean(in_units**2))),
        "median_error": float(np.median(np.abs(errors))),
        # Split conformal bound: the held-out errors' own quantile, allowing for their number.
        "margin": float(np.quantile(np.abs(errors), min(1, COVERAGE * (1 + 1 / len(y))))),
        "r2": float(1 - np.mean(errors**2) / variance) if variance else 0.0,
    }


def _class_scores(y: Array, predictions: Array, folds: list[Array]) -> Facts:
    classes = predictions.shape[1]
    guesses = predictions.argmax(axis=1)
    # The area is taken fold by fold, as each fold's model has its own scale of probabilities.
    whole = [held for held in folds if len(np.unique(y[held])) == classes]
    shown = [1] if classes == 2 else range(classes)
    areas = [
        np.mean([roc_auc_score(y[held] == k, predictions[held, k]) for k in shown])
        for held in whole
    ]
    return {
        "accuracy": _spread([(guesses == y)[held].mean() for held in folds])
        | {"pooled": float((guesses == y).mean())},
        "auc": _spread(areas) if len(areas) > 1 else None,
        "confusion": confusion_matrix(y, guesses, labels=range(classes)).tolist(),
        "roc": [
            _roc(y == k, predictions[:, k]) | {"rank": k} for k in shown if 0 < np.mean(y == k) < 1
        ],
        "calibration": _calibration(y, predictions),
    }


def _spread(scores: Sequence[float]) -> Facts:
    return {"mean": float(np.mean(scores)), "sd": float(np.std(scores, ddof=1))}


def _roc(truth: Array, p: Array) -> Facts:
    false, true, _ = roc_curve(truth, p)
    kept = np.unique(np.searchsorted(false + true, np.linspace(0, 2, 300)))
    return {"false": false[kept].tolist(), "true": true[kept].tolist()}


def _calibration(y: Array, predictions: Array) -> Facts:
    """Of the positive class; with more classes, of whichever is predicted."""
    if predictions.shape[1] == 2:
        p, happened = predictions[:, 1], y == 1
    else:
        p, happened = predictions.max(axis=1), predictions.argmax(axis=1) == y
    count = 10 if len(y) >= 500 else 5
    bins = np.minimum((p * count).astype(int), count - 1)
    rows = np.bincount(bins)
    stated, seen = (np.bincount(bins, w)[rows > 0] / rows[rows > 0] for w in (p, happened))
    rows = rows[rows > 0]
    # Wilson's 95% interval.
    pull = 1.96**2 / rows
    centre = (seen + pull / 2) / (1 + pull)
    half = np.sqrt(pull * seen * (1 - seen) + pull**2 / 4) / (1 + pull)
    columns = {"stated": stated, "seen": seen, "low": centre - half, "high": centre + half}
    return {name: values.tolist() for name, values in (columns | {"rows": rows}).items()}
