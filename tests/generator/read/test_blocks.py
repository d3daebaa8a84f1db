"""Blocks that a course declares, and those that ship in the same way."""

import json

import pytest

from polycop.document.nodes import Element, Node

PROPERTY = """
[blocks.property]
like = "theorem"
prefix = "pty"
label = { fr = "Propriété", en = "Property", bg = "Свойство" }
"""
FORMATS = ("html", "pdf", "book", "slides", "notebook")


def text_of(page):
    return page.replace("\u00a0", " ")


def test_a_declared_block_is_numbered_and_referred_to_in_every_format(project):
    project.settings(PROPERTY, languages=["en", "fr"])
    for code in ("en", "fr"):
        project.lesson("::: {#pty-a}\nKept.\n:::\n\n::: property\nB\n:::\n\nBy @pty-a.", code)
    project.build(*FORMATS)
    assert 'class="block theorem block-property" id="pty-a"' in project.page()
    assert ">Property 1.1</a>" in text_of(project.page())
    assert ">propriété 1.1</a>" in text_of(project.page(language="fr"))
    for name in ("one.pdf", "course.pdf", "one/slides.pdf"):
        assert "property 1.2" in project.pdf_text(f"en/{name}").lower()
    notebook = json.loads(project.output()["build/site/fr/one.ipynb"])
    assert "> **Propriété\u00a01.1**\n" in notebook["cells"][1]["source"]


@pytest.mark.parametrize(
    ("opening", "label"),
    [
        ("{#lem-a}", "Lemma 1.1"),
        ("proposition", "Proposition 1.1"),
        ("{#cor-a}", "Corollary 1.1"),
        ("{#alg-a}", "Algorithm 1.1"),
        ("remark", "Remark"),
        ("{#rem-a}", "Remark 1.1"),
        ("{.callout-tip}", "Tip"),
        ("{#tip-a .callout-tip}", "Tip 1.1"),
    ],
)
def test_shipped_blocks_have_quartos_prefixes(project, opening, label):
    project.lesson(f"::: {opening}\nText.\n:::")
    project.build()
    assert f'<span class="label">{label}</span>' in text_of(project.page())


@pytest.mark.parametrize(
    "start",
    ["{#thm-a}\n## On *means*", '{#thm-a .theorem name="On *means*"}', "{.proof}\n#### On *means*"],
)
def test_quartos_ways_to_give_a_title(project, start):
    project.lesson(f"::: {start}\nText.\n:::")
    project.build("html")
    assert '<span class="title">On <em>means</em></span></p>\n<p>Text.</p>' in project.page()


@pytest.mark.parametrize(
    "start",
    [
        "note\n### First",
        "{.note}\n### First {#sec-first}",
        "{.note}\n### First\nText.\n\n### Second",
        "{.note}\nText.\n\n### First",
    ],
)
def test_other_headings_in_a_block_stay_headings(project, start):
    project.lesson(f"::: {start}\nText.\n:::")
    project.build("html")
    assert '<p class="head"><span class="label">Note</span></p>' in project.page()
    assert "First" in project.page()


def test_one_block_may_be_folded_or_unfolded(project):
    openings = ('{.callout-note collapse="true" icon=false}', "note", "deeper {collapse=false}")
    project.lesson("".join(f"::: {opening}\nText.\n:::\n\n" for opening in openings))
    project.build("html")
    for tag in ('details class="block note"', 'div class="block note"', 'div class="block deeper"'):
        assert project.page().count(tag) == 1
    project.lesson('::: note {collapse="maybe"}\nText.\n:::')
    assert "'collapse' cannot be 'maybe'" in str(project.problems())


def test_kinds_may_share_a_counter_and_change_their_folding(project):
    project.settings('[blocks.lemma]\ncounter = "theorem"\n[blocks.proof]\nfolded = true')
    project.lesson("::: theorem\nA\n:::\n\n::: lemma\nB\n:::\n\n::: proof\nC\n:::")
    project.build()
    assert "Lemma 1.2" in text_of(project.page())
    assert '<details class="block proof"' in project.page()


