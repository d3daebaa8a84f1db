"""When cells run again, what prose can read of them, and what students' cells get."""

import pytest

from polycop.diagnostics import Mistake
from tests.generator.running import FOLDER, cell, private, run, shown, start, texts

MODEL = """
import numpy as np
from sklearn.linear_model import LinearRegression
model = LinearRegression().fit([[0], [1]], [1, 4])
models = {"line": model}
"""


def test_lines_and_comments_rerun_nothing(project):
    assert shown(project, "x = 1  # One.", "x") == [[], ["1"]]
    assert shown(project, "# Un.\n\nx = 1", "x # Deux.", first_line=7) == [[], ["1"]]
    assert project.ran == {}


def test_a_variable_is_read_as_it_stands_without_a_new_run(project):
    codes = ("a = [1]\nb = a\nsteps = iter('xy')", "b.append(2)\nnext(steps)", "del b", MODEL)
    assert shown(project, *codes)[1] == ["'x'"]
    ran = run(project, *codes, wanted=("a", "model"))
    assert [ran.variable("a", after) for after in (1, 2, 3)] == [[1], [1, 2], [1, 2]]
    assert ran.variable("model", 4).coef_ == pytest.approx([3])
    assert ran.variable("models", 4)["line"].intercept_ == pytest.approx(1)
    assert project.ran == {}
    for name, after, hint in (("b", 3, "a, steps"), ("model", 1, "a later cell")):
        with pytest.raises(Mistake) as raised:
            ran.variable(name, after)
        assert hint in raised.value.problems[0].hint


def test_a_large_value_or_a_property_is_kept_only_if_it_is_read(project):
    codes = (
        "import numpy as np\nbig = np.zeros(10**6)\nview = big[:]\n"
        "class Fit:\n    score = property(lambda self: np.random.rand() * 0 + 5)\nfit = Fit()",
        "view += 1\nnp.random.rand()",
    )
    first = shown(project, *codes)
    assert sum(f.stat().st_size for f in project.root.glob("build/cache/*/*")) < 100_000
    ran = run(project, *codes, wanted=("big", "fit.score"))
    assert [ran.variable("big", after).sum() for after in (1, 2)] == [0, 10**6]
    assert ran.variable("fit", 2).score == 5
    assert len(project.ran) == 1
    assert shown(project, *codes, "1", wanted=("fit.score",))[:2] == first
    with pytest.raises(Mistake, match="fit has no 'scores'"):
        _ = ran.variable("fit", 2).scores
    with pytest.raises(Mistake, match="cannot read as a whole"):
        str(ran.variable("fit", 2))


def test_a_property_follows_what_it_reads_and_shows_nothing(project):
    define = "class A:\n    twice = property(lambda _: print('!') or 2 * n)\na, n = A(), 1"
    ran = run(project, define, "n = 2", wanted=("a.twice",))
    assert [ran.variable("a", after).twice for after in (1, 2)] == [2, 4]
    assert [result.outputs for result in ran.results] == [(), ()]


@pytest.mark.parametrize(
    ("path", "code"),
    [
        (f"{FOLDER}/n.txt", "print(open('n.txt').read())"),
        ("content/data/n.txt", "print(open('../data/n.txt').read())"),
        (f"{FOLDER}/helper.py", "import helper"),
        (f"{FOLDER}/helper.py", "%run helper.py"),
        (f"{FOLDER}/n.txt", "!cat *.txt"),
    ],
)
def test_a_changed_file_is_noticed_and_prose_is_not(project, path, code):
    for value in ("1", "2"):
        project.write(path, f"print({value})" if path.endswith(".py") else value)
        assert shown(project, code) == [[value]]
    project.lesson("Other words.")
    assert shown(project, code) == [["2"]]
    assert project.ran == {}


