"""A notebook's front matter: what its first cell says, and a title wherever one is found."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from msgspec import structs

from polycop.document.course import FrontMatter
from polycop.read.jupyter.parts import Edit, Line, Part, edited
from polycop.read.syntax import fences, split_front_matter

_HEADING = re.compile(
    r"^ {0,3}(?P<hashes>#{1,6})(?:[ \t]+|(?=[^\W\d_]))(?P<words>[^\n]*\S)"
    r"|(?:\A|(?<=\n\n))(?P<above>[^\W_][^\n]*)\n {0,3}(?P<rule>=+|-{2,})[ \t]*$"
    r"|<[hH](?P<level>[1-6])\b[^<>]*>(?P<inner>(?s:.){1,500}?)</[hH][1-6]>"
    r"|<!--(?s:.*?)(?:-->|\Z)|\$\$(?s:.{1,5000}?)\$\$",
    re.MULTILINE,
)
_AS_WORDS = re.compile(r"""<br ?/?>|<img\b[^<>]*\balt=["']([^"'<>]*)["'][^<>]*>""")
_CLOSING = re.compile(r"\s*</(\w+)>")
_DECORATION = re.compile(
    r"!\[[^][]*\]\([^()]*\)|</?[A-Za-z][^<>$]*>|<!--.*?-->|\[(?=[^][]*\]\()|\]\([^()]*\)"
    r"|\s#+$|\{[#.-][^{}]*\}$|\*\*"
)
_ONE_OF_MANY = re.compile(
    r"(?i)(?:notebook|lesson|lecture|lab|step|chapter|chapitre|leçon|séance|t[dp]|урок) ?\d"
)
#: As in "Exercise 2".
_COUNTED = re.compile(
    r"(?i)(?:exerci[cs]e|question|probl[eè]me?|part(?:ie)?|step|[eé]tape|task|задача|част)"
    r" (?:[\dIVX]+|(?-i:[A-H]))\b"
)
_OPENING_SECTION = re.compile(
    r"(?i)(?:set-?up|imports?|introduction|overview|preliminaries|(?:table of )?contents|sommaire"
    r"|préliminaires|въведение|съдържание)\W*"
)
#: A first paragraph in bold, unless it is a sentence or a field to fill in, such as "Name:".
_BOLD_LINE = re.compile(
    r"\s*(\*\*|__)(?P<words>[^\n*_]{1,100}[^\s*_.:!…])\1[ \t]*(?=\n\s*\n|\s*\Z)"
)
#: As in "2. Data", "2.1 Data", "II - Data" and "b) Data", but not "3 ways" or "A model".
TYPED_NUMBER = re.compile(
    r"[*_]*(?:\d\d?(?:\.\d\d?)+|(?:\d\d?|[IVX]{1,4}|[A-Za-z])(?:[.)/]| ?[-–—:])[ *]"
    r"|\d\d? [A-ZÀ-ÝА-Я])"
)
_KEYS = (
    *FrontMatter.__struct_fields__,
    "subtitle",
    "description",
    "execute",
    "code-fold",
    "format",
)
#: Headings this small may come before the title. They are notices, such as a licence.
_SMALL = 4


class Heading(NamedTuple):
    level: int
    #: Without its tags and links.
    words: str
    ends_with_link: bool
    part: int
    start: int
    end: int


def headings(parts: Sequence[Part]) -> Iterator[Heading]:
    for index, part in enumerate(parts):
        if part.type != "markdown" or part.block:
            continue
        text = part.text
        code = [*fences(text)] if "```" in text or "~~~" in text else []
        for found in _HEADING.finditer(text):
            typed = found["words"] or found["above"] or found["inner"] or ""
            words = " ".join(_DECORATION.sub("", _AS_WORDS.sub(r" \1 ", typed)).split())
            if words and not any(one.start <= found.start() < one.end for one in code):
                underlined = 1 if "=" in (found["rule"] or "") else 2
                level = len(found["hashes"] or "") or int(found["level"] or underlined)
                yield Heading(
                    level, words, bool(re.search(r"\]\(\S+\)$", typed)), index, *found.span()
                )


def has_typed_numbers(parts: Sequence[Part]) -> bool:
    """Whether the author numbers the sections."""
    found = [*headings(parts)]
    top = min((one.level for one in found), default=0)
    return any(
        TYPED_NUMBER.match(one.words) or (one.level == top and _COUNTED.match(one.words))
        for one in found
    )


def take_front(parts: list[Part], fallback: str) -> tuple[list[Line], list[Part]]:
    """The lines of the front matter, and the parts without them and without the title."""
    front: list[Line] = []
    parts = [*parts]
    if parts and parts[0].type != "code" and not parts[0].block:
        first = parts[0]
        typed = split_front_matter(first.text)[0]
        if re.match(r"(?:\s*#.*\n)*\s*[\w-]+:\s", typed):
            count = typed.count("\n")
            front = [*_known(first.lines[1:count])]
            rest = first.lines[count + 1 :]
            parts[:1] = [structs.replace(first, lines=rest)] if rest else []
    if not any(line.text.startswith("title:") for line in front):
        title = Line(fallback)
        if found := _title(parts):
            *notices, heading = found
            part = parts[heading.part]
            title = part.lines[part.text.count("\n", 0, heading.start)].saying(heading.words)
            # From the end, so that the positions of the others hold.
            _replace(parts, _with_wrappers(heading, part.text), "")
            for notice in reversed(notices):
                typed = parts[notice.part].text[notice.start : notice.end]
                _replace(
                    parts, notice, re.sub(r"\A[# ]+|\n *[=-]+\s*\Z|(?i:</?h\d[^<>]*>)", "", typed)
                )
        front.append(title.saying("title: '" + title.text.replace("'", "''") + "'"))
    return [front[0].saying("---"), *front, front[-1].saying("---")], parts


def _known(lines: Sequence[Line]) -> Iterator[Line]:
    """Without the keys of other tools. One that resembles ours stays, to be reported."""
    is_kept = True
    for line in lines:
        if key := re.match(r"[\w-]+(?= *:)", line.text):
            is_kept = bool(get_close_matches(key[0].lower(), _KEYS, 1, 0.8))
        if is_kept:
            yield line


def _title(parts: Sequence[Part]) -> list[Heading]:
    """An opening line in bold is the title of a notebook whose headings are all sections."""
    found = [*headings(parts)]
    chosen = _title_among(found)
    if chosen and (not _peers(chosen[-1], found) or _ONE_OF_MANY.match(chosen[-1].words)):
        return chosen
    is_text = parts and parts[0].type == "markdown" and not parts[0].block
    if bold := is_text and _BOLD_LINE.match(parts[0].text):
        words = " ".join(_DECORATION.sub("", bold["words"]).split())
        if words and not _COUNTED.match(words):
            return [Heading(1, words, False, 0, bold.start(1), bold.end())]
    return chosen


def _peers(heading: Heading, found: list[Heading]) -> list[Heading]:
    """The later headings that are not under this one."""
    return [one for one in found[found.index(heading) + 1 :] if one.level <= heading.level]


def _title_among(found: list[Heading]) -> list[Heading]:
    """The title, after the notices that come before it. Empty if all are sections."""
    at = next((rank for rank, one in enumerate(found) if one.level < _SMALL), 0)
    if not found:
        return []
    if found[at + 1 :] and _names_the_course(*found[at:]):
        at += 1
    title, peers = found[at], _peers(found[at], found)
    is_counted = TYPED_NUMBER.match(title.words) and any(TYPED_NUMBER.match(p.words) for p in peers)
    is_section = is_counted or _OPENING_SECTION.fullmatch(title.words)
    if not peers or (title.level == 1 and not is_section):
        return found[: at + 1]
    return []


def _names_the_course(first: Heading, second: Heading, *others: Heading) -> bool:
    """The course's name may stand above the title: as a link, or over a lone "Lesson 4"."""
    if first.ends_with_link and first.level == second.level == 1:
        return True
    is_alone = all(one.level > second.level for one in others)
    return is_alone and bool(
        _ONE_OF_MANY.match(second.words) and not re.search(r"\d:", first.words)
    )


def _with_wrappers(heading: Heading, text: str) -> Heading:
    """The heading and the elements that hold nothing else, which would be left as empty boxes."""
    start, end = heading.start, heading.end
    while (after := _CLOSING.match(text, end)) and (at := text.rfind("<", 0, start)) >= 0:
        if not re.fullmatch(rf"(?i)<{after[1]}\b[^<>]*>\s*", text[at:start]):
            break
        start, end = at, after.end()
    return heading._replace(start=start, end=end)


def _replace(parts: list[Part], heading: Heading, text: str) -> None:
    lines = edited(parts[heading.part].lines, [Edit(heading.start, heading.end, text)])
    parts[heading.part] = structs.replace(parts[heading.part], lines=(*lines,))
