"""A table whose cells may span several places, as a rectangular grid."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.cells import FrameCell, Grid
from polycop.document.nodes import Frame

#: A cell, with how many rows and columns it spans.
Spanning = tuple[FrameCell, int, int]
Rows = Sequence[Sequence[Spanning]]


def frame(
    place: Place, head: Rows, body: Rows, caption: str = "", shape: tuple[int, int] | None = None
) -> Iterator[Frame]:
    """Nothing for a table with no cell."""
    sections = [_placed(head), _placed(body)]
    if width := max((max(row, default=-1) + 1 for rows in sections for row in rows), default=0):
        top, rest = (_filled(rows, width) for rows in sections)
        yield Frame(place, _compact(top), rest, caption, shape)


def _compact(head: Grid) -> Grid:
    """pandas gives the index's names a row of their own, though there is room in the one above."""
    if len(head) < 2:
        return head
    *others, above, names = head
    count = max((rank + 1 for rank, cell in enumerate(names) if cell.text), default=0)
    if count == len(names) or any(cell.text for cell in above[:count]):
        return head
    return (*others, (*names[:count], *above[count:]))


def _placed(rows: Rows) -> list[dict[int, FrameCell]]:
    grid: list[dict[int, FrameCell]] = [{} for _ in rows]
    for top, row in enumerate(rows):
        left = 0
        for cell, height, width in row:
            while left in grid[top]:
                left += 1
            for places in grid[top : top + height] if height > 1 or width > 1 else ():
                places[left] = structs.replace(cell, text="", joins="above")
                beside = structs.replace(cell, text="", joins="left")
                places.update(dict.fromkeys(range(left + 1, left + width), beside))
            grid[top][left] = cell
    return grid


def _filled(rows: list[dict[int, FrameCell]], width: int) -> Grid:
    empty = FrameCell()
    return tuple(tuple(row.get(column, empty) for column in range(width)) for row in rows)
