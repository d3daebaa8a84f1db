"""NumPy values, packed and revived for `values`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib import format as npy

from polycop.diagnostics import mistake

#: What an array of another library holds beside its numbers, and the way to keep it.
_EXTRAS = {
    "columns": "its .to_pandas()",
    "coords": "its .to_pandas(), or its .values",
    "unit": "its numbers, in a unit that you choose",
    "units": "its numbers, in a unit that you choose",
    "coeffs": "its .coeffs",
}


def _is_nearly_round(single: np.float32) -> bool:
    rounded = float(f"{single:.4g}")
    return float(str(single)) != rounded and abs(float(single) - rounded) < 1e-6 * abs(rounded)


def as_python(value: Any) -> Any:
    """A scalar as Python's own, so that a lesson can read it without NumPy. Else `value` itself."""
    if isinstance(value, np.ndarray) and (value.ndim or type(value) is not np.ndarray):
        return None if not value.ndim and value is np.ma.masked else value
    if np.ndim(value) or any(hasattr(value, extra) for extra in _EXTRAS):
        return value
    scalar = np.asarray(value)[()]
    if isinstance(scalar, np.datetime64 | np.timedelta64 | np.void):
        return value
    if isinstance(scalar, np.float32) and _is_nearly_round(scalar):
        return value  # Only its type tells a lesson that 3.3000002 stands for 3.3.
    if isinstance(scalar, np.floating):
        # Widened bit for bit, a single-precision 0.285 would be 0.284999996.
        return float(scalar) if isinstance(scalar, float) else float(str(scalar))
    if isinstance(scalar, np.complexfloating):
        return complex(scalar)
    return scalar.item() if isinstance(scalar, np.generic) else scalar


def pack(value: Any, name: str, pack_item: Callable[[Any], Any]) -> tuple[Any, ...]:
    for extra, way in _EXTRAS.items():
        if hasattr(value, extra) and not isinstance(value, np.recarray | np.record):
            message = f"{name} is a {type(value).__name__}, which would lose its {extra}"
            raise mistake(message, hint=f"return {way}")
    # `np.ma` is imported on first use, which a plain array need not pay for.
    if type(value) is not np.ndarray and isinstance(value, np.ma.MaskedArray):
        parts = (value.data, np.ma.getmaskarray(value))
        return ("masked", *(pack(part, name, pack_item) for part in parts))
    array = np.asarray(value)
    if array.dtype.names and array.dtype.hasobject:
        raise mistake(f"{name} has fields that hold objects", hint="return a pandas table")
    if array.dtype.hasobject:
        return ("objects", array.shape, [*map(pack_item, array.flat)])
    kind = type(value).__name__ if isinstance(value, np.matrix | np.recarray) else "array"
    return (kind, array.shape, npy.dtype_to_descr(array.dtype), array.tobytes())


def revive(parts: list[Any], revive_item: Callable[[Any], Any]) -> Any:
    kind, *rest = parts
    if kind == "masked":
        return np.ma.MaskedArray(*(revive(part, revive_item) for part in rest))
    if kind == "objects":
        shape, items = rest
        return np.fromiter(map(revive_item, items), object, math.prod(shape)).reshape(shape)
    shape, description, data = rest
    array = np.ndarray(shape, npy.descr_to_dtype(_description(description)), bytearray(data))
    if kind != "array":
        return array.view(np.matrix if kind == "matrix" else np.recarray)
    return array if shape else array[()]


def _description(packed: Any) -> Any:
    """MessagePack turned the tuples of a structured type into lists."""
    if isinstance(packed, str):
        return packed
    return [
        (name if isinstance(name, str) else tuple(name), _description(kind), *map(tuple, shape))
        for name, kind, *shape in packed
    ]
