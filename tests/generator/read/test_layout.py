"""Sized pictures, figures in parts, columns, tabs, spans and videos, as they are read."""

import random

import pytest

from polycop.document.layout import packed
from polycop.document.nodes import (
    Block,
    Column,
    Columns,
    Division,
    Figure,
    Heading,
    Image,
    Raw,
    Tab,
)
from polycop.document.tree import plain_text
from polycop.document.videos import player_address
from tests.generator.reading import fault, found, read, text, tree


@pytest.fixture(autouse=True)
def pictures(project):
    for name in ("a.png", "b.png", "a.mp4"):
        project.write(f"content/01-one/{name}", b"not opened here")


def shares(parsed):
    return [[round(one.share, 2) for one in row.columns] for row in found(parsed, Columns)]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ("width=45%", ("45%", "", "center")),
        ('width="300"', ("300px", "", "center")),
        ("width=2.54cm height=1in", ("96px", "96px", "center")),
        ("width = 72pt, fig-align='right'", ("96px", "", "right")),
        (r"width=0.5\textwidth", ("50%", "", "center")),
        ("height=1.5em .lightbox", ("", "1.5em", "center")),
        ("width=120%", ("100%", "", "center")),
        ('style="width: 30%; border: none"', ("30%", "", "center")),
    ],
)
def test_sizes(project, settings, expected):
    (image,) = found(tree(project, f"![A](a.png){{{settings}}}"), Image)
    assert (image.width, image.height, image.alignment) == expected


def test_a_picture_in_a_sentence_or_a_link_stays_there(project):
    parsed = tree(
        project, "Press ![run](a.png){height=1em} or [![go](b.png){width=9}](https://a.org)."
    )
    assert len(parsed.children) == 1
    assert [one.alignment for one in found(parsed, Image)] == ["", ""]


def test_an_id_makes_a_figure(project):
    parsed = tree(project, "See @fig-a.\n![Prices of $x$.[^n]](a.png){#fig-a}\n\n[^n]: In euros.")
    (figure,) = found(parsed, Figure)
    assert plain_text(parsed.children[0]) == "See Figure\u00a01.1."
    assert plain_text(figure.caption) == plain_text(found(figure, Image)[0]) == "Prices of x."


def test_with_a_description_the_brackets_are_a_caption(project):
    (figure,) = found(tree(project, r'![Prices](a.png){fig-alt="A \"cloud\""}'), Figure)
    assert (figure.number, plain_text(figure.caption)) == ("", "Prices")
    assert plain_text(found(figure, Image)[0]) == 'A "cloud"'


PARTS = "![One](a.png){#fig-one}\n![Two](b.png){#fig-two}\n\nBoth.\n:::\n\n"


@pytest.mark.parametrize("opening", ["figure {#fig-a columns=2}", "{#fig-a layout-ncol=2}"])
@pytest.mark.parametrize(("language", "letters"), [("en", "ab"), ("bg", "аб")])
def test_parts_are_lettered_and_take_no_number(project, opening, language, letters):
    body = f"::: {opening}\n{PARTS}![Next](a.png){{#fig-next}}\n\n[-@fig-two]"
    parsed = tree(project, body, language=language)
    numbers = [one.number for one in found(parsed, Figure)]
    assert numbers == ["1.1", "1.1" + letters[0], "1.1" + letters[1], "1.2"]
    assert plain_text(parsed.children[-1]) == "1.1" + letters[1]
    assert shares(parsed) == [[0.5, 0.5]]


def test_parts_with_widths_fill_rows_and_need_no_caption(project):
    part = "::: figure {width=45%}\n![](a.png)\n:::\n"
    parsed = tree(project, f"::: figure\n{part * 3}\nThree views.\n:::")
    assert shares(parsed) == [[0.45, 0.45], [0.45]]
    assert {plain_text(one) for one in found(parsed, Image)} == {"Three views."}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("::: columns\n::: column {width=40%}\na\n:::\n::: column\nb\n:::\n:::", [[0.4, 0.6]]),
        ('::: {.column width="50%"}\n:::\n::: {.column width="55%"}\nb\n:::', [[0.48, 0.52]]),
        ("::: grid\n" + "::: {.g-col-12 .g-col-md-6}\na\n:::\n" * 3 + ":::", [[0.5, 0.5], [0.5]]),
        ("::: {layout-ncol=2}\na\n\nb\n\nc\n:::", [[0.5, 0.5], [0.5]]),
        ("::: {layout-nrow=1}\n![A](a.png)\n![B](b.png)\n:::", [[0.5, 0.5]]),
        ('::: {layout="[[2,-1,2],[1]]"}\na\n\nb\n\nc\n:::', [[0.4, 0.2, 0.4], [1]]),
        ("::: columns\na\n\nb\n:::", [[0.5, 0.5]]),
    ],
)  # fmt: skip
def test_columns(project, body, expected):
    assert shares(tree(project, body)) == expected


def test_rows_keep_every_column_and_never_pass_the_full_width(project):
    draw, place = random.Random(0), tree(project, "a").place
    for _ in range(200):
        typed = [draw.choice([0, draw.random()]) for _ in range(draw.randint(1, 9))]
        rows = packed([Column(place, id=str(n), share=share) for n, share in enumerate(typed)])
        assert [int(one.id) for row in rows for one in row.columns] == [*range(len(typed))]
        assert all(0 < sum(one.share for one in row.columns) < 1 + 1e-9 for row in rows)
        assert all(one.share > 0 for row in rows for one in row.columns)


