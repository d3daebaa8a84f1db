"""Decide which outputs are out of date, make them, and publish."""

import importlib
import threading
from collections.abc import Collection
from pathlib import Path

from msgspec import Struct, msgpack, structs

from polycop.cache.dependencies import GENERATOR, digest, file_digest
from polycop.cache.store import Entry
from polycop.diagnostics import Mistake, mistake, suggest
from polycop.document.course import EDITIONS, Course, Edition
from polycop.document.page import Files
from polycop.pipeline import publish, published_numbers, tasks
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.formats import OUTPUTS
from polycop.pipeline.privacy import check_private_blocks
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target, all_targets
from polycop.read.load.schedule import unscheduled
from polycop.write import pyodide

#: A build that ran fewer jobs cannot have filled the cache.
_TRIM_AFTER = 200
#: Two threads that import modules of one library at once can find it half imported.
_IMPORTING = threading.Lock()


class Selection(Struct, frozen=True):
    """The targets that a command asks for. Empty `languages` and `lessons` mean all."""

    formats: tuple[str, ...] = ("html", "pdf")
    languages: tuple[str, ...] = ()
    lessons: tuple[str, ...] = ()
    #: Only the students' edition, so that a mistake in what is not out yet stops nothing.
    is_public: bool = False

    @property
    def editions(self) -> tuple[Edition, ...]:
        return ("site",) if self.is_public else EDITIONS

    def includes(self, target: Target) -> bool:
        # Slides use the site's fonts and scripts.
        needed = target.kind == "assets" and "slides" in self.formats
        return (
            (target.format in self.formats or needed)
            and target.edition in self.editions
            and (not self.languages or target.language in ("", *self.languages))
            and (not self.lessons or target.lesson in ("", *self.lessons))
        )


class Receipt(Struct, frozen=True):
    """What an output was made from. The next build reads it to tell if the output is current."""

    #: See `configuration_of`.
    configuration: str
    dependencies: dict[str, str]
    #: The digest of each file that was written, by its path.
    files: dict[str, str]


class Outcome(Struct, frozen=True):
    """What a build did, for the command to report."""

    made: list[Target]
    current: list[Target]
    #: Out of date and not asked for, so removed: stale numbers must not stay published.
    dropped: list[Target]
    moved: list[published_numbers.Move]
    #: All that the build read and wrote.
    dependencies: dict[str, str]


def make(context: OutputContext, target: Target, available: Collection[Target]) -> Files:
    module, _, function = OUTPUTS[target.kind].maker.partition(":")
    with _IMPORTING:
        maker = getattr(importlib.import_module(f"polycop.pipeline.{module}"), function)
    with context.diagnostics.raising():
        files: Files = maker(context, target, _downloads(target, available))
    return files


def build(session: Session, selection: Selection) -> Outcome:
    """The caller holds the lock on the build folder."""
    selection = checked(selection, session.course)
    for problem in unscheduled(session.course):
        if selection.is_public:
            raise Mistake(problem)
        session.diagnostics.add(structs.replace(problem, severity="warning"))
    folders = {edition: session.root / session.output / edition for edition in selection.editions}
    for folder in folders.values():
        publish.recover(folder)
    published = {edition: publish.written_in(folder) for edition, folder in folders.items()}
    targets = [
        target
        for target in all_targets(session.course)
        if selection.includes(target) or target.path in published.get(target.edition, ())
    ]
    receipts = _receipts(session)
    available: set[Target] = set()
    outcome = Outcome([], [], [], [], {})
    # Pages come last, because they link to the downloads that remain.
    for target in sorted(targets, key=lambda target: target.format == "html"):
        configuration = configuration_of(session, target, available)
        if _is_current(
            session, receipts.get(_name(target)), configuration, folders[target.edition]
        ):
            outcome.current.append(target)
        elif selection.includes(target) or target.format == "html":
            outcome.made.append(target)
        else:
            outcome.dropped.append(target)
            continue
        available.add(target)
    if handouts := {target.path for target in outcome.made if target.format == "pdf"}:
        session.jobs.warm(tasks.PRINT, workers=min(len(handouts), 2))

    def make_with_receipt(context: OutputContext, target: Target) -> tuple[Target, Files]:
        files = make(context, target, available)
        receipts[_name(target)] = Receipt(
            configuration_of(session, target, available),
            context.reader.dependencies,
            {name: digest(data) for name, data in files.items()},
        )
        return target, files

    stale = set(outcome.made)
    made = make_in_parallel(
        session, [target for target in targets if target in stale], make_with_receipt
    )
    check_private_blocks(session, available)
    if not selection.is_public:
        outputs = [files for _, files in made]
        outcome.moved.extend(published_numbers.moves(folders["instructor"], outputs))
    editions = {}
    for edition, folder in folders.items():
        new = {n: data for t, files in made if t.edition == edition for n, data in files.items()}
        old = {n for t in outcome.current if t.edition == edition for n in receipts[_name(t)].files}
        outcome.dependencies.update(_add_pyodide(session, edition, new, old))
        editions[folder] = (new, old)
    publish.swap_in(editions)
    kept = {target: receipts[_name(target)] for target in available}
    if made:
        named = {name: one for name, one in receipts.items() if name.split("/")[0] not in folders}
        named |= {_name(target): receipt for target, receipt in kept.items()}
        global_dependencies = {GENERATOR: session.fingerprints[GENERATOR]}
        session.cache.put(_receipts_key(session), Entry(global_dependencies, msgpack.encode(named)))
    if session.jobs.ran > _TRIM_AFTER:
        session.cache.trim()
    outcome.dependencies.update(_all_dependencies(session, kept))
    return outcome


