"""Put a cell's figures and tables under the captions and the label that its options give."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from msgspec import structs

from polycop.diagnostics import mistake
from polycop.document.blocks import BlockKind, Registry
from polycop.document.layout import in_rows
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
    Plot,
    PrivateOutput,
    Table,
)

_SUBJECTS = {"fig": (Plot, OutputImage), "tbl": (Frame, Table)}
_IN_COLUMNS = (Plot, OutputImage, Frame, Figure)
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
    ours, theirs = _in_order(whole, figures), _in_order(public, figures)
    nodes: list[Node] = []
    if whole != public:
        loose = ([n for run, held in parts if not held for n in run] for parts in (ours, theirs))
        nodes += _either(cell, *loose)
    for run, figure in ours:
        if figure:
            instead = next((one for one, same in theirs if same is figure), [])
            subjects = _subjects(cell, figure, run, instead)
            nodes.append(figure.with_children([*subjects, *figure.children]))
        elif whole == public:
            nodes += run
    return _in_columns(cell, nodes)


def _either(cell: Cell, whole: list[Node], public: list[Node]) -> list[Node]:
    if whole == public:
        return whole
    return [PrivateOutput(cell.place, (Body(cell.place, (*whole,)), Body(cell.place, (*public,))))]


def _subjects(cell: Cell, figure: Figure, whole: list[Node], public: list[Node]) -> list[Node]:
    """With subcaptions, each is a part of the figure."""
    place, prefix = cell.place, "fig" if figure.kind.like == "figure" else "tbl"
    absent: list[Node] = [Omitted(place, "", "withheld")]
    captions = _captions(cell, f"{prefix}-subcap")
    if not captions:
        return _in_columns(cell, _either(cell, whole, public or absent))
    if len(captions) == 1 and not captions[0][0].children:
        captions *= len(whole)
    _check_count(cell, f"{prefix}-subcap", len(captions), len(whole))
    parts: list[Node] = [
        structs.replace(
            figure,
            children=(
                *_either(cell, [one], public[rank : rank + 1] or absent),
                Caption(place, words),
            ),
            id=figure.id and f"{figure.id}-{rank + 1}",
        )
        for rank, (one, words) in enumerate(zip(whole, captions, strict=True))
    ]
    return _in_columns(cell, parts)


def _in_columns(cell: Cell, nodes: list[Node]) -> list[Node]:
    placed: list[Node] = []
    count = cell.options.columns
    for fits, group in groupby(nodes, lambda node: isinstance(node, _IN_COLUMNS)):
        run = [*group]
        placed += in_rows(run, count) if fits and count > 1 and run[1:] else run
    return placed


def _captions(cell: Cell, option: str) -> list[tuple[Node, ...]]:
    return [one.children for one in cell.find(CellCaption) if one.option == option]


def _check_count(cell: Cell, option: str, captions: int, shown: int) -> None:
    if captions != shown:
        noun = "figure" if option.startswith("fig") else "table"
        message = f"{option} has {captions} texts, and this cell shows {shown} {noun}"
        raise mistake(message + "s" * (shown > 1), cell.place, f"give one for each {noun}")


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
    captions = _captions(cell, f"{prefix}-cap")
    if not cell.options.shows_output or not (
        captions or label or _captions(cell, f"{prefix}-subcap")
    ):
        return []
    count = sum(_is_subject(node, prefix) for node in outputs)
    if not count:
        raise mistake(f"this cell shows no {kind.name}", place, _ADVICE[prefix])
    if captions[1:]:
        _check_count(cell, f"{prefix}-cap", len(captions), count)
    ids = [f"{label}-{rank + 1}" for rank in range(count)] if captions[1:] and label else [label]
    return [
        Figure(
            place,
            (Caption(place, words or ()),),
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
