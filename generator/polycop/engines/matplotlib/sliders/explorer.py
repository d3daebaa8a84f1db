"""A figure with sliders, for the page and for paper."""

import zlib

from msgspec import json

from polycop.document.art import Control, Drawing, Exploration, Explorer, Narrow
from polycop.engines.matplotlib.display_list import Box
from polycop.engines.matplotlib.figure import picture
from polycop.engines.matplotlib.narrow import for_phones, narrow_picture
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.controls import Controls, plain
from polycop.engines.matplotlib.sliders.live import live
from polycop.engines.matplotlib.sliders.panels import panels
from polycop.engines.matplotlib.sliders.plot_run import PlotRun
from polycop.engines.matplotlib.sliders.stored import MAX_BYTES, stored, too_heavy
from polycop.results import values


def explore(plot: PlotFunction, exploration: Exploration) -> Drawing:
    controls = Controls(plot, exploration)
    start = exploration.start
    texts = [[controls.value(s, value) for value in s.values] for s in exploration.sliders]
    sliders = tuple(
        Control(plain(controls.label(slider.parameter)), shown[slider.start])
        for slider, shown in zip(exploration.sliders, texts, strict=True)
    )
    first = controls.readouts(values.decode(plot.request.call.results[0]), start)
    readouts = tuple(
        Control(plain(controls.label(name)), value)
        for name, value in zip(exploration.readouts, first, strict=True)
    )

    def draw(is_narrow: bool) -> tuple[PlotRun, Box, str]:
        run, box, drawn = (live if exploration.live else stored)(plot, controls, is_narrow)
        data = json.encode({"sliders": texts, **drawn})
        if len(zlib.compress(data)) > MAX_BYTES:
            raise too_heavy()
        return run, box, data.decode()

    def redraw() -> Narrow:
        run, box, data = draw(is_narrow=True)
        return narrow_picture(run.chunks, box, data)

    run, box, data = draw(is_narrow=False)
    return Drawing(
        picture(run.chunks.values(), box),
        Explorer(panels(plot, controls, run.fig), data, sliders, readouts),
        for_phones(run.fig, redraw) if plot.request.narrow else None,
    )
