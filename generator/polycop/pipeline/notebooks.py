"""Make a lesson's notebook, with the data that its code reads."""

import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from polycop.cache.dependencies import MISSING
from polycop.diagnostics import mistake
from polycop.document.nodes import Code, Recipe
from polycop.document.page import Files
from polycop.pipeline import pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.targets import Target
from polycop.write.notebook.cells import starters, write_notebook

#: Recipes run from here, and the notebook's own folder stands in for it.
_HOME = "content/"
_SOURCES = (".md", ".jinja", "/translations.json")
_PRIVATE_FOLDERS = ("content/exams/", "figures/", "build/")
_NAMED = re.compile(r"""["'](?:\./)?(data/[^"'\n\\]{1,200})["']""")
_COMMENT = re.compile(r"""("[^"\n]*"|'[^'\n]*')|#.*""")


def notebook(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    """A file that only a solution reads is packed only in editions that show that solution."""
    page = pages.lesson_page(context, target.lesson, target.language, target.edition)
    data: Files = {}
    for node in page.document.body.walk():
        codes: Sequence[Code | Recipe] = [node] if isinstance(node, Recipe) else starters(node)
        for code in codes:
            data |= context.attempt(code.place, partial(_data_of, context, code)) or {}
    context.diagnostics.raise_errors()
    return {target.path: write_notebook(page, data)}


def _data_of(context: OutputContext, code: Code | Recipe) -> Files:
    paths = sorted({*_named(context, code), *_opened(context, code)})
    for path in paths:
        if not _is_data(context, path):
            hint = "a recipe must stand alone: import libraries only, and read from content/data"
            raise mistake(f"this recipe reads {path}, which a notebook cannot carry", hint=hint)
    return {path.removeprefix(_HOME): context.reader.binary(path) for path in paths}


def _named(context: OutputContext, code: Code | Recipe) -> Iterator[str]:
    """Code to complete never runs, and Python does not see what compiled code opens."""
    for name in _NAMED.findall(_COMMENT.sub(lambda found: found[1] or "", code.text)):
        if posixpath.normpath(name) == name and context.reader.exists(_HOME + name):
            yield _HOME + name


def _opened(context: OutputContext, code: Code | Recipe) -> Iterator[str]:
    """The course's files that the worker saw the recipe read. The recipe does not run again."""
    if not isinstance(code, Recipe):
        return
    topic, _, script = code.name.partition(".")
    alone = OutputContext(context.session)
    alone.recipe(code.name)()
    for dependency, state in alone.reader.dependencies.items():
        kind, _, path = dependency.partition(":")
        is_own = path == f"figures/{topic}/recipes/{script}.py"
        if kind == "file" and state != MISSING and not is_own and not Path(path).is_absolute():
            yield path


def _is_data(context: OutputContext, path: str) -> bool:
    """Sources are never packed: they hold solutions and exams."""
    root = context.reader.root
    real = Path(os.path.relpath(os.path.realpath(root / path), root)).as_posix()
    if real.startswith(f"{_HOME}data/"):
        return True
    if real.lower().endswith(_SOURCES) or real.lower().startswith(_PRIVATE_FOLDERS):
        return False
    folders = (f"{lesson.folder}/" for lesson in context.course.lessons.values())
    return path.startswith((f"{_HOME}data/", *folders))
