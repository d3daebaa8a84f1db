"""The worker's entry point: from a request to a plot's SVG and PDF."""

from polycop.document.art import Drawing, DrawRequest, PlotCall
from polycop.document.language import Typography
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.figure import RecordingFigure, picture
from polycop.engines.matplotlib.glyphs import COMMON_CHARACTERS
from polycop.engines.matplotlib.narrow import narrow
from polycop.engines.matplotlib.phone_layout import legible_width
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.engines.matplotlib.sliders.explorer import explore
from polycop.engines.matplotlib.style import SHIPPED_STYLE, course_style, plot_context
from polycop.plotting import HEIGHT, WIDTH
from polycop.versions import internals_of


def warm_up() -> None:
    """Fill the caches that each plot's process would otherwise fill: fonts, glyphs, mathtext."""
    typography = Typography("English", ".", ",", 4, "%", ", ", ("“", "”", "‘", "’"), "—")
    request = DrawRequest(PlotCall("", (), b""), "en", typography, {}, (), (), False)
    # Nothing of the course is used here, so any failure is the library's.
    with internals_of("matplotlib"), plot_context(request.language, typography, SHIPPED_STYLE):
        compat.check()
        fig = RecordingFigure(request, (WIDTH, HEIGHT))
        ax = fig.subplots(subplot_kw={"xlabel": "x", "title": "x"})
        ax.plot([0, 1], marker="o", label="$x^2$")
        ax.scatter([0, 1], [1, 0])
        ax.text(0, 0, COMMON_CHARACTERS, clip_on=True)
        ax.legend()
        chunks = fig.finish()
        picture(chunks.values(), fig.box(chunks.values()))


def draw(request: DrawRequest) -> Drawing:
    with plot_context(request.language, request.typography, course_style()):
        plot = PlotFunction(request)
        if request.call.exploration:
            return explore(plot, request.call.exploration)
        fig = RecordingFigure(request, plot.inches)
        plot(fig)
        chunks = fig.finish()
        wide = picture(chunks.values(), fig.box(chunks.values()))
        if request.narrow and (redrawn := narrow(fig, chunks)):
            return Drawing(wide, narrow=redrawn)
        return Drawing(wide, legible_width=legible_width(chunks.values(), wide.pdf.width))
