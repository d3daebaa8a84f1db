"""Write text so that a lesson reads it as text, with no more backslashes than that needs."""

import re

from polycop.sentinels import RESERVED

#: A space at which a line may be broken. Those inside code, formulas and links are plain ones.
SOFT_SPACE = "\x01"
WIDTH = 100

_ESCAPED = re.compile(
    r"""[\\`*$~] | (?<![^\W_])_ | _(?![^\W_]) | <(?=[A-Za-z/!?]|$) | &(?=\#?\w+;)
    | (?<![\w/.])@(?!\s)
    | (?<=\{)[{%\#.>] | (?<=\{\ )[%\#] | ^[{\#] | \{$ | (?<=[}\#])\} | (?<=--)>
    | (?<=::): | (?<=\])\{ | (?<=\]):(?=.)
    | (?<=\[)[!^] | \^(?=\S*\^) | (?:^|(?<=[.!?%])|(?<=[.!?]\ ))%""",
    re.VERBOSE,
)
#: After a backslash, a bracket would open a formula.
_BRACKET = re.compile(r"(?<=\])[(\[]|^\[(?=[ xX]\])")
_STARTS_BLOCK = re.compile(r"[-+>:|=]|\d{1,9}(?=[.)](?:\s|$))|\(?(?:[^\W\d]|[ivx]+)(?=[.)]\s)")
_CONTROLS = re.compile(f"[\x00-\x08\x0b-\x1f\u00ad\u200b\ufeff{RESERVED}]")
#: Each language's typography puts back the no-break spaces that it wants here.
_BY_PUNCTUATION = re.compile(r"\s+(?=[:;!?»])|(?<=«)\s+")


def escaped(words: str) -> str:
    words = re.sub("[\u2004-\u200a]", "\u202f", _CONTROLS.sub("", words))
    words = re.sub(r"[ \t\n]+\s*|\s+[ \t\n]", " ", _BY_PUNCTUATION.sub(" ", words))
    words = _ESCAPED.sub(lambda sign: "\\" + sign[0], words)
    return _BRACKET.sub(lambda sign: f"&#{ord(sign[0])};", words).replace(" ", SOFT_SPACE)


def one_line(markdown: str) -> str:
    return re.sub(f"[{SOFT_SPACE}\n]+", " ", markdown).strip()


def wrapped(markdown: str, width: int = WIDTH) -> str:
    """A paragraph in lines, none of which starts a list or any other block."""
    return "\n".join(
        line for part in markdown.split("\n") for line in _lines(part, max(width, WIDTH // 2))
    )


def _lines(markdown: str, width: int) -> list[str]:
    lines: list[str] = []
    for word in filter(None, markdown.split(SOFT_SPACE)):
        may_start = (word[0].isalpha() or word[0] in "$*@(") and not _STARTS_BLOCK.match(word + " ")
        if lines and (not may_start or len(lines[-1]) + len(word) < width):
            lines[-1] += " " + word
        else:
            lines.append(word)
    if lines and (start := _STARTS_BLOCK.match(lines[0])):
        at = start.end() if start[0][-1].isalnum() else 0
        sign = "&#41;" if lines[0][at] == ")" else "\\" + lines[0][at]
        lines[0] = lines[0][:at] + sign + lines[0][at + 1 :]
    return lines


def code_span(code: str) -> str:
    code = " ".join(_CONTROLS.sub("", code).splitlines())
    if not code.strip():
        return SOFT_SPACE
    ticks = "`" * (1 + max(map(len, re.findall("`+", code)), default=0))
    space = " " if "`" in code else ""
    return ticks + space + code + space + ticks


def formula(tex: str) -> str:
    """TeX in which no brace opens a computed value."""
    return re.sub(r"(?<!\\)\{(?=\{(?:\s|-|[A-Za-z_]\w*[.|\[]))", "{ ", tex)
