"""The nodes of a document, which is the one tree that feeds every format.

`Node` is the union of them all. A `match` that ends with `assert_never`, as in `write/writer.py`,
fails the type check until it handles each.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, Self, TypeAlias, TypeVar, cast

from msgspec import Struct, structs

from polycop.diagnostics import Place
from polycop.document.art import PlotCall
from polycop.document.blocks import BlockKind, Mark
from polycop.document.cells import CellOptions, Colouring, Grid
from polycop.document.destinations import Destination, Use

N = TypeVar("N", bound="Element")
#: The markers of lists that are neither numbers nor bullets, by their names in CSS.
ListMarker = Literal["", "boxes", "lower-alpha", "upper-alpha", "lower-cyrillic", "lower-roman"]
LIST_LABELS: dict[ListMarker, tuple[str, ...]] = {
    "lower-alpha": (*"abcdefghijklmnopqrstuvwxyz",),
    "upper-alpha": (*"ABCDEFGHIJKLMNOPQRSTUVWXYZ",),
    "lower-cyrillic": (*"абвгдежзийклмнопрстуфхцчшщ",),
    "lower-roman": ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii"),
}
Alignment = Literal["", "left", "center", "right"]


class Element(Struct, frozen=True, gc=False, tag=True, tag_field="node"):
    """What all nodes have. They never change: a step of the build makes new ones."""

    #: The author's line that it comes from.
    place: Place

    @property
    def children(self) -> "tuple[Node, ...]":
        return ()

    @property
    def id(self) -> str:
        """What links to it use. Empty for a node that cannot be linked to."""
        return ""

    @property
    def number(self) -> str:
        """Such as "6.2", once the document is numbered. Empty for a node with no number."""
        return ""

    def with_children(self, children: "Iterable[Node]") -> Self:
        return self

    def child(self, wanted: type[N]) -> N | None:
        return next((child for child in self.children if isinstance(child, wanted)), None)

    def without(self, *unwanted: "type[Element]") -> "tuple[Node, ...]":
        return tuple(child for child in self.children if not isinstance(child, unwanted))

    def walk(self) -> "Iterator[Node]":
        """This node and all below it, in reading order."""
        pending = [cast("Node", self)]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def find(self, wanted: type[N]) -> Iterator[N]:
        """The nodes of one type among this node and all below it."""
        return (node for node in self.walk() if isinstance(node, wanted))

    def rewrite(self, change: "Callable[[Node], Iterable[Node]]") -> Self:
        """Replace each node below this one by what `change` gives for it, children first."""
        if not (children := self.children):
            return self
        return self.with_children([new for old in children for new in change(old.rewrite(change))])


class Parent(Element, frozen=True):
    """A node that holds others."""

    children: "tuple[Node, ...]" = ()

    def with_children(self, children: "Iterable[Node]") -> Self:
        return structs.replace(self, children=tuple(children))


class Leaf(Element, frozen=True):
    """A node that holds only text."""

    #: Never markup, except in `MarkupText`. A writer escapes it.
    text: str


# Inlines


class Text(Leaf, frozen=True):
    """The author's own words."""


class Value(Leaf, frozen=True):
    """A computed number or string, as the lesson's language writes it."""

    #: A number or a date, written the same way in every language. Empty for a string.
    neutral: str = ""
    #: How it is written inside a formula.
    tex: str = ""
    #: Whether the text has lost digits of the computed number.
    is_rounded: bool = False
    #: A digest of the expression that gave it, which is the same in every variant of an exam.
    expression: str = ""


class InlineCode(Leaf, frozen=True):
    """Text in backticks."""


class LineBreak(Element, frozen=True):
    """A forced end of line."""


class Emphasis(Parent, frozen=True):
    """Inlines in italics."""


class Strong(Parent, frozen=True):
    """Inlines in bold."""


class Footnote(Parent, frozen=True):
    """A note's call, holding the note's blocks, so that they go wherever the call goes."""

    id: str = ""
    number: str = ""


class Reference(Leaf, frozen=True):
    """`@key`, with the key as its text. The link step replaces it by a `Link`."""


class Citations(Leaf, frozen=True):
    """`[see @a; @b]`, with what is in the brackets as its text. The link step replaces it."""


class Math(Element, frozen=True):
    """A formula, inline or displayed."""

    #: With its macros written out and its numbers in the lesson's language.
    tex: str
    #: Its TeX as typed, with each computed value in its neutral form. Translations compare this.
    neutral: str = ""
    #: The computed values in it.
    values: tuple[Value, ...] = ()


class InlineMath(Math, frozen=True):
    """`$x$`."""


