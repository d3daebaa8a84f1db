"""However a build goes wrong, the last good output stays and the cause is named."""

import errno
import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import psutil
import pytest

EXPERIMENT = "figures/demo/experiments.py"
USES_IT = '\nText.\n\n{{ run("demo.line").x }}'
ENDLESS = (
    "import os\ndef line():\n    open('pid', 'w').write(str(os.getpid()))\n    while True: pass"
)


def test_all_problems_come_at_once_with_their_lines(project):
    project.lesson("Good.")
    assert project.run("build", "--format", "html").returncode == 0
    good = project.output()
    project.write(EXPERIMENT, "def line():\n    return {'x': 1}\n\ndef bad():\n    return 1 / 0\n")
    project.lesson(
        r"""
        {% set r = run("demo.line") %}{% set b = run("demo.bad") %}
        {{ r.y }}
        $\lamda$
        @fig-none
        ![A photo](missing.png)
        {{ claim(r.x > 1) }}
        {{ plot("demo.lines", r, alt="A line") }}

        ::: nota
        :::
        """
    )
    done = project.run("build")
    errors = [
        line.split(": error: ")[0] for line in done.stderr.splitlines() if ": error: " in line
    ]
    in_lesson = [f"content/01-one/en.md:{line}" for line in (5, 6, 7, 8, 9, 10, 12)]
    assert errors == [*in_lesson, f"{EXPERIMENT}:5"]
    assert done.stderr.count("hint: ") == 8
    assert "content/01-one/en.md:4: called from here" in done.stderr
    assert (done.returncode, "Traceback" in done.stderr, project.output()) == (1, False, good)


@pytest.mark.parametrize(
    "body",
    ['{{ plot("x" * 300 ~ ".line", alt="A") }}', "![A](a%00.png)", "![A](loop.png)"],
    ids=["long", "null", "loop"],
)
def test_a_name_that_the_system_refuses_is_a_located_problem(project, body):
    project.lesson(body)
    (project.root / "content/01-one/loop.png").symlink_to("loop.png")
    assert [str(problem.place) for problem in project.problems()] == ["content/01-one/en.md:4"]


def test_a_missing_label_is_named(project):
    project.replace("figures/demo/plots.py", 't("x")', 't("slop")')
    project.lesson('{{ plot("demo.line", run("demo.line")) }}')
    (problem,) = project.problems()
    assert "'slope'" in problem.hint
    assert str(problem.place) == "figures/demo/plots.py:5"


def test_a_faulty_macro_is_reported_once_at_its_line(project):
    project.write("content/macros.tex", "\\newcommand{\\a}{\n1}\n\\newcomand{\\b}{2}\n")
    project.lesson("$x$ and $y$")
    assert [str(problem.place) for problem in project.problems()] == ["content/macros.tex:3"]


def test_a_lessons_macro_stays_in_its_lesson(project):
    project.lesson(r"$\newcommand{\vv}[1]{\mathbf{#1}}$" + "\n\n" + r"$\vv{x}$")
    project.build()
    project.lesson(r"$\vv{x}$", folder="02-two")
    assert [str(problem.place) for problem in project.problems()] == ["content/02-two/en.md:4"]


def test_a_convergence_warning_fails_even_inside_cross_validation(project):
    project.write(
        EXPERIMENT,
        """\
        from sklearn.datasets import load_breast_cancer
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score
        def line():
            data = load_breast_cancer(return_X_y=True)
            return {"x": cross_val_score(LogisticRegression(max_iter=5), *data, n_jobs=2).mean()}
        """,
    )
    project.lesson(USES_IT)
    for _ in range(2):
        (problem,) = project.problems()
        assert problem.message.startswith("ConvergenceWarning")
        assert str(problem.place) == f"{EXPERIMENT}:6"


def test_a_recipe_shows_its_real_output_and_may_not_warn(project):
    project.write("content/data/n.txt", "6")
    project.write("figures/demo/recipes/r.py", "print(int(open('data/n.txt').read()) * 7)")
    project.lesson('{{ recipe("demo.r") }}')
    project.build()
    assert "<samp>42</samp>" in project.page()
    project.write("figures/demo/recipes/r.py", "import warnings\nwarnings.warn('odd')")
    assert project.problems()[0].message == "UserWarning: odd"


