"""Describe a link by plain figures that a reader could check with a filter and an average."""

from math import floor, log10

import numpy as np
import pandas as pd

from polycop.analysis.columns import Array, Facts, as_numbers, is_whole, kind
from polycop.analysis.features import Feature
from polycop.analysis.study import MIN_NAMED
from polycop.tables.text import clean

#: Every point of a plot averages at least this many rows, or `MIN_NAMED` in a tiny table.
BIN_ROWS = 5
_LEVELS = 8


def contrast(feature: Feature, outcome: int | None) -> Facts | None:
    """The target where the feature is low and high, or in its two most different categories."""
    y = _target(feature, outcome)
    if feature.is_category:
        counts = feature.values.value_counts()
        # The extremes among tiny categories are mostly luck.
        large = counts.index[counts >= min(10, counts.median(), counts.iloc[1])]
        typical = y.groupby(feature.values).agg(_average(feature))[large].sort_values(kind="stable")
        (low, high), values = map(clean, typical.index[[0, -1]]), typical.to_numpy()
        found = {
            "shape": "differs",
            "at": [low, high],
            "values": [float(values[0]), float(values[-1])],
        }
        return found if values[0] < values[-1] else None
    if not (ends := _ends(feature, 1 / 3)):
        return None
    values = [float(y[rows].agg(_average(feature))) for rows in ends[1]]
    if values[0] == values[1]:
        return None
    return {"shape": "rises" if values[0] < values[1] else "falls", "at": ends[0], "values": values}


def turn(feature: Feature, outcome: int | None) -> Facts | None:
    """The same with a middle, if the target is clearly lower or higher there than at both ends."""
    y, ranks = _target(feature, outcome), _target(feature, outcome).rank()
    for share in (1 / 5, 1 / 10):
        if not (ends := _ends(feature, share)):
            continue
        low, high = ends[1]
        x = as_numbers(feature.values)
        middle = ~low & ~high
        for inner in (middle, middle & (x < x.median()), middle & (x >= x.median())):
            if inner.sum() < BIN_ROWS:
                continue
            gaps = [ranks[inner].mean() - ranks[end].mean() for end in (low, high)]
            errors = [np.hypot(ranks[inner].sem(), ranks[end].sem()) for end in (low, high)]
            clear = all(
                abs(g) > max(3 * e, 0.1 * ranks.std()) for g, e in zip(gaps, errors, strict=True)
            )
            values = [float(y[rows].agg(_average(feature))) for rows in (low, high, inner)]
            if (
                clear
                and all(gaps[0] * (values[2] - end) > 0 for end in values[:2])
                and gaps[0] * gaps[1] > 0
            ):
                return {
                    "shape": "peak" if gaps[0] > 0 else "valley",
                    "at": ends[0],
                    "values": values if inner is middle else None,
                }
    return None


def profile(feature: Feature, outcome: int | None) -> Facts | None:
    """The mean of the target by category, or over stretches of the feature, with its spread."""
    y = pd.Series(feature.response(outcome), feature.values.index)
    if feature.is_category:
        commonest = feature.values.value_counts().index[:_LEVELS]
        table = y.groupby(feature.values).agg(["mean", "std"]).loc[commonest].sort_values("mean")
        return _points(feature, table) | {"levels": [clean(level) for level in table.index]}
    x, least = as_numbers(feature.values), BIN_ROWS if len(y) >= 20 else MIN_NAMED
    size = max(least, len(y) // (12 if len(y) > 300 else 6))
    # Equal values stay together, and a short last stretch joins the one before.
    bins, waiting, rank = {}, 0, 0
    for value, count in x.value_counts().sort_index().items():
        if waiting >= size:
            waiting, rank = 0, rank + 1
        bins[value], waiting = rank, waiting + count
    stretch = x.map(bins).clip(upper=rank - (waiting < least))
    if stretch.nunique() < 2:
        return None
    logged = feature.name in feature.study.logged
    centres = np.exp(np.log(x).groupby(stretch).mean()) if logged else x.groupby(stretch).mean()
    table = y.groupby(stretch).agg(["mean", "std"])
    return _points(feature, table) | {
        "x": centres.tolist(),
        "log": logged,
        "kind": kind(feature.values),
    }


def _points(feature: Feature, table: pd.DataFrame) -> Facts:
    means, spreads = table["mean"].to_numpy(), table["std"].fillna(0).to_numpy()
    points = {"mean": means, "below": means - spreads, "above": means + spreads}
    return {k: (np.exp(v) if feature.study.log_target else v).tolist() for k, v in points.items()}


def _target(feature: Feature, outcome: int | None) -> pd.Series:
    y = feature.study.observed[feature.rows] if outcome is None else feature.response(outcome)
    return pd.Series(y, feature.values.index)


def _average(feature: Feature) -> str:
    return "median" if feature.study.log_target else "mean"


def _ends(feature: Feature, share: float) -> tuple[list[Facts], list[Array]] | None:
    """Two round thresholds that cut off about this share of the rows, and the rows beyond each."""
    x = as_numbers(feature.values).to_numpy()
    low, high = np.quantile(x, share, method="lower"), np.quantile(x, 1 - share, method="higher")
    if low == high:
        above, below = x[x > low], x[x < low]
        low, high = (low, above.min()) if len(above) >= len(below) else (below.max(), high)
    decimals = 1 - floor(log10(min(high - low, abs(low) or np.inf, abs(high) or np.inf)))
    if is_whole(feature.values) or kind(feature.values) == "date":
        decimals = min(decimals, 0)
    # Rounding inwards keeps the rows that the quantiles cut off.
    scale = 10.0**decimals
    cuts = [
        round(float(way(round(cut * scale, 6)) / scale), decimals)
        for way, cut in ((np.ceil, low), (np.floor, high))
    ]
    rows = [x <= cuts[0], x >= cuts[1]]
    if kind(feature.values) == "date":
        shown: list[Facts] = [{"date": str(pd.Timestamp(cut, unit="D").date())} for cut in cuts]
    else:
        shown = [
            {
                "value": cut,
                "decimals": len(f"{cut:.{max(decimals, 0)}f}".partition(".")[2].rstrip("0")),
                # "0 or less" would suggest values that do not occur.
                "exact": bool((x[beyond] == cut).all()),
            }
            for cut, beyond in zip(cuts, rows, strict=True)
        ]
    return (shown, rows) if min(map(np.sum, rows)) >= MIN_NAMED else None
