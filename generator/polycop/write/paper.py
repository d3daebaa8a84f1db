"""The tree as HTML for WeasyPrint."""

import posixpath
import re
import textwrap
import unicodedata
from html import escape
from urllib.parse import quote

from markupsafe import Markup
from msgspec import structs

from polycop.document.art import PrintRequest
from polycop.document.page import Page
from polycop.document.tree import Node, choices_of, plain_text
from polycop.write.bibliography import bibliography
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme
from polycop.write.writer import Writer, letters_of, margin_of

#: Blocks whose label opens their first paragraph.
RUN_IN = ("proof", "hint", "prerequisites")
#: Up to these sizes a thing stays on one page. Moving a larger one would leave a hole.
SHORT_TEXT, SHORT_CODE, SHORT_GRID, SHORT_TABLE = 320, 12, 12, 16
#: A caption of so few characters takes one line, and is centred.
BRIEF = 80
_CAPTION = ("title", "caption")
#: In em. A formula may hang this low between two lines without pushing them apart.
SHALLOW = 0.5
#: In em. A wider numbered formula gives up being centred on the page.
WIDE = 35
#: What every font can show of a formula's plain text.
_NOT_IN_FONTS = re.compile("[^ -ſΑ-ω⁰⁴-⁹⁻₀-₉−≤≥≠≈∞√∑′ℓ\u202f]")
_LAST_WORD = re.compile(r"(?<=[ ’(])[^\W\d]{6,}(?=[^\w<>]{0,4}(?:</p>\n)?\Z)")
#: Words joined as in example.org, data/train, my_file and name@host.
_JOINED = re.compile(r"[^\W\d][./@_\\]\w|\w[./@_\\][^\W\d]|://")
_OPTION = re.compile(r"(?<![\w-])-[\w-]{1,30}")


