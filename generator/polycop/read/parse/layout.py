"""The ::: blocks that only place others: columns, tabs, the margin and plain groups."""

import json
import math
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, get_args

from msgspec import Struct, structs

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.blocks import Mark
from polycop.document.layout import apart, in_rows, packed, row
from polycop.document.nodes import (
    Column,
    Columns,
    Division,
    Heading,
    Layout,
    List,
    Node,
    Tab,
    Tabs,
    Title,
)
from polycop.document.slides import WrittenSlide, is_typed_pause
from polycop.read.parse.attributes import Attributes
from polycop.read.parse.looks import read_style, share

MAX_COLUMNS = 12
MARGIN = ("margin", "column-margin", "aside")
GRID_SETTINGS = ("columns", "layout-ncol", "layout-nrow", "layout")
#: They adjust a look that is the course's here.
IGNORED_SETTINGS = ("layout-valign", "layout-align", "fig-align", "fig-pos", "fig-env", "group")
Role = Literal["columns", "column", "tabs", "tab", "margin", "centred", "plain", "slide"]
ROLES: dict[str, Role] = {
    **dict.fromkeys(("columns", "grid"), "columns"),
    "column": "column",
    **dict.fromkeys(("tabs", "panel-tabset"), "tabs"),
    "tab": "tab",
    **dict.fromkeys(MARGIN, "margin"),
    **dict.fromkeys(("center", "centre", "text-center"), "centred"),
}
#: Quarto's widths of a page, and its effects on slides.
_PLAIN = re.compile(
    r"column-(?:body|page|screen)(?:-(?:outset|inset|left|right|shaded))*|(?:non)?incremental"
    r"|fragment|smaller|scrollable|r-stretch|nav-pills|table-responsive|responsive|striped|hover"
)
#: Bootstrap's twelfths.
_TWELFTHS = re.compile(r"g-col-(?:(?:sm|md|lg|xl|xxl)-)?(1[0-2]|[1-9])")


class Grid(Struct, frozen=True):
    """How blocks are to be set side by side. One of its fields is given."""

    columns: int = 0
    rows: int = 0
    #: For each row, the relative widths. A negative one is a gap.
    widths: tuple[tuple[float, ...], ...] = ()

    def arranged(self, blocks: Sequence[Node]) -> list[Columns]:
        items = [item for block in blocks for item in apart(block)]
        if not items or not self.widths:
            return in_rows(items, self.columns or math.ceil(len(items) / (self.rows or 1)) or 1)
        rows: list[Columns] = []
        items.reverse()
        while items:
            widths, place = self.widths[min(len(rows), len(self.widths) - 1)], items[-1].place
            total = sum(map(abs, widths))
            held = [(items.pop(),) if items and width > 0 else () for width in widths]
            pairs = zip(held, widths, strict=True)
            rows.append(row([Column(place, one, share=abs(w) / total) for one, w in pairs]))
        return rows


class OpenLayout(Layout, frozen=True):
    """A block of layout until it is closed."""

    role: Role = "plain"
    #: What the author called it.
    name: str = ""
    share: float = 0
    grid: Grid | None = None
    colour: str = ""
    is_incremental: bool | None = None


def steps_of(names: Sequence[str]) -> bool | None:
    """Whether these classes ask for lists that appear item by item. None if they do not say."""
    return False if "nonincremental" in names else "incremental" in names or None


def is_plain_class(name: str) -> bool:
    return bool(_PLAIN.fullmatch(name))


def is_layout(name: str, attributes: Attributes) -> bool:
    """`name` is empty for a block that has only settings."""
    if name:
        return name in ROLES or is_plain_class(name) or bool(_TWELFTHS.fullmatch(name))
    return any(key in attributes.values for key in (*GRID_SETTINGS, "style", "align"))


def open_layout(
    names: Sequence[str], attributes: Attributes, place: Place, prose: Callable[[str], list[Node]]
) -> OpenLayout:
    """`names` are the block's name and its classes. One that is not known may be a private one."""
    values = dict(attributes.values)
    roles = [ROLES[name] for name in names if name in ROLES]
    twelfths = [int(found[1]) for name in names if (found := _TWELFTHS.fullmatch(name))]
    marks: tuple[Mark, ...] = tuple(mark for mark in get_args(Mark) if mark in names)
    for name in names:
        if name not in marks and not is_layout(name, attributes):
            hint = "remove it, or give it a ::: block of its own"
            raise mistake(f"this block cannot also be '.{name}'", place, hint)
    style, grid = read_style(values.pop("style", ""), place), read_grid(values, place)
    if "center" in (style.get("text-align"), values.pop("align", "")):
        roles.append("centred")
    role: Role = "column" if twelfths else roles[0] if roles else "plain"
    own = {"column": ["width"], "tab": ["title"]}.get(role, [])
    for key in sorted(values.keys() - {*own, *GRID_SETTINGS, *IGNORED_SETTINGS}):
        hint = suggest(key, own) if own else "remove it"
        raise mistake(f"this block has no setting '{key}'", place, hint)
    if role == "tab" and not values.get("title"):
        raise mistake("this tab has no title", place, 'write ::: tab {title="Python"}')
    width = share(values.get("width", style.get("width", "")), place)
    return OpenLayout(
        place,
        (Title(place, (*prose(values["title"]),)),) if role == "tab" else (),
        attributes.id,
        marks,
        role,
        names[0] if names else "block",
        twelfths[-1] / 12 if twelfths else width,
        grid,
        style.get("color", ""),
        steps_of(names),
    )


