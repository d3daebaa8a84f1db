"""What a screen reader gets of a formula, whose picture is hidden from it."""

import re
from html import escape

from polycop.document.art import Formula
from polycop.document.nodes import Equation, Math


def spoken(node: Math, formula: Formula) -> str:
    """MathML, and the plain text that `formulas.css` gives to a name, which MathML cannot be in."""
    if isinstance(node, Equation):
        return _with_numbers(formula.mathml, {line.row: line.number for line in node.lines})
    return f'{formula.mathml}<span data-spoken="{escape(formula.text)}"></span>'


def _with_numbers(mathml: str, numbers: dict[int, str]) -> str:
    """Each line ends with its number. A matrix inside a line has rows too."""
    depth, row = 0, -1

    def numbered(tag: re.Match[str]) -> str:
        nonlocal depth, row
        depth += -1 if tag[1] else 1
        if depth:
            return tag[0]
        row += 1
        cell = f"<mtd><mtext>({escape(numbers[row])})</mtext></mtd>" if row in numbers else ""
        return cell + tag[0]

    return re.sub(r"<(/?)mtr\b[^>]*>", numbered, mathml) if numbers else mathml
