import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from fontTools.ttLib import TTFont
from hypothesis import given, settings
from hypothesis import strategies as st

from polycop.diagnostics import Mistake
from polycop.document.art import FormulaRequest
from polycop.engines.mathjax import outlines
from polycop.engines.mathjax.drawing import SCALE
from polycop.engines.mathjax.engine import engine
from polycop.engines.mathjax.task import typeset
from polycop.resources import VENDOR


def formula(tex, display=False, language=""):
    return typeset(FormulaRequest(tex, display, language))


def refusal(tex):
    with pytest.raises(Mistake) as caught:
        formula(tex)
    (problem,) = caught.value.problems
    return f"{problem.message} | {problem.hint}"


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"R^2 = 0{,}87", "R² = 0,87"),
        (r"\lambda", "λ"),
        (r"n \log x + \frac{\exp(y)}{2}", "n log x + exp(y)/2"),
        ("a % why\n + 5\\%", "a + 5%"),
        (r"\frac{a+b}{2}", "(a + b)/2"),
        (r"\frac{{a}+b}{2}", "(a + b)/2"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\frac12 x^3", "(1/2)x³"),
        (r"10^{{-3}}", "10⁻³"),
        (r"x^{12}", "x¹²"),
        (r"-x + (-1)", "−x + (−1)"),
        (r"\hat{y}_i", "ŷᵢ"),
        (r"w^*", "w*"),
        (r"\|w\|_2", "‖w‖₂"),
        (r"e^{-z}", "e^(−z)"),
        (r"\log x + \exp(y)", "log x + exp(y)"),
        (r"\sqrt{x + 1}", "√(x + 1)"),
        (r"w \in \mathbb{R}^n", "w ∈ ℝⁿ"),
        (r"12\,345{,}6", "12\u202f345,6"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(1, 2; 3, 4)"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned}", "a = b; c = d"),
        (r"\text{si $x > 0$}", "si x > 0"),
    ],
)
def test_reads_as_one_line(tex, text):
    assert formula(tex).text == text


def test_measures_match_computer_modern():
    """In TeX's own metrics a digit is half an em wide, and a thick space is 5/18 em."""
    assert formula("1234").width == pytest.approx(2 * SCALE, abs=0.002)
    spaces = formula("1=1").width - formula("1{=}1").width
    assert spaces == pytest.approx(2 * 5 / 18 * SCALE, abs=0.002)
    assert formula("0{,}5").width < formula("0,5").width
    assert formula("x").depth < 0.02 < 0.2 < formula("y").depth


def test_display_style_is_taller():
    tex = r"\sum_{i=1}^n \frac{x_i}{n}"
    assert formula(tex, display=True).height > 1.5 * formula(tex).height


def test_a_long_inline_formula_is_one_box():
    assert formula("+".join("x" * 80)).svg.count("<svg") == 1


def test_mathml_keeps_numbers_whole_and_text_as_text():
    assert formula(r"12\,345{,}6").mathml == "<math><mn>12345,6</mn></math>"
    assert "&lt;b&gt;" in formula(r"\text{<b>}").mathml
    assert formula("x^2").mathml == "<math><msup><mi>x</mi><mn>2</mn></msup></math>"


@pytest.mark.parametrize(
    "tex",
    [
        r"\mathbb E \mathcal N \mathscr L \mathfrak g \mathsf T \mathtt x \boldsymbol\beta",
        r"\operatorname*{arg\,min}_w f \coloneqq \binom nk \bmod 2",
        r"\begin{cases} 1 & \mbox{si été} \\ 0 & \text{иначе ѝ} \end{cases}",
        r"\left\{ \begin{array}{|c:c|} \hline 1&2 \\ 3&4 \\ 5 \\ 7 \\ \hline \end{array} \right\|",
        r"\underbrace{a+b+c+d}_{n} \xrightarrow{n \to \infty} \overline{xyz} \boxed{\cancel x}",
        r"\begin{align} a &= b \\ c &= d \end{align}",
    ],
)
def test_both_drawings_hold_the_same_glyphs(tex):
    made = formula(tex, display=True)
    in_svg = [use.get("href")[1:] for use in ElementTree.fromstring(made.svg).iter("use")]
    assert in_svg == re.findall(r"/(\S+) Do", made.pdf.content.decode())
    assert set(in_svg) == set(made.glyphs) == set(made.pdf.shapes) != set()
    assert "data-" not in made.svg + made.mathml
    assert made.pdf.width / made.pdf.height == pytest.approx(made.width / made.height, rel=0.01)


def test_double_brackets_stretch():
    assert formula(r"\left\llbracket \dfrac12 \right\rrbracket").text == "⟦1/2⟧"


