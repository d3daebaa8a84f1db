"""Turn a table into a study: a target, numeric inputs, and the record of what was left out."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from polycop.analysis.columns import Array, Facts, as_numbers, codes, kind, levels
from polycop.analysis.roles import assign_roles
from polycop.analysis.scale import choose_logs
from polycop.analysis.series import Series
from polycop.analysis.settings import NONE, Settings
from polycop.analysis.target import Target, choose_target
from polycop.diagnostics import Mistake, Place, mistake
from polycop.tables.limits import MAX_CELLS
from polycop.tables.reader import Table, find_column, read
from polycop.tables.text import fold

__all__ = ["INTERCEPT", "Array", "Facts", "Study", "Term", "encode", "load", "prepare"]

INTERCEPT = "(intercept)"
MAX_TERMS = 1000
MAX_MAGNITUDE = 1e100
MIN_ROWS = 3
#: A category of fewer rows, or groups, is never named: its estimate would be one person's value.
MIN_NAMED = 3


@dataclass(frozen=True)
class Term:
    """A column of the design: an input, or the indicator of one of its categories."""

    column: str
    level: str | None = None
    logged: bool = False
    #: The day from which a date is counted.
    origin: float = 0
    #: Whether the category is too rare to be named.
    rare: bool = False

    @property
    def name(self) -> str:
        if self.logged:
            return f"log({self.column})"
        return self.column if self.level is None else f"{self.column}={self.level}"


@dataclass(frozen=True)
class Study:
    """A table made ready for analysis. Every experiment of a report starts from one."""

    settings: Settings
    table: Table
    target: Target
    #: The rows and inputs in use, as they were read, indexed by line in the file.
    inputs: pd.DataFrame
    terms: list[Term]
    #: A column for each term. Gaps are NaN.
    x: Array
    #: The target's values or their logarithms, or each row's rank in `target.classes`.
    y: Array
    columns_left_out: dict[str, str]
    rows_left_out: dict[str, list[int]]
    #: Rows with the same number are copies or belong to one group, and stay in one fold.
    groups: Array
    #: Lines that repeat an earlier row.
    repeats: list[int]
    group: str | None
    series: Series | None
    #: The columns on the log scale, which may include the target.
    logged: list[str]

    @property
    def classes(self) -> int:
        """Zero for a regression."""
        return len(self.target.classes)

    @property
    def log_target(self) -> bool:
        return self.target.name in self.logged

    @cached_property
    def observed(self) -> Array:
        """The target in its own units."""
        if not self.log_target:
            return self.y
        return np.asarray(self.table.frame.loc[self.inputs.index, self.target.name])

    @cached_property
    def responses(self) -> Array:
        """The target as a column, or an indicator for each class but the first."""
        return np.eye(self.classes)[self.y, 1:] if self.classes else self.y[:, None]

    @cached_property
    def history(self) -> Array:
        """What a series gives without any feature: the last value, the trend and the seasons."""
        if not self.series:
            return np.empty((len(self.y), 0))
        return np.column_stack(
            [self.series.previous(self.responses), self.series.calendar(self.series.time)]
        )

    @cached_property
    def design(self) -> Array:
        """What models learn from: the terms and, in a series, their changes and `history`."""
        if not self.series:
            return self.x
        return np.column_stack([self.x, self.x - self.series.previous(self.x), self.history])

    @cached_property
    def lagged_design(self) -> Array:
        """The same with last values for changes: a term's weight is then its effect at once."""
        if not self.series:
            return self.x
        return np.column_stack([self.x, self.series.previous(self.x), self.history])

    @cached_property
    def modelled(self) -> Array:
        """The mask of the rows that models can use: the first of a series has no past."""
        return np.asarray(~np.isnan(self.history).any(axis=1))

    @cached_property
    def labels(self) -> list[pd.Series]:
        """The columns that sort the rows into sets, used or not, the coarsest first."""
        frame = self.table.frame.loc[self.inputs.index].drop(columns=self.target.name)
        unused = [name for name, why in self.columns_left_out.items() if why != "option"]
        sets = [v for name, v in frame.items() if kind(v) != "number" or name in unused]
        sets = [values for values in sets if 5 <= values.nunique() <= values.count() / 1.5]
        return sorted(sets, key=pd.Series.nunique)

    def named_levels(self, column: str) -> list[str]:
        rare = {term.level for term in self.terms if term.column == column and term.rare}
        return [level for level in levels(self.inputs[column]) if level not in rare]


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


