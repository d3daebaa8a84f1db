"""Which of the course's files go to students with an exercise or a listing."""

import contextlib
import posixpath
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from polycop.cache.reader import Reader
from polycop.diagnostics import Mistake
from polycop.document.nodes import Cell
from polycop.read import code_needs
from polycop.read.link.files import publishable

#: In bytes. A phone would have to download it, and hold it in memory.
MAX_FILE = 25_000_000
#: Each file's name in the code, with its path in the course.
Given = tuple[tuple[str, str], ...]


class ExerciseFiles(Struct, frozen=True):
    given: Given
    #: Whether a page would have all that the code reads.
    is_enough: bool


def files_of(
    reader: Reader, folder: str, code: str, cells: Sequence[Cell], written: Collection[str]
) -> ExerciseFiles:
    """`code` is what students see, and `cells` run before it.

    `written` are the files that the lesson's cells write. They may hold a solution's work.
    """
    opened = code_needs.opened_files(code)
    wanted = {posixpath.relpath(path, folder): path for cell in cells for path in cell.files}
    # As for a recipe, "data/…" means content/data.
    guesses = [
        (name, "content/" + name.removeprefix("../")) for name in code_needs.named_data(code)
    ]
    guesses += [(name, posixpath.normpath(f"{folder}/{name}")) for name in opened]
    for name, path in guesses:
        if name not in wanted and path.startswith("content/") and reader.exists(path):
            wanted[name] = path
    given = {
        name: path
        for name, path in sorted(wanted.items())
        if path not in written and _may_give(reader, path, folder)
    }
    lacking = {
        name for name in wanted.keys() - given if name in opened or wanted[name] not in written
    }
    is_light = all(_size(reader, path) <= MAX_FILE for path in given.values())
    return ExerciseFiles((*given.items(),), is_light and not lacking)


def linked_data(reader: Reader, folder: str, cells: Iterable[Cell]) -> list[str]:
    """The files that these cells read, and that a page may offer beside their code."""
    paths = sorted({path for cell in cells for path in cell.files})
    return [p for p in paths if _may_give(reader, p, folder) and _size(reader, p) <= MAX_FILE]


def _may_give(reader: Reader, path: str, folder: str) -> bool:
    """Another lesson's files may not be released yet."""
    homes = ("content/data/", folder + "/")
    with contextlib.suppress(Mistake):
        real = reader.real_path(publishable(reader, "", path))
        return path.startswith(homes) and real.startswith(homes)
    return False


def _size(reader: Reader, path: str) -> int:
    reader.depend(f"stat:{(real := reader.real_path(path))}")
    return (reader.root / real).stat().st_size
