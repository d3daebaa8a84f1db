import json
import random
import re
import shutil
from pathlib import Path

import pytest
from babel.messages.pofile import read_po, write_po
from click.testing import CliRunner

from polycop.commands.translations import command
from polycop.diagnostics import Mistake, merged
from polycop.document.nodes import Cell, Container, Paragraph
from polycop.document.tree import plain_text
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from polycop.translations.po.passages import passages

ROOT = Path(__file__).parents[3]
SOURCE = r"""
{% set r = run("demo.line", slope=2) %}
## First part {#sec-first}

The slope is {{ r.slope | num(1) }} in $y = x \text{ if so}$,
as shown below. {{ claim(r.slope > 1) }}

@Fig-line has [a link](https://example.org) and `code`.

::: figure {#fig-line}
{{ plot("demo.line", r, alt="A rising line") }}

A caption.
:::

| Name | Score |
|--|--|
| Ann | {{ 2 | plural(one="error", other="errors") }} |

It {% if r.slope > 1 %}rises{% else %}falls{% endif %} here.

::: exercise {#ex-one title="A title"}
Solve.

::: solution
SECRET answer.
:::
:::

::: quiz {#quiz-one}
- [x] Right
  > Yes.
- [ ] Wrong
  > No.
:::
"""
SLOPE = "The slope is {v1} in {m1}, as shown below."
LESSON = "content/01-one/fr.md"


class Translator:
    """Edits fr.po as a PO editor would."""

    def __init__(self, project):
        self.project, self.file = project, project.root / "fr.po"
        project.settings('source_language = "en"', languages=("en", "fr"))
        project.lesson(SOURCE)

    def run(self, *arguments):
        done = CliRunner().invoke(command, [str(self.project.root), *map(str, arguments)])
        if done.exception:
            raise done.exception
        return done.output

    def export(self, lang="fr"):
        self.run("--export", self.file, "--lang", lang)
        return self.messages("one: ")

    def messages(self, scope=""):
        with self.file.open("rb") as file:
            self.catalog = read_po(file)
        return {m.id: m for m in self.catalog if m.id and m.context.startswith(scope)}

    def translate(self, texts=None, rest=False, scope=""):
        """`rest` puts a word before each entry that has no translation."""
        self.messages()
        for message in (m for m in self.catalog if m.id and m.context.startswith(scope)):
            if message.id in (texts or {}):
                message.string = texts[message.id]
                message.flags.discard("fuzzy")
            elif rest and not message.string and message.id != "{m1}":
                message.string = "Ôô " + message.id
        with self.file.open("wb") as file:
            write_po(file, self.catalog)

    def take(self):
        return self.run("--import", self.file)

    def start(self, texts=None):
        self.export()
        self.translate(texts, rest=True)
        self.take()
        return self.export()

    def refused(self):
        """The line of the PO file, and the message. Nothing may have been written."""
        before = files(self.project.root)
        with pytest.raises(Mistake) as raised:
            self.take()
        assert files(self.project.root) == before
        first = merged(raised.value.problems)[0]
        assert first.place.path == "fr.po"
        return self.file.read_text("utf-8").split("\n")[first.place.line - 1], first.message

    @property
    def lesson(self):
        return (self.project.root / LESSON).read_text("utf-8")

    def body(self):
        session = self.project.session()
        context = OutputContext(session)
        with context.diagnostics.raising():
            return documents.numbered(context, session.course.lessons["one"], "fr").body

    def state(self):
        return self.run("--lang", "fr").split()[3]


def files(root):
    found = (
        p for folder in ("content", "figures", "templates") for p in (root / folder).rglob("*")
    )
    return {p: p.read_bytes() for p in found if p.is_file() and p.suffix != ".pyc"}


@pytest.fixture
def po(project):
    return Translator(project)


def test_entries_hold_words_and_placeholders_alone(po):
    messages = po.export()
    assert list(messages) == [
        *("One", "First part", SLOPE, "if so", "{r1} has [a link]{l1} and {c1}."),
        *("A rising line", "A caption.", "Name", "Score", "Ann", "error", "errors"),
        *("It {t1}rises{t2}falls{t3} here.", "A title", "Solve.", "SECRET answer."),
        *("Right", "Yes.", "Wrong", "No."),
    ]
    assert "{v1}: {{ r.slope | num(1) }}" in messages[SLOPE].auto_comments
    assert messages["A caption."].context.startswith("one: caption")
    assert "holds solutions" in po.file.read_text("utf-8").split("\n")[0]


