"""A lesson or a question of the bank as entries, and its translation's file written from them."""

import re
from collections.abc import Iterator
from pathlib import PurePosixPath

from polycop.cache.reader import Reader, line_of
from polycop.diagnostics import Place
from polycop.document.blocks import reference_prefixes
from polycop.document.course import Course, Lesson
from polycop.read.load.sections import sections
from polycop.read.load.translations import (
    TranslationRecord,
    included_names,
    load_record,
    source_parts,
    split_source,
)
from polycop.read.sources import lesson_text
from polycop.read.syntax import include_paths, split_front_matter
from polycop.sentinels import MASKED_BRACE
from polycop.translations.po import units
from polycop.translations.po.code import Parts, yaml_parts
from polycop.translations.po.draft import Draft
from polycop.translations.po.entries import Entries, Entry
from polycop.translations.po.escaping import scalar
from polycop.translations.po.inlines import LISTING, SLOT, Masked, line_parts
from polycop.translations.po.notebooks import notebook
from polycop.translations.po.passages import passages

#: Each with its spellings.
_FIELDS = {"title": "title", "summary": "summary|subtitle|description|abstract"}


class LessonTranslation:
    def __init__(self, reader: Reader, course: Course, lesson: Lesson, lang: str) -> None:
        self.lesson, self.lang = lesson, lang
        source, own = lesson.versions[lesson.source], lesson.versions.get(lang)
        self.path = (
            own.path if own else f"{lesson.folder}/{lang}{PurePosixPath(source.path).suffix}"
        )
        self.before = lesson_text(reader, self.path) if own else ""
        head, body = _head_and_body(lesson_text(reader, source.path))
        own_head, own_body = _head_and_body(self.before)
        # Only one file need say that the lesson is a draft.
        self._head = own_head if own else re.sub(r"(?m)^draft *:.*\n", "", head)
        self._end = own_body[len(own_body.rstrip(" \t\n")) :] if own else "\n"
        record, now = load_record(reader, lesson), source_parts(reader, lesson, lang)
        if lang in record.translations:
            self.is_current = bool(own) and record.is_current(lang, "\n\n".join(now))
        else:
            # A question of the bank needs no record, as each exam compares it with its source.
            self.is_current = bool(own) and lesson.name not in course.lessons
        then = None if self.is_current or not own else _recorded(record, lesson, lang)
        is_recorded = self.is_current or bool(then)
        #: Whether a file that the source includes has changed, which no entry would show.
        self.lacks_include = bool(then and sections(then[3]) != sections("\n\n".join(now[3:])))
        self._entries = Entries(lesson.name, reference_prefixes(course.blocks))
        self._fields: dict[str, Parts] = {}
        for name, was, value in zip(_FIELDS, then or now, now, strict=False):
            parts = _field(head, name)
            old = parts if was == value else yaml_parts(scalar(was), name, line_parts)
            place = Place(source.path, line_of(head, name))
            for entry in self._entries.add(place, parts, old, _field(own_head, name)):
                entry.needs_review |= bool(entry.current) and not is_recorded
                entry.is_optional = is_recorded and was == value
            if parts or (was and not value):
                self._fields[name] = parts
        current = passages(body, head.count("\n") + 1)
        former = passages("\n" + then[2].lstrip("\n")) if then else current
        self._draft = Draft(
            self._entries, source.path, current, former, passages(own_body), is_recorded
        )

    @property
    def entries(self) -> list[Entry]:
        return self._entries.all

    def worded_includes(self, reader: Reader) -> Iterator[str]:
        """The source's files of words that no entry covers."""
        text = lesson_text(reader, self.lesson.versions[self.lesson.source].path)
        for name in included_names(text, self.lesson.source):
            path = next(filter(reader.exists, include_paths(name, self.lesson.folder)), None)
            found = passages(reader.text(path)) if path else []
            if path and any(not unit.is_optional for one in found for unit in one.units):
                yield path

    @property
    def drops_text(self) -> bool:
        return self._draft.drops_text

    def encoded(self, reader: Reader, pieces: list[str]) -> bytes:
        """The file, from the pieces of `written`."""
        if not Place(self.path).in_notebook:
            return "".join(map(_typable, pieces)).encode()
        name = PurePosixPath(self.path).name
        pasted = reader.notebook(self.path).pictures if self.before else {}
        pictures = {f"{name}/{key}": data for key, data in pasted.items()}
        return notebook(pieces[0], map(_typable, pieces[1:]), pictures)

    def written(self) -> Iterator[tuple[str, list[Entry]]]:
        """The file, piece by piece, with the entries that each comes from."""
        head, used = self._head, list[Entry]()
        for name, parts in self._fields.items():
            entries = list(self._entries.within(parts))
            if not entries or entries[0].text:
                head = _with_field(head, name, self._entries.written(parts))
            used += entries
        yield head, used
        yield from self._draft.written()
        yield self._end, []


def _typable(markdown: str) -> str:
    """The Markdown that a notebook becomes, as a file can hold it."""
    if MASKED_BRACE not in markdown:
        return markdown
    masked = Masked(markdown)

    def restored(slot: re.Match[str]) -> str:
        span = masked.spans[int(slot[1])]
        brace = {units.FORMULA: "{ ", units.CODE: "{", LISTING: "{"}.get(span.letter, MASKED_BRACE)
        return span.raw.replace(MASKED_BRACE, brace)

    return SLOT.sub(restored, masked.text).replace(MASKED_BRACE, "&#123;")


def _recorded(record: TranslationRecord, lesson: Lesson, lang: str) -> list[str] | None:
    """The title, summary, body and includes of the source that the translation followed."""
    if not (text := record.source_of(lang)):
        return None
    parts = split_source(text, lesson.source)
    if markdown := record.notebook_of(lang):
        parts[2] = split_front_matter(markdown)[1]
    return parts


def _head_and_body(text: str) -> tuple[str, str]:
    """The front matter with its lines of hyphens, and the rest."""
    front, _ = split_front_matter(text)
    lines = front.count("\n") + 1 if front else 0
    head = "\n".join(text.split("\n", lines)[:lines])
    return head, text[len(head) :]


def _find(head: str, name: str) -> re.Match[str] | None:
    return re.search(rf"(?m)^(?:{_FIELDS[name]})[ \t]*:[ \t]*(.*(?:\n+[ \t]+\S.*)*)\n", head)


def _field(head: str, name: str) -> Parts:
    return yaml_parts(found[1], name, line_parts) if (found := _find(head, name)) else []


def _with_field(head: str, name: str, value: str) -> str:
    line = f"{name}: {value}\n" if value else ""
    if found := _find(head, name):
        start, end = found.span(1 if value else 0)
        return head[:start] + value + head[end:]
    fields, newline, closing = head.rpartition("\n")
    return fields + newline + line + closing if head else head
