"""Printed text as a terminal would leave it, without what is particular to this machine."""

import os
import re
import sys
from functools import cache
from itertools import groupby
from pathlib import Path

from polycop.results.cells import Span
from polycop.sentinels import RESERVED

#: The course's root. Cells may change the working folder.
_ROOT = Path.cwd()
#: As in <map object at 0x7f927c38e410>, which differs at each run.
_ADDRESS = re.compile(r" at 0x(?:[0-9a-fA-F]{8,16}(?=[>;,])|[0-9a-fA-F]{12,16}\b)")
_CONTROLS = re.compile(f"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff{RESERVED}]")
_COMMAND = re.compile(r"(\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[\r\n\x08])")
#: Black and white are left to the page, which may be light or dark.
_COLOURS = ("", "red", "green", "yellow", "blue", "magenta", "cyan", "")
_Style = tuple[str, bool]
_PLAIN: _Style = ("", False)


def clean(text: str) -> str:
    """Without control characters, addresses in memory and this machine's folders."""
    return _CONTROLS.sub("", _portable(text))


def rendered(text: str) -> tuple[str, tuple[Span, ...]]:
    """Apply carriage returns, backspaces and colours."""
    if not _CONTROLS.search(text):
        return _portable(text).rstrip(), ()
    done: list[tuple[str, _Style]] = []
    line: list[tuple[str, _Style]] = []
    column, style = 0, _PLAIN
    for part in filter(None, _COMMAND.split(_portable(text) + "\n")):
        if part == "\n":
            while line and line[-1][0] == " ":
                line.pop()
            done += [*line, ("\n", _PLAIN)]
            line, column = [], 0
        elif part == "\r":
            column = 0
        elif part == "\b":
            column = max(column - 1, 0)
            del line[column:]
        elif not _COMMAND.fullmatch(part):
            written = [(character, style) for character in _CONTROLS.sub("", part)]
            line[column : column + len(written)] = written
            column += len(written)
        elif part.endswith("m"):
            style = _styled(style, part[2:-1])
        elif part.endswith("K"):
            del line[0 if part == "\x1b[2K" else column :]
            column = min(column, len(line))
    result = "".join(character for character, _ in done).rstrip()
    spans, start = [], 0
    for style, run in groupby(style for _, style in done[: len(result)]):
        end = start + len(list(run))
        if style != _PLAIN:
            spans.append(Span(start, end, *style))
        start = end
    return result, tuple(spans)


def _styled(style: _Style, parameters: str) -> _Style:
    colour, is_bold = style
    codes = (int(code[:3]) if code.isdigit() else 0 for code in parameters.split(";"))
    for code in codes:
        if code == 0:
            colour, is_bold = _PLAIN
        elif code in (1, 22):
            is_bold = code == 1
        elif code in range(30, 38) or code in range(90, 98):
            colour = _COLOURS[code % 10]
        elif code == 39:
            colour = ""
        elif code in (38, 48):
            # One of 256 colours, or three components. Only the first sixteen have names.
            chosen = [next(codes, 0) for _ in range(1 if next(codes, 0) == 5 else 3)]
            if code == 38:
                colour = _COLOURS[chosen[0] % 8] if len(chosen) == 1 and chosen[0] < 16 else ""
    return colour, is_bold


def _portable(text: str) -> str:
    pattern, short = _folders()

    def shortened(found: re.Match[str]) -> str:
        name, slash = short[found[1]], found[2] or ""
        return "" if name == "." and slash else name + slash

    return _ADDRESS.sub(" at 0x...", pattern.sub(shortened, text))


@cache
def _folders() -> tuple[re.Pattern[str], dict[str, str]]:
    """The folders that name this machine or its user, each with what stands for it."""
    libraries = [entry for entry in sys.path if not Path(entry).is_relative_to(_ROOT)]
    short = {str(Path.home()): "~", **dict.fromkeys([sys.prefix, *libraries], "…"), str(_ROOT): "."}
    # A folder such as /usr says nothing of the machine.
    names = [name for name in short if name.count(os.sep) > 1 or name == str(_ROOT)]
    choices = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf"(?<![\w.])({choices})(?:([/\\])|(?![\w.-]))"), short
