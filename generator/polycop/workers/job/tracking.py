"""Record all that a job's result depends on: files, folders, modules and the environment."""

# Pathlib would call the very functions that are being watched.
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

from polycop.cache.facts import THIS_BUILD, TODAY, Facts
from polycop.diagnostics import Problem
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
from polycop.workers.messages import Reply

_DEVICES = ("/proc/", "/sys/", "/dev/")
_PROGRAM_EVENTS = {"subprocess.Popen", "os.system", "os.exec", "os.spawn", "os.posix_spawn"}
#: These start programs to ask about the machine, such as its fonts or its cores.
_MACHINE_PROBES = {"ctypes", "joblib", "matplotlib", "numpy", "platform", "threadpoolctl", "uuid"}
#: Names that no hook tells of, so they are looked for in the author's code.
_DATE_NAMES = {"today", "now", "utcnow", "localtime", "gmtime", "ctime"}
_FILE_STATUS_NAMES = {"getmtime", "getctime", "st_mtime", "st_mtime_ns", "st_ctime"}
_SEED_NAMES = {"time", "time_ns", "getpid"} | _DATE_NAMES
_TIMER_NAMES = {"perf_counter", "perf_counter_ns", "process_time", "monotonic", "timeit"}


class Tracker:
    """Watches one job's process until it ends, and writes facts to the job's journal."""

    def __init__(self, root: Path, journal: Journal) -> None:
        self._root = root
        self._journal = journal
        self._noted: set[str] = set()
        self._written = {journal.path}
        #: Temporary folders that the job made. What they hold came from its other inputs.
        self._scratch: list[str] = []
        #: Files that the author's code looked for in vain.
        self._sought: set[str] = set()
        self._thread = threading.local()
        self._native = NativeReads(root, self._add, self.may_vary)

    def install(self) -> None:
        self._add_scratch(self._journal.folder)
        sys.addaudithook(self._audit)
        sys.meta_path.insert(0, self)
        # No audit event tells of a look at a file, as by Path.exists, or of reading a variable.
        for name in ("stat", "lstat", "access"):
            look = getattr(os, name)
            setattr(os, name, watched := self._watching_look(look))
            # shutil asks these sets what each function can do.
            for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks):
                if look in able:
                    able.add(watched)
        environment = type(os.environ)
        environment.__getitem__ = self._watching_variable(environment.__getitem__)  # type: ignore[method-assign]

    def finish(self) -> None:
        with self._paused():
            self._native.finish(self._written)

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
                self._note("exists", os.path.join(folder, leaf + ".py"))
                self._note("exists", os.path.join(folder, leaf, "__init__.py"))
        return None

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._is_paused():
            return
        if event == "open":
            self._opened(*arguments)
        elif event in ("os.listdir", "os.scandir"):
            # Imports and searches for plug-ins list every folder of sys.path.
            if calling_package("pathlib") not in ("importlib", "_frozen_importlib_external"):
                self._note("entries", arguments[0] or ".")
        elif event == "tempfile.mkdtemp":
            self._add_scratch(_absolute(arguments[0]))
        elif event.startswith("_thread.start_"):
            # Threads draw from a shared generator in no fixed order.
            if calling_package("threading", "concurrent", "multiprocessing") not in KNOWN:
                self.may_vary()
        elif event == "exec" and isinstance(arguments[0], CodeType):
            self._executed(arguments[0])
        elif event == "import" and arguments[1]:
            self._note("file", arguments[1])
            with self._paused():
                self._native.extension_loaded(arguments[0])
        elif event in ("sqlite3.connect", "ctypes.dlopen"):
            if calling_package("sqlite3", "ctypes") not in _MACHINE_PROBES | {"scipy", "sklearn"}:
                with self._paused():
                    self._native.begin(str(arguments[0]))
        elif event in _PROGRAM_EVENTS:
            if calling_package("os", "subprocess") not in _MACHINE_PROBES:
                self._depend_on_everything()
        elif event == "socket.connect" and isinstance(arguments[1], tuple):
            self._depend_on_everything()
            message = "this code uses the network, so it runs again at every build"
            self._warn(message, "save a copy of the data in content/data, and read that")

    def _warn(self, message: str, hint: str) -> None:
        warning = Problem(message, current_place(), hint, severity="warning")
        self._journal.add(Reply(problems=(warning,)))

    def _opened(self, path: Any, _mode: object, flags: int) -> None:
        if isinstance(path, int) or (absolute := _absolute(path)) in self._written:
            return
        if flags & (os.O_TRUNC | os.O_EXCL):
            self._written.add(absolute)
            if absolute in self._sought:
                name = course_path(absolute, self._root)
                message = f"this code saves {name} for its next runs, which may then be out of date"
                self._warn(message, "delete that file and compute every time: results are cached")
        elif absolute.endswith(".pyc") and "__pycache__" in absolute and not is_versioned(absolute):
            if not is_installed(absolute):
                # Bytecode can miss an edit. Python now falls back on the source, which is seen.
                raise FileNotFoundError(path)
            folder, name = absolute.split(f"__pycache__{os.sep}")[-2:]
            self._note("file", f"{folder}{name.partition('.')[0]}.py")
        elif not flags & os.O_WRONLY:
            self._note("file", absolute)
            self._seek(absolute)

    def _seek(self, path: Any) -> None:
        """Code that looks for a file, and writes it if it is missing, keeps a cache of its own."""
        if calling_package("os", "genericpath", "posixpath", "ntpath", "pathlib") not in KNOWN:
            with self._paused():
                absolute = _absolute(path)
                if not (
                    "\0" in absolute or os.path.lexists(absolute) or self._is_scratch(absolute)
                ):
                    self._sought.add(absolute)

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
            self._add(TODAY, "")
        if names & _FILE_STATUS_NAMES or {"scandir", "st_size"} <= names:
            self._add(THIS_BUILD, "")
        if names & _SEED_NAMES:
            self.may_vary()
        if names & _TIMER_NAMES:
            self._journal.add(Reply(is_timed=True))
        with self._paused():
            self._native.code_loaded(names, texts)

    def _depend_on_everything(self) -> None:
        self._add(THIS_BUILD, "")
        self.may_vary()

    def _watching_look(self, look: Callable[..., Any]) -> Callable[..., Any]:
        def watched(path: Any, *arguments: Any, **options: Any) -> Any:
            is_named = options.get("dir_fd") is None and isinstance(path, str | bytes | os.PathLike)
            if is_named and not self._is_paused():
                self._note("stat", path)
                self._seek(path)
            return look(path, *arguments, **options)

        return watched

    def _watching_variable(self, read: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
        def watched(environment: Any, name: Any) -> Any:
            plumbing = ("os", "collections", "_collections_abc", "posixpath", "ntpath", "pathlib")
            if calling_package(*plumbing) in KNOWN:
                return read(environment, name)
            self._add(f"variable:{os.fsdecode(name)}", "")
            self._native.mention(os.fsdecode(value := read(environment, name)))
            return value

        return watched

    def _note(self, kind: str, path: Any) -> None:
        if isinstance(path, int) or self._is_paused():
            return
        with self._paused():
            absolute = _absolute(path)
            if self._is_scratch(absolute):
                absolute = os.path.realpath(absolute)  # A link may lead out of the folder.
            if absolute in self._written or absolute.startswith(_DEVICES):
                return
            if not (is_versioned(absolute) or "\0" in absolute or self._is_scratch(absolute)):
                self._add(f"{kind}:{course_path(absolute, self._root)}")

    def _add(self, fact: str, digest: str | None = None) -> None:
        """An empty digest is filled in by the main process, whose view counts for that fact."""
        if fact not in self._noted:
            self._noted.add(fact)
            with self._paused():
                state = Facts(self._root)[fact] if digest is None else digest
                self._journal.add(Reply(facts={fact: state}))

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
