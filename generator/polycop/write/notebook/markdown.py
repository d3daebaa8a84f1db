"""The tree as the Markdown that Jupyter, VS Code and Colab have in common."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from polycop.document.page import Page
from polycop.document.tree import LIST_LABELS, Node, choices_of
from polycop.write.portable import portable
from polycop.write.writer import Writer, margin_of

#: Notebooks look for maths before and after reading Markdown. It cannot span elements.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "`*_#|~"}
    | {"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;", "]": "&#93;", "\n": " "}
    | {"$": r"<span>\$</span>", "\\": "<span>&#92;</span>"}
)
_STARTS_A_BLOCK = re.compile(r"^(\d+(?=[.)](?: |$))|(?=[-+=]))", re.MULTILINE)
_FOLDED = ("hint", "solution", "deeper")
_ALIGNMENTS = {"left": ":--", "right": "--:", "center": ":-:"}
#: Figures are drawn for paper, in points. On a screen they need more pixels than that.
_PIXELS_PER_POINT = 1.55


class MarkdownWriter(Writer):
    """Every block ends with an empty line."""

    is_online = False

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        #: The footnotes called since the last cell.
        self.notes: list[str] = []

    def write(self, node: Node) -> str:
        if node.kind == "quote":
            return _quoted(self.inner(node))
        if node.kind not in ("emphasis", "strong"):
            return super().write(node)
        # Stars work beside letters only.
        inner, stars = self.inner(node), "*" if node.kind == "emphasis" else "**"
        if inner[:1].isalnum() and inner[-1].isalnum():
            return stars + inner + stars
        tag = "em" if node.kind == "emphasis" else "strong"
        return f"<{tag}>{inner}</{tag}>"

    def all(self, nodes: Iterable[Node]) -> str:
        """Keep apart what would be misread side by side, such as a formula and a digit."""
        parts: list[str] = []
        for part in filter(None, map(self.write, nodes)):
            seam = parts[-1][-1] + part[0] if parts else ""
            if re.fullmatch(r"\$[\w$]|\w\$|\*\*|``|!\[", seam):
                parts.append("<!-- -->")
            parts.append(part)
        return "".join(parts)

    def literal(self, text: str) -> str:
        return text.translate(_ESCAPES)

    def text(self, node: Node) -> str:
        return self.literal(node.text)

    value = text

    def span_code(self, node: Node) -> str:
        text = node.text.replace("\n", " ")
        ticks, space = _ticks(text, 1), " " * ("`" in text)
        return f"{ticks}{space}{text}{space}{ticks}" if text else ""

    def line_break(self, node: Node) -> str:
        return "<br>"

    def rule(self, node: Node) -> str:
        return "***\n\n"

    def html(self, node: Node) -> str:
        return super().html(node).rstrip("\n") + "\n\n"

    def math(self, node: Node) -> str:
        tex = portable(node.text)
        return f"${tex}$" if tex else ""

    def equation(self, node: Node) -> str:
        tex = portable(node.text)
        tag = rf" \tag{{{node.number}}}" if node.number and r"\tag" not in tex else ""
        return f"$${tex}{tag}$$\n\n"

    def paragraph(self, node: Node) -> str:
        return _STARTS_A_BLOCK.sub(r"\1\\", self.inner(node).strip(" ")) + "\n\n"

    def heading(self, node: Node) -> str:
        parts = ("#" * int(node.attrs["level"]), node.number, self.inner(node))
        return " ".join(filter(None, parts)) + "\n\n"

    def listing(self, node: Node) -> str:
        start = node.attrs.get("start")
        if start and (labels := LIST_LABELS.get(node.attrs.get("marker", ""))):
            # Notebooks have no lettered lists.
            labelled = zip(labels[int(start) - 1 :], node.children, strict=False)
            return "".join(self._lettered(label, item) for label, item in labelled)
        items = [
            _item("- " if start is None else f"{int(start) + rank}. ", self.inner(item))
            for rank, item in enumerate(node.children)
        ]
        return "".join(items) + "\n"

    def _lettered(self, label: str, item: Node) -> str:
        starts_with_words = item.children and item.children[0].kind == "paragraph"
        return f"{label})" + (" " if starts_with_words else "\n\n") + self.inner(item)

    def code(self, node: Node) -> str:
        return _fenced(node.text, node.attrs.get("language", "").replace("`", ""))

    def recipe(self, node: Node) -> str:
        output = node.attrs["output"]
        return _fenced(node.text, "python") + (_fenced(output, "text") if output else "")

    def grid(self, node: Node) -> str:
        head, *rows = ([self.cell(cell) for cell in row.children] for row in node.children)
        rule = [_ALIGNMENTS[c.attrs.get("align", "left")] for c in node.children[0].children]
        return "".join(f"| {' | '.join(row)} |\n" for row in (head, rule, *rows)) + "\n"

    def cell(self, node: Node) -> str:
        """A bar would end the cell, even in a formula or in code."""

        def barless(one: Node) -> tuple[Node]:
            if one.kind == "math":
                bars = {"|": r"\vert{}", r"\|": r"\Vert{}"}
                tex = portable(one.text)
                tex = re.sub(r"\\.|\|", lambda sign: bars.get(sign[0], sign[0]), tex)
                return (Node("math", one.place, text=tex),)
            if one.kind == "span-code":
                return (Node("span-code", one.place, text=one.text.replace("|", r"\|")),)
            return (one,)

        return self.inner(node.rewrite(barless))

    def link(self, node: Node) -> str:
        address = self.destination(node)
        if not re.match(r"https?:|mailto:", address):
            return self.inner(node)
        return f"[{self.inner(node)}]({quote(address, safe='/:?#@&=+,;%')})"

    def address(self, link: Node) -> str:
        """A notebook travels alone, so it can only link to a published site."""
        return self.published_address(link)

    def file_address(self, path: str) -> str:
        suffix = posixpath.splitext(path)[1].lower()
        kind = mimetypes.types_map.get(suffix, f"image/{suffix[1:]}")
        return _data(kind, self.art.files[path])

    def image(self, node: Node) -> str:
        return super().image(node).replace("$", "&#36;")

    def plot(self, node: Node) -> str:
        """As data: Colab shows no attachment. On white: the notebook's theme may be dark."""
        picture = self.still(node)
        svg = picture.svg.replace("<svg ", '<svg style="background:#fff" ', 1)
        alt = escape(" ".join(self.alt_of(node).split())).replace("$", "&#36;")
        size = f'width="{picture.pdf.width * _PIXELS_PER_POINT:.0f}"'
        return f'<img alt="{alt}" {size} src="{_data("image/svg+xml", svg.encode())}">\n\n'

    def figure(self, node: Node) -> str:
        self._caption = node.child("caption")
        subject, self._caption = self.all(node.without("title", "caption")), None
        caption = self.captioned(node)
        return caption + subject if node.kind == "table" else subject + caption

    table = figure

    def captioned(self, figure: Node) -> str:
        title, caption = figure.child("title"), figure.children[-1]
        label = f"**{self.label(figure)}{self.words['caption_end']}** " * bool(figure.number)
        lead = f"<strong>{self.inner(title)}</strong> " if title else ""
        gap = "" if caption.children[0].kind == "paragraph" else "\n\n"
        return label + lead + gap + self.inner(caption)

    def footnote(self, node: Node) -> str:
        call = f"<sup>{node.number}</sup>"
        self.notes.append(f"{call} {self.inner(node)}")
        return call

    def header(self, node: Node) -> str:
        title = node.child("title")
        return f"**{self.label(node)}**" + (f" · {self.inner(title)}" if title else "") + "\n\n"

    def block(self, node: Node) -> str:
        body, title = self.all(node.without("title")), node.child("title")
        if node.kind in _FOLDED:
            named = f" · {escape(self.art.text(title))}" if title else ""
            return _folded(self.label(node) + named, body)
        if node.kind == "proof":
            ends_in_words = node.children and node.children[-1].kind == "paragraph"
            return self.header(node) + (body.rstrip() + " " if ends_in_words else body) + "□\n\n"
        return _quoted(self.header(node) + body)

    def quiz(self, node: Node) -> str:
        question = self.all(node.without("title", "choice", "answer", "explanation"))
        if answer := node.child("answer"):
            margin = margin_of(answer, " ")
            key = f"**{self.literal(answer.text + margin)}**\n\n{self.inner(node.children[-1])}"
        else:
            several = f"*{self.literal(self.words['choose_several'])}*\n\n"
            question, key = question + several * (node.attrs["type"] == "multiple"), ""
            for rank, choice in enumerate(choices_of(node), 1):
                verdict = self.words[
                    "choice_right" if "correct" in choice.attrs else "choice_wrong"
                ]
                question += _item(f"{rank}. ", self.all(choice.without("explanation")))
                key += _item(f"{rank}. ", f"**{verdict}** {self.inner(choice.children[-1])}")
        shown = escape(self.words["show_answer"])
        return f"{self.header(node)}{question.rstrip()}\n\n{_folded(shown, key)}"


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
