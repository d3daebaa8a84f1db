"""A translation has its source's cells, in order. Only their comments and strings may differ."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest

from polycop.diagnostics import Place, Problem
from polycop.document.nodes import Cell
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


def _differences(ours: Cell, theirs: Cell) -> Iterator[Problem]:
    statements = (code_lines(cell.source.text) for cell in (ours, theirs))
    for our, their in zip_longest(*statements):
        if not our or not their or our[1] != their[1]:
            related = ((_line(theirs, their), "in the source"),)
            yield Problem("this code differs from the source's", _line(ours, our), _HINT, related)
            break
    for name in _OPTIONS:
        if getattr(ours.options, name) != getattr(theirs.options, name):
            message = f"this cell's '{name}' differs from the source's"
            related = ((theirs.place, "in the source"),)
            yield Problem(message, ours.place, "give both the same option", related)


def _line(cell: Cell, statement: tuple[int, str] | None) -> Place:
    start = cell.source.place
    return Place(start.path, start.line + statement[0]) if statement else cell.place
