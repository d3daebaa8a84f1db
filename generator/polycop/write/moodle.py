"""Questions as Moodle XML: HTML with TeX for Moodle's MathJax, and figures as embedded files."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Sequence
from html import escape

from msgspec import Struct

from polycop.document.destinations import AnchorTarget
from polycop.document.exam import PaperQuestion
from polycop.document.layout import untabbed
from polycop.document.nodes import (
    Block,
    Body,
    Choice,
    Code,
    Columns,
    Emphasis,
    Equation,
    Footnote,
    Frame,
    Image,
    InlineCode,
    Math,
    Node,
    NumericAnswer,
    Paragraph,
    Plot,
    Printed,
    Quiz,
    Strong,
    TableCell,
    Tabs,
    Text,
)
from polycop.document.page import Page
from polycop.document.problems import for_candidates
from polycop.document.visibility import CANDIDATE, STUDENT_WITH_SOLUTIONS, hidden_from, visible_to
from polycop.write.exam import worth
from polycop.write.frames import table_html
from polycop.write.html_writer import HtmlWriter
from polycop.write.layout import spans
from polycop.write.portable import portable, with_tags

#: Inside what Moodle takes for the start of a formula, or for the place of the answer box.
_DELIMITER = re.compile(r"(?<=\\)(?=[(\[]|begin)|(?<=\$)(?=\$)|(?<=____)(?=_)")
#: Every emoticon has one of these signs. So do web addresses, and entities such as &lt;.
_FILTERED = re.compile(r"[-()\[\]:;|<>&$\\_]")
#: Moodle's themes give a table no spacing.
_CELL = "padding:0.2em 0.8em;border-bottom:1px solid #ccc;text-align:"


class MoodleQuestion(Struct, frozen=True):
    """One variant of a question."""

    #: Moodle's name for the question's type.
    kind: str
    subject: str
    code: str
    #: Its elements, but for its name.
    xml: str


class MoodleWriter(HtmlWriter):
    """Writes one field of a question, which has files and footnotes of its own."""

    is_online = True

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []

    def formula(self, node: Math) -> str:
        tex = with_tags(node) if isinstance(node, Equation) else portable(node.tex)
        tex = escape(tex, quote=False)
        return rf"\[{tex}\]" if isinstance(node, Equation) else rf"\({tex}\)"

    def equation(self, node: Equation) -> str:
        number = ""
        if node.number and not node.lines:
            number = f'<span style="float:right">({self.text(node.number)})</span>'
        return f"<div>{number}{self.formula(node)}</div>\n"

    def text(self, words: str) -> str:
        return _literal(words) if _FILTERED.search(words) else words

    def inline_code(self, node: InlineCode) -> str:
        return f"<code>{_literal(node.text)}</code>"

    def code(self, node: Code) -> str:
        return f"<pre><code>{_literal(node.text)}</code></pre>\n"

    def printed(self, node: Printed) -> str:
        return f"<pre><samp>{_literal(node.text)}</samp></pre>\n"

    def frame_tables(self, node: Frame) -> str:
        table = table_html(node, self.text, cell_style=_CELL.removesuffix("text-align:"))
        return f'<div style="overflow-x:auto">{table}</div>'

    def image(self, node: Image) -> str:
        return _unfiltered(super().image(node))

    def plot(self, node: Plot) -> str:
        source, alt = self._embed(self.still(node).svg.encode(), ".svg"), escape(self.alt_of(node))
        image = f'<img src="{source}" alt="{alt}" style="max-width:100%">'
        return f"<p>{_unfiltered(image)}</p>\n"

    def cell(self, node: TableCell, scope: str) -> str:
        tag, style = "th" if node.is_header else "td", _CELL + (node.alignment or "left")
        return f'<{tag}{spans(node)} style="{style}">{self.inner(node)}</{tag}>'

    def columns(self, node: Columns) -> str:
        """They wrap where the screen is narrower than a page."""
        columns = "".join(
            f'<div style="flex:{one.share:.3f} 1 {one.share * 30:.1f}em;min-width:0">'
            f"{self.inner(one)}</div>"
            for one in node.columns
        )
        return f'<div style="display:flex;flex-wrap:wrap;gap:0 1em">{columns}</div>\n'

    def tabs(self, node: Tabs) -> str:
        return self.all(untabbed(node))

    def footnote(self, node: Footnote) -> str:
        mark = f"<sup>{node.number}</sup>"
        self.notes.append(f"<div>{mark} {self.inner(node)}</div>")
        return mark

    def block(self, node: Block) -> str:
        return self.all(node.content) if node.kind.name == "solution" else super().block(node)

    def quiz(self, node: Quiz) -> str:
        """Only its question: Moodle has fields of its own for the choices and the answer."""
        return self.all(node.question)

    def id_of(self, node: Node) -> str:
        return ""

    def anchor_address(self, target: AnchorTarget) -> str:
        return ""

    def file_address(self, path: str) -> str:
        return self._embed(self.art.files[path], posixpath.splitext(path)[1].lower())

    def _embed(self, data: bytes, suffix: str) -> str:
        name = f"file-{len(self.files) + 1}" + re.sub(r"[^.a-z0-9]", "", suffix)
        self.files[name] = data
        return f"@@PLUGINFILE@@/{name}"


def _literal(text: str) -> str:
    return "".join(_unfiltered(escape(part, quote=False)) for part in _DELIMITER.split(text))


def _unfiltered(html: str) -> str:
    """Moodle's filters leave this alone. They would turn (y) into a thumb, even in an alt."""
    return f'<span class="nolink">{html}</span>'


