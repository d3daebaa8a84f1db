import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from polycop.document.nodes import (
    Block,
    Code,
    Heading,
    InlineCode,
    Paragraph,
    Strong,
    TableCell,
    Value,
)
from polycop.document.tree import plain_text
from tests.generator.reading import fault, formulas, found, read, text, tree

RUN = '{% set r = run("demo.line") %}\n'
seeded = settings(
    derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck)
)


@pytest.mark.parametrize(
    "tex", [r"\frac{{a}+b}{2}", "10^{{-3}}", r"\mathbf{{w}}", r"\{#1\}", "{{x}^{y}}"]
)
def test_braces_in_formulas_are_tex(project, tex):
    assert formulas(project, "{% set w = 1 %}$" + tex + "$") == [tex]


def test_an_id_opens_no_comment(project):
    parsed = tree(project, "## A {#a}\n\nKept.\n\n{# note #}\n")
    assert [(type(node), node.id) for node in parsed.children] == [
        (Heading, "a"),
        (Paragraph, ""),
    ]


def test_a_value_in_a_formula_is_one_group(project):
    body = RUN + r"$R^2 = {{ r.r2 }}$, $x^{{ r.k }}$, $\frac{{ r.k }}{{ r.r2 | num(1) }} = 0.5$"
    expected = ["R^2 = {0{,}87}", "x^{12}", r"\frac{12}{0{,}9} = 0{,}5"]
    assert formulas(project, body, language="fr") == expected


@pytest.mark.parametrize("value", ["{{r.alpha}}", "{{r.k|num(2)}}", "{{ r.k}}", "{{k}}"])
def test_an_unspaced_value_is_refused(project, value):
    message = fault(project, "{% set k = 1 %}\n\n$x^" + value + "$")
    assert message.startswith("6: ")
    assert "two spaces" in message


def test_code_is_literal(project):
    parsed = tree(project, "`{{ a }}`\n\n```\n{% if %} {# $x$\n:::\n```\n")
    codes = [node.text for node in found(parsed, Code, InlineCode)]
    assert codes == ["{{ a }}", "{% if %} {# $x$\n:::\n"]


@seeded
@given(st.lists(st.sampled_from(["{", "}", "{{", "}}", "{%", "%}", "{#", "#}", "x", "|", "$"])))
def test_any_braces_survive_in_code(project, pieces):
    code = "a" + "".join(pieces) + "z"
    parsed = tree(project, f"`{code}` {{{{ 1 + 1 }}}}\n\n```\n{code}\n```\n")
    assert [node.text.strip() for node in found(parsed, InlineCode, Value, Code)] == [
        code,
        "2",
        code,
    ]


@seeded
@given(st.lists(st.sampled_from(["{{1}}", "{#1}", "{{-3}+y}", "^*", "_{i}", "|", r"\{", r"\\"])))
def test_any_tex_survives_in_formulas_and_tables(project, pieces):
    tex = "a" + "".join(pieces) + "z"
    body = f"${tex}$ and $${tex}$$\n\n| h | i |\n|-|-|\n| ${tex}$ | j |\n"
    assert formulas(project, body) == [tex] * 3


def test_computed_strings_stay_text(project):
    nasty = "*a* <b> $x$ {{ 7*7 }} | [^1] @fig-x"
    body = f'{{% set s = "{nasty}" %}}{{% macro m() %}}**m**{{% endmacro %}}{{{{ m() ~ s }}}}'
    parsed = tree(project, body)
    assert [node.text for node in found(parsed, Value)] == [nasty]
    assert len(found(parsed, Strong)) == 1


def test_a_computed_string_in_a_formula_is_typeset_as_text(project):
    project.lesson(r'{% set s = "a_1 \\b {c} $ 5% #&^~" %}$x = {{ s }}$')
    project.build()
    assert "<mtext>" in project.page()


def test_arrays_take_numpy_indices(project):
    source = "import numpy\nline = lambda: {'a': numpy.arange(6).reshape(2, 3)}"
    project.write("figures/demo/experiments.py", source)
    assert text(project, RUN + "{{ r.a[:, -1] | nums }}; {{ r.a[1, 1:].sum() }}") == "2, 5; 9"


