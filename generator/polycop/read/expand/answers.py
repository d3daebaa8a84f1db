"""The answer to a numeric question: what is printed, which is also what is accepted."""

from decimal import ROUND_HALF_UP, ROUND_UP, Context, Decimal, localcontext
from typing import Any

from polycop.diagnostics import Place, mistake
from polycop.document import numbers
from polycop.document.language import Typography
from polycop.document.nodes import NumericAnswer
from polycop.document.numbers import Number, last_place

#: The most decimals that a student can be asked to type exactly.
MAX_TYPED = 6
#: Powers of ten that are written in full.
_PLAIN = range(-5, 12)
#: The relative error that arithmetic on floats may leave.
_NOISE = Decimal("1e-12")
# Wide enough for the largest float at the precision of the smallest.
_ARITHMETIC = Context(prec=700, rounding=ROUND_HALF_UP)


def answer_of(
    value: Any, tolerance: Any, decimals: int | None, style: Typography, place: Place
) -> NumericAnswer:
    """The accepted range is centred on the answer as printed, so "0.74 ± 0.01" accepts 0.75."""
    exact, margin = _decimal(value), _decimal(tolerance)
    if margin < 0:
        raise mistake("a tolerance cannot be negative", hint="write tolerance=0.01")
    with localcontext(_ARITHMETIC):
        if _digits(margin) > MAX_TYPED:
            margin = margin.quantize(Decimal(1).scaleb(margin.adjusted() - 2), ROUND_UP)
        if decimals is None:
            printed = _shortest(exact, margin)
        else:
            printed = Decimal(numbers.fixed(exact, decimals).digits)
        if abs(printed - exact) > (margin or _NOISE * abs(exact)):
            message = f"the answer as printed, {printed:f}, would be marked wrong"
            raise mistake(message, hint="give more decimals or a wider tolerance")
        # An exact half may be rounded either way, so the range must hold both results.
        if 0 < margin < last_place(printed) == 2 * abs(printed - exact):
            printed = exact.normalize()
        number = _number(printed) if decimals is None else _in_full(printed)
        allowed = _number(margin.normalize())
        return NumericAnswer(
            place,
            number.text(style),
            value=_typed(number),
            tolerance=_typed(allowed),
            margin=allowed.text(style),
            exact=repr(float(value)),
        )


def _decimal(value: Any) -> Decimal:
    """The number that was meant: 0.1 + 0.2 is 0.3."""
    number = numbers.natural(value)
    return Decimal(_typed(numbers.scientific(value, 20) if number.rounded else number))


def _digits(number: Decimal) -> int:
    return len(number.normalize().as_tuple().digits)


def _shortest(exact: Decimal, margin: Decimal) -> Decimal:
    """Enough digits for the exact answer to lie in the printed range."""
    exact = exact.normalize()
    if not margin:
        if last_place(exact).adjusted() < -MAX_TYPED and _digits(exact) > MAX_TYPED:
            raise mistake("nobody can type this answer exactly", hint="add tolerance=0.01")
        return exact
    place = margin.adjusted() if exact.adjusted() >= _PLAIN.stop else min(margin.adjusted(), 0)
    step = Decimal(1).scaleb(place)
    if last_place(exact) >= step:
        return exact
    rounded = exact.quantize(step)
    return rounded if rounded or place >= _PLAIN.start else Decimal(0)


def _number(number: Decimal) -> Number:
    power = number.adjusted()
    if not number or power in _PLAIN or (power > 0 and _digits(number) > _PLAIN.stop):
        return _in_full(number)
    return Number(f"{number.scaleb(-power):f}", power)


def _in_full(number: Decimal) -> Number:
    return Number(f"{number if number else number.copy_abs():f}")


def _typed(number: Number) -> str:
    """As programs read it."""
    return number.digits if number.exponent is None else f"{number.digits}e{number.exponent}"
