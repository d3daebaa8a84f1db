"""Notice each save of a course's sources, and of the files outside it that its code reads."""

import asyncio
import contextlib
import os
import time
from collections.abc import AsyncIterator, Callable, Iterable
from functools import cache
from pathlib import Path

import watchfiles

from polycop.cache.dependencies import names_in

#: Seconds between two looks at the files outside the course.
_POLL_SECONDS = 0.5
_IGNORED = (*watchfiles.DefaultFilter.ignore_dirs, ".ipynb_checkpoints")


class Watcher:
    """Calls `on_change` with the time of the save, until `stopping` is set."""

    def __init__(
        self,
        root: Path,
        files_read: Callable[[], Iterable[str]],
        on_change: Callable[[float], None],
        stopping: asyncio.Event,
    ) -> None:
        self._root, self._files_read = root, files_read
        self._on_change, self._stopping = on_change, stopping

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._poll_outside())
            folders, leave = self._folders(), asyncio.Event()
            tasks.create_task(self._watch(folders, leave))
            # The root is watched apart, so that an environment's thousands of files are not.
            async for changes in self._changes([self._root], self._stopping, recursive=False):
                if (now := self._folders()) != folders:
                    leave.set()
                    folders, leave = now, asyncio.Event()
                    tasks.create_task(self._watch(folders, leave))
                self._report(changes)
            leave.set()

    def _folders(self) -> list[Path]:
        paths = (self._root / name for name in names_in(self._root))
        return [path for path in paths if path.is_dir() and self._is_source(path)]

    def _is_source(self, path: Path) -> bool:
        top = self._root.joinpath(*path.relative_to(self._root).parts[:1])
        is_generated = top.name in ("build", "node_modules") or (top / "pyvenv.cfg").exists()
        return not is_generated

    def _changes(
        self, folders: list[Path], stop: asyncio.Event, recursive: bool
    ) -> AsyncIterator[set[tuple[watchfiles.Change, str]]]:
        usual = watchfiles.DefaultFilter(ignore_dirs=_IGNORED)

        def matters(change: watchfiles.Change, path: str) -> bool:
            inside = Path(path).relative_to(self._root)
            return self._is_source(Path(path)) and usual(change, str(inside))

        return watchfiles.awatch(
            *folders,
            watch_filter=matters,
            step=15,
            debounce=200,
            stop_event=stop,
            recursive=recursive,
        )

    async def _watch(self, folders: list[Path], leave: asyncio.Event) -> None:
        # If a folder goes before it is watched, the root's watcher starts another of these.
        with contextlib.suppress(FileNotFoundError):
            async for changes in self._changes(folders, leave, recursive=True):
                self._report(changes)

    def _report(self, changes: Iterable[tuple[watchfiles.Change, str]]) -> None:
        self._on_change(max(_saved_at(path) or time.time() for _, path in changes))

    async def _poll_outside(self) -> None:
        """Symbolic links and absolute paths lead to files that no watched folder holds."""
        seen: dict[str, float] = {}
        real_root = os.path.realpath(self._root)

        @cache
        def is_outside(name: str) -> bool:
            return not (self._root / name).resolve().is_relative_to(real_root)

        while not self._stopping.is_set():
            started = time.time()
            await asyncio.sleep(_POLL_SECONDS)
            now = {n: _saved_at(self._root / n) for n in self._files_read() if is_outside(n)}
            # A file seen for the first time may have been saved since it was read.
            if any(seen.get(name, min(saved, started)) != saved for name, saved in now.items()):
                self._on_change(time.time())
            seen |= now


def _saved_at(path: str | Path) -> float:
    """Zero for a file that is gone."""
    try:
        return Path(path).stat().st_ctime
    except OSError:
        return 0
