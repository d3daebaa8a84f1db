"""Kinds, the schedule and subsets, in small courses."""

import random
import shutil
import time
from datetime import UTC, date, datetime

import icalendar
import pytest

from polycop.cache import up_to_date
from polycop.checks.course import Check
from polycop.diagnostics import Mistake, merged
from polycop.document.tree import plain_text
from polycop.pipeline import documents
from polycop.pipeline.build import Selection, build
from polycop.pipeline.context import OutputContext
from polycop.pipeline.formats import FORMATS
from polycop.pipeline.session import Session
from polycop.preview.builder import PreviewBuilder
from polycop.write.calendar import Event, calendar
from tests.test_manual import FENCE, ROOT

LANGUAGES = ("en", "fr", "bg")
TWO = "“Two” (not in this course)"
EXERCISES = """
## Part {#sec-a}

$$x = 1$$ {#eq-a}

::: exercise {#ex-a}
First statement.

::: solution
FIRSTANSWER, as in @eq-hidden.
:::
:::

::: exercise {#ex-b}
Second statement.

::: solution
SECONDANSWER
$$y = 2$$ {#eq-hidden}
:::

::: instructor
PRIVATENOTE
:::
:::
"""
SCHEDULE = """
url = "https://example.org/c"
timezone = "Europe/Sofia"
[[schedule]]
date = 2027-02-01
publish = ["one", "sheet-a"]
[[schedule]]
date = 2027-02-08
publish = ["two"]
solutions = ["sheet-a/ex-a"]
[[schedule]]
date = 2027-02-15
solutions = ["sheet-a", "two/ex-b"]
"""


@pytest.fixture
def term(project):
    project.settings(SCHEDULE)
    project.lesson("See @lesson-two.")
    project.lesson(EXERCISES, folder="02-sheet-a", front="title: Drill\nkind: sheet")
    project.lesson(EXERCISES, folder="03-two", front="title: Surprise")
    return project


@pytest.fixture
def clock(monkeypatch):
    def set_to(moment):
        seconds = datetime.fromisoformat(moment).replace(tzinfo=UTC).timestamp()
        monkeypatch.setattr(time, "time", lambda: seconds)

    return set_to


def site(project, folder="build/site"):
    root = project.root / folder
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}


def sentence(project, lang="en", name="one"):
    context = OutputContext(project.session())
    with context.diagnostics.raising():
        body = documents.linked(context, context.course.lessons[name], lang, "site").body
    return plain_text(body).replace("\u00a0", " ").replace("\u202f", " ")


def warnings_of_check(project, *formats):
    check = Check(project.session())
    check.run(formats, twice=False)
    check.diagnostics.raise_errors()
    return [warning.message for warning in merged(project.warnings)]


def test_each_kind_has_its_counter_and_its_formats(project):
    project.lesson("## Rules", folder="00-rules", front="title: Rules\nkind: page")
    project.lesson(EXERCISES, folder="01-a", front="title: A\nkind: sheet")
    project.lesson("Text.", folder="02-one")
    project.lesson("Text.", folder="03-b", front="title: B\nkind: lab")
    project.lesson(EXERCISES, folder="04-c", front="title: C\nkind: sheet")
    project.write("content/index/en.md", "Welcome to @c.\n\n::: instructor\nPRIVATENOTE\n:::\n")
    project.build("html", "pdf", "notebook", "slides")
    assert "Lesson 1" in project.page() and "Lab 1" in project.page("b")
    assert "Sheet 2" in project.page("c") and "Exercise\u00a02<" in project.page("c")
    assert 'rel="next" href="../b/' in project.page()
    assert 'class="kicker"' not in project.page("rules") and ">Rules</h2>" in project.page("rules")
    assert "Welcome to" in project.page("") and "PRIVATENOTE" not in project.page("")
    assert "PRIVATENOTE" in project.page("", edition="instructor")
    files = project.output()
    assert "Sheet\u00a02\u00a0· C" in files["build/site/en/c.ipynb"].decode()
    assert 'download="Sheet-2.ipynb"' in project.page("c")
    assert not {"build/site/en/rules.ipynb", "build/site/en/rules/slides.html"} & {*files}
    slides = project.pdf_text("en/c/slides.pdf", "instructor")
    assert "Second statement" in slides and "ANSWER" not in slides
    assert [path for path in sorted(files) if "solutions" in path] == [
        "build/instructor/en/a-solutions.pdf",
        "build/instructor/en/c-solutions.pdf",
    ]
    assert "b-solutions" not in project.page("b", edition="instructor")
    assert "ANSWER" not in project.pdf_text("en/c.pdf", "instructor")
    assert "SECONDANSWER" in project.pdf_text("en/c-solutions.pdf", "instructor")


