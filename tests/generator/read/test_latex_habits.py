"""What authors bring from LaTeX and Quarto, and is read as they mean it."""

import random
import re

import pytest

from polycop.document import tones
from polycop.document.art import FormulaRequest
from polycop.document.nodes import Equation, EquationLine, Figure, Heading, InlineMath
from polycop.document.tree import plain_text
from polycop.engines.mathjax.task import typeset
from polycop.read.load.front_matter import read_front_matter
from polycop.write.portable import portable, with_tags
from tests.generator.reading import fault, formulas, found, read, text, tree

ALIGN = r"""\begin{align}
a &= \begin{cases} 1 \\ 2 \end{cases} \label{eq:first one} \\
  &= b \nonumber \\
+ &= c \\[1em]
  &= d \tag{$\ast$} \label{eq:star}
\end{align}"""


def numbers(parsed):
    return [node.number for node in found(parsed, Equation, EquationLine) if node.number]


@pytest.mark.parametrize(
    ("typed", "kind", "tex"),
    [
        (r"so \(a_1 * b_2 * {{c}}\) is", InlineMath, "a_1 * b_2 * {{c}}"),
        (r"so \[a = b\] is", Equation, "a = b"),
        (r"\[x\]", Equation, "x"),
        ("so $$\n\\begin{cases}a\\end{cases}\n$$ is", Equation, r"\begin{cases}a\end{cases}"),
        ("$$\na\n$$ and\n$$\nb\n$$", Equation, "a|b"),
        ("Text\n\\[\na\n- b\n\\]\nmore", Equation, "a\n- b"),
        ("- \\begin{equation}\n  x\n  \\end{equation}", Equation, "x"),
        (r"\begin{pmatrix} 1 \end{pmatrix}", Equation, r"\begin{pmatrix} 1 \end{pmatrix}"),
        ("| a |\n|-|\n| \\(y|x\\) |", InlineMath, "y|x"),
        (r"\({{ 1 + 1 }}\)", InlineMath, "{2}"),
        (r"at \SI{3}{\meter}", InlineMath, r"3\,\mathrm{m}"),
    ],
)
def test_latex_delimits_a_formula(project, typed, kind, tex):
    assert "|".join(node.tex for node in found(tree(project, typed), kind)) == tex


def test_escaped_brackets_stay_text(project):
    typed = r"As \[1\] says \[sic\], a\[i\] and `\(x\)`."
    assert text(project, typed) == r"As [1] says [sic], a[i] and \(x\)."


def test_a_formula_cannot_take_in_a_private_block(project):
    problems = read(project, "\\[ a =\n::: solution\nSECRET\n:::\n\\]", edition="site")[1]
    assert [problem.message for problem in problems] == ["this formula is not closed"]


def test_lines_are_numbered_as_in_latex(project):
    refer = r"\eqref{eq:first one}, $\eqref{eq:star}$, no.~\ref{eq:last}, @eq:last"
    parsed = tree(project, f"{ALIGN}\n\n$$ z \\label{{eq:last}} $$\n\n{refer}")
    assert [(line.row, line.number) for line in found(parsed, EquationLine)] == [
        (0, "1.1"),
        (2, "1.2"),
        (3, "∗"),
    ]
    assert plain_text(parsed.children[-1]) == "(1.1), (∗), no.\u00a01.3, (1.3)"
    rows = re.split(r"\\\\(?! 2)", with_tags(parsed.children[0]))
    assert [re.findall(r"\\tag\{(.*?)\}", row) for row in rows] == [["1.1"], [], ["1.2"], ["∗"]]
    assert rows[0].startswith(r"\begin{align*}")


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"\begin{align} a \\ b \end{align}", []),
        (r"$$\begin{align} a \nonumber \\ b \end{align}$$ {#eq-a}", ["1.1"]),
        (r"\begin{align*} a \\ b \label{b} \end{align*}", ["1.1"]),
        (r"\begin{gather} a \label{a} \\ b \\ \end{gather}", ["1.1", "1.2"]),
        (r"\begin{equation} \begin{split} a \\ b \end{split} \label{a} \end{equation}", ["1.1"]),
        (r"$$\begin{align} a \label{a} \\ b \end{align}$$ {#eq-a}", ["1.1", "1.1a", "1.1b"]),
        (r"$$ a \tag{H} $$ $$ b $$ {#eq-b}", ["H", "1.1"]),
        (r"$$ a \tag{by symmetry} $$", []),
        ("::: instructor\n\\begin{align} a \\label{a} \\\\ b \\end{align}\n:::", ["1.N1", "1.N2"]),
    ],
)
def test_what_takes_a_number(project, typed, expected):
    assert numbers(tree(project, typed)) == expected


