"""Read TeX macro definitions, and write a formula out without them.

Every formula is expanded once, when it is parsed. The typesetter, notebooks and Moodle therefore
read the same TeX and need no definition, and the numbers in a macro are localised like any other.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial

from polycop.diagnostics import Mistake, mistake
from polycop.document.tex import ARITY, MAX_EXPANDED, Tokens, joined, tokenise

#: Takes its arguments from the tokens that follow it, and returns what replaces them all.
Macro = Callable[[Tokens], list[str]]

MAX_EXPANSIONS = 10_000
_COMMANDS = ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand")
DEFINER = re.compile(
    rf"\\(?:{'|'.join(_COMMANDS)}|(?:re)?newenvironment|g?def|let|DeclareMathOperator"
    r"|DeclarePairedDelimiters?(?:X|XPP)?|definecolor|colorlet)(?![A-Za-z])"
)
_PARAMETER = re.compile(r"#[1-9]")


class _Primitive(str):
    """A command as it was when `\\let` copied it, whatever is defined later."""


class Macros:
    """The definitions in force, by name: `\\norm`, or `\\begin{name}` and `\\end{name}`."""

    def __init__(self, inherited: "Macros | None" = None) -> None:
        self.defined: dict[str, Macro] = dict(inherited.defined) if inherited else {}
        #: The author's own colours: a model, which may be empty, and a value in it.
        self.colours: dict[str, tuple[str, str]] = dict(inherited.colours) if inherited else {}

    def read(self, tex: str) -> str:
        """Learn the definitions in `tex`, and return the rest of it."""
        if not DEFINER.search(tex):
            return tex
        return joined([token for _, token in self.others(Tokens(tex))]).strip()

    def others(self, tokens: Tokens) -> Iterator[tuple[int, str]]:
        """Learn the definitions among `tokens`, and yield each other token with its line."""
        while tokens:
            line, token = tokens.line, tokens.pop()
            if not DEFINER.fullmatch(token):
                yield line, token
                continue
            try:
                self.define(token[1:], tokens)
            except Mistake:
                tokens.line = line
                raise

    def expanded(self, tex: str, fallback: Mapping[str, Macro] | None = None) -> str:
        """`tex` without macros. Those of `fallback` apply where no definition has their name."""
        known = {**(fallback or {}), **self.defined}
        tokens, budget = Tokens(tex), MAX_EXPANSIONS
        done: list[str] = []
        # For each open group, how many arguments its last command still waits for.
        waiting = [0]
        while tokens:
            token = tokens.pop()
            name = token + tokens.group_ahead() if token in (r"\begin", r"\end") else token
            if isinstance(token, _Primitive):
                macro = (fallback or {}).get(token)
            else:
                macro = known.get(name)
            if not macro:
                _count_arguments(token, waiting)
                done.append(token)
                continue
            if name != token:
                tokens.argument(token)
            elif name[1:].isalpha():
                tokens.peek()
            body = macro(tokens)
            # In \hat\w and x^\half, the whole macro is the argument.
            is_script = done[-1:] in (["^"], ["_"]) and body and body[0].isdigit()
            tokens.push(["{", *body, "}"] if waiting[-1] or is_script else body)
            budget -= 1
            if not budget or len(done) + len(tokens) > MAX_EXPANDED:
                hint = "look for a macro that uses itself, or split the formula"
                raise mistake("the formula is too long once its macros are expanded", hint=hint)
        return joined(done)

    def define(self, command: str, tokens: Tokens) -> None:
        """Learn one definition, whose first command has been read."""
        star = "*" if tokens.take("*") else ""
        name = "".join(tokens.argument("\\" + command)).strip()
        if "color" in command:
            model = "".join(tokens.argument(name)) if command == "definecolor" else ""
            self.colours[name] = (model, "".join(tokens.argument(name)))
            return
        if command.endswith("environment"):
            self.defined[rf"\begin{{{name}}}"] = _command(name, tokens)
            self.defined[rf"\end{{{name}}}"] = partial(_constant, tokens.argument(name))
            return
        if len(tokenise(name)) != 1 or not name.startswith("\\"):
            hint = rf"a name is a backslash, then letters or one sign: \{command}{{\name}}"
            raise mistake(f"'{name}' cannot be the name of a macro", hint=hint)
        if command in _COMMANDS:
            macro = _command(name, tokens)
            if command == "providecommand":
                macro = self.defined.get(name, macro)
        elif command == "let":
            tokens.take("=")
            other = "".join(tokens.argument(r"\let"))
            macro = self.defined.get(other) or partial(_constant, [_Primitive(other)])
        elif command == "DeclareMathOperator":
            words = joined(tokens.argument(name))
            macro = partial(_constant, tokenise(rf"\operatorname{star}{{{words}}}"))
        elif command.endswith("def"):
            macro = _def(name, tokens)
        else:
            macro = _paired_delimiter(name, command, tokens)
        self.defined[name] = macro


def may_define(text: str, names: list[str]) -> bool:
    """Whether some text, TeX or not, seems to hold the definition of one of these commands."""
    defined = re.findall(DEFINER.pattern + r"[*\s{]*(\\[A-Za-z]+|\\.)?", text)
    return any(name in names or not name for name in defined)


def template(name: str, count: int, body: str) -> Macro:
    """The macro that `\\newcommand{name}[count]{body}` defines."""
    return _command(name, Tokens(f"[{count}]{{{body}}}"))


def _count_arguments(token: str, waiting: list[int]) -> None:
    if token.isspace():
        return
    if token in ("}", "]") and len(waiting) > 1 and (token == "}" or waiting[-2] < 0):
        waiting.pop()
        waiting[-1] = abs(waiting[-1])
    elif token == "[" and waiting[-1]:
        # An option, as in \sqrt[3]: the count is negative until it closes.
        waiting[-1:] = [-waiting[-1], 0]
    elif waiting[-1]:
        waiting[-1] -= 1
    else:
        waiting[-1] = ARITY.get(token, 0)
    if token == "{":
        waiting.append(0)


def _constant(body: list[str], tokens: Tokens) -> list[str]:
    return body


def _count(name: str, tokens: Tokens) -> int:
    count = "".join(tokens.option() or "0").strip()
    if not re.fullmatch("[0-9]", count):
        raise mistake(f"{name} cannot take '{count}' arguments", hint="give a number from 0 to 9")
    return int(count)


def _filled(name: str, body: list[str], arguments: list[list[str]]) -> list[str]:
    filled: list[str] = []
    for token in body:
        if not _PARAMETER.fullmatch(token):
            filled.append(token)
        elif int(token[1]) > len(arguments):
            hint = f"give their number after its name, as in {{{name}}}[{token[1]}]"
            raise mistake(f"{name} uses {token}, but takes fewer arguments", hint=hint)
        elif len(filled) <= MAX_EXPANDED:
            filled += arguments[int(token[1]) - 1]
    return filled


def _command(name: str, definition: Tokens) -> Macro:
    count, default, body = _count(name, definition), definition.option(), definition.argument(name)

    def macro(tokens: Tokens) -> list[str]:
        arguments = []
        if default is not None:
            given = tokens.option()
            arguments.append(default if given is None else given)
        arguments += [tokens.argument(name) for _ in range(count - len(arguments))]
        return _filled(name, body, arguments)

    return macro


def _def(name: str, definition: Tokens) -> Macro:
    # What comes before the first parameter, then what ends each one: \def\pair(#1,#2){…}.
    delimiters: list[list[str]] = [[]]
    definition.peek()
    for token in definition.until("{"):
        if _PARAMETER.fullmatch(token):
            delimiters.append([])
        elif not token.isspace():
            delimiters[-1].append(token)
    body = definition.until("}")

    def skip(expected: list[str], tokens: Tokens) -> None:
        for token in expected:
            if not tokens.take(token):
                raise mistake(f"{name} lacks its '{token}'", hint="use it as its \\def shows")

    def macro(tokens: Tokens) -> list[str]:
        skip(delimiters[0], tokens)
        arguments = []
        for ending in delimiters[1:]:
            arguments.append(tokens.until(ending[0]) if ending else tokens.argument(name))
            skip(ending[1:], tokens)
        return _filled(name, body, arguments)

    return macro


def _paired_delimiter(name: str, command: str, definition: Tokens) -> Macro:
    has_body, has_ends = "X" in command, command.endswith("PP")
    count = (_count(name, definition) or 1) if has_body else 1
    before = definition.argument(name) if has_ends else []
    left, right = definition.argument(name), definition.argument(name)
    after = definition.argument(name) if has_ends else []
    inside = definition.argument(name) if has_body else ["#1"]

    def macro(tokens: Tokens) -> list[str]:
        if tokens.take("*"):
            opening, middle, closing = r"\left", r"\middle", r"\right"
        else:
            middle = "".join(tokens.option() or ()).strip()
            opening, closing = (middle + "l", middle + "r") if middle else ("", "")
        sized = [middle if token == r"\delimsize" else token for token in inside]
        body = filter(None, [*before, opening, *left, *sized, closing, *right, *after])
        return _filled(name, list(body), [tokens.argument(name) for _ in range(count)])

    return macro
