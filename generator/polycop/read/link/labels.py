"""What tells works apart: Martin 2019a and 2019b, or J. Martin and M. Martin."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from string import ascii_lowercase
from typing import NamedTuple

from polycop.document.citation import Citation
from polycop.document.nodes import Title
from polycop.document.tree import plain_text
from polycop.document.typography import folded


class Distinction(NamedTuple):
    """What a citation adds when another would read the same."""

    #: The first author's, before the surname.
    initial: str = ""
    #: After the year.
    letter: str = ""


class CitationLabels:
    """Letters are given over the whole course, so all its lessons and editions agree."""

    def __init__(self, works: Iterable[Citation]) -> None:
        self._namesakes: dict[tuple[str, ...], list[Citation]] = defaultdict(list)
        for work in works:
            if not work.fault:
                self._namesakes[_label(work)].append(work)

    def distinction(self, work: Citation, mentioned: Callable[[], frozenset[str]]) -> Distinction:
        """`mentioned` gives the keys that the course cites: the file may hold a whole library."""
        namesakes = self._namesakes[_label(work)]
        if len(namesakes) == 1:
            return Distinction()
        keys, initial = mentioned(), ""
        initials = {folded(_initial(one)) for one in namesakes if one.key in keys}
        if len(initials) > 1 and "" not in initials:
            initial = _initial(work)
            namesakes = [one for one in namesakes if folded(_initial(one)) == folded(initial)]
        if [one.key for one in namesakes if one.key in keys] == [work.key]:
            return Distinction(initial)
        ordered = sorted(namesakes, key=lambda one: (one.key not in keys, *_order(one)))
        rounds, index = divmod(ordered.index(work), len(ascii_lowercase))
        return Distinction(initial, "z" * rounds + ascii_lowercase[index])


def shown_surnames(work: Citation) -> tuple[str, ...]:
    """One or two surnames. The second is empty where it stands for "et al."."""
    return work.cited_as if len(work.cited_as) < 3 else (work.cited_as[0], "")


def _initial(work: Citation) -> str:
    first = next(iter(work.authors or work.editors), None)
    return first.full[0] if first and not first.full.startswith(first.surname) else ""


def _label(work: Citation) -> tuple[str, ...]:
    return (work.year, *map(folded, shown_surnames(work)))


def _order(work: Citation) -> tuple[list[str], str, str]:
    title = plain_text(Title(work.place, work.fields.get("title", ())))
    return [*map(folded, work.cited_as)], folded(title), work.key
