"""The worker's entry point for cells and recipes: IPython runs them, and matplotlib draws."""

import re
import sys
from collections.abc import Sequence
from pathlib import Path

from polycop.engines.python.cells import Run
from polycop.results.cells import Output
from polycop.results.runs import CellsJob, CellsOutcome
from polycop.workers.job import compat, course_code, preloading

_DRAWS = re.compile(r"matplotlib|seaborn|pylab|\.(?:plot|hist|boxplot)\b")


def prepare(job: CellsJob) -> None:
    """In the worker, load what the job and those after it would each have to load."""
    codes = [cell.code for cell in job.cells]
    names = [name for code in codes for name in preloading.imports_in_cell(code)]
    if job.recipe:
        codes = preloading.imports_of(course_code.file_of("recipes", job.recipe))
    preloading.preload(names)
    if any(map(_DRAWS.search, codes)):
        from polycop.engines.matplotlib import inline

        inline.warm_up()


def run_cells(job: CellsJob) -> CellsOutcome:
    root = Path.cwd()
    figures = None

    def start_drawing(_: object) -> None:
        nonlocal figures
        from polycop.engines.matplotlib.inline import Figures

        figures = Figures(root, job.hints.languages, run.report)

    def draw(value: object) -> Sequence[Output] | None:
        return figures.outputs_of(value) if figures else None

    def end_cell() -> None:
        if figures and "matplotlib.pyplot" in sys.modules:
            figures.flush()

    run = Run(job, draw, end_cell)
    compat.on_import("matplotlib", start_drawing)
    return run.outcome()