class Addressed(Parent, frozen=True):
    """A node with an address."""

    #: As the author typed it.
    href: str = ""
    #: Where the link step found that it leads. None for an address outside the course.
    destination: Destination | None = None
    #: What a browser shows under the pointer.
    title: str = ""


class Link(Addressed, frozen=True):
    """Its children are its words."""


class Image(Addressed, frozen=True):
    """One of the author's pictures. Its children are its text alternative."""

    #: As in CSS, in %, px or em. Empty for the picture's own size.
    width: str = ""
    height: str = ""
    #: Empty for a picture that runs with the text.
    alignment: Alignment = ""


# Blocks of Markdown


class Body(Parent, frozen=True):
    """A run of blocks, such as a whole lesson."""


class Title(Parent, frozen=True):
    """One line of inlines: the title or the summary of a document, or the title of a block."""


class Paragraph(Parent, frozen=True):
    """Its children are inlines."""

    #: Whether it is in a list with no empty lines, where it takes no space around it.
    is_tight: bool = False


class Heading(Parent, frozen=True):
    """The start of a section. Its children are inlines."""

    #: As in HTML. Once numbered, sections are at 2 whatever level the author began at.
    level: int = 2
    id: str = ""
    number: str = ""
    marks: tuple[Mark, ...] = ()


class Quote(Parent, frozen=True):
    """Blocks after `>`."""


class Rule(Element, frozen=True):
    """A horizontal line."""


class ListItem(Parent, frozen=True):
    """Its children are blocks."""


class List(Parent, frozen=True):
    """Its children are `ListItem` nodes."""

    #: The rank of its first item. None for a list with bullets.
    start: int | None = None
    marker: ListMarker = ""
    #: Whether a slide shows its items one by one. None until a block around it says.
    is_incremental: bool | None = None

    @property
    def items(self) -> list[ListItem]:
        return [child for child in self.children if isinstance(child, ListItem)]


class TableCell(Parent, frozen=True):
    """Its children are inlines."""

    is_header: bool = False
    alignment: Alignment = ""
    colspan: int = 1
    rowspan: int = 1


class TableRow(Parent, frozen=True):
    """Its children are `TableCell` nodes."""

    @property
    def cells(self) -> list[TableCell]:
        return [child for child in self.children if isinstance(child, TableCell)]


class Table(Parent, frozen=True):
    """Its children are `TableRow` nodes, any headers first. A `Figure` gives it a caption."""

    @property
    def rows(self) -> list[TableRow]:
        return [child for child in self.children if isinstance(child, TableRow)]


class Code(Leaf, frozen=True):
    """A listing that is shown and not run."""

    #: For highlighting. It may be empty.
    language: str = ""


class Starter(Code, frozen=True):
    """Code that students complete. Only pages and notebooks make more of it than a listing."""

    #: What a student's copy is kept under, and a digest of the code without its words.
    key: str = ""
    shape: str = ""
    checks: Code | None = None
    #: The code of the public cells that a page runs first, and whether each may fail.
    before: tuple[tuple[str, bool], ...] = ()
    #: The name by which the code opens each file, and its path in the course.
    files: tuple[tuple[str, str], ...] = ()
    #: Why a page cannot run it, if so.
    lacks: Literal["", "library", "lesson"] = ""


class EquationLine(Element, frozen=True):
    """A line of a displayed formula that has a number of its own."""

    #: Its rank among all the lines, from 0.
    row: int
    id: str = ""
    number: str = ""
    is_tagged: bool = False


class Equation(Math, frozen=True):
    """`$$ x $$`. It is numbered if it has an id. Its children are `EquationLine` nodes."""

    id: str = ""
    number: str = ""
    #: Whether the author typed its number, with `\\tag`.
    is_tagged: bool = False
    children: "tuple[Node, ...]" = ()

    def with_children(self, children: "Iterable[Node]") -> Self:
        return structs.replace(self, children=tuple(children))

    @property
    def lines(self) -> list[EquationLine]:
        return [child for child in self.children if isinstance(child, EquationLine)]


# What Jinja's functions give


class Plot(Element, frozen=True):
    """`plot(…)`. Its drawing is in the page's `Art`."""

    call: PlotCall
    #: A text alternative that overrides the one in labels.toml.
    alt: str = ""


class NumericAnswer(Leaf, frozen=True):
    """`answer(…)`, with the answer as printed as its text."""

    #: The answer as printed and its tolerance, as programs read them: the accepted range.
    value: str
    tolerance: str
    #: The tolerance, as the lesson's language writes it.
    margin: str
    #: The answer before it was rounded, as programs read it.
    exact: str


class Failed(Parent, frozen=True):
    """Stands for something whose problem is already reported. It never reaches a writer."""

    id: str = ""


# Cells, and what they show


