"""The letters that tell works apart: Martin 2019a and Martin 2019b."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from string import ascii_lowercase

from polycop.document.citation import Citation
from polycop.document.nodes import Title
from polycop.document.tree import plain_text
from polycop.document.typography import folded


class CitationLabels:
    """Letters are given over the whole course, so all its lessons and editions agree."""

    def __init__(self, works: Iterable[Citation]) -> None:
        self._namesakes: dict[tuple[str, ...], list[Citation]] = defaultdict(list)
        for work in works:
            if not work.fault:
                self._namesakes[_label(work)].append(work)

    def letter(self, work: Citation, mentioned: Callable[[], frozenset[str]]) -> str:
        """`mentioned` gives the keys that the course cites: the file may hold a whole library."""
        namesakes = self._namesakes[_label(work)]
        if len(namesakes) == 1:
            return ""
        keys = mentioned()
        if [one.key for one in namesakes if one.key in keys] == [work.key]:
            return ""
        ordered = sorted(namesakes, key=lambda one: (one.key not in keys, *_order(one)))
        rounds, index = divmod(ordered.index(work), len(ascii_lowercase))
        return "z" * rounds + ascii_lowercase[index]


def shown_surnames(work: Citation) -> tuple[str, ...]:
    """One or two surnames. The second is empty where it stands for "et al."."""
    return work.cited_as if len(work.cited_as) < 3 else (work.cited_as[0], "")


def _label(work: Citation) -> tuple[str, ...]:
    return (work.year, *map(folded, shown_surnames(work)))


def _order(work: Citation) -> tuple[list[str], str, str]:
    title = plain_text(Title(work.place, work.fields.get("title", ())))
    return [*map(folded, work.cited_as)], folded(title), work.key
