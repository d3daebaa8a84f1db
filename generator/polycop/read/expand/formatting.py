"""Any value as the text that a lesson shows."""

from collections.abc import Iterable
from datetime import date, time, timedelta
from decimal import Decimal
from fractions import Fraction
from numbers import Complex, Integral, Real
from typing import Any, NoReturn

from markupsafe import Markup
from msgspec import structs

from polycop.diagnostics import Mistake, mistake
from polycop.document import numbers
from polycop.document.language import Language, Typography
from polycop.document.numbers import Number
from polycop.read.expand.compat import defined
from polycop.results.values import Record

_TEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}$%#&_"}
    | {"\\": r"$\backslash$", "^": r"\^{}", "~": r"$\sim$", "\n": " ", "\u202f": "\u00a0"}
)


class FormattedText(str):
    """A value as one language writes it. Filters such as `num` return one, and so does `show`.

    It is a string, so a lesson can join and compare it. The expander stores it in a slot.
    """

    #: The same value, for use inside a formula.
    tex: str
    #: A form that is the same in every language, by which translations are compared.
    neutral: str
    #: Whether a number in it lost digits.
    rounded: bool

    def __new__(cls, text: str, tex: str, neutral: str, rounded: bool = False) -> "FormattedText":
        shown = super().__new__(cls, text)
        shown.tex, shown.neutral, shown.rounded = tex, neutral, rounded
        return shown

    @classmethod
    def of(cls, number: Number, style: Typography) -> "FormattedNumber":
        exponent = "" if number.exponent is None else f"e{number.exponent}"
        neutral = number.digits + exponent + ("%" if number.percent else "")
        return FormattedNumber(number.text(style), number.tex(style), neutral, number.rounded)

    @classmethod
    def words(cls, text: str, neutral: str = "") -> "FormattedText":
        return FormattedText(
            text, rf"\text{{{text.translate(_TEX_ESCAPES)}}}" if text else "", neutral
        )

    @classmethod
    def joined(cls, parts: Iterable["FormattedText"]) -> "FormattedText":
        pieces = list(parts)
        neutral = " ".join(piece.neutral for piece in pieces if piece.neutral)
        tex = "".join(piece.tex for piece in pieces)
        return FormattedText("".join(pieces), tex, neutral, any(piece.rounded for piece in pieces))

    def __add__(self, other: object) -> Any:
        if isinstance(other, Markup) or not isinstance(other, str):
            return NotImplemented
        return FormattedText.joined(
            [self, other if isinstance(other, FormattedText) else FormattedText.words(other)]
        )

    def __radd__(self, other: object) -> Any:
        return FormattedText.words(other) + self if isinstance(other, str) else NotImplemented


class FormattedNumber(FormattedText):
    """A formatted number, which refuses arithmetic and ordering.

    As a plain string, 100 * "7" would be a hundred sevens, "3" + "5" would be 35, and "12" < "9".
    """

    def refuse(self, *_: object) -> NoReturn:
        hint = "a filter binds first, so compute in brackets and format last: (100 * x) | num(1)"
        raise mistake(f"'{self}' is already text, not a number", hint=hint)

    __mul__ = __rmul__ = __sub__ = __rsub__ = __truediv__ = __rtruediv__ = __pow__ = refuse
    __floordiv__ = __rfloordiv__ = __mod__ = __rpow__ = __round__ = refuse
    __lt__ = __le__ = __gt__ = __ge__ = __float__ = __abs__ = __neg__ = refuse
    __hash__ = str.__hash__

    def __add__(self, other: object) -> Any:
        if isinstance(other, FormattedNumber) or not isinstance(other, str):
            self.refuse()
        return super().__add__(other)

    def __radd__(self, other: object) -> Any:
        return super().__radd__(other) if isinstance(other, str) else self.refuse()

    def __eq__(self, other: object) -> bool:
        """It equals "0.50" in every language."""
        if is_number(other):
            self.refuse()
        return isinstance(other, str) and str(other) in (str(self), self.neutral)

    def __ne__(self, other: object) -> bool:
        return not self == other


