"""Turn a job's exceptions and warnings into problems, at the line that the author wrote."""

import inspect
import logging
import os
import traceback
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from msgspec import structs

from polycop.diagnostics import Mistake, Place, Problem
from polycop.workers.job import compat
from polycop.workers.job.libraries import course_path, is_installed

#: The course's root. Course code may change the working folder.
_ROOT = Path.cwd()
_NOT_CONVERGED = {"ConvergenceWarning", "FitFailedWarning"}
_MAX_WARNINGS = 5
_HINT = "change the code so that it does not warn"
#: Where to show a warning that comes while no line of the author's is running.
_default_place: list[Place] = []


def explain(error: BaseException) -> tuple[Problem, ...]:
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    places = _authors_lines(reversed(frames))
    place = places[0] if places else None
    if isinstance(error, Mistake):
        return tuple(structs.replace(one, place=one.place or place) for one in error.problems)
    cause = error.msg if isinstance(error, SyntaxError) else str(error)
    hint = getattr(error, "hint", "fix that line of Python" if place else "check the arguments")
    if os.environ.get("POLYCOP_DEBUG"):
        traceback.print_exception(error)
    callers = tuple((caller, "called from here") for caller in dict.fromkeys(places[1:4]))
    return (Problem(f"{type(error).__name__}: {cause}".rstrip(": "), place, hint, callers),)


def current_place() -> Place | None:
    """The innermost line of the author's that is now running."""
    stack = traceback.walk_stack(compat.frame_at())
    places = _authors_lines((frame.f_code.co_filename, line) for frame, line in stack)
    return places[0] if places else None


def locate_warnings_at(function: Callable[..., Any]) -> None:
    """Show at this function's definition the warnings that have no line of their own."""
    if code := getattr(inspect.unwrap(function), "__code__", None):
        _default_place[:] = _authors_lines([(code.co_filename, code.co_firstlineno)])


def report_warnings(report: Callable[[Problem], None], strict: bool) -> None:
    """For the rest of this process. With `strict`, any warning but a deprecation is an error.

    The job goes on, and fails afterwards: cross-validation would swallow an exception.
    """
    counts = {"error": 0, "warning": 0}

    def add(problem: Problem) -> None:
        # Without a place it is a library's own affair, which the author cannot mend.
        if problem.place or problem.severity == "error":
            counts[problem.severity] += 1
            if counts[problem.severity] <= (1 if problem.severity == "error" else _MAX_WARNINGS):
                report(problem)

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if not issubclass(category, ResourceWarning | ImportWarning):
            add(_as_problem(f"{category.__name__}: {_one_line(message)}", category, strict))

    logging.getLogger("matplotlib").addHandler(_LogHandler(add))
    warnings.simplefilter("default")
    # matplotlib says this of plt.show() on a desktop, but not on a server.
    warnings.filterwarnings("ignore", r"\w+ is non-interactive, and thus cannot be shown")
    warnings.showwarning = show


class _LogHandler(logging.Handler):
    """matplotlib logs some of its warnings, which Python would print with no file and no line."""

    def __init__(self, report: Callable[[Problem], None]) -> None:
        super().__init__(logging.WARNING)
        self._report = report
        # A message may be logged at each layout and draw.
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (text := f"matplotlib: {_one_line(record.getMessage())}") not in self._seen:
            self._seen.add(text)
            self._report(Problem(text, _warning_place(), _HINT, severity="warning"))


def _one_line(message: object) -> str:
    return " ".join(str(message).split())[:300]


def _warning_place() -> Place | None:
    return current_place() or next(iter(_default_place), None)


def _as_problem(text: str, category: type[Warning], strict: bool) -> Problem:
    names, place = {parent.__name__ for parent in category.__mro__}, current_place()
    if names & _NOT_CONVERGED:
        return Problem(text, place, "scale the features, raise max_iter or change the solver")
    if "FutureWarning" in names or any("Deprecat" in name for name in names):
        hint = "this still works, but a later version of the library may refuse it"
        return Problem(text, place, hint, severity="warning")
    return Problem(text, _warning_place(), _HINT, severity="error" if strict else "warning")


def _authors_lines(frames: Iterable[tuple[str, int | None]]) -> list[Place]:
    return [
        Place(course_path(file, _ROOT), line)
        for file, line in frames
        if line and Path(file).is_absolute() and not is_installed(file)
    ]
