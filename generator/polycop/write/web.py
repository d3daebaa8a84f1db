"""The tree as a web page's HTML."""

import posixpath
import re
from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from msgspec import structs

from polycop.cache.facts import digest
from polycop.document.art import Narrow, PdfArt, Picture
from polycop.document.page import Files, Page
from polycop.document.tree import Node, choices_of
from polycop.write.theme import Theme
from polycop.write.writer import Writer, margin_of

#: The width of the printed text in points. A figure that wide fills the column.
_FULL_WIDTH = 453.6
_PHONE = "screen and (max-width: 32rem)"
_FOLDED = ("hint", "solution", "deeper")
_LEADING = re.compile(r"[^ \n]{0,12}")
_TRAILING = re.compile(r"[^ \n]{0,12}\Z")


class WebWriter(Writer):
    def __init__(self, page: Page, theme: Theme) -> None:
        super().__init__(page)
        self.theme = theme
        #: What the page needs beside it.
        self.files: Files = {}
        self.notes: list[tuple[Node, str]] = []
        self._glyphs: dict[str, str] = {}

    def url(self, path: str) -> str:
        """From this page to a path in the output, so that it works at any address and on disk."""
        here, there = self.page.path.split("/")[:-1], path.split("/")
        shared = sum(here[: n + 1] == there[: n + 1] for n in range(len(there) - 1))
        return quote("/".join([".."] * (len(here) - shared) + there[shared:]))

    def attach(self, name: str, data: bytes) -> str:
        """Publish a file beside the page. Its name changes with its contents."""
        stem, suffix = posixpath.splitext(name)
        name = f"{stem}-{digest(data)[:10]}{suffix}"
        self.files[posixpath.join(posixpath.dirname(self.page.path), name)] = data
        return quote(name)

    def adopt(self, other: "WebWriter") -> None:
        """Take on what the HTML of another writer needs, to show it in this page."""
        self._glyphs |= other._glyphs
        folder = posixpath.dirname(self.page.path)
        for path, data in other.files.items():
            self.files[posixpath.join(folder, posixpath.basename(path))] = data

    def glyphs(self) -> str:
        """The outlines that the formulas written so far refer to."""
        paths = "".join(f'<path id="{name}" d="{d}"/>' for name, d in self._glyphs.items())
        hidden = 'class="glyphs" width="0" height="0" aria-hidden="true"'
        return f"<svg {hidden}><defs>{paths}</defs></svg>" if paths else ""

    def all(self, nodes: Iterable[Node]) -> str:
        """Browsers break lines on both sides of a picture, so tie a formula to its punctuation."""
        parts = list(nodes)
        for index, node in enumerate(parts):
            if node.kind != "math":
                continue
            before = _take(parts, index - 1, _TRAILING) if index else ""
            after = _take(parts, index + 1, _LEADING) if index + 1 < len(parts) else ""
            if before or after:
                tied = f'<span class="tied">{before}{self.math(node)}{after}</span>'
                parts[index] = Node("span-html", node.place, text=tied)
        return super().all(parts)

    def math(self, node: Node) -> str:
        formula = self.art.formula(node)
        self._glyphs |= formula.glyphs
        width = f' style="--width:{formula.width}em"' if node.kind == "equation" else ""
        opening = f'<span class="math" data-tex="{escape(node.text)}"{width}>'
        return f"{opening}{formula.svg}{formula.mathml}</span>"

    def plot(self, node: Node) -> str:
        drawing, alt = self.art.drawing(node), self.alt_of(node)
        address, art = self._svg(drawing.picture), drawing.picture.pdf
        if not drawing.explorer:
            size = _size(art)
            image = f'<img class="art" src="{address}" alt="{escape(alt)}" {size} loading="lazy">'
            if narrow := drawing.narrow:
                small = self.attach("figure.svg", narrow.svg.encode())
                source = f'<source media="{_PHONE}" srcset="{small}" {_size(narrow)}>'
                image = f"<picture>{source}{image}</picture>"
            share = f"--share:{art.width / _FULL_WIDTH:.3f}"
            return f'<a class="plot" href="{address}" style="{share}">{image}</a>'
        key = "x" + digest(drawing.explorer.data.encode())[:10]
        script = f'polycopFigure("{key}", {drawing.explorer.data});'
        return self.theme.render(
            "explorer.html",
            key=key,
            picture_url=address,
            panels_url=self._svg(drawing.explorer.panels),
            data_url=self.attach("sliders.js", script.encode()),
            alt=alt,
            drawing=drawing,
            exploration=node.plot and node.plot.exploration,
        )

    def footnote(self, node: Node) -> str:
        self.notes.append((node, self.inner(node)))
        call = f'href="#{node.id}" id="{node.id}-call" role="doc-noteref"'
        return f"<sup><a {call}>{node.number}</a></sup>"

    def grid(self, node: Node) -> str:
        return f'<div class="scroll">{super().grid(node)}</div>'

    def block(self, node: Node) -> str:
        if node.kind not in _FOLDED:
            return super().block(node)
        head = f'<summary class="head">{self.header(node)}</summary>'
        body = self.all(node.without("title"))
        return f'<details class="block {node.kind}"{self.id_of(node)}>{head}\n{body}</details>\n'

    def quiz(self, node: Node) -> str:
        """Opening the last part shows the answers, so a quiz also works without scripts."""
        words, kind, name = self.words, node.attrs["type"], escape(node.id)
        question = self.all(node.without("title", "choice", "answer", "explanation"))
        if answer := node.child("answer"):
            value, tolerance = answer.attrs["value"], answer.attrs["tolerance"]
            margin = margin_of(answer)
            fields = (
                f'<label class="entry">{escape(words["your_answer"])} <input type="text" '
                f'autocomplete="off" data-value="{value}" data-tolerance="{tolerance}"></label>'
                f'<div class="explanation"><p><strong>{escape(answer.text)}</strong>{margin}</p>'
                f"{self.inner(node.children[-1])}</div>"
            )
        else:
            control = f'type="{"radio" if kind == "single" else "checkbox"}" name="{name}"'
            several = f'<p class="several">{escape(words["choose_several"])}</p>'
            choices = "".join(self._choice(one, control) for one in choices_of(node))
            fields = several * (kind == "multiple") + choices
        return (
            f'<form class="block quiz" data-type="{kind}"{self.id_of(node)}><fieldset>'
            f'<legend class="head">{self.header(node)}</legend>{question}{fields}</fieldset>'
            f'<div class="actions"><button>{escape(words["check"])}</button>'
            f"<details><summary>{escape(words['show_answer'])}</summary></details>"
            '<p role="status"></p></div></form>\n'
        )

    def _choice(self, choice: Node, control: str) -> str:
        first, *rest, explanation = choice.children
        is_correct = "correct" in choice.attrs
        verdict = escape(self.words["choice_right" if is_correct else "choice_wrong"])
        # MathML adds nothing to a control's name.
        control += f' aria-label="{escape(self.art.text(first))}"'
        return (
            f'<div class="choice{" correct" * is_correct}"><label><input {control}>'
            f"<span>{self.inner(first)}</span></label>{self.all(rest)}"
            f'<div class="explanation"><strong>{verdict}</strong> '
            f"{self.inner(explanation)}</div></div>"
        )

    def entry(self, node: Node) -> str:
        """One term of the glossary."""
        term, definition, *others = node.children
        translations = " · ".join(
            f'<span lang="{one.attrs["language"]}">{self.inner(one)}</span>' for one in others
        )
        return (
            f'<div{self.id_of(node)} lang="{node.attrs["language"]}"><dt>{self.inner(term)}</dt>'
            f'<dd>{self.write(definition)}<p class="translations">{translations}</p></dd></div>\n'
        )

    def address(self, link: Node) -> str:
        anchor = "#" + quote(link.attrs["anchor"]) if link.attrs["anchor"] else ""
        code, lesson = self.page.language.code, link.attrs.get("lesson")
        if link.attrs["role"] == "term":
            return self.url(f"{code}/glossary/index.html") + anchor
        is_here = not lesson or (self.page.lesson and lesson == self.page.lesson.name)
        return anchor if is_here and anchor else self.url(f"{code}/{lesson}/index.html") + anchor

    def page_address(self, path: str) -> str:
        return self.url(path)

    def file_address(self, path: str) -> str:
        return self.attach(posixpath.basename(path), self.art.files[path])

    def _svg(self, picture: Picture) -> str:
        return self.attach("figure.svg", picture.svg.encode())


def _size(art: PdfArt | Narrow) -> str:
    return f'width="{art.width * 4 / 3:.0f}" height="{art.height * 4 / 3:.0f}"'


def _take(parts: list[Node], index: int, edge: re.Pattern[str]) -> str:
    """Remove what touches a formula from the text beside it, and give it as HTML."""
    node = parts[index]
    if node.kind != "text" or not (found := edge.search(node.text)) or not found[0]:
        return ""
    parts[index] = structs.replace(node, text=node.text[: found.start()] + node.text[found.end() :])
    return escape(found[0])
