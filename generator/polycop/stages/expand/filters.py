"""Numbers and strings as a lesson shows them."""

from collections.abc import Callable, Iterable
from numbers import Integral, Real
from typing import Any, NoReturn

from jinja2 import Undefined
from msgspec import structs

from polycop.model import numbers
from polycop.model.language import Language, Typography
from polycop.model.numbers import Number
from polycop.model.problems import mistake, suggest
from polycop.model.values import Record

FILTER_NAMES = ("num", "percent", "sci", "nums", "plural", "join", "string")
_PLURALS = {"zero", "one", "two", "few", "many", "other"}
_TEX_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "{}$%#&_"}
    | {"\\": r"$\backslash$", "^": r"\^{}", "~": r"$\sim$", "\n": " "}
)


class Shown(str):
    """Text that also knows its TeX, and a form that is the same in every language."""

    tex: str
    neutral: str
    #: Whether a number in it lost digits.
    rounded: bool

    def __new__(cls, text: str, tex: str, neutral: str, rounded: bool = False) -> "Shown":
        shown = super().__new__(cls, text)
        shown.tex, shown.neutral, shown.rounded = tex, neutral, rounded
        return shown

    @classmethod
    def of(cls, number: Number, style: Typography) -> "Shown":
        exponent = "" if number.exponent is None else f"e{number.exponent}"
        neutral = number.digits + exponent + "%" * number.percent
        return _ShownNumber(number.text(style), number.tex(style), neutral, number.rounded)

    @classmethod
    def joined(cls, parts: Iterable["Shown"]) -> "Shown":
        pieces = list(parts)
        neutral = " ".join(piece.neutral for piece in pieces if piece.neutral)
        tex = "".join(piece.tex for piece in pieces)
        return cls("".join(pieces), tex, neutral, any(piece.rounded for piece in pieces))


class _ShownNumber(Shown):
    """As mere text, 100 * "7" would be a hundred sevens, "12" < "9", and "0,87" | float zero."""

    def _refuse(self, *_: object) -> NoReturn:
        hint = "a filter binds first, so compute in brackets and format last: (100 * x) | num(1)"
        raise mistake(f"'{self}' is already text, not a number", hint=hint)

    __mul__ = __rmul__ = __sub__ = __rsub__ = __truediv__ = __rtruediv__ = __pow__ = _refuse
    __lt__ = __le__ = __gt__ = __ge__ = __float__ = __abs__ = __neg__ = _refuse


def show(value: object, style: Typography) -> Shown:
    """Any value as text. What would print as nonsense is refused."""
    if isinstance(value, Shown):
        return value
    if isinstance(value, str):
        return Shown(value, rf"\text{{{value.translate(_TEX_ESCAPES)}}}" if value else "", "")
    if isinstance(value := defined(value), Real) and not isinstance(value, bool):
        number = numbers.natural(value)
        if isinstance(value, Integral) and abs(int(value)) < 10_000:
            number = structs.replace(number, grouped=False)  # It may be a year.
        return Shown.of(number, style)
    if value is None:
        raise mistake("the value is None", hint="check what the experiment returns")
    if callable(value):
        name = getattr(value, "__name__", "this")
        raise mistake(f"'{name}' is a function, not a value", hint=f"call it: {name}()")
    if isinstance(value, Record) or hasattr(value, "__len__"):
        hint = "pick one field or item, or use the nums or join filter"
        raise mistake("this is a whole collection, not one value", hint=hint)
    hint = "to check a condition, use claim(…); to choose words, use {% if … %}"
    raise mistake(f"{value} cannot be shown in a lesson", hint=hint)


def defined(value: Any) -> Any:
    if isinstance(value, Undefined):
        value._fail_with_undefined_error()
    return value


def filters(language: Language) -> dict[str, Callable[..., object]]:
    style = language.typography

    def num(value: object, decimals: int | None = None, grouped: bool = True) -> Shown:
        if decimals is None:
            number = structs.replace(numbers.natural(defined(value)), grouped=grouped)
        else:
            number = numbers.fixed(defined(value), decimals, grouped=grouped)
        return Shown.of(number, style)

    def percent(value: object, decimals: int = 0) -> Shown:
        return Shown.of(numbers.percent(defined(value), decimals), style)

    def sci(value: object, decimals: int = 1) -> Shown:
        return Shown.of(numbers.scientific(defined(value), decimals), style)

    def nums(values: Iterable[object], decimals: int | None = None) -> Shown:
        separator = Shown(style.separator, numbers.tex_separator(style), "")
        return join([num(value, decimals) for value in values], separator)

    def join(values: Iterable[Any], separator: str = "", attribute: str | None = None) -> Shown:
        items = (value[attribute] if attribute else value for value in values)
        parts = [show(part, style) for item in items for part in (separator, item)]
        return Shown.joined(parts[1:])

    def string(value: object) -> str:
        return value if isinstance(value, str) else show(value, style)

    def plural(count: Any, **forms: str) -> str:
        from babel import Locale

        if "other" not in forms:
            raise mistake("plural needs 'other'", hint='write plural(one="error", other="errors")')
        for name in forms.keys() - _PLURALS:
            raise mistake(f"plural has no form '{name}'", hint=suggest(name, _PLURALS))
        rule = Locale.parse(language.code, sep="-").plural_form
        return forms.get(rule(defined(count)), forms["other"])

    own = (num, percent, sci, nums, plural, join, string)
    return {function.__name__: function for function in own}