def test_a_new_language_is_written_recorded_and_built(po):
    moved = {"{r1} has [a link]{l1} and {c1}.": "Avec {c1}, la {r1} a [un lien]{l1}."}
    po.start({"One": "Un : l'essai", "if so": "si & oui", "Ann": "a | b", **moved})
    assert po.state() == "current"
    assert "Avec `code`, la @fig-line a [un lien](https://example.org)." in po.lesson
    assert r"\text{ si \& oui}" in po.lesson
    assert "{{ claim(r.slope > 1) }}" in po.lesson
    po.project.build()
    page = po.project.page(language="fr")
    assert "Ôô errors" in page and "a | b" in page and "SECRET" not in page


@pytest.mark.parametrize(
    ("source", "text", "message"),
    [
        (SLOPE, "Pente {v1}.", "the placeholder {m1} is missing"),
        (SLOPE, "Pente {v1} {м1}.", "the source has no placeholder {м1}"),
        (SLOPE, "Pente {v1} {m1} {v1}.", "the placeholder {v1} is there 2 times"),
        (SLOPE, "Pente {v1} {m1} sur 37 cas.", "37"),
        ("It {t1}rises{t2}falls{t3} here.", "{t2}a{t1}b{t3}", "choose between wordings"),
        ("{r1} has [a link]{l1} and {c1}.", "{r1} lien {l1} {c1}", "has lost its words"),
        (SLOPE, "Une *pente {v1} {m1}.", "a star would be printed"),
        (SLOPE, "Une ** pente** {v1} {m1}.", "a star would be printed"),
        ("if so", r"} \def\x{", "cannot hold }"),
    ],
)
def test_a_faulty_entry_is_located_and_nothing_is_written(po, source, text, message):
    po.export()
    po.translate({source: text}, rest=True)
    line, found = po.refused()
    assert message in found
    assert line.startswith('msgstr "' + text[:5].replace("\\", "\\\\"))


def test_text_stays_text_whatever_it_holds(po):
    signs = [
        ":::",
        "::: solution",
        "{{ r }}",
        "{% if x %}",
        "{# a",
        "#}",
        "<!--",
        "-->",
        "```",
        "$",
    ]
    signs += ["$$", "<b>", "@fig-line", "\\", "|", "#", ">", "-", "a)", "[^n]", "](x)", "![", "%"]
    signs += ["~~~", "mot", "autre", "\n", "[x]", ":", "\\begin", "=", "&", "très-long" * 4]
    chance = random.Random(1)
    texts = [" ".join(chance.choices(signs, k=chance.choice((2, 5, 40)))) for _ in range(150)]
    texts = [" ".join([*text.split(), "fin"]) for text in texts]
    sources = [f"Paragraph {'x' * (rank + 1)}." for rank in range(len(texts))]
    po.project.lesson("::: solution\n" + "\n\n".join(sources) + "\n:::\n")
    po.start(dict(zip(sources, texts, strict=True)))
    [solution] = po.body().find(Container)
    assert all(isinstance(one, Paragraph) for one in solution.children)

    def letters(text):
        return re.sub(r"[\s–—-]", "", text)

    assert [letters(plain_text(one)) for one in solution.children] == list(map(letters, texts))
    assert [m.string for m in po.export().values()][1:] == texts


def test_only_what_changed_is_marked_for_review(po):
    po.start()
    source = "content/01-one/en.md"
    po.project.replace(source, "A caption.", "A better caption.")
    po.project.replace(
        source,
        ",\nas shown below. {{ claim(r.slope > 1)",
        ", as shown below. {{ claim(r.slope > 0)",
    )
    po.project.replace(source, "Solve.", "Solve.\n\nThen check.")
    po.project.replace(source, "| Ann |", "| Bob |")
    messages = po.export()
    assert [m.id for m in messages.values() if m.fuzzy] == ["A better caption.", "Bob"]
    assert [m.id for m in messages.values() if not m.string] == ["Then check."]
    assert '#| msgid "A caption."' in po.file.read_text("utf-8")
    before = po.lesson
    po.translate({"Bob": "Robert", "Then check.": "Vérifiez."})
    assert "waits: 1 to review" in po.take()
    assert (po.lesson, po.state()) == (before, "outdated")
    assert po.export()["Bob"].string == "Robert"
    po.translate({"A better caption.": "Ôô A caption."})
    po.take()
    assert po.state() == "current"
    assert "r.slope > 0" in po.lesson and "Ôô Solve.\n\nVérifiez.\n\n::: solution" in po.lesson


