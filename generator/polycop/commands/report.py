"""polycop report"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from polycop.commands.report_course import LESSON, OPTIONS, as_json, eject_into, temporary_course
from polycop.diagnostics import mistake
from polycop.results import values
from polycop.results.runs import RunRequest
from polycop.tables.limits import check_file

if TYPE_CHECKING:
    from polycop.pipeline.session import Session

LANGUAGES = sorted(path.stem for path in LESSON.glob("*.md"))
FOLDER = click.Path(file_okay=False, path_type=Path)
TASKS = ("regression", "classification", "binary", "multiclass")


def _repeated(
    name: str, metavar: str, text: str, **more: Any
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    return click.option(name, metavar=metavar, multiple=True, help=f"{text} Repeatable.", **more)


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--target", metavar="COLUMN", required=True, help="The column to predict.")
@_repeated("--lang", "L", f"{', '.join(LANGUAGES)}; all by default.", type=click.Choice(LANGUAGES))
@click.option("--out", metavar="DIR", type=FOLDER, help="The default is NAME-report.")
@click.option("--eject", metavar="COURSE", type=FOLDER, help="Add it to a course, as a lesson.")
@click.option("--task", type=click.Choice(TASKS), help="Overrule the choice made from the target.")
@click.option("--positive", metavar="CLASS", help="Which of two classes is the positive one.")
@_repeated("--columns", "COLUMN", "Use only these features.")
@_repeated("--drop", "COLUMN", "Leave this column out.")
@_repeated("--categorical", "COLUMN", "Read this column as categories.")
@click.option("--sheet", metavar="NAME", help="The sheet of a workbook.")
@click.option("--encoding", metavar="NAME", help="Such as cp1252 or cp1251. The default is UTF-8.")
@click.option("--separator", metavar="SIGN", help="What separates cells: a character, or tab.")
@click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark.")
@click.option("--dates", type=click.Choice(["day-first", "month-first"]), help="For 01/02/2027.")
@click.option("--header-row", metavar="N", type=click.IntRange(1), help="The row of names.")
@_repeated("--skip-rows", "N", "A row that is not data.", type=click.IntRange(1))
@_repeated("--missing", "TEXT", "A word or a number that means no value.")
@click.option("--keep-case", is_flag=True, help="Keep categories that differ by case apart.")
def command(
    file: Path, lang: Sequence[str], out: Path | None, eject: Path | None, **options: Any
) -> None:
    """Analyse the table in FILE (CSV, TSV, xlsx or ods), and write a report on it."""
    from polycop.pipeline.publish import write_into
    from polycop.pipeline.standalone import make_alone

    check_file(file)
    if eject and not (eject / "content" / "course.toml").is_file():
        raise mistake(f"{eject} is not a course", hint=f"start one with: polycop new {eject}")
    options = {name: value for name, value in options.items() if value or value == ""}
    codes = list(dict.fromkeys(lang)) or LANGUAGES
    with temporary_course(file, options, codes) as session:
        if eject and not out:
            _start(session, "data", settings=OPTIONS)()
        else:
            out = out or Path(f"{file.stem}-report")
            results = _results(session)
            files = make_alone(session, "report", codes, "report.pdf") | {"results.json": results}
            write_into(out, _still_true(out, results) | files)
            written = [f"{code}/{name}" for code in codes for name in ("index.html", "report.pdf")]
            click.echo("\n".join(str(out / name) for name in [*written, "results.json"]))
    if eject:
        click.echo(f"{eject_into(eject, file, options)}: edit it, then run polycop build {eject}")


def _start(session: "Session", experiment: str, **parameters: Any) -> Any:
    from polycop.pipeline.work import Work

    call = values.encode(dict(sorted(parameters.items())))
    pending = Work(session).run(RunRequest(f"report.{experiment}", (call,)))
    return lambda: values.decode_arguments(pending()[0])


def _results(session: "Session") -> bytes:
    """Every number of the report. The lesson makes the same runs, and finds them done."""
    scores = [_start(session, "scores", settings=OPTIONS, kernels=k) for k in (False, True)]
    learning, paths, fit, data = (
        _start(session, name, settings=OPTIONS) for name in ("learning", "paths", "fit", "data")
    )
    comparison = _start(session, "compare", parts=[part() for part in scores])
    details = fit()
    return as_json(
        data()
        | {"coefficients": details.pop("coefficients"), "fit": details}
        | {"comparison": comparison(), "paths": paths(), "learning": learning()}
    )


def _still_true(out: Path, results: bytes) -> dict[str, bytes]:
    """The files of an earlier report with the same results: adding a language keeps them."""
    from polycop.pipeline.publish import written_in

    ours = [name for name in written_in(out) if (out / name).is_file()]
    if "results.json" not in ours or (out / "results.json").read_bytes() != results:
        return {}
    return {name: (out / name).read_bytes() for name in ours}
