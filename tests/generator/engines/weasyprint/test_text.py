"""What a handout says is what the lesson says, character for character."""

import re

from pypdf import PdfReader

ADDRESSES = (
    "https://universite.example.org/departement/mathematiques/apprentissage",
    "secretariat.informatique@universite.example.org",
    "donnees/temperatures_quotidiennes.csv",
)


def sheets(project, language="en"):
    pages = PdfReader(project.root / f"build/site/{language}/one.pdf").pages
    return [page.extract_text() for page in pages]


def test_an_address_never_gains_a_hyphen(project):
    project.settings(languages=["fr"])
    lines = [f"{'mot ' * count}{one} fin" for one in ADDRESSES for count in range(12, 24, 2)]
    project.lesson("\n\n".join([*lines, "anticonstitutionnellement " * 30]), "fr")
    project.build("pdf")
    text = "".join(sheets(project, "fr"))
    assert [re.sub(r"\s", "", text).count(one) for one in ADDRESSES] == [6, 6, 6]
    assert re.search(r"\w ?-\n", text)
    assert "\u2010" not in text


def test_boxes_signs_and_emoji_are_printed(project):
    project.lesson("```\n├── a\n└── b\n```\n\n⚠️ ✅ ★ ⇒ ∈ ℝ 🙂 ☐")
    project.build("pdf")
    assert set("├─└⚠✅★⇒∈ℝ🙂☐") <= set(sheets(project)[0])


def test_a_long_run_of_formulas_starts_under_the_title(project):
    project.lesson("A sheet.\n\n" + "$$\\sum_{i=1}^n x_i$$\n\n" * 30)
    project.build("pdf")
    assert "A sheet." in sheets(project)[0]
