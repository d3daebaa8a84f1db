"""The answer that a student works out from the paper is the one that is accepted."""

import csv
import html
import io
import json
import re
from decimal import ROUND_HALF_UP, Decimal

import pytest

from polycop.exams.marking import text_cell

#: Two data of up to six digits, and a tolerance, at any magnitude.
EXPERIMENT = """
import random

def roll(seed):
    rng = random.Random(seed)
    power, digits = rng.randint(-20, 20), rng.randint(1, 4)
    a = float(f"{rng.choice([1, -1]) * rng.randint(1, 10 ** rng.randint(1, 6))}e{power - 3}")
    b = rng.choice([2, 8, 0.4, rng.randint(1001, 99999) / 100])
    place = int(f"{a / b:e}".partition("e")[2]) - digits + rng.choice([0, 0, 0, digits + 1])
    width = rng.choice([1, 2, 5, 1.5, 1.2345])
    return {"a": a, "b": b, "ratio": a / b, "tolerance": float(f"{width}e{place}")}
"""
RATIO = """
::: quiz
A={{ r.a }}/B={{ r.b }}/

{{ answer(r.ratio, tolerance=r.tolerance) }}

> Divide.
:::
"""
NUMBER = r"−?[\d.,]+(?:×10⁻?[⁰¹²³⁴-⁹]+)?"
ROUNDED = "the paper rounds this number to"


def read(text, code):
    text = text.replace(",", "" if code == "en" else ".").replace("×10", "e")
    return Decimal(text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))


def moodle_accepts(question, typed):
    """The rule of qtype_numerical_answer::get_tolerance_interval, with PHP's precision of 14."""
    answer, tolerance = (float(question.findtext(f"answer/{k}")) for k in ("text", "tolerance"))
    tolerance += 1e-14 * max(tolerance, abs(answer), 1e-14)
    return answer - tolerance <= float(typed) <= answer + tolerance


def test_the_answer_from_the_printed_paper_is_accepted_everywhere(exams):
    names, codes = [f"q{n}" for n in range(30)], ("en", "fr", "bg")
    exams.project.settings('source_language = "en"', languages=codes)
    exams.project.write("figures/dice/experiments.py", EXPERIMENT)
    for name in names:
        exams.bank(name, RATIO, codes)
    exams.pick(*names)
    exams.make(2, languages=codes)
    for code in codes:
        files, printed = exams.files[code], []
        for number in (1, 2):
            paper, key = (
                exams.text(one, number, code).replace(" ", "") for one in ("papers", "keys")
            )
            data = re.findall(rf"A=({NUMBER})/B=({NUMBER})/", paper)
            ranges = re.findall(rf"/\D+?({NUMBER})±({NUMBER})Divide", key)
            printed += zip(data, ranges, strict=True)
        variants = json.loads(files["record.json"])["variants"]
        recorded = [one for variant in variants for one in variant["answers"]]
        table = io.StringIO(files["answers.csv"].decode("utf-8-sig"))
        rows = list(csv.reader(table, delimiter="," if code == "en" else ";"))[1:]
        online = [one for one in exams.moodle(code) if one.get("type") == "numerical"]
        online = online[::2] + online[1::2]
        for (data, ends), entry, row, question in zip(printed, recorded, rows, online, strict=True):
            a, b, centre, margin = (read(one, code) for one in (*data, *ends))
            assert (read(row[4], code), read(row[5], code)) == (centre, margin)
            assert data[1] in re.sub(
                r"\s", "", html.unescape(question.findtext("questiontext/text"))
            )
            low, high = entry["accepted"]
            right = [a / b, (a / b).quantize(centre, ROUND_HALF_UP)]
            for typed in (*right, centre - margin, centre + margin):
                assert abs(typed - centre) <= margin
                assert low <= float(typed) <= high
                assert moodle_accepts(question, typed)
            for typed in (centre + margin * Decimal(k) for k in ("-1.01", "1.01")):
                assert not low <= float(typed) <= high
                assert not moodle_accepts(question, typed)


def numeric(statement, answer):
    return f"::: quiz {{#quiz-a}}\n{statement}\n\n{{{{ answer({answer}) }}}}\n\n> Why.\n:::"


def exercise(statement, solution):
    return f"::: exercise {{#ex-a}}\n{statement}\n\n::: solution\n{solution}\n:::\n:::"


def choices(statement, right, wrong):
    return f"::: quiz {{#quiz-a}}\n{statement}\n\n- {right}\n  > Yes.\n- {wrong}\n  > No.\n:::"


