"""Run an experiment. Each call has a process of its own."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from typing import Any

from polycop.diagnostics import Mistake, Problem, mistake, suggest
from polycop.results import values
from polycop.results.runs import RunRequest
from polycop.workers.job import course_code, determinism, diagnostics, native

MAX_RESULT_BYTES = 200_000_000


def run_experiment(request: RunRequest) -> tuple[bytes, ...]:
    experiment = course_code.find("experiments", request.experiment)
    rewind_generators = determinism.checkpoint()
    results, size = [], 0
    for call in request.calls:
        arguments = values.decode_arguments(call)
        _check_arguments(request.experiment, experiment, arguments)
        native.mention(arguments)
        rewind_generators()
        result = experiment(**arguments)
        try:
            results.append(_encode(request.experiment, result, MAX_RESULT_BYTES - size))
        except Mistake as error:
            place = diagnostics.definition_of(experiment)
            raise Mistake(*(problem.at(place) for problem in error.problems)) from None
        size += len(results[-1])
    return tuple(results)


def _encode(name: str, result: object, room: int) -> bytes:
    if result is None:
        raise mistake(f"{name} returned nothing", hint='end it with: return {"name": value}')
    if not (is_dataclass(result) or isinstance(result, Mapping | list | tuple)):
        message = f"{name} returned a {type(result).__name__}"
        raise Mistake(Problem(message, hint="return a dataclass or a dict", kind="result"))
    if len(encoded := values.encode(result)) > room:
        message = f"{name} returned over {MAX_RESULT_BYTES // 1_000_000} MB"
        raise mistake(message, hint="return only what the lesson shows")
    return encoded


def _check_arguments(name: str, experiment: Callable[..., Any], arguments: dict[str, Any]) -> None:
    signature = inspect.signature(experiment)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        unknown = next((key for key in arguments if key not in signature.parameters), None)
        hint = suggest(unknown, signature.parameters) if unknown else "give it in the run call"
        cause = f"it has no parameter '{unknown}'" if unknown else error
        raise mistake(f"cannot call {name}: {cause}", hint=hint) from None
