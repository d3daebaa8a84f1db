"""Prove that an exercise's solution passes its checks, and that its unfinished code does not."""

from collections.abc import Callable

from msgspec import Struct, structs

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.document.nodes import Code
from polycop.pipeline.cell_runs import CellRun, start_cells
from polycop.pipeline.context import OutputContext
from polycop.read.parse.checks import without_messages
from polycop.results.cells import Cell, CellsRequest, Printed

#: Each file's name in the code, with its path in the course.
Given = tuple[tuple[str, str], ...]
#: Waits for the proof and raises its problems. It gives the files that students need.
Proof = Callable[[], Given]


class Program(Struct, frozen=True):
    folder: str
    #: What it needs of the lesson, then the code to complete up to its first gap.
    unfinished: tuple[Cell, ...]
    #: It runs after that, so it may be the missing lines alone.
    solution: tuple[Cell, ...]
    checks: Code
    files: Given


def start_proof(context: OutputContext, program: Program, language: str) -> Proof:
    place, checks = program.checks.place, without_messages(program.checks.text)

    def start(*cells: Cell) -> Callable[[], CellRun]:
        return start_cells(context, CellsRequest(program.folder, cells, language))

    def unsolved() -> Given:
        hint = "give the exercise a ::: solution with a Python listing, a cell or a recipe"
        raise mistake("no solution shows that these checks can be passed", place, hint)

    if not program.solution:
        return unsolved
    solved = start(*program.unfinished, *program.solution, Cell(checks, place))
    unfinished = start(*program.unfinished, Cell(checks, place, may_fail=True))

    def wait() -> Given:
        run = solved()
        _require_success(run, program.solution[0].place)
        read = {path for result in run.results for path in result.files}
        for path in sorted(read - {path for _, path in program.files}):
            hint = 'put it in content/data, and name it as "data/…" in the code to complete'
            message = f"this exercise reads {path}, which students would not have"
            raise mistake(message, place, hint)
        shown = (one for result in unfinished().results[-2:] for one in result.outputs)
        if not any(isinstance(one, Printed) and one.kind == "error" for one in shown):
            hint = "add a check that only finished work passes, or write ... for what is left to do"
            raise mistake("the unfinished code already passes these checks", place, hint)
        # A file that the solution writes is not one to give out.
        return tuple(pair for pair in program.files if pair[1] in read)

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
