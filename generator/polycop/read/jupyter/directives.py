"""The fences of a Markdown cell, and the directives of Jupyter Book that are typed as fences."""

import re
from collections.abc import Iterator, Sequence

from polycop.read.jupyter.parts import Edit, Line, edited, joined
from polycop.read.syntax import Fence, fences

_DIRECTIVE = re.compile(
    r"(?P<margin>[^`~:\n]*)(?P<marks>[`~:]+)[ \t]*\{(?P<name>[\w-]+)[^{}\n]*\}[ \t]*(?P<words>.*)"
    r"(?P<options>(?:\n[ \t]*:[\w-]+:.*)*)"
)
#: The block that stands for each directive.
_BLOCKS = {
    **dict.fromkeys(("note", "admonition", "seealso", "important", "dropdown", "toggle"), "note"),
    **dict.fromkeys(("warning", "caution", "attention", "danger", "error"), "warning"),
    **dict.fromkeys(("tip", "hint"), "tip"),
    **dict.fromkeys(("figure", "image"), "center"),
    **{name: name for name in ("exercise", "solution", "margin")},
}
_TITLED = ("admonition", "dropdown", "toggle")
_MAX_DEPTH = 8


def block_for(text: str) -> str:
    """The start of the block that stands for the directive that opens this text, if one does."""
    if not (found := _DIRECTIVE.match(text)) or not (block := _BLOCKS.get(found["name"])):
        return ""
    margin, name, words = found["margin"], found["name"], found["words"].strip()
    settings = []
    if re.search("dropdown|toggle", name + found["options"]) and block in (
        "note",
        "warning",
        "tip",
    ):
        settings.append('collapse="true"')
    if name in _TITLED and words:
        settings.append('title="' + words.replace('"', "'") + '"')
    if block == "center":
        alt = re.search(r":alt: *([^][\n]*)", found["options"])
        words = f"![{alt[1] if alt else ''}](<{words}>)"
    elif name in (*_TITLED, "exercise", "solution"):
        words = ""
    braces = " {" + " ".join(settings) + "}" if settings else ""
    return f"{margin}::: {block}{braces}\n{_indent(margin)}{words}"


def with_plain_fences(lines: Sequence[Line]) -> Sequence[Line]:
    """Close each fence, and leave none that would run: Jupyter only shows them."""
    # A directive may hold other fences.
    for _ in range(_MAX_DEPTH):
        text = joined(lines)
        if not (edits := [edit for fence in fences(text) for edit in _edits(text, fence)]):
            break
        lines = edited(lines, edits)
    return lines


def _edits(text: str, fence: Fence) -> Iterator[Edit]:
    start, end, is_closed = fence
    first, _, held = text[start:end].partition("\n")
    margin, marks = re.split(r"(`{3,}|~{3,})", first, maxsplit=1)[:2]
    directive = _DIRECTIVE.match(text[start:end])
    is_whole = is_closed and not re.search(rf"(?m)^[ \t>]*{marks}\S*\w", held)
    last = text.rfind("\n", 0, end)
    if directive and is_whole and (block := block_for(directive[0])):
        yield Edit(start, start + directive.end(), block)
        yield Edit(last, end, f"\n{_indent(margin)}:::")
    elif directive and is_whole and directive["name"] == "math":
        yield Edit(start, start + directive.end(), f"{margin}$${directive['words']}")
        yield Edit(last, end, f"\n{_indent(margin)}$$")
    else:
        if "{" in first:
            yield Edit(
                start, start + len(first), margin + marks + (directive["name"] if directive else "")
            )
        if not is_closed:
            yield Edit(end, end, f"\n{_indent(margin)}{marks}")


def _indent(margin: str) -> str:
    """What the later lines of a list item or a quote start with."""
    return re.sub(r"[^\s>]", " ", margin)
