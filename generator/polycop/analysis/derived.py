"""Features that give the target away: one alone, or several through a formula."""

import numpy as np
import pandas as pd
from sklearn.metrics import recall_score
from sklearn.tree import DecisionTreeClassifier

from polycop.analysis.columns import Array, as_numbers, kind
from polycop.analysis.study import Study

#: How well one column must predict the target to be suspected of containing it.
LEAK = 0.99
#: The same for a formula in several columns, which has more freedom.
FORMULA = 0.998
_ROWS = 5000


def leaks(study: Study) -> list[str]:
    """The columns that alone give the target almost exactly."""
    y = pd.Series(study.y, study.inputs.index)
    rows = y.sample(min(len(y), 4 * _ROWS), random_state=0).index.sort_values()
    found = []
    for name, values in study.inputs.items():
        target = y
        if study.series and not study.classes and kind(values) != "category":
            # Any two steady trends predict each other.
            values = as_numbers(values) - study.series.previous(as_numbers(values).to_numpy())
            target = y - study.history[:, 0]
        known = values[rows].notna() & target[rows].notna()
        if known.sum() >= 10 and _gives(values[rows][known], target[rows][known], study.classes):
            found.append(name)
    return found


def formula(study: Study) -> dict[str, float]:
    """The weights of the columns whose sum, or product, is the target but for rounding."""
    numbers = study.inputs.select_dtypes("number").iloc[:_ROWS]
    if study.classes or numbers.shape[1] < 2:
        return {}
    y = pd.Series(study.observed[:_ROWS], numbers.index)
    # A gradebook's total counts missing work as zero.
    trials = [(numbers.dropna(), y), (numbers.fillna(0), y)][: 1 + numbers.isna().any(axis=None)]
    if y.min() > 0:
        trials.append((np.log(numbers.loc[:, numbers.min() > 0].dropna()), np.log(y)))
    for x, target in trials:
        if study.series:
            x, target = x.diff().dropna(), target[x.index].diff()
        if len(weights := _sources(x, target[x.index].to_numpy())) > 1:
            return dict(sorted(weights.items(), key=lambda item: -abs(item[1])))
    return {}


def _sources(frame: pd.DataFrame, y: Array) -> dict[str, float]:
    frame = frame.loc[:, frame.std() > 0]
    freedom = len(y) - frame.shape[1] - 1
    if freedom < 6 or frame.empty or not y.std():
        return {}
    z = ((frame - frame.mean()) / frame.std(ddof=0)).to_numpy()
    weights = np.linalg.lstsq(z, y - y.mean())[0]
    noise = np.sqrt(((y - y.mean() - z @ weights) ** 2).sum() / freedom)
    # Rounding to whole or half marks leaves an error of 0.29 steps.
    step = next((step for step in (1, 0.5) if not (y % step).any()), 0)
    rounded = noise < 0.33 * step and noise < 0.2 * y.std()
    if not rounded and noise**2 > (1 - FORMULA) * y.var():
        return {}
    errors = noise * np.sqrt(np.linalg.pinv(z.T @ z, hermitian=True).diagonal())
    matters = np.abs(weights) > np.maximum(5 * errors, 0.01 * y.std())
    return dict(zip(frame.columns[matters], weights[matters].tolist(), strict=True))


def _gives(values: pd.Series, y: pd.Series, classes: int) -> bool:
    if values.nunique() < 2 or y.nunique() < max(classes, 2):
        return False
    if kind(values) == "category":
        # A category seen once predicts its own row, and proves nothing.
        if values.nunique() > len(values) / 3:
            return False
        if classes:
            return _recovers(y, values.map(pd.crosstab(values, y).idxmax(axis=1)).to_numpy())
        return bool((y - y.groupby(values).transform("mean")).var() <= (1 - LEAK) * y.var())
    if classes:
        ranks = values.rank(pct=True).to_numpy()[:, None]
        # If cuts can tell the classes apart, their mean ranks are at least a half apart.
        if np.ptp(np.bincount(y, ranks[:, 0]) / np.bincount(y)) < 0.45:
            return False
        cuts = DecisionTreeClassifier(max_leaf_nodes=classes, class_weight="balanced")
        return _recovers(y, cuts.fit(ranks, y).predict(ranks))
    # One huge row can give a high correlation by itself, but not between ranks.
    linear, ranked = as_numbers(values).corr(y) ** 2, values.rank().corr(y.rank()) ** 2
    return bool(ranked >= LEAK or (linear >= LEAK and ranked >= 0.8))


def _recovers(y: pd.Series, guesses: Array) -> bool:
    return bool(recall_score(y, guesses, average="macro") >= LEAK)
