"""A translation must compute, draw and assert what its source does, section by section."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest
from typing import cast

from msgspec import Struct, msgpack, structs

from polycop.diagnostics import Place, Problem
from polycop.document.blocks import reference_prefixes
from polycop.document.course import Lesson
from polycop.document.nodes import Cell, Container, Heading, List, Math, Node, Plot, Quiz, Value
from polycop.document.slides import Pause, WrittenSlide, lone_references
from polycop.document.tree import Document
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from polycop.read.code_shape import without_outputs
from polycop.translations.cells import cell_problems, exercise_problems
from polycop.translations.contents import content_problems
from polycop.translations.formulas import formula_shape
from polycop.translations.marks import CONTENT_DIFFERS, FORMULAS_DIFFER, Marks
from polycop.translations.placement import Placement, matching_passages
from polycop.translations.untranslated import copied_prose

_HINT = "make the two agree; a value set in shared.jinja cannot differ"
_FORMULA_HINT = (
    "make the two agree; if this language writes it another way,"
    f" add {{# {FORMULAS_DIFFER} #}} in its paragraph"
)


class Item(Struct, frozen=True):
    """One thing that a section and its translation must both have."""

    noun: str
    #: What must be equal.
    key: object
    shown: str
    place: Place


class _Section(Struct):
    place: Place
    items: list[Item]
    blocks: list[Node]


def parity_problems(context: OutputContext, lesson: Lesson, code: str) -> list[Problem]:
    translation, source = (
        documents.numbered(context, lesson, one, with_slides=True) for one in (code, lesson.source)
    )
    translation, source = (
        structs.replace(one, body=without_outputs(one.body)) for one in (translation, source)
    )
    ours, theirs = _sections(translation), _sections(source)
    marks, languages = Marks(context.reader), context.course.languages
    placement = Placement(
        languages[code], languages[lesson.source], marks, "seed" in context.variables
    )
    prefixes = reference_prefixes(context.course.blocks)
    problems = [*copied_prose(translation, source, marks), *cell_problems(translation, source)]
    problems += exercise_problems(translation, source)
    if len(ours) != len(theirs):
        message = f"this version has {len(ours) - 1} sections, and its source {len(theirs) - 1}"
        related = ((theirs[0].place, "the source"),)
        problems.append(Problem(message, ours[0].place, "give both the same headings", related))
        ours, theirs = _merged(ours), _merged(theirs)
    for our, their in zip(ours, theirs, strict=True):
        problems += _differences(*_without_marked_formulas(our, their, marks))
        if not marks.on(our.blocks, CONTENT_DIFFERS):
            problems += content_problems(our.blocks, their.blocks, prefixes, code)
        problems += placement.problems(our.blocks, their.blocks)
    return problems


def _merged(sections: list[_Section]) -> list[_Section]:
    items = [item for one in sections for item in one.items]
    return [_Section(sections[0].place, items, [node for one in sections for node in one.blocks])]


def _without_marked_formulas(
    ours: _Section, theirs: _Section, marks: Marks
) -> tuple[_Section, _Section]:
    """Of the formulas in a marked passage and in its source, only the values still count."""
    marked = [
        formula
        for our, their in matching_passages(ours.blocks, theirs.blocks)
        if marks.on(our, FORMULAS_DIFFER)
        for node in (*our, *their)
        for formula in node.find(Math)
    ]
    if not marked:
        return ours, theirs
    exempt = {formula_shape(formula) for formula in marked}

    def items(section: _Section) -> Iterator[Item]:
        yield from (item for item in section.items if item.noun != "formula")
        for formula in (one for block in section.blocks for one in block.find(Math)):
            compared = formula.values if formula_shape(formula) in exempt else (formula,)
            yield from (item for node in compared for item in _items(cast("Node", node)))

    our, their = (structs.replace(one, items=list(items(one))) for one in (ours, theirs))
    return our, their


def _differences(ours: _Section, theirs: _Section) -> Iterator[Problem]:
    """What one section lacks altogether. Repetition is free, except that every block counts."""
    ours, theirs = _blocks_counted(ours), _blocks_counted(theirs)
    extra, lacking = _unmatched(ours, theirs), _unmatched(theirs, ours)
    for noun in dict.fromkeys(item.noun for item in (*extra, *lacking)):
        of_kind = ([item for item in items if item.noun == noun] for items in (extra, lacking))
        for our, their in zip_longest(*of_kind):
            if our and their:
                message = f"the {noun} {our.shown} differs from the source's {their.shown}"
            elif our:
                message = f"the {noun} {our.shown} is not in this section of the source"
            else:
                message = f"this section lacks the source's {noun} {their.shown}"
            related = (((their or theirs).place, "in the source"),)
            place, hint = (our or ours).place, _HINT
            if noun == "formula":
                place = our.place if our else _counterpart(their.place, ours, theirs)
                hint = _FORMULA_HINT
            yield Problem(" ".join(message.split()), place, hint, related)


def _counterpart(place: Place, ours: _Section, theirs: _Section) -> Place:
    """Where the translation has the passage that is at this place in the source."""
    for our, their in matching_passages(ours.blocks, theirs.blocks):
        if any(node.place == place for block in their for node in block.walk()):
            return our[0].place
    return ours.place


def _blocks_counted(section: _Section) -> _Section:
    """Of two private notes, a translation could otherwise publish one unnoticed."""
    counts: Counter[object] = Counter()
    items = []
    for item in section.items:
        if item.noun.endswith("block"):
            counts[item.noun, item.key] += 1
        items.append(structs.replace(item, key=(item.key, counts[item.noun, item.key])))
    return _Section(section.place, items, section.blocks)


def _unmatched(section: _Section, other: _Section) -> list[Item]:
    known = {(item.noun, item.key) for item in other.items}
    unique = {(item.noun, item.key): item for item in reversed(section.items)}
    return [item for key, item in reversed(unique.items()) if key not in known]


def _sections(document: Document) -> list[_Section]:
    start = Place(document.title.place.path)
    sections = [_Section(start, [], [document.title, document.summary])]
    for block in document.body.children:
        if isinstance(block, Heading):
            sections.append(_Section(block.place, [], []))
        sections[-1].blocks.append(block)
        sections[-1].items += [item for node in block.walk() for item in _items(node)]
    own = [one for one in sections if one.place.path == start.path]
    lines = [one.place.line for one in own]
    for computed in document.computed:
        if computed.kind in ("run", "claim"):
            shown = computed.detail if computed.kind == "run" else ""
            in_file = computed.kind == "claim" and computed.place.path == start.path
            section = own[bisect_right(lines, computed.place.line) - 1 if in_file else 0]
            section.items.append(Item(computed.kind, computed.detail, shown, computed.place))
    return sections


def _items(node: Node) -> Iterator[Item]:
    def item(noun: str, key: object, shown: str) -> Item:
        return Item(noun, key, shown, node.place)

    match node:
        case Math():
            yield item("formula", (formula_shape(node), node.id), f"${node.neutral[:80]}$")
        case Value() if node.neutral:
            yield item("value", node.neutral, node.text)
        case Plot():
            yield item("plot", msgpack.encode(node.call), node.call.name)
        case Cell() if node.recipe:
            yield item("recipe", node.recipe, node.recipe)
        case Heading() if node.id.startswith("sec-"):
            yield item("section", node.id, f"#{node.id}")
        case WrittenSlide():
            parts = _slide_parts(node)
            yield item("slide block", parts, f"({', '.join(parts) or 'text alone'})")
        case Container():
            inside = tuple(one.kind.name for one in node.children if isinstance(one, Container))
            named = " with ".join(filter(None, [node.id and f"#{node.id}", ", ".join(inside)]))
            yield item(f"{node.kind.name} block", (node.id, inside), named)
    if isinstance(node, Quiz):
        answers = _answers(node)
        yield item("answer", (node.id, node.type, answers), f"to #{node.id} ({answers})")


def _slide_parts(slide: WrittenSlide) -> tuple[str, ...]:
    """What it shows by id, its steps and its blocks, in order."""
    parts: list[str] = []
    for node in slide.walk():
        parts += [f"@{one.text.lower()}" for one in lone_references(node)]
        if isinstance(node, Pause):
            parts.append("pause")
        elif isinstance(node, List) and node.is_incremental:
            parts.append("incremental list")
        elif isinstance(node, Container):
            parts.append(node.kind.name)
    return (*parts,)


def _answers(quiz: Quiz) -> str:
    if answer := quiz.answer:
        return f"{answer.value} ± {answer.tolerance}"
    ticked = [str(rank) for rank, choice in enumerate(quiz.choices, 1) if choice.is_correct]
    return f"{', '.join(ticked)} of {len(quiz.choices)}"
