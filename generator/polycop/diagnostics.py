"""Errors and warnings, from where they are found to the order in which they are shown.

A step that can go on reports a `Problem` to its `Diagnostics`. One that cannot raises a `Mistake`.
Whoever shows problems first passes them through `merged`.
"""

from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs

#: How many related places, and how many calls, are listed under one problem.
MAX_NOTES = 3


class Place(Struct, frozen=True, order=True, array_like=True):
    """A line of an author's file. The path is relative to the course, with forward slashes."""

    path: str
    #: In a notebook, a line of the text that it becomes, unless the cell is given.
    line: int = 1
    #: A notebook's cell, from 1.
    cell: int = 0

    @property
    def in_notebook(self) -> bool:
        return self.path.lower().endswith(".ipynb")

    def __str__(self) -> str:
        if self.cell:
            return f"{self.path}, cell {self.cell}, line {self.line}"
        return self.path if self.in_notebook else f"{self.path}:{self.line}"


class Problem(Struct, frozen=True):
    """One error or warning: where it is, its cause, and the way out."""

    message: str
    #: The line at fault. A step that knows none leaves it to its caller, who uses `at`.
    place: Place | None = None
    hint: str = ""
    #: Other places that bear on it, each with its role, such as "the source".
    related: tuple[tuple[Place, str], ...] = ()
    #: An error stops the build. A warning is printed once, and the build goes on.
    severity: Literal["error", "warning"] = "error"
    #: The lines, usually of lessons, that asked for the work which failed at `place`.
    calls: tuple[Place, ...] = ()
    #: Problems of one place, kind and subject are shown as one, even if their messages differ.
    kind: str = ""
    #: The words, file or label that it is about, by which a caller can find a better place.
    subject: str = ""
    #: Whether the installation or the machine is at fault. No line of the course heads it then.
    is_environmental: bool = False

    def at(self, place: Place | None) -> "Problem":
        """This problem, placed here unless it has a place already."""
        return self if self.place or self.is_environmental else structs.replace(self, place=place)

    def called_from(self, place: Place) -> "Problem":
        """Like `at`, but a problem that has its own place lists this one among its calls."""
        if self.place in (None, place):
            return self.at(place)
        return structs.replace(self, calls=(*self.calls, place))

    def eased(self) -> "Problem":
        """Only a warning in a notebook, for what Jupyter accepts and the page can still show."""
        is_eased = self.place and self.place.in_notebook
        return structs.replace(self, severity="warning") if is_eased else self

    @property
    def key(self) -> tuple[Place, str, str, str]:
        """Problems with the same key are one to the author."""
        return self.place or Place(""), self.kind or self.message, self.subject, self.severity

    def notes(self) -> list[str]:
        """The lines shown between the quoted line and the hint."""
        lines = []
        for group in (self.related, [(call, "called from here") for call in self.calls]):
            lines += [f"{place}: {role}" for place, role in group[:MAX_NOTES]]
            if len(group) > MAX_NOTES:
                lines.append(f"and {len(group) - MAX_NOTES} more")
        return lines


class Mistake(Exception):
    """Stops a step with one or more problems. Commands show them, with no traceback."""

    #: The folder that the places are relative to, once it is known.
    root: Path | None = None

    def __init__(self, first: Problem, *others: Problem) -> None:
        self.problems = (first, *others)
        super().__init__("; ".join(problem.message for problem in self.problems))


def mistake(message: str, place: Place | None = None, hint: str = "") -> Mistake:
    return Mistake(Problem(message, place, hint))


def environment_problem(message: str, hint: str = "") -> Problem:
    """A fault of the installation or the machine, which no line of the course is blamed for."""
    return Problem(message, hint=hint, is_environmental=True)


class Diagnostics:
    """Collects the problems of steps that go on after them, so that one run shows them all.

    A session has one for loading the course, and each output has its own. Errors stay here until
    they are raised. Warnings go to `on_warning` at once, or stay in `warnings` if there is none.
    """

    def __init__(self, on_warning: Callable[[Problem], None] | None = None) -> None:
        self.errors: list[Problem] = []
        self.warnings: list[Problem] = []
        self._on_warning = on_warning or self.warnings.append
        self._seen: set[Problem] = set()

    def __iter__(self) -> Iterator[Problem]:
        return iter([*self.errors, *self.warnings])

    def __len__(self) -> int:
        """How many different problems have been reported."""
        return len(self._seen)

    def add(self, problem: Problem) -> None:
        if problem in self._seen:
            return
        self._seen.add(problem)
        if problem.severity == "error":
            self.errors.append(problem)
        else:
            self._on_warning(problem)

    def extend(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            self.add(problem)

    @contextmanager
    def catching(self, call: Place | None = None) -> Iterator[None]:
        """Collect what the block raises, and go on after it. `call` asked for the block's work."""
        try:
            yield
        except Mistake as error:
            self.extend(one.called_from(call) if call else one for one in error.problems)

    @contextmanager
    def raising(self) -> Iterator[None]:
        """After the block, raise what it raised together with all the errors collected."""
        with self.catching():
            yield
        self.raise_errors()

    def raise_errors(self) -> None:
        if self.errors:
            raise Mistake(*self.errors)


def merged(problems: Iterable[Problem]) -> list[Problem]:
    """Each problem once, however many runs, languages and outputs met it, by file and line."""
    groups: dict[object, list[Problem]] = {}
    for problem in problems:
        groups.setdefault(problem.key, []).append(problem)
    found = []
    for group in groups.values():
        # Threads report in any order, and the result must not depend on it.
        first = min(group, key=lambda one: (not one.calls, one.calls, one.message, one.related))
        calls = sorted({call for one in group for call in one.calls})
        found.append(structs.replace(first, calls=(*calls,)))
    return sorted(found, key=lambda one: (one.key[0], one.message))


def _alike(name: str, names: Iterable[str]) -> list[str]:
    """Comparing is slow, so among many names keep those that start or end most like this one."""
    forward = sorted(names)
    if len(forward) <= 100:
        return forward
    backward = sorted(one[::-1] for one in forward)
    start, end = bisect(forward, name), bisect(backward, name[::-1])
    ending = [one[::-1] for one in backward[max(end - 8, 0) : end + 8]]
    return forward[max(start - 8, 0) : start + 8] + ending


def suggest(name: str, known: Iterable[str]) -> str:
    """A hint naming the nearest of `known`, or listing them when none is near."""
    from difflib import get_close_matches

    names = sorted(set(known))
    by_folded = {candidate.casefold(): candidate for candidate in names}
    if near := get_close_matches(name.casefold(), _alike(name.casefold(), by_folded), n=1):
        return f"did you mean '{by_folded[near[0]]}'?"
    if not names:
        return "none is defined yet"
    return "choose from: " + ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
