"""Markdown has no errors: what it does not understand is just text. Find what was meant as more."""

import re

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from polycop.document.tex import MAX_FORMULA
from polycop.read.syntax import overlong_formula
from polycop.sentinels import DIGITS, IMAGE, OBJECT, SLOT_END, SLOT_START

_VALUE = f"{SLOT_START}[{DIGITS}]+{SLOT_END}"
_FIGURE = "put it in ::: figure {#fig-name}, then an empty line, the caption and :::"
#: Patterns in the words, each with its message and hint. The first to match speaks for its group.
_FORMULAS = (
    (
        r"\$\$|\$[^$]{0,80}?(?:\\[A-Za-z]{2}|[_^]\{|\w\^\w)"
        r"|(?<![\w:])\\[A-Za-z]{2}[^$]{0,80}\$"
        rf"|(?<![\w{SLOT_END}])(?<![\d{SLOT_END}]\s)"
        rf"\$ ?(?:[A-Za-z](?:_\w)?(?: ?\$| [=<>] )|{_VALUE} \$)",
        "this formula is not closed",
        r"close it, with no space inside the dollars and no empty line; \$ is a dollar",
    ),
    (
        r"\\\((?!\\\))[\s\S]{1,300}?\\\)|\\\[(?:\s|[^\]]{0,300}?(?:[=^_]|\\[A-Za-z]))",
        "this formula has LaTeX's brackets",
        "write $x$ in a sentence and $$ x $$ on lines of its own",
    ),
    (
        r"(?<![\w:.\\])\\[A-Za-z]{2,}|\\[A-Za-z]{2,}(?=\{)",
        "{} is LaTeX, outside a formula",
        r"maths goes in dollars, as in $$ \begin{aligned} … \end{aligned} $$; the rest is Markdown:"
        " ## Heading, **bold**, @fig-name, [@key]",
    ),
)
_MARKS = (
    (IMAGE + r"\{[#.\w ][^{}]{0,200}\}", "an image takes no settings", _FIGURE),
    (
        r"\A(?:Table)?: \S[\s\S]*",
        "this is not a caption or a definition",
        "put a table and its caption in ::: table {#tbl-name}; a definition right under its term",
    ),
    (
        r"\{ ?#[\w:-]+(?: [^{}]{0,200})?\}",
        "{} names nothing",
        "an id follows a heading, a $$ formula $$ or the name of a ::: block",
    ),
    (r"\{\.[a-z][^{}]{0,200}\}", "{} marks nothing", "use a ::: block; words take no marks"),
    (
        r"(?<=\S)[ \t]+:::|(?<=[^\w\s:]):::",
        "::: in the middle of a line opens and closes nothing",
        "give it a line of its own",
    ),
    (
        r"(?m)^(?:#{2,6}(?=[^\W\d])|(?:#{1,6}|-)(?=[\u00a0\u202f]))",
        "{} needs a plain space after it",
        r"retype the space, or write \ before the sign",
    ),
    (
        r"(?m)^\|.*\|$",
        "this row is not in a table",
        "under the header, write |--|--| with as many columns; leave no empty line between rows",
    ),
    (r"(?<!\{)\{ \w[^{}]{0,200} \}\}", "this value lacks a brace", "write {{ value }}"),
    (r"\A!!! [a-z]+", "{} opens no block", "write ::: note, then the text, then :::"),
)
_SIGNS = re.compile(r"[$\\{:#!|\u00a0\u202f]")


def keep_words(state: StateCore) -> None:
    """Note each paragraph's words while an escaped sign can still be told from a bare one."""
    for token in state.tokens:
        if token.type == "inline":
            token.meta["words"] = "".join(map(_words, token.children or ()))


def _words(token: Token) -> str:
    # A backslash before a letter escapes nothing, and stays in the token.
    if token.type == "text" or (token.info == "escape" and len(token.content) == 2):
        return token.content
    if token.markup in (r"\(", r"\)", r"\[", r"\]"):
        return token.markup
    if token.type.endswith("break"):
        return "\n"
    return (IMAGE if token.type == "image" else OBJECT) + "\n" * token.content.count("\n")


def lint(inline: Token) -> list[tuple[int, str, str]]:
    """The line within the paragraph, the message and the hint of each kind of fault in it."""
    words, faults = inline.meta["words"], []
    if "$" in words and (start := overlong_formula(inline.content)) is not None:
        message = f"this formula is longer than {MAX_FORMULA:,} characters"
        return [(inline.content.count("\n", 0, start), message, r"split it; \$ is a dollar")]
    for rules in (_FORMULAS, _MARKS) if _SIGNS.search(words) else ():
        for pattern, message, hint in rules:
            if found := re.search(pattern, words):
                line = words.count("\n", 0, found.start())
                faults.append((line, message.replace("{}", found[0], 1), hint))
                break
    return faults
