"""Python for the page: published once in each edition that has code to run.

Its files are large, and their folder is named after their version. So a build knows them by their
size, and never hashes those that are in place.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from polycop.diagnostics import Mistake, environment_problem
from polycop.document.page import Files
from polycop.resources import VENDOR

_SOURCE = VENDOR / "python"
#: States Pyodide's licence. Each page with an editor lists it among its own files.
_MARKER = "package.json"


@cache
def folder() -> str:
    """Its name changes with the files, so that no browser mixes two versions."""
    return f"assets/python-{(VENDOR / 'stamp').read_text('ascii')[:8]}/"


def marker() -> Files:
    """What a page adds to its files, to have the others published."""
    if not _SOURCE.is_dir():
        hint = "install Polycop again; in a clone, run: python hatch_build.py"
        raise Mistake(environment_problem("this installation lacks Pyodide", hint))
    return {folder() + _MARKER: (_SOURCE / _MARKER).read_bytes()}


def sources() -> dict[str, Path]:
    """The other files, by their path in the output."""
    return {folder() + one.name: one for one in _SOURCE.glob("*") if one.name != _MARKER}


def needed_by(names: Collection[str]) -> dict[str, Path]:
    return sources() if folder() + _MARKER in names else {}
