"""Read the variables that a run has kept."""

from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from polycop.diagnostics import mistake, suggest
from polycop.results import values
from polycop.results.runs import Kept, Outcome, Steps

_COMPUTE = "compute the number or the text in a cell, and name that variable here"


def kept_after(outcomes: Sequence[Outcome], name: str) -> dict[Steps, Kept]:
    """What is kept of a variable once these cells have run. Empty if there is no such variable."""
    for outcome in reversed(outcomes):
        if found := {one.steps: one for one in outcome.kept if one.steps[0] == name}:
            return {} if found[name,].kind == "deleted" else found
    return {}


def names_after(outcomes: Sequence[Outcome]) -> list[str]:
    kinds = {one.steps[0]: one.kind for cell in outcomes for one in cell.kept if not one.steps[1:]}
    return [str(name) for name, kind in kinds.items() if kind != "deleted"]


def value_of(steps: Steps, fetch: Callable[[Steps], Kept]) -> Any:
    kept = fetch(steps)
    if kept.kind == "data":
        return values.decode(kept.data)
    if kept.kind == "missing":
        cause, names = values.decode(kept.data)
        message = f"{_written(steps[:-1])} has no '{steps[-1]}' here: {cause}"
        raise mistake(message, hint=suggest(str(steps[-1]), names))
    return Attributes(steps, kept.data.decode(), fetch)


class Attributes:
    """An object that stays in the cells' process, such as a fitted model. Its parts can be read."""

    __slots__ = ("_fetch", "_kind", "_steps")

    def __init__(self, steps: Steps, kind: str, fetch: Callable[[Steps], Kept]) -> None:
        self._steps, self._kind, self._fetch = steps, kind, fetch

    def __getattr__(self, name: str) -> Any:
        # Jinja asks these of any value.
        if name.startswith(("_", "jinja_")) or name in ("unsafe_callable", "alters_data"):
            raise AttributeError(name)
        return self[name]

    def __getitem__(self, step: object) -> Any:
        if not isinstance(step, str | int):
            self._refuse()
        return value_of((*self._steps, step), self._fetch)

    def __call__(self, *_: object, **__: object) -> NoReturn:
        raise mistake(f"prose cannot call {_written(self._steps)}", hint=_COMPUTE)

    def _refuse(self, *_: object) -> NoReturn:
        message = f"{_written(self._steps)} is a {self._kind} that prose cannot read as a whole"
        raise mistake(message, hint=_COMPUTE)

    __str__ = __format__ = __bool__ = __iter__ = __len__ = __float__ = __eq__ = _refuse


def _written(steps: Steps) -> str:
    return "cells" + "".join(f"[{one}]" if isinstance(one, int) else f".{one}" for one in steps)
