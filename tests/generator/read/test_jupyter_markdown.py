"""The Markdown of a notebook reads as it does in Jupyter."""

import base64
import io
import json
import random
import re
from html.parser import HTMLParser

import pytest
from PIL import Image as Pixels

from polycop.diagnostics import Mistake
from polycop.document.nodes import (
    Block,
    Code,
    Equation,
    Heading,
    Link,
    List,
    Math,
    RawInline,
    Table,
)
from polycop.document.tree import plain_text
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from tests.generator.ipynb import code, markdown, raw, save
from tests.generator.reading import found


def read(project, *cells, warned=()):
    save(project, "# Title", *cells)
    context = OutputContext(project.session())
    body = documents.linked(context, context.course.lessons["one"], "en", "site").body
    assert context.diagnostics.errors == []
    assert warned is None or [one.message for one in project.warnings] == [*warned]
    return body


def words(project, *cells, **options):
    return " ".join(plain_text(read(project, *cells, **options)).split())


def built(project, *cells, formats=()):
    save(project, "# Title", *cells)
    project.build(*formats)
    return project.page()


def png():
    Pixels.new("RGB", (40, 30), "teal").save(file := io.BytesIO(), "PNG")
    return file.getvalue()


@pytest.mark.parametrize(
    "typed",
    [
        "Templates write {{ name }}, {% if x %} and {{ 1 + 1 }}.",
        "A set {{1, 2}}, a lone {{ and {% and }}.",
        "Use @property, or ask @ada or [@bob].",
        "In R, pkg:::hidden is private.",
        "::: is an operator of R.",
        "It costs $5 or $10, and 3 $ or 4 $ elsewhere.",
        "Only $ here.",
        "Replace <name> and List<int>, if a<b and c>d.",
        "The class [^0-9] and x^[2].",
    ],
)
def test_signs_of_a_lesson_are_plain_text(project, typed):
    assert words(project, typed) == typed


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        ("Let $ x + 1 $ be.", ["x + 1"]),
        ("So $a $ and $ b$.", ["a", "b"]),
        (r"Old \\(x_1\\) and \\[y\\]", ["x_1", "y"]),
        ("Sum $a\n+ b\n- c$ up.", ["a + b - c"]),
        ("So $$a\n- b\n=\nc$$ holds.", ["a - b =\nc"]),
        ("> $$a\n> + b$$", ["a + b"]),
        ("$50%$ of it", [r"50\%"]),
        ("$$a % a remark\n$$", ["a"]),
        (r"$10^{{-3}}$ and $\frac{{ a }}{2}$", ["10^{{-3}}", r"\frac{{ a }}{2}"]),
        (r"$\text{a_b} + z_\rm{e}$", [r"\text{a\_b} + z_\mathrm{e}"]),
        (r"$2 \times `Lag1`$", [r"2 \times \texttt{Lag1}"]),
        ("**See $$y$$**", [r"\displaystyle y"]),
        ("## On $$y$$", [r"\displaystyle y"]),
        ('<div class="alert">\n  Let $x$ be <b>$y$</b>.\n</div>', ["x", "y"]),
        ("<center>$$x$$</center>", ["x"]),
        ("`$a$` and\n\n    $ ls\n    $ pwd", []),
    ],
)
def test_formulas_are_those_that_jupyter_finds(project, typed, tex):
    assert [node.tex for node in found(read(project, typed), Math)] == tex


def test_macros_hold_for_later_cells_even_from_a_hidden_element(project):
    hidden = r'<div style="display:none">SECRET $\newcommand{\R}{\mathbb{R}}$</div>'
    body = read(project, hidden, r"$$x \in \R$$")
    assert [node.tex for node in found(body, Equation)] == [r"x \in \mathbb{R}"]
    assert "SECRET" not in repr(body)


def test_what_a_cell_leaves_open_ends_with_it(project):
    body = read(project, "```python\nx = 1", "A <!-- SECRET", "## Next", "- a", "- b")
    assert [node.text for node in found(body, Code)] == ["x = 1\n"]
    assert [plain_text(node) for node in found(body, Heading)] == ["Next"]
    assert len(found(body, List)) == 2
    assert "SECRET" not in repr(body)


def test_each_cell_defines_its_own_links(project):
    cells = [f"See [it][1] and [1].\n\n[1]: https://{name}.example/" for name in "ab"]
    hosts = [node.href[8] for node in found(read(project, *cells), Link)]
    assert hosts == ["a", "a", "b", "b"]


def test_cells_may_repeat_footnotes_labels_and_anchors(project):
    cell = r'<a id="intro"></a> Go[^1] $$a \label{one}$$' + "\n\n## Intro\n\n[^1]: Note "
    page = built(project, cell + "A.", cell + "B.", r"See \eqref{one}.", formats=("html", "pdf"))
    assert page.index("Note A.") < page.index("Note B.")
    assert page.count('id="intro"') == page.count('id="one"') == 1
    assert project.warnings == []


