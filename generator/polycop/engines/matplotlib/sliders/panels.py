"""The printed positions of a figure with sliders, as one drawing at full font size."""

from typing import Any

from matplotlib.cbook import _setattr_cm as patched
from matplotlib.figure import SubFigure
from matplotlib.legend import Legend
from matplotlib.text import Annotation, Text

from polycop.document.art import Picture, Scalar, Slider
from polycop.engines.matplotlib.chunks import leaves
from polycop.engines.matplotlib.fitting import thin_ticks, wrapped
from polycop.engines.matplotlib.sheet import Plot, Sheet, picture
from polycop.engines.matplotlib.sliders.controls import Controls
from polycop.plotting import WIDTH
from polycop.results import values

#: Inches: a line of text, what ticks and a label take beside axes, and the tallest row of a stack.
LINE, MARGIN, ROW = 0.147, 0.5, 1.9
TITLE_SIZE = 9
_SIZING = ("tight_layout", "subplots_adjust", "set_size_inches", "set_figheight", "set_figwidth")


def panels(plot: Plot, controls: Controls, model: Sheet) -> Picture:
    """`model` is the plot as drawn alone."""
    count = len(plot.request.printed)
    cells = [spec for ax in model.axes if (spec := ax.get_subplotspec())]
    stacked = len({cell.colspan.start for cell in cells}) > 1
    sheet = Sheet(plot.request, (WIDTH, _height(model, count, stacked)))
    parts = list(sheet.subfigures(*((count, 1) if stacked else (1, count)), squeeze=False).flat)
    entries: dict[Legend, tuple[Any, Any, Any]] = {}
    make_legend = Legend.__init__

    def noting(legend: Legend, parent: Any, handles: Any, labels: Any, **options: Any) -> None:
        entries[legend] = (list(handles), list(labels), options)
        make_legend(legend, parent, handles, labels, **options)

    with patched(Legend, __init__=noting):
        for part, result in zip(parts, plot.request.printed, strict=True):
            # The panels have a size and a layout of their own.
            vars(part).update(dict.fromkeys(_SIZING, lambda *_, **__: None))
            plot(part, values.decode(result))
    room = (WIDTH - MARGIN) * 72 / count - 6
    lines = _add_titles(sheet, controls, plot, room, stacked)
    legend = _share_legend(sheet, parts, entries)
    height = sheet.get_figheight()
    if not stacked:
        _share_labels(parts, room, (height - MARGIN / 2) * 72)
    sheet.set_figheight(height + lines * LINE + legend / 72 + 0.1)
    chunks = sheet.finish(None if stacked else _lay_out_evenly).values()
    return picture(chunks, sheet.box(chunks))


def _height(model: Sheet, count: int, stacked: bool) -> float:
    height = model.get_figheight()
    if stacked:
        return count * min(height, ROW)
    if len(model.axes) == 1 and model.axes[0].get_aspect() != "auto":
        box = model.axes[0].bbox
        return min(height, ((WIDTH - MARGIN) / count - 0.15) * box.height / box.width + MARGIN)
    return min(height, 2.1 if count > 2 else 2.4) if len(model.axes) == 1 else height


