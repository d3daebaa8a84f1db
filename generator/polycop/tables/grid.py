"""A file as numbered rows of cells."""

import csv
import io
import re
import zipfile
from collections import Counter
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from msgspec import msgpack
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from polycop.diagnostics import Place, mistake, suggest
from polycop.tables.hidden_rows import hidden_rows
from polycop.tables.limits import check_file, check_shape, check_unzipped
from polycop.tables.options import Reading
from polycop.tables.text import Cell, matching

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


class Row(NamedTuple):
    line: int
    #: Millions of separate strings would take five times the memory.
    packed: bytes

    @property
    def cells(self) -> list[Cell]:
        cells: list[Cell] = msgpack.decode(self.packed)
        return cells


class Grid(NamedTuple):
    rows: list[Row]
    sheet: str | None = None
    separator: str | None = None
    #: The lines that a workbook hides.
    hidden: tuple[int, ...] = ()


def load(path: Path, options: Reading) -> Grid:
    try:
        check_file(path)
        if path.suffix.lower() in WORKBOOKS:
            return _workbook(path, options)
        return _delimited(path, options)
    except OSError as error:
        message = f"cannot read {path.as_posix()}: {error.strerror or error}"
        raise mistake(message, hint="check the file's name and permissions") from None


def _text(path: Path, encoding: str) -> str:
    hint = (
        "save it as CSV UTF-8, or name its encoding: --encoding cp1252 (Western European "
        "Windows), --encoding cp1251 (Cyrillic Windows) or --encoding utf-16 (Unicode text)"
    )
    message = f"the file is not {encoding.upper()} text"
    try:
        text = path.read_text(encoding).removeprefix("\ufeff")
    except UnicodeError as error:
        line = getattr(error, "object", b"")[: getattr(error, "start", 0)].count(b"\n") + 1
        raise mistake(message, Place(path.as_posix(), line), hint) from None
    except LookupError:
        raise mistake(f"there is no encoding '{encoding}'", hint=hint) from None
    if "\0" in text[:1000].partition("\n")[0]:
        raise mistake(message, Place(path.as_posix()), hint)
    return text


def _delimited(path: Path, options: Reading) -> Grid:
    text = _text(path, options.encoding)
    declared = re.match(r'"?sep=(.)"?\n', text)
    if declared:
        text = text[declared.end() - 1 :]
    chosen = {"tab": "\t", "\\t": "\t"}.get(options.separator or "", options.separator)
    separator = chosen or (declared[1] if declared else _separator(text))
    if len(separator) != 1 or separator in '"\r\n':
        raise mistake(f"'{separator}' cannot separate cells", hint="give one character, or tab")
    if '"' not in text:
        # Counting is far quicker than parsing, and exact when nothing is quoted.
        lines = text.rstrip(separator + "\n ").count("\n") + 1
        check_shape(path, lines, text.count(separator) // lines + 1)
    # Strict parsing finds a quote left open, but refuses a space after a closing one.
    if '" ' in text:
        text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    source = (line[0] for line in re.finditer(r".*\n|.+", text))
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line, width = 1, 0
    try:
        for cells in reader:
            rows.append(Row(line, msgpack.encode(cells)))
            line, width = reader.line_num + 1, max(width, len(cells))
            if len(rows) % 1000 == 1:
                check_shape(path, len(rows), width)
    except csv.Error as error:
        hint = 'close the quotation mark, and write "" for one inside a quoted cell'
        message = f"this row's quotation marks do not pair up ({error})"
        raise mistake(message, Place(path.as_posix(), line), hint) from None
    check_shape(path, len(rows), width)
    return Grid(rows, separator=separator)


def _separator(text: str) -> str:
    """The sign that cuts the most lines into the same number of cells."""

    def regular_lines(separator: str) -> int:
        source = io.StringIO(text[:120_000])
        rows = islice(csv.reader(source, delimiter=separator, skipinitialspace=True), 200)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    # A tie goes to the sign less likely to be inside a cell.
    return max("\t;,|", key=regular_lines)


def _workbook(path: Path, options: Reading) -> Grid:
    # Opened from Python, so that a lesson's cache sees the file.
    with path.open("rb") as file:
        try:
            if zipfile.is_zipfile(file):
                check_unzipped(path, sum(p.file_size for p in zipfile.ZipFile(file).infolist()))
            file.seek(0)
            name, rows = _sheet(path, CalamineWorkbook.from_filelike(file), options.sheet)
            is_zipped = rows and zipfile.is_zipfile(file)
            hidden = hidden_rows(zipfile.ZipFile(file), name, rows[-1].line) if is_zipped else []
        except (CalamineError, zipfile.BadZipFile) as error:
            hint = "save it again as xlsx, ods or CSV, with no password and no stray cell far away"
            message = f"the file is not a readable workbook ({error})"
            raise mistake(message, Place(path.as_posix()), hint) from None
    return Grid(rows, sheet=name, hidden=tuple(hidden))


def _sheet(path: Path, book: CalamineWorkbook, wanted: str | None) -> tuple[str, list[Row]]:
    if wanted is not None:
        if (name := matching(wanted, book.sheet_names)) is None:
            raise mistake(f"there is no sheet '{wanted}'", hint=suggest(wanted, book.sheet_names))
        return name, _rows(path, book, name)
    shown = (s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible)
    sheets = {name: _rows(path, book, name) for name in shown}
    # Notes and lists of variables are told from data by having one column, or no numbers.
    tables = [name for name, rows in sheets.items() if len(rows) > 1 and len(rows[0].cells) > 1]
    numeric = [
        name
        for name in tables
        if sum(any(isinstance(c, float) for c in row.cells) for row in sheets[name][:200]) > 1
    ]
    names = numeric or tables or [name for name in sheets if sheets[name]]
    if len(names) > 1:
        message = "several sheets hold a table: " + ", ".join(f"'{name}'" for name in names)
        raise mistake(message, Place(path.as_posix()), f"choose one, as in --sheet '{names[0]}'")
    return (names[0], sheets[names[0]]) if names else ("", [])


def _rows(path: Path, book: CalamineWorkbook, name: str) -> list[Row]:
    sheet = book.get_sheet_by_name(name, load_merged_cells=False)
    if sheet.start is None:
        return []
    check_shape(path, sheet.height, sheet.width)
    return [
        Row(line, msgpack.encode([_cell(value) for value in values]))
        for line, values in enumerate(sheet.to_python(), sheet.start[0] + 1)
    ]


def _cell(value: object) -> Cell:
    if isinstance(value, str | float):
        return value
    return float(value) if type(value) is int else str(value)
