import csv
import io
import json
import re

import pytest

from polycop.exams import making, seeds
from polycop.exams.sampling import MAX_TRIES

EXERCISE = """
::: exercise {#ex-a}
STATEMENT

::: hint
HINT
:::

::: solution
SECRET: **{{ 0.5 }}**.
:::

::: instructor
NOTE
:::
:::
"""


def rolls(name, variant):
    return [seeds.question_seed(1, variant, name, n) % 1000 for n in range(1, MAX_TRIES + 1)]


def test_a_variant_ignores_the_count_the_languages_and_the_batches(exams, monkeypatch):
    few, files = exams.make(2, languages=["fr"]), exams.files["fr"]
    monkeypatch.setattr(making, "BATCH", 1)
    many = exams.make(3, languages=["fr", "en"])
    assert many.variants[:2] == few.variants
    assert [one.number for one in many.variants] == [1, 2, 3]
    assert all(exams.files["fr"][name] == files[name] for name in files if "/" in name)
    assert exams.make(2, seed=2).variants[0].answers != few.variants[0].answers


def test_a_question_ignores_its_position(exams):
    before = exams.make().variants[0].answers
    exams.pick("choice", "sum")
    assert exams.make().variants[0].answers == before[::-1]


def test_the_record_is_pinned(exams):
    exams.make()
    numeric = {"question": "sum", "kind": "numeric", "points": 1.5, "seed": 1976944527}
    single = {"question": "choice", "kind": "single", "points": 1.5, "seed": 3387218532}
    answers = [
        numeric | {"value": 528.5, "tolerance": 0, "accepted": [528.5, 528.5]},
        single | {"order": [2, 3, 1], "correct": [3]},
    ]
    record = json.loads(exams.files["en"]["record.json"])
    assert record["variants"][0].pop("digest")
    assert record == {
        "format": 1,
        "exam": "test",
        "seed": 1,
        "variants": [{"number": 1, "code": "001-ZVF", "answers": answers}],
    }


def test_the_code_follows_the_data_and_not_the_wording(exams):
    code = exams.make().variants[0].code
    exams.project.replace("content/exams/bank/sum/en.md", "Add", "Sum")
    assert exams.make().variants[0].code == code
    exams.project.replace("figures/dice/experiments.py", "1000", "999")
    assert exams.make().variants[0].code != code


def test_a_false_claim_draws_again_whatever_else_it_breaks(exams):
    body = "{{ claim(r.n % 4 == 1) }}\n::: quiz\nQ\n\n{{ answer(r.n / (r.n % 2)) }}\n\n> Why.\n:::"
    exams.bank("sum", body)
    drawn = [one.answers[0].value for one in exams.make(3, languages=["fr"]).variants]
    assert drawn == [next(n for n in rolls("sum", v) if n % 4 == 1) for v in (1, 2, 3)]
    assert drawn != [rolls("sum", v)[0] for v in (1, 2, 3)]


@pytest.mark.parametrize("rival", ["{{ 0.004 | num(2) }}", "$0.0$", "${{ 0 }}$"])
def test_choices_that_coincide_after_rounding_draw_again(exams, rival):
    right = "{{ (r.n / 1800) | num(0) }}"
    exams.bank("choice", f"::: quiz\nQ\n\n- [x] {right}\n  > Yes.\n- [ ] {rival}\n  > No.\n:::")
    exams.pick("choice")
    assert rolls("choice", 1)[0] < 900
    seed = exams.make().variants[0].answers[0].seed
    assert seed % 1000 == next(n for n in rolls("choice", 1) if n >= 900)


def test_there_is_a_limit_of_tries(exams):
    exams.project.replace("content/exams/bank/sum/en.md", "Add", "{{ claim(r.n < 0) }} Add")
    assert exams.problems(count=30) == [
        (f"{exams.path}:4", "'sum' has no sound draw for variant 1 in 100 tries")
    ]


def test_a_translation_cannot_change_the_numbers(exams):
    exams.project.replace("content/exams/bank/sum/fr.md", "Add {{ r.n }}", "Add {{ r.n + 1 }}")
    [(place, message)] = exams.problems(languages=["fr"])
    assert place == "content/exams/bank/sum/fr.md:5"
    assert "differs from the source's" in message


def test_a_lesson_in_translation_cannot_change_the_answer(exams):
    exams.lesson("::: quiz {#quiz-a}\nQ\n\n{{ answer(1 if lang == 'en' else 2) }}\n\n> Why.\n:::")
    exams.pick("one/quiz-a")
    assert exams.problems(languages=["fr"]) == [
        ("content/01-one/fr.md:4", "this question's answer differs from its source's")
    ]


