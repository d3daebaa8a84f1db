"""Our lexer of fenced code, against markdown-it's."""

import random

import pytest

from polycop.document.nodes import Code, Value
from polycop.read.load.translations import TranslationRecord, fingerprint
from polycop.read.parse.markdown import parser
from polycop.read.syntax import fences
from tests.generator.reading import found, read, tree

PREFIXES = ["", "", "", "", " ", "  ", "  ", "   ", "    ", "\t", "> ", ">", "- ", "1. ", "12) "]
CONTENTS = ["```", "```", "````", "~~~", "```py", "``` a`b", "~~~ `", "``` ", "text", "text", ""]
CONTENTS += ["", "# Title", "::: note", "---", "* * *", "===", "a ``` b"]


def test_the_fences_are_those_of_markdown_it():
    generator, compared = random.Random(1), 0
    for _ in range(COUNT := 2000):
        lines = [
            "".join(generator.choices(PREFIXES, k=generator.choice([0, 1, 1, 2])))
            + generator.choice(CONTENTS)
            for _ in range(generator.randint(1, 8))
        ]
        text = "\n".join([*lines, "end"])
        tokens = parser().parse(text)
        expected = [tuple(one.map) for one in tokens if one.type == "fence"]
        ours = [(text.count("\n", 0, a), text.count("\n", 0, b) + 1, c) for a, b, c in fences(text)]
        # Ours also counts a closed fence that is indented too far to be one.
        extra = [one for one in ours if one[:2] not in expected]
        assert [one[:2] for one in ours if one not in extra] == expected, text
        assert all(closed and "    " in lines[a].expandtabs(4) for a, _, closed in extra), text
        compared += len(expected)
    assert compared > COUNT / 2


@pytest.mark.parametrize(
    ("body", "code"),
    [
        ('```\nx = """\n    ```\n{{ a }}\n```', 'x = """\n    ```\n{{ a }}\n'),
        ("```\n> ```\n{{ a }}\n```", "> ```\n{{ a }}\n"),
        ("- > ```\n  > {{ a }}\n  >\n  > b\n  > ```", "{{ a }}\n\nb\n"),
        ("1. a\n\n    ```\n    {{ a }}\n\n    ```", "{{ a }}\n\n"),
        ("<!--\n```\n-->\n\n{#\n~~~\n#}\n\n```\n{{ a }}\n```", "{{ a }}\n"),
        ("(a) One\n\n    ```\n    {{ a }}\n\n    ```\n(b) Two", "{{ a }}\n\n"),
    ],
)
def test_jinja_runs_after_code_and_never_in_it(project, body, code):
    parsed = tree(project, body + "\n\n{{ 6 * 7 }}")
    assert [node.text for node in found(parsed, Code, Value)] == [code, "42"]


def test_code_that_leaves_its_list_item_is_refused(project):
    problem, *_ = read(project, "- a\n  ```\nx = 1\n  ```\n\n```\nb\n```")[1]
    assert (problem.place.line, problem.message) == (5, "this code is not closed")
    assert "indent" in problem.hint


def test_a_record_of_the_first_release_stays_current():
    """That release did not see a fence in a quote, so its fingerprint was another."""
    source = "Title\n\n> ```\n> a\n>   b\n> ```\n\nSome\ntext."
    old = "4f8a36489d04fb91"
    record = TranslationRecord(
        1, {"fr": old}, {old: TranslationRecord().updated("fr", source).sources.popitem()[1]}
    )
    assert fingerprint(source) != old
    assert record.is_current("fr", source)
    assert record.is_current("fr", source.replace("Some\n", "Some "))
    assert not record.is_current("fr", source.replace("Some", "Other"))
