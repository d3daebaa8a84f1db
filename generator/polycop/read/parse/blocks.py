"""What each ::: block may hold, and the shape that it takes in the tree."""

import re
from collections.abc import Callable, Sequence
from typing import get_args

from msgspec import structs

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.blocks import BlockKind, Mark, Registry
from polycop.document.nodes import (
    Block,
    Choice,
    Explanation,
    Failed,
    Heading,
    List,
    Node,
    NumericAnswer,
    Quiz,
    Quote,
    Text,
    Title,
)
from polycop.document.slides import NOTES
from polycop.read.parse.attributes import parse_attributes
from polycop.read.parse.checks import close_checks
from polycop.read.parse.figures import OpenFigure, close_figure
from polycop.read.parse.layout import (
    GRID_SETTINGS,
    IGNORED_SETTINGS,
    OpenLayout,
    is_layout,
    is_plain_class,
    open_layout,
    read_grid,
)
from polycop.read.parse.looks import length
from polycop.read.parse.slides import open_slide

#: Quarto's names. There, an id's prefix alone can also name the block.
_ALIASES = {
    "callout": "note",
    **{f"callout-{name}": name for name in ("note", "tip", "warning", "caution", "important")},
}
#: With such an id, Quarto numbers a callout.
_CALLOUT_PREFIXES = ("nte", "wrn", "cau", "imp")
#: Quarto's settings. `name` is a title, and the last two only adjust a look that is ours here.
_QUARTO_SETTINGS = ("name", "collapse", "icon", "appearance")
_MARKS: dict[str, Mark] = {mark: mark for mark in get_args(Mark)}
_TICK = re.compile(r"\[([ xX])\]\s*")
_OPENING = re.compile(r"([^\s{]*)\s*(?:\{(.*)\})?", re.DOTALL)


def open_block(
    info: str,
    place: Place,
    kinds: Registry,
    prose: Callable[[str], list[Node]],
    in_figure: bool = False,
) -> Block | OpenLayout:
    """The block that a line such as `::: note {#id}` opens, holding its title if it has one."""
    if not (opening := _OPENING.fullmatch(info)):
        hint = 'write ::: name {#id title="Text"}, and start the text on the next line'
        raise mistake(f"cannot read '::: {info}'", place, hint)
    attributes = parse_attributes(opening[2] or "", place)
    names = [*filter(None, [opening[1]]), *attributes.classes]
    name, *classes = [one for one in names if one in kinds or not is_plain_class(one)] or [""]
    if name == "slide":
        return open_slide(names, attributes, place, prose)
    if name == NOTES:
        kinds = {**kinds, NOTES: structs.replace(kinds["instructor"], name=NOTES)}
    prefix = attributes.id.partition("-")[0]
    if not name:
        by_prefix = {kind.prefix: kind.name for kind in kinds.values() if kind.prefix}
        name = (by_prefix | {"exr": "exercise"}).get(prefix, "")
    # An id alone may name a private block in another tool, as #sol-slope does in Quarto.
    is_unnamed = not name and bool(attributes.id)
    if name not in kinds and not is_unnamed and is_layout(name or "".join(names[:1]), attributes):
        return open_layout(names, attributes, place, prose)
    if not name:
        raise mistake("this block has no name", place, "write it as in ::: note {#id}")
    if not (kind := kinds.get(name) or _callout(name, kinds)):
        hint = suggest(name, [*kinds, "columns", "column", "tabs", "margin", "center", "slide"])
        if not hint.startswith("did you"):
            hint = f"declare it as [blocks.{name}] in content/course.toml, or {hint}"
        raise mistake(f"there is no block '{name}'", place, hint)
    marks = read_marks(classes, place, kinds)
    if name == NOTES and marks:
        raise mistake("notes take no mark", place, "remove it: the class never sees them")
    settings, is_figure = attributes.values, kind.like in ("figure", "table")
    own = ["title", "collapse", *(("width", *GRID_SETTINGS) if is_figure else ())]
    ignored = IGNORED_SETTINGS if is_figure else ()
    for key in sorted(settings.keys() - {*own, *ignored, *_QUARTO_SETTINGS}):
        raise mistake(f"a block has no setting '{key}'", place, suggest(key, own))
    if name in _ALIASES and prefix in _CALLOUT_PREFIXES and not kind.prefix:
        kind = structs.replace(kind, prefix=prefix, numbering="with-id")
    if (collapse := settings.get("collapse")) is not None:
        if collapse not in ("true", "false"):
            raise mistake(f"'collapse' cannot be '{collapse}'", place, 'write "true" or "false"')
        kind = structs.replace(kind, folded=collapse == "true")
    title: tuple[Title, ...] = ()
    if words := settings.get("title") or settings.get("name"):
        title = (Title(place, (*prose(words),)),)
    elif not opening[1]:
        # In Quarto's spelling a heading may give the title. `close_block` fills or drops this one.
        title = (Title(place),)
    if not is_figure:
        return Block(place, title, kind=kind, id=attributes.id, marks=marks)
    return OpenFigure(
        place,
        title,
        kind=kind,
        id=attributes.id,
        marks=marks,
        grid=read_grid(settings, place),
        width=length(settings.get("width", ""), "width", place),
        is_part=in_figure,
    )


