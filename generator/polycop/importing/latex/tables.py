"""A `tabular`, with its merged cells and its header."""

import re
from collections.abc import Mapping

from polycop.importing.latex.definitions import Macro
from polycop.importing.latex.lists import Fill
from polycop.importing.latex.tokens import PARAGRAPH, Stream, name_of, split
from polycop.importing.tree.elements import Element

MAX_SPAN = 200
#: Lines across the table, each with the number of its arguments.
_RULES = {
    **dict.fromkeys((r"\hline", r"\toprule", r"\midrule", r"\bottomrule", r"\hdashline"), 0),
    **dict.fromkeys(
        (r"\addlinespace", r"\endhead", r"\endfirsthead", r"\endfoot", r"\endlastfoot"), 0
    ),
    **dict.fromkeys((r"\cmidrule", r"\hhline", r"\Xhline"), 1),
    r"\specialrule": 3,
}
#: Left by `\cellcolor`. Below the first row, a colour usually says something.
_SHADED = r"\@shaded"
_MAX_HEADER = 3
_MAX_LETTERS = 10_000
_ROW_ENDS = (r"\\", r"\tabularnewline")
_SIDES = {"c": "c", "C": "c", "r": "r", "R": "r", "S": "r"}


def table(body: Stream, fill: Fill) -> Element:
    body.option()
    columns = _columns(body)
    result, captions, ruled = Element("table"), [], []
    #: For each column, in how many more rows a cell from above covers it.
    covered: dict[int, int] = {}
    for _, tokens in split(body.rest(), _ROW_ENDS):
        line = Stream([one for one in tokens if one != _SHADED])
        if _SHADED in tokens and result.children:
            result.problem = "this table's cells lose their colours: mark them in another way"
        _skip_spacing(line)
        if _skip_rules(line) and result.children:
            ruled.append(len(result.children))
        if line.peek() == r"\caption":
            captions.append(fill(Element("group"), line.rest()))
        elif name_of(cells := line.rest()):
            result.children.append(_row(cells, columns, covered, fill))
    count = len(result.children)
    header = ruled[0] if ruled and ruled[0] <= _MAX_HEADER and ruled[0] < count else 0
    for rank, row in enumerate(result.children):
        row.is_header = rank < header
        for cell in row.children:
            cell.rows = min(cell.rows, count - rank)
            header = max(header, rank + cell.rows) if row.is_header else header
    return Element("group", [result, *captions])


def _skip_rules(line: Stream) -> bool:
    is_ruled = False
    while (token := line.peek()) in (*_RULES, PARAGRAPH):
        line.take(token)
        if token != PARAGRAPH:
            is_ruled = is_ruled or token not in (r"\cmidrule", r"\addlinespace")
            if line.ahead() == "[":
                line.option()
            if _RULES[token]:
                line.option("(", ")")
            for _ in range(_RULES[token]):
                line.argument()
    return is_ruled


def _row(tokens: list[str], columns: list[str], covered: dict[int, int], fill: Fill) -> Element:
    row, column = Element("row"), 0
    above = {one for one, left in covered.items() if left}
    covered.update({one: covered[one] - 1 for one in above})
    for _, content in split(tokens, ["&"]):
        stream = Stream(content)
        cell = Element("cell", kind=columns[column] if column < len(columns) else "")
        if stream.take(r"\multicolumn"):
            cell.columns, cell.kind = _span(stream.name()), [*_columns(stream), ""][0]
            stream.push(stream.argument())
        if stream.take(r"\multirow"):
            _, cell.rows, _ = stream.option(), _span(stream.name()), stream.option()
            _, _, words = stream.argument(), stream.option(), stream.argument()
            stream.push(words)
            covered.update(dict.fromkeys(range(column, column + cell.columns), cell.rows - 1))
        content = stream.rest()
        if column not in above or name_of(content).strip("{}~ "):
            row.children.append(fill(cell, content))
        column += cell.columns
    return row


def _span(typed: str) -> int:
    return min(max(int(typed), 1), MAX_SPAN) if re.fullmatch(r"\d{1,4}", typed) else 1


def _columns(body: Stream) -> list[str]:
    return [side for side, _ in _specified(body.argument(), {})]


def _specified(specification: list[str], macros: Mapping[str, Macro]) -> list[tuple[str, bool]]:
    """The alignment of each column of `|l|*{2}{>{$}c<{$}}`, and whether it holds formulas."""
    letters, columns, is_math = Stream(specification), list[tuple[str, bool]](), False
    for _ in range(_MAX_LETTERS):
        if not letters or len(columns) == MAX_SPAN or len(letters) > _MAX_LETTERS:
            break
        letter = letters.pop()
        if own := macros.get(f"column {letter}"):
            letters.push(own.filled(own.arguments(letters)))
        elif letter == "*":
            count = _span(letters.name())
            letters.push(letters.argument() * count)
        elif letter == ">":
            is_math = bool({"$", r"\("}.intersection(letters.argument())) or is_math
        elif letter in ("{", "["):
            letters.until("}" if letter == "{" else "]")
        elif letter.isalpha():
            columns.append((_SIDES.get(letter, ""), is_math))
            is_math = False
    return columns


def plain_columns(stream: Stream, macros: Mapping[str, Macro]) -> list[str]:
    """A table that has just begun, with a letter for each column and dollars in each cell."""
    stream.option()
    columns = _specified(stream.argument(), macros)
    tokens = ["{", *(side or "l" for side, _ in columns), "}"]
    if not any(is_math for _, is_math in columns):
        return tokens
    for ending, row in split(stream.environment("tabular"), _ROW_ENDS):
        line, column = Stream(row), 0
        _skip_spacing(line)
        tokens += [ending] * bool(ending) + [r"\hline", " "] * _skip_rules(line)
        for separator, content in split(line.rest(), ["&"]):
            cell = Stream(content)
            is_merged = cell.take(r"\multicolumn")
            is_math = not is_merged and column < len(columns) and columns[column][1]
            dollar = ["$"] * bool(is_math and name_of(content))
            tokens += [separator] * bool(separator) + dollar + content + dollar
            column += _span(cell.name()) if is_merged else 1
    return [*tokens, r"\end", *"{tabular}"]


def _skip_spacing(line: Stream) -> None:
    line.take("*")
    if line.ahead() == "[":
        line.option()
