"""From a file to a linked document: expand, parse, select the edition, link."""

import posixpath
import re
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from typing import Any

from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.course import Course, Edition, Lesson, Version
from polycop.document.language import Language
from polycop.document.nodes import (
    Body,
    GlossaryEntry,
    N,
    Node,
    Paragraph,
    Recipe,
    Text,
    Title,
    TranslatedTerm,
)
from polycop.document.page import ContentsEntry
from polycop.document.tree import Document, plain_text
from polycop.document.typography import folded, polish, polish_text
from polycop.document.visibility import audience_of, visible_to
from polycop.pipeline.citations import citer_for
from polycop.pipeline.work import Work
from polycop.read.expand.expander import expand
from polycop.read.link.markup import unprinted_scripts
from polycop.read.link.numbering import number
from polycop.read.link.references import Linker
from polycop.read.link.targets import LinkTarget, link_targets
from polycop.read.load.course import GLOSSARY, MACROS
from polycop.read.macros import Macros, may_define
from polycop.read.parse.document import parse, parse_line
from polycop.read.parse.formulas import finish_formulas
from polycop.read.parse.macros import course_macros, take_definitions


def read(work: Work, version: Version, variables: Mapping[str, Any] | None = None) -> Document:
    """One file, with its private blocks, not yet numbered."""
    language = work.course.languages[version.language]
    expansion = expand(version.path, language, work.reader, work, work.problems, variables)
    macros = Macros(_course_macros(work))
    body = parse(expansion, work.course.blocks, work.problems)
    body = take_definitions(body, macros, work.problems)
    body = _with_formulas(work, body, macros, language, version.path)
    title, summary = _front(work, version, macros)
    body = polish(body, language.typography)
    return Document(language.code, title, summary, body, (*macros.defined,), expansion.computed)


def numbered(work: Work, lesson: Lesson, code: str) -> Document:
    version, variables = lesson.version(code), work.variables

    def compute(work: Work) -> Document:
        document = read(work, version, variables)
        return structs.replace(document, body=number(document.body, lesson.number, work.problems))

    return work.shared(("numbered", version.path, *variables.items()), compute)


def linked(work: Work, lesson: Lesson, code: str, edition: Edition) -> Document:
    """A lesson as the readers of one edition get it."""
    document = numbered(work, lesson, code)
    body = visible_to(audience_of(work.course, lesson, edition), document.body)
    return link(work, structs.replace(document, body=body), lesson, code, edition, document.body)


def link(
    work: Work, document: Document, lesson: Lesson, code: str, edition: Edition, whole: Node
) -> Document:
    """`whole` is the document's numbered body, before private blocks left it."""
    own = cache(lambda: link_targets(whole))
    recipes = {recipe.name for recipe in document.body.find(Recipe)}
    linker = _linker(work, lesson, code, edition, document.language, own, recipes)
    work.problems += unprinted_scripts(document.body)
    title, summary = map(linker.resolve_lines, (document.title, document.summary))
    body = linker.resolve(document.body)
    cited = (*linker.citer.cited.values(),)
    return structs.replace(document, title=title, summary=summary, body=body, cited=cited)


def link_apart(work: Work, document: Document, edition: Edition, folder: str) -> Document:
    """Text that belongs to no lesson, such as the glossary. Its files are found from `folder`."""
    code = document.language
    linker = _linker(work, Lesson("", folder, 0, code, {}), code, edition, code, dict)
    title, summary = map(linker.resolve_lines, (document.title, document.summary))
    body = linker.resolve_lines(document.body)
    cited = (*linker.citer.cited.values(),)
    return structs.replace(document, title=title, summary=summary, body=body, cited=cited)


def _linker(
    work: Work,
    lesson: Lesson,
    code: str,
    edition: Edition,
    written_in: str,
    own: Callable[[], dict[str, LinkTarget]],
    recipes: Collection[str] = (),
) -> Linker:
    course = work.course

    @cache
    def targets_of(name: str) -> dict[str, LinkTarget]:
        return own() if name == lesson.name else _targets(work, course.lessons[name], code)

    def mentioning(identifier: str) -> list[str]:
        work.reader.depend(fact := f"mentions:{identifier}")
        paths = work.session.facts[fact].split("\n")
        owners = work.session.once(("owners", code), lambda: _owners(course, code))
        return [*dict.fromkeys(owners[path] for path in paths if path in owners)]

    language = course.languages[written_in]
    citer = citer_for(work, language, lambda: [*own()])
    return Linker(
        course,
        lesson,
        edition,
        language,
        lambda other: targets_of(other.name),
        mentioning,
        citer,
        work.problems,
        work.reader,
        recipes,
    )


