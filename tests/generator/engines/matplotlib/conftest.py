from itertools import product
from types import SimpleNamespace

import msgspec
import pytest

from polycop.diagnostics import Mistake
from polycop.document.art import DrawRequest, Exploration, PlotCall, Slider
from polycop.document.language import Typography
from polycop.engines.matplotlib import figure
from polycop.engines.matplotlib.display_list import TextRun
from polycop.engines.matplotlib.task import draw
from polycop.resources import THEME
from polycop.results import values
from polycop.workers.job import course_code

WORDS = {"data": "Data", "ridge": r"Ridge, $\lambda = {alpha}$", "x": "Area (m²)", "y": "Точност"}


def typography(language):
    source = (THEME / "languages" / language / "typography.toml").read_bytes()
    return msgspec.toml.decode(source, type=Typography)


class FigureBuilder:
    """Draws plain functions as if a course held them, and keeps their display lists."""

    typography = staticmethod(typography)

    def __init__(self, monkeypatch):
        self.functions = {}
        self.items = []
        write_svg = figure.write_svg
        monkeypatch.setattr(course_code, "find", lambda kind, _: self.functions[kind])
        monkeypatch.setattr(
            figure,
            "write_svg",
            lambda items, box: self.items.append(items) or write_svg(items, box),
        )

    def request(self, plot, *results, language="en", words=WORDS, **options):
        self.functions["plots"] = plot
        call = PlotCall("demo.plot", tuple(map(values.encode, results)), values.encode(options))
        return DrawRequest(call, language, typography(language), words)

    def draw(self, *arguments, **options):
        return draw(self.request(*arguments, **options)).picture

    def texts(self, *arguments, **options):
        self.draw(*arguments, **options)
        return self.last_texts()

    def last_texts(self):
        return [item.text for item in self.items[-1] if isinstance(item, TextRun)]

    def refusal(self, *arguments, **options):
        with pytest.raises(Mistake) as raised:
            (self.explore if "sliders" in options else self.draw)(*arguments, **options)
        return f"{raised.value}: {raised.value.problems[0].hint}"

    def explore(self, plot, experiment, *, sliders, readouts=None, live=False, language="en"):
        """Every slider starts in its middle. The first one's ends are printed."""
        self.functions["experiments"] = experiment
        start = {name: among[len(among) // 2] for name, among in sliders.items()}
        first, *_ = sliders
        printed = tuple({**start, first: sliders[first][end]} for end in (0, -1))
        exploration = Exploration(
            "demo.experiment",
            values.encode(start),
            tuple(Slider(name, tuple(among), len(among) // 2) for name, among in sliders.items()),
            readouts or {},
            printed,
            live,
        )
        grid = () if live else product(*sliders.values())
        positions = [dict(zip(sliders, position, strict=True)) for position in grid]
        words = WORDS | {name: name.title() for name in (*sliders, *exploration.readouts)}
        request = self.request(plot, experiment(**start), language=language, words=words)
        request = msgspec.structs.replace(
            request,
            call=msgspec.structs.replace(request.call, exploration=exploration),
            positions=tuple(values.encode(experiment(**position)) for position in positions),
            printed=tuple(values.encode(experiment(**position)) for position in printed),
        )
        drawing = draw(request)
        data = msgspec.json.decode(drawing.explorer.data)
        return SimpleNamespace(drawing=drawing, exploration=exploration, data=data)


@pytest.fixture
def builder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return FigureBuilder(monkeypatch)
