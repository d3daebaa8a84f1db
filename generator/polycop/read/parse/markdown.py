"""CommonMark with tables and footnotes, and our rules for blocks, formulas and references."""

import re
from functools import cache
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, html_block
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.footnote import footnote_plugin

from polycop.document.citation import KEY, MENTION
from polycop.document.tex import MAX_FORMULA
from polycop.read.parse import compat
from polycop.read.parse.captions import table_captions
from polycop.read.parse.dialects import dialects_plugin
from polycop.read.parse.latex import latex_command
from polycop.read.parse.lint import keep_words
from polycop.read.parse.spans import spans_plugin
from polycop.read.syntax import (
    PAIRED_TAG,
    any_formula_end,
    formula_end,
    latex_formula,
    opens_latex_display,
)
from polycop.sentinels import MASKED_BAR

MAX_NESTING = 40
_MAX_FORMULA_LINES = 100
_LABEL = re.compile(r"[ \t\u00a0]*\{ ?#([^{}\n]*?) ?\}")
# With words before its first key, [see @a; also @b] is a citation only if it is all plain text.
_ASIDE = rf"(?:[^][@;$`<\\*_]{{0,100}}\s)?-?@{KEY}[^][@;$`<\\]{{0,300}}+"
_BRACKETED = re.compile(rf"\[(-?@{KEY}[^][]{{0,300}}|{_ASIDE}(?:;{_ASIDE})*)\](?![(\[])")
#: The key of the parser's `env` that holds the prefixes of the ids that can be referred to.
PREFIXES = "prefixes"
_PREFIX = re.compile(r"(?:^|/)(\w+)-")
_ENDS_AT_EMPTY_LINE = re.compile(r"<(?!script|pre|style|textarea)/?[a-z]", re.IGNORECASE)
_INTERRUPTS = {"alt": ["paragraph", "reference", "blockquote", "list"]}


@cache
def parser() -> MarkdownIt:
    """The one parser, which threads share."""
    markdown = MarkdownIt("commonmark", {"maxNesting": MAX_NESTING + 10}).enable("table")
    footnote_plugin(markdown, move_to_end=False, always_match_refs=True)
    dialects_plugin(markdown)
    spans_plugin(markdown)
    markdown.block.ruler.before("table", "colons", _colons, _INTERRUPTS)  # type: ignore[arg-type]
    markdown.block.ruler.before("table", "display", _display, _INTERRUPTS)  # type: ignore[arg-type]
    markdown.block.ruler.at("html_block", _html, {"alt": ["paragraph", "reference", "blockquote"]})
    markdown.inline.ruler.before("escape", "latex", latex_command)
    markdown.inline.ruler.before("escape", "formula", _formula)
    markdown.core.ruler.after("block", "captions", table_captions)
    markdown.inline.ruler.before("link", "cross_reference", _reference)
    markdown.core.ruler.before("text_join", "words", keep_words)
    compat.keep_links_as_typed(markdown)
    compat.compile_rules(markdown)
    return markdown


def hide_bars(text: str) -> str:
    """Tables are cut into cells before formulas are seen, so hide the bars of $P(y|x)$."""
    return re.sub(r"^(?=.*[$\\]).*\|.*$", lambda line: _hide_in_line(line[0]), text, flags=re.M)


def _hide_in_line(line: str) -> str:
    pieces, done = [], 0
    for sign in re.finditer(r"\\.|\$", line):
        if sign.start() >= done and (end := any_formula_end(line, sign.start())):
            pieces += [line[done : sign.start()], line[sign.start() : end].replace("|", MASKED_BAR)]
            done = end
    return "".join([*pieces, line[done:]])


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]


