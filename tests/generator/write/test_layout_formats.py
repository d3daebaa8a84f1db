"""Pictures and layout in every format. The lesson is the manual's own examples."""

import json
import re
import subprocess

import pytest
from playwright.sync_api import expect

from tests.generator.engines.test_pdf_figures import curves, saved
from tests.generator.engines.weasyprint.test_print_pdf import printed
from tests.project import Project
from tests.test_manual import examples

MORE = r"""
See @thm-tabbed. [Words]{color=yellow} in colour.

::: tabs
::: tab {title="First"}
Shown at once.
:::
::: tab {title="Second"}
::: theorem {#thm-tabbed}
Shown on request.
:::
:::
::: tab {title="HIDDEN title"}
::: instructor
HIDDEN in a tab.
:::
:::
:::

::: columns
::: column
::: solution
![HIDDEN in a column.](private.pdf){#fig-private}
:::
:::
:::

::: exercise {#ex-parts}
What does @fig-after show?

<table><tr><th colspan="2">Merged $x$</th></tr><tr><td>one</td><td>two</td></tr></table>

::: columns
Left words.

Right words.
:::

::: solution
A round cloud.
:::
:::
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("layout") / "course")
    body = "\n".join(examples("layout.md", "markdown")) + MORE
    project.lesson(body)
    drawing = saved(curves)
    for name in re.findall(r"\((\w+\.(?:pdf|mp4))\)", body):
        project.write(f"content/01-one/{name}", drawing)
    project.write(
        "content/exams/e.toml",
        'format = 1\ntitle = "E"\nquestions = [{ use = "one/ex-parts", points = 1 }]',
    )
    with project.pool:
        project.build("html", "pdf", "book", "slides", "notebook")
        yield project


@pytest.fixture
def visit(course, browser):
    def opened(**options):
        page = context(**options).new_page()
        page.route("http*://**", lambda route: (outside.append(route.request.url), route.abort()))
        page.goto((course.root / "build/site/en/one/index.html").as_uri())
        return page

    def context(**options):
        contexts.append(browser.new_context(**options))
        return contexts[-1]

    contexts, outside = [], []
    opened.outside = outside
    yield opened
    for one in contexts:
        one.close()


def test_nothing_private_is_published(course):
    files = {name: data for name, data in course.output().items() if name.startswith("build/site")}
    assert not [name for name, data in files.items() if b"HIDDEN" in data or "private" in name]
    assert "HIDDEN" not in course.pdf_text("en/one.pdf")
    assert "HIDDEN in a tab" in course.pdf_text("en/one.pdf", "instructor")


def test_paper_shows_every_tab_and_the_address_of_a_video(course):
    for path in ("en/one.pdf", "en/course.pdf"):
        text = course.pdf_text(path)
        assert "First Shown at once. Second Theorem 1.1 Shown on request." in text
        assert "(b) After" in text
        assert "https://youtu.be/" in text


def test_the_pdfs_are_accessible(course, need):
    files = sorted((course.root / "build/site").rglob("*.pdf"))
    command = [need("verapdf"), "--flavour", "ua1", "--format", "text", "--verbose", *files]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    assert report.count("PASS") == len(files) == 3, report


def test_the_notebook_has_sizes_letters_and_merged_cells(course):
    cells = json.loads((course.root / "build/site/en/one.ipynb").read_bytes())["cells"]
    text = "".join(line for cell in cells for line in cell["source"])
    for part in (
        'width="45%"',
        "**(b)** After",
        '<th colspan="2"',
        "\n\nMerged $x$\n\n",
        "**Second**",
    ):
        assert part in text


def test_an_exam_brings_the_whole_figure_of_a_part(course):
    done = course.run("exam", "content/exams/e.toml", "--variants", 1, "--seed", 1)
    assert done.returncode == 0, done.stderr
    folder = course.root / "build/exams/e/en"
    assert re.search(r"\(a\) Before.*\(b\) After", course.pdf_text("e/en/papers.pdf", "exams"))
    moodle = (folder / "moodle.xml").read_text("utf-8")
    assert all(part in moodle for part in ('colspan="2"', "display:flex", "file-2.svg", "(b)"))


def test_tabs_work_by_keyboard_with_no_script(visit):
    page = visit(java_script_enabled=False)
    first, second = (page.get_by_text(f"Shown {when}.") for when in ("at once", "on request"))
    expect(second).to_be_hidden()
    page.get_by_text("First", exact=True).focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(second).to_be_visible()
    expect(first).to_be_hidden()
    page.emulate_media(media="print")
    assert first.bounding_box()["y"] < second.bounding_box()["y"]


def test_a_link_opens_its_tab(visit):
    page = visit()
    page.get_by_role("link", name="Theorem").click()
    expect(page.get_by_text("Shown on request.")).to_be_visible()


def test_a_video_asks_nothing_of_its_site_until_it_is_clicked(visit):
    page = visit()
    cover = page.frame_locator("iframe").get_by_role("link")
    cover.scroll_into_view_if_needed()
    assert visit.outside == []
    assert cover.get_attribute("href").startswith("https://www.youtube-nocookie.com/embed/")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_the_page_fits_and_is_accessible(visit, need, scheme, width):
    page = visit(color_scheme=scheme, viewport={"width": width, "height": 800})
    left, right = (page.get_by_text(f"{side} words.").bounding_box() for side in ("Left", "Right"))
    assert (left["y"] == right["y"]) == (width > 360)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.evaluate((need("axe-core") / "axe.min.js").read_text("utf-8"))
    options = {"runOnly": ["wcag2a", "wcag2aa", "wcag21aa", "wcag22aa"], "iframes": False}
    violations = page.evaluate("(options) => axe.run(options)", options)["violations"]
    assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == []


def test_a_table_too_wide_for_the_page_is_cut_and_loses_nothing(project):
    names = [f"heading{n}" for n in range(40)]
    project.lesson(f"| key | {' | '.join(names)} |\n{'|--' * 41}|\n| row {'| 1 ' * 40}|")
    project.build("pdf")
    words = project.pdf_text("en/one.pdf").split()
    assert [word for word in words if word.startswith("heading")] == names
    assert words.count("key") == words.count("row") > 1


def test_pictures_shrink_to_fit_their_table():
    svg = b'<svg xmlns="http://www.w3.org/2000/svg" width="500" height="50"/>'
    cell = '<td><img alt="A" src="a.svg" width="500">'
    assert printed(f"<table><tr>{cell * 3}</table>", files={"a.svg": svg}).startswith(b"%PDF")


def test_columns_too_narrow_for_a_formula_are_stacked_on_paper(project):
    project.lesson(f"::: {{layout-ncol=4}}\n$$ {'a + ' * 20} b $$\n\nBeside.\n:::")
    project.build("pdf")
    assert "Beside." in project.pdf_text("en/one.pdf")


def test_signs_are_printed_and_other_scripts_are_spelled_out(project):
    project.lesson("Done ✅ → ★.\n\n```\n└── a ✓ 🙂\n```\n\n## A 中\n\n文")
    project.build("pdf")
    text = project.pdf_text("en/one.pdf")
    assert all(sign in text for sign in (*"✅→★└─✓🙂", "[U+4E2D]", "[U+6587]"))
    warning, *_ = project.warnings
    assert warning.place.line == 10
    assert "no '中'" in warning.message


def test_columns_too_long_for_a_slide_are_stacked_and_lose_nothing(project):
    left, right = ("".join(f"{side}{n}.\n\n" for n in range(20)) for side in "LR")
    project.lesson(f"::: columns {{.slide}}\n::: column\n{left}:::\n::: column\n{right}:::\n:::")
    project.build("slides")
    deck = (project.root / "build/site/en/one/slides.html").read_text("utf-8")
    assert re.findall(r"<p>([LR]\d+\.)", deck) == (left + right).split()
    assert 'class="column' not in deck
