"""Mask all that is not words in Markdown with Jinja, so that its lines can be read as blocks."""

import re

from polycop.document.citation import KEY, MENTION
from polycop.read.expand.masking import ID, TAGS, code_span_end
from polycop.read.syntax import FenceLexer, any_formula_end
from polycop.sentinels import SLOT_END, SLOT_START
from polycop.translations.po import units
from polycop.translations.po.code import Parts, formula_parts, python_parts, tag_parts
from polycop.translations.po.units import Span, Syntax, Unit, has_words

#: In masked text, one span.
SLOT = re.compile(rf"{SLOT_START}(\d+){SLOT_END}")
#: The letter of a fenced listing, which is never inside a unit.
LISTING = "listing"

_START = re.compile(r"`+|~{3,}|\\[\s\S]|[$<@{]|!?\[|\][(\[{]|https?://|(?<=\S)  +\n(?=[ \t>]*\S)")
_NESTED = r"(?:[^(){}\n]|\{\{ .*? \}\}|\([^()\n]*\)|\n(?![ \t>]*\n))*+"
_ADDRESS = re.compile(rf"\(({_NESTED})\)")
_SETTINGS = r"""\{(?=[#.]|[\w-]+=)(?:"[^"]*"|\{\{ .*? \}\}|[^{}"\n])*+\}"""
_IMAGE = re.compile(rf"!\[((?:[^][]|\[[^][]*\]){{0,2000}}+)\](\({_NESTED}\)(?:{_SETTINGS})?)")
_WORDED = re.compile(r"""(?<![\w-])((?:title|name|alt|fig-alt|aria-label)=)("[^"]*"|'[^']*')""")
_LABEL = re.compile(r"[ \t\u00a0]*\n?\{ ?#(?:[\w:.-]|\{\{ [^{}\n]*? \}\})+ ?\}")
#: What each sign may start, in the order in which it is tried.
_PATTERNS = {
    "\\": (
        (units.REFERENCE, r"\\[A-Za-z]+(?:\[[^][]*\])*(?:\{[^{}]*\})+"),
        (units.MARKUP, r"\\\n"),
    ),
    "<": (
        (units.SILENT, r"<!--(?s:.*?)-->"),
        (units.CODE, r"(?is:<(script|style|pre|code|svg|textarea)\b.*?</\1>)"),
        (units.LINK, r"<[a-z]+:[^\s<>]+>|<[^\s<>@]+@[^\s<>]+>"),
        (units.MARKUP, r"""</?[A-Za-z][\w-]*(?:\s(?:"[^"]*"|'[^']*'|[^<>"'])*+)?/?>"""),
    ),
    "[": (
        (units.FOOTNOTE, r"\[\^[^][\s]+\]"),
        (units.REFERENCE, rf"\[-?@{KEY}[^][]{{0,300}}\](?![(\[])"),
    ),
    "h": ((units.LINK, r"""https?://[^\s<>"`]*[^\s<>"`.,;:!?)\]*_']"""),),
    " ": ((units.MARKUP, r" +\n"),),
}
_PYTHON = re.compile(r"[`~]+[ \t]*\{?\.?(?:python|py|ipython3?)\b.*\n")


