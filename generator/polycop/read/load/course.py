"""The course's settings, lessons and glossary."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import Any

from msgspec import structs

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem, mistake, suggest
from polycop.document.course import (
    HOME,
    SETTING_LINK,
    Course,
    FrontMatter,
    Lesson,
    Settings,
    Term,
    Version,
)
from polycop.document.course import SETTINGS as SETTINGS
from polycop.read.load.accent import read_accent
from polycop.read.load.blocks import load_blocks
from polycop.read.load.front_matter import read_front_matter
from polycop.read.load.languages import load_languages
from polycop.read.load.schedule import as_released, load_schedule
from polycop.read.load.schema import convert
from polycop.read.load.subset import folder_order, split, with_parts_moved
from polycop.read.load.subset import lesson_name as lesson_name
from polycop.read.load.translations import outdated_languages
from polycop.read.resemblance import TOML_COMMENT_HINT, holds_comment
from polycop.read.sources import SUFFIXES, front_text
from polycop.read.syntax import split_front_matter

GLOSSARY = "content/glossary.toml"
MACROS = "content/macros.tex"
#: Addresses that the site itself uses.
RESERVED = ("course", "glossary", "index")
_NOT_LESSONS = ("data", "exams")


def load_course(reader: Reader, diagnostics: Diagnostics, as_of: date | None = None) -> Course:
    """Faulty settings raise. Other problems are collected, so that one run shows them all."""
    if not reader.exists(SETTINGS):
        hint = "run this in a course's folder, or start one with: polycop new DIR"
        raise mistake("this folder is not a course", Place(SETTINGS), hint)
    text = reader.text(SETTINGS)

    def place(key: str) -> Place:
        return Place(SETTINGS, line_of(text, key))

    data = parse_toml(text, SETTINGS)
    for key in [key for key in data if key not in Settings.__struct_fields__]:
        hint = suggest(key, Settings.__struct_fields__)
        diagnostics.add(Problem(f"unknown setting '{key}'", place(key), hint))
        del data[key]
    if misplaced := [*_misplaced(data, text)]:
        raise Mistake(*diagnostics.errors, *misplaced)
    settings = convert(data, Settings, SETTINGS, text)
    codes = tuple(dict.fromkeys(settings.languages))
    source = settings.source_language or codes[0]
    if source not in codes:
        message = f"'{source}' is not one of the course's languages"
        hint = suggest(source, codes) + "; or delete this line, to take the first"
        raise mistake(message, place("source_language"), hint)
    settings = structs.replace(settings, languages=codes, source_language=source)
    if settings.accent:
        settings = structs.replace(settings, accent=read_accent(settings.accent, place("accent")))
    languages = load_languages(reader, codes, place("languages"))
    present = _lessons(reader, settings, diagnostics)
    lessons, left_out = split(reader, settings, present, diagnostics)
    diagnostics.extend(
        Problem(f"there is no lesson '{name}'", place("parts"), suggest(name, lessons))
        for name in settings.parts
        if name not in lessons and name not in left_out
    )
    settings = with_parts_moved(settings, lessons, left_out)
    releases = load_schedule(reader, settings, lessons, left_out, as_of, diagnostics)
    lessons = {name: as_released(lesson, releases) for name, lesson in lessons.items()}
    diagnostics.extend(
        [
            Problem(f"the comment in '{key}' would be shown", place(key), TOML_COMMENT_HINT)
            for key, value in data.items()
            if holds_comment(str(value))
        ]
    )
    for key in ("author", "notice"):
        given = getattr(settings, key)
        wordings = [given] if isinstance(given, str) else given.values()
        if any(re.search(r"\]\(|<(?:a|img) ", SETTING_LINK.sub("", one)) for one in wordings):
            hint = "it is plain text, in which only [words](https://…) makes a link"
            diagnostics.add(Problem(f"'{key}' cannot hold this link or image", place(key), hint))
    if settings.url and not settings.url.startswith(("https://", "http://")):
        diagnostics.add(Problem("'url' is not an address", place("url"), "start it with https://"))
    macros, (glossary, taught) = "", _glossary("")
    try:
        macros = reader.text(MACROS) if reader.exists(MACROS) else ""
        glossary, taught = _glossary(reader.text(GLOSSARY) if reader.exists(GLOSSARY) else "")
    except Mistake as error:
        diagnostics.extend(error.problems)
    outdated = []
    for lesson in lessons.values():
        try:
            outdated += [(lesson.name, code) for code in outdated_languages(reader, lesson)]
        except Mistake as error:
            diagnostics.extend(error.problems)
    blocks = load_blocks(reader, settings.blocks, SETTINGS, text, diagnostics)
    return Course(
        settings,
        languages,
        lessons,
        blocks,
        macros,
        glossary,
        (*outdated,),
        left_out,
        releases,
        taught,
    )


def _misplaced(data: dict[str, Any], text: str) -> Iterator[Problem]:
    """A setting typed below a table's header belongs to that table, and would be ignored."""
    tables = [(f"[{key}]", data[key]) for key in data if key not in ("parts", "blocks")]
    if isinstance(parts := data.get("parts"), dict):
        tables += [(f"[parts.{name}]", table) for name, table in parts.items()]
    if isinstance(schedule := data.get("schedule"), list):
        tables += [("[[schedule]]", table) for table in schedule]
    for header, table in tables:
        for name in table.keys() & Settings.__struct_fields__ if isinstance(table, dict) else ():
            place = Place(SETTINGS, line_of(text, name))
            yield Problem(f"'{name}' is inside {header}", place, "move it above the first [table]")


