"""Refuse to publish a lesson whose languages disagree on what is private."""

from collections.abc import Iterable

from msgspec import msgpack

from polycop.cache.facts import GENERATOR, LIBRARIES, digest
from polycop.cache.store import Entry
from polycop.diagnostics import Mistake
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target
from polycop.pipeline.work import Work, for_each


def require_agreement(session: Session, targets: Iterable[Target]) -> None:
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
    unchecked = []
    for name, code in sorted(shown):
        lesson = course.lessons[name]
        if code == lesson.source or code not in lesson.versions:
            continue
        entry = session.cache.get(_key(session, name, code))
        if entry and not session.facts.first_change(entry.facts):
            session.reader.adopt(entry.facts)
        else:
            unchecked.append((name, code))
    for facts in for_each(session, unchecked, _compare) if unchecked else ():
        session.reader.adopt(facts)


def _key(session: Session, name: str, code: str) -> str:
    course = session.course
    lesson, is_outdated = course.lessons[name], (name, code) in course.outdated
    return digest(
        msgpack.encode(("secrecy", lesson, code, is_outdated, course.settings, course.blocks))
    )


def _compare(work: Work, pair: tuple[str, str]) -> dict[str, str]:
    # A build that finds every verdict in the cache has no need of the parser.
    from polycop.document.nodes import Failed
    from polycop.document.visibility import audience_of
    from polycop.pipeline import documents
    from polycop.read.private_parity import disagreements

    name, code = pair
    lesson, reading = work.course.lessons[name], Work(work.session)
    source, translation = (
        documents.numbered(reading, lesson, one).body for one in (lesson.source, code)
    )
    students = audience_of(work.course, lesson, "site")
    problems = disagreements(source, translation, students, pair in work.course.outdated)
    errors = [problem for problem in reading.problems if problem.severity == "error"]
    # A block that could not be read may be a private one.
    if problems or any(node.children for node in source.find(Failed)):
        raise Mistake(*(errors or problems))
    reading.reader.depend(GENERATOR, LIBRARIES)
    if not errors:
        work.session.cache.put(_key(work.session, name, code), Entry(reading.reader.seen, b""))
    return reading.reader.seen
