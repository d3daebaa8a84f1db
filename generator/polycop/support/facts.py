"""Facts about the world that results depend on, each with a digest of its present state.

A fact is a string, "kind:path". A stored result is current when every fact recorded with it
still has the digest it had then. Digests come from contents, never from dates.
"""

# Every build looks at hundreds of files before anything else, and pathlib would double that time.
# ruff: noqa: PTH118, PTH123, PTH208

import hashlib
import os
import re
import sys
import threading
import unicodedata
from collections.abc import Iterator, Mapping
from pathlib import Path

from polycop.support.resources import PACKAGE, THEME

MISSING = "missing"
LIBRARIES = "libraries:"
GENERATOR = "generator:"
BUILT_IN_THEME = "theme:"


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


def file_digest(path: Path | str) -> str:
    try:
        with open(path, "rb", buffering=0) as file:
            state = hashlib.sha256()
            while block := file.read(1 << 16):
                state.update(block)
            return state.hexdigest()[:32]
    except OSError:
        return MISSING


def names_in(folder: Path | str) -> list[str]:
    """What counts in a folder, in a fixed order. Hidden and editor files do not."""
    try:
        return sorted(filter(_counts, os.listdir(folder)))
    except OSError:
        return []


def files_under(folder: Path, *skipped: str) -> list[Path]:
    return list(map(Path, _walk(str(folder), skipped)))


class Facts:
    """The state of the world for one build. Each fact is looked at once."""

    def __init__(self, root: Path, known: Mapping[str, str] | None = None) -> None:
        self.root = root
        self._digests = dict(known or {})
        self._mentions: dict[str, list[str]] | None = None
        self._indexing = threading.Lock()

    def __getitem__(self, fact: str) -> str:
        if fact not in self._digests:
            self._digests[fact] = self._observe(fact)
        return self._digests[fact]

    def first_change(self, recorded: Mapping[str, str]) -> str | None:
        """Why a result with these facts is out of date, or None if it is current."""
        for fact, then in recorded.items():
            if self[fact] != then:
                names = {LIBRARIES: "an installed library", GENERATOR: "Polycop"}
                return f"{names.get(fact) or fact.partition(':')[2] or 'the theme'} changed"
        return None

    def _observe(self, fact: str) -> str:
        kind, _, name = fact.partition(":")
        path = os.path.join(self.root, name)
        match kind:
            case "file":
                return file_digest(path)
            case "exists":
                return "yes" if os.access(path, os.F_OK) else MISSING
            case "listing":
                return digest(repr(names_in(path)).encode())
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


def _counts(name: str) -> bool:
    return not name.startswith((".", "~$")) and not name.endswith("~") and name != "__pycache__"


def _walk(folder: str, skipped: tuple[str, ...]) -> Iterator[str]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(filter(_counts, set(folders) - set(skipped)))
        yield from (os.path.join(parent, name) for name in sorted(filter(_counts, names)))


def _mentions_in(root: str) -> dict[str, list[str]]:
    index: dict[str, list[str]] = {}
    for folder in (f"content/{name}" for name in names_in(os.path.join(root, "content"))):
        for name in names_in(os.path.join(root, folder)):
            if not name.lower().endswith((".md", ".jinja")):
                continue
            try:
                with open(os.path.join(root, folder, name), "rb") as file:
                    text = unicodedata.normalize("NFC", file.read().decode(errors="replace"))
            except OSError:
                continue
            for identifier in set(re.findall(r"#(\w(?:[\w:.-]*\w)?)", text)):
                index.setdefault(identifier, []).append(f"{folder}/{name}")
    return index


def _tree_digest(folder: str, *skipped: str) -> str:
    files = [(path[len(folder) :], file_digest(path)) for path in _walk(folder, skipped)]
    return digest(repr(files).encode())


def _vendor_digest() -> str:
    """The build hook's stamp stands for the megabytes of fonts and scripts that it wrote."""
    return file_digest(PACKAGE / "vendor" / "stamp")[:8]


def _libraries_digest() -> str:
    """Installers name these folders after the distribution and its version."""
    installed = {
        name
        for entry in sys.path
        for name in names_in(entry or ".")
        if name.endswith((".dist-info", ".egg-info"))
    }
    return digest(repr((sys.version, sorted(installed))).encode())
