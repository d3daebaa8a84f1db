"""Run pandoc, and read its JSON tree into elements."""

import json
import re
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from typing import Any

from polycop.diagnostics import Mistake, environment_problem
from polycop.importing.tree.elements import Element, Tag, text, unconverted

OLDEST = 3
TIME_LIMIT = 300
_INSTALL = f"install pandoc {OLDEST} or later, as https://pandoc.org/installing.html explains"
_STYLES: dict[str, Tag] = {
    "Emph": "emphasis",
    "Strong": "strong",
    "Underline": "underline",
    "Strikeout": "struck",
    "Superscript": "sup",
    "Subscript": "sub",
    "SmallCaps": "smallcaps",
}
_CONTAINERS: dict[str, Tag] = {
    "Plain": "paragraph",
    "Para": "paragraph",
    "BlockQuote": "quote",
    "Note": "footnote",
}
_MARKERS = {"LowerAlpha": "a", "UpperAlpha": "A", "LowerRoman": "i", "UpperRoman": "i"}
_ALIGNMENTS = {"AlignLeft": "l", "AlignCenter": "c", "AlignRight": "r"}
#: Pandoc's nodes, as JSON has them.
Json = Any


class Unreadable(Exception):
    """Pandoc refused the input. The argument is its reason."""


@cache
def program() -> str:
    if not (path := shutil.which("pandoc")):
        raise Mistake(environment_problem("LaTeX and Word files need pandoc", _INSTALL))
    said = subprocess.run([path, "--version"], capture_output=True, check=False).stdout
    version = re.search(r"(\d+)\.[\d.]+", said.decode(errors="replace"))
    if not version or int(version[1]) < OLDEST:
        found = f"pandoc {version[0]} is too old" if version else f"{path} does not run"
        raise Mistake(environment_problem(found, _INSTALL))
    return path


def parse(source: bytes, *options: str) -> Json:
    command = [program(), "--to=json", *options]
    try:
        done = subprocess.run(command, input=source, capture_output=True, timeout=TIME_LIMIT)
    except subprocess.TimeoutExpired:
        raise Unreadable(f"pandoc did not finish in {TIME_LIMIT} s") from None
    if done.returncode:
        raise Unreadable(" ".join(done.stderr.decode(errors="replace").split())[:200])
    return json.loads(done.stdout)


class TreeReader:
    """Each format's reader overrides the methods for what pandoc leaves open."""

    def all(self, nodes: Iterable[Json]) -> list[Element]:
        return [element for node in nodes for element in self.one(node["t"], node.get("c"))]

    def one(self, kind: str, content: Json) -> list[Element]:
        if tag := _STYLES.get(kind) or _CONTAINERS.get(kind):
            return [Element(tag, self.all(content))]
        match kind:
            case "Str":
                return self.words(content)
            case "Space" | "SoftBreak":
                return [text(" ")]
            case "LineBreak":
                return [Element("break")]
            case "Quoted":
                marks = "‘’" if content[0]["t"] == "SingleQuote" else '""'
                return [text(marks[0]), *self.all(content[1]), text(marks[1])]
            case "Code" | "CodeBlock":
                return [Element("code" if kind == "Code" else "listing", text=content[1])]
            case "Math":
                is_inline = content[0]["t"] == "InlineMath"
                return [Element("math" if is_inline else "equation", text=content[1])]
            case "Link":
                return [Element("link", self.all(content[1]), text=content[2][0])]
            case "Image":
                return [self.image(content[2][0], self.all(content[1]), dict(content[0][2]))]
            case "Span" | "Div":
                return self.marked(kind, content[0], self.all(content[1]))
            case "Cite":
                return self.all(content[1])
            case "RawInline" | "RawBlock":
                return self.raw(content[1])
            case "Header":
                words = self.marked("Span", [content[1][0], [], []], self.all(content[2]))
                return [Element("heading", words, level=content[0])]
            case "BulletList":
                return [Element("list", self._items(content))]
            case "OrderedList":
                (start, style, _), items = content
                marker = _MARKERS.get(style["t"], "1")
                return [Element("list", self._items(items), kind=marker, level=start)]
            case "DefinitionList":
                return [self._definition(term, texts) for term, texts in content]
            case "LineBlock":
                lines = [one for line in content for one in (*self.all(line), Element("break"))]
                return [Element("paragraph", lines)]
            case "HorizontalRule":
                return [Element("rule")]
            case "Figure":
                return [self._float("figure", content, self.all(content[2]))]
            case "Table":
                table = self._table(content)
                return [self._float("table", content, [table]) if content[1][1] else table]
        return [unconverted(json.dumps(content), f"pandoc's {kind} is not known here")]

    def words(self, words: str) -> list[Element]:
        return [text(words)]

    def raw(self, source: str) -> list[Element]:
        return [unconverted(source, "this markup is not converted")]

    def image(self, address: str, described: list[Element], settings: dict[str, str]) -> Element:
        return Element("image", described, text=address)

    def marked(self, kind: str, attributes: Json, children: list[Element]) -> list[Element]:
        """A span or a division, with its id, classes and settings."""
        return children

    def _items(self, items: Json) -> list[Element]:
        return [Element("item", self.all(item)) for item in items]

    def _definition(self, term: Json, texts: Json) -> Element:
        heading = Element("paragraph", [Element("strong", self.all(term))])
        return Element("group", [heading, *(one for blocks in texts for one in self.all(blocks))])

    def _float(self, kind: str, content: Json, shown: list[Element]) -> Element:
        caption = self.marked("Span", [content[0][0], [], []], self.all(content[1][1]))
        return Element("float", [*shown, Element("caption", caption)], kind=kind)

    def _table(self, content: Json) -> Element:
        _, _, columns, head, bodies, foot = content
        others = [row for body in bodies for row in (*body[2], *body[3])] + foot[1]
        table = Element("table")
        for number, (_, cells) in enumerate([*head[1], *others]):
            row = Element("row", is_header=number < len(head[1]))
            for (_, own, rows, span, blocks), column in zip(cells, columns, strict=False):
                side = _ALIGNMENTS.get(own["t"]) or _ALIGNMENTS.get(column[0]["t"], "")
                cell = Element("cell", self.all(blocks), kind=side, columns=span, rows=rows)
                row.children.append(cell)
            table.children.append(row)
        return table
