"""A deck in a real browser, opened from disk."""

import subprocess

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from tests.project import Project

LESSON = r"""
## Sliding

::: figure
{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": steps(0, 4)},
        readouts={"slope": "0.0"}) }}

A line.
:::

::: instructor
Take a vote.
:::

::: quiz
Is $1 < 2$?

- [x] Yes
  > Because so.
- [ ] No
  > Because not.
:::

::: key
Tall.
:::
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("slides"))
    project.lesson(LESSON)
    with project.pool:
        project.build("html", "slides")
    return project.root / "build"


@pytest.fixture
def deck(browser, built):
    faults = []
    with browser.new_context(has_touch=True, viewport={"width": 1280, "height": 720}) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("requestfailed", faults.append)
        page.on("request", lambda r: r.url.startswith(("file:", "data:")) or faults.append(r))
        page.goto((built / "site/en/one/slides.html").as_uri())
        yield page
    assert faults == []


def at(page):
    number = page.locator(".slide:visible").get_attribute("id")
    assert page.evaluate("location.hash") == f"#{number}"
    return int(number)


def after(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return at(page)


def test_keys_and_the_address_turn_the_pages(deck):
    keys = ["ArrowLeft", "Space", "Shift+Space", "End", "ArrowRight", "PageUp", "Home"]
    assert [after(deck, key) for key in keys] == [1, 2, 1, 4, 4, 3, 1]
    deck.evaluate("location.hash = '#2'")
    deck.reload()
    assert at(deck) == 2
    deck.keyboard.press("f")
    deck.wait_for_function("document.fullscreenElement")


def test_an_answer_waits_for_a_key(deck, built):
    assert after(deck, "Space", "Space") == 3
    expect(deck.get_by_text("Because so.")).to_be_hidden()
    assert after(deck, "Space") == 3
    expect(deck.get_by_text("Because so.")).to_be_visible()
    sheets = PdfReader(built / "site/en/one/slides.pdf").pages
    assert ["Because" in sheet.extract_text() for sheet in sheets[2:4]] == [False, True]


def test_arrows_move_a_focused_slider_and_not_the_deck(deck):
    after(deck, "Space")
    deck.get_by_role("slider").focus()
    assert after(deck, "ArrowRight") == 2
    expect(deck.locator("output")).to_have_text("3.0")
    assert after(deck, "PageDown") == 3
    assert after(deck, "ArrowLeft") == 2


def test_taps_and_swipes(deck):
    deck.touchscreen.tap(1000, 130)
    assert at(deck) == 2
    deck.get_by_role("slider").tap()
    assert at(deck) == 2
    screen = deck.context.new_cdp_session(deck)
    for kind, points in (("Start", [700]), ("Move", [600]), ("Move", [300]), ("End", [])):
        touches = [{"x": x, "y": 130} for x in points]
        screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
    expect(deck.locator('[id="3"]')).to_be_visible()


@pytest.mark.parametrize(("width", "height"), [(360, 740), (2560, 1080)])
def test_it_scales_to_the_window(deck, width, height):
    deck.set_viewport_size({"width": width, "height": height})
    deck.reload()
    box = deck.locator(".current").bounding_box()
    assert box["width"] == pytest.approx(min(width, height * 16 / 9), abs=1)
    assert box["y"] == pytest.approx((height - box["height"]) / 2, abs=1)


def test_html_that_the_build_cannot_measure_is_shrunk(deck):
    deck.evaluate("document.querySelector('.key').style.height = '16em'")
    after(deck, "End")
    deck.wait_for_function("document.querySelector('.current .block').offsetHeight < 570")


def test_links_and_notes(deck, built):
    expect(deck.get_by_role("link", name="PDF")).to_have_attribute("href", "slides.pdf")
    assert "Take a vote" not in deck.content()
    deck.get_by_role("link", name="Lesson").click()
    deck.get_by_role("link", name="Slides").click()
    assert at(deck) == 1
    deck.goto((built / "instructor/en/one/slides.html").as_uri() + "#2")
    expect(deck.locator(".notes:visible")).to_have_count(0)
    after(deck, "n")
    expect(deck.locator(".notes:visible")).to_contain_text("Take a vote.")


def test_every_slide_is_accessible(deck, need):
    # The tools fade when the pointer rests, and have no contrast on the way.
    deck.add_style_tag(content=".tools { opacity: 1 !important; transition: none !important }")
    deck.add_script_tag(path=need("axe-core") / "axe.min.js")
    for _ in range(5):
        report = deck.evaluate("axe.run({runOnly: ['wcag2a', 'wcag2aa'], preload: false})")
        faults = report["violations"]
        assert [(fault["id"], fault["nodes"][0]["html"]) for fault in faults] == []
        after(deck, "Space")


def test_the_pdf_is_accessible(built, need):
    command = [need("verapdf"), "--flavour", "ua1", built / "site/en/one/slides.pdf"]
    assert 'isCompliant="true"' in subprocess.run(command, capture_output=True, text=True).stdout
