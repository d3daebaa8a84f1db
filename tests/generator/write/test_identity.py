"""`logo` and `accent` reach every format, and text stays legible whatever the accent."""

import io
import random
import re
import subprocess

import pytest
from PIL import Image
from pypdf import PdfReader

from polycop.cache.dependencies import Fingerprints
from polycop.cache.reader import Reader
from polycop.write.accent import contrast, rgb
from polycop.write.colours import colour, colour_sheet
from tests.generator.write.test_colours import BLUE, LESSON, RED, fills, link_colour

FORMATS = ("html", "pdf", "book", "slides")
SVG = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 3"><path d="M0 0h9v3z"/></svg>'
#: Each colour of text, with the backgrounds that it is set on.
PAIRS = {
    "accent": "paper surface accent-wash warm-wash good-wash",
    "ink": "accent-wash",
    "muted": "accent-wash",
}
PRINTED_PAIRS = {
    "accent": "print-key-wash print-theorem-wash print-surface slide-key-wash slide-good-wash",
    **dict.fromkeys(
        ("paper", "slide-cover-muted", "slide-cover-lead", "slide-cover-warm"), "slide-cover"
    ),
}


def png(size):
    Image.new("RGB", size, "green").save(data := io.BytesIO(), "png")
    return data.getvalue()


def test_contrast_agrees_with_published_ratios():
    assert contrast(rgb("#000"), rgb("#fff")) == pytest.approx(21)
    assert contrast(rgb("#767676"), rgb("#fff")) == pytest.approx(4.54, abs=0.005)
    assert contrast(rgb("#00f"), rgb("#fff")) == pytest.approx(8.59, abs=0.005)


def test_text_is_legible_with_any_accent(tmp_path):
    reader, generator = Reader(Fingerprints(tmp_path)), random.Random(0)
    accents = ["#000000", "#ffffff", "#ffd100", "#0000ff", "#808080"]
    for accent in accents + [f"#{generator.randrange(1 << 24):06x}" for _ in range(150)]:
        sheet = colour_sheet(reader, accent)
        for pairs, dark in ((PAIRS, False), (PAIRS, True), (PRINTED_PAIRS, False)):
            for text, backgrounds in pairs.items():
                for background in backgrounds.split():
                    pair = (rgb(colour(sheet, name, dark)) for name in (text, background))
                    assert contrast(*pair) >= 4.5, (accent, text, background, dark)


@pytest.mark.parametrize("typed", ["#8A1C3B", "8a1c3b", " rgb(138, 28, 59)"])
def test_a_legible_accent_is_kept_as_it_is(project, typed):
    project.settings(f'accent = "{typed}"')
    assert project.session().course.settings.accent == "#8a1c3b"


def test_the_logo_and_the_accent_reach_every_format(project, browser):
    project.lesson(LESSON)
    project.build(*FORMATS)
    project.settings('accent = "#8a1c3b"\nlogo = "logo.png"')
    project.write("content/logo.png", png((90, 30)))
    project.build(*FORMATS)
    site = project.root / "build/site"
    for path in ("en/one.pdf", "en/course.pdf", "en/one/slides.pdf"):
        assert fills(project, path) & {BLUE, RED} == {RED}
        assert [one.image.size for one in PdfReader(site / path).pages[0].images] == [(90, 30)]
    assert link_colour(browser, project) == link_colour(browser, project, "slides.html") == RED
    [logo] = site.rglob("logo*")
    for path in ("index.html", "en/index.html", "en/one/index.html", "en/one/slides.html"):
        [address] = re.findall(r'class="logo" src="([^"]+)"', (site / path).read_text("utf-8"))
        assert ((site / path).parent / address).resolve() == logo


def test_an_exam_paper_has_the_logo(project):
    project.settings('logo = "logo.png"')
    project.write("logo.png", png((90, 30)))
    project.lesson("::: exercise {#ex-a}\nWhy?\n\n::: solution\nSo.\n:::\n:::")
    project.write(
        "content/exams/test.toml",
        'format = 1\ntitle = "Test"\n[[questions]]\nuse = "one/ex-a"\npoints = 1\n',
    )
    done = project.run("exam", "content/exams/test.toml", "--variants", "1")
    assert done.returncode == 0, done.stderr
    papers = [*(project.root / "build").rglob("papers.pdf")]
    assert [len(PdfReader(path).pages[0].images) for path in papers] == [1]


def test_each_language_can_have_its_logo_and_a_changed_one_is_noticed(project, need):
    project.settings('logo = { en = "a.svg", fr = "b.png" }', languages=("en", "fr"))
    project.write("content/a.svg", SVG)
    project.lesson("Text.")
    for size in ((40, 40), (4000, 100)):
        project.write("content/b.png", png(size))
        project.build("html", "pdf")
        [image] = PdfReader(project.root / "build/site/fr/one.pdf").pages[0].images
        assert image.image.size == size
    assert sorted(path.suffix for path in project.root.glob("build/site/assets/logo*")) == [
        ".png",
        ".svg",
    ]
    handout = project.root / "build/site/en/one.pdf"
    subprocess.run([need("verapdf"), "--flavour", "ua1", handout], check=True, capture_output=True)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ('accent = "burgundy"', "is not a colour"),
        ('accent = "#8a1c3b; } body { display: none"', "is not a colour"),
        ('logo = "logo.svg"', "there is no such file"),
        ('logo = "../../logo.svg"', "outside the course"),
        ('logo = "01-one/en.md"', "cannot be published"),
    ],
)
def test_a_faulty_setting_is_reported_at_its_line(project, setting, cause):
    project.settings(setting)
    project.lesson("Text.")
    [problem] = project.problems()
    assert cause in problem.message
    assert (problem.place.path, problem.place.line) == ("content/course.toml", 3)
