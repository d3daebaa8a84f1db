"""One entry of a PO file: a unit of the source, with its translation as the course has it."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from markdown_it import MarkdownIt

from polycop.cache.dependencies import digest
from polycop.diagnostics import Place, mistake
from polycop.sentinels import SLOT_END, SLOT_START
from polycop.translations import marks
from polycop.translations.po import escaping, units
from polycop.translations.po.alignment import paired_spans, paired_units
from polycop.translations.po.units import Span, Unit, all_units

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_EMPHASIS = MarkdownIt("zero").enable("emphasis")
_BARE_LINK = re.compile(r"http|<")
_SENTENCE_END = re.compile(rf"(?:^|\n|[!?]|(?:\w{{4}}|[{SLOT_END})\d])\.)[\s*_\"(]*$")
MARKS = (
    marks.REORDERED,
    marks.NUMBERS_DIFFER,
    marks.FORMULAS_DIFFER,
    marks.CONTENT_DIFFERS,
    marks.NOT_TRANSLATED,
)


@dataclass(eq=False)
class Entry:
    source: Unit
    #: The source's words, with placeholders.
    message: str
    #: What each placeholder is written as. A translation may have some of its own.
    spans: dict[str, Span]
    #: The translation in the course, with the same placeholders.
    current: str = ""
    own: Unit | None = None
    #: What the source said when `current` was made from it, if that was something else.
    previous: str = ""
    needs_review: bool = False
    is_optional: bool = False
    #: Whether the source's claims and placeholders are still those that `own` followed.
    is_intact: bool = False
    #: With `message`, it tells the entry from all others, for as long as its source stays the same.
    context: str = ""
    place: Place | None = None
    notes: list[str] = field(default_factory=list)
    #: Whether a record tells when its source has changed, as it does for lessons.
    is_tracked: bool = True
    #: What an import brings, with the line of the PO file and the marks in its comments.
    imported: str | None = None
    origin: Place | None = None
    marks: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.current if self.imported is None else self.imported

    @property
    def is_pending(self) -> bool:
        is_open = self.needs_review or not (self.current or self.is_optional)
        return is_open and self.imported is None

    @property
    def is_changed(self) -> bool:
        written = " ".join(self.own.silent) if self.own else ""
        return self.text != self.current or any(mark not in written for mark in self.marks)


def new_entry(source: Unit, old: Unit | None = None, own: Unit | None = None) -> Entry:
    """`own` is the translation of `old`, which the source was then."""
    names = _named(source.spans, {})
    entry = Entry(source, _message(source, names), {name: span for span, name in names.items()})
    entry.is_optional = source.is_optional
    if not old or not own:
        return entry
    since, translated = paired_spans(old, source), paired_spans(old, own)
    theirs = {translated[span]: names[now] for span, now in since.items() if span in translated}
    for span, now in since.items():
        if span in translated and span.key == now.key:
            entry.spans[names[now]] = translated[span]
    added = _named([span for span in own.spans if span not in translated.values()], names)
    entry.spans |= {name: span for span, name in added.items()}
    entry.own, entry.current = own, _message(own, theirs | added)
    entry.is_intact = units.frame_of([old.raw]) == units.frame_of([source.raw])
    if _identity(old) != _identity(source):
        gone = _named([span for span in old.spans if span not in since], names | added)
        entry.previous = _message(old, {span: names[now] for span, now in since.items()} | gone)
        entry.needs_review = True
        entry.notes = [
            f"{{{names[now]}}} was: {units.frame_of([span.raw])}"
            for span, now in since.items()
            if span.key != now.key
        ]
    return entry


def _named(spans: list[Span], taken: dict[Span, str]) -> dict[Span, str]:
    counts = Counter(span.letter for span in taken)
    names = {}
    for span in spans:
        counts[span.letter] += 1
        names[span] = span.name or f"{span.letter}{counts[span.letter]}"
    return names


def _message(unit: Unit, names: dict[Span, str]) -> str:
    pieces = (
        escaping.readable(part, unit)
        if isinstance(part, str)
        else f"{{{names[part]}}}"
        if part in names
        else ""
        for part in unit.parts
    )
    return escaping.tidied("".join(pieces), unit)


def _identity(unit: Unit) -> str:
    """Claims, comments and the words inside placeholders are no reason to review a unit."""
    return "\0".join([_message(unit, _named(unit.spans, {})), *(span.key for span in unit.spans)])


class Entries:
    """The entries of one file, and the writing of its parts from them."""

    def __init__(self, scope: str, prefixes: Collection[str] = ()) -> None:
        self.all: list[Entry] = []
        self._scope = scope
        #: Of the ids that a reference gives a noun to.
        self._prefixes = prefixes
        #: By the unit of the source, and by that of the translation.
        self._of: dict[Unit, Entry] = {}
        self._seen: Counter[str] = Counter()

    def add(
        self,
        place: Place,
        source: Sequence[str | Unit],
        old: Sequence[str | Unit] = (),
        own: Sequence[str | Unit] = (),
        note: str = "",
    ) -> list[Entry]:
        """Add the entries of some parts, with those inside their placeholders."""
        first = len(self.all)
        before, translated = paired_units(source, old), paired_units(old, own)
        for unit in units.units_in(source):
            then = before.get(unit)
            entry = new_entry(unit, then, translated.get(then) if then else None)
            self._register(entry, place, note)
            spans = paired_spans(then, unit) if then else {}
            theirs = paired_spans(then, entry.own) if then and entry.own else {}
            former = {now: span for span, now in spans.items() if span in theirs}
            for span in unit.spans:
                was = former.get(span)
                inner, own_inner = (was.parts, theirs[was].parts) if was else ([], [])
                inside = f"In: {units.frame_of([span.raw])}"
                self.add(place, span.parts, inner, own_inner, inside)
        return self.all[first:]

    def _register(self, entry: Entry, place: Place, note: str) -> None:
        identity = _identity(entry.source)
        self._seen[identity] += 1
        # Equal words in two places may need two translations.
        code = digest(f"{identity}\0{self._seen[identity]}".encode())[:6]
        entry.context, entry.place = f"{self._scope}: {entry.source.role} {code}", place
        entry.notes[:0] = [note] * bool(note)
        self.all.append(entry)
        self._of |= dict.fromkeys(filter(None, [entry.source, entry.own]), entry)

    def within(self, parts: Iterable[str | Unit]) -> Iterator[Entry]:
        return (self._of[unit] for unit in all_units(parts) if unit in self._of)

    def written(self, parts: Iterable[str | Unit]) -> str:
        return "".join(part if isinstance(part, str) else self._unit(part) for part in parts)

    def _unit(self, unit: Unit) -> str:
        entry = self._of.get(unit)
        if not entry or not entry.text:
            return unit.raw
        own = entry.own
        is_in_place = own and (own.syntax, own.margin) == (unit.syntax, unit.margin)
        is_changed = any(one.is_changed for one in self.within([entry.source]))
        if own and is_in_place and entry.is_intact and not is_changed:
            return own.raw
        return self._rewritten(entry, unit)

    def _rewritten(self, entry: Entry, unit: Unit) -> str:
        spans: list[Span] = []

        def slot(found: re.Match[str]) -> str:
            if found[1] not in entry.spans:
                return found[0]
            spans.append(entry.spans[found[1]])
            return f"{SLOT_START}{len(spans) - 1}{SLOT_END}"

        text = escaping.escaped(_PLACEHOLDER.sub(slot, entry.text), unit)
        slots = [self.written(span.parts) for span in spans]
        for at, span in enumerate(spans):
            before, mark, after = text.partition(f"{SLOT_START}{at}{SLOT_END}")
            if span.letter == units.REFERENCE and slots[at].startswith("@"):
                slots[at] = self._in_case(slots[at], before)
                # A letter that touched it would be read as part of it.
                before = re.sub(r"[\w/.]$", lambda sign: escaping.as_reference(sign[0]), before)
                after = re.sub(r"^(?=[:./+-]?\w).", lambda s: escaping.as_reference(s[0]), after)
            text = before + mark + after
        return escaping.laid_out(text, unit, slots, _silent(entry, unit))

    def _in_case(self, reference: str, before: str) -> str:
        """A reference has a capital where it starts a sentence."""
        at = max(reference.rfind("/"), 0) + 1
        lesson, initial, rest = reference[:at], reference[at], reference[at + 1 :]
        if (initial.lower() + rest).partition("-")[0] not in self._prefixes:
            return reference
        if _SENTENCE_END.search(before):
            return lesson + initial.upper() + rest
        # A short word and a full stop may be an abbreviation.
        return reference if before.rstrip().endswith(".") else lesson + initial.lower() + rest


def _silent(entry: Entry, unit: Unit) -> list[str]:
    """The claims and comments that go after the words."""
    own = entry.own.silent if entry.own else []
    if not entry.is_intact:
        comments = [one for one in own if not one.startswith("{{")]
        own = [*(one for one in entry.source.silent if one.startswith("{{")), *comments]
    wanted = list(entry.marks)
    numeric = (units.FORMULA, units.VALUE)
    values = [name for name, span in entry.spans.items() if span.letter in numeric]
    ours, theirs = (_names(text, values) for text in (entry.text, entry.message))
    # Placeholders have names, so the translator meant this order.
    if [name for name in ours if name in theirs] != [name for name in theirs if name in ours]:
        wanted.append(marks.REORDERED)
    if unit.syntax not in ("paragraph", "cell"):
        return own
    return own + [f"{{# {m} #}}" for m in dict.fromkeys(wanted) if m not in " ".join(own)]


def _names(text: str, among: Collection[str]) -> list[str]:
    return [name for name in _PLACEHOLDER.findall(text) if name in among]


def check(entry: Entry, text: str) -> None:
    """Raise what would keep this translation from being written."""
    used, given = Counter(_PLACEHOLDER.findall(text)), Counter(_PLACEHOLDER.findall(entry.message))
    # What a translation already does without, or repeats, it may go on doing.
    usual = given if entry.needs_review else Counter(_PLACEHOLDER.findall(entry.current))
    known = ", ".join(f"{{{name}}}" for name in entry.spans)
    for name, count in used.items():
        if name not in entry.spans:
            hint = f"its placeholders are {known}" if known else "it has no placeholder"
            raise mistake(f"the source has no placeholder {{{name}}}", hint=hint)
        if count > max(given[name], usual[name], 1):
            raise mistake(f"the placeholder {{{name}}} is there {count} times", hint="keep one")
    for name in given & usual if entry.current else given:
        if name not in used:
            hint = f"put it back, in Latin letters: it stands for {entry.spans[name].key[:80]}"
            raise mistake(f"the placeholder {{{name}}} is missing", hint=hint)
    tags = [name for name, span in entry.spans.items() if span.letter == units.TAG]
    if _names(text, tags) not in (_names(entry.message, tags), _names(entry.current, tags)):
        order = ", ".join(f"{{{name}}}" for name in _names(entry.message, tags))
        raise mistake("these placeholders choose between wordings", hint=f"keep the order {order}")
    for name, span in entry.spans.items():
        is_link = span.letter == units.LINK and not _BARE_LINK.match(span.raw) and name in used
        if is_link and not re.search(rf"\[(?:[^][]|\[[^][]*\])+\]\{{{name}\}}", text):
            hint = f"write [words]{{{name}}}, with no space before the placeholder"
            raise mistake(f"the link {{{name}}} has lost its words", hint=hint)
    if entry.source.syntax in escaping.MARKDOWN and "*" in text:
        stars = [_stray_stars(one) for one in (text, entry.message, entry.current)]
        if stars[0] > max(stars[1:]):
            hint = r"write *words* or **words**, with no space inside the stars; \* is a plain star"
            raise mistake("a star would be printed as it is", hint=hint)
    escaping.escaped(_PLACEHOLDER.sub(" ", text), entry.source)


def _stray_stars(text: str) -> int:
    """Those that mark no italics or bold, and do not stand in a product such as 2 * 3."""
    words = re.sub(r"\\\*|(?<=\d)(\s?)\*\1(?=\d)", "", _PLACEHOLDER.sub("x", text))
    return str(_EMPHASIS.renderInline(words)).count("*")
