"""Nothing private reaches the student edition, by any road."""

import base64
import io
import re
import zipfile
import zlib

import pytest
from pypdf import PdfReader

from polycop.commands.options import FORMAT
from tests.notebooks import PACKED

LESSON = r"""
{% set r = run("demo.line", slope=2) %}
Public.[^public] {# SECRETjinja #} <!-- SECRETcomment -->

[^public]: A public note.

$$
x % SECRETtex
$$

::: exercise {#ex-one .code .slide}
Solve.

::: solution
SECRETsolution[^private] $\text{SECRETformula}$ [@hidden]

### SECRETheading

::: figure {#fig-SECRETid}
{{ plot("secret.line", r, alt="SECRETalt", sliders={"slope": [1, 2]}) }}

SECRETcaption
:::

![SECRETimage](SECRETfile.svg)

{{ recipe("secret.answer") }}

::: key {.slide}
SECRETkey
:::

::: instructor
NOTEnested
:::

[^private]: SECRETfootnote
:::
:::

::: instructor
NOTEplain
:::
"""
ALWAYS_DROPPED = {"SECRETjinja", "SECRETcomment", "SECRETtex"}


def readable(name, data):
    """All that a curious student could get out of a file."""
    yield name + data.decode("utf-8", "replace")
    if name.endswith(".pdf"):
        yield from (page.extract_text() for page in PdfReader(io.BytesIO(data)).pages)
        for stream in re.findall(rb"stream\r?\n(x.*?)endstream", data, re.DOTALL):
            yield zlib.decompressobj().decompress(stream).decode("latin-1").replace("\0", "")
    if name.endswith(".ipynb"):
        for _, packed in PACKED.findall(data.decode()):
            yield zlib.decompress(base64.b64decode(packed)).decode()
        for picture in re.findall(rb";base64,([\w+/=]+)", data):
            yield base64.b64decode(picture).decode(errors="replace")
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            for member in archive.namelist():
                yield from readable(member, archive.read(member))


def secrets(project, edition):
    files = {name: data for name, data in project.output().items() if f"/{edition}/" in name}
    text = " ".join(part for name, data in files.items() for part in readable(name, data))
    return set(re.findall(r"(?:SECRET|NOTE|DRAFT)[a-z]+", text))


@pytest.fixture
def course(project):
    project.write("figures/secret/plots.py", (project.root / "figures/demo/plots.py").read_text())
    project.write("figures/secret/labels.toml", '[en]\nx = "SECRETlabel"\nslope = "SECRETslider"')
    project.write(
        "figures/secret/recipes/answer.py", "print(open('data/key.txt').read())  # SECRETcode"
    )
    project.write("content/data/key.txt", "SECREToutput")
    project.write("content/references.bib", "@book{hidden, title={SECRETwork}, year=2000}")
    project.write(
        "content/01-one/SECRETfile.svg",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>',
    )
    project.write("content/exams/bank/q/en.md", "---\ntitle: NOTEbank\n---\nNOTEbank")
    project.lesson(LESSON)
    project.lesson("DRAFTtext", folder="02-DRAFTname", front="title: DRAFTtitle\ndraft: true")
    return project


def test_no_secret_is_in_any_student_file(course):
    course.build(*FORMAT.choices)
    assert secrets(course, "site") == set()
    assert not [
        name for name in course.output() if name.startswith("build/site") and ".svg" in name
    ]
    planted = set(re.findall(r"(?:SECRET|NOTE)[a-z]+", LESSON)) - ALWAYS_DROPPED
    planted |= {"SECRETslider", "SECRETcode", "SECREToutput", "SECRETwork", "DRAFTtext"}
    assert planted <= secrets(course, "instructor")


def test_slides_and_notebooks_hold_secrets_in_the_instructor_edition_alone(course):
    course.write("figures/secret/recipes/answer.py", "print(len(open('data/key.txt').read()))")
    course.replace("content/01-one/SECRETfile.svg", "<svg ", '<svg id="SECRETpixels" ')
    course.build("slides", "notebook")
    assert secrets(course, "site") == set()
    # No file has the recipe's data in plain text: the notebook packs it.
    assert {"SECREToutput", "SECRETpixels", "NOTEplain"} <= secrets(course, "instructor")


