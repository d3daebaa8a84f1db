"""Long formulas, broken into lines for phones."""

import random
import re
from collections import Counter

import pytest

from polycop.document.art import FormulaRequest
from polycop.engines.mathjax.task import typeset

SUM = "a+b+c+d+e+f+g+h+i+j+k+l+m+n"


def display(tex):
    return typeset(FormulaRequest(tex, True))


def glyphs(formula):
    return Counter(re.findall(r'href="#([^"]+)"', formula.svg))


def lines(formula):
    """How many glyphs stand on each baseline."""
    return [
        *Counter(re.findall(r'<use href="[^"]+"(?: x="\d+")?( y="[^"]+"|)/', formula.svg)).values()
    ]


def test_a_line_ends_between_statements():
    assert lines(display(r"x=a+b+c+d+e, \qquad y=a+b+c+d+e+f").narrow) == [12, 13]


@pytest.mark.parametrize("seed", range(8))
def test_breaking_keeps_every_glyph(seed):
    choose = random.Random(seed).choice
    terms = ["x^2", r"\frac{a+b}{c}", r"\text{if it is so}", "f(a,b)", r"\sum_i w_i", "2y"]
    joins = ["+", "=", r",\quad ", r"\le ", r",\qquad\qquad "]
    formula = display("".join(choose(terms) + choose(joins) for _ in range(9)) + "1")
    assert glyphs(formula.narrow) == glyphs(formula)
    assert formula.narrow.width < 21


@pytest.mark.parametrize(
    "tex",
    [
        "a+b",
        rf"\frac{{{SUM}}}{{2}}",
        r"\begin{matrix}" + "&".join(["a+b"] * 8) + r"\end{matrix}",
        r"f=\begin{cases}a+b+c+d+e+f&\text{if the value of it is positive}\\0&y\end{cases}",
    ],
)
def test_what_would_read_otherwise_on_two_lines_stays_whole(tex):
    assert display(tex).narrow is None


def test_aligned_lines_keep_their_left_side_and_their_baselines():
    formula = display(rf"\begin{{aligned}}L(w)&={SUM}\\&=0\end{{aligned}}")
    assert len(formula.narrow.baselines) == 2
    assert lines(formula.narrow)[0] > 4


def test_a_fraction_too_wide_for_paper_loses_no_word():
    assert glyphs(display(r"\frac{\text{%s}}{2}" % ("some words " * 15))).total() == 9 * 15 + 1