@pytest.mark.parametrize(
    ("lang", "typed", "read"),
    [
        ("en", "In @td/ex-b (@td/ex-b)", "In Exercise 2 of Sheet 1 (Sheet 1, Exercise 2)"),
        ("fr", "l'@td/ex-b du @td [@td/ex-b]", "l’exercice 2 du TD 1 du TD 1 TD 1, exercice 2"),
        ("bg", "@Td и в @td/ex-b", "Упражнение 1 и в задача 2 от упражнение 1"),
        ("fr", "la @rules", "la page « Rules »"),
        ("en", "@lesson-two is. In @lesson-two", f"The lesson {TWO} is. In the lesson {TWO}"),
        ("en", "As in\n@lesson-two", f"As in the lesson {TWO}"),
        ("en", "So $x$.\n@lesson-two", f"So x. The lesson {TWO}"),
        ("en", "As in @ex-b", f"As in the exercise from the lesson {TWO}"),
        ("en", "Sum @two/eq-a", "Sum (equation from the lesson “Two” [not in this course])"),
        ("en", "A (see @lesson-two)", "A (see the lesson “Two” [not in this course])"),
        ("en", "A [link](../02-two/#ex-a), [it](../two.pdf)", "A link, it"),
        ("fr", "dans l'@two/ex-b", "dans l’exercice de la leçon « Two » (hors programme)"),
        ("fr", "à la @two/sec-a", "à la leçon « Two » (hors programme)"),
        ("bg", "@Lesson-two", "Урок „Two“ (извън програмата)"),
        ("bg", "в @two/ex-b", "в задача от урок „Two“ (извън програмата)"),
    ],
)
@pytest.mark.parametrize("is_deleted", [False, True])
def test_references_fit_their_sentences(project, lang, typed, read, is_deleted):
    project.settings('lessons = ["one", "td", "rules"]', LANGUAGES)
    project.lesson(typed, lang)
    project.lesson(EXERCISES, folder="td", front="title: T\nkind: sheet")
    project.lesson("Text.", folder="rules", front="title: Rules\nkind: page")
    if typed == "As in @ex-b":
        project.lesson("Text.", folder="td", front="title: T\nkind: sheet")
    if is_deleted:
        ids = '["ex-a", "ex-b", "eq-a", "sec-a"]'
        project.write("content/catalogue.toml", f'[02-two]\ntitle = "Two"\nids = {ids}')
    else:
        project.lesson(EXERCISES + "{{ never_runs }}", folder="02-two", front="title: Two")
    assert sentence(project, lang) == read


@pytest.mark.parametrize("typed", ["@lesson-tow", "@two/ex-c", "@gone/ex-c", "[a](../two/#ex-c)"])
def test_a_mistyped_reference_is_still_an_error(project, typed):
    project.settings('lessons = ["one"]')
    project.write("content/catalogue.toml", '[03-gone]\ntitle = "Gone"\nids = ["ex-a"]')
    project.lesson(typed)
    project.lesson(EXERCISES, folder="02-two")
    assert [str(problem.place) for problem in project.problems()] == ["content/01-one/en.md:4"]