@pytest.mark.parametrize(
    ("source", "said"),
    [
        (ENDLESS, "experiment demo.line() was stopped after 2 s"),
        ("import os\ndef line():\n    os._exit(3)", "demo.line() ended its process"),
        ("import sys\ndef line():\n    sys.exit(2)", "SystemExit"),
        ("def line(:", "SyntaxError"),
        ("def line():\n    return {'x': object()}", "'x' is a object"),
    ],
    ids=["endless", "crash", "exit", "syntax", "unstorable"],
)
def test_a_faulty_experiment_is_named_and_the_next_build_works(project, source, said):
    project.settings("time_limit = 2" if source == ENDLESS else "")
    project.write(EXPERIMENT, source)
    project.lesson(USES_IT)
    (problem,) = project.problems()
    assert ((problem.calls or [problem.place])[0].line, said in problem.message) == (6, True)
    project.settings()
    project.write(EXPERIMENT, "def line():\n    return {'x': 'mended'}")
    project.build()
    assert "mended" in project.page()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_stopping_a_build_leaves_no_process(project, stop):
    project.write(EXPERIMENT, ENDLESS)
    project.lesson(USES_IT)
    with subprocess.Popen(
        project.command("build"),
        cwd=project.root,
        stderr=subprocess.PIPE,
        # A test runner in the background passes on an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as build:
        while not (project.root / "pid").exists():
            assert build.poll() is None
            time.sleep(0.05)
        workers = psutil.Process(build.pid).children(recursive=True)
        build.send_signal(stop)
        # Workers share this pipe, so it closes only when the last of them has gone.
        assert b"Traceback" not in build.communicate(timeout=30)[1]
    assert workers
    assert build.returncode != 0


def many_lessons(project, word):
    for index in range(12):
        project.lesson(f"{word} {index}.", folder=f"{index}-lesson{index}")


def site(project):
    return {name: data for name, data in project.output().items() if name.startswith("build/site")}


def test_a_killed_build_leaves_the_old_site_or_the_new(project):
    versions = {}
    for word in ("Old", "New"):
        many_lessons(project, word)
        project.build()
        versions[word] = site(project)
    chance = random.Random(0)
    for attempt in range(6):
        many_lessons(project, word := ("Old", "New")[attempt % 2])
        command = project.command("build", "--format", "html")
        with subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) as build:
            while build.poll() is None and not list(project.root.glob("build/.site.*")):
                time.sleep(0.001)
            time.sleep(chance.random() * 0.02)
            build.kill()
        assert site(project) in versions.values()
        project.build()
        assert site(project) == versions[word]
        assert not list(project.root.glob("build/.*.polycop-*"))


def test_two_builds_at_once(project, tmp_path):
    many_lessons(project, "Text")
    command = project.command("build", "--format", "html")
    builds = [subprocess.Popen(command, cwd=project.root, stdout=subprocess.DEVNULL) for _ in "ab"]
    assert [build.wait() for build in builds] == [0, 0]
    assert project.output() == project.clean_output(tmp_path / "clean")


def test_a_full_disk_leaves_the_old_output(project, monkeypatch, tmp_path):
    many_lessons(project, "Old")
    project.build()
    old = project.output()
    many_lessons(project, "New")
    write, room = Path.write_bytes, iter(range(18))

    def filling(path, data):
        if next(room, None) is None:
            write(path, data[:10])
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return write(path, data)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(Path, "write_bytes", filling)
        project.build()
    assert project.output() == old
    project.build()
    assert project.output() == project.clean_output(tmp_path / "clean")


@pytest.mark.parametrize(
    "body",
    [
        "{% macro m(n) %}{{ m(n) }}{{ m(n) }}{% endmacro %}{{ m(1) }}",
        '{% include "en.md" %}',
        "{{ 'x' * 10**10 }}",
        "> " * 100_000,
        "word " * 1_000_000,
    ],
    ids=["macro", "include", "string", "nesting", "size"],
)
def test_runaways_are_refused_under_caps_on_memory_and_time(project, body):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    project.lesson(body)
    done = project.run("build", "--format", "html", preexec_fn=cap)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert done.stderr.startswith("content/01-one/en.md:")


@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_an_experiment_may_start_workers_of_its_own(project, method):
    project.write(
        EXPERIMENT,
        f"""
        import multiprocessing
        def square(x):
            return x * x
        def line():
            with multiprocessing.get_context("{method}").Pool(2) as pool:
                return {{"x": sum(pool.map(square, range(12)))}}
        """,
    )
    project.lesson(USES_IT)
    project.build()
    assert "<p>506</p>" in project.page()


def test_any_locale_and_folder_name(project, tmp_path):
    project.settings(languages=["bg"])
    project.lesson("λ и $\\lambda$", "bg", "01-седмица 1", "title: Урок")
    project.build()
    expected = project.output()
    project.root = project.root.rename(tmp_path / "моят курс")
    (project.root / "build").rename(tmp_path / "old")
    legacy = {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    assert project.run("build", "--format", "html", "-v", env=legacy).returncode == 0
    assert project.output() == expected
