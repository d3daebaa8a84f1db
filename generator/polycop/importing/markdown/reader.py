"""Make a lesson of each page, then let them refer to each other."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import structs

from polycop.importing.destination import Destination
from polycop.importing.lesson import NOTE_MARK, ImportedLesson
from polycop.importing.markdown import cells, macros
from polycop.importing.markdown.blocks import convert
from polycop.importing.markdown.links import Links
from polycop.importing.markdown.notebooks import as_notebook, notebook_body
from polycop.importing.markdown.page import Page
from polycop.importing.markdown.project import Project, read_settings, read_text
from polycop.importing.markdown.solutions import hide_solutions
from polycop.importing.markdown.structure import HEADING, Found, in_prose, masked
from polycop.read.jupyter.front import has_typed_numbers
from polycop.read.jupyter.lesson import separate
from polycop.read.jupyter.parts import Line, Part, joined
from polycop.read.syntax import split_front_matter

_REFERENCES = re.compile(r"(?i)\n#+ (?:references|références|bibliograph\w+)(?: \{.*\})?\s*\Z")


def read(paths: Sequence[Path], destination: Destination) -> list[ImportedLesson]:
    pages = [_page(path, destination) for path in paths]
    links = Links(pages)
    for page in pages:
        links.resolve(page)
    return [page.lesson for page in pages]


def _page(path: Path, destination: Destination) -> Page:
    notebook = as_notebook(path)
    # Its markers of solutions are read whatever the language of its cells.
    whole = separate(structs.replace(notebook, language="python"), "") if notebook else None
    typed, text = split_front_matter(joined(whole.front) + "\n" if whole else read_text(path))
    front = read_settings(typed, path)
    project, lesson = Project(path, front), ImportedLesson(path, "")
    is_pandoc = not notebook and (path.suffix.lower() != ".md" or project.is_quarto)
    page = Page(lesson, project, destination, is_pandoc, bool(notebook), convert)
    if notebook and whole:
        cells.refuse(whole.slips, page)
        page.pasted = {f"{path.name}/{name}": data for name, data in notebook.pictures.items()}
    page.defaults = cells.defaults(page, text)
    lesson.title = page.line(_text(front, "title"))
    lesson.body = (
        notebook_body(page, whole, notebook.language) if notebook and whole else page.convert(text)
    )
    _take_title(page)
    lesson.front["draft"] = "true" if project.text("draft").lower() in ("true", "yes") else ""
    hide_solutions(page)
    lesson.body = _REFERENCES.sub("", _with_sections(lesson.body))
    lesson.body = re.sub(r"\A\s*\n", "", lesson.body)
    lesson.name = destination.reserve_name(path, lesson.title)
    lesson.language = project.text("lang", "language", "sphinx.config.language")
    lesson.bibliography = project.bibliography()
    lesson.front["summary"] = _text(front, "subtitle", "description", "abstract")
    if "```{python}" in lesson.body:
        lesson.execute = page.defaults
        lesson.body = cells.setup_cell(page, text) + lesson.body
    known = macros.of_project(project) | lesson.macros
    lesson.macros = macros.used_in(
        " ".join([lesson.title, lesson.front["summary"], lesson.body]), known
    )
    return page


def _text(front: dict[str, Any], *keys: str) -> str:
    return next((front[key] for key in keys if isinstance(front.get(key), str)), "")


def _take_title(page: Page) -> None:
    """A first heading gives the title if the page has none, or repeats it."""
    lesson = page.lesson
    headings = [Found(one, lesson.body) for one in HEADING.finditer(masked(lesson.body))]
    if not headings:
        return
    first, *others = headings
    is_top = len(first[1]) == 1 or all(len(one[1]) > len(first[1]) for one in others)
    before = masked(lesson.body[: first.match.start()])
    is_open = len(re.findall(r"(?m)^::: ", before)) > len(re.findall(r"(?m)^:::$", before))
    if is_open or not (first[2] == lesson.title or (is_top and not lesson.title)):
        return
    lesson.title = NOTE_MARK.sub("", first[2])
    for name in re.findall(r"#([\w:.-]+)", first[3]):
        labels = [label for label, new in page.renamed.items() if new == name]
        page.renamed |= dict.fromkeys([name, *labels], "")
    start, end = first.match.span()
    lesson.body = lesson.body[:start] + lesson.body[end:].lstrip("\n")


def _with_sections(body: str) -> str:
    """Sections start at ##. If their author numbered them, the text refers to those numbers."""
    headings = [*HEADING.finditer(masked(body))]
    shift = "#" if any(one[1] == "#" for one in headings) else ""
    has_numbers = has_typed_numbers([Part("markdown", (*(Line(one[0]) for one in headings),))])

    def retyped(found: Found) -> str:
        braces = found[3]
        if has_numbers and not re.search("unnumbered|^-$", braces):
            braces = f"{braces} .unnumbered" if braces else "-"
        return f"{(shift + found[1])[:6]} {found[2]}" + f" {{{braces}}}" * bool(braces)

    return in_prose(HEADING, retyped, body)
