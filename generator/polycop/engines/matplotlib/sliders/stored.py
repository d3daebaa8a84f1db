"""Sliders whose every position is drawn at build time."""

import zlib
from collections.abc import Iterator
from itertools import product, zip_longest
from typing import Any

from matplotlib.legend import Legend
from matplotlib.text import Text

from polycop.diagnostics import Mistake, mistake
from polycop.document.art import Scalar
from polycop.engines.matplotlib.chunks import is_background
from polycop.engines.matplotlib.display_list import Box, Chunk
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.controls import Controls, described
from polycop.engines.matplotlib.sliders.plot_run import PlotRun
from polycop.engines.matplotlib.svg import SvgWriter
from polycop.results import values

#: The largest size of a figure's data, compressed.
MAX_BYTES = 300_000


def stored(
    plot: PlotFunction, controls: Controls, is_narrow: bool
) -> tuple[PlotRun, Box, dict[str, Any]]:
    """The run at the first position, the box that holds all positions, and their data."""
    sliders = controls.exploration.sliders
    names = [slider.parameter for slider in sliders]
    positions = [dict(zip(names, p, strict=True)) for p in product(*(s.values for s in sliders))]
    start = 0
    for slider in sliders:
        start = start * len(slider.values) + slider.start
    results = plot.request.positions
    readouts = [
        controls.readouts(values.decode(result), position)
        for result, position in zip(results, positions, strict=True)
    ]

    first = PlotRun(plot, results[start], is_narrow=is_narrow)
    box = first.fig.box(first.chunks.values())
    writer, compressor, weight = SvgWriter(), zlib.compressobj(), 0
    pieces: dict[Chunk, tuple[int, str]] = {}
    frames: dict[int, list[int]] = {}
    for index, chunks in _frames(plot, first, start, positions):
        frames[index] = []
        for chunk in filter(None, chunks):
            if (piece := pieces.get(chunk)) is None:
                piece = pieces[chunk] = len(pieces), writer.fragment(chunk)
                weight += len(compressor.compress(piece[1].encode()))
                box = first.fig.box([chunk], box)
            frames[index].append(piece[0])
        if weight > MAX_BYTES:
            raise too_heavy()
    data = {
        "svg": writer.document(box, ""),
        "pieces": [fragment for _, fragment in pieces.values()],
        "frames": [frames[index] for index in range(len(results))],
        "readouts": readouts,
    }
    return first, box, data


def too_heavy() -> Mistake:
    hint = "use fewer positions or fewer points, and keep in `moving` only what moves"
    return mistake(f"the sliders' data weigh over {MAX_BYTES // 1000} kB, compressed", hint=hint)


def _frames(
    plot: PlotFunction, first: PlotRun, start: int, positions: list[dict[str, Scalar]]
) -> Iterator[tuple[int, list[Chunk]]]:
    """Each position's chunks: from a replay where that is safe, and otherwise from a new run."""
    results = plot.request.positions
    # The first and last positions always get a whole run. It shows whether the moving part
    # changes the static one in a way that a replay would miss, such as through a global variable.
    # The wide figure has shown it by the time that the narrow one is drawn.
    ends = set() if first.is_narrow else {0, len(results) - 1}
    waiting = [start, *(index for index in range(len(results)) if index != start)]
    while waiting:
        index, *others = waiting
        run = first if index == start else PlotRun(plot, results[index], like=first)
        if not first.is_narrow:
            _check_static_part(plot, first, run, positions[index], results[index])
        drawn = list(run.chunks.values())
        yield index, drawn
        replayable = [i for i in others if i not in ends and not run.changed_fields(results[i])]
        done = set()
        if not run.has_moving_part or (replayable and run.replay(results[index]) == drawn):
            for other in replayable:
                if again := run.replay(results[other]) if run.has_moving_part else drawn:
                    done.add(other)
                    yield other, again
        waiting = [other for other in others if other not in done]


def _check_static_part(
    plot: PlotFunction, first: PlotRun, run: PlotRun, position: dict[str, Scalar], result: bytes
) -> None:
    if not first.has_moving_part and not run.has_moving_part:
        return
    where = f"at {described(position)}"
    if run.limits != first.limits:
        hint = "fix them for all positions: ax.set(xlim=(...), ylim=(...))"
        raise mistake(f"the axis limits of '{plot.name}' change {where}", hint=hint)
    pairs = zip_longest(first.static.items(), run.static.items(), fillvalue=(None, None))
    changed = [artist for (artist, chunk), (_, other) in pairs if chunk != other]
    # A white face is painted only at the positions where something lies under it.
    changed = [artist for artist in changed if artist is None or not is_background(artist)]
    if not changed:
        return
    if fields := first.changed_fields(result):
        hint = f"read {', '.join(fields)} only inside `moving`, from its own argument"
    elif any(isinstance(artist, Legend) for artist in changed):
        hint = "keep the legend's entries the same at all positions, or make it inside `moving`"
    elif any(isinstance(artist, Text) for artist in changed):
        hint = "a title is drawn once: show what changes with a read-out, or ax.text in `moving`"
    else:
        hint = "`moving` may add marks, but may not change the axes, a colour bar or other marks"
    raise mistake(f"the part of '{plot.name}' outside `moving` changes {where}", hint=hint)
