"""What a reader makes of a file, before it is written into a course."""

import re
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from polycop.document.typography import slug

#: Where something was not converted, by its rank in `ImportedLesson.notes`.
NOTE_MARK = re.compile(r"\x00(\d+)\x00")


@dataclass
class ImportedLesson:
    """A lesson as Polycop's Markdown, with all that it needs from the course."""

    original: Path
    #: Its address, from `Destination.reserve_name`.
    name: str
    #: Markdown on one line.
    title: str = ""
    body: str = ""
    #: The other keys of the front matter, such as `summary` and `draft`.
    front: dict[str, str] = field(default_factory=dict)
    #: The options that hold for all its cells.
    execute: dict[str, str] = field(default_factory=dict)
    #: The code that the original declares, such as "fr" or "fr-FR". If none, its words decide.
    language: str = ""
    #: What to copy or write, by its path inside the lesson's folder.
    files: dict[str, Path | bytes] = field(default_factory=dict)
    #: Whole definitions, by the command that each defines, such as `\R`.
    macros: dict[str, str] = field(default_factory=dict)
    #: BibTeX. The entries that the lesson cites join the course's.
    bibliography: str = ""
    notes: list[str] = field(default_factory=list)

    def note(self, message: str) -> str:
        """List something as not converted. Put the result in the body, where it is to be found.

        The result is a mark that gives the line's number and is then removed.
        """
        self.notes.append(message)
        return f"\0{len(self.notes) - 1}\0"

    def attach(self, content: Path | bytes, name: str = "") -> str:
        """Give a file a free name in the lesson's folder, which needs no quoting in a link."""
        wanted = PurePosixPath(name or (content.name if isinstance(content, Path) else "file"))
        stem, suffix = slug(wanted.stem)[:80] or "file", re.sub(r"[^\w.]", "", wanted.suffix)
        name, count = stem + suffix.lower(), 1
        while self.files.setdefault(name, content) != content:
            count += 1
            name = f"{stem}-{count}{suffix.lower()}"
        return name


def fenced(code: str, language: str = "") -> str:
    """Code between fences that nothing in it can close."""
    fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall("`+", code))])
    return "\n".join([fence + language, code.strip("\n"), fence])
