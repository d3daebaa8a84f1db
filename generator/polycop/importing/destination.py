"""The course that lessons are imported into, as readers see it."""

import json
import re
from pathlib import Path

from msgspec import structs

from polycop.cache.dependencies import Fingerprints
from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics
from polycop.document.blocks import BlockKind, reference_prefixes
from polycop.document.course import Course
from polycop.document.typography import slug
from polycop.read.load.blocks import load_blocks
from polycop.read.load.course import RESERVED, SETTINGS, lesson_name, load_course

#: Names of files that say nothing of their subject.
_PLAIN_NAMES = ("main", "index", "document", "untitled", "notebook", "readme", "en", "fr", "bg")
_MAX_NAME = 60


class Destination:
    """Hands out the names of new lessons and blocks. It writes nothing."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.reader = Reader(Fingerprints(root))
        #: None if the folder is not a course yet.
        self.course: Course | None = None
        if (root / SETTINGS).exists():
            # A fault in a lesson is no reason to refuse another.
            self.course = load_course(self.reader, Diagnostics())
        self.kinds = dict(
            self.course.blocks
            if self.course
            else load_blocks(self.reader, {}, SETTINGS, "", Diagnostics())
        )
        content = root / "content"
        self.folders = [one.name for one in content.iterdir()] if content.is_dir() else []
        #: The `[blocks.NAME]` tables to add to the settings.
        self.declarations: list[str] = []
        #: The titles of new parts, by the lesson that opens each.
        self.parts: dict[str, str] = {}
        self._names = {*RESERVED, *(lesson_name(one).casefold() for one in self.folders)}

    def reserve_name(self, original: Path, title: str = "") -> str:
        """A free address: the file's name, or its title or folder if that name says nothing."""
        stem = re.sub(r"^[\d-]+", "", slug(original.stem))
        candidates = ("" if stem in _PLAIN_NAMES else stem, title, original.resolve().parent.name)
        return self.reserve(next(filter(slug, candidates), "lesson"))

    def reserve(self, words: str) -> str:
        """A free address made of these words."""
        stem = slug(words)
        if len(stem) > _MAX_NAME:
            stem = stem[: _MAX_NAME + 1].rsplit("-", 1)[0]
        name, count = stem or "lesson", 1
        while name in self._names:
            count += 1
            name = f"{stem or 'lesson'}-{count}"
        self._names.add(name)
        return name

    def open_part(self, lesson: str, title: str) -> bool:
        """Start a part of the course at a lesson. False if the course has parts of its own."""
        if self.course and self.course.settings.parts:
            return False
        self.parts[lesson] = " ".join(title.split())
        return True

    def declare(self, name: str, like: str, label: str, is_numbered: bool = True) -> BlockKind:
        """The course's block of this name and privacy, which is added if it has none."""
        model, name = self.kinds[like], re.sub(r"^[\d-]+", "", slug(name)) or "block"
        while name in ("code", "slide", "multiple", "notes") or (
            name in self.kinds and self.kinds[name].privacy != model.privacy
        ):
            name += "-block"
        if name in self.kinds:
            return self.kinds[name]
        table = {"like": like, "label": label}
        if is_numbered:
            letters, taken = name.replace("-", ""), {*reference_prefixes(self.kinds), "exr", "ref"}
            prefixes = (letters[:4], letters, *(f"{letters}{n}" for n in range(2, len(taken) + 2)))
            table["prefix"] = next(one for one in prefixes if one not in (*taken, "term", "fn"))
        key = name if name.isascii() else f'"{name}"'
        lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in table.items()]
        text = "\n".join([f"[blocks.{key}]", *lines, ""])
        self.declarations.append(text)
        self.kinds[name] = structs.replace(
            model,
            name=name,
            label=label,
            prefix=table.get("prefix", ""),
            numbering="always" if is_numbered else "never",
            counter="",
        )
        return self.kinds[name]
