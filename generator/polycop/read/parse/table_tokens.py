"""The tokens of a pipe table, for the tables that are typed in other ways."""

from collections.abc import Sequence

from markdown_it.rules_block import StateBlock
from msgspec import Struct

#: Past these, a table is left as it was typed.
MAX_LINES, MAX_SPAN = 5_000, 100
#: The key of a row's `meta` that says that it was not typed with bars.
IS_CONVERTED = "converted"


class TypedCell(Struct):
    """A cell, with its Markdown."""

    line: int
    text: str = ""
    is_header: bool = False
    alignment: str = ""
    colspan: int = 1
    rowspan: int = 1


def push_table(
    state: StateBlock, rows: Sequence[Sequence[TypedCell]], start: int, end: int
) -> None:
    state.push("table_open", "table", 1).map = [start, end]
    for rank, row in enumerate(rows):
        state.push("tr_open", "tr", 1).meta[IS_CONVERTED] = True
        for cell in row:
            tag = "th" if cell.is_header else "td"
            first, last = ("th_open", "th_close") if cell.is_header else ("td_open", "td_close")
            opening = state.push(first, tag, 1)
            opening.map = [cell.line, cell.line + 1]
            usual = "center" if cell.is_header and cell.colspan > 1 else ""
            opening.attrs = {
                "style": f"text-align:{cell.alignment or usual}",
                "colspan": cell.colspan,
                "rowspan": min(cell.rowspan, len(rows) - rank),
            }
            push_inline(state, cell)
            state.push(last, tag, -1)
        state.push("tr_close", "tr", -1)
    state.push("table_close", "table", -1)
    state.line = end


def push_inline(state: StateBlock, cell: TypedCell) -> None:
    inline = state.push("inline", "", 0)
    inline.content, inline.map, inline.children = cell.text, [cell.line, cell.line + 1], []