class Masked:
    """A text in which each formula, tag, address or listing is one slot."""

    def __init__(self, source: str) -> None:
        self._source = source
        self._fences = FenceLexer(source)
        self.spans: list[Span] = []
        pieces, done, position = [], 0, 0
        while sign := _START.search(source, position):
            position = sign.end()
            if found := self._span_at(sign):
                start, position, span = found
                pieces += [source[done:start], f"{SLOT_START}{len(self.spans)}{SLOT_END}"]
                self.spans.append(span)
                done = position
        self.text = "".join([*pieces, source[done:]])

    def spans_in(self, masked: str) -> list[Span]:
        return [self.spans[int(number)] for number in SLOT.findall(masked)]

    def frame(self, masked: str) -> Parts:
        """Text that is not translated, though there may be words inside its spans."""
        parts: Parts = []
        for at, piece in enumerate(SLOT.split(masked)):
            parts += self.spans[int(piece)].parts if at % 2 else [piece]
        return parts

    def words(self, masked: str, role: str, syntax: Syntax, margin: str = "") -> Parts:
        """A unit between its outer spaces, or a frame if there is nothing to translate."""
        inner, typed = masked.strip(" \t\n"), SLOT.sub(" ", masked)
        # Each language writes 0.5 and 1,000 in its own way.
        if not has_words(typed) and not re.search(r"\d[.,\s]\d", typed):
            return self.frame(masked)
        pieces = enumerate(SLOT.split(inner))
        parts = [self.spans[int(piece)] if at % 2 else piece for at, piece in pieces]
        before, _, after = masked.partition(inner)
        return [before, Unit(role, syntax, parts, units.raw_text(parts), margin), after]

    def attributes(self, masked: str) -> Parts:
        """A frame in which title="…" and alt="…" are words."""
        parts: Parts = []
        for at, piece in enumerate(_WORDED.split(masked)):
            if at % 3 == 2:
                role = "description of a figure" if "alt=" in str(parts[-1]) else "title"
                parts += [piece[0], *self.words(piece[1:-1], role, "attribute", piece[0]), piece[0]]
            else:
                parts += self.frame(piece)
        return parts

    def _span_at(self, sign: re.Match[str]) -> tuple[int, int, Span] | None:
        source, start, first = self._source, sign.start(), sign[0][0]
        if sign[0].startswith(("```", "~~~")) and (fence := self._fences.opened_at(start)):
            return start, fence.end, Span(LISTING, listing_parts(source[start : fence.end]))
        if first == "`" and (end := code_span_end(source, sign[0], sign.end())):
            return start, end, Span(units.CODE, [source[start:end]])
        if first in "$\\" and (end := self._formula_end(start)):
            return start, end, Span(units.FORMULA, formula_parts(source[start:end]))
        if first == "{":
            return self._tag(start)
        if first == "]":
            return self._link_end(start + 1)
        if first == "!" and (image := _IMAGE.match(source, start)):
            described = line_parts(image[1], "description of a figure")
            parts = ["![", *described, "]", *_attribute_parts(image[2])]
            return start, image.end(), Span(units.IMAGE, parts)
        if first == "@" and not re.match(r"[\w/.]", source[start - 1 : start]):
            found = MENTION.match(source, start)
            return found and (start, found.end(), Span(units.REFERENCE, [found[0]]))
        start, first = (start + 1, "[") if first == "!" else (start, first)
        for letter, pattern in _PATTERNS.get(first, ()):
            if found := re.compile(pattern).match(source, start):
                is_tag = letter == units.MARKUP and first == "<"
                parts = _attribute_parts(found[0]) if is_tag else [found[0]]
                return start, found.end(), Span(letter, parts)
        return None

    def _formula_end(self, start: int) -> int | None:
        source, end = self._source, any_formula_end(self._source, start)
        is_display = not source.startswith(("$", r"\("), start) or source.startswith("$$", start)
        return label.end() if end and is_display and (label := _LABEL.match(source, end)) else end

    def _tag(self, start: int) -> tuple[int, int, Span] | None:
        opening = self._source[start : start + 2]
        if literal := re.compile(r"\{\w+\}").match(self._source, start):
            return start, literal.end(), Span(units.CODE, [literal[0]])
        if opening not in TAGS or ID.match(self._source, start):
            return None
        if not (tag := TAGS[opening].match(self._source, start)):
            return None
        if opening == "{#" or re.match(r"\{\{-?\s*claim\(", tag[0]):
            return start, tag.end(), Span(units.SILENT, [tag[0]])
        letter = units.VALUE if opening == "{{" else units.TAG
        return start, tag.end(), Span(letter, tag_parts(tag[0]))

    def _link_end(self, start: int) -> tuple[int, int, Span] | None:
        """All that follows a link's words. The translator keeps their square brackets."""
        source = self._source
        if address := _ADDRESS.match(source, start):
            return start, address.end(), Span(units.LINK, [address[0]])
        found = re.compile(rf"\[[^][\n^@]*\]|(?!\{{#\s){_SETTINGS}").match(source, start)
        return found and (start, found.end(), Span(units.LINK, [found[0]]))


def line_parts(text: str, role: str) -> Parts:
    """A line of Markdown, such as a title."""
    masked = Masked(text)
    return masked.words(masked.text, role, "line")


def listing_parts(listing: str) -> Parts:
    if not (opening := _PYTHON.match(listing)):
        return [listing]
    code, newline, closing = listing[opening.end() :].rpartition("\n")
    return [opening[0], *python_parts(code, line_parts), newline + closing]


def _attribute_parts(tag: str) -> Parts:
    masked = Masked(tag[1:])
    return [tag[0], *masked.attributes(masked.text)]
