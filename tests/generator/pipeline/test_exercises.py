"""Exercises with code to complete: their checks, what pages get of them, and what they do not."""

import html
import json
import random
import re

import pytest

from polycop.cache import dependencies
from polycop.pipeline.context import OutputContext
from polycop.read.parse.checks import asserts_in, without_messages
from polycop.translations.parity import parity_problems
from polycop.translations.po.code import python_parts
from polycop.translations.po.units import Unit
from tests.notebooks import executed, load, printed, tagged, unpacked

STARTER, CHECKS, SOLUTION = "x = 3\ny = ...", 'assert y == 2 * x, "Double x."', "y = x + x"


def fence(code, language="python"):
    return f"```{language}\n{code}\n```\n\n"


def exercise(starter=STARTER, checks=CHECKS, solution=SOLUTION, name="#ex-a .code", run="python"):
    """Alone in a lesson, its code starts on line 6, and with the defaults its checks on 12."""
    parts = [f"::: exercise {{{name}}}\n", fence(starter)]
    parts += [f"::: checks\n{fence(checks)}:::\n\n"] if checks else []
    parts += [f"::: solution\n{fence(solution, run)}:::\n"] if solution else []
    return "".join(parts) + ":::\n\n"


def editors(page):
    return [json.loads(html.unescape(one)) for one in re.findall('data-exercise="(.*?)"', page)]


def pyodide_in(project, edition="site"):
    return sorted((project.root / "build" / edition).rglob("*.wasm"))


@pytest.mark.parametrize("run", ["python", "{python}"])
def test_a_proved_exercise_reaches_the_page(project, run):
    project.lesson(exercise(solution="x = 3\ny = x + x", run=run))
    project.build()
    (found,) = editors(project.page())
    assert (found["checks"].strip(), found["before"], found["files"]) == (CHECKS, [], {})
    assert not project.warnings


@pytest.mark.parametrize(
    ("changes", "line", "message"),
    [
        ({"solution": "y = x"}, 12, "the solution fails a check"),
        ({"solution": "y = z"}, 19, "NameError: name 'z' is not defined"),
        ({"solution": ""}, 12, "no solution shows that these checks can be passed"),
        ({"checks": 'assert x == 3, "Keep x."'}, 12, "the unfinished code already passes"),
        ({"checks": CHECKS + '\nassert z, "Set z."'}, 13, "fails a check: NameError"),
        ({"checks": CHECKS + "\nassert y"}, 13, "this check has no message"),
        ({"checks": 'assert (y == 6, "Six.")'}, 12, "this check has no message"),
        ({"checks": CHECKS + "\nassert y =="}, 13, "these checks are not Python"),
        ({"checks": "y == 6"}, 10, "this block checks nothing"),
        ({"solution": "y = len(open('key.txt').read())"}, 12, "students would not have"),
    ],
)
def test_a_faulty_exercise_is_reported_at_its_line(project, changes, line, message):
    project.write("content/01-one/key.txt", "123456")
    project.lesson(exercise(**changes))
    (problem,) = project.problems()
    assert message in problem.message
    assert (problem.place.path, problem.place.line) == ("content/01-one/en.md", line)


@pytest.mark.parametrize(
    "text",
    [
        f"::: checks\n{fence(CHECKS)}:::\n",
        f"::: exercise\n::: checks\n{fence(CHECKS)}:::\n:::\n",
        f"::: exercise\n{fence(STARTER)}::: instructor\n::: checks\n{fence(CHECKS)}:::\n:::\n:::\n",
        f"::: exercise\n{fence(STARTER)}::: checks\n{CHECKS}\n:::\n:::\n",
    ],
)
def test_misplaced_checks_are_refused(project, text):
    project.lesson(text)
    assert all("checks" in problem.message for problem in project.problems())


def test_an_exercise_without_checks_runs_nothing(project):
    project.lesson(exercise("while True: ____ +", checks="", solution="not Python"))
    project.build()
    assert len(editors(project.page())) == 1
    assert not [label for label in project.ran if "cells" in label]


def test_cells_run_first_only_for_an_exercise_that_uses_them(project):
    cells = fence("x = 3", "{python}") + f"::: instructor\n{fence('z = 41', '{python}')}:::\n\n"
    uses = exercise("def f():\n    return x\ny = ...", 'assert y == 6, "Six."', "y = 2 * f()", "")
    project.lesson(cells + exercise() + uses)
    project.build()
    assert [one["before"] for one in editors(project.page())] == [[], [["x = 3", False]]]


