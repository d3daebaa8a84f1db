"""A `::: checks` block: Python whose `assert` statements each have a message."""

import ast

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.document.nodes import Block, Cell, Code
from polycop.locks import PARSER_LOCK

_FORM = 'write assert condition, "what students should look at"'


def close_checks(block: Block) -> Block:
    """The same block, holding one listing whose place is its first line of code."""
    match block.content:
        case [Cell(recipe="", source=code)]:
            pass
        case [Code() as fence]:
            code = Code(Place(fence.place.path, fence.place.line + 1), fence.text, "python")
        case _:
            hint = f"put the checks between ```python and ```, and {_FORM}"
            raise mistake("a checks block holds one Python listing", block.place, hint)

    def place(line: int | None) -> Place:
        return Place(code.place.path, code.place.line + (line or 1) - 1)

    try:
        asserts = asserts_in(code.text)
    except SyntaxError as error:
        message = f"these checks are not Python: {error.msg}"
        raise mistake(message, place(error.lineno), _FORM) from None
    if not asserts:
        raise mistake("this block checks nothing", block.place, _FORM)
    if silent := [one for one in asserts if not getattr(one.msg, "value", one.msg)]:
        raise Mistake(
            *(Problem("this check has no message", place(one.lineno), _FORM) for one in silent)
        )
    return block.with_children([code])


def asserts_in(code: str) -> list[ast.Assert]:
    with PARSER_LOCK:
        found = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Assert)]
    return sorted(found, key=lambda node: (node.lineno, node.col_offset))


def without_messages(checks: str) -> str:
    """The same checks on the same lines, and equal in every language. Computed messages stay."""
    lines = checks.encode().split(b"\n")
    for message in reversed([one.msg for one in asserts_in(checks)]):
        if isinstance(message, ast.Constant):
            first, last = message.lineno - 1, (message.end_lineno or 0) - 1
            blank = b'(""' + b"\n" * (last - first) + b")"
            joined = lines[first][: message.col_offset] + blank
            lines[first : last + 1] = (joined + lines[last][message.end_col_offset :]).split(b"\n")
    return b"\n".join(lines).decode()
