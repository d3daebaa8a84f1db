"""Where formulas, code and front matter begin and end, and where includes are, for every stage."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from polycop.document.tex import MAX_FORMULA
from polycop.sentinels import SLOT_END

_MAX_INNER_DOLLARS = 20
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SIGNS = re.compile(r"\\.|[{}$`]|\n[ \t>]*\n", re.DOTALL)
_WORDS = re.compile(r"\\(?:text|mbox)")
_DISPLAY = re.compile(r"\$\$((?:\\.|(?!\$\$|\n[ \t>]*\n)[^\\])*+)\$\$", re.DOTALL)

_ENVIRONMENTS = (
    "equation|align|alignat|flalign|gather|multline|eqnarray|subequations|displaymath|split"
    "|aligned|gathered|array|[dr]?cases|[pbBvV]?matrix"
)
_LATEX_OPENING = re.compile(rf"\\[([]|\\begin\{{((?:{_ENVIRONMENTS})\*?)\}}")
_LATEX_SIGNS = re.compile(r"\\(?:begin|end)\{[\w*]+\}|\\.|`|\n[ \t>]*(?:\n|:::)", re.DOTALL)
#: Tells a formula from words in escaped brackets, as in \[1\] or \[sic\].
_PLAINLY_MATHS = re.compile(r"^\s|(?<!\\)[=^_]|\\[A-Za-z]")
_ONLY_LETTERS = re.compile(r"(?!.*[^\W\d]{2}).*[^\W\d].*")
_TITLE = re.compile(r"\s*^# +(\S.*?)(?: +#+| *\{[#.-][^{}]*\})? *$", re.MULTILINE)

_VOID = "area|br|col|embed|hr|img|input|link|source|track|wbr"
#: An HTML tag that opens an element or closes one.
PAIRED_TAG = re.compile(rf"<(/?)(?!(?:{_VOID})\b)([A-Za-z][\w-]*)[^<>]*(?<!/)>", re.IGNORECASE)

_FENCE = re.compile(r"`{3,}+(?=[^`]*$)|~{3,}")
_QUOTE = re.compile(r" *> ?")
_ITEM = re.compile(r"([-*+]|\d{1,9}[.)])(?: {1,4}(?=\S)| |$)")
_RULE = re.compile(r"([-*_])(?: *+\1){2,}+ *$")
_HEADING_OR_COLONS = re.compile(r"#{1,6}(?: |$)|:::")
_UNDERLINE = re.compile(r"(?:=+|-+) *$")
#: A line that is indented this far inside its container is code, or goes on with a paragraph.
_CODE_INDENT = 4
#: In a list of containers, a block quote. A list item is the width of its indentation.
_IN_QUOTE = 0
#: Deeper than the parser allows.
_MAX_CONTAINERS = 60


def formula_end(text: str, start: int) -> int | None:
    """Just past the formula that opens with the dollar at `start`. None if that is only a price."""
    if text.startswith("$$", start):
        display = _DISPLAY.match(text, start, start + MAX_FORMULA)
        return display.end() if display else None
    first = text[start + 1 : start + 2]
    after_amount = start > 0 and (text[start - 1].isdigit() or text[start - 1] == SLOT_END)
    if not first or first.isspace() or (after_amount and first in ",.;:!?)/|*"):
        return None
    close = closing_dollar(text, start + 1)
    if close is None or (text[close - 1].isspace() and text[close - 2] != "\\"):
        return None
    if first.isdigit() and text[close + 1 : close + 2].isdigit():
        return None
    return close + 1


class LatexFormula(NamedTuple):
    r"""`\(x\)`, `\[x\]`, or an environment such as `align`."""

    tex: str
    is_display: bool
    end: int


def latex_formula(text: str, start: int) -> LatexFormula | None:
    """The formula that opens with the backslash at `start`."""
    if not (opening := _LATEX_OPENING.match(text, start)):
        return None
    closing = {r"\(": r"\)", r"\[": r"\]"}.get(opening[0], rf"\end{{{opening[1]}}}")
    depth = 0
    for sign in _LATEX_SIGNS.finditer(text, start, start + MAX_FORMULA):
        depth += (sign[0] == opening[0]) - (sign[0] == closing)
        if sign[0][0] != "\\" or (depth > 1 and not opening[1]):
            return None
        if not depth:
            break
    else:
        return None
    end = sign.end()
    if opening[1]:
        return LatexFormula(text[start:end], True, end)
    tex, is_display = text[opening.end() : sign.start()], opening[0] == r"\["
    if is_display and not _PLAINLY_MATHS.search(tex):
        is_alone = not text[start - 1 : start].strip() and not text[end : end + 1].strip("\n")
        if not (is_alone and _ONLY_LETTERS.fullmatch(tex)):
            return None
    return LatexFormula(tex, is_display, end) if tex.strip() else None


def any_formula_end(text: str, start: int) -> int | None:
    """Just past the formula that opens at `start`, with a dollar or in LaTeX's way."""
    if text[start] == "$":
        return formula_end(text, start)
    return found.end if (found := latex_formula(text, start)) else None


