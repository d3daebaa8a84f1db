"""The words inside formulas, Jinja tags and Python."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import yaml

from polycop.read.expand.masking import JINJA_IN_FORMULA
from polycop.translations.po.units import Unit, cut, has_words, with_words

Parts = list[str | Unit]
#: Reads a line of Markdown, given its text and its role.
LineReader = Callable[[str, str], Parts]

_TEXT = re.compile(r"\\(?:text(?:bf|it|rm|sf|normal)?|mbox|intertext)\s*\{")
_IN_TEXT = re.compile(rf"{JINJA_IN_FORMULA.pattern}|\$[^$]*\$|\\(?:[A-Za-z]+\{{?|[^%&#_])|[{{}}~]")

_JINJA_TOKEN = re.compile(
    r"""(?P<string>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')"""
    r"|(?P<keyword>\w+)\s*=(?!=)|(?P<call>\w+)\(|(?P<index>(?<=[\w\])])\[)"
    r"|(?P<open>\bin\s*[\[(]|[(\[{])|(?P<close>[)\]}])|(?P<comma>,)",
    re.DOTALL,
)
_WORDED = ("alt", "zero", "one", "two", "few", "many", "other", "title", "caption")
_COMPUTING = ("run", "plot", "recipe", "claim", "answer", "tick", "date", "format", "replace")
_NAMING = re.compile(r"\{%[-+]?\s*(?:include|import|from|if|elif|raw)\b|\{\{<\s*include")
_PHRASE = re.compile(r"[^\W\d_][.,:;!?]? +\(?[^\W\d_]|[^\W\d_]{2}[.:]? $")
_JINJA_ESCAPE = re.compile(r"""\\[^"'\\]""")

_PYTHON_TOKEN = re.compile(
    r"(?P<option>^[ \t>]*# ?\|[ \t]*(?P<key>[\w-]+):[ \t]*)(?P<value>.*(?:\n[ \t>]*# ?\| [ -].*)*)"
    r"|(?P<magic>^[ \t>]*(?:# ?\||[!%]).*)"
    r"|(?P<lines>^(?P<margin>[ \t>]*#+ )(?!\|).*"
    r"(?:\n(?P=margin)(?!\||[\w.]+\()\S.*)*)|(?P<comment>#.*)"
    r"|(?<!\w)(?P<prefix>[A-Za-z]{0,2})(?P<quote>\"\"\"|'''|\"|')"
    r"(?P<string>(?:\\[\s\S]|(?!(?P=quote))[^\\\n]|(?<=[\s\S])\n)*+)(?P=quote)",
    re.MULTILINE,
)
_ITEM = re.compile(r"(?m)\| +- +(.*)$(?!\n[ \t>]*# ?\|  +[^\s-])")
_CAPTIONS = {
    "fig-cap": "caption",
    "tbl-cap": "caption",
    "fig-subcap": "caption",
    "tbl-subcap": "caption",
    "fig-alt": "description of a figure",
    "code-summary": "title",
}
#: Comments that programs read.
DIRECTIVE = re.compile(
    r"(?im)\b(?:begin|end) (?:solution|hidden|mark|ignore|prompt)|(?:^|#)\W*(?:(?-i:SOLUTION)"
    r"|(?:solution|seed|ignore|(?:hidden )?test)\W*$|noqa|type:|fmt:|%%)|^\s*\||#\s?\|"
)
_DISABLED_CODE = re.compile(
    r"(?m)#\s*(?:[!%]\w|import |from \S+ import|[\w.]+(?:\(| = .*[(\['\"]))"
)
_IN_COMMENT = re.compile(r"\{\w+\}")
#: A key, a file's name, or code that is run.
_COMPUTED_WITH = re.compile(
    r"(?:[\w\])]\[+|[=!]=|\b(?:eval|exec\w*|query|system|run|\w*open|read_\w+|compile|sympify)\()\s*$"
)
_LABELLING = re.compile(r"(?:label|title|text|print|legend|annotate)\s*[=(]\s*$")
_LAST_ON_LINE = re.compile(r"(?m)[ \t]*(?:#.*)?$")
_IN_ASSERT = re.compile(r"(?m)^[ \t>]*assert\b[^\n]*,[ \t]*\(?\s*\Z")
_IN_STRING = re.compile(
    r"""\$[^$]*\$|\{\{|\}\}|\{(?:[^{}]|\{[^{}]*\})*\}|[{}]|%(?:\(\w+\))?[-+\d.]*[sdfgeir%]"""
    r"""|\\(?:N\{[^}]*\}|u\w{4}|x\w\w|[^"'\\])|\n\s*"""
)


def formula_parts(tex: str) -> Parts:
    parts: Parts = []
    done = 0
    for opening in _TEXT.finditer(tex):
        if opening.start() >= done and (end := _group_end(tex, opening.end())):
            words = tex[opening.end() : end]
            parts += _jinja_in(tex[done : opening.end()])
            parts += with_words(cut(words, _IN_TEXT), "words in a formula", "tex")
            done = end
    return parts + _jinja_in(tex[done:])


def _jinja_in(tex: str) -> Parts:
    pieces = enumerate(JINJA_IN_FORMULA.split(tex))
    return [part for at, piece in pieces for part in (tag_parts(piece) if at % 2 else [piece])]


def _group_end(tex: str, start: int) -> int | None:
    depth = 1
    for sign in re.compile(r"\\.|[{}]").finditer(tex, start):
        if not (depth := depth + (sign[0] == "{") - (sign[0] == "}")):
            return sign.start()
    return None


