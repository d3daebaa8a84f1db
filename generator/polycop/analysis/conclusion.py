"""How well the target can be predicted, and by which model: the first page's second answer."""

from polycop.analysis.columns import Facts
from polycop.analysis.comparison import CLOSE
from polycop.analysis.validation import KERNELS

#: The share of a simple guess's squared error, or of its mistakes, that a model must remove.
GRADES = {"very_well": 0.9, "well": 0.65, "roughly": 0.15}


def conclude(data: Facts, comparison: Facts, links: Facts) -> Facts:
    """`model` is the one to predict with. Where nothing was found, it uses no feature."""
    if comparison["verdict"] == "none":
        return {"grade": "untested", "model": None, "proven": False, "uses_features": False}
    models = {model["name"]: model for model in comparison["models"]}
    names = ["trees"] if comparison["trees_better"] else comparison["beat_baseline"]
    unproven = [comparison["best"], *comparison.get("tied", [])]
    best = _simplest([models[name] for name in names or unproven])
    reference = models[comparison["reference"]]
    proven = bool(comparison["trees_better"] or comparison["beat_baseline"])
    # A few dozen rows can prove a link, and yet not the gain in prediction that it brings.
    promising = bool(links["links"]) and best["loss"]["pooled"] < 0.95 * reference["loss"]["pooled"]
    chosen = best if proven or promising else reference
    facts = {"model": chosen["name"], "proven": proven, "uses_features": chosen is not reference}

    if data["task"] == "regression":
        removed = chosen["r2"]
    else:
        facts["guess"] = max(data["target"]["counts"]) / data["rows_used"]
        removed = 1 - (1 - chosen["accuracy"]["pooled"]) / (1 - facts["guess"])
    grade = next((name for name, least in GRADES.items() if removed >= least), "barely")
    if chosen is reference:
        mean = models["baseline"]["loss"]["pooled"]
        grade = "past" if reference["loss"]["pooled"] < 0.9 * mean else "nothing"
    elif data["time"]:
        grade = "beyond_past" if proven else "perhaps"
    elif grade in ("roughly", "barely") and _errs_on_few_rows(data, chosen, reference):
        grade = "mostly"
    elif not proven and grade in ("very_well", "well"):
        grade = "perhaps"
    elif grade == "barely" and data["task"] != "regression":
        grade = "as_probability"
    return facts | {"grade": grade}


def _errs_on_few_rows(data: Facts, model: Facts, baseline: Facts) -> bool:
    """Whether most rows are predicted well, and a few huge errors hide it."""
    if data["task"] != "regression" or data["target"]["name"] in data["logged"]:
        return False
    usual = model["median_error"]
    # With normal errors, the median is two thirds of the root mean square.
    return bool(usual < model["error"] / 4 and usual < baseline["median_error"] / 3)


def _simplest(models: list[Facts]) -> Facts:
    """The lowest loss. A linear model wins a near tie: it is safer outside the data's range."""
    return min(models, key=lambda m: m["loss"]["pooled"] * (1 + CLOSE * (m["name"] in KERNELS)))
