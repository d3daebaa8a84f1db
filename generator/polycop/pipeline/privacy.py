"""Refuse to publish a lesson whose languages disagree on what is private."""

from collections.abc import Collection

from msgspec import msgpack

from polycop.cache.dependencies import GENERATOR, LIBRARIES, digest
from polycop.cache.store import Entry
from polycop.diagnostics import Mistake
from polycop.document.course import HOME
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target


def check_private_blocks(session: Session, targets: Collection[Target]) -> None:
    """Compare each translation that these outputs show to students with its source.

    The verdict is cached apart from the outputs, so that editing the source does not remake them.
    """
    course = session.course
    public = [lesson.name for lesson in course.lessons_of("site")]
    shown = {
        (name, target.language)
        for target in targets
        if target.edition == "site"
        for name in (public if target.kind == "book" else filter(None, [target.lesson]))
    }
    if HOME in course.lessons and course.lessons[HOME].is_in("site"):
        shown |= {(HOME, one.language) for one in targets if one.kind == "home"}
    unchecked = []
    for name, lang in sorted(shown):
        lesson = course.lessons[name]
        if lang == lesson.source or lang not in lesson.versions:
            continue
        entry = session.cache.get(_key(session, name, lang))
        if entry and not session.fingerprints.first_change(entry.dependencies):
            session.reader.adopt(entry.dependencies)
        else:
            unchecked.append((name, lang))
    for dependencies in make_in_parallel(session, unchecked, _compare) if unchecked else ():
        session.reader.adopt(dependencies)


def _key(session: Session, name: str, lang: str) -> str:
    course = session.course
    lesson, is_outdated = course.lessons[name], (name, lang) in course.outdated
    return digest(
        msgpack.encode(("secrecy", lesson, lang, is_outdated, course.settings, course.blocks))
    )


def _compare(context: OutputContext, pair: tuple[str, str]) -> dict[str, str]:
    # A build that finds every verdict in the cache has no need of the parser.
    from polycop.document.nodes import Failed
    from polycop.document.visibility import audience_of
    from polycop.pipeline import documents
    from polycop.read.private_parity import disagreements

    name, lang = pair
    lesson, reading = context.course.lessons[name], OutputContext(context.session)
    source, translation = (
        documents.numbered(reading, lesson, one, with_slides=True).body
        for one in (lesson.source, lang)
    )
    students = audience_of(context.course, lesson, "site")
    problems = disagreements(source, translation, students, pair in context.course.outdated)
    errors = reading.diagnostics.errors
    # A block that could not be read may be a private one.
    if problems or (errors and any(node.children for node in source.find(Failed))):
        raise Mistake(*(errors or problems))
    reading.reader.depend(GENERATOR, LIBRARIES)
    if not errors:
        context.session.cache.put(
            _key(context.session, name, lang), Entry(reading.reader.dependencies, b"")
        )
    return reading.reader.dependencies
