"""polycop build"""

import os
import time
from datetime import date
from pathlib import Path

import click

from polycop.cache import up_to_date
from polycop.commands.options import AS_OF, COURSE, FORMAT, PUBLIC, VERBOSE
from polycop.pipeline.formats import output_folder


@click.command()
@COURSE
@click.option("--lang", "languages", metavar="L", multiple=True, help="Only this language.")
@click.option("--lesson", "lessons", metavar="NAME", multiple=True, help="Only this lesson.")
@click.option(
    "--format",
    "formats",
    type=FORMAT,
    multiple=True,
    default=("html", "pdf"),
    help="What to build; may be repeated. The default is html and pdf.",
)
@PUBLIC
@AS_OF
@VERBOSE
def command(
    course: Path,
    languages: tuple[str, ...],
    lessons: tuple[str, ...],
    formats: tuple[str, ...],
    public: bool,
    as_of: date | None,
    verbose: bool,
) -> None:
    """Build the course in DIR: build/site for students, build/instructor with solutions.

    With --as-of, both go to build/as-of, which is never published.
    """
    start, asked = time.monotonic(), (formats, languages, lessons, public)
    site = os.path.relpath(course / output_folder(as_of is not None) / "site")
    if up_to_date.is_up_to_date(course, (asked, as_of)):
        click.echo(f"{site} is up to date.")
        return

    from polycop.commands.console import session_of, show_moves
    from polycop.pipeline.build import Selection, build

    with session_of(course, verbose, exclusive=True, as_of=as_of) as session:
        outcome = build(session, Selection(*asked))
        up_to_date.remember(course, (asked, as_of), outcome.dependencies)
    show_moves(outcome.moved, course, limit=None if verbose else 12)
    if outcome.dropped:
        kinds = " ".join(sorted({f"--format {target.format}" for target in outcome.dropped}))
        click.echo(f"Removed {len(outcome.dropped)} outdated files; {kinds} makes them again.")
    done = f"{len(outcome.made)} built, {len(outcome.current)} up to date"
    click.echo(f"{site}: {done}, in {time.monotonic() - start:.1f} s.")
