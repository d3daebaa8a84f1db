"""Columns and tabs: how rows are made, and what becomes of them where they cannot be shown."""

from collections.abc import Sequence

from msgspec import structs

from polycop.document.nodes import (
    Column,
    Columns,
    Division,
    Image,
    Node,
    Paragraph,
    Strong,
    Tab,
    Tabs,
)
from polycop.document.tones import ON_DARK, ON_EITHER, WORDS_ON_LIGHT, toned
from polycop.document.tree import is_space

#: In CSS pixels: the width of the printed text, of which a column takes a share.
TEXT_WIDTH = 605
#: In CSS pixels, where a width in em must become one.
EM = 16
#: A column with no width of its own gets at least this share, before all are scaled to fit.
_LEAST_SHARE = 0.1
#: Shares that add up to a little more than the whole, as 50% and 55% do, still mean one row.
_FULL_ROW = 1.15


def share_of(length: str) -> float:
    """A length of an `Image` or a `Figure`, as a share of the text's width. 0 if it is empty."""
    if length.endswith("%"):
        return float(length[:-1]) / 100
    return pixels_of(length) / TEXT_WIDTH if length else 0


def pixels_of(length: str) -> float:
    """For a length in px or em."""
    return float(length[:-2]) * (EM if length.endswith("em") else 1)


def row(columns: Sequence[Column]) -> Columns:
    """Those with no share divide what the others leave. Together they never pass the full width."""
    unset = sum(not one.share for one in columns)
    left = max((1 - sum(one.share for one in columns)) / (unset or 1), _LEAST_SHARE)
    shares = [one.share or left for one in columns]
    total = max(sum(shares), 1)
    fitted = zip(columns, shares, strict=True)
    return Columns(columns[0].place, (*(structs.replace(c, share=s / total) for c, s in fitted),))


def in_rows(nodes: Sequence[Node], count: int) -> list[Columns]:
    """A grid, `count` to a row. A `Column` among the nodes keeps its own share."""
    columns = [
        node if isinstance(node, Column) else Column(node.place, (node,), share=1 / count)
        for node in nodes
    ]
    return [row(columns[start : start + count]) for start in range(0, len(columns), count)]


def packed(columns: Sequence[Column]) -> list[Columns]:
    """A new row starts where a column's share no longer fits."""
    rows: list[list[Column]] = []
    for column in columns:
        if not rows or sum(one.share for one in rows[-1]) + column.share > _FULL_ROW:
            rows.append([])
        rows[-1].append(column)
    return [*map(row, rows)]


def apart(block: Node) -> list[Node]:
    """A paragraph of pictures alone gives a paragraph for each. Any other block stays whole."""
    shown = [node for node in block.children if not is_space(node)]
    if not isinstance(block, Paragraph) or not all(isinstance(node, Image) for node in shown):
        return [block]
    return [Paragraph(node.place, (node,)) for node in shown]


def untabbed(node: Node) -> Sequence[Node]:
    """For `rewrite`: each tab as its title in bold, then its blocks."""
    if not isinstance(node, Tabs):
        return (node,)
    return [block for tab in node.tabs for block in (_bold(tab), *tab.content)]


def _bold(tab: Tab) -> Node:
    return Paragraph(tab.place, (Strong(tab.place, tab.title.children),))


def stacked(node: Node) -> Sequence[Node]:
    """For `rewrite`: all layout as plain blocks, one under the other."""
    if isinstance(node, Columns):
        return [block for one in node.columns for block in _at_own_width(one).children]
    return node.children if isinstance(node, Division) else untabbed(node)


def _at_own_width(column: Column) -> Column:
    """A picture that filled a narrow column should not fill the page."""

    def scaled(node: Node) -> tuple[Node]:
        if isinstance(node, Image) and node.width.endswith("%"):
            percent = 100 * share_of(node.width) * max(column.share, 0.5)
            return (structs.replace(node, width=f"{percent:.3g}%"),)
        return (node,)

    return column.rewrite(scaled)


def colour_style(colour: str) -> str:
    """Our stylesheets choose between the variables. A notebook's or Moodle's theme is unknown."""
    either, light, dark = (toned(colour, tone) for tone in (ON_EITHER, WORDS_ON_LIGHT, ON_DARK))
    return f"color:{either};--light:{light};--dark:{dark}"
