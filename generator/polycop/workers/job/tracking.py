"""Record all that a job's result depends on: files, folders, modules and the environment."""

# Pathlib would call the very functions that are being tracked.
# ruff: noqa: PTH100, PTH109, PTH118

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from polycop.cache.dependencies import THIS_BUILD, TODAY, Fingerprints
from polycop.diagnostics import Problem
from polycop.workers.job import compat
from polycop.workers.job.diagnostics import current_place
from polycop.workers.job.journal import Journal
from polycop.workers.job.libraries import (
    KNOWN,
    calling_package,
    course_path,
    is_installed,
    is_versioned,
)
from polycop.workers.job.native import NativeReads
from polycop.workers.job.own_files import OwnFiles
from polycop.workers.messages import Reply

_DEVICES = ("/proc/", "/sys/", "/dev/")
_PROGRAM_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"}
_NATIVE_EVENTS = {"sqlite3.connect", "ctypes.dlopen"}
#: Each with how many of its first arguments are paths that it changes.
_CHANGE_EVENTS = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}
#: All the audit events that `Tracker` handles.
_EVENTS = frozenset(
    {"open", "os.listdir", "os.scandir", "tempfile.mkdtemp", "exec", "import", "socket.connect"}
    | {*compat.THREAD_EVENTS, *_NATIVE_EVENTS, *_PROGRAM_EVENTS, *_CHANGE_EVENTS}
)
#: These start programs to ask about the machine, such as its fonts or its cores.
_MACHINE_PROBES = {"ctypes", "joblib", "matplotlib", "numpy", "platform", "threadpoolctl", "uuid"}
#: No hook reports a use of these, so the author's code is searched for their names.
_DATE_NAMES = {"today", "now", "utcnow", "localtime", "gmtime", "ctime"}
_FILE_STATUS_NAMES = {"getmtime", "getctime", "st_mtime", "st_mtime_ns", "st_ctime"}
_SEED_NAMES = {"time", "time_ns", "getpid"} | _DATE_NAMES
_TIMER_NAMES = {"perf_counter", "perf_counter_ns", "process_time", "monotonic", "timeit"}
#: The course's files that cells have opened, each with whether it was written.
opened: dict[str, bool] = {}


