"""TeX's tests. One that asks whether solutions are shown keeps both of its branches."""

import re
from collections.abc import Callable, Mapping

from polycop.importing.latex.definitions import NO_VALUE, TRUE, Macro
from polycop.importing.latex.tokens import Stream, is_balanced, joined, name_of
from polycop.importing.tree.vocabulary import switch_shows_solutions

#: These wrap what only one edition shows, or what a switch leaves out, in braces.
SOLUTION, STUDENT, LEFT_OUT = r"\@solution", r"\@student", r"\@leftout"
INSTRUCTOR = r"\@instructor"
#: Commands that start like a test of TeX's, and take their branches in braces.
_BRACED = re.compile(
    r"\\(?:if(?:thenelse|toggle|bool|strempty|blank|strequal|defempty|def|undef|csdef|csundef)"
    r"|nottoggle|notbool|If(?:No)?Value(?:TF|T|F)|IfBoolean(?:TF|T|F)|IfFileExists"
    r"|@if(?:nextchar|star|undefined|packageloaded|classloaded))"
)
_TRUE = ("true", "pdf", "PDFTeX", "pdftex", "hmode")
_COMPARISON = re.compile(r"\s*(-?\d{1,9})\s*([<=>])\s*(-?\d{1,9})")
#: A test's name, for telling what it is about, and its result.
Test = tuple[str, bool]


def tests_for_solutions(source: str) -> bool:
    names = re.findall(
        r"\\if(?:toggle\{|bool\{|thenelse\{\\boolean\{|defined\\|num\\)?(\w+)", source
    )
    return any(switch_shows_solutions(name) is not None for name in names)


