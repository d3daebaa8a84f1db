"""Markdown after Jinja has run: what the expand stage hands to the parse stage.

Computed things never enter the text. Each stands there as a slot, a numbered mark made of Unicode
non-characters, so that no result can be read as Markdown, HTML or TeX.
"""

import re
from typing import NamedTuple

from msgspec import Struct

from polycop.diagnostics import Place
from polycop.document.nodes import Cell, Failed, NumericAnswer, Plot, Value
from polycop.document.tree import ComputedItem
from polycop.sentinels import DIGITS, SLOT_END, SLOT_START

_HIDE = str.maketrans("0123456789", DIGITS)
_SHOW = {hidden: digit for digit, hidden in _HIDE.items()}
SLOT = re.compile(f"{SLOT_START}([{DIGITS}]+){SLOT_END}")
Slot = Value | Plot | Cell | NumericAnswer | Failed


def hidden_number(number: int) -> str:
    return str(number).translate(_HIDE)


def shown_number(hidden: str) -> int:
    return int(hidden.translate(_SHOW))


def slot(index: int) -> str:
    return SLOT_START + hidden_number(index) + SLOT_END


class Read(NamedTuple):
    """One use of `cells.name`. It is the same in every expansion of a file that reaches it."""

    name: str
    #: The expression's line, after those of the macro calls that led to it.
    places: tuple[Place, ...]
    #: How many such uses came before, as in a loop.
    rank: int


class Expansion(Struct, frozen=True):
    text: str
    #: Where each line of the text comes from.
    origins: tuple[Place, ...]
    slots: tuple[Slot, ...] = ()
    computed: tuple[ComputedItem, ...] = ()
    #: The indices of the lines that come right after a line of tags, such as a loop's first.
    after_tags: frozenset[int] = frozenset()
    #: For each read of a cell's variable, the index of its line, or else of the next.
    reads: dict[Read, int] = {}

    @classmethod
    def literal(cls, text: str, place: Place) -> "Expansion":
        """Markdown that has no Jinja, such as a title."""
        return cls(text, (place,) * (text.count("\n") + 1))
