"""Pandoc's tables of dashes and its grids, as pipe tables, whose columns need not line up."""

import re
from collections.abc import Callable
from functools import partial
from itertools import groupby, pairwise

from polycop.importing.markdown.structure import CODE, Found, in_prose, masked

_GRID = re.compile(r"(?m)^([ \t]*)\+[-=:]{2}[-=:+]*[ \t]*(?:\n[ \t]*[|+].*){2,}")
_RULE = r"[ \t]*-{2,}(?: +-{2,})+[ \t]*"
_BORDER = r"[ \t]*-{3}[- ]*"
_LINE = r"\n(?![ \t]*-{3})[^\n]*\S[^\n]*"
_DASHED = re.compile(
    rf"(?:\A|(?<=\n\n))(?:{_BORDER}(?P<head>(?:{_LINE}){{1,5}})\n(?P<rule>{_RULE})"
    rf"(?P<rows>(?:\n?{_LINE})++)\n{_BORDER}"
    rf"|(?:(?P<header>[^\n|]*\S[^\n|]*)\n)?(?P<dashes>{_RULE})(?P<lines>(?:{_LINE})++)(?:\n{_BORDER})?)"
)
_PIPES = re.compile(
    r"(?m)^(.*\|.*)\n[ \t]*\|?[ \t]*:?-+:?[ \t]*[|+][-:|+ \t]*(?:\n.*\|.*)*(?P<after>\n(?=.*\S))?"
)


def with_pipe_tables(text: str, hold: Callable[[str], str]) -> str:
    """`hold` keeps a text from any change."""
    text = in_prose(_GRID, partial(_from_grid, hold), text) if "+-" in text else text
    text = in_prose(_DASHED, _from_dashes, text) if "- -" in text or "-  " in text else text
    return in_prose(_PIPES, _mended, text) if "|" in text else text


def pipe_table(header: list[str], rows: list[list[str]], margin: str = "") -> str:
    """Its cells hold Markdown on one line."""
    width = max(map(len, [header, *rows]))
    padded = [[*row, *[""] * (width - len(row))] for row in (header, ["--"] * width, *rows)]
    return "\n".join(f"{margin}| {' | '.join(map(_escaped, row))} |" for row in padded)


def _escaped(cell: str) -> str:
    return in_prose(rf"{CODE}+|(?<!\\)\|", lambda found: _with_bars_escaped(found[0]), cell)


def _with_bars_escaped(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", text)


def _cell(lines: list[str]) -> str:
    """Its paragraphs and its items stay on lines of their own."""
    text = "\n".join(line.strip() for line in lines).strip()
    text = re.sub(r"(?m)^[-*+] ", "• ", text)
    return " ".join(re.sub(r"(?:<br ?/?>|\\)?(?:\n\n+|\n(?=•))|\\\n", "<br>", text).split())


def _from_grid(hold: Callable[[str], str], found: Found) -> str:
    lines = [line.strip() for line in found[0].split("\n")]
    edges = [at for at, sign in enumerate(lines[0]) if sign == "+"]
    header: list[str] = []
    rows: list[list[str]] = []
    for is_border, group in groupby(lines, lambda line: line.startswith("+")):
        held = [*group]
        if is_border:
            if "=" in held[0] and len(rows) == 1 and not header:
                header = rows.pop()
            continue
        cut = [_cut(line, edges) for line in held]
        if any(len(cells) != len(edges) - 1 for cells in cut):
            return hold(found[0])  # It has merged cells, which a lesson reads in this form.
        rows.append([_cell([*column]) for column in zip(*cut, strict=True)])
    return pipe_table(header, rows, found[1])


def _cut(line: str, edges: list[int]) -> list[str]:
    if not all(line[at : at + 1] == "|" for at in edges):
        edges = [bar.start() for bar in re.finditer(r"(?<!\\)\|", masked(line))]
    return [line[start + 1 : end] for start, end in pairwise(edges)]


def _from_dashes(found: Found) -> str:
    starts = [run.start() for run in re.finditer("-+", found["rule"] or found["dashes"])]

    def row(text: str) -> list[str]:
        lines = text.expandtabs(4).split("\n")
        spans = pairwise([0, *starts[1:], None])
        return [_cell([line[start:end] for line in lines]) for start, end in spans]

    texts = found["rows"].split("\n\n") if found["rows"] else found["lines"].strip("\n").split("\n")
    header = found["head"] or found["header"]
    return pipe_table(row(header) if header else [], [*map(row, texts)])


def _mended(found: Found) -> str:
    """Pandoc allows a bar in code, a + in the rule, and text right under the table."""
    first, rule, *rows = found[0].split("\n")
    lines = [
        in_prose(f"{CODE}+", lambda code: _with_bars_escaped(code[0]), line)
        for line in (first, rule.replace("+", "|"), *rows)
    ]
    return "\n".join(lines) + found["after"]
