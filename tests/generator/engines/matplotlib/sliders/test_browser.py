"""Sliders in Chromium, on a page opened from disk."""

import random

import jinja2
import numpy as np
import pytest
from playwright.sync_api import expect
from scipy import special, stats

from polycop.document import numbers
from polycop.engines.matplotlib.sliders.symbols import OPERATIONS
from polycop.resources import THEME
from tests.generator.engines.matplotlib.pictures import from_png, in_browser, unlike
from tests.generator.engines.matplotlib.sliders import examples

WAVES = {"phase": [0, 0.5, 1, 1.5, 2], "height": [0.5, 1, 1.5]}
PAGE = """<!doctype html><html lang="en"><meta charset="utf-8"><title>Sliders</title>
<meta name="viewport" content="width=device-width">
<script>document.documentElement.className = "js"</script>
<style>:root {{ --ink: #111; --muted: #555; --accent: #058; --rule: #ccc; --surface: #fff;
  --sans: sans-serif }}</style>
<link rel="stylesheet" href="{theme}/styles/sliders.css">
<script defer src="{theme}/scripts/sliders.js"></script>
<main style="max-width: 600px; margin-top: {below}px"><h1>Sliders</h1>{explorer}</main>"""


@pytest.fixture
def show(browser, tmp_path):
    pages, errors = [], []

    def opened(explored, below=0, **options):
        drawing = explored.drawing
        template = jinja2.Template((THEME / "explorer.html").read_text("utf-8"), autoescape=True)
        urls = {"picture_url": "picture.svg", "panels_url": "panels.svg", "data_url": "data.js"}
        explorer = template.render(key="k", alt="A <curve>", **urls, **vars(explored))
        files = {
            "picture.svg": drawing.picture.svg,
            "panels.svg": drawing.explorer.panels.svg,
            "data.js": f'polycopFigure("k", {drawing.explorer.data});',
            "index.html": PAGE.format(theme=THEME.as_uri(), explorer=explorer, below=below),
        }
        for name, text in files.items():
            (tmp_path / name).write_text(text, "utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "index.html").as_uri())
        return page

    yield opened
    for page in pages:
        page.close()
    assert not errors


@pytest.fixture
def waves(builder):
    return builder.explore(examples.layered, examples.wave, sliders=WAVES, readouts={"top": "0.00"})


def move(page, steps):
    """Give the read-outs at that position."""
    page.locator("svg").wait_for()
    return page.evaluate(
        """steps => {
          document.querySelectorAll("input").forEach((input, n) => {
            input.value = steps[n];
            input.dispatchEvent(new Event("input", { bubbles: true }));
          });
          return [...document.querySelectorAll("output")].map((output) => output.value);
        }""",
        steps,
    )


def assert_shows(page, svg):
    shown = from_png(page.locator(".explorer-stage").screenshot())
    assert unlike(shown, in_browser(page, svg, shown.size)) < 0.001


def test_keyboard_mouse_and_touch_move_a_stored_figure(builder, show, waves):
    page = show(waves, has_touch=True)
    page.locator("svg").wait_for()
    height, output = page.get_by_role("slider", name="Height", exact=True), page.locator("output")
    expect(output).to_have_text("0.13")
    height.press("ArrowRight")
    expect(output).to_have_text("0.19")
    expect(height).to_have_attribute("aria-valuetext", "1.5")
    height.click(position={"x": 4, "y": 16})
    expect(output).to_have_text("0.06")
    height.tap()
    expect(output).to_have_text("0.13")
    move(page, [2, 0])
    assert_shows(page, builder.draw(examples.layered, examples.wave(1, 0.5)).svg)


@pytest.mark.parametrize(
    ("experiment", "law"), [(examples.gaussian, stats.norm), (examples.laplace, stats.laplace)]
)
def test_a_live_figure_gives_the_probability_and_the_drawing(builder, show, experiment, law):
    sliders = examples.BELLS | examples.BOUNDS
    options = {"sliders": sliders, "readouts": {"chance": "0.000%"}, "language": "fr"}
    page = show(builder.explore(examples.shaded, experiment, live=True, **options))
    chance = random.Random(0)
    for _ in range(25):
        steps = [chance.randrange(len(among)) for among in sliders.values()]
        spread, centre, low, high = map(list.__getitem__, sliders.values(), steps)
        expected = law(centre, spread).cdf(max(low, high)) - law(centre, spread).cdf(low)
        assert move(page, steps) == [numbers.percent(expected, 3).text(builder.typography("fr"))]
    move(page, [69, 15, 7, 9])
    assert_shows(
        page, builder.draw(examples.shaded, experiment(0.7, 1, -0.5, 1.5), language="fr").svg
    )


def flat(fig, r):
    fig.subplots().axhline(0)


def test_the_browser_knows_every_operation(builder, show):
    def everything(a):
        results = {"where": np.where(a > 0.5, a, -a), "tail": special.ndtr(-30 * a)}
        for name in sorted(OPERATIONS - {"where"}):
            function = getattr(np, name, None) or getattr(special, name)
            results[name] = function(*(a, 0.3)[: function.nin]) * 1.0
        return results

    among = [0.01, 0.3, 0.09, 0.11, 0.8]
    readouts = dict.fromkeys(everything(0.5), "0.000000000e0")
    page = show(
        builder.explore(flat, everything, sliders={"a": among}, readouts=readouts, live=True)
    )
    style = builder.typography("en")
    for step, a in enumerate(among):
        expected = {
            k: numbers.scientific(v[()] if hasattr(v, "shape") else v, 9).text(style)
            for k, v in everything(a).items()
        }
        assert dict(zip(readouts, move(page, [step]), strict=True)) == expected


@pytest.mark.parametrize("language", ["fr", "en", "bg"])
def test_the_browser_writes_numbers_as_the_prose_does(builder, show, language):
    chance = random.Random(0)
    among = [0.0, 0.125, -0.001, 0.285, 1.005, 999.5, -9.995, 9999.5, 1e21, 2.5e-9, 0.00005]
    among += [round(chance.uniform(-9, 9), 3) * 10.0 ** chance.randint(-4, 7) for _ in range(40)]
    readouts = {"a": "0", "b": "0.00", "c": "0%", "d": "0.00%", "e": "0e0", "f": "0.00e0"}
    options = {"sliders": {"v": among}, "readouts": readouts, "language": language}
    page = show(builder.explore(flat, lambda v: dict.fromkeys(readouts, v), live=True, **options))
    style = builder.typography(language)
    for step, value in enumerate(among):
        assert move(page, [step]) == [numbers.like(value, p).text(style) for p in readouts.values()]


def test_data_load_on_demand_and_shift_nothing_on_a_phone(show, waves, need):
    page = show(waves, below=4000, viewport={"width": 360, "height": 640})
    boxes = """[...document.querySelectorAll(".explorer, input")]
        .map(box => [box.offsetTop, box.offsetWidth, box.offsetHeight])"""
    before = page.evaluate(boxes)
    assert page.locator("script[src='data.js']").count() == 0
    page.locator(".explorer").scroll_into_view_if_needed()
    move(page, [4, 2])
    assert page.evaluate(boxes) == before
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.add_script_tag(path=need("axe-core") / "axe.min.js")
    rules = "{runOnly: ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa'], preload: false}"
    assert page.evaluate(f"axe.run({rules})")["violations"] == []


def test_panels_stand_in_on_paper_without_scripts_and_without_data(show, waves, tmp_path):
    printed, scriptless, offline = show(waves), show(waves, java_script_enabled=False), show(waves)
    expect(printed.locator(".explorer-panels")).to_be_hidden()
    printed.emulate_media(media="print")
    (tmp_path / "data.js").unlink()
    offline.reload()
    for page in (printed, scriptless, offline):
        expect(page.locator(".explorer-panels")).to_be_visible()
        expect(page.locator(".explorer-live")).to_be_hidden()
