"""Turn a live experiment into a graph, and check that the graph gives the experiment's results."""

import dataclasses
import inspect
import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from polycop.diagnostics import Mistake, mistake
from polycop.engines.matplotlib.compat import patched
from polycop.engines.matplotlib.sliders.controls import Controls, described
from polycop.engines.matplotlib.sliders.symbols import Graph, Symbol, refuse
from polycop.results import values
from polycop.workers.job import course_code

#: Positions drawn at random, besides the start and the ends of every slider.
SAMPLES = 12


class _Float(float):
    """Replaces `float` in the experiment's module, so that `float(x)` keeps a symbol."""

    dtype = np.dtype(float)

    def __new__(cls, value: Any = 0.0) -> Any:
        return value if isinstance(value, Symbol) else float(value)


class Traced(values.Record):
    """A live result, with symbols for the fields and properties that follow the sliders."""

    def __init__(self, fields: dict[Any, Any], properties: dict[str, str]) -> None:
        super().__init__(fields)
        self._properties = properties

    def __getitem__(self, name: Any) -> Any:
        if name in self._properties and self._properties[name] not in self._fields:
            refuse(f"the property '{name}', which is not a closed formula")
        return super().__getitem__(name)


def moving_names(result: Traced, keys: set[Any]) -> list[str]:
    """The names of those of these packed keys that follow the sliders, or may.

    It is not a method, which would hide a field of that name.
    """
    names = {key: name for name, key in result._properties.items()}
    return sorted(
        str(names.get(key, key))
        for key in keys
        if key not in result._fields or isinstance(result._fields[key], Symbol)
    )


def trace(controls: Controls, start_result: bytes) -> tuple[Graph, Traced]:
    exploration = controls.exploration
    experiment = course_code.find("experiments", exploration.experiment)
    graph = Graph()
    symbols = {}
    for number, slider in enumerate(exploration.sliders):
        start = slider.values[slider.start]
        if isinstance(start, str):
            refuse(f"the slider '{slider.parameter}', whose values are not numbers")
        symbols[slider.parameter] = graph.slider(number, start)

    def run(position: Mapping[str, Any]) -> Any:
        return experiment(**{**values.decode_arguments(exploration.parameters), **position})

    with patched(inspect.getmodule(experiment), float=_Float):
        fields = _fields(result := run(symbols))
        keys = values.property_keys(result)
        properties = _readable_properties(result, keys)
    for position in _samples(controls):
        real, computed = run(position), graph.evaluate(list(position.values()))
        controls.readouts(values.decode(values.encode(real)), position)
        expected = _readable_properties(real, properties)
        properties = {
            name: properties[name]
            for name, value in expected.items()
            if _property_agrees(properties[name], value, computed)
        }
        real_fields = _fields(real)
        for name, traced in fields.items():
            if not _agrees(traced, real_fields.get(name), computed):
                message = f"the browser would get '{name}' wrong at {described(position)}"
                hint = "make the experiment a closed formula of its parameters, or remove live=true"
                raise mistake(message, hint=hint)
    stored = values.decode(start_result)
    usable = {
        keys.get(name, name): traced if isinstance(traced, Symbol) else stored[name]
        for name, traced in (fields | properties).items()
    }
    return graph, Traced(usable, keys)


def _fields(result: Any) -> dict[Any, Any]:
    if dataclasses.is_dataclass(result):
        return {field.name: getattr(result, field.name) for field in dataclasses.fields(result)}
    if not isinstance(result, Mapping):
        refuse("an experiment that returns neither a dataclass nor a dict")
    return dict(result)


def _samples(controls: Controls) -> Iterator[dict[str, Any]]:
    sliders = controls.exploration.sliders
    start = controls.exploration.start
    yield start
    for end in (0, -1):
        yield {slider.parameter: slider.values[end] for slider in sliders}
        yield from ({**start, slider.parameter: slider.values[end]} for slider in sliders)
    rng = random.Random(0)
    for _ in range(SAMPLES):
        yield {slider.parameter: rng.choice(slider.values) for slider in sliders}


def _readable_properties(result: Any, names: Iterable[str]) -> dict[str, Any]:
    """Leave out those that raise: `Traced` refuses one only if the figure uses it."""
    readable = {}
    for name in names:
        try:
            readable[name] = getattr(result, name)
        except Exception:  # The author's code, given symbols, may raise anything.
            continue
    return readable


def _property_agrees(traced: Any, real: Any, computed: list[Any]) -> bool:
    try:
        return _agrees(traced, real, computed)
    except (Mistake, TypeError, ValueError):
        # It is not a value that a result can hold, such as a list of symbols.
        return False


def _agrees(traced: Any, real: Any, computed: list[Any]) -> bool:
    if not isinstance(traced, Symbol):
        return values.encode(traced) == values.encode(real)
    value = computed[traced.node]
    return np.shape(real) == value.shape and np.allclose(value, real, 1e-9, 1e-12, equal_nan=True)
