"""How often search finds the section that teaches a term of the shipped glossary, through a typo.

To print the scores of a built site: python -m tests.search_scores build/site
"""

import random
import sys
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[1]
TAUGHT = tomllib.loads((ROOT / "tests/data/search/taught.toml").read_text("utf-8"))
GLOSSARY = tomllib.loads((ROOT / "content/glossary.toml").read_text("utf-8"))
TUNED, HELD_OUT = [*TAUGHT][::2], [*TAUGHT][1::2]
SEEDS = range(5)
FIRST_THREE = """(queries) => queries.map((query) => {
  const input = document.querySelector("dialog.search input");
  input.value = query;
  input.dispatchEvent(new Event("input"));
  return [...document.querySelectorAll("dialog.search li a")].slice(0, 3)
    .map((link) => link.pathname.split("/").at(-2) + "/" + link.hash.slice(1));
})"""


def swapped(term, seed):
    """With two different neighbouring letters exchanged."""
    pairs = [term[at : at + 2] for at in range(len(term) - 1)]
    places = [at for at, two in enumerate(pairs) if two.isalpha() and len({*two.lower()}) == 2]
    at = random.Random(f"{seed} {term}").choice(places)
    return term[:at] + pairs[at][::-1] + term[at + 2 :]


def open_search(browser, site, lang):
    page = browser.new_page()
    page.goto((site.resolve() / lang / "index.html").as_uri())
    page.locator(".search-open").click()
    page.wait_for_function("!document.querySelector('dialog.search p').textContent")
    return page


def misses(page, lang, seed):
    """What was typed and found, for each term whose section is not in the first three results."""
    queries = [swapped(GLOSSARY[key][lang]["term"], seed) for key in TAUGHT]
    results = zip(TAUGHT, queries, page.evaluate(FIRST_THREE, queries), strict=True)
    # A term that the glossary places by hand says nothing of the ranking, so it counts against it.
    return {
        key: (query, found)
        for key, query, found in results
        if TAUGHT[key] not in found or "taught" in GLOSSARY[key]
    }


if __name__ == "__main__":
    from playwright.sync_api import sync_playwright

    from tests.tools import locate

    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=locate("chromium"))
        for code in ("en", "fr", "bg"):
            search = open_search(chromium, Path(sys.argv[1]), code)
            missed = [misses(search, code, seed) for seed in SEEDS]
            for name, keys in (("tuned", TUNED), ("held out", HELD_OUT), ("all", TAUGHT)):
                found = [sum(key not in one for key in keys) for one in missed]
                print(f"{code}, {name}: {found} of {len(keys)}")
