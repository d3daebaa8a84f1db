"""A report as the files of a course: a temporary one, or the user's own."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.resources import SHIPPED

LESSON, TOPIC, FILES = (SHIPPED / "report" / name for name in ("lesson", "topic", "files"))
#: Reports ejected at format 1 keep their own topic, `report`, in the same course.
TOPIC_NAME = "data_report"
#: Where the lesson looks for the table's name and the user's options.
OPTIONS = "content/data/report.json"
NEW_ROWS = "new"


def _sources(table: str, options: Mapping[str, Any], name: str, folder: str) -> dict[str, bytes]:
    """The report as files of a course, but for the table."""
    settings = f"content/data/{name}.json"
    return {
        settings: as_json({"file": table, **dict(sorted(options.items()))}),
        **_topic(TOPIC, TOPIC_NAME),
        **{
            f"content/{folder}/{p.name}": p.read_bytes().replace(
                OPTIONS.encode(), settings.encode()
            )
            for p in LESSON.iterdir()
        },
    }


def _topic(folder: Path, name: str) -> dict[str, bytes]:
    return {f"figures/{name}/{p.name}": p.read_bytes() for p in folder.iterdir() if p.is_file()}


@contextmanager
def temporary_course(
    file: Path, options: Mapping[str, Any], codes: list[str], new_rows: Path | None
) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="polycop-report-") as folder:
        root = Path(folder).resolve()
        # The analysis bounds its own work, so a slow machine need not be stopped.
        course = f"languages = {codes}\ntime_limit = 3600\n".encode()
        table = f"content/data/{file.name}"
        tables = {table: file} | ({f"{NEW_ROWS}/{new_rows.name}": new_rows} if new_rows else {})
        _write(root, {name: path.read_bytes() for name, path in tables.items()})
        _write(root, _sources(table, {**options, "format": 2}, "report", "report"))
        _write(root, _topic(FILES, "report_files") | {"content/course.toml": course})
        try:
            yield root
        except Mistake as error:
            raise Mistake(*(_in_own_file(problem, tables) for problem in error.problems)) from None


def _in_own_file(problem: Problem, tables: Mapping[str, Path]) -> Problem:
    """The user has never heard of the temporary course."""
    place = problem.place
    if place and place.path in tables:
        return Problem(problem.message, Place(str(tables[place.path]), place.line), problem.hint)
    if place and place.path.endswith("/experiments.py"):
        return Problem(problem.message, hint=problem.hint)
    return problem


def eject_into(course: Path, file: Path, table: str, options: Mapping[str, Any]) -> Path:
    """`table` is the CSV text of the columns in use, and `options` read it."""
    from polycop.read.load.course import lesson_name, next_folder

    lessons = [path.name for path in (course / "content").iterdir() if path.is_dir()]
    words = re.findall(r"[^\W_]+", f"report {file.stem[:30]} {options['target'][:30]}".lower())
    name = "-".join(words)
    if taken := [one for one in lessons if lesson_name(one) == name]:
        message = f"the course already has this report, in {course / 'content' / taken[0]}"
        raise mistake(message, hint=f"edit content/data/{name}.json, or remove the lesson")
    folder = next_folder(name, lessons)
    copy = f"content/data/{name}.csv"
    files = {copy: table.encode()} | _sources(copy, options, name, folder)
    experiments = course / "figures" / TOPIC_NAME / "experiments.py"
    if experiments.is_file() and b"polycop.analysis" in experiments.read_bytes():
        # An earlier report brought the topic, and its author may have edited it since.
        files = {path: data for path, data in files.items() if not path.startswith("figures/")}
    for path, data in files.items():
        if (course / path).is_symlink() or (
            (course / path).exists() and (course / path).read_bytes() != data
        ):
            message = "this file is in the way, and Polycop will not overwrite it"
            raise mistake(message, Place(str(course / path)), "rename it, or rename the table")
    _write(course, {path: data for path, data in files.items() if not (course / path).exists()})
    return course / "content" / folder


def _write(root: Path, files: Mapping[str, bytes]) -> None:
    for path, data in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(data)


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"
