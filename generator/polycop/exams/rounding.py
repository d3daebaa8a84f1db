"""Refuse a question whose paper rounds the data that its key uses in full.

The formula behind an answer is not known here, so the effect of rounding is estimated: each datum
may be a term of a sum, a factor of the answer or of a term, or a side of a difference.
"""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import permutations

from msgspec import Struct

from polycop.diagnostics import Place, Problem
from polycop.document.exam import results_of, solutions_of
from polycop.document.nodes import Choice, Math, Node, NumericAnswer, Quiz, Text
from polycop.document.numbers import last_place
from polycop.document.tree import values_in
from polycop.document.visibility import CANDIDATE, visible_to

_NUMBER = re.compile(r"-?\d+(?:\.\d+)?(?:e-?\d+)?%?")
_TYPED = re.compile(r"\d+(?:[.,]\d+)?(?:\s*\\?%)?")
#: A datum this many times larger than the answer is taken for a factor, not a term.
_OTHER_UNIT = 1000
#: Among more numbers, some pair or triple would give the answer by chance.
_MAX_PAIRED = 40
_MAX_TRIPLED = 6
_HINT = (
    "round it in the experiment, or with {% set x = r.x | round(2) %}, then show that number "
    "and compute the answer from it; or show more digits"
)


class _Shown(Struct, frozen=True):
    """A computed number as the reader sees it."""

    written: str
    place: Place
    value: float
    #: How far it may be from the number that was computed. Zero if it is exact.
    error: float


def rounding_problems(block: Node, own: Node | None, computes_ticks: bool) -> list[Problem]:
    """`block` has what the question refers to. `own` is a lesson's question without that.

    A lesson rounds its results to be read, so there a mere doubt is only a warning.
    """
    statement = _statement(block)
    data = list(_numbers([statement]))
    rounded = [one for one in data if one.error]
    if not rounded:
        return []
    targets, where = _targets(block)
    related = ((where, "the answer comes from here"),)
    typed = [_Shown("", block.place, number, 0) for number in _typed(statement)]
    doubts = []
    for answer, slack in targets:
        effects = [_worst_effect(one, data + typed, answer, slack) for one in rounded]
        if math.hypot(*effects) <= slack:
            continue
        worst = rounded[effects.index(max(effects))]
        message = f"the paper rounds this number to {worst.written} and the key does not, "
        message += "so a right answer could be marked wrong"
        if not own or _is_likely(list(_numbers([_statement(own)])), data + typed, answer, slack):
            return [Problem(message, worst.place, _HINT, related)]
        doubts = [Problem(message, worst.place, _HINT, related, "warning")]
    seen = Counter(one.value for one in data + typed)
    if computes_ticks and (tied := next((one for one in rounded if seen[one.value] > 1), None)):
        message = f"once rounded to {tied.written}, this number equals another on the paper"
        hint = "show more digits, or add a claim that keeps the two apart"
        return [Problem(message, tied.place, hint, related)]
    return doubts


def _statement(block: Node) -> Node:
    return block.with_children(visible_to(CANDIDATE, block).without(Choice))


def _targets(block: Node) -> tuple[list[tuple[float, float]], Place]:
    """The numbers to find, each with how far a student may be from it, and where they are."""
    if answer := block.child(NumericAnswer):
        return [(float(answer.exact), _slack(answer))], answer.place
    if isinstance(block, Quiz):
        choices = block.choices
        shown = [list(_numbers(one.statement)) for one in choices]
        right = [row for one, row in zip(choices, shown, strict=True) if one.is_correct]
        wrong = [row for row in shown if row not in right]
        # The right choice must stay the nearest to what the student finds.
        gaps = [
            (own.value, abs(own.value - other.value) / 2 - own.error)
            for row in right
            for rival in wrong
            for own, other in zip(row, rival, strict=False)
        ]
        return [(value, gap) for value, gap in gaps if gap > 0], choices[0].place
    solutions = solutions_of(block)
    given = {one.written for one in _numbers([visible_to(CANDIDATE, block)])}
    results = list(_numbers(results_of(block) or solutions))
    # A marker allows for one unit of the last digit. An exact result does not follow from these.
    found = [
        (one.value, 2 * one.error) for one in results if one.error and one.written not in given
    ]
    return found, solutions[0].place


