"""Macros as TeX, LaTeX and xparse define them, and those that stand in for common packages."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from polycop.importing.latex.tokens import Stream, joined, name_of, tokenise

#: What xparse gives for an option that is absent, and for a star that is there or not.
NO_VALUE, TRUE, FALSE = r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"
_PARAMETER = re.compile(r"#[1-9]")


@dataclass(frozen=True)
class Parameter:
    """`kind` is xparse's letter, or "u" for one that runs up to its closing tokens."""

    kind: str
    default: tuple[str, ...] = (NO_VALUE,)
    delimiters: tuple[str, ...] = ("[", "]")


@dataclass(eq=False)
class Macro:
    """A command, or an environment with its `ending`."""

    parameters: list[Parameter] = field(default_factory=list)
    body: list[str] = field(default_factory=list)
    ending: list[str] = field(default_factory=list)
    #: Its definition as typed, where that says it better than `\newcommand` would.
    typed: str = ""
    #: The tokens that a `\def` expects before its first parameter.
    opening: tuple[str, ...] = ()
    is_built_in: bool = False

    def arguments(self, stream: Stream, environment: str = "") -> list[list[str]]:
        for token in self.opening:
            stream.take(token)
        return [_argument(one, stream, environment) for one in self.parameters]

    def filled(self, arguments: list[list[str]], body: list[str] | None = None) -> list[str]:
        filled: list[str] = []
        for token in self.body if body is None else body:
            if token[0] != "#" or len(token) == 1:
                filled.append(token)
            elif token[1] == "#":
                filled.append(token[(len(token) - 1) // 2 :])
            elif int(token[1]) <= len(arguments):
                filled += arguments[int(token[1]) - 1]
        return filled

    @property
    def is_plain(self) -> bool:
        """Whether `\\newcommand` can define it."""
        return not self.opening and bool(
            re.fullmatch("O?m*", "".join(p.kind for p in self.parameters))
        )

    def definition(self, name: str, body: str) -> str:
        count = f"[{len(self.parameters)}]" if self.parameters else ""
        first = self.parameters[0] if self.parameters else None
        default = f"[{joined(first.default)}]" if first and first.kind == "O" else ""
        return rf"\newcommand{{{name}}}{count}{default}{{{body}}}"


def _argument(parameter: Parameter, stream: Stream, environment: str) -> list[str]:
    given: list[str] | None
    match parameter.kind:
        case "m" | "v":
            return stream.argument()
        case "s" | "t":
            return [TRUE if stream.take(parameter.delimiters[0]) else FALSE]
        case "b":
            given = stream.environment(environment)
            stream.push([r"\end", "{", *environment, "}"])
        case "u":
            given = stream.until(parameter.delimiters[0])
            for token in parameter.delimiters[1:]:
                stream.take(token)
        case "l":
            given = length(stream)
        case _:
            given = stream.option(*parameter.delimiters)
    return list(parameter.default) if given is None else given


_UNIT = r"(?:true)?(?:pt|mm|cm|in|em|ex|bp|pc|mu|sp|fil+)"
_REGISTER = r"\\(?:[a-z@]*(?:skip|width|indent|height|sep|amount)\b|z@)"
_AMOUNT = rf"[-+\s]*(?:[\d.,]*\s*(?:{_UNIT}|{_REGISTER})|[\d.]+)"
_LENGTH = re.compile(rf"\s*=?{_AMOUNT}(?:\s*plus{_AMOUNT})?(?:\s*minus{_AMOUNT})?")
_MAX_LENGTH = 60


def length(stream: Stream) -> list[str]:
    """A length or a number without braces, as in `\\vskip 3mm plus 1mm`."""
    found = _LENGTH.match(stream.ahead(_MAX_LENGTH))
    taken: list[str] = []
    while found and sum(map(len, taken)) < found.end():
        taken.append(stream.pop())
    return taken


def is_length(tokens: list[str]) -> bool:
    return bool(re.fullmatch(rf"[\d.,]*\s*(?:{_UNIT}|\\[a-z]+(?:skip|width))", name_of(tokens)))


def latex_parameters(stream: Stream) -> list[Parameter]:
    """The `[2][default]` of `\\newcommand`."""
    count, default = name_of(stream.option()), stream.option()
    parameters = [Parameter("m")] * (int(count) if re.fullmatch("[0-9]", count) else 0)
    return parameters if default is None else [Parameter("O", (*default,)), *parameters[1:]]


def xparse_parameters(signature: list[str]) -> list[Parameter]:
    stream, parameters = Stream(signature), []
    while stream:
        kind = stream.pop()
        delimiters = {"s": ("*",), "g": ("{", "}"), "G": ("{", "}")}.get(kind, ("[", "]"))
        if kind in ("t", "d", "D", "r", "R"):
            delimiters = tuple(stream.name() for _ in range(1 if kind == "t" else 2))
        default = (*stream.argument(),) if kind in ("O", "D", "G", "R", ">", "e") else (NO_VALUE,)
        if kind.isalpha() and kind != "e":
            parameters.append(Parameter(kind, default, delimiters))
    return parameters


def tex_macro(stream: Stream) -> Macro:
    """What follows the name in a `\\def`."""
    delimiters: list[list[str]] = [[]]
    for token in stream.until("{"):
        if _PARAMETER.fullmatch(token):
            delimiters.append([])
        elif not token.isspace():
            delimiters[-1].append(token)
    parameters = [Parameter("u", (), (*end,)) if end else Parameter("m") for end in delimiters[1:]]
    return Macro(parameters, stream.until("}"), opening=(*delimiters[0],))


@cache
def built_in(table: str) -> dict[str, Macro]:
    """A table of `commands.toml`, by `\\name`, or by bare name for environments."""
    tables = tomllib.loads(Path(__file__).with_name("commands.toml").read_text("utf-8"))
    macros = {}
    for entry in tables[table].strip().replace("\n  ", " ").split("\n"):
        names, signature, *bodies = (part.strip() for part in entry.split(" ¦"))
        body, ending = map(tokenise, [*bodies, "", ""][:2])
        for name in names.split():
            key = name if table == "environments" else "\\" + name
            macros[key] = Macro(xparse_parameters([*signature]), body, ending, is_built_in=True)
    return macros
