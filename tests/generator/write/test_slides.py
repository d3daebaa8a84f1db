"""What slides show, and that all of it fits, in Chromium and in the PDF."""

import random
import re
import subprocess

import pytest
from pypdf import PdfReader

from polycop.document.tree import plain_text
from polycop.pipeline.context import OutputContext
from polycop.pipeline.slides import deck_page
from polycop.pipeline.targets import all_targets
from polycop.write.slides.layout import lay_out
from polycop.write.slides.nodes import Belief

#: What sticks out of each slide's room, in pixels of the slide, with scripts off: none shrinks it.
OVERFLOWS = """() => [...document.querySelectorAll(".slide:not(.cover)")].flatMap((slide) => {
  const frame = slide.getBoundingClientRect(), scale = frame.width / 1280;
  const limits = [["h2", 112], [".content", 668]].map(([name, bottom]) => {
    const walker = document.createTreeWalker(slide.querySelector(name), NodeFilter.SHOW_TEXT);
    const boxes = [...slide.querySelectorAll(`${name} :is(.math > svg, img, table, .block)`)]
      .map((element) => element.getBoundingClientRect());
    for (const range = document.createRange(); walker.nextNode(); ) {
      range.selectNode(walker.currentNode);
      if (!walker.currentNode.parentElement.closest("math")) boxes.push(...range.getClientRects());
    }
    return Math.max(...boxes.map((box) =>
      Math.max((box.bottom - frame.top) / scale - bottom,
        (box.right - frame.left) / scale - 1212)));
  });
  return limits.filter((excess) => excess > 0).map((excess) => [slide.id, excess]);
})"""


def laid_out(project, edition="site", code="en"):
    session = project.session()
    wanted = ("slides", code, edition)
    (target,) = (
        t for t in all_targets(session.course) if (t.kind, t.language, t.edition) == wanted
    )
    return lay_out(deck_page(OutputContext(session), target))


def shown(project, body, edition="site"):
    """The words of each slide after the cover."""
    project.lesson(body)
    return [
        f"{plain_text(slide.heading)}: " + " ".join(map(plain_text, slide.nodes))
        for slide in laid_out(project, edition)[1:]
    ]


def test_a_lesson_is_reduced_to_what_a_lecturer_shows(project):
    project.write("figures/demo/recipes/two.py", "import math\n\nprint(math.floor(2.5))")
    assert shown(
        project,
        r"""
        A puzzle. Can it be solved? We shall see.

        ::: objectives
        - Learn.
        :::

        ## First

        Skipped.

        Take two terms. Their sum^[Aside.] is

        $$ s = a + b, $$ {#eq-sum}

        where $a$ is small. More follows.

        ::: figure
        {{ plot("demo.line", run("demo.line")) }}

        It rises. And then some.
        :::

        ::: note
        Skipped.
        :::

        Run it.

        {{ recipe("demo.two") }}

        ::: exercise
        Skipped.
        :::

        ## All prose

        It seems so.

        It is not.

        ::: summary
        Done.
        :::

        ## Reading

        - Skipped.
        """,
    ) == [
        "Introduction: A puzzle. Can it be solved? We shall see.",
        "Objectives: Learn.",
        "First: Take two terms. Their sum is s = a + b, where a is small. More follows.",
        "First: Figure\xa01.1. It rises. And then some.",
        "First: Run it. print(math.floor(2.5))",
        "All prose: It seems so. It is not.",
        "Summary: Done.",
    ]


def test_marks_steer_the_choice_and_no_solution_is_projected(project):
    assert shown(
        project,
        """
        ## Whole {.slide}

        Every word. Of it.

        ::: key {.no-slide}
        Skipped.
        :::

        ## Left out {.no-slide}

        ### Deeper

        ::: key
        Skipped.
        :::

        ::: exercise {.slide}
        PaperQuestion.

        ::: solution
        Skipped.
        :::
        :::
        """,
        "instructor",
    ) == ["Whole: Every word. Of it.", "Deeper: PaperQuestion."]


