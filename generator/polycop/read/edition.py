"""Remove private blocks, once, before anything is drawn, indexed or rendered.

Also find where a translation and its source disagree on what is private.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import product

from polycop.diagnostics import Problem
from polycop.document.course import Edition
from polycop.document.tree import BLOCKS, PRIVATE, Node, plain_text

#: Blocks that a translation may lack, or have besides, until it catches up with its source.
_QUESTIONS = ("exercise", "quiz")
_PASSAGES = ("paragraph", "equation", "code", "recipe", "plot", "grid", "html")
_AUTOMATIC_ID = re.compile(r"[a-z]+-[SN]?\d+(?:-\d+)?")
_HINT = "use the same ::: solution and ::: instructor blocks in both languages"
#: How much longer than its source a faithful translation may be.
_GROWTH = 1.35


def select(body: Node, edition: Edition, solutions_released: bool) -> Node:
    if edition == "instructor":
        return body
    hidden = _hidden(solutions_released)
    return body.rewrite(lambda node: () if node.kind in hidden else (node,))


def _hidden(solutions_released: bool) -> tuple[str, ...]:
    return ("instructor",) if solutions_released else PRIVATE


def disagreements(
    source: Node, translation: Node, solutions_released: bool, is_outdated: bool
) -> list[Problem]:
    """Where one of two bodies seems to publish what the other keeps private.

    Words cannot be compared across languages. What shows is a section or an exercise that has
    less private matter than its counterpart, and more public matter.
    """
    hidden = _hidden(solutions_released)
    if not any(node.kind in hidden for body in (source, translation) for node in body.walk()):
        return []
    comparison = _Comparison(hidden, is_outdated)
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
    def __init__(self, hidden: tuple[str, ...], is_outdated: bool) -> None:
        self._hidden = hidden
        self._is_outdated = is_outdated

    def of_names(self, keeper: Node, other: Node) -> Iterator[Problem]:
        """An id, a recipe or a plot is the same thing in every language."""
        shared = {_name(node) for node in self._public(keeper)}
        published = {_name(node): node for node in self._public(other)}
        for block in (node for node in keeper.walk() if node.kind in self._hidden):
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
            ours, theirs = ([n for n in b.walk() if n.kind == kind] for b in (source, translation))
            yield from self._paired(ours, theirs)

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
        our_text, their_text = ([n for n in ns if n.kind in _PASSAGES] for ns in (ours, theirs))
        if len(kept_too) < len(kept):
            extra = Counter(n.kind for n in theirs) - Counter(n.kind for n in ours)
            blocks = [node for node in theirs if node.kind in BLOCKS and extra[node.kind]]
            least = _GROWTH * _length(our_text) + min(_length([block]) for block in kept) / 2
            if blocks or len(their_text) > len(our_text) or _length(their_text) > least:
                yield _problem((blocks or their_text)[-1], kept[-1])
        elif not self._is_outdated and len(their_text) > len(our_text):
            for block, shorter in zip(kept, kept_too, strict=False):
                after = [node for node in their_text if node.place.line > shorter.place.line]
                followed = any(node.place.line > block.place.line for node in our_text)
                if after and not followed and _passages(shorter) < _passages(block):
                    yield _problem(after[0], block)
        if keeper.kind in _QUESTIONS and len(_blocks(keeper)) == len(_blocks(other)):
            for our, their in zip(_blocks(keeper), _blocks(other), strict=True):
                if our.kind in self._hidden and their.kind not in self._hidden:
                    yield _problem(their, our)

    def _public(self, node: Node, skipped: tuple[str, ...] = ()) -> Iterator[Node]:
        for child in node.without(*self._hidden, *skipped):
            yield child
            yield from self._public(child, skipped)

    def _private(self, part: Node, skipped: tuple[str, ...]) -> list[Node]:
        parents = (part, *self._public(part, skipped))
        return [node for one in parents for node in one.children if node.kind in self._hidden]


def _problem(public: Node, private: Node) -> Problem:
    message = f"students would get this, but {private.place.path} seems to keep it private"
    return Problem(message, public.place, _HINT, ((private.place, f"the {private.kind} block"),))


def _name(node: Node) -> str:
    if node.kind == "recipe":
        return f"recipe {node.attrs['name']}"
    if node.plot:
        return f"plot {node.plot.name} {node.plot.results!r}"
    # A heading's automatic id comes from its words.
    if _AUTOMATIC_ID.fullmatch(node.id) or (node.kind == "heading" and node.id[:4] != "sec-"):
        return ""
    return node.id


def _sections(body: Node) -> list[Node]:
    runs: list[list[Node]] = [[Node("heading", body.place, id="sec-")]]
    for node in body.children:
        if node.kind == "heading":
            runs.append([])
        runs[-1].append(node)
    return [Node("section", run[0].place, (*run[1:],), id=_name(run[0])) for run in runs]


def _blocks(question: Node) -> list[Node]:
    return [node for node in question.children if node.kind in BLOCKS]


def _unlike(questions: list[Node], others: list[Node]) -> list[Node]:
    """The questions that are left once each of the others has taken one with the same blocks."""

    def shape(question: Node) -> tuple[str, ...]:
        return tuple(block.kind for block in _blocks(question))

    ours, theirs = Counter(map(shape, questions)), Counter(map(shape, others))
    return [one for one in questions if ours[shape(one)] > theirs[shape(one)]]


def _questions(part: Node) -> int:
    return sum(node.kind in _QUESTIONS for node in part.walk())


def _passages(block: Node) -> int:
    return sum(node.kind in _PASSAGES for node in block.walk())


def _length(nodes: list[Node]) -> int:
    return sum(len(plain_text(node)) for node in nodes)
