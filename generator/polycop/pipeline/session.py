"""One look at a course: what all the outputs of a build share."""

import threading
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack, structs

from polycop.cache.dependencies import BUILT_IN_THEME, GENERATOR, LIBRARIES, Fingerprints, digest
from polycop.cache.reader import Reader
from polycop.cache.store import Cache
from polycop.diagnostics import Diagnostics
from polycop.read.load.course import load_course
from polycop.versions import check_versions
from polycop.workers.jobs import Jobs, Observer, Task
from polycop.workers.pool import Pool

T = TypeVar("T")


class Session:
    """Files are taken not to change during a session. After a change, start another."""

    def __init__(
        self, root: Path, pool: Pool, observer: Observer, known: Mapping[str, str] | None = None
    ) -> None:
        check_versions()
        self.root = root
        self.fingerprints = Fingerprints(root, known)
        self.observer = observer
        self.cache = Cache.of(root)
        #: Found while loading. They stop the build, but not the search for more.
        self.diagnostics = Diagnostics(observer.warned)
        #: What the course was loaded from.
        self.reader = Reader(self.fingerprints)
        self.course = load_course(self.reader, self.diagnostics)
        self.jobs = Jobs(
            self.fingerprints, self.cache, pool, observer, self.course.settings.time_limit
        )
        everywhere = (GENERATOR, LIBRARIES, BUILT_IN_THEME, "tree:templates")
        #: What every output depends on, as facts.
        self.global_dependencies = {
            dependency: self.fingerprints[dependency] for dependency in everywhere
        }
        #: Covers the settings, the glossary and all front matter.
        self.course_digest = digest(msgpack.encode(structs.replace(self.course, outdated=())))
        #: The course's own code that was asked for, by label, so that a check can run it again.
        self.executed: dict[str, tuple[Task[Any], object]] = {}
        self._results: dict[Hashable, Future[Any]] = {}
        self._lock = threading.Lock()

    def once(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute a value for the first thread that asks, and have the others wait for it."""
        with self._lock:
            is_new = key not in self._results
            future: Future[T] = self._results.setdefault(key, Future())
        if is_new:
            try:
                future.set_result(compute())
            except BaseException as error:
                future.set_exception(error)
        return future.result()
