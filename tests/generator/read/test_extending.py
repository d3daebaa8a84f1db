"""What a new interface word or a new format must not need besides its own entry."""

from polycop.pipeline.formats import LESSON_FILES


def test_a_copied_language_file_keeps_the_built_in_words_that_it_lacks(project):
    project.settings(languages=["en", "fr"])
    for code, word in (("en", "Result"), ("fr", "Résultat")):
        project.write(f"templates/languages/{code}/lesson.toml", f'theorem = "{word}"')
        project.lesson("::: theorem\nA\n:::\n\n::: proof\nB\n:::", code)
    project.build("html")
    assert ">Result\u00a01.1<" in project.page()
    assert ">Proof<" in project.page()
    assert ">Résultat\u00a01.1<" in project.page(language="fr")
    assert ">Démonstration<" in project.page(language="fr")


def test_a_lesson_may_link_to_each_format_in_the_table(project, monkeypatch):
    monkeypatch.setitem(LESSON_FILES, ".txt", "text")
    suffixes = (".txt", ".pdf", ".ipynb", "/slides.html", "/slides.pdf", "/")
    project.lesson(" ".join(f"[file](../one-more{suffix})" for suffix in suffixes))
    project.lesson("Text.", folder="02-one-more")
    project.build("html")
    for suffix in suffixes:
        assert f'href="../one-more{suffix}' in project.page()
