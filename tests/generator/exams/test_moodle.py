"""Against what Moodle's importer reads (question/format/xml/format.php), not a running Moodle."""

import base64
import html
import re
from xml.etree import ElementTree

import pytest

from polycop.document.art import FormulaRequest
from polycop.engines.mathjax.task import typeset

#: The import stops at a grade that is 0.00001 or more from all of these and their opposites.
GRADES = [p / q for q in (1, 2, 3, 4, 5, 6, 10) for p in range(q + 1)] + [1 / 7, 1 / 8, 1 / 9, 0.05]


def quiz(question, ticks="x "):
    choices = "".join(f"- [{tick}] Choice {i}\n  > Why {i}.\n" for i, tick in enumerate(ticks))
    return f"::: quiz\n{question}\n\n{choices}:::"


def test_variants_share_a_category_and_fixed_questions_come_once(exams):
    exams.lesson("::: exercise {#ex-a title='A/B'}\nQ\n\n::: solution\nSECRET\n:::\n:::")
    exams.pick("sum", "choice", "one/ex-a")
    record = exams.make(2, languages=["fr"])
    questions = exams.moodle("fr")
    assert [one.get("type") for one in questions] == [
        *("category", "numerical", "numerical"),
        *("category", "multichoice", "multichoice"),
        *("category", "essay"),
    ]
    numerical, essay = questions[2], questions[-1]
    assert questions[-2].findtext("category/text") == "top/Test (fr)/03 A//B"
    assert numerical.findtext("name/text") == f"{record.variants[1].code} Title"
    assert float(numerical.findtext("answer/text")) == record.variants[1].answers[0].value
    assert (numerical.findtext("answer/tolerance"), essay.findtext("defaultgrade")) == ("0", "1.5")
    assert "SECRET" in essay.findtext("graderinfo/text")
    assert not any("SECRET" in one.findtext("questiontext/text", "") for one in questions)


@pytest.mark.parametrize("ticks", ["x  ", "xxx ", "xx       ", "xxxxxxx   ", "xxxxxx"])
def test_grades_are_on_moodles_list(exams, ticks):
    exams.bank("choice", quiz("Q", ticks))
    exams.make()
    question = exams.moodle()[-1]
    grades = [float(answer.get("fraction")) / 100 for answer in question.iter("answer")]
    assert all(min(abs(abs(grade) - allowed) for allowed in GRADES) < 1e-5 for grade in grades)
    assert [grade > 0 for grade in grades] == [tick == "x" for tick in ticks]
    assert sum(grade for grade in grades if grade > 0) == pytest.approx(1, abs=1e-5)
    is_single = question.findtext("single") == "true"
    assert is_single == (ticks.count("x") == 1)
    assert sum(grades) == pytest.approx(int(is_single or " " not in ticks), abs=1e-5)


def test_formulas_need_no_macro(exams):
    macros = ["\\R}{\\mathbb{R}}", "\\plane}{\\R^2}", "\\unused}{u}"]
    old = "% \\newcommand{\\R}{old}"
    exams.project.write("content/macros.tex", "".join(f"\\newcommand{{{m}\n" for m in macros) + old)
    exams.bank("choice", quiz("$\\newcommand{\\own}{o}$ Is $\\own<b \\in \\plane$?"))
    exams.make()
    [tex] = re.findall(r"\\\((.*?)\\\)", exams.moodle()[-1].findtext("questiontext/text"))
    assert not re.search("<|unused|old", tex)
    assert typeset(FormulaRequest(html.unescape(tex), display=False)).text.endswith("ℝ²")


def test_text_stays_text_and_figures_are_embedded(exams):
    text = """`m[i[0]]>1` {{ "<b> & \\\\(x\\\\)" }}\n\n{{ plot("demo.line", run("demo.line")) }}"""
    exams.bank("choice", quiz(text))
    exams.make()
    field = exams.moodle()[-1].find("questiontext")
    written, file = field.findtext("text"), field.find("file")
    assert "m[i[0]]&gt;1 &lt;b&gt; &amp; \\(x" in re.sub("<.*?>", "", written)
    assert "\\(" not in written
    assert f'src="@@PLUGINFILE@@/{file.get("name")}" alt="A rising line."' in written
    assert ElementTree.fromstring(base64.b64decode(file.text)).tag.endswith("svg")


def test_moodles_filters_find_nothing_to_replace(exams):
    exams.project.write("figures/dice/recipes/show.py", "print('f(n) :-)')")
    text = (
        'Is `np.mean(y)` f(n) (as x<) _______?\n\n```python\nlen(y), r"\\[$$"\n```\n\n'
        '{{ recipe("dice.show") }}\n\n{{ plot("demo.line", run("demo.line"), alt="g(y)") }}'
    )
    exams.bank("choice", quiz(text))
    exams.make()
    written = exams.moodle()[-1].findtext("questiontext/text")
    assert not re.search(r"_____|\\\[|\$\$", written)
    assert not re.search(r"[():;]", re.sub(r'(?s)<span class="nolink">.*?</span>', "", written))
    read = html.unescape(re.sub("<.*?>", "", written))
    assert all(one in read for one in ("np.mean(y) f(n) (as x<) _______", 'r"\\[$$"', "f(n) :-)"))


def test_a_number_is_shown_as_the_key_prints_it_and_asked_with_a_point(exams):
    exams.bank("sum", "::: quiz\nQ\n\n{{ answer(0.0831726964939, 0.01) }}\n\n> Why.\n:::")
    exams.make(languages=["fr"])
    question = exams.moodle("fr")[1]
    assert question.findtext("answer/text") == "0.08"
    assert "un point décimal" in question.findtext("questiontext/text")
