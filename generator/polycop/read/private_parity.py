"""Find where a translation and its source disagree on what is private."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product

from polycop.diagnostics import Problem
from polycop.document.blocks import BuiltIn
from polycop.document.nodes import (
    Body,
    Cell,
    Code,
    Container,
    Equation,
    Heading,
    Node,
    Paragraph,
    Plot,
    RawBlock,
    Table,
)
from polycop.document.tree import is_like, kind_name, plain_text
from polycop.document.visibility import Audience
from polycop.read.code_shape import code_shape, without_outputs

#: Blocks that a translation may lack, or have besides, until it catches up with its source.
_QUESTIONS: tuple[BuiltIn, ...] = ("exercise", "quiz")
_PASSAGES = (Paragraph, Equation, Code, Cell, Plot, Table, RawBlock)
_AUTOMATIC_ID = re.compile(r"[a-z]+-[SN]?\d+(?:-\d+)?")
_HINT = "use the same ::: solution and ::: instructor blocks in both languages"
#: How much longer than its source a faithful translation may be.
_GROWTH = 1.35


class _Section(Body, frozen=True):
    """The blocks under one heading."""

    id: str = ""


def disagreements(
    source: Node, translation: Node, audience: Audience, is_outdated: bool
) -> list[Problem]:
    """Where one of two bodies seems to publish what the other keeps private.

    Words cannot be compared across languages. What shows is a section or an exercise that has
    less private matter than its counterpart, and more public matter.
    """
    source, translation = without_outputs(source), without_outputs(translation)
    comparison = _Comparison(audience, is_outdated)
    if not any(
        comparison.is_hidden(node) for body in (source, translation) for node in body.walk()
    ):
        return []
    found = [
        *comparison.of_names(source, translation),
        *comparison.of_names(translation, source),
    ]
    for pair in comparison.counterparts(source, translation):
        for keeper, other in (pair, pair[::-1]):
            found += comparison.of_parts(keeper, other)
    # One problem for each private block, however many signs of it there are.
    return list({problem.related: problem for problem in reversed(found)}.values())[::-1]


class _Comparison:
    def __init__(self, audience: Audience, is_outdated: bool) -> None:
        self._audience = audience
        self._is_outdated = is_outdated

    def is_hidden(self, node: Node) -> bool:
        return not self._audience.sees(node)

    def of_names(self, keeper: Node, other: Node) -> Iterator[Problem]:
        """An id, a cell or a plot is the same thing in every language."""
        shared = {_name(node) for node in self._public(keeper)}
        published = {_name(node): node for node in self._public(other)}
        for block in filter(self.is_hidden, keeper.walk()):
            for name in map(_name, block.walk()):
                if name and name in published and name not in shared:
                    yield _problem(published[name], block)

    def counterparts(self, source: Node, translation: Node) -> Iterator[tuple[Node, Node]]:
        ours, theirs = _sections(source), _sections(translation)
        if len(ours) == len(theirs):
            yield from zip(ours, theirs, strict=True)
        else:
            named = {section.id: section for section in theirs if section.id}
            yield from ((one, named[one.id]) for one in ours if one.id in named)
            yield source, translation
        for kind in _QUESTIONS:
            yield from self._paired(_like(source, kind), _like(translation, kind))

    def _paired(self, ours: list[Node], theirs: list[Node]) -> Iterator[tuple[Node, Node]]:
        """By id, else by rank, else each with all that it could be."""
        named = {_name(node): node for node in theirs if _name(node)}
        common = named.keys() & map(_name, ours)
        yield from ((node, named[_name(node)]) for node in ours if _name(node) in common)
        ours, theirs = ([n for n in nodes if _name(n) not in common] for nodes in (ours, theirs))
        if len(ours) == len(theirs):
            pairs = list(zip(ours, theirs, strict=True))
        else:
            pairs = list(product(_unlike(ours, theirs), _unlike(theirs, ours)))
        for our, their in pairs:
            if not (self._is_outdated and _name(our) and _name(their)):
                yield our, their

    def of_parts(self, keeper: Node, other: Node) -> Iterator[Problem]:
        """Whether `other` publishes what `keeper` holds back."""
        # A solution with no markers may have slid out of its exercise, into the section.
        are_alike = not self._is_outdated and _questions(keeper) == _questions(other)
        skipped = () if are_alike else _QUESTIONS
        kept, kept_too = self._private(keeper, skipped), self._private(other, skipped)
        if not kept:
            return
        ours, theirs = (list(self._public(part, _QUESTIONS)) for part in (keeper, other))
        our_text, their_text = (
            [n for n in ns if isinstance(n, _PASSAGES)] for ns in (ours, theirs)
        )
        if len(kept_too) < len(kept):
            extra = Counter(map(kind_name, theirs)) - Counter(map(kind_name, ours))
            blocks = [n for n in theirs if isinstance(n, Container) and extra[n.kind.name]]
            least = _GROWTH * _length(our_text) + min(_length([block]) for block in kept) / 2
            if blocks or len(their_text) > len(our_text) or _length(their_text) > least:
                yield _problem((blocks or their_text)[-1], kept[-1])
        elif not self._is_outdated and len(their_text) > len(our_text):
            for block, shorter in zip(kept, kept_too, strict=False):
                after = [node for node in their_text if node.place.line > shorter.place.line]
                followed = any(node.place.line > block.place.line for node in our_text)
                if after and not followed and _passages(shorter) < _passages(block):
                    yield _problem(after[0], block)
        if is_like(keeper, *_QUESTIONS) and len(_blocks(keeper)) == len(_blocks(other)):
            for our, their in zip(_blocks(keeper), _blocks(other), strict=True):
                if self.is_hidden(our) and not self.is_hidden(their):
                    yield _problem(their, our)

    def _public(self, node: Node, skipped: tuple[BuiltIn, ...] = ()) -> Iterator[Node]:
        for child in node.children:
            if not self.is_hidden(child) and not is_like(child, *skipped):
                yield child
                yield from self._public(child, skipped)

    def _private(self, part: Node, skipped: tuple[BuiltIn, ...]) -> list[Node]:
        parents = (part, *self._public(part, skipped))
        return [node for one in parents for node in one.children if self.is_hidden(node)]


def _problem(public: Node, private: Node) -> Problem:
    message = f"students would get this, but {private.place.path} seems to keep it private"
    return Problem(
        message, public.place, _HINT, ((private.place, f"the {kind_name(private)} block"),)
    )


def _name(node: Node) -> str:
    if isinstance(node, Cell):
        return f"cell {node.recipe or code_shape(node.source.text)}"
    if isinstance(node, Plot):
        return f"plot {node.call.name} {node.call.results!r}"
    # A heading's automatic id comes from its words.
    if _AUTOMATIC_ID.fullmatch(node.id) or (isinstance(node, Heading) and node.id[:4] != "sec-"):
        return ""
    return node.id


def _sections(body: Node) -> list[Node]:
    runs: list[list[Node]] = [[Heading(body.place, id="sec-")]]
    for node in body.children:
        if isinstance(node, Heading):
            runs.append([])
        runs[-1].append(node)
    return [_Section(run[0].place, (*run[1:],), id=_name(run[0])) for run in runs]


def _blocks(question: Node) -> list[Node]:
    return [node for node in question.children if isinstance(node, Container)]


def _unlike(questions: list[Node], others: list[Node]) -> list[Node]:
    """The questions that are left once each of the others has taken one with the same blocks."""

    def shape(question: Node) -> tuple[str, ...]:
        return tuple(map(kind_name, _blocks(question)))

    ours, theirs = Counter(map(shape, questions)), Counter(map(shape, others))
    return [one for one in questions if ours[shape(one)] > theirs[shape(one)]]


def _like(part: Node, kind: BuiltIn) -> list[Node]:
    return [node for node in part.walk() if is_like(node, kind)]


def _questions(part: Node) -> int:
    return sum(is_like(node, *_QUESTIONS) for node in part.walk())


def _passages(block: Node) -> int:
    return sum(isinstance(node, _PASSAGES) for node in block.walk())


def _length(nodes: Sequence[Node]) -> int:
    return sum(len(plain_text(node)) for node in nodes)
