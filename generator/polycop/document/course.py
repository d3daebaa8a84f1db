"""A course as it is on disk, before any lesson is expanded."""

import re
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from polycop.document.blocks import BlockKind
from polycop.document.language import Language, Translated

Edition = Literal["site", "instructor"]
EDITIONS: tuple[Edition, ...] = ("site", "instructor")
#: The only Markdown that the author and the notice may hold, since they also go in page margins.
SETTING_LINK = re.compile(r"(?<!!)\[([^][]+)\]\(((?:https?|mailto):[^()\s]+)\)")
BIBLIOGRAPHY = "content/references.bib"


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """`content/course.toml`."""

    languages: Annotated[tuple[str, ...], Meta(min_length=1)]
    title: Translated = ""
    subtitle: Translated = ""
    author: Translated = ""
    #: A line at the foot of pages, such as a licence.
    notice: Translated = ""
    #: A picture in `content/` or in the course's root.
    logo: Translated = ""
    #: The colour of links, numbers and rules, as `#rrggbb` once loaded.
    accent: str = ""
    #: The first language, unless given.
    source_language: str = ""
    paper: Literal["A4", "Letter"] = "A4"
    released_solutions: tuple[str, ...] = ()
    #: Titles of parts, by the lesson that opens each.
    parts: dict[str, Translated] = {}
    #: Where the site is published. Handouts link to it.
    url: str = ""
    #: Seconds that one experiment, plot or recipe may take.
    time_limit: Annotated[float, Meta(gt=0, le=1e6)] = 300
    #: The `[blocks.NAME]` tables, as they are written. `Course.blocks` has what they mean.
    blocks: dict[str, Any] = {}


class FrontMatter(Struct, frozen=True, forbid_unknown_fields=True):
    title: Annotated[str, Meta(min_length=1)]
    summary: str = ""
    duration: Annotated[int, Meta(ge=0)] = 0
    draft: bool = False
    source: str = ""


class Version(Struct, frozen=True):
    """One language's file of a lesson."""

    language: str
    path: str
    front: FrontMatter


class Lesson(Struct, frozen=True):
    """A folder of `content/`, or a question of the exams' bank, with its file in each language."""

    #: The folder's name without its number, as addresses have it.
    name: str
    folder: str
    #: Its place in the course, from 1. Zero for a document that stands alone.
    number: int
    source: str
    versions: dict[str, Version]
    draft: bool = False

    def version(self, language: str) -> Version:
        """The translation, or the source where there is none."""
        return self.versions.get(language) or self.versions[self.source]


class Term(Struct, frozen=True, forbid_unknown_fields=True):
    term: str
    definition: str


class Course(Struct, frozen=True):
    """All that the load step reads. Every later step of a build gets it through the session."""

    settings: Settings
    languages: dict[str, Language]
    lessons: dict[str, Lesson]
    #: Every kind of block that its lessons may use, by name.
    blocks: dict[str, BlockKind]
    macros: str = ""
    #: Terms by id, then by language.
    glossary: dict[str, dict[str, Term]] = {}
    #: The lesson and language of each translation whose source has changed since its record.
    outdated: tuple[tuple[str, str], ...] = ()

    def wording(self, text: Translated, language: str) -> str:
        if isinstance(text, str):
            return text
        return text.get(language) or text.get(self.settings.source_language, "")

    def lessons_of(self, edition: Edition) -> list[Lesson]:
        return [one for one in self.lessons.values() if edition == "instructor" or not one.draft]
