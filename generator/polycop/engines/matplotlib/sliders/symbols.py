"""Trace an experiment with symbols for its parameters, into a graph that a browser evaluates."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

from polycop.diagnostics import mistake

#: The element-wise functions that templates/scripts/sliders.js knows, by NumPy's and SciPy's names.
OPERATIONS = frozenset(
    "absolute add arccos arcsin arctan arctan2 ceil cos cosh divide equal erf erfc exp exp2 expit "  # noqa: SIM905
    "expm1 floor greater greater_equal hypot less less_equal log log10 log1p log2 logaddexp "
    "logical_and logical_not logical_or maximum minimum multiply ndtr negative not_equal positive "
    "power sign sin sinh sqrt square subtract tan tanh where".split()
)
_SYNONYMS: dict[str, Any] = {
    "bitwise_and": np.logical_and,
    "bitwise_or": np.logical_or,
    "invert": np.logical_not,
    "fabs": np.absolute,
    "float_power": np.power,
}
MAX_NODES = 2000
MAX_LENGTH = 5000
_HINT = (
    "a live experiment is a closed formula: use arithmetic, NumPy's element-wise functions, "
    "np.where, np.clip and np.linspace; its moving part gives the results to ax.plot, "
    "ax.fill_between, ax.axvline or ax.axhline"
)


class Graph:
    """Nodes are ["slider", n], ["constant", value] or [operation, *earlier nodes]."""

    def __init__(self) -> None:
        self.nodes: list[list[Any]] = []
        self._functions: dict[str, Callable[..., Any]] = {}
        self._known: dict[str, int] = {}

    def slider(self, number: int, value: float) -> "Symbol":
        return self._add(["slider", number], value)

    def symbol(self, value: Any) -> "Symbol":
        if isinstance(value, Symbol):
            return value
        array = np.asarray(value, dtype=float)
        if array.ndim > 1 or array.size > MAX_LENGTH:
            refuse(f"an array of shape {array.shape} (one dimension, up to {MAX_LENGTH} long)")
        # JSON has no infinity.
        finite = [v if math.isfinite(v) else _NAMES[str(v)] for v in array.ravel().tolist()]
        return self._add(["constant", finite if array.ndim else finite[0]], array)

    def apply(self, function: Any, *inputs: Any) -> "Symbol":
        function = _SYNONYMS.get(function.__name__, function)
        name = function.__name__
        if name not in OPERATIONS:
            refuse(f"'{name}'")
        self._functions[name] = function
        symbols = [self.symbol(value) for value in inputs]
        with np.errstate(all="ignore"):
            value = function(*(symbol.value for symbol in symbols))
        return self._add([name, *(symbol.node for symbol in symbols)], value)

    def evaluate(self, sliders: Sequence[Any]) -> list[Any]:
        """Every node's value, in floats alone, as the browser computes it."""
        computed: list[Any] = []
        for name, *inputs in self.nodes:
            if name in ("slider", "constant"):
                value = sliders[inputs[0]] if name == "slider" else inputs[0]
            else:
                with np.errstate(all="ignore"):
                    value = self._functions[name](*(computed[node] for node in inputs))
            computed.append(np.asarray(value, dtype=float))
        return computed

    def needed_for(self, results: Sequence[int]) -> tuple[list[list[Any]], dict[int, int]]:
        """The nodes that these are computed from, and the new number of each."""
        needed = set(results)
        for index, (name, *inputs) in reversed(list(enumerate(self.nodes))):
            if index in needed and name in OPERATIONS:
                needed.update(inputs)
        numbers = {old: new for new, old in enumerate(sorted(needed))}
        nodes = [
            [name, *(map(numbers.get, inputs) if name in OPERATIONS else inputs)]
            for name, *inputs in (self.nodes[old] for old in numbers)
        ]
        return nodes, numbers

    def _add(self, node: list[Any], value: Any) -> "Symbol":
        index = self._known.setdefault(repr(node), len(self.nodes))
        if index == len(self.nodes):
            self.nodes.append(node)
        if index >= MAX_NODES:
            refuse(f"over {MAX_NODES} operations")
        return Symbol(self, index, np.asarray(value, dtype=float))


_NAMES = {"inf": "Infinity", "-inf": "-Infinity", "nan": "NaN"}


class Symbol(NDArrayOperatorsMixin):
    """A number or an array that depends on the sliders. `value` is what it is at their start."""

    def __init__(self, graph: Graph, node: int, value: Any) -> None:
        self._graph = graph
        self.node = node
        self.value = value

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> "Symbol":
        # `x += 1` gives a new symbol, but a real array cannot be turned into one.
        if all(isinstance(target, Symbol) for target in options.get("out", ())):
            options.pop("out", None)
        if method != "__call__" or options:
            refuse(f"this form of '{ufunc.__name__}'")
        return self._graph.apply(ufunc, *inputs)

    def __array_function__(self, function: Any, _: Any, arguments: Any, options: Any) -> Any:
        if function is np.where and len(arguments) == 3:
            return self._graph.apply(np.where, *arguments)
        if function not in _REWRITTEN:
            refuse(f"'{function.__name__}'")
        return _REWRITTEN[function](*arguments, **options)

    def __bool__(self) -> NoReturn:
        refuse("`if`, min or max on a value that follows a slider")

    def _as_plain_value(self, *_: Any, **__: Any) -> NoReturn:
        refuse("a value that follows a slider as a plain number, array or text")

    __float__ = __index__ = __array__ = __iter__ = __getitem__ = __round__ = _as_plain_value
    __len__ = __str__ = __format__ = _as_plain_value

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        refuse(f"'.{name}' of a value that follows a slider")


def refuse(what: str) -> NoReturn:
    raise mistake(f"a live figure cannot use {what}", hint=_HINT)


def _linspace(start: Any, stop: Any, num: int = 50, endpoint: bool = True) -> Any:
    share = np.linspace(0, 1, num, endpoint)
    return start * (1 - share) + stop * share


def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Any:
    a = a if a_min is None else np.maximum(a, a_min)
    return a if a_max is None else np.minimum(a, a_max)


_REWRITTEN: dict[Any, Callable[..., Any]] = {
    np.linspace: _linspace,
    np.clip: _clip,
    np.zeros_like: lambda a: np.zeros_like(a.value),
    np.ones_like: lambda a: np.ones_like(a.value),
    np.full_like: lambda a, fill_value: np.ones_like(a.value) * fill_value,
}
