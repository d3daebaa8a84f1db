"""Cut another tool's Markdown into prose and what stands between fences of any kind."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from polycop.read.expand.masking import code_span_end
from polycop.read.syntax import FenceLexer, any_formula_end

HEADING = re.compile(r"(?m)^(#{1,6}) +(.*?)(?: +#+)?(?: *\{([#.-][^{}\n]*)\})?[ \t]*$")
_FENCE = re.compile(
    r"(?P<margin>[ \t>]*+(?:(?:[-*+]|\w{1,3}[.)])[ \t]++)*+)"
    r"(?P<marks>`{3,}+(?!.*`)|~{3,}+|:{3,}+)[ \t]*(?P<info>.*)"
)
_COMMENT = re.compile(r"(?<!`)(`++).*?(?<!`)\1(?!`)|<!--.*?-->|(?P<open><!--)")
_SIGN = re.compile(r"`+|~{3,}|<!--|\\[^(\[b]|\\|\$")
#: In a masked text, each character of a code span, a formula, fenced code and a comment.
CODE, MATHS, OTHER, COMMENT = "\x03", "\x04", "\x05", "\x08"


class Fenced(NamedTuple):
    """Code, a directive or a block between lines of colons."""

    #: What stands before it on its first line: indentation, and any marks of a quote or a list.
    margin: str
    marks: str
    info: str
    #: Without the margin.
    body: str
    is_closed: bool = True

    @property
    def indent(self) -> str:
        return re.sub(r"[^\s>]", " ", self.margin)


def pieces(text: str) -> Iterator[str | Fenced]:
    """Each line of prose, and each outermost `Fenced`."""
    lines, start = text.split("\n"), 0
    opened: list[re.Match[str]] = []
    in_comment = False
    for rank, line in enumerate(lines):
        in_code = bool(opened) and opened[-1]["marks"][0] != ":"
        found = None if in_comment else _FENCE.fullmatch(line)
        if found and opened and _closes(found, opened[-1]):
            if first := opened.pop() if len(opened) == 1 else None:
                yield _fenced(first, lines[start + 1 : rank])
            del opened[-1:]
        elif in_code:
            continue
        elif found and (found["marks"][0] != ":" or found["info"].strip(": \t")):
            start = start if opened else rank
            opened.append(found)
        else:
            rest = line.partition("-->")[2] if in_comment else line
            if not in_comment or "-->" in line:
                in_comment = any(one["open"] for one in _COMMENT.finditer(rest))
            yield from () if opened else [line]
    if opened:
        yield _fenced(opened[0], lines[start + 1 :])._replace(is_closed=False)


def _closes(line: re.Match[str], opening: re.Match[str]) -> bool:
    if line["info"].strip() or line["margin"].strip(" \t>"):
        return False
    if opening["marks"][0] == ":":
        # In MyST, and not in Pandoc, a shorter line closes nothing.
        is_directive = re.match(r"\{[A-Za-z][\w:-]*[} ]", opening["info"])
        return line["marks"].startswith(opening["marks"] if is_directive else ":")
    is_near = len(line["margin"].expandtabs(4)) < len(opening["margin"].expandtabs(4)) + 4
    return is_near and line["marks"].startswith(opening["marks"])


def _fenced(first: re.Match[str], lines: list[str]) -> Fenced:
    signs = r"[ \t>]" if ">" in first["margin"] else r"[ \t]"
    margin = re.compile(f"{signs}{{0,{len(first['margin'])}}}")
    body = "\n".join(margin.sub("", line, count=1) for line in lines)
    info = first["info"].strip()
    return Fenced(first["margin"], first["marks"], re.sub(r"\s+:+$|(?<=\}):+$", "", info), body)


def masked(text: str) -> str:
    """The text with as many characters, of which only the prose can be read."""
    lexer, done, position = FenceLexer(text), list[str](), 0
    while sign := _SIGN.search(text, position):
        at, stop, filler = sign.start(), None, OTHER
        if sign[0].startswith(("```", "~~~")) and (fence := lexer.opened_at(at)):
            stop = fence.end
        elif sign[0][0] == "`":
            stop, filler = code_span_end(text, sign[0], sign.end()), CODE
        elif sign[0] == "<!--":
            close = text.find("-->", at + 2)
            stop, filler = close + 3 if close >= 0 else len(text), COMMENT
        elif len(sign[0]) == 1:
            stop, filler = any_formula_end(text, at), MATHS
        done += [text[position:at], _filled(text[at:stop], filler) if stop else sign[0]]
        position = stop or sign.end()
    return "".join([*done, text[position:]])


def _filled(text: str, filler: str) -> str:
    return re.sub(".", filler, text) if filler == OTHER else filler * len(text)


class Found:
    """A match in a masked text, whose groups are read in the text itself."""

    def __init__(self, match: re.Match[str], text: str) -> None:
        self.match, self.text = match, text

    def __getitem__(self, group: int | str) -> str:
        start, end = self.match.span(group)
        return self.text[start:end] if start >= 0 else ""

    @property
    def is_paragraph(self) -> bool:
        start, end = self.match.span()
        before, after = self.text[max(start - 200, 0) : start], self.text[end : end + 200]
        return bool(re.search(r"(?:\A|\n[ \t]*\n)\s*\Z", before)) and bool(
            re.match(r"[ \t]*\n?[ \t]*(?:\n|\Z)", after)
        )


def in_prose(pattern: str | re.Pattern[str], change: Callable[[Found], str], text: str) -> str:
    """Like `re.sub`, outside code, formulas and comments."""
    done, position = list[str](), 0
    for match in re.finditer(pattern, masked(text)):
        done += [text[position : match.start()], change(Found(match, text))]
        position = match.end()
    return "".join([*done, text[position:]])