def opens_latex_display(line: str) -> bool:
    return bool(_LATEX_OPENING.match(line)) and not line.startswith(r"\(")


def overlong_formula(text: str) -> int | None:
    """Where a formula starts that only its length keeps from being read as one."""
    dollars = [sign for sign in re.finditer(r"\\.|\$\$?", text) if sign[0][0] == "$"]
    read = 0
    for opening, closing in pairwise(dollars):
        if opening.start() < read:
            continue
        read = formula_end(text, opening.start()) or 0
        is_tight = not text[opening.end()].isspace() and not text[closing.start() - 1].isspace()
        is_long = closing.end() - opening.start() > MAX_FORMULA
        if not read and is_long and (is_tight or opening[0] == "$$"):
            return opening.start()
    return None


def closing_dollar(text: str, start: int) -> int | None:
    """The next dollar outside braces, since `\\text{if $x$}` may hold some."""
    depth = 0
    inner: list[int] = []
    for sign in _SIGNS.finditer(text, start, start + MAX_FORMULA):
        if sign[0][0] in "\n`" or len(inner) > _MAX_INNER_DOLLARS:
            break
        depth += (sign[0] == "{") - (sign[0] == "}")
        if sign[0] == "$":
            if depth <= 0 or not (inner or _WORDS.search(text, start, sign.start())):
                return sign.start()
            inner.append(sign.start())
    # The braces do not balance: let the typesetter say so.
    return inner[0] if inner else None


class Fence(NamedTuple):
    """Fenced code, from the start of its first line to the end of its last."""

    start: int
    end: int
    #: False if it runs to the end of the text, or of its quote or list item.
    is_closed: bool


