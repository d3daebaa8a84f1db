"""Requests to run the course's own code, and what comes back."""

import re
from typing import Literal

from msgspec import Struct, structs

from polycop.diagnostics import Problem
from polycop.results.cells import Output, Written

#: A variable's name, then attributes, keys or positions.
Steps = tuple[str | int, ...]


class RunRequest(Struct, frozen=True):
    experiment: str
    #: Encoded keyword arguments: one set for `run`, one per position for sliders.
    calls: tuple[bytes, ...]


class Source(Struct, frozen=True):
    """A cell without its place in a file."""

    code: str
    may_fail: bool = False


class Hints(Struct, frozen=True):
    """What a run should also give. They change nothing in what the cells do."""

    #: Each a `document.language.Language` in MessagePack. Figures are drawn in all of them.
    languages: tuple[bytes, ...] = ()
    wanted: tuple[Steps, ...] = ()
    seconds: float = 0


class CellsJob(Struct, frozen=True):
    folder: str
    cells: tuple[Source, ...] = ()
    #: "topic.script", in place of cells.
    recipe: str = ""
    #: Whether the cells after an error still run.
    keeps_going: bool = False
    hints: Hints = Hints()
    #: Whether only a run with these very hints will do.
    is_exact: bool = False

    def key(self) -> "CellsJob":
        """What tells this job from another in the cache."""
        hints = structs.replace(self.hints, seconds=0) if self.is_exact else Hints()
        return structs.replace(self, hints=hints)


class Kept(Struct, frozen=True, array_like=True):
    """A variable, or a part of one, as a cell left it."""

    steps: Steps
    #: "object" can be read only through its parts. "large" is kept only if it is wanted.
    kind: Literal["data", "object", "large", "missing", "deleted"]
    #: The encoded value; for what is missing, the cause and the names that exist; else the type.
    data: bytes = b""


class Outcome(Struct, frozen=True):
    """What one cell did. Its places are in the files that `cell_file` names."""

    #: Here a figure's `drawing` is a MessagePack dict of drawings, by encoded language.
    outputs: tuple[Output, ...] = ()
    problems: tuple[Problem, ...] = ()
    raised: bool = False
    #: Replaces all that was kept under the same names.
    kept: tuple[Kept, ...] = ()
    #: The names that it takes from earlier cells, that it binds, and whose values may have changed.
    read: tuple[str, ...] = ()
    assigned: tuple[str, ...] = ()
    changed: tuple[str, ...] = ()
    #: Files of the course, from its root.
    files_read: tuple[str, ...] = ()
    files_written: tuple[str, ...] = ()

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


class CellsOutcome(Struct, frozen=True):
    #: As far as the cell that stopped the run.
    cells: tuple[Outcome, ...]
    #: A recipe's text.
    code: str = ""
    #: By their path from the course's root.
    written: dict[str, Written] = {}


def cell_file(folder: str, number: int) -> str:
    """The name under which a cell is compiled. There is no such file."""
    return f"{folder}/[cell {number + 1}]"


def cell_number(path: str) -> int | None:
    found = re.search(r"/\[cell (\d+)\]\Z", path)
    return int(found[1]) - 1 if found else None
