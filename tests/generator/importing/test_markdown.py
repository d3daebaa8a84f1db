"""Importing Quarto, R Markdown, MyST, notebooks and scripts."""

import base64
import json
import random
import re

import pytest

from polycop.diagnostics import Mistake
from polycop.importing.destination import Destination
from polycop.importing.markdown.structure import masked
from polycop.importing.readers import read_all
from polycop.importing.writing import write_lessons
from tests.project import Project

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><path d="M0 0h9v9z"/></svg>'


class Imported:
    """The files that do not start with _ and are pages, imported into a new course."""

    def __init__(self, folder, files):
        self.source, self.root = folder / "old" / "book", folder / "new"
        for name, text in files.items():
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            (self.source / name).write_bytes(text.encode())
        pages = [self.source / name for name in files if re.match(r"(?:\w+/)?[a-c]\.", name)]
        destination = Destination(self.root)
        written, _ = write_lessons(read_all(pages, destination), destination, "en")
        self.texts = [(self.root / one.path).read_text("utf-8") for one in written]
        self.body = self.texts[0].split("\n---\n\n", 1)[1].strip()
        self.notes = [(one.place.line, one.message) for one in written[0].unconverted]
        assert {name: (self.source / name).read_bytes().decode() for name in files} == files

    def page(self, edition="site"):
        project = Project.at(self.root)
        project.build("html")
        return project.page("a", edition=edition)

    def files(self):
        folder = self.root / "content/01-a"
        return sorted(str(one.relative_to(folder)) for one in folder.rglob("*") if one.is_file())


@pytest.fixture
def imported(tmp_path):
    return lambda name, text, **others: Imported(tmp_path, {name: text, **others})


