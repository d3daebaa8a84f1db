"""`slide` blocks: what they show, what they refuse, and that only the deck has them."""

import re

import pytest
from babel.messages.pofile import read_po, write_po
from pypdf import PdfReader

from polycop.diagnostics import Mistake, merged
from polycop.document.tree import plain_text
from polycop.pipeline.context import OutputContext
from polycop.translations.parity import parity_problems
from tests.generator.write.test_slides import OVERFLOWS, laid_out, shown

PLOT = '{{ plot("demo.line", run("demo.line")) }}'
PARTS = f"""
## Parts {{.no-slide}}

$$ a = b $$ {{#eq-a}}

::: figure {{#fig-a}}
{PLOT}

It rises. Fast.
:::

::: theorem {{#thm-a .no-slide}}
True.
:::

::: exercise {{#ex-a}}
Solve.

::: hint
Hinted.
:::

::: solution
SECRETa

$$ s $$ {{#eq-secret}}
:::
:::

::: quiz {{#quiz-a}}
Which?

- [x] This
  > BECAUSE.
- [ ] That
  > No.
:::
"""


def slide(text, title="T"):
    return f'::: slide {{title="{title}"}}\n{text}\n:::\n\n'


def refused(project, body):
    project.lesson(body)
    with pytest.raises(Mistake) as raised:
        laid_out(project, "instructor")
    return [(one.place.line - 3, one.message) for one in merged(raised.value.problems)]


def test_a_slide_shows_parts_by_id_with_their_numbers(project):
    ids = ["@eq-a", "@Fig-a", "@thm-a\n@ex-a", "See @thm-a: {{ 1 + 1 }}."]
    assert shown(project, "".join(map(slide, ids)) + PARTS, "instructor") == [
        "T: a = b",
        "T: Figure\xa01.1. It rises. Fast.",
        "T: True. Solve.",
        "T: See Theorem\xa01.1: 2.",
    ]
    slides = laid_out(project, "instructor")
    assert [node.number for n in (1, 3) for node in slides[n].nodes] == ["1.1"] * 3
    assert [plain_text(note) for note in slides[3].notes] == ["SECRETa s"]


def test_a_cell_on_a_slide_shows_what_students_get(project):
    body = """
        ```{python}
        #| label: open
        word = "open"
        print(word)
        ```

        ::: solution
        ```{python}
        word = "TERCES"[::-1]
        ```
        :::

        ```{python}
        #| label: say
        print(word)
        ```

        ::: slide
        @open
        @say
        :::
        """
    project.lesson(body)
    public, withheld = laid_out(project, "instructor")[1].nodes
    assert (public.printed.strip(), withheld.code.text) == ("open", "print(word)")
    assert "SECRET" not in repr(withheld)


def test_written_slides_replace_the_automatic_ones_of_their_section_alone(project):
    body = """
        ## Written

        ::: key
        Skipped.
        :::

        ::: slide
        Mine.

        @thm-later
        :::

        ::: key {.slide}
        Marked.
        :::

        ::: summary
        Done.
        :::

        ## Automatic

        ::: theorem {#thm-later}
        Once.
        :::

        ::: key
        Kept.
        :::
        """
    assert shown(project, body) == [
        "Written: Mine. Once.",
        "Written: Marked.",
        "Summary: Done.",
        "Automatic: Kept.",
    ]


def test_a_slide_changes_no_other_output_and_its_notes_reach_one_file(project):
    own = f"## Inner\n\n::: theorem\nONLY $z$\n:::\n\n::: figure\n{PLOT}\n\nIt.\n:::"
    notes = "@quiz-a\n\n::: notes\nWHISPER\n:::"
    formats = ("html", "pdf", "book", "notebook")
    project.lesson(PARTS)
    project.build(*formats)
    without = project.output()
    project.lesson(slide(own) + slide(notes) + PARTS)
    project.build(*formats)
    changed = [path for path, data in project.output().items() if without.get(path) != data]
    assert [path for path in changed if not path.endswith("numbers.json")] == []

    project.build("slides")
    told = [path for path, data in project.output().items() if re.search(b"WHISPER", data)]
    assert told == ["build/instructor/en/one/presenter.html"]
    for edition in ("site", "instructor"):
        text = project.pdf_text("en/one/slides.pdf", edition)
        assert ("ONLY" in text, "WHISPER" in text) == (True, False)


def test_a_pause_between_columns_keeps_them_side_by_side(project):
    project.lesson(slide("::: column\nA\n:::\n\n. . .\n\n::: column\nB\n:::"))
    ((row,), steps) = next((one.nodes, one.steps) for one in laid_out(project)[1:])
    assert ([one.share for one in row.columns], steps) == ([0.5, 0.5], 1)


