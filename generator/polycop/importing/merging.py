"""Add the macros and the references of new lessons to a course's, changing none of its own."""

import re
from collections.abc import Iterator, Sequence

from polycop.cache.dependencies import files_under
from polycop.diagnostics import Mistake
from polycop.document.citation import MENTION
from polycop.document.tex import tokenise
from polycop.document.typography import slug
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson
from polycop.read.load.bibtex import Entry, read_entries
from polycop.read.load.course import MACROS
from polycop.read.macros import Macros
from polycop.read.parse.macros import course_macros

#: The files of a course that may hold formulas.
_WITH_FORMULAS = (".md", ".ipynb", ".jinja", ".toml", ".tex")
_COMMAND = re.compile(r"\\begin\{[^{}]+\}|\\[A-Za-z]+|\\.")


def merge_macros(lessons: Sequence[ImportedLesson], destination: Destination) -> list[str]:
    """The definitions for the course's file. One that would change a formula of another lesson
    goes at the top of its own lesson instead."""
    if not any(lesson.macros for lesson in lessons):
        return []
    text = destination.course.macros if destination.course else ""
    shared = Macros(course_macros(text, MACROS))
    in_use = set(_commands_of_course(destination))
    for lesson in lessons:
        used = _COMMAND.findall(" ".join([lesson.title, lesson.body, *lesson.macros.values()]))
        in_use |= set(used) - lesson.macros.keys()
    added = []
    for lesson in lessons:
        own = []
        for name, definition in lesson.macros.items():
            try:
                trial = Macros()
                if trial.read(definition):
                    raise ValueError
            except (Mistake, ValueError):
                lesson.note(f"the macro {name} is not a definition that formulas can use")
                continue
            if name not in shared.defined and name not in in_use:
                shared.read(definition)
                added.append(definition)
            elif name not in shared.defined or _meaning(name, shared) != _meaning(name, trial):
                own.append(definition)
        if own:
            lesson.body = "\n".join(["$$", *own, "$$", "", lesson.body])
    return added


def _meaning(name: str, macros: Macros) -> list[str] | None:
    """What a call gives, without writing out the other macros that it uses."""
    alone = Macros()
    alone.defined = {name: macros.defined[name]} if name in macros.defined else {}
    try:
        calls = (name + option + "{1}{2}{3}{4}{5}{6}{7}{8}{9}" for option in ("", "[0]"))
        return [one for call in calls for one in tokenise(alone.expanded(call)) if one.strip()]
    except Mistake:
        return [str(id(macros.defined[name]))]


def _commands_of_course(destination: Destination) -> Iterator[str]:
    for folder in ("content", "figures"):
        for path in files_under(destination.root / folder):
            if path.suffix in _WITH_FORMULAS:
                # TOML and JSON double the backslash.
                text = path.read_text("utf-8", errors="replace").replace("\\\\", "\\")
                yield from _COMMAND.findall(text)


def merge_references(lessons: Sequence[ImportedLesson], existing: str) -> list[str]:
    """The entries to add. A key that the course gives to another work is changed in the lesson."""
    known, added = read_entries(existing), []
    parsed = {text: read_entries(text) for text in {lesson.bibliography for lesson in lessons}}
    for lesson in lessons:
        entries, renamed = parsed[lesson.bibliography], {}
        cited = (found[1].strip("{}") for found in MENTION.finditer(lesson.title + lesson.body))
        for key in [key for key in dict.fromkeys(cited) if key in entries]:
            entry, free, count = _with_parent(entries[key], entries), key, 1
            while free in known and _work(known[free]) != _work(entry):
                count += 1
                free = f"{key}-{count}"
            if free not in known:
                known[free] = entry
                added.append(_written(entry, free))
            if free != key:
                renamed[key] = free
        if renamed:
            lesson.body = _with_keys(lesson.body, renamed)
    return added


def _with_keys(text: str, renamed: dict[str, str]) -> str:
    def changed(found: re.Match[str]) -> str:
        key = (found[2] or "").strip("{}")
        return found[0].replace(key, renamed[key], 1) if key in renamed else found[0]

    return re.sub(rf"(?s)(`+).*?\1|(?<![\w\\]){MENTION.pattern}", changed, text)


def _with_parent(entry: Entry, entries: dict[str, Entry]) -> Entry:
    """An entry that stands alone: the one that it inherits from is not copied."""
    if not (parent := entries.get(entry.fields.get("crossref", ""))):
        return entry
    inherited = {"booktitle": parent.fields.get("title", "")} | parent.fields
    fields = {k: v for k, v in inherited.items() if k not in ("doi", "url")} | entry.fields
    del fields["crossref"]
    return Entry(entry.key, entry.line, entry.kind, entry.source, fields, entry.fault)


def _work(entry: Entry) -> tuple[str, str]:
    """Two exports of one work differ in all but this."""
    year = entry.fields.get("year") or entry.fields.get("date", "")
    return slug(re.sub(r"[{}]|\\\W", "", entry.fields.get("title", entry.source))), year[:4]


def _written(entry: Entry, key: str) -> str:
    """With its abbreviations written out, since their definitions stay behind."""
    if entry.fault:
        return entry.source.strip().replace(entry.key, key, 1) + "\n"
    given = dict(entry.fields)
    if "note" in given and not given.keys() & {"author", "editor", "title"}:
        given["title"] = given.pop("note")  # A work is cited by one of those three.
    fields = [f"  {name} = {{{value}}},".replace("\0", "") for name, value in given.items()]
    return "\n".join([f"@{entry.kind}{{{key},", *fields, "}", ""])
