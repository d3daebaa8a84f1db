"""The printed positions of a figure with sliders, as one picture at full font size."""

from typing import Any

from matplotlib.figure import SubFigure
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text

from polycop.document.art import Picture, Scalar, Slider
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.chunks import leaf_artists
from polycop.engines.matplotlib.figure import RecordingFigure, picture
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.controls import Controls
from polycop.engines.matplotlib.text_fit import thin_ticks, wrapped
from polycop.plotting import WIDTH
from polycop.results import values

#: Inches: a line of text, what ticks and a label take beside axes, and the tallest row of a stack.
LINE, MARGIN, ROW = 0.147, 0.5, 1.9
TITLE_SIZE = 9
_SIZING = ("tight_layout", "subplots_adjust", "set_size_inches", "set_figheight", "set_figwidth")


def panels(plot: PlotFunction, controls: Controls, model: RecordingFigure) -> Picture:
    """`model` is the plot as drawn alone."""
    count = len(plot.request.printed)
    cells = [spec for ax in model.axes if (spec := ax.get_subplotspec())]
    stacked = len({cell.colspan.start for cell in cells}) > 1
    fig = RecordingFigure(plot.request, (WIDTH, _height(model, count, stacked)))
    subfigures = list(fig.subfigures(*((count, 1) if stacked else (1, count)), squeeze=False).flat)
    with compat.recording_legends() as entries:
        for subfigure, result in zip(subfigures, plot.request.printed, strict=True):
            # The panels have a size and a layout of their own.
            vars(subfigure).update(dict.fromkeys(_SIZING, lambda *_, **__: None))
            plot(subfigure, values.decode(result))
    room = (WIDTH - MARGIN) * 72 / count - 6
    lines = _add_titles(fig, controls, plot, room, stacked)
    legend = _share_legend(fig, subfigures, entries)
    height = fig.get_figheight()
    if not stacked:
        _share_labels(subfigures, room, (height - MARGIN / 2) * 72)
    fig.set_figheight(height + lines * LINE + legend / 72 + 0.1)
    chunks = fig.finish(None if stacked else _lay_out_evenly).values()
    return picture(chunks, fig.box(chunks))


def _height(model: RecordingFigure, count: int, stacked: bool) -> float:
    height = model.get_figheight()
    if stacked:
        return count * min(height, ROW)
    if len(model.axes) == 1 and model.axes[0].get_aspect() != "auto":
        box = model.axes[0].bbox
        return min(height, ((WIDTH - MARGIN) / count - 0.15) * box.height / box.width + MARGIN)
    return min(height, 2.1 if count > 2 else 2.4) if len(model.axes) == 1 else height


def _add_titles(
    fig: RecordingFigure, controls: Controls, plot: PlotFunction, room: float, stacked: bool
) -> int:
    """Title each panel with its position and, lighter, its read-outs. Count the lines taken."""
    exploration, style = controls.exploration, plot.request.typography
    printed = exploration.printed
    font: dict[str, Any] = {"fontsize": TITLE_SIZE, "linespacing": 1.25}

    def statement(name: str, value: str) -> str:
        label = controls.label(name)
        sign = "\u00a0=" if label.endswith("$") else style.space_before.get(":", "") + ":"
        return f"{label}{sign}\u00a0{plot.labels.text(value)}"

    def slider_statements(sliders: list[Slider], position: dict[str, Scalar]) -> list[str]:
        return [statement(s.parameter, controls.value(s, position[s.parameter])) for s in sliders]

    def block(statements: list[str], weight: str, wide: bool = stacked) -> str:
        probe = Text(fontsize=TITLE_SIZE, fontweight=weight, figure=fig)
        text = ("\u2003" if wide else "\n").join(statements)
        return wrapped(probe, text, WIDTH * 72 - 10 if wide else room)

    varying = [s for s in exploration.sliders if len({at[s.parameter] for at in printed}) > 1]
    fixed = [slider for slider in exploration.sliders if slider not in varying]
    if common := block(slider_statements(fixed, printed[0]), "normal", wide=True):
        fig.suptitle(common, fontweight="normal", **font)
    positions = [block(slider_statements(varying, position), "bold") for position in printed]
    readout_texts = [
        block(list(map(statement, exploration.readouts, readouts)), "normal")
        for readouts in map(controls.readouts, map(values.decode, plot.request.printed), printed)
    ]
    above, below = (
        max(len(text.splitlines()) for text in texts) for texts in (positions, readout_texts)
    )
    for subfigure, position_text, readout_text in zip(
        fig.subfigs, positions, readout_texts, strict=True
    ):
        # The title keeps the room for both, the same in every panel.
        lines = [" "] * above + readout_text.splitlines()
        lines += [" "] * (above + below - len(lines))
        title = subfigure.suptitle("\n".join(lines), fontweight="normal", **font)
        subfigure.add_artist(
            Annotation(
                position_text,
                (0.5, 1),
                xycoords=title,
                ha="center",
                va="top",
                weight="bold",
                **font,
            )
        )
    return len(common.splitlines()) + (above + below) * (len(printed) if stacked else 1)


