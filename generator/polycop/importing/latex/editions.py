"""Macros that show their text to teachers alone."""

from collections.abc import Mapping

from polycop.importing.latex.conditionals import INSTRUCTOR, SOLUTION, STUDENT, tests_for_solutions
from polycop.importing.latex.declarations import BlockEnvironment, Declarations
from polycop.importing.latex.definitions import NO_VALUE, Macro, is_length
from polycop.importing.latex.tokens import Stream, joined
from polycop.importing.tree.elements import PRIVATE
from polycop.importing.tree.vocabulary import kind_named

#: In a formula, \corr{X}{Y} is a correlation. A longer name is a word.
_SHORT_NAME = 6


def define_for_both(solved: Mapping[str, Macro], declared: Declarations) -> None:
    """`solved` is what the preamble defines only when solutions are shown."""
    for name, macro in solved.items():
        student = declared.macros.get(name)
        shown = student.body if student else []
        if student and (student.body, student.ending) == (macro.body, macro.ending):
            continue
        if name[0] != "\\":
            declared.blocks[name] = BlockEnvironment("solution", parameters=macro.parameters)
        elif any(one[0] == "#" or one.isalnum() for one in set(macro.body) - set(shown)):
            body = [STUDENT, "{", *shown, "}", SOLUTION, "{", *macro.body, "}"]
            declared.define(name, Macro(macro.parameters, body))


def private_call(token: str, macro: Macro | None, stream: Stream, is_math: bool) -> list[str]:
    """`\\solution{…}` is private whatever its definition does, and if it has none."""
    named = kind_named(token[1:]) if len(token) > 3 and token[1] != "@" else None
    if not named or named[0] not in PRIVATE:
        return []
    if macro:
        tests_itself = SOLUTION in macro.body or tests_for_solutions(joined(macro.body))
        is_notation = is_math and len(token) <= _SHORT_NAME and "#1" in macro.body
        if tests_itself or is_notation or not macro.parameters:
            return []
        arguments = macro.arguments(stream)
    elif stream.peek() == "{" or (stream.peek() == "[" and named[0] == "instructor"):
        stream.option()
        arguments = [stream.argument()]
    else:
        return []
    shown = [one for one in arguments if not is_length(one) and one != [NO_VALUE]]
    marker = SOLUTION if named[0] == "solution" else INSTRUCTOR
    return [marker, "{", *(one for part in shown for one in (*part, " ")), "}"]
