"""What a lecturer shows of a lesson: its written slides, and elsewhere whole parts of its text."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import TypeGuard

from msgspec import Struct

from polycop.document.blocks import Mark
from polycop.document.layout import untabbed
from polycop.document.nodes import (
    Block,
    Cell,
    Columns,
    Container,
    Equation,
    Figure,
    Footnote,
    Heading,
    Layout,
    List,
    Node,
    Plot,
    Rule,
    TableRow,
)
from polycop.document.page import Page
from polycop.document.slides import WrittenSlide
from polycop.document.tree import is_like
from polycop.document.visibility import CLASSROOM, STUDENT, hidden_from, visible_to
from polycop.write.slides.cells import apart, cell_excerpt, named_cell
from polycop.write.slides.nodes import Passage
from polycop.write.slides.passages import follows_on, passages, with_belief_apart
from polycop.write.writer import without_ids

SMALL_TABLE = 12
#: In passages: prose this short is shown whole, where there is nothing else to show.
SHORT_PROSE = 3


class Topic(Struct):
    """One thing to show, under a heading."""

    heading: Node | None
    node: Node
    notes: list[Node] = []
    #: The outermost heading above it.
    section: Heading | None = None


class _Section(Struct):
    """From one heading to the next, of any level."""

    #: The headings in force, outermost first.
    above: list[Heading]
    nodes: list[Node]
    #: Exercises and reading come after the summary, and their prose is not for the lecture.
    is_after_summary: bool = False

    @property
    def mark(self) -> Mark | None:
        marks = [mark for one in self.above for mark in one.marks if mark in ("slide", "no-slide")]
        return marks[-1] if marks else None


def topics(page: Page) -> list[Topic]:
    body = page.document.body.rewrite(_for_slides)
    written = {one.id for slide in body.find(WrittenSlide) for one in slide.walk()}
    connectives = page.text_language.words["slides_connectives"]
    found: list[Topic] = []
    for section in _sections(body.children):
        outermost, heading = (section.above[0], section.above[-1]) if section.above else (None,) * 2
        for node, chosen in _choices(section, connectives):
            if is_note(node) and "slide" not in _marks(node):
                if found:
                    found[-1].notes.append(node)
                continue
            for one in apart(chosen) if chosen else _marked_within(node):
                if not _repeats(one, written):
                    notes: list[Node] = [*hidden_from(STUDENT, one)]
                    found.append(Topic(heading, visible_to(CLASSROOM, one), notes, outermost))
    return found


def is_note(node: Node) -> bool:
    """Whether it is for the instructor alone, and so goes in a slide's notes."""
    return isinstance(node, Container) and node.kind.privacy == "instructor"


def is_about_lesson(node: Node) -> TypeGuard[Block]:
    """Whether it stands under its own name on a slide, and not under a section's."""
    if not isinstance(node, Block):
        return False
    return node.kind.slides == "own-heading" or node.kind.like == "prerequisites"


def _for_slides(node: Node) -> Sequence[Node]:
    if isinstance(node, Footnote) or (isinstance(node, Layout) and "no-slide" in node.marks):
        return ()
    if isinstance(node, Block) and node.kind.like == "mistake":
        return (with_belief_apart(node),)
    if isinstance(node, Heading):
        return (without_ids(node),)
    if isinstance(node, WrittenSlide):
        return (node.rewrite(named_cell),)
    return untabbed(node) if node.children or not isinstance(node, Columns) else ()


def _sections(nodes: Sequence[Node]) -> list[_Section]:
    sections, is_summed_up = [_Section([], [])], False
    for node in nodes:
        is_summed_up = is_summed_up or is_like(node, "summary")
        if isinstance(node, Heading):
            outer = (one for one in sections[-1].above if one.level < node.level)
            sections.append(_Section([*outer, node], [], is_summed_up))
        else:
            sections[-1].nodes.append(node)
    return sections


