import random

import numpy as np
import pytest

from polycop.plotting import moving
from tests.generator.engines.matplotlib.sliders.examples import axes


@pytest.mark.parametrize("moves", [True, False])
def test_jitter_is_the_same_in_every_frame_and_panel(builder, moves):
    draws = []

    def plot(fig, r):
        ax = axes(fig)
        ax.plot([0, np.random.rand()])  # noqa: NPY002

        def points(r):
            draws.append((np.random.rand(), random.random()))  # noqa: NPY002
            ax.scatter(draws[-1], [r.a / 4] * 2)

        moving(fig, r)(points) if moves else points(r)

    builder.explore(plot, lambda a: {"a": a}, sliders={"a": [1, 2, 3]})
    assert len(draws) >= 5
    assert len(set(draws)) == 1
