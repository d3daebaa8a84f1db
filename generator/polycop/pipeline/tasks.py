"""The tasks that worker processes run."""

from polycop.document.art import Drawing, Formula
from polycop.document.citation import Citation
from polycop.results.runs import CellsJob, CellsOutcome, cell_file
from polycop.workers.job.course_code import file_of
from polycop.workers.jobs import Task

# Python cannot see a file that compiled code opens, so the whole data folder counts as read.
_DATA = ("tree:content/data",)
_STYLE = ("file:templates/figures.mplstyle", "theme:figures.mplstyle")

EXPERIMENT = Task(
    "polycop.engines.python.task:run_experiment",
    tuple[bytes, ...],
    _DATA,
    source=lambda request: file_of("experiments", request.experiment),
    source_function=lambda request: request.experiment.partition(".")[2],
    gives_results=True,
)
CELLS = Task(
    "polycop.engines.cells:run_cells",
    CellsOutcome,
    _STYLE,
    source=lambda job: cell_file(job.folder, 0),
    gives_results=True,
    folder=lambda job: job.folder,
    key=CellsJob.key,
    # The cause of an error may pass, as when the network is back.
    is_lasting=lambda job, ran: job.keeps_going or not any(cell.failed for cell in ran.cells),
)
RECIPE = Task(
    CELLS.function,
    CellsOutcome,
    _DATA + _STYLE,
    source=lambda job: file_of("recipes", job.recipe),
    strict=True,
    gives_results=True,
    key=CellsJob.key,
)
BIBLIOGRAPHY = Task("polycop.read.load.bibliography:parse", dict[str, Citation])
TYPESET = Task("polycop.engines.mathjax.task:typeset", Formula, batch=40)
DRAW = Task(
    "polycop.engines.matplotlib.task:draw",
    Drawing,
    _STYLE,
    source=lambda request: file_of("plots", request.call.name),
    source_function=lambda request: request.call.name.partition(".")[2],
)
PRINT = Task("polycop.engines.weasyprint.task:print_pdf", bytes)
