"""A translation must give its source's numbers, in the same passages and the same order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, zip_longest

from msgspec import Struct, structs

from polycop.diagnostics import Place, Problem
from polycop.document.citation import KEY
from polycop.document.language import Language
from polycop.document.nodes import (
    PROSE,
    Citations,
    Code,
    Equation,
    Footnote,
    InlineCode,
    Math,
    Node,
    Paragraph,
    RawBlock,
    Text,
    Value,
)
from polycop.document.tree import kind_name, plain_text
from polycop.translations.formulas import formula_shape, formula_words
from polycop.translations.marks import NUMBERS_DIFFER, REORDERED, Marks
from polycop.translations.typed_numbers import (
    lacks_percent,
    may_be_spelled,
    other_spellings,
    qualifiers,
    typed_numbers,
)

_DIGITS = re.compile(r"\{?-?\d[\d.e-]*%?\}?")
_STATES_NUMBER = re.compile(r"(?:[=<>]|\\approx|\\[lg]eq?)-?\d")
_FLOWING = (Paragraph, Equation)
_ORDER_HINT = (
    f"put each number where the source has it; if this is meant, add {{# {REORDERED} #}} here"
)
_NUMBER_HINT = f"correct it; if this is meant, add {{# {NUMBERS_DIFFER} #}} here"

Passage = Sequence[Node]


class _Quantity(Struct, frozen=True):
    """A number that readers see: typed, computed, or in a formula."""

    key: Decimal | str
    shown: str
    place: Place
    is_typed: bool = False
    #: A formula without its digits, or a typed number's role. Order counts only within one form.
    form: str = ""
    #: The expressions of its computed values.
    expressions: tuple[str, ...] = ()

    def by_expression(self) -> "_Quantity":
        key = " ".join((self.form, *self.expressions)) if self.expressions else self.key
        return structs.replace(self, key=key)


class Placement:
    """Compares the sections of a translation, "ours", with those of its source, "theirs"."""

    def __init__(self, ours: Language, theirs: Language, marks: Marks, is_drawn: bool) -> None:
        """`is_drawn` says that the values change with each variant of an exam."""
        self._ours, self._theirs, self._marks, self._is_drawn = ours, theirs, marks, is_drawn

    def problems(self, ours: Passage, theirs: Passage) -> list[Problem]:
        found = list(self._misplaced(ours, theirs, by_expression=False))
        if self._is_drawn and not found:
            # Two values that are equal in this variant may differ in the next.
            found += self._misplaced(ours, theirs, by_expression=True)
        for our, their in matching_passages(ours, theirs):
            if not self._marks.on(our, NUMBERS_DIFFER):
                found += self._requalified(our, their)
        return found

    def _misplaced(self, ours: Passage, theirs: Passage, by_expression: bool) -> Iterator[Problem]:
        def read(passage: Passage, language: Language) -> list[_Quantity]:
            found = _quantities(passage, language)
            return [one.by_expression() if by_expression else one for one in found]

        sides = read(ours, self._ours), read(theirs, self._theirs)
        own, other = ({name for one in side for name in one.expressions} for side in sides)
        if by_expression and own != other:
            return
        # What one side lacks altogether is no matter of place.
        shared = {one.key for one in sides[0]} & {one.key for one in sides[1]}
        for our, their in matching_passages(ours, theirs):
            here, there = read(our, self._ours), read(their, self._theirs)
            yield from self._compared(our, their, here, there, shared)

    def _requalified(self, ours: Passage, theirs: Passage) -> Iterator[Problem]:
        """The same digits with another sign or word: < and >, a million and a billion."""
        own = " ".join(map(plain_text, ours))
        related = ((theirs[0].place, "in the source"),)
        if lacks_percent(own, _prose(theirs), self._ours):
            yield Problem("this passage lacks the source's %", ours[0].place, _NUMBER_HINT, related)
        here, there = qualifiers(_prose(ours), self._ours), qualifiers(_prose(theirs), self._theirs)
        for kind in here:
            meanings = [Counter(meaning for meaning, _ in side[kind]) for side in (here, there)]
            # Where one side has more of them, the other may have used words.
            if len(here[kind]) == len(there[kind]) and meanings[0] != meanings[1]:
                pairs = zip(here[kind], there[kind], strict=True)
                our, their = next((a[1], b[1]) for a, b in pairs if a[0] != b[0])
                message = f"'{our}' here does not mean the source's '{their}'"
                yield Problem(message, ours[0].place, _NUMBER_HINT, related)

    def _compared(
        self,
        ours: Passage,
        theirs: Passage,
        here: list[_Quantity],
        there: list[_Quantity],
        shared: set[Decimal | str],
    ) -> Iterator[Problem]:
        if [one.key for one in here] == [one.key for one in there]:
            return
        extra = _absent(here, there, theirs, self._theirs)
        lacking = _absent(there, here, ours, self._ours)
        keys = {one.key for one in (*here, *there)}
        for pair in other_spellings(_prose([*ours, *theirs])):
            if keys.issuperset(pair):
                extra, lacking = (
                    [q for q in side if q.key not in pair] for side in (extra, lacking)
                )
        is_reordered = self._marks.on(ours, REORDERED)

        def counts(one: _Quantity) -> bool:
            if one.is_typed and self._marks.on(ours, NUMBERS_DIFFER):
                return False
            return not is_reordered if one.key in shared else one.is_typed

        pairs = list(zip_longest(filter(counts, extra), filter(counts, lacking)))
        for our, their in pairs:
            if our and their and our.shown == their.shown and our.is_typed:
                message = (
                    f"{our.shown} means {float(our.key):.15g} in this language,"
                    f" and {float(their.key):.15g} in the source's"
                )
            elif our and their:
                message = f"this has {our.shown} where the source has {their.shown}"
            elif our:
                message = f"the number {our.shown} is not in this passage of the source"
            else:
                message = f"this passage lacks the source's number {their.shown}"
            has_moved = all(one.key in shared for one in (our, their) if one)
            related = (((their or theirs[0]).place, "in the source"),)
            hint = _ORDER_HINT if has_moved else _NUMBER_HINT
            yield Problem(message, (our or ours[0]).place, hint, related)
        if not pairs and not is_reordered:
            yield from _swaps(here, there)


def _prose(passage: Passage) -> str:
    return " ".join(plain_text(node, lambda _: " ") for node in passage)


def _absent(
    own: list[_Quantity], other: list[_Quantity], passage: Passage, language: Language
) -> list[_Quantity]:
    """Those of `own` that the other passage has neither in digits nor in words."""
    keys, text = {one.key for one in other}, " ".join(map(plain_text, passage))
    absent = {one.key: one for one in own if one.key not in keys}
    # Where both sides have a number of their own, one has probably become the other.
    is_replaced = bool(keys - {one.key for one in own})
    return [
        one
        for one in absent.values()
        if not (one.is_typed and isinstance(one.key, Decimal))
        or not may_be_spelled(one.key, text, language, unsure=not is_replaced)
    ]


def _swaps(here: list[_Quantity], there: list[_Quantity]) -> Iterator[Problem]:
    common = {one.key for one in here} & {one.key for one in there}
    for form in dict.fromkeys(one.form for one in here):
        ours, theirs = (
            [one for one in side if one.form == form and one.key in common]
            for side in (here, there)
        )
        # Either side may repeat a number more often.
        fewer, more = sorted(([one.key for one in side] for side in (ours, theirs)), key=len)
        rest = iter(more)
        if not all(key in rest for key in fewer):
            our, their = next((a, b) for a, b in zip(ours, theirs, strict=False) if a.key != b.key)
            message = (
                f"numbers changed places: this has {our.shown} where the source has {their.shown}"
            )
            yield Problem(message, our.place, _ORDER_HINT, ((their.place, "in the source"),))


def matching_passages(ours: Passage, theirs: Passage) -> Iterator[tuple[Passage, Passage]]:
    """The smallest parts that match. A translator may split or join paragraphs."""
    if not ours or not theirs:
        return
    if [(kind_name(one), one.id) for one in ours] == [(kind_name(one), one.id) for one in theirs]:
        for our, their in zip(ours, theirs, strict=True):
            if isinstance(our, PROSE) or not our.children or not their.children:
                yield [our], [their]
            else:
                yield from matching_passages(our.children, their.children)
        return
    here, there = ({one.id: one for one in side if one.id} for side in (ours, theirs))
    named = [key for key in here if key in there and kind_name(here[key]) == kind_name(there[key])]
    runs = [_runs(side) for side in (ours, theirs)]
    if len(runs[0]) > 1 and _outline(runs[0]) == _outline(runs[1]):
        for our_run, their_run in zip(*runs, strict=True):
            yield from matching_passages(our_run, their_run)
    elif named and (len(ours) > len(named)) == (len(theirs) > len(named)):
        for key in named:
            yield from matching_passages([here[key]], [there[key]])
        yield from matching_passages(
            *([one for one in side if one.id not in named] for side in (ours, theirs))
        )
    else:
        yield ours, theirs


def _runs(nodes: Passage) -> list[list[Node]]:
    """Paragraphs in a row together, and each other node alone."""
    runs: list[list[Node]] = []
    for flows, run in groupby(nodes, lambda node: isinstance(node, _FLOWING)):
        together = list(run)
        runs += [together] if flows else [[node] for node in together]
    return runs


def _outline(runs: list[list[Node]]) -> list[tuple[str, str]]:
    return [
        ("", "") if isinstance(run[0], _FLOWING) else (kind_name(run[0]), run[0].id) for run in runs
    ]


def _quantities(passage: Passage, language: Language) -> Iterator[_Quantity]:
    """In reading order, with footnotes last: their calls move with the words."""
    notes: list[Node] = []
    pending = list(reversed(passage))
    while pending:
        node = pending.pop()
        yield from _own_quantities(node, language)
        if isinstance(node, Footnote):
            notes += node.children
        else:
            pending += reversed(node.children)
    if notes:
        yield from _quantities(notes, language)


def _own_quantities(node: Node, language: Language) -> Iterator[_Quantity]:
    if isinstance(node, Value) and node.neutral:
        yield _Quantity(node.neutral, node.text, node.place, expressions=(node.expression,))
    elif isinstance(node, Math):
        shape = formula_shape(node)
        form = _DIGITS.sub("", shape).replace(r"\%", "")
        if shape and (node.values or not form or _STATES_NUMBER.search(shape)):
            names = tuple(value.expression for value in node.values if value.neutral)
            shown = f"${node.neutral[:80]}$"
            yield _Quantity(shape, shown, node.place, form=form, expressions=names)
        yield from _typed(formula_words(node), language, node.place, "words")
    elif isinstance(node, Citations):
        yield from _typed(re.sub(rf"@{KEY}|[-–]", " ", node.text), language, node.place, "page")
    elif isinstance(node, Text | InlineCode | Code | RawBlock):
        is_code = isinstance(node, InlineCode | Code)
        text = re.sub(r"#.*" if is_code else r"<[^<>]*>|&#?\w+;", " ", node.text)
        yield from _typed(text, None if is_code else language, node.place)


def _typed(text: str, language: Language | None, place: Place, form: str = "") -> list[_Quantity]:
    numbers = typed_numbers(text, language)
    return [_Quantity(*number, place, is_typed=True, form=form) for number in numbers]
