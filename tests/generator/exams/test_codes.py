"""One code never has two keys, and papers that should differ do."""

import pytest
from msgspec import structs

from polycop.exams import seeds

ROLL = "figures/dice/experiments.py"
QUESTION = "content/exams/bank/sum/en.md"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'


def exercise(statement, solution="Look."):
    return f"::: exercise\n{statement}\n\n::: solution\n{solution}\n:::\n:::"


@pytest.mark.parametrize(
    ("body", "path", "old", "new"),
    [
        (exercise('{{ plot("demo.line", {"x": [0, 1], "y": [0, r.n]}) }}'), ROLL, "1000", "9"),
        (exercise("Guess.", "It is {{ r.n }}."), ROLL, "1000", "9"),
        (exercise("${{ [r.n, 1] | nums }}$"), ROLL, "1000", "9"),
        (exercise("${{ (r.n / 100) | percent }}$"), ROLL, "1000", "9"),
        (exercise("<table><tr><td>{{ r.n }}</td></tr></table>"), ROLL, "1000", "9"),
        (exercise('{{ ["even", "odd"][r.n % 2] }}'), ROLL, "1000", "1000 + 1"),
        (exercise("{% if r.n > 9 %}High{% else %}Low{% endif %}"), ROLL, "1000", "9"),
        (exercise("![Dot](dot.svg)"), "content/exams/bank/sum/dot.svg", 'r="9"', 'r="3"'),
        (exercise('{{ recipe("dice.show") }}'), "figures/dice/recipes/show.py", "6", "7"),
    ],
)
def test_other_data_give_another_code_with_no_record(exams, body, path, old, new):
    exams.project.write("content/exams/bank/sum/dot.svg", SVG)
    exams.project.write("figures/dice/recipes/show.py", "print(6)")
    exams.bank("sum", body)
    exams.pick("sum")
    before = exams.make().variants[0]
    exams.project.replace(path, old, new)
    after = exams.make().variants[0]
    assert before.code != after.code


FULL = """
::: quiz
Add {{ r.n }} and 15.

{{ answer(r.n + 15, tolerance=0.1) }}

> Working.
:::
"""
PLOTTED = exercise('{{ plot("demo.line", run("demo.line")) }}')


@pytest.mark.parametrize(
    ("body", "path", "old", "new"),
    [
        (FULL, QUESTION, "0.1", "0.2"),
        (FULL, QUESTION, "and 15", "and 16"),
        (FULL, QUESTION, "r.n + 15,", "r.n + 15.0001, decimals=4,"),
        (FULL, "content/exams/test.toml", "1.5", "2"),
        (exercise("{{ 1 }} over {{ 2 }}"), QUESTION, "1 }} over {{ 2", "2 }} over {{ 1"),
        (exercise("Q", "**{{ 1 }}** and {{ 2 }}"), QUESTION, "2", "3"),
        (exercise("Q", "**Ridge**"), QUESTION, "Ridge", "Lasso"),
        ("::: quiz\nQ\n\n- [x] Rome\n  > A.\n- [ ] Bern\n  > B.\n:::", QUESTION, "Rome", "Oslo"),
        (PLOTTED, "figures/demo/plots.py", "r.x, r.y", "r.y, r.x"),
    ],
)
def test_a_code_on_record_is_not_given_to_another_key(exams, body, path, old, new):
    exams.bank("sum", body)
    exams.pick("sum")
    first = exams.make().variants[0]
    exams.project.replace(path, old, new)
    second = exams.make(known=[first]).variants[0]
    assert first.code != second.code
    assert exams.make(known=[second]).variants[0] == second
    exams.project.replace(path, new, old)
    assert exams.make(known=[second, first]).variants[0] == first


def test_rewording_and_other_languages_keep_a_code_on_record(exams):
    exams.bank("choice", PLOTTED)
    first = exams.make().variants[0]
    exams.project.replace(QUESTION, "Add", "Sum")
    for path in (QUESTION, QUESTION.replace("en.md", "fr.md")):
        exams.project.replace(path, "working", "working, as in lesson 3")
    assert exams.make(languages=["fr"], known=[first]).variants[0] == first


def test_letters_that_coincide_by_chance_are_drawn_again(exams, monkeypatch):
    first, real = exams.make().variants[0], seeds.variant_code
    monkeypatch.setattr(
        seeds, "variant_code", lambda s, n, text: first.code if "sum" in text else real(s, n, text)
    )
    assert exams.make(seed=2, known=[first]).variants[0].code != first.code


def test_a_record_without_a_digest_keeps_its_code_only_for_its_answers(exams):
    first = exams.make().variants[0]
    answers = tuple(structs.replace(one, accepted=()) for one in first.answers)
    released = structs.replace(first, answers=answers, digest="")
    assert exams.make(known=[released]).variants[0].code == first.code
    exams.project.replace(exams.path, "1.5", "2")
    assert exams.make(known=[released]).variants[0].code != first.code


@pytest.mark.parametrize(
    ("drawn", "expected"),
    [
        ("seed % 1000", []),
        ("7", ["'sum' reads the same on all 4 papers", "the 4 papers are all the same"]),
        (
            "seed % 2",
            ["'sum' has only 2 versions on 4 papers", "the 4 papers come in only 2 versions"],
        ),
    ],
)
def test_papers_that_do_not_differ_are_reported(exams, monkeypatch, drawn, expected):
    warned = []
    monkeypatch.setattr(exams.project, "warned", lambda one: warned.append(one.message))
    exams.project.replace(ROLL, "seed % 1000", drawn)
    exams.lesson(exercise("Fixed.").replace("exercise", "exercise {#ex-a}"))
    exams.pick("sum", "one/ex-a")
    exams.make(4)
    assert warned == expected
