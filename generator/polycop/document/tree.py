"""A whole document, and what any code may ask of its nodes."""

import re
from collections.abc import Callable
from typing import Literal, TypeGuard

from msgspec import Struct

from polycop.diagnostics import Place
from polycop.document.blocks import BuiltIn
from polycop.document.destinations import FileTarget
from polycop.document.nodes import (
    PROSE,
    Addressed,
    Block,
    CitedWork,
    Code,
    Container,
    Element,
    Embed,
    Equation,
    Figure,
    Footnote,
    Leaf,
    LineBreak,
    Math,
    Node,
    Printed,
    Quiz,
    Raw,
    RawBlock,
    Text,
    Title,
    Value,
)

_FOLLOWED_BY_SPACE = (*PROSE, LineBreak, Code)


class ComputedItem(Struct, frozen=True):
    """One thing that a lesson computed. Parity and the list of moved numbers compare these."""

    kind: Literal["run", "claim", "value", "answer", "cell"]
    #: The call or the condition, written the same way whatever its spacing in the file.
    detail: str
    place: Place
    #: What readers see of it, if anything.
    shown: str = ""


class WrittenFile(Struct, frozen=True):
    """A file as a lesson's cells left it. Another run of them may since have changed it on disk."""

    digest: str
    #: None for a large one.
    data: bytes | None
    #: The private cell that wrote it, or whose work is in it.
    private_source: Place | None


class Document(Struct, frozen=True):
    """One text in one language: a lesson, the glossary, or a question of an exam."""

    #: The language of the text, which is the source's where a translation is missing.
    language: str
    title: Title
    summary: Title
    #: A `Body`, or for a question of an exam, its exercise or quiz.
    body: Node
    #: The names of the TeX macros in force, which its formulas no longer use.
    macros: tuple[str, ...] = ()
    computed: tuple[ComputedItem, ...] = ()
    #: Once linked, the works that it cites.
    cited: tuple[CitedWork, ...] = ()
    #: The files that its cells wrote, by their path.
    written: dict[str, WrittenFile] = {}


def is_like(node: Element, *kinds: BuiltIn) -> TypeGuard[Block | Figure | Quiz]:
    """Whether it is a block of one of these built-in kinds, or of a kind declared like one."""
    return isinstance(node, Container) and node.kind.like in kinds


def is_space(node: Node) -> bool:
    return isinstance(node, Text) and not node.text.strip()


def kind_name(node: Node) -> str:
    """Equal for two nodes of the same sort: a block's name, or else the name of its type."""
    return node.kind.name if isinstance(node, Container) else type(node).__name__


def own_text(node: Node) -> str:
    """The text, TeX or HTML that a node holds apart from its children."""
    if isinstance(node, Leaf | Raw):
        return node.text
    return node.tex if isinstance(node, Math) else ""


def values_in(node: Node) -> tuple[Value, ...]:
    """The computed values that a node is, or holds as a part of its own text."""
    if isinstance(node, Math | RawBlock):
        return node.values
    return (node,) if isinstance(node, Value) else ()


def file_of(node: Node) -> FileTarget | None:
    """The course's file that a node shows or links to."""
    if isinstance(node, Addressed) and isinstance(node.destination, FileTarget):
        return node.destination
    return None


def plain_text(node: Node, formula: Callable[[Math], str] = lambda node: node.tex) -> str:
    """The words of a node on one line, without notes or printed text. `formula` reads maths."""

    def words(one: Node) -> str:
        if isinstance(one, Math):
            return formula(one) + " " if isinstance(one, Equation) else formula(one)
        if isinstance(one, Footnote | Raw | Embed | Printed):
            return ""
        text = one.text if isinstance(one, Leaf) else "".join(map(words, one.children))
        return text + " " if isinstance(one, _FOLLOWED_BY_SPACE) else text

    return re.sub(r"[ \t\n]+", " ", words(node)).strip()
