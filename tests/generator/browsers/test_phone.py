"""The site on a screen of 360 pixels, by touch and by keyboard."""

import math
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from polycop.engines.matplotlib.display_list import EM

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DARK_PAPER, WHITE = "rgb(21, 25, 30)", "rgb(255, 255, 255)"


@pytest.fixture
def page(browser, served):
    with browser.new_context(base_url=served, **PHONE) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.goto("en/one/")
        yield page
    assert faults == []


def drawn(stage):
    stage.scroll_into_view_if_needed()
    expect(stage.locator("svg")).to_be_visible()
    return stage.locator("svg").evaluate("svg => svg.outerHTML")


def smallest_text(svg, pixels):
    width = float(re.search(r'viewBox="\S+ \S+ (\S+)', svg)[1])
    runs = re.findall(r'<g transform="matrix\((\S+) (\S+) [^"]*\)"><use', svg)
    return min(math.hypot(float(a), float(b)) for a, b in runs) * EM * pixels / width


def test_text_in_every_kind_of_figure_is_11_pixels_high(page):
    for name in ("still", "diagram", "cell"):
        image = page.locator(f"#fig-{name} img")
        image.scroll_into_view_if_needed()
        expect(image).not_to_have_js_property("naturalWidth", 0)
        svg = page.request.get(image.evaluate("image => image.currentSrc")).text()
        assert round(smallest_text(svg, image.bounding_box()["width"]), 1) >= 11, name
    expect(page.locator(".wide.more-right")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_sliders_have_a_drawing_for_each_way_of_holding_a_phone(page):
    stage = page.locator(".explorer-stage")
    upright = drawn(stage)
    assert smallest_text(upright, stage.bounding_box()["width"]) >= 11
    page.get_by_role("slider").fill("3")
    assert drawn(stage) != upright
    for width in (360, 740):
        page.set_viewport_size({"width": width, "height": 740})
        assert page.locator(".explorer-value").evaluate("v => v.scrollWidth <= v.clientWidth")
    expect(stage.locator("svg")).to_have_attribute("width", "453.6pt")
    expect(page.locator(".explorer-value")).to_have_text("10,000,000,000")


@pytest.mark.parametrize(("across", "down", "moves"), [(0, -20, False), (8, 0, True)])
def test_a_scroll_that_starts_on_a_slider_leaves_it_alone(page, across, down, moves):
    slider = page.get_by_role("slider")
    drawn(page.locator(".explorer-stage"))
    slider.scroll_into_view_if_needed()
    box, touch = slider.bounding_box(), page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 6]):
        point = {"x": box["x"] + 220 + step * across, "y": box["y"] + 14 + step * down}
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(slider).to_have_value("3" if moves else "1")


@pytest.mark.parametrize("figure", ["#fig-still .plot", "#fig-cell .plot", ".explorer-stage"])
def test_a_figure_grows_by_touch_and_by_keyboard(page, need, figure):
    opener, enlarged = page.locator(figure), page.locator(".zoom :is(div > img, .explorer-stage)")
    enlarged = enlarged.first
    width = opener.bounding_box()["width"]
    opener.tap()
    assert enlarged.bounding_box()["width"] >= 1.4 * width
    page.evaluate((need("axe-core") / "axe.min.js").read_text("utf-8"))
    assert [one["id"] for one in page.evaluate("axe.run('.zoom')")["violations"]] == []
    page.get_by_role("button", name="Close").tap()
    expect(opener).to_be_focused()
    page.keyboard.press("Enter")
    expect(enlarged).to_be_visible()
    page.keyboard.press("Escape")
    expect(opener).to_be_focused()
    assert opener.bounding_box()["width"] == width


def test_a_long_formula_is_broken_on_a_phone_only(page):
    shown = page.locator("#eq-long svg:visible")
    assert shown.bounding_box()["height"] > 34
    assert page.locator("#eq-long .math").evaluate("box => box.scrollWidth <= box.clientWidth")
    page.set_viewport_size({"width": 900, "height": 740})
    assert shown.bounding_box()["height"] < 25