def test_the_paper_gives_nothing_away_and_the_key_shows_the_working(exams):
    exams.lesson(EXERCISE)
    exams.pick("sum", "choice", "one/ex-a")
    exams.make()
    paper, key = exams.text(), exams.text("keys")
    assert "STATEMENT" in paper
    assert not re.search("SECRET|HINT|NOTE|☑", paper)
    assert (key.count("SECRET"), key.count("☑"), key.count("NOTE")) == (3, 1, 1)
    assert "HINT" in key
    assert "4.5 points" in paper


def test_the_key_ticks_the_right_box_wherever_it_went(exams):
    exams.pick("choice")
    letters = set()
    for variant in exams.make(4).variants:
        paper, key = (exams.text(folder, variant.number) for folder in ("papers", "keys"))
        number = re.search(r"Which is (\d+)", paper)[1]
        letters.add(letter := re.search(rf"(\w) ☐ {number}\b", paper)[1])
        assert re.findall(r"(\w) ☑", key) == [letter]
        assert variant.answers[0].correct == ("abc".index(letter) + 1,)
    assert len(letters) > 1
    exams.pick("choice", extra=", shuffle = false")
    assert {one.answers[0].order for one in exams.make(4).variants} == {(1, 2, 3)}


def test_each_page_has_the_code_and_each_paper_starts_on_a_recto(exams):
    exams.lesson(EXERCISE)
    exams.pick("sum", "choice", "one/ex-a", extra=", lines = 22")
    first, second = exams.make(2).variants
    pages = exams.pages_of(exams.files["en"]["papers.pdf"])
    assert pages == [*exams.pages(), "", *exams.pages(variant=2), ""]
    assert [first.code in page for page in pages] == [True] * 3 + [False] * 5
    assert all(second.code in page for page in exams.pages("keys", 2))


def test_a_question_brings_the_figures_and_equations_that_it_refers_to(exams):
    figure = '::: figure {#fig-a}\n{{ plot("demo.line", run("demo.line")) }}\n\nOf @eq-b.\n:::\n'
    exams.lesson(figure + EXERCISE.replace("STATEMENT", "Read @fig-a."))
    exams.lesson("$\\newcommand{\\own}{z}$\n\n$$\\own$$ {#eq-b}", "02-two")
    exams.pick("one/ex-a")
    exams.make()
    assert re.search(r"Read [Ff]igure 1\.1\..*Figure 1\.1\. Of \(2\.1\)\..*\(2\.1\)", exams.text())


def test_a_question_that_needs_a_section_is_refused(exams):
    exams.lesson("## A {#sec-a}\n" + EXERCISE.replace("STATEMENT", "Read @sec-a."))
    exams.pick("one/ex-a")
    assert exams.problems() == [
        ("content/01-one/en.md:7", "this question needs 'sec-a', which is not on the paper")
    ]


def test_tables_of_the_bank_are_numbered_through_the_paper(exams):
    table = "See @tbl-a.\n\n::: table {#tbl-a}\n| a |\n|---|\n| 1 |\n\nData.\n:::"
    for name in ("sum", "choice"):
        exams.bank(name, EXERCISE.replace("STATEMENT", table))
    exams.make()
    assert re.findall(r"[Tt]able (\d)", exams.text()) == ["1", "1", "2", "2"]


@pytest.mark.parametrize(("code", "delimiter", "point"), [("fr", ";", ","), ("en", ",", ".")])
def test_the_table_suits_the_language_and_holds_no_formula(exams, code, delimiter, point):
    exams.bank("sum", "::: quiz\nQ\n\n{{ answer(-1234.5, 0.00001) }}\n\n> W\n:::", title="'=1+1'")
    exams.bank("choice", EXERCISE)
    name = exams.make(languages=[code]).variants[0].code
    text = exams.files[code]["answers.csv"].decode()
    assert text.startswith("\ufeff")
    assert list(csv.reader(io.StringIO(text), delimiter=delimiter))[1:] == [
        [name, "1", "'=1+1", f"1{point}5", f"-1234{point}5", f"0{point}00001"],
        [name, "2", "Title", f"1{point}5", f"0{point}5", ""],
    ]


def test_a_question_of_the_bank_shows_an_image(exams):
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'
    exams.project.write("figures/exams/dot.svg", svg)
    exams.bank("sum", EXERCISE.replace("STATEMENT", "![A dot](../../../../figures/exams/dot.svg)"))
    exams.make()
    field = exams.moodle()[1].find("questiontext")
    assert field.find("file").get("name") in field.findtext("text")
    assert "HINT" not in field.findtext("text")