def _share_legend(
    fig: RecordingFigure, subfigures: list[SubFigure], entries: compat.LegendArguments
) -> float:
    """Put one legend under the panels if theirs are alike, and give its height in points."""
    own = [
        [artist for artist in leaf_artists(subfigure) if isinstance(artist, Legend)]
        for subfigure in subfigures
    ]
    labels = [[label for legend in found for label in entries[legend][1]] for found in own]
    if not labels[0] or any(others != labels[0] for others in labels):
        return 0
    handles = [handle for legend in own[0] for handle in entries[legend][0]]
    shared = dict(zip(labels[0], handles, strict=False))
    options = entries[own[0][0]][2]
    kept = {key: options[key] for key in ("title", "handler_map", "markerscale") if key in options}
    for found in own:
        for legend in found:
            legend.set_visible(False)
            legend.remove()
    for rows in range(1, len(shared) + 1):
        columns = -(-len(shared) // rows)
        legend = fig.legend(
            list(shared.values()), list(shared), loc="outside lower center", ncols=columns, **kept
        )
        box = legend.get_window_extent(fig.renderer)
        if box.width <= fig.bbox.width or columns == 1:
            break
        legend.remove()
    return box.height


def _share_labels(subfigures: list[SubFigure], width: float, height: float) -> None:
    """Write a vertical scale once if it is the same in every panel, and fit the labels."""
    for matching in zip(*(subfigure.axes for subfigure in subfigures), strict=False):
        if len({(ax.get_ylim(), ax.get_ylabel()) for ax in matching}) == 1 and _has_left_scale(
            matching[0]
        ):
            for ax in matching[1:]:
                ax.set_ylabel("")
                ax.tick_params(axis="y", which="both", labelleft=False)
        for ax in matching:
            for text, room in (
                (ax.xaxis.label, width),
                (ax.yaxis.label, height),
                (ax.title, width),
            ):
                probe = Text(fontproperties=text.get_fontproperties(), figure=subfigures[0])
                text.set_text(wrapped(probe, text.get_text(), room))


def _has_left_scale(ax: Any) -> bool:
    return ax.yaxis.get_label_position() == "left" and not compat.is_colorbar(ax)


def _lay_out_evenly(fig: RecordingFigure) -> None:
    """Give the axes one size, although only the first panel has a vertical scale."""
    fig.lay_out()
    subfigures: list[Any] = fig.subfigs
    if not all(subfigure.axes for subfigure in subfigures):
        return
    inner = [
        subfigure.axes[0].get_position(original=True).width * subfigure.bbox.width
        for subfigure in subfigures
    ]
    even = sum(inner) / len(subfigures)
    widths = [
        subfigure.bbox.width - own + even for subfigure, own in zip(subfigures, inner, strict=True)
    ]
    compat.grid_of(subfigures[0]).set_width_ratios(widths)
    fig.lay_out()
    for matching in zip(*(subfigure.axes for subfigure in subfigures), strict=False):
        boxes = [ax.get_position(original=True) for ax in matching]
        bottom, top = max(box.y0 for box in boxes), min(box.y1 for box in boxes)
        width = min(
            box.width * subfigure.bbox.width
            for box, subfigure in zip(boxes, subfigures, strict=True)
        )
        for ax, box, subfigure in zip(matching, boxes, subfigures, strict=True):
            ax.set_position((box.x0, bottom, width / subfigure.bbox.width, top - bottom))
            ax.apply_aspect()
    for subfigure in subfigures:
        box = subfigure.axes[0].bbox
        compat.title_of(subfigure).set_x(
            ((box.x0 + box.x1) / 2 - subfigure.bbox.x0) / subfigure.bbox.width
        )
        for ax in subfigure.axes:
            thin_ticks(ax, fig)
