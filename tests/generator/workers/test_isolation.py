"""One computation has one result, whatever ran before it and wherever it is shown."""

import random
import re

import numpy as np
import pytest

from polycop.workers import pool
from tests.generator.reading import text

EXPERIMENT = "figures/demo/experiments.py"
VALUE = '{{ run("demo.line").value }}'
#: What one job may set, and an expression that would show it in the next.
SETTINGS = [
    ("pd.set_option('display.float_format', '{:.1f}'.format)", "pd.Series([0.049])"),
    ("np.set_printoptions(precision=1)", "np.array([0.049])"),
    ("sklearn.set_config(print_changed_only=False)", "sklearn.linear_model.Ridge()"),
    ("decimal.getcontext().prec = 2", "decimal.Decimal(1) / 3"),
    ("os.environ['UNIT'] = 'km'", "os.getenv('UNIT')"),
    ("np.mean = np.median", "np.mean([1, 2, 6])"),
    ("np.random.seed(5)", "np.random.rand()"),
]
IMPORTS = "import decimal, os, numpy as np, pandas as pd, sklearn.linear_model\n"


@pytest.mark.parametrize("can_fork", [True, False], ids=["fork", "no fork"])
def test_no_setting_reaches_the_next_job(project, monkeypatch, tmp_path_factory, can_fork):
    monkeypatch.setattr(pool, "core_count", lambda: 1)
    if not can_fork:
        folder = tmp_path_factory.mktemp("site")
        (folder / "sitecustomize.py").write_text("import os\ndel os.fork")
        monkeypatch.setenv("PYTHONPATH", str(folder))
    shows = IMPORTS + "\n".join(f"print({shown})" for _, shown in SETTINGS)
    project.write("figures/demo/recipes/sets.py", IMPORTS + "\n".join(s for s, _ in SETTINGS))
    project.write("figures/demo/recipes/first.py", shows)
    project.write("figures/demo/recipes/last.py", shows)
    project.lesson("\n\n".join(f'{{{{ recipe("demo.{n}") }}}}' for n in ("first", "sets", "last")))
    project.build()
    first, last = re.findall(r"(?s)<samp>(.+?)</samp>", project.page())
    assert first == last
    assert "0.049" in last


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("np.random.randint(9000)", np.random.RandomState(0).randint(9000)),
        ("random.randrange(9000)", random.Random(0).randrange(9000)),
        (
            "np.random.default_rng().integers(9000)",
            np.random.default_rng(random.Random(0).getrandbits(128)).integers(9000),
        ),
        (
            "random.Random().randrange(9000)",
            random.Random(random.Random(0).getrandbits(128)).randrange(9000),
        ),
        ("np.random.default_rng(3).integers(9000)", np.random.default_rng(3).integers(9000)),
    ],
)
def test_what_the_author_did_not_seed_is_seeded(project, expression, expected):
    source = f"import random, numpy as np\ndef line():\n    return dict(value={expression})"
    project.write(EXPERIMENT, source)
    assert text(project, VALUE) == str(expected)


@pytest.mark.parametrize(
    "expression",
    [
        "random.Random(int(time.time())).random()",
        "random.Random(datetime.datetime.now().microsecond).random()",
        "secrets.randbits(40)",
        "str(uuid.uuid4())",
        "subprocess.check_output([sys.executable, '-c', 'print(id(0), __import__(\"os\").getpid())'], text=True)",  # noqa: E501
    ],
)
def test_randomness_that_cannot_be_seeded_is_refused(project, expression):
    modules = sorted(
        {*re.findall(r"\b(random|time|datetime|secrets|uuid|subprocess|sys)\.", expression)}
    )
    source = f"import {', '.join(modules)}\ndef line():\n    return dict(value={expression})"
    project.write(EXPERIMENT, source)
    project.lesson(VALUE)
    (problem,) = project.problems()
    assert problem.message == "experiment demo.line() gave another result on a second run"


def test_a_folder_is_listed_in_the_same_order_everywhere(project):
    for name in "qwertyuiop":
        project.write(f"content/data/{name}", "")
    listings = "glob.glob('*', root_dir='content/data') + os.listdir('content/data')"
    project.write(
        EXPERIMENT, f"import glob, os\ndef line():\n    return dict(value=''.join({listings}))"
    )
    assert text(project, VALUE) == "eiopqrtuwy" * 2


def test_languages_never_show_two_runs_of_a_timing(project):
    project.settings(languages=["en", "fr"])
    source = "import time\ndef line():\n    return dict(value=str(time.perf_counter_ns()))"
    project.write(EXPERIMENT, source)
    for language in ("en", "fr"):
        project.lesson(f"={VALUE}=", language)
    project.build()
    # A trial that replaces the stored result without publishing it, and is then undone.
    project.write(EXPERIMENT, source + "\n# A trial.")
    project.run("check", "--format", "html")
    project.write(EXPERIMENT, source)
    project.lesson(f"={VALUE}= Une phrase.", "fr")
    project.build()
    pages = [data.decode() for name, data in project.output().items() if "one/index" in name]
    assert len(pages) == 4
    assert len({re.search(r"=(\d+)=", page)[1] for page in pages}) == 1


