"""Publishing to a second repository, which is a local bare one here."""

import os
import shlex
import subprocess
import sys

import pytest
import yaml

from polycop.repository.git import Git
from polycop.repository.scaffold import WORKFLOW
from polycop.resources import SHIPPED

LESSON = "Public.\n\n::: exercise\nWhy?\n\n::: solution\nSECRET\n:::\n:::"


@pytest.fixture
def public(project, need):
    need("git")
    project.lesson(LESSON)
    (folder := project.root.parent / "owner/site").mkdir(parents=True)
    (git := Git(folder))("init", "--bare")
    return git


def publish(project):
    return project.run("publish", "../owner/site", "--format", "html")


def published(public):
    return set(public("ls-tree", "-r", "--name-only", "-z", "gh-pages").split("\0")) - {""}


def commit_there(public, name):
    clone = public.folder.parent / "clone"
    public("clone", ".", str(clone))
    git = Git(clone)
    if git.attempt("switch", "gh-pages").returncode:
        git("switch", "--orphan", "gh-pages")
    (clone / name).write_text("course.example.org")
    git("add", name)
    git("commit", "-m", f"Create {name}")
    git("push", "origin", "gh-pages")


def test_the_workflow_pushes_the_site_and_nothing_else(project, public):
    Git(project.root)("init")
    project.write(".gitignore", "/build/\n*.pdf\n")
    for name, script in {
        ".venv/bin/polycop": f'exec {shlex.quote(sys.executable)} -m polycop "$@"',
        ".venv/bin/gh": "true",
    }.items():
        project.write(name, f"#!/bin/sh\n{script}\n")
        (project.root / name).chmod(0o755)
    steps = yaml.safe_load((SHIPPED / WORKFLOW).read_text())["jobs"]["build"]["steps"]
    step = next(one for one in steps if one.get("name") == "Publish")

    def run(token):
        given = {
            "GH_TOKEN": token,
            "SITE_REPOSITORY": "owner/site",
            "GITHUB_SERVER_URL": project.root.parent.as_uri(),
            "PATH": f"{project.root / '.venv/bin'}:{os.environ['PATH']}",
        }
        command = ["bash", "-e", "-c", step["run"]]
        return subprocess.run(command, cwd=project.root, env=os.environ | given).returncode

    assert (run(""), run("token")) == (1, 0)
    site = project.root / "build/site"
    built = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    assert published(public) == built >= {".nojekyll", "en/one.pdf", "en/one/slides.html"}
    assert public("for-each-ref", "--format=%(refname)") == "refs/heads/gh-pages"
    assert public.attempt("grep", "SECRET", "gh-pages").returncode == 1
    assert public.attempt("grep", "Public", "gh-pages").returncode == 0


def test_a_withdrawn_solution_leaves_no_history(project, public):
    project.settings('released_solutions = ["one"]')
    assert "Published" in publish(project).stdout
    assert "SECRET" in public("show", "gh-pages:en/one/index.html")
    project.settings()
    assert "Published" in publish(project).stdout
    assert "SECRET" not in public("log", "--all", "--patch")
    assert "already" in publish(project).stdout


def test_a_domain_that_github_recorded_stays(project, public):
    publish(project)
    commit_there(public, "CNAME")
    project.lesson("Edited.")
    assert publish(project).returncode == 0
    assert public("show", "gh-pages:CNAME") == "course.example.org"
    assert "Edited" in public("show", "gh-pages:en/one/index.html")


def test_somebody_elses_branch_is_not_replaced(project, public):
    commit_there(public, "thesis.html")
    done = publish(project)
    assert (done.returncode, "such as thesis.html" in done.stderr) == (1, True)
    assert published(public) == {"thesis.html"}


def test_a_course_that_does_not_build_is_not_published(project, public):
    project.lesson("{{ missing }}")
    assert publish(project).returncode == 1
    assert public("for-each-ref") == ""


def test_a_wrong_address_gets_a_hint(project, public):
    done = project.run("publish", "../nowhere", "--format", "html")
    assert (done.returncode, "check the address" in done.stderr) == (1, True)
