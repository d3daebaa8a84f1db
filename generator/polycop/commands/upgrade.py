"""polycop upgrade"""

from pathlib import Path

import click

from polycop import versions as libraries
from polycop.commands.options import COURSE
from polycop.diagnostics import Mistake, Place, Problem
from polycop.repository.upgrade import upgrade


@click.command()
@COURSE
@click.option(
    "--original",
    metavar="FOLDER",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An unedited copy of what the course started as, if it has no record of that.",
)
def command(course: Path, original: Path | None) -> None:
    """Merge this release's lessons, CI jobs and pinned libraries into the course in DIR."""
    libraries.check_versions()
    done = upgrade(course, original)
    if not done.changed:
        click.echo("The course already has everything in this release.")
        return
    click.echo(f"Files changed: {len(done.changed)}. Nothing is committed yet.")
    if done.new_lessons:
        click.echo(f"New, and published unless you leave them out: {', '.join(done.new_lessons)}.")
    click.echo("To read the changes: git diff HEAD. To undo them: git reset --merge.")
    click.echo("Then run polycop translations and polycop check, and commit.")
    if done.conflicts:
        error = Mistake(*(_conflict(course, name) for name in done.conflicts))
        error.root = course
        raise error


def _conflict(course: Path, name: str) -> Problem:
    lines = (course / name).read_bytes().splitlines()
    for rank, line in enumerate(lines, 1):
        if line.startswith(b"<<<<<<< "):
            hint = "keep what you want between <<<<<<< and >>>>>>>, then run: git add FILE"
            return Problem("you and this release both changed these lines", Place(name, rank), hint)
    hint = "your file is still here; keep it with git add FILE, or remove it with git rm FILE"
    return Problem(
        "you changed this file, which this release replaces or removes", Place(name), hint
    )
