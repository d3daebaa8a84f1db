"""The one number formatter behind prose, tables, formulas and figures."""

from array import array
from decimal import ROUND_HALF_UP, Context, Decimal
from numbers import Integral, Rational, Real

from msgspec import Struct

from polycop.diagnostics import mistake
from polycop.document.language import Typography

MINUS = "\u2212"
MAX_DECIMALS = 30
#: The digits before the point: enough for the largest float.
MAX_LENGTH = 400
#: A float with no more significant digits than this is data, such as a price, and prints in full.
SHORT_DIGITS = 12
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_ROUNDING = Context(prec=MAX_LENGTH + MAX_DECIMALS + 2, rounding=ROUND_HALF_UP)


class Number(Struct, frozen=True):
    """A number as it will be written, not yet in any language."""

    #: Such as "-1234.50": a sign, digits and a point.
    digits: str
    exponent: int | None = None
    percent: bool = False
    grouped: bool = True
    #: Whether digits of the value were lost. Binary noise does not count.
    rounded: bool = False

    def text(self, style: Typography) -> str:
        written = self._mantissa(style, style.thousands, style.decimal).replace("-", MINUS)
        if self.exponent is not None:
            written += "\u00a0×\u00a010" + str(self.exponent).translate(_SUPERSCRIPTS)
        return written + (style.percent if self.percent else "")

    def tex(self, style: Typography) -> str:
        # A bare comma would be spaced as punctuation.
        thousands = r"\," if style.thousands.isspace() else _tex_mark(style.thousands)
        written = self._mantissa(style, thousands, _tex_mark(style.decimal))
        if self.exponent is not None:
            written += rf"\times 10^{{{self.exponent}}}"
        if self.percent:
            written += r"\,\%" if style.percent[0].isspace() else r"\%"
        return written

    def _mantissa(self, style: Typography, thousands: str, decimal: str) -> str:
        whole, _, fraction = self.digits.removeprefix("-").partition(".")
        if self.grouped and len(whole) >= style.group_from:
            whole = f"{int(whole):,}".replace(",", thousands)
        sign = "-" if self.digits.startswith("-") else ""
        return sign + whole + (decimal + fraction if fraction else "")


def fixed(value: object, decimals: int = 0, *, grouped: bool = True) -> Number:
    """Round to `decimals` places, halves away from zero. Negative places round to tens and up."""
    digits = _rounded(_exact(value), decimals)
    return Number(digits, grouped=grouped, rounded=_loses(value, digits))


def percent(value: object, decimals: int = 0) -> Number:
    digits = _rounded(_exact(value).scaleb(2, _ROUNDING), decimals)
    return Number(digits, percent=True, rounded=_loses(value, f"{digits}e-2"))


def scientific(value: object, decimals: int = 1) -> Number:
    exact = _exact(value)
    if not exact:
        return Number("0")
    exponent = exact.adjusted()
    if abs(Decimal(_rounded(exact.scaleb(-exponent, _ROUNDING), decimals))) >= 10:
        exponent += 1
    digits = _rounded(exact.scaleb(-exponent, _ROUNDING), decimals)
    return Number(digits, exponent, rounded=_loses(value, f"{digits}e{exponent}"))


def significant(value: object, digits: int = 3) -> Number:
    """At least `digits` significant digits, and all those before the point."""
    number = scientific(value, digits - 1)
    if number.exponent is None or not -5 <= number.exponent < 12:
        return number
    return fixed(value, max(digits - 1 - number.exponent, 0))


def natural(value: object) -> Number:
    """A number with no stated precision: in full if it is short, else to three digits or more."""
    exact = _exact(value)
    if isinstance(value, Integral) or not exact:
        return fixed(value)
    short = _short(value)
    exponent = (short or exact).adjusted()
    is_plain = -5 <= exponent < 12
    if short is not None:
        if is_plain:
            return Number(f"{short:f}")
        return Number(f"{short.scaleb(-exponent, _ROUNDING):f}", exponent)
    if not is_plain:
        return scientific(value, 2)
    # 0.99996… must not read as 1, nor 123.4… as a count.
    least = max(2 - exponent, 1)
    tries = [fixed(value, decimals) for decimals in range(least, least + 5)]
    return next((number for number in tries if Decimal(number.digits) % 1), tries[0])


