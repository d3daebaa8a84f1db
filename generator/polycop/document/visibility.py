"""Who sees what. Every output passes its tree through `visible_to` before it is written."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, structs

from polycop.document.blocks import Mark, Privacy
from polycop.document.course import Course, Edition, Lesson
from polycop.document.nodes import Choice, Container, Element, Explanation, N, Node, NumericAnswer

#: What can be kept from an audience. "answer" covers ticks, numeric answers and explanations.
Secret = Privacy | Literal["answer", "choice"]


class Audience(Struct, frozen=True):
    """The readers of one output, by what is kept from them."""

    hidden: tuple[Secret, ...] = ()
    #: A mark with which an author shows a block that would be hidden, and one that hides any.
    shown_by: Mark | None = None
    hidden_by: Mark | None = None

    def sees(self, node: Node) -> bool:
        if isinstance(node, Container):
            is_shown = node.kind.privacy not in self.hidden or self.shown_by in node.marks
            return is_shown and self.hidden_by not in node.marks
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
    return STUDENT_WITH_SOLUTIONS if lesson.name in course.settings.released_solutions else STUDENT


def visible_to(audience: Audience, root: N) -> N:
    """The same node, with nothing left below it that this audience may not see."""

    def kept(node: Node) -> tuple[Node, ...]:
        if not audience.sees(node):
            return ()
        if isinstance(node, Choice) and "answer" in audience.hidden:
            return (structs.replace(node, is_correct=False),)
        return (node,)

    return root if audience == INSTRUCTOR else root.rewrite(kept)


def hidden_from(audience: Audience, root: Node) -> Iterator[Node]:
    """The outermost blocks below a node that this audience may not see."""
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
