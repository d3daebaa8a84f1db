"""What commands print, and the session that reports to them."""

import contextlib
import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import click

from polycop.diagnostics import Mistake, Problem, merged
from polycop.document.course import Course
from polycop.pipeline.publish import locked
from polycop.pipeline.published_numbers import Move
from polycop.pipeline.session import Session
from polycop.read.load.course import SETTINGS
from polycop.read.sources import in_cell, located
from polycop.workers.pool import Pool

MAX_PROBLEMS = 100


class Progress:
    """The commands' `Observer`. It prints each warning once, and the progress of jobs.

    Progress is one line that updates on a terminal, and a line every ten seconds in a log.
    With `is_preview`, its clock and its counts start again each time that work resumes.
    """

    def __init__(self, root: Path, verbose: bool = False, is_preview: bool = False) -> None:
        self._is_preview = is_preview
        self._start = time.monotonic()
        self._root = root
        self._verbose = verbose
        #: By message: a deprecation may come from many lines, and once is enough.
        self._warned: set[str] = set()
        self._pending: dict[str, int] = {}
        self._started = self._finished = 0
        self._ended = threading.Event()
        self._lock = threading.Lock()
        self._on_terminal = sys.stderr.isatty() and not verbose

    def started(self, label: str, reason: str) -> None:
        with self._lock:
            if self._is_preview and not self._pending:
                self._start, self._started, self._finished = time.monotonic(), 0, 0
            self._started += 1
            self._pending[label] = self._pending.get(label, 0) + 1
            if self._verbose:
                click.echo(f"{label}: {reason}")

    def finished(self, label: str) -> None:
        with self._lock:
            self._finished += 1
            self._pending[label] -= 1
            if not self._pending[label]:
                del self._pending[label]
            if self._is_preview and not self._pending:
                self._erase()

    def warned(self, warning: Problem) -> None:
        with self._lock:
            if warning.message not in self._warned:
                self._warned.add(warning.message)
                self._erase()
                report([warning], self._root)

    def __enter__(self) -> "Progress":
        threading.Thread(target=self._show, daemon=True).start()
        return self

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._ended.set()
            self._erase()

    def _erase(self) -> None:
        if self._on_terminal:
            click.echo("\r\x1b[K", nl=False, err=True)

    def _show(self) -> None:
        period = 0.2 if self._on_terminal else 10
        while not self._ended.wait(period):
            with self._lock:
                seconds = time.monotonic() - self._start
                if self._ended.is_set() or not self._pending or seconds < period:
                    continue
                count = f"{seconds:.0f} s, {self._finished}/{self._started} done"
                line = f"{count}: {next(iter(self._pending))}"
                self._erase()
                click.echo(line[:79], nl=not self._on_terminal, err=True)


@contextlib.contextmanager
def session_of(
    root: Path, verbose: bool = False, exclusive: bool = False, as_of: date | None = None
) -> Iterator[Session]:
    """A session with its workers. A `Mistake` raised inside learns the course's root."""
    # The lock comes first: a build that has waited must see the files as they are now.
    is_locked = exclusive and (root / SETTINGS).is_file()
    lock = locked(root / "build") if is_locked else contextlib.nullcontext()
    try:
        with lock, Progress(root, verbose) as progress, Pool(root) as pool:
            yield Session(root, pool, progress, as_of=as_of)
    except Mistake as error:
        error.root = root
        raise


def report(problems: Iterable[Problem], root: Path | None) -> None:
    """Print problems, each with the line at fault. Every command prints its own through here."""
    ordered = merged(problems)
    for problem, typed in (located(one, root) for one in ordered[:MAX_PROBLEMS]):
        where = click.style(f"{problem.place}: ", bold=True) if problem.place else ""
        colour = "red" if problem.severity == "error" else "yellow"
        severity = click.style(f"{problem.severity}: ", fg=colour, bold=True)
        lines = [where + severity + problem.message]
        if typed:
            lines.append(f"  | {typed}")
        lines += [f"  {note}" for note in problem.notes()]
        if problem.hint:
            lines.append(click.style("  hint: ", fg="cyan") + problem.hint)
        click.echo("\n".join(lines), err=True)
        if os.environ.get("GITHUB_ACTIONS") == "true":
            click.echo(_annotation(problem, root))
    if len(ordered) > 1:
        shown = f", the first {MAX_PROBLEMS} shown" if len(ordered) > MAX_PROBLEMS else ""
        click.echo(f"{len(ordered)} problems{shown}.", err=True)


def show_moves(moves: list[Move], root: Path, limit: int | None = None) -> None:
    if moves:
        click.echo("Numbers that moved since the last build:")
    for move in moves[:limit]:
        click.echo(f"  {in_cell(move.place, root)}: {move.before} → {move.after}")
    if limit and len(moves) > limit:
        click.echo(
            f"  and {len(moves) - limit} more; before a build, polycop check lists them all."
        )


def show_what_to_list(course: Course, names: list[str]) -> None:
    """What the settings must say of new folders."""
    listed = ", ".join(f'"{name}"' for name in names)
    if course.settings.lessons is not None:
        click.echo(f"To teach it, add {listed} to 'lessons' in {SETTINGS}.")
    if course.has_schedule:
        click.echo(f"Add {listed} to the schedule too: what it does not name is public at once.")


def _annotation(problem: Problem, root: Path | None) -> str:
    def escaped(text: str, signs: str = "") -> str:
        return text.translate({ord(sign): f"%{ord(sign):02X}" for sign in "%\r\n" + signs})

    where = ""
    if problem.place and root:
        path = Path(os.path.relpath(root / problem.place.path, os.environ.get("GITHUB_WORKSPACE")))
        place = problem.place
        at = f"title={escaped(str(place), ':,')}" if place.in_notebook else f"line={place.line}"
        where = f" file={escaped(path.as_posix(), ':,')},{at}"
    text = escaped("\n".join([problem.message, *problem.notes(), problem.hint]).strip())
    return f"::{problem.severity}{where}::{text}"