def _choices(section: _Section, connectives: str) -> Iterator[tuple[Node, Node | None]]:
    """Each passage or block, with what is shown of it."""
    units = passages(section.nodes)
    is_written = any(isinstance(one, WrittenSlide) for one in units)
    automatic = [None] * len(units) if section.mark else _automatic(units, section, connectives)
    for unit, excerpt in zip(units, automatic, strict=True):
        marks, is_plain = _marks(unit), CLASSROOM.sees(unit) and not isinstance(unit, Rule)
        is_asked_for = "slide" in marks or isinstance(unit, WrittenSlide)
        if "no-slide" in marks:
            yield unit, None
        elif is_asked_for or (section.mark == "slide" and is_plain):
            yield unit, unit
        else:
            yield unit, excerpt if not is_written or is_about_lesson(unit) else None


def _automatic(units: list[Node], section: _Section, connectives: str) -> list[Node | None]:
    chosen: list[Node | None] = []
    for index, unit in enumerate(units):
        if isinstance(unit, Cell):
            before = units[index - 1] if index and not chosen[-1] else None
            is_lead = isinstance(before, Passage) and not follows_on(before, connectives)
            lead = before.children if before and is_lead else ()
            chosen.append(cell_excerpt(visible_to(CLASSROOM, unit), lead))
        else:
            chosen.append(unit if _is_shown(unit, not section.is_after_summary) else None)
    prose = [index for index, unit in enumerate(units) if isinstance(unit, Passage)]
    is_bare = not any(
        (one or "slide" in _marks(unit)) and not is_about_lesson(unit)
        for unit, one in zip(units, chosen, strict=True)
    )
    # A part of an argument could mislead, but a lesson's first passage follows from nothing.
    if is_bare and len(prose) <= SHORT_PROSE and not section.is_after_summary:
        shown = prose
    else:
        leads_to_cell = any(isinstance(one, Cell) for one in units[1:2]) and chosen[1]
        shown = [0] if not section.above and prose[:1] == [0] and not leads_to_cell else []
    for index in shown:
        chosen[index] = units[index]
    for earlier, index in reversed([*pairwise(prose)]):
        if chosen[index] and earlier == index - 1 and follows_on(units[index], connectives):
            chosen[earlier] = units[earlier]
    return chosen


def _is_shown(node: Node, with_lists: bool) -> bool:
    """For a node that carries no mark."""
    match node:
        case _ if not CLASSROOM.sees(node):
            return False
        case Passage():
            return bool(_formulas(node) or (with_lists and node.child(List)))
        case Cell():
            return bool(cell_excerpt(visible_to(CLASSROOM, node), ()))
        case Container() if node.kind.slides == "if-marked":
            return False
        case Figure() if node.kind.like == "table":
            return len([*node.find(TableRow)]) <= SMALL_TABLE + 1
        case Layout():
            return any(_is_shown(one, with_lists) for one in passages(node.children))
    return isinstance(node, Container | Plot)


def _formulas(passage: Passage) -> list[Node]:
    """The numbered ones, and the numbered lines."""
    formulas = (one for one in passage.children if isinstance(one, Equation))
    return [one for formula in formulas for one in formula.walk() if one.number]


def _repeats(node: Node, written: set[str]) -> bool:
    """Whether a written slide already shows it."""
    if isinstance(node, WrittenSlide):
        return False
    if isinstance(node, Passage):
        parts = _formulas(node)
    else:
        parts = [node] if node.id else [*node.find(Figure)] or [*node.find(Cell)]
    return bool(parts) and all(one.id and one.id in written for one in parts)


def _marks(node: Node) -> tuple[Mark, ...]:
    return node.marks if isinstance(node, Container | Layout) else ()


def _marked_within(node: Node) -> Iterator[Node]:
    for child in node.children:
        if "slide" in _marks(child):
            yield child
        else:
            yield from _marked_within(child)
