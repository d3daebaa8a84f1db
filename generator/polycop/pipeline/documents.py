"""From a file to a linked document: expand, parse, select the edition, link."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import Any

from msgspec import structs

from polycop.diagnostics import Diagnostics, Place
from polycop.document.course import Course, Edition, Lesson, Version
from polycop.document.language import Language
from polycop.document.nodes import (
    Body,
    Cell,
    GlossaryEntry,
    Heading,
    N,
    Node,
    Paragraph,
    Text,
    Title,
    TranslatedTerm,
)
from polycop.document.page import ContentsEntry
from polycop.document.slides import WrittenSlide
from polycop.document.tree import Document, plain_text
from polycop.document.typography import folded, polish, polish_text
from polycop.document.visibility import Audience, audience_of, visible_to
from polycop.pipeline.cells import LessonCells
from polycop.pipeline.citations import citer_for
from polycop.pipeline.context import OutputContext
from polycop.pipeline.exercises import with_starters
from polycop.pipeline.formats import LESSON_FILES
from polycop.pipeline.written_files import provide_written_files
from polycop.read.expand.cell_reads import Lookup
from polycop.read.expand.expander import expand
from polycop.read.expansion import Expansion
from polycop.read.link.linker import resolve, resolve_lines
from polycop.read.link.markup import unprinted_scripts
from polycop.read.link.numbering import number
from polycop.read.link.releases import unknown_exercises
from polycop.read.link.scope import Scope
from polycop.read.link.targets import LinkTarget, link_targets
from polycop.read.load.course import GLOSSARY, MACROS
from polycop.read.macros import Macros, may_define
from polycop.read.parse.document import parse, parse_line
from polycop.read.parse.formulas import finish_formulas
from polycop.read.parse.macros import course_macros, take_definitions
from polycop.read.sources import SUFFIXES


def read(
    context: OutputContext, lesson: Lesson, lang: str, variables: Mapping[str, Any] | None = None
) -> Document:
    """One file, with its private blocks and its cells' output, not yet numbered."""
    version, course = lesson.version(lang), context.course
    language = course.languages[version.language]

    def once(cells: Lookup, found: Diagnostics) -> tuple[Expansion, Body]:
        expansion = expand(version.path, language, context.reader, context, found, variables, cells)
        return expansion, parse(expansion, course.blocks, found, version.front.execute)

    def finish(body: Body, found: Diagnostics) -> Body:
        body = take_definitions(body, macros, found)
        body = _with_formulas(context, body, macros, language, version.path, found)
        return polish(body, language.typography)

    cells = LessonCells(context, lesson, version)
    expansion, body = cells.read(once)
    macros = Macros(_course_macros(context))
    body = cells.with_outputs(finish(body, context.diagnostics), finish)
    body = with_starters(context, version, body, cells.written)
    title, summary = _front(context, version, macros)
    computed = (*expansion.computed, *cells.computed)
    defined = (*macros.defined,)
    return Document(language.code, title, summary, body, defined, computed, written=cells.written)


def numbered(
    context: OutputContext, lesson: Lesson, lang: str, with_slides: bool = False
) -> Document:
    """Written slides are only for the deck, and for comparing translations."""
    version, variables = lesson.version(lang), context.variables

    def compute(context: OutputContext) -> Document:
        document = read(context, lesson, lang, variables)
        body = document.body.rewrite(_unnumbered) if lesson.kind == "page" else document.body
        # A sheet counts its exercises from 1: "Sheet 2, Exercise 3".
        prefix = lesson.number if lesson.kind == "lesson" else 0
        letters = context.course.languages[version.language].words["choice_letters"]
        body = number(body, prefix, letters, context.diagnostics)
        if version.language == lesson.source and not context.diagnostics.errors:
            context.diagnostics.extend(unknown_exercises(context.course, lesson, body))
        return structs.replace(document, body=body)

    whole = context.shared(("numbered", version.path, *variables.items()), compute)
    if with_slides or not whole.body.child(WrittenSlide):
        return whole
    return structs.replace(whole, body=whole.body.with_children(whole.body.without(WrittenSlide)))


