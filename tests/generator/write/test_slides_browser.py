"""A deck in a real browser, opened from disk."""

import re
import subprocess
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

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

## Written

::: slide {title="Steps"}
::: column
Ready

::: incremental
- Steady
- Set
:::
:::

::: column
Beside
:::

. . .

Go

::: notes
Count slowly.
:::
:::

::: key {.slide}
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
    assert [after(deck, key) for key in keys] == [1, 2, 1, 5, 5, 4, 1]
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


def test_links_and_no_notes_for_students(deck, built):
    expect(deck.get_by_role("link", name="PDF")).to_have_attribute("href", "slides.pdf")
    assert "Take a vote" not in deck.content()
    assert not (built / "site/en/one/presenter.html").exists()
    deck.get_by_role("link", name="Lesson").click()
    deck.get_by_role("link", name="Slides").click()
    assert at(deck) == 1


def test_steps_appear_one_by_one_and_outlast_a_reload(deck):
    def seen():
        return deck.locator(".current .content").inner_text().split()

    deck.evaluate("location.hash = '#4'")
    expect(deck.get_by_text("Ready")).to_be_visible()
    states = [seen()]
    for _ in range(3):
        assert after(deck, "Space") == 4
        states.append(seen())
    assert [" ".join(one) for one in states] == [
        "Ready Beside",
        "Ready Steady Beside",
        "Ready Steady Set Beside",
        "Ready Steady Set Beside Go",
    ]
    assert [after(deck, "Space"), after(deck, "ArrowLeft", "ArrowLeft")] == [5, 4]
    deck.reload()
    assert seen() == states[2]


def test_a_faded_toolbar_takes_no_tap_and_fades_again_after_one(deck):
    tools = deck.locator(".tools")
    box = deck.get_by_role("link", name="Lesson").bounding_box()
    expect(tools).to_have_css("opacity", "0")
    deck.touchscreen.tap(box["x"] + 10, box["y"] + 10)
    expect(tools).to_have_css("opacity", "1")
    assert (deck.url.endswith("slides.html#1"), at(deck)) == (True, 1)
    deck.get_by_role("button", name="Next").tap()
    assert at(deck) == 2
    expect(tools).to_have_css("opacity", "0")


def test_a_slider_suits_a_finger_on_a_phone_in_landscape(deck):
    deck.set_viewport_size({"width": 740, "height": 320})
    after(deck, "Space")
    deck.reload()
    slider, panel = (deck.locator(s).bounding_box() for s in ("input", ".explorer-controls"))
    assert slider["height"] >= 24
    assert panel["x"] <= slider["x"] < slider["x"] + slider["width"] <= panel["x"] + panel["width"]


@pytest.fixture(params=["disk", "server"])
def folder(request, built):
    """The address of the instructor's copy of the lesson."""
    if request.param == "disk":
        yield (built / "instructor/en/one").as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=built / "instructor")
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/en/one"
        server.shutdown()


@pytest.fixture
def window(browser):
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 720}) as context:
        context.on("weberror", faults.append)
        yield context.new_page()
    assert faults == []


def opened(window, act):
    with window.expect_popup() as popup:
        act()
    for one in (popup.value, window):
        expect(one.locator("body")).to_contain_class("linked")
    return popup.value


def is_at(window, number):
    expect(window.locator("main .current")).to_have_id(str(number))


def test_the_two_windows_keep_in_step_and_only_one_has_notes(window, folder):
    window.goto(f"{folder}/slides.html#2")
    presenter = opened(window, lambda: window.keyboard.press("n"))
    is_at(presenter, 2)
    notes = presenter.locator(".notes.current")
    expect(notes).to_be_hidden()
    presenter.keyboard.press("n")
    expect(notes.get_by_text("Take a vote.")).to_be_visible()
    expect(presenter.locator(".upcoming")).to_contain_text("Is")
    presenter.locator("main input").press("ArrowRight")
    expect(window.locator("output")).to_have_text("3.0")

    notes.click()
    presenter.keyboard.press("ArrowRight")
    is_at(window, 3)
    expect(presenter.locator(".upcoming").get_by_text("Because so.")).to_be_visible()
    expect(window.get_by_text("Because so.")).to_be_hidden()
    window.keyboard.press("Space")
    expect(presenter.locator("main").get_by_text("Because so.")).to_be_visible()

    window.reload()
    expect(window.locator("body")).to_contain_class("linked")
    window.keyboard.press("Space")
    expect(notes.get_by_text("Count slowly.")).to_be_visible()
    presenter.reload()
    expect(presenter.locator("body")).to_contain_class("linked")
    expect(notes.get_by_text("Count slowly.")).to_be_visible()
    presenter.keyboard.press("Home")
    is_at(window, 1)
    expect(presenter.get_by_role("timer")).not_to_have_text("0:00")
    assert not re.search("Take a vote|Count slowly", window.content())


def test_the_presenter_can_open_the_class_window_again(window, folder):
    window.goto(f"{folder}/presenter.html#3")
    for number in (3, 5):
        audience = opened(window, window.get_by_role("link", name="Class’s window").click)
        is_at(audience, number)
        audience.keyboard.press("End")
        is_at(window, 5)
        audience.close()
        expect(window.locator("body")).not_to_contain_class("linked")


def faults_of(page):
    report = page.evaluate("axe.run({preload: false})")
    return [(fault["id"], fault["nodes"][0]["html"]) for fault in report["violations"]]


def test_the_presenter_window_is_accessible(window, built, need):
    window.goto((built / "instructor/en/one/presenter.html").as_uri())
    window.add_script_tag(path=need("axe-core") / "axe.min.js")
    for key in ("Home", "n", "Space", "Space", "End"):
        window.keyboard.press(key)
        assert faults_of(window) == []


def test_every_slide_is_accessible(deck, need):
    # The tools fade when the pointer rests, and have no contrast on the way.
    deck.add_style_tag(content=".tools { opacity: 1 !important; transition: none !important }")
    deck.add_script_tag(path=need("axe-core") / "axe.min.js")
    for _ in range(9):
        assert faults_of(deck) == []
        after(deck, "Space")


def test_the_pdf_is_accessible(built, need):
    command = [need("verapdf"), "--flavour", "ua1", built / "site/en/one/slides.pdf"]
    assert 'isCompliant="true"' in subprocess.run(command, capture_output=True, text=True).stdout