def test_a_quarto_book_builds(imported):
    first = """# Slopes {#sec-slopes}

{{< include _macros.qmd >}}

```{python}
#| vscode: {languageId: python}
from helper import load
slope = load("../data/n.txt")
```

It is `{python} slope`, half of `{python} 2 * slope`, in $\\R^\\two$ [@doe].
See @exr-b, @sec-deep and [more](b.html).

![A square](img/sq.svg){width=40% fig-pos="H"}

## One
### Two
#### Three {#sec-deep}
"""
    others = {
        "_quarto.yml": "bibliography: w.bib\nexecute:\n  echo: false\n"
        "format:\n  html:\n    include-in-header: head.html",
        "w.bib": "@book{doe, author={A. Doe}, title={T}, year=2001}",
        "head.html": r'<script>MathJax = {tex: {macros: {two: "{2}", no: ["#1", 1]}}}</script>',
        "ch/_macros.qmd": "::: {.hidden}\n$$\n\\newcommand{\\R}{\\mathbf{R}}\n$$\n:::",
        "ch/b.qmd": "# Other\n\n::: {#exr-b}\n## Easy\nRead @sec-slopes.\n:::",
        "ch/img/sq.svg": SVG,
        "ch/helper.py": "def load(name):\n    return int(open(name).read())",
        "ch/unused.csv": "",
        "data/n.txt": "21",
    }
    course = imported("ch/a.qmd", first, **others)
    assert course.notes == []
    assert course.files() == ["data/n.txt", "en.md", "helper.py", "sq.svg"]
    assert '::: exercise {#ex-b title="Easy"}\nRead @lesson-a.\n:::' in course.texts[1]
    assert (course.root / "content/macros.tex").read_text().split() == [
        r"\newcommand{\two}{{2}}",
        r"\newcommand{\R}{\mathbf{R}}",
    ]
    words = re.sub(r"<[^<>]*>", "", course.page()).replace("\u00a0", " ")
    for expected in ("It is 21, half of 42,", "Doe 2001", "2.1, Three and more", "A square"):
        assert expected in words
    assert "helper" not in words


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", "::: {#exr-a}\nQ\n:::\n\n::: {.solution}\nSECRET\n:::"),
        ("a.qmd", "::: {#sol-a}\nSECRET\n:::"),
        ("a.qmd", "::: {.answer-box}\nSECRET"),
        ("a.qmd", '::: {.callout-tip collapse="true"}\n## Solution\nSECRET\n:::'),
        ("a.qmd", "<details><summary>Show the answer</summary>\nSECRET\n</details>"),
        ("a.qmd", "::: {.content-hidden}\nSECRET\n:::"),
        ("a.qmd", '::: {.content-visible when-profile="key"}\nSECRET\n:::'),
        ("a.qmd", '::: {.content-hidden unless-meta="solutions"}\nSECRET\n:::'),
        ("a.qmd", '::: {.content-hidden when-profile="student"}\nSECRET\n:::'),
        ("a.qmd", '::: {.content-hidden when-format="html"}\n::: note\nSECRET --> \n:::\n:::'),
        ("a.qmd", "It is [SECRET]{.content-hidden}, [SECRET]{.solution}."),
        ("a.qmd", "## Exercise 1\nQ\n\n### Solution\nSECRET\n\n#### More\nSECRET\n\n## Next"),
        ("a.qmd", "::: {#exr-a}\nQ\n\n### Corrigé\nSECRET\n:::"),
        ("a.qmd", '## A\n\n## B {visibility="hidden"}\nSECRET'),
        ("a.qmd", "```{pyodide}\n#| exercise: e\n#| solution: true\nSECRET\n```"),
        ("a.qmd", "::: notes\nSECRET\n:::"),
        ("a.qmd", "<!-- a\n\n```{python}\nSECRET\n``` -->"),
        ("a.qmd", '<div style="display: none">\nSECRET\n</div>'),
        ("a.qmd", "```{r}\n#| echo: false\nSECRET\n```"),
        ("a.qmd", "```{python}\n#| tags: [solution]\n#| eval: false\nSECRET\n```"),
        ("a.qmd", "---\neval: false\nexecute: {echo: false}\n---\n```{python}\nSECRET\n```"),
        ("a.Rmd", "```{python, echo=params$key, eval=F}\nSECRET\n```"),
        ("a.Rmd", '<!-- #region tags=["solution"] -->\nSECRET\n:::\nSECRET\n<!-- #endregion -->'),
        ("a.md", "```{exercise}\n:label: e\nQ\n```\n\n```{solution} e\nSECRET\n```"),
        ("a.md", "```{solution-start} e\n:class: dropdown\n```\nSECRET\n```{solution-end}\n```"),
        ("a.md", ":::{admonition} Look\n:class: solution\nSECRET\n:::"),
        ("a.md", "- A\n\n  ```{dropdown} Solution\n  SECRET\n  ```"),
        ("a.md", "::::{solution} e\nA\n:::\nSECRET\n::::"),
        ("a.qmd", "1. Q\n\n    ::: {.solution}\n    SECRET\n\nSECRET\n    :::\n2. R"),
        ("a.qmd", "> ::: solution\n> SECRET\n> :::"),
        ("a.qmd", "Q\n::: {.callout-note .Solution}\nSECRET\n:::"),
        ("a.qmd", '::: {.callout-note\n  title="Solution"}\nSECRET\n:::'),
        ("a.qmd", '::: {.content-visible\n  when-profile="solution"}\nSECRET\n:::'),
        ("a.qmd", "::: panel-tabset\n## Exercise\nQ\n\n## Solution\nSECRET\n:::"),
        ("a.qmd", '<div class="solution">\nSECRET\n</div>'),
        ("a.qmd", "\\begin{solution}\nSECRET\n\\end{solution}"),
        (
            "a.md",
            "::::{tab-set}\n:::{tab-item} Q\nQ\n:::\n:::{tab-item} Solution\nSECRET\n:::\n::::",
        ),
        ("a.md", "```{only} solutions\nSECRET\n```"),
        ("a.Rmd", "```{solution}\nSECRET\n```"),
        ("a.Rmd", "```{python, solution=TRUE, eval=F}\nSECRET\n```"),
        ("a.Rmd", "```{r, solution=TRUE}\nSECRET\n```"),
        ("a.Rmd", "```{r, echo=FALSE}\nSECRET\n```"),
        ("a.Rmd", "```{r}\nknitr::opts_chunk$set(echo = FALSE)\n```\n\n```{r}\nSECRET\n```"),
        ("a.md", "Text\n% SECRET\n"),
        ("a.md", '+++ {"tags": ["solution"]}\n\nSECRET\n\n+++\n\nText'),
        ("a.md", "```{code-cell}\n:tags: [remove-cell, skip-execution]\nSECRET\n```"),
        ("a.py", '# %% tags=["skip-execution"]\n### BEGIN SOLUTION\nSECRET\n### END SOLUTION\n'),
        ("a.py", '# %% [markdown] tags=["solution"]\n# SECRET\n'),
    ],
)
def test_what_is_private_is_kept_and_stays_private(imported, name, text):
    course = imported(name, text)
    assert "SECRET" in course.body
    assert "SECRET" not in course.page()


def test_a_solution_under_a_heading_ends_with_its_section(imported):
    text = "# T\n## Question 1\nQ\n### Answer\nA\n## Heat\n### Solution\nB"
    course = imported("a.qmd", text)
    assert "Q\n::: solution\nA\n:::\n\n## Heat" in course.body
    assert [message[:16] for _, message in course.notes] == ["what is under th", "this stays publi"]


