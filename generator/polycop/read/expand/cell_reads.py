"""`cells`, through which prose reads the variables of a lesson's cells."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from polycop.diagnostics import Place, mistake
from polycop.read.expansion import Read

#: Gives the value, or raises a `Mistake`.
Lookup = Callable[[Read], Any]


def no_cells(read: Read) -> Any:
    raise mistake("cells cannot be read here", hint="read them in a lesson, below a {python} cell")


class Cells:
    """Its own attributes start with an underscore, to leave every other name to the cells."""

    def __init__(self, lookup: Lookup, stack: Sequence[Place], note: Callable[[Read], None]):
        self._lookup, self._stack, self._note = lookup, stack, note
        self._counts: Counter[tuple[str, tuple[Place, ...]]] = Counter()

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name in ("jinja_pass_arg", "unsafe_callable", "alters_data"):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, name: object) -> Any:
        if not isinstance(name, str):
            raise mistake("cells holds variables by name", hint="write cells.name")
        key = (name, (*self._stack,))
        self._note(read := Read(*key, self._counts[key]))
        self._counts[key] += 1
        return self._lookup(read)