def _colons(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A line that opens or closes a block. The tree builder pairs them."""
    if not (line := _line(state, start)).startswith(":::") or state.is_code_block(start):
        return False
    if not silent:
        token = state.push("colons", "", 0)
        token.info, token.map = line.strip(": \t\u00a0"), [start, start + 1]
        state.line = start + 1
    return True


def _html(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """HTML that would run to the next empty line also stops at the line that closes a block.

    As in Pandoc, it stops too at the words that follow a picture, once its tags are closed.
    """
    if not silent and _ENDS_AT_EMPTY_LINE.match(_line(state, start)):
        if not html_block(state, start, end, silent=False):
            return False
        held = range(start + 1, state.line)
        closing = next((n for n in held if re.fullmatch(r":{3,}\s*", _line(state, n))), None)
        closing = _words_after_picture(state, start, closing or state.line) or closing
        # Inside a comment or a listing, it closes nothing.
        if closing is None or re.search("<!--|<pre", state.tokens[-1].content):
            return True
        state.tokens.pop()
        end = closing
    return html_block(state, start, end, silent)


def _words_after_picture(state: StateBlock, start: int, end: int) -> int | None:
    depth, has_picture = 0, False
    for number in range(start, end - 1):
        line = _line(state, number).rstrip()
        has_picture |= "<img" in line
        depth += sum(-1 if tag[1] else 1 for tag in PAIRED_TAG.finditer(line))
        if line.count("<") != line.count(">"):
            return None  # A tag goes on over several lines.
        is_closed = has_picture and depth <= 0 and line.endswith(">")
        if is_closed and not _line(state, number + 1).startswith("<"):
            return number + 1
    return None


def _display(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A formula on lines of its own, which may start with + or - and not be a list."""
    is_latex = opens_latex_display(text := _line(state, start))
    if not (is_latex or text.startswith("$$")) or state.is_code_block(start):
        return False
    if silent and _goes_on_with_formula(state, start):
        return False
    closing = (
        "$$" if not is_latex else r"\]" if text[1] == "[" else r"\end" + text[6:].split("}")[0]
    )
    last = start
    while closing not in text[2:]:
        last += 1
        if last >= end or state.isEmpty(last) or len(text) > MAX_FORMULA:
            return False
        text += "\n" + _line(state, last)
    if not (found := _formula_at(text, 0)):
        return False
    tex, _, close = found
    label = _LABEL.match(text, close)
    if text[label.end() if label else close :].strip():
        return False
    if not label and last + 1 < end and (label := _LABEL.fullmatch(_line(state, last + 1).strip())):
        last += 1
    if not silent:
        token = state.push("display", "", 0)
        token.content, token.info = tex, label[1] if label else ""
        token.map = [start, last + 1]
        state.line = last + 1
    return True


def _goes_on_with_formula(state: StateBlock, line: int) -> bool:
    """Whether the paragraph above this line has opened a formula that the line is a part of."""
    if line - state.line > _MAX_FORMULA_LINES:
        return False
    above = "".join(_line(state, n) + "\n" for n in range(state.line, line))
    ahead = range(line, min(line + _MAX_FORMULA_LINES, state.lineMax))
    text = above + "\n".join(takewhile(bool, (_line(state, n) for n in ahead)))
    end = 0
    for sign in re.finditer(r"\\.|\$", above):
        if sign.start() >= end:
            end = any_formula_end(text, sign.start()) or end
    return end > len(above)


def _formula_at(text: str, start: int) -> tuple[str, bool, int] | None:
    """Its TeX, whether it is displayed, and where it ends."""
    if text[start] != "$":
        return latex_formula(text, start)
    dollars = 2 if text.startswith("$$", start) else 1
    end = formula_end(text, start)
    return (text[start + dollars : end - dollars], dollars == 2, end) if end else None


def _formula(state: StateInline, silent: bool) -> bool:
    if state.src[state.pos] not in "$\\" or not (found := _formula_at(state.src, state.pos)):
        return False
    tex, is_display, end = found
    if end > state.posMax:
        return False
    label = _LABEL.match(state.src, end, state.posMax) if is_display else None
    if not silent:
        token = state.push("display" if is_display else "formula", "", 0)
        token.content, token.info = tex, label[1] if label else ""
    state.pos = label.end() if label else end
    return True


def _reference(state: StateInline, silent: bool) -> bool:
    start = state.pos
    if state.src[start] == "[":
        found = _BRACKETED.match(state.src, start, state.posMax)
    elif state.src[start] == "@" and not re.match(r"[\w/.]", state.src[start - 1 : start]):
        found = MENTION.match(state.src, start, state.posMax)
        if found and state.linkLevel:
            prefixes = {prefix.lower() for prefix in _PREFIX.findall(found[1])}
            if prefixes.isdisjoint(state.env.get(PREFIXES, ())):
                return False  # A link's words may be an account's name.
    else:
        return False
    if not found or (silent and found[0][0] == "["):
        return False
    if not silent:
        token = state.push("citations" if found[0][0] == "[" else "reference", "", 0)
        token.content = found[1] if found[0][0] == "[" else found[1].strip("{}")
    state.pos = found.end()
    return True
