"""Printed text, HTML and code, whatever they hold."""

import ast

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from polycop.engines.python.html_tables import Markup
from polycop.engines.python.names import Names
from polycop.engines.python.terminal import rendered
from polycop.pipeline.cell_code import bare

quick = settings(derandomize=True, max_examples=300, deadline=None, database=None)


def mixed(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=14).map("".join)


@pytest.mark.parametrize(
    ("printed", "left"),
    [
        ("abc\rx", "xbc"),
        ("a\r\nb\n", "a\nb"),
        ("ab\b\bc", "c"),
        ("long\r\x1b[Kx", "x"),
        ("a\0", "a"),
    ],
)
def test_a_terminal(printed, left):
    assert rendered(printed)[0] == left


@quick
@given(mixed("a", "é ", "\n", "\r", "\b", "\x1b", "[", "m", "\x1b[31m", "\x1b[38;5;", "\x1b[2K"))
def test_no_control_character_is_left(printed):
    text, spans = rendered(printed)
    assert text.replace("\n", "").isprintable()
    assert all(0 <= span.start < span.end <= len(text) for span in spans)


@quick
@given(
    mixed(
        *[
            "<table>",
            "</table>",
            "<tr>",
            "<td>",
            "</td>",
            "<thead>",
            "<caption>",
            "</caption>",
            "x",
            "<",
        ]
    )
)
def test_any_html_can_be_read(html):
    markup = Markup(html)
    assert markup.text.count("x") <= html.count("x")
    assert not markup.tables() or "<table>" in html


def test_a_table_without_end_tags_keeps_its_cells():
    (table,) = Markup("<table><tr><th>a<th colspan=2>b<tr><td>1<td>2<td>3</table>").tables()
    assert [[one.text for one in row] for row in (*table.head, *table.body)] == [
        ["a", "b"],
        ["1", "2", "3"],
    ]


@quick
@given(mixed("x = 1", "\n", "\n", " # c", "'#'", '"""\n\n# s\n"""', "(", ")", "if x:\n ", "\\\n"))
def test_code_without_its_comments_means_the_same(code):
    (found,) = bare([code])
    try:
        tree = ast.parse(code)
    except SyntaxError:
        return
    other = ast.parse(found.code)
    assert ast.dump(other) == ast.dump(tree)
    lines = [found.offsets[node.lineno - 1] + 1 for node in other.body]
    assert lines == [node.lineno for node in tree.body]


@pytest.mark.parametrize(
    "code", ["!echo a # b", "%%writefile a.py\n# kept\n\nx = 1", "def f():\n    # c\n    1\nf??"]
)
def test_a_comment_that_may_be_shown_stays(code):
    assert bare([code])[0].code == code


@pytest.mark.parametrize(
    ("code", "read"),
    [
        ("x = x + y", "x y"),
        ("x = 1\nx + y", "y"),
        ("x += 1", "x"),
        ("for x in y: x", "y"),
        ("[x for x in y]\nx", "x y"),
        ("def f(a=b): return c", "b"),
        ("import numpy as np\nnp.x = d.query('a > @k')", "a d k"),
    ],
)
def test_what_a_cell_takes_from_earlier_ones(code, read):
    assert sorted(Names(code).read) == read.split()