class Tracker:
    """Finds the inputs of one job, through an audit hook, an import hook and a few wrappers.

    `isolation` installs one in each process of a job. Each input goes to the journal as a
    dependency, which the cache later checks to decide whether the job must run again.
    """

    def __init__(self, root: Path, journal: Journal, folder: str = "") -> None:
        self._root = root
        self._journal = journal
        self._added: set[str] = set()
        self._written = {journal.path}
        #: Temporary folders that the job made. What they hold came from its other inputs.
        self._scratch: list[str] = []
        #: Files that the author's code looked for and did not find.
        self._missing: set[str] = set()
        self._thread = threading.local()
        self._own = OwnFiles(root, folder) if folder else None
        self._native = NativeReads(root, self._add_dependency, self.may_vary, self._own)

    def install(self) -> None:
        self._add_scratch(self._journal.folder)
        sys.addaudithook(self._audit_hook())
        sys.meta_path.insert(0, self)
        # No audit event reports these calls, which Path.exists and the like make.
        for name in ("stat", "lstat", "access"):
            stat = getattr(os, name)
            setattr(os, name, tracked := self._tracked_stat(stat))
            # shutil asks these sets what each function can do.
            for supported in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if stat in supported:
                    supported.add(tracked)
        compat.wrap_environ_lookup(self._tracked_lookup)

    def finish(self) -> None:
        with self._paused():
            self._native.finish(self._written)
            if self._own:
                saved = self._written & self._missing
                self._journal.add(Reply(settled=self._own.settled(self._added, saved)))

    def may_vary(self) -> None:
        """Note that the job may have used randomness that cannot be seeded."""
        self._journal.add(Reply(may_vary=True))

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Finds nothing. It notes where a new file would change what this import gives."""
        leaf = name.rpartition(".")[2]
        for folder in sys.path if path is None else path:
            if not is_installed(os.path.abspath(folder)):
                self._add_path("exists", os.path.join(folder, leaf + ".py"))
                self._add_path("exists", os.path.join(folder, leaf, "__init__.py"))
        return None

    def _audit_hook(self) -> Callable[[str, tuple[Any, ...]], None]:
        # Even `id()` raises an event. A plain function that leaves at once is the cheapest hook.
        def hook(event: str, arguments: tuple[Any, ...]) -> None:
            if event in _EVENTS:
                self._audit(event, arguments)

        return hook

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_paused():
            return
        if event == "open":
            self._opened(*arguments)
        elif event in ("os.listdir", "os.scandir"):
            # Imports and searches for plug-ins list every folder of sys.path.
            if calling_package("pathlib") not in compat.IMPORT_PACKAGES:
                self._add_path("entries", arguments[0] or ".")
        elif event == "tempfile.mkdtemp":
            self._add_scratch(_absolute(arguments[0]))
        elif event in compat.THREAD_EVENTS:
            # Threads draw from a shared generator in no fixed order.
            if calling_package("threading", "concurrent", "multiprocessing") not in KNOWN:
                self.may_vary()
        elif event == "exec" and isinstance(arguments[0], CodeType):
            self._executed(arguments[0])
        elif event == "import" and arguments[1]:
            self._add_path("file", arguments[1])
            with self._paused():
                self._native.extension_loaded(arguments[0])
        elif event in _NATIVE_EVENTS:
            if calling_package("sqlite3", "ctypes") not in _MACHINE_PROBES | {"scipy", "sklearn"}:
                with self._paused():
                    self._native.begin(str(arguments[0]))
        elif event in _PROGRAM_EVENTS:
            if calling_package("os", "subprocess") not in _MACHINE_PROBES:
                self._program_started(arguments)
        elif event in _CHANGE_EVENTS and self._own and arguments[-1] in (None, -1):
            for path in arguments[: _CHANGE_EVENTS[event]]:
                self._note_use(_absolute(path), is_written=True)
        elif event == "socket.connect" and isinstance(arguments[1], tuple):
            self._depend_on_everything()
            message = "this code uses the network, so it runs again at every build"
            self._warn(message, "save a copy of the data in content/data, and read that")

    def _program_started(self, arguments: tuple[Any, ...]) -> None:
        if not self._own:
            self._depend_on_everything()
            return
        # Cells often hold `!ls` or `!head`, and must not run again at each edit of their prose.
        self._own.has_started_program = True
        words = (one if isinstance(one, list | tuple) else [one] for one in arguments[:2])
        with self._paused():
            self._native.begin(*(str(word) for group in words for word in group))

    def _note_use(self, absolute: str, is_written: bool) -> None:
        if not self._own or self._is_scratch(absolute) or "\0" in absolute:
            return
        if absolute.startswith(_DEVICES) or "__pycache__" in absolute or is_installed(absolute):
            return
        with self._paused():
            if is_written:
                self._own.changing(absolute)
            if Path(absolute).is_relative_to(self._root):
                self._own.reading()
                path = course_path(absolute, self._root)
                opened[path] = is_written or opened.get(path, False)

    def _warn(self, message: str, hint: str) -> None:
        warning = Problem(message, current_place(), hint, severity="warning")
        self._journal.add(Reply(problems=(warning,)))

    def _opened(self, path: Any, _mode: object, flags: int) -> None:
        if isinstance(path, int):
            return
        self._note_use(absolute := _absolute(path), bool(flags & (os.O_WRONLY | os.O_RDWR)))
        if absolute in self._written:
            return
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._written.add(absolute)
            if absolute in self._missing:
                self._journal.add(Reply(saved=(course_path(absolute, self._root),)))
        elif absolute.endswith(".pyc") and "__pycache__" in absolute and not is_versioned(absolute):
            if not is_installed(absolute):
                # Bytecode can miss an edit. Python now falls back on the source, which is seen.
                raise FileNotFoundError(path)
            folder, name = absolute.split(f"__pycache__{os.sep}")[-2:]
            self._add_path("file", f"{folder}{name.partition('.')[0]}.py")
        elif not flags & os.O_WRONLY:
            self._add_path("file", absolute)
            self._note_if_missing(absolute)

    def _note_if_missing(self, path: Any) -> None:
        """Code that looks for a file, and writes it if it is missing, keeps a cache of its own."""
        if calling_package("os", "genericpath", "posixpath", "ntpath", "pathlib") not in KNOWN:
            with self._paused():
                absolute = _absolute(path)
                if not (
                    "\0" in absolute or os.path.lexists(absolute) or self._is_scratch(absolute)
                ):
                    self._missing.add(absolute)

    def _add_scratch(self, folder: str) -> None:
        with self._paused():
            self._scratch += [folder + os.sep, os.path.realpath(folder) + os.sep]

    def _is_scratch(self, absolute: str) -> bool:
        return (absolute + os.sep).startswith(tuple(self._scratch))

    def _executed(self, code: CodeType) -> None:
        if not os.path.isabs(code.co_filename) or is_installed(code.co_filename):  # noqa: PTH117
            return
        parts = list(_nested(code))
        names = {name for part in parts for name in part.co_names}
        texts = [text for part in parts for text in _strings(part.co_consts)]
        if (names | set(texts)) & _DATE_NAMES:
            self._add_dependency(TODAY, "")
        if names & _FILE_STATUS_NAMES or {"scandir", "st_size"} <= names:
            self._add_dependency(THIS_BUILD, "")
        if names & _SEED_NAMES:
            self.may_vary()
        if names & _TIMER_NAMES:
            self._journal.add(Reply(is_timed=True))
        with self._paused():
            self._native.code_loaded(names, texts)

    def _depend_on_everything(self) -> None:
        self._add_dependency(THIS_BUILD, "")
        self.may_vary()

    def _tracked_stat(self, stat: Callable[..., Any]) -> Callable[..., Any]:
        def tracked(path: Any, *arguments: Any, **options: Any) -> Any:
            is_named = options.get("dir_fd") is None and isinstance(path, str | bytes | os.PathLike)
            if is_named and not self._is_paused():
                self._add_path("stat", path)
                self._note_if_missing(path)
            return stat(path, *arguments, **options)

        return tracked

    def _tracked_lookup(self, read: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def tracked(environment: Any, name: Any) -> Any:
            if calling_package(*compat.ENVIRON_PACKAGES) in KNOWN:
                return read(environment, name)
            self._add_dependency(f"variable:{os.fsdecode(name)}", "")
            self._native.mention(os.fsdecode(value := read(environment, name)))
            return value

        return tracked

    def _add_path(self, kind: str, path: Any) -> None:
        if isinstance(path, int) or self._is_paused():
            return
        with self._paused():
            absolute = _absolute(path)
            if self._is_scratch(absolute):
                absolute = os.path.realpath(absolute)  # A link may lead out of the folder.
            if absolute in self._written or absolute.startswith(_DEVICES):
                return
            if not (is_versioned(absolute) or "\0" in absolute or self._is_scratch(absolute)):
                self._add_dependency(f"{kind}:{course_path(absolute, self._root)}")

    def _add_dependency(self, dependency: str, digest: str | None = None) -> None:
        """An empty digest is filled in by the main process, which knows that fingerprint."""
        if dependency not in self._added:
            self._added.add(dependency)
            with self._paused():
                state = Fingerprints(self._root)[dependency] if digest is None else digest
                self._journal.add(Reply(dependencies={dependency: state}))

    def _is_paused(self) -> bool:
        return getattr(self._thread, "is_paused", False)

    @contextlib.contextmanager
    def _paused(self) -> Iterator[None]:
        was_paused = self._is_paused()
        self._thread.is_paused = True
        try:
            yield
        finally:
            self._thread.is_paused = was_paused


def _absolute(path: Any) -> str:
    joined = os.path.join(os.getcwd(), os.fsdecode(path))
    if ".." not in joined:
        return os.path.normpath(joined)
    # After a symbolic link, ".." does not lead back to where the path came from.
    folder, name = os.path.split(joined)
    return os.path.normpath(os.path.join(os.path.realpath(folder), name))


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _strings(constants: tuple[object, ...] | frozenset[object]) -> Iterator[str]:
    for constant in constants:
        if isinstance(constant, str):
            yield constant
        elif isinstance(constant, tuple | frozenset):
            yield from _strings(constant)