@pytest.mark.parametrize("top", ["rng = np.random.default_rng(0)", "rng = np.random; rng.seed(0)"])
def test_each_position_of_a_slider_is_what_a_run_would_give(project, top):
    project.write(
        EXPERIMENT,
        f"import numpy as np\n{top}\ndef line(slope):\n"
        "    return dict(x=[0, 1], y=[0, slope], area=rng.normal(size=slope).mean())",
    )
    project.replace("figures/demo/labels.toml", "[en]", '[en]\narea = "Mean"')
    project.lesson(
        '{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2, 3]},'
        ' readouts={"area": "0.000"}) }}'
    )
    project.build()
    make = np.random.default_rng if "default" in top else np.random.RandomState
    wide, narrow = {data.decode() for name, data in project.output().items() if "sliders-" in name}
    for size in (1, 2, 3):
        mean = f'{abs(make(0).normal(size=size).mean()):.3f}"'
        assert mean in wide
        assert mean in narrow


@pytest.mark.parametrize("category", ["FutureWarning", "DeprecationWarning"])
def test_a_deprecation_is_said_once_and_stops_nothing(project, category):
    warn = f"import warnings\nwarnings.warn('old', {category})\n"
    project.write(EXPERIMENT, warn + "def line(k):\n    return dict(value=k)")
    project.write("figures/demo/recipes/r.py", warn)
    project.lesson(
        '{{ run("demo.line", k=1).value }} {{ run("demo.line", k=2).value }}\n\n'
        '{{ recipe("demo.r") }}'
    )
    done = project.run("build", "--format", "html")
    assert done.returncode == 0
    assert done.stderr.count(f".py:2: warning: {category}: old") == 1


def test_a_recipe_shows_what_compiled_code_prints_too(project):
    project.write("figures/demo/recipes/r.py", "import os\nprint(1)\nos.write(1, b'2')\nprint(3)")
    project.lesson('{{ recipe("demo.r") }}')
    project.build()
    assert "<samp>1\n23</samp>" in project.page()


@pytest.mark.parametrize(
    "code",
    [
        "while True: print('a' * 1000)",
        "while True: print(end='a')",
        "__import__('os').system('yes')",
    ],
)
def test_a_recipe_that_prints_without_end_is_stopped(project, code):
    project.write("figures/demo/recipes/r.py", code)
    project.lesson('{{ recipe("demo.r") }}')
    assert project.problems()[0].message == "demo.r prints over 1,000,000 characters"


@pytest.mark.parametrize(
    ("start_up", "said"),
    [("print('Hello ' * 50_000, flush=True)", None), ("os._exit(4)", "it ended with status 4")],
)
def test_what_python_does_at_start_up_never_hangs_a_build(
    project, monkeypatch, tmp_path_factory, start_up, said
):
    folder = tmp_path_factory.mktemp("site")
    (folder / "sitecustomize.py").write_text(f"import os\n{start_up}")
    monkeypatch.setenv("PYTHONPATH", str(folder))
    project.lesson('{{ run("demo.line").k }}')
    if said:
        assert project.problems()[0].message == f"a worker process could not start: {said}"
    else:
        project.build()
        assert "<p>12</p>" in project.page()


def test_a_worker_that_cannot_be_launched_is_a_problem(project, monkeypatch):
    monkeypatch.setattr("sys.executable", "/no/such/python")
    project.lesson('{{ run("demo.line").k }}')
    assert "could not start" in project.problems()[0].message


@pytest.mark.parametrize(
    ("code", "line", "message"),
    [
        ("ax.legend()", 4, "UserWarning: No artists with labels"),
        # These two come after the function has returned, and the last is only logged.
        ("ax.xaxis.set_major_formatter(np.divide)", 2, "RuntimeWarning"),
        (
            "ax.set(xlim=(0, 9), ylim=(0, 1)); ax.set_aspect(1, 'datalim')",
            2,
            "matplotlib: Ignoring",
        ),
    ],
)
def test_a_warning_of_a_plot_is_printed_once_with_its_line(project, code, line, message):
    source = "import numpy as np\ndef line(fig):\n    (ax := fig.subplots()).plot([0, 1])\n    "
    project.write("figures/demo/plots.py", source + code)
    project.lesson('{{ plot("demo.line") }}')
    done = project.run("build", "--format", "html")
    assert done.returncode == 0, done.stderr
    assert f"figures/demo/plots.py:{line}: warning: {message}" in done.stderr
    assert done.stderr.count("Warning") + done.stderr.count("Ignoring") == done.stderr.count(
        "warning:"
    )
