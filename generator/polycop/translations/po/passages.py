"""Cut a lesson's file into passages. markdown-it cannot, since the file still holds Jinja."""

import re

from polycop.sentinels import SLOT_END, SLOT_START
from polycop.translations.po import units
from polycop.translations.po.code import Parts
from polycop.translations.po.inlines import LISTING, SLOT, Masked
from polycop.translations.po.units import Passage, Span, Unit

_SLOT = rf"{SLOT_START}\d+{SLOT_END}"
_BLANK = re.compile(r"[ \t>]*")
_MARKER = r"[-*+]|\d{1,9}[.)]|\(?(?:[a-zA-Zа-я]|[ivx]{2,4})\)|(?:[a-z]|[ivx]{2,4})\."
#: The markers that can interrupt a paragraph.
_FIRST_MARKER = re.compile(r"[-*+:]|\(?[1aAiа][.)]")
_ITEM = re.compile(rf"({_MARKER}|:)(?:[ \t]+|$)")
_BOX = re.compile(r"\[[ xX]\][ \t]+|\[!\w+\][+-]?[ \t]*")
_FOOTNOTE = re.compile(rf"({_SLOT}):[ \t]*")
_RULE = re.compile(r"([-*_=])(?: *\1){2,} *|\+[-=:+]{3,} *|\[[^][]+\]:[ \t]*\S+(?:[ \t]+\".*\")?")
_DELIMITER_ROW = re.compile(r"[ \t>]*+(?=.*\|)(?=.*-)[-:| \t]+")
_HEADING = re.compile(r"(#{1,6}[ \t]+)(.*?)((?:[ \t]*\{ ?[#.-][^{}]*\}|[ \t]+#+)?[ \t]*)")
_ENDS_HTML = re.compile(r"[ \t>]*(?:$|:::)")
_CAPTION_END = re.compile(r"(.*?)([ \t]*\{#[^{}]*\}[ \t]*)?", re.DOTALL)
_BLOCK_TAG = re.compile(
    r"</?(?:div|table|t[rdh]|thead|tbody|caption|p|[uod]l|li|d[dt]|h[1-6]|details|summary|figure"
    r"|figcaption|center|blockquote|section|iframe|video|script|style|pre)\b",
    re.IGNORECASE,
)


def passages(body: str, line: int = 1) -> list[Passage]:
    """Their gaps and their text add up to the body, less the spaces that end it."""
    found = _Splitter(body).passages
    for passage in found:
        passage.line = line = line + passage.gap.count("\n")
        line += passage.raw.count("\n")
    return found


def joined(group: list[Passage]) -> Passage:
    """Paragraphs as one, for a translation that splits or joins them."""
    if len(group) == 1:
        return group[0]
    first, parts = group[0].units[0], list[str | Span]()
    for passage in group:
        parts += [*(["\n\n"] if parts else []), *passage.units[0].parts]
    raw = group[0].raw + "".join(one.gap + one.raw for one in group[1:])
    before = units.raw_text(group[0].parts[: group[0].parts.index(first)])
    unit = Unit(first.role, first.syntax, parts, raw[len(before) :], first.margin)
    return Passage(group[0].kind, [before, unit], group[0].gap, group[0].line)


