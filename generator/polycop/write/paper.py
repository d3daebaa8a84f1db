"""The tree as HTML for WeasyPrint."""

import posixpath
import re
import textwrap
import unicodedata
from collections.abc import Sequence
from html import escape
from urllib.parse import quote

from markupsafe import Markup
from msgspec import structs

from polycop.document.art import PrintRequest
from polycop.document.blocks import BuiltIn
from polycop.document.destinations import AnchorTarget, CitationTarget, LessonTarget
from polycop.document.nodes import (
    Block,
    Cell,
    Code,
    Columns,
    Equation,
    Explanation,
    Figure,
    Footnote,
    Frame,
    Heading,
    Image,
    InlineCode,
    InlineMath,
    List,
    ListItem,
    Math,
    Node,
    OutputImage,
    OutputPlot,
    Paragraph,
    Plot,
    Printed,
    Quiz,
    Table,
    TableRow,
    Text,
)
from polycop.document.page import Page
from polycop.document.pictures import Logo
from polycop.document.tree import is_like, own_text, plain_text
from polycop.document.visibility import audience_of, hidden_from
from polycop.write import frames, outputs, quizzes
from polycop.write.bibliography import bibliography
from polycop.write.html_writer import HtmlWriter, kind_classes
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme

#: Blocks whose label opens their first paragraph.
RUN_IN: tuple[BuiltIn, ...] = ("proof", "hint", "prerequisites")
#: Up to these sizes a thing stays on one page. Moving a larger one would leave a hole.
SHORT_TEXT, SHORT_CODE, SHORT_GRID, SHORT_TABLE = 320, 12, 12, 16
SHORT_ROW = 1500
#: Lines of a cell that follow its figure to the next page. More would leave large gaps.
CODE_WITH_FIGURE = 2
#: Code with a longer line is set in smaller type.
DENSE = 84
#: The characters that a line holds in that type, and in the smallest.
DENSER, DENSEST = 100, 120
#: In lines. Of longer output, half as much is printed.
LONG_OUTPUT = 100
#: In em of a data frame's type: the width of the text.
FRAME_ROOM = 54
#: In points. A cell's figure shrinks to this height, as far as its words stay legible.
TALL_FIGURE, LEAST_SCALE = 260, 0.65
#: A caption of so few characters takes one line, and is centred.
BRIEF = 80
#: In em. A formula may hang this low between two lines without pushing them apart.
SHALLOW = 0.5
#: In em. A wider numbered formula gives up being centred on the page.
WIDE = 35
#: In characters: the room that these take, besides their children's.
_LENGTHS = {
    Plot: 1000,
    OutputPlot: 1000,
    OutputImage: 1000,
    Frame: 600,
    Image: 1000,
    Equation: 150,
    TableRow: 90,
}
#: What every font can show of a formula's plain text.
_NOT_IN_FONTS = re.compile("[^ -ſΑ-ω⁰⁴-⁹⁻₀-₉−≤≥≠≈∞√∑′ℓ\u202f]")
_LAST_WORD = re.compile(r"(?<=[ ’(])[^\W\d]{6,}(?=[^\w<>]{0,4}\Z)")
#: Words joined as in example.org, data/train, my_file and name@host.
_JOINED = re.compile(r"[^\W\d][./@_\\]\w|\w[./@_\\][^\W\d]|://")
_OPTION = re.compile(r"(?<![\w-])-[\w-]{1,30}")


