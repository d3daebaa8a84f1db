"""Which paper each student gets. Those who have one keep it, whoever joins or leaves."""

import re
from collections.abc import Sequence

from msgspec import Struct

from polycop.diagnostics import mistake
from polycop.document.exam import Student
from polycop.exams.records import Seat
from polycop.exams.students import MAX_STUDENTS, identities


class Seating(Struct, frozen=True):
    #: The students of the list, in its order.
    present: tuple[Seat, ...] = ()
    #: Those of earlier lists. Nobody else gets their papers.
    absent: tuple[Seat, ...] = ()
    #: Whether the variants that nobody has are printed too, with no name.
    has_spares: bool = True

    @property
    def seats(self) -> tuple[Seat, ...]:
        return (*sorted((*self.present, *self.absent), key=lambda seat: seat.rank),)

    def copies(self, number: int, count: int) -> list[Seat | None]:
        """Who gets one of `count` variants. With too few of them, students share them in turn."""
        named: list[Seat | None] = [s for s in self.present if s.variant(count) == number]
        is_reserved = self.present and any(s.variant(count) == number for s in self.absent)
        return named or [None] * (self.has_spares and not is_reserved)


def seated(students: Sequence[Student], earlier: Sequence[Seat], has_spares: bool) -> Seating:
    """`earlier` holds the seats on record, the most recent first."""
    left = {seat.rank: identities(seat.student) for seat in reversed(earlier)}
    known = {seat.rank: seat for seat in reversed(earlier)}
    own = [identities(student) for student in students]
    ranks: dict[int, int] = {}
    # A list may have gained or lost its column of numbers, or had a name corrected.
    for level in range(3):
        candidates: dict[str, list[int]] = {}
        for rank in sorted(left):
            candidates.setdefault(left[rank][level], []).append(rank)
        for at, keys in enumerate(own):
            for rank in candidates.get(keys[level], ()) if keys[level] else ():
                if at not in ranks and rank in left and not _differ(keys, left[rank], level):
                    ranks[at] = rank
                    del left[rank]
    last = max(known, default=0)
    for at in (at for at in range(len(students)) if at not in ranks):
        ranks[at] = last = last + 1
    if last > MAX_STUDENTS:
        message = f"with those of earlier lists, this exam has over {MAX_STUDENTS} students"
        raise mistake(message, hint="for another class, choose another --seed")
    present = (Seat(ranks[at], student) for at, student in enumerate(students))
    return Seating((*present,), (*(known[rank] for rank in left),), has_spares)


def _differ(ours: list[str], theirs: list[str], level: int) -> bool:
    """Whether something surer than a name shows two people."""
    return any(a and b and a != b for a, b in zip(ours[:level], theirs[:level], strict=True))


def file_name(seat: Seat | None, code: str, is_shared: bool) -> str:
    if not seat:
        return code
    name = "-".join(re.findall(r"[^\W_]+", seat.student.name))[:60]
    return f"{code}-{name}-{seat.rank}" if is_shared else f"{code}-{name}"
