"""What results depend on, and the fingerprint of each dependency's present state.

A dependency is a string, "kind:path", such as "file:content/course.toml". A stored result is
current when each of its dependencies still has the fingerprint recorded with it. Fingerprints
come from contents, never from modification times.
"""

# Every build looks at hundreds of files before anything else, and pathlib would double that time.
# ruff: noqa: PTH118, PTH123, PTH208

import hashlib
import os
import re
import stat
import sys
import threading
import time
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from polycop.resources import PACKAGE, THEME

MISSING = "missing"
LIBRARIES = "libraries:"
GENERATOR = "generator:"
BUILT_IN_THEME = "theme:"
#: Every file of the course but its prose, its Python and its output.
COURSE_FILES = "course:"
#: The date, on this computer or in the timezone that follows.
TODAY = "today:"
#: Whether the date that follows has come. A space and a timezone may come after it.
REACHED = "reached:"
#: Differs at each build: for a result whose inputs cannot be known.
THIS_BUILD = "build:"
DIGEST_LENGTH = 32

_REASONS = {
    LIBRARIES: "an installed library changed",
    GENERATOR: "Polycop changed",
    BUILT_IN_THEME: "the theme changed",
    COURSE_FILES: "a file of the course changed, which compiled code may read",
    TODAY: "the date changed",
    THIS_BUILD: "it uses another program, the network or a file's date",
}
#: Only Polycop and Python read these, and such reads are tracked one by one.
_SOURCES = (
    ".md", ".jinja", ".py", ".bib", "macros.tex", "course.toml", "glossary.toml", "labels.toml",
    ".ipynb", "translations.json", "catalogue.toml",
)  # fmt: skip


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:DIGEST_LENGTH]


def file_digest(path: Path | str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            state = hashlib.sha256()
            while block := file.read(1 << 16):
                state.update(block)
            return state.hexdigest()[:DIGEST_LENGTH]
    except OSError:
        return MISSING


def names_in(folder: Path | str) -> list[str]:
    """A folder's names, sorted, without hidden files and editors' backups."""
    try:
        return sorted(filter(_is_listed, os.listdir(folder)))
    except OSError:
        return []


def files_under(folder: Path, *skipped: str) -> list[Path]:
    return list(map(Path, _walk(str(folder), skipped)))


class Fingerprints:
    """The present fingerprint of any dependency, computed once and then remembered.

    A session has one. Readers record fingerprints from it, and caches compare theirs with it.
    """

    def __init__(self, root: Path, known: Mapping[str, str] | None = None) -> None:
        self.root = root
        self._digests = dict(known or {})
        self._mentions: dict[str, list[str]] | None = None
        self._indexing = threading.Lock()

    def __getitem__(self, dependency: str) -> str:
        if dependency not in self._digests:
            self._digests[dependency] = self._observe(dependency)
        return self._digests[dependency]

    def first_change(self, recorded: Mapping[str, str]) -> str | None:
        """Why a result with these dependencies is out of date, or None if it is current."""
        for dependency, then in recorded.items():
            if self[dependency] != then:
                return _REASONS.get(dependency) or f"{dependency.partition(':')[2]} changed"
        return None

    def _observe(self, dependency: str) -> str:
        kind, _, name = dependency.partition(":")
        path = os.path.join(self.root, name)
        match kind:
            case "file":
                return file_digest(path)
            case "notebook":
                return _notebook(path, name)[0]
            case "exists":
                return "yes" if os.access(path, os.F_OK) else MISSING
            case "listing":
                return digest(repr(names_in(path)).encode())
            case "stat":
                return _status(path)
            case "entries":
                return _entries_digest(path)
            case "result":
                return _checksum(path)
            case "variable":
                return digest(repr(os.environ.get(name)).encode())
            case "today":
                return _today(name)
            case "reached":
                day, _, zone = name.partition(" ")
                return "yes" if day <= self[TODAY + zone] else "no"
            case "build":
                return os.urandom(8).hex()
            case "course":
                return _course_digest(str(self.root))
            case "tree":
                return _tree_digest(path)
            case "theme":
                return _tree_digest(str(THEME)) if not name else file_digest(THEME / name)
            case "mentions":
                # The lessons' files that spell out #name, one to a line. A page that looks for an
                # id depends on this answer, and not on every file that was searched.
                with self._indexing:
                    if self._mentions is None:
                        self._mentions = _mentions_in(str(self.root))
                return "\n".join(self._mentions.get(name, ()))
            case "generator":
                return _tree_digest(str(PACKAGE), "vendor", "shipped") + _vendor_digest()
            case _:
                return _libraries_digest()


def _today(zone: str) -> str:
    if not zone:
        return time.strftime("%Y-%m-%d", time.localtime(time.time()))
    from datetime import datetime
    from zoneinfo import ZoneInfo

    return datetime.fromtimestamp(time.time(), ZoneInfo(zone)).date().isoformat()


def _is_listed(name: str) -> bool:
    return not name.startswith((".", "~$")) and not name.endswith("~") and name != "__pycache__"


def _walk(folder: str, skipped: tuple[str, ...]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_is_listed, set(folders) - set(skipped)))
        yield from (os.path.join(parent, name) for name in sorted(filter(_is_listed, names)))


