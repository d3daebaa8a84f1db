"""The numbers that a build published, kept with the instructor edition to see which change."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from polycop.diagnostics import Place
from polycop.document.page import Files
from polycop.document.tree import Document

NAME = "numbers.json"
#: Each number's place and text, by its expression and its rank among that expression's uses.
_Numbers = dict[str, tuple[Place, str]]


class Move(msgspec.Struct, frozen=True, order=True):
    """A number that differs from the one that the last build published."""

    place: Place
    before: str
    after: str


def entry(document: Document, path: str) -> Files:
    numbers: _Numbers = {}
    uses: Counter[str] = Counter()
    for item in document.computed:
        for line in item.shown.splitlines():
            uses[name := f"{item.kind}:{item.detail}"] += 1
            numbers[f"{name}:{uses[name]}"] = (item.place, line)
    return {posixpath.join(posixpath.dirname(path), NAME): msgspec.json.encode(numbers)}


def moves(published: Path, made: Iterable[Files]) -> list[Move]:
    """A lesson's numbers are the same in all its languages, so only the first is listed."""
    by_lesson: dict[str, list[Move]] = {}
    for path, data in ((path, files[path]) for files in made for path in files):
        _, _, in_language = path.partition("/")
        if posixpath.basename(path) != NAME or by_lesson.get(in_language):
            continue
        try:
            before = msgspec.json.decode((published / path).read_bytes(), type=_Numbers)
        except (OSError, msgspec.DecodeError):
            continue
        by_lesson[in_language] = [
            Move(place, before[key][1], shown)
            for key, (place, shown) in msgspec.json.decode(data, type=_Numbers).items()
            if key in before and before[key][1] != shown
        ]
    return sorted(move for lesson in by_lesson.values() for move in lesson)
