"""A Markdown cell as Jupyter reads it, retyped as a lesson's Markdown that reads the same."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import takewhile
from textwrap import dedent

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from polycop.read.jupyter.directives import block_for, with_plain_fences
from polycop.read.jupyter.formulas import formula_at
from polycop.read.jupyter.parts import PLAINLY_JINJA, Edit, Line, edited, joined, line_starts
from polycop.read.jupyter.tags import BLOCKS, TAG, WHOLE, Tags, badge_words
from polycop.read.syntax import fences
from polycop.sentinels import MASKED_BRACE

_SIGN = re.compile(
    r"(?P<heading>^ {0,3}#{1,6}(?=[^\S\n]|[^\W\d_]))"
    r"|(?P<formula>\\\\[(\[]|\\begin ?\{|\$)|(?P<dollar>\\\\\$)"
    r"|(?P<number>\\eqref\{\w+\})"
    r"|(?P<style>\\(?:emph|text(?:it|bf|tt))\{[^{}$\\`*]+\}|\{\\(?:em|it|bf|tt) [^{}$\\`*]+\})"
    r"|\\."
    r"|(?<!`)(?P<ticks>`++)(?:(?!\n[ \t>]*\n)(?s:.)){1,2000}?(?<!`)(?P=ticks)(?!`)|`+"
    r"|(?P<comment><!--)|(?P<arrow>-->)|<[A-Za-z][\w+.-]+:[^\s<>]*>|<[^\s<>@]+@[\w.-]+>"
    r"|(?P<badge>(?<=\[)!\[[^][]*\]\(https?://[^()]*\)(?=\]\())"
    r"|(?P<tag><(?=/?[A-Za-z]))|(?P<note>\[\^[^][\s]*\]|\^\[)"
    r"|\]\((?:[^()\n]|\([^()\n]*\))*+\)|\]:[ \t]*\S+"
    r"|(?P<address>(?<![\w\[\"'=/])https?://(?:[^\s<>()\[\]|`*]|\([^\s<>()]*\))*"
    r"(?:[\w/=#]|\([^\s<>()]*\)))"
    r"|(?P<jinja>\{\{(?:(?!\{\{).)*?\}\}|\{%(?:(?!\{%).)*?%\}|\{#\s(?s:(?!\{#\s).)*?#\})"
    r"|(?P<brace>\{(?=[{%#]))"
    r"|(?P<box>^:{3,}\{[\w-]+\}.*(?:\n:[\w-]+:.*)*)|^[ \t>]*(?:[-*+] +)?:{3,}(?! *\w+ +[\w`])"
    r"|(?P<colons>:{3,}(?! *(?i:sol|instr)))"
    r"|(?P<line_end>\n(?:[ \t]*\n)*)",
    re.MULTILINE,
)
#: A brace that would start Jinja, and not one of Quarto's shortcodes.
_BRACE = re.compile(r"\{(?=[{%#])(?!\{< *(?:video|include|kbd|meta|pagebreak)\b)")
_JINJA_IN_FORMULA = re.compile(r"(\{\{\s.*?\s\}\}|\{\{\s?cells[.\[][^{}]*\}\}|\{%.*?%\})")
_STATEMENT = re.compile(
    r"\{\{-?\s|\{#|\{%[-+]?\s*(?:end)?(?:set|if|el|for|include|import|from|macro)"
)
#: Our own hints ask for these comments, whether or not the notebook uses Jinja.
_TRANSLATORS_MARK = re.compile(r"\{#\s*(?:reordered|\w+ differs?|not translated)\b")
_MAX_ROWS = 100
_TABLE_RULE = re.compile(r" {0,3}(?=.*\|)(?=.*-)\|?(?: *+:?-*+:? *+\|)*+(?: *+:?-++:?)? *+")


class Habits(Struct, frozen=True):
    """What the whole notebook tells of each of its cells."""

    #: Whether its author writes Jinja. If not, braces are only text.
    uses_jinja: bool
    #: Whether the author numbers the headings.
    has_typed_numbers: bool
    #: The calls, such as "[^1]", of the footnotes that it defines.
    footnotes: frozenset[str]


def is_self_contained(lines: Sequence[Line]) -> bool:
    """Whether the text that follows these lines is safe from any code or HTML that they open."""
    text = joined(lines)
    if not re.search("```|~~~|<", text):
        return True
    last = _parser().parse(f"{text}\n\n***")[-1]
    return last.type == "hr" and not last.level and all(one.is_closed for one in fences(text))


def retyped(lines: Sequence[Line], habits: Habits) -> list[Line]:
    lines = with_plain_fences(lines)
    lines = with_plain_fences(edited(lines, _Scanner(lines, habits).edits()))
    lines = [*_with_even_tables(lines)] if "|" in joined(lines) else lines
    if "<" in joined(lines):
        lines = with_plain_fences(edited(lines, _opened_html(lines)))
    if habits.has_typed_numbers:
        lines = edited(lines, _unnumbered(lines))
    if habits.uses_jinja:
        return [*lines]
    return [line.saying(_BRACE.sub(MASKED_BRACE, line.text)) for line in lines]


@cache
def _parser() -> MarkdownIt:
    return MarkdownIt("commonmark").disable("inline")


def _blocks(lines: Sequence[Line], kind: str) -> Iterator[tuple[Token, int, int]]:
    """The blocks of one kind, each with where it starts and ends in the joined text."""
    starts = line_starts(lines)
    for token in _parser().parse(joined(lines)):
        if token.type == kind and token.map:
            yield token, starts[token.map[0]], starts[token.map[1]] - 1


class _Scanner:
    """Goes once through what is not code, since what comes first decides what the rest is."""

    def __init__(self, lines: Sequence[Line], habits: Habits) -> None:
        self._text = text = joined(lines)
        self._habits = habits
        self._tags = Tags(text)
        #: While in a heading, how many elements were open before it.
        self._heading: int | None = None
        self._code = {fence.start: fence.end for fence in fences(text)}
        self._indented: dict[int, int] = {}
        if re.search(r"(?m)^[ >]*(?:    |\t)", text):
            self._indented = {start: end for _, start, end in _blocks(lines, "code_block")}

    def edits(self) -> Iterator[Edit]:
        text, position = self._text, 0
        while position < len(text):
            if end := self._code.get(position):
                position = end
            elif (end := self._indented.get(position)) and not self._is_html(position):
                yield from self._masked(position, end)
                position = end
            elif end:
                del self._indented[position]
                yield Edit(position, end - len(text[position:end].lstrip()), "")
            elif found := _SIGN.search(text, position):
                edit = self._retyped(found)
                yield from [edit] if edit else []
                position = max(edit.end, found.start() + 1) if edit else found.end()
            else:
                break
        if self._heading is not None:
            yield Edit(len(text), len(text), self._tags.closed(self._heading))
        if closing := self._tags.closed():
            is_block = any(tag[2] in BLOCKS for tag in TAG.finditer(closing))
            is_apart = is_block or re.search(r"(?m)(?:^    .*|[\\`~|:$])\Z", text)
            yield Edit(len(text), len(text), "\n\n" + closing if is_apart else closing)

    def _is_html(self, position: int) -> bool:
        """Inside an element, indented tags are not code."""
        return bool(self._tags.depth and re.compile(r"\s*</?[A-Za-z]").match(self._text, position))

    def _masked(self, start: int, end: int) -> Iterator[Edit]:
        for brace in _BRACE.finditer(self._text, start, end):
            yield Edit(*brace.span(), MASKED_BRACE)

    def _retyped(self, found: re.Match[str]) -> Edit | None:
        text, (start, end), sign = self._text, found.span(), found[0]
        match found.lastgroup:
            case "heading":
                self._heading = self._tags.depth
                return (
                    None if text[end] == " " else Edit(start, end + text[end].isspace(), sign + " ")
                )
            case "line_end":
                return self._line_end(start, end)
            case "formula":
                return self._formula(start, end)
            case "dollar":
                return Edit(start, end, r"\$")
            case "number":
                # As a bare @name, it would be taken for text if nothing had that label.
                return Edit(start, end, "(" + sign.replace("eqref", "ref", 1) + ")")
            case "style":
                command, words = re.split("[{ ]", sign[1:-1], maxsplit=1)
                mark = {"bf": "**", "tt": "`"}.get(command[-2:], "*")
                return Edit(start, end, mark + words.strip() + mark)
            case "comment":
                close = text.find("-->", start + 2)
                inner = text[end : close if close >= 0 else len(text)].replace("<!--", "")
                return Edit(start, close + 3 if close >= 0 else len(text), f"<!--{inner}-->")
            case "badge":
                return Edit(start, end, badge_words(*sign[2:-1].split("](", 1)))
            case "box" if opening := block_for(sign):
                return Edit(start, end, opening)
            case "colons":
                return Edit(start, end, sign.replace(":", r"\:"))
            case "arrow":
                return Edit(start, end, "--&gt;")
            case "tag":
                return self._tag(start)
            case "note" if sign not in self._habits.footnotes:
                return Edit(start, start + 1, f"&#{ord(sign[0])};")
            case "address" if not self._tags.is_in("a", "code", *WHOLE):
                return Edit(start, end, f"<{sign}>")
            case "jinja" if _TRANSLATORS_MARK.match(sign):
                return Edit(start, end, f"<!--{sign[2:-2]}-->")
            case "jinja" if self._habits.uses_jinja and (
                _STATEMENT.match(sign) or PLAINLY_JINJA.match(sign)
            ):
                return None
            case "jinja" | "brace" if _BRACE.match(text, start):
                return Edit(start, start + 1, MASKED_BRACE)
        return None

    def _line_end(self, start: int, end: int) -> Edit | None:
        if self._heading is not None:
            closing, self._heading = self._tags.closed(self._heading), None
            return Edit(start, end, closing + self._text[start:end])
        if self._tags.is_in("table", "video", "audio") and end not in self._code:
            self._indented.pop(end, None)
            return Edit(start, end, "\n")
        return None

    def _formula(self, start: int, end: int) -> Edit | None:
        formula = None if self._tags.is_in("code", "pre") else formula_at(self._text, start)
        if not formula:
            is_bare = self._text[start] == "$"
            return Edit(start, end, "&#36;" if self._tags.depth else r"\$") if is_bare else None
        pieces = _JINJA_IN_FORMULA.split(formula.text)
        pieces[::2] = [_BRACE.sub(MASKED_BRACE, piece) for piece in pieces[::2]]
        return formula._replace(text="".join(pieces))

    def _tag(self, start: int) -> Edit:
        tag = TAG.match(self._text, start)
        # The middle of "a<b and c>d" is no tag.
        if not tag or re.fullmatch(r"(?:\s+(?!open|hidden|controls|border)\w+)+\s*", tag[3]):
            return Edit(start, start + 1, "&lt;")
        if end := self._tags.end_of_drawing(tag):
            return Edit(start, end, " ".join(self._text[start:end].split()))
        return self._tags.retyped(tag, self._heading is not None)


def _with_even_tables(lines: Sequence[Line]) -> Iterator[Line]:
    """Older versions of Jupyter do not mind how many columns a table's first two rows have."""
    text, starts, texts = joined(lines), line_starts(lines), [line.text for line in lines]
    code = [*fences(text)]
    for at, rule in enumerate(texts):
        if not (at and _TABLE_RULE.fullmatch(rule) and "|" in texts[at - 1]):
            continue
        if any(fence.start <= starts[at] < fence.end for fence in code):
            continue
        rows = [
            texts[at - 1],
            rule,
            *takewhile(lambda row: "|" in row, texts[at + 1 : at + _MAX_ROWS]),
        ]
        width = max(map(_columns, [rows[0], *rows[2:]]))
        marks = [mark.strip() for mark in rule.strip().strip("|").split("|")]
        if (_columns(rows[0]), _columns(rule)) != (width, width) or not all(marks):
            margin = rule[: len(rule) - len(rule.lstrip())]
            head = rows[0].strip().removeprefix("|").removesuffix("|")
            texts[at - 1] = f"{margin}|{head}|" + " |" * (width - _columns(rows[0]))
            marks = [mark or "-" for mark in [*marks, *[""] * width][:width]]
            texts[at] = f"{margin}|{'|'.join(marks)}|"
    return (line.saying(text) for line, text in zip(lines, texts, strict=True))


