"""The backend of cells: pyplot's figures are shown when Jupyter's inline backend shows them."""

import contextlib
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import Any

import matplotlib as mpl
from IPython.display import display
from matplotlib.backend_bases import FigureManagerBase
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from msgspec import msgpack

from polycop.diagnostics import Mistake, Problem
from polycop.document.language import Language, Typography
from polycop.engines.matplotlib import compat, glyphs
from polycop.engines.matplotlib.cell_figure import drawing, snapshot
from polycop.engines.matplotlib.description import description
from polycop.engines.matplotlib.style import SHIPPED_STYLE, cell_rc_params, course_style
from polycop.results import cells
from polycop.versions import internals_of


class _Manager(FigureManagerBase):
    #: False after `plt.ioff()`. The rcParam would also be lost with each reset of the style.
    is_interactive = True
    #: Whether a figure was made in interactive mode since the last cell ended.
    is_pending = False

    def __init__(self, canvas: Any, num: Any) -> None:
        super().__init__(canvas, num)
        _Manager.is_pending |= _Manager.is_interactive

    @classmethod
    def pyplot_show(cls, *_: Any, **__: Any) -> None:
        from matplotlib import pyplot

        try:
            for fig in compat.open_figures():
                display(fig)  # type: ignore[no-untyped-call]
        finally:
            pyplot.close("all")

    def show(self) -> None:
        """`fig.show()` leaves the figure open, so the end of the cell shows it."""


class FigureCanvas(FigureCanvasAgg):
    """Matplotlib looks for this name. With Agg, `savefig` and the like work as anywhere."""

    manager_class = _Manager

    def draw_idle(self, *_: Any, **__: Any) -> None:
        """No window waits to be refreshed."""


class Figures:
    """Sets matplotlib up for the rest of this process, and records the figures that cells show."""

    def __init__(
        self, root: Path, languages: Sequence[bytes], report: Callable[[Problem], None]
    ) -> None:
        self._languages = {code: msgpack.decode(code, type=Language) for code in languages}
        self._report = report
        glyphs.install_fonts()
        glyphs.accept_any_font()
        compat.set_rc_params(cell_rc_params(course_style(root)))
        self._patches = contextlib.ExitStack()
        self._patches.enter_context(compat.speed_patches())
        self._patches.enter_context(compat.without_latex())
        mpl.use(f"module://{__name__}")
        compat.make_style_original()
        self._patches.enter_context(
            compat.patched(
                mpl,
                # As with `%matplotlib`, the backend that the code names changes nothing.
                use=lambda *_, **__: None,
                interactive=partial(setattr, _Manager, "is_interactive"),
                is_interactive=lambda: _Manager.is_interactive,
            )
        )

    def flush(self) -> None:
        """At the end of a cell. After `plt.ioff()`, figures wait for `plt.show()`."""
        is_pending, _Manager.is_pending = _Manager.is_pending, False
        if is_pending:
            _Manager.pyplot_show()

    def outputs_of(self, fig: object) -> Sequence[cells.Output] | None:
        if not isinstance(fig, Figure):
            return None
        if len(fig.get_children()) < 2:
            return ()
        try:
            drawings = {
                key: msgpack.encode(drawing(fig, language))
                for key, language in self._languages.items()
            }
        except Exception as error:
            # If matplotlib cannot draw it either, the author gets matplotlib's own error.
            data, width = snapshot(fig)
            cause = error if isinstance(error, Mistake) else f"{type(error).__name__}: {error}"
            hint = error.problems[0].hint if isinstance(error, Mistake) else ""
            message = f"this figure is shown as pixels: {cause}"
            self._report(Problem(message, hint=hint, severity="warning"))
            return [cells.Image(data, "png", width, description(fig))]
        return [cells.Figure(msgpack.encode(drawings), description(fig))]


@cache
def warm_up() -> None:
    """Fill the caches that each lesson's process would otherwise fill."""
    from matplotlib import pyplot  # noqa: F401

    typography = Typography("English", ".", ",", 4, "%", ", ", ("“", "”", "‘", "’"), "—")
    with internals_of("matplotlib"), mpl.rc_context():
        compat.check()
        glyphs.install_fonts()
        compat.set_rc_params(cell_rc_params(SHIPPED_STYLE))
        fig = Figure((3, 2))
        ax = fig.subplots(subplot_kw={"title": "x"})
        ax.text(0, 0, glyphs.COMMON_CHARACTERS + "$x^2$", clip_on=True)
        drawing(fig, Language("en", typography))
