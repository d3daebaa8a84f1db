"""Inline tokens to nodes."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

from markdown_it.token import Token
from msgspec import structs

from polycop.diagnostics import Mistake, mistake
from polycop.document.blocks import BlockKind
from polycop.document.nodes import (
    Citations,
    Emphasis,
    Failed,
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
from polycop.read.parse.images import picture, video
from polycop.read.parse.markdown import MAX_NESTING
from polycop.read.parse.source import Source
from polycop.read.parse.spans import SETTINGS, span_tags

T = TypeVar("T")
A = TypeVar("A", Link, Image)


def inlines(
    tokens: Sequence[Token],
    line: int,
    source: Source,
    env: dict[str, Any],
    figures: BlockKind | None = None,
) -> list[Node]:
    """With `figures`, their kind, an image on a line of its own may give a block."""
    levels: list[list[Node]] = [[]]
    opened: list[Node] = []
    #: The HTML that closes each open span.
    spans: list[str] = []
    for rank, token in enumerate(tokens):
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
        if token.type == "span_open":
            tags = _reported(partial(span_tags, source.plain(token.meta[SETTINGS]), place), source)
            opening, closing = tags or ("", "")
            levels[-1].append(RawInline(place, text=opening))
            spans.append(closing)
            continue
        if token.type == "span_close":
            levels[-1].append(RawInline(place, text=spans.pop()))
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
                image = _with_address(Image(place, (*described,)), token, source)
                beside = (*tokens[max(rank - 1, 0) : rank], *tokens[rank + 1 : rank + 2])
                has_line = not opened and not spans and all(t.type == "softbreak" for t in beside)
                braces, kind = token.meta.get(SETTINGS, ""), figures if has_line else None
                read = partial(picture, image, braces, source, kind, len(tokens) == 1)
                level.append(_reported(read, source) or image)
            case "video":
                address, braces = map(source.plain, (token.content, token.meta[SETTINGS]))
                level.append(
                    _reported(partial(video, address, braces, place), source) or Failed(place)
                )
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


def _reported(read: Callable[[], T], source: Source) -> T | None:
    try:
        return read()
    except Mistake as error:
        source.extend(error.problems)
        return None


def _with_address(node: A, token: Token, source: Source) -> A:
    address = token.attrs["href" if isinstance(node, Link) else "src"]
    href = compat.normalize_link(source.plain(str(address)))
    return structs.replace(node, href=href, title=source.plain(str(token.attrs.get("title", ""))))
