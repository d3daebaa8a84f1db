"""Make a question stand alone, away from its lesson."""

from collections import Counter

from msgspec import structs

from polycop.diagnostics import Problem
from polycop.document.course import Lesson
from polycop.document.destinations import LessonTarget
from polycop.document.nodes import (
    Body,
    Choice,
    Equation,
    EquationLine,
    Figure,
    Heading,
    Link,
    Node,
    Text,
    Title,
)
from polycop.document.tree import Document
from polycop.document.visibility import CANDIDATE, visible_to
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from polycop.read.link.numbering import NUMBERED, counter_of

#: What comes along when a question refers to it.
_PORTABLE = (Equation, Figure)


def detached(context: OutputContext, lesson: Lesson, document: Document, block: Node) -> Document:
    """The block as a linked document, with what its statement refers to.

    A solution's references stay as they are: whoever marks has the handouts.
    """
    lang = document.language

    def linked(owner: Lesson, whole: Document, node: Node) -> Node:
        alone = structs.replace(whole, body=Body(node.place, (node,)))
        return documents.link(context, alone, owner, lang, "instructor", whole.body).body.children[
            0
        ]

    block = linked(lesson, document, block)
    present = {(lesson.name, node.id) for node in visible_to(CANDIDATE, block).walk()}
    shown = [block]
    for part in shown:
        for link in visible_to(CANDIDATE, part).find(Link):
            if not isinstance(link.destination, LessonTarget):
                continue
            name, anchor = link.destination.lesson, link.destination.anchor
            if not anchor or (name, anchor) in present:
                continue
            owner = context.course.lessons.get(name, lesson)
            whole = document if owner == lesson else documents.numbered(context, owner, lang)
            target = next(node for node in whole.body.walk() if anchor in _ids_of(node))
            if not isinstance(target, _PORTABLE):
                message = f"this question needs '{anchor}', which is not on the paper"
                hint = "only equations, figures and tables come along: reword it, in the bank"
                context.diagnostics.add(Problem(message, link.place, hint))
                continue
            present |= {(name, node.id) for node in target.walk()}
            shown.append(linked(owner, whole, target))
    parts = block.without(Title)
    end = next((i for i, node in enumerate(parts) if _is_answer(node)), len(parts))
    body = block.with_children([*parts[:end], *shown[1:], *parts[end:]])
    nothing = Title(block.place)
    return Document(lang, block.child(Title) or nothing, nothing, body, document.macros)


def _ids_of(node: Node) -> list[str]:
    """A line of a formula comes along with the other lines, and a part with its figure."""
    if isinstance(node, Figure):
        return [one.id for one in node.find(Figure) if one is node or one.letter]
    return [one.id for one in (node.walk() if isinstance(node, Equation) else [node])]


def _is_answer(node: Node) -> bool:
    return isinstance(node, Choice) or not CANDIDATE.sees(node)


def renumbered(document: Document, lesson: Lesson, counts: Counter[tuple[str, str]]) -> Document:
    """Number footnotes and the bank's figures through the paper. A lesson's keep their numbers."""
    changes: dict[str, tuple[str, str]] = {}

    def counted(node: Node) -> tuple[Node]:
        if (
            not isinstance(node, (*NUMBERED, Heading))
            or (isinstance(node, Equation | EquationLine) and node.is_tagged)
            or (isinstance(node, Figure) and node.letter)
            or not node.number
            or "." in node.number
        ):
            return (node,)
        if isinstance(node, EquationLine) and node.number[-1].isalpha():
            return (node,)  # It follows its formula, below.
        series = node.number.rstrip("0123456789")
        counts[counter_of(node), series] += 1
        number = f"{series}{counts[counter_of(node), series]}"
        changes[node.id] = (node.number, number)
        if isinstance(node, Figure):
            changes.update({one.id: changes[node.id] for one in node.find(Figure) if one.letter})
        if isinstance(node, Equation):
            changes.update({line.id: changes[node.id] for line in node.lines if not line.is_tagged})
            node = node.with_children(
                structs.replace(line, number=line.number.replace(node.number, number, 1))
                if not line.is_tagged
                else line
                for line in node.lines
            )
        return (structs.replace(node, number=number),)

    def followed(node: Node) -> tuple[Node]:
        target = node.destination if isinstance(node, Link) else None
        if not isinstance(target, LessonTarget) or target.lesson != lesson.name:
            return (node,)
        if not (change := changes.get(target.anchor)):
            return (node,)
        words = (
            Text(one.place, one.text.replace(*change)) if isinstance(one, Text) else one
            for one in node.children
        )
        return (node.with_children(words),)

    body = document.body.rewrite(counted)
    return structs.replace(document, body=body.rewrite(followed)) if changes else document
