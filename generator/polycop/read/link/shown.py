"""Put on each written slide the parts of the lesson that it names."""

from collections.abc import Iterator

from msgspec import structs

from polycop.diagnostics import Diagnostics, mistake, suggest
from polycop.document.blocks import SECTION_PREFIX, Registry, reference_prefixes
from polycop.document.nodes import (
    Cell,
    Container,
    Equation,
    Failed,
    Layout,
    Node,
    Paragraph,
    Reference,
)
from polycop.document.slides import WrittenSlide, lone_references
from polycop.document.visibility import STUDENT, visible_to


def with_shown_parts(body: Node, kinds: Registry, diagnostics: Diagnostics) -> Node:
    """`body` is numbered, and still has its private blocks."""
    parts, public = _parts(body), _parts(visible_to(STUDENT, body))
    prefixes = reference_prefixes(kinds) - {"lesson", SECTION_PREFIX}

    def named(reference: Reference) -> Node:
        typed = reference.text
        key = typed if typed in parts else typed[:1].lower() + typed[1:]
        if key in public:
            return _marked(parts[key])
        if key in parts:
            hint = "a slide shows only what students may always read"
            raise mistake(f"'{key}' is private", hint=hint)
        prefix, hyphen, _ = key.rpartition("/")[2].partition("-")
        if hyphen and prefix in prefixes:
            hint = f"a slide shows only parts of its own lesson; {suggest(key, public)}"
            raise mistake(f"this lesson has no '{key}' to show", hint=hint)
        # A section, a lesson or a work is only cited.
        return Paragraph(reference.place, (reference,))

    def filled(node: Node) -> Iterator[Node]:
        if references := lone_references(node):
            for reference in references:
                with diagnostics.catching(reference.place):
                    yield named(reference)
        elif isinstance(node, Layout):
            yield node.with_children(one for child in node.children for one in filled(child))
        else:
            yield node

    return body.with_children(
        one
        for block in body.children
        for one in (filled(block) if isinstance(block, WrittenSlide) else (block,))
    )


def _parts(body: Node) -> dict[str, Node]:
    """A line of a formula comes with the other lines."""
    parts: dict[str, Node] = {}
    for node in body.walk():
        if isinstance(node, Container | Layout | Equation | Cell | Failed):
            lines = node.lines if isinstance(node, Equation) else []
            parts |= {one.id: node for one in (node, *lines) if one.id}
    return parts


def _marked(node: Node) -> Node:
    """Naming a block shows it, even if automatic slides would leave it out."""
    if not isinstance(node, Container | Layout):
        return node
    others = (mark for mark in node.marks if mark != "no-slide")
    return structs.replace(node, marks=(*others, "slide"))
