"""Wrap text and thin out tick labels, for axes that are narrower than they were made."""

import re
from itertools import pairwise
from typing import Any

from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, ScalarFormatter

from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.figure import RecordingFigure

_WORD = re.compile(r"(?:(?<!\\)\$.+?(?<!\\)\$|[^ \n])+")


def thin_ticks(ax: Any, fig: RecordingFigure) -> list[Text]:
    """Keep every second number of the x axis, or every third, if they collide. Give the others."""
    labels = [tick.label1 for tick in compat.visible_ticks(ax.xaxis) if tick.label1.get_text()]
    if not isinstance(ax.xaxis.get_major_formatter(), ScalarFormatter | LogFormatter):
        return []
    boxes = [label.get_window_extent(fig.renderer).padded(1.5) for label in labels]
    step = 1
    while any(left.overlaps(right) for left, right in pairwise(boxes[::step])):
        step += 1
    hidden = [label for number, label in enumerate(labels) if number % step]
    for label in hidden:
        label.set_visible(False)
    return hidden


def wrapped(probe: Text, text: str, room: float) -> str:
    """Break `text` at spaces, outside maths, to fit `room` points in the font of `probe`."""
    lines: list[str] = []
    for paragraph in text.splitlines():
        lines.append("")
        for word in _WORD.findall(paragraph):
            probe.set_text(f"{lines[-1]} {word}".lstrip(" "))
            if lines[-1] and probe.get_window_extent().width > room:
                lines.append(word)
            else:
                lines[-1] = probe.get_text()
    return "\n".join(lines)
