import json

import pytest

from polycop.checks.course import Check


def exam(exams, *options):
    return exams.project.run("exam", exams.path, "--variants=1", *options)


def test_it_keeps_other_languages_and_the_answers_to_replaced_papers(exams):
    out = exams.project.root / "build/exams/test"
    assert exam(exams).returncode == 0
    first = (out / "en/record.json").read_bytes()
    assert exam(exams, "--lang=en", "--seed=2").returncode == 0
    [earlier] = (out / "en/earlier").iterdir()
    assert earlier.read_bytes() == first == (out / "fr/record.json").read_bytes()
    code = json.loads((out / "en/record.json").read_bytes())["variants"][0]["code"]
    assert [path.name for path in (out / "en/keys").iterdir()] == [f"{code}.pdf"]


@pytest.mark.parametrize("out", ["build/site", "build/x/../site/en", "link/keys", "b/build/site"])
def test_it_refuses_to_write_into_a_site(exams, out):
    (site := exams.project.root / "build/site").mkdir(parents=True)
    (exams.project.root / "link").symlink_to(site)
    done = exam(exams, "--out", out)
    assert (done.returncode, list(site.iterdir())) == (1, [])
    assert "which gets published" in done.stderr


def test_it_names_a_file_outside_any_course_and_an_unknown_language(exams, tmp_path):
    (tmp_path / "exam.toml").touch()
    done = exams.project.run("exam", tmp_path / "exam.toml", "--variants=1")
    assert "is not in a course" in done.stderr
    assert "the course has no language 'de'" in exam(exams, "--lang=de").stderr


def test_nothing_of_an_exam_reaches_the_site(exams):
    exams.lesson("Text.")
    exams.make()
    exams.project.build()
    output = exams.project.output()
    assert output
    assert not [path for path, data in output.items() if b"SECRET" in data or "exam" in path]


def test_check_tries_every_exam_in_every_language(exams):
    def places():
        check = Check(exams.project.session())
        check.run((), twice=False)
        return {str(one.place) for one in check.diagnostics if "exams" in str(one.place)}

    exams.lesson("Text.")
    assert places() == set()
    exams.project.replace("content/exams/bank/sum/fr.md", "r.n + 1.5", "r.n + 2.5")
    assert places() == {"content/exams/bank/sum/fr.md:4"}
