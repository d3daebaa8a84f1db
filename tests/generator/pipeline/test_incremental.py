"""The cache is never stale, and does no more work than a change needs."""

import os
import random
import shutil

import pytest

from polycop.resources import THEME

EXPERIMENTS = """
from pathlib import Path
from figures.demo.helper import scaled

OFFSET = 1

def line(slope=2.0):
    cell = float(Path("content/data/table.csv").read_text().split()[1])
    extra = float(Path("notes.txt").read_text()) if Path("notes.txt").exists() else 0
    total = scaled(cell) + OFFSET + extra
    return {"total": total, "x": [0, 1], "y": [0, total / 100]}
"""
LESSON = r"""
The total is {{ r.total }}, in $\R$. Word1.

{% include "part.md" %}

{{ plot("demo.line", r, alt="A line.") }}

::: solution
Secret1.
:::
"""
#: Each edit swaps two texts of the same length, which dates and sizes would miss.
EDITS = {
    "cell": ("content/data/table.csv", "31", "47"),
    "helper": ("figures/demo/helper.py", "* 2", "* 3"),
    "constant": ("figures/demo/experiments.py", "OFFSET = 1", "OFFSET = 5"),
    "label": ("figures/demo/labels.toml", "Area", "Size"),
    "plot": ("figures/demo/plots.py", "(0, 10)", "(0, 20)"),
    "include": ("content/part.md", "Part1", "Part2"),
    "template": ("templates/lesson.html", "Theme1", "Theme2"),
    "macro": ("content/macros.tex", "{R}}", "{Q}}"),
    "shared": ("content/01-one/shared.jinja", "r = run", "r =  run"),
    "prose": ("content/01-one/en.md", "Word1", "Word2"),
    "solution": ("content/01-one/en.md", "Secret1", "Secret2"),
    "title": ("content/02-two/en.md", "title: Two", "title: Duo"),
    "target": ("content/02-two/en.md", "## A {#sec-a}\n## B", "## B\n## A {#sec-a}"),
    "release": ("content/course.toml", "solutions = []", "solutions = ['one']"),
}


@pytest.fixture
def course(project):
    project.settings("released_solutions = []")
    project.write("figures/demo/experiments.py", EXPERIMENTS)
    project.write("figures/demo/helper.py", "def scaled(x):\n    return x * 2\n")
    project.write("content/data/table.csv", "x\n31\n")
    project.write("content/macros.tex", r"\newcommand{\R}{\mathbb{R}}")
    project.write("content/part.md", "Part1, see @two/sec-a.")
    project.write("content/01-one/shared.jinja", '{% set r = run("demo.line") %}')
    built_in = (THEME / "lesson.html").read_text("utf-8")
    project.write("templates/lesson.html", built_in.replace("</h1>", "</h1>Theme1").encode())
    project.lesson(LESSON)
    project.lesson("## A {#sec-a}\n## B", folder="02-two", front="title: Two")
    return project


def toggle(course, name):
    path, one, other = EDITS[name]
    status = (course.root / path).stat()
    is_first = one in (course.root / path).read_text("utf-8")
    course.replace(path, *((one, other) if is_first else (other, one)))
    os.utime(course.root / path, ns=(status.st_atime_ns, status.st_mtime_ns))


def rebuilt_without_cache(course, *formats):
    (course.root / "build").rename(course.root / ".warm")
    course.build(*formats)
    clean = course.output()
    shutil.rmtree(course.root / "build")
    (course.root / ".warm").rename(course.root / "build")
    return clean


def test_each_kind_of_change_gives_the_bytes_of_a_clean_build(course, tmp_path):
    course.build("html", "pdf")
    for name in EDITS:
        before = course.output()
        toggle(course, name)
        course.build("html", "pdf")
        assert (course.output() != before) == (name != "shared"), name
        assert course.output() == rebuilt_without_cache(course, "html", "pdf"), name
    assert course.output() == course.clean_output(tmp_path / "другаде и там", "html", "pdf")


def test_random_edits_give_the_bytes_of_a_clean_build(course):
    chance = random.Random(0)
    course.build()
    for _ in range(12):
        for name in chance.sample(list(EDITS), chance.randint(1, 3)):
            toggle(course, name)
        if chance.random() < 0.3:
            (course.root / "notes.txt").unlink(missing_ok=True)
        elif chance.random() < 0.4:
            course.write("notes.txt", str(chance.randint(1, 9)))
        course.build(**chance.choice([{}, {"lessons": ("two",)}]))
        course.build()
        assert course.output() == rebuilt_without_cache(course)


