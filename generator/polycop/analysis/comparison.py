"""Which differences between models are more than the luck of the folds."""

from collections.abc import Sequence

import numpy as np
from scipy import stats

from polycop.analysis.study import Facts

LEVEL = 0.05
#: A model whose loss is within this share of the best is not called worse.
CLOSE = 0.01
#: Trees must cut the loss by this share before the other models are said to miss something.
MISSED = 0.1
#: What predicts without any feature. A model must beat the best of those that apply.
REFERENCES = ("baseline", "last_value", "history")


def gain(
    worse: Sequence[float], better: Sequence[float], tail: float, forwards: bool = False
) -> Facts:
    """The mean fall in loss over paired folds, with bounds that each err with chance `tail`.

    Training sets overlap, so folds vary less than new data would: the variance has Nadeau and
    Bengio's correction. Folds that run `forwards` in time are new data, and need none.
    """
    differences = np.subtract(worse, better)
    folds, mean = len(differences), float(differences.mean())
    correction = 0 if forwards else 1 / (folds - 1)
    error = np.sqrt((1 / folds + correction) * differences.var(ddof=1))
    half = float(stats.t.isf(tail, folds - 1) * error)
    return {"mean": mean, "low": mean - half, "high": mean + half}


def compare(parts: Sequence[Facts]) -> Facts:
    """Join the results of `validation.score`, and draw the conclusions."""
    scored = [model for part in parts for model in part["models"]]
    models = [dict(model) for model in scored if model["fitted"]]
    facts = {**parts[0], "models": models, "unfitted": [m for m in scored if not m["fitted"]]}
    references = [model for model in models if model["name"] in REFERENCES]
    rivals = [model for model in models if model["name"] not in (*REFERENCES, "trees")]
    if not references or not (rivals or len(references) > 1):
        return facts | {"verdict": "none"}
    baseline, forwards = min(references, key=_loss), facts["forwards"]
    # Differences at the scale of rounding errors are no differences.
    negligible = 1e-6 * max(map(_loss, references))

    def beats(model: Facts, other: Facts, tail: float) -> bool:
        clear = gain(other["losses"], model["losses"], tail, forwards)["low"] > negligible
        if forwards and "accuracy" in model:
            # Where the last class is nearly always right, a model may only be bolder.
            clear &= model["accuracy"]["pooled"] > other["accuracy"]["pooled"]
        return bool(clear and _loss(model) < _loss(other))

    facts |= {"reference": baseline["name"], "trees_better": False, "confidence": 1 - LEVEL}
    if not rivals:
        return facts | {"verdict": "nothing", "best": baseline["name"], "beat_baseline": []}
    # With few columns, models err together and fitting noise only costs them, so trying five
    # needs no allowance. With many, a chance pattern can run through every fold: it gets one.
    level = LEVEL / len(rivals) if facts["wide"] else LEVEL
    for model in models:
        if model not in references:
            model["gain"] = gain(baseline["losses"], model["losses"], level / 2, forwards)
            model["beats_baseline"] = beats(model, baseline, level / 2)
    best = min(rivals, key=_loss)
    for trees in (model for model in models if model["name"] == "trees"):
        facts["trees_better"] = (
            _loss(trees) < (1 - MISSED) * _loss(best)
            and beats(trees, best, LEVEL / 2)
            and beats(trees, baseline, LEVEL / 10)
        )
    others = [model for model in rivals if model is not best]
    for model in others:
        # Gupta's rule: the truly best model is wrongly ruled out with chance LEVEL at most.
        model["gap"] = gain(model["losses"], best["losses"], LEVEL / len(others), forwards)
    close = CLOSE * _loss(best)
    if "accuracy" in best and best["accuracy"]["pooled"] == 1:
        # Among models that never err, a lower log-loss only means bolder probabilities.
        close = np.inf if any(m["accuracy"]["pooled"] == 1 for m in others) else close
    tied = [m["name"] for m in others if m["gap"]["low"] <= negligible or m["gap"]["mean"] < close]
    winners = [model["name"] for model in rivals if model["beats_baseline"]]
    return facts | {
        "verdict": "nothing" if not winners else "tie" if tied else "winner",
        "confidence": 1 - level,
        "best": best["name"],
        "folds_won": int(
            (np.array([m["losses"] for m in [best, baseline, *others]]).argmin(axis=0) == 0).sum()
        ),
        "tied": tied,
        "beat_baseline": winners,
    }


def _loss(model: Facts) -> float:
    return float(model["loss"]["pooled"])
