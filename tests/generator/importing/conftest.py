import html
import re

import pytest

from polycop.importing.destination import Destination
from polycop.importing.latex import pdflatex
from polycop.importing.readers import read_all
from polycop.importing.writing import write_lessons
from tests.project import Project


class Imported:
    """Files that were imported into a new course."""

    def __init__(self, project, paths, language):
        destination = Destination(project.root)
        self.project = project
        self.lessons = write_lessons(read_all(paths, destination), destination, language)[0]
        self.texts = [self.file(lesson.path) for lesson in self.lessons]
        self.text = self.texts[0]
        self.notes = [one.message for lesson in self.lessons for one in lesson.unconverted]
        self._is_built = False

    def file(self, path):
        return (self.project.root / path).read_text("utf-8")

    def page(self, edition="site", rank=0):
        if not self._is_built:
            self.project.build()
            self._is_built = True
        _, folder, file = self.lessons[rank].path.split("/")
        return self.project.page(folder.partition("-")[2], file[:2], edition)

    def words(self, edition="site", rank=0):
        """What a reader of the built page sees."""
        main = re.search(r"(?s)<main.*</main>", self.page(edition, rank))[0]
        return " ".join(html.unescape(re.sub(r"<[^>]*>", "", main)).split())


@pytest.fixture
def through_pandoc(tmp_path, need, monkeypatch):
    """Write files, and import those that are named, or else the first."""
    need("pandoc")
    monkeypatch.setattr(pdflatex, "program", lambda: None)
    (tmp_path / "course").mkdir(exist_ok=True)
    project = Project.at(tmp_path / "course")

    def run(files, *names, language=None):
        for name, content in files.items():
            path = tmp_path / "originals" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        paths = [tmp_path / "originals" / name for name in names or [*files][:1]]
        return Imported(project, paths, language)

    with project.pool:
        yield run
