"""One page while it is converted, and how its blocks are written."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from polycop.document.tex import label_id
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson
from polycop.importing.markdown.project import Project, read_text
from polycop.importing.markdown.structure import pieces
from polycop.importing.tree.vocabulary import is_solution_title, kind_named
from polycop.read.expand.masking import cuts_private_block
from polycop.read.syntax import split_front_matter

MAX_INCLUDES = 500
_FOR_INSTRUCTORS = re.compile("staff|lecturer|prof|notes|hidden")
_INVITATION = re.compile(
    r"(?i)\W*(?:click|show|see|view|reveal|check|voir|afficher|cliquez)\b.*\b(\w+)\W*"
)


@dataclass
class Page:
    lesson: ImportedLesson
    project: Project
    destination: Destination
    #: Whether it is Pandoc's Markdown, as in Quarto and R Markdown.
    is_pandoc: bool
    is_notebook: bool
    #: Converts any part of the page, such as the body of a block.
    converter: Callable[["Page", str], str]
    #: The ids that the original's labels have become.
    renamed: dict[str, str] = field(default_factory=dict)
    #: Pictures that were pasted into a notebook, by their address in it.
    pasted: Mapping[str, bytes] = field(default_factory=dict)
    #: The calls, such as "[^1]", of the footnotes that it defines.
    footnotes: set[str] = field(default_factory=set)
    #: The addresses and settings of pictures that are called as ![words][name], by name.
    pictures: dict[str, str] = field(default_factory=dict)
    #: The options that hold for all its cells, where they are not a lesson's.
    defaults: dict[str, str] = field(default_factory=dict)
    #: How many blocks are open, and how many files were included.
    depth: int = 0
    includes: int = 0
    _ids: Counter[str] = field(default_factory=Counter)

    def convert(self, text: str) -> str:
        return self.converter(self, text)

    def line(self, text: str) -> str:
        return " ".join(self.convert(text).split())

    def note(self, message: str) -> str:
        return self.lesson.note(message)

    def identify(self, label: str, prefix: str) -> str:
        """The id for a label, which starts as those of its kind do."""
        if not (name := label_id(label)):
            return ""
        if prefix and not name.startswith(f"{prefix}-"):
            name = prefix + "-" + re.sub(rf"^(?:{prefix}|exr|tab|sol)[-:_]", "", name)
        self._ids[name] += 1
        if self._ids[name] > 1:
            name += f"-again-{self._ids[name]}"
        self.renamed.setdefault(label, name)
        return name

    def included(self, name: str, folder: Path | None = None) -> str | None:
        """The text of a file that the page includes, if it is there."""
        self.includes += 1
        path = self.project.find(name, folder) or self.project.find(name)
        if not path or not path.is_file() or self.includes > MAX_INCLUDES:
            return None
        front, body = split_front_matter(text := read_text(path))
        return (body if re.match(r"\s*[\w-]+:", front) else text).strip("\n")

    def block(self, name: str, body: str, label: str = "", title: str = "", *more: str) -> str:
        """`body` and `title` are converted already. `more` are classes and settings."""
        kind = self.destination.kinds.get(name)
        is_bare = kind and kind.is_private and not (label or title or more)
        if is_bare and body.startswith(f"::: {name}") and len([*pieces(body)]) == 1:
            return body
        identifier = self.identify(label, kind.prefix if kind else "")
        parts = [identifier and f"#{identifier}", title and f"title={quoted(title)}", *more]
        braces = " ".join(filter(None, parts))
        return "\n".join(filter(None, [f"::: {name}" + (braces and f" {{{braces}}}"), body, ":::"]))

    def set_aside(self, text: str, why: str) -> str:
        """Keep what the original did not show either, as a comment."""
        return comment(text).replace("<!--", "<!--" + self.note(why))


def comment(text: str) -> str:
    inner = text.replace("<!--", "<!- -").replace("-->", "-- >").strip()
    if cuts_private_block(inner + "\n"):
        inner = re.sub(r"(?m)^(?=[ \t>*+-]*:::)", r"\\", inner)
    gap = "\n" if "\n" in inner else " "
    return f"<!--{gap}{inner}{gap}-->"


def quoted(value: str) -> str:
    if '"' in value and "'" not in value:
        return f"'{value}'"
    return '"' + re.sub(r'"([^"]*)"', r"“\1”", value).replace('"', "”") + '"'


def privacy_of(*names: str) -> str:
    """The private block that a class, a tag or a profile of one of these names stands for."""
    words = [word for name in names for word in re.findall(r"[^\W_]+", name.lower())]
    kinds = {(kind_named(word) or [""])[0] for word in words}
    if "solution" in kinds:
        return "solution"
    is_private = "instructor" in kinds or any(map(_FOR_INSTRUCTORS.fullmatch, words))
    return "instructor" if is_private else ""


def announces_solution(title: str) -> bool:
    """As do "Solution to exercise 2", "Answer (click)" and "Click to see the answer"."""
    words = re.sub(r"<[^<>]*>|\{[^{}]*\}|(?<=\w)\s*[:(].*", "", title[:300])
    invitation = _INVITATION.fullmatch(words)
    return is_solution_title(invitation[1] if invitation else words)