class Conditionals:
    """Reads a test and its branches, and returns the tokens that replace them."""

    def __init__(
        self,
        macros: Mapping[str, Macro],
        switches: Mapping[str, bool],
        expanded: Callable[[list[str]], str],
    ) -> None:
        self._switches = switches
        self.is_math = False
        self._macros = macros
        self._expanded = expanded

    def starts(self, token: str, stream: Stream) -> bool:
        return (
            token == r"\unless" or bool(_BRACED.fullmatch(token)) or self._needs_fi(token, stream)
        )

    def _needs_fi(self, token: str, stream: Stream) -> bool:
        """A test that nothing here defines, and that takes braces, is some package's command."""
        if not token.startswith(r"\if") or token == r"\iff" or token in self._macros:
            return False
        name = token[3:]
        is_switch = name in self._switches or name in _TRUE or name in ("", "x", "false", "mmode")
        is_switch = is_switch or switch_shows_solutions(name) is not None
        return not _BRACED.fullmatch(token) and (is_switch or stream.ahead() != "{")

    def chosen(self, token: str, stream: Stream) -> list[str]:
        if _BRACED.fullmatch(token):
            name, holds = self._braced_test(token[1:], stream)
            is_single = token.startswith(r"\If") and token[-2:] != "TF" and token[-1] in "TF"
            first = stream.argument()
            second = [] if is_single else stream.argument()
            first, second = (second, first) if is_single and token[-1] == "F" else (first, second)
            return _selected(name, holds, first, second)
        if token == r"\unless":
            name, holds = self._tex_test(stream.name()[3:], stream)
            cases, other = self._branches(stream)
            return _selected(name, holds, other, cases[0])
        if token == r"\ifcase":
            number = self._number(stream)
            cases, other = self._branches(stream)
            return cases[number] if 0 <= number < len(cases) else other
        name, holds = self._tex_test(token[3:], stream)
        cases, other = self._branches(stream)
        return _selected(name, holds, cases[0], other)

    def _branches(self, stream: Stream) -> tuple[list[list[str]], list[str]]:
        stream.skip_spaces()
        parts: list[list[str]] = [[]]
        depth, has_else, last = 0, False, ""
        while stream and not ((token := stream.pop()) == r"\fi" and not depth):
            if not depth and token in (r"\else", r"\or"):
                has_else = token == r"\else"
                stream.skip_spaces()
                parts.append([])
                continue
            opens = self._needs_fi(token, stream)
            depth += (opens and last != r"\newif") - (token == r"\fi")
            parts[-1].append(last := token)
        return (parts[:-1], parts[-1]) if has_else else (parts, [])

    def _tex_test(self, name: str, stream: Stream) -> Test:
        match name:
            case "mmode":
                return "", self.is_math
            case "defined":
                return self._defined(stream.name())
            case "csname":
                return self._defined("\\" + name_of(stream.until(r"\endcsname")))
            case "x" | "" | "cat":
                stream.skip_spaces()
                first, second = stream.pop(), stream.pop()
                if second == r"\detokenize":
                    return "", not stream.argument() and stream.take(r"\relax")
                is_same = self._meaning(first) == self._meaning(second)
                if second in (r"\undefined", r"\@undefined", r"\relax"):
                    about, is_defined = self._defined(first)
                    return about and "no" + about, not is_defined and first[:1] == "\\"
                # What it is compared with does not say which branch has the solutions.
                return _unsure(first + second), is_same
            case "num" | "dim":
                about = stream.ahead(30).partition("=")[0].strip()
                left, sign, right = self._number(stream), stream.name(), self._number(stream)
                about = re.sub(r"\\value|\W", "", about)
                is_on = _compared(1, sign, right)
                return (about if is_on else "no" + about), _compared(left, sign, right)
            case "odd":
                return "", self._number(stream) % 2 == 1
        return name, self._switches.get(name, name in _TRUE)

    def _braced_test(self, name: str, stream: Stream) -> Test:
        if name == "@ifstar":
            return "", _follows(stream, "*", is_taken=True)
        argument = stream.argument()
        typed = name_of(argument)
        match name:
            case "@ifnextchar":
                return "", _follows(stream, typed, is_taken=False)
            case "ifthenelse":
                return self._ifthen(Stream(argument))
            case "iftoggle" | "ifbool":
                return typed, self._switches.get(typed, False)
            case "nottoggle" | "notbool":
                return "no" + typed, not self._switches.get(typed, False)
            case "ifstrequal":
                return "", typed == stream.name()
            case "ifstrempty" | "ifblank" | "ifdefempty":
                return "", not self._expanded(argument)
            case "ifdef" | "ifcsdef":
                return self._defined("\\" + typed.lstrip("\\"))
            case "ifundef" | "ifcsundef" | "@ifundefined":
                about, holds = self._defined("\\" + typed.lstrip("\\"))
                return "no" + about, not holds
        if name.startswith("IfBoolean"):
            return "", typed == TRUE
        return "", "Value" not in name or (typed == NO_VALUE) == ("NoValue" in name)

    def _ifthen(self, test: Stream) -> Test:
        if test.take(r"\not") or test.take(r"\NOT"):
            name, holds = self._ifthen(test)
            return "no" + name, not holds
        if test.take(r"\boolean"):
            return (name := test.name()), self._switches.get(name, False)
        if test.take(r"\isempty"):
            return "", not test.name()
        if test.take(r"\isundefined"):
            name, holds = self._defined(test.name())
            return "no" + name, not holds
        if test.take(r"\equal"):
            left, right = test.argument(), test.argument()
            holds = self._expanded(left) == self._expanded(right)
            if name_of(left)[:1] != "\\":
                return "", holds
            if name_of(right).lower() in ("0", "false", "no", "non", "faux"):
                return "no" + name_of(left), holds
            is_yes = name_of(right).lower() in ("1", "true", "yes", "oui", "vrai")
            return name_of(left if is_yes else right), holds
        typed = test.rest()
        found = _COMPARISON.match(self._expanded(typed))
        holds = bool(found and _compared(int(found[1]), found[2], int(found[3])))
        return _unsure(name_of(typed).partition("=")[0]), holds

    def _defined(self, token: str) -> Test:
        return token[1:], token in self._macros

    def _meaning(self, token: str) -> str:
        if token in self._macros:
            return joined(self._macros[token].body)
        return "" if token in (r"\empty", r"\@empty") else token

    def _number(self, stream: Stream) -> int:
        stream.skip_spaces()
        typed = [stream.pop()]
        typed += ["{", *stream.argument(), "}"] if typed == [r"\value"] else []
        while typed[0][:1] != "\\" and stream.ahead().isdigit():
            typed.append(stream.pop())
        found = re.match(r"-?\d{1,9}", self._expanded(typed))
        return int(found[0]) if found else 0


def _unsure(name: str) -> str:
    return "?" + name


def _compared(left: int, sign: str, right: int) -> bool:
    return {"<": left < right, ">": left > right}.get(sign, left == right)


def _follows(stream: Stream, token: str, is_taken: bool) -> bool:
    """Whether it comes after the test's two branches."""
    branches = [stream.argument(), stream.argument()]
    follows = stream.take(token) if is_taken else stream.peek() == token
    stream.push([one for branch in branches for one in ("{", *branch, "}")])
    return follows


def _selected(name: str, holds: bool, first: list[str], second: list[str]) -> list[str]:
    shows_solutions = switch_shows_solutions(re.sub(r"^(?:nono)+", "", name))
    if shows_solutions is None and name.startswith("no"):
        opposite = switch_shows_solutions(name[2:])
        shows_solutions = None if opposite is None else not opposite
    elif name.startswith("no") and switch_shows_solutions(name[2:]) is False:
        shows_solutions = True
    if shows_solutions is not None and name.startswith("?"):
        return [SOLUTION, "{", *first, "}", SOLUTION, "{", *second, "}"]
    if shows_solutions is not None:
        solution, student = (first, second) if shows_solutions else (second, first)
        for_students = [STUDENT, "{", *student, "}"] if is_balanced(student) else student
        return [*for_students, SOLUTION, "{", *solution, "}"]
    taken, left = (first, second) if holds else (second, first)
    is_switch = name not in ("", "false", *_TRUE) and not name.startswith("?")
    return [*taken, LEFT_OUT, "{", *left, "}"] if is_switch and is_balanced(left) else taken
