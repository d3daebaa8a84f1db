"""Choose the columns that are analysed on the log scale."""

import numpy as np
import pandas as pd

from polycop.analysis.columns import filled, holds_years, kind
from polycop.analysis.settings import NONE, Settings
from polycop.diagnostics import Place, mistake
from polycop.tables.reader import find_column
from polycop.tables.text import fold, matching

_TRIAL_ROWS = 5000


def choose_logs(inputs: pd.DataFrame, y: pd.Series | None, settings: Settings) -> list[str]:
    """`y` is the target of a regression."""
    frame = inputs if y is None else pd.concat([y, inputs], axis=1)
    if settings.log:
        asked = [name for name in settings.log if fold(name) != NONE or matching(name, frame)]
        return list(dict.fromkeys(_checked(name, frame, settings) for name in asked))
    if y is None or settings.format == 1 or len(y) < 15 or not _is_skewed(y, 1.5):
        return []
    skewed = [
        name
        for name, values in inputs.items()
        if _is_skewed(values, 1)
        and abs(np.log(values).corr(np.log(y))) > abs(values.corr(np.log(y)))
    ]
    frame = frame.sample(min(len(frame), _TRIAL_ROWS), random_state=0)
    logs = frame.assign(**{name: np.log(frame[name]) for name in [y.name, *skewed]})
    # Box and Cox's comparison: the likelihood of each scale, with the Jacobian of the logarithm.
    better = _log_residual(logs) + logs[y.name].mean() < _log_residual(frame)
    return [str(y.name), *skewed] if better else []


def _checked(name: str, frame: pd.DataFrame, settings: Settings) -> str:
    place, hint = Place(settings.file), "take it out of --log"
    if matching(name, [settings.target]) and not matching(name, frame):
        raise mistake(f"'{name}' holds classes, which have no logarithm", place, hint)
    values = frame[find_column(name, frame.columns, place)]
    if kind(values) != "number":
        raise mistake(f"'{values.name}' does not hold numbers, so it has no logarithm", place, hint)
    if values.min() <= 0:
        message = f"'{values.name}' holds {values.min():g}, which has no logarithm"
        raise mistake(message, Place(settings.file, int(values.idxmin())), hint)
    return str(values.name)


def _is_skewed(values: pd.Series, limit: float) -> bool:
    if kind(values) != "number" or values.min() <= 0 or holds_years(values):
        return False
    # One mistyped mark makes no skewed column: the bulk must span a wide range too.
    low, high = values.quantile([0.05, 0.95])
    return bool(
        values.skew() > limit and high >= 3 * low and abs(np.log(values).skew()) < values.skew() / 2
    )


def _log_residual(frame: pd.DataFrame) -> float:
    """The log of the residual spread of the first column, given the other numbers."""
    numbers = filled(frame.select_dtypes("number").to_numpy())
    numbers = numbers - numbers.mean(axis=0)
    y, x = numbers[:, 0], numbers[:, 1 : len(numbers) // 2]
    x = x / np.maximum(x.std(axis=0), 1e-300)
    return float(np.log(max((y - x @ np.linalg.lstsq(x, y)[0]).std(), 1e-12 * y.std())))
