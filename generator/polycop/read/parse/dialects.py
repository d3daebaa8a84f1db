"""What GitHub and Pandoc add to Markdown, where its meaning is plain."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from msgspec import structs

from polycop.diagnostics import mistake
from polycop.document.blocks import Registry
from polycop.document.nodes import Block, List, Node, Paragraph, Quote, Text, Title
from polycop.read.parse.grid_tables import grid_table
from polycop.read.parse.html_tables import html_table
from polycop.read.parse.lettered import lettered_plugin
from polycop.sentinels import SLOT_END, SLOT_START

#: A term, then its definition on the next line. French may wrap a longer line before a colon.
DEFINED_TERM = re.compile(r"([^\n]{1,40})\n[ \t]*:[ \t]+(?![ \t:])(.+)", re.DOTALL)

_ADDRESS = re.compile(r"://(?:[^\s<>\[\]`$\\*&]|\*(?=\w)|&(?!#?\w+;))+")
_SCRIPT = re.compile(
    r"(?<=[^\W\d_]|\))~(?P<sub>\d{1,3}[+-]?|[ijknt])~"
    r"|(?<=[\w)])\^(?P<sup>[+-]?\d{1,4}[+-]?|[+-]|[^\W\d_]{1,4})\^(?![\w({])"
)
_STARS = re.compile(r"\*+")
#: A number, a computed value, a bracket or a name of one letter, on each side of a star.
_LEFT_FACTOR = re.compile(rf"(?:[\d){SLOT_END}]|(?<![\w'’])[^\W_])\Z")
_RIGHT_FACTOR = re.compile(rf"-?[\d({SLOT_START}]|[^\W_](?![\w'’])")
_BETWEEN_OPERANDS = re.compile(rf"(?<=[\w)\]{SLOT_END}])\*\*?(?=[\w({SLOT_START}]|-\d)")
#: How far from a star its context is read.
_REACH = 200
_ALERT = re.compile(r"\[!(\w+)\][+-]?[ \t]*")
_ALERTS = {
    "tip": "tip",
    **dict.fromkeys(("note", "info"), "note"),
    **dict.fromkeys(("important", "warning", "caution"), "warning"),
}
_BOX = re.compile(r"\[([ xX])\] +")


def dialects_plugin(markdown: MarkdownIt) -> None:
    markdown.enable("strikethrough")
    lettered_plugin(markdown)
    markdown.block.ruler.before("table", "grid_table", grid_table)
    markdown.block.ruler.before("table", "html_table", html_table)
    markdown.inline.ruler.before("escape", "address", _address)
    markdown.inline.ruler.before("strikethrough", "script", _script)
    markdown.inline.ruler.before("emphasis", "product", _product)


def _address(state: StateInline, silent: bool) -> bool:
    """The underscores and the stars of a bare address are not emphasis."""
    found = _ADDRESS.match(state.src, state.pos, state.posMax)
    if not found or not state.src.endswith(("http", "https", "ftp"), 0, state.pos):
        return False
    address = found[0].rstrip("_~.,;:!?)\"'^") or ":"
    if not silent:
        state.pending += address
    state.pos += len(address)
    return True


def _script(state: StateInline, silent: bool) -> bool:
    if not (found := _SCRIPT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        tag = "sub" if found["sub"] else "sup"
        state.push("html_inline", "", 0).content = f"<{tag}>"
        state.push("text", "", 0).content = found[tag].replace("-", "−")
        state.push("html_inline", "", 0).content = f"</{tag}>"
    state.pos = found.end()
    return True


def _product(state: StateInline, silent: bool) -> bool:
    """The stars of 2*3*4 and x**2 are not emphasis."""
    text, start = state.src, state.pos
    if not (stars := _BETWEEN_OPERANDS.match(text, start, state.posMax)):
        return False
    last = state.delimiters[-1] if state.delimiters else None
    if last and last.open and (last.marker, last.length) == (ord("*"), len(stars[0])):
        return False  # It closes an emphasis, as in *x*2.
    following = _STARS.search(text, stars.end(), stars.end() + _REACH)
    if following and following[0] == stars[0] and _only_closes(text, following):
        return False  # It opens one, as in 2*n* samples.
    if not (
        text[start - 1].isdigit()
        or text[stars.end()].isdigit()
        or "=" in text[max(start - _REACH // 5, 0) : start + _REACH // 5]
        or (_LEFT_FACTOR.search(text, start - 1, start) and _RIGHT_FACTOR.match(text, stars.end()))
    ):
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _only_closes(text: str, stars: re.Match[str]) -> bool:
    follows_word = not text[stars.start() - 1].isspace() and text[stars.start() - 1] not in "(["
    return follows_word and not _BETWEEN_OPERANDS.match(text, stars.start())


def as_alert(quote: Quote, kinds: Registry) -> Node:
    """A quotation that starts with [!NOTE] is a note. The rest of that line is its title."""
    if not (start := _start(quote, _ALERT)):
        return quote
    found, words = start
    if not (kind := kinds.get(_ALERTS.get(found[1].lower(), ""))):
        hint = "use a block, such as ::: note, or ::: solution for what is private"
        raise mistake(f"{found[0].strip()} is not a kind of note", quote.place, hint)
    breaks = (n for n, node in enumerate(words) if isinstance(node, Text) and node.text == "\n")
    cut = next(breaks, len(words))
    parts = (Title(quote.place, (*words[:cut],)), Paragraph(quote.place, (*words[cut + 1 :],)))
    children = (*(part for part in parts if part.children), *quote.children[1:])
    return Block(quote.place, children, kind=kind)


def with_boxes(node: Node) -> Sequence[Node]:
    """A task list, with its boxes drawn. Those of quizzes are choices by now."""
    if not isinstance(node, List):
        return (node,)
    items, boxed = [], 0
    for item in node.children:
        if start := _start(item, _BOX):
            box = Text(item.place, "☐\u00a0" if start[0][1] == " " else "☑\u00a0")
            first, *others = item.children
            item = item.with_children([first.with_children([box, *start[1]]), *others])
            boxed += 1
        items.append(item)
    marker = "boxes" if boxed == len(items) and node.start is None else node.marker
    return (structs.replace(node, children=(*items,), marker=marker),)


def _start(block: Node, pattern: re.Pattern[str]) -> tuple[re.Match[str], list[Node]] | None:
    """The match at the start of a block's first paragraph, and the rest of that paragraph."""
    match block.children:
        case (Paragraph(children=(Text() as first, *others)), *_):
            if found := pattern.match(first.text):
                rest = first.text[found.end() :]
                return found, [structs.replace(first, text=rest), *others] if rest else others
    return None
