"""The filters, tests and functions on values: ours, and safe forms of Jinja's own."""

import math
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import partial, reduce, wraps
from numbers import Integral, Real
from typing import Any, NoReturn

from jinja2 import Environment, Undefined, pass_environment
from msgspec import structs

from polycop.diagnostics import mistake, suggest
from polycop.document import numbers
from polycop.document.language import Language
from polycop.read.expand.compat import attribute_getter, defined, sort_key, value_position
from polycop.read.expand.formatting import (
    FormattedNumber,
    FormattedText,
    is_missing,
    is_number,
    separator,
    show,
    show_time,
)
from polycop.read.expand.operators import check_pattern_values, contains, not_missing, operate
from polycop.results.values import Record

FILTER_NAMES = ("num", "percent", "sci", "sig", "nums", "plural", "join", "string", "date")
_PLURALS = {"zero", "one", "two", "few", "many", "other"}
#: These would write a number, NaN or None as Python does.
_ON_TEXT = ("upper", "lower", "capitalize", "title", "trim", "replace", "safe", "e", "escape")
_COMPARISONS = (
    *("==", "!=", ">", ">=", "<", "<=", "eq", "ne", "gt", "ge", "lt", "le"),
    *("equalto", "greaterthan", "lessthan"),
)
_JINJA_FILTERS: dict[str, Any] = Environment().filters
_JINJA_TESTS = Environment().tests


def filters(language: Language) -> dict[str, Any]:
    style = language.typography
    #: The last value given to `num`, as it was written: a plural agrees with what readers see.
    latest: dict[object, str] = {}

    def num(value: object, decimals: int | None = None, grouped: bool = True) -> FormattedText:
        if decimals is None:
            number = structs.replace(numbers.natural(_number(value)), grouped=grouped)
        else:
            number = numbers.fixed(_number(value), decimals, grouped=grouped)
        shown = FormattedText.of(number, style)
        latest.clear()
        latest[value] = shown.neutral
        return shown

    def percent(value: object, decimals: int = 0) -> FormattedText:
        return FormattedText.of(numbers.percent(_number(value), decimals), style)

    def sci(value: object, decimals: int = 1) -> FormattedText:
        return FormattedText.of(numbers.scientific(_number(value), decimals), style)

    def sig(value: object, digits: int = 3) -> FormattedText:
        return FormattedText.of(numbers.significant(_number(value), digits), style)

    def nums(values: Iterable[object], decimals: int | None = None) -> FormattedText:
        return join([num(value, decimals) for value in values], separator(style))

    def join(
        values: Iterable[Any], separator: str = "", attribute: str | None = None
    ) -> FormattedText:
        items = (value[attribute] if attribute else value for value in values)
        parts = [show(part, language) for item in items for part in (separator, item)]
        return FormattedText.joined(parts[1:])

    def string(value: object) -> str:
        return value if isinstance(value, str) else show(value, language)

    def date(value: object, pattern: str = "long") -> FormattedText:
        return show_time(defined(value), language, pattern)

    def plural(count: Any, **forms: str) -> str:
        from babel import Locale

        if "other" not in forms:
            raise mistake("plural needs 'other'", hint='write plural(one="error", other="errors")')
        for name in forms.keys() - _PLURALS:
            raise mistake(f"plural has no form '{name}'", hint=suggest(name, _PLURALS))
        if isinstance(count, FormattedNumber):
            written = count.neutral.removesuffix("%")
        else:
            number = numbers.natural(_number(count))
            written = latest.pop(count, f"{number.digits}e{number.exponent or 0}")
        rule = Locale.parse(language.code, sep="-").plural_form
        return forms.get(rule(Decimal(written)), forms["other"])

    def on_text(name: str) -> Callable[..., object]:
        original = _JINJA_FILTERS[name]
        at = value_position(original)

        @wraps(original)
        def checked(*given: Any, **options: Any) -> object:
            value = given[at] if isinstance(given[at], Integral) else string(given[at])
            return original(*given[:at], value, *given[at + 1 :], **options)

        return checked

    own = (num, percent, sci, sig, nums, plural, join, string, date)
    return (
        {function.__name__: function for function in own}
        | {name: on_text(name) for name in _ON_TEXT}
        | neutral_filters()
    )


def neutral_filters() -> dict[str, Any]:
    """Those that are the same in every language."""
    return (
        {name: _ordering(name) for name in ("min", "max", "sort")}
        | {"int": _int, "float": _float, "round": _round, "sum": _sum, "format": _format}
        | {"default": _default, "d": _default, "random": _random}
        | {"items": lambda value: _as_dict(value).items(), "dictsort": _dictsort}
    )


