"""The steps from the elements that were read to the lessons' Markdown."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile

from polycop.diagnostics import Place
from polycop.importing.destination import Destination
from polycop.importing.languages import guessed_language
from polycop.importing.lesson import NOTE_MARK, ImportedLesson
from polycop.importing.tree.elements import Element, as_blocks, as_line, is_blank
from polycop.importing.tree.escaping import one_line
from polycop.importing.tree.figures import arrange_figures
from polycop.importing.tree.formulas import FormulaCheck
from polycop.importing.tree.markdown import MarkdownWriter
from polycop.importing.tree.references import References, block_kind
from polycop.importing.tree.solutions import hide_solutions
from polycop.importing.tree.vocabulary import is_solution_title, kind_named, names_solved_sheet
from polycop.read.load.course import MACROS
from polycop.read.load.languages import load_languages
from polycop.read.parse.macros import course_macros

_MAX_TITLE = 120
_SHARE_OF_A_SHEET = 0.7


@dataclass
class Draft:
    """A lesson whose text is still elements."""

    lesson: ImportedLesson
    title: list[Element]
    body: Element
    #: The macros that its formulas may use.
    definitions: Mapping[str, str] = field(default_factory=dict)
    #: By label, the titles of sections that it may refer to, even if they are not imported.
    titles: Mapping[str, Element] = field(default_factory=dict)


def finish(drafts: Sequence[Draft], destination: Destination) -> list[ImportedLesson]:
    references = References(destination)
    for draft in drafts:
        _arrange(draft)
        references.collect(draft.lesson.name, draft.body)
        references.titles.update(draft.titles)
    for draft in drafts:
        lesson, title = draft.lesson, Element("title", draft.title)
        references.resolve(lesson.name, draft.body)
        _check_formulas(draft, destination)
        writer = MarkdownWriter(lesson, partial(block_kind, destination=destination))
        lesson.title = NOTE_MARK.sub("", one_line(writer.line(title.children)))
        lesson.body = writer.blocks(draft.body.children)
    return [draft.lesson for draft in drafts]


def _arrange(draft: Draft) -> None:
    draft.body.children = as_blocks(draft.body.children)
    words, others = as_line(draft.title)
    words = words or _bold_title(draft.body)
    title = Element("title", words)
    asides = title.remove(lambda one: one.tag in ("label", "footnote", "image", "reference"))
    draft.title = (
        [Element("text", text=" ".join(title.words().split()))]
        if not title.find("math", "code")
        else title.children
    )
    for aside in asides:
        others += aside.children if aside.tag == "footnote" else [Element("paragraph", [aside])]
    draft.body.children = as_blocks([*others, *draft.body.children])
    arrange_figures(draft.body)
    if is_solution_title(title.words()):
        draft.body.children = [Element("block", draft.body.children, kind="solution")]
    hide_solutions(draft.body)
    lesson, blocks = draft.lesson, draft.body.find("block")
    names = (title.words(), lesson.original.stem)
    if any(map(names_solved_sheet, names)) and not any(one.is_private for one in blocks):
        lesson.front["draft"] = "true"
        lesson.note("its name says that it holds solutions, and none is marked: it is a draft")
    exercises = Element("run", [one for one in draft.body.children if one.kind == "exercise"])
    if len(exercises.words()) > _SHARE_OF_A_SHEET * len(draft.body.words()):
        lesson.front.setdefault("kind", "sheet")


def _bold_title(body: Element) -> list[Element]:
    """A line in bold at the top, where there is no title."""
    for block in takewhile(lambda one: one.tag == "paragraph", body.children[:4]):
        shown = [one for one in block.children if not is_blank(one)]
        first = re.match(r"\s*(\w*)", block.words())
        is_label = first and (kind_named(first[1]) or ("solution",))[0] != "solution"
        is_bold = all(one.tag == "strong" for one in shown)
        if is_bold and 0 < len(block.words().strip()) <= _MAX_TITLE and not is_label:
            body.children.remove(block)
            return as_line(shown)[0]
    return []


def _check_formulas(draft: Draft, destination: Destination) -> None:
    formulas = Element("group", [*draft.title, draft.body]).find("math", "equation")
    if not formulas:
        return
    code = guessed_language(draft.body.words()) or "en"
    style = load_languages(destination.reader, (code,), Place(""))[code].typography
    inherited = course_macros(destination.course.macros if destination.course else "", MACROS)
    check = FormulaCheck(draft.definitions, inherited, style)
    for formula in formulas:
        check.check(formula)
    draft.lesson.macros = dict(sorted(check.macros.items()))
