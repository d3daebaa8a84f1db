"""The schedule as an iCalendar file (RFC 5545)."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from polycop.cache.dependencies import digest

#: In bytes. A longer line goes on below, after a space.
_LINE = 75


class Event(NamedTuple):
    """Something that goes out on one day."""

    day: date
    #: The same whatever becomes of its day and its words. Only a digest of it is written.
    key: str
    summary: str
    is_out: bool = False
    #: Where students find it, once it is out.
    address: str = ""


def calendar(name: str, language: str, events: Sequence[Event]) -> bytes:
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//Polycop//Schedule//EN",
        f"X-WR-CALNAME:{_escaped(name)}",
    ]
    for event in events:
        day = event.day.isoformat().replace("-", "")
        lines += [
            "BEGIN:VEVENT",
            f"UID:{digest(event.key.encode())}",
            # The time of the build would make each build differ.
            f"DTSTAMP:{day}T000000Z",
            f"DTSTART;VALUE=DATE:{day}",
            "DURATION:P1D",
            f"SEQUENCE:{int(event.is_out)}",
            f"SUMMARY;LANGUAGE={language}:{_escaped(event.summary)}",
            f"DESCRIPTION:{_escaped(name)}",
            *([f"URL:{''.join(event.address.split())}"] if event.address else []),
            "TRANSP:TRANSPARENT",
            "END:VEVENT",
        ]
    return b"".join(map(_folded, [*lines, "END:VCALENDAR"]))


def _escaped(text: str) -> str:
    return re.sub(r"[\x00-\x1f\x7f]+", " ", re.sub(r"[\\;,]", r"\\\g<0>", text))


def _folded(line: str) -> bytes:
    """Never inside a character."""
    pieces = [b""]
    for character in map(str.encode, line):
        if len(pieces[-1]) + len(character) > _LINE:
            pieces.append(b" ")
        pieces[-1] += character
    return b"\r\n".join(pieces) + b"\r\n"