def _unnumbered(node: Node) -> tuple[Node]:
    return (
        structs.replace(node, marks=(*node.marks, "unnumbered"))
        if isinstance(node, Heading)
        else node,
    )


def linked(
    context: OutputContext,
    lesson: Lesson,
    lang: str,
    edition: Edition,
    audience: Audience | None = None,
) -> Document:
    """A lesson as the readers of one edition get it. `audience` replaces the edition's own."""
    document = numbered(context, lesson, lang)
    body = visible_to(audience or audience_of(context.course, lesson, edition), document.body)
    return link(context, structs.replace(document, body=body), lesson, lang, edition, document.body)


def link(
    context: OutputContext,
    document: Document,
    lesson: Lesson,
    lang: str,
    edition: Edition,
    whole: Node,
) -> Document:
    """`whole` is the document's numbered body, with its private blocks."""
    own = cache(lambda: link_targets(whole))
    recipes = {cell.recipe for cell in document.body.find(Cell) if cell.recipe}
    scope = _scope(context, lesson, lang, edition, document.language, own, recipes)
    context.diagnostics.extend(unprinted_scripts(document.body))
    title, summary = map(partial(resolve_lines, scope), (document.title, document.summary))
    body = resolve(scope, document.body)
    cited = (*scope.citer.cited.values(),)
    document = structs.replace(document, title=title, summary=summary, body=body, cited=cited)
    if document.written:
        provide_written_files(context, document, edition)
    return document


def link_apart(
    context: OutputContext, document: Document, edition: Edition, folder: str
) -> Document:
    """Text that belongs to no lesson, such as the glossary. Its files are found from `folder`."""
    lang = document.language
    scope = _scope(context, Lesson("", folder, 0, lang, {}), lang, edition, lang, dict)
    title, summary = map(partial(resolve_lines, scope), (document.title, document.summary))
    body = resolve_lines(scope, document.body)
    cited = (*scope.citer.cited.values(),)
    return structs.replace(document, title=title, summary=summary, body=body, cited=cited)


def _scope(
    context: OutputContext,
    lesson: Lesson,
    lang: str,
    edition: Edition,
    written_in: str,
    own: Callable[[], dict[str, LinkTarget]],
    recipes: Collection[str] = (),
) -> Scope:
    course = context.course

    @cache
    def targets_of(name: str) -> dict[str, LinkTarget]:
        other = course.find(name)
        return _targets(context, other, lang) if other and name != lesson.name else own()

    def title_of(other: Lesson) -> tuple[Node, ...]:
        return _front(context, other.version(written_in))[0].children

    def mentioning(identifier: str) -> list[str]:
        context.reader.depend(dependency := f"mentions:{identifier}")
        paths = context.session.fingerprints[dependency].split("\n")
        owners = context.session.once(("owners", lang), lambda: _owners(course, lang))
        return [*dict.fromkeys(owners[path] for path in paths if path in owners)]

    language = course.languages[written_in]
    citer = citer_for(context, language, lambda: [*own()])
    return Scope(
        course,
        lesson,
        edition,
        language,
        lambda other: targets_of(other.name),
        mentioning,
        title_of,
        lambda other: numbered(context, other, lang).body,
        citer,
        context.diagnostics,
        context.reader,
        LESSON_FILES,
        recipes,
    )


def _owners(course: Course, lang: str) -> dict[str, str]:
    """Each lesson's name, by the files that its text comes from."""
    return {
        path: lesson.name
        for lesson in (*course.lessons.values(), *course.left_out.values())
        for path in (lesson.version(lang).path, f"{lesson.folder}/shared.jinja")
    }


def _targets(context: OutputContext, lesson: Lesson, lang: str) -> dict[str, LinkTarget]:
    key = ("targets", lesson.version(lang).path, *context.variables.items())
    body = numbered(context, lesson, lang).body
    return context.session.once(key, lambda: link_targets(body))


def line(
    context: OutputContext,
    text: str,
    place: Place,
    language: Language,
    macros: Macros | None = None,
) -> Title:
    """Markdown on one line, such as a title. `macros` are the course's by default."""
    if text.replace(" ", "").replace(",", "").isalnum():
        return Title(place, (Text(place, text),))
    macros = Macros(macros or _course_macros(context))
    parsed = take_definitions(
        parse_line(text, place, context.diagnostics), macros, context.diagnostics
    )
    return polish(
        _with_formulas(context, parsed, macros, language, place.path, context.diagnostics),
        language.typography,
    )


