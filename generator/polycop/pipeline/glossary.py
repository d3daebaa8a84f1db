"""Link the glossary's entries to the sections that teach them."""

from collections.abc import Collection, Iterator, Mapping
from functools import partial

from msgspec import msgpack, structs

from polycop.cache.dependencies import GENERATOR, LIBRARIES, THIS_BUILD, digest
from polycop.cache.store import Entry
from polycop.diagnostics import Mistake, Place, Problem, suggest
from polycop.document.course import Edition, Lesson
from polycop.document.destinations import LessonTarget
from polycop.document.nodes import GlossaryEntry, Link, Node, Text
from polycop.document.page import ContentsEntry
from polycop.document.teaching import Outline, outline_of, taught_in
from polycop.document.tree import Document
from polycop.document.visibility import STUDENT, visible_to
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.write.writer import unlinked


def linked_glossary(
    context: OutputContext, lang: str, edition: Edition, lessons: Collection[str]
) -> Document:
    """The glossary, with links into those of the edition's lessons that are named."""
    course = context.course
    document = context.shared(
        ("glossary", lang, edition), lambda own: documents.glossary(own, lang, edition)
    )
    listed = documents.contents(context, lang, edition)
    contents = {one.lesson.name: one for one in listed if one.lesson.name in lessons}
    outlines = _outlines(context, [one.lesson for one in contents.values()], lang)
    # A sheet, a lab or a page teaches only what no lesson does.
    of_lessons = {n: one for n, one in outlines.items() if course.lessons[n].kind == "lesson"}

    def with_links(entry: GlossaryEntry) -> GlossaryEntry:
        key = entry.id.removeprefix("term-")
        if key in course.taught:
            places = [*_chosen(context, course.taught[key], entry.place, outlines)]
        else:
            places = taught_in(key, of_lessons) or taught_in(key, outlines)
        links = [
            Link(
                entry.place,
                _words(context, contents[name], outlines[name].numbers[anchor], lang),
                destination=LessonTarget(name, anchor),
            )
            for name, anchor in places
        ]
        return entry.with_children((*entry.children, *links))

    entries = map(with_links, document.body.find(GlossaryEntry))
    return structs.replace(document, body=document.body.with_children(entries))


def _chosen(
    context: OutputContext, names: tuple[str, ...], place: Place, outlines: Mapping[str, Outline]
) -> Iterator[tuple[str, str]]:
    """The places that the author gave, without those that these readers cannot reach."""
    for name, _, anchor in (one.removeprefix("@").partition("/") for one in names):
        if not context.course.find(name):
            hint = suggest(name, context.course.lessons)
            context.diagnostics.add(Problem(f"there is no lesson '{name}'", place, hint))
        elif name in outlines and anchor not in outlines[name].numbers:
            message = f"nothing that students see in '{name}' has the id '{anchor}'"
            hint = suggest(anchor, filter(None, outlines[name].numbers))
            context.diagnostics.add(Problem(message, place, hint))
        elif name in outlines:
            yield name, anchor


def _words(
    context: OutputContext, listed: ContentsEntry, number: str, lang: str
) -> tuple[Node, ...]:
    """As in "Ridge regression, section 6.2"."""
    words, place = context.course.languages[lang].words, listed.title.place
    tag = listed.lesson.tag(words)
    section = ", " + words["ref_heading"].replace("{number}", number) if number else ""
    title = unlinked(listed.title).children
    return (Text(place, tag and f"{tag}\u00a0· "), *title, Text(place, section))


def _outlines(context: OutputContext, lessons: list[Lesson], lang: str) -> dict[str, Outline]:
    """Each is cached apart, so that an edit reads only its own lesson again."""
    session, outlines = context.session, {}

    def stored(_: OutputContext, lesson: Lesson) -> Entry | None:
        key = ("outline", lesson.name, lang)
        return session.once(key, partial(_stored, OutputContext(session), lesson, lang))

    for lesson, entry in zip(lessons, make_in_parallel(session, lessons, stored), strict=True):
        if entry:
            context.reader.adopt(entry.dependencies)
            outlines[lesson.name] = msgpack.decode(entry.payload, type=Outline)
        else:
            context.reader.depend(THIS_BUILD)
    return outlines


def _stored(context: OutputContext, lesson: Lesson, lang: str) -> Entry | None:
    """None for a lesson with a mistake, which its own page reports."""
    session, course = context.session, context.course
    key = digest(msgpack.encode(("outline", session.course_digest, lesson.name, lang)))
    entry = session.cache.get(key)
    if entry and not session.fingerprints.first_change(entry.dependencies):
        return entry
    try:
        document = documents.numbered(context, lesson, lang)
        context.diagnostics.raise_errors()
    except Mistake:
        return None
    written_in = document.language
    terms = {
        name: one[written_in].term if written_in in one else ""
        for name, one in course.glossary.items()
    }
    public = structs.replace(document, body=visible_to(STUDENT, document.body))
    outline = outline_of(public, terms, course.languages[written_in])
    context.reader.depend(GENERATOR, LIBRARIES)
    entry = Entry(context.reader.dependencies, msgpack.encode(outline))
    session.cache.put(key, entry)
    return entry
