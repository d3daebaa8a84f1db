"""The tree as the Markdown that Jupyter, VS Code and Colab have in common."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Iterable, Mapping
from html import escape
from urllib.parse import quote

from polycop.document.grid import header_count, is_merged
from polycop.document.nodes import (
    LIST_LABELS,
    Block,
    Cell,
    Code,
    Container,
    Display,
    Embed,
    Emphasis,
    Equation,
    Figure,
    Footnote,
    Frame,
    GlossaryEntry,
    Heading,
    Image,
    InlineCode,
    InlineMath,
    LineBreak,
    Link,
    List,
    ListItem,
    Node,
    Omitted,
    OutputImage,
    Paragraph,
    Plot,
    Printed,
    Quiz,
    Quote,
    RawBlock,
    RawInline,
    Rule,
    Strong,
    Table,
    TableCell,
    Title,
)
from polycop.document.page import Page
from polycop.write import frames, outputs, quizzes, raw_html
from polycop.write.html_writer import image_element
from polycop.write.layout import image_size, spans
from polycop.write.portable import portable, with_tags
from polycop.write.writer import Writer

#: Notebooks look for maths before and after reading Markdown. It cannot span elements.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "`*_#|~"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;", "\n": " "}
    | {"$": r"<span>\$</span>", "\\": "<span>&#92;</span>"}
)
_STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", re.MULTILINE)
_ALIGNMENTS = {"": ":--", "left": ":--", "right": "--:", "center": ":-:"}
#: Figures are drawn for paper, in points. On a screen they need more pixels than that.
PIXELS_PER_POINT = 1.55


class MarkdownWriter(Writer):
    """Every block ends with an empty line."""

    def __init__(self, page: Page, pixels: Mapping[bytes, bytes]) -> None:
        super().__init__(page)
        #: A PNG for each SVG, which Colab would not show.
        self.pixels = pixels
        #: The footnotes called since the last cell.
        self.notes: list[str] = []

    def all(self, parts: Iterable[Node]) -> str:
        """Keep apart what would be misread side by side, such as a formula and a digit."""
        pieces: list[str] = []
        for piece in filter(None, map(self.write, parts)):
            seam = pieces[-1][-1] + piece[0] if pieces else ""
            if re.fullmatch(r"\$[\w$]|\w\$|\*\*|``|!\[", seam):
                pieces.append("<!-- -->")
            pieces.append(piece)
        return "".join(pieces)

    def text(self, words: str) -> str:
        return words.translate(_ESCAPES)

    def emphasis(self, node: Emphasis) -> str:
        return _marked(self.inner(node), "*", "em")

    def strong(self, node: Strong) -> str:
        return _marked(self.inner(node), "**", "strong")

    def inline_code(self, node: InlineCode) -> str:
        text = node.text.replace("\n", " ")
        ticks, space = _ticks(text, 1), " " if "`" in text else ""
        return f"{ticks}{space}{text}{space}{ticks}" if text else ""

    def line_break(self, node: LineBreak) -> str:
        return "<br>"

    def quote(self, node: Quote) -> str:
        return _quoted(self.inner(node))

    def rule(self, node: Rule) -> str:
        return "***\n\n"

    def raw_html(self, node: RawBlock | RawInline | Embed) -> str:
        html = raw_html.written(node, self)
        return html.rstrip("\n") + "\n\n" if isinstance(node, RawBlock) else html

    def inline_math(self, node: InlineMath) -> str:
        tex = portable(node.tex)
        return f"${tex}$" if tex else ""

    def equation(self, node: Equation) -> str:
        tag = rf" \tag{{{node.number}}}" if node.number and not node.lines else ""
        return f"$${with_tags(node)}{tag}$$\n\n"

    def paragraph(self, node: Paragraph | Title | TableCell) -> str:
        return _STARTS_A_BLOCK.sub(r"\1\\", self.inner(node).strip(" ")) + "\n\n"

    def heading(self, node: Heading) -> str:
        return " ".join(filter(None, ("#" * node.level, node.number, self.inner(node)))) + "\n\n"

    def item_list(self, node: List) -> str:
        start = node.start
        if start is not None and (labels := LIST_LABELS.get(node.marker)):
            # Notebooks have no lettered lists.
            labelled = zip(labels[start - 1 :], node.items, strict=False)
            return "".join(self._lettered(label, item) for label, item in labelled)
        items = [
            _item("- " if start is None else f"{start + rank}. ", self.inner(item))
            for rank, item in enumerate(node.items)
        ]
        return "".join(items) + "\n"

    def _lettered(self, label: str, item: ListItem) -> str:
        starts_with_words = item.children and isinstance(item.children[0], Paragraph)
        return f"{label})" + (" " if starts_with_words else "\n\n") + self.inner(item)

    def code(self, node: Code) -> str:
        return _fenced(node.text, node.language.replace("`", ""))

    def code_cell(self, node: Cell) -> str:
        """For a place where a notebook can have no cell of code."""
        return self.all(node.without(Title))

    def printed(self, node: Printed) -> str:
        return _fenced(node.text, "text")

    def frame(self, node: Frame) -> str:
        table = frames.table_html(node, lambda words: _without_dollars(escape(words)))
        shape = outputs.shape_of(node, self.words)
        return table.replace("\n", " ") + (f"<p>{escape(shape)}</p>" if shape else "") + "\n\n"

    def output_image(self, node: OutputImage) -> str:
        alt = _without_dollars(escape(self.described(node.text)))
        return f'<img alt="{alt}" src="{self.file_address(node.name)}">\n\n'

    def display(self, node: Display) -> str:
        return self.inner(node)

    def omitted(self, node: Omitted) -> str:
        return f"*{self.text(outputs.omission(node, self.words))}*\n\n"

    def table(self, node: Table) -> str:
        if is_merged(node) or header_count(node) != 1:
            return self._html_table(node)
        head, *rows = ([self._cell(cell) for cell in row.cells] for row in node.rows)
        rule = [_ALIGNMENTS[cell.alignment] for cell in node.rows[0].cells]
        return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows)) + "\n"

    def _html_table(self, node: Table) -> str:
        """Between empty lines, a cell's words are still read as Markdown."""

        def written(cell: TableCell) -> str:
            tag, words = "th" if cell.is_header else "td", self.paragraph(cell)
            style = f'style="text-align:{cell.alignment or "left"}"'
            is_plain = re.fullmatch(r"[^\\$*`\[]*", words)
            inner = words.strip() if is_plain else f"\n\n{words}"
            return f"<{tag}{spans(cell)} {style}>{inner}</{tag}>"

        rows = "".join(f"<tr>{''.join(map(written, row.cells))}</tr>\n" for row in node.rows)
        return f"<table>\n{rows}</table>\n\n"

    def _cell(self, cell: TableCell) -> str:
        """A bar would end the cell, even in a formula or in code."""

        def without_bars(node: Node) -> tuple[Node]:
            if isinstance(node, InlineMath):
                bars = {"|": r"\vert{}", r"\|": r"\Vert{}"}
                tex = re.sub(r"\\.|\|", lambda sign: bars.get(sign[0], sign[0]), portable(node.tex))
                return (InlineMath(node.place, tex),)
            if isinstance(node, InlineCode):
                return (InlineCode(node.place, node.text.replace("|", r"\|")),)
            return (node,)

        return self.inner(cell.rewrite(without_bars))

    def link(self, node: Link) -> str:
        """A notebook travels alone, so it can only link to a published site."""
        address = self.address(node)
        if not re.match(r"https?:|mailto:", address):
            return self.inner(node)
        return f"[{self.inner(node)}]({quote(address, safe='/:?#@&=+,;%')})"

    def file_address(self, path: str) -> str:
        if png := self.pixels.get(self.art.files[path]):
            return _data("image/png", png)
        suffix = posixpath.splitext(path)[1].lower()
        kind = mimetypes.types_map.get(suffix, f"image/{suffix[1:]}")
        return _data(kind, self.art.files[path])

    def image(self, node: Image) -> str:
        image = _without_dollars(image_element(node, self, image_size(node)))
        return f'<div align="{node.alignment}">{image}</div>' if node.alignment else image

    def plot(self, node: Plot) -> str:
        """As data: Colab shows no attachment."""
        picture = self.still(node)
        png = self.pixels[picture.svg.encode()]
        alt = _without_dollars(escape(" ".join(self.alt_of(node).split())))
        size = f'width="{picture.pdf.width * PIXELS_PER_POINT:.0f}"'
        return f'<img alt="{alt}" {size} src="{_data("image/png", png)}">\n\n'

    def figure(self, node: Figure) -> str:
        subjects, caption = self.subjects(node), self.caption(node)
        return caption + subjects if node.kind.like == "table" else subjects + caption

    def caption(self, node: Figure) -> str:
        assert node.caption
        caption = f"**{label}** " if (label := self.caption_label(node)) else ""
        if node.title:
            caption += f"<strong>{self.inner(node.title)}</strong> "
        if not isinstance(next(iter(node.caption.children), None), Paragraph):
            caption += "\n\n"
        return caption + self.inner(node.caption)

    def footnote(self, node: Footnote) -> str:
        call = f"<sup>{node.number}</sup>"
        self.notes.append(f"{call} {self.inner(node)}")
        return call

    def header(self, node: Container) -> str:
        title = f" · {self.inner(node.title)}" if node.title else ""
        return f"**{self.label(node)}**{title}\n\n"

    def block(self, node: Block) -> str:
        body = self.all(node.content)
        if node.kind.like == "proof":
            ends_in_words = node.children and isinstance(node.children[-1], Paragraph)
            body = (body.rstrip() + " " if ends_in_words else body) + "□\n\n"
        if node.kind.folded:
            # Markdown is not read in a summary.
            label = f"{node.kind.label_in(self.page.text_language)}\u00a0{node.number}".rstrip()
            title = f" · {self.art.text(node.title)}" if node.title else ""
            return _folded(escape(label + title), body)
        whole = self.header(node) + body
        return whole if node.kind.like == "proof" else _quoted(whole)

    def quiz(self, node: Quiz) -> str:
        question, key = self.all(node.question), ""
        if answer := node.answer:
            number = self.text(answer.text + quizzes.margin_of(answer, " "))
            key = f"**{number}**\n\n{self.explanation(node)}"
        if several := quizzes.instruction(node, self.words):
            question += f"*{self.text(several)}*\n\n"
        for rank, choice in enumerate(node.choices, 1):
            question += _item(f"{rank}. ", self.all(choice.statement))
            verdict = quizzes.verdict(choice, self.words)
            key += _item(f"{rank}. ", f"**{verdict}** {self.explanation(choice)}")
        shown = escape(self.words["show_answer"])
        return f"{self.header(node)}{question.rstrip()}\n\n{_folded(shown, key)}"

    def glossary_entry(self, node: GlossaryEntry) -> str:
        return f"<strong>{self.inner(node.term)}</strong>\n\n{self.write(node.definition)}"


def _marked(inner: str, stars: str, tag: str) -> str:
    """Stars work beside letters only."""
    if inner[:1].isalnum() and inner[-1].isalnum():
        return stars + inner + stars
    return f"<{tag}>{inner}</{tag}>"


def _without_dollars(html: str) -> str:
    """Notebooks would take two of them for a formula, even inside a tag."""
    return html.replace("$", "&#36;")


def _ticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _fenced(code: str, language: str) -> str:
    fence = _ticks(code, 3)
    return f"{fence}{language}\n{code.rstrip()}\n{fence}\n\n"


def _item(marker: str, blocks: str) -> str:
    return marker + re.sub(r"\n(?=.)", "\n" + " " * len(marker), blocks.rstrip("\n")) + "\n"


def _quoted(blocks: str) -> str:
    lines = blocks.rstrip("\n").split("\n")
    return "".join(f"> {line}\n" if line else ">\n" for line in lines) + "\n"


def _folded(summary: str, blocks: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{blocks.rstrip()}\n\n</details>\n\n"


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
