import random
import re
from decimal import Decimal

import pytest

from polycop.diagnostics import Diagnostics, Mistake, Place
from polycop.document.art import FormulaRequest
from polycop.document.nodes import Body, InlineMath
from polycop.engines.mathjax.task import typeset
from polycop.read.macros import Macros
from polycop.read.parse.formulas import finish_formulas
from polycop.read.parse.macros import course_macros
from polycop.write.portable import portable
from tests.generator.document.test_numbers import BG, EN, FR
from tests.generator.reading import fault, formulas


def finished(tex, style=FR, source=EN, macros=""):
    problems = Diagnostics()
    root = Body(Place("a"), (InlineMath(Place("a"), tex),))
    done = finish_formulas(root, course_macros(macros, "m"), style, source, problems)
    if problems:
        raise Mistake(*problems)
    return done.children[0].tex


def shown(tex, *arguments, **options):
    text = typeset(FormulaRequest(finished(tex, *arguments, **options), False)).text
    return re.sub(r"\s+", " ", text)


def compact(tex):
    return tex.replace("{,}", "‚").replace(r"\,;\,", " ; ")


@pytest.mark.parametrize(
    ("typed", "french"),
    [
        ("12,500.75", r"12\,500‚75"),
        ("n = 10,000", r"n = 10\,000"),
        ("1{,}000", r"1\,000"),
        ("1{,}234{,}567", r"1\,234\,567"),
        (r"\log(1,000,000)", r"\log(1\,000\,000)"),
        (r"1\,000.5", r"1\,000‚5"),
        ("p < 0,05", "p < 0‚05"),
        ("x = 0,5", "x = 0‚5"),
        ("3{,}14", "3‚14"),
        ("(1,2.5)", "(1 ; 2‚5)"),
        (r"(0.5,\,1.5)", "(0‚5 ; 1‚5)"),
        (r"(0.5,\ 2)", "(0‚5 ; 2)"),
        (r"[0.5, +\infty[", r"[0‚5 ; +\infty\mathclose{[}"),
        (r"(50.5\%, 60.5\%)", r"(50‚5\% ; 60‚5\%)"),
        ("f(0.5,x)", "f(0‚5 ; x)"),
        (r"\left(\frac{0.5}{2}, 1\right)", r"\left(\frac{0‚5}{2} ; 1\right)"),
        (r"\{(0.5,1),(2,3)\}", r"\{(0‚5 ; 1),(2 ; 3)\}"),
        (r"0.5 \in [0, +\infty) \pi.2", r"0‚5 \in [0 ; +\infty) \pi.2"),
        ("t_{0.975,9}", "t_{0‚975 ; 9}"),
        ("[1.5, 2; 3, 4]", r"[1‚5,\ 2; 3,\ 4]"),
        (r"x = 0.5, 1, \dots, n", r"x = 0‚5 ; 1 ; \dots ; n"),
        (r"a = 0.5, b = 1.5, \quad c = 2.5,", r"a = 0‚5, b = 1‚5, \quad c = 2‚5,"),
        (r".5 + 0.\overline{3} \times.25", r"0‚5 + 0‚\overline{3} \times0‚25"),
        (r"\underset{(0.12)}{1.53}", r"\underset{(0‚12)}{1‚53}"),
        (r"\mathrm{9.81\,m} \text{ if $x > 0.5$}", r"\mathrm{9‚81\,m} \text{ if $x > 0‚5$}"),
    ],
)
def test_numbers_and_lists(typed, french):
    assert compact(finished(typed)) == french


@pytest.mark.parametrize(
    "typed",
    [
        *("x_{1,2}", r"\{1,2,3\}", "[0,1]", "[0,100]", "(100,200]", "i = 1,2", r"\{00,01,10\}"),
        *(r"k = 0,1,\dots,n", r"\text{Python 3.10}", r"\mathrm{v1.2}", "1.2.3", "x = 1."),
        *(r"a \stackrel{(2.1)}{=} b", r"a = b \qquad (2.1)", r"\left.5\right|", "1...5"),
        *(r"\hspace{0.5em}", r"\kern1.5pt", r"a \\[0.5em] b", r"\rule{0.5em}{1.5pt}"),
        *(r"\mathbb{E}[X, Y[1]]", r"\sqrt[3]{x}", r"[a, \cdot]"),
    ],
)
def test_what_is_not_a_decimal_stays(typed):
    assert {finished(typed, style) for style in (FR, EN, BG)} == {typed}


