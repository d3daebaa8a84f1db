"""Keep the author's line numbers through Jinja.

Each line of a template ends with a hidden mark naming its file and line. The marks travel through
loops, macros and includes with their text, and come out once the template has run.
"""

import re
from collections.abc import Iterable, Iterator

from jinja2.lexer import Token

from polycop.diagnostics import Place
from polycop.read.expansion import hidden_number, shown_number
from polycop.sentinels import DIGITS, LINE_MARK, LINE_SEPARATOR

_MARK = re.compile(f"{LINE_MARK}([{DIGITS}]+){LINE_SEPARATOR}([{DIGITS}]+){LINE_MARK}")
_END = f"[ \t]*{LINE_MARK}[^{LINE_MARK}]*{LINE_MARK}\n[ \t]*"
_STARTS_BLOCK = r"[|>#:]|[-*+] |\d+[.)] |\$\$"
_PHRASE = re.compile(rf"{_END}(?!{_STARTS_BLOCK})([^\n{LINE_MARK}]*[^\s{LINE_MARK}]){_END}")


def mark_lines(tokens: Iterable[Token], file_number: int) -> Iterator[Token]:
    start = LINE_MARK + hidden_number(file_number) + LINE_SEPARATOR
    for token in tokens:
        if token.type != "data":
            yield token
            continue
        *lines, last = token.value.split("\n")
        # The first piece follows a tag on its line. Any other blank one is a blank line.
        marked = [
            line + start + hidden_number(token.lineno + offset) + LINE_MARK
            if line.strip() or not offset
            else line.replace("\u00a0", " ")
            for offset, line in enumerate(lines)
        ]
        yield Token(token.lineno, "data", "\n".join([*marked, last]))


def take_marks(
    output: str, files: list[str], start: Place
) -> tuple[str, tuple[Place, ...], frozenset[int]]:
    """The text and the origin of each line. A line that held only silent tags is dropped.

    The third value gives the lines that follow a dropped one.
    """
    lines: list[str] = []
    origins, after_tags, place = [], set(), start
    for line in output.split("\n"):
        if mark := _MARK.search(line):
            place = Place(files[shown_number(mark[1])], shown_number(mark[2]))
            line = _MARK.sub("", line)
            if not line.strip():
                after_tags.add(len(lines))
                continue
        lines.append(line)
        origins.append(place)
    return "\n".join(lines), tuple(origins), frozenset(after_tags)


def lines_at(output: str, offsets: Iterable[int], files: list[str]) -> Iterator[int]:
    """For rising offsets in the output, the index of each one's line in `take_marks`' text."""
    line = done = 0
    for offset in offsets:
        start = max(output.rfind("\n", done, offset) + 1, done)
        line += len(take_marks(output[done:start], files, Place(""))[1]) - 1
        done = start
        yield line


def as_phrase(output: str) -> str:
    """A macro that holds one line of words brings no line ends into a sentence or a cell."""
    phrase = _PHRASE.fullmatch(output)
    return phrase[1] if phrase else output


def without_marks(text: str) -> str:
    return _MARK.sub("", text)