class PaperWriter(Writer):
    is_online = False

    def __init__(self, page: Page, assets: PrintAssets) -> None:
        super().__init__(page)
        self.assets = assets
        self._quizzes: list[Node] = []

    def markup(self, node: Node) -> Markup:
        return Markup(self.write(node))

    def whole_text(self) -> Markup:
        """The document's text, then the answers to its quizzes."""
        text = self.write(self.page.document.body)
        answers = "".join([self._answers(quiz) for quiz in self._quizzes])
        return Markup(text + self.appendix("quiz_answers", answers))

    def appendix(self, word: str, content: str) -> str:
        title = Node("text", self.page.document.title.place, text=self.words[word])
        heading = f"<h2{self.names(title)}>{self.text(title)}</h2>"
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
        lesson = self.page.lesson
        released = lesson and lesson.name in self.page.course.settings.released_solutions
        kinds = {node.kind for node in self.page.document.body.walk()}
        shown = "instructor" in kinds or ("solution" in kinds and not released)
        return self.page.edition == "instructor" and shown

    def heading(self, node: Node) -> str:
        tag = "h" + node.attrs["level"]
        number = f'<span class="number">{node.number}</span> ' if node.number else ""
        names = self.names(node, node.number)
        return f"<{tag}{self.id_of(node)}{names}>{number}{self.inner(node)}</{tag}>\n"

    def paragraph(self, node: Node) -> str:
        """The last word is never hyphenated, which would leave half of it alone on a line."""
        html = super().paragraph(node)
        if node.children and node.children[-1].kind == "text" and len(html) > 70:
            return _LAST_WORD.sub(r'<span class="last">\g<0></span>', html, 1)
        return html

    def text(self, node: Node) -> str:
        """A hyphen added to an address or a file's name would make it another one."""
        if not _JOINED.search(node.text):
            return super().text(node)
        words = [escape(word, quote=False) for word in node.text.split(" ")]
        return " ".join(
            f'<span class="verbatim">{word}</span>' if _JOINED.search(word) else word
            for word in words
        )

    value = text

    def span_code(self, node: Node) -> str:
        """A line may end after any hyphen, which would cut an option such as --keep-case."""
        code = _OPTION.sub(r'<span style="white-space:nowrap">\g<0></span>', super().text(node))
        return f"<code>{code}</code>"

    def math(self, node: Node) -> str:
        formula = self.art.formula(node)
        if not formula.text and not formula.glyphs and formula.height < 0.01:
            return " "
        art, style = formula.pdf, ""
        if node.kind == "math" and formula.depth > SHALLOW:
            style = f' style="vertical-align:{-formula.depth}em"'
        elif node.kind == "math":
            # An image stands on the baseline, so its box is cut there and the rest hangs below.
            # That is much quicker to lay out than a style for each formula.
            depth = formula.depth * 1000
            content = b"q 1 0 0 1 0 %.0f cm\n%b\nQ" % (-depth, art.content)
            art = structs.replace(art, height=max(art.height - depth, 1), content=content)
        alt = escape(formula.text or node.text)
        return f'<img src="{self.assets.add_art("math", art)}" alt="{alt}"{style}>'

    def equation(self, node: Node) -> str:
        formula, classes, number = self.art.formula(node), "equation", ""
        if node.number:
            classes += " numbered wide" if formula.width > WIDE else " numbered"
            baseline = 1 - formula.depth / formula.height
            number = f'<span class="number" style="top:{baseline:.0%}">({node.number})</span>'
        return f'<div class="{classes}"{self.id_of(node)}>{self.math(node)}{number}</div>\n'

    def plot(self, node: Node) -> str:
        address = self.assets.add_art("art", self.still(node).pdf)
        return f'<img class="art" src="{address}" alt="{escape(self.alt_of(node))}">'

    def table(self, node: Node) -> str:
        html = self.figure(node)
        is_long = sum(one.kind == "row" for one in node.walk()) > SHORT_TABLE
        return html.replace('class="table"', 'class="table long"', is_long)

    def captioned(self, figure: Node) -> str:
        is_brief = sum(_length(one) for one in figure.children if one.kind in _CAPTION) <= BRIEF
        return super().captioned(figure).replace(">", ' class="center">', is_brief)

    def grid(self, node: Node) -> str:
        is_short = len(node.children) <= SHORT_GRID
        return super().grid(node).replace("<table>", '<table class="short">', is_short)

    def listing(self, node: Node) -> str:
        start = int(node.attrs.get("start", 1))
        reset = f'<ol style="counter-reset:list-item {start - 1}"'
        return super().listing(node).replace("<ol", reset, start != 1)

    def code(self, node: Node) -> str:
        lines = node.text.splitlines()
        classes = ["short"] * (len(lines) <= SHORT_CODE)
        classes += ["dense"] * any(len(line) > 84 for line in lines)
        return super().code(node).replace("<pre>", f'<pre class="{" ".join(classes)}">', 1)

    def footnote(self, node: Node) -> str:
        first, *rest = node.children or (node,)
        opening = (
            self.inner(first) if first.kind in ("paragraph", "footnote") else self.write(first)
        )
        # In HTML a <button>, unlike a <span>, may hold blocks in the middle of a paragraph.
        start = f'<button class="footnote" data-number="{node.number}">'
        return f"{start}{opening}{self.all(rest)}</button>"

    def block(self, node: Node) -> str:
        return self._box(node, self.all(node.without("title")))

    def proof(self, node: Node) -> str:
        body, square = self.all(node.without("title")), '<span class="end">□</span>'
        if node.children and node.children[-1].kind == "paragraph":
            return self._box(node, body.removesuffix("</p>\n") + square + "</p>")
        return self._box(node, f'{body}<p class="end">□</p>')

    def _box(self, node: Node, body: str) -> str:
        if node.kind in RUN_IN and body.startswith("<p>"):
            body = f'<p><span class="head">{self.header(node)}</span> {body.removeprefix("<p>")}'
        else:
            body = f'<p class="head">{self.header(node)}</p>{body}'
        # A summary is read as a whole, so it is worth a larger gap.
        short = " short" * (_length(node) <= SHORT_TEXT * (3 if node.kind == "summary" else 1))
        return f'<div class="block {node.kind}{short}"{self.id_of(node)}>{body}</div>\n'

    def quiz(self, node: Node) -> str:
        self._quizzes.append(node)
        body = self.all(node.without("title", "choice", "answer", "explanation"))
        if node.attrs["type"] == "numeric":
            blank = f'<p class="blank">{escape(self.words["answer"])}<span></span></p>'
            return self._box(node, body + blank)
        is_multiple = node.attrs["type"] == "multiple"
        if is_multiple:
            body += f'<p class="instruction">{escape(self.words["choose_several"])}</p>'
        choices = "".join(
            _item("□" if is_multiple else "○", letter, self.all(choice.without("explanation")))
            for letter, choice in self._choices(node)
        )
        return self._box(node, f'{body}<ol class="choices">{choices}</ol>')

    def _choices(self, quiz: Node) -> list[tuple[str, Node]]:
        choices = choices_of(quiz)
        return list(zip(map(escape, letters_of(len(choices), self.words)), choices, strict=True))

    def _answers(self, quiz: Node) -> str:
        choices = self._choices(quiz)
        if answer := quiz.child("answer"):
            verdict = escape(answer.text + margin_of(answer))
            reasons = self.all(one for one in quiz.children if one.kind == "explanation")
        else:
            verdict = ", ".join(letter for letter, one in choices if "correct" in one.attrs)
            items = "".join(
                _item("✓" if "correct" in one.attrs else "✗", letter, self.write(one.children[-1]))
                for letter, one in choices
            )
            reasons = f'<ol class="choices">{items}</ol>'
        label = f'<a href="#{quote(self.anchor(quiz.id))}">{self.label(quiz)}</a>'
        head = f'<p class="head">{label if quiz.id else self.label(quiz)}\u2002 {verdict}</p>'
        return f'<div class="answers">{head}{reasons}</div>\n'

    def address(self, link: Node) -> str:
        role, lesson, anchor = link.attrs["role"], link.attrs.get("lesson"), link.attrs["anchor"]
        if role == "citation" or (self.page.lesson and lesson == self.page.lesson.name):
            return "#" + quote(anchor) if anchor else ""
        return self.published_address(link)

    def file_address(self, path: str) -> str:
        return self.assets.add_file(self.art.files[path], posixpath.basename(path))


def _item(sign: str, letter: str, content: str) -> str:
    marker = f"{sign}\u2002{letter}\u2002"
    return f"""<li style='list-style-type:"{marker}"'>{content}</li>"""


def _printable(text: str) -> str:
    plain = _NOT_IN_FONTS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    return "…" if _NOT_IN_FONTS.search(plain) else plain


def _length(node: Node) -> int:
    """Roughly how many characters' worth of room it takes."""
    if node.kind == "explanation":
        return 0
    own = {"plot": 1000, "image": 1000, "equation": 150, "row": 90}.get(node.kind, len(node.text))
    return own + sum(map(_length, node.children))


def handout(page: Page, theme: Theme) -> PrintRequest:
    writer = PaperWriter(page, PrintAssets())
    body = writer.whole_text() + Markup(writer.appendix("references", bibliography(writer)))
    html = theme.render("print.html", page=page, writer=writer, body=body)
    return writer.assets.request(html, page, theme)
