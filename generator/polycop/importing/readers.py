"""Which reader takes which file."""

import importlib
from collections.abc import Sequence
from pathlib import Path

from polycop.diagnostics import Place, mistake
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson

#: Modules of this package, by the suffix that they read. Each has a function
#: `read(paths: Sequence[Path], destination: Destination) -> list[ImportedLesson]`.
#: It gets all its files at once, since they may refer to each other.
READERS = {
    **dict.fromkeys((".ipynb", ".py", ".qmd", ".rmd", ".md"), "markdown.reader"),
    ".tex": "latex.reader",
    ".docx": "word.reader",
}
_SAVE_AS = dict.fromkeys((".doc", ".odt", ".rtf", ".pages"), "save it as .docx first")
_SAVE_AS[".pdf"] = "import the file that the PDF was made from"


def read_all(paths: Sequence[Path], destination: Destination) -> list[ImportedLesson]:
    """The lessons of these files, in the files' order, unless their reader knows a better one."""
    unique = list({path.resolve(): path for path in paths}.values())
    groups: dict[str, list[Path]] = {}
    for path in unique:
        if (suffix := path.suffix.lower()) not in READERS:
            hint = _SAVE_AS.get(suffix, "import reads " + ", ".join(READERS))
            raise mistake("this kind of file cannot be imported", Place(str(path)), hint)
        groups.setdefault(READERS[suffix], []).append(path)
    placed: list[tuple[int, ImportedLesson]] = []
    for name, group in groups.items():
        lessons = importlib.import_module(f"polycop.importing.{name}").read(group, destination)
        placed += zip(sorted(unique.index(one.original) for one in lessons), lessons, strict=True)
    return [lesson for _, lesson in sorted(placed, key=lambda pair: pair[0])]
