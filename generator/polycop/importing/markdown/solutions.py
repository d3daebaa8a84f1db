"""Solutions that only a heading or the name of their file marks."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from polycop.importing.lesson import NOTE_MARK
from polycop.importing.markdown.page import Page, announces_solution, privacy_of
from polycop.importing.markdown.structure import HEADING, Found, masked
from polycop.importing.tree.vocabulary import kind_named, names_solved_sheet

_MARKER = re.compile(rf"(?m)^:::(?: (?P<block>\w*).*)?$|{HEADING.pattern.removeprefix('(?m)')}")


class _Marker(NamedTuple):
    """A heading, or a line that opens or closes a block."""

    start: int
    end: int
    #: How many blocks are open after it, and whether one of them is private.
    depth: int
    is_private: bool
    #: Zero for a line of colons.
    level: int = 0
    words: str = ""
    braces: str = ""

    @property
    def asks(self) -> bool:
        words = re.findall(r"[^\W\d_]+", self.words)[:2]
        return any((kind_named(word) or [""])[0] == "exercise" for word in words)


def hide_solutions(page: Page) -> None:
    lesson, markers = page.lesson, [*_markers(page)]
    done, position, is_asked = list[str](), 0, False
    for rank, one in enumerate(markers):
        is_solution = one.level and announces_solution(one.words)
        private = privacy_of(*re.findall(r"\.([\w-]+)", one.braces))
        if not (is_solution or private):
            is_asked = one.asks or (is_asked and not one.level)
        elif one.start >= position:
            heading = f"{'#' * one.level} {one.words}"
            if one.is_private:
                end, text = one.end, "" if is_solution else heading
            elif private or is_asked:
                end = _end(one, markers[rank + 1 :], len(lesson.body))
                held = ("" if is_solution else heading) + lesson.body[one.end : end]
                mark = page.note("what is under this heading is now private")
                text = f"::: {private or 'solution'}{mark}\n{held.strip()}\n:::\n\n"
            else:
                mark = page.note("this stays public: if it is a solution, put it in ::: solution")
                end, text = one.end, lesson.body[one.start : one.end] + mark
            done += [lesson.body[position : one.start], text]
            position = end + (2 if not text and lesson.body.startswith("\n\n", end) else 0)
    lesson.body = "".join([*done, lesson.body[position:]])
    is_solved = any(map(names_solved_sheet, (lesson.title, lesson.original.stem)))
    if is_solved and "::: solution" not in lesson.body:
        lesson.front["draft"] = "true"
        page.note("its name speaks of solutions, and none is marked: it is a draft until you look")


def _markers(page: Page) -> Iterator[_Marker]:
    body, kinds = page.lesson.body, page.destination.kinds
    opened: list[bool] = []
    for match in _MARKER.finditer(masked(body)):
        found, name = Found(match, body), match["block"]
        if name is not None:
            opened.append(name in kinds and kinds[name].is_private)
        elif not found[2]:
            del opened[-1:]
        words = name or NOTE_MARK.sub("", found[3])
        yield _Marker(*match.span(), len(opened), any(opened), len(found[2]), words, found[4])


def _end(heading: _Marker, following: list[_Marker], last: int) -> int:
    """At the end of its section or of its block, or at the next exercise."""
    for one in following:
        is_beside = one.depth - (not one.level) == heading.depth
        ends_section = 0 < one.level <= heading.level
        if one.depth < heading.depth or (is_beside and (ends_section or one.asks)):
            return one.start
    return last
