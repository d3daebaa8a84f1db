"""Fit text that was written for the full width into less."""

import re
from itertools import pairwise
from typing import Any

from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, ScalarFormatter

from polycop.engines.matplotlib.sheet import Sheet

_WORD = re.compile(r"(?:(?<!\\)\$.+?(?<!\\)\$|[^ \n])+")


def thin_ticks(ax: Any, sheet: Sheet) -> None:
    """Numbers chosen for the full width may collide in a panel."""
    labels = [tick.label1 for tick in ax.xaxis._update_ticks() if tick.label1.get_text()]
    if not isinstance(ax.xaxis.get_major_formatter(), ScalarFormatter | LogFormatter):
        return
    boxes = [label.get_window_extent(sheet.recorder).padded(1.5) for label in labels]
    step = 1
    while any(left.overlaps(right) for left, right in pairwise(boxes[::step])):
        step += 1
    for number, label in enumerate(labels):
        if number % step:
            label.set_visible(False)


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
