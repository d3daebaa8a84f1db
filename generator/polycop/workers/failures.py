"""Problems of a job as a whole, for which no traceback gives a line."""

import re
from pathlib import Path

from polycop.diagnostics import Place, Problem
from polycop.workers.messages import Job


def crash(job: Job, root: Path, status: int | None) -> Problem:
    hint = "it may have run out of memory, or crashed in a compiled library"
    return _failure(job, root, "crash", f"ended its process (status {status})", hint)


def timeout(job: Job, root: Path, seconds: float) -> Problem:
    hint = "look for an endless loop, or raise time_limit in content/course.toml"
    return _failure(job, root, "timeout", f"was stopped after {seconds:g} s", hint)


def irreproducible(job: Job, root: Path) -> Problem:
    hint = (
        "seed every random generator with a fixed number, and do not return the time of day;"
        " to measure a duration, use time.perf_counter()"
    )
    return _failure(job, root, "irreproducible", "gave another result on a second run", hint)


def _failure(job: Job, root: Path, kind: str, what: str, hint: str) -> Problem:
    place = _definition(job, root)
    return Problem(f"{job.label} {what}", place, hint, kind=kind if place else "")


def _definition(job: Job, root: Path) -> Place | None:
    """The line that defines the job's function, or the first of its file. No code is imported."""
    if not job.source:
        return None
    try:
        lines = (root / job.source).read_text("utf-8-sig", errors="replace").split("\n")
    except (OSError, ValueError):
        return None
    name = re.escape(job.source_function)
    header = re.compile(rf"def\s+{name}\s*\(|{name}\s*=")
    found = (number for number, line in enumerate(lines, 1) if header.match(line))
    # As in Python, the last definition counts.
    return Place(job.source, max(found, default=1))
