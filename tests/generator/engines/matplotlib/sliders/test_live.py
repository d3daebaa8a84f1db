import math
from dataclasses import dataclass

import numpy as np
import pytest

from polycop.plotting import moving
from tests.generator.engines.matplotlib.sliders.examples import GRID, axes

SLIDERS = {"a": [1, 2, 3]}


def curve(fig, r):
    ax = axes(fig)
    moving(fig, r)(lambda r: ax.plot(GRID, r.y))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (lambda a: GRID * (a if a > 1 else 0), "`if`, min or max"),
        (lambda a: GRID * math.exp(a), "as a plain number"),
        (lambda a: np.cumsum(GRID * a), "cannot use 'cumsum'"),
        (lambda a: GRID / (GRID * a).max(), "cannot use '.max'"),
        (lambda a: GRID * (a if isinstance(a, int) else 2), "get 'y' wrong at a=1"),
        (lambda a: a * np.random.default_rng().random(201), "get 'y' wrong"),
    ],
)
def test_what_is_not_a_closed_formula_is_refused(builder, formula, expected):
    assert expected in builder.refusal(
        curve, lambda a: {"y": formula(a)}, sliders=SLIDERS, live=True
    )


def drawing(part, limits=True):
    def plot(fig, r):
        ax = axes(fig) if limits else fig.subplots()
        moving(fig, r)(lambda r: part(ax, r))

    return plot


@pytest.mark.parametrize(
    ("plot", "expected"),
    [
        (lambda fig, r: axes(fig).plot(GRID, r.y), "reads y outside `moving`"),
        (drawing(lambda ax, r: ax.plot(GRID, r.y), limits=False), "would follow the sliders"),
        (drawing(lambda ax, r: ax.scatter(GRID, r.y)), "a live figure cannot use"),
        (drawing(lambda ax, r: ax.text(0, 0, f"{r.a}")), "a live figure cannot use"),
        (drawing(lambda ax, r: ax.step(GRID, r.y)), "'drawstyle' in ax.plot"),
        (drawing(lambda ax, r: ax.plot(GRID, r.y, lw=r.a)), "a style that moves"),
    ],
)
def test_what_the_browser_could_not_redraw_is_refused(builder, plot, expected):
    refusal = builder.refusal(plot, lambda a: {"y": a * GRID, "a": a}, sliders=SLIDERS, live=True)
    assert expected in refusal


def test_only_what_is_drawn_or_read_out_is_shipped(project):
    project.write(
        "figures/demo/experiments.py",
        """
        import numpy as np
        def line(slope):
            hidden = np.tanh(slope * 987654)
            return {"answer": hidden, "x": np.arange(3.0), "y": np.arange(3.0) * slope + 4321}
        """,
    )
    project.write(
        "figures/demo/plots.py",
        """
        from polycop.plotting import moving
        def line(fig, r):
            ax = fig.subplots()
            ax.set(xlim=(0, 2), ylim=(4320, 4330))
            moving(fig, r)(lambda r: ax.plot(r.x, r.y))
        """,
    )
    call = 'plot("demo.line", run("demo.line", slope=1), sliders={"slope": [1, 2]}, live=true)'
    project.lesson("{{ " + call + " }}")
    project.build()
    data = b"".join(data for name, data in project.output().items() if "/sliders-" in name)
    assert b"4321" in data
    assert b"987654" not in data
    assert b"tanh" not in data


@dataclass
class Line:
    a: float

    @property
    def y(self):
        return self.a * GRID

    @property
    def double(self):
        return 2 * self.a

    @property
    def steep(self):
        return GRID if self.a > 1 else -GRID


def test_a_property_is_a_formula_like_a_field(builder):
    def as_fields(a):
        return {"slope": 2 * a, "y": a * GRID}

    class Sloped(Line):
        slope = Line.double

    options = {"sliders": SLIDERS, "readouts": {"slope": "0.0"}, "live": True}
    drawn = builder.explore(curve, lambda a: Sloped(a), **options)
    assert drawn.data == builder.explore(curve, as_fields, **options).data


@pytest.mark.parametrize(
    ("plot", "expected"),
    [
        (lambda fig, r: axes(fig).plot(GRID, r.y), "reads y outside `moving`"),
        (lambda fig, r: axes(fig).plot(GRID, r.steep), "reads steep outside `moving`"),
        (drawing(lambda ax, r: ax.plot(GRID, r.steep)), "the property 'steep'"),
    ],
)
def test_a_property_that_the_browser_could_not_follow_is_refused(builder, plot, expected):
    assert expected in builder.refusal(plot, lambda a: Line(a), sliders=SLIDERS, live=True)
