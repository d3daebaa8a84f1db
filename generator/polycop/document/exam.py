"""One variant of an exam, as the exams package hands it to the writers."""

from msgspec import Struct

from polycop.document.nodes import Block, Node, Quiz, Strong
from polycop.document.page import Page
from polycop.document.tree import is_like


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


def solutions_of(block: Node) -> list[Node]:
    return [node for node in block.walk() if is_like(node, "solution")]


def results_of(block: Node) -> list[Strong]:
    """What an exercise's solution sets in bold."""
    return [node for solution in solutions_of(block) for node in solution.find(Strong)]