def test_a_formula_comes_with_all_that_leads_to_it_and_ends_its_sentence(project):
    assert shown(
        project,
        """
        ## Formulas

        Skipped.

        Suppose that it rains. Only then,

        $$ a $$

        Adding one gives

        $$ b, $$ {#eq-b}

        where it is wet. It dries.

        Skipped.
        """,
    ) == [
        "Formulas: Suppose that it rains. Only then, a Adding one gives b, "
        "where it is wet. It dries."
    ]


@pytest.mark.parametrize(
    ("code", "first", "second"),
    [
        ("en", "But it is slow.", "So we take"),
        ("fr", "C'est lent.", "Prenons donc"),
        ("bg", "Това е бавно.", "Затова вземаме"),
    ],
)
def test_a_paragraph_that_follows_on_brings_those_before_it(project, code, first, second):
    project.settings(languages=[code])
    project.lesson(f"## A\n\nSkipped.\n\nStart.\n\n{first}\n\n{second}\n\n$$ b $$ {{#eq-b}}", code)
    nodes = [node for slide in laid_out(project, code=code)[1:] for node in slide.nodes]
    assert [*map(plain_text, nodes)] == ["Start.", first.replace("'", "’"), f"{second} b"]


def test_a_long_derivation_is_not_cut_between_a_formula_and_its_lead(project):
    steps = (f"Step {n} {'is long ' * 9 * n}and gives\n\n$$ x_{n} $$ {{#eq-{n}}}" for n in range(7))
    slides = shown(project, "## A\n\n" + "\n\n".join(steps))
    assert len(slides) > 2
    assert all(re.fullmatch(r"A: Step .* gives x_\d", one) for one in slides), slides


def test_every_section_that_has_a_slide_is_in_the_outline(project):
    assert shown(
        project,
        """
        ## List

        These are wrong.

        - Ice is hot.

        ## Nested

        ### Inner

        It is

        $$ u. $$

        ## Long

        We try it.

        It seems to work.

        We try again.

        It fails.

        ## Last

        ::: key
        Yes.
        :::
        """,
    ) == [
        "Outline: 1.1\u2002List 1.2\u2002Nested 1.4\u2002Last",
        "List: These are wrong. Ice is hot.",
        "Inner: It is u.",
        "Last: Yes.",
    ]


@pytest.mark.parametrize(
    ("text", "belief"),
    [
        ('"Big is best." It is not. Really.', "“Big is best.”"),
        ('"Big is *best*". It is not.', "“Big is best”."),
        ('"Big" Ben is not best.', None),
        ('"Is it best?" asks the pupil.', None),
    ],
)
def test_a_quoted_belief_has_its_own_line_and_keeps_its_reply(project, text, belief):
    project.lesson(f"::: mistake\n{text}\n:::")
    (block,) = laid_out(project)[1].nodes
    assert next(map(plain_text, block.find(Belief)), None) == belief
    assert re.findall(r"\w+", plain_text(block)) == re.findall(r"\w+", text)


