"""Run a student's code in Pyodide. `templates/scripts/python-worker.js` calls `run`."""

import ast
import builtins
import contextlib
import io
import json
import linecache
import sys
import traceback
import types
from collections.abc import Callable
from typing import Any

from polycop.write.student.checking import _before_gap, _run_checks

MAX_CHARACTERS, MAX_LINES = 20_000, 500
MAX_FRAMES = 4
_FILE = "<code>"


class _Output(io.TextIOBase):
    """Passes text on as it comes, so that an endless loop shows what it prints."""

    def __init__(self, show: Callable[[str, bool], None]) -> None:
        self._show, self._characters, self._lines = show, MAX_CHARACTERS, MAX_LINES
        self._is_cut = False

    def write(self, text: str) -> int:
        if text and not self._is_cut:
            kept = "".join(text[: self._characters].splitlines(keepends=True)[: self._lines])
            self._characters -= len(kept)
            self._lines = max(self._lines - kept.count("\n"), 0)
            self._is_cut = kept != text
            self._show(kept, self._is_cut)
        return len(text)


def run(encoded: str, show: Callable[[str, bool], None]) -> str:
    """Both the request and the outcome are JSON. `templates/scripts/code.d.ts` describes them."""
    request = json.loads(encoded)
    sys.modules["__main__"] = main = types.ModuleType("__main__")
    # A notebook has `display`.
    vars(main).update(display=print)
    builtins.input = _refuse_input
    code, gaps = _before_gap(request["code"])
    outcome: dict[str, Any] = {"gaps": gaps}
    # With no time of change, the entry is never checked against a file.
    linecache.cache[_FILE] = (len(code), None, code.splitlines(keepends=True), _FILE)
    output = _Output(show)
    try:
        for earlier, may_fail in request["before"]:
            with (
                contextlib.redirect_stdout(io.StringIO()),
                contextlib.suppress(*[Exception] * may_fail),
            ):
                exec(compile(_before_gap(earlier)[0], "<above>", "exec"), vars(main))
        with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
            with contextlib.suppress(SystemExit):
                _execute(code, vars(main), shows_last_value=not gaps)
            if request["checks"]:
                passed, count, message, error = _run_checks(request["checks"], vars(main))
                outcome["checks"] = {"passed": passed, "count": count, "message": message}
                # A name that is set after a gap is not the student's mistake.
                if isinstance(error, BaseException) and not (gaps and type(error) is NameError):
                    raise error
    except BaseException as error:
        outcome["error"] = _described(error)
    return json.dumps(outcome)


def _execute(code: str, variables: dict[str, Any], shows_last_value: bool) -> None:
    tree = ast.parse(code, _FILE)
    last = tree.body[-1] if tree.body else None
    if not (shows_last_value and isinstance(last, ast.Expr)) or code.rstrip().endswith(";"):
        exec(compile(tree, _FILE, "exec"), variables)
        return
    exec(compile(ast.Module(tree.body[:-1], []), _FILE, "exec"), variables)
    if (value := eval(compile(ast.Expression(last.value), _FILE, "eval"), variables)) is not None:
        print(repr(value))


def _described(error: BaseException) -> dict[str, Any]:
    """Only the student's own lines, the innermost last."""
    report = traceback.TracebackException.from_exception(error)
    lines = [frame.lineno for frame in report.stack if frame.filename == _FILE]
    text = "".join(report.format_exception_only()).strip()
    if isinstance(error, SyntaxError) and error.filename == _FILE:
        lines.append(error.lineno)
        text = text.split("\n")[-1]
    return {
        "text": text[:2000],
        "lines": [*dict.fromkeys(filter(None, reversed(lines)))][:MAX_FRAMES][::-1],
        "lacksLibrary": isinstance(error, ModuleNotFoundError),
    }


def _refuse_input(prompt: object = "", /) -> str:
    raise EOFError("input()")
