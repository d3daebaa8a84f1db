"""An exercise with checks, as a question of an exam."""

from tests.generator.pipeline.test_exercises import exercise


def test_a_paper_and_moodle_have_the_code_without_its_checks(exams):
    exams.bank("double", exercise())
    exams.pick("double")
    exams.make()
    for text in (exams.text(), "".join(exams.moodle()[-1].find("questiontext").itertext())):
        assert "..." in text and "Double" not in text and "x + x" not in text
    assert "y = x + x" in exams.text("keys")
