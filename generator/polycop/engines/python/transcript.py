"""What the cells have shown, in order."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from msgspec import msgpack

from polycop.diagnostics import mistake
from polycop.engines.python.streams import MAX_PRINTED, Streams
from polycop.engines.python.terminal import rendered
from polycop.results.cells import Figure, Omitted, Output, Printed, Table

#: What one cell may show.
MAX_DISPLAYS, MAX_VALUES, MAX_MEGABYTES = 2000, 100_000, 100
MAX_WARNINGS = 5
#: The value of a last line that draws, such as [<matplotlib.lines.Line2D at 0x...>].
_ARTIST = re.compile(
    r"<(?:matplotlib|mpl_toolkits|seaborn)\.|<\w*Axes\w*[:>]|<\w+Container object|<Figure size"
    r"|\A<[\w. ]+ at 0x\.+>\Z|<a list of \d+ \w|(?:^|[\[ ])Text\([-\d]"
)


@dataclass
class Display:
    outputs: Sequence[Output]
    #: The name by which a later call may replace it.
    name: str | None = None
    is_last_value: bool = False


@dataclass
class Clear:
    #: Whether it takes effect only once something else is shown.
    waits: bool


_Part = Display | tuple[str, str]


class Transcript:
    def __init__(self, streams: Streams) -> None:
        self._streams = streams
        self._events: list[Display | Clear] = []
        self._warnings: set[str] = set()
        self._named: dict[str, list[Display]] = {}

    def add(self, event: Display | Clear) -> None:
        self._events.append(event)
        self._streams.mark(len(self._events) - 1)
        if isinstance(event, Display) and event.name:
            self._named.setdefault(event.name, []).append(event)

    def warn(self, text: str) -> None:
        """A search over parameters may warn at each of its fits. The rest are only counted."""
        if text not in self._warnings and len(self._warnings) < MAX_WARNINGS:
            self.add(Display([Printed(text, "warning")]))
        self._warnings.add(text)

    def update(self, name: str, outputs: Sequence[Output]) -> None:
        for display in self._named.get(name, ()):
            display.outputs = outputs

    def end_cell(self, name: str) -> list[_Part]:
        """What is left of the cell's output. A later cell may still update its displays."""
        if (others := len(self._warnings) - MAX_WARNINGS) > 0:
            self.add(Display([Printed(f"… (+{others})", "warning")]))
        self._warnings.clear()
        taken = self._streams.take()
        if self._streams.is_over:
            raise mistake(f"{name} prints over {MAX_PRINTED:,} characters", hint="print less")
        parts: list[_Part] = []
        is_cleared = False
        for found in taken:
            if isinstance(found, int) and found >= len(self._events):
                continue  # A process that the cell forked has a list of its own.
            event = self._events[found] if isinstance(found, int) else found
            if is_cleared or (isinstance(event, Clear) and not event.waits):
                parts.clear()
            is_cleared = isinstance(event, Clear)
            if not isinstance(event, Clear):
                parts.append(event)
        self._events.clear()
        _check_size(name, [o for part in parts if isinstance(part, Display) for o in part.outputs])
        return parts


def _check_size(name: str, outputs: list[Output]) -> None:
    tables = (one for one in outputs if isinstance(one, Table))
    sizes = (
        (len(outputs), MAX_DISPLAYS, "outputs"),
        (sum(len(row) for table in tables for row in table.body), MAX_VALUES, "values in tables"),
        (
            sum(len(one.text) for one in outputs if isinstance(one, Printed)),
            MAX_PRINTED,
            "characters",
        ),
        (len(msgpack.encode(outputs)) / 1e6, MAX_MEGABYTES, "MB"),
    )
    for size, limit, unit in sizes:
        if size > limit:
            raise mistake(f"{name} shows over {limit:,} {unit}", hint="show less")


def outputs_in(parts: list[_Part]) -> tuple[Output, ...]:
    displays = [part for part in parts if isinstance(part, Display)]
    draws = any(isinstance(one, Figure) for display in displays for one in display.outputs)
    outputs = _joined([part for part in parts if not (draws and _names_artists(part))])
    # A library may send several scripts for one chart.
    return tuple(
        one
        for output, run in groupby(outputs)
        for one in ([output] if isinstance(output, Omitted) else run)
    )


def _names_artists(part: _Part) -> bool:
    if not (isinstance(part, Display) and part.is_last_value):
        return False
    return any(isinstance(one, Printed) and _ARTIST.search(one.text) for one in part.outputs)


def _joined(parts: list[_Part]) -> Iterator[Output]:
    for stream, run in groupby(parts, lambda part: part[0] if isinstance(part, tuple) else ""):
        pieces = list(run)
        yield from (one for part in pieces if isinstance(part, Display) for one in part.outputs)
        text, spans = rendered("".join(part[1] for part in pieces if isinstance(part, tuple)))
        if text:
            yield Printed(text, "stderr" if stream == "stderr" else "stdout", spans)
