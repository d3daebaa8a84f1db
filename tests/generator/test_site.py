"""The published site in a real browser, served under a sub-path."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.project import Project

PREFIX = "/dept/ml/"
WORDS = {
    "en": "Two linear models were regularised.",
    "fr": "Deux modèles pour l'échantillon.",
    "bg": "Регресия по една извадка с един параметър.",
}
LESSON = (
    r"""
{% set r = run("demo.line", slope=2) %}
A [term](term:slope), a work [@doe] and a note.^[The note.] $R^2 = {{ r.r2 }}$.

## Sliding {#sec-sliding}

::: figure {#fig-line}
{{ plot("demo.line", r, sliders={"slope": steps(0, 4, 0.5)}, readouts={"slope": "0.00"}) }}

A line.
:::

$$ {{ range(40) | join(" + ") }} $$ {#eq-wide}

| a | b |
|---|---|
| {{ "wide" * 30 }} | 1 |

```python
print("a line of code that is far too long for the screen of a phone held upright")
```

::: mistake
Careful.
:::

::: exercise
Solve.

::: hint
Think.
:::
:::

## TITLE

WORDS

::: quiz {#quiz-single}
- [ ] No
  > Because not.
- [x] Yes
  > Because so.
:::

::: quiz {#quiz-multiple}
- [x] A
  > a
- [x] B
  > b
- [ ] C
  > c
- [ ] $x^2$
  > d
:::

::: quiz {#quiz-numeric}
How many grams?

{{ answer(-r.r2, tolerance=0.01) }}

> Read it.
:::
"""
    + "\nFiller.\n" * 30
)


class Pages(SimpleHTTPRequestHandler):
    """Like GitHub Pages: the site is under a prefix, and 404.html answers for what is missing."""

    def translate_path(self, path):
        return super().translate_path(path.removeprefix(PREFIX[:-1]) if PREFIX in path else "/none")

    def send_error(self, code, *_):
        self.send_response(code)
        self.send_header("Content-Type", "text/html")
        self.end_headers()
        self.wfile.write(self.server.not_found * (self.command == "GET"))

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("site"), languages=list(WORDS))
    project.write("content/references.bib", "@book{doe, author={Doe, J.}, title={T}, year=2020}")
    entries = "".join(f'{code} = {{ term = "slope", definition = "$w$" }}\n' for code in WORDS)
    project.write("content/glossary.toml", "[slope]\n" + entries)
    for code, words in WORDS.items():
        project.lesson(LESSON.replace("WORDS", words).replace("TITLE", f"Part {code}"), code)
        project.lesson(r"## On $\lambda$", code, "02-two", r"title: Choisir $\lambda$ ici")
    with project.pool:
        project.build()
    return project.root / "build" / "site"


@pytest.fixture(scope="module")
def address(site):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Pages, directory=site)) as server:
        server.not_found = (site / "404.html").read_bytes()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


@pytest.fixture
def visit(browser, address, site):
    """Opens a page, and fails the test on any console error or outside request."""
    faults, contexts = [], []

    def open_page(path, root=address, **options):
        contexts.append(context := browser.new_context(**options))
        page = context.new_page()
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(root) or faults.append(sent.url))
        page.goto(root + path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


def test_a_slider_shows_the_experiments_result(visit):
    page = visit("fr/one/")
    page.get_by_role("slider").focus()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".explorer output")).to_have_text("2,50")


def answered(quiz):
    quiz.locator("button").click()
    return quiz.get_by_role("status").inner_text()


def test_each_kind_of_quiz(visit):
    page = visit("fr/one/")
    single, multiple, numeric = (
        page.locator(f"#quiz-{k}") for k in ("single", "multiple", "numeric")
    )
    right, wrong = "Bonne réponse.", "Pas tout à fait. Réessayez."
    missing = "C’est juste, mais il manque au moins une réponse."
    single.get_by_label("No").check()
    assert answered(single) == wrong
    expect(single.get_by_text("Because not.")).to_be_visible()
    expect(single.get_by_text("Because so.")).to_be_hidden()
    single.get_by_label("Yes").check()
    assert answered(single) == right
    for choice, verdict in (("A", missing), ("B", right), ("C", wrong)):
        multiple.get_by_label(choice, exact=True).check()
        assert answered(multiple) == verdict
    for typed, verdict in {
        "−0,88": right,
        " -0.86": right,
        "-7/8": right,
        "-88 %": right,
        "-0,87 g": right,
        "-8,7e-1 Grams ": right,
        "-0,5 g": wrong,
        "-0,87 kg": "Saisissez le nombre seul, dans l’unité demandée.",
        "-0,881": wrong,
        "0,87": wrong,
        "": "Saisissez un nombre.",
    }.items():
        numeric.get_by_role("textbox").fill(typed)
        assert answered(numeric) == verdict, typed


@pytest.mark.parametrize(
    ("code", "query", "found"),
    [
        ("en", "MODEL", "models"),
        ("en", "regularisation", "regularised"),
        ("fr", "modele", "modèles"),
        ("fr", "echantillons", "échantillon"),
        ("bg", "извадката", "извадка"),
        ("bg", "регресия", "Регресия"),
        ("bg", "параметрите", "параметър"),
    ],
)
def test_search_finds_inflected_words(visit, code, query, found):
    page = visit(f"{code}/two/")
    page.locator(".search-open").click()
    page.get_by_role("searchbox").fill(query)
    expect(page.locator("dialog mark")).to_have_text(found)
    page.keyboard.press("Enter")
    page.wait_for_url(f"**/{code}/one/index.html#part-{code}")


def test_the_language_switcher_keeps_the_section(visit):
    for start, end in (("sec-sliding", "sec-sliding"), ("part-fr", "part-bg")):
        page = visit(f"fr/one/#{start}")
        # Playwright's own click would first scroll the page to the sticky bar.
        page.get_by_role("link", name="Български").dispatch_event("click")
        page.wait_for_url(f"**/bg/one/index.html#{end}")
        expect(page.locator(f"#{end}")).to_be_in_viewport()
    assert page.locator("link[hreflang]").count() == 3


def test_maths_in_a_title_is_typeset_in_links_and_read_in_the_tab(visit):
    page = visit("fr/one/")
    page.locator("a[rel=next]:has(.math)").click()
    assert page.title().startswith("Choisir λ ici")
    assert page.locator("nav.outline math").count() == 1


def test_copy_and_theme_buttons(visit):
    page = visit("en/one/", permissions=["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy").click()
    assert page.evaluate("navigator.clipboard.readText()").startswith('print("a line')
    page.get_by_role("button", name="Dark theme").click()
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 25, 30)")
    expect(page.locator(".explorer-stage")).to_have_css("background-color", "rgb(255, 255, 255)")
    expect(page.locator(".explorer-stage")).to_have_css("filter", "brightness(0.92)")


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.parametrize("width", [360, 1400])
def test_pages_fit_and_meet_wcag(visit, need, scheme, width):
    tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
    for path in ("", "404.html", "bg/", "fr/glossary/", "bg/one/"):
        page = visit(path, color_scheme=scheme, viewport={"width": width, "height": 800})
        page.evaluate("document.querySelectorAll('details').forEach((one) => (one.open = true))")
        page.evaluate((need("axe-core") / "axe.min.js").read_text("utf-8"))
        violations = page.evaluate("(tags) => axe.run({runOnly: tags})", tags)["violations"]
        assert [(one["id"], one["nodes"][0]["html"]) for one in violations] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_it_works_from_disk(visit, site):
    page = visit("index.html", root=site.as_uri() + "/")
    page.get_by_role("link", name="Français").click()
    page.locator(".search-open").click()
    page.get_by_role("searchbox").fill("modele")
    page.locator("dialog a").click()
    page.get_by_role("slider").fill("0")
    expect(page.locator(".explorer output")).to_have_text("0,00")


def test_it_reads_without_scripts(visit):
    page = visit("en/one/", java_script_enabled=False, viewport={"width": 360, "height": 700})
    expect(page.locator(".explorer-panels")).to_be_visible()
    page.locator("#quiz-single summary").click()
    expect(page.get_by_text("Because so.")).to_be_visible()
    page.get_by_role("button", name="Lessons").click()
    expect(page.get_by_role("link", name="Glossary")).to_be_visible()


@pytest.mark.parametrize("missing", ["fr/x/y", "x/y/z/"])
def test_the_404_page_finds_the_site_from_any_depth(browser, address, site, missing):
    page = browser.new_page()
    page.goto(address + missing)
    for code in WORDS:
        expect(page.locator(f"a[hreflang={code}]")).to_have_js_property(
            "href", f"{address}{code}/index.html"
        )
    page.close()
    assert (site / ".nojekyll").exists()
