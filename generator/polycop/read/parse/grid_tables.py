"""Pandoc's tables drawn with +, - and |, whose cells may be merged."""

import re
from itertools import takewhile

from markdown_it.rules_block import StateBlock

from polycop.read.parse.table_tokens import MAX_LINES, MAX_SPAN, TypedCell, push_table

_TOP = re.compile(r"(?:\+[-=:]{2,}+)++\+[ \t]*+$", re.MULTILINE)
#: The edge of one cell, with its two corners.
_EDGE = re.compile(r"(?=(\+[-=:]{2,}+\+))")
_ALIGNMENTS = {(True, True): "center", (True, False): "left", (False, True): "right"}


def grid_table(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    if not _TOP.match(line(start)) or state.is_code_block(start):
        return False
    typed = (line(number).rstrip() for number in range(start, min(end, start + MAX_LINES)))
    lines = _aligned([*takewhile(lambda one: one.startswith(("+", "|")), typed)])
    if len(lines) < 3 or not _TOP.match(lines[-1]) or not (rows := _cells(lines, start)):
        return False
    if not silent:
        push_table(state, rows, start, start + len(lines))
    return True


def _aligned(lines: list[str]) -> list[str]:
    """A computed value or a wide sign moves the bars. With no merged cell, they can be counted."""
    count = lines[0].count("+")
    split = [re.split(r"\+" if _TOP.match(one) else r"(?<!\\)\|", one) for one in lines]
    if any(len(parts) != count + 1 for parts in split):
        return lines
    widths = [max(map(len, column)) for column in zip(*split, strict=True)]
    return [
        "+".join(
            p[:1] + p[1:].rjust(w - 1, p[1:2] or "-") for p, w in zip(parts, widths, strict=True)
        )
        if _TOP.match(one)
        else "|".join(map(str.ljust, parts, widths))
        for one, parts in zip(lines, split, strict=True)
    ]


def _cells(lines: list[str], first: int) -> list[list[TypedCell]]:
    """Empty if the drawing is not a grid."""
    edges = [(y, found) for y, line in enumerate(lines) for found in _EDGE.finditer(line)]
    ys = sorted({y for y, _ in edges})
    xs = sorted({x for _, found in edges for x in (found.start(), found.end(1) - 1)})
    if len(xs) > MAX_SPAN or any(len(line) != xs[-1] + 1 for line in lines):
        return []
    header_end = next((y for y in ys[1:-1] if "==" in lines[y]), 0)
    rows: list[list[TypedCell]] = [[] for _ in ys[1:]]
    covered: set[tuple[int, int]] = set()
    for top, row in enumerate(rows):
        for left in range(len(xs) - 1):
            if (top, left) in covered:
                continue
            inside = lines[ys[top] + 1]
            right = next((n for n in range(left + 1, len(xs)) if inside[xs[n]] in "|+"), 0)
            across = slice(xs[left] + 1, xs[right])
            below = (n for n in range(top + 1, len(ys)) if _is_edge(lines[ys[n]][across]))
            if not right or not (bottom := next(below, 0)):
                return []
            covered |= {(y, x) for y in range(top, bottom) for x in range(left, right)}
            text = _markdown([line[across] for line in lines[ys[top] + 1 : ys[bottom]]])
            rule = lines[header_end][across] if right == left + 1 else ""
            alignment = _ALIGNMENTS.get((rule[:1] == ":", rule[-1:] == ":"), "")
            is_header, spans = ys[top] < header_end, (right - left, bottom - top)
            row.append(TypedCell(first + ys[top] + 1, text, is_header, alignment, *spans))
    return rows


def _is_edge(text: str) -> bool:
    return not text.strip("-=:+")


def _markdown(lines: list[str]) -> str:
    """A cell holds one run of words, so its paragraphs and items become lines."""
    text = "\n".join(line.strip() for line in lines).strip()
    if re.search(r"\n[-*] ", text):
        text = re.sub(r"(?m)^[-*] (?=\S)", "\n•\u00a0", text)
    return re.sub(r"\n\n+|\n(?=\d+[.)] )", r"\\\n", text.strip())