def test_settings_and_the_glossary_may_name_what_is_left_out(project):
    parts = '[parts]\ngone = "Early"\nthree = "Late"'
    project.settings(f'lessons = ["four", "two"]\nreleased_solutions = ["gone", "three"]\n{parts}')
    project.write("content/catalogue.toml", '[01-gone]\ntitle = "Gone"')
    project.write("content/glossary.toml", '[a]\nen = {term = "a", definition = "In @lesson-gone"}')
    for folder in ("02-two", "03-three", "04-four"):
        project.lesson("Text.", folder=folder)
    project.build()
    assert project.session().course.settings.parts == {"four": "Late", "two": "Early"}
    assert "Lesson 2" in project.page("two") and "the lesson “Gone”" in project.page("glossary")
    assert not [path for path in project.output() if "three" in path]


def test_nothing_of_a_held_lesson_reaches_the_site(term, clock):
    """Whatever it holds, the site is the same to the byte."""
    clock("2027-02-03")
    term.write("content/03-two/marks.csv", "1")
    links = "[a](../two/) [b](../03-two/marks.csv) [c](../two.pdf) <a href='../two/#ex-a'>d</a>"
    term.lesson(f"See @lesson-two, @two/ex-b, {links} [e](../sheet-a-solutions.pdf).")
    term.write("content/glossary.toml", '[a]\nen = {term = "a", definition = "In @lesson-two"}')
    term.build(*FORMATS)
    before = site(term)
    assert sentence(term) == "See Lesson 2, Exercise 2.2, a b c d e."
    assert [path for path, data in before.items() if b"two/" in data or "two" in path] == []
    term.write("content/03-two/marks.csv", "2")
    term.lesson(
        EXERCISES.replace("statement", "one"), folder="03-two", front="title: X\nsummary: Y"
    )
    term.replace("content/02-sheet-a/en.md", "FIRSTANSWER", "Another")
    assert term.build(*FORMATS).made
    assert site(term) == before
    assert warnings_of_check(term, "pdf") == []


def test_solutions_go_out_one_by_one(term, clock):
    clock("2027-02-08")
    term.build("html", "pdf")
    for text in (term.page("sheet-a"), term.pdf_text("en/sheet-a-solutions.pdf")):
        assert "FIRSTANSWER" in text and "SECONDANSWER" not in text and "eq-hidden" not in text
    assert "ANSWER" not in term.pdf_text("en/sheet-a.pdf") + term.page("two")
    clock("2027-02-15")
    term.build()
    assert "SECONDANSWER" in term.page("sheet-a") and "#eq-hidden" in term.page("sheet-a")
    assert "SECONDANSWER" in term.page("two") and "FIRSTANSWER" not in term.page("two")
    assert not any(b"PRIVATENOTE" in data for data in site(term).values())


def test_a_build_with_nothing_to_do_notices_midnight_in_the_timezone(term, clock):
    clock("2027-02-01")
    up_to_date.remember(term.root, "asked", term.build().dependencies)
    preview = PreviewBuilder(term.root, term.pool, term)
    clock("2027-02-07 21:59")
    assert up_to_date.is_up_to_date(term.root, "asked")
    assert preview.fetch("site", "en/two/index.html") is None and preview.today() == "2027-02-07"
    clock("2027-02-07 22:00")
    assert not up_to_date.is_up_to_date(term.root, "asked")
    assert preview.today() == "2027-02-08" and preview.fetch("site", "en/two/index.html")


def test_a_postponed_lesson_leaves_the_site_even_in_a_partial_build(term, clock):
    clock("2027-02-10")
    term.build("html", "notebook", "book")
    term.replace("content/course.toml", "2027-02-08", "2027-02-11")
    term.build("notebook", lessons=("one",))
    files = site(term)
    assert "en/course.pdf" not in files and not [path for path in files if "two" in path]
    assert not any(b"Surprise" in data or b"ANSWER" in data for data in files.values())