def test_releasing_gives_solutions_but_no_note_and_can_be_undone(course):
    course.settings("released_solutions = ['one']")
    course.build(*FORMAT.choices)
    found = secrets(course, "site")
    assert "SECRETsolution" in found
    assert not any(secret.startswith(("NOTE", "DRAFT")) for secret in found)
    course.settings()
    course.build("pdf")
    assert secrets(course, "site") == set()


def test_search_gives_away_no_answer_to_a_nested_quiz(project):
    project.lesson("::: deeper\n::: quiz\nWhich?\n\n- [x] Right\n  > Why\n- [ ] b\n  > c\n:::\n:::")
    project.build()
    texts = project.output()["build/site/en/one/search.js"]
    assert b"Which?" in texts
    assert b"Right" not in texts
    assert b"Why" not in texts


def test_a_notebook_packs_no_file_named_in_a_comment_and_no_source(project):
    project.write("content/data/key.txt", "SECRETdata")
    project.write("figures/demo/recipes/a.py", 'print("#")  # Compare with "data/key.txt".')
    project.lesson('{{ recipe("demo.a") }}\n\n::: solution\nSECRETsolution\n:::')
    project.build("notebook")
    assert secrets(project, "site") == set()
    (project.root / "content/data/notes.txt").symlink_to("../01-one/en.md")
    project.write("figures/demo/recipes/a.py", 'open("data/notes.txt").close()')
    assert "which a notebook cannot carry" in project.problems("notebook")[0].message


def test_comments_outside_lessons_and_hidden_layers_stay_home(project):
    project.write("content/macros.tex", "% SECRETa\n\\newenvironment{e}{}{} % SECRETb\n")
    project.write(
        "content/glossary.toml",
        '[a]\nen = {term = "a <!-- SECRETc -->", definition = "b"} # SECRETd',
    )
    project.write(
        "content/01-one/a.svg",
        '<!-- SECRETe --><svg xmlns="http://www.w3.org/2000/svg" width="90" height="20">'
        '<style>/* SECRETf */</style><g style="display:none"><text>SECRETg</text></g>'
        '<g display="none"><rect id="used" width="9" height="9"/></g><use href="#used"/></svg>',
    )
    body = "$x$ ![A](a.svg)\n\n::: solution\n$\\newcommand{\\key}{SECRETh}\\key$\n:::"
    project.lesson(body, front="title: One <!-- SECRETi -->\nsummary: A <!-- SECRETj -->")
    project.build(*FORMAT.choices)
    assert secrets(project, "site") == set()
    assert any(b'id="used"' in data for name, data in project.output().items() if ".svg" in name)


def test_a_comment_in_plain_text_is_refused(project):
    project.replace("figures/demo/labels.toml", '"Area"', '"Area <!-- a -->"')
    project.settings('notice = "{# b #}"')
    project.lesson('{{ plot("demo.line", run("demo.line"), alt="A line.") }}')
    messages = {problem.message for problem in project.problems()}
    assert messages == {f"the comment in '{key}' would be shown" for key in ("x", "notice")}


@pytest.mark.parametrize(
    "code",
    [
        "import pathlib\nprint([p.stat().st_size for p in pathlib.Path('data').glob('*')])",
        "import subprocess, sys\nsubprocess.run([sys.executable, '-S', '-c', ''])",
        "import sqlite3\nsqlite3.connect(':memory:').close()",
    ],
)
def test_a_notebook_packs_no_file_that_its_code_only_might_have_read(project, code):
    project.write("content/data/key.txt", "SECRETdata")
    project.write("figures/demo/recipes/a.py", code)
    project.lesson('{{ recipe("demo.a") }}')
    project.build("notebook")
    assert secrets(project, "site") == set()
