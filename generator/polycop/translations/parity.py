"""A translation must compute, draw and assert what its source does, section by section."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import zip_longest

from msgspec import Struct, msgpack, structs

from polycop.diagnostics import Place, Problem
from polycop.document.course import Lesson
from polycop.document.tree import BLOCKS, Document, Node, choices_of
from polycop.pipeline import documents
from polycop.pipeline.work import Work
from polycop.translations.marks import Marks
from polycop.translations.placement import Placement, formula_shape
from polycop.translations.untranslated import copied_prose

_HINT = "make the two agree; a value set in shared.jinja cannot differ"


class Item(Struct, frozen=True):
    noun: str
    #: What must be equal.
    key: object
    shown: str
    place: Place


class _Section(Struct):
    place: Place
    items: list[Item]
    blocks: list[Node]


def parity_problems(work: Work, lesson: Lesson, code: str) -> list[Problem]:
    translation, source = (documents.numbered(work, lesson, c) for c in (code, lesson.source))
    ours, theirs = _sections(translation), _sections(source)
    marks, languages = Marks(work.reader), work.course.languages
    placement = Placement(languages[code], languages[lesson.source], marks)
    problems = list(copied_prose(translation, source, marks))
    if len(ours) != len(theirs):
        message = f"this version has {len(ours) - 1} sections, and its source {len(theirs) - 1}"
        related = ((theirs[0].place, "the source"),)
        problems.append(Problem(message, ours[0].place, "give both the same headings", related))
        ours, theirs = _merged(ours), _merged(theirs)
    for our, their in zip(ours, theirs, strict=True):
        problems += _differences(our, their)
        problems += placement.problems(our.blocks, their.blocks)
    return problems


def _merged(sections: list[_Section]) -> list[_Section]:
    items = [item for one in sections for item in one.items]
    return [_Section(sections[0].place, items, [node for one in sections for node in one.blocks])]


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
            yield Problem(" ".join(message.split()), (our or ours).place, _HINT, related)


def _blocks_counted(section: _Section) -> _Section:
    """Of two private notes, a translation could otherwise publish one unnoticed."""
    counts: Counter[object] = Counter()
    items = []
    for item in section.items:
        counts[item.noun, item.key] += item.noun.endswith("block")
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
        if block.kind == "heading":
            sections.append(_Section(block.place, [], []))
        sections[-1].blocks.append(block)
        sections[-1].items += [item for node in block.walk() for item in _items(node)]
    own = [one for one in sections if one.place.path == start.path]
    lines = [one.place.line for one in own]
    for evidence in document.evidence:
        if evidence.kind in ("run", "claim"):
            shown = evidence.detail if evidence.kind == "run" else ""
            in_file = evidence.kind == "claim" and evidence.place.path == start.path
            section = own[bisect_right(lines, evidence.place.line) - 1 if in_file else 0]
            section.items.append(Item(evidence.kind, evidence.detail, shown, evidence.place))
    return sections


def _items(node: Node) -> Iterator[Item]:
    def item(noun: str, key: object, shown: str) -> Item:
        return Item(noun, key, shown, node.place)

    if node.kind in ("math", "equation"):
        yield item("formula", (formula_shape(node), node.id), f"${node.attrs['neutral'][:80]}$")
    elif node.kind == "value" and node.attrs["neutral"]:
        yield item("value", node.attrs["neutral"], node.text)
    elif node.plot:
        yield item("plot", msgpack.encode(node.plot), node.plot.name)
    elif node.kind == "recipe":
        yield item("recipe", node.attrs["name"], node.attrs["name"])
    elif node.kind == "heading" and node.id.startswith("sec-"):
        yield item("section", node.id, f"#{node.id}")
    elif node.kind in BLOCKS:
        inside = tuple(one.kind for one in node.children if one.kind in BLOCKS)
        named = " with ".join(filter(None, [f"#{node.id}" * bool(node.id), ", ".join(inside)]))
        yield item(f"{node.kind} block", (node.id, inside), named)
    if node.kind == "quiz":
        answers = _answers(node)
        yield item(
            "answer", (node.id, node.attrs.get("type"), answers), f"to #{node.id} ({answers})"
        )


def _answers(quiz: Node) -> str:
    if answer := quiz.child("answer"):
        return f"{answer.attrs['value']} ± {answer.attrs['tolerance']}"
    choices = choices_of(quiz)
    ticked = [str(rank) for rank, node in enumerate(choices, 1) if "correct" in node.attrs]
    return f"{', '.join(ticked)} of {len(choices)}"
