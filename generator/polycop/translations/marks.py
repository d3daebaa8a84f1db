"""The comments by which a translator says that a difference is meant."""

import re
from collections.abc import Iterable

from polycop.cache.reader import Reader
from polycop.document.nodes import Node
from polycop.read.sources import lesson_text

REORDERED = "reordered"
NUMBERS_DIFFER = "numbers differ"
FORMULAS_DIFFER = "formulas differ"
CONTENT_DIFFERS = "content differs"
NOT_TRANSLATED = "not translated"
_STARTS_ITEM = re.compile(r"[ \t>]*(?:\||[-*+]\s|\d+[.)]\s|:::|#{1,6}\s)")


class Marks:
    """A mark holds for its paragraph, list item or table row. Parity and the copy check ask."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._lines: dict[tuple[str, str], set[int]] = {}

    def on(self, nodes: Iterable[Node], mark: str) -> bool:
        places = {one.place for node in nodes for one in node.walk()}
        return any(place.line in self.lines(place.path, mark) for place in places)

    def lines(self, path: str, mark: str) -> set[int]:
        if (path, mark) not in self._lines:
            self._lines[path, mark] = _marked_lines(lesson_text(self._reader, path), mark)
        return self._lines[path, mark]


def _marked_lines(text: str, mark: str) -> set[int]:
    words = mark.replace(" ", r"\s+")
    # In the front matter, it is a YAML comment.
    comment = re.compile(rf"(?:\{{#-?|<!--|\s#)\s*{words}\s*(?:-?#\}}|-->|:|$)", re.I | re.M)
    passages: list[list[tuple[int, str]]] = [[]]
    for number, line in enumerate(text.split("\n"), 1):
        follows_text = any(not comment.match(one.strip()) for _, one in passages[-1][-1:])
        if not line.strip() or (_STARTS_ITEM.match(line) and follows_text):
            passages.append([])
        if line.strip():
            passages[-1].append((number, line))
    return {
        number
        for passage in passages
        if comment.search("\n".join(line for _, line in passage))
        for number, _ in passage
    }
