"""Notebooks put raw anchors in their headings, which outlines and slides repeat."""

import pytest


@pytest.mark.parametrize(
    "heading", ['<a id="here"></a> Two', '<a name="here">Two</a>', '<span id="here">Two</span>']
)
def test_an_anchor_in_a_heading_is_not_repeated(project, heading):
    project.lesson(f"## One\n\nSee [below](#here).\n\n## {heading}\n\nB.\n\n## Three\n\nC.")
    project.build("html", "slides", "book")
    page = project.page()
    assert page.count('id="here"') == 1
    assert page.split('id="here"')[0].rpartition("<h2")[2].count("</h2>") == 0
    assert "<span><a" not in page
    assert project.pdf_text("en/one/slides.pdf").count("Two") == 2
