"""A text cut at its headings, and the phrases that its author set apart."""

from collections.abc import Iterator
from typing import NamedTuple

from polycop.document.blocks import BuiltIn
from polycop.document.nodes import Container, Emphasis, Heading, Node, Strong
from polycop.document.tree import is_like

_NOT_TEACHING: tuple[BuiltIn, ...] = ("objectives", "prerequisites", "summary", "exercise", "quiz")


class Section(NamedTuple):
    """A heading of any level, and the blocks down to the next one."""

    #: None for what comes before the first heading.
    heading: Heading | None
    blocks: list[Node]

    @property
    def anchor(self) -> str:
        return self.heading.id if self.heading else ""

    @property
    def number(self) -> str:
        return self.heading.number if self.heading else ""

    @property
    def ids(self) -> list[str]:
        """Those below the heading."""
        return [node.id for block in self.blocks for node in block.walk() if node.id]

    @property
    def exposition(self) -> list[Node]:
        """The blocks that teach, and not those that announce, repeat or test."""
        return [block for block in self.blocks if not is_like(block, *_NOT_TEACHING)]


def sections_of(body: Node) -> list[Section]:
    sections = [Section(None, [])]
    for node in body.children:
        if isinstance(node, Heading):
            sections.append(Section(node, []))
        else:
            sections[-1].blocks.append(node)
    return sections


def set_apart(block: Node) -> Iterator[Node]:
    """What is in bold or in italics, and the titles of definitions, theorems and the like."""
    for node in block.walk():
        if isinstance(node, Strong | Emphasis):
            yield node
        elif isinstance(node, Container) and node.title:
            yield node.title
