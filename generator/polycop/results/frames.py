"""pandas values, packed and revived for `values`.

They come back as real pandas objects, so that `.std()` or `.loc` mean what they meant in the
experiment. They also read as a dict of arrays does: `table.day[0]`, `table.count`.
"""

from collections.abc import Callable, Iterator
from datetime import timezone
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from polycop.diagnostics import mistake

Convert = Callable[[Any], Any]
#: pandas itself needs these attributes, so a column of that name cannot take their place.
_STRUCTURAL = {
    *("index", "columns", "values", "axes", "dtypes", "shape", "ndim", "empty", "flags", "attrs"),
    *("loc", "iloc", "at", "iat", "items", "keys", "get", "copy", "take", "T", "plot"),
}


def _by_position(name: str) -> Any:
    """An operator for which `x[1:] - x[:-1]` gives differences, as with arrays, and not zeros."""

    def operator(left: Any, right: Any) -> Any:
        if isinstance(right, pd.Series) and len(right) == len(left):
            indexes = (left.index, right.index)
            if all(isinstance(one, pd.RangeIndex) and one.name is None for one in indexes):
                right = right.set_axis(left.index)
        return getattr(pd.Series, f"__{name}__")(left, right)

    return operator


class Column(pd.Series):  # type: ignore[misc,unused-ignore]
    """A Series in which `[0]` and `[-1]` are positions, unless its labels are numbers."""

    #: Set on a selection from an unlabelled column, whose old row numbers are no labels.
    _is_selection = False

    @property
    def _constructor(self) -> type["Column"]:
        return Column

    @property
    def _constructor_expanddim(self) -> type["Table"]:
        return Table

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, tuple) and self.index.nlevels == 1:
            return self.to_numpy()[key]
        if _is_whole(key) or (isinstance(key, list | np.ndarray) and _are_whole(key)):
            if self._is_unlabelled() or not _has_numbers(self.index):
                return self._selected(self.iloc[key])
            if _is_whole(key) and self._is_ambiguous(key):
                message = f"[{key}] could be a position or a label here, and they differ"
                raise mistake(
                    message, hint=f"write .iloc[{key}] for one, .loc[{key}] for the other"
                )
        return self._selected(super().__getitem__(key))

    def __getattr__(self, name: str) -> Any:
        if name in ("reshape", "ravel", "flatten", "nonzero"):
            return getattr(self.to_numpy(), name)
        if name == "sort":
            raise mistake("a column is not sorted in place", hint="use its .sort_values()")
        return super().__getattr__(name)

    def __reversed__(self) -> Iterator[Any]:
        yield from self.iloc[::-1]

    __add__, __sub__, __mul__ = map(_by_position, ("add", "sub", "mul"))
    __truediv__, __floordiv__, __mod__ = map(_by_position, ("truediv", "floordiv", "mod"))
    __pow__, __and__, __or__ = map(_by_position, ("pow", "and", "or"))
    __lt__, __le__, __gt__ = map(_by_position, ("lt", "le", "gt"))
    __ge__, __eq__, __ne__ = map(_by_position, ("ge", "eq", "ne"))

    def _is_unlabelled(self) -> bool:
        index = self.index
        return self._is_selection or (
            index.name is None and index.equals(pd.RangeIndex(len(index)))
        )

    def _is_ambiguous(self, key: int) -> bool:
        """As in a sorted table, which keeps its old row numbers."""
        index = self.index
        if index.nlevels > 1 or index.name is not None or not 0 <= key < len(index):
            return False
        return bool(index[key] != key)

    def _selected(self, found: Any) -> Any:
        if isinstance(found, Column) and self._is_unlabelled():
            object.__setattr__(found, "_is_selection", True)
        return found


class Table(pd.DataFrame):  # type: ignore[misc,unused-ignore]
    """A DataFrame whose named index levels also read as columns."""

    #: The columns that win over an attribute of their name, such as "count" or "size".
    _shadowing: frozenset[str] = frozenset()
    _constructor_sliced = Column

    @property
    def _constructor(self) -> type["Table"]:
        return Table

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, str) and key in self.index.names and key not in self.columns:
            return Column(self.index.get_level_values(key), self.index)
        return super().__getitem__(key)

    def __getattribute__(self, name: str) -> Any:
        if name in object.__getattribute__(self, "_shadowing"):
            return self[name]
        return object.__getattribute__(self, name)

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and name in self.index.names:
            return self[name]
        return super().__getattr__(name)

    def _column_names(self) -> list[Any]:
        """The keys of this table as a dict of its columns."""
        levels = [name for name in self.index.names if isinstance(name, str)]
        return [*(name for name in levels if name not in self.columns), *self.columns]


def _is_whole(key: object) -> bool:
    return isinstance(key, Integral) and not isinstance(key, bool)


def _are_whole(keys: Any) -> bool:
    return np.asarray(keys).dtype.kind in "iu"


def _has_numbers(index: Any) -> bool:
    labels = index.get_level_values(0)
    if isinstance(labels.dtype, pd.CategoricalDtype):
        labels = labels.categories
    if labels.dtype == object:
        return any(isinstance(label, Real) and not isinstance(label, bool) for label in labels)
    return labels.dtype.kind in "iuf"


