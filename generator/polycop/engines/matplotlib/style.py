"""The style, fonts and language with which a plot runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.text import Text

from polycop import plotting
from polycop.diagnostics import Place, mistake, suggest
from polycop.document.language import Typography
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.glyphs import install_fonts
from polycop.engines.matplotlib.numerals import localised
from polycop.resources import THEME

STYLE = "figures.mplstyle"
SHIPPED_STYLE = THEME / STYLE
_COLOURS = ("BLUE", "ORANGE", "GREEN", "PURPLE", "SKY", "YELLOW")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5)), (0, (3, 1.2, 1, 1.2, 1, 1.2)))
CYCLE = cycler(color=[getattr(plotting, name) for name in _COLOURS]) + cycler(linestyle=_DASHES)
_CELL_COLOURS = (
    *(plotting.BLUE, plotting.ORANGE, plotting.GREEN, "#c9352f", "#8661b5"),
    *("#8a5a44", "#d878b4", plotting.GREY, "#b3ad1c", plotting.SKY),
)
_TEXT_SIZES = (
    *("axes.labelsize", "axes.titlesize", "figure.labelsize", "figure.titlesize"),
    *("legend.fontsize", "xtick.labelsize", "ytick.labelsize"),
)
#: `SEQUENTIAL` without its pale end, in which points and contour lines would vanish on white.
_COLOUR_MAP = LinearSegmentedColormap.from_list("polycop", ["#7dbbe6", plotting.BLUE, "#071f38"])


def course_style(root: Path = Path()) -> Path:
    own = root / "templates" / STYLE
    return own if own.is_file() else SHIPPED_STYLE


def cell_rc_params(style: Path) -> dict[str, Any]:
    """The course's style, but what a notebook's prose may speak of stays as in Jupyter.

    Lines are solid, the ten colours have the same hues, and the colour map is matplotlib's.
    """
    rc_params = dict(_rc_params(style.read_text("utf-8-sig")))
    if rc_params["axes.prop_cycle"] == CYCLE:
        rc_params["axes.prop_cycle"] = cycler(color=_CELL_COLOURS)
    if rc_params["image.cmap"] == _COLOUR_MAP.name:
        rc_params["image.cmap"] = mpl.rcParamsDefault["image.cmap"]
    if rc_params["figure.figsize"] == mpl.rcParamsDefault["figure.figsize"]:
        rc_params["figure.figsize"] = [6.4, 4.2]
    return rc_params | dict(_inherited(rc_params))


def _inherited(rc_params: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Settings that follow another in matplotlib. Code and style sheets set only that other."""
    for name in _TEXT_SIZES:
        size = rc_params[name]
        if not isinstance(size, str) and abs(size - rc_params["font.size"]) <= 0.5:
            yield name, "medium"
    for tick in ("xtick", "ytick"):
        if (colour := rc_params[f"{tick}.labelcolor"]) != "inherit":
            yield f"{tick}.color", colour
            yield f"{tick}.labelcolor", "inherit"
    if rc_params["legend.facecolor"] == rc_params["axes.facecolor"]:
        yield "legend.facecolor", "inherit"


@contextmanager
def plot_context(language: str, typography: Typography, style: Path) -> Iterator[None]:
    """Set matplotlib up for one language and one style sheet, and undo that afterwards."""
    install_fonts()
    rc_params = _rc_params(style.read_text("utf-8-sig"))

    def localise(text: Text, line: str) -> str:
        maths = text.get_parse_math()
        if localiser := getattr(text.get_figure(root=True), "localiser", None):
            return str(localiser.line(line, maths))
        return localised(line, typography, maths=maths)

    with mpl.rc_context(), compat.rewriting_text(localise), compat.speed_patches():
        compat.set_rc_params({**rc_params, "text.language": language})
        with compat.skipping_cycle_for_colours(CYCLE):
            yield


@lru_cache(2)
def _rc_params(source: str) -> dict[str, Any]:
    """A value for every rcParam, so that the machine's matplotlibrc has no effect."""
    if "polycop" not in mpl.colormaps:
        mpl.colormaps.register(_COLOUR_MAP)
    style: Any = mpl.RcParams()
    style["axes.prop_cycle"] = CYCLE
    style["image.cmap"] = "polycop"
    for number, line in enumerate(source.splitlines(), 1):
        place = Place(f"templates/{STYLE}", number)
        try:
            name, _, value = compat.strip_comment(line).partition(":")
            if name := name.strip():
                style[name] = value.strip().strip('"')
        except KeyError:
            hint = suggest(name, map(str, mpl.rcParamsDefault))
            raise mistake(f"matplotlib has no setting '{name}'", place, hint) from None
        except ValueError as error:
            raise mistake(str(error), place, "write one `name: value` on each line") from None
    defaults = {str(k): mpl.rcParamsDefault[k] for k in mpl.rcParamsDefault if k != "backend"}
    return {**defaults, **{str(name): value for name, value in style.items()}}
