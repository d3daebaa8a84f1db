"""From a file to a data frame, with a record of what was not taken as data."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from polycop.diagnostics import Mistake, Place, mistake, suggest
from polycop.tables.columns import Column, ColumnTyper
from polycop.tables.grid import load
from polycop.tables.layout import Columns, locate
from polycop.tables.options import Reading
from polycop.tables.row_forms import describe_rows
from polycop.tables.summaries import find_summaries
from polycop.tables.text import matching
from polycop.tables.total_levels import total_rows


@dataclass(frozen=True)
class Table:
    #: Indexed by line in the file. Columns are floats, dates or text.
    frame: pd.DataFrame
    sheet: str | None
    #: Lines that hold something, but not data: titles, totals, notes.
    skipped: list[int]
    #: Columns that the options left out.
    unread: list[str]
    #: By column, the spellings that were replaced by a commoner one.
    respelt: dict[str, dict[str, str]]
    #: Lines that the workbook hides, and that were read like the others.
    hidden: list[int]
    #: The skipped lines that were told by their values: averages, totals, scales, weights.
    summaries: list[int]


def read(path: Path, options: Reading) -> Table:
    rows, sheet, separator, hidden = load(path, options)
    header, body, skipped = locate(rows, options, path.as_posix())
    place, lines = Place(path.as_posix(), header.line), [row.line for row in body]
    cells = Columns(header, body, place.path)
    del rows, body
    wanted, dropped, textual = (
        {find_column(name, cells.names, place) for name in names}
        for names in (options.columns, options.drop, options.categorical)
    )
    names = [name for name in cells.names if name not in dropped and (name in wanted or not wanted)]

    typer = ColumnTyper(place.path, cells, lines, options)
    typed = {name: typer.study(name) for name in names if name not in textual}
    summaries = set() if options.keep_rows == "all" else _summary_rows(typer, typed)
    summary_lines = sorted(lines[at] for at in summaries)
    if summaries:
        skipped = sorted([*skipped, *summary_lines])
        lines = [line for at, line in enumerate(lines) if at not in summaries]
        cells.remove(summaries)
        typer = ColumnTyper(place.path, cells, lines, options)
        typed = {name: typer.study(name) for name in typed}
    measured = [column for column in typed.values() if column]
    if problems := [typer.stray_problem(column) for column in measured if column.strays]:
        raise Mistake(*problems)
    usual = frozenset[str]().union(*(column.proven for column in measured))
    if separator == "," and "." not in usual:
        # Where commas only separate cells, 1.234 has a decimal point.
        numbers = (cell for one in measured if one.holds_numbers for cell in cells[one.name])
        usual |= set() if any("," in str(cell) for cell in numbers) else {"."}
    values: dict[str, Any] = {}
    respelt = {}
    for name in names:
        if column := typed.get(name):
            values[name] = typer.settle(column, usual)
        else:
            texts, respelt[name] = typer.text(name)
            values[name] = pd.array(texts, dtype="str")
    frame = pd.DataFrame(values, index=lines)
    unread = [name for name in cells.names if name not in values]
    respelt = {name: spellings for name, spellings in respelt.items() if spellings}
    hidden_lines = sorted(set(hidden) & set(lines))
    return Table(frame, sheet, skipped, unread, respelt, hidden_lines, summary_lines)


def find_column(name: str, known: Iterable[str], place: Place) -> str:
    names = list(known)
    if (found := matching(name, names)) is None:
        raise mistake(f"there is no column '{name}'", place, suggest(name, names))
    return found


def _summary_rows(typer: ColumnTyper, typed: dict[str, Column | None]) -> set[int]:
    """The rank of each row that sums up the others, or gives their scale."""
    numbers = {}
    for name, column in typed.items():
        if column and column.holds_numbers:
            point, comma = column.readings.values()
            prefers_comma = (typer.options.decimal or "".join(column.proven)) == ","
            first, second = (comma, point) if prefers_comma else (point, comma)
            numbers[name] = np.where(np.isnan(first), second, first)
    found, doubtful = find_summaries(describe_rows(typer.cells, numbers, typer.lines))
    kept = set(typer.options.keep_rows)
    for at, likeness in doubtful.items():
        if (line := typer.lines[at]) not in kept:
            hint = (
                f"use --skip-rows {line} if it is not an observation, --keep-rows {line} if it is"
            )
            raise mistake(f"this row may be {likeness}", Place(typer.path, line), hint)
    totals = total_rows(typer.cells, numbers)
    return {at for at in {*found, *totals} if typer.lines[at] not in kept}
