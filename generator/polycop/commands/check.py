"""polycop check"""

from datetime import date
from pathlib import Path

import click

from polycop.checks.course import Check
from polycop.commands.console import session_of, show_moves
from polycop.commands.options import AS_OF, COURSE, FORMAT, PUBLIC, VERBOSE


@click.command()
@COURSE
@click.option("--twice", is_flag=True, help="Run experiments again, and compare their results.")
@click.option(
    "--format",
    "formats",
    type=FORMAT,
    multiple=True,
    default=("pdf",),
    help="What to try besides the pages; may be repeated. The default is pdf.",
)
@PUBLIC
@AS_OF
@VERBOSE
def command(
    course: Path,
    twice: bool,
    formats: tuple[str, ...],
    public: bool,
    as_of: date | None,
    verbose: bool,
) -> None:
    """Find every problem of the course in DIR, and list the numbers that moved.

    It looks for build errors, translation problems, dead links, missing text alternatives, and
    words that mix alphabets. It writes to the cache only.
    """
    with session_of(course, verbose, as_of=as_of) as session:
        check = Check(session, public)
        check.run(formats, twice)
        show_moves(check.moves(), course)
        check.diagnostics.raise_errors()
    click.echo("No problem found.")
