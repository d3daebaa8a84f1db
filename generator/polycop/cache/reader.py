"""Read the course's files, and remember what was read."""

import contextlib
import os
import re
import tomllib
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from polycop.cache.dependencies import BUILT_IN_THEME, Fingerprints, digest, files_under, names_in
from polycop.cache.notebook_file import MAX_NOTEBOOK_BYTES, Notebook, read_notebook
from polycop.diagnostics import Place, mistake
from polycop.resources import THEME
from polycop.sentinels import RESERVED

MAX_TEXT_BYTES = 2_000_000
MAX_FILE_BYTES = 50_000_000
#: Control characters, and the non-characters that the pipeline uses as its own marks.
_FORBIDDEN = re.compile(f"[\x00-\x08\x0b\x0e-\x1f{RESERVED}]")


class Reader:
    """Reads the course's files, and records each read in `dependencies`.

    Each output has its own. The main process must read through it, or an edit to the file would
    not make the output stale. Paths are relative to the course's root.
    """

    def __init__(self, fingerprints: Fingerprints) -> None:
        self.fingerprints = fingerprints
        self.root = fingerprints.root
        self.dependencies: dict[str, str] = {}
        self._names: dict[str, dict[str, str]] = {}
        #: What `binary` gives in place of a file. Whoever adds one records what it depends on.
        self.provided: dict[str, bytes] = {}
        self._notebooks: dict[str, Notebook] = {}

    def depend(self, *dependencies: str) -> None:
        self.adopt({dependency: self.fingerprints[dependency] for dependency in dependencies})

    def adopt(self, recorded: Mapping[str, str]) -> None:
        """Add the dependencies of a result that this reader's output uses."""
        for dependency, state in recorded.items():
            # A file saved during the build was seen in two states: the result matches neither.
            if self.dependencies.setdefault(dependency, state) != state:
                self.dependencies[dependency] = "unsettled"

    def exists(self, path: str) -> bool:
        if self._pasted(path) is not None:
            return True
        path = self._on_disk(path)
        self.depend(f"exists:{path}")
        return os.path.isfile(self.root / path)  # noqa: PTH113 (pathlib raises on a long name)

    def real_path(self, path: str) -> str:
        """Where a path leads through symbolic links, relative to the course if it is inside."""
        if "\0" in path:
            raise mistake(f"{path!r} cannot be a file's name", hint="check the address")
        file = Path(os.path.realpath(self.root / self._on_disk(path)))
        return (file.relative_to(self.root) if file.is_relative_to(self.root) else file).as_posix()

    def _on_disk(self, path: str) -> str:
        """macOS stores é as e and an accent, and archives and Git carry that to other systems."""
        if path.isascii() or os.path.lexists(self.root / path):
            return path
        found = ""
        for part in path.split("/"):
            if not part.isascii():
                part = self.composed_names(found).get(unicodedata.normalize("NFC", part), part)
            found += part + "/"
        return found[:-1]

    def composed_names(self, folder: str) -> dict[str, str]:
        """A folder's names as they are on disk, by their form with composed accents."""
        folder = folder.rstrip("/")
        if folder not in self._names:
            names = self.names_in(folder)
            self._names[folder] = {unicodedata.normalize("NFC", name): name for name in names}
        return self._names[folder]

    def names_in(self, folder: str) -> list[str]:
        self.depend(f"listing:{folder}")
        return names_in(self.root / folder)

    def binary(self, path: str, limit: int = MAX_FILE_BYTES) -> bytes:
        if path in self.provided:
            return self.provided[path]
        if (pasted := self._pasted(path)) is not None:
            return pasted
        data = self._untracked(path, limit)
        self.adopt({f"file:{self._on_disk(path)}": digest(data)})
        return data

    def notebook(self, path: str) -> Notebook:
        """Running it in Jupyter and saving it changes nothing that this depends on."""
        if path not in self._notebooks:
            notebook = read_notebook(self._untracked(path, MAX_NOTEBOOK_BYTES), path)
            self.adopt({f"notebook:{self._on_disk(path)}": notebook.digest})
            self._notebooks[path] = notebook
        return self._notebooks[path]

    def _pasted(self, path: str) -> bytes | None:
        """A picture that is stored in a notebook reads as a file below it."""
        holder, _, name = path.rpartition("/")
        if Place(holder).in_notebook and self.exists(holder):
            return self.notebook(holder).pictures.get(name)
        return None

    def _untracked(self, path: str, limit: int) -> bytes:
        file = self.root / self.real_path(path)
        if not file.is_relative_to(self.root):
            raise mistake(f"{path} is outside the course", hint="copy it into the course's folder")
        try:
            if file.stat().st_size > limit:
                message = f"{path} is larger than {limit // 1_000_000} MB"
                raise mistake(message, Place(path), "split it or make it smaller")
            return file.read_bytes()
        except OSError as error:
            message = f"cannot read {path}: {error.strerror}"
            raise mistake(message, hint="check its name and permissions") from None

    def text(self, path: str) -> str:
        return decode(self.binary(path, MAX_TEXT_BYTES), path)

    def theme_files(self, folder: str) -> list[str]:
        """Names under `templates/<folder>`, the course's and the built-in ones together."""
        self.depend(BUILT_IN_THEME, "tree:templates")
        bases = (THEME, self.root / "templates")
        return sorted(
            {
                path.relative_to(base).as_posix()
                for base in bases
                for path in files_under(base / folder)
            }
        )

    def theme_bytes(self, name: str) -> bytes:
        """A file of the course's `templates/`, or else the built-in one of that name."""
        if self.exists(f"templates/{name}"):
            return self.binary(f"templates/{name}")
        self.depend(BUILT_IN_THEME + name)
        return (THEME / name).read_bytes()

    def replaced_text(self, name: str) -> str:
        """The built-in file that one of the course's `templates/` replaces. Empty if none."""
        if not (self.exists(f"templates/{name}") and (THEME / name).is_file()):
            return ""
        self.depend(BUILT_IN_THEME + name)
        return (THEME / name).read_text("utf-8")

    def theme_text(self, name: str) -> str:
        return decode(self.theme_bytes(name), f"templates/{name}")