def show(value: Any, language: Language) -> FormattedText:
    """Format a value. None, NaN, a function, a collection or a truth value is a mistake."""
    style = language.typography
    if isinstance(value, FormattedText):
        return value
    if isinstance(value, str):
        return FormattedText.words(value)
    if type(value := defined(value)).__name__ == "ndarray" and not value.ndim:
        value = value[()]
    if is_time(value) and not is_missing(value):
        return show_time(value, language)
    if isinstance(value, Fraction) and value.denominator > 1:
        return _fraction(value, style)
    if is_number(value):
        number = numbers.natural(value)
        if isinstance(value, Integral) and abs(int(value)) < 10_000:
            number = structs.replace(number, grouped=False)  # It may be a year.
        return FormattedText.of(number, style)
    if isinstance(value, Complex) and not isinstance(value, bool):
        return _complex(value, style)
    if type(value).__name__ == "Interval":
        left, right = "[" if value.closed_left else "(", "]" if value.closed_right else ")"
        ends = (show(end, language) for end in (value.left, value.right))
        return FormattedText.joined(
            [_sign(left), next(ends), separator(style), next(ends), _sign(right)]
        )
    raise _refusal(value)


def separator(style: Typography) -> FormattedText:
    return FormattedText(style.separator, numbers.tex_separator(style), "")


def is_number(value: object) -> bool:
    return isinstance(value, Real | Decimal) and not isinstance(value, bool) and not is_time(value)


def show_time(value: object, language: Language, pattern: str = "") -> FormattedText:
    if not is_time(value) or is_missing(value):
        raise mistake(f"'{value}' is not a date", hint="return a date from the experiment")
    # Babel is slow to import, and few lessons show a date.
    from polycop.read.expand.dates import format_time

    return FormattedText.words(*format_time(value, language, pattern))


def is_time(value: object) -> bool:
    names = ("datetime64", "timedelta64", "Period")
    return isinstance(value, date | time | timedelta) or type(value).__name__ in names


def is_missing(value: object) -> bool:
    """NaN, or what NumPy and pandas put for a missing value."""
    if type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return (isinstance(value, Complex | Decimal) or is_time(value)) and bool(value != value)


def _sign(sign: str) -> FormattedText:
    return FormattedText(sign, sign.strip().replace(numbers.MINUS, "-"), "")


def _fraction(value: Fraction, style: Typography) -> FormattedText:
    above, below = (numbers.fixed(abs(part)) for part in value.as_integer_ratio())
    sign = "-" if value < 0 else ""
    text = f"{sign}{above.text(style)}/{below.text(style)}".replace("-", numbers.MINUS)
    tex = rf"{sign}\frac{{{above.tex(style)}}}{{{below.tex(style)}}}"
    return FormattedNumber(text, tex, str(value))


def _complex(value: Any, style: Typography) -> FormattedText:
    real, imaginary = (
        FormattedText.of(numbers.natural(x), style) for x in (value.real, abs(value.imag))
    )
    sign = numbers.MINUS if value.imag < 0 else "+"
    whole = FormattedText.joined([real, _sign(f"\u00a0{sign}\u00a0"), imaginary, _sign("i")])
    # Brackets keep it one factor in a formula.
    neutral = f"{real.neutral}{sign}{imaginary.neutral}i"
    return FormattedNumber(whole, f"({whole.tex})", neutral, whole.rounded)


def _refusal(value: Any) -> Mistake:
    if value is None:
        return mistake("the value is None", hint="check what the experiment returns")
    if is_missing(value):
        hint = "check the experiment, or choose words with {% if x is missing %}"
        return mistake("the value is missing", hint=hint)
    if callable(value):
        name = getattr(value, "__name__", "this")
        return mistake(f"'{name}' is a function, not a value", hint=f"call it: {name}()")
    if isinstance(value, Record | Iterable):
        hint = "pick one field or item, or use the nums or join filter"
        return mistake("this is a whole collection, not one value", hint=hint)
    hint = "to check a condition, use claim(…); to choose words, use {% if … %}"
    return mistake(f"{value} cannot be shown in a lesson", hint=hint)
