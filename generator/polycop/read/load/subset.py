"""Which of a course's folders are taught, in which order, and under which numbers and parts."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache

import msgspec
from msgspec import Struct, structs

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Diagnostics, Place, Problem, mistake, suggest
from polycop.document.course import (
    CATALOGUE,
    HOME,
    SETTINGS,
    FrontMatter,
    Kind,
    Lesson,
    Settings,
    Version,
)
from polycop.document.language import Translated
from polycop.read.load.schedule import place_of


class CatalogueEntry(Struct, frozen=True, forbid_unknown_fields=True):
    """What references need of a lesson once its folder is deleted."""

    title: Translated
    kind: Kind = "lesson"
    #: Those that other lessons refer to.
    ids: tuple[str, ...] = ()


def lesson_name(folder: str) -> str:
    """The folder's name, without the number that orders it."""
    return re.sub(r"^\d+[-_. ]+(?=.)", "", unicodedata.normalize("NFC", folder))


def folder_order(folder: str) -> tuple[float, str]:
    name = folder.rpartition("/")[2]
    prefix = re.match(r"\d+", name)
    return (int(prefix[0]) if prefix else float("inf"), name)


def load_catalogue(reader: Reader) -> dict[str, CatalogueEntry]:
    """By the name of the lesson's folder."""
    return _catalogue(reader.text(CATALOGUE)) if reader.exists(CATALOGUE) else {}


@lru_cache(maxsize=2)
def _catalogue(text: str) -> dict[str, CatalogueEntry]:
    entries = {}
    for folder, entry in parse_toml(text, CATALOGUE).items():
        try:
            entries[folder] = msgspec.convert(entry, CatalogueEntry)
        except msgspec.ValidationError:
            hint = 'under [06-ridge], write title = "…", and if need be ids = ["ex-twins"]'
            place = Place(CATALOGUE, line_of(text, folder))
            raise mistake(f"cannot read the entry '{folder}'", place, hint) from None
    return entries


def split(
    reader: Reader, settings: Settings, present: dict[str, Lesson], diagnostics: Diagnostics
) -> tuple[dict[str, Lesson], dict[str, Lesson]]:
    """The lessons that are taught, numbered and in order, then those that are left out."""
    text = reader.text(SETTINGS)
    deleted = {
        name: _deleted(name, folder, entry, settings)
        for folder, entry in load_catalogue(reader).items()
        if (name := lesson_name(folder)) not in present
    }
    taught: dict[str, Lesson] = {}
    counts: Counter[Kind] = Counter()
    for name in present if settings.lessons is None else settings.lessons:
        if name in present and name not in taught:
            counts[kind := present[name].kind] += 1
            taught[name] = structs.replace(present[name], number=counts[kind] * (kind != "page"))
            continue
        place = place_of(text, name, line_of(text, "lessons"))
        if name in taught:
            diagnostics.add(Problem(f"'{name}' is in 'lessons' twice", place, "keep one"))
        elif name in deleted:
            message, hint = f"the folder of '{name}' is gone", "take it out of 'lessons'"
            diagnostics.add(Problem(message, place, hint, severity="warning"))
        else:
            diagnostics.add(Problem(f"there is no lesson '{name}'", place, suggest(name, present)))
    if HOME in present:
        taught.setdefault(HOME, present[HOME])
    return taught, deleted | {name: one for name, one in present.items() if name not in taught}


def _deleted(name: str, folder: str, entry: CatalogueEntry, settings: Settings) -> Lesson:
    source = settings.source_language
    titles = entry.title if isinstance(entry.title, dict) else {source: entry.title}
    versions = {
        code: Version(code, CATALOGUE, FrontMatter(title))
        for code, title in (titles or {source: name}).items()
    }
    source = source if source in versions else next(iter(versions))
    return Lesson(name, f"content/{folder}", 0, source, versions, kind=entry.kind, ids=entry.ids)


def with_parts_moved(
    settings: Settings, taught: dict[str, Lesson], left_out: dict[str, Lesson]
) -> Settings:
    """A part whose first lesson is left out opens at the first of its others that is taught."""
    if not settings.parts.keys() & left_out:
        return settings
    opener, opener_of = "", {}
    for lesson in sorted((taught | left_out).values(), key=lambda one: folder_order(one.folder)):
        opener = opener_of[lesson.name] = lesson.name if lesson.name in settings.parts else opener
    parts = {name: title for name, title in settings.parts.items() if name in taught}
    waiting = settings.parts.keys() & left_out
    for name, lesson in taught.items():
        if opener_of[name] in waiting and lesson.kind == "lesson":
            waiting.remove(opener_of[name])
            parts[name] = settings.parts[opener_of[name]]
    return structs.replace(settings, parts=parts)