def test_old_html_reaches_paper_and_what_spoils_it_is_a_warning(project):
    fine = '<center><font color="darkgreen" size=4><b>Green $x$</b></center>'
    box = '<div class="alert alert-info" style="background:#eef">\n<b>Tip:</b> *boxed*\n</div>'
    page = built(project, fine, box, formats=("html", "pdf"))
    assert project.warnings == []
    assert "<em>boxed</em>" in page
    built(project, '<p style="font-size:900px">Odd</p>', formats=("html", "pdf"))
    assert "runs off" in project.warnings[0].message
    assert "O" in project.pdf_text("en/one.pdf")


def test_jupyter_books_formulas_figures_and_folds(project):
    project.write("content/01-one/a.png", png())
    figure = "```{figure} a.png\n:alt: A square\n\nIts caption\n```"
    page = built(project, "```{math}\nx^2\n```", figure, ":::{hint}\n:class: dropdown\nLook\n:::")
    assert all(part in page for part in ("<math", 'alt="A square"', "Its caption", "<details"))
    assert project.warnings == []


def test_a_fence_in_markdown_is_shown_and_not_run(project):
    (shown,) = found(read(project, "```{python}\n1 / 0\n```"), Code)
    assert (shown.text, shown.language) == ("1 / 0\n", "python")


def test_jupyter_books_boxes_and_our_blocks_are_blocks(project):
    cells = ["```{note}\nA\n```", ":::{admonition} Look\n:class: x\nB\n:::", "::: key", "C", ":::"]
    blocks = found(read(project, *cells), Block)
    assert [block.kind.name for block in blocks] == ["note", "note", "key"]
    assert plain_text(blocks[1].title) == "Look"
    assert [plain_text(block.content[0]) for block in blocks] == ["A", "B", "C"]


def test_jinja_runs_once_the_notebook_plainly_uses_it(project):
    cells = ['{% set r = run("demo.line") %}', "It is {{ r.r2 | num(1) }}, or ${{ r.k }}$."]
    body = read(project, *cells)
    assert plain_text(body).startswith("It is 0.9, or ")
    assert "12" in found(body, Math)[0].tex


def test_a_value_needs_no_spaces_in_its_braces(project):
    typed = "{{cells.n}}, {{cells.n }}, {{(1/3)|num(2)}} and {{other}}"
    assert words(project, code("n = 6 * 7"), typed).endswith("42, 42, 0.33 and {{other}}")
    save(project, code("n = 6 * 7"), "$n = {{cells.n}}$")
    assert "needs its two spaces" in project.problems()[0].hint


def test_sections_follow_the_order_of_headings_whatever_their_levels(project):
    body = read(project, "#First", "#### Deep", "Second\n======", "<h3>Third</h3>")
    headings = [(one.number, plain_text(one)) for one in found(body, Heading)]
    assert headings == [("1.1", "First"), ("1.1.1", "Deep"), ("1.2", "Second"), ("1.2.1", "Third")]


def test_the_title_takes_its_box_with_it(project):
    save(project, '<div style="background:red">\n<center><h1>Title</h1></center>\n</div>')
    project.build()
    assert "background:red" not in project.page()


def test_a_box_stays_in_one_cell_of_the_students_notebook(project):
    save(project, "# Title", '<div class="alert">\n\n## Question\nWhy?\n</div>', "## Next")
    project.build("notebook")
    cells = json.loads(project.output()["build/site/en/one.ipynb"])["cells"]
    (box,) = (text for cell in cells if "<div" in (text := "".join(cell["source"])))
    assert box.endswith("</div>")


def test_typed_numbers_replace_ours(project):
    body = read(project, "## 1. Data", "### Loading ###", "## 2. Model")
    headings = [(one.number, plain_text(one)) for one in found(body, Heading)]
    assert headings == [("", "1. Data"), ("", "Loading"), ("", "2. Model")]


def test_an_uneven_table_keeps_all_its_cells(project):
    (table,) = found(read(project, "| a | b |\n|---|\n| 1 | $|x|$ | 3 |"), Table)
    assert [len(row.cells) for row in table.rows] == [3, 3]


def test_raw_cells(project):
    body = read(project, raw("a  *b*"), raw(r"\newpage", raw_mimetype="text/latex"))
    assert [node.text for node in body.children] == ["a  *b*\n"]


