"""Work that runs in a worker once, and afterwards comes from the cache."""

import threading
from collections.abc import Callable
from concurrent import futures
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from msgspec import msgpack, structs

from polycop.cache.dependencies import GENERATOR, LIBRARIES, TODAY, Fingerprints, digest
from polycop.cache.reader import Reader
from polycop.cache.store import Cache, Entry
from polycop.diagnostics import Diagnostics, Mistake, Problem
from polycop.workers import saved_files
from polycop.workers.failures import irreproducible
from polycop.workers.messages import Job, Reply
from polycop.workers.pool import Pool, QueuedJob

T = TypeVar("T")
#: Moves a problem from the place that the worker knows to the author's.
Locate = Callable[[Problem], Problem]


@dataclass(frozen=True)
class Task(Generic[T]):
    """A function that workers run, such as drawing a plot. `pipeline.tasks` lists most of them.

    With one request, which is the function's argument, it makes a `Job`.
    """

    #: "module:function", imported in the worker alone.
    function: str
    result: type[T]
    #: Dependencies that the worker cannot detect.
    depends: tuple[str, ...] = ()
    #: How many of its jobs may be sent to a worker at once.
    batch: int = 1
    #: For a task that runs the course's own code: the file that a request starts from.
    source: Callable[[Any], str] | None = None
    #: For such a task: the function of that file that a request calls.
    source_function: Callable[[Any], str] | None = None
    #: Whether any warning but a deprecation is an error.
    strict: bool = False
    #: Whether lessons quote what it returns. An output then depends on that very run, so that
    #: two outputs never show two runs of code that cannot be repeated, such as a timing.
    gives_results: bool = False
    #: For a lesson's cells, their folder. They may write there, and need not be repeatable.
    folder: Callable[[Any], str] | None = None
    #: The part of a request that tells one result from another. By default, all of it.
    key: Callable[[Any], object] | None = None
    #: Whether a result may be reused by a later build. By default, any.
    is_lasting: Callable[[Any, T], bool] | None = None

    def job(self, request: object, label: str) -> Job:
        source = self.source(request) if self.source else ""
        function = self.source_function(request) if self.source_function else ""
        folder = self.folder(request) if self.folder else ""
        encoded = msgpack.encode(request)
        return Job(self.function, encoded, label, source, function, self.strict, folder=folder)


class Observer(Protocol):
    """Is told of jobs and warnings as they come. Commands pass a `Progress`."""

    def started(self, label: str, reason: str) -> None: ...
    def finished(self, label: str) -> None: ...
    def warned(self, warning: Problem) -> None: ...


class Interrupted(BaseException):
    """The session's files have changed. It is no `Exception`, which a lesson would report."""


