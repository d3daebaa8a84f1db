"""polycop publish"""

import os
from pathlib import Path

import click

from polycop.commands.console import session_of
from polycop.commands.options import COURSE, FORMAT
from polycop.pipeline.build import Selection, build
from polycop.pipeline.formats import FORMATS
from polycop.repository.site_branch import BRANCH, push_site


@click.command()
@click.argument("repository")
@COURSE
@click.option(
    "--format",
    "formats",
    type=FORMAT,
    multiple=True,
    default=FORMATS,
    help="What to build first; may be repeated. The default is every format.",
)
def command(repository: str, course: Path, formats: tuple[str, ...]) -> None:
    """Build the students' site in DIR, and push it to the gh-pages branch of REPOSITORY."""
    if Path(repository).exists():
        repository = os.path.realpath(repository)
    # The session keeps another build, perhaps of another day, from changing the site meanwhile.
    with session_of(course, exclusive=True) as session:
        build(session, Selection(formats, is_public=True))
        is_new = push_site((course / "build" / "site").resolve(), repository)
    click.echo(f"Published the site on {BRANCH}." if is_new else "The site is already published.")
