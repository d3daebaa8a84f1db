"""One variant of an exam, as the exams package hands it to the writers."""

from msgspec import Struct

from polycop.document.nodes import Block, Node, Quiz, Strong
from polycop.document.page import Page
from polycop.document.problems import Piece
from polycop.document.tree import is_like


class Student(Struct, frozen=True, omit_defaults=True):
    """A row of the class list. record.json keeps these fields."""

    name: str
    number: str = ""
    email: str = ""
    group: str = ""


class PartScale(Struct, frozen=True):
    """What the exam's file gives one part of an exercise."""

    points: float
    lines: int


class PaperPart(Struct, frozen=True):
    letter: str
    points: float
    lines: int
    piece: Piece


class PaperQuestion(Struct, frozen=True):
    """A question as one variant asks it."""

    name: str
    #: Its document's body is the exercise or the quiz.
    page: Page
    points: float
    lines: int
    #: The choices as the paper lists them, each by its rank in the source, from 1.
    order: tuple[int, ...]
    shuffle: bool
    parts: tuple[PaperPart, ...] = ()
    #: What follows the last part.
    rest: tuple[Node, ...] = ()

    @property
    def block(self) -> Block | Quiz:
        body = self.page.document.body
        assert isinstance(body, Block | Quiz)
        return body

    @property
    def subject(self) -> str:
        """What a table of answers or a question bank calls it."""
        return self.page.art.text(self.page.document.title) or self.name


class Paper(Struct, frozen=True):
    """One variant in one language. The paper and its key are both written from it."""

    #: The exam's title, with the instructions as its body.
    heading: Page
    duration: int
    code: str
    questions: tuple[PaperQuestion, ...]
    student: Student | None = None

    @property
    def scale(self) -> list[tuple[str, float]]:
        """What is marked, such as "1" and "2a", with its points."""
        return [
            (f"{rank}{letter}", points)
            for rank, one in enumerate(self.questions, 1)
            for letter, points in [(p.letter, p.points) for p in one.parts] or [("", one.points)]
        ]


def solutions_of(block: Node) -> list[Node]:
    return [node for node in block.walk() if is_like(node, "solution")]


def results_of(block: Node) -> list[Strong]:
    """What an exercise's solution sets in bold."""
    return [node for solution in solutions_of(block) for node in solution.find(Strong)]


def results_of_part(piece: Piece) -> list[Strong]:
    return [node for solution in piece.solutions for node in solution.find(Strong)]