def test_another_day_is_built_apart(term, clock):
    clock("2027-01-01")
    term.build()
    before = site(term)
    for day, has_two in ((date(2027, 2, 8), True), (date(2027, 2, 7), False)):
        build(Session(term.root, term.pool, term, as_of=day), Selection(("html",)))
        assert ("en/two/index.html" in site(term, "build/as-of/site")) == has_two
    assert site(term) == before and "en/one/index.html" not in before
    assert not term.build().made


def events(project, lang="en"):
    data = site(project)[f"{lang}/schedule/calendar.ics"]
    found = icalendar.Calendar.from_ical(data).walk("VEVENT")
    assert not any(event.errors for event in found)
    return {
        str(one["UID"]): (str(one.start), one["SUMMARY"].replace("\u00a0", " "), "URL" in one)
        for one in found
    }


def test_the_calendar_says_little_of_what_is_not_out(term, clock):
    clock("2027-02-01")
    term.build()
    first = events(term)
    assert list(first.values()) == [
        ("2027-02-01", "Lesson 1 · One", True),
        ("2027-02-01", "Sheet 1 · Drill", True),
        ("2027-02-08", "Lesson 2", False),
        ("2027-02-08", "Solutions: Sheet 1, Exercise 1", False),
        ("2027-02-15", "Solutions: Sheet 1", False),
        ("2027-02-15", "Solutions: Lesson 2 (in part)", False),
    ]
    assert "Monday, February 8, 2027" in term.page("schedule")
    clock("2027-03-01")
    term.replace("content/course.toml", "2027-02-08", "2027-02-09")
    term.build()
    assert list(events(term)) == list(first)
    assert ("2027-02-09", "Lesson 2 · Surprise", True) in events(term).values()


def test_any_title_survives_the_calendar():
    chance = random.Random(1)
    for _ in range(200):
        title = "x" + "".join(chance.choices('ab ,;:"\\жé€𝑥', k=chance.randrange(120)))
        data = calendar("C", "bg", [Event(date(2027, 2, 1), "key", f"{title}\r\nEND:VEVENT")])
        assert all(len(line) <= 75 and line.decode() for line in data.split(b"\r\n")[:-1])
        (event,) = icalendar.Calendar.from_ical(data).walk("VEVENT")
        assert event["SUMMARY"] == f"{title} END:VEVENT"


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ('["two"]', '[\n"tow"]', 12, "did you mean 'two'"),
        ('["two"]', '"two"', 11, "write a list"),
        ('["two"]', '["two", "one"]', 11, "goes out twice"),
        ('["two"]', '["two/ex-a"]', 11, "cannot be published alone"),
        ('publish = ["two"]', 'publsh = ["two"]', 11, "did you mean 'publish'"),
        ('publish = ["two"]', 'lessons = ["two"]', 11, "is inside [[schedule]]"),
        ("date = 2027-02-08", 'date = "2027-02-08"', 10, "no quotes"),
        ("date = 2027-02-08", "date = 2027-02-08T09:00:00", 10, "cannot have a time"),
        ("date = 2027-02-08", "date = 2027-02-30", 10, "a day that exists"),
        ("date = 2027-02-08", "date = 08/02/2027", 10, "date = 2027-02-01"),
        ("date = 2027-02-08", "", 9, "has no date"),
        ('"sheet-a/ex-a"', '"sheet-a/"', 12, "there is no lesson"),
        ('"sheet-a/ex-a"', '"sheet-a/ex-aa"', 12, "did you mean 'ex-a'"),
        ('"sheet-a/ex-a"', '"sheet-a/ex-1"', 12, "an id of its own"),
        ('publish = ["one", ', 'solutions = ["two/ex-a"]\npublish = ["one", ', 8, "before 'two'"),
        ("Europe/Sofia", "Europe/Sofa", 5, "did you mean 'Europe/Sofia'"),
        ("Europe/Sofia", "paris", 5, "did you mean 'Europe/Paris'"),
        ("Europe/Sofia", "Europe", 5, "no timezone"),
        ("Europe/Sofia", "../UTC+2", 5, "no timezone"),
        ("url =", 'lessons = ["one", "sheet-a", "two", "one"]\nurl =', 4, "twice"),
        ("url =", 'lessons = "one"\nurl =', 4, "write a list"),
    ],
)  # fmt: skip
def test_mistakes_in_the_table_are_located(term, old, new, line, words):
    term.replace("content/course.toml", old, new)
    found = [(str(one.place), f"{one.message} {one.hint}") for one in term.problems()]
    assert any(at == f"content/course.toml:{line}" and words in said for at, said in found), found
    assert not (term.root / "build/site").exists()


