"""A numeric answer accepts the range that it prints."""

import json
import random
import re
from decimal import ROUND_HALF_EVEN, ROUND_HALF_UP, Decimal
from fractions import Fraction
from pathlib import Path

import pytest
import quickjs

from polycop.diagnostics import Mistake, Place
from polycop.read.expand.answers import answer_of

SCRIPT = Path(__file__).parents[3] / "templates/scripts/quiz.js"
#: Runs the site's script on a form with one field, for each [value, tolerance, typed].
HARNESS = """
const field = { dataset: {} }, status = {}, handlers = {};
const quiz = {
  querySelector: (selector) => (selector.startsWith("input") ? field : status),
  querySelectorAll: () => [],
  classList: { toggle() {} },
  addEventListener: (name, handler) => (handlers[name] = handler),
};
const document = { querySelectorAll: () => [quiz] };
const polycopWords = { decimal: input.decimal, quiz_right: true, quiz_wrong: false };
eval(input.script);
JSON.stringify(input.cases.map((one) => {
  [field.dataset.value, field.dataset.tolerance, field.value] = one;
  handlers.submit({ preventDefault() {} });
  return status.textContent;
}));
"""


@pytest.fixture
def styles(project):
    project.settings(languages=("en", "fr", "bg"))
    return {code: one.typography for code, one in project.session().course.languages.items()}


def read(text, style):
    """The number that a reader sees."""
    text = text.replace(style.thousands, "").replace(style.decimal, ".")
    text = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return Decimal(re.sub(r"\s*×\s*10", "e", text))


def questions(count):
    """Values of any magnitude and sign, with halves, and values smaller than their tolerance."""
    rng = random.Random(5)
    for _ in range(count):
        power, digits = rng.randint(-20, 20), rng.randint(-1, 6)
        half = (rng.randint(1, 10 ** max(digits, 1)) + 0.5) / 10 ** max(digits, 0)
        mantissa = rng.choice([rng.uniform(1, 10), half, 9.99999999, 1, 0]) * rng.choice([1, -1])
        width = rng.choice([1, 1, 2, 5, 1.5, 1.2345, rng.uniform(1, 10)])
        yield float(f"{mantissa}e{power}"), float(f"{width}e{power - digits}")


@pytest.mark.parametrize(
    ("arguments", "printed"),
    [
        ((14 / 19, 0.01, None), "0.74 ± 0.01"),
        ((0.7004, 0.01, None), "0.70 ± 0.01"),
        ((0.5, 0.001, 2), "0.50 ± 0.001"),
        ((-0.001, 0.01, None), "0.00 ± 0.01"),
        ((1234.4, 50, None), "1,234 ± 50"),
        ((1234.4, 50, -1), "1,230 ± 50"),
        ((1.6e-19, 1e-21, None), "1.6 × 10⁻¹⁹ ± 1 × 10⁻²¹"),
        ((6.02214076e23, 1e21, None), "6.02 × 10²³ ± 1 × 10²¹"),
        ((1.6e-19, 0, None), "1.6 × 10⁻¹⁹ ± 0"),
        ((2**60, 0, None), "1,152,921,504,606,846,976 ± 0"),
        ((0.1 + 0.2, 0, None), "0.3 ± 0"),
        ((Fraction(3, 8), 0, None), "0.375 ± 0"),
        ((10, 0.12345, None), "10 ± 0.12345"),
        ((10, 1 / 3, None), "10 ± 0.334"),
        ((2.675, 0.005, 2), "2.675 ± 0.005"),
    ],
)
def test_how_it_is_printed(styles, arguments, printed):
    answer = answer_of(*arguments, styles["en"], Place("a"))
    assert f"{answer.text} ± {answer.margin}".replace("\u00a0", " ") == printed


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((1.6e-19, 1e-21, 2), "would be marked wrong"),
        ((1e12 + 25, 0, -2), "would be marked wrong"),
        ((1 / 3, 0, None), "nobody can type"),
        ((1, -1, None), "cannot be negative"),
        ((1, "1%", None), "expected a number"),
    ],
)
def test_what_is_refused(styles, arguments, message):
    with pytest.raises(Mistake, match=message):
        answer_of(*arguments, styles["en"], Place("a"))


def test_the_printed_range_is_the_true_one_and_holds_the_answer(styles):
    for value, tolerance in questions(1500):
        for style in styles.values():
            answer = answer_of(value, tolerance, None, style, Place("a"))
            centre, margin = read(answer.text, style), read(answer.margin, style)
            assert (centre, margin) == (Decimal(answer.value), Decimal(answer.tolerance))
            assert 1 <= margin / Decimal(repr(tolerance)) <= Decimal("1.01")
            exact = Decimal(repr(value))
            rounded = [exact.quantize(centre, rule) for rule in (ROUND_HALF_UP, ROUND_HALF_EVEN)]
            assert all(abs(one - centre) <= margin for one in (exact, *rounded))
            assert len(answer.text) < 30


@pytest.mark.parametrize("code", ["en", "fr"])
def test_the_site_accepts_the_printed_range_and_no_more(styles, code):
    style, cases, expected = styles[code], [], []
    for value, tolerance in questions(400):
        answer = answer_of(value, tolerance, None, style, Place("a"))
        centre, margin = read(answer.text, style), read(answer.margin, style)
        steps = {str(centre + Decimal(k) * margin): k for k in ("-1.01", "-1", "1", "1.01")}
        for typed, step in (steps | {answer.text: "0"}).items():
            cases.append([answer.value, answer.tolerance, typed.replace(".", style.decimal)])
            expected.append(abs(float(step)) <= 1)
    given = json.dumps({"script": SCRIPT.read_text(), "decimal": style.decimal, "cases": cases})
    output = quickjs.Context().eval(f"const input = {given};{HARNESS}")
    assert json.loads(output) == expected
