import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from polycop.document.typography import polish_text
from tests.generator.document.test_numbers import BG, EN, FR, seeded


def visible(text):
    return text.replace("\u00a0", "~").replace("\u202f", "^")


@pytest.mark.parametrize(
    ("style", "typed", "expected"),
    [
        (FR, "Quoi ? Oui ; non! Donc: l'eau", "Quoi^? Oui^; non^! Donc~: l’eau"),
        (FR, 'un "mot" et " deux "', "un «~mot~» et «~deux~»"),
        (FR, '"il dit "non" ici"', "«~il dit “non” ici~»"),
        (FR, "un « mot » et «deux»", "un «~mot~» et «~deux~»"),
        (FR, 'l\'"erreur" ?!', "l’«~erreur~»^?!"),
        (FR, "à 10:30, https://a.org/?k=3 ! 5 % et 6%", "à 10:30, https://a.org/?k=3^! 5~% et 6~%"),
        (FR, "fin\n: suite", "fin~: suite"),
        (EN, "\"It's 'so'\" -- the students' 5\" disk...", '“It’s ‘so’”~– the students’ 5" disk…'),
        (EN, "the '90s, 'plan B' and '5', the 1990's", "the ’90s, ‘plan B’ and ‘5’, the 1990’s"),
        (FR, 'il dit:"non" en 2024!', "il dit~:«~non~» en 2024^!"),
        (FR, "l'(in)égalité, l'@a, n'[y]", "l’(in)égalité, l’@a, n’[y]"),
        (EN, "Why? So: 5%", "Why? So: 5%"),
        (BG, 'т.нар. "модел": да', "т.нар. „модел“: да"),
    ],
)
def test_rules(style, typed, expected):
    assert visible(polish_text(typed, style)) == expected


@pytest.mark.parametrize("style", [FR, EN, BG])
@pytest.mark.parametrize(
    "typed",
    [
        *("10:30:15", "1:2", "16:9", "5'10\"", "48°51'24\"N", "1'000", "f'(x) + f''(x) = y' + 1"),
        *("--help", "a --> b", "a ---> b", "<---", ":-)", "n! = 5!", "a != b", "x := 1", "7%2"),
        *("o'neil@example.org", "example.org/a...b?x='1'&y", "HTTP://A.ORG/a---b", "C:\\a", "::1"),
        *('print("a b")', "df['x']", 'width="3"', "x[1:]", "X[0, :]", "doi:10.1000/a---b"),
    ],
)
def test_what_is_no_punctuation_stays(style, typed):
    assert polish_text(typed, style) == typed


@seeded
@given(
    st.lists(st.sampled_from(["mot", " ", "é", "1", *":;!?%,.()", ' "a b" ', "l'"]), max_size=14)
)
def test_french_keeps_the_words_and_a_second_pass_changes_nothing(pieces):
    typed = "".join(pieces)
    once = polish_text(typed, FR)
    assert polish_text(once, FR) == once
    assert re.findall(r"[\w:;!?%]", once) == re.findall(r"[\w:;!?%]", typed)
