"""Whether each translation follows its source, and what changed where it does not."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Literal, TypeVar

from polycop.cache.reader import Reader
from polycop.diagnostics import Place, Problem
from polycop.document.course import Course, Lesson
from polycop.read.load.sections import sections
from polycop.read.load.translations import load_record, source_text

Status = Literal["source", "current", "outdated", "unrecorded", "missing", "not needed"]
T = TypeVar("T")
_CONTEXT_WORDS = 8


def status(reader: Reader, course: Course, lesson: Lesson, code: str) -> Status:
    if code not in lesson.versions:
        return "missing" if lesson.is_meant_for(code) else "not needed"
    if code == lesson.source:
        return "source"
    if (lesson.name, code) in course.outdated:
        return "outdated"
    return "current" if code in load_record(reader, lesson).translations else "unrecorded"


def status_problems(reader: Reader, course: Course, lesson: Lesson) -> Iterator[Problem]:
    source = Place(lesson.versions[lesson.source].path)
    for code in course.languages:
        record = f"polycop translations --record {lesson.name} --lang {code}"
        place = Place(lesson.version(code).path)
        match status(reader, course, lesson, code):
            case "missing":
                hint = (
                    f"write {lesson.folder}/{code}.md, or add to the front matter"
                    " translate: false, or draft: true"
                )
                yield Problem(f"this lesson has no translation into '{code}'", place, hint)
            case "outdated":
                hint = f"see what changed with polycop translations; update it, then run: {record}"
                yield Problem(
                    "this translation is outdated", place, hint, ((source, "its source"),)
                )
            case "unrecorded":
                hint = f"if it follows its source, run: {record}"
                yield Problem("this translation was never recorded as current", place, hint)


def changes(reader: Reader, lesson: Lesson, code: str) -> Iterator[tuple[str, list[str]]]:
    """Each changed section's heading, with lines that start with - for then and + for now."""
    then = sections(load_record(reader, lesson).source_of(code))
    now = sections(source_text(reader, lesson, code))
    for old, new in _changed(then, now):
        lines = []
        before, after = ((one.heading, *one.paragraphs) if one else () for one in (old, new))
        for was, became in _changed(before, after):
            lines += _excerpts(was or "", became or "")
        yield (after or before)[0].lstrip("# ") or "Title and opening", lines


def _changed(before: Sequence[T], after: Sequence[T]) -> Iterator[tuple[T | None, T | None]]:
    for tag, a, b, c, d in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
        if tag != "equal":
            yield from zip_longest(before[a:b], after[c:d])


def _excerpts(was: str, became: str) -> list[str]:
    """The two paragraphs, without most of the start and the end that they share."""
    old, new = was.split(" "), became.split(" ")

    def shared(first: list[str], second: list[str]) -> int:
        alike = [a == b for a, b in zip(first, second, strict=False)]
        return max([*alike, False].index(False) - _CONTEXT_WORDS, 0)

    start = shared(old, new)
    end = shared(old[start:][::-1], new[start:][::-1])
    before, after = "… " if start else "", " …" if end else ""
    return [
        f"{sign} {before}{' '.join(words[start : len(words) - end])}{after}"
        for sign, words in (("-", old), ("+", new))
        if any(words)
    ]