def read_grid(settings: dict[str, str], place: Place) -> Grid | None:
    if "layout" in settings:
        return Grid(widths=_widths(settings["layout"], place))
    for key in GRID_SETTINGS:
        if (typed := settings.get(key)) is None:
            continue
        if typed not in map(str, range(1, MAX_COLUMNS + 1)):
            hint = f"write a whole number from 1 to {MAX_COLUMNS}"
            raise mistake(f"'{key}' cannot be '{typed}'", place, hint)
        return Grid(rows=int(typed)) if key == "layout-nrow" else Grid(columns=int(typed))
    return None


def _widths(typed: str, place: Place) -> tuple[tuple[float, ...], ...]:
    try:
        read = json.loads(typed[:500])
        rows = read if isinstance(read[0], list) else [read]
        widths = tuple(tuple(map(float, one)) for one in rows)
    except (ValueError, TypeError, LookupError, OverflowError):
        widths = ((),)
    for one in widths:
        is_finite = all(0 < abs(width) < 1e6 for width in one)
        if not 0 < len(one) <= MAX_COLUMNS or not is_finite or max(one) < 0:
            hint = 'give each row its widths, as in layout="[[1, 1], [1]]"'
            raise mistake(f"'layout' cannot be '{typed[:80]}'", place, hint)
    return widths


def close_layout(block: OpenLayout) -> Sequence[Node]:
    """A plain group leaves only its blocks, so that its headings are the lesson's sections."""
    if block.is_incremental is not None:
        block = block.rewrite(partial(_stepped, is_incremental=block.is_incremental))
    place, blocks = block.place, block.children
    if block.role == "slide":
        return [WrittenSlide(place, blocks)]
    if block.role == "tab":
        return [Tab(place, blocks, block.id, block.marks)]
    if block.role == "tabs" and not block.child(Tabs):
        blocks = (*_by_headings(blocks, place),)
    elif block.grid or (block.role == "columns" and not block.child(Columns)):
        blocks = (*(block.grid or Grid(rows=1)).arranged(blocks),)
    if block.role == "column":
        held = (Division(place, blocks, colour=block.colour),) if block.colour else blocks
        return [Column(place, held, block.id, block.marks, block.share)]
    division = Division(place, blocks, block.id, block.marks, colour=block.colour)
    if block.role == "margin" or block.role == "centred":
        return [structs.replace(division, role=block.role)]
    return [division] if block.id or block.marks or block.colour else blocks


def _stepped(node: Node, is_incremental: bool) -> tuple[Node]:
    if isinstance(node, List) and node.is_incremental is None:
        return (structs.replace(node, is_incremental=is_incremental),)
    return (node,)


def _by_headings(blocks: Sequence[Node], place: Place) -> Iterator[Node]:
    """Each heading of the highest level opens a tab."""
    if not (levels := [one.level for one in blocks if isinstance(one, Heading)]):
        raise mistake("there is no tab here", place, "start each with a heading, as in ## Python")
    tabs: list[tuple[Heading, list[Node]]] = []
    highest = min(levels)
    for block in blocks:
        if isinstance(block, Heading) and block.level == highest:
            tabs.append((block, []))
        elif tabs:
            tabs[-1][1].append(block)
        else:
            yield block
    made = (Tab(h.place, (Title(h.place, h.children), *held), h.id, h.marks) for h, held in tabs)
    yield Tabs(place, (*made,))


def gathered(blocks: Sequence[Node]) -> list[Node]:
    """Columns that follow each other make rows, and tabs a set, with or without a block around."""
    nodes: list[Node] = []
    for sort, group in groupby(_paused_columns(blocks), type):
        run = list(group)
        if sort is Tab:
            nodes.append(Tabs(run[0].place, (*run,)))
        else:
            nodes += packed([one for one in run if isinstance(one, Column)]) or run
    return nodes


def _paused_columns(blocks: Sequence[Node]) -> list[Node]:
    """A pause between two columns holds back the second, which stays in the same row."""
    nodes: list[Node] = []
    for block in blocks:
        match nodes[-2:]:
            case [Column(), pause] if isinstance(block, Column) and is_typed_pause(pause):
                block = block.with_children([nodes.pop(), *block.children])
        nodes.append(block)
    return nodes