def _add_pyodide(session: Session, edition: str, new: Files, kept: set[str]) -> dict[str, str]:
    """Add it to an edition whose pages need it, and give the sizes that later builds look at."""
    sizes = {}
    for name, source in pyodide.needed_by({*new, *kept}).items():
        published = f"stat:{session.output}/{edition}/{name}"
        sizes[published] = session.fingerprints[f"stat:{source}"]
        if session.fingerprints[published] == sizes[published]:
            kept.add(name)
        else:
            new[name] = source.read_bytes()
    return sizes


def _all_dependencies(session: Session, receipts: dict[Target, Receipt]) -> dict[str, str]:
    everything = session.reader
    everything.adopt(session.global_dependencies)
    for target, receipt in receipts.items():
        prefix = f"file:{session.output}/{target.edition}/"
        everything.adopt(receipt.dependencies)
        everything.adopt({prefix + name: known for name, known in receipt.files.items()})
    everything.depend(
        *(f"file:{session.output}/{edition}/{publish.MANIFEST}" for edition in EDITIONS)
    )
    return everything.dependencies


def checked(selection: Selection, course: Course) -> Selection:
    """Refuse unknown languages and lessons. A lesson may be named by its folder too."""
    folders = {Path(lesson.folder).name: name for name, lesson in course.lessons.items()}
    lessons = tuple(folders.get(Path(name).name, name) for name in selection.lessons)
    for noun, names, known in (
        ("language", selection.languages, course.languages),
        ("lesson", lessons, course.lessons),
    ):
        for name in (name for name in names if name not in known):
            raise mistake(f"the course has no {noun} '{name}'", hint=suggest(name, known))
    return structs.replace(selection, lessons=lessons)


def _receipts_key(session: Session) -> str:
    return "receipts-as-of" if session.as_of else "receipts"


def _receipts(session: Session) -> dict[str, Receipt]:
    entry = session.cache.get(_receipts_key(session))
    if not entry or session.fingerprints.first_change(entry.dependencies):
        return {}
    return msgpack.decode(entry.payload, type=dict[str, Receipt])


def _is_current(
    session: Session, receipt: Receipt | None, configuration: str, folder: Path
) -> bool:
    return (
        receipt is not None
        and receipt.configuration == configuration
        and not session.fingerprints.first_change(receipt.dependencies)
        and all(file_digest(folder / name) == known for name, known in receipt.files.items())
    )


def _downloads(target: Target, available: Collection[Target]) -> dict[str, str]:
    """By their kind. The glossary gets the lessons' pages, by name: it reads only those built."""
    if target.kind == "glossary":
        own = ("page", target.edition, target.language)
        pages = (one for one in available if (one.kind, one.edition, one.language) == own)
        return dict(sorted((one.lesson, one.path) for one in pages))
    return {other.kind: other.path for other in target.offered() if other in available}


def configuration_of(session: Session, target: Target, available: Collection[Target]) -> str:
    """A digest of an output's inputs that no reader records, such as settings and downloads."""
    outdated = [
        name
        for name, lang in session.course.outdated
        if lang == target.language and (name == target.lesson or target.kind == "book")
    ]
    shared = (
        session.course_digest,
        session.global_dependencies,
        outdated,
        _downloads(target, available),
    )
    return digest(msgpack.encode(shared))


def _name(target: Target) -> str:
    return f"{target.edition}/{target.path}"
