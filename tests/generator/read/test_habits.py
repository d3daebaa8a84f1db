"""What authors type out of habit from other tools is kept, or reported."""

import pytest

from polycop.document.nodes import Emphasis, List, Quiz, Strong
from polycop.document.tree import plain_text
from tests.generator.reading import found, read, text, tree

EXERCISE = "::: exercise\nQ.\n{}\n:::"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (EXERCISE.format("\nsolution\nSECRET"), "7 error: this line does not open"),
        (EXERCISE.format("instructor\nSECRET"), "6 error: this line does not open"),
        (EXERCISE.format("\n**Solution** SECRET"), "7 warning: students will see"),
        (EXERCISE.format("\nCorrigé : SECRET"), "7 warning: students will see"),
        (EXERCISE.format("\n*Решение.* SECRET"), "7 warning: students will see"),
        (EXERCISE.format("\n<details><summary>Solution</summary>S</details>"), "7 warning"),
        ('<div class="correction">SECRET</div>', "4 error"),
        ("Texte. % à dire", "4 error: this looks like a comment"),
        ("One\nit is $x$.% note", "5 error: this looks like a comment"),
        ("Text %% a note %% and more.", "4 error: this looks like a comment"),
        ("Text {>> note <<}", "4 error: this looks like a comment"),
        ("{ % if false % }a{ % endif % }", "4 error: this tag has a space"),
        ("[0,1]: closed", "4 error: this line would define a link"),
        ("[Remarque]: important.", "4 error: this line would define a link"),
        ("[1]: https://a.org", "4 warning: nothing uses"),
        ("1. a\n2. b\n2. c", "6 warning: this item is typed 2, and would be printed as 3"),
        ("It is `r mean(x)`.", "4 warning: `r mean(x)` is shown"),
        (r"See \@ref(fig:a).", "4 error: \\@ref"),
        ("![[a.png]]", "4 error: ![[a.png]] shows no picture"),
        ("See [the text][nowhere].", "4 warning: [the text][nowhere] is not a link"),
        ("``one'' and ``two''", "4 warning: these are LaTeX's"),
        (r"\begin{solution}", "4 error: \\begin{solution} is LaTeX, and opens no block"),
        ("+---+---+\n| a | b | c |\n+---+---+", "4 error: the lines of this table"),
        ("## 2.4 Expectation", "4 warning: the typed number 2.4"),
    ],
)
def test_it_is_reported(project, body, expected):
    (problem,) = read(project, body)[1]
    assert f"{problem.place.line} {problem.severity}: {problem.message}".startswith(expected)


@pytest.mark.parametrize(
    "body",
    [
        "::: example\nQ.\n\n**Solution** Shown.\n:::",
        "<details><summary>Solution</summary>Shown.</details>",
        EXERCISE.format("Find the\nsolution\nof it.\n\nAnswer: ……\n\nSolutions are rare."),
        EXERCISE.format("\n::: solution\n**Solution.** S\n:::"),
        "Avg. % right, in % of GDP, approx. % lost, 5 % of it. 3% are. Text. \\% sign.",
        "In R, a %% b and 7 %% 2 are remainders.",
        "$$\nx. % note\n$$",
        "[//]: # (note)\n\n[a][Site] and x[row][col]\n\n[site]: https://a.org",
        "## 0.632 bootstrap\n\nSet `r = 5`.",
    ],
)
def test_what_is_openly_shown_passes(project, body):
    assert read(project, body)[1] == []


def test_stars_between_factors_are_products(project):
    typed = "2*3*4, 5*x + 3*y, a*b*c, (a+b)*(c+d)*2, x**2 + y**2, area = width*height*depth"
    assert text(project, typed) == typed
    assert text(project, "{{ 2 }}*{{ 3 }}*{{ 4 }}") == "2*3*4"
    body = tree(project, "2*n* rows, *x*2, un*believ*able, **5*x + 3*y**, the *n*th")
    stressed = [plain_text(node) for node in found(body, Emphasis, Strong)]
    assert stressed == ["n", "x", "believ", "5*x + 3*y", "n"]


def test_items_keep_their_numbers(project):
    def lists(body):
        return [(one.start, len(one.items)) for one in found(tree(project, body), List)]

    assert lists("1. a\n3. b\n4. c\n7. d") == [(1, 1), (3, 2), (7, 1)]
    assert lists("1. a\n1. b\n1. c") == [(1, 3)]
    (quiz,) = found(tree(project, "::: quiz\nQ\n\n1. [x] a\n   > y\n3. [ ] b\n   > n\n:::"), Quiz)
    assert len(quiz.choices) == 2


def test_latex_ranges_and_ties(project):
    typed = "M.~Dupont, p.~3--5, 9h--12h, y~x, 5--3 = 8"
    assert text(project, typed) == "M.\u00a0Dupont, p.\u00a03–5, 9h–12h, y~x, 5--3 = 8"
