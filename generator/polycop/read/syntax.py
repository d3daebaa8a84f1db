"""Where formulas and front matter begin and end, and where includes are, for every stage."""

import posixpath
import re
from itertools import pairwise

from polycop.document.tex import MAX_FORMULA
from polycop.sentinels import SLOT_END

_MAX_INNER_DOLLARS = 20
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_SIGNS = re.compile(r"\\.|[{}$`]|\n[ \t>]*\n", re.DOTALL)
_WORDS = re.compile(r"\\(?:text|mbox)")
_DISPLAY = re.compile(r"\$\$((?:\\.|(?!\$\$|\n[ \t>]*\n)[^\\])*+)\$\$", re.DOTALL)


def formula_end(text: str, start: int) -> int | None:
    """Just past the formula that opens with the dollar at `start`. None if that is only a price."""
    if text.startswith("$$", start):
        display = _DISPLAY.match(text, start, start + MAX_FORMULA)
        return display.end() if display else None
    first = text[start + 1 : start + 2]
    after_amount = start > 0 and (text[start - 1].isdigit() or text[start - 1] == SLOT_END)
    if not first or first.isspace() or (after_amount and first in ",.;:!?)/|*"):
        return None
    close = _closing_dollar(text, start + 1)
    if close is None or (text[close - 1].isspace() and text[close - 2] != "\\"):
        return None
    if first.isdigit() and text[close + 1 : close + 2].isdigit():
        return None
    return close + 1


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


def _closing_dollar(text: str, start: int) -> int | None:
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


def include_paths(name: str, lesson_folder: str) -> list[str]:
    """Where an include is looked for, in order."""
    name, folders = name.replace("\\", "/"), (lesson_folder, "content", "")
    return [posixpath.normpath(posixpath.join(folder, name)) for folder in folders]


def split_front_matter(text: str) -> tuple[str, str]:
    """Front matter and body, each padded with empty lines to keep the file's line numbers."""
    found = _FRONT_MATTER.match(text)
    if not found:
        return "", text
    front = "\n" * text.count("\n", 0, found.start(1)) + found[1]
    return front, "\n" * text.count("\n", 0, found.end()) + text[found.end() :]
