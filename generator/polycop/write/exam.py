"""An exam paper and its key, as HTML for WeasyPrint."""

from html import escape

from babel import Locale
from markupsafe import Markup
from msgspec import Struct, structs

from polycop.document import numbers
from polycop.document.art import PrintRequest
from polycop.document.language import Language
from polycop.document.page import Page
from polycop.document.tree import PRIVATE, Node, choices_of
from polycop.write.paper import PaperWriter
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme
from polycop.write.writer import letters_of, margin_of

#: Millimetres of room for a line of handwriting.
LINE = 7
#: Up to about this many lines, a question stays on one page with its room to answer.
SHORT = 28
#: A solution may lean on its hint, so the key has both.
FOR_MARKERS = (*PRIVATE, "hint")
_SECRET = (*FOR_MARKERS, "explanation", "answer")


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


class Paper(Struct, frozen=True):
    #: The exam's title, with the instructions as its body.
    heading: Page
    duration: int
    code: str
    questions: tuple[PaperQuestion, ...]


def for_students(block: Node) -> Node:
    """The block with nothing left in it that tells the answer."""

    def kept(node: Node) -> tuple[Node, ...]:
        if node.kind in _SECRET:
            return ()
        return (structs.replace(node, attrs={}) if node.kind == "choice" else node,)

    return block.rewrite(kept)


def results_of(block: Node) -> list[Node]:
    """What an exercise's solution sets in bold."""
    solutions = (node for node in block.walk() if node.kind == "solution")
    return [node for solution in solutions for node in solution.walk() if node.kind == "strong"]


def lettered(block: Node, asked: PaperQuestion) -> list[tuple[str, Node]]:
    choices, letters = choices_of(block), letters_of(len(asked.order), asked.page.language.words)
    return [(letters[i], choices[rank - 1]) for i, rank in enumerate(asked.order)]


def verdict(asked: PaperQuestion) -> str:
    """The answer in short."""
    block = asked.page.document.body
    if answer := block.child("answer"):
        return answer.text + margin_of(answer)
    letters = [letter for letter, one in lettered(block, asked) if "correct" in one.attrs]
    return ", ".join(letters) or " | ".join(map(asked.page.art.text, results_of(block)))


def subject_of(asked: PaperQuestion) -> str:
    """What a table of answers or a question bank calls it."""
    return asked.page.art.text(asked.page.document.title) or asked.name


def worth(points: float, language: Language) -> str:
    number = numbers.fixed(points, len(f"{points:.3f}".rstrip("0").partition(".")[2]))
    form = Locale.parse(language.code, sep="-").plural_form(round(points, 3))
    pattern = language.words.get(f"exam_points_{form}", language.words["exam_points_other"])
    return pattern.replace("{points}", number.text(language.typography))


class ExamWriter(PaperWriter):
    """Questions come from many documents, so nothing here has an id or links to one."""

    def id_of(self, node: Node) -> str:
        return ""

    def address(self, link: Node) -> str:
        return ""

    def solution(self, node: Node) -> str:
        return f'<div class="solution">{self.all(node.without("title"))}</div>\n'

    def question(self, asked: PaperQuestion, rank: int, is_key: bool) -> Markup:
        document = self.page.document
        block = document.body if is_key else for_students(document.body)
        body = self.all(block.without("choice", "answer", "explanation"))
        if block.attrs.get("type") == "multiple":
            body += f'<p class="instruction">{escape(self.words["choose_several"])}</p>'
        if choices := lettered(block, asked):
            body += f'<ol class="choices">{"".join(self._choice(*one) for one in choices)}</ol>'
        if asked.lines and not is_key:
            body += f'<div class="room" style="height:{asked.lines * LINE}mm"></div>'
        if block.attrs.get("type") == "numeric":
            body += self._number(block, asked)
        label = self.label(structs.replace(block, number=str(rank)))
        points = escape(worth(asked.points, self.page.language))
        head = (
            f'<h2 data-bookmark="{label}"><span class="points">{points}</span>'
            f'<span class="number">{label}</span> {self.inner(document.title)}</h2>'
        )
        short = " short" * (_height(block) + asked.lines * (not is_key) <= SHORT)
        return Markup(f'<div class="question{short}">{head}{body}</div>\n')

    def _choice(self, letter: str, choice: Node) -> str:
        is_right = "correct" in choice.attrs
        marker = escape(f"{letter}\u2002{'☑' if is_right else '☐'}\u2002")
        start = f"""<li{' class="right-choice"' * is_right} style='list-style-type:"{marker}"'>"""
        return f"{start}{self.inner(choice)}</li>"

    def explanation(self, node: Node) -> str:
        return f'<div class="why">{self.inner(node)}</div>'

    def _number(self, quiz: Node, asked: PaperQuestion) -> str:
        word = escape(self.words["answer"])
        if not (working := quiz.child("explanation")):
            return f'<p class="blank">{word}<span></span></p>'
        answer = f"<p>{word}\u2002<strong>{escape(verdict(asked))}</strong></p>"
        return f'<div class="solution">{answer}{self.inner(working)}</div>'


def _height(block: Node) -> float:
    """Roughly, in lines of handwriting."""
    heights = {"plot": 9, "image": 9, "equation": 2, "row": 0.7, "paragraph": 0.5}
    return sum(
        heights.get(node.kind, len(node.text) / 130 + node.text.count("\n") * (node.kind == "code"))
        for node in block.walk()
    )


def printable(paper: Paper, theme: Theme, is_key: bool) -> PrintRequest:
    assets, page = PrintAssets(), paper.heading
    questions = [
        ExamWriter(asked.page, assets).question(asked, rank, is_key)
        for rank, asked in enumerate(paper.questions, 1)
    ]
    html = theme.render(
        "exam.html",
        paper=paper,
        page=page,
        writer=ExamWriter(page, assets),
        is_key=is_key,
        questions=questions,
        total=worth(sum(asked.points for asked in paper.questions), page.language),
        verdicts=[verdict(asked) for asked in paper.questions] if is_key else [],
    )
    return assets.request(html, page, theme, theme.reader.theme_text("styles/exam.css"))