def test_the_pdf_has_a_page_for_each_slide_and_one_more_before_an_answer(project):
    steps = "A1\n\n. . .\n\n::: incremental\n- B2\n- C3\n:::"
    project.lesson(slide(steps) + slide("@quiz-a\n\n. . .\n\nD4") + PARTS)
    assert [one.steps for one in laid_out(project)] == [0, 2, 2]
    project.build("slides")
    pages = PdfReader(project.root / "build/site/en/one/slides.pdf").pages[1:]
    assert [sorted(re.findall(r"[A-D]\d|Which|BECAUSE", one.extract_text())) for one in pages] == [
        ["A1", "B2", "C3"],
        ["Which"],
        ["BECAUSE", "D4", "Which"],
    ]


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        (slide("@eq-secret") + PARTS, 2, "'eq-secret' is private"),
        (slide("@fig-b") + PARTS, 2, "this lesson has no 'fig-b' to show"),
        (slide("@two/fig-a") + PARTS, 2, "this lesson has no 'two/fig-a' to show"),
        (slide("::: note\nMine.\n:::"), 2, "the class would see this note"),
        (slide("::: notes {.slide}\nMine.\n:::"), 2, "notes take no mark"),
        (slide("$$ a $$ {#eq-a}"), 2, "has no id and no number"),
        (slide("```{python}\n1\n```"), 2, "a cell cannot run on a slide"),
        (slide("A.^[B.]"), 2, "a slide has no footnotes"),
        (slide("A\n. . .\nB"), 2, "this pause is inside a paragraph"),
        (slide(slide("A")), 2, "a slide cannot be inside another block"),
        (f"::: solution\n{slide('A')}:::", 2, "a slide cannot be inside another block"),
        ("::: notes\nA\n:::", 1, "these notes are not in a slide"),
        ("::: slide {titel=A}\nA\n:::", 1, "a slide has no setting 'titel'"),
        ("::: {.slide .solution}\nA\n:::", 1, "a slide cannot also be '.solution'"),
        ("A\n\n" + slide("- Item\n" * 30), 3, "this slide does not fit"),
        (slide(r"$$ \frac{1}{" + "x" * 150 + "} $$"), 1, "this slide does not fit"),
        (slide("A", "Long words " * 40), 1, "title does not fit"),
    ],
)
def test_a_mistake_names_its_line(project, body, line, message):
    ((at, said),) = refused(project, body)
    assert (at, message in said) == (line, True), said


def test_a_full_slide_shrinks_and_is_never_cut(project, browser):
    def listing(count):
        return "\n".join(f"- Item {n} of the list, with $x_i^2$" for n in range(count))

    plot = '{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2]}) }}'
    columns = f"::: column\n{plot}\n:::\n\n::: column\n{listing(9)}\n:::\n\n. . .\n\n@eq-a"
    lists = "".join(slide(listing(count)) for count in (3, 10, 14))
    project.lesson(lists + slide(columns) + slide("@fig-a\n\n@thm-a") + PARTS)
    sizes = [one.size for one in laid_out(project)[1:4]]
    assert sizes[0] > sizes[1] > sizes[2] >= 20
    project.build("slides")
    viewport = {"width": 1334, "height": 762}
    with browser.new_context(java_script_enabled=False, viewport=viewport) as context:
        page = context.new_page()
        page.goto((project.root / "build/site/en/one/slides.html").as_uri(), wait_until="load")
        assert page.evaluate("async () => (await document.fonts.ready).status") == "loaded"
        assert page.evaluate(OVERFLOWS) == []


SOURCE = slide("{{ 3 }} cats\n\n. . .\n\n@eq-a\n\n::: notes\nWait.\n:::") + "$$ a $$ {#eq-a}"
FRENCH = SOURCE.replace("cats", "chats").replace("Wait", "Attendez")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FRENCH, ""),
        (FRENCH.replace("3", "4"), "the value 4 differs"),
        (FRENCH.replace(". . .\n", ""), "the slide block (@eq-a, notes) differs"),
        (FRENCH.replace("@eq-a\n", ""), "the slide block (pause, notes) differs"),
        ("$$ a $$ {#eq-a}", "lacks the source's slide block"),
    ],
)
def test_parity_covers_slides(project, text, message):
    project.settings('source_language = "en"', ("en", "fr"))
    project.lesson(SOURCE)
    project.lesson(text, "fr", front="title: Un")
    session = project.session()
    found = parity_problems(OutputContext(session), session.course.lessons["one"], "fr")
    said = " ".join(one.message for one in found)
    assert message in said if message else not said


def test_a_translation_cannot_project_its_source_notes(project):
    project.settings('source_language = "en"', ("en", "fr"))
    project.lesson(SOURCE)
    project.lesson(FRENCH.replace("::: notes\nAttendez.\n:::", "Attendez."), "fr")
    assert "seems to keep it private" in project.problems("slides")[0].message


def test_a_translator_gets_the_words_of_a_slide_and_not_its_marks(project):
    project.settings('source_language = "en"', ("en", "fr"))
    project.lesson(SOURCE.replace('"T"', '"Pets"'))
    assert project.run("translations", "--export", "fr.po", "--lang", "fr").returncode == 0
    with (project.root / "fr.po").open("rb") as file:
        catalog = read_po(file)
    french = {"One": "Un", "Pets": "Animaux", "{v1} cats": "{v1} chats", "Wait.": "Attendez."}
    entries = [one for one in catalog if (one.context or "").startswith("one:")]
    assert [one.id for one in entries] == [*french]
    for entry in entries:
        entry.string = french[entry.id]
    with (project.root / "fr.po").open("wb") as file:
        write_po(file, catalog)
    done = project.run("translations", "--import", "fr.po")
    assert done.returncode == 0, done.stderr
    translated = (project.root / "content/01-one/fr.md").read_text("utf-8")
    assert FRENCH.replace('"T"', '"Animaux"') in translated
