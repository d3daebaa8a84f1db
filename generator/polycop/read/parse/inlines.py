"""Inline tokens to nodes."""

from collections.abc import Sequence
from typing import Any

from markdown_it.token import Token
from msgspec import structs

from polycop.diagnostics import mistake
from polycop.document.nodes import (
    Citations,
    Emphasis,
    Footnote,
    Image,
    InlineCode,
    LineBreak,
    Link,
    Node,
    Paragraph,
    RawInline,
    Reference,
    Strong,
    Text,
)
from polycop.read.parse import compat
from polycop.read.parse.footnotes import FootnoteCall
from polycop.read.parse.markdown import MAX_NESTING
from polycop.read.parse.source import Source


def inlines(tokens: Sequence[Token], line: int, source: Source, env: dict[str, Any]) -> list[Node]:
    levels: list[list[Node]] = [[]]
    opened: list[Node] = []
    for token in tokens:
        place = source.place(line)
        line += token.content.count("\n") + token.type.endswith("break")
        if token.type in ("em_open", "strong_open", "link_open"):
            if token.type == "link_open":
                opened.append(_with_address(Link(place), token, source))
            else:
                opened.append(Emphasis(place) if token.type == "em_open" else Strong(place))
            levels.append([])
            if len(opened) > MAX_NESTING:
                raise mistake(f"emphasis is nested over {MAX_NESTING} deep", place, "simplify it")
            continue
        if token.tag == "s":
            tag = "<del>" if token.nesting > 0 else "</del>"
            levels[-1].append(RawInline(place, text=tag))
            continue
        if token.nesting < 0:
            children = levels.pop()
            if not children and isinstance(opened[-1], Link) and opened[-1].title:
                hint = "give it words, or write a comment as <!-- text -->"
                source.report("this link shows nothing, but would be published", place, hint)
            levels[-1].append(opened.pop().with_children(children))
            continue
        level = levels[-1]
        match token.type:
            case "text" | "text_special":
                level += source.pieces(token.content, place)
            case "softbreak":
                level.append(Text(place, "\n"))
            case "hardbreak":
                level.append(LineBreak(place))
            case "code_inline":
                level.append(InlineCode(place, source.plain(token.content)))
            case "html_inline":
                level.append(RawInline(place, text=source.html(token.content, place)))
            case "formula":
                level.append(source.inline_math(token.content, place))
            case "display":
                level.append(source.equation(token.content, place, token.info))
            case "image":
                described = inlines(token.children or (), line, source, env)
                level.append(_with_address(Image(place, (*described,)), token, source))
            case "footnote_ref" if "label" in token.meta:
                level.append(FootnoteCall(place, label=token.meta["label"]))
            case "footnote_ref":
                note = compat.inline_footnote(token, env)
                body = Paragraph(place, (*inlines(note, line, source, env),))
                level.append(Footnote(place, (body,)))
            case "reference":
                level.append(Reference(place, source.plain(token.content)))
            case _:
                assert token.type == "citations", token.type
                level.append(Citations(place, source.plain(token.content)))
    return levels[0]


def _with_address(node: Link | Image, token: Token, source: Source) -> Link | Image:
    address = token.attrs["href" if isinstance(node, Link) else "src"]
    href = compat.normalize_link(source.plain(str(address)))
    return structs.replace(node, href=href, title=source.plain(str(token.attrs.get("title", ""))))
