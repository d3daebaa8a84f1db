"""The `slide` block: its opening line, its pauses, and what it may hold."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import structs

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.nodes import (
    Body,
    Cell,
    Container,
    EquationLine,
    Failed,
    Footnote,
    Node,
    Title,
)
from polycop.document.slides import NOTES, Pause, WrittenSlide, has_dots, is_typed_pause
from polycop.read.parse.attributes import Attributes
from polycop.read.parse.layout import OpenLayout, is_plain_class, steps_of
from polycop.read.parse.source import Source

_IN_TEXT = "put it in the lesson's text, and show it here with its id alone on a line: @fig-name"


def open_slide(
    classes: Sequence[str], attributes: Attributes, place: Place, prose: Callable[[str], list[Node]]
) -> OpenLayout:
    for name in classes:
        if name != "slide" and not is_plain_class(name):
            hint = f"to put a block on the slides too, write ::: {name} {{.slide}}"
            raise mistake(f"a slide cannot also be '.{name}'", place, hint)
    if attributes.id:
        raise mistake("a slide has no id", place, "remove it")
    for key in sorted(attributes.values.keys() - {"title"}):
        raise mistake(f"a slide has no setting '{key}'", place, suggest(key, ["title"]))
    words = attributes.values.get("title")
    title = (Title(place, (*prose(words),)),) if words else ()
    return OpenLayout(place, title, role="slide", name="slide", is_incremental=steps_of(classes))


def finish_slides(body: Body, source: Source) -> Body:
    """Read the pauses, and report what is out of place."""
    for block in body.children:
        faults = _in_slide(block) if isinstance(block, WrittenSlide) else _outside(block)
        for node, message, hint in faults:
            source.report(message, node.place, hint)
    return body.with_children(
        one.rewrite(_on_slide) if isinstance(one, WrittenSlide) else one for one in body.children
    )


def _on_slide(node: Node) -> tuple[Node]:
    if is_typed_pause(node):
        return (Pause(node.place),)
    if isinstance(node, Container) and node.kind.privacy == "hint":
        return (structs.replace(node, marks=(*node.marks, "slide")),)
    return (node,)


def _outside(node: Node) -> Iterator[tuple[Node, str, str]]:
    if isinstance(node, WrittenSlide):
        yield node, "a slide cannot be inside another block", "move it below that block's end"
    elif isinstance(node, Container) and node.kind.name == NOTES:
        yield node, "these notes are not in a slide", "move them into one, or write ::: instructor"
    elif not isinstance(node, Failed):
        for child in node.children:
            yield from _outside(child)


def _in_slide(slide: WrittenSlide) -> Iterator[tuple[Node, str, str]]:
    """Nothing on a slide may move a number, or change what the lesson's cells compute."""
    for node in (one for child in slide.children for one in child.walk()):
        if isinstance(node, WrittenSlide):
            yield from _outside(node)
        elif isinstance(node, Cell) and not node.recipe:
            hint = "put it in the lesson's text with #| label: name, and write @name here"
            yield node, "a cell cannot run on a slide", hint
        elif isinstance(node, Footnote):
            yield node, "a slide has no footnotes", "move its words to the slide, or to ::: notes"
        elif node.id or (isinstance(node, EquationLine) and not node.is_tagged):
            yield node, "what is written on a slide has no id and no number", _IN_TEXT
        elif has_dots(node) and not is_typed_pause(node):
            yield node, "this pause is inside a paragraph", "leave empty lines around . . ."
        # One letter parts a public note from private notes.
        elif isinstance(node, Container) and node.kind.name == "note" and "slide" not in node.marks:
            hint = "write ::: notes for your own notes, or ::: note {.slide} to show it"
            yield node, "the class would see this note", hint