class Cell(Parent, frozen=True, kw_only=True):
    """A `{python}` fence or `recipe(…)`: a `Title` for folded code, the code, then its output.

    Each part is there only if readers see it.
    """

    #: What runs, whether or not it is shown.
    source: Code
    options: CellOptions = CellOptions()
    #: "topic.script" for a recipe, which starts from nothing.
    recipe: str = ""
    id: str = ""
    #: Its first line in the expanded text, which orders the cells.
    line: int = 0
    #: Whether it cannot run without a private cell.
    needs_private: bool = False
    #: The course's files that it read.
    files: tuple[str, ...] = ()

    @property
    def code(self) -> Code | None:
        return next((child for child in self.children if type(child) is Code), None)

    @property
    def outputs(self) -> "tuple[Node, ...]":
        return tuple(child for child in self.children if type(child) not in (Title, Code))

    @property
    def printed(self) -> str:
        return "\n".join(child.text for child in self.children if isinstance(child, Printed))


class CellCaption(Parent, frozen=True):
    """A caption from a cell's options, until the cell has run. Its children are blocks."""

    option: str = ""


class Printed(Code, frozen=True):
    """Text that a cell printed, or the plain form of a value."""

    kind: Literal["stdout", "value", "stderr", "warning", "error"] = "stdout"
    colours: tuple[Colouring, ...] = ()


class Frame(Element, frozen=True):
    """A data frame, or another table that a cell showed."""

    head: Grid
    body: Grid
    caption: str = ""
    #: The rows and columns of the whole, if only some are shown.
    shape: tuple[int, int] | None = None


class OutputPlot(Plot, frozen=True):
    """A figure that a cell drew. Its call has no name, and only identifies the drawing."""

    #: An encoded `Drawing`.
    drawing: bytes = b""
    #: False if `alt` was made from its titles and axes.
    is_described: bool = False
    #: As in CSS. Empty for its own size.
    width: str = ""


class OutputImage(Leaf, frozen=True):
    """A picture that a cell showed, with its description as its text."""

    data: bytes
    #: The name of its file, once it is checked.
    name: str = ""
    is_described: bool = False
    width: str = ""


class Display(Parent, frozen=True):
    """Blocks that a cell gave as Markdown, HTML or LaTeX."""


class Omitted(Leaf, frozen=True):
    """Stands for output that is not shown. Its text completes the language's `output_…` words."""

    reason: Literal["interactive", "install", "withheld", "lines"]


class PrivateOutput(Parent, frozen=True):
    """Two `Body` nodes: what a cell shows with the private cells, and what it shows without."""


# Blocks between lines of colons


class Container(Parent, frozen=True, kw_only=True):
    """A `:::` block. Its first child may be a `Title`."""

    kind: BlockKind
    id: str = ""
    number: str = ""
    marks: tuple[Mark, ...] = ()

    @property
    def title(self) -> Title | None:
        return self.child(Title)

    @property
    def content(self) -> "tuple[Node, ...]":
        return self.without(Title)


class Block(Container, frozen=True, kw_only=True):
    """A theorem, a note, an exercise, a solution: a label over any blocks."""

    #: Those that open and close it in the expanded text, if it may be hidden.
    lines: tuple[int, int] = (0, 0)


class Caption(Parent, frozen=True):
    """The blocks that describe a `Figure`."""


class Figure(Container, frozen=True, kw_only=True):
    """A `figure` or `table` block: what it shows, then a `Caption`, which may be empty.

    A figure among its subjects, or in their `Columns`, is one of its parts.
    """

    #: As for an `Image`.
    width: str = ""
    #: What a part is called, once numbered: the "a" of 6.2a.
    letter: str = ""

    @property
    def subjects(self) -> "tuple[Node, ...]":
        return self.without(Title, Caption)

    @property
    def caption(self) -> Caption | None:
        """None only in a part of a figure that goes on over several slides."""
        return self.child(Caption)


class Explanation(Parent, frozen=True):
    """The blocks that say why a choice or a numeric answer is right or wrong."""


class Choice(Parent, frozen=True):
    """One choice of a quiz: a paragraph, any other blocks, then an `Explanation`."""

    #: False for every choice in a copy whose readers may not see the answers.
    is_correct: bool = False
    #: What it is called, once `write.quizzes.lettered` has put the choices in order.
    letter: str = ""

    @property
    def statement(self) -> "tuple[Node, ...]":
        return self.without(Explanation)

    @property
    def explanation(self) -> Explanation | None:
        return self.child(Explanation)


