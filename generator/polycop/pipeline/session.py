"""What all the outputs of one build share."""

import threading
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from datetime import date
from pathlib import Path
from typing import Any, TypeVar

from msgspec import msgpack, structs

from polycop.cache.dependencies import BUILT_IN_THEME, GENERATOR, LIBRARIES, Fingerprints, digest
from polycop.cache.reader import Reader
from polycop.cache.store import Cache
from polycop.diagnostics import Diagnostics
from polycop.pipeline.formats import output_folder
from polycop.read.load.course import load_course
from polycop.versions import check_versions
from polycop.workers.jobs import Jobs, Observer, Task
from polycop.workers.pool import Pool

T = TypeVar("T")


class Session:
    """The loaded course, with the cache, the jobs and the values that its outputs share.

    A command makes one, and the preview makes one for each request. Files are assumed not to
    change during a session: after a change, start another. `known` gives fingerprints that need
    not be computed again. `as_of` stands for today in the schedule.
    """

    def __init__(
        self,
        root: Path,
        pool: Pool,
        observer: Observer,
        known: Mapping[str, str] | None = None,
        as_of: date | None = None,
    ) -> None:
        check_versions()
        self.root = root
        self.as_of = as_of
        self.output = output_folder(as_of is not None)
        self.fingerprints = Fingerprints(root, known)
        self.observer = observer
        self.cache = Cache.of(root)
        #: Errors in loading the course fail the build, after its outputs have reported theirs.
        self.diagnostics = Diagnostics(observer.warned)
        #: What the course was loaded from.
        self.reader = Reader(self.fingerprints)
        self.course = load_course(self.reader, self.diagnostics, as_of)
        self.jobs = Jobs(
            self.fingerprints, self.cache, pool, observer, self.course.settings.time_limit
        )
        everywhere = (GENERATOR, LIBRARIES, BUILT_IN_THEME, "tree:templates")
        #: What every output depends on.
        self.global_dependencies = {
            dependency: self.fingerprints[dependency] for dependency in everywhere
        }
        #: Covers the settings, the glossary and all front matter.
        self.course_digest = digest(msgpack.encode(structs.replace(self.course, outdated=())))
        #: The experiments and recipes that were started, with their labels, for `check --twice`.
        self.executed: dict[tuple[Task[Any], object], str] = {}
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
