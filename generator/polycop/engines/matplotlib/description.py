"""Describe a figure by its titles, axes and legends, for readers who cannot see it."""

import re
from typing import Any

from matplotlib.figure import Figure

MAX_LENGTH = 400


def description(fig: Figure) -> str:
    """Such as "Prices. x: area; y: price. town, country". Empty if the figure has no words."""
    parts = [fig.get_suptitle(), _axes(fig.get_supxlabel(), fig.get_supylabel())]
    axes: list[Any] = fig.axes
    for ax in axes:
        parts += (ax.get_title(side) for side in ("left", "center", "right"))
        if ax.axison or ax.name == "3d":
            depth = ax.get_zlabel() if ax.name == "3d" else ""
            labels = (ax.get_xlabel(), ax.get_ylabel(), depth)
            parts.append("".join(labels) if ax.get_label() == "<colorbar>" else _axes(*labels))
    legends = filter(None, [*(ax.get_legend() for ax in axes), *fig.legends])
    parts += (", ".join(text.get_text() for text in one.get_texts()) for one in legends)
    words = (" ".join(re.sub(r"[${}]|\\(?:math\w+|text)?", "", part).split()) for part in parts)
    text = ". ".join(dict.fromkeys(part.rstrip(".") for part in words if part))
    return text if len(text) <= MAX_LENGTH else text[:MAX_LENGTH].rpartition(" ")[0] + "…"


def _axes(*labels: str) -> str:
    return "; ".join(
        f"{name}: {label}" for name, label in zip("xyz", labels, strict=False) if label
    )
