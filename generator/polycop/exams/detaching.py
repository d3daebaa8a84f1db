"""Make a question stand alone, away from its lesson."""

from collections import Counter

from msgspec import structs

from polycop.diagnostics import Problem
from polycop.document.course import Lesson
from polycop.document.tree import Document, Node
from polycop.pipeline import documents
from polycop.pipeline.work import Work
from polycop.write.exam import FOR_MARKERS, for_students

#: What comes along when a question refers to it.
_PORTABLE = ("equation", "figure", "table")
_ANSWERS = (*FOR_MARKERS, "choice", "answer")


def detached(work: Work, lesson: Lesson, document: Document, block: Node) -> Document:
    """The block as a linked document, with what its statement refers to.

    A solution's references stay as they are: whoever marks has the handouts.
    """
    code = document.language

    def linked(owner: Lesson, whole: Document, node: Node) -> Node:
        alone = structs.replace(whole, body=Node("body", node.place, (node,)))
        return documents.link(work, alone, owner, code, "instructor", whole.body).body.children[0]

    block = linked(lesson, document, block)
    present = {(lesson.name, node.id) for node in for_students(block).walk()}
    shown = [block]
    for part in shown:
        for link in for_students(part).walk():
            name, anchor = link.attrs.get("lesson", ""), link.attrs.get("anchor")
            if link.attrs.get("role") != "reference" or not anchor or (name, anchor) in present:
                continue
            owner = work.course.lessons.get(name, lesson)
            whole = document if owner == lesson else documents.numbered(work, owner, code)
            target = next(node for node in whole.body.walk() if node.id == anchor)
            if target.kind not in _PORTABLE:
                message = f"this question needs '{anchor}', which is not on the paper"
                hint = "only equations, figures and tables come along: reword it, in the bank"
                work.problems.append(Problem(message, link.place, hint))
                continue
            present |= {(name, node.id) for node in target.walk()}
            shown.append(linked(owner, whole, target))
    parts = block.without("title")
    end = next((i for i, node in enumerate(parts) if node.kind in _ANSWERS), len(parts))
    body = block.holding([*parts[:end], *shown[1:], *parts[end:]])
    nothing = Node("title", block.place)
    return Document(code, block.child("title") or nothing, nothing, body, document.macros)


def renumbered(document: Document, lesson: Lesson, counts: Counter[tuple[str, str]]) -> Document:
    """Number footnotes and the bank's figures through the paper. A lesson's keep their numbers."""
    changes: dict[str, tuple[str, str]] = {}

    def counted(node: Node) -> tuple[Node]:
        if not node.number or "." in node.number:
            return (node,)
        series = node.number.rstrip("0123456789")
        counts[node.kind, series] += 1
        number = f"{series}{counts[node.kind, series]}"
        changes[node.id] = (node.number, number)
        return (structs.replace(node, number=number),)

    def followed(node: Node) -> tuple[Node]:
        change = changes.get(node.attrs.get("anchor", ""))
        if not change or node.attrs.get("lesson") != lesson.name:
            return (node,)
        words = (structs.replace(one, text=one.text.replace(*change)) for one in node.children)
        return (node.holding(words),)

    body = document.body.rewrite(counted)
    return structs.replace(document, body=body.rewrite(followed)) if changes else document
