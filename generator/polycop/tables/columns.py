"""Give each column one type: numbers, dates or text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from polycop.diagnostics import Place, Problem, mistake
from polycop.tables.dates import ORDERS, read_date
from polycop.tables.layout import Columns
from polycop.tables.numbers import MARKS, read_numbers
from polycop.tables.options import Reading
from polycop.tables.text import MISSING, PLACEHOLDERS, Cell, clean, fold, quoted, usual_spellings

_CODE = re.compile(r"[^\W\d_]{0,2}\d+[^\W\d_]{0,2}")


@dataclass(frozen=True)
class Column:
    """Numbers or dates, read under both conventions until the whole table has been seen."""

    name: str
    readings: dict[str, NDArray[Any]]
    proven: frozenset[str]
    #: The rows whose cell is neither of this type nor a gap.
    strays: tuple[int, ...] = ()

    @property
    def holds_numbers(self) -> bool:
        return MARKS[0] in self.readings


@dataclass(frozen=True)
class ColumnTyper:
    path: str
    cells: Columns
    lines: Sequence[int]
    options: Reading

    def study(self, name: str) -> Column | None:
        """None for a column of text."""
        blanked = self._blanked(self.cells[name])
        numbers = read_numbers(blanked)
        if column := self._with_strays(Column(name, numbers.by_mark, numbers.proven), blanked):
            return column
        dates = {cell: read_date(cell) for cell in set(blanked)}
        if not any(any(pair) for pair in dates.values()):
            return None
        both = np.array([dates[cell] for cell in blanked], "datetime64[s]").T
        only = ~np.isnat(both) & np.isnat(both[::-1])
        proven = frozenset(order for order, rows in zip(ORDERS, only, strict=True) if rows.any())
        return self._with_strays(
            Column(name, dict(zip(ORDERS, both, strict=True)), proven), blanked
        )

    def settle(self, column: Column, usual: frozenset[str]) -> NDArray[Any]:
        """Choose a reading: the user's, else the column's own, else that of the other columns."""
        first, second = column.readings.values()
        chosen = self.options.decimal if column.holds_numbers else self.options.dates
        known = {chosen} if chosen else column.proven or usual & column.readings.keys()
        either = np.where(pd.isna(first), second, first)
        if len(known) == 1:
            preferred = column.readings[next(iter(known))]
            return np.where(pd.isna(preferred), either, preferred)
        doubtful = np.flatnonzero(pd.notna(first) & pd.notna(second) & (first != second))
        if doubtful.size:
            at = doubtful[0]
            message = (
                f"{quoted(self.cells[column.name][at])} in column '{column.name}' can be read as "
            )
            if column.holds_numbers:
                message += f"{first[at]:g} or as {second[at]:g}"
                hint = "name the decimal mark: --decimal . or --decimal ,"
            else:
                message += f"{str(first[at])[:10]} or as {str(second[at])[:10]}"
                hint = "give the order: --dates day-first or --dates month-first"
            raise mistake(message, Place(self.path, self.lines[at]), hint)
        return either

    def text(self, name: str) -> tuple[list[str | None], dict[str, str]]:
        """The values, and the spellings that were replaced by a commoner one."""
        cells, missing = self.cells[name], MISSING | self._declared
        cleaned = {cell: clean(cell) for cell in set(cells) if fold(cell) not in missing}
        usual = {}
        if not self.options.keep_case:
            usual = usual_spellings(cleaned[cell] for cell in cells if cell in cleaned)
        values = {cell: usual.get(text, text) for cell, text in cleaned.items()}
        changed = {
            text: other
            for text, other in usual.items()
            if text != other and other not in ("True", "False")
        }
        return [values.get(cell) for cell in cells], changed

    @property
    def _declared(self) -> set[str]:
        return {fold(word) for word in self.options.missing}

    def _blanked(self, cells: Sequence[Cell]) -> list[Cell]:
        """Empty the usual marks of a gap, and the user's, which may be numbers such as -99."""
        gaps: set[Cell] = {"NA", "NaN", "nan"}
        if declared := self._declared:
            gaps |= {cell for cell in set(cells) if fold(cell) in declared}
        return ["" if cell in gaps else cell for cell in cells]

    def _with_strays(self, column: Column, cells: Sequence[Cell]) -> Column | None:
        """None if the type does not suit the column. A few cells that do not suit it are strays."""
        first, second = column.readings.values()
        unread = np.flatnonzero(pd.isna(first) & pd.isna(second)).tolist()
        gaps = MISSING | PLACEHOLDERS | self._declared
        words = {cell for cell in {cells[at] for at in unread} if fold(cell) not in gaps}
        strays = tuple(at for at in unread if cells[at] in words)
        if len(strays) >= len(first) - len(unread) or (strays and _are_codes(cells, strays)):
            return None
        return replace(column, strays=strays)

    def stray_problem(self, column: Column) -> Problem:
        cells, line = self.cells[column.name], self.lines[column.strays[0]]
        words = [*dict.fromkeys(quoted(cells[at]) for at in column.strays)]
        kind = "numbers" if column.holds_numbers else "dates"
        message = f"column '{column.name}' holds {kind}, but {words[0]} is not one"
        missing = " ".join(f"--missing {word}" for word in words[:5])
        ways = [
            f"{missing} if it means no value",
            f"--categorical '{column.name}' if the column holds codes",
            f"--skip-rows {line} if the row is not data",
        ]
        if _CODE.fullmatch(clean(cells[column.strays[0]])):
            ways[:2] = ways[1::-1]
        return Problem(
            message, Place(self.path, line), "correct the cell; or use " + ", ".join(ways)
        )


def _are_codes(cells: Sequence[Cell], strays: Sequence[int]) -> bool:
    """Whether letters among digits are no slip of the finger, as with the departments 2A and 2B."""
    if len(strays) < 2 and not clean(cells[strays[0]]).startswith("0"):
        return False
    texts = {clean(cell) for cell in set(cells) if fold(cell) not in MISSING}
    return all(_CODE.fullmatch(text) for text in texts)
