"""Every address that a course names is published and works, or is refused at its line."""

import io
import random
import re
import unicodedata
from urllib.parse import unquote

import pytest
from PIL import Image
from pypdf import PdfReader

from polycop.diagnostics import Place, suggest
from polycop.document.nodes import RawBlock
from polycop.document.tree import file_of
from polycop.read.link.markup import with_addresses
from tests.generator.reading import fault, tree

FOLDER = "content/01-one/"


def png(colour="red"):
    Image.new("RGB", (40, 20), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def fetched(project, address, page="en/one"):
    return (project.root / "build/site" / page / unquote(address)).read_bytes()


@pytest.mark.parametrize(
    "html",
    [
        '<img src="é f.png" alt="A">',
        "Inline <IMG ALT=A SRC='%C3%A9%20f.png?raw=true'> picture.",
        '<img alt="A" srcset="%C3%A9%20f.png 2x">',
        '<div>\n<a href="é f.png">A</a>\n</div>',
        '<video poster="é f.png"></video>',
        '<video><source src="é f.png"></video>',
        '<audio src="é f.png"/>',
        '<iframe src="é f.png"></iframe>',
        '<object data="é f.png"></object>',
        '<link rel="icon" href="é f.png">',
        "<div style=\"background: url('é f.png')\">A</div>",
        '<style>\np { background: url("é f.png") }\n</style>',
    ],
)
def test_a_file_of_raw_html_is_resolved(project, html):
    project.write(FOLDER + unicodedata.normalize("NFD", "é f.png"), png())
    files = {file.path for file in map(file_of, tree(project, html).walk()) if file}
    assert files == {FOLDER + "é f.png"}


def test_raw_html_works_in_every_format(project):
    project.settings('url = "https://example.org/c"')
    for name, data in {"a.png": png(), "talk.mp4": b"FILM", "d.csv": b"x,y"}.items():
        project.write(FOLDER + name, data)
    project.lesson(
        """
        <p align="center"><img src="a.png" alt="Red" width="300"></p>

        <a name="spot"></a>See <a href="d.csv">the data</a>, [here](#spot) and
        <a href="../02-two/en.md#sec-b">there</a>, or <a href="../index.html">home</a>.

        <video src="talk.mp4" controls>Your browser is too old.</video>

        <iframe src="https://example.org/v?a=1&amp;b=2" title="A talk"></iframe>

        <input type="checkbox" checked> Done <select><option>One<option>Two</select>
        """.replace("<option>Two", "</option><option>Two</option>")
    )
    project.lesson("## B {#sec-b}\n\n<a id=spot></a>Text.", folder="02-two")
    project.build("html", "pdf", "book", "notebook")
    page = project.page()
    assert fetched(project, re.search(r'<img src="([^"]+)" alt="Red"', page)[1]) == png()
    assert fetched(project, re.search(r'<video src="([^"]+)"', page)[1]) == b"FILM"
    assert fetched(project, re.search(r'href="([^"]+)">the data', page)[1]) == b"x,y"
    assert 'href="../two/index.html#sec-b">there' in page
    assert 'href="../index.html">home' in page
    for path in ("en/one.pdf", "en/course.pdf"):
        text = project.pdf_text(path)
        assert "talk.mp4 https://example.org/c/en/one/" in text
        assert "A talk https://example.org/v?a=1&b=2" in text
        assert "[One / Two]" in text
        assert "too old" not in text
        assert any(sheet.images for sheet in PdfReader(project.root / "build/site" / path).pages)
    notebook = (project.root / "build/site/en/one.ipynb").read_text("utf-8")
    assert "data:image/png;base64" in notebook
    assert "talk.mp4" in notebook
    assert "<iframe" not in notebook


@pytest.mark.parametrize(
    "path",
    [
        *(FOLDER + name for name in ("NOTES.MD", "en.md~", "en.md.bak", "Shared.Jinja", ".env")),
        "content/EXAMS/final.toml",
        "figures/demo/experiments.py",
        "figures/demo/recipes/answer.py",
        "Build/instructor/en/one.pdf",
    ],
)
def test_sources_are_published_by_no_route(project, path):
    project.write(path, "SECRET")
    (project.root / FOLDER).mkdir(parents=True, exist_ok=True)
    (project.root / FOLDER / "alias.png").symlink_to(project.root / path)
    for address in (f"../../{path}", "alias.png"):
        for route in ("[a]({})", "![a]({})", '<iframe src="{}"></iframe>', '<a href="{}">a</a>'):
            assert "cannot be published" in fault(project, route.format(address))


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ('<div>\n\n<div>\n<img src="no.png" alt="A">\n</div>', "7: cannot read"),
        ('<img src="https://example.org/a.png" alt="A">', "is not in the course"),
        ('<a href="#nowhere">a</a>', "nothing has the id 'nowhere'"),
        ('<img src="" alt="A">', "names no file"),
        ('<a href="http://a℀b/">a</a>', "is not an address"),
        ("[a](www.example.org)", "write https://www.example.org"),
        ("[a](C:/Users/me/a.pdf)", "students do not have your disk"),
        ("[a](../glossary/)", "no such file"),
        ("[a](#in)\n\n::: solution\n<a id=in></a>Yes.\n:::", "inside a private solution"),
    ],
)
def test_dead_addresses_are_refused(project, body, said):
    assert said in fault(project, body)


