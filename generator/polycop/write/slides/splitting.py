"""Cut what is too tall for one slide into parts that fit."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from msgspec import structs

from polycop.document.tree import Node
from polycop.write.slides.ruler import GAP, SCALES, Ruler
from polycop.write.slides.sentences import sentences, words

T = TypeVar("T")
#: In em. With less room than this, cutting would give a slide to every word.
_CRAMPED = 3


def split(node: Node, ruler: Ruler, width: float, room: float) -> list[Node]:
    """Parts of the same kind as the node. One that cannot be cut may still be too tall."""

    def fits(part: Node) -> bool:
        return ruler.height(part, width) <= room

    if room < _CRAMPED or fits(node):
        return [node]
    match node.kind:
        case "paragraph" | "belief":
            runs = [
                piece
                for run in sentences(node.children)
                for piece in ([run] if fits(node.holding(run)) else zip(words(run)))
            ]
            return _filled(runs, lambda part: node.holding(n for run in part for n in run), fits)
        case "code":
            lines = node.text.splitlines(keepends=True)
            return _filled(lines, lambda part: structs.replace(node, text="".join(part)), fits)
        case "recipe":
            code = Node("code", node.place, text=node.text, attrs={"language": "python"})
            output = Node("code", node.place, text=node.attrs["output"], classes=("output",))
            return [p for one in (code, output) if one.text for p in split(one, ruler, width, room)]
        case "grid":
            return _rows(node, ruler, width, room)
        case "heading" | "equation" | "plot" | "html" | "answer" | "rule":
            return [node]
    return _children(node, ruler, width, room)


def _filled(
    units: Iterable[T], whole: Callable[[list[T]], Node], fits: Callable[[Node], bool]
) -> list[Node]:
    parts: list[list[T]] = [[]]
    for unit in units:
        if parts[-1] and not fits(whole([*parts[-1], unit])):
            parts.append([])
        parts[-1].append(unit)
    return [whole(part) for part in parts]


def _shared_out(nodes: Sequence[Node], heights: Sequence[float], room: float) -> list[list[Node]]:
    """As few parts as can be, and about equally full: no last slide with a single row."""

    def parts(limit: float) -> list[list[Node]]:
        made: list[list[Node]] = []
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


def _rows(grid: Node, ruler: Ruler, width: float, room: float) -> list[Node]:
    """Each part repeats the header. A table that is too wide is cut between columns first."""
    scale, (head, *rows) = SCALES["grid"], grid.children
    top, *heights = ruler.rows(grid, width / scale)
    if top == math.inf and len(head.children) > 2:
        middle = (len(head.children) + 1) // 2
        halves = (
            grid.holding(r.holding([r.children[0], *r.children[cut]]) for r in grid.children)
            for cut in (slice(1, middle), slice(middle, None))
        )
        return [part for half in halves for part in split(half, ruler, width, room)]
    parts = _shared_out(rows, heights, (room - GAP) / scale - top - 0.2)
    return [grid.holding([head, *part]) for part in parts] or [grid]


def _children(node: Node, ruler: Ruler, width: float, room: float) -> list[Node]:
    """Each part repeats the title, and a short caption."""
    inner = ruler.inside(node, width)
    room = (room - ruler.shell(node, width)) / SCALES.get(node.kind, 1)
    kept = [one for one in node.children if one.kind == "title"]
    if (caption := node.child("caption")) and (tall := ruler.height(caption, inner)) < room / 4:
        kept, room = [*kept, caption], room - tall
    rest = node.without(*(one.kind for one in kept))
    pieces = [piece for child in rest for piece in split(child, ruler, inner, room)]
    groups = _shared_out(pieces, [ruler.height(piece, inner) for piece in pieces], room)
    return list(_continued(node, [node.holding([*kept, *group]) for group in groups])) or [node]


def _continued(whole: Node, parts: list[Node]) -> Iterator[Node]:
    """A list goes on counting where it stopped, and an item has its marker once."""
    count = 0
    for index, part in enumerate(parts):
        attrs = part.attrs | ({"continued": "true"} if index else {})
        if whole.kind == "listing" and "start" in attrs:
            resumed = "continued" in part.children[0].attrs
            attrs["start"] = str(int(whole.attrs["start"]) + count - resumed)
            count += sum("continued" not in item.attrs for item in part.children)
        yield structs.replace(part, attrs=attrs)