def bulky_lesson():
    """Too much of everything. Each w-number must come out, on some slide."""
    chance, count = random.Random(2), iter(range(10_000))
    fillers = ["the", "Широчина", "WWMM", "**bold**", "`code()`", r"$\frac{a}{b}$", "$x_i^2$,"]

    def prose(length, stops=True):
        ends = ["", "", "", ". So" * stops]
        parts = (
            f"w{next(count)}x {chance.choice(fillers)}{chance.choice(ends)}" for _ in range(length)
        )
        return " ".join(parts)

    def table(rows, columns, length):
        lines = ["|".join(prose(length) for _ in range(columns)) for _ in range(rows + 1)]
        lines.insert(1, "|".join("-" * columns))
        grid = "\n".join(f"|{line}|" for line in lines)
        return f"::: table {{.slide}}\n{grid}\n\n{prose(3, False)}\n:::"

    plot = '{{ plot("demo.line", run("demo.line", slope=2), sliders={"slope": [1, 2]}) }}'
    matrix = r"\begin{pmatrix}" + r" 1 & 2 \\" * 22 + r"\end{pmatrix}"
    choices = "\n".join(f"- [{' x'[n == 1]}] {prose(12)}\n  > {prose(14)}" for n in range(7))
    items = "\n".join(f"{n}. {prose(chance.randint(1, 18))}\n   - {prose(2)}" for n in range(1, 9))
    code = "\n".join(f"w{next(count)}x = {'long + ' * chance.randint(0, 25)}1" for _ in range(40))
    return "\n\n".join(
        [
            f"## {prose(14, False)}",
            f'::: theorem {{title="{prose(9, False)}"}}\n{prose(260)}\n\n$$ {matrix} $$\n:::',
            f"::: definition\n{prose(200, False)} {'long' * 50}\n\n{items}\n:::",
            "$$ " + " + ".join("x" * 30) + " $$ {#eq-wide}",
            "## Short",
            *(f"::: key\n{prose(length)}\n:::" for length in range(10, 110, 9)),
            table(30, 3, 1),
            table(6, 3, 14),
            table(2, 18, 1),
            f"::: figure\n{plot}\n\n![A square](square.svg)\n\n{prose(40, False)}\n:::",
            f"::: quiz\n{prose(20)}\n\n{choices}\n:::",
            f"::: note {{.slide}}\n```python\n{code}\n```\n\n> {prose(30)}\n:::",
        ]
    )


def test_nothing_overflows_and_nothing_is_lost(project, browser, need):
    lesson = bulky_lesson()
    square = '<svg xmlns="http://www.w3.org/2000/svg" width="3000" height="3000"/>'
    project.write("content/01-one/square.svg", square)
    project.lesson(lesson)
    project.build("slides")
    folder, planted = project.root / "build/site/en/one", set(re.findall(r"w\d+x", lesson))

    viewport = {"width": 1334, "height": 762}
    with browser.new_context(java_script_enabled=False, viewport=viewport) as context:
        page = context.new_page()
        # Not "networkidle": it can come before a busy browser has parsed the whole page.
        page.goto((folder / "slides.html").as_uri(), wait_until="load")
        assert page.evaluate("async () => (await document.fonts.ready).status") == "loaded"
        assert page.evaluate(OVERFLOWS) == []
        assert set(re.findall(r"w\d+x", page.inner_text("main"))) == planted
        assert page.locator("table").count() == page.locator("thead").count() > 6
        expected = page.locator(".slide").count() + page.locator(".asks").count()

    sheets = PdfReader(folder / "slides.pdf").pages
    assert [(s.mediabox.width, s.mediabox.height) for s in sheets] == [(960, 540)] * expected
    command = [need("pdftotext"), "-bbox", folder / "slides.pdf", "-"]
    found = subprocess.check_output(command, encoding="utf-8").split("<page ")[2:]
    boxes = re.findall(r'xMax="([\d.]+)" yMax="([\d.]+)">([^<]*)', "".join(found))
    placed = [(float(x) / 0.75, float(y) / 0.75, word) for x, y, word in boxes]
    assert {w for *_, word in placed for w in re.findall(r"w\d+x", word)} == planted
    low = [word for x, y, word in placed if x > 1212 or y > 668]
    assert [word for word in low if word != "One" and not word.isdigit()] == []
    assert len(low) == 2 * (expected - 1)


@pytest.mark.parametrize(
    "text",
    [
        "[^a]\n\n[^a]: A note.",
        '::: figure\n{{ plot("demo.line", run("demo.line")) }}\n\n::: key {.no-slide}\nA\n:::\n:::',
    ],
    ids=["paragraph", "caption"],
)
def test_a_part_may_have_nothing_left_to_show(project, text):
    project.lesson(f"{text}\n\n## Next\n\nSHOWN.")
    project.build("slides")
    assert "SHOWN" in project.pdf_text("en/one/slides.pdf")