SLOPE = "745.21 / 112.43, tolerance=0.01"
HARMFUL = [
    numeric("{{ 745.21 | num(0) }} over {{ 112.43 | num(0) }}?", SLOPE),
    numeric("$745.21 / {{ 112.43 | num(0) }}$?", SLOPE),
    numeric("<div>{{ 112.43 | num(0) }}</div>", SLOPE),
    numeric("${{ [745.21, 112.43] | nums(0) }}$?", SLOPE),
    numeric("{{ 1 / 3 }} times 900?", "900 / 3, tolerance=0.1"),
    numeric("{{ (1 / 3) | percent }} of 300?", "100"),
    numeric("{{ 1.234e-19 | sci(1) }} twice?", "2.468e-19, tolerance=1e-21"),
    numeric("{{ 1000.44 | num(1) }} less {{ 1000.16 | num(1) }}?", "0.28, tolerance=0.01"),
    numeric("245 less {{ 3.044 | num(2) }} times {{ 80 }}?", "245 - 3.044 * 80, tolerance=0.1"),
    exercise("{{ 112.43 | num(0) }}", "**{{ (745.21 / 112.43) | num(2) }}**"),
    exercise("{{ 112.43 | num(0) }}", "It is {{ (745.21 / 112.43) | num(2) }}."),
    choices("Ten times {{ 2.44 | num(0) }}?", "[x] {{ 24.4 }}", "[ ] {{ 21 }}"),
]
HARMLESS = [
    numeric("{{ 745.21 }} over {{ 112.43 | num(2) }}?", SLOPE),
    numeric("{{ (0.1 + 0.2) | num(1) }} twice?", "0.6"),
    numeric("{% set x = (1 / 3) | round(2) %}{{ x }} times 900?", "x * 900, tolerance=0.1"),
    numeric("{{ (22 / 7) | num(4) }} twice?", "44 / 7, tolerance=0.01"),
    numeric("With {{ (1 / 3) | percent(1) }} of errors, how many fits?", "6 * 5 + 1"),
    exercise("The error is {{ 1 / 3 }}. Why?", "It **overfits**, with {{ 12 }} terms."),
    choices("The error is {{ 1 / 3 }}. Why?", "[x] Noise", "[ ] Bias"),
    choices("Ten times {{ 2.44 | num(1) }}?", "[x] {{ 24.4 }}", "[ ] {{ 244 }}"),
]


def ask(exams, body, origin):
    if origin == "bank":
        exams.bank("sum", body)
        exams.pick("sum")
    else:
        exams.lesson(body)
        exams.pick("one/" + re.search(r"#([a-z-]+)", body)[1])


@pytest.mark.parametrize("origin", ["bank", "lesson"])
def test_data_that_only_the_paper_rounds_are_refused_at_their_line(exams, origin):
    for body in HARMFUL:
        ask(exams, body, origin)
        [(place, message)] = exams.problems()
        assert (place[-8:], message[: len(ROUNDED)]) == ("/en.md:5", ROUNDED), body


def test_harmless_rounding_passes(exams):
    for rank, body in enumerate(HARMLESS):
        exams.bank(f"q{rank}", body)
    exams.pick(*(f"q{rank}" for rank in range(len(HARMLESS))))
    assert len(exams.make().variants[0].answers) == len(HARMLESS)


def test_a_rounded_equation_that_comes_along_is_refused(exams):
    equation = "$$y = {{ 3400.4 | num(0) }} + {{ 4.54 | num(1) }} x$$ {#eq-a}\n\n"
    ask(exams, numeric("By @eq-a, what do 200 add?", "200 * 4.54, tolerance=2"), "lesson")
    exams.lesson(equation + numeric("By @eq-a, what do 200 add?", "200 * 4.54, tolerance=2"))
    assert [place for place, _ in exams.problems()] == ["content/01-one/en.md:4"]


@pytest.mark.parametrize("rival", ["{{ 0.048 | num(2) }}", "0.05", "$5\\%$"])
def test_a_tick_cannot_depend_on_digits_that_are_not_shown(exams, rival):
    ticks = ("{{ tick(0.052 > 0.05) }} Yes", "{{ tick(0.052 <= 0.05) }} No")
    ask(exams, choices(f"Is {{{{ 0.052 | num(2) }}}} above {rival}?", *ticks), "bank")
    [(_, message)] = exams.problems()
    assert message == "once rounded to 0.05, this number equals another on the paper"


def test_text_stays_text_in_a_spreadsheet(exams):
    french, english = exams.project.session().course.languages.values()
    converted = ("3/4", "1-2", "10:30", "(5)", "007", "1E5", "2 May", "Mar-1", "TRUE", " =A1", "@x")
    for language in (french, english):
        assert [text_cell(one, language) for one in converted] == [f"'{one}" for one in converted]
        for one in ("Question 1", "a, c", "12", "1 | 2", "May", "R2"):
            assert text_cell(one, language) == one
    assert [text_cell(one, french) for one in ("1.5", "1,5", "3 mars")] == [
        "'1.5",
        "1,5",
        "'3 mars",
    ]
    assert text_cell("a;=1+1", english) == "a;'=1+1"
