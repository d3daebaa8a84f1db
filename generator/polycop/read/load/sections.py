"""A lesson's source cut into sections, in a form that rewrapping does not change."""

import re
from functools import lru_cache

from msgspec import Struct

from polycop.read.syntax import Fence, fences

_HEADING = re.compile(r"^( {0,3}#{1,6}[ \t].*)$", re.MULTILINE)
_QUOTED = re.compile(r"^[ \t]*>[ \t>]*", re.MULTILINE)
_BLANK = re.compile(r"\n\s*\n")


class Section(Struct, frozen=True):
    """A heading and its text. Translations are fingerprinted and compared by these."""

    heading: str
    #: Each on one line, except code, where spaces matter.
    paragraphs: tuple[str, ...]


@lru_cache(maxsize=512)
def sections(text: str) -> tuple[Section, ...]:
    found: list[tuple[str, list[str]]] = [("", [])]
    done = 0
    for start, end, _ in (*fences(text), Fence(len(text), len(text), True)):
        prose, code, done = text[done:start], text[start:end], end
        for index, piece in enumerate(_HEADING.split(_QUOTED.sub("", prose))):
            if index % 2:
                found.append((" ".join(piece.split()), []))
            else:
                found[-1][1].extend(" ".join(one.split()) for one in _BLANK.split(piece))
        found[-1][1].append("\n".join(line.rstrip() for line in code.split("\n")))
    return tuple(Section(heading, (*filter(None, texts),)) for heading, texts in found)
