"""The text being parsed: where its lines come from, and what its slots hold."""

import html
import re

from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.tree import Node
from polycop.read.expansion import SLOT, Expansion, shown_number
from polycop.read.parse.formulas import fill_values
from polycop.read.parse.hidden import hidden_part, without_comments
from polycop.sentinels import MASKED_BAR

_ID = re.compile(r"#[^\s{}\"']+")


class Source:
    def __init__(self, expansion: Expansion, problems: list[Problem]) -> None:
        self._expansion = expansion
        self._problems = problems

    def place(self, line: int) -> Place:
        origins = self._expansion.origins
        return origins[min(line, len(origins) - 1)]

    def report(self, message: str, place: Place, hint: str) -> None:
        self._problems.append(Problem(message, place, hint))

    def pieces(self, text: str, place: Place) -> list[Node]:
        """Text nodes, and the nodes that the slots in the text hold."""
        parts = SLOT.split(text.replace(MASKED_BAR, "|"))
        return [
            self._slot(part) if index % 2 else Node("text", place, text=part)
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

    def formula(self, kind: str, typed: str, place: Place, label: str = "") -> Node:
        # A comment is as private here as anywhere, and data-tex would publish it.
        typed = re.sub(r"(\\.)|(?<!\d)%.*(?=\n)", lambda found: found[1] or "", typed)
        typed = typed.replace(MASKED_BAR, "|").strip("\n\t ")
        typed += " " * ((len(typed) - len(typed.rstrip("\\"))) % 2)
        if re.search(r"(?<!\\)%", typed):
            self.report("% would hide the rest of this formula", place, r"write \% for per cent")
        try:
            tex, neutral = fill_values(typed, self._value)
        except Mistake as error:
            self._problems += [problem.asked_from(place) for problem in error.problems]
            tex = neutral = "?"
        attrs = {"neutral": neutral} | self.computed(typed)
        return Node(kind, place, text=tex, id=self.plain(label), attrs=attrs)

    def computed(self, text: str) -> dict[str, str]:
        """The attributes of a node that holds values as part of its text, as a formula does."""
        held = [self._slot(hidden) for hidden in SLOT.findall(text)]
        attrs = {
            "computed": " ".join(one.attrs.get("neutral") or one.text for one in held),
            "inexact": " ".join(one.attrs["neutral"] for one in held if "rounded" in one.attrs),
        }
        return {name: listed for name, listed in attrs.items() if listed}

    def _slot(self, hidden: str) -> Node:
        return self._expansion.slots[shown_number(hidden)]

    def _value(self, hidden: str) -> Node:
        node = self._slot(hidden)
        if node.kind not in ("value", "failed"):
            self.misplaced(node)
        return node

    def misplaced(self, node: Node) -> None:
        hint = "give it a line of its own, not indented"
        self.report(f"{node.kind}(…) cannot go here", node.place, hint)
