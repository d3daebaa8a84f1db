"""Keep the variables as each cell leaves them, so that prose can read them without a new run.

A small value is kept whole, with the attributes of fitted models. A large one, and whatever code
must run to give, such as a property, is kept only if the request names it.
"""

import contextlib
import dataclasses
import hashlib
import math
import pickle
import sys
import warnings
from collections.abc import Collection, Iterator, Mapping
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

from polycop.results import values
from polycop.results.runs import Kept, Steps
from polycop.workers.job import determinism

#: Bytes of a value that is kept in case it is read, and of all those values in a lesson.
SMALL, BUDGET = 100_000, 5_000_000
#: Bytes of a value that prose reads.
MAX_BYTES = 50_000_000
#: What is kept even when the budget is spent.
_TINY = 1000
_SCALARS = (str, Number, Decimal, date, time, timedelta, PurePath, type(None), Enum)
_NUMBERS = {int, float, bool}
#: How many models of a list or a dict are kept.
_MAX_MODELS = 50
#: Levels of attributes that are kept: enough for `search.best_estimator_.coef_`.
_DEPTH = 2


class Variables:
    """Follows the shell's namespace from one cell to the next."""

    def __init__(self, namespace: dict[str, Any], wanted: Collection[Steps]) -> None:
        self._namespace = namespace
        self._built_in = dict(namespace)
        self._wanted = wanted
        #: For each name, the identity of its value and the digest of its contents, if small.
        self._states: dict[str, tuple[int, bytes | None]] = {}
        self._kept: dict[str, tuple[Kept, ...]] = {}
        self._spent = 0

    def after_cell(self, read: set[str], assigned: set[str]) -> tuple[set[str], list[Kept]]:
        """The names that the cell may have changed, and what is kept of those that differ."""
        current = {
            name: value
            for name, value in list(self._namespace.items())
            if isinstance(name, str) and name[:1] != "_"
            if self._built_in.get(name, self) is not value
        }
        changed = self._states.keys() - current.keys()
        kept = [Kept((name,), "deleted") for name in sorted(changed)]
        for name in changed:
            del self._states[name], self._kept[name]
        rewind_generators = determinism.checkpoint()
        with warnings.catch_warnings(record=True):
            for name, value in current.items():
                before = self._states.get(name)
                is_opaque = before == (id(value), None) and name not in assigned
                state = self._states[name] = (id(value), None if is_opaque else _digest(value))
                is_used = name in read or name in assigned
                if state != before or (state[1] is None and is_used):
                    if name in assigned or not _is_generator(value):
                        changed.add(name)
                elif not any(one[0] == name for one in self._wanted):
                    continue
                if (now := self._keep(name, value, state[1] is not None)) != self._kept.get(name):
                    self._kept[name] = now
                    self._spent += sum(len(one.data) for one in now)
                    kept += now
        rewind_generators()
        return changed, kept

    def _keep(self, name: str, value: object, is_watched: bool) -> tuple[Kept, ...]:
        """Of a value whose changes would go unseen, only what is wanted is kept."""
        limit = 0 if not is_watched else SMALL if self._spent < BUDGET else _TINY
        found = {one.steps: one for one in _with_attributes((name,), value, limit)}
        for steps in self._wanted:
            if steps[0] == name:
                found |= {one.steps: one for one in _along(steps, value)}
        return tuple(found.values())


def _with_attributes(steps: Steps, value: Any, limit: int) -> Iterator[Kept]:
    yield (kept := _kept(steps, value, limit, "large"))
    if kept.kind == "object" and limit and len(steps) <= _DEPTH:
        for step, item in _parts(value):
            if type(step) is int or (type(step) is str and step[:1] != "_"):
                yield from _with_attributes((*steps, step), item, limit)


def _parts(value: Any) -> list[tuple[object, object]]:
    """The attributes of a model, or the items of a short list or dict that holds models."""
    if _is_model(value):
        return list(getattr(value, "__dict__", {}).items())
    if type(value) in (list, tuple, dict) and len(value) <= _MAX_MODELS:
        items = list(value.items() if isinstance(value, dict) else enumerate(value))
        return items if any(_is_model(item) for _, item in items) else []
    return []


