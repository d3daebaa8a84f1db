"""The largest table that is read."""

from pathlib import Path

from polycop.diagnostics import Mistake, Place, mistake

MAX_MEGABYTES = 250
MAX_UNZIPPED_MEGABYTES = 1000
MAX_ROWS = 500_000
MAX_COLUMNS = 5_000
MAX_CELLS = 10_000_000


def check_file(path: Path) -> None:
    if path.stat().st_size > MAX_MEGABYTES * 10**6:
        raise _too_large(path, f"{MAX_MEGABYTES} MB")


def check_unzipped(path: Path, size: int) -> None:
    if size > MAX_UNZIPPED_MEGABYTES * 10**6:
        raise _too_large(path, f"{MAX_UNZIPPED_MEGABYTES:,} MB once unzipped")


def check_shape(path: Path, rows: int, columns: int) -> None:
    """`rows` includes the header, which is not counted."""
    limits = {"rows": MAX_ROWS, "columns": MAX_COLUMNS, "cells": MAX_CELLS}
    sizes = (rows - 1, columns, (rows - 1) * columns)
    for size, (unit, limit) in zip(sizes, limits.items(), strict=True):
        if size > limit:
            raise _too_large(path, f"{limit:,} {unit}")


def _too_large(path: Path, limit: str) -> Mistake:
    hint = "keep the columns that you need, or a random sample of the rows"
    return mistake(f"the table is over the limit of {limit}", Place(path.as_posix()), hint)