def decode(data: bytes, path: str) -> str:
    """Text with one kind of line end and composed accents, however it was saved."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        place = Place(path, data.count(b"\n", 0, error.start) + 1)
        raise mistake("this file is not UTF-8", place, "save it with the UTF-8 encoding") from None
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if found := _FORBIDDEN.search(text):
        place = Place(path, text.count("\n", 0, found.start()) + 1)
        hint = "remove it, and save the file as plain UTF-8 text"
        raise mistake(f"U+{ord(found[0]):04X} is not a text character", place, hint)
    return unicodedata.normalize("NFC", text)


def parse_toml(text: str, path: str) -> dict[str, Any]:
    # TOML would turn the start of \beta, \theta or \frac into a control character.
    for number, line in enumerate(text.split("\n"), 1):
        if re.search(r'=\s*"[^"]*\$[^"$]*(?<!\\)\\[bfnrt][a-z][^"$]*\$', line):
            hint = "put text that holds TeX in single quotes"
            raise mistake("a backslash in double quotes is an escape", Place(path, number), hint)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise mistake("values are nested too deeply", Place(path), "flatten them") from None
    except tomllib.TOMLDecodeError as error:
        cause, _, where = str(error).rpartition(" (at ")
        at = re.search(r"line (\d+)", where)
        place = Place(path, int(at[1]) if at else text.count("\n") + 1)
        hint = "write key = \"text\" with straight quotes, or key = 'text' if it holds TeX"
        if re.search(r"\bdate\s*=\s*\d", text.split("\n")[place.line - 1]):
            hint = "write a day that exists, as its year, month and day: date = 2027-02-01"
        raise mistake(f"invalid TOML: {cause}", place, hint) from None


def line_of(text: str, key: str) -> int:
    """The first line that sets or opens this key, in TOML or YAML."""
    found = re.search(rf"^[ \t\[]*(?:[\w-]+\.)*[\"']?{re.escape(key)}\b", text, re.MULTILINE)
    return text.count("\n", 0, found.start()) + 1 if found else 1


def quoted_line(place: Place, root: Path) -> str:
    """The line that a problem points at, if it can be shown."""
    with (
        contextlib.suppress(OSError, IndexError, ValueError),
        (root / place.path).open("rb") as file,
    ):
        line = file.read(MAX_TEXT_BYTES).splitlines()[place.line - 1].decode("utf-8-sig")
        return "" if _FORBIDDEN.search(line) else line.strip()[:160]
    return ""
