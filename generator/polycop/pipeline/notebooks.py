"""Make a lesson's notebook, with the data that its code reads."""

import os
import posixpath
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from polycop.diagnostics import Place, Problem, mistake
from polycop.document.nodes import Code, OutputImage, Plot, Starter
from polycop.document.page import Files, Page
from polycop.document.tree import file_of
from polycop.pipeline import pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.targets import Target
from polycop.read.code_needs import named_data
from polycop.workers.jobs import Task
from polycop.write.notebook.cells import runnable, write_notebook

PIXELS = Task("polycop.engines.pictures.pixels:png_of", bytes)
#: In bytes. A larger file would make the notebook too slow to open.
MAX_FILE = 25_000_000
#: Recipes run from here, and the notebook's own folder stands in for it.
_HOME = "content"
_STYLE = "templates/figures.mplstyle"
_SOURCES = (".md", ".ipynb", ".qmd", ".jinja", "/translations.json")
_PRIVATE_FOLDERS = ("content/exams/", "figures/", "build/")


def notebook(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    """A file that only a solution reads is packed only in editions that show that solution."""
    page = pages.lesson_page(context, target.lesson, target.language, target.edition)
    body, folder = page.document.body, context.course.lessons[target.lesson].folder
    drawn = {
        svg: (place, context.start(PIXELS, svg, "figure as PNG")) for svg, place in _svgs(page)
    }
    data: Files = {}
    for starter in body.find(Starter):
        data |= {name: context.reader.binary(path) for name, path in starter.files}
    for cell in runnable(body):
        if cell.recipe:
            own = "figures/{}/recipes/{}.py".format(*cell.recipe.split(".", 1))
            # The style of figures is read for the recipe, and not by it.
            read = tuple(one for one in cell.files if one not in (own, _STYLE))
            data |= (
                context.attempt(cell.place, partial(_of_script, context, cell.source, read)) or {}
            )
        else:
            data |= _of_cell(context, cell.files, folder, cell.place)
    pixels = {svg: context.attempt(place, wait) or b"" for svg, (place, wait) in drawn.items()}
    context.diagnostics.raise_errors()
    return {target.path: write_notebook(page, data, pixels)}


def _svgs(page: Page) -> Iterator[tuple[bytes, Place]]:
    art = page.art
    for node in (
        one for root in (page.document.summary, page.document.body) for one in root.walk()
    ):
        if isinstance(node, Plot):
            drawing = art.drawing(node)
            still = drawing.explorer.panels if drawing.explorer else drawing.picture
            yield still.svg.encode(), node.place
            continue
        file = file_of(node)
        name = (
            node.name
            if isinstance(node, OutputImage)
            else art.pictures.get(file.path, "")
            if file
            else ""
        )
        if name.lower().endswith(".svg"):
            yield art.files[name], node.place


def _of_cell(context: OutputContext, paths: tuple[str, ...], folder: str, place: Place) -> Files:
    """By their paths from the lesson's folder."""
    data: Files = {}
    for path in paths:
        if not _is_data(context, path):
            cause, hint = "may be private", "move it to the lesson's folder, or to content/data"
        elif len(content := context.reader.binary(path)) > MAX_FILE:
            cause, hint = f"is over {MAX_FILE // 10**6} MB", "give it to students apart"
        else:
            data[posixpath.relpath(path, folder)] = content
            continue
        message = f"the notebook does not carry {path}, which {cause}"
        context.diagnostics.add(Problem(message, place, hint, severity="warning"))
    return data


def _of_script(context: OutputContext, code: Code, read: tuple[str, ...]) -> Files:
    """For a recipe."""
    paths = sorted({*_named(context, code), *read})
    for path in paths:
        if not _is_data(context, path):
            hint = "a recipe must stand alone: import libraries only, and read from content/data"
            raise mistake(f"this recipe reads {path}, which a notebook cannot carry", hint=hint)
    return {posixpath.relpath(path, _HOME): context.reader.binary(path) for path in paths}


def _named(context: OutputContext, code: Code) -> Iterator[str]:
    """Python does not see what compiled code opens."""
    for name in (one for one in named_data(code.text) if one.startswith("data/")):
        if context.reader.exists(f"{_HOME}/{name}"):
            yield f"{_HOME}/{name}"


def _is_data(context: OutputContext, path: str) -> bool:
    """Sources are never packed: they hold solutions and exams."""
    root = context.reader.root
    real = Path(os.path.relpath(os.path.realpath(root / path), root)).as_posix()
    if real.startswith(f"{_HOME}/data/"):
        return True
    if real.lower().endswith(_SOURCES) or real.lower().startswith(_PRIVATE_FOLDERS):
        return False
    lessons = context.course.lessons | context.course.left_out
    folders = (f"{lesson.folder}/" for lesson in lessons.values())
    return path.startswith((f"{_HOME}/data/", *folders)) and "/." not in path
