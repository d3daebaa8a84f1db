"""What is read of a cell and of its output, with nothing run."""

import random
from html import escape

import pytest

from polycop.diagnostics import Diagnostics, Mistake, Place
from polycop.document.blocks import BUILT_IN
from polycop.document.cells import CellOptions, Colouring, FrameCell
from polycop.document.nodes import Cell, Frame, Link, Omitted, Printed, Raw
from polycop.document.tree import plain_text
from polycop.read.code_shape import code_shape
from polycop.read.expansion import Expansion
from polycop.read.load.front_matter import read_front_matter
from polycop.read.output_frames import frame
from polycop.read.output_html import html_nodes
from polycop.read.parse.document import parse
from polycop.write import frames, outputs

PLACE = Place("en.md")


def parsed(text, execute=None):
    found, lines = Diagnostics(), range(1, text.count("\n") + 2)
    expansion = Expansion(text, tuple(Place("en.md", line) for line in lines))
    return parse(expansion, BUILT_IN, found, execute).child(Cell), found.errors


@pytest.mark.parametrize(
    ("fence", "options", "expected"),
    [
        ("{python}", "#| echo: false\n# | output: asis", {"echo": False, "output": "asis"}),
        ("{python}", "\n#|eval: False\n#| fig-align: left\n", {"eval": False}),
        ("{python a, echo=FALSE, fig.width=4}", "", {"label": "a", "echo": False, "width": "4in"}),
        ("{python}", "#| fig-alt:\n#|   - no\n#|   - 1.10", {"fig_alt": ("no", "1.10")}),
        ("{python}", "#| fig-alt: >\n#|   A long\n#|   text", {"fig_alt": ("A long text",)}),
    ],
)
def test_options(fence, options, expected):
    cell, problems = parsed(f"```{fence}\n{options}\nx = 1\n#| echo: true\n```")
    assert (problems, cell.options) == ([], CellOptions(**expected))
    assert cell.source.text == "x = 1\n#| echo: true"
    assert cell.source.place.line == 3 + options.count("\n")


@pytest.mark.parametrize(
    ("option", "words"),
    [
        ("ecko: false", "did you mean 'echo'"),
        ("echo: flase", "cannot be 'flase'"),
        ("label: b", "given twice"),
        ("fig-cap: Prices: a look", "single quotes"),
        ("fig-cap: Step #2", "would cut"),
        ('fig-cap: "$\\beta$"', "is an escape"),
        ("tags: [solution]", "hides nothing"),
        ("out-width: 1px;color:red", "cannot be"),
    ],
)
def test_a_wrong_option_is_named_at_its_line(option, words):
    _, (problem,) = parsed(f"```{{python}}\n#| label: a\n#| {option}\nx = 1\n```")
    assert problem.place.line == 3
    assert words in problem.message + problem.hint


def test_the_front_matter_gives_defaults():
    front = "---\ntitle: A\nexecute:\n  echo: no\n  freeze: auto\n  warning: false\n"
    front += "format:\n  html:\n    toc: true\n    code-fold: true\n---\n"
    cell, _ = parsed("```{python}\n#| warning: true\n1\n```", read_front_matter(front, "a").execute)
    assert cell.options == CellOptions(echo=False, code_fold="true")
    with pytest.raises(Mistake) as raised:
        read_front_matter(front.replace("warning", "warnin"), "a")
    assert raised.value.problems[0].place.line == 6


def test_no_options_give_a_traceback():
    chance = random.Random(0)
    pieces = [*"[]{}:,-'\"#&*!|> ", "\n#| ", "echo", "fig-cap", "fig-subcap", "label", ": ", "true"]
    for _ in range(1500):
        options = "".join(chance.choices(pieces, k=chance.randint(1, 8)))
        cell, problems = parsed(f"```{{python}}\n#| {options}\nx = 1\n```")
        assert cell or all(1 <= one.place.line <= 3 + options.count("\n") for one in problems)


def test_html_keeps_its_words_and_no_markup_of_its_own():
    html = (
        "<style>p{color:red}</style></div><h1 onclick='x()'>Big</h1><script>x()</script>"
        "<p hidden>no</p><a href='javascript:x()'>one</a> <a href='https://a.org'>two</a>"
        "<ul><li>a &lt;b&gt;</ul><iframe src='https://a.org/v'></iframe>"
    )
    nodes = html_nodes(html, PLACE)
    assert [plain_text(node) for node in nodes] == ["Big", "one two", "a <b>", "https://a.org/v"]
    links = [link.href for node in nodes for link in node.find(Link)]
    assert links == ["https://a.org", "https://a.org/v"]
    assert not any(raw for node in nodes for raw in node.find(Raw))
    assert html_nodes("<div></div><script>draw()</script>", PLACE) == [
        Omitted(PLACE, "", "interactive")
    ]
    assert plain_text(html_nodes("<div>" * 2000 + "deep", PLACE)[0]) == "deep"


def test_a_frame_cut_between_columns_keeps_every_value_under_its_headings():
    chance = random.Random(0)
    for _ in range(60):
        spans = [chance.randint(1, 5) for _ in range(chance.randint(1, 8))]
        groups = [f"g{rank}" for rank, span in enumerate(spans) for _ in range(span)]
        values = [f"{rank}:" + "9" * chance.randint(0, 60) for rank in range(len(groups))]
        head = [(FrameCell(f"g{rank}", True), 1, span) for rank, span in enumerate(spans)]
        row = [(FrameCell("i", True), 1, 1), *((FrameCell(one), 1, 1) for one in values)]
        (whole,) = frame(PLACE, [[(FrameCell(), 1, 1), *head]], [row])
        seen = []
        for part in frames.narrowed(whole, 54):
            assert sum(frames.column_widths(part)) <= 54
            assert part.body[0][0].text == "i"
            heading = ""
            for above, cell in zip(part.head[0][1:], part.body[0][1:], strict=True):
                seen.append((heading := above.text or heading, cell.text))
        assert seen == list(zip(groups, values, strict=True))


def test_a_frame_aligns_numbers_and_escapes_words():
    rows = [(FrameCell("<b>"), FrameCell(number)) for number in ("-1.5e-03", "NaN", "12%")]
    html = frames.table_html(Frame(PLACE, (), (*rows,)), escape)
    assert html.count("<td>&lt;b&gt;</td>") == html.count('<td class="right">') == 3


def test_long_output_keeps_its_ends_and_counts_the_rest():
    text = "\n".join(map(str, range(500)))
    printed = Printed(PLACE, text, colours=(Colouring(len(text) - 3, len(text), "red", False),))
    start, note, end = outputs.abridged(printed, 100, 50)
    assert start.text.split() + end.text.split() == [*map(str, (*range(38), *range(488, 500)))]
    assert note.text == "450"
    assert outputs.coloured(end).endswith('\n<span class="ansi-red">499</span>')


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("f('a')  # one", '# un\nf("l\'a")', True),
        ("print(f'Mean {x:.2f}')", "print(f'Moyenne : {x:.2f} €')", True),
        ("f(a,\n  b)\n%time g()", "f(a, b)\n\n%time g()", True),
        ("print(f'{x}')", "print(f'{y}')", False),
        ("x = 1.5", "x = 1,5", False),
        ("if a:\n    b()\n    c()", "if a:\n    b()\nc()", False),
    ],
)
def test_only_comments_strings_and_layout_may_differ(first, second, is_same):
    assert (code_shape(first) == code_shape(second)) is is_same
