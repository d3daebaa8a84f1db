"""Results and parameters as bytes: what workers send, the cache stores and keys cover.

A value is *packed* into what MessagePack holds, with an extension for each other type, and
*revived* from it. NumPy and pandas are imported only to revive a value of theirs.
"""

import dataclasses
import inspect
import sys
import zlib
from collections.abc import Callable, ItemsView, Iterator, KeysView, Mapping, Set, ValuesView
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import cached_property, lru_cache
from pathlib import PurePath
from typing import Any

from msgspec import Struct, msgpack, structs

from polycop.diagnostics import mistake, suggest

MAX_DEPTH = 32
_ARRAY, _PANDAS, _TUPLE, _PAIRS, _SCALAR = range(1, 6)
#: Starts the keys of a packed record that loops skip: its properties, and _POSITIONS.
_HIDDEN = "\0"
#: For a named tuple, how many of its fields also have a position.
_POSITIONS = _HIDDEN * 2
_SIMPLE = (bool, float, str, type(None))


class MissingField(AttributeError, KeyError):
    def __init__(self, field: object, known: list[str]) -> None:
        super().__init__(f"the result has no field '{field}'")
        self.hint = suggest(str(field), known)
        if not isinstance(field, str) and str(field) in known:
            self.hint = f'this key is text: write ["{field}"]'
        elif isinstance(field, str) and field in known:
            self.hint = f"this key is not text: write [{field}]"

    def __str__(self) -> str:
        return str(self.args[0])


class Record:
    """A dataclass, dict or named tuple from an experiment, read as `r.name` or `r["name"]`.

    A field always wins over a method, so `r.values` and `r.items` can be results. A field is
    revived on first use, and then kept, so that a change made in place holds.
    """

    __slots__ = ("_fields", "_revived")

    def __init__(self, fields: dict[Any, Any]) -> None:
        self._fields = fields
        self._revived: dict[Any, Any] = {}

    def __getitem__(self, name: Any) -> Any:
        if isinstance(name, int | slice) and _POSITIONS in self._fields:
            return tuple(self)[name]
        if name not in self._fields:
            if f"{_HIDDEN}{name}" not in self._fields:
                raise MissingField(name, [str(key).lstrip(_HIDDEN) for key in self._fields])
            name = f"{_HIDDEN}{name}"
        if name not in self._revived:
            self._revived[name] = revive(self._fields[name])
        return self._revived[name]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in ("keys", "values", "items", "get") and name not in self._fields:
            return getattr(self._as_dict(), name)
        return self[name]

    def __iter__(self) -> Iterator[Any]:
        if _POSITIONS in self._fields:
            return (self[key] for key in self._keys()[: self._fields[_POSITIONS]])
        return iter(self._keys())

    def __reversed__(self) -> Iterator[Any]:
        yield from list(self)[::-1]

    def __len__(self) -> int:
        return int(self._fields.get(_POSITIONS, len(self._keys())))

    def __contains__(self, name: object) -> bool:
        return name in tuple(self) if _POSITIONS in self._fields else name in self._fields

    def __eq__(self, other: object) -> bool:
        own = tuple(self) if _POSITIONS in self._fields else self._as_dict()
        return own == other

    def _keys(self) -> list[Any]:
        return [key for key in self._fields if not _is_hidden(key)]

    def _as_dict(self) -> dict[Any, Any]:
        return {key: self[key] for key in self._keys()}

    def _stored(self) -> object:
        """What to pack for this record: its fields, with any change made to them."""
        return self._fields | self._revived


