"""A figure with sliders, for the page and for paper."""

import zlib

from msgspec import json

from polycop.document.art import Control, Drawing, Exploration, Explorer
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.controls import Controls, plain
from polycop.engines.matplotlib.sliders.live import live
from polycop.engines.matplotlib.sliders.panels import panels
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
    fig, picture, drawn = (live if exploration.live else stored)(plot, controls)
    data = json.encode({"sliders": texts, **drawn})
    if len(zlib.compress(data)) > MAX_BYTES:
        raise too_heavy()
    return Drawing(picture, Explorer(panels(plot, controls, fig), data.decode(), sliders, readouts))
