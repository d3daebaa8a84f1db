"""Turn a job's exceptions and warnings into problems, at the line that the author wrote."""

import inspect
import linecache
import logging
import os
import sys
import traceback
import warnings
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Literal

from msgspec import structs

from polycop.diagnostics import Mistake, Place, Problem, environment_problem
from polycop.workers.job import compat
from polycop.workers.job.libraries import course_path, is_installed

#: The course's root. Course code may change the working folder.
_ROOT = Path.cwd()
_NOT_CONVERGED = {"ConvergenceWarning", "FitFailedWarning"}
_MAX_WARNINGS = 5
_HINT = "change the code so that it does not warn"
#: The names that pip knows, where they differ from the module's.
_DISTRIBUTIONS = {
    "Bio": "biopython",
    "Crypto": "pycryptodome",
    "OpenSSL": "pyopenssl",
    "PIL": "pillow",
    "bs4": "beautifulsoup4",
    "cv2": "opencv-python",
    "dateutil": "python-dateutil",
    "docx": "python-docx",
    "dotenv": "python-dotenv",
    "fitz": "pymupdf",
    "imblearn": "imbalanced-learn",
    "osgeo": "gdal",
    "ot": "pot",
    "pptx": "python-pptx",
    "pywt": "pywavelets",
    "serial": "pyserial",
    "skimage": "scikit-image",
    "sklearn": "scikit-learn",
    "skopt": "scikit-optimize",
    "sksurv": "scikit-survival",
    "umap": "umap-learn",
    "yaml": "pyyaml",
}
#: Where to show a problem that comes while no line of the author's is running.
_default_place: list[Place] = []


def explain(error: BaseException, advice: str = "fix that line of Python") -> tuple[Problem, ...]:
    """The problems of an exception, at the innermost line of the author's that led to it."""
    frames = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        frames.append((error.filename, error.lineno))
    places = _authors_lines(reversed(frames))
    place = places[0] if places else None
    if isinstance(error, Mistake):
        # A figure's text is laid out after its function has returned.
        drawn_by = place or next(iter(_default_place), None)
        return tuple(
            _located(one, drawn_by if one.kind == "figure text" else place)
            for one in error.problems
        )
    if os.environ.get("POLYCOP_DEBUG"):
        traceback.print_exception(error)
    kind = type(error).__name__
    message = f"{kind}: {error.msg if isinstance(error, SyntaxError) else error}".rstrip(": ")
    if isinstance(error, ImportError) and not place:
        hint = "your course is not at fault; install Polycop again, with its libraries"
        return (environment_problem(message, hint),)
    place = place or next(iter(_default_place), None)
    usual = advice if places else "check the arguments"
    if place and not places:
        usual = "this came after the function had returned: check what it draws, and its labels"
    hint = getattr(error, "hint", None) or _import_hint(error) or usual
    callers = tuple((one, "called from here") for one in dict.fromkeys(places) if one != place)
    return (Problem(message, place, hint, callers, kind=kind if place else ""),)


def _located(problem: Problem, running: Place | None) -> Problem:
    """A problem in a data file keeps its line, and names the file from the course's root."""
    if not (problem.place and running and os.path.isfile(problem.place.path)):  # noqa: PTH113
        return problem.at(running)
    file = os.path.normpath(Path.cwd() / problem.place.path)
    place = Place(course_path(file, _ROOT), problem.place.line)
    reader = () if place.path == running.path else ((running, "read here"),)
    return structs.replace(problem, place=place, related=(*problem.related, *reader))


def _import_hint(error: BaseException) -> str:
    """How to get a missing module. pandas raises another ImportError from the one that names it."""
    causes = (error, error.__cause__, error.__context__) if isinstance(error, ImportError) else ()
    name = next((one.name for one in causes if isinstance(one, ModuleNotFoundError)), None)
    if not name:
        return ""
    package = name.partition(".")[0]
    if name in ("google", "google.colab") and "colab" in "".join(traceback.format_exception(error)):
        return "google.colab exists only in Colab: remove it, and keep the data beside the lesson"
    if package == "figures" or sys.modules.get(package):
        return f"check the name: {package} has no such module"
    for file in sorted(_ROOT.glob("figures/**/*.py")):
        if file.stem == package:
            module = ".".join(file.relative_to(_ROOT).with_suffix("").parts)
            return f"import a file of the course by its full name: {module}"
    library = _DISTRIBUTIONS.get(package, package)
    return (
        f"if the name is right, run: python -m pip install {library}; "
        f"then add {library} to requirements.txt, so that CI installs it too"
    )


def text_mistake(message: str, text: str, hint: str) -> Mistake:
    """For a figure's text. It is shown at the label that holds the text, or else at the plot."""
    return Mistake(Problem(message, hint=hint, kind="figure text", subject=text))


def current_place() -> Place | None:
    """The innermost line of the author's that is now running."""
    stack = traceback.walk_stack(compat.frame_at())
    places = _authors_lines((frame.f_code.co_filename, line) for frame, line in stack)
    return places[0] if places else None


def definition_of(function: Callable[..., Any]) -> Place | None:
    """The line that defines a function, if the author wrote it."""
    code = getattr(inspect.unwrap(function), "__code__", None)
    if not code:
        return None
    lines = linecache.getlines(code.co_filename)
    # A function's first line is that of its first decorator.
    numbers = range(code.co_firstlineno, len(lines) + 1) if code.co_name != "<lambda>" else ()
    found = (number for number in numbers if lines[number - 1].lstrip().startswith("def "))
    return next(iter(_authors_lines([(code.co_filename, next(found, code.co_firstlineno))])), None)


def locate_warnings_at(function: Callable[..., Any]) -> None:
    """Show at this function's definition the warnings and exceptions that have no line."""
    _default_place[:] = filter(None, [definition_of(function)])


def report_warnings(report: Callable[[Problem], None], strict: bool) -> None:
    """For the rest of this process. With `strict`, any warning but a deprecation is an error.

    The job goes on, and fails afterwards: cross-validation would swallow an exception.
    """
    counts = {"error": 0, "warning": 0}

    def add(problem: Problem) -> None:
        # Without a place it comes from a library, and the author cannot fix it.
        if problem.place or problem.severity == "error":
            counts[problem.severity] += 1
            if counts[problem.severity] <= (1 if problem.severity == "error" else _MAX_WARNINGS):
                report(problem)

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if is_convergence(category):
            add(not_converged(message, category, "error"))
        elif not issubclass(category, ResourceWarning | ImportWarning):
            add(_as_problem(f"{category.__name__}: {_one_line(message)}", category, strict))

    logging.getLogger("matplotlib").addHandler(_LogHandler(add))
    warnings.simplefilter("default")
    # matplotlib says this of plt.show() on a desktop, but not on a server.
    warnings.filterwarnings("ignore", r"\w+ is non-interactive, and thus cannot be shown")
    warnings.showwarning = show


def is_convergence(category: type) -> bool:
    return any(parent.__name__ in _NOT_CONVERGED for parent in category.__mro__)


def not_converged(
    message: object, category: type, severity: Literal["error", "warning"]
) -> Problem:
    kind, hint = category.__name__, "scale the features, raise max_iter or change the solver"
    text = f"{kind}: {_one_line(message)}"
    return Problem(text, current_place(), hint, severity=severity, kind=kind)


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
