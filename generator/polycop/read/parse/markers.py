"""Find the markers of private text that a slip of typing has turned into text.

Markdown has no syntax errors, so a mistyped marker publishes what it was meant to hide. One slip
damages only the opening or the closing marker. So we look for a marker that has no partner, and for
text that resembles one.
"""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache

from markdown_it.token import Token

from polycop.document.blocks import Registry
from polycop.read.resemblance import near, plainly_typed

#: A line of the expanded text, a message and a hint.
Fault = tuple[int, str, str]

_DAMAGED = "this looks like part of a comment, but would be published"
_NO_COMMENT = "% starts no comment outside a formula"
_BARE_WORDS = "this formula holds bare words"
_RUNS_ON = "this code is not closed before the next code starts"
#: Jupyter shows such text to its author, who therefore knows that it is public.
SEEN_IN_JUPYTER = (_DAMAGED, _NO_COMMENT, _BARE_WORDS, _RUNS_ON)
_SHOW = "to show it on purpose, put it in backticks"
_COMMENT_HINT = f"write <!-- text --> with plain hyphens, or {{# text #}}; {_SHOW}"
_BLOCK_HINT = "start a line with ::: solution or ::: instructor, and end with a line of :::"
_SIGNS = re.compile(r"[<>#%\[\]:;!?]")
#: A quick test, so that most paragraphs skip the slower search.
_COMMENT_SIGNS = re.compile(r"<\s?!|->|\{#|#\}|\A%|\[/|/\]|\[com|ent\]")
_CODE_SPAN = re.compile(r"\\.|(?<!`)(`++)(?s:.{1,2000}?)(?<!`)\1(?!`)")
_WHOLE_COMMENT = re.compile(r"(?<!\\)<!--(?:-?>|(?s:(?!<!--).)*?-->)")
_NAMED_LINE = r"(?m)^[ \t>]*+(?:[-*+] +|\d+[.)] +)?%s[ \t]*+\{?\.?(\w+)[ \t]*+(?:[{}#\"].*)?$"
_MARKER_IN_CODE = re.compile(_NAMED_LINE % ":{3,}+")
_MARKER_IN_PROSE = re.compile(_NAMED_LINE % r"(?:(?:[:;] ?){2,}+|!!!|\?\?\?\+?)")
_GRADER_MARK = re.compile(r"(?im)^\W*+begin (?:solution|hidden tests)\W*$")
_ITEM = re.compile(r"(?:[-*+]|\w+[.)]) ")
_SHOWS_MARKDOWN = ("markdown", "md", "qmd", "rmd", "jinja")
#: The definition of a link that nothing uses is a common way to write a comment.
_UNUSED_LINKS = ("[//]:", "[comment]:")
_EMPTY_LINK = re.compile(r"\[(?://|comment)\]: *(?:#|<>) *")
_TEX_COMMENT = re.compile(r"^[^$`%]*(?:[=+^_}]|\b[A-Za-z]) +% +[^\W\d]")
_TEX_GROUP = re.compile(r"\{[^{}]*\}|\\[A-Za-z]+")
_SENTENCE = re.compile(r"(?<!\w)[^\W\d_]{4,}+(?: [^\W\d_]{1,3}+){0,2} [^\W\d_]{4,}+ [^\W\d_]{2}")


@cache
def _damaged_comments() -> re.Pattern[str]:
    return re.compile(
        "|".join(
            (
                r"(?<!\\)<[ \n]?![ \n]?(?:-|→|\Z)",
                # Alone, <-- and --> are arrows.
                rf"{near('<!--')}(?!-*>)(?s:.{{1,2000}}?)(?<!<)-->",
                r"(?m:(?<![<-])-{2,}+>[.,;]?[ \t]*$)",
                r"(?<![\\$])\{#(?:[\s-]|[^{}]{0,200}\\\})|(?<![\\{])(?<!\b[cf])#\}",
                r"\A%+ ?[^\W\d]",
                r"\[//\](?::|\Z)|[\[\]/-]{4,5}: (?:#|<>) ",
                *map(near, ("[//]: #", "[//]: <>", "[comment]: #", "[comment]: <>")),
            )
        )
    )


def damaged_markers(tokens: Sequence[Token], lines: list[str], kinds: Registry) -> Iterator[Fault]:
    private = [name for name, kind in kinds.items() if kind.is_private]
    line = 0
    for index, token in enumerate(tokens):
        line = token.map[0] if token.map else line
        if token.type == "fence":
            yield from _in_fence(token, lines, private)
        elif token.type == "display":
            yield from _in_prose(f"$${token.content}$$", line, private)
            yield from _in_formula(token.content, line)
            for beside in (token.map[0] - 1, token.map[1]) if token.map else ():
                if 0 <= beside < len(lines) and _TEX_COMMENT.search(lines[beside]):
                    yield beside, _NO_COMMENT, _COMMENT_HINT
        elif token.type == "code_block" and token.content.startswith(_UNUSED_LINKS):
            yield line, _DAMAGED, _COMMENT_HINT
        elif token.type == "html_block":
            code = r"(?is)<(script|style|pre|code)\b.*?(?:</\1|\Z)"
            yield from _in_prose(_masked(re.compile(code), token.content), line, private)
        elif token.type == "inline":
            if 0 < line < len(lines) and _EMPTY_LINK.fullmatch(lines[line - 1]):
                yield line, _DAMAGED, _COMMENT_HINT
            # A cell may hold an arrow and nothing else.
            end = " |" if tokens[index - 1].type in ("td_open", "th_open") else ""
            yield from _in_prose(_without_code(token) + end, line, private)
            for child in token.children or ():
                if child.type == "display":
                    yield from _in_formula(child.content, line)


