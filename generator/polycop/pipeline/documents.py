"""From a file to a linked document: expand, parse, select the edition, link."""

from collections.abc import Mapping
from typing import Any

from msgspec import structs

from polycop.model.course import BIBLIOGRAPHY, Citation, Edition, Lesson, Version
from polycop.model.language import Language
from polycop.model.page import Heading
from polycop.model.problems import Place
from polycop.model.punctuation import folded, polish, polish_text
from polycop.model.tree import Document, Node, plain_text
from polycop.pipeline import tasks
from polycop.pipeline.work import Work
from polycop.stages import edition as editions
from polycop.stages.expand.expander import expand
from polycop.stages.link.citations import Citer
from polycop.stages.link.numbering import number
from polycop.stages.link.references import Linker
from polycop.stages.load.course import GLOSSARY
from polycop.stages.parse.document import parse, parse_line
from polycop.stages.parse.macros import take_definitions


def read(work: Work, version: Version, variables: Mapping[str, Any] | None = None) -> Document:
    """One file, with its private blocks, not yet numbered."""
    language = work.course.languages[version.language]
    expansion = expand(version.path, language, work.reader, work, work.problems, variables)
    body, definitions = take_definitions(parse(expansion, language.typography, work.problems))
    title, summary = _front(work, version)
    body = polish(body, language.typography)
    return Document(language.code, title, summary, body, definitions, expansion.evidence)


def numbered(work: Work, lesson: Lesson, code: str) -> Document:
    version, variables = lesson.version(code), work.variables

    def compute(work: Work) -> Document:
        document = read(work, version, variables)
        return structs.replace(document, body=number(document.body, lesson.number, work.problems))

    return work.shared(("numbered", version.path, *variables.items()), compute)


def linked(work: Work, lesson: Lesson, code: str, edition: Edition) -> Document:
    """A lesson as the readers of one edition get it."""
    document = numbered(work, lesson, code)
    released = lesson.name in work.course.settings.released_solutions
    body = editions.select(document.body, edition, released)
    return link(work, structs.replace(document, body=body), lesson, code, edition, document.body)


def link(
    work: Work, document: Document, lesson: Lesson, code: str, edition: Edition, whole: Node
) -> Document:
    """`whole` is the document's numbered body, before private blocks left it."""
    known = {lesson.name: _by_id(whole)}

    def targets(other: Lesson) -> dict[str, Node]:
        if other.name not in known:
            known[other.name] = _by_id(numbered(work, other, code).body)
        return known[other.name]

    def mentions(other: Lesson, identifier: str) -> bool:
        paths = filter(
            work.reader.exists, [other.version(code).path, f"{other.folder}/shared.jinja"]
        )
        return any(f"#{identifier}" in work.reader.text(path) for path in paths)

    language = work.course.languages[document.language]
    citer = Citer(language, lambda: _works(work), lambda: [*targets(lesson)])
    linker = Linker(work.course, lesson, edition, language, targets, mentions, citer, work.problems)
    body = linker.resolve(document.body)
    return structs.replace(document, body=body, cited=(*citer.cited.values(),))


def line(work: Work, text: str, place: Place, language: Language) -> Node:
    """Markdown on one line, such as a title."""
    style = language.typography
    if text.replace(" ", "").replace(",", "").isalnum():
        return Node("title", place, (Node("text", place, text=text),))
    return polish(parse_line(text, place, style, work.problems), style)


def contents(work: Work, code: str, edition: Edition) -> tuple[Heading, ...]:
    def compute(work: Work) -> tuple[Heading, ...]:
        course, headings, part = work.course, [], ""
        shown = course.lessons_of(edition)
        for lesson in course.lessons.values():
            part = course.wording(course.settings.parts.get(lesson.name, part), code)
            if lesson in shown:
                version = lesson.version(code)
                part = polish_text(part, course.languages[code].typography)
                headings.append(Heading(lesson, *_front(work, version), version.language, part))
                part = ""
        return (*headings,)

    return work.shared(("contents", code, edition), compute)


def glossary(work: Work, code: str) -> Document:
    """Entries are nodes of kind "entry", each with a title, a paragraph and its translations."""
    course, place = work.course, Place(GLOSSARY)
    language, entries = course.languages[code], []
    text = work.reader.text(place.path) if course.glossary else ""
    for key, wordings in course.glossary.items():
        at = Place(place.path, text.count("\n", 0, max(text.find(f"[{key}"), 0)) + 1)
        own = next(c for c in (code, course.settings.source_language, *wordings) if c in wordings)
        speaker = course.languages.get(own, language)
        title = line(work, wordings[own].term, at, speaker)
        definition = Node(
            "paragraph", at, line(work, wordings[own].definition, at, speaker).children
        )
        others = [
            Node(
                "translation",
                at,
                line(work, wordings[c].term, at, other).children,
                attrs={"language": c},
            )
            for c, other in course.languages.items()
            if c != own and c in wordings
        ]
        attrs = {"language": own}
        entries.append(
            Node("entry", at, (title, definition, *others), id=f"term-{key}", attrs=attrs)
        )
    entries.sort(key=lambda entry: folded(plain_text(entry.children[0])))
    title = line(work, language.words["glossary"], place, language)
    return Document(code, title, Node("title", place), Node("body", place, (*entries,)))


def _front(work: Work, version: Version) -> tuple[Node, Node]:
    language, place = work.course.languages[version.language], Place(version.path, 2)
    front = version.front
    return line(work, front.title, place, language), line(work, front.summary, place, language)


def _by_id(body: Node) -> dict[str, Node]:
    return {node.id: node for node in body.walk() if node.id}


def _works(work: Work) -> dict[str, Citation]:
    def compute(work: Work) -> dict[str, Citation]:
        if not work.reader.exists(BIBLIOGRAPHY):
            return {}
        return work.start(tasks.BIBLIOGRAPHY, work.reader.text(BIBLIOGRAPHY), BIBLIOGRAPHY)()

    return work.shared("bibliography", compute)