class FenceLexer:
    """Finds fenced code in a source that markdown-it cannot parse yet, since it holds Jinja.

    It follows CommonMark, block quotes and list items included, with two differences. It ignores
    HTML blocks. And a closed fence counts however far it is indented, since it may stand in a
    footnote, or in a macro that is called inside a list.
    """

    def __init__(self, text: str) -> None:
        self._text = text
        #: The start of the first line that has not been read.
        self._position = 0
        self._containers: list[int] = []
        self._in_paragraph = False
        self._in_empty_item = False
        #: How far an indented fence was followed in vain. Doing so again would take quadratic time.
        self._searched = 0

    def opened_at(self, position: int) -> Fence | None:
        """The code whose backticks or tildes start here. Ask in the order of the text.

        A fence that is not asked for opens nothing, so the caller can pass over comments.
        """
        while self._position <= position:
            start = self._position
            line, end = self._line_at(start)
            self._position = end + 1
            content = self._enter(line)
            column = len(self._text[start:position].expandtabs(4)) if position < end else None
            if column == len(line) - len(content.lstrip(" ")):
                return self._fence(start, end, content)
        return None

    def _line_at(self, start: int) -> tuple[str, int]:
        end = self._text.find("\n", start)
        end = len(self._text) if end < 0 else end
        return self._text[start:end].expandtabs(4), end

    def _continued(self, line: str) -> tuple[int, str]:
        """How many of the open containers a line stays in, and what it holds inside those."""
        for depth, width in enumerate(self._containers):
            if width == _IN_QUOTE and (quote := _QUOTE.match(line)):
                line = line[quote.end() :]
            elif width != _IN_QUOTE and not line[:width].strip(" "):
                line = line[width:]
            else:
                return depth, line
        return len(self._containers), line

    def _enter(self, line: str) -> str:
        """Open and close the containers that a line does, and return what it holds inside them."""
        depth, line = self._continued(line)
        if self._in_empty_item and not line.strip(" "):
            depth = min(depth, len(self._containers) - 1)
        interrupts = self._in_paragraph and depth == len(self._containers)
        opened: list[int] = []
        while (indent := _indent(line)) < _CODE_INDENT and depth + len(opened) < _MAX_CONTAINERS:
            if quote := _QUOTE.match(line):
                opened.append(_IN_QUOTE)
                line = line[quote.end() :]
            elif (item := _ITEM.match(line, indent)) and not _RULE.match(line, indent):
                # Only an item with text, and with no number but 1, can interrupt a paragraph.
                is_plain = line[item.end() :].strip(" ") and item[1][:-1] in ("", "1")
                if interrupts and not opened and not is_plain:
                    break
                opened.append(max(item.end(), item.end(1) + 1))
                line = line[item.end() :]
            else:
                break
        words = line.lstrip(" ")
        if _indent(line) >= _CODE_INDENT:
            is_text = bool(words) and self._in_paragraph and not opened
        elif interrupts and not opened and _UNDERLINE.match(words):
            is_text = False
        else:
            blocks = (_FENCE, _RULE, _HEADING_OR_COLONS)
            is_text = bool(words) and not any(block.match(words) for block in blocks)
        # A paragraph's later lines may leave out the marks of its containers.
        if opened or not (is_text and self._in_paragraph):
            self._containers[depth:] = opened
        self._in_paragraph = is_text
        self._in_empty_item = bool(opened) and opened[-1] != _IN_QUOTE and not words
        return line

    def _fence(self, start: int, end: int, first: str) -> Fence | None:
        if not (opening := _FENCE.match(first, indent := _indent(first))):
            return None
        margin = indent if indent >= _CODE_INDENT else 0
        if margin and start < self._searched:
            return None
        is_closed = False
        while not is_closed and end < len(self._text):
            line, line_end = self._line_at(end + 1)
            depth, line = self._continued(line)
            if depth < len(self._containers) or (margin and line[:_CODE_INDENT].strip(" ")):
                break
            end, marks = line_end, line.strip(" ")
            is_closed = marks.startswith(opening[0]) and not marks.strip(opening[0][0])
            is_closed = is_closed and _indent(line) < margin + _CODE_INDENT
        if margin and not is_closed:
            self._searched = end
            return None
        self._position, self._in_paragraph = end + 1, False
        return Fence(start, end, is_closed)


def fences(text: str) -> Iterator[Fence]:
    lexer = FenceLexer(text)
    found = (lexer.opened_at(marks.start()) for marks in re.finditer("`{3,}|~{3,}", text))
    return filter(None, found)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def include_paths(name: str, lesson_folder: str) -> list[str]:
    """Where an include is looked for, in order."""
    name, folders = name.replace("\\", "/"), (lesson_folder, "content", "")
    return [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]


def split_title(body: str) -> tuple[str, str]:
    """The words of a `# Title` that opens the body, and the body with that line emptied."""
    if not (found := _TITLE.match(body)):
        return "", body
    return found[1], "\n" * found[0].count("\n") + body[found.end() :]


def front_value(front: str, key: str) -> str:
    """A value that the front matter gives on one line."""
    found = re.search(rf"""^{re.escape(key)} *:[ \t]+(["']?)(\S.*?)\1[ \t]*$""", front, re.M)
    return found[2] if found else ""


def without_title(front: str, body: str) -> str:
    """The body, less an opening `# Title` that gives the lesson's title or repeats it."""
    title, rest = split_title(body)
    has_title = re.search(r"""^["']?title["']? *:""", front, re.MULTILINE)
    return rest if not has_title or title == front_value(front, "title") else body


def split_front_matter(text: str) -> tuple[str, str]:
    """Front matter and body, each padded with empty lines to keep the file's line numbers."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return "", text
    front = "\n" * text.count("\n", 0, found.start(1)) + found[1]
    return front, "\n" * text.count("\n", 0, found.end()) + text[found.end() :]
