"""polycop new"""

from pathlib import Path

import click

from polycop import versions as libraries
from polycop.diagnostics import Mistake, Place, Problem
from polycop.repository import scaffold
from polycop.repository.git import write_files
from polycop.resources import SHIPPED


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--full", is_flag=True, help="Copy the whole shipped course, not a single lesson.")
def command(folder: Path, full: bool) -> None:
    """Start a course in DIR, ready to build and to publish."""
    libraries.check_versions()
    frame = scaffold.frame_files()
    files = scaffold.course_files(SHIPPED if full else SHIPPED / "starter") | frame
    files[scaffold.ORIGINAL] = scaffold.archived(files if full else frame)
    if taken := [name for name in files if (folder / name).exists()]:
        hint = "choose a new or empty folder"
        raise Mistake(
            *(Problem("this file exists", Place(str(folder / n)), hint) for n in taken[:5])
        )
    write_files(folder, files)
    click.echo(f"Started a course in {folder}. To see it:\n  polycop serve {folder}")
    if "file:" in scaffold.installed_from():
        click.echo("To publish from CI, first put Polycop's git address in requirements.txt.")
