"""Make a lesson's notebook, with the data that its code reads."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from polycop.cache.facts import MISSING
from polycop.diagnostics import mistake
from polycop.document.nodes import Code, Recipe
from polycop.document.page import Files
from polycop.pipeline import pages
from polycop.pipeline.targets import Target
from polycop.pipeline.work import Work
from polycop.write.notebook.cells import starters, write_notebook

#: Recipes run from here, and the notebook's own folder stands in for it.
_HOME = "content/"
_SOURCES = (".md", ".jinja", "/translations.json")
_PRIVATE_FOLDERS = ("content/exams/", "figures/", "build/")
_NAMED = re.compile(r"""["'](?:\./)?(data/[^"'\n\\]{1,200})["']""")
_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#.*""")


def notebook(work: Work, target: Target, downloads: dict[str, str]) -> Files:
    """The page is one edition's, so a file that only a solution reads stays with that solution."""
    page = pages.lesson_page(work, target.lesson, target.language, target.edition)
    data: Files = {}
    for node in page.document.body.walk():
        codes: Sequence[Code | Recipe] = [node] if isinstance(node, Recipe) else starters(node)
        for code in codes:
            data |= work.attempt(code.place, partial(_data_of, work, code)) or {}
    work.stop_if_faulty()
    return {target.path: write_notebook(page, data)}


def _data_of(work: Work, code: Code | Recipe) -> Files:
    paths = sorted({*_named(work, code), *_opened(work, code)})
    for path in paths:
        if not _is_data(work, path):
            hint = "a recipe must stand alone: import libraries only, and read from content/data"
            raise mistake(f"this recipe reads {path}, which a notebook cannot carry", hint=hint)
    return {path.removeprefix(_HOME): work.reader.binary(path) for path in paths}


def _named(work: Work, code: Code | Recipe) -> Iterator[str]:
    """Code to complete never runs, and Python does not see what compiled code opens."""
    for name in _NAMED.findall(_COMMENT.sub(lambda found: found[1] or "", code.text)):
        if posixpath.normpath(name) == name and work.reader.exists(_HOME + name):
            yield _HOME + name


def _opened(work: Work, code: Code | Recipe) -> Iterator[str]:
    """The course's files that the worker saw the recipe read. The recipe does not run again."""
    if not isinstance(code, Recipe):
        return
    topic, _, script = code.name.partition(".")
    alone = Work(work.session)
    alone.recipe(code.name)()
    for fact, state in alone.reader.seen.items():
        kind, _, path = fact.partition(":")
        is_own = path == f"figures/{topic}/recipes/{script}.py"
        if kind == "file" and state != MISSING and not is_own and not Path(path).is_absolute():
            yield path


def _is_data(work: Work, path: str) -> bool:
    """Sources are never packed: they hold solutions and exams."""
    root = work.reader.root
    real = Path(os.path.relpath(os.path.realpath(root / path), root)).as_posix()
    if real.startswith(f"{_HOME}data/"):
        return True
    if real.lower().endswith(_SOURCES) or real.lower().startswith(_PRIVATE_FOLDERS):
        return False
    folders = (f"{lesson.folder}/" for lesson in work.course.lessons.values())
    return path.startswith((f"{_HOME}data/", *folders))
