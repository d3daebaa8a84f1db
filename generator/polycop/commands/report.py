"""polycop report"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from polycop.diagnostics import mistake
from polycop.report.course import LESSON, eject_into, temporary_course
from polycop.report.results import compute, start
from polycop.tables.limits import check_file

LANGUAGES = sorted(path.stem for path in LESSON.glob("*.md"))
TABLE = click.Path(exists=True, dir_okay=False, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
TASKS = ("regression", "classification", "binary", "multiclass")


def _repeated(
    name: str, metavar: str, text: str, **more: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(name, metavar=metavar, multiple=True, help=f"{text} Repeatable.", **more)


@click.command()
@click.argument("file", type=TABLE)
@click.option("--target", metavar="COLUMN", required=True, help="The column to predict.")
@_repeated("--lang", "L", f"{', '.join(LANGUAGES)}; all by default.", type=click.Choice(LANGUAGES))
@click.option("--out", metavar="DIR", type=FOLDER, help="The default is NAME-report.")
@click.option("--eject", metavar="COURSE", type=FOLDER, help="Add it to a course, as a lesson.")
@click.option("--task", type=click.Choice(TASKS), help="Overrule the choice made from the target.")
@click.option("--positive", metavar="CLASS", help="Which of two classes is the positive one.")
@_repeated("--columns", "COLUMN", "Use only these features.")
@_repeated("--drop", "COLUMN", "Leave this column out.")
@_repeated("--categorical", "COLUMN", "Read this column as categories.")
@click.option("--group", metavar="COLUMN", help="Rows that share its value are related; or none.")
@click.option("--time", metavar="COLUMN", help="The rows are a series in its order; or none.")
@_repeated("--log", "COLUMN", "Use this column's logarithm; or none.")
@click.option("--predict", metavar="FILE", type=TABLE, help="New rows, for predictions.csv.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252 or cp1251. The default is UTF-8.")
@click.option("--separator", metavar="SIGN", help="What separates cells: a character, or tab.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2027.")
@click.option("--header-row", metavar="N", type=click.IntRange(1), help="The row of names.")
@_repeated("--skip-rows", "N", "A row that is not data.", type=click.IntRange(1))
@_repeated("--keep-rows", "N", "A row that only looks like a summary.", type=click.IntRange(1))
@_repeated("--missing", "TEXT", "A word or a number that means no value.")
@click.option("--keep-case", is_flag=True, help="Keep categories that differ by case apart.")
def command(
    file: Path,
    lang: Sequence[str],
    out: Path | None,
    eject: Path | None,
    predict: Path | None,
    **options: Any,
) -> None:
    """Analyse the table in FILE (CSV, TSV, xlsx or ods), and write a report on it."""
    from polycop.commands.console import session_of
    from polycop.pipeline.publish import write_into, written_in
    from polycop.pipeline.standalone import make_alone

    for table in filter(None, (file, predict)):
        check_file(table)
    if eject and not (eject / "content" / "course.toml").is_file():
        raise mistake(f"{eject} is not a course", hint=f"start one with: polycop new {eject}")
    options = {name: value for name, value in options.items() if value or value == ""}
    if predict or not eject:
        out = out or Path(f"{file.stem}-report")
    # The languages link to each other, so those already in the folder are written again.
    earlier = written_in(out) if out else set()
    codes = [
        *dict.fromkeys(
            [*(lang or LANGUAGES), *(c for c in LANGUAGES if f"{c}/report.pdf" in earlier)]
        )
    ]
    with temporary_course(file, options, codes, predict) as root, session_of(root) as session:
        if out:
            files, influential = compute(session, file, predict)
            if listed := ", ".join(map(str, influential[:20])):
                message = f"{file}: check these rows, which weigh heavily on the fit: {listed}"
                click.echo(message, err=True)
            kept = _still_true(out, files["results.json"])
            write_into(out, kept | files | make_alone(session, "report", codes, "report.pdf"))
            pages = [f"{code}/{name}" for code in codes for name in ("index.html", "report.pdf")]
            click.echo("\n".join(str(out / name) for name in ["index.html", *pages, *files]))
        if eject:
            lesson = eject_into(eject, file, **start(session, "report_files.used_columns")())
            click.echo(f"{lesson}: edit it, then run polycop build {eject}")


def _still_true(out: Path, results: bytes) -> dict[str, bytes]:
    """The predictions of an earlier report with the same results."""
    from polycop.pipeline.publish import written_in

    ours = {name for name in written_in(out) if (out / name).is_file()}
    if (
        ours >= {"results.json", "predictions.csv"}
        and (out / "results.json").read_bytes() == results
    ):
        return {"predictions.csv": (out / "predictions.csv").read_bytes()}
    return {}
