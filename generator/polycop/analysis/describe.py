"""Describe the data, and flag what should make a reader careful."""

from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from polycop.analysis.columns import Array, Facts, is_whole, kind, levels
from polycop.analysis.derived import leaks
from polycop.analysis.study import Study
from polycop.tables.text import clean

IMBALANCE = 4
MAX_CODE = 9
ROWS_PER_WEIGHT = 10


def describe(study: Study) -> Facts:
    frame, inputs, target = study.table.frame, study.inputs, study.target
    counts = np.bincount(study.y) if study.classes else np.array([len(study.y)])
    return {
        "file": Path(study.settings.file).name,
        "sheet": study.table.sheet,
        "task": target.task,
        "target": asdict(target) | _distribution(study),
        "rows_read": len(frame),
        "rows_used": len(inputs),
        "rows_left_out": study.rows_left_out,
        "columns_left_out": [
            {"name": name, "reason": reason} for name, reason in study.columns_left_out.items()
        ],
        "columns_with_gaps": [name for name in inputs if frame[name].hasnans],
        "inputs": [_column(study, values) for _, values in inputs.items()],
        "rare_classes": [
            clean(c) for c in frame.loc[study.rows_left_out["rare_class"], target.name].unique()
        ],
        "hidden_rows": sorted(set(study.table.hidden) & set(inputs.index)),
        "summary_rows": study.table.summaries,
        "gaps": _gaps(study),
        "group": _group(study),
        "time": _time(study),
        "logged": study.logged,
        "weights": len(study.terms),
        "flags": {
            "respelt": [
                {"column": column, "written": written, "read": usual}
                for column, spellings in study.table.respelt.items()
                if column in inputs or column == target.name
                for written, usual in spellings.items()
                if column == target.name or usual in study.named_levels(column)
            ],
            "counters": [name for name, values in inputs.items() if _counts_rows(values)],
            "codes": [name for name, values in inputs.items() if _may_be_codes(values)],
            "leaks": leaks(study),
            "duplicates": study.repeats,
            "duplicates_grouped": bool(study.repeats and study.groups.max() + 1 < len(inputs)),
            "imbalance": bool(counts.max() >= IMBALANCE * counts.min()),
            "few_rows": bool(counts.min() < ROWS_PER_WEIGHT * len(study.terms)),
            "limiting_rows": int(counts.min()),
        },
    }


def _distribution(study: Study) -> Facts:
    if study.classes:
        return {"counts": np.bincount(study.y).tolist()}
    # Round edges, since the smallest and largest values are each one person's.
    values = np.log10(study.observed) if study.log_target else study.y
    width = np.ptp(values) / min(np.clip(np.sqrt(len(values)), 5, 30), study.target.distinct)
    unit = 10 ** np.floor(np.log10(width))
    width = unit * min(size for size in (1, 2, 5, 10) if size * unit >= 0.8 * width)
    bins = np.floor(np.round(values / width, 9))
    counts = np.bincount((bins - bins.min()).astype(int))
    edges = (bins.min() + np.arange(len(counts) + 1)) * width
    histogram = {
        "counts": counts.tolist(),
        "edges": (10**edges if study.log_target else edges).tolist(),
    }
    return _summary(pd.Series(study.observed)) | histogram


def _summary(values: pd.Series) -> Facts:
    names = {"mean": "mean", "sd": "std", "low": "min", "median": "median", "high": "max"}
    return {name: float(values.agg(statistic)) for name, statistic in names.items()}


def _column(study: Study, values: pd.Series) -> Facts:
    facts: Facts = {"name": values.name, "kind": kind(values), "gaps": int(values.isna().sum())}
    facts["rare_levels"] = sum(term.rare for term in study.terms if term.column == values.name)
    if kind(values) == "number":
        return facts | _summary(values)
    if kind(values) == "date":
        return facts | {"first": str(values.min().date()), "last": str(values.max().date())}
    counts = values.value_counts()
    return facts | {
        "levels": len(counts),
        "reference": levels(values)[0],
        "reference_rows": int(counts.max()),
        "rarest_rows": int(counts.min()),
    }


