"""The setting in which a plot runs: style, fonts and language, all undone afterwards."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.cbook import _setattr_cm as patched
from matplotlib.text import Text

from polycop import plotting
from polycop.diagnostics import Place, mistake, suggest
from polycop.document.language import Typography
from polycop.engines.matplotlib.lettering import install_fonts
from polycop.engines.matplotlib.numerals import localised
from polycop.engines.matplotlib.shortcuts import copied_ticks
from polycop.resources import THEME

STYLE = "figures.mplstyle"
_COLOURS = ("BLUE", "ORANGE", "GREEN", "PURPLE", "SKY", "YELLOW")
_DASHES = ("-", "--", "-.", ":", (0, (6, 1.5)), (0, (3, 1.2, 1, 1.2, 1, 1.2)))


@contextmanager
def setting(language: str, typography: Typography) -> Iterator[None]:
    install_fonts()
    own = Path("templates", STYLE)
    style = _style((own if own.is_file() else THEME / STYLE).read_text("utf-8-sig"))
    split_maths = Text._preprocess_math  # type: ignore[attr-defined]

    def in_language(text: Text, line: str) -> Any:
        # Every text passes here on its way to being measured or drawn.
        localiser = getattr(text.get_figure(root=True), "localiser", None)
        maths = text.get_parse_math()
        if localiser:
            return split_maths(text, localiser.line(line, maths))
        return split_maths(text, localised(line, typography, maths=maths))

    with ExitStack() as stack:
        stack.enter_context(mpl.rc_context())
        mpl.rcParams._update_raw({**style, "text.language": language})
        stack.enter_context(patched(Text, _preprocess_math=in_language))
        stack.enter_context(copied_ticks())
        yield


@lru_cache(2)
def _style(source: str) -> dict[str, Any]:
    """Every setting, so that no matplotlibrc of the machine shows through."""
    if "polycop" not in mpl.colormaps:
        mpl.colormaps.register(plotting.SEQUENTIAL, name="polycop")
    colours = [getattr(plotting, name) for name in _COLOURS]
    style = mpl.RcParams()
    style["axes.prop_cycle"] = cycler(color=colours) + cycler(linestyle=_DASHES)
    style["image.cmap"] = "polycop"
    for number, line in enumerate(source.splitlines(), 1):
        place = Place(f"templates/{STYLE}", number)
        try:
            name, _, value = mpl.cbook._strip_comment(line).partition(":")  # type: ignore[attr-defined]
            if name := name.strip():
                style[name] = value.strip().strip('"')
        except KeyError:
            hint = suggest(name, map(str, mpl.rcParamsDefault))
            raise mistake(f"matplotlib has no setting '{name}'", place, hint) from None
        except ValueError as error:
            raise mistake(str(error), place, "write one `name: value` on each line") from None
    defaults = {str(k): mpl.rcParamsDefault[k] for k in mpl.rcParamsDefault if k != "backend"}
    return {**defaults, **{str(name): value for name, value in style.items()}}
