import subprocess
from textwrap import dedent
from xml.etree import ElementTree

import pytest

from polycop.diagnostics import Mistake, merged
from polycop.exams.making import make

PATH = "content/exams/test.toml"
SUM = """
::: quiz
Add {{ r.n }} and 1.5.

{{ answer(r.n + 1.5) }}

> SECRET working.
:::
"""
CHOICE = """
::: quiz
Which is {{ r.n }}?

- [x] {{ r.n }}
  > SECRET yes.
- [ ] {{ r.n + 1 }}
  > No.
- [ ] {{ r.n + 2 }}
  > No.
:::
"""


class Exams:
    """A course in French and English whose bank holds "sum" and "choice"."""

    path = PATH

    def __init__(self, project, need):
        self.project, self.need = project, need
        project.settings('source_language = "en"', languages=("fr", "en"))
        project.write("figures/dice/experiments.py", "def roll(seed): return {'n': seed % 1000}")
        self.bank("sum", SUM)
        self.bank("choice", CHOICE)
        self.pick("sum", "choice")

    def bank(self, name, body, languages=("fr", "en"), title="Title"):
        """The body starts on line 4."""
        folder = f"exams/bank/{name}"
        shared = '{% set r = run("dice.roll", seed=seed) %}'
        self.project.write(f"content/{folder}/shared.jinja", shared)
        for code in languages:
            self.project.lesson(body, code, folder, f"title: {title}")

    def lesson(self, body, folder="01-one"):
        for code in ("fr", "en"):
            self.project.lesson(body, code, folder)

    def pick(self, *names, extra=""):
        """The first question is on line 4."""
        entries = "".join(f'  {{ use = "{name}", points = 1.5{extra} }},\n' for name in names)
        self.write(f'format = 1\ntitle = "Test"\nquestions = [\n{entries}]\n')

    def write(self, text):
        self.project.write(PATH, dedent(text))

    def make(self, count=1, seed=1, languages=("en",), known=()):
        session = self.project.session
        self.record, self.files = make(session, PATH, list(languages), seed, count, known)
        return self.record

    def problems(self, **options):
        with pytest.raises(Mistake) as raised:
            self.make(**options)
        return [(str(one.place), one.message) for one in merged(raised.value.problems)]

    def pages(self, folder="papers", variant=1, language="en"):
        code = self.record.variants[variant - 1].code
        return self.pages_of(self.files[language][f"{folder}/{code}.pdf"])

    def pages_of(self, pdf):
        text = subprocess.check_output([self.need("pdftotext"), "-layout", "-", "-"], input=pdf)
        return [" ".join(page.split()) for page in text.decode().split("\f")[:-1]]

    def text(self, *arguments, **options):
        return " ".join(self.pages(*arguments, **options))

    def moodle(self, language="en"):
        return list(ElementTree.fromstring(self.files[language]["moodle.xml"]))


@pytest.fixture
def exams(project, need):
    return Exams(project, need)
