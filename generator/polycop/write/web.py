"""The tree as a web page's HTML."""

import posixpath
import re
from collections.abc import Iterable
from html import escape
from urllib.parse import quote

from msgspec import structs

from polycop.cache.dependencies import digest
from polycop.document.art import Narrow, PdfArt, Picture
from polycop.document.destinations import AnchorTarget, LessonTarget, TermTarget
from polycop.document.nodes import (
    Block,
    Cell,
    Choice,
    Code,
    Equation,
    Footnote,
    Frame,
    InlineMath,
    Math,
    Node,
    Plot,
    Quiz,
    RawInline,
    Starter,
    Table,
    Tabs,
    Text,
)
from polycop.document.page import Files, Page
from polycop.document.pictures import Logo
from polycop.write import pyodide, quizzes
from polycop.write.code import highlighted
from polycop.write.editors import editor
from polycop.write.html_writer import HtmlWriter, choice_classes, kind_classes
from polycop.write.spoken import spoken
from polycop.write.theme import Theme
from polycop.write.writer import unlinked

#: The width of the printed text in points. A figure that wide fills the column.
_FULL_WIDTH = 453.6
_PHONE = "screen and (max-width: 32rem)"
#: A plot that needs more pixels than a phone has scrolls sideways there, up to three screens.
_PHONE_PIXELS, _MAX_SCROLLED = 352, 1080
_LEADING = re.compile(r"[^ \n]{0,12}")
_TRAILING = re.compile(r"[^ \n]{0,12}\Z")


