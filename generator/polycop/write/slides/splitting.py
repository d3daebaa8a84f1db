"""Cut what is too tall for one slide into parts that fit."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import structs

from polycop.document.grid import column_count, header_count, row_groups, with_columns
from polycop.document.layout import stacked
from polycop.document.nodes import (
    Caption,
    Cell,
    Code,
    Columns,
    Division,
    Emphasis,
    Equation,
    Frame,
    Heading,
    InlineCode,
    Link,
    List,
    ListItem,
    Node,
    NumericAnswer,
    Paragraph,
    Plot,
    Printed,
    RawBlock,
    Rule,
    Strong,
    Table,
    Text,
    Title,
    Value,
)
from polycop.write import frames
from polycop.write.slides.metrics import CODE, GAP, SLACK, Metrics, scale_of
from polycop.write.slides.nodes import ContinuedItem, Passage

T = TypeVar("T")
#: In em. With less room than this, cutting would give a slide to every word.
_MIN_ROOM = 3


def split(node: Node, metrics: Metrics, width: float, room: float) -> list[Node]:
    """Parts of the same kind as the node. One that cannot be cut may still be too tall."""

    def fits(part: Node) -> bool:
        return metrics.height(part, width) <= room

    if room < _MIN_ROOM or fits(node):
        return [node]
    match node:
        case Paragraph():
            return _filled(_words(node.children), node.with_children, fits)
        case Code():
            if isinstance(node, Printed):
                node = structs.replace(node, colours=())
            lines = node.text.splitlines(keepends=True)
            return _filled(lines, lambda part: structs.replace(node, text="".join(part)), fits)
        case Cell():
            return _code_then_output(node, metrics, width, room)
        case Frame():
            narrow = frames.narrowed(node, width * SLACK / CODE)
            return [part for one in narrow for part in _frame_rows(one, fits)]
        case Columns():
            return split(Division(node.place, (*stacked(node),)), metrics, width, room)
        case Passage():
            return _children(_with_leads_kept(node), metrics, width, room)
        case Table():
            return _rows(node, metrics, width, room)
        case Heading() | Equation() | Plot() | RawBlock() | NumericAnswer() | Rule():
            return [node]
    return _children(node, metrics, width, room)


def _with_leads_kept(passage: Passage) -> Passage:
    """Each paragraph in one group with what it leads to, so that a cut falls between groups."""
    groups: list[list[Node]] = []
    for node in passage.children:
        if not groups or isinstance(node, Paragraph):
            groups.append([])
        groups[-1].append(node)
    return passage.with_children(Division(one[0].place, (*one,)) for one in groups)


def _words(inlines: Sequence[Node]) -> Iterator[Node]:
    """The same prose in its smallest parts. Each word keeps its emphasis or its link."""
    for node in inlines:
        if isinstance(node, Text | Value | InlineCode):
            parts = re.findall(r"[^ \n]{1,60}[ \n]*|[ \n]+", node.text)
            yield from (structs.replace(node, text=part) for part in parts)
        elif isinstance(node, Emphasis | Strong | Link):
            yield from (node.with_children([word]) for word in _words(node.children))
        else:
            yield node


def _filled(
    units: Iterable[T], whole: Callable[[list[T]], Node], fits: Callable[[Node], bool]
) -> list[Node]:
    parts: list[list[T]] = [[]]
    for unit in units:
        if parts[-1] and not fits(whole([*parts[-1], unit])):
            parts.append([])
        parts[-1].append(unit)
    return [whole(part) for part in parts]


def _code_then_output(cell: Cell, metrics: Metrics, width: float, room: float) -> list[Node]:
    """Brief code stays with the start of its output."""
    code = [cell.code] if cell.code else []
    used = metrics.height(cell.with_children(code), width) + GAP
    is_brief = bool(cell.outputs) and used < room / 3
    left = room - used if is_brief else room
    parts = [part for one in cell.outputs for part in split(one, metrics, width, left)]
    if is_brief:
        return [cell.with_children([*code, parts[0]]), *parts[1:]]
    return [*(part for one in code for part in split(one, metrics, width, room)), *parts]


def _frame_rows(frame: Frame, fits: Callable[[Node], bool]) -> list[Node]:
    def whole(ranks: list[int]) -> Node:
        return frames.with_rows(frame, range(ranks[0], ranks[-1] + 1))

    return _filled(range(len(frame.body)), whole, fits) if frame.body else [frame]


def _balanced(nodes: Sequence[T], heights: Sequence[float], room: float) -> list[list[T]]:
    """As few parts as can be, and about equally full: no last slide with a single row."""

    def parts(limit: float) -> list[list[T]]:
        made: list[list[T]] = []
        used = math.inf
        for node, height in zip(nodes, heights, strict=True):
            if used + height > limit:
                made.append([])
                used = 0
            made[-1].append(node)
            used += height
        return made

    fewest = len(parts(room))
    trials = (parts(room * tenths / 10) for tenths in range(5, 10))
    return next((trial for trial in trials if len(trial) == fewest), parts(room))


def _rows(table: Table, metrics: Metrics, width: float, room: float) -> list[Node]:
    """Each part repeats the header. A table that is too wide is cut between columns first."""
    scale, count, columns = scale_of(table), header_count(table), column_count(table)
    heights = metrics.rows(table, width / scale)
    if math.inf in heights and columns > 2:
        middle = (columns + 1) // 2
        halves = (
            with_columns(table, [0, *cut]) for cut in (range(1, middle), range(middle, columns))
        )
        return [part for half in halves for part in split(half, metrics, width, room)]
    groups = [slice(one.start, one.stop) for one in row_groups(table) if one.start >= count]
    left = (room - GAP) / scale - sum(heights[:count]) - 0.2
    parts = _balanced(groups, [sum(heights[group]) for group in groups], left)
    rows = table.children
    cut = (rows[:count] + rows[part[0].start : part[-1].stop] for part in parts)
    return [table.with_children(one) for one in cut] or [table]


def _children(node: Node, metrics: Metrics, width: float, room: float) -> list[Node]:
    """Each part repeats the title, and a short caption."""
    inner = metrics.inside(node, width)
    room = (room - metrics.shell(node, width)) / scale_of(node)
    kept: list[Node] = [one for one in node.children if isinstance(one, Title)]
    if (caption := node.child(Caption)) and (tall := metrics.height(caption, inner)) < room / 4:
        kept, room = [*kept, caption], room - tall
    rest = node.without(*map(type, kept))
    pieces = [piece for child in rest for piece in split(child, metrics, inner, room)]
    groups = _balanced(pieces, [metrics.height(piece, inner) for piece in pieces], room)
    return list(_continued([node.with_children([*kept, *group]) for group in groups])) or [node]


def _continued(parts: list[Node]) -> Iterator[Node]:
    """A list goes on counting where it stopped, and an item has its marker once."""
    count = 0
    for index, part in enumerate(parts):
        if index and isinstance(part, ListItem):
            part = ContinuedItem(part.place, part.children)
        elif isinstance(part, List) and part.start is not None:
            is_resumed = isinstance(part.children[0], ContinuedItem)
            part = structs.replace(part, start=part.start + count - is_resumed)
            count += len(part.without(ContinuedItem))
        yield part
