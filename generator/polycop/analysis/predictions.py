"""Predict the rows of a second table, and write them as CSV."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from msgspec.structs import replace

from polycop.analysis.columns import Array, kind
from polycop.analysis.final import Final
from polycop.analysis.study import Study, encode
from polycop.diagnostics import Place, mistake
from polycop.tables.options import Reading
from polycop.tables.reader import read
from polycop.tables.text import matching


def predictions(final: Final, path: Path, margin: float | None) -> str:
    """`margin` is the half-width of an interval, on the model's scale."""
    study = final.study
    frame = _read_like(study, path)
    x = encode(frame, study.terms)
    predicted, ahead = _forecast(final, frame, x, path) if study.series else (final.predict(x), 1)
    table = pd.DataFrame({"row": frame.index})
    if study.classes:
        table["prediction"] = [_inert(study.target.classes[k]) for k in predicted.argmax(axis=1)]
        for name, shares in zip(study.target.classes, predicted.T, strict=True):
            table[f"probability {name}"] = shares
    else:
        # Errors add up from one period to the next, as in a random walk.
        half = (margin or 0) * np.sqrt(ahead if final.predicts_change else 1)
        for name, values in (
            ("prediction", predicted),
            ("low", predicted - half),
            ("high", predicted + half),
        ):
            table[name] = np.exp(values) if study.log_target else values
    table["outside"] = _listed(_outside(study, frame))
    table["missing"] = _listed(frame[study.inputs.columns].isna())
    return str(table.to_csv(index=False, float_format="%.8g", lineterminator="\n"))


def _read_like(study: Study, path: Path) -> pd.DataFrame:
    """The study's columns, under its names and with its spellings of the categories."""
    settings, known = study.settings, study.table.frame
    needed = list(study.inputs)
    if study.series:
        needed += [*study.series.clock.columns, *filter(None, [study.group])]
    options = Reading(
        encoding=settings.encoding,
        decimal=settings.decimal,
        dates=settings.dates,
        missing=settings.missing,
        keep_case=settings.keep_case,
    )
    texts = [name for name in needed if kind(known[name]) == "category"]
    found = read(path, replace(options, columns=needed, categorical=texts)).frame
    frame = pd.DataFrame({name: found[matching(name, found)] for name in needed}, found.index)
    for name, values in frame.items():
        if name in texts:
            usual = known[name].dropna().unique()
            frame[name] = values.map(
                {text: matching(text, usual) or text for text in values.dropna().unique()}
            )
        elif values.isna().all():
            frame[name] = pd.Series(index=frame.index, dtype=known[name].dtype)
        elif kind(values) != kind(known[name]):
            message = f"column '{name}' must hold {kind(known[name])}s, as it does in the data"
            raise mistake(
                message, Place(path.as_posix(), int(values.first_valid_index())), "correct it"
            )
    return frame


def _forecast(final: Final, frame: pd.DataFrame, x: Array, path: Path) -> tuple[Array, Array]:
    """Continue each series, period by period, from its last row. Also count the steps ahead."""
    study, series = final.study, final.study.series
    assert series
    time = series.clock.read(frame).to_numpy()
    if not series.clock.columns:
        time = time + series.time.max() + 1
    old_units = (
        study.table.frame.loc[study.inputs.index, study.group].to_numpy()
        if study.group
        else np.zeros(len(study.y))
    )
    units = frame[study.group].to_numpy() if study.group else np.zeros(len(frame))
    predicted = np.zeros((len(x), study.classes) if study.classes else len(x))
    ahead = np.zeros(len(x))
    for unit in pd.unique(units):
        own, new = old_units == unit, (units == unit) | (pd.isna(units) & pd.isna(unit))
        end = series.time[own].max(initial=-np.inf)
        if not own.any() or not (time[new] > end).all():
            line = frame.index[new & ~(time > end) if own.any() else new][0]
            fault = (
                "does not come after the data"
                if own.any()
                else f"has a '{study.group}' that the data lack"
            )
            hint = "a series is only predicted forwards; --time none treats the rows as unordered"
            raise mistake(f"this row {fault}", Place(path.as_posix(), int(line)), hint)
        last = own & (series.time == end)
        before, past = (
            pd.DataFrame(study.x[last]).mean().to_numpy(),
            study.responses[last].mean(axis=0),
        )
        for step, moment in enumerate(np.unique(time[new]), 1):
            rows = new & (time == moment)
            history = np.r_[past, series.calendar(np.array([moment]))[0]]
            predicted[rows] = final.predict(
                np.c_[x[rows], x[rows] - before, np.tile(history, (rows.sum(), 1))]
            )
            ahead[rows] = max(step, round((moment - end) / series.step))
            before = pd.DataFrame(x[rows]).mean().to_numpy()
            past = np.atleast_1d(predicted[rows].mean(axis=0))[-len(past) :]
    return predicted, ahead


def _outside(study: Study, frame: pd.DataFrame) -> pd.DataFrame:
    """Values beyond the range of the data, and categories that they lack."""
    flags = pd.DataFrame(index=frame.index)
    for name, known in study.inputs.items():
        values = frame[name]
        inside = (
            values.isin(known)
            if kind(known) == "category"
            else values.between(known.min(), known.max())
        )
        flags[name] = values.notna() & ~inside
    return flags


def _listed(flags: pd.DataFrame) -> list[str]:
    return [_inert("; ".join(flags.columns[row])) for row in flags.to_numpy(bool)]


def _inert(text: str) -> str:
    """A spreadsheet would run text that starts like a formula."""
    return (
        "'" + text
        if re.match(r"[=+\-@]", text) and not re.fullmatch(r"[+-]?[\d.]+", text)
        else text
    )