def prepare(settings: Settings, table: Table | None = None) -> Study:
    place, table = Place(settings.file), table or _read(settings)
    name = find_column(settings.target, table.frame.columns, place)
    answered = table.frame[table.frame[name].notna()]
    _check_rows(len(answered), f"have a value of '{name}'", place)
    roles = assign_roles(answered.drop(columns=name), answered[name], settings)
    reasons = dict.fromkeys(table.unread, "option") | roles.left_out

    usable = answered.drop(columns=list(roles.left_out))
    if settings.format == 1:
        usable = usable.dropna()
        _check_rows(len(usable), "have no empty cell", place)
    elif roles.clock:
        usable = usable[roles.clock.read(answered).notna()]
        _check_rows(len(usable), "have a time", place)
    target, y = choose_target(usable[name], settings)
    inputs, whole = usable.loc[y.index].drop(columns=name), answered.loc[y.index]

    groups, repeats = (codes(whole[roles.group]), []) if roles.group else _copies(inputs, y)
    people = groups if roles.group and not roles.clock else np.arange(len(y))
    rare = {c: _rare(v, people) if settings.format > 1 else set() for c, v in inputs.items()}
    for column, values in inputs.items():
        if values.nunique() < 2:
            reasons[column] = "constant"
        elif rare[column] and levels(values)[0] in rare[column]:
            reasons[column] = "categories"
    inputs = inputs.drop(columns=list(reasons), errors="ignore")
    if inputs.columns.empty and not roles.clock:
        left_out = ", ".join(f"'{column}' ({why})" for column, why in list(reasons.items())[:10])
        hint = f"left out: {left_out}; name those to keep with --columns"
        raise mistake(f"no column is left to predict '{name}' from", place, hint if reasons else "")
    _check_magnitudes(pd.concat([inputs, whole[name]], axis=1), settings.file)

    logged = choose_logs(inputs, None if target.classes else y, settings)
    values = np.log(y.to_numpy()) if name in logged else y.to_numpy()
    series = None
    if roles.clock:
        units = groups if roles.group else np.zeros(len(y), int)
        series = Series(roles.clock, roles.clock.read(whole).to_numpy(), units)
        _check_rows(
            int(np.isfinite(series.previous(values * 1.0)).sum()), "follow another in time", place
        )
        series = series.with_seasons(values * 1.0)
        groups, repeats = np.arange(len(y)), []
    rows = {
        "not_data": table.skipped,
        "no_target": table.frame.index.difference(answered.index).tolist(),
        "incomplete": answered.index.difference(usable.index).tolist(),
        "rare_class": usable.index.difference(y.index).tolist(),
    }
    terms = _terms(inputs, logged, rare, place)
    x = encode(inputs, terms)
    return Study(
        settings,
        table,
        target,
        inputs,
        terms,
        x,
        values,
        reasons,
        rows,
        groups,
        repeats,
        roles.group,
        series,
        logged,
    )


def encode(inputs: pd.DataFrame, terms: Sequence[Term]) -> Array:
    """The design of any rows that have the study's columns."""
    x = np.empty((len(inputs), len(terms)))
    for j, term in enumerate(terms):
        values = inputs[term.column]
        if term.level is not None:
            x[:, j] = np.where(values.isna(), np.nan, values == term.level)
        elif term.logged:
            x[:, j] = np.log(values.where(values > 0))
        else:
            x[:, j] = as_numbers(values) - term.origin
    return x


def _read(settings: Settings) -> Table:
    path = Path(settings.file)
    if fold(settings.target) in map(fold, settings.drop):
        raise mistake(f"the target '{settings.target}' is dropped", hint="take it out of --drop")
    if settings.format > 1 and (settings.columns or settings.drop):
        # A column that is no feature may still show that the rows form groups or a series.
        with suppress(Mistake):
            table = read(path, msgspec.structs.replace(settings, columns=[], drop=[]))
            for name in [*settings.columns, *settings.drop]:
                find_column(name, table.frame.columns, Place(settings.file))
            return table
    extra = [name for name in (settings.group, settings.time) if name and fold(name) != NONE]
    columns = [settings.target, *settings.columns, *extra] if settings.columns else []
    return read(path, msgspec.structs.replace(settings, columns=columns))


def _check_rows(count: int, which: str, place: Place) -> None:
    if count < MIN_ROWS:
        hint = "add rows, or fill in the empty cells"
        raise mistake(f"fewer than {MIN_ROWS} rows {which}", place, hint)


def _check_magnitudes(frame: pd.DataFrame, file: str) -> None:
    """Past these sizes, squares leave the range of floating-point numbers."""
    for name, values in frame.select_dtypes("number").items():
        largest = values.abs().max()
        if largest > MAX_MAGNITUDE or 0 < largest < 1 / MAX_MAGNITUDE:
            message = f"column '{name}' reaches {largest:g}, outside the range 1e-100 to 1e100"
            raise mistake(message, Place(file, int(values.abs().idxmax())), "change its unit")


def _rare(values: pd.Series, people: Array) -> set[str]:
    # A column of 0 and 1 is a category in all but name.
    if kind(values) != "category" and values.nunique() != 2:
        return set()
    counts = pd.Series(people, values.index).groupby(values).nunique()
    return set(counts.index[counts < min(MIN_NAMED, people.max() // 2)])


def _terms(
    inputs: pd.DataFrame, logged: list[str], rare: dict[str, set[str]], place: Place
) -> list[Term]:
    terms: list[Term] = []
    for name, values in inputs.items():
        if kind(values) == "category":
            terms += [Term(name, level, rare=level in rare[name]) for level in levels(values)[1:]]
        else:
            origin = float(as_numbers(values).min()) if kind(values) == "date" else 0
            terms.append(Term(name, logged=name in logged, origin=origin, rare=bool(rare[name])))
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
    return terms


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

    def coincidences(part: pd.DataFrame, count: int) -> float:
        agreement = [pairs(part[c].value_counts(dropna=False)) / pairs(len(part)) for c in part]
        return pairs(count) * float(np.prod(agreement))

    by_chance = coincidences(distinct, len(rows))
    # Rows with the same gaps have fewer columns in which to differ.
    gaps = pd.util.hash_pandas_object(rows.isna(), index=False)
    for pattern in gaps[repeated].value_counts().index[:10]:
        if len(part := distinct[gaps[~repeated] == pattern]) > 1:
            by_chance = max(by_chance, coincidences(part, int((gaps == pattern).sum())))
    patterns = len(inputs.drop_duplicates())
    copied = pairs(np.bincount(groups)) > 10 * by_chance and patterns >= max(8, 0.8 * len(distinct))
    return groups if copied else np.arange(len(rows)), rows.index[repeated].tolist()