class PaperWriter(HtmlWriter):
    """Writes one handout. The book's chapters and exam papers are written by subclasses."""

    def __init__(self, page: Page, assets: PrintAssets) -> None:
        super().__init__(page)
        self.assets = assets
        self._quizzes: list[Quiz] = []

    def markup(self, node: Node) -> Markup:
        return Markup(self.write(node))

    def whole_text(self) -> Markup:
        """The document's text, then the answers to its quizzes."""
        text = self.write(self.page.document.body)
        answers = "".join([self._answers(quiz) for quiz in self._quizzes])
        return Markup(text + self.appendix("quiz_answers", answers))

    def appendix(self, word: str, content: str) -> str:
        title = Text(self.page.document.title.place, self.words[word])
        heading = f"<h2{self.names(title)}>{self.write(title)}</h2>"
        return heading + content if content else ""

    def names(self, title: Node, number: str = "") -> Markup:
        """The attributes that give a heading its bookmark and its running head."""
        short = plain_text(title, lambda node: _printable(self.art.formula(node).text))
        bookmark = f"{number} {self.art.text(title)}".strip()
        running = f"{number}\u2002{textwrap.shorten(short, 52, placeholder='…')}".strip()
        return Markup(' data-bookmark="{}" data-running="{}"').format(bookmark, running)

    @property
    def is_private(self) -> bool:
        """Whether it shows anything that students do not get."""
        page = self.page
        students = page.lesson and audience_of(page.course, page.lesson, "site")
        return bool(students and any(hidden_from(students, page.document.body)))

    def attributes(self, node: Heading | List | ListItem | Table | Code | Figure) -> str:
        match node:
            case Heading():
                return str(self.names(node, node.number))
            case List(start=int(start)) if start != 1:
                return f' style="counter-reset:list-item {start - 1}"'
            case Table() if len(node.children) <= SHORT_GRID:
                return ' class="short"'
            case Code():
                lines = node.text.splitlines()
                length = "short" if len(lines) <= SHORT_CODE else ""
                length += " with-figure" * (len(lines) <= CODE_WITH_FIGURE)
                width = "dense" if any(len(line) > DENSE for line in lines) else ""
                return ' class="' + f"{length} {width}".strip() + '"'
            case Figure() if (
                sum(_length(one) for one in (node.title, node.caption) if one) <= BRIEF
            ):
                return ' class="center"'
        return ""

    def classes(self, node: Figure | Cell | Printed) -> str:
        if isinstance(node, Printed):
            longest = max(map(len, node.text.split("\n")))
            # Smaller type is only worth it if the lines then stay whole.
            return " densest" if DENSER < longest <= DENSEST else " dense" * (longest > DENSE)
        is_long = is_like(node, "table") and len([*node.find(TableRow)]) > SHORT_TABLE
        is_long |= isinstance(node, Figure) and _has_long_output(node)
        return " long" if is_long else ""

    def code_cell(self, node: Cell) -> str:
        if not node.recipe:
            node = node.rewrite(lambda one: outputs.abridged(one, LONG_OUTPUT, LONG_OUTPUT // 2))
        return super().code_cell(node)

    def folded(self, code: str, summary: str, is_open: bool) -> str:
        """Paper cannot unfold, so the code is there, in small type."""
        line = f'<p class="summary-line">{summary}</p>'
        return code if is_open else f'<div class="folded">{line}{code}</div>'

    def shown(self, picture: str, node: OutputImage | OutputPlot) -> str:
        """A figure that was sized for a screen would leave half a page empty before it."""
        if isinstance(node, OutputPlot) and not node.width:
            art = self.still(node).pdf
            if (scale := max(TALL_FIGURE / art.height, LEAST_SCALE)) < 1:
                node = structs.replace(node, width=f"{art.width * scale:.0f}pt")
        return super().shown(picture, node)

    def frame_tables(self, node: Frame) -> str:
        """WeasyPrint may leave a <caption> on the page before its table."""
        title = f'<p class="frame-title">{self.text(node.caption)}</p>' if node.caption else ""
        parts = frames.narrowed(structs.replace(node, caption=""), FRAME_ROOM)
        short = ' class="short"' if len(node.body) <= SHORT_GRID else ""
        return title + "".join(frames.table_html(part, self.text, short) for part in parts)

    def paragraph(self, node: Paragraph) -> str:
        return self._prose(node) if node.is_tight else f"<p>{self._prose(node)}</p>\n"

    def _prose(self, paragraph: Paragraph) -> str:
        """The last word is never hyphenated, which would leave half of it alone on a line."""
        words = self.inner(paragraph)
        # An item of a list is seldom a whole line long.
        is_long = len(words) > (70 if paragraph.is_tight else 62)
        if is_long and isinstance(paragraph.children[-1], Text):
            return _LAST_WORD.sub(r'<span class="last">\g<0></span>', words, 1)
        return words

    def text(self, words: str) -> str:
        """A hyphen added to an address or a file's name would make it another one."""
        escaped = super().text(words)
        if not _JOINED.search(words):
            return escaped
        return " ".join(
            f'<span class="verbatim">{word}</span>' if _JOINED.search(word) else word
            for word in escaped.split(" ")
        )

    def inline_code(self, node: InlineCode) -> str:
        """A line may end after any hyphen, which would cut an option such as --keep-case."""
        whole = r'<span style="white-space:nowrap">\g<0></span>'
        return f"<code>{_OPTION.sub(whole, escape(node.text, quote=False))}</code>"

    def formula(self, node: Math) -> str:
        formula = self.art.formula(node)
        if not formula.text and not formula.glyphs and formula.height < 0.01:
            return " "
        art, style = formula.pdf, ""
        if isinstance(node, InlineMath) and formula.depth > SHALLOW:
            style = f' style="vertical-align:{-formula.depth}em"'
        elif isinstance(node, InlineMath):
            # An image stands on the baseline, so its box is cut there and the rest hangs below.
            # That is much quicker to lay out than a style for each formula.
            depth = formula.depth * 1000
            content = b"q 1 0 0 1 0 %.0f cm\n%b\nQ" % (-depth, art.content)
            art = structs.replace(art, height=max(art.height - depth, 1), content=content)
        alt = escape(formula.text or node.tex)
        return f'<img src="{self.assets.add_art("math", art)}" alt="{alt}"{style}>'

    def equation(self, node: Equation) -> str:
        formula, classes, number = self.art.formula(node), "equation", ""
        if node.number or node.lines:
            classes += " numbered wide" if formula.width > WIDE else " numbered"
            style = f"top:{1 - formula.depth / formula.height:.0%}"
            number = f'<span class="number" style="{style}">({self.text(node.number)})</span>'
            number = self.line_numbers(node) or number
        return f'<div class="{classes}"{self.id_of(node)}>{self.formula(node)}{number}</div>\n'

    def plot(self, node: Plot) -> str:
        return self.picture(node, self.alt_of(node))

    def picture(self, plot: Plot, alt: str) -> str:
        address = self.assets.add_art("art", self.still(plot).pdf)
        return f'<img class="art" src="{address}" alt="{escape(alt)}">'

    def columns(self, node: Columns) -> str:
        """Words stay beside their picture, unless the row is too long to move."""
        is_short = all(_length(one) <= SHORT_ROW for one in node.columns)
        row = super().columns(node)
        return f'<div class="short">{row}</div>' if is_short else row

    def footnote(self, node: Footnote) -> str:
        # In HTML a <button>, unlike a <span>, may hold blocks in the middle of a paragraph.
        return f'<button class="footnote" data-number="{node.number}">{self.run_in(node)}</button>'

    def block(self, node: Block) -> str:
        return self._box(node, node.content)

    def _box(self, node: Block | Quiz, blocks: Sequence[Node], after: str = "") -> str:
        """A label on its own line or at the start of the text, the blocks, and `after`."""
        is_proof, last = node.kind.like == "proof", len(blocks) - 1
        runs_in = node.kind.like in RUN_IN and last >= 0 and isinstance(blocks[0], Paragraph)
        ends_in_words = last >= 0 and isinstance(blocks[-1], Paragraph)
        parts = []
        for rank, block in enumerate(blocks):
            opens, closes = runs_in and rank == 0, is_proof and rank == last
            if isinstance(block, Paragraph) and (opens or closes):
                words = self._prose(block)
                start = f'<span class="head">{self.header(node)}</span> ' if opens else ""
                end = '<span class="end">□</span>' if closes else ""
                parts.append(f"<p>{start}{words}{end}</p>\n")
            else:
                parts.append(self.write(block))
        if not runs_in:
            parts.insert(0, f'<p class="head">{self.header(node)}</p>')
        if is_proof and not ends_in_words:
            parts.append('<p class="end">□</p>')
        # A summary is read as a whole, so it is worth a larger gap.
        limit = 3 * SHORT_TEXT if node.kind.like == "summary" else SHORT_TEXT
        classes = kind_classes(node.kind) + (" short" if _length(node) <= limit else "")
        return f'<div class="block {classes}"{self.id_of(node)}>{"".join(parts)}{after}</div>\n'

    def quiz(self, node: Quiz) -> str:
        """Its answers wait for the end of the document."""
        self._quizzes.append(quiz := quizzes.lettered(node, self.words))
        if quiz.type == "numeric":
            return self._box(quiz, quiz.question, self.answer_line())
        sign = "□" if quiz.type == "multiple" else "○"
        choices = [_item(sign, one.letter, self.all(one.statement)) for one in quiz.choices]
        return self._box(quiz, quiz.question, self.choice_list(quiz, choices))

    def answer_line(self) -> str:
        return f'<p class="blank">{escape(self.words["answer"])}<span></span></p>'

    def choice_list(self, quiz: Quiz, items: Sequence[str]) -> str:
        several = escape(quizzes.instruction(quiz, self.words))
        above = f'<p class="instruction">{several}</p>' if several else ""
        return f'{above}<ol class="choices">{"".join(items)}</ol>'

    def _answers(self, quiz: Quiz) -> str:
        reasons = self.explanation(quiz)
        if choices := quiz.choices:
            items = (
                _item("✓" if one.is_correct else "✗", one.letter, self.explanation(one))
                for one in choices
            )
            reasons = f'<ol class="choices">{"".join(items)}</ol>'
        label = self.label(quiz)
        if quiz.id:
            label = f'<a href="#{quote(self.anchor(quiz.id))}">{label}</a>'
        head = f'<p class="head">{label}\u2002 {escape(quizzes.short_answer(quiz))}</p>'
        return f'<div class="answers">{head}{reasons}</div>\n'

    def anchor_address(self, target: AnchorTarget) -> str:
        is_here = isinstance(target, LessonTarget) and self.is_here(target)
        if is_here or isinstance(target, CitationTarget):
            return "#" + quote(target.anchor) if target.anchor else ""
        return super().anchor_address(target)

    def logo_address(self, logo: Logo) -> str:
        return self.assets.add_file(logo.data, posixpath.basename(logo.path))

    def file_address(self, path: str) -> str:
        return self.assets.add_file(self.art.files[path], posixpath.basename(path))


def _item(sign: str, letter: str, content: str) -> str:
    marker = f"{sign}\u2002{escape(letter)}\u2002"
    return f"""<li style='list-style-type:"{marker}"'>{content}</li>"""


def _printable(text: str) -> str:
    plain = _NOT_IN_FONTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return "…" if _NOT_IN_FONTS.search(plain) else plain


def _has_long_output(figure: Figure) -> bool:
    """Whether it may not fit on one page."""
    shown = [one for one in figure.walk() if isinstance(one, OutputPlot | OutputImage | Cell)]
    parts = (part for one in figure.find(Frame) for part in frames.narrowed(one, FRAME_ROOM))
    return len(shown) > 2 or sum(len(part.body) for part in parts) > SHORT_TABLE


def _length(node: Node) -> int:
    """Roughly how many characters' worth of room it takes."""
    if isinstance(node, Explanation):
        return 0
    own = _LENGTHS.get(type(node), len(own_text(node)))
    return own + sum(map(_length, node.children))


def handout(page: Page, theme: Theme) -> PrintRequest:
    writer = PaperWriter(page, PrintAssets())
    body = writer.whole_text() + Markup(writer.appendix("references", bibliography(writer)))
    html = theme.render("print.html", page=page, writer=writer, body=body)
    return writer.assets.request(html, page, theme)
