"""Numbers and ids. Private blocks have their own counters, so the editions' numbers agree."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import count
from string import ascii_lowercase

from msgspec import structs

from polycop.diagnostics import Diagnostics, Place, Problem
from polycop.document.blocks import EQUATION_PREFIX, FOOTNOTE_PREFIX, Privacy
from polycop.document.nodes import (
    Body,
    Container,
    Equation,
    EquationLine,
    Figure,
    Footnote,
    Heading,
    Layout,
    Node,
    Raw,
)
from polycop.document.slides import WrittenSlide
from polycop.document.tree import plain_text
from polycop.document.typography import slug
from polycop.document.visibility import privacy_inside
from polycop.read.link.markup import ids_in

NUMBERED = (Footnote, Equation, EquationLine, Container)


def number(body: Node, lesson_number: int, letters: str, diagnostics: Diagnostics) -> Node:
    """`letters` name the parts of a figure."""
    return _Numberer(body, lesson_number, letters, diagnostics).visit(
        body, frozenset(), is_top=False
    )


def counter_of(node: Node) -> str:
    """Nodes with the same counter are numbered in one sequence."""
    if isinstance(node, Container):
        return node.kind.counter or node.kind.name
    return "Equation" if isinstance(node, EquationLine) else type(node).__name__


def with_lettered_parts(figure: Figure, letters: str) -> Figure:
    """The parts of figure 6.2 are 6.2a and 6.2b. After z come aa and bb."""
    ranks = count()

    def lettered(node: Node) -> Node:
        if isinstance(node, Layout):
            return node.with_children(map(lettered, node.children))
        if not isinstance(node, Figure) or "unnumbered" in node.marks:
            return node
        rounds, rank = divmod(next(ranks), len(letters))
        letter = letters[rank] * (rounds + 1)
        return structs.replace(node, letter=letter, number=figure.number + letter)

    return figure.with_children(map(lettered, figure.children))


class _Numberer:
    """Walks a document once, giving each node its number and, where it needs one, an id."""

    def __init__(
        self, body: Node, lesson_number: int, letters: str, diagnostics: Diagnostics
    ) -> None:
        self._letters = letters
        self._prefix = f"{lesson_number}." if lesson_number else ""
        self._diagnostics = diagnostics
        self._counts: Counter[tuple[str, str]] = Counter()
        self._sections: list[int] = []
        self._levels: list[int] = []
        self._taken: dict[str, Place] = {}
        self._repeats: Counter[str] = Counter()
        for node in body.walk():
            self._claim_id(node)
        # An anchor in raw HTML often has the name that the heading under it would get.
        for raw in body.find(Raw):
            for identifier in ids_in(raw) if raw.place.in_notebook else ():
                self._taken.setdefault(identifier, raw.place)

    def visit(self, node: Node, around: frozenset[Privacy], is_top: bool) -> Node:
        if isinstance(node, WrittenSlide):
            return node
        within = privacy_inside(node, around)
        series = "N" if "instructor" in within else "S" if within else ""
        if isinstance(node, Heading):
            node = self._heading(node, series, is_top)
        elif isinstance(node, Figure) and node.letter:
            pass  # A part has its number from its figure.
        elif isinstance(node, NUMBERED) and (prefix := _id_prefix(node)):
            self._counts[counter_of(node), series] += 1
            rank = f"{series}{self._counts[counter_of(node), series]}"
            shown = rank if isinstance(node, Footnote) else self._prefix + rank
            identifier = node.id or self._fresh_id(f"{prefix}-{rank}")
            node = structs.replace(node, number=shown, id=identifier)
        if isinstance(node, Equation) and node.number:
            return node.with_children(self._lettered(node))
        if isinstance(node, Figure):
            node = with_lettered_parts(node, self._letters)
        if not node.children:
            return node
        is_body = isinstance(node, Body)
        return node.with_children([self.visit(one, within, is_body) for one in node.children])

    def _lettered(self, whole: Equation) -> Iterator[EquationLine]:
        """The lines of a formula that has a number itself: 6.1a, 6.1b."""
        letters = ("z" * rounds + letter for rounds in count() for letter in ascii_lowercase)
        for line in whole.lines:
            yield structs.replace(line, number=line.number or whole.number + next(letters))

    def _heading(self, node: Heading, series: str, is_top: bool) -> Heading:
        """`depth` is the rank among the headings above, whichever level the author began at."""
        depth, label = len(self._levels) or 1, ""
        if is_top:
            depth = sum(above < node.level for above in self._levels)
            self._levels[depth:] = [node.level]
        is_numbered = is_top and "unnumbered" not in node.marks
        if is_numbered and depth < 2 and depth <= len(self._sections):
            self._sections[depth:] = [[*self._sections, 0][depth] + 1]
            label = self._prefix + ".".join(map(str, self._sections))
        identifier = node.id or self._fresh_id(series + (slug(plain_text(node))[:80] or "section"))
        return structs.replace(node, number=label, id=identifier, level=min(depth + 2, 6))

    def _claim_id(self, node: Node) -> None:
        if not (identifier := node.id):
            return
        if identifier in self._taken:
            first = ((self._taken[identifier], "first used here"),)
            message = f"the id '{identifier}' is used twice"
            self._diagnostics.add(Problem(message, node.place, "rename one", first))
        elif not re.fullmatch(r"\w[\w:.-]*", identifier):
            hint = "use letters, digits and hyphens"
            self._diagnostics.add(Problem(f"'{identifier}' cannot be an id", node.place, hint))
        else:
            self._taken[identifier] = node.place

    def _fresh_id(self, stem: str) -> str:
        while True:
            self._repeats[stem] += 1
            identifier = stem if self._repeats[stem] == 1 else f"{stem}-{self._repeats[stem]}"
            if identifier not in self._taken:
                self._taken[identifier] = Place("")
                return identifier


def _id_prefix(node: Footnote | Equation | EquationLine | Container) -> str:
    """Empty if the node takes no number."""
    if isinstance(node, Footnote):
        return FOOTNOTE_PREFIX
    if isinstance(node, Equation | EquationLine):
        is_numbered = node.id or isinstance(node, EquationLine)
        return EQUATION_PREFIX if is_numbered and not node.is_tagged else ""
    numbering = "never" if "unnumbered" in node.marks else node.kind.numbering
    return node.kind.prefix if numbering == "always" or (numbering == "with-id" and node.id) else ""
