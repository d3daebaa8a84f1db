"""Any lesson file ends in a document or a located problem, never a traceback.

For a long run: FUZZ_SECONDS=600 FUZZ_SEED=1 pytest tests/generator/test_fuzz.py -s
"""

import itertools
import os
import random
import time

from polycop.diagnostics import Mistake
from polycop.pipeline import documents, pages
from polycop.pipeline.context import OutputContext
from polycop.write import paper, site
from tests.generator.test_privacy import LESSON as PRIVATE
from tests.generator.test_site import LESSON as PUBLIC

PIECES = [
    *"${}[]()<>|*_`~\\@#^!\"'&%:-=.,;0é\t\n\u00a0й",
    *("\n\n", "\n    ", "\n> ", "\n- ", "\n1. ", "\n## ", "\n---\n", "\n```", "\n:::\n", "$$"),
    *("\n::: note\n", "\n::: quiz\n", "\n::: figure\n", "\n::: table\n", "\n::: solution\n"),
    *("{{ ", " }}", "{% ", " %}", "{# ", " #}", "{#a}", "{-}", "{% if r %}", "{% endif %}"),
    *("{{ r.k }}", "{{ r.r2 | num(2) }}", "{{ answer(1) }}", "{{ tick(true) }}", "{{ '' }}"),
    *("{% macro m() %}", "{% endmacro %}", "{{ m() }}", "{% raw %}", "{% set x %}", "{% endset %}"),
    *("[^a]", "\n[^a]: b", "^[a]", "[a](#a)", "[a](b)", "![a](b)", "[a](//[)", "[@doe]", "@a"),
    *("\n|a|b|\n|-|-|\n", "- [x] ", "<!--", "-->", "<div>", "&#0;", "&#xFDD0;", r"\newcommand{\a}"),
]
FRONT = "---\ntitle: A $x$\nsummary: B\n---\n"
PREAMBLE = '{% set r = run("demo.line", slope=2) %}\n'


def mutated(chance):
    blocks = (PUBLIC + PRIVATE).split("\n\n")
    start = chance.randrange(len(blocks))
    body = "\n\n".join(blocks[start : start + chance.randint(0, 5)])
    kept = FRONT + PREAMBLE if chance.random() < 0.9 else ""
    text = body if kept else FRONT + body
    for _ in range(chance.randint(1, 7)):
        at = chance.randint(0, len(text))
        piece = chance.choice(PIECES) * chance.choice([1, 1, 1, 1, 2, 3, 60])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 8]) :]
    return kept + text


def problems_of(project):
    session = project.session()
    context = OutputContext(session)
    try:
        documents.numbered(context, session.course.lessons["one"], "fr")
        page = pages.lesson_page(context, "one", "fr", "instructor")
        site.render_page(page, pages.theme(context), "lesson.html")
        paper.handout(page, pages.theme(context))
    except Mistake as error:
        return [*session.diagnostics, *context.diagnostics, *error.problems]
    return session.diagnostics.errors


def test_fuzz(project):
    project.settings(languages=["fr"])
    project.write("content/references.bib", "@book{doe, author={Doe, J.}, title={T}, year=2020}")
    chance = random.Random(os.environ.get("FUZZ_SEED", "0"))
    end = time.monotonic() + float(os.environ.get("FUZZ_SECONDS", 0))
    sound = 0
    for count in itertools.count():
        if count >= 300 and time.monotonic() > end:
            break
        text = mutated(chance)
        project.write("content/01-one/fr.md", text.encode())
        try:
            problems = problems_of(project)
        except Exception as error:
            raise AssertionError(repr(text)) from error
        assert all(one.place and one.place.line <= text.count("\n") + 2 for one in problems), text
        sound += not problems
    print(f"{count} files, of which {sound} gave a document")
    assert 0 < sound < count
