"""The work that runs in worker processes."""

from polycop.model.art import Drawing, Formula
from polycop.model.citation import Citation
from polycop.model.runs import RecipeRun
from polycop.support.course_code import file_of
from polycop.support.jobs import Task

# Python cannot see a file that compiled code opens, so the whole data folder counts as read.
_DATA = ("tree:content/data",)
_STYLE = ("file:templates/figures.mplstyle", "theme:figures.mplstyle")

EXPERIMENT = Task(
    "polycop.stages.execute.task:run_experiment",
    tuple[bytes, ...],
    _DATA,
    source=lambda request: file_of("experiments", request.experiment),
    gives_results=True,
)
RECIPE = Task(
    "polycop.stages.execute.task:run_recipe",
    RecipeRun,
    _DATA,
    source=lambda name: file_of("recipes", name),
    strict=True,
    gives_results=True,
)
BIBLIOGRAPHY = Task("polycop.stages.load.bibliography:parse", dict[str, Citation])
TYPESET = Task("polycop.stages.typeset.task:typeset", Formula, batch=40)
DRAW = Task(
    "polycop.stages.draw.task:draw",
    Drawing,
    _STYLE,
    source=lambda request: file_of("plots", request.call.name),
)
PRINT = Task("polycop.stages.pdf.task:print_pdf", bytes)