def _mentions_in(root: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for folder in (f"content/{name}" for name in names_in(os.path.join(root, "content"))):
        for name in names_in(os.path.join(root, folder)):
            if not name.lower().endswith((".md", ".jinja", ".ipynb")):
                continue
            path = os.path.join(root, folder, name)
            text = _notebook(path, name)[1] if name.lower().endswith(".ipynb") else _text(path)
            for identifier in set(re.findall(r"(?:#|\\label\{)(\w(?:[\w:.-]*\w)?)", text)):
                index.setdefault(identifier, []).append(f"{folder}/{name}")
    return index


def _text(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return unicodedata.normalize("NFC", file.read().decode(errors="replace"))
    except OSError:
        return ""


def _notebook(path: str, name: str) -> tuple[str, str]:
    """The digest of what its author typed, and that text."""
    from polycop.cache.notebook_file import read_notebook
    from polycop.diagnostics import Mistake

    try:
        with open(path, "rb") as file:
            notebook = read_notebook(file.read(), name)
    except (OSError, Mistake):
        return MISSING, ""
    return notebook.digest, "\n".join(cell.source for cell in notebook.cells)


def _tree_digest(folder: str, *skipped: str) -> str:
    files = [(path[len(folder) :], file_digest(path)) for path in _walk(folder, skipped)]
    return digest(repr(files).encode())


def _status(path: str) -> str:
    """What `os.stat` tells of a file, without its times."""
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            # Code that resolves a link then opens the target by its own name.
            target = os.path.realpath(path, strict=True)
            return f"link to {target}, {_status(target)}"
    except OSError:
        return MISSING
    return f"{status.st_size} bytes" if stat.S_ISREG(status.st_mode) else "no plain file"


def _entries_digest(folder: str) -> str:
    """A listing as course code gets it, hidden files included."""
    try:
        return digest(repr(sorted(set(os.listdir(folder)) - {"__pycache__"})).encode())
    except OSError:
        return MISSING


def _checksum(entry: str) -> str:
    """An entry of the cache starts with its own digest."""
    try:
        with open(entry, "rb", buffering=0) as file:
            return file.read(DIGEST_LENGTH).decode("latin-1")
    except OSError:
        return MISSING


def _course_digest(root: str) -> str:
    environments = [n for n in names_in(root) if os.access(f"{root}/{n}/pyvenv.cfg", os.F_OK)]
    paths = _walk(root, ("build", "node_modules", *environments))
    files = [
        (path[len(root) :], file_digest(path)) for path in paths if not path.endswith(_SOURCES)
    ]
    return digest(repr(files).encode())


def _vendor_digest() -> str:
    """Hash the build hook's stamp, and not the megabytes of fonts and scripts that it wrote."""
    return file_digest(PACKAGE / "vendor" / "stamp")[:8]


def _libraries_digest() -> str:
    """Installers name these folders after the distribution and its version.

    An editable install has files that say where its sources are.
    """
    installed = {
        name if name.endswith("-info") else file_digest(os.path.join(entry, name))
        for entry in sys.path
        for name in names_in(entry or ".")
        if name.endswith((".dist-info", ".egg-info", ".pth")) or name.startswith("__editable__")
    }
    return digest(repr((sys.version, os.environ.get("PYTHONPATH"), sorted(installed))).encode())
