"""Braces after a picture, a link or bracketed words, as in Pandoc, and Quarto's video."""

import re
from html import escape

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline

from polycop.diagnostics import Place, mistake, suggest
from polycop.document.layout import colour_style
from polycop.read.parse import compat
from polycop.read.parse.attributes import Attributes, parse_attributes
from polycop.read.parse.looks import colour, read_style

#: The key of a token's `meta` that holds what was between its braces.
SETTINGS = "settings"
_INSIDE = r"""(?:"(?:\\.|[^"\\]){0,2000}+"|[^{}"]){0,500}+"""
_BRACES = re.compile(rf"\{{\s*((?:[#.][^\W\d]|[a-z-]+ ?=){_INSIDE})\}}")
#: [a]{b=1} is no span.
_SPAN_START = re.compile(r"[#.]|(?:style|colou?r|lang) ?=")
#: They choose a window or a button's look. A link is the same without them.
_LINK_SETTINGS = re.compile(
    r"""(?:\s*(?:(?:target|rel|role)=["']?[\w ]+["']?|\.(?:external|uri|btn[\w-]*)))+\s*"""
)
_VIDEO = re.compile(r"""\{\{<\s*video\s+("[^"\n]*"|[^\s"]+?)((?:\s[^{}]{0,500}?)?)>\}\}""")
#: By class, or by a style's value.
_TAGS = {
    **dict.fromkeys(("underline", "ul"), "u"),
    **dict.fromkeys(("mark", "highlight"), "mark"),
    **dict.fromkeys(("smallcaps", "small-caps"), 'span class="small-caps"'),
    **dict.fromkeys(("small", "smaller", "aside", "column-margin"), "small"),
    **dict.fromkeys(("alert", "bold", "600", "700"), "strong"),
    "italic": "em",
    "line-through": "del",
}


def spans_plugin(markdown: MarkdownIt) -> None:
    markdown.inline.ruler.before("link", "span", _span)
    markdown.inline.ruler.before("link", "settings", _settings)
    markdown.inline.ruler.before("link", "video", _video)


def _settings(state: StateInline, silent: bool) -> bool:
    if silent or state.src[state.pos] != "{" or state.pending or not state.tokens:
        return False
    last = state.tokens[-1]
    if not (found := _BRACES.match(state.src, state.pos, state.posMax)):
        return False
    if last.type == "image" and SETTINGS not in last.meta:
        last.meta[SETTINGS] = found[1]
    elif last.type != "link_close" or not _LINK_SETTINGS.fullmatch(found[1]):
        return False
    state.pos = found.end()
    return True


def _video(state: StateInline, silent: bool) -> bool:
    if not (found := _VIDEO.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("video", "", 0)
        token.content, token.meta[SETTINGS] = found[1].strip('"'), found[2]
    state.pos = found.end()
    return True


def _span(state: StateInline, silent: bool) -> bool:
    start, limit = state.pos, state.posMax
    # While a link's words are searched for their end, a span is only a pair of brackets.
    if silent or state.src[start] != "[" or state.src.find("]{", start, limit) < 0:
        return False
    end = compat.closing_bracket(state)
    found = _BRACES.match(state.src, end + 1, limit) if end > 0 else None
    if not found or not _SPAN_START.match(found[1]):
        return False
    state.push("span_open", "span", 1).meta[SETTINGS] = found[1]
    state.pos, state.posMax = start + 1, end
    state.md.inline.tokenize(state)
    state.push("span_close", "span", -1)
    state.pos, state.posMax = found.end(), limit
    return True


def span_tags(settings: str, place: Place) -> tuple[str, str]:
    """The HTML that opens a span, and that which closes it."""
    attributes = parse_attributes(settings, place)
    tags = [f'span id="{escape(attributes.id)}"'] if attributes.id else []
    for name in attributes.classes:
        if name not in _TAGS:
            hint = "write .underline, .smallcaps or .mark; private text goes in a ::: block"
            raise mistake(f"words cannot be marked '.{name}'", place, hint)
        tags.append(_TAGS[name])
    tags += _styled(attributes, place)
    closing = (f"</{tag.split()[0]}>" for tag in reversed(tags))
    return "".join(f"<{tag}>" for tag in tags), "".join(closing)


def _styled(attributes: Attributes, place: Place) -> list[str]:
    tags = []
    style: dict[str, str] = {}
    for key, value in attributes.values.items():
        if key == "style":
            style |= read_style(value, place)
        elif key in ("color", "colour"):
            style["color"] = colour(value, place)
        elif key == "lang":
            tags.append(f'span lang="{escape(value)}"')
        else:
            hint = suggest(key, ["color", "style", "lang"])
            raise mistake(f"words have no setting '{key}'", place, hint)
    for name, value in style.items():
        if name == "color":
            tags.append(f'span class="coloured" style="{colour_style(value)}"')
        elif name.startswith("background"):
            tags.append("mark")
        elif value in _TAGS:
            tags.append(_TAGS[value])
    return tags
