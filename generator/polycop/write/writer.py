"""What every writer of a document must handle, and what they all have in common."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import assert_never
from urllib.parse import quote

from polycop.document import nodes
from polycop.document.art import Picture
from polycop.document.destinations import (
    AnchorTarget,
    FileTarget,
    LessonTarget,
    PageTarget,
    TermTarget,
)
from polycop.document.layout import stacked
from polycop.document.nodes import Node
from polycop.document.page import Page
from polycop.write.settings import course_setting, public_address


class Writer(ABC):
    """Turns the nodes of one page into the text of one format.

    `write` sends each node to the method for its type. A format that is a kind of HTML subclasses
    `HtmlWriter`. Any other subclasses this, and mypy lists the methods that it still lacks.
    """

    #: Whether its reader has a browser, with the course's files within reach.
    is_online = False

    def __init__(self, page: Page) -> None:
        self.page = page
        self.art = page.art
        #: The interface words, in the language of the text.
        self.words = page.text_language.words
        #: The caption of the figure being written, which describes a plot that has no alt.
        self._caption: nodes.Caption | None = None

    def write(self, node: Node) -> str:
        match node:
            case nodes.Text() | nodes.Value():
                return self.text(node.text)
            case nodes.InlineMath():
                return self.inline_math(node)
            case nodes.Paragraph():
                return self.paragraph(node)
            case nodes.Emphasis():
                return self.emphasis(node)
            case nodes.Strong():
                return self.strong(node)
            case nodes.InlineCode():
                return self.inline_code(node)
            case nodes.Link():
                return self.link(node)
            case nodes.Image():
                return self.image(node)
            case nodes.LineBreak():
                return self.line_break(node)
            case nodes.Footnote():
                return self.footnote(node)
            case nodes.Heading():
                return self.heading(node)
            case nodes.Quote():
                return self.quote(node)
            case nodes.Rule():
                return self.rule(node)
            case nodes.List():
                return self.item_list(node)
            case nodes.Table():
                return self.table(node)
            case nodes.Printed():
                return self.printed(node)
            case nodes.Code():
                return self.code(node)
            case nodes.Equation():
                return self.equation(node)
            case nodes.Plot():
                return self.plot(node)
            case nodes.Cell():
                return self.code_cell(node)
            case nodes.Frame():
                return self.frame(node)
            case nodes.OutputImage():
                return self.output_image(node)
            case nodes.Display():
                return self.display(node)
            case nodes.Omitted():
                return self.omitted(node)
            case nodes.PrivateOutput():
                return self.inner(node.children[0])
            case nodes.Block():
                return self.block(node)
            case nodes.Figure():
                return self.figure(node)
            case nodes.Quiz():
                return self.quiz(node)
            case nodes.Columns():
                return self.columns(node)
            case nodes.Tabs():
                return self.tabs(node)
            case nodes.Division():
                return self.division(node)
            case nodes.GlossaryEntry():
                return self.glossary_entry(node)
            case nodes.RawBlock() | nodes.RawInline() | nodes.Embed():
                return self.raw_html(node)
            case (
                nodes.Body() | nodes.Title() | nodes.Caption() | nodes.CitedWork()
                | nodes.ListItem() | nodes.TableRow() | nodes.TableCell()
                | nodes.Column() | nodes.Tab()
                | nodes.Choice() | nodes.Explanation() | nodes.TranslatedTerm()
            ):  # fmt: skip
                # Any markup around these is written by the method for their parent.
                return self.inner(node)
            case nodes.NumericAnswer():
                return self.text(node.text)
            case nodes.Reference():
                # In a tree that was not linked, an @ is only a sign.
                return self.text(f"@{node.text}")
            case nodes.Citations():
                return self.text(f"[{node.text}]")
            case (
                nodes.Failed() | nodes.EquationLine() | nodes.CellCaption()
                | nodes.MarkupText() | nodes.RawAttribute() | nodes.RawAddress() | nodes.RawAnchor()
            ):  # fmt: skip
                raise TypeError(f"a {type(node).__name__} is not written on its own")
            case _:
                assert_never(node)

    def inner(self, node: Node) -> str:
        return self.all(node.children)

    def all(self, parts: Iterable[Node]) -> str:
        return "".join([self.write(node) for node in parts])

    @abstractmethod
    def text(self, words: str) -> str:
        """Escaped, so that no sign of it is read as markup."""

    @abstractmethod
    def inline_math(self, node: nodes.InlineMath) -> str: ...
    @abstractmethod
    def emphasis(self, node: nodes.Emphasis) -> str: ...
    @abstractmethod
    def strong(self, node: nodes.Strong) -> str: ...
    @abstractmethod
    def inline_code(self, node: nodes.InlineCode) -> str: ...
    @abstractmethod
    def link(self, node: nodes.Link) -> str: ...
    @abstractmethod
    def image(self, node: nodes.Image) -> str: ...
    @abstractmethod
    def line_break(self, node: nodes.LineBreak) -> str: ...
    @abstractmethod
    def footnote(self, node: nodes.Footnote) -> str: ...
    @abstractmethod
    def paragraph(self, node: nodes.Paragraph) -> str: ...
    @abstractmethod
    def heading(self, node: nodes.Heading) -> str: ...
    @abstractmethod
    def quote(self, node: nodes.Quote) -> str: ...
    @abstractmethod
    def rule(self, node: nodes.Rule) -> str: ...
    @abstractmethod
    def item_list(self, node: nodes.List) -> str: ...
    @abstractmethod
    def table(self, node: nodes.Table) -> str: ...
    @abstractmethod
    def code(self, node: nodes.Code) -> str: ...
    @abstractmethod
    def equation(self, node: nodes.Equation) -> str: ...
    @abstractmethod
    def plot(self, node: nodes.Plot) -> str: ...
    @abstractmethod
    def code_cell(self, node: nodes.Cell) -> str: ...
    @abstractmethod
    def printed(self, node: nodes.Printed) -> str: ...
    @abstractmethod
    def frame(self, node: nodes.Frame) -> str: ...
    @abstractmethod
    def output_image(self, node: nodes.OutputImage) -> str: ...
    @abstractmethod
    def display(self, node: nodes.Display) -> str: ...
    @abstractmethod
    def omitted(self, node: nodes.Omitted) -> str: ...
    @abstractmethod
    def block(self, node: nodes.Block) -> str: ...
    @abstractmethod
    def figure(self, node: nodes.Figure) -> str: ...
    @abstractmethod
    def quiz(self, node: nodes.Quiz) -> str: ...
    @abstractmethod
    def glossary_entry(self, node: nodes.GlossaryEntry) -> str: ...

    def columns(self, node: nodes.Columns) -> str:
        """By default, these three give their blocks one under the other."""
        return self.all(stacked(node))

    def tabs(self, node: nodes.Tabs) -> str:
        return self.all(stacked(node))

    def division(self, node: nodes.Division) -> str:
        return self.all(stacked(node))

    @abstractmethod
    def raw_html(self, node: nodes.RawBlock | nodes.RawInline | nodes.Embed) -> str:
        """A format that can hold HTML calls `raw_html.written`."""

    @abstractmethod
    def file_address(self, path: str) -> str:
        """Where one of the course's own files is found. Its contents are in `art.files`."""

    def anchor_address(self, target: AnchorTarget) -> str:
        """Empty if this medium cannot follow it. By default, links lead to the published site."""
        page = self.page
        if isinstance(target, TermTarget):
            folder = "glossary"
        elif isinstance(target, LessonTarget) and target.lesson and not self.is_here(target):
            folder = target.lesson
        else:
            return ""
        address = public_address(page.course, f"{page.language.code}/{folder}/")
        return f"{address}#{quote(target.anchor)}" if address and target.anchor else address

    def page_address(self, path: str) -> str:
        """Where another file of the built site is found."""
        return public_address(self.page.course, path)

    def address(self, node: nodes.Addressed) -> str:
        """Where a link or a picture leads. Empty if this medium cannot follow it."""
        target = node.destination
        if target is None:
            return node.href
        if isinstance(target, PageTarget):
            path = posixpath.normpath(f"{self.page.language.code}/{target.path}")
            address = self.page_address(path)
        elif not isinstance(target, FileTarget):
            return self.anchor_address(target)
        elif target.use == "picture":
            return self.file_address(self.art.pictures[target.path])
        else:
            is_needed = self.is_online or target.use == "style"
            address = self.file_address(target.path) if is_needed else ""
        fragment = "#" + quote(target.fragment, "=&,:") if target.fragment else ""
        return address and address + fragment

    def is_here(self, target: LessonTarget) -> bool:
        return self.page.lesson is not None and target.lesson == self.page.lesson.name

    def anchor(self, identifier: str) -> str:
        """An id as it is in the output. A book makes the ids of its lessons distinct."""
        return identifier

    def label(self, node: nodes.Container) -> str:
        """A block's kind and number, escaped: "Theorem 6.2"."""
        number = f"\u00a0{node.number}" if node.number else ""
        return self.text(node.kind.label_in(self.page.text_language)) + number

    def subjects(self, figure: nodes.Figure) -> str:
        """What a figure shows, without its title and caption."""
        outer = self._caption
        if figure.caption and figure.caption.children:
            self._caption = figure.caption
        written, self._caption = self.all(figure.subjects), outer
        return written

    def caption_label(self, figure: nodes.Figure) -> str:
        """What opens a caption, escaped: "Figure 6.2.", "(a)" for a part, or nothing."""
        if figure.letter:
            return self.text(f"({figure.letter})")
        return self.label(figure) + self.words["caption_end"] if figure.number else ""

    def explanation(self, node: nodes.Quiz | nodes.Choice) -> str:
        """Empty where the readers may not see it."""
        return self.inner(node.explanation) if node.explanation else ""

    def alt_of(self, plot: nodes.Plot) -> str:
        return self.described(self.art.alt(plot))

    def described(self, alt: str) -> str:
        """The caption stands in for a missing description, and else the word for a figure."""
        return (
            alt or (self.art.text(self._caption) if self._caption else "") or self.words["figure"]
        )

    def still(self, plot: nodes.Plot) -> Picture:
        """For a medium that has no sliders."""
        drawing = self.art.drawing(plot)
        return drawing.explorer.panels if drawing.explorer else drawing.picture

    def setting(self, name: str) -> str:
        return course_setting(self.page.course, name, self.page.language.code)


def without_ids(title: nodes.N) -> nodes.N:
    """A title to repeat: the ids of its raw HTML belong to the original alone."""
    return title.rewrite(
        lambda node: () if isinstance(node, nodes.RawAttribute) and node.name == "id" else (node,)
    )


def unlinked(title: nodes.N, is_copy: bool = True) -> nodes.N:
    """A title to go inside a link, where it can hold no link or note of its own."""

    def kept(node: Node) -> tuple[Node, ...]:
        if isinstance(node, nodes.Footnote):
            return ()
        if is_copy and isinstance(node, nodes.RawInline) and node.tag in ("a", "/a"):
            return ()
        return node.children if isinstance(node, nodes.Link) else (node,)

    return (without_ids(title) if is_copy else title).rewrite(kept)
