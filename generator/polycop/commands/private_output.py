"""Keep what a command writes for the staff alone out of the folders that get published."""

from itertools import pairwise
from pathlib import Path

from polycop.diagnostics import mistake

_PUBLISHED = ("build/site", "templates/assets")


def refuse_published(folder: Path, root: Path, hint: str) -> None:
    """Another course's site is as public as this one's."""
    folder = folder.resolve()
    steps = set(map("/".join, pairwise(part.casefold() for part in folder.parts)))
    for name in _PUBLISHED:
        if name in steps or folder.is_relative_to((root / name).resolve()):
            raise mistake(f"{folder} is in {name}, which gets published", hint=hint)