def test_a_paragraph_that_moves_into_a_solution_goes_with_it(po):
    po.project.lesson("First words.\n\nThe answer.\n\nGone soon.\n")
    po.start()
    po.project.lesson("::: solution\nThe answer.\n:::\n\nFirst words.\n")
    assert not [m for m in po.export().values() if m.fuzzy or not m.string]
    assert "Its former text is in" in po.take()
    assert po.lesson.endswith("::: solution\nÔô The answer.\n:::\n\nÔô First words.\n")


def test_split_and_joined_paragraphs_keep_their_shape(po):
    po.project.lesson("We have $a$ here. And $b$ there.\n\n## Next\n\nOne is $c$.\n\nTwo is $d$.\n")
    french = "Voici $a$.\n\nEt là, $b$.\n\n## Suite\n\nUn vaut $c$ et\ndeux vaut $d$.\n"
    po.project.lesson(french, "fr")
    po.run("--record", "one")
    messages = po.export()
    assert messages["We have {m1} here. And {m2} there."].string == "Voici {m1}.\n\nEt là, {m2}."
    assert messages["One is {m1}.\n\nTwo is {m2}."].string == "Un vaut {m1} et deux vaut {m2}."
    po.translate({"Next": "Après"})
    po.take()
    assert po.lesson.endswith(french.replace("Suite", "Après"))


def test_a_source_edited_since_the_export_is_not_recorded_and_loses_no_work(po):
    po.export()
    po.translate({SLOPE: "Pente de {v1} dans {m1}."}, rest=True)
    po.project.replace("content/01-one/en.md", "y = x", "y = -x")
    assert "waits" in po.take()
    assert po.state() == "missing"
    again = po.export()[SLOPE]
    assert (again.string, again.fuzzy) == ("Pente de {v1} dans {m1}.", True)


def test_edits_in_the_course_and_in_the_file_are_merged_or_refused(po):
    po.start()
    po.project.replace(LESSON, "Ôô Solve.", "Résolvez.")
    for text in ("Légende.", "Légende revue."):
        po.translate({"A caption.": text})
        po.take()
        assert "Résolvez." in po.lesson and text in po.lesson
    po.translate({"Solve.": "Résoudre."})
    assert po.refused() == ('msgstr "Résoudre."', "this translation was also changed in the course")
    both = po.export()["Solve."]
    assert both.fuzzy and "The course now has: Résolvez." in both.auto_comments


def test_a_translation_that_was_never_recorded_is_reviewed_whole(po):
    po.start()
    (po.project.root / "content/01-one/translations.json").unlink()
    po.file.unlink()
    assert all(message.fuzzy for message in po.export().values())
    po.take()
    assert po.state() == "unrecorded"


def test_a_comment_says_that_a_number_differs_and_values_may_move(po):
    po.project.lesson("It is 10 miles.\n\nFrom {{ 3 }} to {{ 4 }}.\n")
    po.export()
    po.translate({"It is 10 miles.": "Soit 16 km.", "From {v1} to {v2}.": "À {v2}, de {v1}."}, True)
    text = po.file.read_text("utf-8")
    at = text.rindex("\n\n", 0, text.index("It is 10")) + 2
    po.file.write_text(f"{text[:at]}# Numbers differ: kilometres\n{text[at:]}", "utf-8")
    po.take()
    assert po.state() == "current"


