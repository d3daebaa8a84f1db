"""Read CSV, TSV, xlsx and ods files as people save them."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from polycop.diagnostics import mistake
from polycop.tables.options import Reading

if TYPE_CHECKING:
    import pandas


def read_table(path: str | PathLike[str], **options: Any) -> "pandas.DataFrame":
    """Columns are floats, dates or text. The options are the fields of `Reading`."""
    # Commands use this package's options and limits, and must not wait for pandas.
    from polycop.tables.reader import read

    try:
        reading = msgspec.convert(options, Reading)
    except msgspec.ValidationError as error:
        hint = "the options are " + ", ".join(Reading.__struct_fields__)
        raise mistake(f"read_table: {error}", hint=hint) from None
    return read(Path(path), reading).frame.reset_index(drop=True)