class WebWriter(HtmlWriter):
    """Writes one page of the site, and gathers the files that must be published beside it."""

    is_online = True

    def __init__(self, page: Page, theme: Theme) -> None:
        super().__init__(page)
        self.theme = theme
        #: What the page needs beside it.
        self.files: Files = {}
        self.notes: list[tuple[Footnote, str]] = []
        self._glyphs: dict[str, str] = {}
        self._tab_sets = 0

    def url(self, path: str) -> str:
        """From this page to a path in the output, so that it works at any address and on disk."""
        here, there = self.page.path.split("/")[:-1], path.split("/")
        shared = sum(here[: n + 1] == there[: n + 1] for n in range(len(there) - 1))
        return quote("/".join([".."] * (len(here) - shared) + there[shared:]))

    def highlight(self, node: Code) -> str:
        """From the cache, since loading a lexer takes a tenth of the build that follows an edit."""
        return self.theme.remembered(_highlighted, node.text, node.language).decode()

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

    def all(self, parts: Iterable[Node]) -> str:
        return super().all(self.tied(parts))

    def tied(self, inlines: Iterable[Node]) -> list[Node]:
        """Browsers break lines on both sides of a picture, so tie a formula to its punctuation."""
        parts = list(inlines)
        for index, node in enumerate(parts):
            if not isinstance(node, InlineMath):
                continue
            before = _take(parts, index - 1, _TRAILING) if index else ""
            after = _take(parts, index + 1, _LEADING) if index + 1 < len(parts) else ""
            if before or after:
                tied = f'<span class="tied">{before}{self.formula(node)}{after}</span>'
                parts[index] = RawInline(node.place, text=tied)
        return parts

    def formula(self, node: Math) -> str:
        formula = self.art.formula(node)
        self._glyphs |= formula.glyphs
        width = f' style="--width:{formula.width}em"' if isinstance(node, Equation) else ""
        opening = f'<span class="math" data-tex="{escape(node.tex)}"{width}>'
        return f"{opening}{formula.svg}{spoken(node, formula)}</span>"

    def equation(self, node: Equation) -> str:
        """A long formula comes with a second drawing, which phones show."""
        html, formula = super().equation(node), self.art.formula(node)
        if not (narrow := formula.narrow):
            return html
        self._glyphs |= narrow.glyphs
        for line in node.lines:
            top = f'style="top:{formula.baselines[line.row]:.1%}'
            html = html.replace(f'{top}"', f'{top};--narrow-top:{narrow.baselines[line.row]:.1%}"')
        broken = f'<span class="broken" hidden style="--width:{narrow.width}em">{narrow.svg}</span>'
        return html.replace(formula.svg, broken + formula.svg, 1)

    def plot(self, node: Plot) -> str:
        drawing, alt = self.art.drawing(node), self.alt_of(node)
        if drawing.explorer:
            return self.explorer(node, alt, narrow=drawing.narrow)
        address, art = self.picture_address(drawing.picture), drawing.picture.pdf
        image = f'<img class="art" src="{address}" alt="{escape(alt)}" {_size(art)} loading="lazy">'
        if narrow := drawing.narrow:
            small = self.attach("figure.svg", narrow.svg.encode())
            source = f'<source media="{_PHONE}" srcset="{small}" {_size(narrow)}>'
            image = f"<picture>{source}{image}</picture>"
        share = f"--share:{art.width / _FULL_WIDTH:.3f}"
        link = f'<a class="plot" href="{address}" style="{share}">{image}</a>'
        if not _PHONE_PIXELS < drawing.legible_width <= _MAX_SCROLLED:
            return link
        return f'<span class="wide" style="--legible:{drawing.legible_width}px">{link}</span>'

    def explorer(self, plot: Plot, alt: str, style: str = "", narrow: Narrow | None = None) -> str:
        """A plot with its sliders."""
        drawing = self.art.drawing(plot)
        assert drawing.explorer
        key, data_url = self._slider_data(drawing.explorer.data)
        phone = None
        if narrow:
            narrow_key, narrow_url = self._slider_data(narrow.data)
            still = self.attach("figure.svg", narrow.svg.encode())
            phone = {"key": narrow_key, "data_url": narrow_url, "picture_url": still}
            phone |= {"media": _PHONE, "ratio": f"{narrow.width} / {narrow.height}"}
        return self.theme.render(
            "explorer.html",
            key=key,
            picture_url=self.picture_address(drawing.picture),
            panels_url=self.picture_address(drawing.explorer.panels),
            data_url=data_url,
            narrow=phone,
            alt=alt,
            style=style,
            drawing=drawing,
            exploration=plot.call.exploration,
        )

    def _slider_data(self, data: str) -> tuple[str, str]:
        """The key by which a script hands the data over, and that script's address."""
        key = "x" + digest(data.encode())[:10]
        return key, self.attach("sliders.js", f'polycopFigure("{key}", {data});'.encode())

    def footnote(self, node: Footnote) -> str:
        self.notes.append((node, self.inner(node)))
        call = f'href="#{node.id}" id="{node.id}-call" role="doc-noteref"'
        return f"<sup><a {call}>{node.number}</a></sup>"

    def code(self, node: Code) -> str:
        """A page that stands alone, such as a report, has no Python."""
        listing = super().code(node)
        if not isinstance(node, Starter) or not self.page.contents:
            return listing
        self.files |= {} if node.lacks else pyodide.marker()
        return editor(node, listing, self.page, self.theme, self.url, self.attach)

    def code_cell(self, node: Cell) -> str:
        """Code that is copied needs the data that it reads."""
        html = super().code_cell(node)
        links = ", ".join(
            f'<a href="{self.file_address(path)}" download="{name}">{name}</a>'
            for path in node.files
            if node.code and path in self.art.files and path.startswith("content/")
            for name in [escape(posixpath.basename(path))]
        )
        if not links:
            return html
        data = f'<p class="data">{escape(self.words["download_data"])} {links}</p>'
        return html.removesuffix("</div>\n") + f"{data}</div>\n"

    def table(self, node: Table) -> str:
        return f'<div class="scroll">{super().table(node)}</div>'

    def frame_tables(self, node: Frame) -> str:
        return f'<div class="scroll">{super().frame_tables(node)}</div>'

    def block(self, node: Block) -> str:
        if not node.kind.folded:
            return super().block(node)
        head, body = f'<summary class="head">{self.header(node)}</summary>', self.all(node.content)
        opening = f'<details class="block {kind_classes(node.kind)}"{self.id_of(node)}>'
        return f"{opening}{head}\n{body}</details>\n"

    def tabs(self, node: Tabs) -> str:
        """Opening one <details> closes the others of its name, with no script."""
        self._tab_sets += 1
        name = f"tabs-{self._tab_sets}"
        tabs = "".join(
            f'<details name="{name}"{"" if rank else " open"}>'
            f"<summary>{self.inner(unlinked(tab.title, is_copy=False))}</summary>"
            f'<div class="tab"{self.id_of(tab)}>{self.all(tab.content)}</div></details>'
            for rank, tab in enumerate(node.tabs)
        )
        return f'<div class="tabs"{self.id_of(node)}>{tabs}</div>\n' if tabs else ""

    def quiz(self, node: Quiz) -> str:
        """Opening the last part shows the answers, so a quiz also works without scripts."""
        words, question = self.words, self.all(node.question)
        if answer := node.answer:
            data = f'data-value="{answer.value}" data-tolerance="{answer.tolerance}"'
            shown = f"<strong>{escape(answer.text)}</strong>{quizzes.margin_of(answer)}"
            fields = (
                f'<label class="entry">{escape(words["your_answer"])} '
                f'<input type="text" autocomplete="off" {data}></label>'
                f'<div class="explanation"><p>{shown}</p>{self.explanation(node)}</div>'
            )
        else:
            control = "radio" if node.type == "single" else "checkbox"
            several = escape(quizzes.instruction(node, words))
            fields = f'<p class="several">{several}</p>' if several else ""
            fields += "".join(self._choice(one, control, node.id) for one in node.choices)
        opening = f'<form class="block {kind_classes(node.kind)}" data-type="{node.type}"'
        return (
            f"{opening}{self.id_of(node)}><fieldset>"
            f'<legend class="head">{self.header(node)}</legend>{question}{fields}</fieldset>'
            f'<div class="actions"><button>{escape(words["check"])}</button>'
            f"<details><summary>{escape(words['show_answer'])}</summary></details>"
            '<p role="status"></p></div></form>\n'
        )

    def _choice(self, choice: Choice, control: str, name: str) -> str:
        first, *rest = choice.statement
        # MathML adds nothing to a control's name.
        label = escape(self.art.text(first))
        box = f'<input type="{control}" name="{escape(name)}" aria-label="{label}">'
        verdict = escape(quizzes.verdict(choice, self.words))
        return (
            f'<div class="{choice_classes(choice)}"><label>{box}'
            f"<span>{self.inner(first)}</span></label>{self.all(rest)}"
            f'<div class="explanation"><strong>{verdict}</strong> '
            f"{self.explanation(choice)}</div></div>"
        )

    def anchor_address(self, target: AnchorTarget) -> str:
        anchor, code = "#" + quote(target.anchor) if target.anchor else "", self.page.language.code
        if isinstance(target, TermTarget):
            return self.url(f"{code}/glossary/index.html") + anchor
        if not isinstance(target, LessonTarget):
            return anchor
        if anchor and (not target.lesson or self.is_here(target)):
            return anchor
        return self.url(f"{code}/{target.lesson}/index.html") + anchor

    def page_address(self, path: str) -> str:
        return self.url(path)

    def file_address(self, path: str) -> str:
        return self.attach(posixpath.basename(path), self.art.files[path])

    def logo_address(self, logo: Logo) -> str:
        self.files[logo.path] = logo.data
        return self.url(logo.path)

    def picture_address(self, picture: Picture) -> str:
        return self.attach("figure.svg", picture.svg.encode())


def _highlighted(code: str, language: str) -> bytes:
    return highlighted(code, language).encode()


def _size(art: PdfArt | Narrow) -> str:
    return f'width="{art.width * 4 / 3:.0f}" height="{art.height * 4 / 3:.0f}"'


def _take(parts: list[Node], index: int, edge: re.Pattern[str]) -> str:
    """Remove what touches a formula from the text beside it, and give it as HTML."""
    node = parts[index]
    if not isinstance(node, Text) or not (found := edge.search(node.text)) or not found[0]:
        return ""
    parts[index] = structs.replace(node, text=node.text[: found.start()] + node.text[found.end() :])
    return escape(found[0])
