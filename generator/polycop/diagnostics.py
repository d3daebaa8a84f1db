"""Problems as data: a place, a cause and the way out."""

from bisect import bisect
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from msgspec import Struct, structs


class Place(Struct, frozen=True, order=True, array_like=True):
    """A line of an author's file. The path is relative to the course, with forward slashes."""

    path: str
    line: int = 1

    def __str__(self) -> str:
        return f"{self.path}:{self.line}"


class Problem(Struct, frozen=True):
    """One thing to fix. A worker may leave `place` empty: the caller knows who asked."""

    message: str
    place: Place | None = None
    hint: str = ""
    #: Other places that bear on it, each with its role, such as "called from here".
    related: tuple[tuple[Place, str], ...] = ()
    #: An error stops the build. A warning is printed once, and the build goes on.
    severity: Literal["error", "warning"] = "error"

    def asked_from(self, place: Place) -> "Problem":
        """Report this at the line that asked for the work, keeping the line that failed."""
        if self.place is None or self.place == place:
            return structs.replace(self, place=place)
        related = ((self.place, "the cause is here"), *self.related)
        return structs.replace(self, place=place, related=related)


class Mistake(Exception):
    """Problems that a user can fix. They are shown without a traceback."""

    #: The folder that the places are relative to, once it is known.
    root: Path | None = None

    def __init__(self, *problems: Problem) -> None:
        super().__init__("; ".join(problem.message for problem in problems))
        self.problems = problems


def mistake(message: str, place: Place | None = None, hint: str = "") -> Mistake:
    return Mistake(Problem(message, place, hint))


def in_order(problems: Iterable[Problem]) -> list[Problem]:
    """Each problem once, though every edition and format meets it."""
    unique = {(one.place, one.message): one for one in problems}
    return sorted(unique.values(), key=lambda one: (one.place or Place(""), one.message))


def _alike(name: str, names: Iterable[str]) -> list[str]:
    """Comparing is slow, so among many names keep those that start or end most like this one."""
    forward = sorted(names)
    if len(forward) <= 100:
        return forward
    backward = sorted(one[::-1] for one in forward)
    start, end = bisect(forward, name), bisect(backward, name[::-1])
    ending = [one[::-1] for one in backward[max(end - 8, 0) : end + 8]]
    return forward[max(start - 8, 0) : start + 8] + ending


def suggest(name: str, known: Iterable[str]) -> str:
    """A hint naming the nearest of `known`, or listing them when none is near."""
    from difflib import get_close_matches

    names = sorted(set(known))
    by_folded = {candidate.casefold(): candidate for candidate in names}
    if near := get_close_matches(name.casefold(), _alike(name.casefold(), by_folded), n=1):
        return f"did you mean '{by_folded[near[0]]}'?"
    if not names:
        return "none is defined yet"
    return "choose from: " + ", ".join(names[:20]) + (", …" if len(names) > 20 else "")
