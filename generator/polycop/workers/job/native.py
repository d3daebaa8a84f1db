"""Guess which files compiled code reads, since Python's hooks do not see it open them."""

# ruff: noqa: PTH111, PTH112, PTH113, PTH118, PTH207

import contextlib
import glob
import os
import re
import sys
from collections.abc import Callable, Collection, Iterable
from importlib.machinery import EXTENSION_SUFFIXES
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

from polycop.cache.dependencies import COURSE_FILES, THIS_BUILD
from polycop.workers.job import compat
from polycop.workers.job.libraries import (
    KNOWN,
    SCIENTIFIC,
    course_path,
    holds_installation,
    is_installed,
    package_of,
)
from polycop.workers.job.own_files import OwnFiles

#: A folder with more files is not compared: the job runs at every build instead.
MAX_FILES = 10_000
_MAX_CONFIG_BYTES = 100_000
_CONFIG_SUFFIXES = (".json", ".toml", ".yaml", ".yml", ".ini", ".cfg", ".txt", ".sql")
_SEPARATORS = re.compile(r"""[\s"'`=,;()?]+|^\w+:(?://)?(?![\\])""")
#: Strings that the job was given, which may be paths.
_arguments: list[str] = []


def mention(value: object) -> None:
    """Note an argument of the job, in case compiled code opens it as a path."""
    if isinstance(value, str):
        _arguments.append(value)
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            mention(item)


class NativeReads:
    """The part of `Tracker` for compiled libraries that we do not know, such as h5py or DuckDB.

    Once a job loads one, it depends on the course's data files, and on every path that its code
    contains, builds or receives.
    """

    mention = staticmethod(mention)

    def __init__(
        self,
        root: Path,
        depend: Callable[..., None],
        may_vary: Callable[[], None],
        own: OwnFiles | None,
    ) -> None:
        self._own = own
        self._root = root
        self._depend = depend
        self._may_vary = may_vary
        self._is_active = False
        self._texts: set[str] = set()

    def extension_loaded(self, module: str) -> None:
        if package_of(module) not in KNOWN:
            self.begin()

    def code_loaded(self, names: Collection[str], texts: Iterable[str]) -> None:
        """The author's code may use a compiled library that pandas has already loaded."""
        self._texts.update(texts)
        packages = {package_of(name) for name in names} & sys.modules.keys()
        for package in packages - SCIENTIFIC - sys.stdlib_module_names:
            modules = (m for name, m in list(sys.modules.items()) if package_of(name) == package)
            files = (str(getattr(module, "__file__", "")) for module in modules)
            if any(file.endswith(tuple(EXTENSION_SUFFIXES)) for file in files):
                self.begin()

    def begin(self, *texts: str) -> None:
        self._texts.update(texts)
        if not self._is_active:
            self._is_active = True
            if not self._own:
                self._depend(COURSE_FILES)
            self._may_vary()
            compat.wrap_path_to_string(self._collecting)
            os.path.join = self._collecting(os.path.join)

    def finish(self, written: Collection[str]) -> None:
        if not self._is_active:
            # Some readers of SciPy and Pillow are compiled too.
            named = (self._absolute(text) for text in self._texts if self._own and "\0" not in text)
            for path in sorted(set(filter(os.path.isfile, named)) - set(written)):
                self._depend(f"file:{course_path(path, self._root)}")
            return
        for dependency in self._own.within_reach() if self._own else ():
            self._depend(dependency)
        paths = self._existing([*self._texts, *_arguments, *_global_strings()])
        paths |= self._existing(map(_config_text, paths))
        for path in sorted(paths - set(written)):
            if os.path.isfile(path):
                self._depend(f"file:{course_path(path, self._root)}")
            elif not any(other.startswith(path + os.sep) for other in paths):
                files = (name for _, _, names in os.walk(path) for name in names)
                if next(islice(files, MAX_FILES, None), None):
                    self._depend(THIS_BUILD, "")
                else:
                    self._depend(f"tree:{course_path(path, self._root)}")

    def _existing(self, texts: Iterable[str]) -> set[str]:
        """The files that these texts name, and the folders that they name outside the course."""
        found: set[str] = set()
        for word in {word for text in list(texts) for word in (text, *_SEPARATORS.split(text))}:
            if not word.strip("/\\.~*") or "\0" in word or "\n" in word:
                continue
            path = self._absolute(word)
            is_outside = not Path(path).is_relative_to(self._root)
            if os.path.isfile(path) or (os.path.isdir(path) and is_outside):
                found.add(path)
            elif is_outside and os.path.dirname(os.path.dirname(path)) != os.path.dirname(path):  # noqa: PTH120
                # The start of an f-string, or a pattern.
                found.update(islice(glob.iglob(path.rstrip("*") + "*"), MAX_FILES))
        return {
            path
            for path in found
            if not (is_installed(path) or holds_installation(path))
            and not Path(path).is_relative_to(self._root / "build")
            and not path.startswith(("/proc", "/sys", "/dev"))
            and not self._root.is_relative_to(path)
        }

    def _absolute(self, text: str) -> str:
        folder = self._own.folder if self._own else self._root
        return os.path.normpath(os.path.join(folder, os.path.expanduser(text)))

    def _collecting(self, build: Callable[..., Any]) -> Callable[..., Any]:
        def collected(*parts: Any) -> Any:
            path = build(*parts)
            caller = compat.frame_at(1)
            while caller.f_back and package_of(caller.f_globals.get("__name__", "")) == "pathlib":
                caller = caller.f_back
            # A path object may be the author's wherever it is turned into text.
            is_authors = not is_installed(caller.f_code.co_filename)
            if isinstance(path, str) and (is_authors or caller is not compat.frame_at(1)):
                self._texts.add(path)
            return path

        return collected


def _global_strings() -> list[str]:
    files = ((module, getattr(module, "__file__", None)) for module in list(sys.modules.values()))
    return [
        str(value)
        for module, file in files
        if isinstance(file, str) and not is_installed(file)
        for name, value in vars(module).items()
        if isinstance(value, str | PurePath) and not name.startswith("__")
    ]


def _config_text(path: str) -> str:
    """A small configuration file may name further paths."""
    with contextlib.suppress(OSError):
        if path.endswith(_CONFIG_SUFFIXES) and Path(path).stat().st_size < _MAX_CONFIG_BYTES:
            return Path(path).read_text("utf-8", errors="replace")
    return ""
