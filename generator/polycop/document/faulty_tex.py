"""TeX that shows a faulty formula in red, for the lessons that are published in spite of it."""

import re
import textwrap

_WIDTH = 60


def with_command_named(tex: str, command: str) -> str:
    """The formula with this command spelt out."""
    end = "(?![A-Za-z])" if command[-1:].isalpha() else ""
    found = re.compile(rf"({re.escape(command)}{end})|\\.")
    return (
        found.sub(lambda one: f"{{{as_typed(command)}}}" if one[1] else one[0], tex)
        if command
        else tex
    )


def as_typed(tex: str) -> str:
    """A formula that shows this source."""
    plain = " ".join(tex.split()).encode("ascii", "replace").decode()
    rows = [_verbatim(row) for row in textwrap.wrap(plain, _WIDTH)]
    shown = rows[0] if len(rows) == 1 else r"\begin{array}{l}" + r"\\".join(rows) + r"\end{array}"
    return rf"\textcolor{{#d90000}}{{{shown}\,}}"


def _verbatim(row: str) -> str:
    signs = {"\\": r"\backslash ", "^": r"\hat{}", "~": r"{\sim}", " ": r"\ "}
    signs |= {sign: "\\" + sign for sign in "{}_&#%$"}
    return r"\mathtt{" + "".join("{" + signs.get(sign, sign) + "}" for sign in row) + "}"