def test_a_key_wins_over_a_method(project):
    assert text(project, '{% set d = {"values": 3} %}{{ d.values }}') == "3"


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("r.slop", "did you mean 'slope'"),
        ("rr.slope", "'rr' is undefined"),
        ("r.slope | nun(2)", "did you mean 'num'"),
        ("none", "None"),
        ("r.x", "collection"),
        ("'a'.upper", "function"),
        ("r.k / 0", "ZeroDivisionError"),
        ("r.x[7]", "has no '7'"),
        ("'nan' | float", "nan"),
        ("claim(r.k)", "true or false"),
        ("claim(r.r2 > 0.9)", "this claim is false: 0.87 > 0.9"),
        ("r.k +", "invalid Jinja"),
        ("100 * r.r2 | num(0)", "already text|(100 * x)"),
        ("r.r2 | num(2) | float", "already text"),
        ("claim(r.k | num(0) < 9 | num(0))", "already text"),
        ("'%.2f' | format(r.r2)", "every language|num(2)"),
        ("'%.2f' % r.r2", "every language"),
        ("'{:.1%}'.format(r.r2)", "every language"),
        ("'nan' | float | string", "nan"),
        ("claim('nan' | float != 1)", "NaN"),
        ("claim(r.k > 1, r.k > 20)", "one condition"),
        ("answer(0.126, tolerance=0.001, decimals=1)", "would be marked wrong"),
        ("tick('no')", "true or false"),
        ("1 | plural(onne='a', other='b')", "did you mean 'one'"),
        ("run('demo.line', 2).k", "need their names"),
        ("run(“demo.line”).k", "straight"),
        ('run("demo.lin")', "collection|did you mean 'line'"),
    ],
)
def test_mistakes_name_their_line(project, expression, cause):
    problems = read(project, RUN + "\nText.\n{{ " + expression + " }}\n")[1]
    assert {problem.place.line for problem in problems} == {7}
    said = " ".join(f"{problem.message} {problem.hint}" for problem in problems)
    assert all(part in said for part in cause.split("|"))


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("a\n{% if true %}\nb\n\nc {{ 1 }}\n", "5: this {% if %} is not closed"),
        ("a\n\n```\nb\n\n::: solution\nSECRET\n:::", "6: this code is not closed"),
        ("a\n\n<!-- b\n\nLost.", "6: this comment is not closed"),
        ("## A {# sec-a}\n\nLost.\n\n{# note #}", "4: this {# would hide the text"),
        ("{% for i in [1] %}\n    - a\n{% endfor %}", "5: these indented lines would be"),
        ("a\n\n    {{ 1 }}", "6: these indented lines would be"),
        ("{% set t = 0 %}{% for i in [1] %}\n{% set t = t + i %}{% endfor %}", "5: a loop forgets"),
        ("{% for i in [1] %}{% set t = i %}{% endfor %}{{ t }}", "4: 't' is undefined (set it"),
        ("{% macro m(v) %}${{v}}${% endmacro %}", "4: {{v}} would be read as TeX"),
        ("{% set w = [1] %}${{w[0] + 1}}$", "4: {{w[0] + 1}} would be read as TeX"),
        ("a\n{% filter nun %}b{% endfilter %}", "5: there is no filter 'nun'"),
        ("{{< embed a.qmd >}}", "4: invalid Jinja: unexpected '<' (the shortcodes are"),
    ],
)
def test_what_would_lose_or_garble_text_is_refused(project, body, expected):
    assert fault(project, body).startswith(expected)


@pytest.mark.parametrize(
    ("typed", "tex"),
    [
        ("{{\u00a0k\u00a0}}", "{-3}"),
        ("{{ k |\nabs }}", "{3}"),
        ("{% for i in [1, 2] %}x_{{ i }}{% endfor %}", "x_{1}x_{2}"),
        ("{{ k }}^2", "{(-3)}^2"),
        ("(1, 0.5, {{ k }})", r"(1\,;\,0{,}5\,;\,{-3})"),
        (r"(1, 2) \tag{1.2}", r"(1, 2) \tag{1.2}"),
    ],
)
def test_values_in_formulas_read_as_meant(project, typed, tex):
    assert formulas(project, "{% set k = -3 %}$" + typed + "$", language="fr") == [tex]


def test_round_and_string_follow_the_rules_of_num(project):
    body = "{{ 0.123456 | round(5) }} {{ 0.125 | round(2) }} {{ 2.5 | round }} {{ 0.5 | string }}"
    assert text(project, body, language="fr") == "0,12346 0,13 3 0,5"


def test_a_loop_may_change_its_own_variables(project):
    body = "{% for i in [1] %}{% set i = i + 1 %}{% set j = i %}{% set j = 2 * j %}{{ j }}"
    assert text(project, body + "{% endfor %}") == "4"


def test_a_loop_can_make_ids(project):
    body = "{% for i in [1, 2] %}\n::: exercise {#ex-{{ i }}b}\nQ\n:::\n{% endfor %}\n@ex-2b"
    assert [node.id for node in found(tree(project, body), Block)] == ["ex-1b", "ex-2b"]


