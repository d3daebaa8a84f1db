"""The files that cells write beside their lesson, which must not make their own run stale."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from polycop.cache.dependencies import Fingerprints, digest, files_under
from polycop.workers.job.libraries import course_path

if TYPE_CHECKING:
    from filelock import BaseFileLock

_LESSON_FILES = (".md", ".ipynb", ".jinja", "translations.json")


class OwnFiles:
    """The part of `Tracker` for cells. Paths that it is given are absolute."""

    def __init__(self, root: Path, folder: str) -> None:
        self._root = root
        self.folder = root / folder
        self.has_started_program = False
        self._changed: set[str] = set()
        self._lock: BaseFileLock | None = None
        self._lock_file = root / "build" / "cache" / "locks" / digest(os.fsencode(folder))

    def changing(self, path: str) -> None:
        """The runs of one lesson, such as its languages, take turns from their first write on."""
        self._changed.add(path)
        if not self._lock and Path(path).is_relative_to(self._root):
            self._lock = self._turn()

    def reading(self) -> None:
        """Wait for another run that is writing, or this one could read half a file."""
        if not self._lock and self._lock_file.exists():
            self._turn().release()

    def _turn(self) -> "BaseFileLock":
        from filelock import FileLock

        lock = FileLock(self._lock_file, thread_local=False)
        lock.acquire()
        return lock

    def within_reach(self) -> Iterator[str]:
        """What a program or compiled code, whose reads are not seen, is taken to have read."""
        for folder in (self.folder, self._root / "content" / "data"):
            if self.has_started_program:
                yield f"listing:{course_path(str(folder), self._root)}"
            for file in map(str, files_under(folder)):
                if not file.endswith(_LESSON_FILES) and file not in self._changed:
                    yield f"file:{course_path(file, self._root)}"

    def settled(self, recorded: Collection[str], saved: Collection[str]) -> dict[str, str]:
        """The dependencies that the run itself has changed, as it leaves them. Empty drops one.

        Of a file that it only wrote, just the presence counts: another language writes it too.
        """
        now, states = Fingerprints(self._root), dict[str, str]()
        for absolute in sorted(self._changed):
            path, parent = (
                course_path(one, self._root) for one in (absolute, str(Path(absolute).parent))
            )
            kept = [name for name in (f"file:{path}", f"entries:{parent}") if name in recorded]
            if absolute in saved:
                kept.append(f"file:{path}")
            if Path(absolute).is_relative_to(self._root) or f"exists:{path}" in recorded:
                kept.append(f"exists:{path}")
            states |= {f"stat:{path}": ""} | {name: now[name] for name in kept}
        return states
