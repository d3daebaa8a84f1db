"""Run an experiment at each position of a figure's sliders."""

from collections.abc import Callable, Mapping
from itertools import product

from msgspec import msgpack

from polycop.document.art import Exploration, Scalar
from polycop.pipeline.context import OutputContext
from polycop.results import values
from polycop.results.runs import RunRequest

#: The encoded result at each position of the grid, and at each printed position.
Results = tuple[tuple[bytes, ...], tuple[bytes, ...]]


def start_sliders(context: OutputContext, exploration: Exploration) -> Callable[[], Results]:
    """Each position gets the result that a `run` call with its values would.

    The positions run in one process, for speed, with the starting one last. If that does not give
    what the lesson's own run gave, one call has affected the next, and each is run alone.
    """
    start, fixed = exploration.parameters, values.fields(exploration.parameters)

    def call(position: Mapping[str, Scalar]) -> bytes:
        return start if position == exploration.start else msgpack.encode(fixed | dict(position))

    def run(*calls: bytes) -> Callable[[], tuple[bytes, ...]]:
        return context.run(RunRequest(exploration.experiment, calls))

    names = [slider.parameter for slider in exploration.sliders]
    grid = () if exploration.live else product(*(one.values for one in exploration.sliders))
    positions = [call(dict(zip(names, position, strict=True))) for position in grid]
    printed = [call(position) for position in exploration.printed]
    calls = [*(one for one in dict.fromkeys(positions + printed) if one != start), start]
    together, quoted = run(*calls), run(start)

    def wait() -> Results:
        results = together()
        if results[-1] != quoted()[0]:
            results = tuple(alone()[0] for alone in [run(one) for one in calls])
        by_call = dict(zip(calls, results, strict=True))
        return tuple(by_call[one] for one in positions), tuple(by_call[one] for one in printed)

    return wait
