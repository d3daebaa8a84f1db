"""A data frame as an HTML table, cut between its columns where a page is too narrow for it."""

import re
from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from polycop.document.cells import FrameCell, Grid
from polycop.document.nodes import Frame

#: In em: a generous width for a character, the padding of a cell, and the widest column. Longer
#: text takes several lines.
LETTER, PADDING, WIDEST = 0.54, 1.1, 18.0
_NUMBER = re.compile(
    r"[-+−<>(\[$€£ ]*(?:[\d.,' \u00a0]*\d\.?(?:e[-+]?\d+)?|inf)[%)\]$€ *]*"
    r"|nan|<?na[t>]?|none|\.\.\.|…|",
    re.IGNORECASE,
)
_PLAIN = re.compile(r"[\d.,-]*")


def index_width(frame: Frame) -> int:
    """How many columns at the left hold the labels of the rows."""
    columns = enumerate(zip(*frame.body, strict=True))
    return next((rank for rank, cells in columns if not all(c.is_header for c in cells)), 0)


def column_widths(frame: Frame) -> list[float]:
    """In em. A heading that spans several columns counts for none of them."""
    rows = (*frame.head, *frame.body)
    lengths = [
        [0 if _span(row, at) > 1 else len(c.text) for at, c in enumerate(row)] for row in rows
    ]
    return [min(max(one) * LETTER, WIDEST) + PADDING for one in zip(*lengths, strict=True)]


def narrowed(frame: Frame, room: float) -> list[Frame]:
    """Parts no wider than `room` em, about equally wide, which each repeat the index."""
    widths, index = column_widths(frame), index_width(frame)
    if sum(widths) <= room:
        return [frame]
    index = index if sum(widths[:index]) <= room / 2 else 0
    room -= sum(widths[:index])

    def cut(limit: float) -> list[list[int]]:
        parts: list[list[int]] = []
        for column in range(index, len(widths)):
            if not parts or sum(widths[one] for one in parts[-1]) + widths[column] > limit:
                parts.append([])
            parts[-1].append(column)
        return parts

    fewest = len(cut(room))
    trials = (cut(room * twentieths / 20) for twentieths in range(10, 21))
    parts = next(trial for trial in trials if len(trial) == fewest)
    return [
        Frame(
            frame.place,
            _columns(frame.head, [*range(index), *part]),
            _columns(frame.body, [*range(index), *part]),
            frame.caption if part is parts[0] else "",
            frame.shape if part is parts[-1] else None,
        )
        for part in parts
    ]


def _columns(grid: Grid, kept: Sequence[int]) -> Grid:
    """A heading is repeated over the rest of its columns."""

    def cell(row: Sequence[FrameCell], column: int) -> FrameCell:
        if column - 1 not in kept:
            while column and row[column].joins == "left":
                column -= 1
        return row[column]

    return tuple(tuple(cell(row, column) for column in kept) for row in grid)


def with_rows(frame: Frame, rows: range) -> Frame:
    """A label is repeated beside the rest of its rows."""

    def labelled(column: int) -> FrameCell:
        above = (frame.body[rank][column] for rank in range(rows.start, -1, -1))
        return next(cell for cell in above if cell.joins != "above")

    first = tuple(map(labelled, range(len(frame.body[rows.start]))))
    shape = frame.shape if rows.stop == len(frame.body) else None
    return structs.replace(
        frame, body=(first, *frame.body[rows.start + 1 : rows.stop]), shape=shape
    )


def table_html(
    frame: Frame, text: Callable[[str], str], attributes: str = "", cell_style: str = ""
) -> str:
    """`text` escapes. `cell_style` is for a medium with no stylesheet of ours."""
    index = index_width(frame)
    numeric = [
        rank >= index and all(_is_number(cell.text) for cell in column)
        for rank, column in enumerate(zip(*(frame.body or frame.head), strict=True))
    ]

    def cells(row: Sequence[FrameCell], scope: str) -> Iterator[str]:
        for column, cell in enumerate(row):
            if cell.joins == "left" and column:
                continue
            span = _span(row, column)
            side = "center" if span > 1 and scope == "col" and cell.text else ""
            side = side or ("right" if numeric[column] else "")
            tag = "th" if cell.is_header and cell.text else "td"
            own = f' scope="{scope}"' if tag == "th" else ""
            own += f' colspan="{span}"' if span > 1 else ""
            style = _style(cell)
            if cell_style:
                style += f"{cell_style}text-align:{side or 'left'}"
            elif side:
                own += f' class="{side}"'
            own += f' style="{style}"' if style else ""
            words = cell.text if _PLAIN.fullmatch(cell.text) else text(cell.text)
            yield f"<{tag}{own}>{words}</{tag}>"

    def section(tag: str, rows: Grid, scope: str) -> str:
        lines = (
            ('<tr class="same">' if row[0].joins == "above" else "<tr>")
            + "".join(cells(row, scope))
            + "</tr>"
            for row in rows
        )
        return f"<{tag}>{''.join(lines)}</{tag}>" if rows else ""

    caption = f"<caption>{text(frame.caption)}</caption>" if frame.caption else ""
    # PDF/UA wants a body wherever there is a head.
    head = section("thead" if frame.body else "tbody", frame.head, "col")
    body = section("tbody", frame.body, "row")
    return f"<table{attributes}>{caption}{head}{body}</table>"


def _is_number(text: str) -> bool:
    """A number is never broken over two lines, so a very long one counts as text."""
    return len(text) * LETTER <= WIDEST and bool(_NUMBER.fullmatch(text))


def _span(row: Sequence[FrameCell], column: int) -> int:
    end = column + 1
    while end < len(row) and row[end].joins == "left" and row[column].joins != "left":
        end += 1
    return end - column


def _style(cell: FrameCell) -> str:
    """The colours were chosen for a white page, so a cell with either gets both."""
    style = "font-weight:600;" if cell.is_bold else ""
    if cell.colour or cell.background:
        style += f"color:{cell.colour or '#000'};background:{cell.background or '#fff'};"
    return style
