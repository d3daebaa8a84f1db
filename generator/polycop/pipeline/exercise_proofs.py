"""Prove that an exercise's solution passes its checks, and that its unfinished code does not."""

from collections.abc import Callable

from msgspec import Struct, structs

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.document.nodes import Code
from polycop.pipeline.cell_runs import CellRun, start_cells
from polycop.pipeline.context import OutputContext
from polycop.pipeline.exercise_files import Given
from polycop.read.parse.checks import without_messages
from polycop.results.cells import Cell, CellsRequest, Printed


class Proved(Struct, frozen=True):
    """The course's files that the run with the solution used."""

    read: set[str]
    written: set[str]


#: Waits for the proof, and raises its problems.
Proof = Callable[[], Proved]


class Program(Struct, frozen=True):
    folder: str
    #: What it needs of the lesson.
    above: tuple[Cell, ...]
    #: The code to complete, up to its first gap.
    unfinished: tuple[Cell, ...]
    #: It runs after that, so it may be the missing lines alone.
    solution: tuple[Cell, ...]
    checks: Code
    files: Given


def start_proof(context: OutputContext, program: Program, language: str) -> Proof:
    place, checks = program.checks.place, without_messages(program.checks.text)

    def start(*cells: Cell) -> Callable[[], CellRun]:
        whole = (*program.above, *program.unfinished, *cells)
        return start_cells(context, CellsRequest(program.folder, whole, language))

    def unsolved() -> Proved:
        hint = "give the exercise a ::: solution with a Python listing, a cell or a recipe"
        raise mistake("no solution shows that these checks can be passed", place, hint)

    if not program.solution:
        return unsolved
    solved = start(*program.solution, Cell(checks, place))
    unfinished = start(Cell(checks, place, may_fail=True))

    def wait() -> Proved:
        run = solved()
        _require_success(run, program.solution[0].place)
        own = {path for result in run.results[len(program.above) :] for path in result.files}
        for path in sorted(own - {path for _, path in program.files}):
            hint = (
                "put it in content/data or the lesson's folder, and open it in the code to complete"
            )
            message = f"this exercise reads {path}, which students would not have"
            raise mistake(message, place, hint)
        shown = (one for result in unfinished().results[-2:] for one in result.outputs)
        if not any(isinstance(one, Printed) and one.kind == "error" for one in shown):
            hint = "add a check that only finished work passes, or write ... for what is left to do"
            raise mistake("the unfinished code already passes these checks", place, hint)
        return Proved({path for result in run.results for path in result.files}, {*run.written()})

    return wait


def _require_success(run: CellRun, solution: Place) -> None:
    for result in run.results:
        for problem in (one for one in result.problems if one.severity == "error"):
            raise Mistake(_reworded(problem, result is run.results[-1], solution))


def _reworded(problem: Problem, is_check: bool, solution: Place) -> Problem:
    if is_check:
        cause = "" if problem.message == "AssertionError" else f": {problem.message}"
        related = (*problem.related, (solution, "the solution"))
        message, hint = f"the solution fails a check{cause}", "correct one or the other"
        return structs.replace(problem, message=message, hint=hint, related=related)
    if "error: true" not in problem.hint:
        return problem
    hint = "fix that line: the solution runs after the code to complete, then the checks do"
    return structs.replace(problem, hint=hint)
