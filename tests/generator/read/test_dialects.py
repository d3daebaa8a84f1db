"""The Markdown of GitHub and Pandoc."""

import json

import pytest

from polycop.document.nodes import Strong
from polycop.document.tree import plain_text
from tests.generator.read.test_commonmark import rendered
from tests.generator.reading import fault, found, text, tree


@pytest.mark.parametrize(
    ("markdown", "expected"),
    [
        ("- [ ] a\n- [x] b", '<ul class="boxes"><li>☐\u00a0a</li><li>☑\u00a0b</li></ul>'),
        ("a) x\nb) y", '<ol class="lower-alpha"><li>x</li><li>y</li></ol>'),
        ("Do:\n(i) x\n(ii) y", '<p>Do:</p><ol class="lower-roman"><li>x</li><li>y</li></ol>'),
        ("A) x\n\nB) y", '<ol class="upper-alpha"><li><p>x</p></li><li><p>y</p></li></ol>'),
        (
            "1. x\n   a. y\n   b. z",
            '<ol><li>x<ol class="lower-alpha"><li>y</li><li>z</li></ol></li></ol>',
        ),
        ("A. Doe\nB. Roe", "<p>A. DoeB. Roe</p>"),
        ("а) x\nб) y", '<ol class="lower-cyrillic"><li>x</li><li>y</li></ol>'),
        ("a) alone", "<p>a) alone</p>"),
        ("```\na) x\nb) y\n```", "<pre><code>a) xb) y</code></pre>"),
        ("Term\n: *one*\n: two", "<p><strong>Term</strong><br><em>one</em><br>two</p>"),
        (
            "~~a~~ H~2~O m^2^ 1^er^",
            "<p><del>a</del> H<sub>2</sub>O m<sup>2</sup> 1<sup>er</sup></p>",
        ),
        ("~5 or ~6, y~x, a^b^c", "<p>~5 or ~6, y~x, a^b^c</p>"),
        ("_See https://a.org/__init__.py_.", "<p><em>See https://a.org/__init__.py</em>.</p>"),
        ("**https://a.org/*b*c**", "<p><strong>https://a.org/*b*c</strong></p>"),
        ("[@me](https://a.org/@me)", '<p><a href="https://a.org/@me">@me</a></p>'),
    ],
)
def test_rendered(markdown, expected):
    html, problems = rendered(markdown)
    assert (html.replace("\n", ""), problems) == (expected, [])


def test_alerts_are_blocks(project):
    note, warning = tree(project, "> [!NOTE]\n> a\n\n> [!warning] Mind *this*\n> b").children
    assert (note.kind.name, plain_text(note)) == ("note", "a")
    assert (warning.kind.name, plain_text(warning.title)) == ("warning", "Mind this")
    assert fault(project, "!!! note\n    a").startswith("4: !!! note opens no block")


def test_a_french_line_may_wrap_before_its_colon(project):
    body = "Cette phrase est assez longue pour être coupée ici\n: la suite."
    assert not found(tree(project, body, language="fr"), Strong)
    assert text(project, body, language="fr").endswith(": la suite.")


def test_every_format_takes_them_and_merged_cells(project):
    project.lesson("""
        a) First
        b) Second

        ::: table {#tbl-m .slide}
        <table><tr><th colspan="2">Predicted</th></tr><tr><td>yes</td><td>no</td></tr></table>

        A confusion matrix.
        :::
        """)
    project.build("html", "pdf", "slides", "notebook")
    assert all(part in project.pdf_text("en/one.pdf") for part in ("b.", "Table 1.1", "Predicted"))
    cells = json.loads(project.output()["build/site/en/one.ipynb"])["cells"]
    assert "a) First\n\nb) Second" in "".join(cells[1]["source"])
