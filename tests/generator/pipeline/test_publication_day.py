"""What may and may not stand between the schedule and students."""

import pytest

from polycop.checks.course import Check
from polycop.diagnostics import Mistake, merged
from polycop.pipeline.build import Selection, build

SCHEDULE = """
timezone = "UTC"
[[schedule]]
date = 2001-02-01
publish = ["one"]
[[schedule]]
date = 2999-02-08
publish = ["two"]
"""
EXERCISE = "::: exercise {#ex-a}\nWhy?\n\n::: solution\nBecause.\n:::\n:::\n"
PUBLIC = Selection(("html",), is_public=True)


@pytest.fixture
def term(project):
    project.settings(SCHEDULE)
    project.lesson("See @lesson-two.")
    project.lesson(EXERCISE, folder="02-two")
    return project


def errors_of_check(project, is_public):
    check = Check(project.session(), is_public)
    check.run((), twice=False)
    return [problem.message for problem in check.diagnostics.errors]


def test_mistakes_in_what_is_private_do_not_stop_what_is_due(term):
    term.lesson("{{ unfinished }} @fig-none, a mixed wоrd", folder="02-two")
    term.lesson("{{ unfinished }}", folder="03-three", front="title: T\ndraft: true")
    term.write("content/exams/final.toml", "format = 1\nquestions = []")
    assert len(errors_of_check(term, False)) > 3 and term.problems()
    assert errors_of_check(term, True) == []
    build(term.session(), PUBLIC)
    assert "Lesson\u00a02" in term.page()
    assert not [path for path in term.output() if "two" in path or "instructor" in path]


@pytest.mark.parametrize("text", ["{{ unfinished }}", "See @two/ex-a."])
def test_a_mistake_that_reaches_students_still_stops_it(term, text):
    term.lesson(text)
    term.lesson("{{ unfinished }}\n\n" + EXERCISE, folder="02-two")
    assert errors_of_check(term, True)
    with pytest.raises(Mistake):
        build(term.session(), PUBLIC)


def test_only_what_is_out_needs_its_translations_to_be_published(term):
    term.settings(SCHEDULE, ("en", "fr"))
    assert errors_of_check(term, True) == ["this lesson has no translation into 'fr'"]
    assert len(errors_of_check(term, False)) == 2


def test_a_public_build_leaves_the_instructor_edition_as_it_was(term):
    term.build("html")
    term.lesson("Changed.")
    build(term.session(), PUBLIC)
    assert "Changed" in term.page() and "Changed" not in term.page(edition="instructor")
    made = {target.path for target in term.build("html").made}
    assert "en/one/index.html" in made and "en/two/index.html" not in made
    assert "Changed" in term.page(edition="instructor")


def test_a_folder_that_the_schedule_forgets_is_not_published(term):
    term.lesson("A copy.", folder="02-two-old")
    term.lesson("Rules.", folder="03-rules", front="title: Rules\nkind: page")
    message = "the schedule does not name 'two-old', which would go out before 'two'"
    assert errors_of_check(term, True) == errors_of_check(term, False) == [message]
    with pytest.raises(Mistake, match="two-old"):
        build(term.session(), PUBLIC)
    assert not term.output()
    term.build("html")
    assert [warning.message for warning in merged(term.warnings)] == [message]
    term.settings(SCHEDULE.replace('["one"]', '["one", "two-old"]'))
    assert errors_of_check(term, True) == []


def test_scheduling_solutions_that_nothing_marks_is_warned_of(term):
    term.settings(SCHEDULE + 'solutions = ["one", "two"]')
    term.build("html")
    messages = [warning.message for warning in merged(term.warnings)]
    assert messages == ["'one' marks no solution, so all of it goes out at once"]


def test_a_file_of_answers_goes_out_with_the_solution_that_links_to_it(term):
    term.write("content/01-one/answers.txt", "FORTYTWO")
    term.lesson("Question.\n\n::: solution\n[Answers](answers.txt)\n:::\n")
    for day, is_out in (("2999", False), ("2002", True)):
        term.settings(f'{SCHEDULE}[[schedule]]\ndate = {day}-03-01\nsolutions = ["one"]')
        build(term.session(), PUBLIC)
        assert any(b"FORTYTWO" in data for data in term.output().values()) == is_out


def test_a_sheet_may_stay_in_one_language_and_so_may_its_exam(project):
    project.settings("", ("en", "fr"))
    project.lesson(EXERCISE, front="title: One\nkind: sheet\ntranslate: no")
    exam = 'format = 1\ntitle = "Test"\nquestions = [{ use = "one/ex-a", points = 1 }]'
    project.write("content/exams/test.toml", exam)
    assert errors_of_check(project, False) == []
    assert "not needed" in project.run("translations").stdout
    assert project.run("translations", "--export", "fr.po", "--lang", "fr").returncode == 0
    assert "Because" not in (project.root / "fr.po").read_text()


def test_a_lesson_named_like_a_sheet_gets_the_way_out(term):
    term.lesson("See @two.")
    assert ["@lesson-two" in problem.hint for problem in term.problems()] == [True]


def test_import_takes_a_kind_and_says_what_to_schedule(term):
    term.write("rules.md", "# Rules\n\nCome on time, and bring the notes of the week.\n")
    done = term.run("import", "rules.md", "--kind", "page")
    assert 'Add "rules" to the schedule' in done.stdout
    assert term.session().course.lessons["rules"].kind == "page"


def test_the_front_matter_of_the_home_page_needs_no_title(term):
    term.write("content/index/en.md", "---\ntranslate: false\n---\nWelcome.\n")
    term.build("html")
    assert "Welcome." in term.page("")


@pytest.mark.parametrize(
    "link", ["[Answers](r%C3%A9p%201.txt#top)", '<a href="./rép 1.txt">Answers</a>']
)
def test_a_link_from_elsewhere_waits_for_the_solution_too(term, link):
    term.write("content/01-one/rép 1.txt", "FORTYTWO")
    term.write("content/01-one/data.txt", "MEASURES")
    term.lesson(f"[Data](data.txt)\n\n::: solution\n{link} on [data](data.txt)\n:::\n")
    term.write("content/index/en.md", "[Key](<../01-one/rép 1.txt>) [Data](../01-one/data.txt)")
    for day, is_out in (("2999", False), ("2002", True)):
        term.settings(f'{SCHEDULE}[[schedule]]\ndate = {day}-03-01\nsolutions = ["one"]')
        build(term.session(), PUBLIC)
        assert any(b"FORTYTWO" in data for data in term.output().values()) == is_out
        assert ("Key</a>" in term.page("")) == is_out and "Data</a>" in term.page("")
