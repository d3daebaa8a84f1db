"""Make every output in memory, and look for all that could be wrong with it."""

import contextlib
from collections.abc import Iterator

from polycop.cache.reader import Reader
from polycop.checks import content
from polycop.checks.repeat import unreproducible
from polycop.diagnostics import Mistake, Place, Problem
from polycop.document.course import EDITIONS
from polycop.document.page import Files
from polycop.exams.definition import FOLDER as EXAMS
from polycop.exams.making import dry_run
from polycop.pipeline import documents, ledger, pages
from polycop.pipeline.build import Selection, make
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target, all_targets
from polycop.pipeline.work import Work, for_each
from polycop.translations.parity import parity_problems
from polycop.translations.status import status_problems
from polycop.translations.untranslated import untranslated_words


class Check:
    def __init__(self, session: Session) -> None:
        self.problems: list[Problem] = []
        self._session = session
        self._reader = Reader(session.facts)
        self._available: set[Target] = set()
        self._made: dict[Target, Files] = {}
        self._ledgers: dict[Target, Files] = {}
        #: Where each experiment and recipe is called, by its label.
        self._calls: dict[str, Place] = {}

    def run(self, formats: tuple[str, ...], twice: bool) -> None:
        course = self._session.course
        targets = list(filter(Selection(("html", *formats)).includes, all_targets(course)))
        self._available = set(targets)
        with self._collecting():
            for_each(self._session, targets, self._examine)
        with self._collecting():
            self.problems += untranslated_words(self._reader, course)
            self.problems += content.mixed_alphabets(self._reader)
        for lesson in course.lessons_of("site"):
            with self._collecting():
                self.problems += status_problems(self._reader, course, lesson)
        for file in sorted((self._session.root / EXAMS).glob("[!._]*.toml")):
            with self._collecting():
                dry_run(self._session, f"{EXAMS}/{file.name}", printed="pdf" in formats)
        # Where a page could not be made, every link to it would look dead.
        if len(self._made) == len(targets):
            for edition in EDITIONS:
                self._check_links([target for target in targets if target.edition == edition])
            if twice:
                self.problems += unreproducible(self._session, self._calls)

    def moves(self) -> list[ledger.Move]:
        """Known even for a lesson that fails, where a moved number may explain a false claim."""
        ledgers = [self._ledgers[t] for t in sorted(self._ledgers, key=lambda t: t.language)]
        return ledger.moves(self._session.root / "build" / "instructor", ledgers)

    def _examine(self, work: Work, target: Target) -> None:
        if target.kind == "page" and target.edition == "instructor":
            self._examine_lesson(work, target)
        self._made[target] = make(work, target, self._available)

    def _examine_lesson(self, work: Work, target: Target) -> None:
        lesson, code = work.course.lessons[target.lesson], target.language
        document = documents.numbered(work, lesson, code)
        self._ledgers[target] = ledger.entry(document, target.path)
        for item in document.computed:
            noun = "experiment" if item.kind == "run" else item.kind
            self._calls[f"{noun} {item.detail}"] = item.place
        page = pages.lesson_page(work, lesson.name, code, target.edition)
        self.problems += content.missing_alternatives(page)
        self.problems += content.missing_labels(page)
        if code in lesson.versions and code != lesson.source and not lesson.draft:
            with self._collecting():
                differences = parity_problems(Work(work.session), lesson, code)
                self._session.report_warnings(differences)
                self.problems += differences

    def _check_links(self, targets: list[Target]) -> None:
        lessons = self._session.course.lessons
        site = {path: data for target in targets for path, data in self._made[target].items()}
        sources = {t.path: lessons[t.lesson].version(t.language).path for t in targets if t.lesson}
        self.problems += content.dead_links(site, sources, self._reader)

    @contextlib.contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except Mistake as error:
            self.problems += error.problems
