"""Questions as Moodle XML: HTML with TeX for Moodle's MathJax, and figures as embedded files."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from html import escape

from msgspec import Struct

from polycop.document.page import Page
from polycop.document.tree import Node, choices_of
from polycop.write.exam import FOR_MARKERS, PaperQuestion, for_students, subject_of
from polycop.write.portable import portable
from polycop.write.writer import Writer

#: Inside what Moodle takes for the start of a formula, or for the place of the answer box.
_DELIMITER = re.compile(r"(?<=\\)(?=[(\[]|begin)|(?<=\$)(?=\$)|(?<=____)(?=_)")
#: Every emoticon has one of these signs. So do web addresses, and entities such as &lt;.
_FILTERED = re.compile(r"[-()\[\]:;|<>&$\\_]")
#: Moodle's themes give a table no spacing.
_CELL = "padding:0.2em 0.8em;border-bottom:1px solid #ccc;text-align:"


class Exported(Struct, frozen=True):
    """One variant of a question."""

    #: Moodle's name for the question's type.
    kind: str
    subject: str
    code: str
    #: Its elements, but for its name.
    xml: str


class MoodleWriter(Writer):
    """Writes one field of a question, which has files and footnotes of its own."""

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.files: dict[str, bytes] = {}
        self.notes: list[str] = []

    def math(self, node: Node) -> str:
        tex = escape(portable(node.text), quote=False)
        return rf"\[{tex}\]" if node.kind == "equation" else rf"\({tex}\)"

    def equation(self, node: Node) -> str:
        number = f'<span style="float:right">({node.number})</span>' if node.number else ""
        return f"<div>{number}{self.math(node)}</div>\n"

    def text(self, node: Node) -> str:
        return _literal(node.text) if _FILTERED.search(node.text) else node.text

    value = text

    def span_code(self, node: Node) -> str:
        return f"<code>{_literal(node.text)}</code>"

    def code(self, node: Node) -> str:
        return f"<pre><code>{_literal(node.text)}</code></pre>\n"

    def recipe(self, node: Node) -> str:
        output = node.attrs["output"]
        return self.code(node) + (f"<pre><samp>{_literal(output)}</samp></pre>\n" if output else "")

    def image(self, node: Node) -> str:
        return _unfiltered(super().image(node))

    def plot(self, node: Node) -> str:
        source, alt = self._embed(self.still(node).svg.encode(), ".svg"), escape(self.alt_of(node))
        image = f'<img src="{source}" alt="{alt}" style="max-width:100%">'
        return f"<p>{_unfiltered(image)}</p>\n"

    def cell(self, node: Node) -> str:
        tag = "th" if "head" in node.attrs else "td"
        return f'<{tag} style="{_CELL}{node.attrs.get("align", "left")}">{self.inner(node)}</{tag}>'

    def footnote(self, node: Node) -> str:
        mark = f"<sup>{node.number}</sup>"
        self.notes.append(f"<div>{mark} {self.inner(node)}</div>")
        return mark

    def solution(self, node: Node) -> str:
        return self.all(node.without("title"))

    def quiz(self, node: Node) -> str:
        return self.inner(node)

    def id_of(self, node: Node) -> str:
        return ""

    def address(self, link: Node) -> str:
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


def exported(asked: PaperQuestion, code: str) -> Exported:
    page, block = asked.page, asked.page.document.body

    def content(nodes: Iterable[Node]) -> str:
        writer = MoodleWriter(page)
        html = writer.all(nodes) + "".join(writer.notes)
        return _element("text", html) + "".join(
            f'<file name="{name}" path="/" encoding="base64">{b64encode(data).decode()}</file>'
            for name, data in writer.files.items()
        )

    def field(tag: str, nodes: Iterable[Node]) -> str:
        return f'<{tag} format="html">{content(nodes)}</{tag}>'

    statement = list(for_students(block).without("choice"))
    if block.child("answer"):
        # Moodle reads a comma by the language of the student's interface. A point always works.
        advice = Node("text", block.place, text=page.language.words["exam_decimal_point"])
        statement.append(
            Node("paragraph", block.place, (Node("emphasis", block.place, (advice,)),))
        )
    parts = [
        field("questiontext", statement),
        _element("defaultgrade", f"{asked.points:g}"),
    ]
    if block.kind == "exercise":
        kind = "essay"
        parts += [
            _element("responseformat", "editor"),
            _element("responsefieldlines", "15"),
            field("graderinfo", _for_markers(block)),
        ]
    elif answer := block.child("answer"):
        kind = "numerical"
        value, tolerance = answer.attrs["value"], answer.attrs["tolerance"]
        working = (node for node in block.children if node.kind == "explanation")
        parts += [
            field("generalfeedback", map(_without_notes, working)),
            f'<answer fraction="100">{_element("text", value)}',
            f"{_element('tolerance', tolerance)}</answer>",
        ]
    else:
        kind, is_single = "multichoice", block.attrs["type"] == "single"
        parts += [
            _element("single", str(is_single).lower()),
            _element("shuffleanswers", str(asked.shuffle).lower()),
            _element("answernumbering", "abc"),
        ]
        for choice, grade in zip(choices_of(block), _grades(block, is_single), strict=True):
            words = content(for_students(choice).children)
            why = field("feedback", [_without_notes(choice.children[-1])])
            parts.append(f'<answer fraction="{grade:.7g}" format="html">{words}{why}</answer>')
    return Exported(kind, subject_of(asked), code, "\n".join(parts))


def _for_markers(block: Node) -> Iterator[Node]:
    for node in block.children:
        yield from [node] if node.kind in FOR_MARKERS else _for_markers(node)


def _without_notes(feedback: Node) -> Node:
    """Students may be shown feedback."""
    return feedback.rewrite(lambda node: () if node.kind == "instructor" else (node,))


def _grades(quiz: Node, is_single: bool) -> list[float]:
    """Percentages, all on Moodle's list. Ticking every box earns nothing."""
    ticks = ["correct" in choice.attrs for choice in choices_of(quiz)]
    return [(100 if tick else 0 if is_single else -100) / ticks.count(tick) for tick in ticks]


def quiz(title: str, variants: Sequence[Sequence[Exported]]) -> bytes:
    """A category for each question, holding its distinct variants, for Moodle to draw from."""
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', "<quiz>"]
    for rank, versions in enumerate(zip(*variants, strict=True), 1):
        # A doubled slash is a slash in a name, not a level.
        names = (title, f"{rank:02} {versions[0].subject}")
        path = "top/" + "/".join(_name(n).strip("/ ").replace("/", "//") for n in names)
        category = f"<category>{_element('text', path)}</category>"
        lines.append(f'<question type="category">{category}</question>')
        distinct: dict[str, Exported] = {}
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