def test_a_picture_may_be_defined_apart(imported):
    course = imported("a.qmd", "See ![P][p].\n\n[p]: p.svg {width=50%}", **{"p.svg": SVG})
    assert course.body == "See ![P](p.svg){width=50%}."


def test_a_solved_sheet_is_a_draft(imported):
    assert "draft: true" in imported("a.qmd", "# Homework 2: solutions\n\nA").texts[0]


def test_what_a_filter_removes_is_private(imported):
    lua = {"f.lua": 'function Div(d) if d.classes:includes("facit") then return {} end end'}
    course = imported("a.qmd", "---\nfilters: [f.lua]\n---\n::: facit\nA\n:::", **lua)
    assert course.body == "::: instructor\nA\n:::"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.qmd", "```python\nx\n\n::: {.solution}\nSECRET\n:::"),
        ("a.py", "# %%\n### BEGIN SOLUTION\nSECRET\n"),
        ("a.qmd", "---\ntitle: [\n---\n"),
    ],
)
def test_what_cannot_be_read_safely_is_refused(imported, tmp_path, name, text):
    with pytest.raises(Mistake):
        imported(name, text)
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.qmd", "::: {#thm-a}\n## On $x$\nT\n:::", '::: theorem {#thm-a title="On $x$"}\nT\n:::'),
        ("a.qmd", "::: {.callout-note icon=false}\nT\n:::", "::: note\nT\n:::"),
        ("a.qmd", "::: {.callout-tip}\n## Solution of an ODE\nT\n:::", "::: tip {title="),
        ("a.qmd", '::: {.content-visible when-format="html"}\nT\n:::', "T"),
        ("a.qmd", "Use {{ x }}, @user and `{{ y }}`.", "Use &#123;{ x }}, \\@user and `{{ y }}`."),
        ("a.qmd", "A \\textbf{b}\\newpage [c]{.big}", "A **b** c"),
        ("a.qmd", "$$\na\n+ b\n$$ {#eq-a}", "$$\na\n+ b\n$$ {#eq-a}"),
        ("a.qmd", "$$ a = mean value over time $$", "$$ a = \\text{mean value over time} $$"),
        ("a.qmd", '::: {.content-hidden when-profile="solutions"}\nT\n:::', "T"),
        ("a.qmd", "$\\class{fragment}{{ a }}$", "${ { a }}$"),
        ("a.Rmd", '```{lemma, l, name="L"}\nT\n```', '::: lemma {#lem-l title="L"}\nT\n:::'),
        ("a.qmd", "\\begin{lemma}[L] T \\end{lemma}", '::: lemma {title="L"}\n T \n:::'),
        ("a.qmd", "A term\n\n:   One.\n\n    Two.", "**A term**\n\nOne.\n\nTwo."),
        ("a.qmd", "  a   b\n---  ---\n  1   2\n", "| a | b |\n| -- | -- |\n| 1 | 2 |"),
        (
            "a.qmd",
            "+---+---+\n| a | b |\n+===+===+\n| `|` | 2 |\n|   | 3 |\n+---+---+",
            "| a | b |\n| -- | -- |\n| `\\|` | 2 3 |",
        ),
        (
            "a.Rmd",
            '```{python p, echo=F, fig.cap="A: b"}\n1\n```\n\nSee \\@ref(fig:p).',
            "```{python}\n#| include: false\n# Show the value of each expression.\n"
            "get_ipython().ast_node_interactivity = 'all'\n```\n\n"
            "```{python}\n#| label: fig-p\n#| echo: false\n#| fig-cap: 'A: b'\n1\n```\n\n"
            "See [-@fig-p].",
        ),
        (
            "a.md",
            "# T\n(a_b)=\n## S\n$$ x $$ (e)\n\n"
            "{ref}`a_b`, {eq}`e`, [](#e), {math}`y`, {func}`~m.f`",
            "## S {#sec-a_b}\n$$ x $$ {#eq-e}\n\n[S](#sec-a_b), @eq-e, @eq-e, $y$, `f`",
        ),
        (
            "a.md",
            "::::{prf:lemma} L\n:label: l\n:::{prf:proof}\nP\n:::\n::::\n{prf:ref}`l`",
            '::: lemma {#lem-l title="L"}\n::: proof\nP\n:::\n:::\n\n@lem-l',
        ),
        (
            "a.md",
            "```{exercise}\nQ\n```\n```{solution} e\nA\n```",
            "::: exercise\nQ\n\n::: solution\nA\n:::\n:::",
        ),
        (
            "a.md",
            "```{list-table} C\n:header-rows: 1\n:name: t\n* - a\n  - b\n* - 1\n  - 2\n```",
            "::: table {#tbl-t}\n| a | b |\n| -- | -- |\n| 1 | 2 |\n\nC\n:::",
        ),
        (
            "a.md",
            "```{code-cell} ipython3\n---\ntags: [hide-input]\n---\n1\n```",
            "```{python}\n#| code-fold: true\n1\n```",
        ),
        (
            "a.py",
            "# %% [markdown]\n# # T\n# So $ x $.\n\n# %%\n# %time 1\n",
            "So $x$.\n\n```{python}\n%time 1\n```",
        ),
    ],
)
def test_conversions(imported, name, text, expected):
    course = imported(name, text)
    assert course.body.startswith(expected)
    assert course.notes == []


