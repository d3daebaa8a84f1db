"""A translation has its source's cells, in order. Only their comments and strings may differ."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from polycop.diagnostics import Place, Problem
from polycop.document.nodes import Cell, Code, Starter
from polycop.document.tree import Document
from polycop.read.code_shape import code_lines, code_shape

_HINT = "copy the source's cell, and translate only its comments and strings"
_OPTIONS = ("echo", "output", "eval", "include", "warning", "error", "reveal", "label")


def cell_problems(translation: Document, source: Document) -> Iterator[Problem]:
    ours, theirs = (
        [cell for cell in one.body.find(Cell) if not cell.recipe] for one in (translation, source)
    )
    shapes = ([code_shape(cell.source.text) for cell in cells] for cells in (ours, theirs))
    matcher = SequenceMatcher(None, next(shapes), next(shapes), autojunk=False)
    for _, start, end, their_start, their_end in matcher.get_opcodes():
        for our, their in zip_longest(ours[start:end], theirs[their_start:their_end]):
            if our and their:
                yield from _differences(our, their)
            elif our:
                yield Problem("this cell is not in the source", our.place, _HINT)
            else:
                near = ours[min(end, len(ours) - 1)].place if ours else translation.title.place
                related = ((their.place, "in the source"),)
                yield Problem("a cell of the source is missing near here", near, _HINT, related)


def exercise_problems(translation: Document, source: Document) -> Iterator[Problem]:
    """An exercise with checks has the same ones, for the same code to complete."""
    ours, theirs = (
        [one for one in side.body.find(Starter) if one.checks] for side in (translation, source)
    )
    hint = "copy the source's, and translate only the comments and messages"
    if len(ours) != len(theirs):
        keys = {one.key for one in ours} & {one.key for one in theirs}
        odd = next(one for one in (*ours, *theirs) if one.key not in keys)
        near = [one.place for one in translation.body.find(Starter) if one.key == odd.key]
        message = f"this version has {len(ours)} checks blocks, and its source {len(theirs)}"
        related = () if odd in ours else ((odd.place, "in the source"),)
        yield Problem(message, near[0] if near else translation.title.place, hint, related)
        return
    for our, their in zip(ours, theirs, strict=True):
        assert our.checks and their.checks
        yield from _first_difference(_inside(our), _inside(their), hint)
        yield from _first_difference(our.checks, their.checks, hint)


def _inside(fence: Code) -> Code:
    return Code(Place(fence.place.path, fence.place.line + 1), fence.text)


def _first_difference(ours: Code, theirs: Code, hint: str) -> Iterator[Problem]:
    for our, their in zip_longest(code_lines(ours.text), code_lines(theirs.text)):
        if not our or not their or our[1] != their[1]:
            related = ((_line(theirs, their), "in the source"),)
            yield Problem("this code differs from the source's", _line(ours, our), hint, related)
            break


def _differences(ours: Cell, theirs: Cell) -> Iterator[Problem]:
    yield from _first_difference(ours.source, theirs.source, _HINT)
    for name in _OPTIONS:
        if getattr(ours.options, name) != getattr(theirs.options, name):
            message = f"this cell's '{name}' differs from the source's"
            related = ((theirs.place, "in the source"),)
            yield Problem(message, ours.place, "give both the same option", related)


def _line(code: Code, statement: tuple[int, str] | None) -> Place:
    return Place(code.place.path, code.place.line + (statement[0] if statement else 0))
