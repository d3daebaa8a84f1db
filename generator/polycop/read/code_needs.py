"""What a piece of Python needs in order to run, as far as its text tells."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterable

from polycop.locks import PARSER_LOCK
from polycop.workers.job.preloading import imports_in_cell

#: A browser has no windows, processes, threads or sockets to give them.
_NOT_IN_BROWSERS = """concurrent curses ftplib http multiprocessing smtplib socket ssl subprocess
    threading tkinter turtle urllib webbrowser"""
_IN_PAGES = {*sys.stdlib_module_names, "numpy"} - {*_NOT_IN_BROWSERS.split()}
_MAGIC = re.compile(r"(?m)^([ \t]*)(?:%%?|!)[A-Za-z].*")
_DATA = re.compile(r"""["'](?:\./)?((?:\.\./)?data/[^"'\n\\]{1,200})["']""")
#: A call whose first argument is a file's name, unless a mode for writing follows.
_OPENING = re.compile(
    r"""\b(?:open|load|loadtxt|genfromtxt|fromfile|imread|read_\w+|Path(?=\([^()]*\)\.read))"""
    r"""\(\s*["'](?:\./)?((?:\.\./)?\w[^"'\n\\]{0,200})["'](?![^()\n]*["'][wax][bt+]*["'])"""
)
_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#.*""")


def runs_in_pages(code: str) -> bool:
    """Whether Pyodide and NumPy are enough for it."""
    with PARSER_LOCK:
        libraries = {name.partition(".")[0] for name in imports_in_cell(code)}
    return libraries <= _IN_PAGES and not _MAGIC.search(code)


def without_magics(code: str) -> str:
    return _MAGIC.sub(r"\1pass", code)


def named_data(code: str) -> list[str]:
    """The strings "data/…" and "../data/…". Code to complete never runs to its end."""
    return _plain_names(_DATA, code)


def opened_files(code: str) -> list[str]:
    """The names of the files that it plainly reads."""
    return _plain_names(_OPENING, code)


def _plain_names(pattern: re.Pattern[str], code: str) -> list[str]:
    names = pattern.findall(_COMMENT.sub(lambda found: found[1] or "", code))
    return [name for name in names if posixpath.normpath(name) == name]


def read_by_functions(codes: Iterable[str]) -> set[str]:
    """The names that these pieces use and never set, even inside a function."""
    nodes: list[ast.AST] = []
    for code in codes:
        try:
            with PARSER_LOCK:
                nodes += ast.walk(ast.parse(code))
        except (SyntaxError, ValueError, RecursionError):
            continue
    names = [node for node in nodes if isinstance(node, ast.Name)]
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    local |= {node.id for node in names if isinstance(node.ctx, ast.Store)}
    return {node.id for node in names} - local