def _callout(name: str, kinds: Registry) -> BlockKind | None:
    """A course's own copy of blocks.toml may lack some."""
    return kinds.get(_ALIASES[name], kinds["warning"]) if name in _ALIASES else None


def read_marks(classes: Sequence[str], place: Place, kinds: Registry) -> tuple[Mark, ...]:
    for name in classes:
        if name in kinds:
            raise mistake(f"'.{name}' cannot be a mark", place, f"use a ::: {name} block")
        if name not in _MARKS:
            raise mistake(f"there is no mark '.{name}'", place, suggest(name, _MARKS))
    return tuple(_MARKS[name] for name in classes)


def close_block(block: Block) -> Node:
    """A figure or a quiz becomes a node of its own type, unless a part of it has failed."""
    if block.title and not block.title.children:
        block = _titled_by_heading(block)
    if block.kind.like in ("figure", "table"):
        return close_figure(block)
    if block.kind.like == "checks":
        return close_checks(block)
    return _quiz(block) if block.kind.like == "quiz" else block


def _titled_by_heading(block: Block) -> Block:
    """A heading stays one if links may lead to it, or if it opens the first of several parts."""
    first, *others = block.content or (block,)
    if isinstance(first, Heading) and not first.id:
        is_alone = not any(isinstance(one, Heading) and one.level <= first.level for one in others)
        if is_alone:
            return block.with_children([Title(first.place, first.children), *others])
    return block.with_children(block.content)


def _quiz(block: Block) -> Node:
    children = block.children
    quiz = Quiz(block.place, kind=block.kind, id=block.id, marks=block.marks, type="numeric")
    if answer := block.child(NumericAnswer):
        at = children.index(answer)
        explanation = _explanation(children[at + 1 :], answer.place)
        return quiz.with_children([*children[:at], answer, explanation])
    if any(block.find(Failed)):
        return block
    lists = [index for index, node in enumerate(children) if isinstance(node, List)]
    if not lists or len(children[lists[-1]].children) < 2:
        hint = "list two choices or more, as - [x] and - [ ], or give {{ answer(…) }}"
        raise mistake("this quiz has no choices and no answer", block.place, hint)
    choices = [_choice(item) for item in children[lists[-1]].children]
    correct = sum(choice.is_correct for choice in choices)
    if not correct:
        raise mistake("this quiz has no correct choice", block.place, "tick one: - [x]")
    parts = (*children[: lists[-1]], *choices, *children[lists[-1] + 1 :])
    is_multiple = correct > 1 or "multiple" in block.marks
    return structs.replace(quiz, children=parts, type="multiple" if is_multiple else "single")


def _choice(item: Node) -> Choice:
    first = item.children[0] if item.children else item
    start = first.children[0] if first.children else first
    if not isinstance(start, Text) or not (tick := _TICK.match(start.text)):
        raise mistake("this choice has no box", item.place, "start it with [x] or [ ]")
    words = first.with_children([Text(start.place, start.text[tick.end() :]), *first.children[1:]])
    explanation = _explanation([n for n in item.children if isinstance(n, Quote)], item.place)
    return Choice(item.place, (words, *item.without(Quote)[1:], explanation), tick[1] != " ")


def _explanation(blocks: Sequence[Node], place: Place) -> Explanation:
    if not blocks:
        raise mistake("this answer has no explanation", place, "add a line that starts with >")
    parts = [part for one in blocks for part in (one.children if isinstance(one, Quote) else [one])]
    return Explanation(blocks[0].place, (*parts,))