def _add_titles(sheet: Sheet, controls: Controls, plot: Plot, room: float, stacked: bool) -> int:
    """Title each panel with its position and, lighter, its read-outs. Count the lines taken."""
    exploration, style = controls.exploration, plot.request.typography
    printed = exploration.printed
    font: dict[str, Any] = {"fontsize": TITLE_SIZE, "linespacing": 1.25}

    def statement(name: str, value: str) -> str:
        label = controls.label(name)
        sign = "\u00a0=" if label.endswith("$") else style.space_before.get(":", "") + ":"
        return f"{label}{sign}\u00a0{plot.labels.text(value)}"

    def settings(sliders: list[Slider], position: dict[str, Scalar]) -> list[str]:
        return [statement(s.parameter, controls.value(s, position[s.parameter])) for s in sliders]

    def block(statements: list[str], weight: str, wide: bool = stacked) -> str:
        probe = Text(fontsize=TITLE_SIZE, fontweight=weight, figure=sheet)
        text = ("\u2003" if wide else "\n").join(statements)
        return wrapped(probe, text, WIDTH * 72 - 10 if wide else room)

    varying = [s for s in exploration.sliders if len({at[s.parameter] for at in printed}) > 1]
    held = [slider for slider in exploration.sliders if slider not in varying]
    if common := block(settings(held, printed[0]), "normal", wide=True):
        sheet.suptitle(common, fontweight="normal", **font)
    heads = [block(settings(varying, position), "bold") for position in printed]
    tails = [
        block(list(map(statement, exploration.readouts, readouts)), "normal")
        for readouts in map(controls.readouts, map(values.decode, plot.request.printed), printed)
    ]
    above, below = (max(len(text.splitlines()) for text in texts) for texts in (heads, tails))
    for part, head, tail in zip(sheet.subfigs, heads, tails, strict=True):
        # The title keeps the room for both, the same in every panel.
        lines = [" "] * above + tail.splitlines()
        lines += [" "] * (above + below - len(lines))
        title = part.suptitle("\n".join(lines), fontweight="normal", **font)
        part.add_artist(
            Annotation(head, (0.5, 1), xycoords=title, ha="center", va="top", weight="bold", **font)
        )
    return len(common.splitlines()) + (above + below) * (len(printed) if stacked else 1)


def _share_legend(sheet: Sheet, parts: list[SubFigure], entries: dict[Legend, Any]) -> float:
    """Put one legend under the panels if theirs are alike, and give its height in points."""
    own = [[artist for artist in leaves(part) if isinstance(artist, Legend)] for part in parts]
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
        legend = sheet.legend(
            list(shared.values()), list(shared), loc="outside lower center", ncols=columns, **kept
        )
        box = legend.get_window_extent(sheet.recorder)
        if box.width <= sheet.bbox.width or columns == 1:
            break
        legend.remove()
    return box.height


def _share_labels(parts: list[SubFigure], width: float, height: float) -> None:
    """Write a vertical scale once if it is the same in every panel, and fit the labels."""
    for twins in zip(*(part.axes for part in parts), strict=False):
        if len({(ax.get_ylim(), ax.get_ylabel()) for ax in twins}) == 1 and _plain(twins[0]):
            for ax in twins[1:]:
                ax.set_ylabel("")
                ax.tick_params(axis="y", which="both", labelleft=False)
        for ax in twins:
            for text, room in (
                (ax.xaxis.label, width),
                (ax.yaxis.label, height),
                (ax.title, width),
            ):
                probe = Text(fontproperties=text.get_fontproperties(), figure=parts[0])
                text.set_text(wrapped(probe, text.get_text(), room))


def _plain(ax: Any) -> bool:
    return ax.yaxis.get_label_position() == "left" and not hasattr(ax, "_colorbar")


def _lay_out_evenly(sheet: Sheet) -> None:
    """Give the axes one size, although only the first panel has a vertical scale."""
    sheet.lay_out()
    parts: list[Any] = sheet.subfigs
    if not all(part.axes for part in parts):
        return
    inner = [part.axes[0].get_position(original=True).width * part.bbox.width for part in parts]
    even = sum(inner) / len(parts)
    widths = [part.bbox.width - own + even for part, own in zip(parts, inner, strict=True)]
    parts[0]._subplotspec.get_gridspec().set_width_ratios(widths)
    sheet.lay_out()
    for twins in zip(*(part.axes for part in parts), strict=False):
        boxes = [ax.get_position(original=True) for ax in twins]
        bottom, top = max(box.y0 for box in boxes), min(box.y1 for box in boxes)
        width = min(box.width * part.bbox.width for box, part in zip(boxes, parts, strict=True))
        for ax, box, part in zip(twins, boxes, parts, strict=True):
            ax.set_position((box.x0, bottom, width / part.bbox.width, top - bottom))
            ax.apply_aspect()
    for part in parts:
        box = part.axes[0].bbox
        part._suptitle.set_x(((box.x0 + box.x1) / 2 - part.bbox.x0) / part.bbox.width)
        for ax in part.axes:
            thin_ticks(ax, sheet)