@pytest.mark.parametrize(
    "change",
    [
        lambda course: toggle(course, "helper"),
        lambda course: toggle(course, "release"),
        lambda course: course.write("notes.txt", "5"),
        lambda course: course.lesson("New.", folder="03-three"),
        lambda course: course.write("templates/styles/custom.css", "p { color: red }"),
        lambda course: (course.root / "build/site/assets/site.js").unlink(),
    ],
    ids=["helper", "setting", "new file", "new lesson", "theme", "output"],
)
def test_the_shortcut_for_no_change_misses_no_change(course, change):
    course.run("build", "--format", "html")
    assert course.run("build", "--format", "html").stdout.endswith("is up to date.\n")
    change(course)
    assert "built" in course.run("build", "--format", "html").stdout
    assert course.output() == rebuilt_without_cache(course)


def test_prose_reruns_nothing_and_no_change_makes_nothing(course):
    course.build()
    assert course.build().made == []
    toggle(course, "prose")
    assert {target.lesson for target in course.build().made} == {"one"}
    assert course.ran == {}


def test_an_equal_result_stops_the_rebuild_and_the_reason_is_given(course):
    course.build()
    course.replace("figures/demo/helper.py", "x * 2", "2 * x")
    course.build()
    assert course.ran == {"experiment demo.line()": "figures/demo/helper.py changed"}


def test_an_experiment_runs_once_for_all_languages(project):
    project.settings(languages=["fr", "en", "bg"])
    project.write(
        "figures/demo/experiments.py",
        "def line():\n    print('ran', file=open('log', 'a'))\n    return {'x': 1}",
    )
    for language in ("fr", "en", "bg"):
        project.lesson('{{ run("demo.line").x }}', language)
    project.build()
    assert (project.root / "log").read_text() == "ran\n"


def test_a_new_library_version_reruns_the_experiments(project, tmp_path):
    libraries = tmp_path / "libraries"
    (libraries / "lib-1.0.dist-info").mkdir(parents=True)
    project.lesson('{{ run("demo.line").k }}')
    environment = {"PYTHONPATH": str(libraries)}
    project.run("build", "--format", "html", env=environment)
    (libraries / "lib-1.0.dist-info").rename(libraries / "lib-1.1.dist-info")
    done = project.run("build", "--format", "html", "-v", env=environment)
    assert "experiment demo.line(): an installed library changed" in done.stdout
    assert project.output() == project.clean_output(tmp_path / "clean")


def test_data_read_by_compiled_code_is_covered(project):
    project.write(
        "figures/demo/experiments.py",
        """
        import subprocess
        def line():
            return {"text": subprocess.check_output(["cat", "content/data/t.txt"], text=True)}
        """,
    )
    project.lesson('{{ run("demo.line").text }}')
    for word in ("first", "other"):
        project.write("content/data/t.txt", word)
        project.build()
        assert word in project.page()


def test_a_damaged_cache_or_output_is_mended(course):
    course.build()
    clean = course.output()
    for index, path in enumerate(sorted(course.root.glob("build/cache/*/*"))):
        data = path.read_bytes()
        path.write_bytes([b"", data[:-3], data[:-1] + bytes([data[-1] ^ 1])][index % 3])
    course.write("build/site/en/one/index.html", "scribble")
    course.build()
    assert course.output() == clean


def test_output_without_a_source_goes_and_other_files_stay(course):
    course.build()
    course.write("build/site/CNAME", "mine")
    (course.root / "content/01-one").rename(course.root / "content/01-first")
    course.build()
    assert not (course.root / "build/site/en/one").exists()
    assert course.output()["build/site/CNAME"] == b"mine"


def test_a_file_that_is_not_ours_is_never_overwritten(project):
    project.lesson("Text.")
    project.write("build/site/index.html", "mine")
    assert "will not overwrite" in project.problems()[0].message
    assert project.output() == {"build/site/index.html": b"mine"}


def test_a_partial_build_keeps_what_is_current_and_drops_what_is_stale(course):
    course.build("html", "pdf")
    toggle(course, "prose")
    course.build("html")
    assert "build/site/en/two.pdf" in course.output()
    assert "build/site/en/one.pdf" not in course.output()
    assert "one.pdf" not in course.page()