@pytest.mark.parametrize(
    ("above", "starter", "reason"),
    [
        ("", "import pandas\n" + STARTER, "a library"),
        ("", "%time x = 3\ny = ...", "a library"),
        (fence("import scipy\nx = 3", "{python}"), "y = ...", "a library"),
        (exercise("x = ...", "", "x = 3", "#ex-b .code"), "y = ...", "earlier work"),
    ],
)
def test_what_a_page_cannot_run_offers_its_notebook(project, above, starter, reason):
    project.lesson(above + exercise(starter))
    project.build("html", "notebook")
    assert re.search(f'needs {reason}[^<]*<a href="../one.ipynb"', project.page())
    assert "ex-a/1" not in project.page()
    assert tagged(load(project.root / "build/site/en/one.ipynb"), "checks")


def test_python_is_published_once_and_only_while_a_page_needs_it(project, monkeypatch):
    project.settings(languages=("en", "fr"))
    project.lesson("Nothing to run.")
    project.build()
    assert not pyodide_in(project)
    project.lesson(f"::: instructor\n{exercise(checks='')}:::\n")
    project.build()
    assert not pyodide_in(project) and pyodide_in(project, "instructor")
    project.lesson(exercise(checks=""))
    project.build()
    (wasm,) = pyodide_in(project)
    whole, written = wasm.read_bytes(), wasm.stat().st_ino
    recorded = project.build().dependencies
    assert [name.partition(":")[0] for name in recorded if name.endswith(".wasm")].count(
        "file"
    ) == 0
    project.lesson("More words.\n\n" + exercise(checks=""))
    project.build()
    assert wasm.stat().st_ino == written
    wasm.write_bytes(b"cut short")
    assert dependencies.Fingerprints(project.root).first_change(recorded)
    project.build()
    assert wasm.read_bytes() == whole
    project.lesson("Nothing to run.")
    project.build()
    assert not wasm.parent.exists()


def test_only_named_and_released_data_is_published(project):
    for name in ("given", "private", "later"):
        project.write(f"content/data/{name}.csv", f"{name} numbers")
    project.write("content/exams/key.csv", "exam numbers")
    (project.root / "content/data/link.csv").symlink_to("../exams/key.csv")
    project.write("content/01-one/result.csv", "result numbers")
    project.settings(
        '[[schedule]]\ndate = 2001-01-01\npublish = ["one"]\n'
        '[[schedule]]\ndate = 2999-01-01\npublish = ["two"]\n'
    )
    starter = 'open("../data/given.csv")\nopen("result.csv", "w")  # "data/private.csv"'
    project.lesson(
        exercise(starter, "", 'open("data/private.csv")')
        + exercise('open("data/link.csv")', "", "", ".code")
    )
    project.lesson(exercise('open("data/later.csv")', "", ""), folder="02-two")
    project.build()
    public = [data for path, data in project.output().items() if path.startswith("build/site/")]
    assert [data for data in public if data.endswith(b" numbers")] == [b"given numbers"]


@pytest.mark.parametrize("run", ["python", "{python}"])
def test_the_lessons_own_files_are_given_unless_a_solution_made_them(project, run):
    project.write("content/01-one/x.txt", "3")
    project.write("content/01-one/y.txt", "from the last build")
    starter = 'x = int(open("x.txt").read())\ny = ...'
    solution = 'y = 6\nwith open("y.txt", "w") as file:\n    file.write("solved")'
    later = exercise('open("y.txt")', "", "", ".code") + exercise('open("en.md")', "", "", ".code")
    project.lesson(exercise(starter, solution=solution, run=run) + later)
    project.build("html", "notebook")
    assert [[*one["files"]] for one in editors(project.page())] == [["x.txt"]]
    assert [*unpacked(load(project.root / "build/site/en/one.ipynb"))] == ["x.txt"]


def test_a_file_that_the_solution_writes_is_never_given_out(project):
    project.write("content/data/answer.txt", "stale")
    checks = 'assert y and open("data/answer.txt").read() == "6", "Save it."'
    solution = 'y = 6\nwith open("data/answer.txt", "w") as file:\n    file.write("6")'
    project.lesson(exercise(checks=checks, solution=solution))
    project.build("html", "notebook")
    assert editors(project.page())[0]["files"] == {}
    assert not unpacked(load(project.root / "build/site/en/one.ipynb"))