def tag_parts(tag: str) -> Parts:
    """The strings that a tag prints are words. Those that name or test something are not."""
    if not tag.startswith(("{{", "{%")) or _NAMING.match(tag):
        return [tag]
    return _around(tag, _printed_strings(tag))


def _printed_strings(tag: str) -> Iterator[tuple[int, int, Parts]]:
    #: For each open bracket: the function that it calls, and the argument being given.
    brackets: list[tuple[str, str]] = []
    for token in _JINJA_TOKEN.finditer(tag, 2):
        match token.lastgroup:
            case "call" | "index" | "open":
                is_lookup = token["index"] or token[0].startswith("in")
                brackets.append(("run" if is_lookup else token["call"] or "", ""))
            case "close":
                del brackets[-1:]
            case "keyword" | "comma" if brackets:
                brackets[-1] = (brackets[-1][0], token["keyword"] or "")
            case "string" if role := _string_role(tag, token, brackets):
                start, end = token.start() + 1, token.end() - 1
                margin = ("safe" if re.search(r"\|\s*safe\b", tag) else "") + token[0][0]
                yield (
                    start,
                    end,
                    with_words(cut(tag[start:end], _JINJA_ESCAPE), role, "jinja", margin),
                )


def _string_role(tag: str, string: re.Match[str], brackets: list[tuple[str, str]]) -> str:
    before, after = tag[: string.start()].rstrip(), tag[string.end() :].lstrip()
    if before.endswith(("==", "!=")) or after.startswith(("==", "!=", ":", "in ", "not in ")):
        return ""
    calls = [(name, keyword) for name, keyword in brackets if name]
    is_phrase = bool(_PHRASE.search(string[0][1:-1]))
    if calls and calls[-1][0] == "plural":
        return f"plural form '{calls[-1][1]}'"
    if calls and calls[-1][1] in _WORDED and calls[-1][0] != "run":
        return "description of a figure" if calls[-1][1] == "alt" else "computed words"
    if calls:
        is_data = any(name in _COMPUTING or keyword == "attribute" for name, keyword in calls)
        return "computed words" if is_phrase and not is_data else ""
    is_branch = before.endswith(("else", ":")) or after.startswith("if ")
    return "computed words" if tag[1] == "{" or is_phrase or is_branch else ""


def python_parts(code: str, line: LineReader) -> Parts:
    """A listing's captions, comments, and the strings that look like words for the reader."""
    if re.search(r"(?m)^[ \t>]*%%(?!time|capture)", code):
        return [code]
    return _around(code, _python_words(code, line))


def _python_words(code: str, line: LineReader) -> Iterator[tuple[int, int, Parts]]:
    for token in _PYTHON_TOKEN.finditer(code):
        if token["key"] in _CAPTIONS:
            value = re.sub(r"\n[ \t>]*# ?\|", "\n", token["value"])
            role = _CAPTIONS[token["key"]]
            items = [*_ITEM.finditer(code, *token.span("value"))] if value[:1] == "\n" else []
            for item in items:
                yield *item.span(1), yaml_parts(item[1], role, line)
            if not items:
                yield *token.span("value"), yaml_parts(token["value"], role, line, value)
        elif (comment := token["lines"] or token["comment"]) and _is_prose(comment):
            start = token.end() - len(comment.lstrip(" \t>").lstrip("# "))
            margin, words = token["margin"] or "", code[start : token.end()]
            yield (
                start,
                token.end(),
                with_words(cut(words, _IN_COMMENT), "comment", "comment", margin),
            )
        elif (words := token["string"]) and "b" not in token["prefix"].lower():
            before = code[max(token.start() - 40, 0) : token.start()]
            is_name = (
                _COMPUTED_WITH.search(before)
                or code.startswith(":", token.end())
                or re.search("~|://|</", words)
            )
            is_label = _LABELLING.search(before) and re.search(r"[^\W\d_]{2}", words)
            is_message = _LAST_ON_LINE.match(code, token.end()) and _IN_ASSERT.search(
                code, max(token.start() - 400, 0), token.start()
            )
            if (
                is_label
                or (is_message and has_words(words))
                or (_PHRASE.search(words) and not is_name)
            ):
                margin = token["prefix"].lower() + token["quote"]
                parts = with_words(cut(words, _IN_STRING), "string in code", "python", margin)
                yield *token.span("string"), parts


def _is_prose(comment: str) -> bool:
    return not DIRECTIVE.search(comment) and not _DISABLED_CODE.search(comment)


def yaml_parts(typed: str, role: str, line: LineReader, value: str = "") -> Parts:
    """A scalar is one unit with its quotes, since a translation may need others."""
    try:
        mapping: Any = yaml.compose(f"key: {value or typed}\n", yaml.BaseLoader)
    except yaml.YAMLError:
        return [typed]
    node = mapping.value[0][1]
    if isinstance(node, yaml.SequenceNode) and not value.count("\n"):
        ends = ((one.start_mark.index - 5, one.end_mark.index - 5) for one in node.value)
        return _around(typed, ((a, b, yaml_parts(typed[a:b], role, line)) for a, b in ends))
    if not isinstance(node.value, str) or not has_words(node.value):
        return [typed]
    match [part for part in line(" ".join(node.value.split("\n")).strip(), role) if part]:
        case [Unit() as unit]:
            return [Unit(role, "yaml", unit.parts, typed)]
    return [typed]


def _around(text: str, stretches: Iterable[tuple[int, int, Parts]]) -> Parts:
    parts: Parts = []
    done = 0
    for start, end, inside in stretches:
        parts += [text[done:start], *inside]
        done = end
    return [*parts, text[done:]]
