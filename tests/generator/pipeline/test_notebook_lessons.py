"""A lesson whose file is a Jupyter notebook."""

import json
import re

import pytest

from polycop.read.sources import located
from tests.generator.ipynb import PATH, code, encoded, markdown, raw, save


def front(project, *cells, **metadata):
    save(project, *cells, **metadata)
    session = project.session()
    session.diagnostics.raise_errors()
    return session.course.lessons["one"].versions["en"].front


@pytest.mark.parametrize(
    ("cells", "title"),
    [
        (["# L'an 2: $x$\nText", "# Other"], "L'an 2: $x$"),
        ([code("# A comment"), "```\n# Code\n```", "Trees\n====="], "Trees"),
        (["###### Licence", "# <center>**[Trees](https://a.example)**", "## A"], "Trees"),
        (['<center><h1 id="a">Trees<br>again</h1></center>'], "Trees again"),
        (["# [The course](https://a.example)", '# On <img src="a.png" alt="R">'], "On R"),
        (["Course\n======", "## Step 4: Trees", "### Leaves"], "Step 4: Trees"),
        (["# Trees", "## Step 1", "## Step 2"], "Trees"),
        (["## Trees", "### Leaves"], "Trees"),
        (["## Data", "## Model"], "One"),
        (["# 1. Data", "# 2. Model"], "One"),
        ([markdown("# Secret", "solution")], "One"),
        ([raw("---\ntitle: Given\njupyter: python3\nexports: [pdf]\n---"), "# Other"], "Given"),
        ([], "One"),
        (["**Week 2 – Trees**", "_Notes._", "# Data", "## Size", "# Model"], "Week 2 – Trees"),
        (["\n__Trees__\n\nText"], "Trees"),
        (["**Autumn term**", "# Trees", "## Data"], "Trees"),
        (["**Autumn term**", "# Lab 2", "# Appendix"], "Lab 2"),
        (["**Name:**", "# Trees", "# Appendix"], "Trees"),
        (["**Run every cell.**", "## Data", "## Model"], "One"),
        (["**Trees** are **tall**"], "One"),
        (["**Exercise 1**", "**Exercise 2**"], "One"),
        ([markdown("**Secret**", "solution")], "One"),
        (["# Setup", "# Model"], "One"),
        (["# Introduction", "## Model"], "Introduction"),
    ],
)
def test_the_title(project, cells, title):
    assert front(project, *cells).title == title


def test_metadata_gives_a_title_and_a_first_cell_the_rest(project):
    given = front(project, "---\nsummary: Short.\ndraft: true\n---\nText", title="Stored")
    assert (given.title, given.summary, given.draft) == ("Stored", "Short.", True)


def test_a_mistyped_draft_is_not_ignored(project):
    save(project, raw("---\ndraf: true\n---"))
    assert located(project.problems()[0], project.root)[1] == "draf: true"


def test_format_3_with_a_byte_order_mark_and_windows_lines(project):
    cells = [
        {"cell_type": "heading", "level": 1, "source": ["Old"]},
        {"cell_type": "code", "input": ["a = 6\r\n", "print(a * 7)"], "outputs": [float("nan")]},
    ]
    stored = json.dumps({"nbformat": 3, "worksheets": [{"cells": cells}]})
    project.write(PATH, stored.encode("utf-8-sig"))
    project.build()
    assert ">Old<" in project.page()
    assert "42" in project.page()


def test_prose_reads_the_cells_and_tags_are_options(project):
    save(
        project,
        "# T",
        code("hidden_name = 2 / 3", "remove-cell"),
        code("print('sho' + 'wn')", "remove_input"),
        code("print('no' + 'ise')", "remove-output"),
        code("1 / 0", "raises-exception"),
        code("exit()", "skip-execution"),
        code("#| export\n#|hide\nprint('Dropped')"),
        markdown("Dropped.", "remove-cell"),
        "It is {{ cells.hidden_name | num(2) }}.",
    )
    project.build()
    page = project.page()
    assert all(words in page for words in ("It is 0.67.", "shown", "ZeroDivisionError"))
    assert not any(words in page for words in ("hidden_name", "'sho'", "noise", "Dropped"))


