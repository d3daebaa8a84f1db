"""What slides show of a cell."""

import re
from collections.abc import Iterator, Sequence

from msgspec import structs

from polycop.document.nodes import Cell, Node, Omitted, Printed, Title
from polycop.document.visibility import CLASSROOM, visible_to
from polycop.write.outputs import abridged
from polycop.write.slides.metrics import is_picture
from polycop.write.slides.nodes import CellInContext

#: In lines. Longer code is left out, and longer output is abridged.
SHORT_CODE, SHORT_OUTPUT = 20, 40
#: In lines: code that leaves a figure on the same slide enough room.
BRIEF_CODE = 3
_IMPORTS = re.compile(
    r"\A(?:(?:(?:import |from \S+ import )(?:[^(\n]*|[^(\n]*\([^)]*\).*)|%matplotlib.*)(?:\n+|\Z))+"
)


def cell_excerpt(cell: Cell, lead: Sequence[Node]) -> Node | None:
    """Short code without its imports, and its output. Of long code, only the figures."""
    if cell.code and cell.code.text.count("\n") >= SHORT_CODE:
        cell = cell.with_children(one for one in cell.outputs if _has_picture(one) or one.number)
    cell = _trimmed(cell)
    return CellInContext(cell.place, (*lead, cell)) if cell.children else None


def named_cell(node: Node) -> tuple[Node]:
    """For `rewrite`, on a written slide: a cell keeps its code, however long."""
    return (_trimmed(visible_to(CLASSROOM, node)) if isinstance(node, Cell) else node,)


def _trimmed(cell: Cell) -> Cell:
    code, outputs = cell.code, [one for one in cell.outputs if not _is_aside(one)]
    shown: list[Node] = []
    if code and cell.options.code_fold != "true" and (text := _IMPORTS.sub("", code.text)):
        shown.append(structs.replace(code, text=text))
    if not cell.recipe:
        outputs = [part for one in outputs for part in abridged(one, SHORT_OUTPUT, 12)]
    return cell.with_children([*shown, *outputs])


def apart(node: Node) -> Iterator[Node]:
    """Each figure of a cell has a slide to itself, unless its code is brief."""
    if not isinstance(node, CellInContext) or not isinstance(cell := node.children[-1], Cell):
        yield node
        return
    pictures = [one for one in cell.children if _has_picture(one)]
    rest = [one for one in cell.without(Title) if not _has_picture(one)]
    is_brief = not rest or (rest == [cell.code] and cell.source.text.count("\n") < BRIEF_CODE)
    first = pictures[:1] if is_brief else []
    if rest or first:
        yield node.with_children([*node.children[:-1], cell.with_children([*rest, *first])])
    yield from pictures[len(first) :]


def _has_picture(node: Node) -> bool:
    return any(map(is_picture, node.walk()))


def _is_aside(node: Node) -> bool:
    is_warning = isinstance(node, Printed) and node.kind in ("stderr", "warning")
    return is_warning or (isinstance(node, Omitted) and node.reason == "install")
