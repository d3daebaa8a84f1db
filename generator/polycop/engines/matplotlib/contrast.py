"""Keep the labels of pies, bars and heat maps legible on dark colours."""

from collections.abc import Container
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage
from matplotlib.patches import Patch, Wedge
from matplotlib.text import Annotation

#: The relative luminance under which white text has more contrast than the style's dark text.
DARK = 0.2
#: Told from an author's own "white" by its identity, as the default colour is.
_WHITE = (1.0, 1.0, 1.0, 1.0)


def lighten_labels(ax: Axes, drawn: Container[object] = (), *, may_move: bool = False) -> None:
    """Whiten the labels that were given no colour and lie wholly on dark patches or pixels."""
    if ax.name == "3d":
        # Its artists have no place on the page until they are drawn.
        return
    default = mpl.rcParams["text.color"]
    is_pie = any(isinstance(patch, Wedge) for patch in ax.patches)
    # Other marks could lie between a label and its ground, and a slider could change the ground.
    is_plain = (ax.images or ax.containers) and not (ax.collections or ax.lines or may_move)
    labels = [
        text
        for text in ax.texts
        # `bar_label` places a label inside its bar with a function.
        if is_pie or is_plain or (isinstance(text, Annotation) and callable(text.xycoords))
        if text.get_color() is default or text.get_color() is _WHITE
        if not (text in drawn or text.get_bbox_patch() or text.get_path_effects())
        # An arrow may take its text's colour, and counts in its extent.
        if not getattr(text, "arrow_patch", None)
    ]
    if not labels:
        return
    ax.apply_aspect()
    corners = np.concatenate([text.get_window_extent().padded(-1).corners() for text in labels])
    luminance = np.ones(len(corners))
    for ground in sorted([*ax.images, *ax.patches], key=lambda one: one.get_zorder()):
        if not ground.get_visible():
            continue
        if isinstance(ground, AxesImage):
            inside, colours = _pixels(ground, corners)
            luminance[inside] = _luminance(colours)
        elif isinstance(ground, Patch) and ground.get_fill():
            inside = ground.contains_points(corners, radius=0)
            luminance[inside] = _luminance(ground.get_facecolor())
    # What lies past the limits of the axes is not drawn.
    on_dark = (luminance < DARK) & (is_pie | ax.patch.contains_points(corners, radius=0))
    for text, is_on_dark in zip(labels, on_dark.reshape(-1, 4).all(axis=1), strict=True):
        text.set_color(_WHITE if is_on_dark else default)


def _pixels(image: Any, points: Any) -> tuple[Any, Any]:
    """Which points lie on an image, and its colours there."""
    is_regular = type(image) is AxesImage
    if not is_regular or np.ndim(image.get_alpha()):
        return np.zeros(len(points), bool), np.empty((0, 4))
    left, right, bottom, top = image.get_extent()
    first, last = (top, bottom) if image.origin == "upper" else (bottom, top)
    places = image.get_transform().inverted().transform(points)
    shares = (places - (left, first)) / (right - left, last - first)
    inside = ((shares >= 0) & (shares < 1)).all(axis=1)
    if not inside.any():
        return inside, np.empty((0, 4))
    cells = image.get_array()
    columns, rows = (shares[inside] * cells.shape[1::-1]).astype(int).T
    return inside, image.to_rgba(cells[rows, columns][None], image.get_alpha())[0]


def _luminance(rgba: Any) -> Any:
    """Of colours laid on white."""
    colours = np.asarray(rgba)
    shown = 1 - colours[..., 3:] * (1 - colours[..., :3])
    return shown**2.2 @ (0.2126, 0.7152, 0.0722)
