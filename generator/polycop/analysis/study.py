"""Turn a table into a study: a target, numeric inputs, and the record of what was left out."""

import hashlib
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polycop.analysis.settings import Settings
from polycop.analysis.target import Target, choose_target
from polycop.diagnostics import Place, mistake
from polycop.tables.limits import MAX_CELLS
from polycop.tables.reader import Table, find_column, read
from polycop.tables.text import fold

Array = NDArray[Any]
Facts = dict[str, Any]

INTERCEPT = "(intercept)"
MAX_TERMS = 1000
MAX_LEVELS = 50
MAX_MAGNITUDE = 1e100
MIN_ROWS = 3
_IDENTIFIER = re.compile(
    r"(.*[ _.-])?(id|identifier|identifiant|matricule|номер|егн)|id[ _.-].*|(no|n°|№)( .*)?"
    r"|#|index|row|rownames|ligne|num[eé]ro( .*)?|unnamed: 0|\(1\)"
)


@dataclass(frozen=True)
class Term:
    """A column of the design: an input, or the indicator of one of its categories."""

    column: str
    level: str | None = None

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}={self.level}"


@dataclass(frozen=True)
class Study:
    file: str
    table: Table
    target: Target
    #: The rows and inputs in use, indexed by line in the file.
    inputs: pd.DataFrame
    terms: list[Term]
    x: Array
    #: The target's values, or each row's rank in `target.classes`.
    y: Array
    columns_left_out: dict[str, str]
    rows_left_out: dict[str, list[int]]
    #: Rows with the same number are copies, and stay together in cross-validation.
    groups: Array
    #: Lines that repeat an earlier row.
    repeats: list[int]

    @property
    def classes(self) -> int:
        """Zero for a regression."""
        return len(self.target.classes)


def load(settings_file: str) -> Study:
    """The study that a JSON file of `Settings` describes."""
    text = Path(settings_file).read_bytes()
    try:
        settings = msgspec.json.decode(text, type=Settings)
    except msgspec.DecodeError as error:
        hint = "the keys are " + ", ".join(Settings.__struct_fields__)
        raise mistake(str(error), Place(settings_file), hint) from None
    if not Path(settings.file).is_file():
        raise mistake(f"there is no {settings.file}", Place(settings_file), "correct 'file'")
    with Path(settings.file).open("rb") as file:
        return _remembered(text, hashlib.file_digest(file, "sha256").digest())


@lru_cache(maxsize=1)
def _remembered(settings: bytes, _contents: bytes) -> Study:
    """A worker runs several experiments on one table, and parses it once."""
    return prepare(msgspec.json.decode(settings, type=Settings))


def prepare(settings: Settings) -> Study:
    place = Place(settings.file)
    if fold(settings.target) in map(fold, settings.drop):
        raise mistake(f"the target '{settings.target}' is dropped", hint="take it out of --drop")
    columns = [settings.target, *settings.columns] if settings.columns else []
    table = read(Path(settings.file), msgspec.structs.replace(settings, columns=columns))
    name = find_column(settings.target, table.frame.columns, place)
    _check_magnitudes(table.frame, settings.file)

    answered = table.frame[table.frame[name].notna()]
    _check_rows(len(answered), f"have a value of '{name}'", place)
    insisted = set(map(fold, [*settings.columns, *settings.categorical]))
    reasons = dict.fromkeys(table.unread, "option")
    for column in answered.columns.drop(name):
        if reason := _unusable(answered[column], fold(column) in insisted):
            reasons[column] = reason
    complete = answered.drop(columns=list(reasons), errors="ignore").dropna()
    _check_rows(len(complete), "have no empty cell", place)
    target, y = choose_target(complete[name], settings)
    inputs = complete.loc[y.index].drop(columns=name)
    reasons |= {column: "constant" for column in inputs if inputs[column].nunique() == 1}
    inputs = inputs.drop(columns=list(reasons), errors="ignore")
    if inputs.columns.empty:
        left_out = ", ".join(f"'{column}' ({why})" for column, why in list(reasons.items())[:10])
        hint = f"left out: {left_out}; name those to keep with --columns"
        raise mistake(f"no column is left to predict '{name}' from", place, hint if reasons else "")

    terms, x = _design(inputs, place)
    rows = {
        "not_data": table.skipped,
        "no_target": table.frame.index.difference(answered.index).tolist(),
        "incomplete": answered.index.difference(complete.index).tolist(),
        "rare_class": complete.index.difference(y.index).tolist(),
    }
    groups, repeats = _copies(inputs, y)
    return Study(
        settings.file, table, target, inputs, terms, x, y.to_numpy(), reasons, rows, groups, repeats
    )


