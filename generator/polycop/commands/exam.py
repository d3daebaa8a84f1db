"""polycop exam"""

import os
from pathlib import Path

import click

from polycop.commands.console import Progress
from polycop.commands.private_output import refuse_published
from polycop.diagnostics import Diagnostics, Mistake, mistake
from polycop.document.exam import Student
from polycop.exams import folders, making
from polycop.exams.definition import FOLDER
from polycop.exams.seating import seated
from polycop.exams.students import read_students
from polycop.pipeline.build import Selection, checked
from polycop.pipeline.session import Session
from polycop.read.load.course import SETTINGS
from polycop.tables.options import Reading
from polycop.workers.pool import Pool

MAX_VARIANTS = 999


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option(
    "--variants",
    metavar="N",
    type=click.IntRange(1, MAX_VARIANTS),
    help="How many different papers. With --students, the default is one each.",
)
@click.option(
    "--students",
    metavar="LIST",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The class list, as CSV or a workbook: gives named papers and a marking sheet.",
)
@click.option("--sheet", metavar="NAME", help="The sheet of the list's workbook.")
@click.option("--encoding", metavar="NAME", default="utf-8", help="The list's, such as cp1252.")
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
    file: Path,
    variants: int | None,
    students: Path | None,
    sheet: str | None,
    encoding: str,
    seed: int,
    out: Path | None,
    languages: tuple[str, ...],
) -> None:
    """Make individual papers of the exam in FILE, with their keys and Moodle questions."""
    if not variants and not students:
        raise click.UsageError("Give --variants N, or --students LIST.")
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
            listed: list[Student] = []
            if students:
                reading = Reading(encoding=encoding, sheet=sheet)
                listed = read_students(students.resolve(), reading, Diagnostics(progress.warned))
            earlier = folders.known_seats([out, usual], register, seed)
            seating = seated(listed, earlier, has_spares=bool(variants))
            variants = variants or max(seat.rank for seat in seating.present)
            record, made = making.make(
                lambda: Session(root, pool, progress), path, langs, seed, variants, known, seating
            )
        for note in folders.write({out / lang: files for lang, files in made.items()}, record):
            click.echo(note)
        folders.register_codes(register, record)
    except Mistake as error:
        error.root = root
        raise
    count = f"{variants} variants" if variants > 1 else "1 variant"
    click.echo(f"{os.path.relpath(out)}: {count} of seed {seed}, in {', '.join(langs)}.")
    if listed:
        ranks = {seat.rank for seat in earlier}
        new = sum(seat.rank not in ranks for seat in seating.present)
        changes = f" ({new} new, {len(seating.absent)} no longer listed)" if earlier else ""
        click.echo(f"Students: {len(listed)}{changes}. Keep record.json: it says who has what.")
