"""Handouts and the book, from Markdown to the printed page."""

import re
import subprocess

import pytest
from PIL import Image
from pypdf import PdfReader

SENTENCE = "The weights shrink as the penalty grows, and the error on new houses falls. "
QUIZZES = """
::: quiz {#quiz-a}
Which?

- [ ] Neither.
  > WHYNOT
- [x] This one.
  > WHYSO
:::

::: quiz
How much?

{{ answer(0.5, tolerance=0.01) }}

> HALF
:::
"""
EVERYTHING = (
    r"""
{% set r = run("demo.line") %}
::: objectives
- One, with a [link](https://example.org) and a list:

  3. nested
  4. and numbered
:::

## Choisir $\lambda \in \mathbb R^n$ ici {#sec-a}

Text[^a] with $\frac12 x^3$, `code`, **bold**, *italic*, {{ 0.00012 | sci(1) }},
[noise](term:noise), @hoerl1970, [$x$ here](#sec-a), @fig-a, @eq-a and <span lang="bg">ѝ</span>.

[^a]: A note with $x^2$.

    - and a list
    - in it

    $$ a = b $$

$$ \begin{aligned} a &= b \\ c &= d \end{aligned} $$ {#eq-a}

#### A deeper heading[^b]

[^b]: Another.

::: figure {#fig-a}
{{ plot("demo.line", r) }}

A caption with $\lambda$.
:::

![A red square](red.png)

::: table {#tbl-a}
| | $x$ | [Name](#sec-a) |
|---|--:|:-:|
{% for n in range(45) %}
| row | {{ n }} | [a](#sec-a) |
{% endfor %}

A long table.
:::

::: proof
By @tbl-a,
$$ 1 = 1. $$
:::

> A quotation.

```python
def f(x):
    return "text"  # comment
```

::: exercise {#ex-a title="With $x$"}
Do it.

::: hint
Think.
:::

::: solution
SECRET[^c]

[^c]: A private note.
:::
:::
"""
    + QUIZZES
)


def reader(project, path="en/one.pdf", edition="site"):
    return PdfReader(project.root / "build" / edition / path)


def pages(project, path="en/one.pdf"):
    return [" ".join(page.extract_text().split()) for page in reader(project, path).pages]


def printed(project, body):
    project.lesson(body)
    project.build("pdf")
    return pages(project)


def bookmarks(outline):
    return [bookmarks(one) if isinstance(one, list) else one.title for one in outline]


def fill(project):
    project.settings('[parts]\none = "Beginnings"')
    project.write("content/glossary.toml", '[noise.en]\nterm = "noise"\ndefinition = "Chance $e$."')
    project.write(
        "content/references.bib",
        "@book{hoerl1970, author = {Hoerl, A.}, title = {Ridge}, year = 1970, publisher = {P}}",
    )
    project.lesson(EVERYTHING)
    Image.new("RGB", (40, 40), "red").save(project.root / "content/01-one/red.png")
    second = '## Again {#sec-a}\n\n<b id="own">See</b> @one/fig-a, @lesson-one, @hoerl1970.[^n]'
    project.lesson(second + "\n\n[^n]: LATER", folder="02-two", front="title: Two $x^2$")
    project.replace("content/01-one/en.md", "> A quotation", '> A <b id="own">quotation</b>')
    project.build("pdf", "book")


def test_handouts_and_books_are_pdf_ua(project, need):
    verapdf = need("verapdf")
    fill(project)
    files = sorted(project.root.glob("build/[is]*/en/*.pdf"))
    command = [verapdf, "--flavour", "ua1", "--format", "text", "--verbose", *files]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    assert report.count("PASS") == len(files) == 6, report


def test_the_book(project):
    fill(project)
    book, text = reader(project, "en/course.pdf"), pages(project, "en/course.pdf")
    contents, part, lessons, glossary, references = bookmarks(book.outline)
    assert (contents, part, glossary, references) == (
        "Contents",
        "Beginnings",
        "Glossary",
        "References",
    )
    assert [one for one in lessons if isinstance(one, str)] == ["1. One", "2. Two x²"]
    where = {
        name: book.get_destination_page_number(target)
        for name, target in book.named_destinations.items()
    }
    assert re.search(rf"2\.1 ?Again[ .]+{where['two/sec-a'] + 1}\b", text[1])
    assert "LATER" in text[where["two/sec-a"]]
    assert "A caption" in text[where["one/fig-a"]]
    assert "Chance" in text[where["term-noise"]]
    assert text[-1].count("Hoerl") == 1
    links = {link.get_object()["/Dest"] for link in book.pages[where["two/"]]["/Annots"]}
    assert links == {"one/fig-a", "one/", "ref-hoerl1970"}
    assert "SECRET" not in "".join(text)
    assert "SECRET" in project.pdf_text("en/course.pdf", "instructor")