@pytest.mark.parametrize(
    "typed", ["2,5", "y = 0,1", "x = 1,645", "1{,}645", "(1,500.5)", "n = 64,128,256"]
)
def test_a_comma_that_the_two_languages_read_differently_is_refused(typed):
    for style, source in ((FR, EN), (EN, FR)):
        with pytest.raises(Mistake, match="can be read in two ways"):
            finished(typed, style, source)
    assert finished(typed, EN, EN).replace("{,}", ",") == typed.replace("{,}", ",")


def test_a_french_course_may_type_decimal_commas():
    typed = r"0,5 + 1{,}645 + P(X > 1,96) + [0,5 ; 1,5] + [0,1]"
    assert compact(finished(typed, FR, FR)) == "0‚5 + 1‚645 + P(X > 1‚96) + [0‚5 ; 1‚5] + [0,1]"
    assert finished("0{,}5", EN, FR) == "0.5"


def test_a_lesson_in_one_language_follows_its_habits(project):
    project.settings('source_language = "en"', languages=["en", "fr"])
    project.lesson("$z = 1,645$", "fr")
    project.build()
    assert "z = 1{,}645" in project.page(language="fr")
    project.lesson("$z = 1,645$")
    (problem,) = project.problems()
    assert (str(problem.place), "1.645" in problem.hint) == ("content/01-one/fr.md:4", True)


def test_reversed_brackets_are_spaced_as_brackets():
    assert shown(r"x \in ]0,1[ \cup ]-\infty,-1[ = I") == "x ∈ ]0, 1[ ∪ ]−∞, −1[ = I"
    assert shown(r"P(X \in ]a,b]) - f([0,1[) - 1") == "P(X ∈ ]a, b]) − f([0, 1[) − 1"


@pytest.mark.parametrize("style", [FR, EN, BG])
def test_the_numbers_read_back_are_those_that_were_typed(style):
    chance = random.Random(0)
    frames = ["({})", "[{}]", "]{}[", r"\{{{}\}}", "f({}, x)", "x = {}", r"\left({}\right)"]
    for _ in range(120):
        numbers = [
            Decimal(chance.randint(-9999, 9999)).scaleb(-chance.randint(rank == 0, 3))
            for rank in range(chance.randint(1, 4))
        ]
        chance.shuffle(numbers)
        comma = chance.choice([", ", r",\,", r",\ ", r" \sep ", ","])
        typed = comma.join(map(str, numbers))
        if re.search(r"\d,\d{3}(?!\d)", typed):
            continue
        text = shown(chance.choice(frames).format(typed), style).replace("−", "-")
        read = re.findall(rf"-? ?\d+(?:[{style.decimal}]\d+)?", text)
        assert [Decimal(n.replace(",", ".").replace(" ", "")) for n in read] == numbers, typed
        assert style.decimal == "." or ", " not in text


def test_values_are_localised_once(project):
    body = r"$({{ 0.5 }},\,{{ 12345 }})$ $\newcommand{\k}{ {{ 1.5 }} }\k$ $\num{ {{ 2.5 }} }$"
    french = [compact(tex).strip() for tex in formulas(project, body, language="fr")]
    assert french == [r"({0‚5} ; {12\,345})", "{1‚5}", "{2‚5}"]
    (among_words,) = formulas(project, r'$\text{if {{ "a_b^c" }} is {{ 0.002 | sci }} }$')
    assert typeset(FormulaRequest(among_words, False)).text == "if a_b^c is 2.0 × 10⁻³"
    assert formulas(project, "${{ 12345 }}$") == ["{12{,}345}"]


@pytest.mark.parametrize(
    ("definitions", "tex", "expected"),
    [
        (r"\newcommand{\R}{\mathbb{R}}", r"\R^d \Rightarrow", r"\mathbb{R}^d \Rightarrow"),
        (r"\newcommand\abs[1]{\lvert#1\rvert}", r"\abs{\abs x}y", r"\lvert\lvert x\rvert\rvert y"),
        (r"\DeclareMathOperator*{\am}{arg\,min}", r"\am_w", r"\operatorname*{arg\,min}_w"),
        (r"\newcommand{\p}[2][2]{#2^{#1}}", r"\p{x} + \p[3]{y}", "x^{2} + y^{3}"),
        ("\\def\\f#1#2{#2/#1} % \\def\\f{}\n", r"\f a{b\}}", r"b\}/a"),
        (r"\def\f(#1,#2){#2-#1}", r"\f(a,bc)", "bc-a"),
        (r"\newcommand{\a}{1}\renewcommand{\a}{2}\providecommand{\a}{3}", r"\a\\a", r"2\\a"),
        (r"\newcommand{\1}{\mathbf{1}}", r"\1_A", r"\mathbf{1}_A"),
        (r"\let\old\phi \let\phi=\varphi \let\varphi\old", r"\phi\varphi", r"\varphi\phi"),
        (r"\let\old\sqrt \renewcommand{\sqrt}[1]{\old{#1\,}}", r"\sqrt x", r"\sqrt{x\,}"),
        (r"\DeclarePairedDelimiter\n{(}{)}", r"\n*{x}\n[\big]y", r"\left(x\right)\bigl(y\bigr)"),
        (r"\DeclarePairedDelimiterX\i[2]{<}{>}{#1,#2}", r"\i ab", "<a,b>"),
        (r"\newenvironment{m}[1]{#1[}{]}", r"\begin{m}{a}x\end{m}", "a[x]"),
        (r"\def\w{ab}", r"\hat\w\frac{\w}\w\sqrt[\w]\w\w", r"\hat{ab}\frac{ab}{ab}\sqrt[ab]{ab}ab"),
        (r"\newcommand{\thr}{0.05}", r"x^\thr+\thr", "x^{0{,}05}+0{,}05"),
        (r"\newcommand{\tg}{T}\newcommand{\num}{N}\def\llbracket{[}", r"\tg\num\llbracket", "TN["),
    ],
)
def test_macros_are_written_out(definitions, tex, expected):
    assert finished(tex, macros=definitions) == expected


