"""Import libraries in the worker, so that the processes forked for its jobs need not."""

import ast
import contextlib
import importlib
import re
import sys
import warnings
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from polycop.workers.job.libraries import KNOWN, package_of

#: Importing these has side effects, which only the job that asked for it may see.
_WITH_EFFECTS = ("sklearn.experimental", "antigravity", "this", "readline", "tkinter", "turtle")
_IMPORT = re.compile(r"^[ \t]*((?:from [\w.]+ +)?import +(?:\([^()]*\)|.+))", re.MULTILINE)
_tried: set[str] = set()


def preload(modules: Iterable[str]) -> None:
    for name in modules:
        if name in _tried or name in sys.modules or not is_preloadable(name):
            continue
        _tried.add(name)
        try:
            with warnings.catch_warnings(record=True):
                importlib.import_module(name)
        except Exception:
            # The name may be a function's, or the library may be broken in any way. If the job
            # needs the module, it meets the error again and reports it at the author's line.
            continue


def is_preloadable(module: str) -> bool:
    return package_of(module) in KNOWN and not module.startswith(_WITH_EFFECTS)


def imports_of(source: str) -> list[str]:
    """The names that a file of the course imports, directly or through the course's modules."""
    files, names = [Path(source)], dict[str, None]()
    for file in files:
        with contextlib.suppress(OSError, SyntaxError, ValueError, RecursionError):
            for name in _imported_by(file.read_bytes()):
                if name not in names and package_of(name) not in KNOWN:
                    files.append(Path(name.replace(".", "/") + ".py"))
                names[name] = None
    return list(names)


def imports_in_cell(code: str) -> Iterator[str]:
    """A cell may hold magics, which Python cannot parse, so each statement is read alone."""
    for statement in _IMPORT.findall(code):
        with contextlib.suppress(SyntaxError, ValueError):
            yield from _imported_by(statement.encode())


@lru_cache(maxsize=256)
def _imported_by(source: bytes) -> tuple[str, ...]:
    with warnings.catch_warnings(record=True):
        return tuple(_imports(ast.parse(source)))


def _imports(node: ast.AST) -> Iterator[str]:
    if isinstance(node, ast.Import):
        yield from (alias.name for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
        yield node.module
        yield from (f"{node.module}.{alias.name}" for alias in node.names)
    elif not (isinstance(node, ast.If) and "TYPE_CHECKING" in ast.unparse(node.test)):
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, ast.expr):
                yield from _imports(child)
