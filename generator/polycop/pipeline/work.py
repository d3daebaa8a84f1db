"""The making of one output, with a record of what it read and what went wrong."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, cast

from polycop.cache.reader import Reader
from polycop.diagnostics import Mistake, Place, Problem
from polycop.pipeline import tasks
from polycop.pipeline.session import Session
from polycop.results import values
from polycop.results.runs import RecipeRun, RunRequest
from polycop.workers.jobs import Task
from polycop.workers.pool import core_count

T = TypeVar("T")
Item = TypeVar("Item")


class Work:
    def __init__(self, session: Session, **variables: int) -> None:
        self.session = session
        #: What the files that it reads see besides their own names, such as an exam's seed.
        self.variables = variables
        self.course = session.course
        self.reader = Reader(session.facts)
        self.problems: list[Problem] = []

    def shared(self, key: Hashable, compute: Callable[["Work"], T]) -> T:
        """A value that other outputs may need too. What it read and met counts for each."""

        def apart() -> tuple[T, Work]:
            work = Work(self.session)
            try:
                value = compute(work)
            except Mistake as error:
                raise Mistake(*work.errors(), *error.problems) from None
            self.session.report_warnings(work.problems)
            return value, work

        value, work = self.session.once(key, apart)
        self.reader.adopt(work.reader.seen)
        self.problems += work.problems
        return value

    def start(self, task: Task[T], request: object, label: str) -> Callable[[], T]:
        return self.session.jobs.start(task, request, label, self.reader)

    def run(self, request: RunRequest) -> Callable[[], tuple[bytes, ...]]:
        label = f"{request.experiment} at {len(request.calls)} positions"
        if len(request.calls) == 1:
            label = values.describe(request.experiment, request.calls[0])
        return self._execute(tasks.EXPERIMENT, request, f"experiment {label}")

    def recipe(self, name: str) -> Callable[[], RecipeRun]:
        return self._execute(tasks.RECIPE, name, f"recipe {name}")

    def _execute(self, task: Task[T], request: object, label: str) -> Callable[[], T]:
        self.session.executed[label] = (task, request)
        return self.start(task, request, label)

    def attempt(self, place: Place, compute: Callable[[], T]) -> T | None:
        """Note a failure at the author's line, and let the work go on."""
        try:
            return compute()
        except Mistake as error:
            self.problems += [problem.asked_from(place) for problem in error.problems]
            return None

    def errors(self) -> list[Problem]:
        """The problems that stop this work. Its warnings are reported on the way."""
        self.session.report_warnings(self.problems)
        return self.problems

    def stop_if_faulty(self) -> None:
        if self.errors():
            raise Mistake()


def for_each(session: Session, items: Sequence[Item], make: Callable[[Work, Item], T]) -> list[T]:
    """Make many outputs side by side, and raise all their problems together.

    The threads mostly wait for workers. There are more of them than cores to keep those fed.
    """
    problems = [*session.problems]

    def attempt(item: Item) -> T | None:
        work = Work(session)
        try:
            return make(work, item)
        except Mistake as error:
            problems.extend(error.problems)
            return None
        finally:
            problems.extend(work.errors())

    threads = ThreadPoolExecutor(max_workers=6 * core_count() + 4)
    try:
        made = list(threads.map(attempt, items))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    if problems:
        raise Mistake(*problems)
    return cast(list[T], made)