def _columns(row: str) -> int:
    return (
        re.sub(r"\\.|\$[^$]*\$", "", row).strip().removeprefix("|").removesuffix("|").count("|") + 1
    )


def _opened_html(lines: Sequence[Line]) -> Iterator[Edit]:
    """Put the words of each block of HTML in paragraphs, where formulas and Markdown are read."""
    text = joined(lines)
    for token, start, end in _blocks(lines, "html_block"):
        if re.match(r"\s*<(?:!--|pre)", token.content):
            continue
        first = text[start:end].partition("<")[0]
        margin = "\n" + re.sub(r"[^\s>]", " ", first) if token.level else "\n"
        pieces = [piece for piece in _pieces(token.content) if piece]
        yield Edit(
            start + len(first) * bool(token.level), end, "\n\n".join(pieces).replace("\n", margin)
        )


def _pieces(html: str) -> Iterator[str]:
    """The tags of blocks, whole tables and the like, and the Markdown between them."""
    done = 0
    for tag in TAG.finditer(html):
        name = tag[2].lower()
        if tag.start() < done or (name not in BLOCKS and name not in WHOLE):
            continue
        yield _paragraphs(html[done : tag.start()])
        done = tag.end()
        is_whole = name in WHOLE or name == "summary" or re.fullmatch(r"h\d", name)
        last = re.compile(rf"</{name}>", re.IGNORECASE)
        closings = [*last.finditer(html, done)] if is_whole and not tag[1] else []
        if closings:
            is_nested = name == "table" and html.count("<table", done, closings[0].start())
            closing = closings[-1 if is_nested else 0]
            done = closing.end()
            if re.fullmatch(r"h\d", name):
                words = TAG.sub(_inline_only, html[tag.end() : closing.start()])
                anchor = f"<a{tag[3]}></a>" if re.search(r"\bid=", tag[3]) else ""
                yield f"{'#' * int(name[1])} {anchor}{' '.join(words.split())}"
                continue
        yield html[tag.start() : done]
    yield _paragraphs(html[done:])


def _inline_only(tag: re.Match[str]) -> str:
    return "" if tag[2].lower() in BLOCKS else tag[0]


def _paragraphs(text: str) -> str:
    first, _, others = text.partition("\n")
    text = f"{first.strip()}\n{dedent(others)}".strip()
    # A tag alone on its line would start a block of HTML again.
    if (tag := TAG.match(text)) and (rest := re.match(r"[ \t]*\n\s*", text[tag.end() :])):
        after = text[tag.end() + rest.end() :]
        starts_block = re.match(r"#{1,6} |[-*+] |\d+[.)] |```|\||>|:::", after)
        return tag[0] + ("\n\n" if starts_block else " ") + after
    return text


def _unnumbered(lines: Sequence[Line]) -> Iterator[Edit]:
    """The text refers to the author's own numbers, so ours would only confuse."""
    text = joined(lines)
    for token, start, end in _blocks(lines, "heading_open"):
        stop = end if token.markup[0] == "#" else text.rfind("\n", start, end)
        words = re.sub(r"(?:\s#+)?\s*$", "", text[start:stop])
        if not re.search(rf"[{{{MASKED_BRACE}][#.-][^{{}}]*\}}$", words):
            yield Edit(start + len(words), stop, " {-}")