@pytest.mark.parametrize(
    ("definitions", "expected"),
    [
        ("\\def\\a{\n1}\nvectors", "3: 'vectors' is not a definition"),
        ("\n\\newcommand{\\a}{1\n\n", "2: a } is missing"),
        (r"\newcommand{a}{1}", "1: 'a' cannot be the name"),
        (r"\newcommand{\a}[x]{1}", "1: \\a cannot take 'x' arguments"),
    ],
)
def test_a_faulty_definition_is_reported_at_its_line(definitions, expected):
    with pytest.raises(Mistake) as raised:
        course_macros(definitions, "m")
    (problem,) = raised.value.problems
    assert f"{problem.place.line}: {problem.message}".startswith(expected)


@pytest.mark.parametrize("definitions", [r"\def\a{\a}", r"\def\a{\b x}\def\b#1{\b{#1#1}}"])
def test_an_endless_macro_is_stopped(definitions):
    with pytest.raises(Mistake, match="too long"):
        finished(r"\a", macros=definitions)


def test_any_tex_is_read_or_refused():
    chance = random.Random(0)
    pieces = r"\def \let \newcommand \a \b #1 #2 { } [ ] ( ) , . 0 12 ; $ \text \SI \per \left ^ *"
    for _ in range(3000):
        macros, problems = Macros(), Diagnostics()
        try:
            tex = macros.read("".join(chance.choices(pieces.split(), k=chance.randint(1, 12))))
        except Mistake:
            continue
        root = Body(Place("a"), (InlineMath(Place("a"), tex),))
        done = finish_formulas(root, macros, FR, FR, problems).children[0].tex
        assert problems or not re.search("[\0\ufdd0-\ufdef]", done)


@pytest.mark.parametrize(
    ("tex", "french"),
    [
        (r"\llbracket 1, n \rrbracket", "⟦1, n⟧"),
        (r"\left\llbracket a \right\rrbracket", "⟦a⟧"),
        (r"\tg x + \arccotg y", "tg x + arccotg y"),
        (r"\ensuremath{x} + \bm x + \mathbbm{R}", "x + x + ℝ"),
        (r"\num{12345.5} + \num{1.5e-3} + \num{0,5}", "12 345,5 + 1,5 × 10⁻³ + 0,5"),
        (r"\SI{9.81}{\meter\per\second\squared}", "9,81 m s⁻²"),
        (r"\qty{3}{\kilo\watt\hour} + \si{kg.m^2/s}", "3 kW h + kg m²/s"),
        (r"\SI{1.5 +- 0.1}{\micro\gram}", "(1,5 ± 0,1) µg"),
        (r"\SI{20}{\degreeCelsius} + \ang{30}", "20 °C + 30°"),
    ],
)
def test_commands_of_common_packages(tex, french):
    assert shown(tex) == french
    stock = portable(finished(tex))
    assert not re.search(r"\\(ll|rr|tg|bm|SI|si|num|qty|ensure|mathbbm)", stock)
    assert typeset(FormulaRequest(stock, False)).width


@pytest.mark.parametrize(
    ("tex", "stock"),
    [
        (r"\text{a\_b}", r"{\text{a}\_\text{b}}"),
        (r"\textbf{5\% \& {up}}", r"{\textbf{5}\%\textbf{ }\&\textbf{ up}}"),
        (r"\text{if $x$}", r"{\text{if }{x}}"),
        (r"\text{\'et\'e a\^{}b}", r"\text{été a^b}"),
        (r"\left\llbracket a\rrbracket", r"\left[\!\left[ a\mathclose{]\!]}"),
    ],
)
def test_notebooks_and_moodle_need_no_extension(tex, stock):
    assert portable(tex) == stock


