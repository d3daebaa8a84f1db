"""What all formats share in showing the output of a cell."""

import re
from collections.abc import Iterator, Mapping
from html import escape

from msgspec import structs

from polycop.document.nodes import Frame, Node, Omitted, Printed

_PHONE_COLUMNS = 35
#: A longer line is counted as several.
_ROW = re.compile(r".{1,120}\n?|\n")


def coloured(node: Printed) -> str:
    """Its text as HTML."""
    pieces, done = [], 0
    for span in node.colours:
        classes = " ".join(
            filter(None, [span.colour and f"ansi-{span.colour}", "bold" * span.is_bold])
        )
        words = escape(node.text[span.start : span.end])
        pieces += [escape(node.text[done : span.start]), f'<span class="{classes}">{words}</span>']
        done = span.end
    return "".join([*pieces, escape(node.text[done:])])


def printed_classes(node: Printed) -> str:
    tone = {"stderr": " output-aside", "warning": " output-aside", "error": " output-error"}
    # One line has no columns to keep in line, so it may wrap.
    is_long_line = len(node.text) > _PHONE_COLUMNS and "\n" not in node.text.strip()
    return "output" + tone.get(node.kind, "") + " output-line" * is_long_line


def abridged(node: Node, most: int, kept: int) -> Iterator[Node]:
    """Printed text of over `most` lines keeps `kept` of them, mostly from its start."""
    starts = [row.start() for row in _ROW.finditer(node.text)] if isinstance(node, Printed) else []
    if not isinstance(node, Printed) or len(starts) <= most:
        yield node
        return
    last = kept // 4
    yield _part(node, 0, starts[kept - last])
    yield Omitted(node.place, str(len(starts) - kept), "lines")
    yield _part(node, starts[-last], len(node.text))


def _part(node: Printed, start: int, end: int) -> Printed:
    colours = tuple(
        structs.replace(one, start=max(one.start, start) - start, end=min(one.end, end) - start)
        for one in node.colours
        if one.start < end and start < one.end
    )
    return structs.replace(node, text=node.text[start:end].removesuffix("\n"), colours=colours)


def omission(node: Omitted, words: Mapping[str, str]) -> str:
    """What readers are told in its place."""
    return words[f"output_{node.reason}"].replace("{subject}", node.text)


def shape_of(frame: Frame, words: Mapping[str, str]) -> str:
    """Empty for a frame that is shown whole."""
    if not frame.shape:
        return ""
    rows, columns = map(str, frame.shape)
    return words["output_shape"].replace("{rows}", rows).replace("{columns}", columns)
