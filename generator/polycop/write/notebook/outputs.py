"""The output of a cell, as a notebook stores it."""

import base64
from collections.abc import Iterable, Iterator
from typing import Any

from polycop.document.nodes import (
    Cell,
    Figure,
    Frame,
    Node,
    Omitted,
    OutputImage,
    Plot,
    Printed,
    PrivateOutput,
)
from polycop.write.notebook.markdown import PIXELS_PER_POINT, MarkdownWriter

Json = dict[str, Any]


def stored_outputs(cell: Cell, writer: MarkdownWriter) -> list[Json]:
    """Without the captions, which running the cell would erase."""
    return [_stored(node, writer) for node in _shown(cell.outputs)]


def _shown(nodes: Iterable[Node]) -> Iterator[Node]:
    for node in nodes:
        if isinstance(node, PrivateOutput):
            yield from _shown(node.children[0].children)
        elif isinstance(node, Figure):
            yield from _shown(node.subjects)
        elif not isinstance(node, Omitted):
            yield node


def _stored(node: Node, writer: MarkdownWriter) -> Json:
    match node:
        case Printed(kind="value"):
            return _display({"text/plain": node.text})
        case Printed():
            name = "stdout" if node.kind == "stdout" else "stderr"
            lines = (node.text + "\n").splitlines(keepends=True)
            return {"name": name, "output_type": "stream", "text": lines}
        case Frame():
            return _display({"text/html": writer.frame(node).strip()})
        case Plot():
            picture = writer.still(node)
            width = round(picture.pdf.width * PIXELS_PER_POINT)
            png = base64.b64encode(writer.pixels[picture.svg.encode()]).decode()
            data = {"image/png": png, "text/plain": writer.alt_of(node)}
            return _display(data, {"image/png": {"width": width}})
        case OutputImage():
            return _display({"text/html": writer.output_image(node).strip()})
    return _display({"text/markdown": writer.write(node).strip()})


def _display(data: Json, metadata: Json | None = None) -> Json:
    return {"data": data, "metadata": metadata or {}, "output_type": "display_data"}