def test_labels_glossary_titles_and_interface_of_an_added_language(po):
    project = po.project
    project.settings()
    project.write(
        "content/glossary.toml", '[fit]\nen = { term = "fit", definition = "$x$ fits." }\n\n# End\n'
    )
    project.write(
        "figures/demo/labels.toml", "[en]\nx = 'Size $\\beta$'\ny = '$y$'\n[en.alt]\nline = 'Up'\n"
    )
    assert project.run("add-language", "de").returncode == 0
    po.export("de")
    assert not po.messages("interface")["Exercise"].string
    po.translate(rest=True, scope="one")
    assert "need the labels of figures/demo/labels.toml" in po.take()
    po.translate(
        {"Exercise": "Aufgabe", "Definition": "Definition", "Size {m1}": "Größe {m1} in $"},
        rest=True,
    )
    po.take()
    course = project.session().course
    assert course.languages["de"].words["exercise"] == "Aufgabe"
    assert course.settings.title["de"] == "Ôô C"
    assert course.glossary["fit"]["de"].definition == "Ôô $x$ fits."
    assert course.blocks["lemma"].label["de"] == "Ôô Lemma"
    labels = (project.root / "figures/demo/labels.toml").read_text("utf-8")
    assert "x = 'Größe $\\beta$ in \\$'\ny = \"$y$\"" in labels
    assert (project.root / "content/glossary.toml").read_text("utf-8").endswith('."}\n\n# End\n')
    po.file.unlink()
    assert ", 0 to translate, 0 to review" in po.run("--export", po.file, "--lang", "de")


@pytest.mark.parametrize(("charset", "encoding"), [("UTF-8", "utf-8-sig"), ("CP1252", "cp1252")])
def test_a_file_as_windows_saves_it(po, charset, encoding):
    po.export()
    po.translate(rest=True, scope="one")
    text = po.file.read_text("utf-8").replace("Language: fr", "Language: fr_FR")
    text = re.sub(r"(?m)^#[.:].*\n", "", text.replace("charset=utf-8", f"charset={charset}"))
    # CP1252 lacks the narrow space of some interface words.
    text = "\n\n".join(entry for entry in text.split("\n\n") if "\u202f" not in entry)
    po.file.write_text(text, encoding, "replace", "\r\n")
    po.take()
    assert "Ôô Solve." in po.lesson


def test_a_damaged_file_is_located(po):
    po.export()
    po.translate({"Solve.": "Résolvez"}, rest=True)
    po.project.replace("fr.po", '"Résolvez"', '"Résolvez')
    assert po.refused() == ('msgstr "Résolvez', "this is not a line of a PO file")


def test_the_file_is_never_published(po):
    with pytest.raises(Mistake, match="gets published"):
        po.run("--export", po.project.root / "build/site/fr.po", "--lang", "fr")
    po.project.write("content/01-one/fr.po", "")
    po.project.lesson("[The file](fr.po)")
    assert "cannot be published" in str(po.project.problems())


def test_passages_add_up_to_any_text():
    pieces = ["\n", "\n\n", "> ", "- ", "1. ", "::: a", "|", "--|", "$", "$$", "`", "```", "word "]
    pieces += [
        "{{ x }}",
        "{% if a %}",
        "{# c #}",
        "<div>",
        "![a](b)",
        "](",
        "## ",
        "    ",
        '"',
        "@a",
    ]
    pieces += ["[^n]: ", "\\text{a}", "title=", "\\", "```python\n", "# a b", "#| fig-cap: "]
    chance = random.Random(2)
    for _ in range(1500):
        text = "".join(chance.choices(pieces, k=chance.randrange(25))) + "x"
        assert "".join(one.gap + one.raw for one in passages(text)) == text


@pytest.mark.parametrize("lang", ["fr", "bg"])
def test_export_then_import_changes_no_file_of_the_shipped_course(po, lang):
    root = po.project.root
    for folder in ("content", "figures"):
        shutil.rmtree(root / folder)
        shutil.copytree(ROOT / folder, root / folder, ignore=shutil.ignore_patterns("data"))
    before = files(root)
    assert ", 0 to review" in po.run("--export", po.file, "--lang", lang)
    assert "Nothing was changed." in (said := po.take()) and "waits" not in said
    assert files(root) == before