def _slack(answer: NumericAnswer) -> float:
    """The error that is accepted whether or not the student rounds as the key does."""
    printed, tolerance = Decimal(answer.value), Decimal(answer.tolerance)
    step, used = last_place(printed), abs(Decimal(answer.exact) - printed)
    if not tolerance:
        # A count is found by rounding to the nearest. Other exact answers leave no room.
        return 0.5 if step == 1 else 0
    return float(min(tolerance, (tolerance // step + Decimal("0.5")) * step) - used)


def _worst_effect(datum: _Shown, data: list[_Shown], answer: float, slack: float) -> float:
    size = abs(datum.value)
    # A difference of two close numbers, or 1 − p, is much less precise than they are.
    gaps = (abs(size - other) for other in (1, *(abs(one.value) for one in data)))
    scale = min((gap for gap in gaps if 0 < gap < size / 10), default=size)
    # Twice the relative error, since the datum may be squared.
    as_factor = 2 * abs(answer) * datum.error / max(scale, datum.error)
    largest = _OTHER_UNIT * max(abs(answer), slack)
    as_term = datum.error * min(1, largest / size) if size else datum.error
    # An intercept is what is left of two large terms, one of which is a product.
    others = [abs(one.value) for one in data[:_MAX_PAIRED] if one is not datum]
    in_product = (
        datum.error * factor
        for factor, term in permutations(others, 2)
        if term / 2 < size * factor < term * 2 and abs(answer) < term
    )
    return max(as_factor, as_term, *in_product)


def _is_likely(own: list[_Shown], data: list[_Shown], answer: float, slack: float) -> bool:
    """Whether the question's own data are too coarse as factors, or a short formula misses."""
    relative = (one.error / max(abs(one.value), one.error) for one in own if one.error)
    if abs(answer) * math.hypot(*relative) > slack:
        return True
    misses = ((abs(found - abs(answer)), error) for found, error in _short_formulas(data))
    # A formula fits if rounding explains its distance from the answer.
    return min((miss for miss, error in misses if miss <= error), default=0) > slack


def _short_formulas(data: list[_Shown]) -> Iterator[tuple[float, float]]:
    """The sizes of a ± b, ab, a/b and ab ± c, each with the error that rounding can cause."""
    for first, second in permutations(data[:_MAX_PAIRED], 2):
        a, b, error = abs(first.value), abs(second.value), first.error + second.error
        yield from ((a + b, error), (a - b, error))
        if not (a and b):
            continue
        share = first.error / a + second.error / b
        yield from ((a * b, a * b * share), (a / b, a / b * share))
        for third in data if len(data) <= _MAX_TRIPLED else ():
            if third is not first and third is not second:
                error = a * b * share + third.error
                yield from ((abs(a * b + c), error) for c in (third.value, -third.value))


def _numbers(parts: Iterable[Node]) -> Iterator[_Shown]:
    for node in (node for part in parts for node in part.walk()):
        for value in values_in(node):
            for written in filter(_NUMBER.fullmatch, value.neutral.split()):
                number = _decimal(written)
                error = last_place(number) / 2 if value.is_rounded else 0
                yield _Shown(written, node.place, float(number), float(error))


def _typed(statement: Node) -> Iterator[float]:
    """Numbers that the author typed, such as a threshold."""
    for node in statement.walk():
        if isinstance(node, Text | Math):
            text = node.text if isinstance(node, Text) else node.neutral
            for value in values_in(node):
                text = text.replace(f"{{{value.neutral}}}", " ")
            for found in _TYPED.findall(text):
                yield float(_decimal(re.sub(r"[\s\\]", "", found).replace(",", ".")))


def _decimal(written: str) -> Decimal:
    return Decimal(written.removesuffix("%")).scaleb(-2 if written.endswith("%") else 0)
