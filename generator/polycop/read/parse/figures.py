"""The shape of a `figure` or `table` block: what it shows, its parts and its caption."""

import re
from collections.abc import Sequence

from msgspec import structs

from polycop.diagnostics import mistake
from polycop.document.layout import packed, share_of
from polycop.document.nodes import (
    Block,
    Caption,
    Cell,
    Column,
    Container,
    Failed,
    Figure,
    Footnote,
    Image,
    Layout,
    Node,
    Paragraph,
    Plot,
    Raw,
    RawBlock,
    RawInline,
    Table,
    Text,
)
from polycop.read.parse.footnotes import FootnoteCall
from polycop.read.parse.layout import Grid

_RAW_PICTURE = re.compile(r"<(img|svg|video|iframe|object|embed)\b", re.IGNORECASE)


class OpenFigure(Block, frozen=True, kw_only=True):
    """A `figure` or `table` block until it is closed."""

    grid: Grid | None = None
    width: str = ""
    #: Whether it stands in another, where its letter is caption enough.
    is_part: bool = False


def close_figure(block: Block) -> Node:
    if any(block.find(Failed)):
        return block
    opened = block if isinstance(block, OpenFigure) else OpenFigure(block.place, kind=block.kind)
    is_table, name = block.kind.like == "table", block.kind.name
    subjects = [node for node in block.content if _is_subject(node, is_table)]
    words = [node for node in block.content if not _is_subject(node, is_table)]
    if not subjects:
        wanted = "a table" if is_table else "{{ plot(…) }} or an image"
        raise mistake(f"this {name} shows nothing", block.place, f"put {wanted} in it")
    may_be_bare = opened.is_part or "unnumbered" in block.marks
    if not may_be_bare and all(isinstance(n, Container) and n.kind.is_private for n in words):
        hint = "after an empty line, say what to notice"
        raise mistake(f"this {name} has no caption", block.place, hint)
    caption = Caption(words[0].place if words else block.place, (*words,))
    subjects = [described(node, caption) for node in _arranged(subjects, opened.grid)]
    parts = (*filter(None, [block.title]), *subjects, caption)
    return Figure(
        block.place, parts, kind=block.kind, id=block.id, marks=block.marks, width=opened.width
    )


def described(subject: Node, caption: Caption, replaces: bool = False) -> Node:
    """A picture with no description takes its caption's first paragraph, without the notes."""
    if not caption.children or not isinstance(first := caption.children[0], Paragraph):
        return subject
    words = first.rewrite(lambda n: () if isinstance(n, Footnote | FootnoteCall | Image) else (n,))

    def filled(node: Node) -> tuple[Node]:
        is_due = isinstance(node, Image) and (replaces or not node.children)
        return (node.with_children(words.children) if is_due else node,)

    return subject.rewrite(filled)


def _arranged(subjects: list[Node], grid: Grid | None) -> Sequence[Node]:
    """Parts that have widths fill rows, as in LaTeX."""
    widths = [share_of(one.width) if isinstance(one, Figure) else 0 for one in subjects]
    if not any(widths):
        return grid.arranged(subjects) if grid else subjects
    columns = [
        Column(one.place, (structs.replace(one, width="") if width else one,), share=width)
        for one, width in zip(subjects, widths, strict=True)
    ]
    return grid.arranged(columns) if grid else packed(columns)


def _is_subject(node: Node, is_table: bool) -> bool:
    if isinstance(node, Layout):
        return any(_is_subject(child, is_table) for child in node.children)
    if isinstance(node, Figure):
        return not node.kind.is_private
    return _is_table(node) if is_table else _is_picture(node)


def _is_table(node: Node) -> bool:
    return isinstance(node, Table | Cell) or (
        isinstance(node, RawBlock) and "<table" in node.text.lower()
    )


def _is_picture(node: Node) -> bool:
    is_paragraph = isinstance(node, Paragraph)
    if isinstance(node, Plot | Cell) or (is_paragraph and node.child(Image)):
        return True
    starts_raw = is_paragraph and node.child(RawInline) and not isinstance(node.children[0], Text)
    is_raw = isinstance(node, RawBlock) or starts_raw
    return bool(is_raw) and any(_RAW_PICTURE.search(one.text) for one in node.find(Raw))
