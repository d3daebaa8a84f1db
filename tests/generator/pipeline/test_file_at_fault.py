"""A problem is headed by the file at fault, once, however many lessons and languages meet it."""

import pytest

from polycop.preview.overlay import with_overlay

EXPERIMENTS, PLOTS, LABELS = (
    f"figures/demo/{name}" for name in ("experiments.py", "plots.py", "labels.toml")
)
RUN = '{{ run("demo.line").x }}'
PLOT = '{{ plot("demo.line", run("demo.line"), alt="A") }}'


def only_problem(project, body, *formats):
    project.settings(languages=["en", "fr"])
    for language in ("en", "fr"):
        project.lesson(body, language)
    (problem,) = project.problems(*formats)
    return problem


def test_many_runs_are_one_error_on_the_console_and_on_github(project):
    project.write(EXPERIMENTS, "def line(slope):\n    raise ValueError(slope)\n")
    project.lesson("\n".join(f'{{{{ run("demo.line", slope={n}).x }}}}' for n in range(5)))
    done = project.run("build", "--format", "html", env={"GITHUB_ACTIONS": "true"})
    assert done.stderr.splitlines()[-7:] == [
        f"{EXPERIMENTS}:2: error: ValueError: 0",
        "  | raise ValueError(slope)",
        *(f"  content/01-one/en.md:{line}: called from here" for line in (4, 5, 6)),
        "  and 2 more",
        "  hint: fix that line of Python",
    ]
    (annotation,) = done.stdout.splitlines()
    assert f"{EXPERIMENTS},line=2::ValueError: 0%0Acontent/01-one/en.md:4: called" in annotation


@pytest.mark.parametrize(
    ("source", "line", "said"),
    [
        ("import functools\n@functools.cache\ndef line():\n    x = 1", 3, "returned nothing"),
        ("\ndef line():\n    return {'x': {1, 2}}", 2, "a set has no order"),
        ("import os\ndef line():\n    os._exit(3)", 2, "ended its process"),
        ("\nimport absent_library.part", 2, "add absent_library to requirements.txt"),
        ("import plots", 1, "figures.demo.plots"),
        ("import os.absent", 1, "os has no such module"),
    ],
)
def test_an_experiment(project, source, line, said):
    project.write(EXPERIMENTS, source)
    problem = only_problem(project, RUN)
    assert str(problem.place) == f"{EXPERIMENTS}:{line}"
    assert said in f"{problem.message} {problem.hint}"
    assert list(map(str, problem.calls)) == ["content/01-one/en.md:4", "content/01-one/fr.md:4"]


def test_an_experiment_that_fails_at_some_positions_of_a_slider(project):
    source = "def line(slope=2):\n    assert slope == 2, slope\n    return {'x': [1], 'y': [1]}"
    project.write(EXPERIMENTS, source)
    body = '{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2, 3]}) }}'
    assert str(only_problem(project, body).place) == f"{EXPERIMENTS}:2"


@pytest.mark.parametrize("call", ['run("demo.line", slop=1)', 'run("demo.lines")'])
def test_a_wrong_call_stays_in_the_lesson(project, call):
    project.lesson(f"{{{{ {call}.x }}}}")
    assert [str(one.place) for one in project.problems()] == ["content/01-one/en.md:4"]


@pytest.mark.parametrize(
    ("path", "old", "new", "place"),
    [
        (PLOTS, 't("x")', 't("typo")', f"{PLOTS}:5"),
        (PLOTS, "    ax = ", "    return\n    ax = ", f"{PLOTS}:2"),
        (PLOTS, 't("x")', r'r"$\lamda$"', f"{PLOTS}:2"),
        (LABELS, 'x = "Surface"\n', "", f"{LABELS}:6"),
        (LABELS, '"Surface"', '"Surface en {unité}"', f"{LABELS}:7"),
        (LABELS, '"Surface"', "Surface", f"{LABELS}:7"),
        (LABELS, '"Surface"', r"'Surface $\lamda$'", f"{LABELS}:7"),
    ],
    ids=["typo", "empty", "own tex", "untranslated", "placeholder", "toml", "tex"],
)
def test_a_plot_or_its_labels(project, path, old, new, place):
    project.replace(path, old, new)
    problem = only_problem(project, PLOT)
    assert str(problem.place) == place, problem


@pytest.mark.parametrize("kind", ["experiment", "recipe"])
def test_a_word_in_a_table(project, kind):
    rows = [f"{n},{'oops' if n == 7 else n * n % 23 + 0.5}" for n in range(40)]
    project.write("content/data/t.csv", "\n".join(["a,b", *rows]))
    reading = "import polycop\ntable = polycop.read_table('{}data/t.csv')"
    project.write(EXPERIMENTS, reading.format("content/"))
    project.write("figures/demo/recipes/r.py", reading.format(""))
    problem = only_problem(project, RUN if kind == "experiment" else '{{ recipe("demo.r") }}')
    assert str(problem.place) == "content/data/t.csv:9"
    assert (problem.related[-1][0].line, problem.related[-1][1]) == (2, "read here")


def test_a_worker_that_cannot_start_blames_no_line(project, monkeypatch):
    monkeypatch.setattr("sys.executable", "/absent/python")
    problem = only_problem(project, f"$x$ and {RUN}\n\n$y$")
    assert (problem.place, problem.calls) == (None, ())


def test_the_previews_overlay_quotes_the_line_at_fault(project):
    project.write(EXPERIMENTS, "def line():\n    return 1 / 0\n")
    page = with_overlay(None, [only_problem(project, RUN)], project.root, "1", "site", "/").decode()
    assert f"<b>{EXPERIMENTS}:2:</b>" in page
    assert "<code>return 1 / 0</code>\ncontent/01-one/en.md:4: called from here" in page
