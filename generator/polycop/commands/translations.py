"""polycop translations"""

import textwrap
from pathlib import Path

import click

from polycop.cache.atomic import write_atomically
from polycop.cache.reader import Reader
from polycop.commands.console import session_of
from polycop.commands.options import COURSE
from polycop.diagnostics import Mistake, mistake
from polycop.document.course import Lesson
from polycop.pipeline.build import Selection, checked
from polycop.pipeline.session import Session
from polycop.pipeline.work import Work, for_each
from polycop.read.load.translations import load_record, record_path, source_text
from polycop.translations.status import changes, status

_COLOURS = {"current": "green", "outdated": "yellow", "unrecorded": "yellow", "missing": "red"}


@click.command()
@COURSE
@click.option(
    "--record",
    "lessons",
    metavar="LESSON",
    multiple=True,
    help="Record this lesson's translations as current, or every lesson's with 'all'.",
)
@click.option("--lang", "languages", metavar="L", multiple=True, help="Only this language.")
def command(course: Path, lessons: tuple[str, ...], languages: tuple[str, ...]) -> None:
    """Show which translations of the course in DIR are current, and what changed in the others."""
    with session_of(course) as session:
        if session.problems:
            raise Mistake(*session.problems)
        named = tuple(name for name in lessons if name != "all" or name in session.course.lessons)
        selection = checked(Selection((), languages, named), session.course)
        codes = selection.languages or tuple(session.course.languages)
        if lessons:
            _record(session, selection.lessons or tuple(session.course.lessons), codes)
        else:
            _show(session, codes)


def _show(session: Session, codes: tuple[str, ...]) -> None:
    course, reader = session.course, Reader(session.facts)
    width = max(map(len, ["lesson", *course.lessons])) + 2
    click.secho(("lesson".ljust(width) + "".join(c.ljust(12) for c in codes)).rstrip(), bold=True)
    for lesson in course.lessons.values():
        states = [status(reader, course, lesson, code) for code in codes]
        cells = (click.style(state.ljust(12), fg=_COLOURS.get(state)) for state in states)
        click.echo(lesson.name.ljust(width) + "".join(cells))
    for name, code in (pair for pair in course.outdated if pair[1] in codes):
        lesson = course.lessons[name]
        click.secho(
            f"\n{lesson.versions[code].path} has not followed {lesson.source}.md:", bold=True
        )
        for heading, lines in changes(reader, lesson, code):
            click.echo(f"\n  {heading}")
            for line in lines:
                wrapped = textwrap.fill(line, 96, initial_indent="  ", subsequent_indent="    ")
                click.secho(wrapped, fg="green" if line[0] == "+" else "red")
        click.echo(f"\n  Once it has: polycop translations --record {name} --lang {code}")


def _record(session: Session, names: tuple[str, ...], codes: tuple[str, ...]) -> None:
    """A translation that computes something else than its source cannot be current."""
    from polycop.translations.parity import parity_problems

    lessons = [session.course.lessons[name] for name in names]
    pairs = [(one, c) for one in lessons for c in codes if c in one.versions and c != one.source]
    if not pairs:
        hint = "only a translation can be recorded, not the source or a missing file"
        raise mistake("there is nothing to record", hint=hint)

    def compare(work: Work, pair: tuple[Lesson, str]) -> None:
        differences = parity_problems(work, *pair)
        work.problems += [] if work.errors() else differences

    for_each(session, pairs, compare)
    reader = Reader(session.facts)
    for lesson, code in pairs:
        record = load_record(reader, lesson).updated(code, source_text(reader, lesson, code))
        write_atomically(session.root / record_path(lesson), record.encoded())
        click.echo(f"{lesson.versions[code].path} is current.")
