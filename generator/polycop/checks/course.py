"""Make every output in memory, and look for all that could be wrong with it."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from polycop.cache.reader import Reader
from polycop.checks import content, order
from polycop.checks.repeat import unreproducible
from polycop.diagnostics import Diagnostics, Mistake, Problem
from polycop.document.course import HOME, Edition
from polycop.document.page import Files
from polycop.exams.definition import DELETED_LESSON
from polycop.exams.definition import FOLDER as EXAMS
from polycop.exams.making import dry_run
from polycop.pipeline import documents, pages, published_numbers
from polycop.pipeline.build import Selection, make
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target, all_targets
from polycop.read.load.schedule import unscheduled
from polycop.translations.parity import parity_problems
from polycop.translations.status import status_problems
from polycop.translations.untranslated import untranslated_words


class Check:
    """One run of `polycop check`: `run` fills `diagnostics`, and nothing is published."""

    def __init__(self, session: Session, is_public: bool = False) -> None:
        """`is_public` passes over exams, drafts, held lessons and the instructor edition."""
        self.diagnostics = Diagnostics(session.observer.warned)
        self._session = session
        self._is_public = is_public
        self._fullest: Edition = "site" if is_public else "instructor"
        self._reader = Reader(session.fingerprints)
        self._available: set[Target] = set()
        self._made: dict[Target, Files] = {}
        self._numbers: dict[Target, Files] = {}

    def run(self, formats: tuple[str, ...], twice: bool) -> None:
        course = self._session.course
        selection = Selection(("html", *formats), is_public=self._is_public)
        targets = list(filter(selection.includes, all_targets(course)))
        self._available = set(targets)
        with self.diagnostics.catching():
            make_in_parallel(self._session, targets, self._examine)
        with self.diagnostics.catching():
            self.diagnostics.extend(self._in_scope(untranslated_words(self._reader, course)))
            self.diagnostics.extend(self._in_scope(content.mixed_alphabets(self._reader)))
        self.diagnostics.extend(unscheduled(course))
        self.diagnostics.extend(order.scheduled_drafts(course))
        for lesson in course.lessons.values():
            if lesson.is_in(self._fullest) and not lesson.draft:
                with self.diagnostics.catching():
                    self.diagnostics.extend(status_problems(self._reader, course, lesson))
        if not self._is_public:
            self._try_exams(printed="pdf" in formats)
        # Where a page could not be made, every link to it would look dead.
        if len(self._made) == len(targets):
            for edition in selection.editions:
                self._check_links([target for target in targets if target.edition == edition])
            if twice:
                self.diagnostics.extend(unreproducible(self._session))

    def moves(self) -> list[published_numbers.Move]:
        """The numbers that changed since the last build. They may explain a false claim."""
        numbers = [self._numbers[t] for t in sorted(self._numbers, key=lambda t: t.language)]
        return published_numbers.moves(self._session.root / "build" / "instructor", numbers)

    def _in_scope(self, problems: Iterable[Problem]) -> Iterator[Problem]:
        course = self._session.course
        private = [one for one in course.lessons.values() if not one.is_in("site")]
        folders = [EXAMS, *(one.folder for one in (*private, *course.left_out.values()))]
        skipped = tuple(f"{folder}/" for folder in folders if self._is_public)
        return (one for one in problems if not (one.place and one.place.path.startswith(skipped)))

    def _try_exams(self, printed: bool) -> None:
        course = self._session.course
        for file in sorted((self._session.root / EXAMS).glob("[!._]*.toml")):
            try:
                dry_run(self._session, path := f"{EXAMS}/{file.name}", printed=printed)
                self.diagnostics.extend(order.untaught_questions(self._reader, course, path))
            except Mistake as error:
                self.diagnostics.extend(
                    structs.replace(one, severity="warning") if one.kind == DELETED_LESSON else one
                    for one in error.problems
                )

    def _examine(self, context: OutputContext, target: Target) -> None:
        if target.kind in ("page", "home") and target.edition == self._fullest:
            lesson = context.course.lessons.get(target.lesson or HOME)
            if lesson and lesson.is_in(target.edition):
                self._examine_lesson(context, lesson.name, target)
        self._made[target] = make(context, target, self._available)

    def _examine_lesson(self, context: OutputContext, name: str, target: Target) -> None:
        lesson, lang = context.course.lessons[name], target.language
        document = documents.numbered(context, lesson, lang)
        self._numbers[target] = published_numbers.entry(document, target.path)
        page = pages.lesson_page(context, lesson.name, lang, target.edition)
        self.diagnostics.extend(content.missing_alternatives(page))
        self.diagnostics.extend(content.missing_labels(page))
        if lang == lesson.source:
            body = page.document.body
            self.diagnostics.extend(
                order.late_prerequisites(self._reader, page.course, lesson, body)
            )
        if lang in lesson.versions and lang != lesson.source and not lesson.draft:
            with self.diagnostics.catching():
                self.diagnostics.extend(
                    parity_problems(OutputContext(context.session), lesson, lang)
                )

    def _check_links(self, targets: list[Target]) -> None:
        lessons = self._session.course.lessons
        site = {path: data for target in targets for path, data in self._made[target].items()}
        sources = {t.path: lessons[t.lesson].version(t.language).path for t in targets if t.lesson}
        self.diagnostics.extend(content.dead_links(site, sources, self._reader))
