"""The entries of a lesson's body, and its translation written from them.

Three texts meet: the source, the source as it was when the translation was recorded, and the
translation. Where the source has not changed, the translation keeps its own paragraphs and
spellings. Elsewhere it follows the source.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from polycop.diagnostics import Place
from polycop.translations.po import alignment
from polycop.translations.po.entries import Entries, Entry
from polycop.translations.po.passages import joined
from polycop.translations.po.units import Passage, frame_of


@dataclass(eq=False)
class _Match:
    """Passages of the old source, with their translation and what only the translation adds."""

    old: list[Passage]
    own: Passage | None
    follows: "_Match | None" = None
    extras: list[Passage] = field(default_factory=list)


@dataclass
class _Piece:
    passage: Passage
    gap: str
    #: Whether the translation does without it, unless it is now translated.
    is_omitted: bool = False


class Draft:
    """The body of a translation, before and after an import."""

    def __init__(
        self,
        entries: Entries,
        path: str,
        source: list[Passage],
        old: list[Passage],
        own: list[Passage],
        is_recorded: bool,
    ) -> None:
        """`path` is the source's. With no record, nothing shows what `own` was made from."""
        self.entries, self._path, self._is_recorded = entries, path, is_recorded
        self._pieces: list[_Piece] = []
        self._heading = ""
        #: Whether the translation loses something: a passage, or its own form of one that changed.
        self.drops_text = False
        opening = _Match([], None)
        self._last: _Match | None = opening
        matches = self._matches(old, own, opening)
        before = _former_passages(old, source)
        self._add_extras(opening)
        at = 0
        while at < len(source):
            match = matches.get(before[source[at]]) if source[at] in before else None
            count = len(match.old) if match else 1
            if match and [before.get(one) for one in source[at : at + count]] != match.old:
                count = 1
            is_plain = all(one.kind == "paragraph" for one in source[at : at + count])
            count = count if is_plain else 1
            self._add(joined(source[at : at + count]), match)
            for one in match.old if match else ():
                del matches[one]
            at += count
        unused = dict.fromkeys(matches.values())
        self.drops_text |= any(p and p.units for m in unused for p in (m.own, *m.extras))

    def _matches(
        self, old: list[Passage], own: list[Passage], last: _Match
    ) -> dict[Passage, _Match]:
        matches: dict[Passage, _Match] = {}
        for theirs, ours in alignment.translated(old, own):
            if theirs:
                last = _Match(theirs, joined(ours) if ours else None, last)
                matches |= dict.fromkeys(theirs, last)
            else:
                last.extras += ours
        return matches

    def _add(self, source: Passage, match: _Match | None) -> None:
        if source.kind == "heading":
            self._heading = frame_of([*(unit.raw for unit in source.units[:1])])
        note = f"Under: {self._heading}" if self._heading and source.kind != "heading" else ""
        if source.kind in ("listing", "formula") or (source.units and source.kind == "row"):
            note = "In: " + frame_of([source.raw])[:300]
        place = Place(self._path, source.line)
        old, own = (joined(match.old), match.own) if match else (None, None)
        then, theirs = (one.parts if one else [] for one in (old, own))
        added = self.entries.add(place, source.parts, then, theirs, note)
        is_same = old and alignment.wording(old) == alignment.wording(source)
        if is_same and self._is_recorded:
            for entry in added:
                entry.is_optional |= not entry.current
            is_next = match and match.follows is self._last
            gap = own.gap if own and is_next else source.gap
            self._pieces.append(_Piece(own or source, gap, not own))
        else:
            for entry in added if not self._is_recorded else ():
                entry.needs_review = bool(entry.current)
            self._pieces.append(_Piece(source, source.gap))
            self.drops_text |= bool(own) and frame_of(then) != frame_of(theirs)
        self._last = match
        if match:
            self._add_extras(match)

    def _add_extras(self, match: _Match) -> None:
        for one in match.extras:
            if self._is_recorded or one.kind in ("paragraph", "item"):
                self._pieces.append(_Piece(one, one.gap))
            else:
                self.drops_text = True

    def written(self) -> Iterator[tuple[str, list[Entry]]]:
        """The translation, piece by piece, with the entries that each comes from."""
        for piece in self._pieces:
            entries = list(self.entries.within(piece.passage.parts))
            if not piece.is_omitted or any(entry.text for entry in entries):
                yield piece.gap + self.entries.written(piece.passage.parts), entries


def _former_passages(old: list[Passage], source: list[Passage]) -> dict[Passage, Passage]:
    """What each passage of the source was, even if it has moved."""
    groups = list(alignment.revised(old, source))
    before = {new[0]: was[0] for was, new in groups if was and new}
    same = {new for new, was in before.items() if alignment.wording(new) == alignment.wording(was)}
    kept = {before[new] for new in same}
    left = {alignment.wording(one): one for one in old if one not in kept and one.units}
    moved = {
        new: was
        for new in source
        if new not in same
        if (was := left.pop(alignment.wording(new), None))
    }
    taken = set(moved.values())
    return {new: was for new, was in before.items() if was not in taken} | moved
