"""Where the glossary says that its terms are taught."""

import io
import re

import pytest
from pypdf import PdfReader

from polycop.pipeline import documents

ENTRY = '[enzyme]\nen = { term = "enzyme", definition = "A protein." }\n'
MENTION = "## Start\n\nAn enzyme comes later.\n\n"


@pytest.fixture
def course(project):
    project.write("content/glossary.toml", ENTRY)
    project.lesson(MENTION)
    project.lesson("## Work {#sec-work}\n\nAn **enzyme**.", folder="02-two", front="title: Two")
    return project


def links(project, edition="site"):
    taught = re.search('<p class="taught".*?</p>', project.page("glossary", edition=edition))
    return re.findall(r'href="\.\./(.*?)/index.html#?(.*?)"', taught[0]) if taught else []


@pytest.mark.parametrize(
    "text",
    [
        "## Work {#sec-work}\n\nThis [protein](term:enzyme) helps.",
        "## Work {#sec-work}\n\n*Enzymes* help.",
        "## How enzymes work {#sec-work}\n\nThey help.",
        '## Early\n\nAn *enzyme*.\n\n## Work {#sec-work}\n\n::: definition {title="Enzyme"}\n'
        "An enzyme helps.\n:::",
        "## Early\n\n| a |\n|---|\n| [x](term:enzyme) |\n\n## Work {#sec-work}\n\n[y](term:enzyme)",
        "## Early\n\n::: exercise\nAn **enzyme**?\n:::\n\n## Work {#sec-work}\n\nAn **enzyme**.",
    ],
)
def test_it_is_worked_out_from_the_lessons(course, text):
    course.lesson(text, folder="02-two", front="title: Two")
    course.build()
    assert links(course)[0] == ("two", "sec-work")


def test_a_mention_or_a_private_block_gives_no_link(course):
    course.lesson("::: instructor\nAn **enzyme**.\n:::", folder="02-two", front="title: Two")
    course.build()
    assert links(course) == links(course, "instructor") == []


@pytest.mark.parametrize(
    ("taught", "expected"),
    [
        ('"one"', [("one", "")]),
        ('["one/start", "@two/sec-work"]', [("one", "start"), ("two", "sec-work")]),
        ("[]", []),
    ],
)
def test_the_author_can_say_otherwise(course, taught, expected):
    course.write("content/glossary.toml", f"{ENTRY}taught = {taught}")
    course.build()
    assert links(course) == expected


@pytest.mark.parametrize(
    ("taught", "message"),
    [
        ('"tow"', "there is no lesson 'tow'"),
        ('"two/sec-wrok"', "nothing that students see in 'two' has the id 'sec-wrok'"),
        ("2", "'taught' in 'enzyme' does not name a place"),
    ],
)
def test_a_wrong_place_is_reported(course, taught, message):
    course.write("content/glossary.toml", f"\n{ENTRY}taught = {taught}")
    [problem] = course.problems()
    assert (problem.message, problem.place.line) == (message, 2)


@pytest.mark.parametrize("taught", ["", 'taught = "two/sec-work"'])
def test_a_lesson_that_is_not_out_gives_no_link(course, taught):
    course.write("content/glossary.toml", ENTRY + taught)
    course.settings('[[schedule]]\ndate = 2999-01-01\npublish = ["two"]')
    course.build()
    assert (links(course), links(course, "instructor")) == ([], [("two", "sec-work")])
    assert b"two" not in course.output()["build/site/en/glossary/search.js"]
    course.settings('lessons = ["one"]')
    course.build()
    assert links(course) == links(course, "instructor") == []


def test_an_edit_reads_only_its_lesson(course, monkeypatch, tmp_path):
    course.build()
    read, original = [], documents.read
    monkeypatch.setattr(
        documents, "read", lambda c, one, *rest: read.append(one.name) or original(c, one, *rest)
    )
    course.lesson(MENTION + "## Enzymes\n\n::: definition\nAn **enzyme** is…\n:::")
    made = {(one.kind, one.lesson) for one in course.build().made}
    assert (read, made) == (["one"], {("page", "one"), ("glossary", "")})
    assert links(course) == [("one", "enzymes")]
    assert course.output() == course.clean_output(tmp_path / "twin")


def test_building_one_lesson_does_not_run_the_others(course):
    course.lesson("## Work {#sec-work}\n\n{{ broken( }}", folder="03-three", front="title: Three")
    course.build(lessons=("one",))
    assert links(course) == []
    course.build(lessons=("two",))
    assert links(course) == [("two", "sec-work")]


def test_the_book_links_to_its_own_section(course):
    course.build("book")
    assert "A protein. See: Two, Section 2.1" in course.pdf_text("en/course.pdf")
    book = PdfReader(io.BytesIO(course.output()["build/site/en/course.pdf"]))
    assert "two/sec-work" in [one.get_object().get("/Dest") for one in book.pages[-1]["/Annots"]]
