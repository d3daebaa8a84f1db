"""What every reader's lessons go through on their way into a course."""

from pathlib import Path

import pytest

from polycop.diagnostics import Mistake
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson
from polycop.importing.writing import write_lessons
from tests.project import Project

FRENCH = "La pente de la droite est une mesure que nous lisons dans le tableau."


def written(root, *bodies, language=None, file="Slopes.tex", **fields):
    destination = Destination(root)
    lessons = [
        ImportedLesson(Path(file), destination.reserve_name(Path(file)), body=body, **fields)
        for body in bodies
    ]
    return write_lessons(lessons, destination, language)[0]


def tree(root):
    return {path: path.is_file() and path.read_bytes() for path in root.rglob("*")}


def test_a_folder_that_is_no_course_becomes_one_in_the_language_of_the_words(tmp_path):
    root = tmp_path / "new" / "stats"
    [lesson] = written(root, FRENCH, title="L'écart : $x$ #1", language=None)
    assert lesson.path == "content/01-slopes/fr.md"
    project = Project.at(root)
    with project.pool:
        project.build()
    assert "La pente de la droite" in project.page("slopes", "fr")


def test_a_name_that_is_taken_is_never_written_over(project):
    project.lesson("Mine.", folder="07-slopes")
    paths = [one.path for one in written(project.root, "First.", "Second.")]
    assert paths == ["content/08-slopes-2/en.md", "content/09-slopes-3/en.md"]
    assert "Mine." in (project.root / "content/07-slopes/en.md").read_text()


def test_a_language_that_the_course_lacks_is_refused(project):
    before = tree(project.root)
    with pytest.raises(Mistake, match="no language 'fr'"):
        written(project.root, FRENCH)
    assert tree(project.root) == before
    assert written(project.root, FRENCH, language="en")[0].path.endswith("/en.md")


@pytest.mark.parametrize("is_course", [True, False])
def test_a_failure_leaves_nothing(project, tmp_path, is_course):
    before = tree(tmp_path)
    with pytest.raises(FileNotFoundError):
        written(
            project.root if is_course else tmp_path / "a" / "b",
            "$\\R$",
            macros={"\\R": r"\newcommand{\R}{R}"},
            files={"a.png": tmp_path / "absent.png"},
        )
    assert tree(tmp_path) == before


def test_macros_change_no_formula_of_another_lesson(project):
    own = "\\newcommand{\\R}{\\mathbb{R}} % reals\n\\def\\E{E}"
    project.write("content/macros.tex", own)
    project.lesson(r"$\R \E \vec{x}$")
    macros = {
        "\\R": r"\newcommand\R{\mathbb {R}}",
        "\\E": r"\newcommand{\E}{\mathbb{E}}",
        "\\vec": r"\renewcommand{\vec}[1]{\mathbf{#1}}",
        "\\N": r"\newcommand{\N}{\mathbb{N}}",
    }
    [lesson] = written(project.root, r"$\R \E \vec{x} \N$", macros=macros)
    shared = (project.root / "content/macros.tex").read_text()
    assert shared == own + "\n\n" + macros["\\N"] + "\n"
    text = (project.root / lesson.path).read_text()
    assert [name for name, one in macros.items() if one in text] == ["\\E", "\\vec"]
    project.build()


def test_a_key_that_names_another_work_is_changed(project):
    project.write(
        "content/references.bib",
        "@book{a, author={Ada One}, title={Mine}, year=1990}\n"
        "@book{b, author={Bo Two}, title={The {S}ame}, year=1991}\n",
    )
    theirs = (
        '@string{p = "Press"}\n'
        "@book{a, author={Cy Three}, title={Theirs}, year=2000, publisher=p}\n"
        "@book{b, author={B. Two}, title={The same}, year=1991}\n@book{c, title={Not cited}}"
    )
    [lesson] = written(project.root, "See [@a; @b], `@a` and @a.", bibliography=theirs)
    assert "See [@a-2; @b], `@a` and @a-2." in (project.root / lesson.path).read_text()
    merged = (project.root / "content/references.bib").read_text()
    assert (merged.count("@book"), "publisher = {Press}" in merged) == (3, True)
    project.build()
    assert "Three" in project.page("slopes") and "Ada" not in project.page("slopes")


def test_what_was_not_converted_has_its_line_and_new_blocks_are_declared(project):
    destination = Destination(project.root)
    kind = destination.declare("Propriété", "theorem", "Propriété")
    lesson = ImportedLesson(Path("a.tex"), "a", "A")
    lesson.body = f"::: {kind.name} {{#{kind.prefix}-x}}\n{lesson.note('odd')}`\\odd`\n:::"
    [result], _ = write_lessons([lesson], destination, None)
    [problem] = result.unconverted
    lines = (project.root / result.path).read_text().split("\n")
    assert (problem.message, lines[problem.place.line - 1]) == ("odd", "`\\odd`")
    project.build()
    assert "Propriété" in project.page("a")


def test_the_command_refuses_a_file_that_no_reader_takes(project):
    project.write("notes.doc", "x")
    result = project.run("import", "notes.doc")
    assert result.returncode == 1 and "save it as .docx" in result.stderr
