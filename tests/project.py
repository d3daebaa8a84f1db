"""A small course in a temporary folder, built in this process or through the command line."""

import os
import shutil
import subprocess
import sys
from textwrap import dedent

import pytest
from pypdf import PdfReader

from polycop.diagnostics import Mistake, merged
from polycop.pipeline.build import Selection, build
from polycop.pipeline.session import Session
from polycop.resources import SHIPPED
from polycop.workers.pool import Pool

EXPERIMENTS = """
def line(slope=2.0):
    return {"slope": slope, "x": [0, 1, 2], "y": [0, slope, 2 * slope], "r2": 0.87, "k": 12}
"""
PLOTS = """
def line(fig, r, t):
    ax = fig.subplots()
    ax.plot(r.x, r.y)
    ax.set(xlabel=t("x"), ylim=(0, 10))
"""
LABELS = """
[en]
x = "Area"
slope = "Slope"
alt.line = "A rising line."
[fr]
x = "Surface"
slope = "Pente"
alt.line = "Une droite qui monte."
[bg]
x = "Площ"
slope = "Наклон"
alt.line = "Растяща права."
"""


class Project:
    def __init__(self, root, languages=("en",)):
        self.root = root.resolve()
        self.pool = Pool(self.root)
        #: What the last build ran, each with its reason.
        self.ran = {}
        self.warnings = []
        if not languages:
            return
        self.settings(languages=languages)
        self.write("figures/demo/experiments.py", EXPERIMENTS)
        self.write("figures/demo/plots.py", PLOTS)
        self.write("figures/demo/labels.toml", LABELS)

    @classmethod
    def at(cls, root):
        """A course that is already there."""
        return cls(root, languages=())

    def write(self, path, content):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content if isinstance(content, bytes) else dedent(content).encode())

    def replace(self, path, old, new):
        text = (self.root / path).read_text(encoding="utf-8")
        assert old in text
        self.write(path, text.replace(old, new).encode())

    def settings(self, extra="", languages=("en",)):
        self.write("content/course.toml", f'languages = {list(languages)}\ntitle = "C"\n{extra}')

    def lesson(self, body, language="en", folder="01-one", front="title: One"):
        """With one line of front matter, the body starts on line 4."""
        text = f"---\n{front}\n---\n" + dedent(body).removeprefix("\n")
        self.write(f"content/{folder}/{language}.md", text.encode())

    def session(self):
        self.ran, self.warnings = {}, []
        return Session(self.root, self.pool, self)

    def started(self, label, reason):
        self.ran[label] = reason

    def finished(self, label):
        pass

    def warned(self, warning):
        self.warnings.append(warning)

    def build(self, *formats, **only):
        return build(self.session(), Selection(formats or ("html",), **only))

    def problems(self, *formats):
        with pytest.raises(Mistake) as raised:
            self.build(*formats)
        return merged(raised.value.problems)

    def page(self, lesson="one", language="en", edition="site"):
        path = self.root / "build" / edition / language / lesson / "index.html"
        return path.read_text(encoding="utf-8")

    def pdf_text(self, path, edition="site"):
        pages = PdfReader(self.root / "build" / edition / path).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    def output(self):
        """Every published file of both editions."""
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for edition in ("site", "instructor")
            for path in (self.root / "build" / edition).rglob("*")
            if path.is_file()
        }

    def clean_output(self, elsewhere, *formats):
        """What a first build of the same sources gives, in another folder."""
        shutil.copytree(self.root, elsewhere, ignore=shutil.ignore_patterns("build"))
        twin = Project.at(elsewhere)
        with twin.pool:
            twin.build(*formats)
        return twin.output()

    def command(self, *arguments):
        return [sys.executable, "-m", "polycop", *map(str, arguments)]

    def run(self, *arguments, env=None, **options):
        return subprocess.run(
            self.command(*arguments),
            cwd=self.root,
            env=os.environ | {"GITHUB_ACTIONS": ""} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=600,
            **options,
        )


@pytest.fixture
def project(tmp_path):
    made = Project(tmp_path / "course")
    with made.pool:
        yield made


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """A copy of the shipped course, whose cache its tests share."""
    project = Project(tmp_path_factory.mktemp("shipped"))
    for folder in ("content", "figures"):
        shutil.copytree(SHIPPED / folder, project.root / folder, dirs_exist_ok=True)
    with project.pool:
        yield project
