import unicodedata

import pytest


def front(project, lines):
    project.lesson("Text.", front=lines)
    session = project.session()
    return session.course.lessons["one"].version("en").front, session.diagnostics.errors


@pytest.mark.parametrize(
    ("line", "title"),
    [
        ("title: 1.10", "1.10"),
        ("title: no", "no"),
        ("title: 10:30", "10:30"),
        (r"title: 'Effet de $\alpha$ : #2'", r"Effet de $\alpha$ : #2"),
    ],
)
def test_types_come_from_the_schema(project, line, title):
    assert front(project, line)[0].title == title


@pytest.mark.parametrize(
    ("lines", "line", "hint"),
    [
        (r'title: "Effet de $\alpha$ et $\beta$"', 2, "single quotes"),
        (r'title: "$\lambda$"', 2, "single quotes"),
        ("title: Régression : les bases", 2, "single quotes"),
        ("title: Séance #2", 2, "single quotes"),
        ("title: A\ntitle: B", 3, "keep one"),
        ("title: A\ndraf: true", 3, "'draft'"),
        ("title: A\ndraft: maybe", 3, "true or false"),
        ("title: A\nduration: 1 h", 3, "whole number"),
        ("title: A\nfilters:\n  html: default", 3, "choose from"),
        ("summary: A", 1, "title"),
    ],
)
def test_what_yaml_would_garble_is_refused(project, lines, line, hint):
    (problem,) = front(project, lines)[1]
    assert (problem.place.line, hint in problem.hint) == (line, True)


@pytest.mark.parametrize(
    ("extra", "line", "said"),
    [
        ("papper = 'A4'", 3, "'paper'"),
        ("paper = 'A5'", 3, "Letter"),
        ("released_solutions = ['on']", 3, "'one'"),
        ("source_language = 'de'", 3, "not one of"),
        ("url = 'example.org'", 3, "https://"),
        ("paper = A4", 3, "invalid TOML"),
        ("[author]\nen = 'A'\npaper = 'Letter'", 5, "inside [author]"),
    ],
)
def test_settings_mistakes(project, extra, line, said):
    project.settings(extra)
    project.lesson("Text.")
    (problem,) = project.problems()
    assert str(problem.place) == f"content/course.toml:{line}"
    assert said in problem.message + problem.hint


def test_lessons_are_ordered_by_number_and_named_without_it(project):
    for folder in ("10-ten", "2-two", "extra"):
        project.lesson("Text.", folder=folder)
    assert list(project.session().course.lessons) == ["two", "ten", "extra"]


def test_a_lesson_outside_a_folder_is_not_passed_over(project):
    project.write("content/02-two.qmd", "Text.")
    (problem,) = project.session().diagnostics
    assert problem.hint == "move it to content/02-two/en.md"


def test_a_byte_order_mark_does_not_hide_the_draft_flag(project):
    project.write("content/01-one/en.md", "\ufeff---\ntitle: A\ndraft: true\n---\nB".encode())
    assert project.session().course.lessons["one"].draft


def test_another_encoding_is_named(project):
    project.write("content/01-one/en.md", "---\ntitle: A\n---\nété".encode("cp1252"))
    (problem,) = project.problems()
    assert (str(problem.place), problem.message) == (
        "content/01-one/en.md:4",
        "this file is not UTF-8",
    )


def test_a_huge_file_is_refused(project):
    project.lesson("word " * 500_000)
    assert "larger than 2 MB" in project.problems()[0].message


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: unicodedata.normalize("NFD", text).rstrip("\n"),
    ],
    ids=["windows", "decomposed"],
)
def test_editors_do_not_change_the_output(project, save):
    project.settings(languages=["bg"])
    project.write("content/01-one/shared.jinja", '{% set r = run("demo.line") %}\n')
    project.lesson('## Йод é\n\n{{ plot("demo.line", r, alt="й") }}\n\n```\na\n```\n', "bg")
    project.build()
    clean = project.output()
    for path in [*project.root.glob("content/**/*.*"), *project.root.glob("figures/**/*.*")]:
        path.write_bytes(save(path.read_text("utf-8")).encode())
    project.build()
    assert project.output() == clean