def kind(values: pd.Series) -> str:
    return {"f": "number", "M": "date"}.get(values.dtype.kind, "category")


def levels(values: pd.Series) -> list[str]:
    """The reference category, which is the commonest, and then the others in order."""
    counts = values.value_counts().sort_index()
    return [counts.idxmax(), *counts.index.drop(counts.idxmax())]


def _check_rows(count: int, which: str, place: Place) -> None:
    if count < MIN_ROWS:
        hint = "add rows, or leave out the columns with gaps by --drop"
        raise mistake(f"fewer than {MIN_ROWS} rows {which}", place, hint)


def _check_magnitudes(frame: pd.DataFrame, file: str) -> None:
    """Past these sizes, squares leave the range of floating-point numbers."""
    for name, values in frame.select_dtypes("number").items():
        largest = values.abs().max()
        if largest > MAX_MAGNITUDE or 0 < largest < 1 / MAX_MAGNITUDE:
            message = f"column '{name}' reaches {largest:g}, outside the range 1e-100 to 1e100"
            raise mistake(message, Place(file, int(values.abs().idxmax())), "change its unit")


def _unusable(values: pd.Series, insisted: bool) -> str | None:
    known = values.dropna()
    distinct = known.nunique()
    if distinct < 2:
        return "constant" if distinct else "empty"
    if insisted:
        return None
    if 2 * len(known) < len(values):
        return "gaps"
    named = _IDENTIFIER.fullmatch(fold(re.sub("(?<=[a-z])I[dD]$", " id", str(values.name))))
    if kind(values) == "category":
        if distinct > 0.9 * len(known) or (named and 2 * distinct >= len(known)):
            return "identifier"
        if distinct > MAX_LEVELS or distinct > max(10, len(known) / 2):
            return "categories"
    elif kind(values) == "number" and named and (known % 1 == 0).all():
        return "identifier" if 2 * distinct >= len(known) or distinct > MAX_LEVELS else None
    return None


def _design(inputs: pd.DataFrame, place: Place) -> tuple[list[Term], Array]:
    terms: list[Term] = []
    for name, values in inputs.items():
        indicators = levels(values)[1:] if kind(values) == "category" else [None]
        terms += [Term(name, level) for level in indicators]
    if len(terms) > MAX_TERMS or len(terms) * len(inputs) > MAX_CELLS:
        message = (
            f"with one column for each category, the inputs make {len(terms):,} columns by "
            f"{len(inputs):,} rows; the limits are {MAX_TERMS:,} columns and {MAX_CELLS:,} cells"
        )
        raise mistake(message, place, "choose fewer with --columns or --drop")
    names = pd.Index([INTERCEPT, *(term.name for term in terms)])
    if names.has_duplicates:
        message = f"two coefficients would be called '{names[names.duplicated()][0]}'"
        raise mistake(message, place, "rename the column")
    x = np.empty((len(inputs), len(terms)))
    for j, term in enumerate(terms):
        values = inputs[term.column]
        if kind(values) == "date":
            values = (values - values.min()) / pd.Timedelta(days=1)
        x[:, j] = values if term.level is None else values == term.level
    return terms, x


def _copies(inputs: pd.DataFrame, y: pd.Series) -> tuple[Array, list[int]]:
    """Group identical rows, unless the columns have so few values that rows must coincide.

    Holding out every row of one kind would then bias the scores, where it otherwise stops
    a model from being tested on a row that it has learnt.
    """
    rows = pd.concat([inputs, y], axis=1)
    groups = pd.factorize(pd.util.hash_pandas_object(rows, index=False))[0]
    repeated = pd.Series(groups).duplicated().to_numpy()
    if not repeated.any():
        return groups, []

    def pairs(counts: Any) -> float:
        return float(np.sum(counts * (counts - 1.0)) / 2)

    distinct = rows[~repeated]
    agreement = [pairs(distinct[c].value_counts()) / pairs(len(distinct)) for c in distinct]
    by_chance = pairs(len(rows)) * np.prod(agreement)
    patterns = len(inputs.drop_duplicates())
    copied = pairs(np.bincount(groups)) > 10 * by_chance and patterns >= max(8, 0.8 * len(distinct))
    return groups if copied else np.arange(len(rows)), rows.index[repeated].tolist()
