"""Which passages, units and placeholders of two versions of a text correspond."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import product
from math import log
from typing import NamedTuple, TypeVar

from polycop.translations.po.escaping import readable
from polycop.translations.po.units import Passage, Span, Unit, all_units, frame_of, units_in

T = TypeVar("T")
#: Some passages of one version, with those of the other. Either side may be empty.
Group = tuple[list[Passage], list[Passage]]

_PROSE = ("paragraph", "item", "row", "html")
#: What it costs to leave a passage alone, and to add a paragraph to a group.
_ALONE, _JOINED = 2.0, 1.6
#: How far an alignment may stray from the diagonal, in passages, besides the surplus of one side.
_BAND = 12
_ONE_TO_ONE = ((1, 1), (1, 0), (0, 1))
_SPLIT_OR_JOINED = ((1, 2), (2, 1), (1, 3), (3, 1))


class _Profile(NamedTuple):
    kind: str
    frame: str
    length: int
    #: What the two versions are expected to share.
    features: Counter[str]


def translated(source: list[Passage], translation: list[Passage]) -> Iterator[Group]:
    """Block markers, formulas and headings anchor the prose, which is matched by what it holds."""

    def anchors(passages: list[Passage]) -> list[Hashable]:
        return [one if one.kind in _PROSE else _anchor(one) for one in passages]

    return _groups(source, translation, anchors, False)


def revised(old: list[Passage], new: list[Passage]) -> Iterator[Group]:
    return _groups(old, new, lambda passages: [wording(one) for one in passages], True)


def wording(passage: Passage) -> str:
    """The same after rewrapping. In a listing, spaces matter."""
    return passage.raw if passage.kind in ("listing", "indented") else frame_of([passage.raw])


def _anchor(passage: Passage) -> Hashable:
    # A line of colons alone could close any block.
    return passage if not passage.raw.strip(": ") else frame_of(passage.parts)


def _groups(
    left: list[Passage],
    right: list[Passage],
    keys: Callable[[list[Passage]], list[Hashable]],
    is_one_language: bool,
) -> Iterator[Group]:
    for tag, a, b, c, d in SequenceMatcher(None, keys(left), keys(right), False).get_opcodes():
        if tag == "equal":
            yield from (([x], [y]) for x, y in zip(left[a:b], right[c:d], strict=True))
        else:
            yield from _cheapest(left[a:b], right[c:d], is_one_language)


def _cheapest(left: list[Passage], right: list[Passage], is_one_language: bool) -> list[Group]:
    ours, theirs = ([_profile(one, is_one_language) for one in side] for side in (left, right))
    steps = _ONE_TO_ONE if is_one_language else _ONE_TO_ONE + _SPLIT_OR_JOINED
    surplus = len(right) - len(left)
    best = {(0, 0): (0.0, (0, 0))}
    for i in range(len(left) + 1):
        low, high = i + min(surplus, 0) - _BAND, i + max(surplus, 0) + _BAND
        for j, (m, n) in product(range(max(low, 0), min(high, len(right)) + 1), steps):
            if before := best.get((i - m, j - n)):
                cost = before[0] + _cost(ours[i - m : i], theirs[j - n : j])
                if (i, j) not in best or cost < best[i, j][0]:
                    best[i, j] = (cost, (m, n))
    groups: list[Group] = []
    i, j = len(left), len(right)
    while i or j:
        m, n = best[i, j][1]
        groups.append((left[i - m : i], right[j - n : j]))
        i, j = i - m, j - n
    return groups[::-1]


def _profile(passage: Passage, with_words: bool) -> _Profile:
    features: Counter[str] = Counter()
    length = 0
    for unit in all_units(passage.parts):
        words = " ".join(readable(part, unit) for part in unit.parts if isinstance(part, str))
        length += len(" ".join(words.split()))
        features.update(map(_loosely, unit.spans))
        features.update(re.findall(r"\w+" if with_words else r"\d+", words))
    return _Profile(passage.kind, frame_of(passage.parts), length, features)


def _cost(ours: list[_Profile], theirs: list[_Profile]) -> float:
    both = ours + theirs
    if len(both) == 1:
        return _ALONE
    frames = {one.frame for one in both}
    is_plain = both[0].kind == "paragraph" and len(frames) == 1
    if len({one.kind for one in both}) > 1 or (len(both) > 2 and not is_plain):
        return float("inf")
    if both[0].kind == "block" and len({not frame.strip(": ") for frame in frames}) > 1:
        return float("inf")
    a, b = (sum((one.features for one in side), Counter[str]()) for side in (ours, theirs))
    m, n = (sum(one.length for one in side) + 30 for side in (ours, theirs))
    unshared = ((a - b) + (b - a)).total() / (a.total() + b.total() + 1)
    unlike = min(3 * unshared + min(2 * abs(log(m / n)), 1) + len(frames) - 1, 2 * _ALONE - 0.5)
    return unlike + _JOINED * (len(both) - 2)


def paired_units(ours: Sequence[str | Unit], theirs: Sequence[str | Unit]) -> dict[Unit, Unit]:
    left, right = units_in(ours), units_in(theirs)
    if [unit.syntax for unit in left] == [unit.syntax for unit in right]:
        return dict(zip(left, right, strict=True))
    blocks = SequenceMatcher(None, _leads(ours), _leads(theirs), False).get_matching_blocks()
    return {left[a + k]: right[b + k] for a, b, size in blocks for k in range(size)}


def _leads(parts: Sequence[str | Unit]) -> list[str]:
    """For each unit, what comes just before it."""
    leads, text = [], ""
    for part in parts:
        if isinstance(part, str):
            text += part
        else:
            leads.append(part.syntax + frame_of([text])[-30:])
            text = ""
    return leads


def paired_spans(ours: Unit, theirs: Unit) -> dict[Span, Span]:
    """Equal ones first, then those spelt a little differently, then what is left of each kind."""
    pairs: dict[Span, Span] = {}
    keys: tuple[Callable[[Span], str], ...] = (lambda s: s.key, _loosely, lambda s: s.letter)
    for key in keys:
        taken = set(pairs.values())
        left = _by(key, [span for span in ours.spans if span not in pairs])
        right = _by(key, [span for span in theirs.spans if span not in taken])
        for name, spans in left.items():
            if key is not keys[-1] or len(spans) == len(right.get(name, ())):
                pairs.update(zip(spans, right.get(name, ()), strict=False))
    return pairs


def _by(key: Callable[[T], str], items: list[T]) -> dict[str, list[T]]:
    groups: dict[str, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def _loosely(span: Span) -> str:
    key = span.key.casefold() if span.key.startswith("@") else span.key
    return re.sub(r"[\s.,;:]|\\[,;]", "", key)
