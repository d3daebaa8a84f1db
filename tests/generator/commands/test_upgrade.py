"""A copy of the shipped course takes later corrections, and keeps its owner's edits."""

import shutil

import pytest

from polycop.repository import scaffold
from polycop.repository.git import Git, write_files
from polycop.resources import SHIPPED
from tests.project import Project

RIDGE, TITLE, TYPO = "content/06-ridge/en.md", "title: Ridge", "title: Rigde"
NEW = scaffold.course_files(SHIPPED) | scaffold.frame_files()
KERNELS = next(name for name in NEW if name.endswith("kernels/en.md"))


def earlier_release():
    """This release with a typo in two lessons, an older job and record, and one lesson fewer."""
    files = {name: data for name, data in NEW.items() if "-kernels/" not in name}
    assert TITLE.encode() in files[RIDGE]
    files[RIDGE] = files[RIDGE].replace(TITLE.encode(), TYPO.encode())
    for name in ("07-lasso/en.md", "06-ridge/bg.md", "06-ridge/translations.json"):
        files[f"content/{name}"] = b" " + files[f"content/{name}"]
    files[scaffold.WORKFLOW] = b"name: Old\n"
    return files


@pytest.fixture(params=["", "teaching/é cours"])
def copy(request, tmp_path, need):
    """The course is the whole repository, or a folder of it."""
    need("git")
    course, files = Project.at(tmp_path / "repository" / request.param), earlier_release()
    write_files(course.root, files | {scaffold.ORIGINAL: scaffold.archived(files)})
    Git(tmp_path / "repository")("init")
    course.git = Git(course.root)
    return course


def commit(course):
    course.git("add", "--all")
    course.git("commit", "-m", "Edit")


def read(course, name):
    return (course.root / name).read_bytes()


def test_corrections_and_edits_are_merged(copy):
    copy.write(RIDGE, read(copy, RIDGE) + b"\nMy own last words.\n")
    copy.write("content/06-ridge/translations.json", "{}")
    (copy.root / "content/06-ridge/bg.md").unlink()
    (copy.root / "content/06-ridge").rename(copy.root / "content/2_ridge")
    shutil.rmtree(copy.root / "content/07-lasso")
    commit(copy)
    done = copy.run("upgrade")
    assert (done.returncode, "leave them out: kernels." in done.stdout) == (0, True), done.stderr
    assert read(copy, "content/2_ridge/en.md") == NEW[RIDGE] + b"\nMy own last words.\n"
    assert read(copy, "content/2_ridge/translations.json") == b"{}"
    for name in (KERNELS, scaffold.WORKFLOW):
        assert read(copy, name) == NEW[name]
    for name in ("06-ridge", "07-lasso", "2_ridge/bg.md"):
        assert not (copy.root / "content" / name).exists()
    commit(copy)
    assert "already" in copy.run("upgrade").stdout
    assert copy.git("status", "--porcelain") == ""


def test_a_conflict_is_shown_at_its_line_and_can_be_undone(copy):
    copy.replace(RIDGE, TYPO, "title: My ridge")
    commit(copy)
    before = read(copy, RIDGE), read(copy, scaffold.ORIGINAL)
    done = copy.run("upgrade")
    assert (done.returncode, f"{RIDGE}:2: error: you and this" in done.stderr) == (1, True)
    assert all(title in read(copy, RIDGE).decode() for title in (TITLE, "My ridge"))
    copy.git("reset", "--merge")
    assert (read(copy, RIDGE), read(copy, scaffold.ORIGINAL)) == before
    assert copy.git("status", "--porcelain") == ""


def test_a_copy_with_no_record_is_upgraded_from_an_unedited_one(copy, tmp_path):
    (copy.root / scaffold.ORIGINAL).unlink()
    commit(copy)
    assert "--original" in copy.run("upgrade").stderr
    write_files(tmp_path / "original", earlier_release())
    assert copy.run("upgrade", "--original", tmp_path / "original").returncode == 0
    assert scaffold.course_files(copy.root) == scaffold.course_files(SHIPPED)
    assert read(copy, scaffold.ORIGINAL) == scaffold.archived(NEW)


def test_work_that_is_not_committed_is_left_alone(copy):
    assert "git init" in copy.run("upgrade").stderr
    commit(copy)
    copy.write(KERNELS, "Mine.")
    assert "not committed" in copy.run("upgrade").stderr
    assert read(copy, KERNELS) == b"Mine."


def test_a_course_from_the_starter_gets_no_lessons(project, need):
    need("git")
    project.run("new", "../new")
    course = Project.at(project.root.parent / "new")
    course.git = Git(course.root)
    course.git("init")
    commit(course)
    assert "already" in course.run("upgrade").stdout
    assert course.git("status", "--porcelain") == ""
