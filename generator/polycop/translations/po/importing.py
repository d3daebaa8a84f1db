"""Write what a PO file brings. Every lesson is tried first, so that an error leaves no trace."""

import os
import sys
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import PurePosixPath

from msgspec import structs

from polycop.cache.atomic import write_atomically
from polycop.cache.dependencies import digest
from polycop.cache.reader import Reader, parse_toml
from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.course import HOME, FrontMatter, Lesson, Version
from polycop.document.nodes import Math, Plot
from polycop.pipeline import documents
from polycop.pipeline.artwork import make_art
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.read.load.front_matter import read_front_matter
from polycop.read.load.translations import record_current
from polycop.read.sources import lesson_text
from polycop.read.syntax import split_front_matter
from polycop.translations.parity import parity_problems
from polycop.translations.po.entries import MARKS, Entry
from polycop.translations.po.exchange import Exchange
from polycop.translations.po.lessons import LessonTranslation
from polycop.translations.po.notebooks import is_generated
from polycop.translations.po.passages import passages
from polycop.workers.jobs import Observer

#: How many draws of a bank's question are tried, to find one whose claims hold.
_DRAWS = 100


@dataclass
class _Trial:
    """A translation under a hidden name in its folder, where its includes and pictures are."""

    translation: LessonTranslation
    text: str
    data: bytes
    path: str
    #: The first line of each piece of the text, and the entries that it comes from.
    lines: list[int]
    entries: list[list[Entry]]

    def lesson(self, path: str) -> Lesson:
        """The lesson, with the translation at this path."""
        lesson, lang = self.translation.lesson, self.translation.lang
        is_bare = lesson.name == HOME and not split_front_matter(self.text)[0]
        front = FrontMatter(HOME) if is_bare else read_front_matter(self.text, path)
        return structs.replace(
            lesson, versions=lesson.versions | {lang: Version(lang, path, front)}
        )


def write(session: Session, exchange: Exchange) -> Iterator[str]:
    """Write the files, and say what was done with each."""
    words = {file: file.written() for file in exchange.files}
    words = {file: text for file, text in words.items() if text != file.before}
    for file, text in words.items():
        parse_toml(text, file.path)
    reader = Reader(session.fingerprints)
    started = [one for one in exchange.lessons if any(entry.origin for entry in one.entries)]
    held = {one: reason for one in started if (reason := _unfinished(one))}
    trials = [_trial(one, reader) for one in started if one not in held]
    trials = [t for t in trials if t.text != t.translation.before or not t.translation.is_current]
    unlabelled = {
        file.path for file in exchange.files for entry in file.entries
        if entry.source.role == "label" and entry.is_pending
    }  # fmt: skip
    for trial, labels in zip(trials, _tried(session, trials), strict=True):
        if lacking := sorted(labels & unlabelled):
            held[trial.translation] = f"its figures need the labels of {', '.join(lacking)}"
    trials = [one for one in trials if one.translation not in held]
    for file, text in words.items():
        write_atomically(session.root / file.path, text.encode())
        yield f"{file.path} is written."
    for trial in trials:
        yield from _save(session, trial)
    if written := [*(file.entries for file in words), *(t.translation.entries for t in trials)]:
        exchange.remember([entry for entries in written for entry in entries])
    else:
        yield "Nothing was changed."
    untouched = [one for one in held if not one.before and not any(e.text for e in one.entries)]
    yield from (f"{one.path} waits: {why}." for one, why in held.items() if one not in untouched)
    if untouched:
        yield f"Lessons and questions not started: {len(untouched)}."
    if count := sum(entry.is_pending for file in exchange.files for entry in file.entries):
        yield f"Labels, terms and other words still to translate: {count}."


def _unfinished(translation: LessonTranslation) -> str:
    if translation.lacks_include:
        return "a file that its source includes has changed, and must be followed by hand"
    pending = [entry for entry in translation.entries if entry.is_pending]
    review = sum(bool(entry.current) for entry in pending)
    counts = {"to translate": len(pending) - review, "to review": review}
    reason = ", ".join(f"{count} {what}" for what, count in counts.items() if count)
    first = next((entry.origin for entry in pending if entry.origin), None)
    return reason and (f"{reason}, from {first}" if first else f"{reason}; export again")


def _trial(translation: LessonTranslation, reader: Reader) -> _Trial:
    pieces = list(translation.written())
    lines, line = [], 1
    for text, _ in pieces:
        lines.append(line + len(text) - len(text.lstrip("\n")))
        line += text.count("\n")
    text = "".join(text for text, _ in pieces)
    data = translation.encoded(reader, [text for text, _ in pieces])
    path = f"{translation.lesson.folder}/.{os.getpid()}-{PurePosixPath(translation.path).name}"
    return _Trial(translation, text, data, path, lines, [entries for _, entries in pieces])