class _Splitter:
    def __init__(self, body: str) -> None:
        self._masked = Masked(body)
        self._lines = self._masked.text.split("\n")
        self._at = 0
        #: The names of the open blocks.
        self._blocks: list[str] = []
        #: Where the text of the last list item or footnote starts. Zero outside them.
        self._margin = 0
        self._in_table = False
        self.passages: list[Passage] = []
        gap = ""
        while self._at < len(self._lines):
            if _BLANK.fullmatch(line := self._lines[self._at]):
                gap += line + "\n"
                self._in_table = False
            else:
                self.passages.append(Passage(*self._passage(line, gap != "\n"), gap))
                gap = "\n"
            self._at += 1

    def _passage(self, line: str, follows_blank: bool) -> tuple[str, Parts]:
        masked, lead = self._masked, self._lead(line)
        rest, before = line[len(lead) :], masked.frame(lead)
        indent = len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip(" "))
        is_code = follows_blank or (self.passages and self.passages[-1].kind == "indented")
        if is_code and indent >= self._margin + 4 and self._kind_of(rest) != "listing":
            return "indented", masked.frame(line)
        is_item = bool(SLOT.sub("", lead).strip(" \t>"))
        margin = "    " if _FOOTNOTE.search(lead) else re.sub(r"[^>\t]", " ", self._markers(lead))
        if is_item or not indent:
            self._margin = len(margin) if is_item else 0
        following = self._lines[self._at + 1] if self._at + 1 < len(self._lines) else ""
        self._in_table |= "|" in rest and bool(_DELIMITER_ROW.fullmatch(following))
        match kind := self._kind_of(rest):
            case "block":
                self._follow(rest)
                return kind, masked.attributes(line)
            case "heading" if heading := _HEADING.fullmatch(rest):
                words = masked.words(heading[2], kind, "line")
                return kind, [*before, heading[1], *words, *masked.frame(heading[3])]
            case "row":
                cells = re.split(r"((?<!\\)\|)", rest)
                return kind, before + [p for c in cells for p in masked.words(c, "cell", "cell")]
            case "html":
                return kind, before + self._html(self._lines_until(rest, _ENDS_HTML))
            case "":
                text = rest if "[!" in lead else self._rest_of_paragraph(rest, lead)
                return self._paragraph(lead, text, margin, is_item)
        return kind, masked.frame(line)

    def _paragraph(self, lead: str, text: str, margin: str, is_item: bool) -> tuple[str, Parts]:
        block, end = self._blocks[-1] if self._blocks else "", ""
        role = "item" if is_item else "paragraph"
        if _FOOTNOTE.search(lead):
            role = "footnote"
        elif block == "quiz" and (is_item or ">" in lead):
            role = "choice" if is_item else "explanation"
        elif block in ("figure", "table"):
            role = "caption"
        if lead.strip() == ":" and (caption := _CAPTION_END.fullmatch(text)):
            text, end = caption[1], caption[2] or ""
        words = self._masked.words(text, role, "paragraph", margin)
        is_prose = any(unit.syntax == "paragraph" for unit in units.units_in(words))
        kind = "item" if is_item else "paragraph" if is_prose else "symbols"
        return kind, [*self._masked.frame(lead), *words, *self._masked.frame(end)]

    def _lead(self, line: str) -> str:
        """The marks of the quotes, items and footnotes that a line starts with."""
        at = 0
        while True:
            at = blank.end() if (blank := _BLANK.match(line, at)) else at
            after_tags = at
            while (slot := SLOT.match(line, after_tags)) and self._is(slot[0], units.TAG):
                after_tags = slot.end()
            note = _FOOTNOTE.match(line, at)
            if note and self._is(note[1], units.FOOTNOTE):
                return line[: note.end()]
            if _RULE.fullmatch(line, at) or not (item := _ITEM.match(line, after_tags)):
                break
            at = item.end()
        if line.startswith((":::", "|", "#"), after_tags):
            return line[:after_tags]
        if at and (box := _BOX.match(line, at)):
            return line[: box.end()]
        if (slot := SLOT.match(line, at)) and "tick(" in self._masked.spans_in(slot[0])[0].raw:
            return line[: len(line) - len(line[slot.end() :].lstrip(" "))]
        return line[:at]

    def _markers(self, lead: str) -> str:
        return _BOX.sub("", re.sub(rf"{_SLOT} *", "", lead))

    def _is(self, masked: str, *letters: str) -> bool:
        """Whether it holds only spans of these kinds."""
        spans = self._masked.spans_in(masked)
        return not SLOT.sub("", masked).strip() and all(one.letter in letters for one in spans)

    def _kind_of(self, rest: str) -> str:
        """Of a line that is not part of a paragraph."""
        first = self._masked.spans_in(rest)[0].raw if SLOT.match(rest) else ""
        if rest.startswith(":::"):
            return "block"
        if _HEADING.fullmatch(rest):
            return "heading"
        if _RULE.fullmatch(rest) or _DELIMITER_ROW.fullmatch(rest):
            return "rule"
        if first and self._is(rest, LISTING):
            return "listing"
        if first and self._is(rest, units.TAG, units.SILENT) and not self._is(rest, units.SILENT):
            return "tags"
        is_display = first.startswith(("$$", r"\[", r"\begin"))
        if is_display and self._is(rest, units.FORMULA, units.SILENT):
            return "formula"
        if _BLOCK_TAG.match(first):
            return "html"
        return "row" if rest.startswith("|") or (self._in_table and "|" in rest) else ""

    def _rest_of_paragraph(self, text: str, lead: str) -> str:
        lines = [text]
        while self._at + 1 < len(self._lines):
            line = self._lines[self._at + 1]
            own = self._lead(line)
            marker = SLOT.sub("", own).strip(" \t>")
            interrupts = _FIRST_MARKER.match(marker) and line != own
            if marker and not self._margin and not interrupts and not _FOOTNOTE.search(own):
                marker, own = "", ""
            is_deeper = own.count(">") > lead.count(">")
            if _BLANK.fullmatch(line) or marker or is_deeper or self._kind_of(line[len(own) :]):
                break
            lines.append(line)
            self._at += 1
        return "\n".join(lines)

    def _lines_until(self, first: str, end: re.Pattern[str]) -> str:
        lines = [first]
        while self._at + 1 < len(self._lines) and not end.match(self._lines[self._at + 1]):
            self._at += 1
            lines.append(self._lines[self._at])
        return "\n".join(lines)

    def _html(self, line: str) -> Parts:
        """The text between the tags that lay a block out."""
        parts: Parts = []
        done = 0
        for slot in SLOT.finditer(line):
            if _BLOCK_TAG.match(self._masked.spans_in(slot[0])[0].raw):
                parts += self._masked.words(line[done : slot.start()], "text", "html")
                parts += self._masked.frame(slot[0])
                done = slot.end()
        return parts + self._masked.words(line[done:], "text", "html")

    def _follow(self, marker: str) -> None:
        if name := re.search(r"[A-Za-z][\w-]*", marker):
            self._blocks.append(name[0])
        else:
            del self._blocks[-1:]