def tests() -> dict[str, Callable[..., object]]:
    def comparing(original: Any) -> Callable[..., object]:
        return lambda left, right: original(not_missing(left), not_missing(right))

    def is_truth(value: object) -> bool:
        return type(value).__name__ == "bool"

    return {name: comparing(_JINJA_TESTS[name]) for name in _COMPARISONS} | {
        "missing": lambda value: defined(value) is None or is_missing(value),
        "in": contains,
        # Jinja's own do not know NumPy's scalars, or records.
        "boolean": is_truth,
        "true": lambda value: is_truth(value) and bool(value),
        "false": lambda value: is_truth(value) and not value,
        "integer": lambda value: is_number(value) and isinstance(value, Integral),
        "float": lambda value: isinstance(value, Real) and not hasattr(value, "denominator"),
        "mapping": lambda value: isinstance(value, Record | Mapping),
    }


def functions() -> dict[str, Any]:
    def extreme(choose: Callable[..., object], *given: Any, **options: Any) -> object:
        items = list(given[0] if len(given) == 1 else given)
        _check_order(items)
        return choose(items, **options)

    def add_up(values: Iterable[Any], start: object = 0) -> object:
        return reduce(partial(operate, "+"), values, start)

    own = {"min": partial(extreme, min), "max": partial(extreme, max), "sum": add_up}
    return own | {one.__name__: one for one in (math.sqrt, math.exp, math.log, abs, len, zip)}


def _number(value: Any) -> Any:
    if isinstance(defined(value), FormattedNumber):
        value.refuse()
    return float("nan") if is_missing(value) else value


def _as_dict(value: Any) -> Any:
    return value._as_dict() if isinstance(value, Record) else defined(value)


def _converted(convert: Callable[[Any], object], value: Any, default: object) -> object:
    """Jinja gives 0 for whatever it cannot convert. Here a default must be asked for."""
    try:
        return convert(defined(value))
    except (TypeError, ValueError, OverflowError):
        if default is not None:
            return default
        hint = "check what the experiment returns"
        raise mistake(f"{value!r:.60} is not a number", hint=hint) from None


def _int(value: Any, default: object = None, base: int = 10) -> object:
    def convert(value: Any) -> int:
        if isinstance(value, FormattedNumber):
            value = value.neutral
        if isinstance(value, str):
            return int(float(value)) if "." in value else int(value, base)
        # 100 * 0.29 is 28.999999999999996.
        is_finite = is_number(value) and not is_missing(value) and abs(value) != math.inf
        return int(numbers.meant(value) if is_finite else value)

    return _converted(convert, value, default)


def _float(value: Any, default: object = None) -> object:
    return _converted(float, value, default)


def _round(value: Any, precision: int = 0, method: str = "common") -> object:
    """Halves go away from zero, as with `num`. Python would send them to the even digit."""
    if method == "common":
        rounded = Decimal(numbers.fixed(_number(value), precision).digits)
    elif method in ("ceil", "floor"):
        whole = getattr(math, method)(numbers.meant(_number(value)).scaleb(precision))
        rounded = Decimal(whole).scaleb(-precision)
    else:
        raise mistake(f"round has no method '{method}'", hint="use common, ceil or floor")
    if isinstance(value, Decimal):
        return rounded
    return int(rounded) if isinstance(value, Integral) else float(rounded)


@pass_environment
def _sum(environment: Environment, values: Any, attribute: Any = None, start: Any = 0) -> object:
    return reduce(
        partial(operate, "+"), map(attribute_getter(environment, attribute), values), start
    )


def _format(pattern: str, *values: Any, **named: Any) -> object:
    check_pattern_values([*values, named])
    return _JINJA_FILTERS["format"](pattern, *values, **named)


def _default(value: Any, default_value: object = "", boolean: bool = False) -> object:
    is_absent = isinstance(value, Undefined) or (boolean and (is_missing(value) or not value))
    return default_value if is_absent else value


def _random(_: object) -> NoReturn:
    message = "each language and each build would get another choice"
    raise mistake(message, hint="choose in an experiment, with a seed")


def _ordering(name: str) -> Callable[..., object]:
    @pass_environment
    def checked(environment: Environment, values: Any, *options: Any, **named: Any) -> object:
        items = list(values)
        attribute = named.get("attribute", (*options, None, None, None)[2 if name == "sort" else 1])
        _check_order(map(sort_key(environment, attribute), items))
        return _JINJA_FILTERS[name](environment, items, *options, **named)

    return checked


def _dictsort(
    value: Any, case_sensitive: bool = False, by: str = "key", reverse: bool = False
) -> object:
    _check_order(pair[by == "value"] for pair in _as_dict(value).items())
    return _JINJA_FILTERS["dictsort"](_as_dict(value), case_sensitive, by, reverse)


def _check_order(keys: Iterable[Any]) -> None:
    for key in keys:
        if isinstance(key, list | tuple):
            _check_order(key)
        elif isinstance(key, FormattedNumber):
            key.refuse()
        elif is_missing(key):
            hint = 'leave those out first, with reject("missing") or in the experiment'
            raise mistake("these values include NaN, which has no rank", hint=hint)
