"""Numbers that move or change in a translation, and words left as a copy."""

from decimal import Decimal

import pytest
from babel.numbers import format_decimal
from hypothesis import given
from hypothesis import strategies as st

from polycop.document.language import Language
from polycop.pipeline.context import OutputContext
from polycop.translations.parity import parity_problems
from polycop.translations.typed_numbers import typed_numbers
from polycop.translations.untranslated import untranslated_words
from tests.generator.document.test_numbers import BG, EN, FR, seeded

A, B = "{{ 0.91 }}", "{{ 0.55 }}"
TABLE = "| m | s |\n|-|-|\n| ridge | {} |\n| OLS | {} |"
NOTE = "::: example {{#exm-{}}}\n{}\n:::\n\n"
SENTENCE = "This long sentence was never put into the other language."


def said(project, source, translation, code="fr", front="title: Un"):
    project.settings(languages=["en", code])
    project.lesson(source)
    project.lesson(translation, code, front=front)
    context = OutputContext(project.session())
    problems = parity_problems(context, context.course.lessons["one"], code)
    assert not context.diagnostics.errors
    return [f"{one.place.line} {one.severity}: {one.message} ({one.hint})" for one in problems]


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        (f"Ridge {A}, OLS {B}.", f"Ridge {B}, MCO {A}.", "4 error: numbers changed places"),
        (f"{A} and {B}: {A} wins.", f"{A} et {B} : {B} gagne.", "changed places"),
        (f"$R = {A}$, OLS $R = {B}$.", f"$R = {B}$, MCO $R = {A}$.", "changed places"),
        (f"${A}$, OLS {B}.", f"{B}, MCO ${A}$.", "changed places"),
        ("From 10 to 20.", "De 20 à 10.", "{# reordered #}"),
        (
            TABLE.format(A, B),
            TABLE.format(B, A),
            "6 error: this has 0,55 where the source has 0.91",
        ),
        (f"One {A}.\n\nTwo.", f"Un.\n\nDeux {A}.", "4 error: this passage lacks"),
        (f"- a {A}\n- b", f"- a\n- b {A}", "{# reordered #}"),
        (f"a {A}.\n\nb {B}.", f"a {B}, b {A}.", "changed places"),
        (f"a\n\nb\n\n- {A}\n- c", f"ab\n\n- c\n- {A}", "lacks"),
        ("Use 0.5.", "Prenez 0,05.", "this has 0,05 where the source has 0.5"),
        ("Use 1,000.", "Prenez 1,000.", "{# numbers differ #}"),
        ("Use -3.", "Prenez 3.", "source has -3"),
        ("Use 5 folds.", "Prenez dix plis.", "lacks the source's number 5"),
        ("Use five folds.", "Prenez 6 plis.", "number 6 is not"),
        ("Set `alpha=0.1`.", "Posez `alpha=0.2`.", "0.2 where"),
        ("a[^n]\n\n[^n]: In 1970.", "a[^n]\n\n[^n]: En 1907.", "1907 where"),
        ("Use 25.", "Prenez 52. {# reordered #}", "52 where"),
        ("- 1 2\n- 3 4", "- 2 1 {# reordered #}\n- 4 3", "5 error: numbers changed"),
        (SENTENCE, SENTENCE, "1 error: this file is a copy"),
        (SENTENCE + "\n\nIt is.", SENTENCE + "\n\nEh oui.", "4 warning: 'This long"),
    ],
)
def test_a_number_that_moves_or_changes_is_found(project, source, translation, expected):
    assert expected in said(project, source, translation)[0]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        ("0.50, 1,000, 12,345.6 and 5%.", "0,5, 1000, 12 345,6 et 5 %."),
        ("Rows 10-20, version 1.9, L2, the 3rd.", "Lignes 10 à 20, version 1.9, L2, la 3e."),
        ("5 folds, a dozen, the 19th century.", "Cinq plis, 12, le XIXe siècle."),
        (f"{A} and {B}.", f"{A} et {B}, donc {A}."),
        (f"{A}.\n\n{B}.", f"{A}, {B}."),
        (f"$n = {A}$ gives $e = {B}$.", f"$e = {B}$ pour $n = {A}$."),
        (f"{A}[^n] {B}\n\n[^n]: 1970", f"{A} {B}[^n]\n\n[^n]: 1970"),
        (NOTE.format("a", A) + NOTE.format("b", B), NOTE.format("b", B) + NOTE.format("a", A)),
        (f"{A} and\n{B}.", f"{B} et\n{A}.\n{{# reordered #}}"),
        (f"{A} and {B}.", f"{{# reordered: passive voice #}}\n{B} et {A}."),
        (TABLE.format(A, B), TABLE.format(B + "{# reordered #}", A + "{# reordered #}")),
        ("25 miles.", "40 km. {# numbers differ #}"),
        (SENTENCE, SENTENCE + " {# not translated #}"),
    ],
)
def test_a_faithful_translation_passes(project, source, translation):
    assert said(project, source, translation) == []


def test_the_numbers_of_a_title_count(project):
    assert "number 25" in said(project, "a", "b", front="title: Un 25")[0]
    assert said(project, "a", "b", front="title: Un 25 # numbers differ") == []


def test_bulgarian_numbers_may_be_words(project):
    assert said(project, "2 or 100.", "Две или сто.", "bg") == []
    assert said(project, "2 or 100.", "Две или стойност.", "bg") != []


@seeded
@given(st.lists(st.decimals(-(10**9), 10**9, places=3), min_size=1, max_size=4))
def test_typed_numbers_agree_with_babel(numbers):
    for code, style in (("en", EN), ("fr", FR), ("bg", BG)):
        text = ", ".join(format_decimal(number, locale=code) for number in numbers)
        read = [number for number, _ in typed_numbers(text, Language(code, style))]
        assert read == list(map(Decimal, numbers))


