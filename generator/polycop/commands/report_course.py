"""A report as the files of a course: a temporary one, or the user's own."""

import re
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.resources import SHIPPED

if TYPE_CHECKING:
    from polycop.pipeline.session import Session

LESSON, TOPIC = SHIPPED / "report" / "lesson", SHIPPED / "report" / "topic"
#: Where the lesson looks for the table's name and the user's options.
OPTIONS = "content/data/report.json"


def _sources(file: Path, options: Mapping[str, Any], name: str, folder: str) -> dict[str, bytes]:
    """The report as files of a course."""
    table, settings = f"content/data/{file.name}", f"content/data/{name}.json"
    return {
        table: file.read_bytes(),
        settings: as_json({"file": table, **dict(sorted(options.items()))}),
        **{f"figures/report/{p.name}": p.read_bytes() for p in TOPIC.iterdir() if p.is_file()},
        **{
            f"content/{folder}/{p.name}": p.read_bytes().replace(
                OPTIONS.encode(), settings.encode()
            )
            for p in LESSON.iterdir()
        },
    }


@contextmanager
def temporary_course(
    file: Path, options: Mapping[str, Any], codes: list[str]
) -> Iterator["Session"]:
    from polycop.commands.console import session_of

    with tempfile.TemporaryDirectory(prefix="polycop-report-") as folder:
        root = Path(folder).resolve()
        # The analysis bounds its own work, so a slow machine need not be stopped.
        course = f"languages = {codes}\ntime_limit = 3600\n".encode()
        _write(root, _sources(file, options, "report", "report") | {"content/course.toml": course})
        try:
            with session_of(root) as session:
                yield session
        except Mistake as error:
            raise Mistake(*(_in_own_file(problem, file) for problem in error.problems)) from None


def _in_own_file(problem: Problem, file: Path) -> Problem:
    """The user has never heard of the temporary course."""
    place = problem.place
    if place and place.path == f"content/data/{file.name}":
        return Problem(problem.message, Place(str(file), place.line), problem.hint)
    if place and place.path == "figures/report/experiments.py":
        return Problem(problem.message, hint=problem.hint)
    return problem


def eject_into(course: Path, file: Path, options: Mapping[str, Any]) -> Path:
    from polycop.read.load.course import lesson_name, next_folder

    lessons = [path.name for path in (course / "content").iterdir() if path.is_dir()]
    words = re.findall(r"[^\W_]+", f"report {file.stem[:30]} {options['target'][:30]}".lower())
    name = "-".join(words)
    if taken := [one for one in lessons if lesson_name(one) == name]:
        message = f"the course already has this report, in {course / 'content' / taken[0]}"
        raise mistake(message, hint=f"edit content/data/{name}.json, or remove the lesson")
    folder = next_folder(name, lessons)
    files = _sources(file, options, name, folder)
    experiments = course / "figures" / "report" / "experiments.py"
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