class Fields(dict[Any, Any]):
    """A record as a parameter: a real dict, whose fields are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise MissingField(name, [str(key) for key in self])
        return self[name]


def encode(value: object) -> bytes:
    return msgpack.encode(_pack(value, "the value", 0))


def decode(data: bytes) -> Any:
    """Dicts and dataclasses come back as `Record`, and the rest as what it was."""
    return revive(msgpack.decode(data))


def fields(data: bytes) -> dict[Any, Any]:
    """The fields of this record, still packed."""
    decoded: dict[Any, Any] = msgpack.decode(data)
    return decoded


def property_keys(result: object) -> dict[str, str]:
    """The names of this result's properties, each with its key among the packed fields."""
    return {name: _HIDDEN + name for name in _properties(type(result))}  # type: ignore[arg-type]


def describe(name: str, arguments: bytes) -> str:
    """A call, as a message shows it."""
    shown = (f"{key}={_described(value)!r}" for key, value in fields(arguments).items())
    return f"{name}({', '.join(shown)})"


def decode_arguments(data: bytes) -> dict[str, Any]:
    """Keyword arguments, as plain Python values."""
    return dict(_argument(msgpack.decode(data)))


def revive(packed: Any, record: Callable[[dict[Any, Any]], Any] = Record) -> Any:
    """`record` makes a value from packed fields."""
    if type(packed) is dict:
        return record(packed)
    if type(packed) is list:
        return [item if type(item) in _SIMPLE else revive(item, record) for item in packed]
    if type(packed) is not msgpack.Ext:
        return packed
    parts = msgpack.decode(packed.data)
    if packed.code == _TUPLE:
        return tuple(revive(parts, record))
    if packed.code == _PAIRS:
        return record({revive(key): item for key, item in parts})
    if packed.code == _SCALAR:
        return _revive_scalar(*parts)
    if packed.code == _ARRAY:
        from polycop.results import arrays

        return arrays.revive(parts, _argument)
    from polycop.results import frames

    return frames.revive(parts, _argument)


def _argument(packed: Any) -> Any:
    def record(packed: dict[Any, Any]) -> object:
        if _POSITIONS in packed:
            return Record(packed)
        made = Fields((key, _argument(item)) for key, item in packed.items() if not _is_hidden(key))
        for key in filter(_is_hidden, packed):
            setattr(made, key.removeprefix(_HIDDEN), _argument(packed[key]))
        return made

    return revive(packed, record)


def _described(packed: Any) -> object:
    """Something whose `repr` tells values apart, and needs no heavy library."""
    if isinstance(packed, dict):
        return {key: _described(item) for key, item in packed.items() if not _is_hidden(key)}
    if isinstance(packed, list):
        return [*map(_described, packed)]
    if not isinstance(packed, msgpack.Ext):
        return packed
    if packed.code == _TUPLE:
        return (*map(_described, msgpack.decode(packed.data)),)
    return revive(packed) if packed.code == _SCALAR else f"<data {zlib.crc32(packed.data):08x}>"


def _is_hidden(key: object) -> bool:
    return type(key) is str and key.startswith(_HIDDEN)


def _extension(code: int, parts: object) -> msgpack.Ext:
    return msgpack.Ext(code, msgpack.encode(parts))


def _pack(value: Any, name: str, depth: int) -> object:
    kind: type = type(value)
    if kind in _SIMPLE or kind is msgpack.Ext or (kind is int and abs(value) < 2**63):
        return value
    if depth > MAX_DEPTH:
        raise mistake(f"a value is nested over {MAX_DEPTH} levels deep", hint="flatten it")

    def inner(item: object) -> object:
        return _pack(item, name, depth + 1)

    if isinstance(value, Record):
        return _pack(value._stored(), name, depth)
    if isinstance(value, Enum) and not isinstance(value, int) and type(value.value) is not str:
        raise mistake(f"{name} is the enum member {value}", hint="return its .name or its .value")
    if isinstance(value, Enum):
        return inner(value.value)
    if (own := _fields_of(value)) is not None:
        return _pack_record(value, own, name, depth + 1)
    if isinstance(value, tuple):
        return _extension(_TUPLE, [*map(inner, value)])
    if isinstance(value, list | range | KeysView | ValuesView | ItemsView | Iterator):
        return [*map(inner, value)]
    if "pandas" in sys.modules and _is_from(kind, "pandas"):
        from polycop.results import frames

        if (parts := frames.pack(value, inner)) is not None:
            return _extension(_PANDAS, parts)
    elif "numpy" in sys.modules and hasattr(value, "__array__"):
        from polycop.results import arrays

        if (plain := arrays.as_python(value)) is not value:
            return inner(plain)
        return _extension(_ARRAY, arrays.pack(value, name, inner))
    return _pack_scalar(value, name)