@pytest.mark.parametrize(
    "code",
    [
        "%%writefile made\nx = 1",
        "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('made', format='pdf')",
        "import os, time\nos.makedirs('out', exist_ok=True)\nos.listdir()\n"
        "print(time.time_ns(), file=open('made', 'a'), flush=True)\nopen('made').read()",
        "import pandas as pd\npd.DataFrame([1]).to_csv('made')\n!ls\npd.read_csv('made')",
    ],
)
def test_cells_may_write_files(project, code):
    first = shown(project, code)
    assert (shown(project, code), project.ran) == (first, {})
    (project.root / FOLDER / "made").unlink()
    shown(project, code)
    assert (project.root / FOLDER / "made").exists()


def test_two_languages_that_write_one_file_take_turns_and_then_rest(project):
    code = "import time\nopen('f', 'w').write('{}')\ntime.sleep(0.3)\nprint(open('f').read())"
    project.lesson("Text.")
    for runs in (2, 0):
        session = project.session()
        waits = [start(project, code.format(word), session=session) for word in ("en", "fr")]
        assert [texts(wait().results[0]) for wait in waits] == [["en"], ["fr"]]
        assert session.jobs.ran == runs


def test_no_run_reads_a_file_that_another_is_still_writing(project):
    code = """
        import os, time
        time.sleep({})
        if not os.path.exists("memo"):
            with open("memo", "w") as file:
                time.sleep(1)
                file.write("whole")
        print(open("memo").read())
    """
    project.lesson("Text.")
    session = project.session()
    waits = [start(project, code.format(delay), session=session) for delay in (0, 0.5)]
    assert [texts(wait().results[0]) for wait in waits] == [["whole"]] * 2


def test_cells_run_where_there_is_no_fork(project, monkeypatch, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import os\ndel os.fork")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    first = "import os, matplotlib.pyplot as plt\nplt.plot([1])\nx = hasattr(os, 'fork')\nx"
    ((value, figure),) = shown(project, first)
    assert (value, type(figure).__name__) == ("False", "Figure")
    assert shown(project, "'x' in dir()") == [["False"]]


def test_a_failure_is_not_kept(project):
    for _ in range(2):
        assert run(project, "1 / 0").failed and project.ran


def for_students(project, *codes):
    """For each public cell, its output or the line of the cell that it needs."""
    ran = run(project, *codes)
    assert not ran.failed
    return [
        result.needs.line if result.needs else texts(result)
        for code, result in zip(codes, ran.results, strict=True)
        if not (isinstance(code, dict) and code.get("is_withheld"))
    ]


@pytest.mark.parametrize(
    ("codes", "last"),
    [
        ([private("x = 42"), "x"], 100),
        (["x = None", private("x = 42"), "print(x)"], 200),
        (["x = [0]", private("x[0] = 42"), "y = x[0] + 1", "y"], 200),
        (["x = 0\ndef f(): return x", private("x = 42"), "f()"], 200),
        (["x = 0", private("x = 42"), "if False: x = 1", "x"], 200),
        (["import numpy\nx = numpy.zeros(10**6)", private("x += 42"), "x.max()"], 200),
        ([private("open('f', 'w').write('42')"), "x = open('f').read()", "x"], 100),
        ([private("x = 42"), cell("x", may_fail=True)], 100),
        ([private("x = 42"), "x = 1", "x"], ["1"]),
        (["x = [1]", private("print(x)"), "x"], ["[1]"]),
        (["import random", private("random.random()"), "round(random.random(), 2)"], ["0.84"]),
    ],
)
def test_a_public_cell_that_needs_a_private_one_shows_nothing(project, codes, last):
    assert for_students(project, *codes)[-1] == last


def test_public_prose_cannot_read_what_a_private_cell_set(project):
    ran = run(project, "x = y = 1", private("x = 42"))
    assert (ran.variable("x", 1), ran.variable("y", 2)) == (1, 1)
    with pytest.raises(Mistake, match=r"comes from a private cell, at \S+:200"):
        ran.variable("x", 2)