def test_a_formula_in_a_heading_reaches_the_bookmark_and_the_running_head(project):
    text = printed(project, "## Choisir $\\lambda$ ici\n\n" + (SENTENCE * 9 + "\n\n") * 9)
    assert bookmarks(reader(project).outline) == ["1. One", ["1.1 Choisir λ ici"]]
    assert "Choisir λ ici" in text[1]


def test_wide_and_long_things_wrap_shrink_or_split(project):
    line = " ".join(f"word{n:03}" for n in range(35))
    listing = "\n".join(f"line{n:03}" for n in range(200))
    table = "|".join(f"col{n:02}" for n in range(21)) + "\n" + "|".join(["-"] * 21)
    formula = "+".join(f"x_{{{n}}}" for n in range(26))
    body = f"```\n{line}\n```\n\n{table}\n\n$$ {formula} $$ {{#eq-a}}\n\n```\n{listing}\n```"
    text = printed(project, body)
    assert all(word in text[0] for word in ("word034", "col20", "(1.1)", "line000"))
    assert re.findall(r"line\d+", " ".join(text)) == listing.split()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("$" + "+".join("abcdefghij" * 9) + "$", "too wide"),
        ("w" * 80, "runs off the page"),
    ],
    ids=["formula", "word"],
)
def test_what_cannot_be_printed_is_reported_at_its_line(project, content, message):
    project.lesson(f"First.\n\n{content}\n")
    (problem,) = project.problems("pdf")
    assert message in problem.message
    assert str(problem.place) == "content/01-one/en.md:6"


def test_a_long_exercise_starts_under_the_title(project):
    text = printed(project, "::: exercise\nSTART\n\n" + (SENTENCE * 9 + "\n\n") * 9 + ":::")
    assert "START" in text[0]
    assert len(text) == 2


def test_notes_are_on_the_page_of_their_call_and_headings_are_not_stranded(project):
    sections = (
        f"## Head{n}\n\nOpen{n} {SENTENCE * (n % 5)}\n\n"
        f"::: key\nCall{n}[^{n}] {SENTENCE}\n:::\n\n[^{n}]: Note{n}\n\n"
        for n in range(1, 41)
    )
    text = printed(project, "".join(sections))
    for n in range(1, 41):
        (page,) = (page for page in text if re.search(rf"Call{n} ?{n}\b", page))
        assert len(re.findall(rf"\b{n}\. Note{n}\b", page)) == 1
        (page,) = (page for page in text if re.search(rf"Open{n}\b", page))
        assert re.search(rf"Head{n} Open{n}\b", page)


def test_quiz_answers_come_at_the_end(project):
    questions, answers = " ".join(printed(project, QUIZZES + "\nLAST")).split("LAST")
    assert "This one." in questions
    assert not re.search("WHY|HALF|0.5", questions)
    assert re.search(r"1\.1 b .*WHYNOT.*WHYSO.*1\.2 0\.50? ± 0\.01 HALF", answers)


@pytest.mark.parametrize(("paper", "size"), [("A4", (595, 842)), ("Letter", (612, 792))])
def test_paper_size(project, paper, size):
    project.settings(f'paper = "{paper}"')
    printed(project, "Text.")
    assert tuple(round(side) for side in reader(project).pages[0].mediabox[2:]) == size


def test_links_to_other_lessons_need_the_sites_address(project):
    project.lesson("## A {#sec-a}", folder="02-two")
    printed(project, "See @two/sec-a.")
    assert "/Annots" not in reader(project).pages[0]
    project.settings('url = "https://example.org/ml/"')
    project.build("pdf")
    (link,) = reader(project).pages[0]["/Annots"]
    assert link.get_object()["/A"]["/URI"] == "https://example.org/ml/en/two/#sec-a"


def test_only_a_handout_with_something_private_says_so(project):
    project.lesson("::: instructor\nSECRET\n:::", folder="02-two")
    printed(project, "Text.")
    output = project.output()
    assert output["build/site/en/one.pdf"] == output["build/instructor/en/one.pdf"]
    assert "edition" in project.pdf_text("en/two.pdf", "instructor")
    assert "edition" not in project.pdf_text("en/two.pdf")


def test_a_missing_translation_is_announced(project):
    project.settings(languages=("en", "fr"))
    printed(project, "Text.")
    assert "pas traduit en français" in project.pdf_text("fr/one.pdf")
    assert reader(project, "fr/one.pdf").root_object["/Lang"] == "en"


def test_a_formula_is_not_squeezed_by_its_neighbours_in_a_table(project):
    formula = "$" + "+".join("abcdefgh") + "$"
    (text,) = printed(project, f"| A | B |\n|---|---|\n| {formula} | {SENTENCE * 30} END |")
    assert "END" in text


def test_an_option_in_code_is_never_cut(project):
    text = "\n\n".join(f"{'i ' * count}`--keep-case` and `ls -la` end." for count in range(50, 100))
    printed(project, text)
    lines = "\n".join(page.extract_text() for page in reader(project).pages)
    assert (lines.count("--keep-case"), lines.count("-la")) == (50, 50)
    assert re.search(r"^--keep-case", lines, re.MULTILINE)
