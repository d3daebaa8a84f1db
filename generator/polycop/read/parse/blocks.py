"""What each ::: block may hold, and the shape that it takes in the tree."""

import re
from collections.abc import Callable

from msgspec import structs

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.tree import BLOCKS, PREFIXES, PRIVATE, Node
from polycop.read.parse.attributes import parse_attributes

#: Quarto's names. There, an id's prefix alone can also name the block.
_ALIASES = {
    **dict.fromkeys(("callout-note", "callout-tip"), "note"),
    **dict.fromkeys(("callout-warning", "callout-caution", "callout-important"), "warning"),
}
_BY_PREFIX = {prefix: kind for kind, prefix in PREFIXES.items()} | {"exr": "exercise"}
#: Marks that any block or heading may carry.
CLASSES = ("unnumbered", "code", "multiple", "slide", "no-slide")
_TICK = re.compile(r"\[([ xX])\]\s*")
_OPENING = re.compile(r"([^\s{]*)\s*(?:\{(.*)\})?", re.DOTALL)

_RAW_PICTURE = re.compile(r"<(img|svg|video|iframe|object|embed)\b", re.IGNORECASE)


def open_block(info: str, place: Place, prose: Callable[[str], list[Node]]) -> Node:
    """The block that a line such as `::: note {#id}` opens, holding its title if it has one."""
    if not (opening := _OPENING.fullmatch(info)):
        hint = 'write ::: name {#id title="Text"}, and start the text on the next line'
        raise mistake(f"cannot read '::: {info}'", place, hint)
    attributes = parse_attributes(opening[2] or "", place)
    name, *classes = [*filter(None, [opening[1]]), *attributes.classes] or [""]
    kind = _ALIASES.get(name, name) or _BY_PREFIX.get(attributes.id.partition("-")[0], "")
    if kind not in BLOCKS and not name:
        raise mistake("this block has no name", place, "write it as in ::: note {#id}")
    if kind not in BLOCKS:
        raise mistake(f"there is no block '{name}'", place, suggest(name, BLOCKS))
    check_classes(classes, place)
    for key in attributes.values.keys() - {"title"}:
        raise mistake(f"a block has no setting '{key}'", place, suggest(key, ["title"]))
    words = attributes.values.get("title")
    title = (Node("title", place, (*prose(words),)),) if words else ()
    return Node(kind, place, title, id=attributes.id, classes=tuple(classes))


def check_classes(classes: list[str] | tuple[str, ...], place: Place) -> None:
    for name in classes:
        if name in BLOCKS:
            raise mistake(f"'.{name}' cannot be a mark", place, f"use a ::: {name} block")
        if name not in CLASSES:
            raise mistake(f"there is no mark '.{name}'", place, suggest(name, CLASSES))


def close_block(block: Node) -> Node:
    if block.kind in ("figure", "table"):
        return _captioned(block)
    return _quiz(block) if block.kind == "quiz" else block


def _captioned(block: Node) -> Node:
    def is_subject(node: Node) -> bool:
        if block.kind == "table":
            return node.kind == "grid" or (node.kind == "html" and "<table" in node.text.lower())
        if node.kind == "html" or (node.kind == "paragraph" and node.child("span-html")):
            first = node.children[0] if node.children else node
            if first.kind != "text" and any(_RAW_PICTURE.search(one.text) for one in node.walk()):
                return True
        return node.kind == "plot" or bool(node.kind == "paragraph" and node.child("image"))

    content = block.without("title")
    if any(node.kind == "failed" for node in block.walk()):
        return block
    subjects = [node for node in content if is_subject(node)]
    caption = [node for node in content if not is_subject(node)]
    if not subjects:
        wanted = "a table" if block.kind == "table" else "{{ plot(…) }} or an image"
        raise mistake(f"this {block.kind} shows nothing", block.place, f"put {wanted} in it")
    if all(node.kind in PRIVATE for node in caption):
        hint = "after an empty line, say what to notice"
        raise mistake(f"this {block.kind} has no caption", block.place, hint)
    title = filter(None, [block.child("title")])
    return block.holding([*title, *subjects, Node("caption", caption[0].place, (*caption,))])


def _quiz(quiz: Node) -> Node:
    if answer := quiz.child("answer"):
        at = quiz.children.index(answer)
        explanation = _explanation(quiz.children[at + 1 :], answer.place)
        parts = (*quiz.children[:at], answer, explanation)
        return structs.replace(quiz, children=parts, attrs={"type": "numeric"})
    if any(node.kind == "failed" for node in quiz.walk()):
        return quiz
    lists = [index for index, node in enumerate(quiz.children) if node.kind == "listing"]
    if not lists or len(quiz.children[lists[-1]].children) < 2:
        hint = "list two choices or more, as - [x] and - [ ], or give {{ answer(…) }}"
        raise mistake("this quiz has no choices and no answer", quiz.place, hint)
    choices = [_choice(item) for item in quiz.children[lists[-1]].children]
    correct = sum("correct" in choice.attrs for choice in choices)
    if not correct:
        raise mistake("this quiz has no correct choice", quiz.place, "tick one: - [x]")
    parts = (*quiz.children[: lists[-1]], *choices, *quiz.children[lists[-1] + 1 :])
    kind = "multiple" if correct > 1 or "multiple" in quiz.classes else "single"
    return structs.replace(quiz, children=parts, attrs={"type": kind})


def _choice(item: Node) -> Node:
    first = item.children[0] if item.children else item
    start = first.children[0] if first.children else first
    if start.kind != "text" or not (tick := _TICK.match(start.text)):
        raise mistake("this choice has no box", item.place, "start it with [x] or [ ]")
    words = first.holding(
        [structs.replace(start, text=start.text[tick.end() :]), *first.children[1:]]
    )
    explanation = _explanation(tuple(n for n in item.children if n.kind == "quote"), item.place)
    attrs = {"correct": "true"} if tick[1] != " " else {}
    return Node("choice", item.place, (words, *item.without("quote")[1:], explanation), attrs=attrs)


def _explanation(blocks: tuple[Node, ...], place: Place) -> Node:
    if not blocks:
        raise mistake("this answer has no explanation", place, "add a line that starts with >")
    unquoted = [part for one in blocks for part in (one.children if one.kind == "quote" else [one])]
    return Node("explanation", blocks[0].place, (*unquoted,))
