"""polycop translations"""

import textwrap
from pathlib import Path

import click

from polycop.cache.atomic import write_atomically
from polycop.cache.reader import Reader
from polycop.commands.console import session_of
from polycop.commands.options import COURSE
from polycop.diagnostics import mistake
from polycop.document.course import Lesson
from polycop.pipeline.build import Selection, checked
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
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
        session.diagnostics.raise_errors()
        named = tuple(name for name in lessons if name != "all" or name in session.course.lessons)
        selection = checked(Selection((), languages, named), session.course)
        langs = selection.languages or tuple(session.course.languages)
        if lessons:
            _record(session, selection.lessons or tuple(session.course.lessons), langs)
        else:
            _show(session, langs)


def _show(session: Session, langs: tuple[str, ...]) -> None:
    course, reader = session.course, Reader(session.fingerprints)
    width = max(map(len, ["lesson", *course.lessons])) + 2
    click.secho(("lesson".ljust(width) + "".join(c.ljust(12) for c in langs)).rstrip(), bold=True)
    for lesson in course.lessons.values():
        states = [status(reader, course, lesson, lang) for lang in langs]
        cells = (click.style(state.ljust(12), fg=_COLOURS.get(state)) for state in states)
        click.echo(lesson.name.ljust(width) + "".join(cells))
    for name, lang in (pair for pair in course.outdated if pair[1] in langs):
        lesson = course.lessons[name]
        source = lesson.versions[lesson.source].path.rpartition("/")[2]
        click.secho(f"\n{lesson.versions[lang].path} has not followed {source}:", bold=True)
        for heading, lines in changes(reader, lesson, lang):
            click.echo(f"\n  {heading}")
            for line in lines:
                wrapped = textwrap.fill(line, 96, initial_indent="  ", subsequent_indent="    ")
                click.secho(wrapped, fg="green" if line[0] == "+" else "red")
        click.echo(f"\n  Once it has: polycop translations --record {name} --lang {lang}")


def _record(session: Session, names: tuple[str, ...], langs: tuple[str, ...]) -> None:
    """A translation that computes something else than its source cannot be current."""
    from polycop.translations.parity import parity_problems

    lessons = [session.course.lessons[name] for name in names]
    pairs = [(one, c) for one in lessons for c in langs if c in one.versions and c != one.source]
    if not pairs:
        hint = "only a translation can be recorded, not the source or a missing file"
        raise mistake("there is nothing to record", hint=hint)

    def compare(context: OutputContext, pair: tuple[Lesson, str]) -> None:
        differences = parity_problems(context, *pair)
        if not context.diagnostics.errors:
            context.diagnostics.extend(differences)

    make_in_parallel(session, pairs, compare)
    reader = Reader(session.fingerprints)
    for lesson, lang in pairs:
        record = load_record(reader, lesson).updated(lang, source_text(reader, lesson, lang))
        write_atomically(session.root / record_path(lesson), record.encoded())
        click.echo(f"{lesson.versions[lang].path} is current.")