@pytest.mark.parametrize("name", ["label", "text", "write", "contents", "corrigé"])
def test_a_block_may_have_any_name(project, name):
    project.settings(f'[blocks."{name}"]\nlike = "note"\nlabel = "<Mine>"')
    project.lesson(f"::: {name}\nKept.\n:::")
    project.build()
    assert "&lt;Mine&gt;</span></p>\n<p>Kept.</p>" in project.page()


@pytest.mark.parametrize("entry", ['like = "solution"', 'like = "note"\nprivacy = "instructor"'])
def test_a_declared_private_block_reaches_no_student(project, entry):
    project.settings(f'[blocks.correction]\n{entry}\nlabel = "Correction"')
    project.lesson("::: exercise {.slide}\nQ?\n\n::: correction\nSECRET\n:::\n:::")
    project.build(*FORMATS)
    output = project.output()
    assert not [name for name in output if "/site/" in name and b"SECRET" in output[name]]
    assert "SECRET" not in project.pdf_text("en/one.pdf")
    assert "SECRET" not in project.pdf_text("en/one/slides.pdf", "instructor")
    assert "SECRET" in project.page(edition="instructor")
    project.lesson(":: Correction\nSECRET\n::")
    assert "does not open a block" in project.problems()[0].message


def test_a_work_may_have_a_key_that_starts_like_an_id(project):
    project.write(
        "content/references.bib", "@book{alg-book, author={Roux, E}, title={T}, year=2001}"
    )
    project.lesson("See @alg-book.")
    project.build()
    assert "Roux (2001)" in project.page()


def test_check_asks_for_a_label_in_each_language_that_uses_it(project):
    project.settings('[blocks.aside]\nlike = "note"\nlabel = { fr = "Aparté" }')
    project.lesson("::: aside\nText.\n:::")
    assert "the block 'aside' has no label in 'en'" in project.run("check").stderr


@pytest.mark.parametrize(
    ("table", "line", "said"),
    [
        ('[blocks.a]\nlabel = "A"', 3, "has no 'like'"),
        ('[blocks.a]\nlike = "theorm"', 4, "did you mean 'theorem'"),
        ('[blocks.a]\nlike = "note"', 3, "has no label"),
        ('[blocks.a]\nlike = "note"\nlabel = "A"\nprefix = "fig"', 6, "'fig' is taken"),
        ('[blocks.a]\nlike = "note"\nlabel = "A"\nprefix = "a-"', 6, "cannot be a prefix"),
        ('[blocks.a]\nlike = "note"\nlable = "A"', 5, "did you mean 'label'"),
        ('[blocks.a]\nlike = "note"\nslides = true', 5, '"section" or "own-heading"'),
        ('[blocks.slide]\nlike = "note"', 3, "cannot be called"),
        ('[blocks.note]\nlike = "warning"', 4, "is built in"),
        ('[blocks.solution]\nprivacy = "public"', 4, "cannot be made less private"),
        ('[blocks.lemma]\ncounter = "note"', 4, "has numbers of its own"),
    ],
)
def test_a_faulty_declaration_names_its_line(project, table, line, said):
    project.settings(table)
    project.lesson("Text.")
    (problem,) = project.problems()
    assert str(problem.place) == f"content/course.toml:{line}"
    assert said in f"{problem.message} {problem.hint}"


def test_every_type_of_node_is_in_the_union_that_writers_must_cover():
    def leaves(base):
        below = [one for one in base.__subclasses__() if one.__module__ == base.__module__]
        return {leaf for one in below for leaf in leaves(one)} or {base}

    # A variety of a node, such as `Starter`, is written by the method for that node.
    assert not [one for one in leaves(Element) if not issubclass(one, Node.__args__)]
