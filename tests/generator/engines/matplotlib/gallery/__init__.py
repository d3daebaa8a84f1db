"""Small plots of every kind. Each takes axes, or a figure, and a random generator."""

import inspect

from tests.generator.engines.matplotlib.gallery import effects, frames, libraries, methods

FAMILIES = {
    module.__name__.rpartition(".")[2]: {
        name: plot
        for name, plot in inspect.getmembers(module, inspect.isfunction)
        if plot.__module__ == module.__name__ and not name.startswith("_")
    }
    for module in (methods, frames, effects, libraries)
}
PLOTS = {name: plot for family in FAMILIES.values() for name, plot in family.items()}
assert len(PLOTS) == sum(map(len, FAMILIES.values()))
