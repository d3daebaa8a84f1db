"""One run of a plot, whose moving part can then be drawn again for other results."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colorizer import ColorizingArtist
from matplotlib.figure import FigureBase
from matplotlib.legend import Legend
from msgspec import msgpack

from polycop.engines.matplotlib.chunks import leaves
from polycop.engines.matplotlib.display import Chunk
from polycop.engines.matplotlib.pyplot import current_figure
from polycop.engines.matplotlib.sheet import Plot, Sheet
from polycop.results import values
from polycop.workers.job import determinism

Part = Callable[[Any], None]


class _Watched(dict[Any, Any]):
    """A result's fields, with a note of those that were read."""

    def __init__(self, fields: dict[Any, Any]) -> None:
        super().__init__(fields)
        self.read: set[Any] = set()

    def __getitem__(self, name: Any) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


class _Call(NamedTuple):
    part: Part
    #: What to give it, unless it follows the result.
    argument: Any
    #: Each list of artists, with its contents before and after the call.
    lists: list[tuple[list[Any], list[Any], list[Any]]]
    cycles: list[tuple[Any, int]]
    rewind_generators: Callable[[], None]


class Take:
    def __init__(self, plot: Plot, encoded: bytes, like: "Take | None" = None) -> None:
        """`like` is an earlier take, whose legends keep their places."""
        self.sheet = Sheet(plot.request, plot.inches)
        self.sheet.on_moving = self._watch
        self._encoded = encoded
        fields = msgpack.decode(encoded)
        self._fields = _Watched(fields) if isinstance(fields, dict) else None
        self._result = (
            values.decode(encoded) if self._fields is None else values.Record(self._fields)
        )
        self._calls: list[_Call] = []
        self._moving: set[Artist] = set()
        plot(self.sheet, self._result)

        self._legends: list[Any] = [
            a for a in leaves(self.sheet) if isinstance(a, Legend) and a not in self._moving
        ]
        self._legend_places: list[Any] = like._legend_places if like and self._calls else []
        for artist in self._moving:
            artist.set_in_layout(isinstance(artist, Legend))
        self.chunks = self.sheet.finish(self._arrange)
        self._legend_places = [_place(legend, self.sheet) for legend in self._legends]
        self.still = {a: c for a, c in self.chunks.items() if self._calls and a not in self._moving}
        self.limits = self._limits()
        self._shown = self._shown_outside(self.chunks)
        self._lists = {id(held): (held, held.copy()) for held in _lists(self.sheet)}
        for ax in self.sheet.axes:
            vars(ax)["_autotitlepos"] = False

    @property
    def moves(self) -> bool:
        return bool(self._calls)

    @property
    def read(self) -> set[Any]:
        """The fields that the plot read, other than through the moving part's own argument."""
        return set() if self._fields is None else self._fields.read

    def differences(self, encoded: bytes) -> list[str]:
        """Why this take may not serve for another result: what it read that differs there."""
        if self._fields is None:
            return [] if encoded == self._encoded else ["the result"]
        other = msgpack.decode(encoded)
        if not isinstance(other, dict) or list(other) != list(self._fields):
            return ["the result"]
        return sorted(
            str(name)
            for name in self.read
            if msgpack.encode(other[name]) != msgpack.encode(self._fields.get(name))
        )

    def replay(self, encoded: bytes) -> list[Chunk] | None:
        """The drawing for another result, or None if more than the moving part may differ."""
        for ax in self.sheet.axes:
            if ax.legend_ not in self.still:
                ax.legend_ = None
        # Each call finds the artists that it found at first, and the others keep their order.
        done: dict[int, int] = {}
        for call in self._calls:
            for held, before, after in call.lists:
                held[len(held) if id(held) in done else 0 :] = before[done.get(id(held), 0) :]
                done[id(held)] = len(after)
            for cycle, index in call.cycles:
                cycle._idx = index
            call.rewind_generators()
            with current_figure(self.sheet):
                call.part(values.decode(encoded) if call.argument is self else call.argument)
        for key, (held, final) in self._lists.items():
            held += final[done.get(key, len(final)) :]
        chunks = self.sheet.record(self.still)
        unchanged = all(chunks.get(a) is c or chunks.get(a) == c for a, c in self.still.items())
        if unchanged and (self._limits(), self._shown_outside(chunks)) == (
            self.limits,
            self._shown,
        ):
            return list(chunks.values())
        return None

    def run_part(self, part: Part, follows: bool, argument: Any) -> None:
        part(values.decode(self._encoded) if follows else argument)

    def _arrange(self, sheet: Sheet) -> None:
        sheet.lay_out()
        # A legend's best place would otherwise follow the moving marks.
        for legend, place in zip(self._legends, self._legend_places, strict=False):
            legend._legend_box.set_offset(place)

    def _watch(self, part: Part, argument: Any) -> None:
        lists = [(held, held.copy()) for held in _lists(self.sheet)]
        makers: list[Any] = [
            vars(ax)[name]
            for ax in self.sheet.axes
            for name in ("_get_lines", "_get_patches_for_fill")
        ]
        cycles = [(maker._prop_cycle, maker._prop_cycle._idx) for maker in makers]
        before = set(leaves(self.sheet))
        follows = argument is self._result
        rewind = determinism.checkpoint()
        self.run_part(part, follows, argument)
        self._moving |= set(leaves(self.sheet)) - before
        states = [(held, earlier, held.copy()) for held, earlier in lists]
        self._calls.append(_Call(part, self if follows else argument, states, cycles, rewind))

    def _limits(self) -> list[tuple[float, ...]]:
        return [(*ax.get_xlim(), *ax.get_ylim()) for ax in self.sheet.axes]

    def _shown_outside(self, chunks: dict[Artist, Chunk]) -> list[Any]:
        """What a legend or a colour bar that is drawn once may show of the moving artists."""
        moving = [(artist, chunk) for artist, chunk in chunks.items() if artist not in self.still]
        shown: list[Any] = []
        if self._legends:
            shown += [
                (artist.get_label(), chunk and chunk[0].paint)
                for artist, chunk in moving
                if not str(artist.get_label() or "_").startswith("_")
            ]
            labels = (str(c.get_label()) for ax in self.sheet.axes for c in ax.containers)
            shown += [label for label in labels if not label.startswith("_")]
        if any(hasattr(ax, "_colorbar") for ax in self.sheet.axes):
            shown += [a.get_clim() for a, _ in moving if isinstance(a, ColorizingArtist)]
        return shown


def _lists(parent: Any) -> Iterator[list[Any]]:
    """The lists in which figures and axes keep what is added to them."""
    if isinstance(parent, Axes):
        yield from (vars(parent)["_children"], parent.containers)
    else:
        yield from (parent.artists, parent.lines, parent.patches, parent.texts, parent.legends)
    for child in parent.get_children():
        if isinstance(child, Axes | FigureBase):
            yield from _lists(child)


def _place(legend: Any, sheet: Sheet) -> Any:
    box = legend._legend_box
    return box.get_offset(box.get_bbox(sheet.recorder), sheet.recorder)
