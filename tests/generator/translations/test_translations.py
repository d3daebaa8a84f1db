import json
import random
import textwrap

import pytest

from polycop.pipeline.context import OutputContext
from polycop.read.load.translations import fingerprint
from polycop.translations.parity import parity_problems

SOURCE = r"""
{% set r = run("demo.line", slope=2) %}
## First {#sec-first}

The slope is {{ r.slope | num(1) }} in $y = 0.5 x \text{ if so}$. {{ claim(r.slope > 1) }}

::: figure {#fig-line}
{{ plot("demo.line", r) }}

A caption.
:::

## Second {#sec-second}

Untouched words.

::: exercise {#ex-one}
Solve.

::: solution
Solved.
:::
:::

::: quiz {#quiz-one}
- [x] One
  > Yes.
- [ ] Two
  > No.
:::

::: quiz {#quiz-two}
{{ answer(3, tolerance=0.1) }}

> Count.
:::
"""
FRENCH = SOURCE.replace("The slope is", "La pente vaut").replace("if so", "si oui")


@pytest.fixture
def course(project):
    project.settings(languages=["en", "fr", "bg"])
    project.lesson(SOURCE)
    project.lesson(FRENCH, "fr")
    return project


def table(course):
    return course.run("translations").stdout.splitlines()[1].split()[1:]


def test_a_translation_goes_from_unrecorded_to_current_to_outdated(course):
    assert table(course) == ["source", "unrecorded", "missing"]
    assert course.run("translations", "--record", "one").returncode == 0
    assert json.loads((course.root / "content/01-one/translations.json").read_text())["format"] == 1
    assert table(course) == ["source", "current", "missing"]
    course.build("html", "pdf")
    assert "a changé depuis" not in course.page(language="fr")

    course.replace("content/01-one/en.md", "The slope is", "The gradient is")
    shown = course.run("translations").stdout
    assert table(course) == ["source", "outdated", "missing"]
    assert all(part in shown for part in ("First", "- The slope is", "+ The gradient is"))
    assert "Second" not in shown
    course.build("html", "pdf")
    assert "a changé depuis" in course.page(language="fr")
    assert "a changé depuis" in course.pdf_text("fr/one.pdf")

    course.run("translations", "--record", "all", "--lang", "fr")
    assert table(course) == ["source", "current", "missing"]


def test_a_missing_translation_shows_the_source_under_a_notice(course):
    course.build("html", "pdf")
    for shown in (course.page(language="bg"), course.pdf_text("bg/one.pdf")):
        assert "не е преведен" in shown
        assert "Untouched words." in shown


def test_each_lesson_may_have_its_own_source(course):
    course.lesson(FRENCH, "fr", front="title: Un\nsource: fr")
    assert table(course) == ["unrecorded", "source", "missing"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("content/01-one/en.md", "title: One", "title: Won"),
        ("content/01-one/en.md", "## Second", "## Third\n\n## Second"),
        ("content/01-one/en.md", "Untouched words.\n", ""),
        ("content/01-one/en.md", "    y = 1", "y = 1"),
        ("content/01-one/part.en.md", "Included", "Excluded"),
    ],
    ids=["title", "section", "removal", "indentation", "include"],
)
def test_each_kind_of_drift_outdates(course, path, old, new):
    code = "\n```\nif x:\n    y = 1\n```\n"
    course.write("content/01-one/part.en.md", "Included.")
    course.lesson(FRENCH + code, "fr")
    course.lesson(SOURCE + code + '{% include "part.en.md" %}')
    course.run("translations", "--record", "one")
    assert course.session().course.outdated == ()
    course.replace(path, old, new)
    assert course.session().course.outdated == (("one", "fr"),)


def test_an_include_named_after_the_language_counts(course):
    for code in ("en", "fr"):
        course.write(f"content/part.{code}.md", "Included.")
        course.lesson('{% include "part." ~ lang ~ ".md" %}', code)
    course.run("translations", "--record", "one")
    course.write("content/part.en.md", "Changed.")
    assert course.session().course.outdated == (("one", "fr"),)


