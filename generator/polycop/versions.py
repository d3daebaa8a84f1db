"""The libraries that Polycop needs, and the versions of them that are installed."""

import re
import sys
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from polycop.cache.dependencies import names_in
from polycop.diagnostics import Mistake, environment_problem
from polycop.resources import SHIPPED

_CAPPED = re.compile(r"([\w-]+)>=([\d.]+),<([\d.]+)")
_INSTALLED = re.compile(r"([\w.]+)-(\d+(?:\.\d+)*).*\.(?:dist|egg)-info")


def requirements() -> list[str]:
    project = tomllib.loads((SHIPPED / "pyproject.toml").read_text("utf-8"))["project"]
    return list(project["dependencies"])


@cache
def check_versions() -> None:
    """Stop if a library whose internals we use has another version than those that fit.

    It would otherwise fail deep inside a plot or a handout, at a line of the author's.
    """
    installed: dict[str, str] = {}
    # Every build comes here, and importlib.metadata is slow to import.
    for folder in sys.path:
        for found in filter(None, map(_INSTALLED.fullmatch, names_in(folder or "."))):
            installed.setdefault(found[1].lower().replace("_", "-"), found[2])
    problems = []
    for capped in filter(None, map(_CAPPED.fullmatch, requirements())):
        name, lowest, cap = capped.groups()
        version = installed.get(name)
        if version and not _numbers(lowest) <= _numbers(version) < _numbers(cap):
            message = f"Polycop does not work with {name} {version}, which is installed"
            hint = f'your course is not at fault; run: python -m pip install "{capped[0]}"'
            problems.append(environment_problem(message, hint))
    if problems:
        raise Mistake(*problems)


@contextmanager
def internals_of(library: str) -> Iterator[None]:
    """In a `compat` module: blame the installed library if a name that is used here is gone.

    `library` is its name in pyproject.toml.
    """
    try:
        yield
    except (ImportError, AttributeError, LookupError) as error:
        check_versions()
        needed = next(line for line in requirements() if re.match(rf"{library}[<>=]", line))
        message = f"Polycop does not work with the {library} that is installed: {error}"
        hint = (
            "your course is not at fault; upgrade Polycop, or run: "
            f'python -m pip install --force-reinstall "{needed}"'
        )
        raise Mistake(environment_problem(message, hint)) from error


def require(owner: object, *names: str) -> None:
    """Inside `internals_of`: fail now, and not in the middle of an author's lesson."""
    for name in names:
        getattr(owner, name)


def require_parameters(function: Callable[..., Any], names: str) -> None:
    """Inside `internals_of`: the function's first parameters must be these, in this order."""
    expected, code = tuple(names.split()), function.__code__
    if code.co_varnames[: code.co_argcount][: len(expected)] != expected:
        raise AttributeError(f"{function.__name__} has other parameters")


def pins() -> list[str]:
    """A line of requirements.txt for each installed library that Polycop needs, directly or not."""
    from importlib import metadata

    from packaging.requirements import Requirement
    from packaging.utils import canonicalize_name
    from packaging.version import Version

    lines: set[str] = set()
    seen = set()
    # Each requirement goes with the extra that asked for it and the platforms that it is for.
    pending = [(text, "", frozenset[str]()) for text in requirements()]
    while pending:
        text, extra, conditions = pending.pop()
        needed = Requirement(text)
        if needed.marker and not needed.marker.evaluate({"extra": extra}):
            continue
        if needed.marker and "extra" not in str(needed.marker):
            conditions |= {f"({needed.marker})"}
        name = canonicalize_name(needed.name)
        if (key := (name, frozenset(needed.extras), conditions)) in seen:
            continue
        seen.add(key)
        for library in [*metadata.distributions(name=name)][:1]:
            pin = f"{name}=={Version(library.version).public}"
            lines.add(f"{pin} ; {' and '.join(sorted(conditions))}" if conditions else pin)
            for wanted in ("", *needed.extras):
                pending += [(one, wanted, conditions) for one in library.requires or ()]
    return sorted(line for line in lines if " ; " not in line or line.split()[0] not in lines)


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))
