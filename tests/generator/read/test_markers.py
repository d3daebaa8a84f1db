"""What looks private is refused, and what only resembles it is not."""

import pytest

from tests.generator.reading import fault, formulas, read, tree

COMMENT, BLOCK = "this looks like part of a comment", "this line does not open a block"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<!— S —>", f"4: {COMMENT}"),
        ("a\n<!– S –> b", f"5: {COMMENT}"),
        ("<-- S --> b", f"4: {COMMENT}"),
        ("a\n\nS\n-->", f"7: {COMMENT}"),
        ("a { # S #}", f"4: {COMMENT}"),
        ("% S", f"4: {COMMENT}"),
        ("a %%S%% b\n[//]: # (S)", f"5: {COMMENT}"),
        ("<!-- a\n\n<!-- b -->\n\nS", "4: this comment holds the start of another"),
        ("<!-- a --> S --> b", "4: this comment ends twice"),
        ("{# a\n::: solution\n#}\nS", "4: this comment takes the start of a private block"),
        (":: Solution\nS\n::", f"4: {BLOCK}"),
        ("：：： sоlutoin\nS\n：：：", f"4: {BLOCK}"),
        ("??? solution\n    S", f"4: {BLOCK}"),
        ("> [!SOLUTION]\n> S", "4: [!SOLUTION] is not a kind of note"),
        ("```solution\nS\n```", "4: students would get this code"),
        ("```\n::: solution\nS\n:::\n```", "5: this line is inside code"),
        ("```python\nx\n### BEGIN SOLUTION\nS\n```", "6: this line is inside code"),
        ("```python\nx\n\n<!-- S -->\n\n```python\ny\n```", "4: this code is not closed before"),
        ("::: solution\n:::\nS", "6: this line touches a private block"),
        ("::: solution\nThe mean is\n:::\nforty two.", "7: this line touches a private block"),
        ("$$\nx\nanswer comes later\n$$", "6: this formula holds bare words"),
        ("<p hidden>S</p>", "4: <p hidden> hides nothing"),
        ("a <b STYLE='Display : none'>S</b>", "4: <b STYLE='Display : none'> hides nothing"),
        ("<template>S</template>", "4: <template> hides nothing"),
        ('<div class="solution">\n\nS\n\n</div>', '4: <div class="solution"> hides nothing'),
        ('<input type="hidden" value="S">', '4: <input type="hidden" value="S"> hides nothing'),
        ("<? S ?>", "4: <? S ? hides nothing"),
        ('[](# "S")', "4: this link shows nothing"),
        ("a\n\n[^n]: S", "6: nothing calls the footnote [^n]"),
    ],
)
def test_refused(project, body, expected):
    assert fault(project, body).startswith(expected)


@pytest.mark.parametrize(
    "body",
    [
        "Solution: divide by two.\n\n**Solution**\n\n## Solution\n\nInstructor: A. Doe",
        "Use std::solution, a --> b, c <-- d and e <--> f. Wow!-- he said; {Java, C#}.",
        "| a | b |\n|-|-|\n| --> | <-- |",
        "Write `<!-- a -->`, `{# b #}` or ``::: solution``.",
        "```html\n<!-- a -->\n<p hidden>b</p>\n```",
        "```haskell\nbest\n  :: Solution\n```\n\n```lisp\n;;; solution\n```",
        "```markdown\n::: solution\nShown.\n:::\n```",
        "````\n::: solution\n```python\nx\n```\n:::\n````",
        "<!--\n::: solution\nOld.\n:::\n-->",
        "::: exercise\nQ?\n::: solution\nA.\n:::\n:::\n::: instructor\nB.\n:::\nC.",
        "$$\n\\int f \\, dx dy dz \\quad \\text{when these words are text}\n$$\nIt is 5 % of all.",
        '<p aria-hidden="true" title="hidden" style="opacity: 0.5">a</p>',
        "<p hidden data-public>a</p>",
    ],
)
def test_accepted(project, body):
    assert tree(project, body)


@pytest.mark.parametrize(
    "body",
    [
        "$$\nKEPT\n<!-- SECRET -->\n{# SECRET #}\n$$",
        "$KEPT <!-- SECRET --> + 1$",
        '::: note {title="KEPT <!-- SECRET -->"}\na\n:::',
        '[a](https://example.org "KEPT <!-- SECRET -->")',
        "[//]: # (SECRET)\n[other]: <> (SECRET)\n\nKEPT",
        '<p title="KEPT <!-- SECRET -->" style="/* SECRET */ color: red">a</p>',
        '<style>/* SECRET */ a::after { content: "/* KEPT */" }</style>',
        '<script>\n// SECRET\nlet a = "// KEPT" /* SECRET */, b = /\\/*/ // SECRET</script>'
        "<noscript></noscript>",
    ],
)
def test_comments_are_dropped_wherever_they_are(project, body):
    parsed = repr(tree(project, body))
    assert "KEPT" in parsed
    assert "SECRET" not in parsed


def test_a_comment_leaves_its_formula_whole(project):
    assert formulas(project, "$$\nx\n<!-- a -->\n+ {{ 1 }}\n$$") == ["x\n+ {1}"]
    assert read(project, "$x$ <!-- $5 --> $y$")[1] == []


@pytest.mark.parametrize("title", ["A <!— S —>", "'A {# S #}'", "A $x <!-- S -->$"])
def test_a_title_publishes_no_comment(project, title):
    project.lesson("a", front=f"title: {title}")
    assert project.problems()[0].message.startswith(COMMENT)