def contents(context: OutputContext, lang: str, edition: Edition) -> tuple[ContentsEntry, ...]:
    def compute(context: OutputContext) -> tuple[ContentsEntry, ...]:
        course, headings, part = context.course, [], ""
        shown = {lesson.name for lesson in course.lessons_of(edition)}
        for lesson in course.lessons.values():
            part = course.wording(course.settings.parts.get(lesson.name, part), lang)
            if lesson.name in shown:
                version = lesson.version(lang)
                part = polish_text(part, course.languages[lang].typography)
                own = partial(_targets, context, lesson, lang)
                scope = _scope(context, lesson, lang, edition, version.language, own)
                title, summary = map(partial(resolve_lines, scope), _listed(context, lesson, lang))
                headings.append(ContentsEntry(lesson, title, summary, version.language, part))
                part = ""
        return (*headings,)

    return context.shared(("contents", lang, edition), compute)


def glossary(context: OutputContext, lang: str, edition: Edition) -> Document:
    course, place = context.course, Place(GLOSSARY)
    language, entries = course.languages[lang], []
    text = context.reader.text(place.path) if course.glossary else ""
    headers = (re.match(r"""\s*\[\s*["']?([^]."']+)""", one) for one in text.split("\n"))
    lines = {found[1]: rank for rank, found in reversed([*enumerate(headers, 1)]) if found}
    for key, wordings in course.glossary.items():
        at = Place(place.path, lines.get(key, 1))
        own = next(c for c in (lang, course.settings.source_language, *wordings) if c in wordings)
        speaker = course.languages.get(own, language)
        title = line(context, wordings[own].term, at, speaker)
        definition = Paragraph(at, line(context, wordings[own].definition, at, speaker).children)
        others = [
            TranslatedTerm(at, line(context, wordings[c].term, at, other).children, c)
            for c, other in course.languages.items()
            if c != own and c in wordings
        ]
        entries.append(GlossaryEntry(at, (title, definition, *others), f"term-{key}", own))
    entries.sort(key=lambda entry: folded(plain_text(entry.term)))
    title = line(context, language.words["glossary"], place, language)
    document = Document(lang, title, Title(place), Body(place, (*entries,)))
    return link_apart(context, document, edition, "content")


def _front(
    context: OutputContext, version: Version, macros: Macros | None = None
) -> tuple[Title, Title]:
    language, place = context.course.languages[version.language], Place(version.path, 2)
    title, summary = (
        line(context, text, place, language, macros)
        for text in (version.front.title, version.front.summary)
    )
    return title, summary


def _listed(context: OutputContext, lesson: Lesson, lang: str) -> tuple[Title, Title]:
    """A lesson's title and summary. Its text is read only if they may use one of its macros."""
    version = lesson.version(lang)
    commands = re.findall(r"\\(?:[A-Za-z]+|.)", version.front.title + " " + version.front.summary)
    if commands:
        paths = filter(context.reader.exists, [version.path, f"{lesson.folder}/shared.jinja"])
        text = "".join(map(context.reader.text, paths))
        if may_define(text, commands) or re.search(r"\{%[-+\s]*(?:include|import|from)", text):
            document = numbered(context, lesson, lang)
            return document.title, document.summary
    return _front(context, version)


def _course_macros(context: OutputContext) -> Macros:
    return course_macros(context.course.macros, MACROS)


def _with_formulas(
    context: OutputContext,
    root: N,
    macros: Macros,
    language: Language,
    path: str,
    found: Diagnostics,
) -> N:
    lang = context.course.settings.source_language
    source = context.course.languages.get(lang, language)
    # A lesson that exists only in another language was not translated from the source.
    originals = (posixpath.join(posixpath.dirname(path), lang + suffix) for suffix in SUFFIXES)
    if (
        source != language
        and path.endswith(SUFFIXES)
        and not any(map(context.reader.exists, originals))
    ):
        source = language
    return finish_formulas(root, macros, language.typography, source.typography, found)
