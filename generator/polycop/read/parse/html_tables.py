"""A table typed in HTML becomes a table of the document, with maths and Markdown in its cells."""

import html
import re
from itertools import pairwise

from markdown_it.rules_block import StateBlock

from polycop.read.parse.hidden import hidden_part, tag_attributes
from polycop.read.parse.table_tokens import MAX_LINES, MAX_SPAN, TypedCell, push_inline, push_table

#: The key of a table's `meta` that holds the first attribute whose look it loses.
DROPPED = "dropped"
_CENTRED = r"""<center>|<div(?: +align *= *["']?\w+["']?)? *>"""
_OPENING = re.compile(rf"(?i)(?:({_CENTRED})\s*)?<table\b")
_CLOSING = re.compile(r"(?i)</table>")
_CENTRED_END = re.compile(r"(?im)\s*</(?:center|div)>[ \t]*$")
_LINE_END = re.compile(r"(?m)[ \t]*$")
_TAG = re.compile(
    r"""(?i)<(/?)(table|thead|tbody|tfoot|tr|td|th|caption|colgroup|col)\b"""
    r"""((?:"[^"]*+"|'[^']*+'|[^<>"'])*+)>"""
)
#: What a cell of the document cannot hold. After an empty line, HTML can hold any Markdown.
_BLOCKS = re.compile(r"(?i)\n[ \t]*\n|<(?:ul|ol|dl|pre|div|h\d|hr|script|style|svg|form|figure)\b")
_FORMULA = re.compile(r"\$\$.+?\$\$|\$[^\s$][^$]*\$|\\\(.+?\\\)", re.DOTALL)
#: Without one of these, a table may only be there to place pictures.
_WORTH_CONVERTING = re.compile(r"(?i)<th\b|(?:col|row)span|[*`\\]|~~|\][({]|\[\^|(?<!\w)@\w")
#: The course's own look for tables stands in for these.
_UNNEEDED = re.compile(
    r"(?:border|padding|margin)[\w-]*|cell(?:padding|spacing)|(?:m..-)?width|valign|vertical-align"
    r"|scope|span|frame|rules|data-[\w-]+"
)
_PLAIN_CLASSES = re.compile(r"\s*(?:(?:table[\w-]*|dataframe|header|odd|even)\s*)*")


class _Unfit(Exception):
    """The table stays the HTML that it is."""


def html_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    begin = state.bMarks[start] + state.tShift[start]
    if state.is_code_block(start) or not (opening := _OPENING.match(state.src, begin)):
        return False
    limit = state.eMarks[min(end, start + MAX_LINES) - 1]
    closing = _CLOSING.search(state.src, begin, limit)
    after = _CENTRED_END if opening[1] else _LINE_END
    if not (closing := closing and after.match(state.src, closing.end(), limit)):
        return False
    stop = start + state.src.count("\n", begin, closing.end()) + 1
    text = state.getLines(start, stop, state.blkIndent, False)
    has_formula = bool(_FORMULA.search(text))
    if not has_formula and not _WORTH_CONVERTING.search(text):
        return False
    if hidden_part(text) or re.search(r"<!--|(?m:^\s*:::)", text):
        return False
    try:
        table = _Reader(text, start)
    except _Unfit:
        return False
    if table.dropped and not has_formula:
        return False
    if not silent:
        table.push(state, start, stop)
    return True


class _Reader:
    """Reads the tags of the table alone, since a formula may hold < and >."""

    def __init__(self, text: str, line: int) -> None:
        self.dropped = ""
        self._rows: list[list[TypedCell]] = []
        self._caption: TypedCell | None = None
        self._id = self._row_alignment = ""
        self._in_head = False
        tags = [*_TAG.finditer(text)]
        if sum(tag[2].lower() == "table" for tag in tags) != 2:
            raise _Unfit
        for tag, following in pairwise(tags):
            content = text[tag.end() : following.start()]
            if cell := self._opened(tag, line):
                cell.text = _markdown(content)
            elif content.strip():
                raise _Unfit
            line += text.count("\n", tag.start(), following.start())
        if not any(self._rows):
            raise _Unfit
        if self._id and not self._caption:
            self.dropped = f'id="{self._id}"'
        self._mark_corner()

    def _opened(self, tag: re.Match[str], line: int) -> TypedCell | None:
        name, attributes = tag[2].lower(), tag_attributes(tag[3])
        if name in ("thead", "tbody", "tfoot"):
            self._in_head = name == "thead" and not tag[1]
        if tag[1]:
            return None
        if name == "table":
            self._id = attributes.pop("id", "")
        spans = [attributes.pop(key, "1").strip() for key in ("colspan", "rowspan")]
        if not all(span in map(str, range(1, MAX_SPAN + 1)) for span in spans):
            raise _Unfit
        alignment = self._alignment(attributes)
        if name == "tr":
            self._rows.append([])
            self._row_alignment = alignment
        elif name == "caption":
            self._caption = TypedCell(line)
            return self._caption
        elif name in ("td", "th"):
            if not self._rows:
                raise _Unfit
            is_header, alignment = self._in_head or name == "th", alignment or self._row_alignment
            self._rows[-1].append(TypedCell(line, "", is_header, alignment, *map(int, spans)))
            return self._rows[-1][-1]
        return None

    def _alignment(self, attributes: dict[str, str]) -> str:
        rules = (rule.partition(":") for rule in attributes.pop("style", "").lower().split(";"))
        looks = attributes | {name.strip(): value.strip() for name, _, value in rules if value}
        alignment = looks.pop("text-align", looks.pop("align", "")).lower()
        for name, value in looks.items():
            is_plain = name == "class" and _PLAIN_CLASSES.fullmatch(value)
            if not is_plain and not _UNNEEDED.fullmatch(name):
                self.dropped = self.dropped or f"{name}: {value}"
        return "center" if alignment == "middle" else alignment

    def _mark_corner(self) -> None:
        """An empty <td> among the headers at the top is one of them."""
        for row in self._rows:
            filled = [cell for cell in row if cell.text]
            if not filled or not all(cell.is_header for cell in filled):
                break
            if len(filled) == 1 and filled[0] is row[0] and len(row) > 1:
                break  # It is a row's header, beside blanks to fill.
            for cell in row:
                cell.is_header = True

    def push(self, state: StateBlock, start: int, end: int) -> None:
        if self._caption:
            opening = state.push("colons", "", 0)
            opening.info = f"table {{#{self._id}}}" if self._id else "table {.unnumbered}"
            opening.map = [start, start + 1]
        first = len(state.tokens)
        push_table(state, self._rows, start, end)
        state.tokens[first].meta[DROPPED] = self.dropped
        if self._caption:
            state.push("paragraph_open", "p", 1).map = [self._caption.line, self._caption.line + 1]
            push_inline(state, self._caption)
            state.push("paragraph_close", "p", -1)
            state.push("colons", "", 0)


def _markdown(content: str) -> str:
    if _BLOCKS.search(content.strip() if "<p>" in content else content):
        raise _Unfit
    content = re.sub(r"(?i)</p>\s*<p>", r"\\\n", content)
    content = re.sub(r"(?i)</?p>", "", content)
    content = _FORMULA.sub(lambda found: _inline(html.unescape(found[0])), content)
    return "\n".join(line.strip() for line in content.strip().split("\n"))


def _inline(formula: str) -> str:
    return rf"$\displaystyle {formula[2:-2].strip()}$" if formula.startswith("$$") else formula