@lru_cache(maxsize=256)
def _is_from(kind: type, package: str) -> bool:
    return any(base.__module__.partition(".")[0] == package for base in kind.__mro__)


def _fields_of(value: Any) -> Mapping[Any, Any] | None:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if isinstance(value, Struct):
        return structs.asdict(value)
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return {**value._asdict(), _POSITIONS: len(value)}
    # A sparse matrix may be a dict.
    return value if isinstance(value, Mapping) and not hasattr(value, "toarray") else None


def _pack_record(value: object, own: Mapping[Any, Any], name: str, depth: int) -> object:
    pairs = [(_pack(key, name, depth), _pack(item, f"'{key}'", depth)) for key, item in own.items()]
    for attribute in _properties(type(value)):  # type: ignore[arg-type]
        try:
            pairs.append((_HIDDEN + attribute, _pack(getattr(value, attribute), name, depth)))
        except Exception:
            continue  # It may apply to other results only. Reading it will be an error.
    if any(type(key) is msgpack.Ext for key, _ in pairs):
        return _extension(_PAIRS, pairs)
    return dict(pairs)


@lru_cache(maxsize=256)
def _properties(kind: type) -> list[str]:
    members = inspect.getmembers_static(
        kind, lambda one: isinstance(one, property | cached_property)
    )
    return [name for name, _ in members if not name.startswith("_")]


def _pack_scalar(value: object, name: str) -> object:
    parts: tuple[object, ...]
    match value:
        case str():
            return str.__str__(value)
        case PurePath():
            return value.as_posix()
        case float():
            return float(value)
        case int() if abs(value) < 2**63:
            return int(value)
        case int():
            parts = ("int", hex(value))
        case Fraction():
            parts = ("fraction", hex(value.numerator), hex(value.denominator))
        case Decimal():
            parts = ("decimal", str(value))
        case complex():
            parts = ("complex", value.real, value.imag)
        case datetime():
            parts = ("datetime", value.isoformat(), getattr(value.tzinfo, "key", None))
        case date():
            parts = ("date", value.isoformat())
        case time():
            parts = ("time", value.isoformat())
        case timedelta():
            parts = ("timedelta", value.days, value.seconds, value.microseconds)
        case _:
            hint = "use numbers, strings, dates, arrays, tables, and lists, dicts or dataclasses"
            if isinstance(value, Set):
                hint = "a set has no order: return sorted(…) of it"
            elif hasattr(value, "toarray"):
                hint = "return its .toarray(), or only the part that the lesson shows"
            message = f"{name} is a {type(value).__name__}, which cannot be stored"
            raise mistake(message, hint=hint)
    return _extension(_SCALAR, parts)


def _revive_scalar(kind: str, *parts: Any) -> object:
    makers: dict[str, Callable[..., object]] = {
        "int": lambda digits: int(digits, 16),
        "fraction": lambda above, below: Fraction(int(above, 16), int(below, 16)),
        "decimal": Decimal,
        "complex": complex,
        "datetime": _moment,
        "date": date.fromisoformat,
        "time": time.fromisoformat,
        "timedelta": timedelta,
    }
    return makers[kind](*parts)


def _moment(text: str, zone: str | None) -> datetime:
    from zoneinfo import ZoneInfo

    moment = datetime.fromisoformat(text)
    return moment.astimezone(ZoneInfo(zone)) if zone else moment
