"""Find the digits and names that were already strings in a plot's results, options or code.

These are shown verbatim: the category "3.10" is one, and f"{mean:.2f}" is not.
"""

import dis
import re
import sys
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any, NamedTuple

import numpy as np

from polycop.results import values

#: A number with commas, each of its parts, and a capitalised word, such as the name of a month.
_TOKENS = (
    re.compile(r"\d+(?:,\d+)+(?:\.\d+)?"),
    re.compile(r"\d++(?:\.\d++)?(?![fg%]\Z)|[A-Z][a-z]+"),
)
_GROUPING_FIELD = re.compile(r"\{[\w.]*:[^{},]*,[^{}]*\}")
_JOINED_FIELDS = re.compile(r"\},\{|%[dis],%")


class Origins(NamedTuple):
    """What a plot's code and data tell about the digits in its texts."""

    #: The digits and the names that were already strings.
    verbatim: frozenset[str] = frozenset()
    #: Whether the code groups thousands, as in f"{n:,}".
    groups: bool = False
    #: Whether it puts a bare comma between values, as in f"{a},{b}".
    joins: bool = False


@lru_cache(1)
def find_origins(
    plot: Callable[..., Any], results: tuple[bytes, ...], labels: tuple[str, ...]
) -> Origins:
    """Read a plot's code, its encoded results and options, and its labels."""
    found = list(_strings_and_code([plot, *map(values.decode, results)]))
    texts = {one for one in found if isinstance(one, str)}
    tokens = {token for text in texts for one in _TOKENS for token in one.findall(text)}
    # A label's digits are marked as final, but its words are not.
    tokens.update(word for label in labels for word in re.findall("[A-Z][a-z]+", label))
    uses = {use for one in found if isinstance(one, CodeType) for use in _comma_uses(one)}
    return Origins(
        frozenset(tokens),
        groups="groups" in uses or any(map(_GROUPING_FIELD.search, texts)),
        joins="joins" in uses or any(map(_JOINED_FIELDS.search, texts)),
    )


def _comma_uses(code: CodeType) -> Iterator[str]:
    """f"{n:,}" and f"{a},{b}" hold the same constant, so only the instructions tell them apart."""
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for before, step, after in zip(steps, steps[1:], steps[2:], strict=False):
        if step.opname != "LOAD_CONST" or not isinstance(step.argval, str):
            continue
        if after.opname.startswith("FORMAT_"):
            if "," in step.argval:
                yield "groups"
        elif step.argval == "," and (
            before.opname.startswith("FORMAT_") or after.argval == "join" or after.argrepr == "+"
        ):
            yield "joins"


def _strings_and_code(pending: list[Any]) -> Iterator[str | CodeType]:
    pandas = sys.modules.get("pandas")
    # Holding each object keeps its id from being used again.
    seen: dict[int, object] = {}
    while pending:
        value = pending.pop()
        if isinstance(value, str | CodeType):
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
    yield function.__code__
    codes = [function.__code__]
    for code in codes:
        codes += [one for one in code.co_consts if isinstance(one, CodeType)]
        yield from (one for one in code.co_consts if one is not function.__doc__)
        for value in map(function.__globals__.get, code.co_names):
            if not isinstance(value, FunctionType) or value.__module__ == function.__module__:
                yield value
