"""How much room things take on a slide, from the fonts' own widths.

One layout serves the browser and the PDF. Lengths are in em of the slide's text, they mirror
styles/slides.css, and they err on the large side.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

import uharfbuzz as hb

from polycop.document.grid import column_count, placed_cells
from polycop.document.layout import pixels_of
from polycop.document.nodes import (
    Block,
    Caption,
    Cell,
    Choice,
    Code,
    Columns,
    Container,
    Embed,
    Equation,
    Explanation,
    Figure,
    Frame,
    Heading,
    Image,
    InlineCode,
    InlineMath,
    LineBreak,
    List,
    ListItem,
    Node,
    NumericAnswer,
    Omitted,
    OutputImage,
    Paragraph,
    Plot,
    Quiz,
    Quote,
    RawBlock,
    RawInline,
    Rule,
    Strong,
    Table,
    TableCell,
    Text,
    Title,
)
from polycop.document.page import Page
from polycop.document.slides import Pause
from polycop.document.tree import own_text
from polycop.resources import VENDOR
from polycop.write import frames
from polycop.write.slides.nodes import Belief, Passage, SideBySide

#: A line of text, above and below its baseline.
ASCENT, DESCENT = 0.99, 0.37
GAP, INDENT = 0.6, 1.5
#: Around a block's text, across and down.
PADDING = (2.0, 1.3)
_MARGINS = ((ListItem, 0.45), (Choice, 0.55), (List, 0.15), (Pause, 0), (Rule, 1.3), (Passage, 0.4))
#: The size of type in these parts.
_SCALES = {Equation: 1.15, Belief: 1.15, Caption: 0.875, Explanation: 0.78, Table: 0.9}
_FONTS = {Strong: "Sans-Semibold", InlineCode: "Code-Regular"}
CODE, CODE_LINE, CODE_LETTER = 0.72, 1.36, 0.6
#: The least height of a picture. It then takes whatever room is left.
PICTURE = 8.0
#: In pixels. A picture this small runs with the text.
_ICON = 24
#: On each side of a numbered formula.
NUMBER = 2.4
#: Around a column's text, across.
GUTTER = 1.0
#: Engines kern and round differently.
SLACK = 0.985
_PIECES = re.compile(r"[ \t\n]+|[^ \t\n]+")
#: Width, ascent and descent.
Box = tuple[float, float, float]
_SPACE, _BREAK = (-1.0, 0.0, 0.0), (-2.0, 0.0, 0.0)


@cache
def _font(name: str) -> hb.Font:
    return hb.Font(hb.Face((VENDOR / "fonts" / f"Polycop{name}.ttf").read_bytes()))


@cache
def _advance(letter: str, font_name: str, language: str) -> float:
    font, buffer = _font(font_name), hb.Buffer()
    buffer.add_str(letter)
    buffer.guess_segment_properties()
    buffer.language = language
    hb.shape(font, buffer)
    if not all(glyph.codepoint for glyph in buffer.glyph_infos):
        return 1.0
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)


def is_picture(node: Node) -> bool:
    if isinstance(node, RawInline | Embed):
        return node.tag in (("video", "iframe") if isinstance(node, Embed) else ("img",))
    if isinstance(node, Image):
        lengths = (one for one in (node.width, node.height) if one and not one.endswith("%"))
        return not any(pixels_of(one) <= _ICON for one in lengths)
    return isinstance(node, Plot | OutputImage)


def stacked_pictures(node: Node) -> int:
    """How many pictures lie one above the other in it, and so share the height that is left."""
    counts = [*map(stacked_pictures, node.children)]
    return is_picture(node) + (max(counts, default=0) if isinstance(node, Columns) else sum(counts))


def scale_of(node: Node) -> float:
    return _SCALES.get(type(node), 1)


class Metrics:
    """Measures one page's nodes for the layout of its slides."""

    def __init__(self, page: Page, picture: float = PICTURE, floor: float = 0) -> None:
        """`floor` is the least size of type to which a formula that is too wide may shrink."""
        self._picture, self._floor = picture, floor
        self._art = page.art
        self._language = page.document.language

    def height(self, node: Node, width: float) -> float:
        """With the gap below it. Infinite if it cannot be made narrow enough."""
        if width < 4:
            return math.inf
        scale = scale_of(node)
        match node:
            case Paragraph() | Heading():
                font = "Sans-Semibold" if isinstance(node, Heading | Belief) else "Sans-Regular"
                gap = 0 if isinstance(node, Paragraph) and node.is_tight else GAP
                return (self.prose(node.children, width / scale, font) + gap) * scale
            case Title():
                return 0
            case Equation():
                formula = self._art.formula(node)
                beside = 2 * NUMBER * scale if node.number or node.lines else 0
                if self._floor and formula.width * self._floor > width - beside:
                    return math.inf
                return (formula.height + 0.3 + GAP) * scale
            case Plot() | OutputImage():
                return self._picture
            case Frame():
                return self._frame(node, width)
            case Omitted():
                return 2 * (ASCENT + DESCENT) * CODE
            case Code():
                return self._code(node.text, width) + GAP
            case SideBySide():
                texts = [own_text(child) for child in node.children]
                columns = sum(max(map(len, text.expandtabs().split("\n"))) for text in texts)
                if (columns * CODE_LETTER + 3.4) * CODE > width * SLACK:
                    return math.inf
                return max(self._code(text, width) for text in texts) + GAP
            case Cell():
                # Listings touch each other.
                return GAP + sum(
                    self.height(child, width) - (GAP if isinstance(child, Code) else -GAP / 2)
                    for child in node.children
                )
            case RawBlock():
                lines = re.sub(r"<[^<>]*>", "", node.text).strip().split("\n")
                guesses = [Text(node.place, line or ".") for line in lines]
                pictures = sum(map(is_picture, node.walk()))
                return (
                    sum(self.prose([one], width) + GAP for one in guesses)
                    + pictures * self._picture
                )
            case Columns():
                whole = width + GUTTER
                filled = (one for one in node.columns if one.children)
                return max((self.height(c, whole * c.share - GUTTER) for c in filled), default=0)
            case NumericAnswer():
                return 2.6
            case Table():
                return (sum(self.rows(node, width / scale)) + 0.2) * scale + GAP
        inner = self.inside(node, width)
        return self.shell(node, width) + scale * sum(
            self.height(child, inner) for child in node.children
        )

    def inside(self, node: Node, width: float) -> float:
        """The width left to a node's children."""
        if isinstance(node, Choice):
            return width - INDENT - 0.8
        if isinstance(node, ListItem | Quote):
            return width - INDENT
        return width - PADDING[0] if isinstance(node, Block) else width / scale_of(node)

    def shell(self, node: Node, width: float) -> float:
        """The height that a node adds to that of its children."""
        if not isinstance(node, Container):
            return next((margin for sort, margin in _MARGINS if isinstance(node, sort)), 0)
        head = 0.0
        if title := node.title:
            label = Text(node.place, "Definition 10.10 " * 2)
            head = self.prose([label, *title.children], width - 2, "Sans-Semibold")
        if isinstance(node, Figure):
            return head
        return max(head, 1.2) + 0.3 + (0 if isinstance(node, Quiz) else PADDING[1])

    def prose(self, inlines: Sequence[Node], width: float, font: str = "Sans-Regular") -> float:
        width *= SLACK
        space = _advance(" ", font, self._language)
        total, used, up, down = 0.0, 0.0, ASCENT, DESCENT
        words = self._words(inlines, font)
        for across, ascent, descent in words:
            if across < 0 or (used and used + across > width):
                total, used, up, down = total + up + down, 0, ASCENT, DESCENT
            if self._floor and across * self._floor > width:
                return math.inf
            if across > width:
                total += (math.ceil(across / (width - 1)) - 1) * (ASCENT + DESCENT)
            used, up, down = used + max(across, 0) + space, max(up, ascent), max(down, descent)
        pictures = sum(is_picture(one) for inline in inlines for one in inline.walk())
        if not words:
            return total + pictures * self._picture
        return total + (up + down) + pictures * (self._picture + 1.4)

    def _words(self, inlines: Sequence[Node], font: str) -> list[Box]:
        """What stays on one line. A negative width is a forced break."""
        words: list[Box] = []
        is_open = False
        for box in self._boxes(inlines, font):
            if box[0] >= 0 and is_open:
                last = words[-1]
                words[-1] = (last[0] + box[0], max(last[1], box[1]), max(last[2], box[2]))
            elif box is not _SPACE:
                words.append(box)
            is_open = box[0] >= 0
        return words

    def _boxes(self, inlines: Sequence[Node], font: str) -> Iterator[Box]:
        for node in inlines:
            if isinstance(node, InlineMath):
                formula = self._art.formula(node)
                yield formula.width, formula.height - formula.depth, formula.depth
            elif isinstance(node, LineBreak | RawInline):
                if isinstance(node, LineBreak) or node.text.startswith("<br"):
                    yield _BREAK
            elif not isinstance(node, Image | Embed):
                own = _FONTS.get(type(node), font)
                for piece in _PIECES.findall(own_text(node)):
                    width = sum(_advance(letter, own, self._language) for letter in piece)
                    yield _SPACE if piece[0] in " \t\n" else (width, 0, 0)
                yield from self._boxes(node.children, own)

    def _code(self, text: str, width: float) -> float:
        """A line that wraps may leave much of a row empty, so it counts for more."""
        columns = int((width / CODE - 1.6) / CODE_LETTER)
        lengths = [len(line.expandtabs()) for line in text.splitlines()]
        rows = sum(1 if n <= columns else math.ceil(2 * n / columns) for n in lengths)
        return (rows * CODE_LINE + 1.2) * CODE if rows else 0

    def _frame(self, frame: Frame, width: float) -> float:
        """Infinite if it is too wide. A word that wraps may leave much of a line empty."""
        if sum(frames.column_widths(frame)) * CODE > width * SLACK:
            return math.inf
        lengths = [max(len(cell.text) for cell in row) for row in (*frame.head, *frame.body)]
        shares = [length * frames.LETTER / frames.WIDEST for length in lengths]
        lines = sum(1 if share <= 1 else math.ceil(1.2 * share) for share in shares)
        lines += 2 * (bool(frame.caption) + bool(frame.shape))
        return (lines * CODE_LINE + 0.3 * len(lengths) + 0.7) * CODE

    def rows(self, table: Table, width: float) -> list[float]:
        """As browsers do: each column gets its longest word, then a share of what is left."""
        cells = placed_cells(table)
        least, most = [0.0] * column_count(table), [0.0] * column_count(table)
        for _, column, cell in cells:
            words = self._words(cell.children, _font_of(cell))
            low = max((word[0] for word in words), default=0) / cell.colspan
            high = sum(max(word[0], 0) + 0.21 for word in words) / cell.colspan
            for one in range(column, column + cell.colspan):
                least[one], most[one] = max(least[one], low), max(most[one], high)
        spare, wanted = width * SLACK - 1.2 * len(least) - sum(least), sum(most) - sum(least)
        share = min(spare / wanted, 1) if wanted > 0 else 1
        if spare < 0:
            return [math.inf] * len(table.children)
        widths = [
            max((low + share * (high - low)) / SLACK + 0.01, 1.1)
            for low, high in zip(least, most, strict=True)
        ]
        heights = [0.4 + ASCENT + DESCENT] * len(table.children)
        for row, column, cell in cells:
            across = sum(widths[column : column + cell.colspan])
            own = (0.4 + self.prose(cell.children, across, _font_of(cell))) / cell.rowspan
            for one in range(row, min(row + cell.rowspan, len(heights))):
                heights[one] = max(heights[one], own)
        return heights


def _font_of(cell: TableCell) -> str:
    return "Sans-Semibold" if cell.is_header else "Sans-Regular"
