import csv
import io

import pytest

TOGETHER = """
::: exercise
Start from {{ r.n }}.

1. Add one.
2. Add two.

::: hint
SECRET hint.
:::

::: solution
1. SECRET **{{ r.n + 1 }}**.
2. SECRET **{{ r.n + 2 }}**.
:::
:::
"""
INSIDE = """
::: exercise
Start from {{ r.n }}.

a) Add one.

   ::: solution
   SECRET **{{ r.n + 1 }}**.
   :::
b) Add two.

   ::: solution
   SECRET **{{ r.n + 2 }}**.
   :::
:::
"""
BETWEEN = """
::: exercise
Start from {{ r.n }}.

1. Add one.

::: solution
SECRET **{{ r.n + 1 }}**.
:::

Go on.

2. Add two.

::: solution
SECRET **{{ r.n + 2 }}**.
:::
:::
"""


def ask(exams, body, settings="parts = [{ points = 1.5, lines = 2 }, 3]"):
    exams.bank("problem", body)
    exams.write(f'format = 1\ntitle = "T"\nquestions = [\n{{ use = "problem", {settings} }}]\n')


@pytest.mark.parametrize("body", [TOGETHER, INSIDE, BETWEEN])
def test_each_part_has_its_marks_and_its_answer_everywhere(exams, body):
    ask(exams, body)
    [answer] = exams.make().variants[0].answers
    first, second = (str(answer.seed % 1000 + step) for step in (1, 2))
    assert answer.points == 4.5
    assert [(one.points, one.results) for one in answer.parts] == [(1.5, (first,)), (3, (second,))]
    paper, key = exams.text(), exams.text("keys")
    assert "a) Add one. 1.5 points" in paper and "b) Add two. 3 points" in paper
    assert "SECRET" not in paper
    assert f"1a. {first} 1b. {second}" in key
    assert key.index(f"SECRET {first}") < key.index("Add two") < key.index(f"SECRET {second}")
    rows = list(csv.reader(io.StringIO(exams.files["en"]["answers.csv"].decode())))[1:]
    assert [row[1:5] for row in rows] == [
        ["1a", "Title", "1.5", first],
        ["1b", "Title", "3", second],
    ]
    essay = exams.moodle()[1]
    text, graders = (essay.find(f"{tag}/text").text for tag in ("questiontext", "graderinfo"))
    assert "b) 3\u00a0points" in text and "SECRET" not in text
    assert graders.index(first) < graders.index("b) 3") < graders.rindex(second)
    assert essay.findtext("defaultgrade") == "4.5"


@pytest.mark.parametrize(
    ("body", "settings", "message"),
    [
        (TOGETHER, "parts = [1, 2, 3]", "the exam gives 3 parts, and the exercise has 2"),
        (
            TOGETHER,
            "points = 4, parts = [1, 2]",
            "the parts are worth 3 points, and the question 4",
        ),
        (TOGETHER, "lines = 4, parts = [1, 2]", "a question with parts has no 'lines'"),
        (TOGETHER, "parts = [1, { points = 1, lines = 31 }]", "'lines' cannot be 31"),
        (TOGETHER, "lines = 3", "'points' is missing"),
        (
            TOGETHER.replace("2. SECRET", "and"),
            "parts = [1, 2]",
            "the key needs this part's solution",
        ),
    ],
)
def test_parts_that_do_not_fit_are_refused(exams, body, settings, message):
    ask(exams, body, settings)
    assert [found for _, found in exams.problems()] == [message]


def test_a_part_that_is_named_by_its_number_gets_a_warning(exams):
    ask(exams, TOGETHER.replace("Add two.", "Add two to part 1."))
    exams.make()
    assert ["'part 1'" in one.message for one in exams.project.warnings] == [True]
