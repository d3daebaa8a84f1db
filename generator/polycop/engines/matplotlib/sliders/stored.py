"""Sliders whose every position is drawn at build time."""

import zlib
from collections.abc import Iterator
from itertools import product, zip_longest
from typing import Any

from matplotlib.legend import Legend
from matplotlib.text import Text

from polycop.diagnostics import Mistake, mistake
from polycop.document.art import Picture, Scalar
from polycop.engines.matplotlib.chunks import is_background
from polycop.engines.matplotlib.display import Chunk
from polycop.engines.matplotlib.sheet import Plot, Sheet, picture
from polycop.engines.matplotlib.sliders.controls import Controls, described
from polycop.engines.matplotlib.sliders.take import Take
from polycop.engines.matplotlib.svg import SvgWriter
from polycop.results import values

#: The most that a figure's data may weigh, compressed.
MAX_BYTES = 300_000


def stored(plot: Plot, controls: Controls) -> tuple[Sheet, Picture, dict[str, Any]]:
    """The figure at its first position, and the data for all of them."""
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

    first = Take(plot, results[start])
    box = first.sheet.box(first.chunks.values())
    writer, packer, weight = SvgWriter(), zlib.compressobj(), 0
    pieces: dict[Chunk, tuple[int, str]] = {}
    frames: dict[int, list[int]] = {}
    for index, chunks in _drawings(plot, first, start, positions):
        frames[index] = []
        for chunk in filter(None, chunks):
            if (piece := pieces.get(chunk)) is None:
                piece = pieces[chunk] = len(pieces), writer.fragment(chunk)
                weight += len(packer.compress(piece[1].encode()))
                box = first.sheet.box([chunk], box)
            frames[index].append(piece[0])
        if weight > MAX_BYTES:
            raise too_heavy()
    data = {
        "svg": writer.document(box, ""),
        "pieces": [fragment for _, fragment in pieces.values()],
        "frames": [frames[index] for index in range(len(results))],
        "readouts": readouts,
    }
    return first.sheet, picture(first.chunks.values(), box), data


def too_heavy() -> Mistake:
    hint = "use fewer positions or fewer points, and keep in `moving` only what moves"
    return mistake(f"the sliders' data weigh over {MAX_BYTES // 1000} kB, compressed", hint=hint)


def _drawings(
    plot: Plot, first: Take, start: int, positions: list[dict[str, Scalar]]
) -> Iterator[tuple[int, list[Chunk]]]:
    """Every position's drawing. The whole plot runs again wherever replaying might not do."""
    results = plot.request.positions
    # The ends run in full, in case the moving part reaches the rest by a road that is not watched.
    ends = {0, len(results) - 1}
    waiting = [start, *(index for index in range(len(results)) if index != start)]
    while waiting:
        index, *others = waiting
        take = first if index == start else Take(plot, results[index], like=first)
        _check_background(plot, first, take, positions[index], results[index])
        drawn = list(take.chunks.values())
        yield index, drawn
        alike = [i for i in others if i not in ends and not take.differences(results[i])]
        done = set()
        if not take.moves or (alike and take.replay(results[index]) == drawn):
            for other in alike:
                if again := take.replay(results[other]) if take.moves else drawn:
                    done.add(other)
                    yield other, again
        waiting = [other for other in others if other not in done]


def _check_background(
    plot: Plot, first: Take, take: Take, position: dict[str, Scalar], result: bytes
) -> None:
    if not first.moves and not take.moves:
        return
    where = f"at {described(position)}"
    if take.limits != first.limits:
        hint = "fix them for all positions: ax.set(xlim=(...), ylim=(...))"
        raise mistake(f"the axis limits of '{plot.name}' change {where}", hint=hint)
    pairs = zip_longest(first.still.items(), take.still.items(), fillvalue=(None, None))
    changed = [artist for (artist, chunk), (_, other) in pairs if chunk != other]
    # A white face is painted only at the positions where something lies under it.
    changed = [artist for artist in changed if artist is None or not is_background(artist)]
    if not changed:
        return
    if fields := first.differences(result):
        hint = f"read {', '.join(fields)} only inside `moving`, from its own argument"
    elif any(isinstance(artist, Legend) for artist in changed):
        hint = "keep the legend's entries the same at all positions, or make it inside `moving`"
    elif any(isinstance(artist, Text) for artist in changed):
        hint = "a title is drawn once: show what changes with a read-out, or ax.text in `moving`"
    else:
        hint = "`moving` may add marks, but may not change the axes, a colour bar or other marks"
    raise mistake(f"the part of '{plot.name}' outside `moving` changes {where}", hint=hint)