def test_output_that_restyles_jupyter_shows_nothing(project):
    theme = "<link href='a.css'><style>p {}</style><script>MathJax.Hub.Config({})</script>"
    save(project, "# T", code(f"from IPython.display import HTML\nHTML({theme!r})"))
    project.build()
    assert 'class="output' not in project.page()
    assert project.warnings == []


def test_running_and_saving_remakes_nothing_and_outdates_no_translation(project):
    project.settings(languages=("en", "fr"))
    cells = [markdown("# Trees\nThey grow."), code("print(6 * 7)")]
    save(project, *cells)
    save(project, "# Arbres\nIls poussent.", cells[1], path=PATH.replace("en.", "fr."))
    assert project.run("translations", "--record", "one").returncode == 0
    project.write("content/01-one/.ipynb_checkpoints/en-checkpoint.ipynb", encoded("# Old"))
    project.build()
    ran = cells[1] | {"execution_count": 9, "id": "a", "metadata": {"scrolled": True}}
    ran["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "stale"}]
    save(project, cells[0], ran, code(""), language_info={"name": "python", "version": "3.9"})
    assert not project.build().made
    assert project.session().course.outdated == ()
    save(project, "# Trees\nThey grow tall.", ran)
    project.build()
    assert "tall" in project.page()
    assert not any("cells" in label for label in project.ran)
    assert project.session().course.outdated == (("one", "fr"),)


def test_a_translators_mark_works_and_is_not_shown(project):
    project.settings(languages=("en", "fr"))
    save(project, "# Trees\nThey have 3 leaves.")
    save(
        project,
        "# Arbres\nIls ont 4 feuilles. {# numbers differ #}",
        path=PATH.replace("en.", "fr."),
    )
    assert project.run("translations", "--record", "one").returncode == 0
    assert "No problem" in project.run("check", "--format", "html").stdout
    project.build()
    assert "differ" not in project.page(language="fr")


def test_errors_name_the_cell_and_quote_its_line(project):
    save(project, "# T\n$$a\n+ b$$", code(""), code("a = 1\nb = a / 0", "hide-input"))
    printed = project.run("build").stderr
    assert f"{PATH}, cell 3, line 2: error: ZeroDivisionError" in printed
    assert "| b = a / 0" in printed


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encoded(code("x <- 1"), kernelspec={"language": "R"}), "cells are in R"),
        (b'{\n<<<<<<< HEAD\n "cells": []}', "conflict"),
        (b"", "cannot be read"),
        (b'{"nbformat": 4, "cells": [3]}', "cannot be read"),
    ],
)
def test_a_notebook_that_cannot_be_a_lesson(project, data, message):
    project.write(PATH, data)
    (problem,) = project.problems()
    assert message in problem.message
    assert str(located(problem, project.root)[0].place) == PATH


def test_markdown_wins_over_a_notebook_beside_it(project):
    save(project, "# Notebook")
    project.lesson("[Open it](en.ipynb)")
    project.build()
    assert "is not the lesson" in project.warnings[0].message
    assert encoded("# Notebook") in project.output().values()


def test_a_figure_with_no_description_fails_the_check(project):
    save(project, "# Title", code("import matplotlib.pyplot as plt\nplt.plot([1, 2]);"))
    done = project.run("check")
    assert (done.returncode, "error: this figure has no description" in done.stderr) == (1, True)


def test_one_long_line_of_output_wraps_and_columns_do_not(project):
    save(project, "# Title", code("print('word ' * 40)"), code("print(('1 ' * 40 + '\\n') * 2)"))
    project.build()
    classes = re.findall('<pre class="(output[^"]*)"', project.page())
    assert classes == ["output output-line", "output"]