def like(value: object, pattern: str) -> Number:
    """Round as an example shows: "0", "0.00", "0.0%" or "0.0e0"."""
    stem = pattern.removesuffix("%").removesuffix("e0")
    whole, _, zeros = stem.partition(".")
    if whole != "0" or zeros.strip("0"):
        hint = 'write an example such as "0", "0.00", "0.0%" or "0.0e0"'
        raise mistake(f"'{pattern}' is not a number format", hint=hint)
    rounding = {"%": percent, "e0": scientific}.get(pattern[len(stem) :])
    return rounding(value, len(zeros)) if rounding else fixed(value, len(zeros))


def meant(value: object) -> Decimal:
    """The value without its binary noise."""
    return _short(value) or _exact(value)


def last_place(number: Decimal) -> Decimal:
    """The value of one unit in the last digit: 0.01 for 2.50."""
    return Decimal(1).scaleb(int(number.as_tuple().exponent))


def tex_separator(style: Typography) -> str:
    return (r"\," if style.separator[0].isspace() else "") + style.separator.strip() + r"\,"


def _exact(value: object) -> Decimal:
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        found = "None" if value is None else f"a {type(value).__name__}"
        raise mistake(f"expected a number, found {found}", hint="pick one numeric field or item")
    if type(value).__name__ == "timedelta64":  # NumPy counts it among the integers.
        raise mistake("expected a number, found a duration", hint="divide it by a day or an hour")
    if isinstance(value, Integral):
        return Decimal(int(value))
    if isinstance(value, Rational):
        return _ROUNDING.divide(int(value.numerator), int(value.denominator))
    # The shortest decimal form, so that 0.285 is a half, as its author reads it.
    is_own_text = isinstance(value, Decimal) or hasattr(value, "dtype")
    exact = Decimal(str(value) if is_own_text else repr(float(value)))
    if not exact.is_finite():
        hint = "a lesson cannot show NaN or infinity: check the experiment"
        raise mistake(f"the value is {float(exact)}", hint=hint)
    return exact


def _short(value: object) -> Decimal | None:
    """The short decimal that a number stands for, if any: 0.3 for 0.30000000000000004."""
    exact = _exact(value)
    if isinstance(value, Decimal) and _length(exact) <= 2 * SHORT_DIGITS:
        return exact
    exact = exact.normalize(_ROUNDING)
    if getattr(value, "itemsize", 8) < 8:
        # Single precision holds six digits, and seven of an amount such as 12345.67.
        if _length(exact) <= 6 or (_length(exact) == 7 and exact.adjusted() >= 4):
            return exact
        return _without_noise(exact, 7, 4) or _without_noise(exact, 6, 3)
    if _length(exact) <= SHORT_DIGITS:
        return exact
    if _length(exact) < 15 or not isinstance(value, float):
        return None
    if array("f", [float(f"{value:.6g}")])[0] == value:  # It was in single precision once.
        return _without_noise(exact, 6, 6)
    return _without_noise(exact, 15, 11) or _without_noise(exact, 12, 8)


def _without_noise(exact: Decimal, trusted: int, longest: int) -> Decimal | None:
    """Round to the trusted digits. A run of zeros at their end is no coincidence."""
    clean = exact.normalize(Context(prec=trusted))
    return clean if _length(clean) <= longest else None


def _length(number: Decimal) -> int:
    return len(number.as_tuple().digits)


def _loses(value: object, written: str) -> bool:
    return Decimal(written) not in (_exact(value), _short(value))


def _rounded(exact: Decimal, decimals: int) -> str:
    if not isinstance(decimals, Integral) or abs(decimals) > MAX_DECIMALS:
        hint = f"give a whole number of decimals up to {MAX_DECIMALS}, as in num(2)"
        raise mistake(f"cannot round to {decimals!r} decimals", hint=hint)
    if exact.adjusted() > MAX_LENGTH:
        message = f"this number has {exact.adjusted() + 1} digits"
        raise mistake(message, hint="show it with the sci filter")
    rounded = exact.quantize(Decimal(1).scaleb(-int(decimals)), context=_ROUNDING)
    return f"{rounded if rounded else rounded.copy_abs():f}"


def _tex_mark(mark: str) -> str:
    return mark if mark == "." else f"{{{mark}}}"
