"""Ordinary Python works in a job as it does on its own, and gives the same page each time."""

import html
import re

import pytest

from tests.generator.reading import text

EXPERIMENT = "figures/demo/experiments.py"
VALUE = '{{ run("demo.line").value }}'
POOL = """
import multiprocessing, pathlib
def read(name):
    return pathlib.Path(name).read_text()
if __name__ == "__main__":
    with multiprocessing.get_context("{}").Pool(1) as pool:
        print(pool.map(read, ["../notes"])[0])
"""


def printed(project, code):
    project.write("figures/demo/recipes/r.py", code)
    project.lesson('{{ recipe("demo.r") }}')
    project.build()
    return html.unescape(re.search(r"(?s)<samp>(.+?)</samp>", project.page())[1])


def test_a_recipe_is_the_main_module(project, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":77")
    code = """
        '''
        >>> 1 + 1
        2
        '''
        import doctest, os, pickle, sys
        import matplotlib.pyplot as plt
        class Model:
            size = 3
        plt.plot([1])
        plt.show()
        print(os.path.basename(__file__), pickle.loads(pickle.dumps(Model())).size)
        print(doctest.testmod().attempted, map(str, []))
        sys.exit(0)
    """
    assert printed(project, code) == "r.py 3\n1 <map object at 0x...>"


def test_a_recipe_that_exits_with_a_failure_is_refused(project):
    project.write("figures/demo/recipes/r.py", "raise SystemExit('no data')")
    project.lesson('{{ recipe("demo.r") }}')
    assert project.problems()[0].message == "SystemExit: no data"


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_a_recipe_may_give_its_functions_to_a_pool(project, method):
    project.settings("time_limit = 60")
    for value in ("1", "2"):
        project.write("notes", value)
        assert printed(project, POOL.format(method)) == value


def test_a_summary_does_not_tell_the_time(project):
    code = """
        fit = __import__("statsmodels.regression.linear_model", fromlist=["OLS"]).OLS(
            [i * i % 7 for i in range(30)], [[1, i] for i in range(30)]
        ).fit()
        print(fit.summary(), fit.summary2())
    """
    output = printed(project, code)
    assert all(stamp in output for stamp in ("01 Jan 1970", "00:00:00", "1970-01-01 00:00"))


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_processes_do_not_repeat_each_others_draws(project, method):
    source = f"""
        import multiprocessing, numpy as np
        def draw(_):
            return np.random.default_rng().random()
        def line():
            with multiprocessing.get_context("{method}").Pool(1, maxtasksperchild=1) as pool:
                return dict(value=len(set(pool.map(draw, range(2), 1))))
    """
    project.write(EXPERIMENT, source)
    assert text(project, VALUE) == "2"


def test_temporary_folders_are_not_inputs(project):
    source = """
        import pathlib, shutil, tempfile
        def line():
            with tempfile.TemporaryDirectory() as folder:
                shutil.copytree("notes", folder + "/copy", symlinks=True)
                (link := pathlib.Path(folder, "link")).symlink_to(pathlib.Path("v").absolute())
                count = len(list(pathlib.Path(folder).rglob("*")))
                return dict(value=count * int(link.read_text()))
    """
    project.write(EXPERIMENT, source)
    project.write("notes/a", "")
    (project.root / "notes/b").symlink_to("a")
    project.write("v", "1")
    assert text(project, VALUE) == "4"
    assert text(project, "Now " + VALUE) == "Now 4"
    assert project.ran == {}
    project.write("v", "2")
    assert text(project, VALUE) == "8"


def test_a_resolved_link_may_be_pointed_elsewhere(project):
    read = "pathlib.Path('latest').resolve().read_text()"
    project.write(EXPERIMENT, f"import pathlib\ndef line():\n    return dict(value={read})")
    for value in ("1", "2"):
        project.write(value, value)
        (project.root / "latest").unlink(missing_ok=True)
        (project.root / "latest").symlink_to(value)
        assert text(project, VALUE) == value


@pytest.mark.parametrize("start", ["import joblib", "joblib = __import__('joblib')"])
def test_joblib_does_not_keep_a_stale_result(project, start):
    source = f"""
        {start}
        @joblib.Memory("memo", verbose=0).cache
        def load():
            return open("v").read()
        def line():
            return dict(value=load() + load())
    """
    project.write(EXPERIMENT, source)
    for value in ("1", "2"):
        project.write("v", value)
        assert text(project, VALUE) == value * 2
    text(project, "Now " + VALUE)
    assert project.ran == {}


def test_a_hand_made_cache_is_refused_once_it_is_out_of_date(project):
    source = """
        from pathlib import Path
        def line():
            if not Path("memo").exists():
                Path("memo").write_text(Path("marks").read_text())
            return dict(value=Path("memo").read_text())
    """
    project.write(EXPERIMENT, source)
    project.write("marks", "1")
    assert [text(project, VALUE) for _ in range(3)] == ["1"] * 3
    project.write("marks", "2")
    (problem,) = project.problems()
    assert problem.message == "memo was saved by an earlier run, and marks changed since"
    (project.root / "memo").unlink()
    assert text(project, VALUE) == "2"
