"""Find the digits and names that were already strings in a plot's results, options or code.

These are shown verbatim: the category "3.10" is one, and f"{mean:.2f}" is not.
"""

import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

import numpy as np

from polycop.results import values

#: A number with commas, each of its parts, and a capitalised word, such as the name of a month.
_TOKENS = (
    re.compile(r"\d+(?:,\d+)+(?:\.\d+)?"),
    re.compile(r"\d++(?:\.\d++)?(?![fg%]\Z)|[A-Z][a-z]+"),
)


@lru_cache(1)
def verbatim_tokens(plot: Callable[..., Any], results: tuple[bytes, ...]) -> frozenset[str]:
    """The digits and the names in the strings of some encoded values and of a plot's code."""
    texts = set(_strings([plot, *map(values.decode, results)]))
    return frozenset(token for text in texts for one in _TOKENS for token in one.findall(text))


def _strings(pending: list[Any]) -> Iterator[str]:
    pandas = sys.modules.get("pandas")
    # Holding each object keeps its id from being used again.
    seen: dict[int, object] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, str):
            yield value
        if isinstance(value, str | int | float) or id(value) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, list | tuple | set | frozenset):
            pending += value
        elif isinstance(value, np.ndarray):
            pending += value.ravel().tolist() if value.dtype.kind in "UOT" else []
        elif pandas and isinstance(value, pandas.DataFrame):
            pending += [value.columns.to_numpy(), *(column for _, column in value.items())]
        elif pandas and isinstance(value, pandas.Series):
            pending += [value.index.to_numpy(), value.to_numpy()]
        elif pandas and isinstance(value, pandas.Index | pandas.Categorical):
            pending.append(value.to_numpy())
        elif isinstance(value, Mapping | values.Record):
            pending += [part for key in value for part in (key, value[key])]
        elif isinstance(value, FunctionType):
            pending += _used_by(value)


def _used_by(function: FunctionType) -> Iterator[object]:
    """A function's constants, and the data and the functions of its module that it names."""
    yield function.__defaults__
    codes = [function.__code__]
    for code in codes:
        codes += [one for one in code.co_consts if isinstance(one, CodeType)]
        yield from (one for one in code.co_consts if one is not function.__doc__)
        for value in map(function.__globals__.get, code.co_names):
            if not isinstance(value, FunctionType) or value.__module__ == function.__module__:
                yield value
