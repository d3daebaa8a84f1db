"""Running text, which pandoc reads: accents, dashes, quotes, signs and changes of font."""

import re

from polycop.importing.tree import pandoc
from polycop.importing.tree.elements import Element, text, unconverted

#: Stands in the text for an element that pandoc need not see.
_PLACEHOLDER = re.compile("\ue000(\\d+)\ue001")


class Prose(pandoc.TreeReader):
    """Collects pieces of text, so that one run of pandoc reads them all."""

    def __init__(self) -> None:
        self._held: list[Element] = []
        self._pieces: list[tuple[str, Element]] = []

    def placeholder(self, element: Element) -> str:
        self._held.append(element)
        return f"\ue000{len(self._held) - 1}\ue001"

    def later(self, source: str, parent: Element) -> Element:
        """`parent` gets the text's elements as its last children, once `read` has run."""
        if re.fullmatch(r"[\w \ue000\ue001,;:()]*", source):
            parent.children += self.words(source)
        else:
            self._pieces.append((source, parent))
        return parent

    def read(self) -> None:
        pieces, self._pieces = self._pieces, []
        self._read(pieces)

    def _read(self, pieces: list[tuple[str, Element]]) -> None:
        source = "".join(f"\\begin{{quote}}\n{one}\n\\end{{quote}}\n" for one, _ in pieces)
        try:
            blocks = pandoc.parse(source.encode(), "--from=latex+raw_tex-latex_macros")["blocks"]
        except pandoc.Unreadable:
            blocks = []
        if len(blocks) == len(pieces) and all(one["t"] == "BlockQuote" for one in blocks):
            for block, (source, parent) in zip(blocks, pieces, strict=True):
                parent.children += self._paragraphs(block["c"], source)
        elif len(pieces) > 1:
            self._read(pieces[: len(pieces) // 2])
            self._read(pieces[len(pieces) // 2 :])
        elif len(paragraphs := pieces[0][0].split("\n\n")) > 1:
            self._read([(one, pieces[0][1]) for one in paragraphs if one.strip()])
        else:
            shown = self._source(pieces[0][0], "pandoc cannot read this text")
            pieces[0][1].children.append(Element("paragraph", shown))

    def _paragraphs(self, blocks: pandoc.Json, source: str) -> list[Element]:
        """As one run of text, with an empty paragraph wherever the source starts another."""
        elements = _gap(source[: len(source) - len(source.lstrip())])
        for rank, block in enumerate(self.all(blocks)):
            elements += [Element("paragraph")] * bool(rank)
            elements += block.children if block.tag == "paragraph" else [block]
        return elements + _gap(source[len(source.rstrip()) :])

    def words(self, words: str) -> list[Element]:
        parts = _PLACEHOLDER.split(words)
        return [self._held[int(one)] if n % 2 else text(one) for n, one in enumerate(parts) if one]

    def raw(self, source: str) -> list[Element]:
        source = source.strip().removesuffix("{}")
        if source in (r"\relax", r"\par"):
            return []
        command = re.match(r"\\[A-Za-z]+|\\.|", source)
        return self._source(source, f"{command and command[0]} is not converted")

    def _source(self, source: str, problem: str) -> list[Element]:
        shown = self.words(source)
        return [unconverted(one.text, problem) if one.tag == "text" else one for one in shown]


def _gap(space: str) -> list[Element]:
    return [Element("paragraph") if "\n\n" in space else text(" ")] if space else []
