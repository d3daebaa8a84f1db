"""Work that runs in a worker once, and afterwards comes from the cache."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from msgspec import msgpack, structs

from polycop.model.problems import Mistake, Problem
from polycop.support.cache import Cache, Entry
from polycop.support.facts import GENERATOR, LIBRARIES, Facts, digest
from polycop.support.messages import Order, Reply
from polycop.support.pool import Pool, Ticket
from polycop.support.reader import Reader

T = TypeVar("T")


@dataclass(frozen=True)
class Task(Generic[T]):
    #: "module:function", imported in the worker alone.
    function: str
    result: type[T]
    #: Facts that the worker cannot see it depend on.
    depends: tuple[str, ...] = ()
    #: How many requests may travel together.
    batch: int = 1
    #: Whether it runs the course's own code, and so falls under the course's time limit.
    course_code: bool = False


class Observer(Protocol):
    def started(self, label: str, reason: str) -> None: ...
    def finished(self, label: str) -> None: ...
    def warned(self, warning: Problem) -> None: ...


class Jobs:
    """One build's jobs. Equal requests share one run."""

    #: For Polycop's own tasks, such as laying out a book.
    OWN_TIME_LIMIT = 1800.0

    def __init__(
        self, facts: Facts, cache: Cache, pool: Pool, observer: Observer, time_limit: float
    ) -> None:
        self.cache = cache
        self.time_limit = time_limit
        #: How many jobs the cache could not answer.
        self.ran = 0
        self._facts = facts
        self._pool = pool
        self._observer = observer
        self._replies: dict[str, Future[Reply]] = {}
        self._lock = threading.Lock()

    def start(self, task: Task[T], request: object, label: str, reader: Reader) -> Callable[[], T]:
        """Start the work. The returned function waits for it, and raises its problems."""
        order = Order(task.function, msgpack.encode(request))
        key = digest(order.task.encode() + order.request)
        with self._lock:
            is_new = key not in self._replies
            future = self._replies.setdefault(key, Future())
        if is_new:
            self._answer(key, task, order, label, future)

        def wait() -> T:
            reply = future.result()
            if reply.problems:
                raise Mistake(*reply.problems)
            reader.adopt(reply.facts)
            return msgpack.decode(reply.payload, type=task.result)

        return wait

    def warm(self, task: Task[T], workers: int = 1) -> None:
        """Have workers call the `warm_up` of a task's module, while requests are prepared."""
        module = task.function.partition(":")[0]
        for _ in range(workers):
            self._pool.submit(Ticket(Order(module, b""), module, self.OWN_TIME_LIMIT))

    def _answer(
        self, key: str, task: Task[T], order: Order, label: str, future: Future[Reply]
    ) -> None:
        entry = self.cache.get(key)
        reason = self._facts.first_change(entry.facts) if entry else "not in the cache"
        if entry and not reason:
            future.set_result(Reply(entry.payload, entry.facts))
            return
        standing = {fact: self._facts[fact] for fact in (GENERATOR, LIBRARIES, *task.depends)}

        def store(done: Future[Reply]) -> None:
            reply = done.result()
            # Files come first, so that the reason for a rerun is as exact as can be.
            reply = structs.replace(reply, facts=reply.facts | standing)
            try:
                if not reply.problems:
                    self.cache.put(key, Entry(reply.facts, reply.payload))
                self._observer.finished(label)
            finally:
                future.set_result(reply)

        self.ran += 1
        self._observer.started(label, reason or "")
        seconds = self.time_limit if task.course_code else self.OWN_TIME_LIMIT
        ticket = Ticket(order, label, seconds, task.batch)
        ticket.reply.add_done_callback(store)
        self._pool.submit(ticket)