def test_offsets_are_not_rounded_before_they_are_added():
    *_, exponent = engine().lay_out(FormulaRequest("f^2", False)).marks
    *_, bar = engine().lay_out(FormulaRequest(r"\frac{x^2}{y_i}", False)).marks
    lengths = (exponent.x, exponent.y, bar.rule.x2)
    assert any(abs(length - round(length, 1)) > 0.001 for length in lengths)


def test_words_are_measured_in_the_proses_font():
    """Against the advances that fontTools reads."""
    font = TTFont(VENDOR / "fonts/PolycopSerif-Regular.ttf", lazy=False)
    advance = font["hmtx"][font.getBestCmap()[ord("i")]][0]
    assert formula(r"\text{iii}").width == pytest.approx(3 * advance / 1000, abs=0.005)


def test_words_take_their_languages_letterforms():
    bulgarian, russian = (formula(r"\text{вгд}", language=code) for code in ("bg", "ru"))
    assert not set(bulgarian.glyphs.values()) & set(russian.glyphs.values())


def test_decomposed_accents_give_the_same_formula():
    assert formula("\\text{e\u0301te\u0301}") == formula(r"\text{été}")


def test_a_stray_definition_changes_no_other_formula():
    before = formula(r"\alpha")
    assert formula(r"\def\alpha{1} \alpha").text == "1"
    assert formula(r"\alpha") == before


@pytest.mark.parametrize("name", ["nm", "prob", "sign", "multicolumn", "cline", "taq", "norm", "R"])
def test_an_unknown_command_is_not_taken_for_another(name):
    assert "did you mean" not in refusal("\\" + name)


@pytest.mark.parametrize(
    ("tex", "expected"),
    [
        (r"\lamda", r"unknown command \lamda | did you mean \lambda?"),
        (r"\text{a \alpha}", "between dollars"),
        (r"\text{a_b}", "between dollars"),
        (r"\farc12", r"did you mean \frac?"),
        (r"\text{\nosuch}", r"unknown command \nosuch"),
        (r"\begin{alined}x\end{alined}", "did you mean 'aligned'?"),
        (r"\frac{a", "each { has its }"),
        (r"\left( x", r"needs a \right"),
        (r"\begin{cases} x \end{pmatrix}", r"\begin{cases} ended with \end{pmatrix}"),
        ("x^1^2", "double exponent"),
        (r"\def\a{\a}\a", "a macro that uses itself"),
        (r"\def\a{\frac\a\a}\a", "a macro that uses itself"),
        (r"\href{https://example.org}{x}", "maths only"),
        (r"\usepackage{html}", "maths only"),
        (r"\style{color:red}{x}", "maths only"),
        (r'\mmlToken{mi}[href="x"]{x}', "maths only"),
        (r"x \label{a}", "{#eq-name}"),
        (r"\eqref{a}", "@eq-name"),
        (r"x \tag{1}", "{#eq-name}"),
        (r"\text{中}", "U+4E2D"),
        ("א", "HEBREW LETTER ALEF"),
        ("{95}% + x", "would hide the rest"),
        ("x = {95}\\,%\n + y", "would hide the rest"),
        ("95% + x", r"the percent sign is \%"),
        ("\x07lpha", "control character U+0007"),
        pytest.param("x" * 50_001, "too long", id="long"),
        pytest.param("{" * 3000 + "}" * 3000, "nested too deeply", id="deep"),
    ],
)
def test_refusals(tex, expected):
    assert expected in refusal(tex)
    assert formula("x").text == "x"


def test_macros_that_multiply_are_stopped():
    names = "abcdefghijklmnopqrstuvwxyz"
    macros = "".join(rf"\def\{a}{{\frac\{b}\{b}}}" for a, b in pairwise(names))
    assert "too long" in refusal(macros + r"\def\z{1}\a")


def test_deep_recursion_does_not_end_a_thread():
    with ThreadPoolExecutor(1) as pool:
        assert "too deeply" in pool.submit(refusal, r"\def\a{\sqrt\a}\a").result()
    assert formula("x").text == "x"


PIECES = r"x 1 + = ^ _ { } { } & \\ ( ] ' é \, \frac \sqrt \hat \left \right \text \sum \not $ #"


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=8), st.booleans())
def test_any_source_gives_a_formula_or_a_mistake(pieces, display):
    try:
        made = formula(" ".join(pieces), display=display)
    except Mistake as error:
        assert error.problems[0].hint
    else:
        assert ElementTree.fromstring(made.mathml).tag == "math"
        assert ElementTree.fromstring(made.svg).tag == "svg"
        assert "\n" not in made.text


def test_outlines_are_written_for_both_media():
    outline = outlines.parse("M0 0 30 0Q30 30 0 30Z")
    assert outlines.as_svg(outline) == "m0 0l30 0q0-30-30-30z"
    assert outlines.as_pdf(outline) == "0 0 m\n30 0 l\n30 20 20 30 0 30 c\nh\nf"
