"""An exam paper and its key, as HTML for WeasyPrint."""

from collections.abc import Iterable, Iterator
from html import escape

from babel import Locale
from markupsafe import Markup
from msgspec import structs

from polycop.diagnostics import Place, mistake
from polycop.document import numbers
from polycop.document.art import PrintRequest
from polycop.document.destinations import AnchorTarget
from polycop.document.exam import Paper, PaperPart, PaperQuestion, results_of, results_of_part
from polycop.document.language import Language
from polycop.document.nodes import (
    Block,
    Choice,
    Code,
    Equation,
    Image,
    Node,
    Paragraph,
    Plot,
    Quiz,
    TableRow,
)
from polycop.document.problems import for_candidates
from polycop.document.tree import own_text
from polycop.document.visibility import CANDIDATE, visible_to
from polycop.write import quizzes
from polycop.write.paper import PaperWriter
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme

#: Millimetres of room for a line of handwriting.
LINE = 7
#: Up to about this many lines, a question stays on one page with its room to answer.
SHORT = 28
#: In lines of handwriting: the room that these take, besides their children's.
_HEIGHTS = {Plot: 9, Image: 9, Equation: 2, TableRow: 0.7, Paragraph: 0.5}


def short_answer(question: PaperQuestion) -> str:
    """As the top of the key and answers.csv give it."""
    block, page = question.block, question.page
    if isinstance(block, Quiz):
        return quizzes.short_answer(quizzes.lettered(block, page.language.words, question.order))
    return " | ".join(map(page.art.text, results_of(block)))


def part_answer(question: PaperQuestion, part: PaperPart) -> str:
    return " | ".join(map(question.page.art.text, results_of_part(part.piece)))


def _verdicts(paper: Paper) -> Iterator[tuple[str, str]]:
    for rank, question in enumerate(paper.questions, 1):
        for part in question.parts:
            yield f"{rank}{part.letter}", part_answer(question, part)
        if not question.parts:
            yield str(rank), short_answer(question)


def worth(points: float, language: Language) -> str:
    number = numbers.fixed(points, len(f"{points:.3f}".rstrip("0").partition(".")[2]))
    form = Locale.parse(language.code, sep="-").plural_form(round(points, 3))
    pattern = language.words.get(f"exam_points_{form}", language.words["exam_points_other"])
    return pattern.replace("{points}", number.text(language.typography))


class ExamWriter(PaperWriter):
    """Questions come from many documents, so nothing here has an id or links to one."""

    def id_of(self, node: Node) -> str:
        return ""

    def anchor_address(self, target: AnchorTarget) -> str:
        return ""

    def block(self, node: Block) -> str:
        if node.kind.name == "solution":
            return f'<div class="solution">{self.all(node.content)}</div>\n'
        return super().block(node)

    def question(self, question: PaperQuestion, rank: int, is_key: bool) -> Markup:
        """A solution may lean on its hint, so the key has both."""
        block = question.block if is_key else visible_to(CANDIDATE, question.block)
        lines = 0 if is_key else question.lines
        room = _room(lines)
        if question.parts:
            parts = (self._part(part, is_key) for part in question.parts)
            body = "".join(parts) + self._shown(question.rest, is_key)
        elif not isinstance(block, Quiz):
            body = self.all(block.content) + room
        elif block.type == "numeric":
            body = self.all(block.question) + room + self._number(block)
        else:
            quiz = quizzes.lettered(block, self.page.language.words, question.order)
            body = self.all(quiz.question)
            body += self.choice_list(quiz, [self._choice(one) for one in quiz.choices]) + room
        label = self.label(structs.replace(block, number=str(rank)))
        points = escape(worth(question.points, self.page.language))
        head = (
            f'<h2 data-bookmark="{label}"><span class="points">{points}</span>'
            f'<span class="number">{label}</span> {self.inner(self.page.document.title)}</h2>'
        )
        is_short = _height(block) + lines <= SHORT and not question.parts
        classes = "question short" if is_short else "question"
        return Markup(f'<div class="{classes}">{head}{body}</div>\n')

    def _part(self, part: PaperPart, is_key: bool) -> str:
        """It stays on one page with its room, and a problem may break between its parts."""
        piece, points = part.piece, escape(worth(part.points, self.page.language))
        head = f'<span class="letter">{part.letter})</span> <span class="points">{points}</span>'
        statement = f'<div class="statement">{self._shown(piece.statement, is_key)}</div>'
        after = self.all(piece.private) if is_key else _room(part.lines)
        lead = f'<div class="lead-in">{self._shown(piece.lead, is_key)}</div>' if piece.lead else ""
        return (
            f'{lead}<div class="exam-part"><p class="margins">{head}</p>{statement}{after}</div>\n'
        )

    def _shown(self, nodes: Iterable[Node], is_key: bool) -> str:
        return self.all(nodes if is_key else for_candidates(nodes))

    def _choice(self, choice: Choice) -> str:
        marker = escape(f"{choice.letter}\u2002{'☑' if choice.is_correct else '☐'}\u2002")
        start = '<li class="right-choice"' if choice.is_correct else "<li"
        words = self.all(choice.statement)
        why = f'<div class="why">{self.explanation(choice)}</div>' if choice.explanation else ""
        return f"""{start} style='list-style-type:"{marker}"'>{words}{why}</li>"""

    def _number(self, quiz: Quiz) -> str:
        if not quiz.answer:
            return self.answer_line()
        word, number = escape(self.words["answer"]), escape(quizzes.short_answer(quiz))
        answer = f"<p>{word}\u2002<strong>{number}</strong></p>"
        return f'<div class="solution">{answer}{self.explanation(quiz)}</div>'


def _room(lines: int) -> str:
    return f'<div class="room" style="height:{lines * LINE}mm"></div>' if lines else ""


def _height(block: Node) -> float:
    """Roughly, in lines of handwriting."""
    lines = sum(code.text.count("\n") for code in block.find(Code))
    return lines + sum(_HEIGHTS.get(type(n), len(own_text(n)) / 130) for n in block.walk())


def printable(paper: Paper, theme: Theme, is_key: bool) -> PrintRequest:
    assets, page = PrintAssets(), paper.heading
    questions = [
        ExamWriter(question.page, assets).question(question, rank, is_key)
        for rank, question in enumerate(paper.questions, 1)
    ]
    html = theme.render(
        "exam.html",
        paper=paper,
        page=page,
        writer=ExamWriter(page, assets),
        is_key=is_key,
        questions=questions,
        total=worth(sum(question.points for question in paper.questions), page.language),
        # A course's own template may come from before exercises had parts.
        verdicts=[short_answer(question) for question in paper.questions] if is_key else [],
        answers=list(_verdicts(paper)) if is_key else [],
    )
    if paper.student and str(Markup.escape(paper.student.name)) not in html:
        hint = "copy the built-in template again, or add {{ paper.student.name }}"
        raise mistake("this template shows no student's name", Place("templates/exam.html"), hint)
    return assets.request(html, page, theme, theme.reader.theme_text("styles/exam.css"))