def test_a_framed_page_must_hold_all_that_it_needs(project):
    project.write(FOLDER + "demo.html", '<script src="demo.js"></script>')
    project.lesson('<iframe src="demo.html"></iframe>')
    assert "needs demo.js" in project.problems()[0].message


def test_the_glossary_titles_and_notice_are_linked(project):
    project.settings('notice = "Under [CC BY](https://example.org/by)."')
    project.write("content/a.png", png())
    project.write("content/references.bib", "@book{k, author={Ann Lee}, title={T}, year=2001}")
    definition = "See [it](term:b), @sec-a, @k, @property and ![Red](a.png)."
    project.write(
        "content/glossary.toml",
        f'[a]\nen = {{ term = "A", definition = "{definition}" }}\n'
        '[b]\nen = { term = "B", definition = "Plain." }',
    )
    front = "title: On $\\own$\nsummary: About [B](term:b) and @sec-a"
    project.lesson("$\\newcommand{\\own}{x}$\n\n## A {#sec-a}", front=front)
    project.build("html", "book")
    glossary = project.page("glossary")
    for expected in ('#term-b">it', 'href="../one/index.html#sec-a"', 'id="ref-k"', "@property"):
        assert expected in glossary
    assert fetched(project, re.search(r'<img src="([^"]+)"', glossary)[1], "en/glossary") == png()
    assert 'href="../glossary/index.html#term-b">B' in project.page()
    assert '<a href="https://example.org/by">CC BY</a>' in project.page()
    assert "CC BY (https://example.org/by)" in project.pdf_text("en/course.pdf")
    project.replace("content/glossary.toml", "Plain.", "[Gone](term:gone)")
    assert project.problems()[0].place == Place("content/glossary.toml", 3)


def test_a_page_depends_only_on_the_lessons_that_it_refers_to(project):
    project.lesson("See @sec-b.")
    project.lesson("## B {#sec-b}", folder="02-two")
    project.lesson("Text.", folder="03-three")
    project.build()
    assert 'href="../one/index.html" aria-current=page' in project.page()
    assert project.page().count("aria-current=page") == 1
    project.lesson("Other text.", folder="03-three")
    assert {target.lesson for target in project.build().made} == {"three"}
    project.lesson("## B again {#sec-b}", folder="03-three")
    assert "several lessons" in project.problems()[0].message


def test_html_without_addresses_is_spelled_as_it_came():
    pieces = ["<div>", "</div >", "<p class='a>b'>", "&amp;", "&", "<", ">", "\n", "é", "<br/>"]
    pieces += ["<style>", "</style>", "<script>", "</script>", "</>", "<?x?>", "<b", "&#", '"']
    draw = random.Random(1)
    for _ in range(2000):
        text = "".join(draw.choices(pieces, k=draw.randint(1, 8)))
        (node,) = with_addresses([RawBlock(Place("a"), text=text)], [])
        assert "".join(child.text for child in node.children) == text


def test_a_raw_picture_can_be_a_figure_and_fill_a_slide(project):
    project.write(FOLDER + "a.png", png())
    image = '<img src="a.png" alt="Red" width="3000">'
    caption = "Prix moy. Paris et Lyon, par semestre. Seconde phrase."
    project.lesson(f"::: figure\n{image}\n\n{caption}\n:::\n\n::: key\n{image}\n:::")
    project.build("slides")
    deck = fetched(project, "slides.html").decode()
    assert len(re.findall(r'class="picture"[^>]*><img src="a-\w+\.png"', deck)) == 2
    assert caption in deck


def test_a_hint_is_found_among_many_names():
    names = [f"sec-part{number}" for number in range(3000)] + ["fig-residuals"]
    for typed in ("fig-residual", "gig-residuals"):
        assert suggest(typed, names) == "did you mean 'fig-residuals'?"