def _without_code(inline: Token) -> str:
    """Where a backtick is left over, the others may have paired wrongly, around a comment."""
    if "`" not in inline.content or "`" in inline.meta["words"]:
        return inline.content
    return _CODE_SPAN.sub(lambda code: _blank(code) if code[1] else code[0], inline.content)


def _masked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(_blank, text)


def _blank(found: re.Match[str]) -> str:
    return "\ufffc" + "\n\ufffc" * found[0].count("\n")


def _in_prose(text: str, line: int, private: list[str]) -> Iterator[Fault]:
    # The parser drops a whole comment, unless it is in code or in a formula.
    if "`" not in text and "$" not in text:
        text = _masked(_WHOLE_COMMENT, text)
    text = plainly_typed(text)
    if _COMMENT_SIGNS.search(text) and (found := _damaged_comments().search(text)):
        yield line + text.count("\n", 0, found.start()), _DAMAGED, _COMMENT_HINT
    for found in _MARKER_IN_PROSE.finditer(text):
        if _resembles(found[1], private):
            at = line + text.count("\n", 0, found.start())
            yield at, "this line does not open a block", _BLOCK_HINT


def holds_bare_words(tex: str) -> bool:
    return any(_in_formula(tex, 0))


def _in_formula(tex: str, line: int) -> Iterator[Fault]:
    """Three words in a row in a formula may be a comment that lost its %."""
    tex, count = re.sub(r"(?<!\\)%.*", "", tex), 1
    for _ in range(10):
        if count:
            tex, count = _TEX_GROUP.subn(_blank, tex)
    if found := _SENTENCE.search(tex):
        hint = r"put words in \text{…}, or start a comment with %"
        yield line + tex.count("\n", 0, found.start()), _BARE_WORDS, hint


def _in_fence(fence: Token, lines: list[str], private: list[str]) -> Iterator[Fault]:
    assert fence.map
    (start, end), bar, code = fence.map, fence.markup, fence.content
    language = "".join(plainly_typed(fence.info).split()[:1]).strip("{.}")
    is_closed = end - start > 1 + len(code.splitlines()) or (
        end - start > 1 and re.fullmatch(rf"[ \t>]*{bar}+[ \t]*", lines[end - 1])
    )
    if not is_closed and _SIGNS.search(code):
        yield start, "this code is not closed", f"end it with a line of {bar}"
    elif re.search(rf"(?m)(?:^ {{0,3}}{bar}+|\n {{0,3}}{bar}+ )[{{\w][^`\n]*$", code):
        hint = f"end it with a line of {bar}; to show a fence, put {bar}{bar[0]} around it"
        yield start, _RUNS_ON, hint
    elif language in private:
        yield start, "students would get this code", _BLOCK_HINT
    elif len(bar) == 3 and language not in _SHOWS_MARKDOWN:
        text = plainly_typed(code)
        markers = [
            found for found in _MARKER_IN_CODE.finditer(text) if _resembles(found[1], private)
        ]
        for found in markers[:1] or filter(None, [_GRADER_MARK.search(text)]):
            hint = (
                "close the code before it, and put private text in a ::: solution block;"
                " to show the line on purpose, fence the code with four backticks"
            )
            at = start + 1 + text.count("\n", 0, found.end())
            yield at, "this line is inside code, so it hides nothing", hint


def _resembles(name: str, private: list[str]) -> bool:
    return bool(get_close_matches(name, private, 1, 0.75))


def displaced_lines(
    blocks: list[tuple[int, int]], lines: list[str], is_strict: bool = False
) -> Iterator[Fault]:
    """Text that touches a private block from outside, and seems to have slipped out of it.

    `blocks` has the lines that open and close each one. A lesson may do without empty lines,
    unless `is_strict`: a slide is too short to show its author's habit.
    """

    def at(line: int) -> str:
        return lines[line].strip("> \t") if 0 <= line < len(lines) else ""

    def is_text(line: int) -> bool:
        return bool(at(line)) and not at(line).startswith((":::", "```", "~~~"))

    # Each marker, with the direction that leads out of its block.
    sides = [(line, out) for ends in blocks for line, out in zip(ends, (-1, 1), strict=True)]
    touched = [(n, out) for n, out in sides if is_text(n + out)]
    # The lesson leaves an empty line around its private blocks, except in one place.
    is_only_exception = len(touched) == 1 and sum(not at(n + out) for n, out in sides) > 1
    empty = {n for ends in blocks if not any(map(at, range(ends[0] + 1, ends[1]))) for n in ends}
    for marker, out in touched:
        # The items of a list touch each other.
        is_lone = not at(marker + 2 * out).strip(":") and not _ITEM.match(at(marker + max(out, 0)))
        cuts_a_sentence = at(marker - 1)[-1:].isalpha() and re.match(
            r"[a-zа-я]\w* \w", at(marker + 1)
        )
        is_heading = at(marker + out).startswith("#")
        is_odd = not at(marker - out) or (not is_heading and (is_only_exception or cuts_a_sentence))
        if is_strict or marker in empty or (is_lone and is_odd):
            hint = "move it into the block if it is private; if not, leave an empty line between"
            yield marker + out, "this line touches a private block, but would be published", hint