class Jobs:
    """Runs a session's jobs: from the cache if their dependencies are unchanged, else in the pool.

    Outputs reach it through `OutputContext.start`. Equal requests share one run.
    """

    #: For Polycop's own tasks, such as laying out a book.
    OWN_TIME_LIMIT = 1800.0
    #: Cells stop themselves at the limit, to name their line. The pool waits this much longer.
    GRACE = 10.0

    def __init__(
        self,
        fingerprints: Fingerprints,
        cache: Cache,
        pool: Pool,
        observer: Observer,
        time_limit: float,
    ) -> None:
        self.cache = cache
        self.time_limit = time_limit
        #: How many jobs the cache could not answer.
        self.ran = 0
        self._fingerprints = fingerprints
        self._pool = pool
        self._observer = observer
        self._replies: dict[str, Future[Entry]] = {}
        self._lock = threading.Lock()
        self._interruption: Future[Entry] = Future()

    def interrupt(self) -> None:
        """Make every wait raise `Interrupted`. Jobs go on, for a later session to take over."""
        with self._lock:
            if not self._interruption.done():
                self._interruption.set_exception(Interrupted())

    def start(
        self,
        task: Task[T],
        request: object,
        label: str,
        reader: Reader,
        locate: Locate = lambda problem: problem,
    ) -> Callable[[], T]:
        """Start a job. The returned function waits for it, and raises its problems."""
        if self._interruption.done():
            raise Interrupted
        job = task.job(request, label)
        identity = msgpack.encode(task.key(request)) if task.key else job.request
        key = digest(job.task.encode() + identity)
        with self._lock:
            is_new = key not in self._replies
            future = self._replies.setdefault(key, Future())
        if is_new:
            try:
                self._answer(key, task, request, job, future, locate)
            except BaseException as error:
                future.set_exception(error)

        def wait() -> T:
            if not future.done():
                futures.wait((future, self._interruption), return_when=futures.FIRST_COMPLETED)
            entry = (future if future.done() else self._interruption).result()
            reader.adopt(entry.dependencies)
            return msgpack.decode(entry.payload, type=task.result)

        return wait

    def warm(self, task: Task[T], workers: int = 1) -> None:
        """Have workers call the `warm_up` of a task's module, while requests are prepared."""
        module = task.function.partition(":")[0]
        for _ in range(workers):
            self._pool.submit(QueuedJob(Job(module, b"", module), self.OWN_TIME_LIMIT))

    def _answer(
        self,
        key: str,
        task: Task[T],
        request: object,
        job: Job,
        future: Future[Entry],
        locate: Locate,
    ) -> None:
        entry = self.cache.get(key)
        reason = (
            self._fingerprints.first_change(entry.dependencies) if entry else "not in the cache"
        )
        if entry and not reason:
            future.set_result(self._with_own_dependency(key, task, entry))
            return
        shared = {
            dependency: self._fingerprints[dependency]
            for dependency in (GENERATOR, LIBRARIES, *task.depends)
        }

        def submit(job: Job, then: Callable[[Reply], None]) -> None:
            def receive(done: Future[Reply]) -> None:
                # An exception here would otherwise leave the waiting threads waiting for ever.
                try:
                    if self._interruption.done():
                        raise Interrupted
                    if running is queued or self._can_take_over(running):
                        then(done.result())
                    else:
                        submit(job, then)
                except BaseException as error:
                    self._observer.finished(job.label)
                    future.set_exception(error)

            seconds = self.time_limit if task.source else self.OWN_TIME_LIMIT
            queued = QueuedJob(job, seconds + (self.GRACE if job.folder else 0), task.batch)
            running = self._pool.share((key, job.is_second_run), queued)
            running.reply.add_done_callback(receive)

        def check(first: Reply) -> None:
            diagnostics = Diagnostics(self._observer.warned)
            diagnostics.extend(map(locate, first.problems))
            diagnostics.raise_errors()
            is_repeated = entry is not None and entry.payload == first.payload
            if first.may_vary and not (first.is_timed or is_repeated or job.folder):
                submit(structs.replace(job, is_second_run=True), partial(compare, first))
            else:
                store(first)

        def compare(first: Reply, second: Reply) -> None:
            if second.errors():
                raise Mistake(*second.errors())
            if second.payload != first.payload:
                raise Mistake(irreproducible(job, self._fingerprints.root))
            store(first)

        def store(reply: Reply) -> None:
            # Files come first, since the first change found is given as the reason for a rerun.
            dependencies = {
                dependency: state or self._fingerprints[dependency]
                for dependency, state in reply.dependencies.items()
            }
            dependencies |= saved_files.origins(self.cache, self._fingerprints, dependencies)
            saved_files.remember(self.cache, self._fingerprints, reply.saved, dependencies)
            stored = Entry(dependencies | shared, reply.payload)
            if not task.is_lasting or task.is_lasting(
                request, msgpack.decode(reply.payload, type=task.result)
            ):
                self.cache.put(key, stored)
            self._observer.finished(job.label)
            future.set_result(self._with_own_dependency(key, task, stored))

        self.ran += 1
        self._observer.started(job.label, reason or "")
        submit(job, check)

    def _can_take_over(self, finished: QueuedJob) -> bool:
        """Whether a job that an earlier session started read its files as they are now."""
        read = finished.reply.result().dependencies
        # No save changes the environment or the date, whose states the job leaves empty.
        files = {n: state for n, state in read.items() if not n.startswith(("variable:", TODAY))}
        return not (finished.is_stopped or self._fingerprints.first_change(files))

    def _with_own_dependency(self, key: str, task: Task[T], entry: Entry) -> Entry:
        if not task.gives_results:
            return entry
        return Entry(entry.dependencies | self.cache.dependency(key, entry), entry.payload)
