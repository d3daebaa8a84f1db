"""A course as it is on disk, before any lesson is expanded."""

import re
from datetime import date
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from polycop.diagnostics import Place
from polycop.document.blocks import BlockKind
from polycop.document.language import Language, Translated

Edition = Literal["site", "instructor"]
EDITIONS: tuple[Edition, ...] = ("site", "instructor")
#: The only Markdown that the author and the notice may hold, since they also go in page margins.
SETTING_LINK = re.compile(r"(?<!!)\[([^][]+)\]\(((?:https?|mailto):[^()\s]+)\)")
BIBLIOGRAPHY = "content/references.bib"
SETTINGS = "content/course.toml"
CATALOGUE = "content/catalogue.toml"
#: Each kind but the page is numbered on its own.
Kind = Literal["lesson", "sheet", "lab", "page"]
#: The name of the page whose text is on the home page.
HOME = "index"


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
    #: The names of those that are taught, in order. By default, all, in their folders' order.
    lessons: tuple[str, ...] | None = None
    released_solutions: tuple[str, ...] = ()
    #: The `[[schedule]]` tables, as they are written. `Course.releases` has what they mean.
    schedule: Any = ()
    #: Where the schedule's days begin. By default, on the computer that builds.
    timezone: str = ""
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
    translate: bool = True
    kind: Kind = "lesson"
    #: The options of all its cells.
    execute: dict[str, str] = {}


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
    #: Its rank among those of its kind, from 1. Zero for a page, and outside a course.
    number: int
    source: str
    versions: dict[str, Version]
    draft: bool = False
    kind: Kind = "lesson"
    #: Whether the schedule still keeps it from students.
    is_held: bool = False
    #: Whether all its solutions are released, and else the ids of the exercises whose are.
    is_solved: bool = False
    solved_exercises: tuple[str, ...] = ()
    #: Only if its folder is deleted: the ids that the catalogue remembers.
    ids: tuple[str, ...] | None = None

    def is_in(self, edition: Edition) -> bool:
        return edition == "instructor" or not (self.draft or self.is_held)

    @property
    def is_worksheet(self) -> bool:
        """Whether it prints compactly, with its solutions apart."""
        return self.kind in ("sheet", "lab")

    def is_meant_for(self, language: str) -> bool:
        """With `translate: false`, it needs no more languages than it has."""
        fronts = (version.front for version in self.versions.values())
        return language in self.versions or all(front.translate for front in fronts)

    def label(self, words: dict[str, str]) -> str:
        """As in "Sheet 2". Empty if it has no number."""
        return f"{words[self.kind]}\u00a0{self.number}" if self.number else ""

    def tag(self, words: dict[str, str]) -> str:
        """What lists put before the title of a sheet or a lab. A lesson has its bare number."""
        is_tagged = self.is_worksheet and self.number
        return f"{words[f'short_{self.kind}']}\u00a0{self.number}" if is_tagged else ""

    def shows_solutions_in(self, edition: Edition) -> bool:
        return edition == "instructor" or self.is_solved or bool(self.solved_exercises)

    def version(self, language: str) -> Version:
        """The translation, or the source where there is none."""
        return self.versions.get(language) or self.versions[self.source]


#: An id that numbering gives, which the schedule cannot rely on.
AUTOMATIC_ID = re.compile(r"[a-z]+-\d+")
NAME_THE_EXERCISE = "give the exercise an id of its own, as in ::: exercise {#ex-slope}"


class Release(Struct, frozen=True):
    """One thing that goes out to students: a lesson, its solutions, or those of one exercise."""

    #: None for `released_solutions`.
    day: date | None
    lesson: str
    exercise: str
    is_solution: bool
    place: Place
    #: Whether its day has come.
    is_due: bool = False

    @property
    def name(self) -> str:
        return f"{self.lesson}/{self.exercise}" if self.exercise else self.lesson


class Term(Struct, frozen=True, forbid_unknown_fields=True):
    term: str
    definition: str


class Course(Struct, frozen=True):
    """All that the load step reads. Every later step of a build gets it through the session."""

    settings: Settings
    languages: dict[str, Language]
    #: Those that are taught, of every kind and in order, then any text of the home page.
    lessons: dict[str, Lesson]
    #: Every kind of block that its lessons may use, by name.
    blocks: dict[str, BlockKind]
    macros: str = ""
    #: Terms by id, then by language.
    glossary: dict[str, dict[str, Term]] = {}
    #: The lesson and language of each translation whose source has changed since its record.
    outdated: tuple[tuple[str, str], ...] = ()
    #: Lessons that are not taught, or whose folder is deleted. References may still name them.
    left_out: dict[str, Lesson] = {}
    #: By date. Nothing else of a course depends on the day that it is built.
    releases: tuple[Release, ...] = ()
    #: By a term's id, where the author says that it is taught: "lesson" or "lesson/id".
    taught: dict[str, tuple[str, ...]] = {}

    @property
    def has_schedule(self) -> bool:
        return bool(self.releases and self.releases[-1].day)

    def wording(self, text: Translated, language: str) -> str:
        if isinstance(text, str):
            return text
        return text.get(language) or text.get(self.settings.source_language, "")

    def find(self, name: str) -> Lesson | None:
        """A lesson by its name, whether it is taught or left out."""
        return self.lessons.get(name) or self.left_out.get(name)

    def lessons_of(self, edition: Edition) -> list[Lesson]:
        """Those that have a page of their own in this edition."""
        return [one for one in self.lessons.values() if one.is_in(edition) and one.name != HOME]
