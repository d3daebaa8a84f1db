"""Check settings against their schema, and say which line is wrong."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from polycop.cache.reader import line_of
from polycop.diagnostics import Mistake, Place, Problem, mistake, suggest

S = TypeVar("S", bound=Struct)


def convert(data: dict[str, Any], schema: type[S], path: str, text: str) -> S:
    fields = schema.__struct_fields__
    if unknown := [key for key in data if key not in fields]:
        raise Mistake(
            *(
                Problem(f"unknown setting '{key}'", Place(path, line_of(text, key)), hint)
                for key in unknown
                for hint in [suggest(key, fields)]
            )
        )
    try:
        return msgspec.convert(data, schema, strict=False)
    except msgspec.ValidationError as error:
        cause, _, where = str(error).partition(" - at `$.")
        key = re.split(r"[\[.`]", where)[0]
        if not key:
            missing = cause.rpartition(" ")[2].strip("`")
            raise mistake(f"'{missing}' is missing", Place(path), f"add '{missing}'") from None
        raise mistake(
            f"'{key}' cannot be {data[key]!r}",
            Place(path, line_of(text, key)),
            _expected(schema, key),
        ) from None


def _expected(schema: type[Struct], key: str) -> str:
    from msgspec import inspect

    kind = inspect.type_info(next(f.type for f in msgspec.structs.fields(schema) if f.name == key))
    if isinstance(kind, inspect.UnionType) and kind.includes_none:
        kind = kind.types[0]
    if isinstance(kind, inspect.LiteralType):
        return "choose from: " + ", ".join(map(str, kind.values))
    wanted = {
        inspect.BoolType: "true or false",
        inspect.IntType: "a whole number, with no unit",
        inspect.FloatType: "a positive number",
        inspect.StrType: "some text",
        inspect.VarTupleType: 'a list, such as ["a", "b"]',
    }
    return "write " + wanted.get(type(kind), "text in quotes, one for each language")