def _along(steps: Steps, value: Any) -> Iterator[Kept]:
    """Each value on the way, as far as the first that can be kept whole."""
    for count in range(1, len(steps) + 1):
        yield (kept := _kept(steps[:count], value, MAX_BYTES, "object"))
        if kept.kind != "object" or count == len(steps):
            return
        try:
            value = _part(value, steps[count])
        except Exception as error:
            names = [name for name in dir(value) if name[:1] != "_"]
            yield Kept(steps[: count + 1], "missing", values.encode((str(error), names)))
            return


def _part(value: Any, step: str | int) -> object:
    """As in Jinja, a name is an attribute or a key."""
    if isinstance(step, int) or (isinstance(value, Mapping) and step in value):
        return value[step]
    try:
        return getattr(value, step)
    except AttributeError:
        with contextlib.suppress(Exception):
            return value[step]
        raise


def _kept(steps: Steps, value: object, limit: int, past_limit: Any) -> Kept:
    kind = type(value).__name__.encode()
    # The value may be of any class, and is then read through its parts.
    with contextlib.suppress(Exception):
        if (size := _size(value, limit)) is not None:
            is_kept = size <= limit
            return (
                Kept(steps, "data", values.encode(value))
                if is_kept
                else Kept(steps, past_limit, kind)
            )
    return Kept(steps, "object", kind)


def _size(value: Any, limit: int, depth: int = 0) -> int | None:
    """About how many bytes it takes, counted until `limit`. None unless it is plain data.

    Encoding anything else could change it: an iterator would be used up.
    """
    if depth > values.MAX_DEPTH:
        return None
    if type(value) in _NUMBERS or isinstance(value, _SCALARS):
        return 8 + (len(value) if isinstance(value, str) else 0)
    if isinstance(value, range):
        return 8 * len(value[: limit + 1])
    numpy, pandas = sys.modules["numpy"], sys.modules.get("pandas")
    if isinstance(value, numpy.ndarray | numpy.generic):
        if not value.dtype.hasobject:
            return int(value.nbytes)
        items = value.flat
    elif pandas and isinstance(value, pandas.DataFrame | pandas.Series | pandas.Index):
        return 8 + 8 * int(value.size)
    elif isinstance(value, dict):
        items = (part for pair in value.items() for part in pair)
    elif isinstance(value, list | tuple):
        if len(value) > 100 and set(map(type, value[: limit + 1])) <= _NUMBERS:
            return 8 * len(value)
        items = value
    elif limit > SMALL and hasattr(type(value), "__array__") and hasattr(value, "shape"):
        return 8 * math.prod(map(int, value.shape))
    else:
        return (
            8
            if type(value).__module__.partition(".")[0] == "pandas" and _is_scalar(value)
            else None
        )
    total = 8
    for item in items:
        if (size := _size(item, limit - total, depth + 1)) is None:
            return None
        if (total := total + size) > limit:
            break
    return total


def _is_scalar(value: object) -> bool:
    return bool(sys.modules["pandas"].api.types.is_scalar(value))


def _is_model(value: object) -> bool:
    """Whether its attributes are worth keeping: a fitted model, or a record of the author's."""
    kind = type(value)
    is_record = dataclasses.is_dataclass(kind) or kind is SimpleNamespace
    return is_record or kind.__module__ == "__main__" or hasattr(kind, "fit")


def _is_generator(value: object) -> bool:
    """Other draws from a generator make a later cell's numbers differ, but not wrong."""
    return type(value).__module__.startswith(("numpy.random", "random"))


class _Digest:
    """A file that only hashes, and gives up on a large value."""

    def __init__(self) -> None:
        self.state, self.size = hashlib.sha256(), 0

    def write(self, data: Any) -> None:
        self.size += memoryview(data).nbytes
        if self.size > 4 * SMALL:
            raise OverflowError
        self.state.update(data.raw() if isinstance(data, pickle.PickleBuffer) else data)


def _digest(value: object) -> bytes | None:
    """Changes when the value does. None if it is large, or of a kind that cannot be compared."""
    if issubclass(type(value), ModuleType | FunctionType | type):
        return b""
    file = _Digest()
    try:
        if _size(value, SMALL) is None and not (_parts(value) or isinstance(value, set)):
            return None
        # The pickle is never read back.
        pickle.dump(value, file, protocol=5)
    except Exception:
        return None
    return file.state.digest()
