"""The worker's entry point."""

from polycop.document.art import Drawing, DrawRequest, PlotCall
from polycop.document.language import Typography
from polycop.engines.matplotlib.narrow import narrow
from polycop.engines.matplotlib.setting import setting
from polycop.engines.matplotlib.sheet import Plot, Sheet, picture
from polycop.engines.matplotlib.sliders.explorer import explore


def warm_up() -> None:
    """Do once what each plot's process would otherwise do first: fonts, the maths parser, ticks."""
    style = Typography("English", ".", ",", 4, "%", ", ", ("“", "”", "‘", "’"), "—")
    request = DrawRequest(PlotCall("", (), b""), "en", style, {}, (), (), False)
    with setting(request.language, style):
        sheet = Sheet(request, (4, 3))
        ax = sheet.subplots()
        ax.plot([0, 1], label="$x^2$")
        ax.scatter([0], [1])
        ax.legend()
        chunks = sheet.finish()
        picture(chunks.values(), sheet.box(chunks.values()))


def draw(request: DrawRequest) -> Drawing:
    with setting(request.language, request.typography):
        plot = Plot(request)
        if request.call.exploration:
            return explore(plot, request.call.exploration)
        sheet = Sheet(request, plot.inches)
        plot(sheet)
        chunks = sheet.finish()
        wide = picture(chunks.values(), sheet.box(chunks.values()))
        return Drawing(wide, narrow=narrow(sheet, chunks) if request.narrow else None)