class _Quiet:
    """Shows progress, but no warning: those of a build are the author's, not the translator's."""

    def __init__(self, observer: Observer) -> None:
        self.observer = observer

    def started(self, label: str, reason: str) -> None:
        self.observer.started(label, reason)

    def finished(self, label: str) -> None:
        self.observer.finished(label)

    def warned(self, warning: Problem) -> None:
        pass


def _tried(session: Session, trials: list[_Trial]) -> list[set[str]]:
    """The files of labels that each translation needs. Raises what is wrong in any."""
    observer, session.observer = session.observer, _Quiet(session.observer)
    try:
        for trial in trials:
            (session.root / trial.path).write_bytes(trial.data)
            _renumber(trial, Reader(session.fingerprints))
        return make_in_parallel(session, trials, partial(_try, observer=observer))
    except Mistake as error:
        raise Mistake(*(_in_catalog(one, trials) for one in error.problems)) from None
    finally:
        session.observer = observer
        for trial in trials:
            (session.root / trial.path).unlink(missing_ok=True)


def _renumber(trial: _Trial, reader: Reader) -> None:
    """The lines of a notebook are those of the text that it becomes."""
    if Place(trial.path).in_notebook:
        found = passages(split_front_matter(lesson_text(reader, trial.path))[1])
        if len(found) == len(trial.lines) - 2:
            trial.lines[1:] = [*(one.line for one in found), sys.maxsize]


def _try(context: OutputContext, trial: _Trial, observer: Observer) -> set[str]:
    lang, lesson = trial.translation.lang, trial.lesson(trial.path)
    own = _reading(context, lesson)
    with own.diagnostics.raising():
        differences = parity_problems(own, lesson, lang)
        own.diagnostics.raise_errors()
        own.diagnostics.extend(differences)
        for warning in (one for one in differences if one.severity == "warning"):
            observer.warned(_in_catalog(warning, [trial]))
        document = documents.numbered(own, lesson, lang)
        if lesson.name in context.course.lessons:
            documents.linked(own, lesson, lang, "instructor")
        formulas = [node for node in document.body.walk() if isinstance(node, Math)]
        make_art(own, formulas, context.course.languages[lang], document.macros, False)
    topics = {plot.call.name.partition(".")[0] + "/" for plot in document.body.find(Plot)}
    return {f"figures/{topic}labels.toml" for topic in topics | {""} if topics}


def _reading(context: OutputContext, lesson: Lesson) -> OutputContext:
    if lesson.name in context.course.lessons:
        return OutputContext(context.session)
    for seed in range(_DRAWS):
        draw = OutputContext(context.session, seed=seed)
        with draw.diagnostics.catching():
            documents.numbered(draw, lesson, lesson.source)
        if not draw.diagnostics.errors:
            break
    return OutputContext(context.session, seed=seed)


def _in_catalog(problem: Problem, trials: list[_Trial]) -> Problem:
    """A problem of a translation's text, at the entry that it comes from."""

    def moved(place: Place) -> Place:
        trial = next((one for one in trials if one.path == place.path), None)
        if not trial or place.cell:
            return structs.replace(place, path=trial.translation.path) if trial else place
        at = bisect_right(trial.lines, place.line) - 1
        entries = sorted(trial.entries[at], key=lambda entry: not entry.is_changed)
        origins = (entry.origin for entry in entries if entry.origin)
        return next(origins, Place(trial.translation.path, 0 if place.in_notebook else place.line))

    # A title has no way to say that it is meant to stay.
    hint = problem.hint.partition("; if it is meant to stay, end")[0]
    if mark := next((mark for mark in MARKS if f"{{# {mark} #}}" in hint), None):
        hint = f"follow the source; if the difference is meant, give the entry the comment: {mark}"
    return structs.replace(
        problem,
        place=problem.place and moved(problem.place),
        hint=hint,
        related=(*((moved(place), role) for place, role in problem.related),),
        calls=(*map(moved, problem.calls),),
    )


def _save(session: Session, trial: _Trial) -> Iterator[str]:
    translation, reader = trial.translation, Reader(session.fingerprints)
    lesson, file = trial.lesson(translation.path), session.root / translation.path
    if translation.before and trial.text != translation.before:
        former = file.read_bytes()
        name = f"{file.stem}-{digest(former)[:8]}{file.suffix}"
        if Place(translation.path).in_notebook and not is_generated(former):
            write_atomically(file.with_name(name), former)
            yield f"{translation.path} loses its outputs and metadata. {name} is a copy as it was."
        elif translation.drops_text:
            copy = f"build/translations/{lesson.name}/{name}"
            write_atomically(session.root / copy, former)
            yield f"{translation.path} loses a passage. Its former text is in {copy}."
    if trial.text != translation.before:
        write_atomically(file, trial.data)
    record_current(reader, lesson, translation.lang)
    yield f"{translation.path} is written and recorded."
