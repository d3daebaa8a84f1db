"""One run of a plot, whose moving part can then be drawn again for other results."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colorizer import ColorizingArtist
from matplotlib.figure import FigureBase
from matplotlib.legend import Legend
from msgspec import msgpack

from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.chunks import leaf_artists
from polycop.engines.matplotlib.display_list import Chunk
from polycop.engines.matplotlib.figure import RecordingFigure
from polycop.engines.matplotlib.narrow import refit
from polycop.engines.matplotlib.phone_layout import PhoneLayout
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.pyplot import current_figure
from polycop.results import values
from polycop.workers.job import determinism

MovingPart = Callable[[Any], None]


class _TrackedFields(dict[Any, Any]):
    """A result's fields. `read` holds the names of those that were read."""

    def __init__(self, fields: dict[Any, Any]) -> None:
        super().__init__(fields)
        self.read: set[Any] = set()

    def __getitem__(self, name: Any) -> Any:
        self.read.add(name)
        return super().__getitem__(name)


class _MovingCall(NamedTuple):
    """One call of a moving part, with the state to restore before it is repeated."""

    part: MovingPart
    #: Whether it takes the result at the sliders' position. If not, it takes `argument`.
    follows: bool
    argument: Any
    #: Each list of artists, with its contents before and after the call.
    lists: list[tuple[list[Any], list[Any], list[Any]]]
    #: These rewind the colour cycles and the random generators.
    rewinds: list[Callable[[], None]]


class PlotRun:
    """One call of a plot function for one result, split into static and moving artists.

    Stored sliders `replay` its moving part for other results, which is far quicker than a new run.
    Live sliders subclass it to pass symbols to that part.
    """

    def __init__(
        self,
        plot: PlotFunction,
        encoded: bytes,
        like: "PlotRun | None" = None,
        is_narrow: bool = False,
    ) -> None:
        """`like` is an earlier run, whose layout this one follows. `is_narrow` is for phones."""
        self.is_narrow: bool = like.is_narrow if like else is_narrow
        self._is_stacked: bool = like is not None and like._is_stacked
        self.fig = RecordingFigure(plot.request, plot.inches)
        self.fig.on_moving = self._record_call
        self._encoded = encoded
        fields = msgpack.decode(encoded)
        self._fields = _TrackedFields(fields) if isinstance(fields, dict) else None
        self._result = (
            values.decode(encoded) if self._fields is None else values.Record(self._fields)
        )
        self._calls: list[_MovingCall] = []
        self._moving: set[Artist] = set()
        plot(self.fig, self._result)

        self._legends: list[Any] = [
            a for a in leaf_artists(self.fig) if isinstance(a, Legend) and a not in self._moving
        ]
        self._legend_places: list[Any] = like._legend_places if like and self._calls else []
        for artist in self._moving:
            artist.set_in_layout(isinstance(artist, Legend))
        if is_narrow:
            self.chunks, self._is_stacked = refit(self.fig, self.fig.finish(), self._moving)
        else:
            self.chunks = self.fig.finish(self._arrange)
        self._legend_places = [
            compat.legend_offset(legend, self.fig.renderer) for legend in self._legends
        ]
        self.static = {
            a: c for a, c in self.chunks.items() if self._calls and a not in self._moving
        }
        self.limits = self._limits()
        self._first_state = self._legend_and_colorbar_state(self.chunks)
        self._artist_lists = {
            id(artists): (artists, artists.copy()) for artists in _artist_lists(self.fig)
        }
        for ax in self.fig.axes:
            compat.freeze_title_position(ax)

    @property
    def has_moving_part(self) -> bool:
        return bool(self._calls)

    @property
    def read(self) -> set[Any]:
        """The fields that the plot read, other than through the moving part's own argument."""
        return set() if self._fields is None else self._fields.read

    def changed_fields(self, encoded: bytes) -> list[str]:
        """The fields that the static part read and that have other values in this result."""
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
        """The chunks for another result, or None if more than the moving part may differ."""
        for ax in self.fig.axes:
            if ax.legend_ not in self.static:
                ax.legend_ = None
        # Rebuild each list of artists in its first order, with new artists for the moving ones.
        done: dict[int, int] = {}
        for call in self._calls:
            for artists, before, after in call.lists:
                if id(artists) not in done:
                    artists.clear()
                artists += before[done.get(id(artists), 0) :]
                done[id(artists)] = len(after)
            for rewind in call.rewinds:
                rewind()
            with current_figure(self.fig):
                call.part(values.decode(encoded) if call.follows else call.argument)
        for key, (artists, final) in self._artist_lists.items():
            artists += final[done.get(key, len(final)) :]
        chunks = self.fig.record(self.static)
        unchanged = all(chunks.get(a) is c or chunks.get(a) == c for a, c in self.static.items())
        if unchanged and (self._limits(), self._legend_and_colorbar_state(chunks)) == (
            self.limits,
            self._first_state,
        ):
            return list(chunks.values())
        return None

    def run_part(self, part: MovingPart, follows: bool, argument: Any) -> None:
        part(values.decode(self._encoded) if follows else argument)

    def _arrange(self, fig: RecordingFigure) -> None:
        if self.is_narrow:
            layout = PhoneLayout(fig, self._moving)
            (layout.stacked if self._is_stacked else layout.in_place)(fig)
        else:
            fig.lay_out()
        # A legend's best place would otherwise follow the moving marks.
        for legend, place in zip(self._legends, self._legend_places, strict=False):
            compat.set_legend_offset(legend, place)

    def _record_call(self, part: MovingPart, argument: Any) -> None:
        lists = [(artists, artists.copy()) for artists in _artist_lists(self.fig)]
        rewinds = [*map(compat.save_colour_cycles, self.fig.axes), determinism.checkpoint()]
        before = set(leaf_artists(self.fig))
        follows = argument is self._result
        self.run_part(part, follows, argument)
        self._moving |= set(leaf_artists(self.fig)) - before
        states = [(artists, earlier, artists.copy()) for artists, earlier in lists]
        self._calls.append(_MovingCall(part, follows, argument, states, rewinds))

    def _limits(self) -> list[tuple[float, ...]]:
        return [(*ax.get_xlim(), *ax.get_ylim()) for ax in self.fig.axes]

    def _legend_and_colorbar_state(self, chunks: dict[Artist, Chunk]) -> list[Any]:
        """What a legend or a colour bar that is drawn once may show of the moving artists."""
        moving = [(artist, chunk) for artist, chunk in chunks.items() if artist not in self.static]
        shown: list[Any] = []
        if self._legends:
            shown += [
                (artist.get_label(), chunk and chunk[0].paint)
                for artist, chunk in moving
                if not str(artist.get_label() or "_").startswith("_")
            ]
            labels = (str(c.get_label()) for ax in self.fig.axes for c in ax.containers)
            shown += [label for label in labels if not label.startswith("_")]
        if any(compat.is_colorbar(ax) for ax in self.fig.axes):
            shown += [a.get_clim() for a, _ in moving if isinstance(a, ColorizingArtist)]
        return shown


def _artist_lists(parent: Any) -> Iterator[list[Any]]:
    """The lists in which figures and axes keep what is added to them."""
    if isinstance(parent, Axes):
        yield from (compat.added_artists(parent), parent.containers)
    else:
        yield from (parent.artists, parent.lines, parent.patches, parent.texts, parent.legends)
    for child in parent.get_children():
        if isinstance(child, Axes | FigureBase):
            yield from _artist_lists(child)