@pytest.mark.parametrize(
    ("wording", "end", "count"),
    [
        ("The price of a house", "", 3),
        ("The price of a house", " # not translated", 0),
        ("Ames Housing Data", "", 0),
        ("Distance $x y z$", "", 0),
    ],
)
def test_a_phrase_left_as_a_copy_is_found(project, wording, end, count):
    both = f'en = "{wording}"\nfr = "{wording}"{end}\n'
    project.write("content/course.toml", f'languages = ["en", "fr"]\n[title]\n{both}')
    term = f'{{ term = "a", definition = "{wording}" }}'
    project.write("content/glossary.toml", f"[a]\nen = {term}\nfr = {term}{end}\n")
    project.write("figures/labels.toml", f'[en]\nx = "{wording}"\n[fr]\nx = "{wording}"{end}\n')
    project.write("figures/demo/labels.toml", "")
    project.lesson("a")
    context = OutputContext(project.session())
    places = [str(one.place) for one in untranslated_words(context.reader, context.course)]
    assert (
        places
        == ["content/course.toml:4", "content/glossary.toml:3", "figures/labels.toml:4"][:count]
    )


@pytest.mark.parametrize(
    ("source", "translation", "expected"),
    [
        ("See @sec-a.", "Voir @sec-b.", "error: this has @sec-b where the source has @sec-a"),
        ("See @fig-a.", "Voir plus haut.", "warning: this section lacks the source's @fig-a"),
        ("So [@a].", "Donc [@b].", "error: this has @b where"),
        ("So [@a; @b].", "Donc [@a].", "error: this section lacks the source's @b"),
        ("So [@a, p. 12].", "Donc [@a, p. 21].", "error: this has 21 where"),
        ("- a\n- b\n- c", "- a\n- b", "error: this list has 2 items"),
        ("a ![b](a.svg)", "a", "error: this section has 0 of the source's 1 pictures"),
        ("a^[b]", "a", "error: this section has 0 of the source's 1 footnotes"),
        ("a ![b](https://vimeo.com/1)", "a", "error: this section has 0 of the source's 1 videos"),
        ("::: tab {title=A}\na\n:::", "a", "error: this section has 0 of the source's 1 tabs"),
        ("![a](a.svg)", "![a](b.svg)", "warning: this shows b.svg"),
        ("[a](https://a.org)", "[a](https://b.org)", "warning: this links to b"),
        (f"One.\n\n{SENTENCE}", "Un.", "warning: this section seems to lack a paragraph"),
        ("One.\n\n<!-- It is due. -->", "Un.\n\nL'examen posera cette question.", "does not show"),
        ("It is 5%.", "Il vaut 5.", "error: this passage lacks the source's %"),
        ("So p < 0.05.", "Donc p > 0,05.", "error: '>' here does not mean the source's '<'"),
        ("So 10².", "Donc 10³.", "error: '³'"),
        ("2 billion", "2 millions", "error: 'million'"),
        ("2 billion", "2 billions", "error: 'billion'"),
        (r"$x \text{ if 3 or more}$", r"$x \text{ si 4 ou plus}$", "error: this has 4"),
        ("So 1,500.", "Donc 1,500.", "1,500 means 1.5 in this language, and 1500"),
        ("$(0, 1)$", "$[0, 1[$", "{# formulas differ #}"),
        ("a\n\nA $s$-algebra.", "a\n\nUne tribu.", "6 error: this section lacks"),
        (f"$m = {A}$", f"$e = {B}$ {{# formulas differ #}}", "the value 0,55 differs"),
    ],
)
def test_a_change_of_content_is_found(project, source, translation, expected):
    assert expected in said(project, source, translation)[0]


@pytest.mark.parametrize(
    ("source", "translation"),
    [
        (r"$(0, 1) \cup [2, 3)$", r"$\left]0, 1\right[ \cup [2 ; 3[$"),
        (r"$a^{2} \le \operatorname{rank} A$", r"$a^2 \leqslant \operatorname{rg} A$"),
        (rf"$\mathrm{{MSE}} = {A}$", rf"$\mathrm{{EQM}} = {A}$ {{# formulas differ #}}"),
        ("A $s$-algebra.\n\n$s$", "Une tribu. {# formulas differ #}\n\n$s$"),
        ("$$ a $$", "{# formulas differ #}\n$$ b $$"),
        ("@Fig-a [@a2, pp. 5--8]", "La @fig-a [@a2, p. 5-8; @b]^[Note.]"),
        ("So [@a].", "Donc [@b]. {# content differs #}"),
        ("![a](a.svg) <https://en.a.org/b>", "![a](a-fr.svg) <https://fr.a.org/c>"),
        ("71 or 25, 5%, 2 billion.", "Soixante et onze ou vingt-cinq, 5 pour cent, 2 milliards."),
        ("At 2:30 pm or 4:00 pm in the 1990s.", "À 14h30 ou 16 h dans les années 90."),
        ("So p < 0.05.", "Donc p est inférieur à 0,05."),
    ],
)
def test_what_a_language_writes_its_own_way_passes(project, source, translation):
    assert said(project, source, translation) == []


@pytest.mark.parametrize("seed", [1, 17])
def test_an_exams_swapped_values_are_found_even_where_they_are_equal(project, seed):
    project.settings(languages=["en", "fr"])
    project.lesson("From {{ seed }} to {{ seed * seed }}.")
    project.lesson("De {{ seed * seed }} à {{ seed }}.", "fr", front="title: Un")
    context = OutputContext(project.session(), seed=seed)
    (problem,) = parity_problems(context, context.course.lessons["one"], "fr")
    assert "changed places" in problem.message
