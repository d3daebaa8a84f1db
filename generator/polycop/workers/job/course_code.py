"""Find the course's own functions. This runs in workers, whose folder is the course's root."""

import importlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

from polycop.diagnostics import mistake, suggest


def file_of(kind: Literal["experiments", "plots", "recipes"], name: str) -> str:
    """Where the experiment, plot or recipe called "topic.name" is written."""
    topic, _, script = name.partition(".")
    return (
        f"figures/{topic}/recipes/{script}.py"
        if kind == "recipes"
        else f"figures/{topic}/{kind}.py"
    )


def find(kind: Literal["experiments", "plots"], name: str) -> Callable[..., Any]:
    """The function that "topic.function" names in `figures/<topic>/<kind>.py`."""
    topic, _, function = name.partition(".")
    if not topic or not function.isidentifier() or "/" in topic or "\\" in topic:
        raise mistake(f"'{name}' is not a valid name", hint='write "topic.function"')
    path = Path(file_of(kind, name))
    if not path.is_file():
        topics = (found.parent.name for found in Path("figures").glob(f"*/{kind}.py"))
        raise mistake(f"there is no {path.as_posix()}", hint=suggest(topic, topics))
    module = importlib.import_module(f"figures.{topic}.{kind}")
    found: Callable[..., Any] | None = getattr(module, function, None)
    if not callable(found):
        own = [
            key
            for key, value in vars(module).items()
            if callable(value) and getattr(value, "__module__", "") == module.__name__
        ]
        message = f"{path.as_posix()} has no function '{function}'"
        raise mistake(message, hint=suggest(function, own))
    return found
