"""A cell's code without its comments and blank lines, so that changing those reruns nothing."""

import io
import re
import tokenize
from functools import lru_cache
from typing import NamedTuple

#: A line that IPython hands to a magic or to the system's shell, where # may be no comment.
_COMMAND = re.compile(r"\s*(?:[\w, ]+=\s*)?[%!]")
#: A cell magic whose cell is not Python to run.
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!(?:time|timeit|capture)\b)")
#: Code that may show the text of a cell.
_SHOWS_SOURCE = re.compile(r"getsource|\?\?|%(?:hist|psource|lprun|mprun)")


class BareCode(NamedTuple):
    code: str
    #: For each of its lines, how many lines of the cell come before.
    offsets: tuple[int, ...]


def bare(codes: list[str]) -> list[BareCode]:
    is_shown = any(map(_SHOWS_SOURCE.search, codes))
    return [_bare(code, is_shown) for code in codes]


@lru_cache(maxsize=4096)
def _bare(code: str, is_shown: bool) -> BareCode:
    lines = dict(enumerate(code.split("\n")))
    # IPython drops leading blank lines, and wants a cell magic on the first line.
    for number, line in list(lines.items()):
        if line.strip()[:1] not in ("", "#"):
            if not (is_shown or _OTHER_LANGUAGE.match(line)):
                lines = _without_comments(lines)
            break
        del lines[number]
    return BareCode("\n".join(lines.values()), tuple(lines))


def _without_comments(lines: dict[int, str]) -> dict[int, str]:
    """`lines` are consecutive. Code that is not plainly Python stays as it is."""
    first, kept = min(lines), dict(lines)
    if not any("#" in line or not line.strip() for line in lines.values()):
        return lines
    if any(
        line.endswith("\\") and lines.get(n + 1, "").strip()[:1] in "#" for n, line in lines.items()
    ):
        return lines
    commands = {number for number, line in lines.items() if _COMMAND.match(line)}
    try:
        for token in tokenize.generate_tokens(io.StringIO("\n".join(lines.values())).readline):
            number, column = first + token.start[0] - 1, token.start[1]
            if token.type == tokenize.ERRORTOKEN and token.string in ("'", '"'):
                return lines
            if token.type == tokenize.COMMENT and number not in commands:
                kept[number] = lines[number][:column].rstrip()
            elif token.type == tokenize.NL and not kept.get(number, "x").strip():
                del kept[number]
    except (tokenize.TokenError, SyntaxError):
        return lines
    return {number: line for number, line in kept.items() if line or number != max(lines)}