def test_no_solution_reaches_students(project):
    """Seeded arrangements of public and private code, around exercises that share its names."""
    rng, text = random.Random(16), fence("x = 3", "{python}")
    for rank in range(10):
        code = f"y = x + x; SECRET{rank} = 'SECRET'  # SECRET"
        private = fence(f"x = 3; y = 0; print('SECRET')\nz{rank} = 1", "{python}")
        if block := rng.choice(["solution", "instructor", ""]):
            text += f"::: {block}\n{private}:::\n\n"
        starter = rng.choice([STARTER, "y = ...", f"y = ...\nz{rank}", "import scipy\ny = ..."])
        checks, run = rng.choice([CHECKS, ""]), rng.choice(["python", "{python}"])
        text += exercise(starter, checks, code, rng.choice([".code", f"#ex-n{rank} .code"]), run)
    project.lesson(text)
    project.build("html", "notebook")
    told = {path.split("/")[1] for path, data in project.output().items() if b"SECRET'" in data}
    assert told == {"instructor"}
    assert "SECRET" not in project.page()
    assert any(one["before"] for one in editors(project.page()))


def test_the_notebook_has_the_same_checks_and_runs_to_its_end(project, tmp_path):
    project.write("content/data/x.txt", "3")
    checks = 'assert x == 3, "Keep x."\n' + CHECKS
    project.lesson(exercise('x = int(open("../data/x.txt").read())\ny = ...', checks))
    project.build("notebook")
    notebook = load(project.root / "build/site/en/one.ipynb")
    (starter,), (cell,) = tagged(notebook, "exercise"), tagged(notebook, "checks")
    assert cell.source == "# CHECKS 1.1\n" + checks
    solved = starter.copy() | {"id": "solved", "source": "y = 6"}
    notebook.cells += [type(cell)(solved), type(cell)(cell | {"id": "again"})]
    executed(notebook, tmp_path)
    assert printed(cell).startswith("✗ Checks passed: 1 of 2.\nDouble x.")
    assert printed(notebook.cells[-1]) == "✓ Checks passed: 2 of 2."


def test_paper_and_slides_show_the_code_without_its_checks(project):
    project.lesson(exercise(name="#ex-a .slide"))
    project.build("pdf", "slides")
    for path in ("en/one.pdf", "en/one/slides.pdf"):
        assert "y = ..." in project.pdf_text(path) and "Double" not in project.pdf_text(path)


@pytest.mark.parametrize(
    ("changes", "line"),
    [
        ({"checks": 'assert y == 2 * x, "Doublez x."'}, None),
        ({"checks": 'assert y == 6, "Doublez x."'}, 12),
        ({"starter": "x = +3\ny = ..."}, 6),
        ({"checks": ""}, 5),
    ],
)
def test_a_translation_changes_only_the_messages(project, changes, line):
    project.settings(languages=("en", "fr"))
    project.lesson(exercise())
    project.lesson(exercise(**changes), "fr", front="title: Un")
    context = OutputContext(project.session())
    problems = parity_problems(context, context.course.lessons["one"], "fr")
    assert [one.place.line for one in problems] == [line] * bool(line)
    if line is None:
        assert len({job.key() for _, job in context.session.executed}) == 2, "runs are shared"


def test_messages_go_to_the_translator():
    code = 'assert kind == "mean", "Wrong."\nassert y in ("a", "b"), (\n    "Look at y ~ x."\n)\n'
    units = [part for part in python_parts(code, None) if isinstance(part, Unit)]
    assert ["".join(map(str, unit.parts)) for unit in units] == ["Wrong.", "Look at y ~ x."]


def test_dropping_messages_keeps_each_check_on_its_line():
    rng = random.Random(7)
    conditions = ["x", '"é€" in x', "f(x,\n  1)"]
    messages = ['"Я, é"', '(\n  "a"\n  "ü"\n)', '"""a\n\nб"""', 'f"{x} é"', '"a"; y = "é"']
    for _ in range(200):
        lines = (f"assert {rng.choice(conditions)}, {rng.choice(messages)}" for _ in range(4))
        code = "\n".join(lines)
        before, after = asserts_in(code), asserts_in(without_messages(code))
        assert [one.lineno for one in before] == [one.lineno for one in after]
        assert not any(getattr(one.msg, "value", "") for one in after)


@pytest.mark.parametrize("checks", [CHECKS, ""])
def test_the_author_of_checks_is_told_when_the_page_cannot_run_them(project, checks):
    project.lesson(exercise("import pandas\n" + STARTER, checks))
    project.build()
    told = [(one.place.line, "other than NumPy" in one.message) for one in project.warnings]
    assert told == ([(4, True)] if checks else [])
