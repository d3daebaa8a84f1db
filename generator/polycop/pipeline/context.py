"""The state of one output while it is made, and the making of many in parallel."""

from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar, cast

from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Mistake, Place
from polycop.pipeline import tasks
from polycop.pipeline.session import Session
from polycop.results import values
from polycop.results.runs import RunRequest
from polycop.workers.jobs import Locate, Task
from polycop.workers.pool import core_count

T = TypeVar("T")
Item = TypeVar("Item")


class OutputContext:
    """What the making of one output, such as a page or a PDF, has read and found wrong so far.

    Every function of the pipeline takes one. It reads files through `reader` and runs jobs through
    `start`, so that the output's dependencies are recorded, and it reports to `diagnostics`.
    """

    def __init__(self, session: Session, **variables: int) -> None:
        self.session = session
        #: Extra Jinja variables for the lessons that it reads, such as an exam's seed.
        self.variables = variables
        self.course = session.course
        self.reader = Reader(session.fingerprints)
        self.diagnostics = Diagnostics(session.observer.warned)

    def shared(self, key: Hashable, compute: Callable[["OutputContext"], T]) -> T:
        """Compute a value once. Each output that asks gets its dependencies and errors."""

        def compute_alone() -> tuple[T, OutputContext]:
            own = OutputContext(self.session)
            with own.diagnostics.catching():
                return compute(own), own
            raise Mistake(*own.diagnostics.errors)

        value, own = self.session.once(key, compute_alone)
        self.reader.adopt(own.reader.dependencies)
        self.diagnostics.extend(own.diagnostics.errors)
        return value

    def start(self, task: Task[T], request: object, label: str) -> Callable[[], T]:
        return self.session.jobs.start(task, request, label, self.reader)

    def run(self, request: RunRequest) -> Callable[[], tuple[bytes, ...]]:
        label = f"{request.experiment} at {len(request.calls)} positions"
        if len(request.calls) == 1:
            label = values.describe(request.experiment, request.calls[0])
        return self.execute(tasks.EXPERIMENT, request, f"experiment {label}")

    def execute(
        self, task: Task[T], request: object, label: str, locate: Locate = lambda problem: problem
    ) -> Callable[[], T]:
        """Start a job of the course's own code, which `check --twice` repeats."""
        self.session.executed[task, request] = label
        return self.session.jobs.start(task, request, label, self.reader, locate)

    def attempt(self, place: Place, compute: Callable[[], T]) -> T | None:
        """The value that the line at `place` asks for, or None once its problems are reported."""
        with self.diagnostics.catching(place):
            return compute()
        return None


def make_in_parallel(
    session: Session, items: Sequence[Item], make: Callable[[OutputContext, Item], T]
) -> list[T]:
    """Make many outputs side by side, and raise all their problems together.

    The threads mostly wait for workers. There are more of them than cores to keep those fed.
    """
    diagnostics = Diagnostics(session.observer.warned)
    diagnostics.extend(session.diagnostics.errors)

    def attempt(item: Item) -> T | None:
        context = OutputContext(session)
        with diagnostics.catching(), context.diagnostics.raising():
            return make(context, item)
        return None

    threads = ThreadPoolExecutor(max_workers=6 * core_count() + 4)
    try:
        made = list(threads.map(attempt, items))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
    diagnostics.raise_errors()
    return cast(list[T], made)