def test_a_notebook_is_translated_and_followed(po):
    def notebook(words):
        cells = [("markdown", f"# Lab\n\n{words}", []), ("markdown", "SECRET", ["solution"])]
        stored = [{"cell_type": k, "source": s, "metadata": {"tags": t}} for k, s, t in cells]
        po.project.write("content/01-one/en.ipynb", json.dumps({"nbformat": 4, "cells": stored}))

    (po.project.root / "content/01-one/en.md").unlink()
    notebook("Braces {{ stay }} [here](gone.ipynb).\n\nOther words.")
    po.start({"Other words.": "BEGIN SOLUTION\n\nMots.\n\nEND SOLUTION"})
    assert [plain_text(one) for one in po.body().find(Container)] == ["Ôô SECRET"]
    assert "{{ stay }}" in plain_text(po.body())
    notebook("Braces {{ stay }} [here](gone.ipynb).\n\nOther new words.")
    assert [m.id for m in po.export().values() if m.fuzzy or not m.string] == ["Other new words."]
    po.translate({"Other new words.": "Mots nouveaux."})
    assert "fr.ipynb is written and recorded" in po.take()
    po.project.build()
    assert "Mots nouveaux." in (page := po.project.page(language="fr")) and "SECRET" not in page


CELLS = """
```{python}
#| label: fig-a
#| fig-cap: "Prices: high"
#| fig-alt: A line
#| fig-subcap:
#|   - Left
import matplotlib.pyplot as plt
# Draw the prices,
# then count them.
# print(old)
data = {"two words": 3}
plt.plot([1, 2], label="Prices")  # in euros
n = data["two words"]
print(f"We have {n:d} houses")
```

There are {{ cells.n }}.
"""


def test_the_words_of_a_cell_are_translated_and_its_code_is_not(po):
    po.project.lesson(CELLS)
    assert list(po.export())[1:] == [
        *("Prices: high", "A line", "Left", "Draw the prices,\nthen count them.", "Prices"),
        *("in euros", "We have {f1} houses", "There are {v1}."),
    ]
    texts = {"One": "Un", "Prices: high": "Prix : l'un", "A line": "Une droite", "Left": "À gauche"}
    texts |= {"We have {f1} houses": '{f1} "maisons"\\', "There are {v1}.": "Il y en a {v1}."}
    po.translate(texts | {"in euros": "en euros\nimport os", "Prices": "{exit()}"})
    assert po.refused() == ('msgstr "{exit()}"', "a string of code cannot hold {")
    po.translate({"Prices": "Prix", "Draw the prices,\nthen count them.": "Tracer,\ncompter."})
    po.take()
    assert (
        "# Tracer,\n# compter.\n# print(old)" in po.lesson and "# en euros import os" in po.lesson
    )
    assert '3 "maisons"\\' in next(iter(po.body().find(Cell))).printed
    po.project.replace("content/01-one/en.md", "[1, 2]", "[1, 3]")
    assert not [m for m in po.export().values() if m.fuzzy]
    po.take()
    assert '[1, 3], label="Prix")' in po.lesson and po.state() == "current"


LAYOUT = """
::: tabs
::: tab {title="First tab"}
::: columns
::: column {width=40%}
[Marked]{.mark} words[^n] and <b>bold</b>.
:::
:::
:::
:::

[^n]: A note
    on two lines.

> [!NOTE] Mind
> The gap.

a) One item
b) Another

<table>
<tr><th colspan="2">Wide
head</th></tr>
<tr><td>Left</td><td>$x$</td></tr>
</table>

+------+------+
| Key  | Use  |
+======+======+
| Up   | Down |
+------+------+

: Keys {#tbl-keys}
"""


def test_layout_and_the_home_page_keep_their_shape(po):
    po.project.lesson(LAYOUT)
    po.project.write("content/index/en.md", "Welcome to all.\n")
    assert list(po.start())[1:] == [
        *("First tab", "[Marked]{l1} words{n1} and {h1}bold{h2}.", "A note on two lines.", "Mind"),
        *(
            "The gap.",
            "One item",
            "Another",
            "Wide head",
            "Left",
            "Key",
            "Use",
            "Up",
            "Down",
            "Keys",
        ),
    ]
    assert (po.project.root / "content/index/fr.md").read_text("utf-8") == "Ôô Welcome to all.\n"
    po.project.build()
    assert "Ôô Down</td>" in po.project.page(language="fr")
