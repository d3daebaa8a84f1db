"""A translation and its source must agree on what is private."""

import pytest

from polycop.diagnostics import Mistake
from polycop.preview.builder import PreviewBuilder


def block(kind, *parts):
    return f"::: {kind}\n" + "\n\n".join(parts) + "\n:::"


def exercise(*parts, name=""):
    return block(f"exercise {{#ex-{name}}}" if name else "exercise", "Question?", *parts)


SOLUTION, HINT = block("solution", "The secret."), block("hint", "The secret.")
PRIVATE_NOTE, NOTE = block("instructor", "The secret."), block("note", "The secret.")
PLOT = '{{ plot("demo.line", run("demo.line")) }}'


def write(project, source, translation, settings=""):
    project.settings(settings, languages=("en", "fr"))
    project.lesson(source)
    project.lesson(translation, "fr")


@pytest.mark.parametrize(
    ("private", "public"),
    [
        (exercise(SOLUTION), exercise(HINT)),
        (exercise(SOLUTION, name="one"), exercise(HINT, name="un")),
        (exercise(SOLUTION), exercise("The secret.")),
        (exercise(SOLUTION), exercise() + "\n\nThe secret."),
        (exercise(SOLUTION), block("exercise", "Question? The secret.")),
        (exercise(HINT, SOLUTION), exercise(SOLUTION, HINT)),
        (exercise(block("solution", "One.", "Two.")), exercise(block("solution", "One."), "Two.")),
        (exercise(block("solution", "One.", PLOT)), exercise(PLOT, SOLUTION)),
        (exercise(SOLUTION) + "\n\n" + exercise(SOLUTION), exercise(HINT)),
        (PRIVATE_NOTE, NOTE),
        (PRIVATE_NOTE, "The secret."),
        (f"{PRIVATE_NOTE}\n\n## A\n\n{NOTE}", f"{NOTE}\n\n## A\n\n{PRIVATE_NOTE}"),
        (f"## A\n\n{PRIVATE_NOTE}\n\n## B", f"## A\n\n{NOTE}"),
        (block("deeper", "Words.", PRIVATE_NOTE), block("deeper", "Words.", NOTE)),
    ],
)
def test_either_language_may_be_the_one_that_tells(project, private, public):
    for source, translation, teller in ((private, public, "fr"), (public, private, "en")):
        write(project, source, translation)
        with pytest.raises(Mistake, match="seems to keep it private") as raised:
            project.build(languages=("fr",))
        assert f"content/01-one/{teller}.md" in {one.place.path for one in raised.value.problems}
    assert project.output() == {}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (exercise(SOLUTION), exercise(SOLUTION) + "\n\n" + exercise(HINT)),
        (exercise(SOLUTION), exercise(HINT, SOLUTION) + "\n\n" + exercise(SOLUTION)),
        (exercise(SOLUTION, name="a"), exercise(HINT, name="b") + "\n\n" + exercise(name="a")),
        (exercise(SOLUTION), exercise("More words.", HINT, SOLUTION)),
        (exercise(SOLUTION), exercise()),
        (exercise(SOLUTION), "Only words."),
        ("Words.\n\n" + PRIVATE_NOTE, "Mots."),
        (exercise(SOLUTION), exercise(PRIVATE_NOTE)),
    ],
)
def test_a_translation_may_lag_behind(project, one, other):
    for source, translation in ((one, other), (other, one)):
        write(project, source, translation)
        project.build()


def test_released_solutions_are_public_and_notes_are_not(project):
    write(project, exercise(SOLUTION), exercise(HINT), "released_solutions = ['one']")
    project.build()
    project.settings(languages=("en", "fr"))
    assert project.problems()
    write(project, exercise(PRIVATE_NOTE), exercise(SOLUTION), "released_solutions = ['one']")
    assert project.problems()[0].place.path == "content/01-one/fr.md"


def test_a_draft_is_compared_once_it_is_published(project):
    write(project, exercise(SOLUTION), exercise(HINT))
    project.lesson(exercise(SOLUTION), front="title: One\ndraft: true")
    project.build()
    project.lesson(exercise(SOLUTION))
    assert project.problems()


def test_a_change_in_what_the_source_includes_is_seen(project):
    project.write("content/01-one/part.md", NOTE)
    write(project, '{% include "part.md" %}', NOTE)
    project.build(languages=("fr",))
    project.write("content/01-one/part.md", PRIVATE_NOTE)
    with pytest.raises(Mistake, match="private"):
        project.build(languages=("fr",))


def test_the_preview_refuses_too(project):
    write(project, NOTE, NOTE)
    builder = PreviewBuilder(project.root, project.pool, project)
    assert builder.fetch("site", "fr/one/index.html")
    project.lesson(PRIVATE_NOTE)
    for path in ("fr/one/index.html", "fr/one.ipynb"):
        with pytest.raises(Mistake, match="private"):
            builder.fetch("site", path)
