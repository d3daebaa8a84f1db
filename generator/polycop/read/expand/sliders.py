"""Check what an author asks of sliders."""

import math
from collections.abc import Mapping, Sequence
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

from polycop.diagnostics import mistake, suggest
from polycop.document import numbers
from polycop.document.art import Exploration, Scalar, Slider
from polycop.results import values

MAX_POSITIONS = 600
MAX_STEPS = 10_000


def steps(low: float, high: float, step: float = 1) -> list[Scalar]:
    """From `low` to `high` inclusive. Decimal arithmetic keeps 0.1 + 0.2 at 0.3."""
    start, stride = Decimal(str(low)), Decimal(str(step))
    count = (Decimal(str(high)) - start) / stride if step > 0 else Decimal(-1)
    if not 0 < count <= MAX_STEPS or count % 1:
        hint = f"give a positive step that reaches the upper end in 1 to {MAX_STEPS} whole steps"
        raise mistake(f"steps({low}, {high}, {step}) is not a range", hint=hint)
    kind = int if isinstance(low, Integral) and isinstance(step, Integral) else float
    return [kind(start + index * stride) for index in range(int(count) + 1)]


def log_steps(low: float, high: float, per_decade: int = 1) -> list[Scalar]:
    if not 0 < low < high or not 0 < per_decade <= 100:
        hint = "give 0 < low < high, and 1 to 100 steps for each decade"
        raise mistake(f"log_steps({low}, {high}, {per_decade}) is not a range", hint=hint)
    count = max(round(math.log10(high / low) * per_decade), 1)
    return [float(f"{low * (high / low) ** (index / count):.3g}") for index in range(count + 1)]


def exploration(
    experiment: str,
    parameters: dict[str, Any],
    sliders: Mapping[str, Sequence[Any]],
    readouts: Mapping[str, str],
    printed: Sequence[Mapping[str, Any]] | None,
    live: bool,
) -> Exploration:
    if not isinstance(sliders, Mapping) or not isinstance(readouts, Mapping):
        hint = 'write sliders={"alpha": [0.1, 1, 10]}, readouts={"error": "0.00"}'
        raise mistake("sliders and readouts are tables of names", hint=hint)
    built = {name: _slider(name, given, parameters) for name, given in sliders.items()}
    count = math.prod(len(slider.values) for slider in built.values())
    if count > MAX_POSITIONS and not live:
        hint = "use fewer steps, or live=true if the experiment is a closed formula"
        message = f"these sliders have {count} positions, over the limit of {MAX_POSITIONS}"
        raise mistake(message, hint=hint)
    for pattern in readouts.values():
        numbers.like(0, str(pattern))
    first = next(iter(built.values()))
    if printed is None:
        ends = dict.fromkeys(first.values[index] for index in (0, len(first.values) // 2, -1))
        printed = [{first.parameter: value} for value in ends]
    if not 1 <= len(printed) <= 4:
        raise mistake(f"{len(printed)} printed positions do not fit", hint="give two or three")
    for name in (name for position in printed for name in position if name not in built):
        raise mistake(f"'{name}' is printed but has no slider", hint=suggest(name, built))
    start = {name: slider.values[slider.start] for name, slider in built.items()}
    positions = tuple(start | {k: _scalar(v) for k, v in one.items()} for one in printed)
    encoded = values.encode(parameters)
    return Exploration(experiment, encoded, (*built.values(),), dict(readouts), positions, live)


def _slider(name: str, given: Sequence[Any], parameters: dict[str, Any]) -> Slider:
    choices = tuple(map(_scalar, given))
    if len(choices) < 2:
        raise mistake(f"the slider '{name}' needs two values or more", hint="try steps(0, 1, 0.1)")
    if name not in parameters:
        hint = f"give its starting value in the run call, as in {name}={choices[0]!r}"
        raise mistake(f"the slider '{name}' is not a parameter of that run", hint=hint)
    if parameters[name] not in choices:
        message = f"the slider '{name}' starts at {parameters[name]!r}, which is not on it"
        raise mistake(message, hint="run it with one of: " + ", ".join(map(repr, choices[:30])))
    return Slider(name, choices, choices.index(parameters[name]))


def _scalar(value: object) -> Scalar:
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Real) and math.isfinite(value):
        return int(value) if isinstance(value, Integral) else float(value)
    raise mistake(f"a slider cannot take the value {value!r}", hint="use finite numbers or strings")
