"""The pieces that a notebook is cut into, whose lines remember where they were typed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from msgspec import Struct

#: What only a lesson would say. Any other braces may be a course on templates, or TeX.
PLAINLY_JINJA = re.compile(
    r"\{\{-?\s*(?:cells[.\[]|(?:claim|answer|tick|run|plot|recipe)\()"
    r"|\{\{[^{}\n]*\| *(?:nums?|percent|sci|sig)\b|\{%[^{}\n]*(?:\bcells\.|\brun\()"
)


class Line(NamedTuple):
    text: str
    #: The cell and the line in it, both from 1. Zero for a line that no cell holds.
    cell: int = 0
    number: int = 0

    def saying(self, text: str) -> "Line":
        return Line(text, self.cell, self.number)


class Part(Struct, frozen=True):
    """A cell, or what one audience gets of it."""

    #: "markdown", "code" or "raw".
    type: str
    lines: tuple[Line, ...]
    tags: tuple[str, ...] = ()
    #: The private block that it goes in, if any.
    block: str = ""

    @property
    def text(self) -> str:
        return joined(self.lines)


class Slip(NamedTuple):
    """A problem, before its line of the lesson's text is known."""

    line: Line
    message: str
    hint: str
    is_error: bool = True


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def joined(lines: Iterable[Line]) -> str:
    return "\n".join(line.text for line in lines)


def line_starts(lines: Sequence[Line]) -> list[int]:
    """Where each line starts in the joined text, and where one more would."""
    return [0, *accumulate(len(line.text) + 1 for line in lines)]


def edited(lines: Sequence[Line], edits: Iterable[Edit]) -> list[Line]:
    """Apply edits to the joined text. One that overlaps an earlier one is left out."""
    text, starts = joined(lines), line_starts(lines)
    done = 0
    pieces: list[list[str]] = [[]]
    origins = [lines[0]]
    for edit in [*sorted(edits, key=lambda one: one[:2]), Edit(len(text), len(text), "")]:
        if edit.start < done:
            continue
        for piece, at, step in ((text[done : edit.start], done, 1), (edit.text, edit.start, 0)):
            first, *others = piece.split("\n")
            pieces[-1].append(first)
            pieces += [[other] for other in others]
            index = bisect_right(starts, at) - 1
            origins += [lines[index + step * rank] for rank in range(1, len(others) + 1)]
        done = edit.end
    return [line.saying("".join(piece)) for line, piece in zip(origins, pieces, strict=True)]
