"""The text being parsed: where its lines come from, and what its slots hold."""

import html
import re
from collections.abc import Iterable

from polycop.diagnostics import Diagnostics, Mistake, Place, Problem
from polycop.document.nodes import (
    Cell,
    Equation,
    InlineMath,
    Node,
    NumericAnswer,
    Plot,
    Text,
    Value,
)
from polycop.read.expansion import SLOT, Expansion, Slot, shown_number
from polycop.read.parse.formulas import fill_values
from polycop.read.parse.hidden import hidden_part, without_comments
from polycop.sentinels import MASKED_BAR

_ID = re.compile(r"#[^\s{}\"']+")


class Source:
    """A lesson's text after Jinja, shared by the block and the inline parsers.

    It maps each line back to the author's file, puts the computed nodes back in place of their
    slots, and takes the parsers' errors and warnings.
    """

    def __init__(self, expansion: Expansion, diagnostics: Diagnostics) -> None:
        self._expansion = expansion
        self._diagnostics = diagnostics

    def place(self, line: int) -> Place:
        origins = self._expansion.origins
        return origins[min(line, len(origins) - 1)]

    def report(self, message: str, place: Place, hint: str) -> None:
        self._diagnostics.add(Problem(message, place, hint))

    def object_to(self, message: str, place: Place, hint: str) -> None:
        """Report what the page can show as it was typed. A notebook is only warned of it."""
        self._diagnostics.add(Problem(message, place, hint).eased())

    def extend(self, problems: Iterable[Problem]) -> None:
        self._diagnostics.extend(problems)

    def warn(self, message: str, place: Place, hint: str) -> None:
        self._diagnostics.add(Problem(message, place, hint, severity="warning"))

    def pieces(self, text: str, place: Place) -> list[Node]:
        """Text nodes, and the nodes that the slots in the text hold."""
        parts = SLOT.split(text.replace(MASKED_BAR, "|"))
        return [
            self._slot(part) if index % 2 else Text(place, part)
            for index, part in enumerate(parts)
            if part
        ]

    def plain(self, text: str) -> str:
        return SLOT.sub(lambda found: self._value(found[1]).text, text).replace(MASKED_BAR, "|")

    def with_ids(self, text: str) -> str:
        """The same attributes, with the values that a loop put in an id filled in."""
        return _ID.sub(lambda found: self.plain(found[0]), text)

    def html(self, text: str, place: Place) -> str:
        """Raw HTML without its comments, which may be private."""
        text = without_comments(text).replace(MASKED_BAR, "|")
        if tag := hidden_part(text):
            hint = "use a ::: instructor block; if students may read it, give the tag data-public"
            self.report(f"{self.plain(tag)} hides nothing from the page's source", place, hint)
        return SLOT.sub(lambda found: html.escape(self._value(found[1]).text), text)

    def inline_math(self, typed: str, place: Place) -> InlineMath:
        return InlineMath(place, *self._formula(typed, place))

    def equation(self, typed: str, place: Place, label: str) -> Equation:
        return Equation(place, *self._formula(typed, place), id=self.plain(label))

    def _formula(self, typed: str, place: Place) -> tuple[str, str, tuple[Value, ...]]:
        """Its TeX, its neutral form and its values."""
        # A comment is as private here as anywhere, and data-tex would publish it.
        typed = re.sub(r"(\\.)|(?<!\d)%.*(?=\n)", lambda found: found[1] or "", typed)
        typed = typed.replace(MASKED_BAR, "|").strip("\n\t ")
        if (len(typed) - len(typed.rstrip("\\"))) % 2:
            typed += " "  # Stripping took the space of a final "\ ".
        if re.search(r"(?<!\\)%", typed):
            self.report("% would hide the rest of this formula", place, r"write \% for per cent")
        try:
            tex, neutral = fill_values(typed, self._value)
        except Mistake as error:
            self._diagnostics.extend([problem.at(place) for problem in error.problems])
            tex = neutral = "?"
        return tex, neutral, self.values_in(typed)

    def values_in(self, text: str) -> tuple[Value, ...]:
        held = map(self._slot, SLOT.findall(text))
        return tuple(node for node in held if isinstance(node, Value))

    def _slot(self, hidden: str) -> Slot:
        return self._expansion.slots[shown_number(hidden)]

    def _value(self, hidden: str) -> Value:
        """Empty for a slot that holds something else."""
        node = self._slot(hidden)
        if isinstance(node, Plot | Cell | NumericAnswer):
            self.misplaced(node)
        return node if isinstance(node, Value) else Value(node.place, "")

    def misplaced(self, node: Plot | Cell | NumericAnswer) -> None:
        function = {Plot: "plot", Cell: "recipe", NumericAnswer: "answer"}[type(node)]
        hint = "give it a line of its own, not indented"
        self.report(f"{function}(…) cannot go here", node.place, hint)
