"""Tables that are too wide for the page are tightened or, failing that, cut between columns."""

import copy
from collections.abc import Iterator, Sequence
from typing import Any
from xml.etree.ElementTree import Element

from polycop.document.grid import starting_columns
from polycop.engines.weasyprint.art import is_formula
from polycop.engines.weasyprint.compat import boxes, page_box

#: Layouts of one document. Only a table that is too wide calls for more than one.
MAX_LAYOUTS = 4
#: In pixels: type of 6 points, and that of a table that is cut, 8 points.
SMALLEST_TYPE, WHEN_CUT = 8, 10.6
#: In em, on each side of a tightened cell.
PADDING = 0.3
#: The share of their width that a table's pictures keep at least.
SMALLEST_PICTURE = 0.1


def fit_tables(document: Any, root: Element) -> bool:
    """True if a table has changed, so that the layout must be redone."""
    #: A long table has a box on each of its pages.
    too_wide: dict[Element, list[tuple[Any, float]]] = {}
    for page in document.pages:
        for table, room in _tables(page_box(page)):
            if table and table.border_width() > room + 1:
                too_wide.setdefault(table.element, []).append((table, room))
    for element, parts in too_wide.items():
        table, room = parts[0]
        if _shrink_pictures([part for part, _ in parts], table.border_width() - room):
            continue
        size, count = table.style["font_size"], len(table.column_widths)
        cell = next(one for one in table.descendants() if isinstance(one, boxes.TableCellBox))
        spared = cell.padding_left + cell.padding_right - 2 * PADDING * size
        fitting = size * min(0.99 * room / (table.border_width() - count * spared), 1)
        if fitting >= SMALLEST_TYPE:
            _tighten(element, fitting)
        elif size > SMALLEST_TYPE and fitting > 0.97 * SMALLEST_TYPE:
            _tighten(element, SMALLEST_TYPE)
        else:
            # The looser cells of the parts are the usual ones.
            widths = [width * WHEN_CUT / size for width in table.column_widths]
            _cut(element, _column_blocks(widths, 0.98 * room), root)
    return bool(too_wide)


def _tables(box: Any) -> Iterator[tuple[Any, float]]:
    """Each with the room that it has. Those in columns count, and not those in other tables."""
    for child in box.children:
        if child.is_table_wrapper and child.element.tag == "table":
            yield child.get_wrapped_table(), box.width
        elif isinstance(child, boxes.ParentBox) and not isinstance(child, boxes.LineBox):
            yield from _tables(child)


def _shrink_pictures(parts: list[Any], excess: float) -> bool:
    """False if the table's pictures cannot give up that much."""
    rows = [
        [
            one
            for one in row.descendants()
            if isinstance(one, boxes.ReplacedBox) and not is_formula(one)
        ]
        for part in parts
        for row in part.descendants()
        if isinstance(row, boxes.TableRowBox)
    ]
    widest = max((sum(one.width for one in row) for row in rows), default=0)
    if widest * (1 - SMALLEST_PICTURE) <= excess:
        return False
    for picture in (one for row in rows for one in row):
        width = picture.width * (1 - excess / widest) - 1
        _restyle(picture.element, f"width:{max(width, 1):.1f}px;height:auto")
    return True


def _tighten(table: Element, size: float) -> None:
    _restyle(table, f"font-size:{size:.2f}px")
    for cell in (*table.iter("td"), *table.iter("th")):
        _restyle(cell, f"padding-left:{PADDING}em;padding-right:{PADDING}em")


def _restyle(element: Element, declarations: str) -> None:
    element.set("style", f"{element.get('style', '')};{declarations}")


def _column_blocks(widths: Sequence[float], room: float) -> list[list[int]]:
    """As few as fit, and about equally wide. Each repeats a narrow first column."""
    repeated = [0] if widths[0] < room / 3 and len(widths) > 1 else []

    def blocks(limit: float) -> list[list[int]]:
        made: list[list[int]] = []
        for column in range(len(repeated), len(widths)):
            if not made or sum(widths[one] for one in made[-1]) + widths[column] > limit:
                made.append([*repeated])
            made[-1].append(column)
        return made

    fewest = blocks(room)
    trials = (blocks(room * twentieths / 20) for twentieths in range(10, 20))
    return next((trial for trial in trials if len(trial) == len(fewest)), fewest)


def _cut(table: Element, blocks: list[list[int]], root: Element) -> None:
    parts = [_with_columns(table, block, is_first=not rank) for rank, block in enumerate(blocks)]
    for part in parts:
        _restyle(part, f"font-size:{WHEN_CUT}px")
    if len(parts) == 1:
        # One word is too long for the page.
        _restyle(parts[0], "overflow-wrap:anywhere")
    for figure in (one for one in root.iter("figure") if table in list(one)):
        figure.set("class", figure.get("class", "") + " long")
    tail = table.tail
    table.clear()
    table.tag, table.tail = "div", tail
    table.extend(parts)


def _with_columns(whole: Element, columns: list[int], is_first: bool) -> Element:
    table = copy.deepcopy(whole)
    table.tail = None
    rows = [row for part in table for row in part if row.tag == "tr"]
    spans = [[(_span(cell, "colspan"), _span(cell, "rowspan")) for cell in row] for row in rows]
    for row, starts in zip(rows, starting_columns(spans), strict=True):
        for cell, start in zip(list(row), starts, strict=True):
            kept = sum(start <= column < start + _span(cell, "colspan") for column in columns)
            if not kept:
                row.remove(cell)
            elif "colspan" in cell.attrib:
                cell.set("colspan", str(kept))
            for element in cell.iter() if not is_first and start == 0 else ():
                element.attrib.pop("id", None)
    for part in list(table):
        if part.tag == "colgroup" or (part.tag == "caption" and not is_first):
            table.remove(part)
    if not is_first:
        table.attrib.pop("id", None)
    return table


def _span(cell: Element, name: str) -> int:
    typed = cell.get(name, "").strip()
    return min(max(int(typed), 1), 1000) if typed.isdecimal() else 1
