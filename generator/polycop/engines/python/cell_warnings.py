"""Show the warnings of cells as Jupyter does, and tell the author of each fit that failed."""

import warnings
from collections.abc import Callable
from typing import Any

from polycop.diagnostics import Problem
from polycop.engines.python.terminal import clean
from polycop.engines.python.transcript import Transcript
from polycop.workers.job import diagnostics
from polycop.workers.job.libraries import calling_package

#: Python's own filters, which the job has replaced.
_QUIET = (DeprecationWarning, PendingDeprecationWarning, ImportWarning, ResourceWarning)


class _ByName(type):
    def __subclasscheck__(cls, subclass: type) -> bool:
        return diagnostics.is_convergence(subclass)


class _NotConverged(Warning, metaclass=_ByName):
    """In a filter, stands for the convergence warning of any library."""


def show_warnings(transcript: Transcript, report: Callable[[Problem], None]) -> None:
    """For the rest of this process."""
    add_filter = warnings.filterwarnings
    warnings.resetwarnings()
    for category in _QUIET:
        add_filter("ignore", category=category)
    add_filter("default", category=DeprecationWarning, module=r"__main__\Z")

    reported: set[object] = set()

    def show(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if "is non-interactive, and thus" in str(message):
            return
        if diagnostics.is_convergence(category):
            problem = diagnostics.not_converged(message, category, "warning")
            if problem.key not in reported:
                reported.add(problem.key)
                report(problem)
            if _is_ignored(str(message), category):
                return
        text = clean(f"{category.__name__}: {message}").rstrip()
        transcript.warn(text)

    def sparing_convergence(original: Callable[..., None]) -> Callable[..., None]:
        def add(action: str, *arguments: Any, **options: Any) -> None:
            original(action, *arguments, **options)
            # A library that hides a warning of its own knows why.
            if action == "ignore" and not calling_package("polycop", "warnings"):
                add_filter("default", category=_NotConverged)

        return add

    warnings.showwarning = show
    warnings.filterwarnings = sparing_convergence(warnings.filterwarnings)
    warnings.simplefilter = sparing_convergence(warnings.simplefilter)


def _is_ignored(message: str, category: type[Warning]) -> bool:
    for action, pattern, kind, *_ in warnings.filters:
        is_match = issubclass(category, kind) and (pattern is None or pattern.match(message))
        if is_match and kind is not _NotConverged:
            return action == "ignore"
    return False
