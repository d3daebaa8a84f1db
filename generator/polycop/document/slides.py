"""Slides that an author writes. They are varieties of other nodes, and reach only the deck."""

from polycop.document.nodes import Division, Node, Paragraph, Reference, Rule, Text, Title
from polycop.document.tree import is_space

#: The name of the block that holds what the lecturer means to say.
NOTES = "notes"


class WrittenSlide(Division, frozen=True):
    """A `slide` block, always directly in the body. Its first child may be a `Title`."""

    @property
    def content(self) -> tuple[Node, ...]:
        return self.without(Title)


class Pause(Rule, frozen=True):
    """`. . .` on a slide. The blocks after it wait for the next key press."""


def has_dots(node: Node) -> bool:
    """Whether it is a paragraph with `. . .` as one of its lines."""
    lines = node.children if isinstance(node, Paragraph) else ()
    return any(isinstance(one, Text) and one.text == ". . ." for one in lines)


def is_typed_pause(node: Node) -> bool:
    return len(node.children) == 1 and has_dots(node)


def lone_references(node: Node) -> list[Reference]:
    """Those of a paragraph that holds nothing else. On a slide, each stands for what it names."""
    if not isinstance(node, Paragraph) or node.is_tight:
        return []
    parts = [one for one in node.children if not is_space(one)]
    references = [one for one in parts if isinstance(one, Reference)]
    return references if len(references) == len(parts) else []
