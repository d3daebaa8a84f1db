"""Run cells as a lesson would, without a document around them."""

from textwrap import dedent

from polycop.diagnostics import Place
from polycop.pipeline.cell_runs import start_cells
from polycop.pipeline.context import OutputContext
from polycop.results.cells import Cell, CellsRequest, Printed

FOLDER = "content/01-one"
LESSON = f"{FOLDER}/en.md"


def cell(code, **options):
    return {"code": code, **options}


def private(code):
    return cell(code, is_withheld=True)


def start(project, *codes, language="en", first_line=100, session=None, **options):
    """Cell n, counted from 1, starts on line n * first_line."""
    if not (project.root / LESSON).exists():
        project.lesson("Text.")
    cells = []
    for number, one in enumerate(codes, 1):
        given = dict(one) if isinstance(one, dict) else cell(one)
        code = dedent(given.pop("code")).removeprefix("\n")
        cells.append(Cell(code, Place(LESSON, number * first_line), **given))
    context = OutputContext(session or project.session())
    return start_cells(context, CellsRequest(FOLDER, tuple(cells), language, **options))


def run(project, *codes, **options):
    return start(project, *codes, **options)()


def shown(project, *codes, **options):
    """The outputs of each cell, with printed text as strings. No cell may fail."""
    ran = run(project, *codes, **options)
    assert not ran.failed, [result.problems for result in ran.results]
    return [texts(result) for result in ran.results]


def texts(result):
    return [one.text if isinstance(one, Printed) else one for one in result.outputs]