@pytest.mark.parametrize("dollars", ["$", "$$"])
def test_a_formula_past_the_limit_is_refused(project, dollars):
    body = f"a $x$\nb {dollars}{'x+' * 5001}x{dollars}"
    assert fault(project, body).startswith("5: this formula is longer than 10,000")


def test_a_lessons_macro_works_in_its_title_on_every_page(project):
    front = "title: 'On $\\nm{w}$'\nsummary: 'Below $\\nm{v}$.'"
    project.lesson(r"$\DeclarePairedDelimiter{\nm}{\lVert}{\rVert}$ Text.", front=front)
    project.lesson(r"$\newcommand{\nm}[1]{#1!}\nm{w}$", folder="02-two")
    project.build()
    home = (project.root / "build/site/en/index.html").read_text(encoding="utf-8")
    assert all(r"\lVert w\rVert" in page for page in (home, project.page(), project.page("two")))
    assert r"\lVert v\rVert" in home
    assert 'data-tex="w!"' in project.page("two")


def test_a_slip_in_the_name_of_a_macro(project):
    project.write("content/macros.tex", r"\DeclareMathOperator{\Var}{Var}")
    project.lesson(r"$\var X$")
    assert project.problems()[0].hint.startswith(r"did you mean \Var?")


@pytest.mark.parametrize(
    ("typed", "french"),
    [
        (r"\Phi(1,96) = 0,975", r"\Phi(1,96) = 0‚975"),
        (r"\ln(0,5) = -0,69", r"\ln(0‚5) = -0‚69"),
        ("(1,5)^2 = 2,25", "(1,5)^2 = 2‚25"),
        ("[12.3 - 1,96 s]", "[12‚3 - 1,96 s]"),
        (r"e^{-0,5 \times 1.2}", r"e^{-0,5 \times 1‚2}"),
        (r"P(X \in [50,150]) \approx 0,38", r"P(X \in [50,150]) \approx 0‚38"),
        ("(0,5, 1,5) = 2,5", "(0,5, 1,5) = 2‚5"),
        ("c = 3.10^8", "c = 3.10^8"),
        ("1,6.10^{-19} + 0,5", "1‚6.10^{-19} + 0‚5"),
        ("2^3.5 = 40", "2^3.5 = 40"),
        ("(x_1,0.5)", "(x_1 ; 0‚5)"),
        (r"3,\!14 + 0.5", "3‚14 + 0‚5"),
    ],
)
def test_french_habits_keep_their_meaning(typed, french):
    assert compact(finished(typed, FR, FR)) == french


@pytest.mark.parametrize(
    "typed",
    [
        *(r"\sqrt{n}(1,500 - x)", r"\exp(2,500)", r"\Phi(1,96)", "(1,5)^2 = 2{,}25"),
        *("3.10^8", "1,6.10^{-19}", r"1,\!500"),
    ],
)
def test_a_habit_that_the_other_language_would_misread_is_refused(typed):
    for style, source in ((FR, EN), (EN, FR)):
        with pytest.raises(Mistake, match="can be read in two ways"):
            finished(typed, style, source)


def test_english_thousands_and_pairs_in_french():
    assert finished(r"10,\!000") == r"10\,000"
    assert compact(finished("N(0,1) + [50,150] = 0.5")) == "N(0 ; 1) + [50 ; 150] = 0‚5"
    assert compact(finished("{1.10}^8")) == "{1‚10}^8"


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        (r"\underline{\phantom{4343}} + 1", r"\underline{\phantom{0000}} + 1"),
        (r"\boxed{\phantom{2x+y}}", r"\boxed{\phantom{0n+n}}"),
        (r"\hphantom{\text{a cat}}", r"\hphantom{\text{n nnn}}"),
        (r"\phantom{ {{ 12.5 }} }", r"\phantom{ {00.0} }"),
        (r"\text{cat} \phantom{\text{cat}}", None),
        (r"\phantom{-}1 \vphantom{\sum_i} \phantom{\hspace{2cm}}", None),
    ],
)
def test_a_phantom_publishes_no_answer(project, typed, published):
    assert formulas(project, f"${typed}$") == [published or typed]


def test_a_decimal_comma_beside_a_computed_value_stays(project):
    (tex,) = formulas(project, "$[{{ 12.3 }} - 1,96 s]$", language="fr")
    assert compact(tex) == "[{12‚3} - 1,96 s]"