@pytest.mark.parametrize(
    "body",
    [
        "::: {.panel-tabset}\n## Python\na\n\n### Inner\n## R\nb\n:::",
        '::: tabs\n::: tab {title="Python"}\na\n\n### Inner\n:::\n::: tab {title="R"}\nb\n:::\n:::',
    ],
)
def test_tabs(project, body):
    parsed = tree(project, body)
    assert [plain_text(tab.title) for tab in found(parsed, Tab)] == ["Python", "R"]
    assert [(plain_text(one), one.number) for one in found(parsed, Heading)] == [("Inner", "")]


def test_a_plain_group_leaves_its_sections_to_the_lesson(project):
    parsed = tree(project, "::: {.column-page}\n## A\n:::\n\n::: {.aside}\nb\n:::")
    assert [one.number for one in found(parsed, Heading)] == ["1.1"]
    assert [one.role for one in found(parsed, Division)] == ["margin"]


def test_callouts(project):
    names = ("callout", "callout-tip", "callout-important", "callout-caution")
    body = "".join(f"::: {{.{name}}}\na\n:::\n" for name in names)
    parsed = tree(project, body + "::: {#wrn-a .callout-warning}\nb\n:::\n\n@wrn-a")
    kinds = [one.kind.name for one in found(parsed, Block)]
    assert kinds == ["note", "tip", "important", "caution", "warning"]
    assert plain_text(parsed.children[-1]) == "Warning\u00a01.1"


def test_a_block_of_the_course_wins_over_a_name_of_layout(project):
    project.settings = lambda languages, settings=project.settings: settings(
        '[blocks.aside]\nlike = "instructor"\nlabel = "Aside"', languages
    )
    assert text(project, "a\n\n::: aside\nSECRET\n:::", edition="site") == "a"


@pytest.mark.parametrize(
    ("body", "tags"),
    [
        ("[a *b*]{.underline}", "<u></u>"),
        ("[[a]{.mark} b]{lang=fr}", '<span lang="fr"><mark></mark></span>'),
        ('[a]{style="font-weight: bold; font-size: 1.2em"}', "<strong></strong>"),
        ("[0-9]{3} and [a]{b=1}", ""),
        ('[a](https://a.org){target="_blank" .external}', ""),
    ],
)
def test_spans(project, body, tags):
    assert "".join(one.text for one in found(tree(project, body), Raw)) == tags


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("![A](a.png){widht=50%}", "4: an image has no setting 'widht' (did you mean 'width'?"),
        ("![A](a.png){width=0.5}", "4: a width of 0.5 pixels shows nothing (write 50%)"),
        ("![A](a.png){width=wide}", "4: 'width' cannot be 'wide'"),
        ("![A](a.png) {width=50%}", "4: these settings are not read"),
        ("See ![A](a.png){#fig-a} here.", "4: a figure cannot go here"),
        ("::: {layout-ncol=0}\na\n:::", "4: 'layout-ncol' cannot be '0'"),
        ('::: {layout="[[1],2]"}\na\n:::', "4: 'layout' cannot be"),
        ("::: tabs\na\n:::", "4: there is no tab here"),
        ("::: columns\na", "4: this columns is not closed"),
        ("::: colums\na\n:::", "4: there is no block 'colums' (did you mean 'columns'"),
        ("[a]{color=rouge}", "4: 'rouge' is not a colour"),
    ],
)
def test_mistakes(project, body, expected):
    assert fault(project, body).startswith(expected)


@pytest.mark.parametrize(
    "opening",
    [
        "{.column .solution}",
        "{.columns .solutoin}",
        "{.fragment .solutoin}",
        "{.fragment .solution}",
        "{.solutoin .fragment}",
        "{#sol-a .fragment}",
        '{#sol-a style="color:red"}',
        '{.answer style="color:red"}',
        '{style="display:none"}',
        '{style="font-size:0"}',
        '{style="color:white"}',
        '{.column when-profile="teacher"}',
        "{.content-hidden}",
        "{.hidden}",
        "{.notes}",
        "column solution",
    ],
)
def test_no_spelling_of_layout_publishes_a_private_block(project, opening):
    parsed, problems = read(project, f"::: {opening}\nSECRET\n:::", edition="site")
    assert any(one.severity == "error" for one in problems) or "SECRET" not in plain_text(parsed)


@pytest.mark.parametrize(
    "body",
    [
        '[SECRET]{style="display:none"}',
        "[SECRET]{color=white}",
        "[SECRET]{.underline .solution}",
        "![SECRET](a.png){.solution}",
        '![SECRET](a.png){style="visibility:hidden"}',
    ],
)
def test_words_and_pictures_cannot_be_hidden(project, body):
    assert fault(project, body).startswith("4: ")


def test_a_tab_that_shows_a_solution_is_reported(project):
    opening = "::: {.panel-tabset}\n## Question\nQ\n\n## Solution\n"
    assert fault(project, opening + "42\n:::").startswith("8: students will see this solution")
    assert "42" not in text(project, opening + "::: solution\n42\n:::\n:::", edition="site")


@pytest.mark.parametrize(
    ("address", "player"),
    [
        ("https://youtu.be/abcdefghijk?t=1m5s", "youtube-nocookie.com/embed/abcdefghijk?start=65"),
        ("https://m.youtube.com/watch?x=1&v=abcdefghijk", "youtube-nocookie.com/embed/abcdefghijk"),
        ("https://vimeo.com/123", "player.vimeo.com/video/123?dnt=1"),
        ("https://example.org/watch?v=abcdefghijk", ""),
    ],
)
def test_players(address, player):
    assert player_address(address).removeprefix("https://").removeprefix("www.") == player


def test_markdown_goes_on_right_under_a_picture_in_html(project):
    picture = '<center><img src="a.png" alt="A"></img></center>\n<br>\n'
    assert text(project, f"{picture}Then *x* is $y$.") == "Then x is y."
