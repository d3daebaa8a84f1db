"""Write the chosen model as a short script for scikit-learn. It holds no row of the data."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.gaussian_process.kernels import Product, Sum

from polycop.analysis.columns import kind
from polycop.analysis.final import Final
from polycop.analysis.series import ANY_YEAR, PERIOD, Series
from polycop.analysis.study import Study, Term
from polycop.tables.options import Reading

_SCRIPT = '''\
"""Fit the report's model: python model.py TABLE{usage}"""

import sys

import numpy as np
import pandas as pd
{imports}


def read(path):
    return {reader}


def features(table):
    return np.column_stack(
        [
{terms}
        ]
    )


table = {table}
{steps}
model = make_pipeline(
    SimpleImputer(keep_empty_features=True),
    StandardScaler(),
    {estimator},
)
model.fit(x, y)
{ending}
'''
_INDICATOR = """

def equals(column, category):
    return (column == category).where(column.notna()).astype(float)
"""


def script(final: Final) -> str:
    study = final.study
    imports = {
        "impute": "SimpleImputer",
        "pipeline": "make_pipeline",
        "preprocessing": "StandardScaler",
    }
    lines = {f"from sklearn.{module} import {name}" for module, name in imports.items()}
    estimator = _source(final.estimator, lines)
    reader, table = _reading(study)
    target = f"table[{study.target.name!r}]"
    classes: list[Any] = list(study.target.classes)
    if classes and kind(study.table.frame[study.target.name]) == "number":
        classes = [int(v) if v.is_integer() else v for v in map(float, classes)]
    # A rare category is looked up in `data`, also when new rows are predicted.
    kept = "data = table" if any(term.rare and term.level for term in study.terms) else "table"
    if classes:
        steps = [f"classes = {classes!r}", f"{kept} = table[{target}.isin(classes)]"]
        steps.append(f"x, y = features(table), {target}.map(classes.index).to_numpy(int)")
    else:
        values = f"np.log({target})" if study.log_target else target
        steps = [
            f"{kept} = table[{target}.notna()]",
            f"x, y = features(table), {values}.to_numpy(float)",
        ]
    if study.series:
        steps += _past(final, study.series)
    if final.limit:
        lines.add("from sklearn.utils import resample")
        strata = ", stratify=y" if classes else ""
        steps.append(
            f"x, y = resample(x, y, replace=False, n_samples={final.limit}{strata}, random_state=0)"
        )
    if reader.startswith("read_table"):
        lines.add("from polycop import read_table  # pandas alone would misread this file")
    if any(term.level is not None for term in study.terms):
        reader += "\n" + _INDICATOR.rstrip()
    terms = [_term(study, term) for term in study.terms] or ["np.empty((len(table), 0))"]
    return _SCRIPT.format(
        usage="" if study.series else " [NEW_ROWS]",
        imports="\n".join(sorted(lines)),
        reader=reader,
        terms="\n".join(f"            {term}," for term in terms),
        table=table,
        steps="\n".join(steps),
        estimator=estimator,
        ending=_ending(final),
    )


def _ending(final: Final) -> str:
    study, predicted = final.study, "model.predict(x)"
    if final.predicts_change:
        predicted = f"last + {predicted}"
    if study.log_target:
        predicted = f"np.exp({predicted})"
    if study.classes:
        predicted = f"np.array(classes)[{predicted}]"
    rows = (
        "x = whole"
        if study.series
        else "x = features(read(sys.argv[2]) if sys.argv[2:] else table)"
    )
    return f'{rows}\nprint(*{predicted}, sep="\\n")'


def _term(study: Study, term: Term) -> str:
    column = f"table[{term.column!r}]"
    if term.rare and term.level is not None:
        # A rare category is found by its place, since its name may point to one person.
        seen = study.inputs[term.column].dropna().unique().tolist()
        return (
            f"equals({column}, data[{term.column!r}].dropna().unique()[{seen.index(term.level)}])"
        )
    if term.level is not None:
        return f"equals({column}, {term.level!r})"
    if kind(study.inputs[term.column]) == "date":
        return _days(column)
    return f"np.log({column})" if term.logged else column


def _days(column: str) -> str:
    return f"(pd.to_datetime({column}) - pd.Timestamp(0)) / pd.Timedelta(days=1)"


def _past(final: Final, series: Series) -> list[str]:
    study, clock = final.study, series.clock
    first, *second = [f"table[{name!r}]" for name in clock.columns] or [
        "pd.Series(range(len(table)))"
    ]
    is_dated = clock.columns and kind(study.table.frame[clock.columns[0]]) == "date"
    time = _days(first) if is_dated else first
    if clock.unit == "period":
        parts = f"{first}.astype(str).str.extract({PERIOD!r}).astype(float)"
        time = f"{parts} @ [1, 1 / {clock.parts}] - 1 / {clock.parts}"
    elif second and clock.unit == "date":
        *year, month, day = first, *second
        month += f".map({dict(clock.months)!r})" if clock.months else ""
        parts = f"year={year[0] if year else ANY_YEAR}, month={month}, day={day}"
        time = _days(f"pd.DataFrame(dict({parts}))")
    elif second:
        part = f"{second[0]}.map({dict(clock.months)!r})" if clock.months else second[0]
        time = f"{first} + ({part} - 1) / {clock.parts}"
    unit = f"pd.factorize(table[{study.group!r}])[0]" if study.group else "np.zeros(len(y))"
    response = "np.eye(len(classes))[y, 1:]" if study.classes else "y"
    start, stop = final.columns.start, final.columns.stop
    cycles = [length / k for length, harmonics in series.cycles for k in range(1, harmonics + 1)]
    lines = [
        "",
        "# Each row also gets the change in its features, the last target, and the seasons.",
        f"unit, time = {unit}, np.array({time}, float)",
        f"means = pd.DataFrame(np.c_[x, {response}]).groupby([unit, time]).mean()",
        "before = means.groupby(level=0).shift().reindex(zip(unit, time)).to_numpy(copy=True)",
        f"angles = [2 * np.pi * time / length for length in {cycles}]",
        "waves = [wave(angle).round(6) for angle in angles for wave in (np.sin, np.cos)]",
        "known = ~np.isnan(before[:, -1])",
        "before[:, : x.shape[1]] = x - before[:, : x.shape[1]]",
        f"whole = np.column_stack([x, before, time, *waves])[known, {start}:{stop}]",
    ]
    if final.predicts_change:
        return [*lines, "last = before[known, -1]", "x, y = whole, y[known] - last"]
    return [*lines, "x, y = whole, y[known]"]


def _reading(study: Study) -> tuple[str, str]:
    """A call to pandas that reads the table as the report did. Failing that, Polycop's reader."""
    settings, frame = study.settings, study.table.frame
    clock = study.series.clock.columns if study.series else ()
    used = frame[[*study.inputs, study.target.name, *clock]]
    texts = {name: "str" for name in used if kind(used[name]) == "category"}
    shared: dict[str, Any] = {"dtype": texts} if texts else {}
    gaps = [*settings.missing, *(["-"] if used.isna().any(axis=None) else [])]
    shared |= {"na_values": gaps} if gaps else {}
    if Path(settings.file).suffix.lower() in (".xlsx", ".ods"):
        trials: list[tuple[str, Any]] = [
            ("read_excel", {"sheet_name": study.table.sheet or 0, "engine": "calamine"})
        ]
    else:
        shared |= {"encoding": settings.encoding} if settings.encoding != "utf-8" else {}
        marks = [
            {},
            {"sep": ";", "decimal": ","},
            {"sep": ";"},
            {"sep": "\t"},
            {"sep": "\t", "decimal": ","},
        ]
        trials = [("read_csv", options) for options in marks]
    for function, options in trials:
        try:
            with warnings.catch_warnings():
                # This is about how pandas calls calamine, which nobody here can change.
                warnings.filterwarnings("ignore", ".*load_merged_cells", DeprecationWarning)
                plain = getattr(pd, function)(settings.file, **options, **shared)
            kept = plain.loc[frame.index - 2, used.columns].set_axis(frame.index)
            dates = {
                name: pd.to_datetime(kept[name], format="ISO8601")
                for name in used.select_dtypes("datetime")
            }
            pd.testing.assert_frame_equal(
                kept.assign(**dates).astype(used.dtypes), used, rtol=1e-12
            )
        except (ValueError, KeyError, TypeError, AssertionError):
            continue
        extra = plain.index.difference(frame.index - 2).tolist()
        table = f"read(sys.argv[1]).drop({extra})" if extra else "read(sys.argv[1])"
        return _call(f"pd.{function}", options | shared), table
    given = {name: getattr(settings, name) for name in Reading.__struct_fields__}
    options = {
        k: v
        for k, v in given.items()
        if v and v != getattr(Reading(), k) and k not in ("columns", "drop")
    }
    options |= {"drop": study.table.unread} if study.table.unread else {}
    return _call("read_table", options), "read(sys.argv[1])"


def _call(function: str, options: dict[str, Any]) -> str:
    return f"{function}({', '.join(['path', *(f'{k}={v!r}' for k, v in options.items())])})"


def _source(value: Any, imports: set[str]) -> str:
    """The code that builds an estimator or a kernel, with every digit."""
    if isinstance(value, Sum | Product):
        sign = " + " if isinstance(value, Sum) else " * "
        return _source(value.k1, imports) + sign + _source(value.k2, imports)
    if not hasattr(value, "get_params"):
        return repr(value.item() if isinstance(value, np.generic) else value)
    made = type(value)
    imports.add(f"from {made.__module__.split('._')[0]} import {made.__name__}")
    usual = made().get_params(deep=False)
    given = value.get_params(deep=False).items()
    options = (f"{name}={_source(item, imports)}" for name, item in given if item != usual[name])
    return f"{made.__name__}({', '.join(options)})"
