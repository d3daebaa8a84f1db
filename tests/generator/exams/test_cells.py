"""Cells in the questions of an exam."""

from tests.generator.pipeline.test_lesson_cells import cell

FRAME = "import pandas as pd\nn = 41\npd.DataFrame({'f(y) <b>': [n]})"
QUESTION = (
    "::: quiz\nAdd one.\n\n"
    + cell(FRAME)
    + cell("import matplotlib.pyplot as plt\nplt.plot([1, n]);", "echo: false", "fig-alt: Up.")
    + "::: hint\n"
    + cell("n = 7 * 1111")
    + ":::\n\n"
    + cell("print('now', n)")
    + "{{ answer(42) }}\n\n> Why.\n:::\n"
)


def test_a_paper_and_moodle_show_output_computed_without_the_hint(exams):
    exams.bank("sum", QUESTION)
    exams.pick("sum")
    exams.make()
    assert "f(y) <b> 0 41" in exams.text()
    assert "7777" not in exams.text()
    assert "now 7777" in exams.text("keys")
    question = exams.moodle()[-1]
    written = question.findtext("questiontext/text")
    assert '<span class="nolink">f(y) &lt;b&gt;</span>' in written
    assert 'alt="Up."' in written
    assert "7777" not in written


def test_a_variant_gets_another_code_when_its_table_changes(exams):
    exams.project.write("content/data/n.txt", "41")
    exams.bank("sum", QUESTION.replace("41", "open('../../../data/n.txt').read()"))
    exams.pick("sum")
    first = exams.make().variants
    exams.project.write("content/data/n.txt", "40")
    assert exams.make(known=first).variants[0].code != first[0].code
