"""Arguments and options that several commands take."""

from pathlib import Path

import click

from polycop.pipeline.formats import FORMATS

FORMAT = click.Choice(FORMATS)
COURSE = click.argument(
    "course",
    metavar="[DIR]",
    default=".",
    type=click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path),
)
VERBOSE = click.option("-v", "--verbose", is_flag=True, help="Say what runs again, and why.")
