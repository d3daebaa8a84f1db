"""Nine terms in ten of the shipped glossary, with two letters swapped, find their section."""

import pytest

from tests.search_scores import GLOSSARY, TAUGHT, misses, open_search


def test_each_term_has_its_section():
    assert [*TAUGHT] == [*GLOSSARY]


@pytest.mark.parametrize("lang", ["en", "fr", "bg"])
def test_the_teaching_section_is_in_the_first_three(shipped, browser, lang):
    shipped.build("html", languages=(lang,))
    page = open_search(browser, shipped.root / "build/site", lang)
    for seed in range(2):
        missed = misses(page, lang, seed)
        assert len(missed) <= len(TAUGHT) / 10, missed
    page.close()
