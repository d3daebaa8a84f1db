"""Search in a real browser, on a small course about something else than the shipped one."""

import json
import random

import pytest
from playwright.sync_api import expect

from tests.project import Project

FILLER = "\n\nNothing more to say here.\n" * 40
GLOSSARY = """
[catalyst]
en = { term = "catalyst", definition = "It speeds a reaction up." }
fr = { term = "catalyseur", definition = "Il accélère une réaction." }
bg = { term = "катализатор", definition = "Ускорява реакцията." }

[resonance]
en = { term = "nuclear magnetic resonance", definition = "A way to see a molecule." }
fr = { term = "résonance magnétique nucléaire", definition = "Pour voir une molécule." }
"""
ENGLISH = rf"""
## Before we start {{#sec-start}}

A catalyst will come later. Wait for the catalyst.

## Going faster {{#sec-faster}}

A [catalyst](term:catalyst) lowers the barrier.{FILLER}

::: deeper
::: tabs
::: tab {{title="First"}}
Plain words.
:::
::: tab {{title="Second"}}
The turnover frequency counts cycles.
:::
:::
:::
{FILLER}
The last paragraph has a note.^[Berzelius coined it.]

## Light {{#sec-light}}

The wavelength $2\lambda$ sets the colour, and ionisation follows with $R^2 = 1$ in the ultraviolet.

## Seeing {{#sec-seeing}}

We use **nuclear magnetic resonance** and *thin layer chromatography*, at **$\lambda = 254$**.

::: instructor
Confidential remark.
:::

## Questions {{#sec-questions}}

::: quiz {{#quiz-a}}
Is a catalyst a catalyst, when the catalyst meets a catalyst?

- [x] Affirmative
  > Tautology.
- [ ] No
  > Wrong.
:::
"""
OTHERS = {
    "fr": "## A\n\nUn catalyseur.\n\n## Vite {#sec-faster}\n\nLe **catalyseur** et $\\beta$.",
    "bg": "## Начало\n\nКатализатор.\n\n"
    "## Бързо {#sec-faster}\n\n**Катализаторът**, Raman и $\\mu$.",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("search"), languages=("en", "fr", "bg"))
    project.write("content/glossary.toml", GLOSSARY)
    project.lesson(ENGLISH)
    for code, text in OTHERS.items():
        project.lesson(text, code, "02-two", "title: Two")
    project.lesson("## Other\n\nWords.", "en", "02-two", "title: Two")
    project.lesson("## Zeolites\n\nUnfinished.", "en", "03-three", "title: Three\ndraft: true")
    project.lesson("Office hours are on Tuesdays.", "en", "index", "title: Home")
    with project.pool:
        project.build()
    return project.root / "build" / "site"


@pytest.fixture
def page(browser, site):
    """Its requests are answered from the site's folder, but for those that are `held`."""
    page, errors = browser.new_page(viewport={"width": 360, "height": 640}), []
    page.on("pageerror", errors.append)
    page.held, page.waiting = (), []

    def answer(route):
        path = route.request.url.removeprefix("http://localhost/").partition("?")[0]
        if path.endswith(page.held):
            page.waiting.append((route, site / path))
        else:
            route.fulfill(path=site / path)

    page.route("**/*", answer)
    yield page
    page.close()
    assert errors == []


def search(page, query, path="en/two"):
    page.goto(f"http://localhost/{path}/index.html")
    page.locator(".search-open").click()
    page.get_by_role("searchbox").fill(query)
    return page.locator("dialog li a")


def status(page):
    return page.locator("dialog").get_by_role("status")


