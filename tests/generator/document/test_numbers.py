import tomllib
from decimal import Decimal
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from polycop.diagnostics import Mistake
from polycop.document import numbers
from polycop.document.language import Typography
from polycop.resources import THEME

EN, FR, BG = (
    msgspec.convert(
        tomllib.loads((THEME / "languages" / code / "typography.toml").read_text("utf-8")),
        Typography,
    )
    for code in ("en", "fr", "bg")
)
seeded = settings(derandomize=True, max_examples=300, deadline=None)


@pytest.mark.parametrize(
    ("number", "style", "expected"),
    [
        (numbers.fixed(-0.001, 2), FR, "0,00"),
        (numbers.fixed(0.125, 2), FR, "0,13"),
        (numbers.fixed(-2.5), EN, "−3"),
        (numbers.fixed(0.285, 2), EN, "0.29"),
        (numbers.fixed(np.float32(0.285), 2), EN, "0.29"),
        (numbers.fixed(1234.567, -2), EN, "1,200"),
        (numbers.fixed(12345), FR, "12\u202f345"),
        (numbers.fixed(12345), BG, "12\u00a0345"),
        (numbers.fixed(1234), BG, "1234"),
        (numbers.percent(0.145), FR, "15\u00a0%"),
        (numbers.percent(0.8734, 1), BG, "87,3%"),
        (numbers.scientific(0.000123), FR, "1,2\u00a0×\u00a010⁻⁴"),
        (numbers.scientific(9.99e5), EN, "1.0\u00a0×\u00a010⁶"),
        (numbers.natural(0.1 + 0.2), FR, "0,3"),
        (numbers.natural(100.0), EN, "100"),
        (numbers.significant(-0.3329875), EN, "−0.333"),
        (numbers.significant(0.09996), EN, "0.100"),
        (numbers.significant(180921.2), EN, "180,921"),
        (numbers.like(0.5, "0.0%"), EN, "50.0%"),
    ],
)
def test_text(number, style, expected):
    assert number.text(style) == expected


@pytest.mark.parametrize(
    ("value", "expected", "rounded"),
    [
        (19.99, "19.99", False),
        (123456.789, "123,456.789", False),
        (0.000012345, "0.000012345", False),
        (1.2345e-9, "1.2345 × 10⁻⁹", False),
        (100.1 - 100, "0.1", False),
        (1.1 * 1.1, "1.21", False),
        (np.float32(19.99), "19.99", False),
        (np.float32(12345.67), "12,345.67", False),
        (float(np.float32(19.99)), "19.99", False),
        (Decimal("19.90"), "19.90", False),
        (1 / 3, "0.333", True),
        (np.float32(1 / 3), "0.333", True),
        (0.5 + 1e-4 / 3, "0.500", True),
        (20 - 1 / 787, "19.999", True),
        (1 - 1e-4 / 3, "0.99997", True),
        (2 + 1e-9 / 3, "2.00", True),
        (1000 / 3, "333.3", True),
        (1e-9 + 1e-15 / 3, "1.00 × 10⁻⁹", True),
    ],
)
def test_a_bare_number_is_in_full_or_plainly_rounded(value, expected, rounded):
    number = numbers.natural(value)
    assert (number.text(EN).replace("\u00a0", " "), number.rounded) == (expected, rounded)


@seeded
@given(st.integers(-(10**12) + 1, 10**12 - 1), st.integers(-20, 20))
def test_a_typed_decimal_prints_in_full(digits, exponent):
    number = numbers.natural(float(f"{digits}e{exponent}"))
    assert Decimal(f"{number.digits}e{number.exponent or 0}") == Decimal(f"{digits}e{exponent}")
    assert not number.rounded


def test_a_number_knows_whether_it_lost_digits():
    exact = [numbers.fixed(0.1 + 0.2, 2), numbers.percent(0.07), numbers.scientific(1200)]
    lossy = [numbers.fixed(1234, -2), numbers.percent(0.075), numbers.scientific(1234)]
    assert [number.rounded for number in exact + lossy] == [False] * 3 + [True] * 3


def test_tex_braces_the_comma():
    assert numbers.fixed(-1234.5, 1).tex(FR) == r"-1\,234{,}5"
    assert numbers.fixed(1234.5, 1).tex(EN) == "1{,}234.5"
    assert numbers.percent(0.5).tex(FR) == r"50\,\%"


@pytest.mark.parametrize("value", [float("nan"), float("inf"), None, "1", True, [1], len])
def test_what_is_not_a_finite_number_is_refused(value):
    with pytest.raises(Mistake):
        numbers.fixed(value, 2)


@seeded
@given(st.floats(allow_nan=False, allow_infinity=False), st.integers(-3, 8))
def test_rounding_agrees_with_exact_fractions(value, decimals):
    unit, exact = Fraction(10) ** -decimals, Fraction(repr(value))
    expected = int(abs(exact) / unit + Fraction(1, 2)) * unit * (1 if exact > 0 else -1)
    digits = numbers.fixed(value, decimals).digits
    assert Fraction(digits) == expected
    assert digits.startswith("-") == (expected < 0)


@seeded
@given(st.integers(10**6, 10**14))
def test_separators_agree_with_babel(cents):
    for code, style in (("en", EN), ("fr", FR), ("bg", BG)):
        expected = format_decimal(cents / 100, "#,##0.00", locale=code)
        assert numbers.fixed(cents / 100, 2).text(style) == expected
