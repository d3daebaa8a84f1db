"""Make the one output that a browser asks for, from the files as they are at that moment."""

import posixpath
import re
import threading
import time
from datetime import date
from pathlib import Path

from polycop.cache.dependencies import GENERATOR, LIBRARIES, THIS_BUILD, TODAY, Fingerprints
from polycop.diagnostics import Mistake
from polycop.document.course import Edition
from polycop.document.page import Files
from polycop.pipeline import tasks
from polycop.pipeline.build import configuration_of, make
from polycop.pipeline.context import OutputContext
from polycop.pipeline.formats import DOWNLOADS
from polycop.pipeline.privacy import check_private_blocks
from polycop.pipeline.session import Session
from polycop.pipeline.targets import Target, all_targets
from polycop.workers.jobs import Interrupted, Observer
from polycop.workers.pool import Pool, QueuedJob
from polycop.write import pyodide

#: After a save, how long pages have to ask for a job again. Stopping one costs a worker's imports.
_GRACE_SECONDS = 1.5
_REMEMBERED = 60
_CODE = re.compile(r"file:.*\.py")


class PreviewBuilder:
    """Makes files for `Preview`, in memory, with a new session for each request.

    It keeps the latest outputs, to serve them again while they are current, or under an error.
    """

    def __init__(
        self, root: Path, pool: Pool, observer: Observer, as_of: date | None = None
    ) -> None:
        self.root = root
        self._pool, self._observer, self._as_of = pool, observer, as_of
        #: The timezone of the schedule as it was last read. None if the date changes nothing.
        self._zone: str | None = None
        # These cannot change under a running process, and are slow to compute.
        self._known = {
            dependency: Fingerprints(root)[dependency]
            for dependency in (GENERATOR, LIBRARIES, THIS_BUILD)
        }
        self._made: dict[Target, tuple[str, dict[str, str], Files]] = {}
        self._under_way: dict[Session, float] = {}
        self._saved_at = 0.0
        self._lessons: set[str] = set()
        self._renames: dict[str, str] = {}
        self._lock = threading.Lock()

    def warm(self) -> None:
        """Load what the first edit will need."""
        self._session().jobs.warm(tasks.TYPESET)

    def today(self) -> str:
        """The day that the schedule is at. Empty if the course does not follow the date."""
        zone = self._zone
        return "" if zone is None else Fingerprints(self.root)[TODAY + zone]

    def fetch(self, edition: Edition, path: str) -> bytes | None:
        """The file at this path of the output, or None. Problems are raised.

        A save meanwhile starts it again, in a session that takes over the jobs that it still needs.
        """
        if path.startswith(pyodide.folder()) and (source := pyodide.sources().get(path)):
            return source.read_bytes()
        while True:
            started, session = time.time(), self._session()
            self._under_way[session] = started
            try:
                if self._saved_at <= started:
                    return self._fetch(session, edition, path)
            except Interrupted:
                continue
            finally:
                del self._under_way[session]

    def changed(self, when: float) -> None:
        """A file was saved at that time."""
        self._saved_at = when = min(max(when, self._saved_at), time.time())
        # Code whose inputs cannot be tracked runs again after each save, not at each request.
        self._known = self._known | {THIS_BUILD: Fingerprints(self.root)[THIS_BUILD]}
        for session, started in self._under_way.copy().items():
            if started < when:
                session.jobs.interrupt()
        timer = threading.Timer(_GRACE_SECONDS, self._stop_outdated_jobs, (when,))
        timer.daemon = True
        timer.start()

    def _stop_outdated_jobs(self, when: float) -> None:
        """Stop those that no page has asked for since a save, and those whose code it changed."""
        now = Fingerprints(self.root)

        def is_outdated(queued: QueuedJob, read: dict[str, str]) -> bool:
            # A job may well change the data files that it has read.
            code = {name: state for name, state in read.items() if _CODE.fullmatch(name)}
            return queued.asked_at < when or bool(now.first_change(code))

        self._pool.stop(is_outdated)

    def files_read(self) -> set[str]:
        """What the latest outputs were made from."""
        with self._lock:
            names = {name for made in self._made.values() for name in made[1]}
        return {name.removeprefix("file:") for name in names if name.startswith("file:")}

    def renamed(self, path: str) -> str:
        """Where a page has gone, if its lesson is the only one whose name has changed."""
        language, lesson, *rest = (*path.split("/"), "")
        if not (name := self._renames.get(lesson)):
            return ""
        return "/".join((language, name, *rest[:-1]))

    def _session(self) -> Session:
        session = Session(self.root, self._pool, self._observer, self._known, self._as_of)
        follows_date = session.course.has_schedule and not self._as_of
        self._zone = session.course.settings.timezone if follows_date else None
        before, self._lessons = self._lessons, set(session.course.lessons)
        if len(gone := before - self._lessons) == len(new := self._lessons - before) == 1:
            self._renames[gone.pop()] = name = new.pop()
            self._renames.pop(name, None)
        return session

    def _fetch(self, session: Session, edition: Edition, path: str) -> bytes | None:
        targets = {one.path: one for one in all_targets(session.course) if one.edition == edition}
        available = set(targets.values())
        if target := targets.get(path):
            if target.kind != "assets":
                session.diagnostics.raise_errors()
            return self._files(session, target, available).get(path)
        # Any other file comes with a main one, in the same folder.
        folder = "assets" if path.startswith("assets/") else posixpath.dirname(path)
        for main, target in targets.items():
            if posixpath.dirname(main) == folder and not main.endswith(DOWNLOADS):
                try:
                    files = self._files(session, target, available)
                except Mistake:
                    # The page shown under the error still needs its figures.
                    files = self._made.get(target, ("", {}, {}))[2]
                    if path in files and path.endswith(".html"):
                        raise
                if path in files:
                    return files[path]
        return None

    def _files(self, session: Session, target: Target, available: set[Target]) -> Files:
        configuration = configuration_of(session, target, available)
        known = self._made.get(target)
        if known and known[0] == configuration and not session.fingerprints.first_change(known[1]):
            check_private_blocks(session, [target])
            return known[2]
        context = OutputContext(session)
        files = make(context, target, available)
        check_private_blocks(session, [target])
        with self._lock:
            self._made.pop(target, None)
            self._made[target] = (configuration, context.reader.dependencies, files)
            if len(self._made) > _REMEMBERED:
                del self._made[next(iter(self._made))]
        return files

    def last_good(self, edition: Edition, path: str) -> bytes | None:
        with self._lock:
            pages = (made[2] for one, made in self._made.items() if one.edition == edition)
            return next((files[path] for files in pages if path in files), None)