@pytest.mark.parametrize(
    ("code", "section", "queries"),
    [
        ("en", "faster", "catalyst, catlayst, catalst, catalist, cattalyst, what is a catalyst"),
        ("en", "faster", "catalyseur, катализатор, 1.2, turnover frequncy, turn-over"),
        ("en", "light", "lambda, ламбда, λ, r2, R^2, R², ionization, color, ultra violet"),
        ("en", "seeing", "nmr, RMN, tlc, thinlayer, resonance"),
        ("fr", "faster", "catalyseru, bêta, бета"),
        ("bg", "faster", "каталзиатор, катализаторите, раман, мю"),
    ],
)
def test_the_section_that_teaches_comes_first(page, code, section, queries):
    results = search(page, "", f"{code}/two")
    for query in queries.split(", "):
        page.get_by_role("searchbox").fill(query)
        expect(results.first).to_be_visible()
        assert results.first.get_attribute("href").endswith(f"#sec-{section}"), query


def test_the_english_term_finds_the_translated_sections(page):
    results = search(page, "catalyst", "bg/one")
    expect(results.filter(has_text="Бързо").locator("mark")).to_have_text("Катализаторът")
    expect(results.filter(has_text="Начало")).to_have_count(1)


@pytest.mark.parametrize("start", ["en/two", "en/one"])
def test_a_result_opens_the_fold_and_the_tab_of_its_match(page, start):
    search(page, "turnover frequency", start).first.click()
    match = page.locator("main").get_by_text("The turnover frequency")
    expect(match).to_be_in_viewport()
    expect(match).to_be_focused()
    expect(page.get_by_text("Plain words.")).to_be_hidden()
    assert page.url == "http://localhost/en/one/index.html#sec-faster"


@pytest.mark.parametrize(
    ("query", "words"), [("berzelius", "Berzelius coined"), ("tuesday", "Office hours")]
)
def test_notes_and_the_home_page_are_searched(page, query, words):
    search(page, query).first.click()
    expect(page.locator(".search-match")).to_contain_text(words)
    expect(page.locator(".search-match")).to_be_in_viewport()


def test_nothing_private_is_found(page, site):
    search(page, "")
    for word in ("Confidential", "Affirmative", "Tautology", "Zeolites"):
        page.get_by_role("searchbox").fill(word)
        expect(status(page)).to_have_text("Nothing found.")
        assert not any(word in one.read_text("utf-8") for one in site.rglob("search.js"))
    assert "Confidential" in (site.parent / "instructor/en/one/search.js").read_text("utf-8")


def test_it_says_when_a_word_is_in_no_result(page):
    expect(search(page, "wavelength zzzzzz")).to_have_count(1)
    expect(status(page)).to_contain_text("Nothing has all these words")


def test_an_early_enter_waits_for_the_texts(page):
    page.held = ("one/search.js",)
    search(page, "wavelength")
    page.keyboard.press("Enter")
    expect(status(page)).to_have_text("Loading…")
    [(route, file)] = page.waiting
    route.fulfill(path=file)
    page.wait_for_url("**/one/index.html#sec-light")


@pytest.mark.parametrize("lost", ["one/search.js", "minisearch.js"])
def test_a_failed_request_is_reported_and_tried_again(page, lost):
    page.held = (lost,)
    search(page, "wavelength")
    expect(status(page)).to_have_text("Loading…")
    page.waiting.pop()[0].abort()
    expect(status(page)).to_contain_text("could not be loaded")
    page.held = ()
    page.keyboard.press("Enter")
    page.wait_for_url("**/one/index.html#sec-light")


def test_any_query_is_text(page):
    search(page, "")
    expect(status(page)).to_have_text("")
    rng, signs = random.Random(0), [*"<>&\"'\\^$.*(?[ aeéλ²й𝑥0\u0301", "constructor", "catalyst"]
    queries = ["".join(rng.choices(signs, k=rng.randrange(12))) for _ in range(300)]
    page.evaluate(
        """(queries) => JSON.parse(queries).forEach((value) =>
          Object.assign(document.querySelector("dialog input"), { value })
            .dispatchEvent(new Event("input")))""",
        json.dumps([*queries, "a" * 5000, "a " * 5000, "<b>wavelength"]),
    )
    expect(page.locator("dialog mark")).to_have_text("wavelength")