def test_what_is_not_converted_is_listed_at_its_line_and_stays(imported):
    parts = ["![A](gone.png)", "```{julia}\nx = 1\n```", "{{< embed n.ipynb >}}", "See @fig-gone."]
    course = imported("a.qmd", "\n\n".join(parts))
    lines = course.texts[0].split("\n")
    assert [lines[line - 1] for line, _ in sorted(course.notes)] == [
        "`gone.png` A",
        "```julia",
        "`{{< embed n.ipynb >}}`",
        "See \\@fig-gone.",
    ]
    assert "gone.png" in course.page()


def test_a_notebook_brings_its_pasted_pictures(imported):
    picture = {"p.svg": {"image/svg+xml": base64.b64encode(SVG.encode()).decode()}}
    cells = [
        {"cell_type": "markdown", "source": "# T\n![P](attachment:p.svg)", "attachments": picture},
        {"cell_type": "markdown", "source": "```\nopen"},
        {"cell_type": "code", "source": "1"},
    ]
    course = imported("a.ipynb", json.dumps({"nbformat": 4, "cells": cells}))
    assert course.body == "![P](picture.svg)\n\n```\nopen\n```\n\n```{python}\n1\n```"
    assert course.texts[0].startswith("---\ntitle: T\n")


def test_only_the_project_s_own_files_are_copied(imported):
    code = 'read(".env", "../../out.txt", "..", f"d/{n}.csv")\n!head e.txt'
    others = dict.fromkeys(
        ("_quarto.yml", ".env", "../../out.txt", "d/1.csv", "d/2.tsv", "e.txt"), ""
    )
    course = imported("a.qmd", f"```{{python}}\n{code}\n```", **others)
    assert course.files() == ["d/1.csv", "e.txt", "en.md"]
    assert code in course.body


def test_a_file_that_includes_itself_ends(imported):
    course = imported("a.qmd", "{{< include _b.qmd >}}", **{"_b.qmd": "x\n{{< include _b.qmd >}}"})
    assert "could not be included" in course.notes[0][1]


def test_a_file_as_windows_saves_it_gives_the_same_lesson(tmp_path):
    text = "---\ntitle: É\n---\n\n::: {.solution}\n```{python}\n#| echo: false\n1\n```\n:::\n"
    plain = Imported(tmp_path / "1", {"a.qmd": text})
    assert (
        Imported(tmp_path / "2", {"a.qmd": "\ufeff" + text.replace("\n", "\r\n")}).texts
        == plain.texts
    )


@pytest.mark.parametrize("suffix", ["qmd", "md"])
def test_no_word_is_lost_and_no_mark_is_left(tmp_path, suffix):
    signs = ["\n", "\n\n", "\n:::\n", "\n::: {.x}\n", "\n```\n", "\n```{note}\n", "$", "$$", "`"]
    signs += ["<!--", "-->", "\n- ", "\n> ", "{{", "[", "]", "\n: ", "|", "\\(", "\n## ", " "]
    rng = random.Random(0)
    for trial in range(150):
        words = [f"w{rank}w" for rank in range(12)]
        text = "".join(rng.choice(signs) + word for word in words)
        assert len(masked(text)) == len(text)
        (lesson,) = Imported(tmp_path / str(trial), {f"a.{suffix}": text}).texts
        assert [word for word in words if word not in lesson] == [], text
        assert not re.search(r"[\x00-\x08]", lesson), text


@pytest.mark.parametrize(
    ("opening", "is_shown"),
    [
        ("```{r}\n1\n```", True),
        ("---\nipynb-shell-interactivity: all\n---", True),
        ("---\nengine: jupyter\n---\n\n```{r}\n1\n```", False),
    ],
)
def test_values_are_shown_as_the_original_engine_showed_them(imported, opening, is_shown):
    page = imported("a.qmd", opening + "\n\n```{python}\n1111 * 7\n1111 * 8\n```\n").page()
    assert ("7777" in page) == is_shown and "8888" in page and "get_ipython" not in page
