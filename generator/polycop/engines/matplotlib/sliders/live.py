"""Sliders whose positions the browser computes."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from msgspec import to_builtins

from polycop.diagnostics import mistake
from polycop.engines.matplotlib.compat import patched
from polycop.engines.matplotlib.display_list import UNIT, Box, Item, Markers, Shape
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.controls import Controls
from polycop.engines.matplotlib.sliders.plot_run import MovingPart, PlotRun
from polycop.engines.matplotlib.sliders.symbols import Graph, Symbol, refuse
from polycop.engines.matplotlib.sliders.tracing import Traced, moving_names, trace
from polycop.engines.matplotlib.svg import SvgWriter


def live(
    plot: PlotFunction, controls: Controls, is_narrow: bool
) -> tuple[PlotRun, Box, dict[str, Any]]:
    """The run at the first position, its box, and the formulas for all positions."""
    graph, fields = trace(controls, plot.request.call.results[0])
    run = _LiveRun(plot, graph, fields, is_narrow)
    if read := moving_names(fields, run.read):
        message = f"the live plot '{plot.name}' reads {', '.join(read)} outside `moving`"
        raise mistake(message, hint="read what moves inside `moving`, from its own argument")
    box = run.fig.box(run.chunks.values())

    marks = {artist: _mark(artist, nodes, plot) for artist, nodes in run.bound.items()}
    writer = SvgWriter()
    pieces: list[Any] = []
    for artist, chunk in run.fig.record(run.chunks).items():
        if artist in marks:
            pieces += [{**marks[artist], **_template(item, writer)} for item in chunk]
        elif chunk:
            pieces.append(writer.fragment(chunk))
    readouts = [
        {"node": graph.symbol(fields[name]).node, "pattern": pattern}
        for name, pattern in controls.exploration.readouts.items()
    ]
    # The other fields may be for a solution alone.
    uses: list[tuple[dict[str, Any], str]] = [
        (user, key)
        for user in (*pieces, *readouts)
        if isinstance(user, dict)
        for key in ("x", "y", "base", "where", "node")
        if key in user
    ]
    nodes, renumbered = graph.needed_for([user[key] for user, key in uses])
    for user, key in uses:
        user[key] = renumbered[user[key]]
    style = to_builtins(plot.request.typography)
    formulas = {
        "nodes": nodes,
        "values": [slider.values for slider in controls.exploration.sliders],
        "readouts": readouts,
        "style": {key: style[key] for key in ("decimal", "thousands", "group_from", "percent")},
    }
    return run, box, {"svg": writer.document(box, ""), "pieces": pieces, "live": formulas}


class _LiveRun(PlotRun):
    """A run whose moving part gets symbols. `bound` has the graph nodes that each artist draws."""

    def __init__(self, plot: PlotFunction, graph: Graph, traced: Traced, is_narrow: bool) -> None:
        self.bound: dict[Artist, dict[str, Any]] = {}
        self._graph = graph
        self._traced = traced
        super().__init__(plot, plot.request.call.results[0], is_narrow=is_narrow)

    def run_part(self, part: MovingPart, follows: bool, argument: Any) -> None:
        with ExitStack() as stack:
            for ax in self.fig.axes:
                methods = {name: partial(self._bind, getattr(ax, name)) for name in _COORDINATES}
                stack.enter_context(patched(ax, **methods))
            part(self._traced if follows else argument)

    def _bind(self, method: Any, *arguments: Any, **options: Any) -> Any:
        symbols = [value for value in (*arguments, *options.values()) if isinstance(value, Symbol)]
        if not symbols:
            return method(*arguments, **options)
        name = method.__name__
        unsupported = {"transform", "step", "drawstyle", "ds", "hatch", "markevery", "interpolate"}
        if used := sorted(unsupported & set(options)):
            refuse(f"'{used[0]}' in ax.{name}")
        coordinates = _COORDINATES[name](*arguments, **options)
        if sum(isinstance(value, Symbol) for value in coordinates.values()) < len(symbols):
            refuse(f"ax.{name} with a style that moves, or with several curves")
        drawn = method(
            *map(_start_value, arguments), **{key: _start_value(v) for key, v in options.items()}
        )
        artist = drawn[0] if name == "plot" else drawn
        self.bound[artist] = {key: self._graph.symbol(v).node for key, v in coordinates.items()}
        return drawn


def _curve(x: Any, y: Any = None, *_: Any, **__: Any) -> dict[str, Any]:
    if y is None or isinstance(y, str):
        x, y = np.arange(np.size(_start_value(x))), x
    return {"x": x, "y": y}


def _band(x: Any, y1: Any, y2: Any = 0, where: Any = None, **_: Any) -> dict[str, Any]:
    return {"x": x, "y": y1, "base": y2, "where": 1 if where is None else where}


#: For each method of the axes, its arguments as coordinates of points.
_COORDINATES: dict[str, Callable[..., dict[str, Any]]] = {
    "plot": _curve,
    "fill_between": _band,
    "axvline": lambda x=0, ymin=0, ymax=1, **_: {"x": x, "y": np.linspace(ymin, ymax, 2)},
    "axhline": lambda y=0, xmin=0, xmax=1, **_: {"y": y, "x": np.linspace(xmin, xmax, 2)},
}


def _start_value(value: Any) -> Any:
    return value.value[()] if isinstance(value, Symbol) else value


def _mark(artist: Any, nodes: dict[str, Any], plot: PlotFunction) -> dict[str, Any]:
    """An artist's nodes and scales. Its data become visible points, so that it gives an item."""
    ax: Axes = artist.axes
    transform = artist.get_transform()
    in_data = transform.contains_branch_separately(ax.transData)
    scales, ends = [], []
    for number, axis in enumerate((ax.xaxis, ax.yaxis)):
        if in_data[number] and (ax.get_autoscalex_on(), ax.get_autoscaley_on())[number]:
            hint = "fix them for all positions: ax.set(xlim=(...), ylim=(...))"
            raise mistake(f"the axis limits of '{plot.name}' would follow the sliders", hint=hint)
        if axis.get_scale() not in ("linear", "log") or ax.name != "rectilinear":
            refuse("axes other than linear or logarithmic ones")
        log = in_data[number] and axis.get_scale() == "log"
        ends.append(tuple(axis.get_view_interval()) if in_data[number] else (0, 1))
        low, high = np.log(ends[-1]) if log else ends[-1]
        start, stop = ax.bbox.get_points()[:, number] * UNIT
        slope = float((stop - start) / (high - low))
        scales.append({"log": bool(log), "slope": slope, "origin": float(start - slope * low)})
    (left, right), (bottom, top) = ends
    if "base" in nodes:
        artist.set_verts([[(left, bottom), (right, bottom), (right, top)]])
    else:
        artist.set_data([left, right], [bottom, top])
    return {**nodes, "scales": scales}


def _template(item: Item, writer: SvgWriter) -> dict[str, str]:
    """The item's SVG, with "@" where the browser puts its path or its markers."""
    if not isinstance(item, Shape | Markers):
        refuse("rasterised marks in its moving part")
    marker = {"marker": writer.define(item.outline)} if isinstance(item, Markers) else {}
    return {"template": writer.fragment([item], lambda _: "@"), **marker}
