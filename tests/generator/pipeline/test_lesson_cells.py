"""Cells in a lesson: what its text reads of them, who sees what, and each format."""

import re

import pytest

from polycop.pipeline.context import OutputContext
from polycop.translations.parity import parity_problems
from tests.generator import reading
from tests.notebooks import executed, load, printed, unpacked


def cell(code, *options, indent=""):
    lines = ["```{python}", *(f"#| {one}" for one in options), *code.split("\n"), "```"]
    return "".join(f"{indent}{line}\n" for line in lines) + "\n"


def private(text, kind="solution", identifier="ex-a"):
    return f"::: exercise {{#{identifier}}}\nDo it.\n\n::: {kind}\n{text}\n:::\n:::\n\n"


def words(html):
    return " ".join(re.sub(r"<[^>]*>", "", html).split())


def test_text_reads_a_variable_as_it_stands_at_that_point(project):
    project.write("content/01-one/part.md", cell("x *= 10") + "C{{ cells.x | num(0) }}\n")
    body = (
        cell("x = 1.5", "include: false")
        + "A{{ cells.x }} {{ claim(cells.x < 2) }} `{python} x * 3` `{python} f'{x:.0%}'`\n\n"
        + "{% if cells.x > 1 %}\n"
        + cell("x += 1", "include: false")
        + "{% else %}\n"
        + cell("x = 0", "include: false")
        + "{% endif %}\n"
        + "{% for n in range(2) %}\n- B{{ cells.x }}\n\n"
        + cell("x += 1", "include: false", indent="  ")
        + "{% endfor %}\n\n"
        + cell("x = -1", "eval: false", "include: false")
        + '{% include "part.md" %}'
    )
    assert reading.text(project, body, language="fr") == "A1,5 4,5 150% B2,5 B3,5 x *= 10 C45"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{{ cells.x }}\n\n" + cell("x = 1"), "4: no cell runs above"),
        (cell("total = 1") + "{{ cells.totl }}", "8: .*did you mean 'total'"),
        (cell("x = 1\ny = x / 0", "echo: false") + "{{ cells.y }}", "7: .*ZeroDivisionError"),
        (cell("x = 1") + "It is `{python} x / 0`.", "8: .*ZeroDivisionError"),
        (cell("x = 1", "fig-cap: A"), "4: this cell shows no figure"),
        (private(cell("x = 1")) + "{{ cells.x }}", "16: .*private cell"),
        (cell("x = 1") + private(cell("x = 2")) + "{{ claim(cells.x > 0) }}", "20: .*private cell"),
        (
            "{% macro m() %}\n" + cell("x = 2") + "{{ cells.x }}\n{% endmacro %}\n"
            f"{cell('x = 1')}{{{{ m() }}}}",
            "9: a macro cannot",
        ),
    ],
)
def test_a_mistake_is_named_once_at_its_line(project, body, expected):
    assert re.match(expected, reading.fault(project, body))


LAB = (
    cell("import matplotlib.pyplot as plt\nbase = int(open('base.txt').read())", "echo: false")
    + cell("print('open', base)")
    + private(cell("key = base * int(open('key.txt').read())") + "It is {{ cells.key }}.")
    + cell("print('needs', key + 1)")
    + cell("key", "echo: false")
    + cell("print('asked', key + 2)", "reveal: true")
    + cell("plt.plot([0, key]);", "label: fig-key", "fig-cap: Keyed.", "fig-alt: Rises.")
    + cell("plt.plot([0, base]);", "label: fig-base", "fig-cap: Based.", "fig-alt: Rises too.")
    + "See @fig-key and @fig-base.\n"
)


@pytest.fixture
def lab(project):
    project.write("content/01-one/base.txt", "37")
    project.write("content/01-one/key.txt", "3")
    project.lesson(LAB)
    return project


def test_students_get_nothing_that_a_solution_computed(lab):
    lab.build("html", "slides")
    student, instructor = (words(lab.page(edition=one)) for one in ("site", "instructor"))
    assert all(one in instructor for one in ("open 37", "It is 111", "needs 112", "asked 113"))
    assert "open 37" in student
    assert "asked 113" in student
    assert student.count("This output comes with the solution.") == 2
    assert not re.search("111|112", student)
    assert all("See Figure 1.1 and Figure 1.2" in one for one in (student, instructor))
    assert [lab.page(edition=one).count('class="plot"') for one in ("site", "instructor")] == [1, 2]
    # The class sees the instructor's deck.
    (deck,) = (lab.root / "build/instructor").rglob("*slides*.html")
    assert "open 37" in words(deck.read_text("utf-8"))
    assert "needs 112" not in words(deck.read_text("utf-8"))


@pytest.mark.parametrize("released", ["one", "one/ex-a"])
def test_a_released_solution_is_public_and_a_note_never_is(lab, released):
    lab.settings(f"released_solutions = [{released!r}]")
    lab.lesson(
        LAB
        + "\n{{ cells.key }}\n\n"
        + private(cell("z = 500"), "instructor", "ex-b")
        + cell("z + 1")
    )
    lab.build()
    assert "needs 112" in words(lab.page())
    assert "501" not in words(lab.page())
    assert "501" in words(lab.page(edition="instructor"))