class Quiz(Container, frozen=True, kw_only=True):
    """A question, then either `Choice` nodes, or a `NumericAnswer` and its `Explanation`."""

    type: Literal["single", "multiple", "numeric"]

    @property
    def question(self) -> "tuple[Node, ...]":
        return self.without(Title, Choice, NumericAnswer, Explanation)

    @property
    def choices(self) -> list[Choice]:
        return [child for child in self.children if isinstance(child, Choice)]

    @property
    def answer(self) -> NumericAnswer | None:
        return self.child(NumericAnswer)

    @property
    def explanation(self) -> Explanation | None:
        return self.child(Explanation)


# Layout


class Layout(Parent, frozen=True):
    """A `:::` block that only places its blocks. It has no label, and hides nothing."""

    id: str = ""
    marks: tuple[Mark, ...] = ()


class Column(Layout, frozen=True):
    """Its children are blocks."""

    #: Of the width that its row could take.
    share: float = 0


class Columns(Layout, frozen=True):
    """One row of `Column` nodes. `document/layout.py` makes them."""

    @property
    def columns(self) -> list[Column]:
        return [child for child in self.children if isinstance(child, Column)]


class Tab(Layout, frozen=True):
    """A `Title`, then blocks."""

    @property
    def title(self) -> "Node":
        return self.children[0]

    @property
    def content(self) -> "tuple[Node, ...]":
        return self.children[1:]


class Tabs(Layout, frozen=True):
    """Its children are `Tab` nodes."""

    @property
    def tabs(self) -> list[Tab]:
        """Without those whose blocks these readers may not see."""
        return [child for child in self.children if isinstance(child, Tab) and child.content]


class Division(Layout, frozen=True):
    """Blocks that are set apart, centred or coloured."""

    role: Literal["", "margin", "centred"] = ""
    #: As in CSS.
    colour: str = ""


# The glossary and the bibliography


class TranslatedTerm(Parent, frozen=True):
    """A glossary's term in another language. Its children are inlines."""

    language: str = ""


class GlossaryEntry(Parent, frozen=True):
    """A `Title` for the term, a `Paragraph` to define it, `TranslatedTerm` nodes, then links."""

    id: str = ""
    #: The language of the term and its definition.
    language: str = ""

    @property
    def term(self) -> "Node":
        return self.children[0]

    @property
    def definition(self) -> "Node":
        return self.children[1]

    @property
    def translations(self) -> list[TranslatedTerm]:
        return [child for child in self.children if isinstance(child, TranslatedTerm)]

    @property
    def taught_in(self) -> list[Link]:
        return [child for child in self.children if isinstance(child, Link)]


class CitedWork(Parent, frozen=True):
    """An entry of the list of references. Its children are inlines."""

    id: str = ""
    #: What the list is sorted by.
    surnames: tuple[str, ...] = ()
    year: str = ""


# Raw HTML


class Raw(Parent, frozen=True):
    """HTML that the author typed. Once linked, any children spell the same HTML in parts."""

    text: str = ""


class RawBlock(Raw, frozen=True):
    """Lines of HTML."""

    #: The computed values in it.
    values: tuple[Value, ...] = ()


class RawInline(Raw, frozen=True):
    """One tag, once linked."""

    #: Its name, after a slash if it is a closing tag.
    tag: str = ""
    #: Its `title` or `aria-label`.
    label: str = ""


class Embed(Parent, frozen=True):
    """A whole element that only a browser can show, such as a video, with its tags."""

    tag: str = ""
    #: What to call it where it cannot play.
    label: str = ""


class MarkupText(Leaf, frozen=True):
    """A part of raw HTML that is written as it is."""


class RawAttribute(Parent, frozen=True):
    """An attribute that holds an address or an id. Its children spell its value."""

    name: str = ""


class RawAddress(Addressed, frozen=True):
    """An address in raw HTML."""

    use: Use = "link"
    #: Whether it stands in a stylesheet, which is not read as HTML.
    is_in_css: bool = False


class RawAnchor(Leaf, frozen=True):
    """An id in raw HTML."""


Node: TypeAlias = (
    Text | Value | InlineCode | LineBreak | Emphasis | Strong | Footnote | Reference | Citations
    | InlineMath | Link | Image
    | Body | Title | Paragraph | Heading | Quote | Rule | List | ListItem
    | Table | TableRow | TableCell | Code | Equation | EquationLine
    | Plot | NumericAnswer | Failed
    | Cell | CellCaption | Frame | OutputImage | Display | Omitted | PrivateOutput
    | Block | Figure | Caption | Quiz | Choice | Explanation
    | Columns | Column | Tabs | Tab | Division
    | GlossaryEntry | TranslatedTerm | CitedWork
    | RawBlock | RawInline | Embed | MarkupText | RawAttribute | RawAddress | RawAnchor
)  # fmt: skip
#: The nodes whose children are a run of inlines.
PROSE = (Paragraph, Heading, TableCell, Title)
