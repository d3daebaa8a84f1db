"""Run an experiment or a recipe. Each call has a process of its own."""

import inspect
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from pathlib import Path
from typing import Any

from polycop.cache.reader import decode
from polycop.diagnostics import Mistake, Problem, mistake, suggest
from polycop.engines.python.output import captured_output
from polycop.results import values
from polycop.results.runs import RecipeRun, RunRequest
from polycop.workers.job import course_code, determinism, diagnostics, native, script

MAX_RESULT_BYTES = 200_000_000
#: As in <map object at 0x7f927c38e410>, which differs at each run.
_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]{8,16}(?=[>;,])")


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


def run_recipe(name: str) -> RecipeRun:
    path = Path(course_code.file_of("recipes", name))
    if "/" in name or "\\" in name or not path.is_file():
        known = (f"{p.parts[1]}.{p.stem}" for p in Path("figures").glob("*/recipes/*.py"))
        raise mistake(f"there is no {path.as_posix()}", hint=suggest(name, known))
    if not path.resolve().is_relative_to(Path.cwd()):
        raise mistake(f"{path.as_posix()} is outside the course", hint="copy it into the course")
    code = decode(path.read_bytes(), path.as_posix())
    path = path.absolute()
    os.chdir("content")
    with captured_output(name) as printed:
        script.run(code, path)
    return RecipeRun(code.strip("\n"), _ADDRESS.sub(" at 0x...", printed.getvalue().rstrip()))


def _check_arguments(name: str, experiment: Callable[..., Any], arguments: dict[str, Any]) -> None:
    signature = inspect.signature(experiment)
    try:
        signature.bind(**arguments)
    except TypeError as error:
        unknown = next((key for key in arguments if key not in signature.parameters), None)
        hint = suggest(unknown, signature.parameters) if unknown else "give it in the run call"
        cause = f"it has no parameter '{unknown}'" if unknown else error
        raise mistake(f"cannot call {name}: {cause}", hint=hint) from None
