"""Inline tokens to nodes."""

from collections.abc import Sequence
from typing import Any

from markdown_it.common.normalize_url import normalizeLink
from markdown_it.token import Token

from polycop.diagnostics import mistake
from polycop.document.tree import Node
from polycop.read.parse.markdown import MAX_NESTING
from polycop.read.parse.source import Source

_CONTAINERS = {"em_open": "emphasis", "strong_open": "strong", "link_open": "link"}
# Its table is shared before it is filled, so threads must not be the first to use it.
normalizeLink("a")


def inlines(tokens: Sequence[Token], line: int, source: Source, env: dict[str, Any]) -> list[Node]:
    levels: list[list[Node]] = [[]]
    opened: list[Node] = []
    for token in tokens:
        place = source.place(line)
        line += token.content.count("\n") + token.type.endswith("break")
        if token.type in _CONTAINERS:
            opened.append(Node(_CONTAINERS[token.type], place, attrs=_addresses(token, source)))
            levels.append([])
            if len(opened) > MAX_NESTING:
                raise mistake(f"emphasis is nested over {MAX_NESTING} deep", place, "simplify it")
            continue
        if token.tag == "s":
            tag = "<del>" if token.nesting > 0 else "</del>"
            levels[-1].append(Node("span-html", place, text=tag))
            continue
        if token.nesting < 0:
            children = levels.pop()
            if not children and "title" in opened[-1].attrs:
                hint = "give it words, or write a comment as <!-- text -->"
                source.report("this link shows nothing, but would be published", place, hint)
            levels[-1].append(opened.pop().holding(children))
            continue
        level = levels[-1]
        match token.type:
            case "text" | "text_special":
                level += source.pieces(token.content, place)
            case "softbreak":
                level.append(Node("text", place, text="\n"))
            case "hardbreak":
                level.append(Node("line-break", place))
            case "code_inline":
                level.append(Node("span-code", place, text=source.plain(token.content)))
            case "html_inline":
                level.append(Node("span-html", place, text=source.html(token.content, place)))
            case "formula":
                level.append(source.formula("math", token.content, place))
            case "display":
                level.append(source.formula("equation", token.content, place, token.info))
            case "image":
                described = inlines(token.children or (), line, source, env)
                level.append(Node("image", place, (*described,), attrs=_addresses(token, source)))
            case "footnote_ref" if "label" in token.meta:
                level.append(Node("footnote", place, text=token.meta["label"]))
            case "footnote_ref":
                note = env["footnotes"]["list"][token.meta["id"]]["tokens"]
                body = Node("paragraph", place, (*inlines(note, line, source, env),))
                level.append(Node("footnote", place, (body,)))
            case _:
                level.append(Node(token.type, place, text=source.plain(token.content)))
    return levels[0]


def _addresses(token: Token, source: Source) -> dict[str, str]:
    filled = {
        name: source.plain(str(value)) for name, value in token.attrs.items() if name != "alt"
    }
    return {name: text if name == "title" else normalizeLink(text) for name, text in filled.items()}