def exported(question: PaperQuestion, code: str) -> MoodleQuestion:
    page, block = question.page, question.block

    def content(nodes: Iterable[Node]) -> str:
        writer = MoodleWriter(page)
        html = writer.all(nodes) + "".join(writer.notes)
        return _element("text", html) + "".join(
            f'<file name="{name}" path="/" encoding="base64">{b64encode(data).decode()}</file>'
            for name, data in writer.files.items()
        )

    def field(tag: str, nodes: Iterable[Node]) -> str:
        return f'<{tag} format="html">{content(nodes)}</{tag}>'

    def feedback(tag: str, node: Quiz | Choice) -> str:
        """Students may be shown it."""
        return field(tag, filter(None, [visible_to(STUDENT_WITH_SOLUTIONS, node).explanation]))

    statement = list(visible_to(CANDIDATE, block).without(Choice))
    if block.child(NumericAnswer):
        # Moodle reads a comma by the language of the student's interface. A point always works.
        advice = Text(block.place, page.language.words["exam_decimal_point"])
        statement.append(Paragraph(block.place, (Emphasis(block.place, (advice,)),)))
    private: Iterable[Node] = hidden_from(CANDIDATE, block)
    if question.parts:
        statement, private = _with_parts(question)
    parts = [field("questiontext", statement), _element("defaultgrade", f"{question.points:g}")]
    if not isinstance(block, Quiz):
        kind = "essay"
        parts += [
            _element("responseformat", "editor"),
            _element("responsefieldlines", "15"),
            field("graderinfo", private),
        ]
        if letters := [Text(block.place, f"{part.letter})") for part in question.parts]:
            parts.append(field("responsetemplate", (Paragraph(block.place, (t,)) for t in letters)))
    elif answer := block.answer:
        kind = "numerical"
        parts += [
            feedback("generalfeedback", block),
            f'<answer fraction="100">{_element("text", answer.value)}',
            f"{_element('tolerance', answer.tolerance)}</answer>",
        ]
    else:
        kind = "multichoice"
        parts += [
            _element("single", str(block.type == "single").lower()),
            _element("shuffleanswers", str(question.shuffle).lower()),
            _element("answernumbering", "abc"),
        ]
        for choice, grade in zip(block.choices, _grades(block), strict=True):
            words = content(visible_to(CANDIDATE, choice).children)
            why = feedback("feedback", choice)
            parts.append(f'<answer fraction="{grade:.7g}" format="html">{words}{why}</answer>')
    return MoodleQuestion(kind, question.subject, code, "\n".join(parts))


def _with_parts(question: PaperQuestion) -> tuple[list[Node], list[Node]]:
    """An essay has one mark, so its text and what graders see give those of the parts."""
    place = question.block.place

    def hidden(nodes: Iterable[Node]) -> list[Node]:
        return list(hidden_from(CANDIDATE, Body(place, (*nodes,))))

    statement: list[Node] = []
    private: list[Node] = []
    for part in question.parts:
        piece, words = part.piece, f"{part.letter}) {worth(part.points, question.page.language)}"
        head = Paragraph(place, (Strong(place, (Text(place, words),)),))
        statement += [*for_candidates(piece.lead), head, *for_candidates(piece.statement)]
        private += [head, *hidden([*piece.lead, *piece.statement, *piece.private])]
    return statement + for_candidates(question.rest), private + hidden(question.rest)


def _grades(quiz: Quiz) -> list[float]:
    """Percentages, all on Moodle's list. Ticking every box earns nothing."""
    ticks, wrong = [one.is_correct for one in quiz.choices], 0 if quiz.type == "single" else -100
    return [(100 if tick else wrong) / ticks.count(tick) for tick in ticks]


def quiz(title: str, variants: Sequence[Sequence[MoodleQuestion]]) -> bytes:
    """A category for each question, holding its distinct variants, for Moodle to draw from."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for rank, versions in enumerate(zip(*variants, strict=True), 1):
        # A doubled slash is a slash in a name, not a level.
        names = (title, f"{rank:02} {versions[0].subject}")
        path = "top/" + "/".join(_name(n).strip("/ ").replace("/", "//") for n in names)
        category = f"<category>{_element('text', path)}</category>"
        lines.append(f'<question type="category">{category}</question>')
        distinct: dict[str, MoodleQuestion] = {}
        for one in versions:
            distinct.setdefault(one.xml, one)
        for one in distinct.values():
            name = _element("text", _name(f"{one.code} {one.subject}"))
            lines += [f'<question type="{one.kind}"><name>{name}</name>', one.xml, "</question>"]
    return "\n".join([*lines, "</quiz>", ""]).encode()


def _name(text: str) -> str:
    """Moodle strips from a name whatever looks like a tag."""
    return text.replace("<", "＜").replace(">", "＞")


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text, quote=False)}</{tag}>"
