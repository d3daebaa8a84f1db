"""polycop import"""

import os
import shlex
from pathlib import Path
from typing import get_args

import click

from polycop.commands.console import report, show_what_to_list
from polycop.diagnostics import Mistake
from polycop.document.course import Kind
from polycop.importing.destination import Destination
from polycop.importing.readers import read_all
from polycop.importing.writing import write_lessons


@click.command()
@click.argument(
    "files",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--into",
    "course",
    metavar="COURSE",
    default=".",
    type=click.Path(file_okay=False, resolve_path=True, path_type=Path),
    help="The course's folder, by default this one. A course is started there if it has none.",
)
@click.option("--lang", "language", metavar="L", help="The files' language, if not as detected.")
@click.option(
    "--kind", type=click.Choice(get_args(Kind)), help="What they are, if not as detected."
)
def command(files: tuple[Path, ...], course: Path, language: str | None, kind: Kind | None) -> None:
    """Make a lesson of each FILE: a notebook, a script, Quarto, MyST, LaTeX or Word.

    The originals are not changed. What cannot be converted is listed, and stays in the text.
    """
    try:
        destination = Destination(course)
        imported = read_all(files, destination)
        if kind:
            for one in imported:
                one.front["kind"] = kind
        lessons, changed = write_lessons(imported, destination, language)
    except Mistake as error:
        error.root = course
        raise
    for lesson in lessons:
        click.echo(f"{lesson.original} → {lesson.path}")
        report(lesson.unconverted, course)
    if changed:
        click.echo("Also wrote to " + ", ".join(changed) + ".")
    if destination.course:
        show_what_to_list(destination.course, [one.name for one in imported])
    here = course == Path.cwd().resolve()
    folder = os.path.relpath(course) if course.is_relative_to(Path.cwd()) else str(course)
    click.echo("To see the result:\n  polycop serve" + ("" if here else f" {shlex.quote(folder)}"))
