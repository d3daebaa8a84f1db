"""A translation must give its source's numbers, in the same passages and the same order."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, zip_longest

from msgspec import Struct

from polycop.diagnostics import Place, Problem
from polycop.document.language import Language
from polycop.document.nodes import (
    PROSE,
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
from polycop.translations.marks import NUMBERS_DIFFER, REORDERED, Marks
from polycop.translations.typed_numbers import may_be_spelled, typed_numbers

_WORDS = re.compile(r"\\(?:text[a-z]*|mbox)\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_SPACING = re.compile(r"\\[,;:! ]|\\q?quad\b|\s|~")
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
    #: A formula without its digits. Only alike ones can be mistaken for each other.
    form: str = ""


def formula_shape(node: Math) -> str:
    """A formula without its words, spacing and final punctuation."""
    # The maths and the values among the words stay.
    bare = _WORDS.sub(
        lambda words: "".join(re.findall(r"\$.*?\$|\{-?\d[^{}]*\}", words[0])),
        node.neutral,
    )
    return _SPACING.sub("", bare).replace("{,}", ".").rstrip(".,;")


class Placement:
    """Compares the sections of a translation, "ours", with those of its source, "theirs"."""

    def __init__(self, ours: Language, theirs: Language, marks: Marks) -> None:
        self._ours, self._theirs, self._marks = ours, theirs, marks

    def problems(self, ours: Passage, theirs: Passage) -> Iterator[Problem]:
        # What one side lacks altogether is no matter of place.
        shared = {one.key for one in _quantities(ours, self._ours)}
        shared &= {one.key for one in _quantities(theirs, self._theirs)}
        for our, their in _passages(ours, theirs):
            yield from self._compared(our, their, shared)

    def _compared(
        self, ours: Passage, theirs: Passage, shared: set[Decimal | str]
    ) -> Iterator[Problem]:
        here, there = list(_quantities(ours, self._ours)), list(_quantities(theirs, self._theirs))
        if [one.key for one in here] == [one.key for one in there]:
            return
        extra = _absent(here, there, theirs, self._theirs)
        lacking = _absent(there, here, ours, self._ours)
        is_reordered = self._marks.on(ours, REORDERED)

        def counts(one: _Quantity) -> bool:
            if one.is_typed and self._marks.on(ours, NUMBERS_DIFFER):
                return False
            return not is_reordered if one.key in shared else one.is_typed

        pairs = list(zip_longest(filter(counts, extra), filter(counts, lacking)))
        for our, their in pairs:
            if our and their:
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


def _passages(ours: Passage, theirs: Passage) -> Iterator[tuple[Passage, Passage]]:
    """The smallest parts that match. A translator may split or join paragraphs."""
    if not ours or not theirs:
        return
    if [(kind_name(one), one.id) for one in ours] == [(kind_name(one), one.id) for one in theirs]:
        for our, their in zip(ours, theirs, strict=True):
            if isinstance(our, PROSE) or not our.children or not their.children:
                yield [our], [their]
            else:
                yield from _passages(our.children, their.children)
        return
    here, there = ({one.id: one for one in side if one.id} for side in (ours, theirs))
    named = [key for key in here if key in there and kind_name(here[key]) == kind_name(there[key])]
    runs = [_runs(side) for side in (ours, theirs)]
    if len(runs[0]) > 1 and _outline(runs[0]) == _outline(runs[1]):
        for our_run, their_run in zip(*runs, strict=True):
            yield from _passages(our_run, their_run)
    elif named and (len(ours) > len(named)) == (len(theirs) > len(named)):
        for key in named:
            yield from _passages([here[key]], [there[key]])
        yield from _passages(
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
        yield _Quantity(node.neutral, node.text, node.place)
    elif isinstance(node, Math):
        shape = formula_shape(node)
        form = _DIGITS.sub("", shape).replace(r"\%", "")
        if shape and (node.values or not form or _STATES_NUMBER.search(shape)):
            yield _Quantity(shape, f"${node.neutral[:80]}$", node.place, form=form)
    elif isinstance(node, Text | InlineCode | Code | RawBlock):
        is_code = isinstance(node, InlineCode | Code)
        text = re.sub(r"#.*" if is_code else r"<[^<>]*>|&#?\w+;", " ", node.text)
        for number, shown in typed_numbers(text, None if is_code else language):
            yield _Quantity(number, shown, node.place, is_typed=True)
