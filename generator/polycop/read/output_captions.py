"""Put a cell's figures and tables under the captions and the label that its options give."""

from collections.abc import Sequence
from itertools import zip_longest

from polycop.diagnostics import mistake
from polycop.document.blocks import BlockKind, Registry
from polycop.document.nodes import (
    Body,
    Caption,
    Cell,
    CellCaption,
    Display,
    Figure,
    Frame,
    Node,
    Omitted,
    OutputImage,
    Paragraph,
    Plot,
    PrivateOutput,
    Table,
)

_SUBJECTS = {"fig": (Plot, OutputImage), "tbl": (Frame, Table)}
_ADVICE = {
    "fig": "draw one, or remove fig-cap and the label",
    "tbl": "end the cell with a data frame, or remove tbl-cap and the label",
}
#: Runs of output, each with the figure that holds it, if any.
_Parts = list[tuple[list[Node], Figure | None]]


def arranged(
    cell: Cell, whole: Sequence[Node], public: Sequence[Node], kinds: Registry
) -> list[Node]:
    """`whole` was computed with the private cells, and `public` without them.

    Both get the same figures, so that numbers and references hold in both editions.
    """
    figures = {
        prefix: _figures(cell, prefix, kinds[name], whole)
        for prefix, name in (("fig", "figure"), ("tbl", "table"))
    }
    if whole == public:
        return [node for run, figure in _in_order(whole, figures) for node in _held(run, figure)]
    ours, theirs = _in_order(whole, figures), _in_order(public, figures)
    loose = ([n for run, figure in parts if not figure for n in run] for parts in (ours, theirs))
    nodes = _either(cell, *loose)
    for run, figure in ours:
        if figure:
            absent: list[Node] = [Omitted(cell.place, "", "withheld")]
            instead = next((one for one, same in theirs if same is figure), absent)
            nodes += _held(_either(cell, run, instead), figure)
    return nodes


def _either(cell: Cell, whole: list[Node], public: list[Node]) -> list[Node]:
    if whole == public:
        return whole
    return [PrivateOutput(cell.place, (Body(cell.place, (*whole,)), Body(cell.place, (*public,))))]


def _held(run: list[Node], figure: Figure | None) -> list[Node]:
    return [figure.with_children([*run, *figure.children])] if figure else run


def _is_subject(node: Node, prefix: str) -> bool:
    """A figure that needs a browser keeps its caption, and so its number."""
    if isinstance(node, Display):
        return any(_is_subject(one, prefix) for one in node.children)
    is_live = prefix == "fig" and isinstance(node, Omitted) and node.reason == "interactive"
    return is_live or isinstance(node, _SUBJECTS[prefix])


def _figures(cell: Cell, prefix: str, kind: BlockKind, outputs: Sequence[Node]) -> list[Figure]:
    """Each holds only its caption. One alone is for all the subjects."""
    place, label = cell.place, cell.options.label
    label = label if label.startswith(f"{prefix}-") else ""
    captions = [one.children for one in cell.find(CellCaption) if one.option == f"{prefix}-cap"]
    if not cell.options.shows_output or not (captions or label):
        return []
    count = sum(_is_subject(node, prefix) for node in outputs)
    if not count:
        raise mistake(f"this cell shows no {kind.name}", place, _ADVICE[prefix])
    if len(captions) not in (0, 1, count):
        message = f"this cell has {len(captions)} captions, and shows {count} of them"
        raise mistake(message, place, f"give {prefix}-cap one text, or one for each {kind.name}")
    ids = [f"{label}-{rank + 1}" for rank in range(count)] if captions[1:] and label else [label]
    return [
        Figure(
            place,
            (Caption(place, words or (Paragraph(place),)),),
            kind=kind,
            id=identifier or "",
            marks=() if label else ("unnumbered",),
        )
        for words, identifier in zip_longest(captions, ids)
    ]


def _in_order(outputs: Sequence[Node], figures: dict[str, list[Figure]]) -> _Parts:
    parts: _Parts = []
    runs: dict[int, list[Node]] = {}
    counts = dict.fromkeys(figures, 0)
    for node in outputs:
        prefix = next((one for one in figures if figures[one] and _is_subject(node, one)), "")
        if not prefix:
            parts.append(([node], None))
            continue
        figure = figures[prefix][min(counts[prefix], len(figures[prefix]) - 1)]
        counts[prefix] += 1
        if id(figure) not in runs:
            parts.append((runs.setdefault(id(figure), []), figure))
        runs[id(figure)].append(node)
    return parts
