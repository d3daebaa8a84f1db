"""Choose the task from the target, and order its classes."""

from dataclasses import dataclass

import pandas as pd

from polycop.analysis.settings import Settings
from polycop.diagnostics import Place, mistake, suggest
from polycop.tables.text import clean, fold, matching

MAX_CLASSES = 20
#: With fewer rows, a class would be missing from some training sets.
MIN_CLASS_ROWS = 3
_YES = {"1", "true", "yes", "y", "oui", "vrai", "да", "positive", "positif"}


@dataclass(frozen=True)
class Target:
    name: str
    task: str
    #: "option", "text", "two_values", "codes" or "numbers".
    reason: str
    distinct: int
    #: The reference class comes first, so with two classes the positive one is last.
    classes: tuple[str, ...] = ()
    #: "option", "yes", "larger" or "rarer".
    positive_reason: str | None = None


def choose_target(values: pd.Series, settings: Settings) -> tuple[Target, pd.Series]:
    """The target, and its values or class ranks on the rows that can be used."""
    name, distinct, place = str(values.name), values.nunique(), Place(settings.file)
    numeric = values.dtype.kind == "f"
    if distinct < 2 or values.dtype.kind == "M":
        fault = "has the same value in every row" if distinct < 2 else "holds dates"
        raise mistake(f"the target '{name}' {fault}", place, "choose another with --target")
    if settings.task:
        reason = "option"
    elif not numeric:
        reason = "text"
    elif distinct == 2:
        reason = "two_values"
    else:
        reason = "codes" if _are_codes(values) else "numbers"
    if settings.task == "regression" or reason == "numbers":
        if not numeric:
            message = f"a regression needs numbers, and '{name}' holds text"
            raise mistake(message, place, "leave out --task, or choose another target")
        if settings.positive is not None:
            hint = "leave it out, or add --task classification"
            raise mistake(f"--positive names a class, but '{name}' is a quantity", hint=hint)
        return Target(name, "regression", reason, distinct), values

    labels = values.map(clean) if numeric else values
    counts = labels.value_counts().sort_index()
    if len(counts) > MAX_CLASSES:
        message = f"'{name}' has {distinct:,} different values; the limit is {MAX_CLASSES} classes"
        raise mistake(message, place, "merge classes, or choose another target or --task")
    if (counts >= MIN_CLASS_ROWS).sum() >= 2:
        counts = counts[counts >= MIN_CLASS_ROWS]
    task = "binary" if len(counts) == 2 else "multiclass"
    if settings.task in ("binary", "multiclass") and settings.task != task:
        message = f"'{name}' has {len(counts)} classes, so the task cannot be {settings.task}"
        raise mistake(message, place, "use --task classification")
    if task == "binary":
        positive, why = _positive(counts, settings.positive, numeric)
        classes = (*counts.index.drop(positive), positive)
    elif settings.positive is None:
        why, classes = None, (counts.idxmax(), *counts.index.drop(counts.idxmax()))
    else:
        message = f"--positive needs two classes, and '{name}' has {len(counts)}"
        raise mistake(message, place, "leave it out")
    ranks = labels.map({label: rank for rank, label in enumerate(classes)}).dropna().astype(int)
    return Target(name, task, reason, distinct, classes, why), ranks


def _are_codes(values: pd.Series) -> bool:
    """0, 1, 2 or 1, 2, 3. Longer runs are more often marks or counts than classes."""
    return sorted(values.unique()) in ([0, 1, 2], [1, 2, 3]) and len(values) >= 15


def _positive(counts: pd.Series, asked: str | None, numeric: bool) -> tuple[str, str]:
    if asked is not None:
        if (found := matching(asked, counts.index)) is None:
            raise mistake(f"there is no class '{asked}'", hint=suggest(asked, counts.index))
        return found, "option"
    if numeric:
        return max(counts.index, key=float), "larger"
    affirmative = [label for label in counts.index if fold(label) in _YES]
    return (affirmative[0], "yes") if affirmative else (counts[::-1].idxmin(), "rarer")
