"""Find the table in a grid: its header, and what is only written around it."""

import re
from itertools import pairwise
from typing import NamedTuple

from msgspec import msgpack

from polycop.diagnostics import Place, mistake
from polycop.tables.dates import read_date
from polycop.tables.grid import Row
from polycop.tables.numbers import OUT_OF, UNIT, is_number
from polycop.tables.options import Reading
from polycop.tables.text import MISSING, Cell, clean, fold, quoted

_HEAD = 50
_BATCH = 1000


class Layout(NamedTuple):
    header: Row
    body: list[Row]
    #: Lines that hold something, but not data: titles, totals, notes.
    skipped: list[int]


def locate(rows: list[Row], options: Reading, path: str) -> Layout:
    unwanted = set(options.skip_rows)
    written = [row for row in rows if any(clean(cell) for cell in row.cells)]
    kept = [row for row in written if row.line not in unwanted]
    if not kept:
        raise mistake("the file is empty", Place(path), "save or export the table again")
    if options.header_row is None:
        start = _header(kept[:_HEAD], path)
    else:
        lines = [row.line for row in kept]
        if options.header_row not in lines:
            hint = "give --header-row the number of the row that names the columns"
            raise mistake("this row is empty", Place(path, options.header_row), hint)
        start = lines.index(options.header_row)
    header, body = kept[start], kept[start + 1 :]
    if body and _is_units(body[0]):
        del body[0]
    for _ in range(_HEAD):
        if len(body) < 2 or not _is_note(body, header):
            break
        body.pop()
    if not body:
        hint = "a table has a row of column names, then a row for each observation"
        raise mistake("there are no rows under the header", Place(path, header.line), hint)
    used = {header.line, *(row.line for row in body)}
    return Layout(header, body, [row.line for row in written if row.line not in used])


def _column_names(header: Row) -> list[str]:
    """A column with no name is called by its rank, "(3)". A repeated name gets "(2)"."""
    names: dict[str, None] = {}
    for rank, cell in enumerate(header.cells, 1):
        name = stem = clean(cell) or f"({rank})"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def _filled(row: Row) -> list[str]:
    return [clean(cell) for cell in row.cells if fold(cell) not in MISSING]


def _header(head: list[Row], path: str) -> int:
    cells = [_filled(row) for row in head]
    widths = [len(row) for row in cells]
    numeric = [any(map(is_number, row)) for row in cells]
    for at, (row, below) in enumerate(pairwise(head)):
        # pandas and R leave the column of row labels without a name.
        if not clean(row.cells[0]) and clean(below.cells[0]) and widths[at] == widths[at + 1] - 1:
            widths[at] += numeric[at + 1]
    # Words over numbers, wider than what is above them or set apart from it.
    for at in range(len(head) - 1):
        above = max(widths[:at], default=0)
        apart = at > 0 and head[at].line > head[at - 1].line + 1
        wide = widths[at] > above or (apart and widths[at] == above)
        if wide and 2 * widths[at] > max(widths) and not numeric[at] and numeric[at + 1]:
            return at
    at = next((at for at, width in enumerate(widths) if 2 * width > max(widths)), 0)
    # Whole numbers, such as years, can name columns.
    numbers = [cell for cell in cells[at] if is_number(cell)]
    dates = [cell for cell in cells[at] if any(read_date(cell))] if numbers else []
    decimals = sum(not number.isdigit() for number in numbers)
    if len(numbers) + len(dates) == widths[at] or 2 * decimals > widths[at]:
        hint = f"add a row of names, or confirm that this is one with --header-row {head[at].line}"
        raise mistake("the columns have no names", Place(path, head[at].line), hint)
    return at


def _is_units(row: Row) -> bool:
    cells = _filled(row)
    # "Out of" may have a label before it: Scale, /20, /10.
    scales = [cell for cell in cells if re.fullmatch(rf"\(?{OUT_OF}\d+\)?", cell)]
    if scales and len(scales) >= len(cells) - 1:
        return True
    return bool(cells) and all(
        re.fullmatch(rf"\(\D.*\)|\[\D.*\]|[-:]+|{UNIT}", cell) for cell in cells
    )


def _is_note(body: list[Row], header: Row) -> bool:
    """Whether the last row is a lone text, marked as a note or set apart."""
    last = body[-1]
    label = next(fold(cell) for cell in last.cells if clean(cell))
    if len(_filled(last)) != 1 or len(_filled(header)) < 2 or is_number(label):
        return False
    return label.startswith(("```", "# ", "*", "source")) or last.line > body[-2].line + 1


class Columns:
    """The cells under each name, unpacked one column at a time."""

    def __init__(self, header: Row, body: list[Row], path: str) -> None:
        names = _column_names(header)
        self._parts: dict[str, list[bytes]] = {name: [] for name in names}
        for start in range(0, len(body), _BATCH):
            rows = [_fitted(row, len(names), path) for row in body[start : start + _BATCH]]
            for parts, cells in zip(self._parts.values(), zip(*rows, strict=True), strict=True):
                parts.append(msgpack.encode(cells))
        #: A column with neither a name nor a value is not one.
        self.names = [
            name
            for name, title in zip(names, header.cells, strict=True)
            if clean(title) or any(map(clean, set(self[name])))
        ]

    def remove(self, rows: set[int]) -> None:
        """Take rows out, by their rank in the body."""
        for name in self._parts:
            cells = [cell for at, cell in enumerate(self[name]) if at not in rows]
            self._parts[name] = [msgpack.encode(cells)]

    def __getitem__(self, name: str) -> list[Cell]:
        return [cell for part in self._parts[name] for cell in msgpack.decode(part)]


def _fitted(row: Row, width: int, path: str) -> list[Cell]:
    cells = row.cells
    if extra := [cell for cell in cells[width:] if clean(cell)]:
        message = f"this row has more cells than the header's {width}: {quoted(extra[0])}"
        hint = (
            "put quotation marks around a cell that holds the separator, such as a decimal "
            "comma; or use --separator, --header-row or --skip-rows"
        )
        raise mistake(f"{message} is left over", Place(path, row.line), hint)
    return cells[:width] + [""] * (width - len(cells))