def test_a_formula_refers_to_another(project):
    typed = r"$$ a \label{eq:1.5} $$ $\stackrel{\eqref{eq:1.5}}{=}$"
    assert formulas(project, typed, language="fr")[1] == r"\stackrel{\text{(1.1)}}{=}"
    assert "nothing has the id 'b'" in fault(project, r"$a \ref{b}$")
    assert "two names" in fault(project, r"$$ a \label{a} \label{b} $$")


def test_a_label_is_found_in_another_lesson(project):
    project.lesson("## A \\label{sec:a}\n\n$$ a \\label{eq:a} $$", folder="02-two")
    assert text(project, r"\eqref{eq:a}, \Cref{sec:a}") == "(2.1), Section\u00a02.1"


def test_citations(project):
    project.write("content/references.bib", "@book{a, author={A. Doe}, title={T}, year=2001}")
    typed = r"\cite{a} \citet{a} \citep[see][p.~3]{a}"
    assert text(project, typed) == "(Doe 2001) Doe (2001) (see Doe 2001, p.\u00a03)"


def test_each_number_stands_by_its_line(project):
    project.lesson(ALIGN + "\n\n$\\color{red} x$")
    project.build("html", "pdf")
    tops = [float(top) for top in re.findall(r'style="top:([\d.]+)%', project.page())]
    assert len(tops) == 3
    assert 10 < tops[0] < 30 < 55 < tops[1] < 70 < 90 < tops[2] < 100
    assert "light-dark(#ff0000,#ff" in project.page()
    assert re.findall(r"\(1\.\d\)", project.pdf_text("en/one.pdf")) == ["(1.1)", "(1.2)"]


@pytest.mark.parametrize(
    "typed", ["{table}\n\n: A *b* {{#tbl-a}}", "Table: A *b* {{#tbl-a .striped}}\n\n{table}"]
)
def test_a_caption_makes_a_table_block(project, typed):
    (figure,) = found(tree(project, typed.format(table="| x |\n|-|\n| 1 |")), Figure)
    assert (figure.id, figure.number, plain_text(figure.caption)) == ("tbl-a", "1.1", "A b")


def test_an_opening_heading_is_the_title(project):
    assert read_front_matter("\n# Ridge {#sec-r}\n\n## A", "en.md").title == "Ridge"
    headings = found(tree(project, "# One\n\n## A"), Heading)
    assert [(plain_text(one), one.number, one.place.line) for one in headings] == [("A", "1.1", 6)]
    assert len(found(tree(project, "# Other\n\n## A"), Heading)) == 2


def test_front_matter_of_quarto():
    typed = "---\ntitle: A\nsubtitle: B\nauthor: [C, D]\nformat:\n  html: {toc: true}\n---\n"
    front = read_front_matter(typed, "en.md")
    assert (front.title, front.summary) == ("A", "B")


def test_shortcodes(project):
    project.write("content/01-one/_part.qmd", "Part $x$.")
    typed = "{{< include _part.qmd >}}\n\n{{< meta title >}} `{{< meta title >}}`"
    assert text(project, typed) == "Part x. One {{< meta title >}}"


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"{\color{red} a} b", r"{\textcolor{#ff0000}{ a}} b"),
        (r"\color{red} a \color{black} b", r"\textcolor{#ff0000}{ a }  b"),
        (r"\left(\color{blue}a\right)", r"\left(\textcolor{#0000ff}{a}\right)"),
        (r"\color{blue}a & b", r"\textcolor{#0000ff}{a }& b"),
        (r"\textcolor[rgb]{0.2,0.4,0.6}{a}", r"\textcolor{#336699}{a}"),
        (r"\definecolor{c}{RGB}{1,2,3}\textcolor{c}{0.5}", r"\textcolor{#010203}{0{,}5}"),
        (r"\textcolor{red!50}{a}", r"\textcolor{#ff8080}{a}"),
        (r"\colorbox{yellow}{a}", r"\colorbox{#ffff00}{a}"),
        (r"\textcolor{white}{42}", r"\phantom{00}"),
    ],
)
def test_colours(project, typed, expected):
    assert formulas(project, f"${typed}$", language="fr") == [expected]


