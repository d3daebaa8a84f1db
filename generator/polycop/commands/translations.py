"""polycop translations"""

import textwrap
from pathlib import Path

import click

from polycop.cache.atomic import write_atomically
from polycop.cache.reader import Reader
from polycop.commands.console import session_of
from polycop.commands.options import COURSE
from polycop.commands.private_output import refuse_published
from polycop.diagnostics import Diagnostics, Place, mistake
from polycop.document.course import Lesson
from polycop.pipeline.build import Selection, checked
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.read.load.translations import record_current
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
@click.option(
    "--export",
    "exported",
    metavar="FILE.po",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write the language of --lang as a file for a translator. It holds solutions.",
)
@click.option(
    "--import",
    "imported",
    metavar="FILE.po",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="Write and record the translations of this file.",
)
def command(
    course: Path,
    lessons: tuple[str, ...],
    languages: tuple[str, ...],
    exported: Path | None,
    imported: Path | None,
) -> None:
    """Show which translations of the course in DIR are current, and what changed in the others."""
    if sum(map(bool, (lessons, exported, imported))) > 1:
        raise click.UsageError("Give only one of --record, --export and --import.")
    if (exported and not languages) or ((exported or imported) and languages[1:]):
        raise click.UsageError("A PO file holds one language: name it, as in --lang fr.")
    with session_of(course) as session:
        session.diagnostics.raise_errors()
        named = tuple(name for name in lessons if name != "all" or name in session.course.lessons)
        selection = checked(Selection((), languages, named), session.course)
        langs = selection.languages or tuple(session.course.languages)
        if exported:
            _export(session, exported, langs[0])
        elif imported:
            _import(session, imported, selection.languages)
        elif lessons:
            _record(session, selection.lessons or tuple(session.course.lessons), langs)
        else:
            _show(session, langs)


def _export(session: Session, file: Path, lang: str) -> None:
    """What an earlier file holds, and the course does not, stays in it."""
    from polycop.translations.po.catalog import encoded, read_catalog
    from polycop.translations.po.exchange import Exchange

    if file.suffix.lower() != ".po":
        raise mistake(f"{file} is not the name of a PO file", hint=f"call it {lang}.po")
    refuse_published(file.parent, session.root, "choose a folder that students cannot read")
    course, place = session.course, _place_of(file, session)
    declared, *earlier = read_catalog(file, place.path) if file.is_file() else (lang, [], [])
    if declared and _code(session, declared) != lang:
        message = f"this file is a translation into '{declared}'"
        raise mistake(message, place, "choose another name")
    exchange = Exchange(reader := Reader(session.fingerprints), course, lang)
    records, obsolete = exchange.exported([one for kept in earlier for one in kept])
    if not records:
        raise mistake(f"nothing is translated into '{lang}'", hint="it is the source language")
    title = course.wording(course.settings.title, course.settings.source_language)
    write_atomically(file, encoded(title or "Course", lang, records, obsolete))
    empty = sum(not (one.text or exchange.entries[one.context].is_optional) for one in records)
    review = sum(one.is_fuzzy for one in records)
    click.echo(f"{file}: {len(records)} entries, {empty} to translate, {review} to review.")
    included = {path for one in exchange.lessons for path in one.worded_includes(reader)}
    if included:
        click.echo(f"It lacks the words of included files: {', '.join(sorted(included))}.")
    click.echo("It holds solutions and exam questions: give it to the translator alone.")


def _import(session: Session, file: Path, chosen: tuple[str, ...]) -> None:
    from polycop.translations.po import importing
    from polycop.translations.po.catalog import read_catalog
    from polycop.translations.po.exchange import Exchange

    place = _place_of(file, session)
    declared, records, _ = read_catalog(file, place.path)
    if not declared and not chosen:
        raise mistake("this file does not name its language", place, "name it with --lang")
    lang = _code(session, declared) if declared else chosen[0]
    if chosen and lang != chosen[0]:
        raise mistake(f"this file is a translation into '{declared}'", place, "leave out --lang")
    checked(Selection(languages=(lang,)), session.course)
    exchange = Exchange(Reader(session.fingerprints), session.course, lang)
    if not any(one.context in exchange.entries for one in records):
        hint = f"start from: polycop translations --export {lang}.po --lang {lang}"
        raise mistake("no entry of this file belongs to the course", place, hint)
    diagnostics = Diagnostics(session.observer.warned)
    exchange.take(records, diagnostics)
    diagnostics.raise_errors()
    for note in importing.write(session, exchange):
        click.echo(note)


def _place_of(file: Path, session: Session) -> Place:
    file = file.resolve()
    is_inside = file.is_relative_to(session.root)
    return Place((file.relative_to(session.root) if is_inside else file).as_posix())


def _code(session: Session, declared: str) -> str:
    """Editors may add a country, as in fr-FR."""
    codes = {code.lower(): code for code in session.course.languages}
    return codes.get(declared.lower()) or codes.get(declared.lower().partition("-")[0], declared)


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
        record_current(reader, lesson, lang)
        click.echo(f"{lesson.versions[lang].path} is current.")