def test_the_notebook_runs_with_its_files_and_without_the_solution(project, tmp_path):
    project.write("content/data/far.txt", "5")
    project.write("content/01-one/helper.py", "def twice(x):\n    return 2 * x\n")
    project.write("content/01-one/key.txt", "3")
    project.lesson(
        cell("from helper import twice\nn = int(open('../data/far.txt').read())", "include: false")
        + "1. Step.\n\n"
        + cell("n = twice(n)\nprint(n)", indent="   ")
        + private(cell("KEY = open('key.txt').read()"))
        + "::: deeper\n"
        + cell("print(n + 1)")
        + ":::\n\n"
        + cell("print('LAST', n * 7)", "echo: false")
    )
    project.build("notebook")
    path = project.root / "build/site/en/one.ipynb"
    notebook = load(path)
    assert unpacked(notebook).keys() == {"helper.py", "../data/far.txt"}
    assert "LAST 70" in path.read_text("utf-8")
    assert not re.search(r"KEY|n \* 7", path.read_text("utf-8"))
    stored = [printed(one) for one in notebook.cells if one.cell_type == "code"]
    (folder := tmp_path / "student").mkdir()
    ran = [printed(one) for one in executed(notebook, folder).cells if one.cell_type == "code"]
    assert stored == ran == ["", "", "10", "", "11"]
    assert sorted(one.name for one in folder.iterdir()) == ["01-one", "data"]


def test_prose_and_captions_rerun_nothing(lab):
    lab.build()
    lab.lesson("New words.\n\n" + LAB.replace("Based.", "New.") + "\n{{ cells.base }}")
    lab.build()
    assert "New words" in lab.page()
    assert lab.ran == {}


def test_wide_and_long_output_fits_on_paper_and_slides(project):
    project.lesson(
        cell("import pandas as pd\npd.DataFrame({f'column_{n}': [n * 1001] for n in range(18)})")
        + cell("pd.DataFrame({'w' * 150: ['x' * 45] * 50})", "tbl-cap: Long.")
        + cell("print('y' * 5000)\nfor n in range(500): print('line', n)")
        + cell("from IPython.display import Math\nMath('+'.join(['x'] * 200))")
    )
    project.build("pdf", "slides")
    text = project.pdf_text("en/one.pdf")
    assert all(f"column_{n}" in text and str(n * 1001) in text for n in range(18))
    assert "lines left out" in text
    assert "line 499" in text
    assert "line 250" not in text


def test_a_lesson_saved_on_windows_reads_the_same(project):
    project.lesson(cell("x = 2\nprint(x)", "echo: false") + "{{ cells.x }} `{python} x + 1`")
    project.build()
    before, path = project.page(), project.root / "content/01-one/en.md"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    project.build()
    assert project.page() == before


def test_figures_take_captions_parts_and_one_warning(project):
    draw = "import matplotlib.pyplot as plt\nfor n in 'ab':\n    plt.figure().gca().set_title(n)"
    project.lesson(
        cell(draw, "label: fig-a", "fig-cap: [First $x$., Second.]")
        + cell(draw, "label: fig-b", "fig-cap: Both.", "fig-subcap: [L, R]", "layout-ncol: 2")
        + "@fig-a-2, @fig-b-2."
    )
    project.build()
    assert "Figure 1.2, Figure 1.3b." in words(project.page())
    assert [one.message for one in set(project.warnings)] == ["4 figures have no description"]
    assert project.run("check").stderr.count("this figure has no description") == 2


def test_asis_output_is_the_lessons_own_text(project):
    code = "print('## Part', 1 + 1, '\\n\\n*See* <b onclick=x>@sec-a</b>')"
    project.lesson("## A {#sec-a}\n\n" + cell(code, "output: asis", "echo: false"))
    project.build()
    assert "1.2 Part 2 See Section 1.1" in words(project.page())
    assert "onclick" not in project.page()


def test_a_translation_may_change_comments_and_strings_only(project):
    project.settings(languages=["en", "fr"])
    project.lesson(cell("# Twice\nx = 2\nprint('Twice', x)") + cell("x + 1"))

    def problems(body):
        project.lesson(body, "fr")
        context = OutputContext(project.session())
        found = parity_problems(context, context.course.lessons["one"], "fr")
        return [f"{one.place.line}: {one.message}" for one in found]

    first = cell("x = 2  # Deux\nprint('Deux fois', x)")
    assert problems(first + cell("x + 1")) == []
    assert problems(first + cell("x + 2")) == ["10: this code differs from the source's"]
    assert problems(first) == ["4: a cell of the source is missing near here"]
    assert "'echo' differs" in problems(first + cell("x + 1", "echo: false"))[0]


def test_a_cell_that_one_language_keeps_private_is_not_published_in_another(project):
    project.settings(languages=["en", "fr"])
    project.lesson(private(cell("x = 1  # One")))
    project.lesson(private("Un.") + cell("x = 1  # Un"), "fr")
    assert "seems to keep it private" in project.problems()[0].message


@pytest.mark.parametrize("link", ["[it](out.txt)", '<a href="out.txt">it</a>'])
@pytest.mark.parametrize("is_written_in_public", [False, True])
def test_a_file_that_a_private_cell_bears_on_is_not_published(project, link, is_written_in_public):
    write = cell("from pathlib import Path\nPath('out.txt').write_text(str(key));")
    solution = cell("key = 4242") + ("" if is_written_in_public else write)
    project.lesson(cell("key = 0") + private(solution) + write * is_written_in_public + link)
    [problem] = project.problems()
    assert "out.txt is written with the help of a private cell" in problem.message
    project.settings('released_solutions = ["one"]')
    project.build()
    assert [path.read_text() for path in project.root.glob("build/site/**/out*")] == ["4242"]


def test_a_linked_file_is_the_one_that_the_pages_own_run_wrote(project):
    def lesson(word, language):
        write = cell(f"from pathlib import Path\nPath('out.txt').write_text('{word}');")
        project.lesson(write + "[it](out.txt)", language)

    project.settings(languages=("en", "fr"))
    lesson("un", "fr")
    for word in ("one", "two", "one"):
        lesson(word, "en")
        project.build()
        found = sorted(project.root.glob("build/site/*/one/out*"))
        assert [path.read_text() for path in found] == [word, "un"]