def test_links_reach_headings_other_notebooks_and_bare_addresses(project):
    save(project, "# Trees", "## Deep Ones", path="content/02-decision-trees/en.ipynb")
    page = built(
        project,
        "## Étape 2: the end",
        "[a](#Étape-2:-the-end) [b](02.1-Decision_Trees.ipynb#Deep-Ones)",
        "[c](../02-decision-trees/en.ipynb), see https://example.org/a_b.",
    )
    addresses = dict(pair[::-1] for pair in re.findall(r'href="([^"]*)">([^<]*)</a>', page))
    assert addresses["a"].endswith("#etape-2-the-end")
    assert re.search("decision-trees/.*#deep-ones", addresses["b"])
    assert "decision-trees/" in addresses["c"]
    assert "https://example.org/a_b" in addresses
    assert project.warnings == []


def test_what_leads_nowhere_stays_visible_with_a_warning(project):
    typed = "[gone](a.pdf) ![A map](b.png) ![Far](https://example.org/c.png) @fig-none \\eqref{a}"
    assert words(project, typed, warned=None) == "gone [A map] [Far] @fig-none ([a])"
    assert [one.severity for one in project.warnings] == ["warning"] * 5


def test_a_badge_is_a_link_in_words(project):
    badge = "https://example.org/badge.svg"
    cells = [f"[![Open]({badge})](https://a.example)", f'<a href="//b.example"><img src="{badge}">']
    assert words(project, *cells) == "Open example.org"


@pytest.mark.parametrize("side", ['align="left"', "align=RIGHT", 'style="float: left; width: 50%"'])
def test_the_next_cell_does_not_flow_round_a_table(project, side):
    page = built(project, f"<table {side}><td>Left</td><td>Right</td></table>", "## Next")
    (table,) = re.findall("<table[^>]*>", page)
    assert "align" not in table and "float" not in table


def test_a_picture_on_another_server_is_reported_once(project):
    address = "https://example.org/" + "folder/" * 20 + "map.png"
    read(project, f'<img src="{address}">', warned=None)
    (warning,) = project.warnings
    assert warning.message == f"the image {address[:79]}… is not in the course"


def test_a_link_to_a_notebook_that_is_no_lesson_says_so(project):
    assert words(project, "[Next](02_Trees.ipynb)", warned=None) == "Next"
    assert "a lesson whose folder is named after it" in project.warnings[0].hint


def test_pasted_pictures_are_published_as_files(project):
    data = base64.b64encode(png()).decode()
    attached = markdown("![A square](attachment:my%20shot.png)")
    attached["attachments"] = {"my shot.png": {"image/png": data}}
    inline = f'<img src="data:image/png;base64,{data}" width="50%">'
    page = built(project, attached, inline, formats=("html", "pdf"))
    sources = re.findall(r'<img src="([^"]*)"', page)
    assert [project.output()[f"build/site/en/one/{name}"] for name in sources] == [png()] * 2
    assert {one.message for one in project.warnings} == {"this image has no text alternative"}


def test_faulty_tex_is_shown_with_a_warning(project):
    page = built(project, r"$\nosuch x + y$", r"$$\frac{a}{$$", formats=("html", "pdf"))
    assert len(re.findall("<math", page)) == 2
    assert r"unknown command \nosuch" in [one.message for one in project.warnings]
    assert len({*project.warnings}) == 2


class _Balance(HTMLParser):
    def __init__(self):
        super().__init__()
        self.open, self.at_end = [], None

    def handle_starttag(self, tag, attrs):
        self.open += [tag] if tag in ("div", "font", "b", "span", "table", "details") else []

    def handle_endtag(self, tag):
        if tag in ("div", "font", "b", "span", "table", "details"):
            self.open.remove(tag)

    def handle_data(self, data):
        if "LAST" in data:
            self.at_end = [*self.open]


PIECES = [
    *('<div class="alert">', "</div>", "<center>", "</center>", "<font color=red>", "</font>"),
    *("<b>", "</b>", "<span>", "<p>", "<br>", "<table><tr><td>", "<details>", "<x>", "<"),
    *(
        "$ x $",
        "$$y$$",
        "5$ ",
        "{{",
        "}}",
        "{%",
        "{#",
        "#}",
        "@a",
        "`a`",
        "\n\n```\n",
        " <!-- c -->",
        "-->",
    ),
    *("\n", "\n", "\n\n", "\n# ", "\n- ", "\n> ", " ", "word", "|", "**", "[", "](a)"),
]


def test_no_cell_fails_or_reaches_into_the_next(project):
    rng = random.Random(1)
    for _ in range(300):
        typed = "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
        try:
            body = read(project, typed, "## LAST", warned=None)
        except (Mistake, AssertionError) as error:
            pytest.fail(f"{typed!r}: {error}")
        assert isinstance(body.children[-1], Heading), typed
        balance = _Balance()
        html = [node.text for node in body.walk() if isinstance(node, RawInline)]
        balance.feed("".join(html) + "LAST")
        assert balance.at_end == [], typed
