"""New courses, lessons and languages, and the CI jobs that come with them."""

import re
import shlex
import subprocess
import sys

import pytest
import yaml

from polycop.repository.scaffold import WORKFLOW
from polycop.resources import SHIPPED
from tests.project import Project


@pytest.fixture
def starter(project):
    assert project.run("new", "../new").returncode == 0
    made = Project.at(project.root.parent / "new")
    with made.pool:
        yield made


def test_new_overwrites_nothing(project):
    done = project.run("new", ".")
    assert (done.returncode, "this file exists" in done.stderr) == (1, True)
    assert not (project.root / "Makefile").exists()


def test_full_copies_the_shipped_course(project):
    project.run("new", "../full", "--full")
    for pattern in ("content/*/*.*", "figures/**/*.py"):
        copied, shipped = (
            sorted(path.relative_to(root) for path in root.glob(pattern))
            for root in (project.root.parent / "full", SHIPPED)
        )
        assert copied == shipped != []


def test_a_new_lesson_builds(starter):
    assert starter.run("add-lesson", "L'été : #2", "--lang", "fr").returncode == 0
    starter.build()
    assert "L’été\u00a0: #2" in starter.page("l-ete-2", "fr")


def test_a_new_lesson_cannot_take_an_address_in_another_case(project):
    project.lesson("Text.", folder="01-Ridge")
    done = project.run("add-lesson", "Ridge")
    assert (done.returncode, "is not free" in done.stderr) == (1, True)
    assert not (project.root / "content/02-ridge").exists()


def test_a_fourth_language_needs_data_files_only(starter):
    assert starter.run("add-language", "de").returncode == 0
    starter.replace("templates/languages/de/lesson.toml", '"Figure"', '"Abbildung"')
    starter.replace("templates/languages/de/typography.toml", '["“", "”",', '["„", "“",')
    starter.build()
    assert "has not been translated" in starter.page("first-line", "de")

    english = (starter.root / "content/01-first-line/en.md").read_text("utf-8")
    starter.write("content/01-first-line/de.md", english)
    assert "is a copy of its source" in starter.run("translations", "--record", "all").stderr
    german = english.replace("Marks rise", '"Noten" steigen').replace(" the ", " die ")
    starter.write("content/01-first-line/de.md", german)
    labels = (starter.root / "figures/line/labels.toml").read_text("utf-8")
    starter.write(
        "figures/line/labels.toml", labels + labels.split("[fr]")[0].replace("[en", "[de")
    )
    starter.replace("content/course.toml", "[title]", '[title]\nde = "Mein Kurs"')
    assert starter.run("translations", "--record", "all").returncode == 0
    said = starter.run("check", "--format", "html").stderr
    assert all(part in said for part in ("still in English: objectives", "[de] are copies of [en]"))
    for file in [
        *starter.root.glob("templates/languages/de/*"),
        *starter.root.glob("figures/*/*.toml"),
    ]:
        kept = re.sub(r"(?m)(?<=[\"'])$", " # not translated", file.read_text("utf-8"))
        file.write_text(kept, "utf-8")
    assert starter.run("check").returncode == 0
    starter.build("html", "pdf")
    for shown in (starter.page("first-line", "de"), starter.pdf_text("de/first-line.pdf")):
        assert all(part in shown for part in ("Abbildung", "„Noten“"))
    assert r'data-tex="\hat w = {4{,}' in starter.page("first-line", "de")
    assert "Deutsch" in starter.page("first-line", "fr")


def test_a_language_that_cannot_be_set_is_not_added(project):
    done = project.run("add-language", "ar")
    assert (done.returncode, "script of Arabic" in done.stderr) == (1, True)
    assert not (project.root / "templates/languages/ar").exists()


def test_the_workflow_passes_actionlint(need):
    subprocess.run([need("actionlint"), SHIPPED / WORKFLOW], check=True)


def test_the_ci_steps_check_build_and_publish_the_student_site(starter):
    steps = yaml.safe_load((starter.root / WORKFLOW).read_text())["jobs"]["build"]["steps"]
    gitlab = yaml.safe_load((starter.root / ".gitlab-ci.yml").read_text())["publish"]
    commands = [step["run"] for step in steps if step.get("run", "").startswith("make")]
    assert commands == [*gitlab["script"], "make check"]
    assert gitlab["pages"]["publish"] == "build/site"
    # Stands for the install, which needs a network.
    launcher = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m polycop "$@"\n'
    starter.write(".venv/bin/polycop", launcher)
    (starter.root / ".venv/bin/polycop").chmod(0o755)
    starter.write(".venv/ready", "")
    for command in commands:
        # Options of the make that runs these tests must not reach this one.
        subprocess.run(
            ["env", "-u", "MAKEFLAGS", "-u", "ARGS", *command.split()], cwd=starter.root, check=True
        )
    for name in ("first-line/index.html", "first-line.pdf", "course.pdf", "first-line.ipynb"):
        assert (starter.root / "build/site/bg" / name).is_file()