def _owners(course: Course, code: str) -> dict[str, str]:
    """Each lesson's name, by the files that its text comes from."""
    return {
        path: lesson.name
        for lesson in course.lessons.values()
        for path in (lesson.version(code).path, f"{lesson.folder}/shared.jinja")
    }


def _targets(work: Work, lesson: Lesson, code: str) -> dict[str, LinkTarget]:
    key = ("targets", lesson.version(code).path, *work.variables.items())
    body = numbered(work, lesson, code).body
    return work.session.once(key, lambda: link_targets(body))


def line(
    work: Work, text: str, place: Place, language: Language, macros: Macros | None = None
) -> Title:
    """Markdown on one line, such as a title. `macros` are the course's by default."""
    if text.replace(" ", "").replace(",", "").isalnum():
        return Title(place, (Text(place, text),))
    macros = Macros(macros or _course_macros(work))
    parsed = take_definitions(parse_line(text, place, work.problems), macros, work.problems)
    return polish(_with_formulas(work, parsed, macros, language, place.path), language.typography)


def contents(work: Work, code: str, edition: Edition) -> tuple[ContentsEntry, ...]:
    def compute(work: Work) -> tuple[ContentsEntry, ...]:
        course, headings, part = work.course, [], ""
        shown = {lesson.name for lesson in course.lessons_of(edition)}
        for lesson in course.lessons.values():
            part = course.wording(course.settings.parts.get(lesson.name, part), code)
            if lesson.name in shown:
                version = lesson.version(code)
                part = polish_text(part, course.languages[code].typography)
                own = partial(_targets, work, lesson, code)
                linker = _linker(work, lesson, code, edition, version.language, own)
                title, summary = map(linker.resolve_lines, _listed(work, lesson, code))
                headings.append(ContentsEntry(lesson, title, summary, version.language, part))
                part = ""
        return (*headings,)

    return work.shared(("contents", code, edition), compute)


def glossary(work: Work, code: str, edition: Edition) -> Document:
    course, place = work.course, Place(GLOSSARY)
    language, entries = course.languages[code], []
    text = work.reader.text(place.path) if course.glossary else ""
    headers = (re.match(r"""\s*\[\s*["']?([^]."']+)""", one) for one in text.split("\n"))
    lines = {found[1]: rank for rank, found in reversed([*enumerate(headers, 1)]) if found}
    for key, wordings in course.glossary.items():
        at = Place(place.path, lines.get(key, 1))
        own = next(c for c in (code, course.settings.source_language, *wordings) if c in wordings)
        speaker = course.languages.get(own, language)
        title = line(work, wordings[own].term, at, speaker)
        definition = Paragraph(at, line(work, wordings[own].definition, at, speaker).children)
        others = [
            TranslatedTerm(at, line(work, wordings[c].term, at, other).children, c)
            for c, other in course.languages.items()
            if c != own and c in wordings
        ]
        entries.append(GlossaryEntry(at, (title, definition, *others), f"term-{key}", own))
    entries.sort(key=lambda entry: folded(plain_text(entry.term)))
    title = line(work, language.words["glossary"], place, language)
    document = Document(code, title, Title(place), Body(place, (*entries,)))
    return link_apart(work, document, edition, "content")


def _front(work: Work, version: Version, macros: Macros | None = None) -> tuple[Title, Title]:
    language, place = work.course.languages[version.language], Place(version.path, 2)
    title, summary = (
        line(work, text, place, language, macros)
        for text in (version.front.title, version.front.summary)
    )
    return title, summary


def _listed(work: Work, lesson: Lesson, code: str) -> tuple[Title, Title]:
    """A lesson's title and summary. Its text is read only if they may use one of its macros."""
    version = lesson.version(code)
    commands = re.findall(r"\\(?:[A-Za-z]+|.)", version.front.title + " " + version.front.summary)
    if commands:
        paths = filter(work.reader.exists, [version.path, f"{lesson.folder}/shared.jinja"])
        text = "".join(map(work.reader.text, paths))
        if may_define(text, commands) or re.search(r"\{%[-+\s]*(?:include|import|from)", text):
            document = numbered(work, lesson, code)
            return document.title, document.summary
    return _front(work, version)


def _course_macros(work: Work) -> Macros:
    return course_macros(work.course.macros, MACROS)


def _with_formulas(work: Work, root: N, macros: Macros, language: Language, path: str) -> N:
    code = work.course.settings.source_language
    source = work.course.languages.get(code, language)
    # A lesson that exists only in another language was not translated from the source.
    original = posixpath.join(posixpath.dirname(path), f"{code}.md")
    if source != language and path.endswith(".md") and not work.reader.exists(original):
        source = language
    return finish_formulas(root, macros, language.typography, source.typography, work.problems)
