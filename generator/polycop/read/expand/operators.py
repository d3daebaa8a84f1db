"""Arithmetic, comparisons and look-ups, checked where Python or NumPy is silently wrong."""

import operator
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from polycop.diagnostics import mistake
from polycop.read.expand.compat import defined
from polycop.read.expand.formatting import is_missing, is_number

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "**": operator.pow,
    "%": operator.mod,
    "neg": operator.neg,
}


def operate(sign: str, *operands: Any) -> Any:
    """NumPy's integers wrap around: in one byte, 3 - 5 is 254. Its True + True is True."""
    if sign == "%" and isinstance(operands[0], str):
        values = operands[1]
        check_pattern_values(values if isinstance(values, tuple) else [values])
    # Jinja has no & or |, so masks are combined with * and +.
    if all(
        _dtype_kind(one) == "b" and (sign == "*" or (sign == "+" and one.ndim)) for one in operands
    ):
        return _OPERATIONS[sign](*operands)
    widened = [_widened(operand) for operand in operands]
    result = _OPERATIONS[sign](*widened)
    if _dtype_kind(result) == "i" and result.size:
        roughly = _OPERATIONS[sign](*(operand * 1.0 for operand in widened))
        if abs(roughly).max() >= 2.0**63:
            hint = "multiply by 1.0 first, or compute it in the experiment"
            raise mistake("these integers are too large for an array", hint=hint)
    return result


def _dtype_kind(value: Any) -> str:
    """NumPy's letter for the value's dtype, or "" if it has none."""
    is_array = "numpy" in sys.modules and hasattr(type(value), "dtype")
    return str(value.dtype.kind) if is_array else ""


def _widened(value: Any) -> Any:
    if _dtype_kind(value) not in ("b", "i", "u"):
        return value
    if not value.ndim:
        return value if is_missing(value) else int(value)
    if _dtype_kind(value) == "u" and value.size and value.max() >= 2**63:
        return value.astype(object)
    return value.astype("int64" if hasattr(value.dtype, "char") else "Int64")


def not_missing(value: Any) -> Any:
    """NaN is true, and fails every comparison: either would choose a sentence for no reason."""
    if type(value) not in (bool, int, str) and is_missing(value):
        hint = "check the experiment, or test for it first: {% if x is missing %}"
        raise mistake("this tests or compares NaN, or a missing value", hint=hint)
    return value


def check_pattern_values(values: Iterable[Any]) -> None:
    """%d would cut 2.9 to 2, and %s would write a decimal point in French."""
    for value in values:
        if isinstance(value, Mapping):
            check_pattern_values(value.values())
        elif defined(value) is None or is_missing(value):
            raise mistake(f"the value is {value}", hint="check what the experiment returns")
        elif is_number(value) and not hasattr(value, "__index__"):
            message = f"this would write {value} the same way in every language"
            raise mistake(message, hint="use x | num(2), and join texts with ~")


def attribute(owner: Any, name: str) -> Any:
    """`owner.name`, where a key, a label or a column wins over a method of that name."""
    if isinstance(owner, dict) and name in owner:
        return owner[name]
    if isinstance(owner, str) and name == "format":

        def checked(*values: Any, **named: Any) -> str:
            check_pattern_values([*values, named])
            return owner.format(*values, **named)

        return checked
    is_series = hasattr(type(owner), "iloc") and owner.ndim == 1
    if is_series and owner.index.dtype.kind == "O" and name in owner.index:
        return owner[name]
    if _is_table(owner):
        names = owner._column_names()
        if name in names:
            return owner[name]
        if name in ("keys", "values", "items"):
            if len(set(names)) < len(names):
                hint = "rename them in the experiment, or use .iloc[:, 0]"
                raise mistake("this table has two columns of the same name", hint=hint)
            return getattr({key: owner[key] for key in names}, name)
    return getattr(owner, name)


def items_of(value: Any) -> Any:
    """What a loop goes over."""
    return value._column_names() if _is_table(value) else value


def contains(item: Any, collection: Any) -> bool:
    """pandas looks among a column's row numbers, where a lesson means its values."""
    if _is_column(collection):
        among_values = item in collection.tolist()
        if collection._is_unlabelled() or among_values == (item in collection):
            return among_values
        if is_number(item) and is_number(collection.index[0]) and _dtype_kind(collection) in "iuf":
            hint = "write in x.index for its labels, or in x.tolist() for its values"
            raise mistake(f"{item} could be a label or a value here", hint=hint)
        return True
    return item in items_of(collection)


def _is_column(value: object) -> bool:
    """Without importing pandas, as `isinstance` with `frames.Column` would."""
    return hasattr(type(value), "_is_unlabelled")


def _is_table(value: object) -> bool:
    return hasattr(type(value), "_column_names")
