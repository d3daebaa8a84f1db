"""Who sees what. Every output passes its tree through `visible_to` before it is written."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, structs

from polycop.document.blocks import Mark, Privacy
from polycop.document.course import Course, Edition, Lesson
from polycop.document.nodes import (
    Choice,
    Container,
    Element,
    Explanation,
    N,
    Node,
    NumericAnswer,
    PrivateOutput,
    Tab,
)

#: What can be kept from an audience. "answer" covers ticks, numeric answers and explanations.
Secret = Privacy | Literal["answer", "choice"]


class Audience(Struct, frozen=True):
    """The readers of one output, by what is kept from them."""

    hidden: tuple[Secret, ...] = ()
    #: A mark with which an author shows a block that would be hidden, and one that hides any.
    shown_by: Mark | None = None
    hidden_by: Mark | None = None
    #: The ids of the exercises inside which solutions are not hidden.
    solved: tuple[str, ...] = ()

    def inside(self, node: Element) -> "Audience":
        """The audience to ask about this node's children."""
        if isinstance(node, Container) and node.id in self.solved:
            hidden = tuple(secret for secret in self.hidden if secret != "solution")
            return structs.replace(self, hidden=hidden, solved=())
        return self

    def sees(self, node: Node) -> bool:
        if isinstance(node, Container):
            is_shown = node.kind.privacy not in self.hidden or self.shown_by in node.marks
            return is_shown and self.hidden_by not in node.marks
        if isinstance(node, Tab):
            # Its title goes with its blocks.
            return not node.content or any(map(self.sees, node.content))
        if isinstance(node, NumericAnswer | Explanation):
            return "answer" not in self.hidden
        return not (isinstance(node, Choice) and "choice" in self.hidden)


INSTRUCTOR = Audience()
STUDENT = Audience(("instructor", "solution"))
#: Once a lesson's solutions are released, and in the feedback that Moodle gives.
STUDENT_WITH_SOLUTIONS = Audience(("instructor",))
#: Someone sitting an exam.
CANDIDATE = Audience(("instructor", "solution", "hint", "answer"))
#: A class, even in front of the instructor's deck.
CLASSROOM = Audience(("instructor", "solution", "hint"), shown_by="slide", hidden_by="no-slide")
#: A search result must not give away the answer to a quiz. This applies after the edition's own.
SEARCH = Audience(("answer", "choice"))


def audience_of(course: Course, lesson: Lesson, edition: Edition) -> Audience:
    if edition == "instructor":
        return INSTRUCTOR
    if lesson.is_solved:
        return STUDENT_WITH_SOLUTIONS
    return structs.replace(STUDENT, solved=lesson.solved_exercises)


def visible_to(audience: Audience, root: N) -> N:
    """The same node, with nothing left below it that this audience may not see."""

    def kept(node: Node) -> Node:
        if isinstance(node, Choice) and "answer" in audience.hidden:
            node = structs.replace(node, is_correct=False)
        return visible_to(audience, node)

    def public(node: Node) -> tuple[Node, ...]:
        return node.children[1].children if isinstance(node, PrivateOutput) else (node,)

    if not root.children or audience == INSTRUCTOR:
        return root
    audience = audience.inside(root)
    return root.with_children(
        kept(one) for child in root.children for one in public(child) if audience.sees(one)
    )


def hidden_from(audience: Audience, root: Node) -> Iterator[Node]:
    """The outermost blocks below a node that this audience may not see."""
    audience = audience.inside(root)
    for child in root.children:
        if isinstance(child, Container) and not audience.sees(child):
            yield child
        else:
            yield from hidden_from(audience, child)


def privacy_inside(node: Element, around: frozenset[Privacy]) -> frozenset[Privacy]:
    """The kinds of private block that a node's children are in, given those around the node."""
    if isinstance(node, Container) and node.kind.is_private:
        return around | {node.kind.privacy}
    return around
