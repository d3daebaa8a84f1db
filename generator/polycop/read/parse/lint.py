"""Find syntax that Markdown would print as text: unclosed formulas, LaTeX, other tools' marks."""

import re
from collections.abc import Sequence

from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from polycop.document.tex import MAX_FORMULA
from polycop.read.syntax import overlong_formula
from polycop.sentinels import DIGITS, IMAGE, OBJECT, SLOT_END, SLOT_START

_VALUE = f"{SLOT_START}[{DIGITS}]+{SLOT_END}"
_SETTINGS = "write them right after the image, as in ![…](a.png){#fig-name width=50%}"
#: Patterns in the words, each with its message and hint. Only a group's first match counts.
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
        r"\\[(\[](?:\s|[^\])]{0,300}?(?:[=^_]|\\[A-Za-z]))",
        "this formula is not closed",
        r"end it with \] or \), and leave no empty line in it",
    ),
    (
        r"\\begin\{(?:solution|exercise|proof|theorem|lemma|definition|example|remark)\}",
        "{} is LaTeX, and opens no block",
        "put the text between lines of colons, as in ::: solution, then the text, then :::",
    ),
    (
        r"(?<![\w:.\\])\\[A-Za-z]{2,}|\\[A-Za-z]{2,}(?=\{)",
        "{} is LaTeX, outside a formula",
        "maths goes in dollars, with no empty line; the rest is Markdown: ## Heading, **bold**",
    ),
)
_MARKS = (
    (IMAGE + r"(?:\{[#.\w ][^{}]{0,200}\}| \{[\w-]+=)", "these settings are not read", _SETTINGS),
    (
        r"\A(?:Table)?: \S[\s\S]*",
        "this is not a caption or a definition",
        "a caption goes next to its table, and a definition right under its term",
    ),
    (
        r"\{ ?#[\w:-]+(?: [^{}]{0,200})?\}",
        "{} names nothing",
        "an id follows a heading, a $$ formula $$ or the name of a ::: block",
    ),
    (r"\{\.[a-z][^{}]{0,200}\}", "{} marks nothing", "use a ::: block, or [words]{.underline}"),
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
        r"(?m)^\+[-=:]{3,}\+[-=:+]*$",
        "the lines of this table do not make a grid",
        "line up each | with the + above it, and leave an empty line before the table",
    ),
    (r"!\[\[[^][\n]{1,200}\]\]", "{} shows no picture", "write ![what it shows](file.png)"),
    (OBJECT + r"ref\([\w:-]+\)", r"\@ref(…) refers to nothing", "write @fig-name"),
    (
        r"(?m)^\|.*\|$",
        "this row is not in a table",
        "under the header, write |--|--| with as many columns; leave no empty line between rows",
    ),
    (r"(?<!\{)\{ \w[^{}]{0,200} \}\}", "this value lacks a brace", "write {{ value }}"),
    (r"\A!!! [a-z]+", "{} opens no block", "write ::: note, then the text, then :::"),
)
_ABBREVIATIONS = ("approx", "avg", "max", "min", "vs", "cf", "env", "moy", r"e\.g", r"i\.e", "incl")
#: After a sentence, and not after the abbreviation of "Avg. % right".
_TRAILING_COMMENT = (
    r"[.!?](?:(?<=[^\W\d]{5}.)|(?<= [^\W\d].)|(?<= [^\W\d]{2}.)|(?<= [^\W\d]{3}.)"
    rf"|(?<= [^\W\d]{{4}}.)|(?<=[{OBJECT}{SLOT_END})»\" \u00a0].)|(?<=\d.)(?= ))"
    + "".join(rf"(?<!\b(?i:{word})\.)" for word in _ABBREVIATIONS)
    + r"(?: +%+ ?|%+ )[^\W\d]"
)
#: It starts or ends with a word, unlike the text between the remainders a %% b and 7 %% 2.
_OBSIDIAN_COMMENT = r"%%(?: ?[^\W\d]{3}[\s\S]{0,2000}?|[^%]{0,2000}?[^\W\d]{3}\W{0,2})%%"
_COMMENTS = (
    (
        rf"{_TRAILING_COMMENT}|{_OBSIDIAN_COMMENT}"
        r"|(?m:^%%|%%$)|\{>>",
        "this looks like a comment, but would be published",
        r"write <!-- text --> or {# text #}; to show the sign, put \ before it",
    ),
    (r"\{ %-? *[a-z]+", "this tag has a space after its brace", "write {% … %}"),
)
#: What may be meant as typed, and so is only a warning.
_DOUBTS = (
    (
        r"(?<![\w\])])\[[^\W\d][^][\n]{2,100}\]\[[^\W\d][\w -]{0,50}\]",
        "{} is not a link, since nothing defines its address",
        r"write [words](address), or put \ before the first bracket",
    ),
    (r"``[^`]{1,300}?''", "these are LaTeX's quotation marks", 'type "plain ones"'),
)
_INLINE_R = re.compile(r"r [A-Za-z][\w.]*(?:[(\[$].*)?|\{(?:r|python)\} .+")
_SIGNS = re.compile(r"[$\\{:#!|%+\u00a0\u202f]")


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
    words = inline.meta["words"]
    if "$" in words and (start := overlong_formula(inline.content)) is not None:
        message = f"this formula is longer than {MAX_FORMULA:,} characters"
        return [(inline.content.count("\n", 0, start), message, r"split it; \$ is a dollar")]
    groups = (_FORMULAS, _MARKS, _COMMENTS) if _SIGNS.search(words) else ()
    return [fault for rules in groups for fault in _first_match(rules, words)]


def doubts(inline: Token) -> list[tuple[int, str, str]]:
    """Like `lint`, for what deserves a warning."""
    words = inline.meta["words"]
    found = _first_match(_DOUBTS, words) if "][" in words or "``" in words else []
    for code in (child for child in inline.children or () if child.type == "code_inline"):
        if _INLINE_R.fullmatch(code.content):
            hint = "write {{ value }}, with a value from run(…)"
            found.append((0, f"`{code.content[:60]}` is shown, and not run", hint))
        elif code.markup == "``" and re.match(r"\w[^'`]*\w\W?''", code.content):
            found.append((0, *_DOUBTS[-1][1:]))
    return found


def _first_match(rules: Sequence[tuple[str, str, str]], words: str) -> list[tuple[int, str, str]]:
    for pattern, message, hint in rules:
        if found := re.search(pattern, words):
            return [(words.count("\n", 0, found.start()), message.replace("{}", found[0], 1), hint)]
    return []