def _gaps(study: Study) -> Facts | None:
    """How the rows with a gap differ from the complete ones."""
    gap = study.inputs.isna().any(axis=1).to_numpy()
    if not gap.any():
        return None
    facts: Facts = {"rows": int(gap.sum()), "compared": False, "differ": False}
    if min(gap.sum(), (~gap).sum()) < 5:
        return facts
    values, outcome = study.observed, None
    if study.classes:
        indicators = np.eye(study.classes)[study.y]
        change = np.abs(indicators[gap].mean(axis=0) - indicators[~gap].mean(axis=0))
        rank = 1 if study.classes == 2 else int(change.argmax())
        values, outcome = indicators[:, rank], study.target.classes[rank]
    p = stats.mannwhitneyu(values[gap], values[~gap]).pvalue * max(study.classes - 1, 1)
    return facts | {
        "compared": True,
        "differ": bool(p < 0.01),
        "outcome": outcome,
        "incomplete": float(values[gap].mean()),
        "complete": float(values[~gap].mean()),
    }


def _group(study: Study) -> Facts | None:
    """`share` is the intraclass correlation: how much of the target goes with the group."""
    if not study.group:
        return None
    groups = study.series.units if study.series else study.groups
    responses = pd.DataFrame(study.responses if study.classes else study.observed)
    share, by_rank = (_intraclass(values, groups) for values in (responses, responses.rank()))
    # One huge value, alone in its group, can make up nearly all of the variance.
    holds = share and by_rank and abs(share - by_rank) < 0.25
    return {"name": study.group, "count": len(np.unique(groups)), "share": share if holds else None}


def _intraclass(responses: pd.DataFrame, groups: Array) -> float | None:
    """None unless the groups clearly differ."""
    sizes = np.bincount(pd.factorize(groups)[0])
    rows, count = len(groups), len(sizes)
    if not 1 < count < rows:
        return None
    means = responses.groupby(groups).transform("mean")
    between = ((means - responses.mean()) ** 2).sum(axis=None) / (count - 1)
    within = ((responses - means) ** 2).sum(axis=None) / (rows - count)
    if between > within * stats.f.isf(0.001, count - 1, rows - count):
        typical = (rows - sizes @ sizes / rows) / (count - 1)
        return float((between - within) / (between + (typical - 1) * within))
    return None


def _time(study: Study) -> Facts | None:
    if not (series := study.series):
        return None
    periods = np.unique(series.time)
    third = max(len(periods) // 3, 1)
    early, late = series.time <= periods[third - 1], series.time >= periods[-third]
    facts: Facts = {
        "columns": list(series.clock.columns),
        "periods": len(periods),
        "cycles": [round(length / series.step) for length, _ in series.cycles],
        "trend": None,
    }
    if not study.classes and third >= 3:
        within = pd.Series(study.y) - pd.Series(study.y).groupby(series.units).transform("mean")
        ends = {
            "early": float(study.observed[early].mean()),
            "late": float(study.observed[late].mean()),
        }
        if within.std() and abs(within.corr(pd.Series(series.time))) > 0.6:
            facts["trend"] = ends
    return facts


def _may_be_codes(values: pd.Series) -> bool:
    """A few whole numbers from 0 or 1, all common. Counts and marks thin out at one end."""
    if kind(values) != "number" or values.min() not in (0, 1) or values.max() > MAX_CODE:
        return False
    counts = values.value_counts()
    consecutive = is_whole(values) and len(counts) == values.max() - values.min() + 1
    return bool(consecutive and len(counts) > 2 and counts.min() >= max(3, counts.max() / 4))


def _counts_rows(values: pd.Series) -> bool:
    """Consecutive whole numbers, each used once: a row number, or a real input such as a year."""
    if kind(values) != "number" or len(values) < 10 or not values.is_unique:
        return False
    return bool((values % 1 == 0).all() and np.ptp(values) <= np.ptp(values.index))