def test_a_macro_of_one_line_fits_in_a_cell(project):
    body = "{% macro m() %}\n  **a** \n{% endmacro %}\n| {{ m() }}, b | c |\n|-|-|"
    assert [plain_text(cell) for cell in found(tree(project, body), TableCell)] == ["a, b", "c"]


def test_a_line_of_no_break_spaces_is_empty(project):
    assert len(tree(project, "a\n\u00a0\nb").children) == 2


def test_raw_text_is_left_alone(project):
    assert text(project, "{% raw %}{{ a }}<!-- SECRET -->b{% endraw %}") == "{{ a }}b"


def test_shared_text_is_not_dropped_in_silence(project):
    project.write("content/01-one/shared.jinja", "{% set a = 1 %}\n\n{ % set a = 2 %}")
    assert fault(project, "{{ a }}").startswith("3: this text would be shown nowhere")


def test_an_include_loses_its_front_matter(project):
    project.write("content/part.md", "---\ntitle: Part\n---\nWords.")
    assert text(project, '{% include "part.md" %}') == "Words."


def test_a_comment_hides_paragraphs_jinja_and_rows(project):
    body = "a <!-- SECRET\n\n{{ gone }} SECRET --> b\n\n| c |\n|-|\n<!-- | d | -->\n| e |"
    assert text(project, body) == "a b c e"
    assert fault(project, body + "\n\n@fig-x").startswith("13: ")


def test_an_unknown_filter_hides_no_other_mistake(project):
    problems = read(project, "{{ 1 | nun }}\n\n{{ b }}")[1]
    assert [problem.place.line for problem in problems] == [4, 6]


def test_every_mistake_comes_in_one_run(project):
    body = (
        "{{ a }}\n\n{% set b = c.d %}{{ b }}\n\n{% if e %}x{% endif %}\n\n::: nota\n:::\n\n@fig-x"
    )
    assert [problem.place.line for problem in read(project, body)[1]] == [4, 6, 8, 10, 13]


def test_lines_survive_loops_macros_and_includes(project):
    project.write("content/01-one/shared.jinja", "{% macro m() %}\na\n\n@fig-m\n{% endmacro %}")
    project.write("content/part.md", "one\n\n@fig-part\n")
    body = """
        {% for i in range(9) %}
        Row {{ i }}.

        {% endfor %}
        {{ m() }}

        {% include "part.md" %}

        text
        @fig-last
        """
    places = [str(problem.place) for problem in read(project, body)[1]]
    assert places == [
        "content/01-one/en.md:13",
        "content/01-one/shared.jinja:4",
        "content/part.md:3",
    ]


def test_a_line_of_tags_leaves_no_trace(project):
    body = "One {% if true %}two{% endif %}\n{{ claim(1 < 2) }}\n{# c #}\nthree.\n"
    parsed = tree(project, body)
    assert len(parsed.children) == 1
    assert text(project, body) == "One two three."


def test_filters_follow_the_language(project):
    body = '{{ [0.1, 0.5] | nums(1) }}/{{ 1.5 | plural(one="point", other="points") }}/{{ 2027 }}'
    assert text(project, body, language="fr") == "0,1\u202f; 0,5/point/2027"
    assert text(project, body) == "0.1, 0.5/points/2027"


@pytest.mark.parametrize(
    "body",
    [
        "{% macro m() %}{{ m() }}{{ m() }}{% endmacro %}{{ m() }}",
        '{% include "loop.md" %}',
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "{{ " + "(" * 3000 + "1" + ")" * 3000 + " }}",
    ],
    ids=["macro", "include", "loops", "brackets"],
)
def test_runaways_are_refused(project, body):
    project.write("content/loop.md", '{% include "loop.md" %}{% include "loop.md" %}')
    assert "calls itself" in fault(project, body)


def test_an_include_stays_in_the_course(project, tmp_path):
    (tmp_path / "secret.md").write_text("SECRET")
    (project.root / "content" / "link.md").symlink_to(tmp_path / "secret.md")
    for name in ("../../../secret.md", tmp_path / "secret.md", "link.md"):
        assert "outside the course" in fault(project, f'{{% include "{name}" %}}')


@pytest.mark.parametrize(
    ("sliders", "cause"),
    [
        ('{"slope": steps(0, 1000, 0.5)}', "2001 positions, over the limit of 600"),
        ('{"slope": [1, 3]}', "not on it"),
        ('{"other": [1, 3]}', "not a parameter"),
        ('{"slope": steps(0, 2, 0.3)}', "not a range"),
    ],
)
def test_slider_mistakes(project, sliders, cause):
    body = '{{ plot("demo.line", run("demo.line", slope=2), sliders=' + sliders + ") }}"
    assert cause in fault(project, body)