def pack(value: Any, pack_item: Convert) -> tuple[Any, ...] | None:
    """None for what is not data, such as a grouping."""
    if value is pd.NA or value is pd.NaT:
        return ("missing", value is pd.NA)
    if isinstance(value, pd.Timestamp | pd.Timedelta | pd.Period | pd.Interval):
        return ("scalar", _pack_cells(pd.Index([value]), pack_item))
    if isinstance(value, pd.Index):
        return ("index", _pack_index(value, pack_item))
    if isinstance(value, pd.api.extensions.ExtensionArray):
        value = pd.Series(value)
    if isinstance(value, pd.Series):
        index = _pack_index(value.index, pack_item)
        return ("series", index, _pack_cells(value, pack_item), pack_item(value.name))
    if isinstance(value, pd.DataFrame):
        axes = [_pack_index(axis, pack_item) for axis in value.axes]
        return ("table", *axes, [_pack_cells(cells, pack_item) for _, cells in value.items()])
    return None


def revive(parts: list[Any], revive_item: Convert) -> Any:
    kind, first, *rest = parts
    if kind == "missing":
        return pd.NA if first else pd.NaT
    if kind == "scalar":
        return _revive_cells(first, revive_item)[0]
    index = _revive_index(first, revive_item)
    if kind == "index":
        return index
    if kind == "series":
        cells = _revive_cells(rest[0], revive_item)
        return Column(cells, name=revive_item(rest[1])).set_axis(index)
    columns = dict(enumerate(_revive_cells(cells, revive_item) for cells in rest[1]))
    table = Table(columns, index=pd.RangeIndex(len(index)))
    table.index, table.columns = index, _revive_index(rest[0], revive_item)
    names = (name for name in table._column_names() if isinstance(name, str) and name[:1] != "_")
    shadowing = frozenset(name for name in names if hasattr(Table, name)) - _STRUCTURAL
    object.__setattr__(table, "_shadowing", shadowing)
    return table


def _pack_index(index: Any, pack_item: Convert) -> tuple[Any, ...]:
    names = [*map(pack_item, index.names)]
    if isinstance(index, pd.RangeIndex):
        return ("range", names, (index.start, index.stop, index.step))
    levels = [_pack_cells(index.get_level_values(n), pack_item) for n in range(index.nlevels)]
    return ("levels" if isinstance(index, pd.MultiIndex) else "labels", names, levels)


def _revive_index(parts: list[Any], revive_item: Convert) -> Any:
    kind, names, data = parts
    names = [*map(revive_item, names)]
    if kind == "range":
        return pd.RangeIndex(*data, name=names[0])
    levels = [_revive_cells(level, revive_item) for level in data]
    if kind == "levels":
        return pd.MultiIndex.from_arrays(levels, names=names)
    return pd.Index(levels[0], dtype=levels[0].dtype, name=names[0], tupleize_cols=False)


def _pack_cells(cells: Any, pack_item: Convert) -> tuple[Any, ...]:
    """The contents of a Series or of a flat index."""
    dtype, array = cells.dtype, cells.array
    if isinstance(dtype, np.dtype):
        return ("numpy", pack_item(cells.to_numpy()))
    if isinstance(dtype, pd.CategoricalDtype):
        categories = _pack_index(array.categories, pack_item)
        return ("category", pack_item(array.codes), categories, array.ordered)
    if isinstance(dtype, pd.DatetimeTZDtype):
        zone = getattr(dtype.tz, "key", None) or dtype.tz.utcoffset(None)
        if zone is None:
            hint = 'convert it to a named zone, as in .tz_convert("Europe/Paris")'
            raise mistake(f"the time zone {dtype.tz} cannot be stored", hint=hint)
        return ("zoned", pack_item(array.tz_convert(None).to_numpy()), pack_item(zone))
    if isinstance(dtype, pd.PeriodDtype):
        return ("period", pack_item(array.asi8), str(dtype))
    if isinstance(dtype, pd.IntervalDtype):
        ends = (_pack_cells(end, pack_item) for end in (array.left, array.right))
        return ("interval", *ends, array.closed)
    if isinstance(dtype, pd.SparseDtype):
        return ("numpy", pack_item(array.to_dense()))
    items = array.to_numpy(dtype=object, na_value=None)
    return ("nullable", [*map(pack_item, items)], str(dtype))


def _revive_cells(parts: list[Any], revive_item: Convert) -> Any:
    """A Series, which unlike an array keeps its type when it is put in a table."""
    match parts:
        case ["category", codes, categories, ordered]:
            known = _revive_index(categories, revive_item)
            cells = pd.Categorical.from_codes(revive_item(codes), known, ordered)
        case ["zoned", moments, zone]:
            offset = revive_item(zone)
            zone = offset if isinstance(offset, str) else timezone(offset)
            cells = pd.DatetimeIndex(revive_item(moments), tz="UTC").tz_convert(zone)
        case ["period", ordinals, dtype]:
            cells = pd.arrays.PeriodArray(revive_item(ordinals), pd.api.types.pandas_dtype(dtype))
        case ["interval", left, right, closed]:
            ends = (_revive_cells(end, revive_item) for end in (left, right))
            cells = pd.arrays.IntervalArray.from_arrays(*ends, closed=closed)
        case ["nullable", items, dtype]:
            cells = pd.array([*map(revive_item, items)], dtype=dtype)
        case _:
            cells = revive_item(parts[1])
    return pd.Series(cells, dtype=cells.dtype)
