"""A lesson's text, whether its file is Markdown or a notebook, and how to point into that file.

The steps count the lines of the text that a notebook becomes. `located` turns those into cells.
"""

import contextlib
import posixpath
import re
from pathlib import Path

from msgspec import structs

from polycop.cache.dependencies import Fingerprints
from polycop.cache.reader import Reader, quoted_line
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem
from polycop.read.jupyter.lesson import Separated, as_typed, lesson_lines, separate
from polycop.read.jupyter.parts import Line, joined
from polycop.read.syntax import split_front_matter

#: What a lesson's file may be, in order of preference.
SUFFIXES = (".md", ".ipynb")


def lesson_text(reader: Reader, path: str) -> str:
    return joined(_lines(reader, path)) + "\n" if Place(path).in_notebook else reader.text(path)


def front_text(reader: Reader, path: str) -> str:
    """The start of `lesson_text`, with its front matter. It is quicker to get."""
    return joined(_separate(reader, path).front) if Place(path).in_notebook else reader.text(path)


def typed_body(reader: Reader, path: str) -> str:
    """The text as its author typed it, without the front matter. Its lines are not places."""
    if Place(path).in_notebook:
        return as_typed(_separate(reader, path))
    return split_front_matter(reader.text(path))[1]


def checked_text(reader: Reader, path: str, diagnostics: Diagnostics) -> str:
    """`lesson_text`, unless a slip in a notebook's markers leaves it unclear what is private."""
    slips = _separate(reader, path).slips if Place(path).in_notebook else []
    problems = [
        Problem(message, _place_of(line, path), hint, severity="error" if is_error else "warning")
        for line, message, hint, is_error in slips
    ]
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise Mistake(*errors)
    diagnostics.extend(problems)
    return lesson_text(reader, path)


def holds_private_cells(reader: Reader, path: str) -> bool:
    whole = _separate(reader, path)
    return any(part.block for part in whole.parts) or any(one.line.cell for one in whole.slips)


def located(problem: Problem, root: Path | None) -> tuple[Problem, str]:
    """A problem with places that its author can find, and the line at fault, if it can be shown."""
    if not root:
        return problem, ""
    place = problem.place and in_cell(problem.place, root)
    related = tuple((in_cell(one, root), role) for one, role in problem.related)
    calls = tuple(at for one in problem.calls if (at := in_cell(one, root)) != place)
    problem = structs.replace(problem, place=place, related=related, calls=calls)
    if not place or not place.in_notebook:
        return problem, quoted_line(place, root) if place else ""
    with contextlib.suppress(Mistake, IndexError):
        cells = Reader(Fingerprints(root)).notebook(place.path).cells if place.cell else ()
        return problem, cells[place.cell - 1].source.split("\n")[place.line - 1].strip()[:160]
    return problem, ""


def in_cell(place: Place, root: Path) -> Place:
    """A place in a notebook, by its cell. Any other is given back as it is."""
    if place.in_notebook and place.line and not place.cell:
        with contextlib.suppress(Mistake, IndexError):
            return _place_of(
                _lines(Reader(Fingerprints(root)), place.path)[place.line - 1], place.path
            )
    return place


def _place_of(line: Line, path: str) -> Place:
    return Place(path, line.number, line.cell) if line.cell else Place(path, 0)


def _separate(reader: Reader, path: str) -> Separated:
    return separate(reader.notebook(path), _folder_title(path))


def _lines(reader: Reader, path: str) -> list[Line]:
    has_shared = reader.exists(posixpath.join(posixpath.dirname(path), "shared.jinja"))
    return lesson_lines(reader.notebook(path), _folder_title(path), has_shared)


def _folder_title(path: str) -> str:
    folder = posixpath.basename(posixpath.dirname(path))
    words = re.sub(r"[-_]+", " ", re.sub(r"^\d+[-_. ]+(?=.)", "", folder))
    return words[:1].upper() + words[1:]
