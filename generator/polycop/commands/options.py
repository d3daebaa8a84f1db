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
AS_OF = click.option(
    "--as-of",
    metavar="DATE",
    type=click.DateTime(["%Y-%m-%d"]),
    callback=lambda context, option, moment: moment and moment.date(),
    help="Follow the schedule as on this day, such as 2027-02-01.",
)
PUBLIC = click.option(
    "--public", is_flag=True, help="Only what students have: not what is private or not out yet."
)
VERBOSE = click.option("-v", "--verbose", is_flag=True, help="Say what runs again, and why.")
