"""How much room things take on a slide, from the fonts' own widths.

One layout serves the browser and the PDF. Lengths are in em of the slide's text, they mirror
styles/slides.css, and they err on the large side.
"""

import math
import re
from collections.abc import Iterator, Sequence
from functools import cache

import uharfbuzz as hb

from polycop.document.page import Page
from polycop.document.tree import BLOCKS, Node
from polycop.resources import VENDOR

#: A line of text, above and below its baseline.
ASCENT, DESCENT = 0.99, 0.37
GAP, INDENT = 0.6, 1.5
#: Around a block's text, across and down.
PADDING = (2.0, 1.3)
_MARGINS = {"item": 0.45, "choice": 0.55, "listing": 0.15, "rule": 1.3, "formula": 0.4}
#: The size of type in these parts.
SCALES = {"equation": 1.15, "belief": 1.15, "caption": 0.875, "explanation": 0.78, "grid": 0.9}
CODE, CODE_LINE, CODE_LETTER = 0.72, 1.36, 0.6
#: The least height of a picture. It then takes whatever room is left.
PICTURE = 8.0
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
    is_raw = node.attrs.get("tag") == "img" or node.attrs.get("embed") in ("video", "iframe")
    return is_raw or node.kind in ("plot", "image")


class Ruler:
    def __init__(self, page: Page) -> None:
        self._art = page.art
        self._language = page.document.language

    def height(self, node: Node, width: float) -> float:
        """With the gap below it. Infinite if it cannot be made narrow enough."""
        if width < 4:
            return math.inf
        scale = SCALES.get(node.kind, 1)
        match node.kind:
            case "paragraph" | "heading" | "belief":
                font = "Sans-Regular" if node.kind == "paragraph" else "Sans-Semibold"
                gap = 0 if "tight" in node.attrs else GAP
                return (self.prose(node.children, width / scale, font) + gap) * scale
            case "title":
                return 0
            case "equation":
                return (self._art.formula(node).height + 0.3 + GAP) * scale
            case "plot":
                return PICTURE
            case "code":
                return self._code(node.text, width) + GAP
            case "recipe" if "beside" in node.classes:
                texts = (node.text, node.attrs["output"])
                columns = sum(max(map(len, text.expandtabs().split("\n"))) for text in texts)
                if (columns * CODE_LETTER + 3.4) * CODE > width * SLACK:
                    return math.inf
                return max(self._code(text, width) for text in texts) + GAP
            case "recipe":
                return self._code(node.text, width) + self._code(node.attrs["output"], width) + GAP
            case "html":
                lines = re.sub(r"<[^<>]*>", "", node.text).strip().split("\n")
                guesses = [Node("text", node.place, text=line or ".") for line in lines]
                pictures = sum(map(is_picture, node.walk()))
                return sum(self.prose([one], width) + GAP for one in guesses) + pictures * PICTURE
            case "answer":
                return 2.6
            case "grid":
                return self._grid(node, width / scale) * scale + GAP
        inner = self.inside(node, width)
        return self.shell(node, width) + scale * sum(
            self.height(child, inner) for child in node.children
        )

    def inside(self, node: Node, width: float) -> float:
        """The width left to a node's children."""
        if node.kind in ("item", "quote", "choice"):
            return width - INDENT - 0.8 * (node.kind == "choice")
        is_boxed = node.kind in BLOCKS and node.kind not in ("figure", "table", "quiz")
        return (width - PADDING[0] * is_boxed) / SCALES.get(node.kind, 1)

    def shell(self, node: Node, width: float) -> float:
        """The height that a node adds to that of its children."""
        if node.kind in BLOCKS:
            title = node.child("title")
            label = Node("text", node.place, text="Definition 10.10 " * 2)
            head = self.prose([label, *title.children], width - 2, "Sans-Semibold") if title else 0
            if node.kind in ("figure", "table"):
                return head
            return max(head, 1.2) + 0.3 + (PADDING[1] if node.kind != "quiz" else 0)
        return _MARGINS.get(node.kind, 0)

    def prose(self, inlines: Sequence[Node], width: float, font: str = "Sans-Regular") -> float:
        width *= SLACK
        space = _advance(" ", font, self._language)
        total, used, up, down = 0.0, 0.0, ASCENT, DESCENT
        words = self._words(inlines, font)
        for across, ascent, descent in words:
            if across < 0 or (used and used + across > width):
                total, used, up, down = total + up + down, 0, ASCENT, DESCENT
            if across > width:
                total += (math.ceil(across / (width - 1)) - 1) * (ASCENT + DESCENT)
            used, up, down = used + max(across, 0) + space, max(up, ascent), max(down, descent)
        pictures = sum(is_picture(one) for inline in inlines for one in inline.walk())
        return total + (up + down) * bool(words) + pictures * (PICTURE + 1.4 * bool(words))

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
            if node.kind == "math":
                formula = self._art.formula(node)
                yield formula.width, formula.height - formula.depth, formula.depth
            elif node.kind in ("line-break", "span-html"):
                yield from [_BREAK] * (node.kind == "line-break" or node.text.startswith("<br"))
            elif node.kind != "image":
                own = {"strong": "Sans-Semibold", "span-code": "Code-Regular"}.get(node.kind, font)
                for piece in _PIECES.findall(node.text):
                    width = sum(_advance(letter, own, self._language) for letter in piece)
                    yield _SPACE if piece[0] in " \t\n" else (width, 0, 0)
                yield from self._boxes(node.children, own)

    def _code(self, text: str, width: float) -> float:
        """A line that wraps may leave much of a row empty, so it counts for more."""
        columns = int((width / CODE - 1.6) / CODE_LETTER)
        lengths = [len(line.expandtabs()) for line in text.splitlines()]
        rows = sum(1 if n <= columns else math.ceil(2 * n / columns) for n in lengths)
        return (rows * CODE_LINE + 1.2) * CODE if rows else 0

    def rows(self, grid: Node, width: float) -> list[float]:
        """As browsers do: each column gets its longest word, then a share of what is left."""
        fonts = ["Sans-Semibold", *["Sans-Regular"] * (len(grid.children) - 1)]
        rows = list(zip(grid.children, fonts, strict=True))
        least, most = [], []
        for column in range(len(grid.children[0].children)):
            cells = [self._words(row.children[column].children, font) for row, font in rows]
            least.append(max((word[0] for cell in cells for word in cell), default=0))
            most.append(max(sum(max(word[0], 0) + 0.21 for word in cell) for cell in cells))
        spare, wanted = width * SLACK - 1.2 * len(least) - sum(least), sum(most) - sum(least)
        share = min(spare / wanted, 1) if wanted > 0 else 1
        if spare < 0:
            return [math.inf] * len(rows)
        widths = [
            max((low + share * (high - low)) / SLACK + 0.01, 1.1)
            for low, high in zip(least, most, strict=True)
        ]
        return [
            0.4
            + max(
                self.prose(cell.children, across, font) or ASCENT + DESCENT
                for cell, across in zip(row.children, widths, strict=True)
            )
            for row, font in rows
        ]

    def _grid(self, grid: Node, width: float) -> float:
        return sum(self.rows(grid, width)) + 0.2
