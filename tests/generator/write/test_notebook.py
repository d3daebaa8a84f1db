"""Notebooks: valid, runnable with nothing beside them, and faithful to the text."""

import base64
import html
import random
import re

import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from tests.notebooks import executed, load, printed, tagged, unpacked

EXERCISE = """
{{ recipe("demo.total") }}

::: exercise {.code title="Twice"}
Double it.

```python
import numpy as np

given = np.loadtxt("data/given.txt", ndmin=2)[..., 0]
print(given)
for _ in range(2):
    a, b = ...
```

::: hint
Add.
:::

::: solution
{{ recipe("demo.double") }}
:::
:::

::: note
{{ recipe("demo.total") }}
:::
"""


def built(project, edition="site"):
    project.build("notebook")
    return load(project.root / "build" / edition / "en" / "one.ipynb")


def text_of(notebook):
    return "\n\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def rendered(notebook):
    reader = MarkdownIt().enable(["table", "strikethrough"])
    return reader.use(dollarmath_plugin, allow_digits=False).render(text_of(notebook))


@pytest.fixture
def course(project):
    total = "from pathlib import Path\nprint(sum(map(int, Path('data', 'n.txt').read_text())))"
    project.write("figures/demo/recipes/total.py", total)
    double = "from pathlib import Path\nprint(2 * int(Path('data/key.txt').read_text()))"
    project.write("figures/demo/recipes/double.py", double)
    for name, content in {"n": "123", "key": "21", "given": "7", "unused": "0"}.items():
        project.write(f"content/data/{name}.txt", content)
    project.lesson(EXERCISE)
    return project


def test_each_edition_carries_the_data_that_its_own_code_reads(course):
    assert unpacked(built(course)) == {"data/n.txt": b"123", "data/given.txt": b"7"}
    assert set(unpacked(built(course, "instructor"))) - set(unpacked(built(course))) == {
        "data/key.txt"
    }


def test_it_runs_from_top_to_bottom_past_an_unfinished_exercise(course, tmp_path):
    notebook = executed(built(course, "instructor"), tmp_path)
    assert [printed(cell) for cell in tagged(notebook, "recipe")] == ["6", "42", "6"]
    (exercise,) = tagged(notebook, "exercise")
    assert printed(exercise) == "[7.]\nStill to complete:\n    a, b = ..."


def test_a_finished_exercise_runs_whole_and_a_students_file_is_kept(course, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/n.txt").write_text("99")
    notebook = built(course)
    (exercise,) = tagged(notebook, "exercise")
    exercise.source = exercise.source.replace("= ...", "= 1, 2\nprint(a + b)")
    executed(notebook, tmp_path)
    assert printed(exercise) == "[7.]\n3"
    assert (tmp_path / "data/n.txt").read_text() == "99"
    assert printed(notebook.cells[0]).endswith("left as it is: data/n.txt")


def test_changed_data_reach_the_notebook_and_builds_agree(course, tmp_path):
    before = built(course)
    course.write("content/data/given.txt", "8")
    after = built(course)
    assert unpacked(after)["data/given.txt"] == b"8"
    assert [cell.id for cell in before.cells[1:]] == [cell.id for cell in after.cells[1:]]
    assert course.output() == course.clean_output(tmp_path / "twin", "notebook")


@pytest.mark.parametrize(
    ("code", "path"),
    [
        ("from figures.demo.experiments import line", "figures/demo/experiments.py"),
        ("import pathlib\npathlib.Path('01-one/en.md').read_text()", "content/01-one/en.md"),
    ],
)
def test_a_recipe_that_needs_the_courses_sources_is_refused(project, code, path):
    project.write("figures/demo/recipes/needy.py", code)
    project.lesson('{{ recipe("demo.needy") }}')
    (problem,) = project.problems("notebook")
    assert (problem.place.line, path in problem.message) == (4, True)


def test_an_exercise_without_starter_code_gets_an_empty_cell(project):
    project.lesson("::: exercise {.code}\nWrite it.\n\n::: solution\nThus.\n:::\n:::")
    cells = built(project, "instructor").cells
    assert [cell.cell_type for cell in cells[-3:]] == ["markdown", "code", "markdown"]
    assert cells[-2].source == "# TODO 1.1\n"


def test_computed_text_stays_text(project):
    chance = random.Random(1)
    signs = [*"\\`*_[]()<>&#|~$!-+=.1a ", "1. ", "<b>", "&amp;", "$x$", "    "]
    texts = ["".join(chance.choices(signs, k=chance.randint(1, 7))) for _ in range(300)]
    texts = [text for text in texts if text.strip()]
    source = f"def texts():\n    return {{'all': {texts!r}}}"
    project.write("figures/odd/experiments.py", source.encode())
    project.lesson('{% for text in run("odd.texts").all %}\n{{ text }}\n\n{% endfor %}')
    paragraphs = re.findall(r"<p>(.*)</p>", rendered(built(project)))
    shown = [html.unescape(re.sub(r"</?span>", "", one)) for one in paragraphs]
    assert shown == [text.strip() for text in texts]
    assert not re.search(r"<(?!/?span>)", "".join(paragraphs))


def test_structure_survives(project):
    project.write("content/macros.tex", r"\newcommand{\norm}[1]{\| #1 \|}")
    project.lesson(
        r"""
        ## Size of $w$

        The $k$th *word*, **bold `a|b`**, a [link](https://example.org/a_(b)).^[A note.]

        ::: theorem {title="Short"}
        3. Three
           - deep

        $$
        \norm{w}
          = 1
        $$ {#eq-one}
        :::

        | $\norm{x}$ | $P(y|x)$ |
        |--:|:-:|
        | `a\|b` | 2 |

        ::: figure
        {{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2]}) }}

        It rises.
        :::

        ::: quiz
        Which?

        - [ ] This
          > No.
        - [x] That
          > Yes.
        :::
        """
    )
    page = " ".join(rendered(built(project)).split())
    for part in (
        '<h2>1.1 Size of <span class="math inline">w</span></h2>',
        "<em>word</em>",
        '<a href="https://example.org/a_%28b%29">link</a>.<sup>1</sup>',
        "<sup>1</sup> A note.",
        '<ol start="3">',
        "<li>deep</li>",
        r"\| w \| = 1 \tag{1.1}",
        r'<span class="math inline">\Vert{} x \Vert{}</span></th>',
        '<td style="text-align:right"><code>a|b</code></td>',
        "<strong>Figure\xa01.1.</strong> It rises.".replace("\xa0", " "),
        "<summary>Show the answer</summary> <ol> <li><strong>Wrong.</strong> No.</li>",
    ):
        assert part in page
    (picture,) = re.findall(r'alt="A rising line." width="\d+" src="data:[^,]*,([^"]*)', page)
    assert base64.b64decode(picture).startswith(b"\x89PNG")


def test_the_notice_follows_the_languages_typography(project):
    project.settings("""notice = "The author's own -- free" """)
    project.lesson("Text.")
    assert "The author’s own" in text_of(built(project))
