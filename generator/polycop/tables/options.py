"""What settles a table that could be read in two ways."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct


class Reading(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    encoding: str = "utf-8"
    separator: str | None = None
    sheet: str | None = None
    decimal: Literal[".", ","] | None = None
    dates: Literal["day-first", "month-first"] | None = None
    #: Rows are numbered from 1, as an editor or a spreadsheet shows them.
    header_row: int | None = None
    skip_rows: Sequence[int] = ()
    #: Rows that are observations, though they look like a summary or a scale.
    keep_rows: Sequence[int] | Literal["all"] = ()
    #: Further words that mean "no value".
    missing: Sequence[str] = ()
    #: The only columns to read, if any are named.
    columns: Sequence[str] = ()
    drop: Sequence[str] = ()
    #: Columns read as text, even if they hold numbers.
    categorical: Sequence[str] = ()
    keep_case: bool = False
