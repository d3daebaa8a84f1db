"""Where the cells of a table lie, when some span several rows or columns."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import structs

from polycop.document.nodes import Table, TableCell, TableRow


def placed_cells(table: Table) -> list[tuple[int, int, TableCell]]:
    """Each cell, after the row and the column at which it starts."""
    rows = [row.cells for row in table.rows]
    starts = starting_columns([[(cell.colspan, cell.rowspan) for cell in row] for row in rows])
    return [
        (rank, column, cell)
        for rank, (row, columns) in enumerate(zip(rows, starts, strict=True))
        for cell, column in zip(row, columns, strict=True)
    ]


def starting_columns(spans: Sequence[Sequence[tuple[int, int]]]) -> Iterator[list[int]]:
    """For each row, from the number of columns and of rows that each of its cells takes."""
    #: For each column, the first row that no cell above reaches into.
    free_from: dict[int, int] = {}
    for rank, row in enumerate(spans):
        starts, column = [], 0
        for across, down in row:
            while free_from.get(column, 0) > rank:
                column += 1
            starts.append(column)
            free_from |= dict.fromkeys(range(column, column + across), rank + down)
            column += across
        yield starts


def column_count(table: Table) -> int:
    return max((column + cell.colspan for _, column, cell in placed_cells(table)), default=0)


def is_merged(table: Table) -> bool:
    return any(cell.colspan * cell.rowspan > 1 for row in table.rows for cell in row.cells)


def row_groups(table: Table) -> list[range]:
    """The runs of rows that no cell reaches out of, between which the table may be cut."""
    groups, start, end = [], 0, 0
    for rank, row in enumerate(rows := table.rows):
        end = max(end, rank + max((cell.rowspan for cell in row.cells), default=1))
        if rank + 1 >= min(end, len(rows)):
            groups.append(range(start, start := rank + 1))
    return groups


def header_count(table: Table) -> int:
    """How many rows at the top hold nothing but headers."""
    rows, count = table.rows, 0
    for group in row_groups(table):
        if not all(cell.is_header for rank in group for cell in rows[rank].cells):
            break
        count = group.stop
    return count


def with_columns(table: Table, columns: Collection[int]) -> Table:
    """These columns alone. A merged cell keeps the part of it that lies in them."""
    rows: list[list[TableCell]] = [[] for _ in table.rows]
    for rank, column, cell in placed_cells(table):
        if span := sum(one in columns for one in range(column, column + cell.colspan)):
            rows[rank].append(structs.replace(cell, colspan=span))
    return table.with_children(map(TableRow.with_children, table.rows, rows))