@pytest.mark.parametrize("box", ["#eq-whole .math", ".scroll", "pre:has-text('figsize')"])
def test_what_is_cut_off_says_so_until_its_end_is_in_view(page, box):
    box = page.locator(box)
    expect(box).to_have_class(re.compile("more-right"))
    expect(box).to_have_attribute("tabindex", "0")
    expect(box).not_to_have_css("mask-image", "none")
    box.evaluate("box => box.scrollTo(1e4, 0)")
    expect(box).to_have_class(re.compile("^(?!.*more-right).*more-left"))


def test_tall_output_says_that_it_goes_on(page):
    expect(page.locator(".cell pre.output")).to_have_class(re.compile("more-below"))


def as_in_safari_16(page):
    """Hides `light-dark()` and popovers from Chromium."""

    def renamed(route):
        text = route.fetch().text().replace("light-dark(", "unknown(").replace("popover", "unknown")
        route.fulfill(response=route.fetch(), body=text)

    page.route(re.compile(r"(site\.(css|js)|/one/)$"), renamed)
    page.reload()


@pytest.mark.parametrize("is_old", [False, True])
def test_the_menu_closes_without_following_a_link(page, is_old):
    if is_old:
        as_in_safari_16(page)
    menu, opener, address = page.locator(".lessons"), page.locator("button.menu"), page.url
    link = page.locator(".languages a[hreflang=fr]").bounding_box()
    assert min(link["width"], link["height"]) >= 44
    expect(menu).to_be_hidden()
    for close in (
        lambda: page.touchscreen.tap(312, 26),
        lambda: page.get_by_role("button", name="Close").tap(),
        lambda: page.keyboard.press("Escape"),
    ):
        opener.tap()
        expect(menu).to_be_visible()
        close()
        expect(menu).to_be_hidden()
    assert page.url == address
    expect(page.locator("button.theme")).to_have_attribute("aria-pressed", "false")


def test_both_themes_have_their_colours_without_light_dark(page):
    as_in_safari_16(page)
    body = page.locator("body")
    expect(body).to_have_css("background-color", WHITE)
    page.emulate_media(color_scheme="dark")
    expect(body).to_have_css("background-color", DARK_PAPER)
    page.locator("button.theme").tap()
    expect(body).to_have_css("background-color", WHITE)
    expect(page.locator(".quiz button").first).to_have_css("background-color", "rgb(31, 95, 153)")


def test_a_chosen_theme_reaches_pages_that_were_left_and_the_404_page(page):
    other = page.context.new_page()
    other.goto("en/")
    other.locator("button.theme").tap()
    expect(page.locator("body")).to_have_css("background-color", DARK_PAPER)
    page.goto("404.html")
    expect(page.locator("html")).to_have_css("background-color", DARK_PAPER)


def test_tabbing_through_the_bar_keeps_the_place(page):
    page.goto("en/one/#regularisation")
    place = page.evaluate("scrollY")
    page.locator("button.menu").evaluate("button => button.focus({ preventScroll: true })")
    for _ in range(4):
        page.keyboard.press("Tab")
    assert page.evaluate("scrollY") == place
    page.keyboard.press("Enter")
    page.wait_for_url("**/fr/one/index.html#regularisation")


def test_the_glossary_keeps_its_entry_in_another_language(page):
    page.goto("en/glossary/")
    entry = page.locator(".terms > div").nth(20)
    entry.evaluate("entry => entry.scrollIntoView()")
    link = page.locator(".languages a[hreflang=fr]")
    expect(link).to_have_attribute("href", re.compile(f"#{entry.get_attribute('id')}$"))


def test_downloads_are_named_by_language_and_a_listing_links_to_its_data(page):
    for name, saved in (("Notebook", "one-en.ipynb"), ("x.csv", "x.csv")):
        with page.expect_download() as download:
            page.get_by_role("link", name=name, exact=True).tap()
        assert download.value.suggested_filename == saved
    assert Path(download.value.path()).read_text("utf-8") == "1\n2\n6\n"


def test_from_disk_the_notebook_button_says_where_the_file_is(page, small_site):
    page.goto((small_site / "en/one/index.html").as_uri())
    page.get_by_role("link", name="Notebook", exact=True).tap()
    expect(page.locator(".opening .notice")).to_contain_text(str(small_site / "en/one.ipynb"))
