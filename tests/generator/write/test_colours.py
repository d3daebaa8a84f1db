"""One stylesheet holds the colours of every output, and a course's own rules win over it."""

import re

import pytest
from pypdf import PdfReader

from polycop.resources import THEME

BLUE, RED = (0x1F, 0x5F, 0x99), (0x8A, 0x1C, 0x3B)
COLOURS = (THEME / "styles/colours.css").read_text("utf-8")
LESSON = "## Title\n\n::: key\nA [link](https://example.org).\n:::"


def fills(project, path):
    pages = PdfReader(project.root / "build/site" / path).pages
    operations = (one for page in pages for one in page.get_contents().operations)
    return {tuple(round(255 * x) for x in values) for values, name in operations if name == b"rg"}


def link_colour(browser, project, name="index.html", **options):
    with browser.new_context(**options) as context:
        page = context.new_page()
        page.goto((project.root / "build/site/en/one" / name).as_uri())
        value = page.locator(".key a").evaluate("link => getComputedStyle(link).color")
    return tuple(map(int, re.findall(r"\d+", value)))


def test_the_accent_is_written_once():
    texts = [path.read_text("utf-8") for path in THEME.rglob("*") if path.is_file()]
    assert "".join(texts).count("1f5f99") == 1


def test_one_edit_recolours_every_format(project, browser):
    formats = ("html", "pdf", "book", "slides")
    project.lesson(LESSON)
    project.build(*formats)
    project.write("templates/styles/colours.css", COLOURS.replace("#1f5f99", "#8a1c3b"))
    project.build(*formats)
    site = project.root / "build/site"
    pdfs = [path.relative_to(site) for path in site.rglob("*.pdf")]
    assert len(pdfs) == 3
    for path in pdfs:
        assert fills(project, path) & {BLUE, RED} == {RED}
    assert link_colour(browser, project) == link_colour(browser, project, "slides.html") == RED
    assert "--accent: #8a1c3b;" in (site / "404.html").read_text("utf-8")
    assert "%238a1c3b" in project.page()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_custom_css_recolours_the_site(project, browser, scheme):
    project.lesson(LESSON)
    project.write("templates/styles/custom.css", ":root { --accent: #8a1c3b; }")
    project.build("html")
    assert link_colour(browser, project, color_scheme=scheme) == RED


def test_a_copy_of_site_css_keeps_its_import_and_its_colours(project, browser):
    project.lesson(LESSON)
    project.write("templates/assets/mine.css", ":root { --mine: #8a1c3b }")
    project.write(
        "templates/styles/site.css", '@import "mine.css"; :root { --accent: var(--mine) }'
    )
    project.write("templates/styles/text.css", "a { color: var(--accent) }")
    project.build("html")
    assert link_colour(browser, project) == RED


def test_a_copy_of_print_css_may_set_a_colour(project):
    project.lesson(LESSON)
    rules = (THEME / "styles/print.css").read_text("utf-8")
    project.write("templates/styles/print.css", ":root { --accent: #8a1c3b }\n" + rules)
    project.build("pdf")
    [path] = (project.root / "build/site").rglob("*.pdf")
    assert fills(project, path) & {BLUE, RED} == {RED}


def test_a_mistake_in_print_css_keeps_its_line_number(project):
    project.lesson(LESSON)
    project.write("templates/styles/print.css", "\n\np { colour: red }")
    assert " 3:" in project.problems("pdf")[0].message
