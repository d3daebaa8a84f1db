"""All the entries of a language, and how they stand against those of a PO file."""

import contextlib
import re
from collections.abc import Iterator
from difflib import get_close_matches
from typing import Literal

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest
from polycop.cache.reader import Reader, decode
from polycop.diagnostics import Diagnostics, Mistake, Problem, mistake
from polycop.document.course import Course, Lesson
from polycop.read.load.course import load_lesson
from polycop.translations.po import units
from polycop.translations.po.catalog import Record, state
from polycop.translations.po.entries import MARKS, Entry, check
from polycop.translations.po.escaping import tidied
from polycop.translations.po.lessons import LessonTranslation
from polycop.translations.po.wording import word_files

_BANK = "content/exams/bank"
#: Who has changed a translation since the export.
_Editor = Literal["nobody", "translator", "course", "both"]


class Exchange:
    def __init__(self, reader: Reader, course: Course, lang: str) -> None:
        lessons = [*course.lessons.values(), *_bank(reader, course)]
        self.lessons = [
            LessonTranslation(reader, course, one, lang)
            for one in lessons
            if one.source != lang and one.is_meant_for(lang)
        ]
        self.files = list(word_files(reader, course, lang))
        owners = [one.entries for one in self.files] + [one.entries for one in self.lessons]
        self.entries = {entry.context: entry for entries in owners for entry in entries}
        # A translator may send the same file again, further on. Without this, that is a conflict.
        self._log = reader.root / "build" / "translations" / f".{lang}.imported"
        self._imported: set[str] = set()
        with contextlib.suppress(OSError, UnicodeError):
            self._imported = set(self._log.read_text("ascii").split())

    def _editor(self, entry: Entry, record: Record, text: str) -> _Editor:
        if text == entry.current:
            return "nobody"
        if not text or state(text) == record.exported:
            return "course"
        is_ours = _mark(entry, entry.current) in self._imported
        if is_ours or not entry.current or state(entry.current) == record.exported:
            return "translator"
        return "course" if _mark(entry, text) in self._imported else "both"

    def exported(self, earlier: list[Record]) -> tuple[list[Record], list[Record]]:
        """The entries, with the work that only an earlier file holds; and the obsolete ones."""
        records = {context: _record(entry) for context, entry in self.entries.items()}
        for old in (one for one in earlier if one.context in records):
            entry, record = self.entries[old.context], records[old.context]
            editor = self._editor(entry, old, tidied(old.text, entry.source))
            record.comments = old.comments
            if editor == "nobody":
                record.is_fuzzy = old.is_fuzzy and (entry.needs_review or not entry.is_tracked)
            elif editor != "course":
                record.text, record.is_fuzzy = old.text, old.is_fuzzy or editor == "both"
                record.notes += [f"The course now has: {entry.current}"] * (editor == "both")
        obsolete = []
        for old in (one for one in earlier if one.context not in records and one.text):
            is_new = state(old.text) != old.exported
            if heir := self._heir(old, records, is_new):
                heir.text = old.text if is_new else heir.text
                heir.is_fuzzy, heir.previous, heir.comments = True, old.message, old.comments
            elif is_new:
                obsolete.append(old)
        return list(records.values()), obsolete

    def _heir(self, old: Record, records: dict[str, Record], is_new: bool) -> Record | None:
        """The entry that a changed source has made of an earlier one."""
        near = {}
        for record in (one for one in records.values() if one.scope == old.scope):
            entry = self.entries[record.context]
            if not entry.is_tracked and record.context[:-6] == old.context[:-6]:
                return record if record.text == entry.current else None
            if is_new and entry.is_pending and record.text == entry.current:
                near[record.message] = record
        return next((near[one] for one in get_close_matches(old.message, near, 1)), None)

    def take(self, records: list[Record], diagnostics: Diagnostics) -> None:
        """Give each entry what the file brings for it."""
        for record in records:
            entry = self.entries.get(record.context)
            if not entry and record.text and state(record.text) != record.exported:
                message = "the source of this entry has changed since the export, so it is left out"
                hint = "export to this same file: it keeps the translation, marked for review"
                diagnostics.add(Problem(message, record.place, hint, severity="warning"))
            elif entry:
                entry.origin = record.place
                try:
                    self._take(entry, record)
                except Mistake as error:
                    related = ((entry.place, "its source"),) if entry.place else ()
                    first = error.problems[0]
                    diagnostics.add(Problem(first.message, record.place, first.hint, related))

    def _take(self, entry: Entry, record: Record) -> None:
        if record.is_fuzzy or not record.text:
            return
        text = tidied(decode(record.text.encode(), ""), entry.source)
        editor = self._editor(entry, record, text)
        if editor == "both":
            hint = "export to this same file: it shows both wordings, marked for review"
            raise mistake("this translation was also changed in the course", hint=hint)
        if editor == "course":
            return
        if "#-#-#-#-#" in text:
            raise mistake("this entry holds several translations", hint="keep one")
        if editor == "translator" or entry.needs_review:
            check(entry, text)
        entry.imported = text
        comments = " ".join(record.comments).lower()
        entry.marks = (*(mark for mark in MARKS if re.search(rf"\b{mark}\b", comments)),)

    def remember(self, written: list[Entry]) -> None:
        self._imported |= {_mark(one, one.text) for one in written if one.text != one.current}
        write_atomically(self._log, "\n".join(sorted(self._imported)).encode())


def _mark(entry: Entry, text: str) -> str:
    return digest(f"{entry.context}\0{text}".encode())[:12]


def _bank(reader: Reader, course: Course) -> Iterator[Lesson]:
    diagnostics = Diagnostics()
    for name in reader.names_in(_BANK):
        folder = f"{_BANK}/{name}"
        if lesson := load_lesson(reader, course.settings, folder, f"bank/{name}", diagnostics):
            yield lesson
    diagnostics.raise_errors()


def _record(entry: Entry) -> Record:
    notes = [
        f"{{{name}}}: {units.frame_of([span.raw])[:300]}"
        for name, span in entry.spans.items()
        if not span.name
    ]
    notes += ["Leave it empty to keep the source's."] * (entry.is_optional and not entry.current)
    is_fuzzy = entry.needs_review and bool(entry.current)
    return Record(
        entry.context,
        entry.message,
        entry.current,
        is_fuzzy,
        state(entry.current),
        notes=entry.notes + notes,
        previous=entry.previous,
        place=entry.place,
    )