def test_a_colour_is_known_or_refused(project):
    assert "there is no colour 'rouge'" in fault(project, r"$\color{rouge} a$")
    assert "not a colour" in fault(project, r"$\color[rgb]{2,0,0} a$")
    assert portable(r"\textcolor{#ff0000}{a} b") == r"{\color{#ff0000}{a}} b"


def test_every_colour_is_legible_on_its_ground():
    def contrast(*codes):
        low, high = sorted(tones.luminance(tones.from_hex(code)) + 0.05 for code in codes)
        return high / low

    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)  # WCAG's own example.
    rng = random.Random(0)
    for code in ("#000000", "#ffffff", *(f"#{rng.getrandbits(24):06x}" for _ in range(200))):
        assert contrast(tones.toned(code, tones.ON_LIGHT), "#ffffff") > 3.4
        assert contrast(tones.toned(code, tones.ON_DARK), "#15191e") > 5.5
        assert contrast(tones.toned(code, tones.UNDER_LIGHT), "#dfe4ea") > 6
        either = tones.toned(code, tones.ON_EITHER)
        assert min(contrast(either, "#ffffff"), contrast(either, "#111111")) > 3


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (r"\require{cancel} \hdots \R", r"\dots\mathbb{R}"),
        (r"\dv[2]{f}{x}", r"\frac{\mathrm{d}^{2}f}{\mathrm{d}{x}^{2}}"),
        (r"\pdv{f}{x}{y}", r"\frac{\partial^2f}{\partial{x}\,\partial{y}}"),
        (r"\braket{a}{b}", r"{\left\langlea|b\right\rangle}"),
        (r"\newcommand{\v}{v\@ifnextchar{^}{\,}{}} \v^2 \v_1", r"v\,^2v_1"),
        (r"\SI[per-mode=symbol]{2}{\meter}", r"2\,\mathrm{m}"),
        (r"\SIrange{1}{2}{\meter}", r"1\text{–}2\,\mathrm{m}"),
        (r"\num[round-mode=places, round-precision=2]{2.675}", "2.68"),
        (r"\num[round-mode=figures, round-precision=2]{0.012345}", "0.012"),
        (r"\text{max_depth $x_1$} Iₘ", r"\text{max\_depth$x_1$}I_{m}"),
        (r"a &= b \\ &= c", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
    ],
)
def test_commands_of_packages(project, typed, expected):
    assert [tex.replace(" ", "") for tex in formulas(project, f"$${typed}$$")] == [expected]


@pytest.mark.parametrize(
    "tex", [" + ".join(["x_i^2 y"] * 40), r"\text{" + "some words " * 20 + "}"]
)
def test_a_display_that_is_far_too_wide_is_broken_into_lines(tex):
    whole, broken = (typeset(FormulaRequest(tex, display)) for display in (False, True))
    assert broken.width < 40 < 80 < whole.width
    assert broken.height > 2 * whole.height
    assert broken.svg.count("<use") == whole.svg.count("<use")


def test_a_style_that_browsers_ignore_does_not_stop_the_pdf(project):
    project.lesson('<div style="text-align: middle">\n\nWords\n\n</div>')
    project.build("pdf")
    assert "Words" in project.pdf_text("en/one.pdf")


def test_accented_words_in_each_family():
    drawn = [typeset(FormulaRequest(rf"\text{kind}{{éж}}", False)) for kind in ("", "sf", "tt")]
    assert len({path for formula in drawn for path in formula.glyphs.values()}) == 6
