"""A source cut into what a translator changes and what must stay. The pieces add up to it."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

#: How the words are written in their file, which decides what must be escaped.
Syntax = Literal[
    "paragraph", "line", "cell", "attribute", "html", "yaml", "tex", "jinja", "python", "comment",
    "label", "plain",
]  # fmt: skip

#: The letters that the names of placeholders start with.
FORMULA, VALUE, REFERENCE, CODE, LINK, IMAGE, TAG, MARKUP, FOOTNOTE, FIELD = "mvrclithnf"
#: A claim or a comment. It prints nothing, so the translator is not shown it.
SILENT = ""

_WRAP = re.compile(r"[ \t]*\n[ \t>]*|[ \t]+")
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(eq=False)
class Span:
    """What a placeholder stands for. It may hold words of its own, as \\text{…} does."""

    letter: str
    parts: "list[str | Unit]"
    #: The name that it has in the source already, as {number} does.
    name: str = ""

    @property
    def raw(self) -> str:
        return raw_text(self.parts)

    @property
    def key(self) -> str:
        """The same in every language, however the lines are wrapped."""
        return frame_of(self.parts)


@dataclass(eq=False)
class Unit:
    """The words of one entry."""

    #: What the translator is told that it is.
    role: str
    syntax: Syntax
    parts: list[str | Span]
    raw: str
    #: What starts each further line, or what opens the string that it is in.
    margin: str = ""

    @property
    def is_optional(self) -> bool:
        """Whether it may stay as in the source, as a string of code often must."""
        return self.syntax in ("python", "comment")

    @property
    def spans(self) -> list[Span]:
        return [part for part in self.parts if isinstance(part, Span) and part.letter != SILENT]

    @property
    def silent(self) -> list[str]:
        return [one.raw for one in self.parts if isinstance(one, Span) and one.letter == SILENT]


@dataclass(eq=False)
class Passage:
    """A paragraph, an item, a row, a formula, a listing, or a line that opens or closes a block."""

    kind: str
    parts: list[str | Unit]
    #: The line ends and empty lines before it.
    gap: str = ""
    line: int = 1

    @property
    def raw(self) -> str:
        return raw_text(self.parts)

    @property
    def units(self) -> list[Unit]:
        return units_in(self.parts)


def units_in(parts: Iterable[str | Unit]) -> list[Unit]:
    return [part for part in parts if isinstance(part, Unit)]


def all_units(parts: Iterable[str | Unit]) -> Iterator[Unit]:
    """With those inside placeholders."""
    for unit in units_in(parts):
        yield unit
        for span in unit.spans:
            yield from all_units(span.parts)


def raw_text(parts: Iterable[str | Unit | Span]) -> str:
    return "".join(part if isinstance(part, str) else part.raw for part in parts)


def frame_of(parts: Iterable[str | Unit]) -> str:
    return unwrapped("".join(part if isinstance(part, str) else "…" for part in parts)).strip()


def unwrapped(text: str) -> str:
    """On one line. No-break spaces stay."""
    return _WRAP.sub(" ", text)


def has_words(text: str) -> bool:
    return bool(_LETTER.search(text))


def cut(text: str, protected: re.Pattern[str]) -> list[str | Span]:
    """A short text, with a span for each match."""
    parts: list[str | Span] = []
    done = 0
    for found in protected.finditer(text):
        letter = FORMULA if found[0][0] == "$" else FIELD
        name = found[0][1:-1] if re.fullmatch(r"\{[a-z_]{2,}\}", found[0]) else ""
        parts += [text[done : found.start()], Span(letter, [found[0]], name)]
        done = found.end()
    return [*parts, text[done:]]


def with_words(
    parts: list[str | Span], role: str, syntax: Syntax, margin: str = ""
) -> list[str | Unit]:
    """A unit between its outer spaces, or the text as it is if it has no words."""
    text = raw_text(parts)
    if not any(isinstance(part, str) and has_words(part) for part in parts):
        return [text]
    first, last = raw_text(parts[:1]), raw_text(parts[-1:])
    before, after = first[: len(first) - len(first.lstrip(" "))], last[len(last.rstrip(" ")) :]
    return [
        before,
        Unit(role, syntax, parts, text[len(before) : len(text) - len(after)], margin),
        after,
    ]
