"""Tables with merged cells, and lettered lists."""

import random

import pytest

from polycop.document.grid import column_count, header_count, placed_cells, with_columns
from polycop.document.nodes import Code, Figure, InlineMath, List, RawBlock, Strong, Table
from polycop.document.tree import plain_text
from tests.generator.reading import fault, found, read, text, tree


def cells(table):
    placed = placed_cells(table)
    return [(plain_text(cell), y, x, cell.rowspan, cell.colspan) for y, x, cell in placed]


def test_html_gives_a_table_with_maths_and_markdown(project):
    body = """
    <center>
    <table border="1">
      <caption>Errors of $f$.</caption>
      <tr><td rowspan="2"></td><th colspan="2">Is $a<b$ &amp; $c &gt; d$?</th></tr>
      <tr><th>**yes**</th><th>no</th></tr>

      <tr align="right"><th>Seen</th><td>{{ 1.5 }}<td><p>x</p><p>y</p>
    </table>
    </center>
    """
    (figure,) = found(parsed := tree(project, body, language="fr"), Figure)
    (table,) = found(figure, Table)
    assert [one.tex for one in found(table, InlineMath)] == ["a<b", "c > d"]
    assert (header_count(table), column_count(table), len(found(parsed, Strong))) == (2, 3, 1)
    assert cells(table)[2:] == [
        *(("yes", 1, 1, 1, 1), ("no", 1, 2, 1, 1)),
        *(("Seen", 2, 0, 1, 1), ("1,5", 2, 1, 1, 1), ("x y", 2, 2, 1, 1)),
    ]
    assert table.rows[2].cells[1].alignment == "right"
    assert plain_text(figure.caption) == "Errors of f."


@pytest.mark.parametrize(
    "row",
    [
        '<th style="background:pink">a</th>',
        "<th><ul><li>a</li></ul></th>",
        "<th><table><tr><td>a</td></tr></table></th>",
        "<td>only a box</td>",
    ],
)
def test_what_a_table_of_the_document_cannot_hold_stays_html(project, row):
    assert found(tree(project, f"<table><tr>{row}</tr></table>"), RawBlock)


def test_mistakes_in_an_html_table_are_at_their_line(project):
    row = "<table>\n<tr><th>a</th></tr>\n<tr>{}</tr>\n</table>"
    assert fault(project, row.format("<td>@fig-no</td>")).startswith("6: nothing has the id")
    assert "loses its 'bgcolor: red'" in fault(project, row.format('<td bgcolor="red">$x$</td>'))
    assert "hides nothing" in fault(project, row.format('<td class="solution">42</td>'))
    assert "SECRET" not in text(project, row.format("<td>b <!-- SECRET --></td>"))


def test_a_grid_takes_computed_values_and_alignment(project):
    body = """
    +---+-----------+
    | a | b         |
    +==:+:=========:+
    | 1 | {{ 2.5 }} |
    +---+-----------+
    """
    (table,) = found(tree(project, body), Table)
    assert [(plain_text(c), c.alignment) for c in table.rows[1].cells] == [
        ("1", "right"),
        ("2.5", "center"),
    ]
    assert header_count(table) == 1


def tiling(draw, rows=4, columns=4):
    """Cells that cover a grid: each as its text, row, column, height and width."""
    free, made = {(y, x) for y in range(rows) for x in range(columns)}, []
    while free:
        y, x = min(free)
        down, across = draw.choice([(1, 1), (1, 1), (1, 2), (2, 1), (2, 2)])
        taken = {(y + dy, x + dx) for dy in range(down) for dx in range(across)}
        if taken <= free:
            free -= taken
            made.append((f"c{len(made)}", y, x, down, across))
    return made


def drawn(made):
    lines = [[" "] * 25 for _ in range(9)]
    for name, y, x, down, across in made:
        top, bottom, left, right = 2 * y, 2 * (y + down), 6 * x, 6 * (x + across)
        for row in range(top + 1, bottom):
            lines[row][left] = lines[row][right] = "|"
        for row in (top, bottom):
            lines[row][left:right] = "-" * (right - left)
        lines[top + 1][left + 2 : left + 2 + len(name)] = name
    for _, y, x, down, across in made:
        for row in (2 * y, 2 * (y + down)):
            lines[row][6 * x] = lines[row][6 * (x + across)] = "+"
    return "\n".join(map("".join, lines))


def in_html(made):
    cell = '<td rowspan="{3}" colspan="{4}">{0}</td>'
    rows = ("".join(cell.format(*one) for one in made if one[1] == y) for y in range(4))
    return "<table><tr>" + "</tr>\n<tr>".join(rows) + "</tr></table>"


def test_any_tiling_is_read_back_and_can_be_cut(project):
    draw = random.Random(0)
    tilings = [tiling(draw) for _ in range(60)]
    # A drawing cannot show a line that no cell starts at.
    tilings = [t for t in tilings if all(len({one[n] for one in t}) == 4 for n in (1, 2))]
    assert len(tilings) > 30
    for typed in (drawn, in_html):
        tables = found(tree(project, "\n\n".join(map(typed, tilings))), Table)
        assert [*map(cells, tables)] == tilings
    for table in tables:
        part = with_columns(table, [0, 2, 3])
        assert sum(down * across for *_, down, across in cells(part)) == 12
        assert column_count(part) == 3


def outline(node):
    """Each list as its style, its start and its items, with the lists inside them."""
    if not isinstance(node, List):
        return [part for child in node.children for part in outline(child)]
    items = ("".join([plain_text(one.children[0]), *outline(one)]) for one in node.items)
    return [f"[{node.marker[6:7] or '#'}{node.start} {' '.join(items)}]"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a) p\n\n$$ x $$\n\nb) q\n\nWords.\n\nc) r", "[a1 p][a2 q][a3 r]"),
        ("(a) p\n$$ x $$\n(b) q", "[a1 p][a2 q]"),
        ("a) p\n\n::: solution\na) s\nb) t\n:::\n\nb) q", "[a1 p][a1 s t][a2 q]"),
        ("1. p\n   a) q\n      i) r\n      ii) s\n   b) t\n2. u", "[#1 p[a1 q[r1 r s] t] u]"),
        ("1) p\na) q\nb) r\n2) s\na) t\nb) u", "[#1 p[a1 q r] s[a1 t u]]"),
        ("a) p\n  i) q\n  ii) r\nb) s", "[a1 p[r1 q r] s]"),
        ("а) p\n\n$$ x $$\n\nб) q", "[c1 p][c2 q]"),
        ("a) p\nb) q\n\na) r\nb) s", "[a1 p q][a1 r s]"),
        ("a) p\n\n## Next\n\nb) q", ""),
        ("::: note\na) p\n:::\n\nb) q", ""),
    ],
)
def test_lettered_lists(project, body, expected):
    assert "".join(outline(read(project, body)[0])) == expected


def test_a_list_may_start_on_its_parents_line(project):
    outer, inner = found(tree(project, "1. a) p\n   b) q\n2. r"), List)
    assert [(one.marker, len(one.items)) for one in (outer, inner)] == [("", 2), ("lower-alpha", 2)]


def test_code_between_items_is_left_as_typed(project):
    parsed = tree(project, "a) p\n\n```\nb) code\n```\n\nb) q")
    assert found(parsed, Code)[0].text == "b) code\n"
    assert "".join(outline(parsed)) == "[a1 p][a2 q]"