def test_an_include_named_from_the_courses_root_counts(course):
    course.write("content/part.md", "Included.")
    course.lesson(SOURCE + '{% include "content/part.md" %}')
    assert course.run("translations", "--record", "one").returncode == 0
    course.write("content/part.md", "Changed.")
    assert course.session().course.outdated == (("one", "fr"),)


def test_rewrapping_and_line_ends_outdate_nothing(course):
    chance, words = random.Random(0), "alpha $x + y$ beta, {{ r.a | num(1) }} gamma. " * 8

    def wrapped():
        plain = textwrap.fill(words, chance.randint(15, 90))
        quoted = textwrap.fill(
            words, chance.randint(15, 90), initial_indent="> ", subsequent_indent="> "
        )
        return f"## Title\n{plain}  \n" + "\n" * chance.randint(1, 3) + quoted

    assert len({fingerprint(wrapped()) for _ in range(30)}) == 1
    course.run("translations", "--record", "one")
    course.replace("content/01-one/en.md", "\n", "\r\n")
    assert course.session().course.outdated == ()


def test_a_record_of_the_first_format_still_opens(course):
    course.lesson("Old words.")
    stored = {
        "format": 1,
        "translations": {"fr": "4c64d3bea601f290"},
        "sources": {"4c64d3bea601f290": "eNrzz0vlggD/nBSF8vyilGI9AC03BQU="},
    }
    course.write("content/01-one/translations.json", json.dumps(stored))
    assert table(course) == ["source", "current", "missing"]
    course.lesson("New words.")
    assert "- Old words." in course.run("translations").stdout


def differences(course):
    context = OutputContext(course.session())
    return parity_problems(context, context.course.lessons["one"], "fr")


def test_words_and_their_order_are_free(course):
    course.replace("content/01-one/fr.md", "La pente vaut", r"Soit $y=0.5x \text{ donc}$, pente")
    assert differences(course) == []


@pytest.mark.parametrize(
    ("old", "new", "noun", "line"),
    [
        ("slope=2", "slope=3", "run demo.line(slope=3)", 4),
        ("num(1)", "num(2)", "value 2,00", 7),
        ("0.5 x", "0.5 z", "formula", 7),
        ("r.slope > 1", "r.slope > 0", "claim", 7),
        ("{{ claim(r.slope > 1) }}", "", "lacks the source's claim", 5),
        ('"demo.line", r)', '"demo.line", r, log=true)', "plot", 10),
        ("#fig-line", "#fig-droite", "figure block", 9),
        ("#ex-one", "#ex-un", "exercise block", 19),
        ("::: solution\nSolved.\n:::\n", "", "exercise block", 19),
        ("[x] One\n  > Yes.\n- [ ]", "[ ] One\n  > Yes.\n- [x]", "answer", 27),
        ("tolerance=0.1", "tolerance=0.5", "answer", 34),
        ("## Second {#sec-second}", "", "sections", 1),
    ],
)
def test_each_kind_of_parity_fault_names_both_places(course, old, new, noun, line):
    course.replace("content/01-one/fr.md", old, new)
    problem = next(one for one in differences(course) if noun in one.message)
    assert str(problem.place) == f"content/01-one/fr.md:{line}"
    assert problem.related[0][0].path == "content/01-one/en.md"


def test_a_private_note_that_lost_its_block_is_found(course):
    note = "::: instructor\nSECRET\n:::\n\n"
    course.lesson(note * 2)
    course.lesson(note + "SECRET", "fr")
    (problem,) = differences(course)
    assert "lacks the source's instructor block" in problem.message
    assert problem.related[0][0].line == 8


def test_a_translation_out_of_parity_cannot_be_recorded(course):
    course.replace("content/01-one/fr.md", "0.5 x", "0.5 z")
    assert course.run("translations", "--record", "one").returncode == 1
    assert table(course)[1] == "unrecorded"