def _lessons(reader: Reader, settings: Settings, diagnostics: Diagnostics) -> dict[str, Lesson]:
    folders = [
        name
        for name in reader.names_in("content")
        if name not in _NOT_LESSONS and name[0] != "_" and (reader.root / "content" / name).is_dir()
    ]
    for name in reader.names_in("content"):
        if re.fullmatch(r"\d+[-_. ].*\.(q?md|ipynb)", name):
            stem, _, suffix = name.replace(".qmd", ".md").rpartition(".")
            hint = f"move it to content/{stem}/{settings.languages[0]}.{suffix}"
            diagnostics.add(Problem("a lesson is a folder", Place(f"content/{name}"), hint))
    lessons: dict[str, Lesson] = {}
    taken = {*RESERVED, "schedule"} if settings.schedule else {*RESERVED}
    for folder in sorted(folders, key=folder_order):
        name = lesson_name(folder)
        lesson = load_lesson(reader, settings, f"content/{folder}", name, diagnostics)
        if not lesson:
            continue
        addresses = {name.casefold()}
        addresses |= {f"{name}-solutions".casefold()} if lesson.is_worksheet else set()
        if (clash := addresses & taken) and folder != HOME:
            place = Place(lesson.version(lesson.source).path)
            message = f"the address '{min(clash)}' is taken"
            diagnostics.add(Problem(message, place, "rename the folder"))
            continue
        taken |= addresses
        lessons[name] = lesson
    return lessons


def next_folder(name: str, folders: Iterable[str]) -> str:
    """The folder of a new lesson, numbered to come after these."""
    numbers = (int(found[0]) for folder in folders if (found := re.match(r"\d+", folder)))
    return f"{max(numbers, default=0) + 1:02}-{name}"


def load_lesson(
    reader: Reader, settings: Settings, folder: str, name: str, diagnostics: Diagnostics
) -> Lesson | None:
    """The lesson in a folder, unnumbered, or None if it has no file in any language."""
    versions = {}
    files = {name.lower(): name for name in reader.names_in(folder)}
    for code in settings.languages:
        found = [files[key] for suffix in SUFFIXES if (key := code.lower() + suffix) in files]
        if not found:
            continue
        path = f"{folder}/{found[0]}"
        if found[1:]:
            message = f"this notebook is not the lesson, since {found[0]} is beside it"
            place = Place(f"{folder}/{found[1]}", 0)
            diagnostics.add(Problem(message, place, "rename or remove one", severity="warning"))
        try:
            text = front_text(reader, path)
            is_bare = name == HOME and not split_front_matter(text)[0]
            untitled = name if name == HOME else ""
            front = FrontMatter(name) if is_bare else read_front_matter(text, path, untitled)
        except Mistake as error:
            diagnostics.extend([p.at(Place(path)) for p in error.problems])
            front = FrontMatter(name)
        versions[code] = Version(code, path, front)
    if not versions:
        if folder.rpartition("/")[2][0].isdigit() and files:
            likely = [one for one in files.values() if one.endswith(SUFFIXES)]
            place = Place(f"{folder}/{min(likely or files.values())}")
            example = settings.languages[0] + (".ipynb" if place.in_notebook else ".md")
            hint = f"name each file after its language, such as {example}"
            diagnostics.add(Problem("this folder has no lesson file", place, hint))
        return None
    source = settings.source_language if settings.source_language in versions else min(versions)
    declared = [version for version in versions.values() if version.front.source]
    for version in declared:
        if version.front.source in versions and version.front.source == declared[0].front.source:
            source = version.front.source
        else:
            place = Place(version.path, line_of(front_text(reader, version.path), "source"))
            hint = "name one language that the lesson has, the same in every file"
            diagnostics.add(Problem(f"'{version.front.source}' cannot be the source", place, hint))
    draft = any(version.front.draft for version in versions.values())
    # As with `draft`, one language is enough to say it.
    others = [version for version in versions.values() if version.front.kind != "lesson"]
    for version in (one for one in others if one.front.kind != others[0].front.kind):
        place = Place(version.path, line_of(front_text(reader, version.path), "kind"))
        message = f"{others[0].path} says that this is a {others[0].front.kind}"
        diagnostics.add(Problem(message, place, "give every language the same kind"))
    kind = "page" if name == HOME else others[0].front.kind if others else "lesson"
    return Lesson(name, folder, 0, source, versions, draft, kind)


@lru_cache(maxsize=2)
def _glossary(text: str) -> tuple[dict[str, dict[str, Term]], dict[str, tuple[str, ...]]]:
    glossary: dict[str, dict[str, Term]] = {}
    taught: dict[str, tuple[str, ...]] = {}
    for key, entry in parse_toml(text, GLOSSARY).items():
        if isinstance(entry, dict) and "taught" in entry:
            places = entry["taught"] if isinstance(entry["taught"], list) else [entry["taught"]]
            if not all(isinstance(one, str) and one for one in places):
                hint = 'write taught = "lesson/sec-id", a list of these, or [] for no link'
                place = Place(GLOSSARY, line_of(text, key))
                raise mistake(f"'taught' in '{key}' does not name a place", place, hint)
            taught[key] = (*places,)
            entry = {code: wording for code, wording in entry.items() if code != "taught"}
        wordings = entry.items() if isinstance(entry, dict) and entry else [("", None)]
        for code, wording in wordings:
            match wording:
                case {"term": str(term), "definition": str(definition), **rest} if not rest:
                    glossary.setdefault(key, {})[code] = Term(term, definition)
                case _:
                    hint = 'under [id], write en = { term = "…", definition = "…" }'
                    place = Place(GLOSSARY, line_of(text, key))
                    raise mistake(f"the entry '{key}' is not complete", place, hint)
    return glossary, taught
