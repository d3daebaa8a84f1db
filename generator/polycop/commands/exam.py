"""polycop exam"""

import os
from pathlib import Path

import click

from polycop.commands.console import Progress
from polycop.commands.private_output import refuse_published
from polycop.diagnostics import Mistake, mistake
from polycop.exams import folders, making
from polycop.exams.definition import FOLDER
from polycop.pipeline.build import Selection, checked
from polycop.pipeline.session import Session
from polycop.read.load.course import SETTINGS
from polycop.workers.pool import Pool

MAX_VARIANTS = 999


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(1, MAX_VARIANTS),
    required=True,
    help="How many different papers.",
)
@click.option(
    "--seed",
    metavar="S",
    type=click.IntRange(0, 10**15),
    default=1,
    help="Another seed gives other papers. The default is 1.",
)
@click.option(
    "--out",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="The default is build/exams/<name>.",
)
@click.option("--lang", "languages", metavar="L", multiple=True, help="Only this language.")
def command(
    file: Path, variants: int, seed: int, out: Path | None, languages: tuple[str, ...]
) -> None:
    """Make individual papers of the exam in FILE, with their keys and Moodle questions."""
    file = file.parent.resolve() / file.name
    root = next((folder for folder in file.parents if (folder / SETTINGS).is_file()), None)
    if root is None:
        raise mistake(f"{file} is not in a course", hint=f"move it to a course's {FOLDER}/")
    usual = root / "build" / "exams" / file.stem
    out, register = out or usual, usual.with_name(f".{file.stem}.codes")
    try:
        with Progress(root) as progress, Pool(root) as pool:
            course = Session(root, pool, progress).course
            checked(Selection(languages=languages), course)
            langs = [lang for lang in course.languages if lang in languages or not languages]
            for lang in langs:
                refuse_published(out / lang, root, "choose an --out that students cannot read")
            path = file.relative_to(root).as_posix()
            known = folders.known_variants([out, usual], register)
            record, made = making.make(
                lambda: Session(root, pool, progress), path, langs, seed, variants, known
            )
        for note in folders.write({out / lang: files for lang, files in made.items()}, record):
            click.echo(note)
        folders.register_codes(register, record)
    except Mistake as error:
        error.root = root
        raise
    count = f"{variants} variants" if variants > 1 else "1 variant"
    click.echo(f"{os.path.relpath(out)}: {count} of seed {seed}, in {', '.join(langs)}.")