def test_renaming_a_scheduled_folder_does_not_publish_it(term):
    term.write("content/catalogue.toml", '[03-two]\ntitle = "Two"')
    (term.root / "content/03-two").rename(term.root / "content/03-renamed")
    assert [one.message for one in term.problems()] == ["the folder of 'two' is gone"]


def test_check_warns_of_a_lesson_before_what_it_needs(project):
    project.lesson("Text.")
    project.lesson("::: prerequisites\n@lesson-one\n:::", folder="02-two")
    assert warnings_of_check(project) == []
    project.settings('lessons = ["two", "one"]')
    assert warnings_of_check(project) == ["'two' needs 'one', which comes after it"]
    days = '{ date = 2027-02-01, publish = ["one"] }, { date = 2027-01-01, publish = ["two"] }'
    project.settings(f'timezone = "UTC"\nschedule = [{days}]')
    assert warnings_of_check(project) == ["'two' needs 'one', which goes out later, on 2027-02-01"]


def test_a_draft_stays_private_after_its_day(term, clock):
    clock("2027-03-01")
    term.replace("content/03-two/en.md", "title:", "draft: true\ntitle:")
    term.build()
    assert not any(b"Surprise" in data for data in site(term).values())
    assert warnings_of_check(term) == ["'two' is due, but stays private because it is a draft"]


def test_an_exam_may_name_a_lesson_that_is_not_taught(project):
    project.settings('lessons = ["one"]')
    project.lesson("Text.")
    project.lesson(EXERCISES.replace("First statement", "Use @eq-a"), folder="02-two")
    project.write("content/catalogue.toml", '[02-two]\ntitle = "Two"')
    exam = 'format = 1\ntitle = "E"\nduration = 9\nquestions = [{ use = "two/ex-a", points = 1 }]'
    project.write("content/exams/e.toml", exam)
    assert warnings_of_check(project) == ["'two/ex-a' is a question of a lesson that is left out"]
    shutil.rmtree(project.root / "content/02-two")
    assert "folder is deleted" in warnings_of_check(project)[0]


def test_the_manual(project):
    for folder in ("02-least-squares", "06-ridge"):
        project.lesson(EXERCISES, folder=folder)
    for path, _, kind, code in FENCE.findall((ROOT / "docs/term.md").read_text("utf-8")):
        if kind == "sh":
            done = project.run(*code.split()[1:], "--format", "html")
            assert (done.returncode, done.stderr) == (0, "")
        elif kind == "toml":
            settings = project.root / "content/course.toml"
            settings.write_text(settings.read_text("utf-8") + code, "utf-8")
        else:
            project.write(path, code)
    files = site(project, "build/as-of/site")
    assert "en/sheet-1/index.html" in files and "en/ridge/index.html" not in files
    assert "Prepare <a" in files["en/index.html"].decode()
    assert not (project.root / "build/site").exists()
    done = project.run("check", "--as-of", "2027-02-08", "--format", "html")
    assert (done.returncode, done.stderr) == (0, "")


def test_languages_must_agree_on_the_kind(project):
    project.settings(languages=LANGUAGES)
    project.lesson("Text.", front="title: A\nkind: lab")
    project.lesson("Texte.", "fr")
    assert project.session().course.lessons["one"].kind == "lab"
    project.lesson("Текст.", "bg", front="title: A\nkind: sheet")
    with pytest.raises(Mistake, match="says that this is a lab"):
        project.build()
