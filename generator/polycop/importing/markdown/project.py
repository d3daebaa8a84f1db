"""The settings that a page has from itself and from its project, and the files that it may use."""

import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from polycop.cache.reader import decode
from polycop.diagnostics import Place, mistake

#: The first three mark the root of a project.
_SETTINGS = ("_quarto.yml", "myst.yml", "_config.yml", "_quarto.yaml", "_metadata.yml")
_ROOTS = (*_SETTINGS[:4], "_bookdown.yml", ".git")
MAX_TEXT = 20_000_000


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_TEXT:
        raise mistake(f"this file is over {MAX_TEXT:,} bytes", Place(str(path)), "split it")
    return re.sub(r"[\x00-\x08]", "", decode(path.read_bytes(), str(path)))


def read_settings(text: str, path: Path) -> dict[str, Any]:
    """Every value is text, so that YAML guesses nothing."""
    try:
        settings = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = Place(str(path), mark.line + 1 if mark else 1)
        cause = getattr(error, "problem", "they are not YAML")
        raise mistake(f"invalid settings: {cause}", place, "mend them, and import again") from None
    return settings if isinstance(settings, dict) else {}


class Project:
    """What surrounds one page."""

    def __init__(self, page: Path, front: dict[str, Any]) -> None:
        self.page = page.resolve()
        self.folder = self.page.parent
        above = self.page.parents
        roots = (one for one in above if any((one / name).exists() for name in _ROOTS))
        self.root = next(roots, self.folder)
        #: Nothing is copied from outside it. A project may read ../data.
        self._limit = next(roots, self.root.parent)
        #: The nearest first, each with the folder that its paths start from.
        self._layers = [(front, self.folder)]
        for folder in above[: above.index(self.root) + 1]:
            files = (folder / name for name in _SETTINGS if (folder / name).is_file())
            self._layers += [(read_settings(read_text(file), file), folder) for file in files]
        self.is_quarto = any(self.root.glob("_quarto.y*ml"))

    def all(self, *paths: str) -> Iterator[tuple[Any, Path]]:
        """The values at these dotted paths, the nearest first."""
        for settings, folder in self._layers:
            for path in paths:
                value: Any = settings
                for key in path.split("."):
                    value = value.get(key) if isinstance(value, dict) else None
                if value:
                    yield value, folder

    def text(self, *paths: str) -> str:
        return next((value for value, _ in self.all(*paths) if isinstance(value, str)), "")

    def files(self, *paths: str) -> Iterator[Path]:
        for value, folder in self.all(*paths):
            for one in value if isinstance(value, list) else [value]:
                name = one.get("file") if isinstance(one, dict) else one
                if isinstance(name, str) and (file := self.find(name, folder)):
                    yield from [file] if file.is_file() else []

    def find(self, name: str, folder: Path | None = None) -> Path | None:
        """The file or the folder that the page names. A first slash is the project's root."""
        start = self.root if name.startswith("/") else folder or self.folder
        try:
            path = (start / name.lstrip("/")).resolve()
            return path if self.holds(path) and path.exists() else None
        except (OSError, ValueError, RuntimeError):
            return None

    def holds(self, path: Path) -> bool:
        """Hidden files, such as .env, are left where they are."""
        if not path.is_relative_to(self._limit):
            return False
        return not any(part.startswith(".") for part in path.relative_to(self._limit).parts)

    @cached_property
    def removing_filters(self) -> str:
        """The code of the Lua filters that can leave a block out."""
        files = [
            *self.files("filters", "format.html.filters"),
            *self.root.glob("_extensions/*/*.lua"),
        ]
        codes = (read_text(one) for one in files if one.suffix == ".lua")
        return "\n".join(one for one in codes if re.search(r"return\s*\{\s*\}|pandoc\.Null", one))

    def bibliography(self) -> str:
        named = [*self.files("bibliography", "project.bibliography", "bibtex_bibfiles")]
        # MyST reads those of the project unasked.
        files = named or sorted(self.root.glob("*.bib"))
        return "\n".join(read_text(one) for one in dict.fromkeys(files) if one.suffix == ".bib")
