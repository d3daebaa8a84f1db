"""Every shipped notebook is valid, runs alone in an empty folder, and prints its lesson's numbers.

Each case builds one lesson's notebooks and nothing else: choose with `-k ridge`.
"""

import re
from pathlib import Path

import pytest

from polycop.document.nodes import Cell
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from tests.notebooks import executed, load, printed, tagged, unpacked

ROOT = Path(__file__).parents[1]
LESSONS = sorted(path.parent.name.partition("-")[2] for path in ROOT.glob("content/[0-9]*/en.md"))


def code(notebook):
    """Without the checks and the two lines of the first cell, which hold the reader's words."""
    worded = tagged(notebook, "checks")
    cells = (one.source for one in notebook.cells if one.cell_type == "code" and one not in worded)
    return [re.sub(r"(?m)^(# @title|_kept, _words =) .*", "", source) for source in cells]


@pytest.mark.parametrize("edition", ["instructor", "site"])
@pytest.mark.parametrize("lesson", LESSONS)
def test_notebook_prints_the_lessons_numbers(shipped, lesson, edition, tmp_path):
    shipped.build("notebook", lessons=(lesson,))
    first, *others = (
        load(shipped.root / "build" / edition / language / f"{lesson}.ipynb")
        for language in ("en", "fr", "bg")
    )
    assert [code(other) for other in others] == [code(first)] * 2
    context = OutputContext(shipped.session())
    body = documents.linked(context, context.course.lessons[lesson], "en", edition).body
    expected = [cell.printed for cell in body.find(Cell)]
    assert expected or edition == "site"
    assert not re.search(r"(import|from) (polycop|figures)", "".join(code(first)))
    executed(first, tmp_path)
    assert [printed(cell) for cell in tagged(first, "recipe")] == expected
    for name in unpacked(first):
        assert (tmp_path / name).read_bytes() == (shipped.root / "content" / name).read_bytes()
