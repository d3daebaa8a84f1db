"""A course in a scratch folder, with its tool's commands and the checks on what they write."""

import itertools
import os
import re
import shlex
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from pypdf import PdfReader

from tests.benchmarks import notebooks
from tests.benchmarks.courses import PolycopSyntax, QuartoSyntax, write_course
from tests.benchmarks.lessons import LANGUAGES

#: The start of an English paragraph, in Markdown or JSON, with the word that an earlier edit left.
OPENING = re.compile(r"(\n\n|\\n\\n)(?:Draft\d+ )?(?=[A-Z][a-z]+ [a-z])")
EDITS = itertools.count(1000)


class Failure(Exception):
    """A run failed or did not produce its output, so its time means nothing."""


def environment():
    return {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Project:
    languages = LANGUAGES

    @classmethod
    def write(cls, folder, lessons, length):
        return write_course(folder, cls.syntax, lessons, length)

    def __init__(self, folder, lessons, program):
        self.folder, self.lessons, self.program = folder, lessons, program
        self.edited = lessons[len(lessons) // 2]
        self.log = folder.with_suffix(".log")
        self.environment = environment()

    def start(self, *arguments):
        # A file, because a daemon would hold a pipe open.
        with self.log.open("wb") as log:
            return subprocess.Popen(
                [self.program, *map(str, arguments)],
                cwd=self.folder,
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def run(self, *arguments):
        process = self.start(*arguments)
        if process.wait():
            raise self.failure(f"`{shlex.join(process.args)}` exited with {process.returncode}")

    def failure(self, cause):
        return Failure(f"{cause}\n{self.log.read_text('utf-8', 'replace')[-2000:]}")

    def change_one_word(self):
        word = f"Draft{next(EDITS)}"
        text = self.source().read_text("utf-8")
        self.source().write_text(OPENING.sub(rf"\1{word} ", text, count=1), "utf-8")
        return word

    def expect(self, *paths):
        for path in paths:
            if not path.is_file() or not path.stat().st_size:
                raise self.failure(f"{path} was not written")

    def expect_everything(self):
        for language, lesson in itertools.product(self.languages, self.lessons):
            page = self.page(language, lesson)
            self.expect(page, self.pdf(language, lesson))
            if "fig-" not in page.read_text("utf-8"):
                raise self.failure(f"{page} has no figure")

    def expect_word(self, word, in_pdf):
        page, pdf = self.page("en", self.edited), self.pdf("en", self.edited)
        self.expect(page)
        if word not in page.read_text("utf-8"):
            raise self.failure(f"{page} lacks the edit")
        if in_pdf:
            self.expect(pdf)
            if not any(word in sheet.extract_text() for sheet in PdfReader(pdf).pages):
                raise self.failure(f"{pdf} lacks the edit")


class Polycop(Project):
    syntax = PolycopSyntax

    @property
    def site(self):
        return self.folder / "build" / "site"

    def source(self):
        return next(self.folder.glob(f"content/*[0-9]-{self.edited}/en.*"))

    def page(self, language, lesson):
        return self.site / language / lesson / "index.html"

    def pdf(self, language, lesson):
        return self.site / language / f"{lesson}.pdf"

    def build(self):
        self.run("build")

    def build_edited(self, pdf):
        self.run("build", *([] if pdf else ["--format", "html"]))

    def serve(self, port):
        return self.start("serve", ".", "--port", port), f"/en/{self.edited}/"

    def worth_requesting(self, text):
        return True


class Quarto(Project):
    syntax = QuartoSyntax
    #: Seconds that a kernel lives on. In a full render it serves both formats, then frees its
    #: memory; while editing it stays warm.
    BRIEFLY, THROUGHOUT = 10, 300

    def __init__(self, folder, lessons, program):
        super().__init__(folder, lessons, program)
        self.environment |= {"QUARTO_PYTHON": sys.executable}
        prefix = Path(program).resolve().parent.parent
        if (prefix / "etc/conda/activate.d/quarto.sh").is_file():
            self.activate(prefix)

    def activate(self, prefix):
        script = 'for file in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$file"; done; env -0'
        before = self.environment | {"CONDA_PREFIX": str(prefix)}
        after = subprocess.check_output(["bash", "-c", script], env=before, text=True)
        self.environment = dict(entry.split("=", 1) for entry in after.split("\0") if entry)
        # The package's scripts point these two at folders that do not exist.
        self.environment["QUARTO_DENO_DOM"] = str(prefix / "lib" / "deno_dom.so")
        self.environment.pop("TYPST_FONT_PATHS", None)

    def source(self):
        return self.folder / "en" / f"{self.edited}.qmd"

    def page(self, language, lesson):
        return self.folder / "_site" / language / f"{lesson}.html"

    def pdf(self, language, lesson):
        return self.page(language, lesson).with_suffix(".pdf")

    def build(self):
        self.run("render", "--execute-daemon", self.BRIEFLY)

    def build_edited(self, pdf):
        """Quarto is told which file changed. Polycop has to find out."""
        formats = [] if pdf else ["--to", "html"]
        source = self.source().relative_to(self.folder)
        self.run("render", source, *formats, "--execute-daemon", self.THROUGHOUT)

    def serve(self, port):
        options = ["--host", "127.0.0.1", "--port", port, "--no-browser"]
        server = self.start("preview", *options, "--execute-daemon", self.THROUGHOUT)
        return server, f"/{self.page('en', self.edited).relative_to(self.folder / '_site')}"

    def worth_requesting(self, text):
        """A browser waits to be told to reload: an early request makes Quarto render twice."""
        with suppress(FileNotFoundError):
            return text.encode() in self.page("en", self.edited).read_bytes()
        return False


class Notebooks(Project):
    languages = ("en",)

    @classmethod
    def write(cls, folder, lessons, length):
        return notebooks.write_notebooks(folder, cls.files_of, lessons)

    def change_last_cell(self):
        """The cell prints the word in capitals, so finding those shows that it ran."""
        word = f"Largest{next(EDITS)}"
        text = self.source().read_text("utf-8")
        self.source().write_text(re.sub(r"Largest\d*", word, text), "utf-8")
        return word.upper()

    def expect_everything(self):
        super().expect_everything()
        for lesson in self.lessons:
            if "LARGEST" not in self.page("en", lesson).read_text("utf-8"):
                raise self.failure(f"the last cell of {lesson} did not run")


class PolycopNotebooks(Notebooks, Polycop):
    files_of = staticmethod(notebooks.for_polycop)


class QuartoNotebooks(Notebooks, Quarto):
    files_of = staticmethod(notebooks.for_quarto)

    def source(self):
        return self.folder / self.edited / "index.qmd"

    def page(self, language, lesson):
        return self.folder / "_site" / lesson / "index.html"
