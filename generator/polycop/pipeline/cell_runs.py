"""Run a lesson's cells or a recipe, and give the outcome at the author's lines.

A job knows no file, line or comment, so languages and editions with the same code share one run.
"""

import contextlib
import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from msgspec import msgpack, structs

from polycop.cache.dependencies import MISSING
from polycop.diagnostics import Place, Problem, mistake, suggest
from polycop.document.language import Language
from polycop.pipeline import tasks
from polycop.pipeline.cell_code import bare
from polycop.pipeline.cell_variables import kept_after, names_after, value_of
from polycop.pipeline.context import OutputContext
from polycop.pipeline.withheld_cells import Debt, follow
from polycop.results.cells import Cell, CellResult, CellsRequest, Figure, Output, Written
from polycop.results.runs import (
    CellsJob,
    CellsOutcome,
    Hints,
    Kept,
    Outcome,
    Source,
    Steps,
    cell_number,
)


def start_cells(context: OutputContext, request: CellsRequest) -> Callable[[], "CellRun"]:
    """The returned function waits. It raises only if the run crashed or passed a limit."""
    whole = _Job(context, request, request.cells, keeps_going=False)
    shown = [cell for cell in request.cells if not cell.is_withheld]
    is_whole = len(shown) == len(request.cells)
    public = whole if is_whole else _Job(context, request, shown, keeps_going=True)
    return lambda: CellRun(request.cells, whole, public)


def start_recipe(
    context: OutputContext, name: str, language: str
) -> Callable[[], tuple[str, CellResult]]:
    """The returned function waits, and gives the recipe's code too. It raises its errors."""
    languages = tuple(_encoded(context, code) for code in context.course.languages)
    job = CellsJob("content", recipe=name, hints=Hints(languages))
    label, wanted = f"recipe {name}", _encoded(context, language)
    alone = OutputContext(context.session)
    wait = alone.execute(tasks.RECIPE, job, label)

    def result() -> tuple[str, CellResult]:
        ran = wait()
        if not _is_drawn_in(ran.cells, wanted):
            ran = context.execute(tasks.RECIPE, structs.replace(job, is_exact=True), label)()
        context.reader.adopt(read := alone.reader.dependencies)
        named = (name.partition(":") for name, state in read.items() if state != MISSING)
        files = (path for kind, _, path in named if kind == "file" and not Path(path).is_absolute())
        (cell,) = ran.cells
        outputs = _in_language(cell.outputs, wanted)
        return ran.code, CellResult(outputs, cell.problems, files=tuple(files))

    return result


class CellRun:
    """What a lesson's cells show to one audience in one language, and their variables."""

    def __init__(self, cells: Sequence[Cell], whole: "_Job", public: "_Job") -> None:
        self._cells, self._whole, self._public = cells, whole, public
        outcomes = whole.outcomes()
        #: Whether an error stopped the run.
        self.failed = any(outcome.failed for outcome in outcomes)
        self._steps = list(follow(outcomes, [cell.is_withheld for cell in cells]))
        #: One for each cell of the request.
        self.results = [self._result(number) for number in range(len(cells))]

    def variable(self, name: str, after: int) -> Any:
        """The value of `name` once the first `after` cells of the request have run."""
        count = self._shown_before(after)
        debt = self._steps[:after][-1].variables.get(name) if self._steps[:after] else None

        def fetch(steps: Steps) -> Kept:
            kept = self._public.kept(steps, count)
            if debt and (debt.is_on_disk or kept != self._whole.kept(steps, after)):
                message = f"cells.{name} comes from a private cell, at {self._place_of(debt)}"
                raise mistake(message, hint="make that cell public, or this text private")
            if not kept:
                known = names_after(self._public.outcomes()[:count])
                hint = suggest(name, known)
                if name in names_after(self._whole.outcomes()):
                    hint = "a later cell sets it: move this text below that cell"
                raise mistake(f"no cell above this line sets '{name}'", hint=hint)
            return kept

        return value_of((name,), fetch)

    def written(self) -> dict[str, Written]:
        """The files that the cells wrote, as the readers' run left them unless they are private."""
        whole = self._whole.written()
        private = {path: whole[path] for path in self.private_files() if path in whole}
        return whole | self._public.written() | private

    def private_files(self) -> dict[str, Place]:
        """Those that a withheld cell wrote, or one that used its work, with that cell's place."""
        return {
            path: self._place_of(step.debt)
            for step, outcome in zip(self._steps, self._whole.outcomes(), strict=False)
            if step.debt
            for path in outcome.files_written
        }

    def _result(self, number: int) -> CellResult:
        if number >= len(self._steps):
            return CellResult()
        whole, debt = self._whole.outcomes()[number], self._steps[number].debt
        problems = tuple(map(self._whole.located, whole.problems))
        if self._cells[number].is_withheld:
            return CellResult(problems=problems)
        earlier = self._public.outcomes()[: self._shown_before(number) + 1]
        own = earlier[-1]
        written = {path for outcome in earlier for path in outcome.files_written}
        exists = self._public.context.reader.exists
        files = tuple(path for path in own.files_read if path not in written and exists(path))
        outputs = _in_language(own.outputs, self._public.language)
        if own.raised and not whole.raised and not debt:
            withheld = (n for n, cell in enumerate(self._cells[:number]) if cell.is_withheld)
            debt = Debt(max(withheld, default=number))
        if debt:
            is_same = outputs == _in_language(whole.outputs, self._whole.language)
            if debt.is_on_disk or own.raised > whole.raised or not is_same:
                files = () if debt.is_on_disk else files
                return CellResult((), problems, self._place_of(debt), files)
        return CellResult(outputs, problems, files=files)

    def _shown_before(self, number: int) -> int:
        return sum(not cell.is_withheld for cell in self._cells[:number])

    def _place_of(self, debt: Debt) -> Place:
        return self._cells[debt.cell].place


class _Job:
    """One run of some cells. It is run again only for a language or a value that it lacks."""

    def __init__(
        self,
        context: OutputContext,
        request: CellsRequest,
        cells: Sequence[Cell],
        keeps_going: bool,
    ) -> None:
        self.context, self._cells = context, cells
        self._codes = bare([cell.code for cell in cells])
        self.language = _encoded(context, request.language)
        sources = tuple(
            Source(code.code, cell.may_fail) for code, cell in zip(self._codes, cells, strict=True)
        )
        languages = sorted({request.language, *_sharing(context, request, sources)})
        hints = Hints(
            tuple(_encoded(context, code) for code in languages),
            tuple(sorted(map(_steps, request.wanted), key=repr)),
            context.course.settings.time_limit,
        )
        self._job = CellsJob(request.folder, sources, keeps_going=keeps_going, hints=hints)
        name = request.folder.rpartition("/")[2]
        self._label = f"cells of {name}" + (" for students" if keeps_going else "")
        self._first = cache(self._start(self._job) if cells else lambda: CellsOutcome(()))
        self._outcomes: tuple[Outcome, ...] | None = None
        self._exact: dict[tuple[Steps, ...], tuple[Outcome, ...]] = {}

    def outcomes(self) -> tuple[Outcome, ...]:
        if self._outcomes is None:
            self._outcomes = self._first().cells
            if not _is_drawn_in(self._outcomes, self.language):
                self._outcomes = self._again(self._job.hints.wanted)
        return self._outcomes

    def written(self) -> dict[str, Written]:
        return self._first().written

    def kept(self, steps: Steps, after: int) -> Kept | None:
        """None if there is no such variable."""
        name, wanted = str(steps[0]), self._job.hints.wanted
        if not (found := kept_after(self.outcomes()[:after], name)):
            return None
        for asked in (None, wanted, (*wanted, steps)):
            if asked and any(one[: len(steps)] == steps for one in asked):
                found = kept_after(self._again(asked)[:after], name)
            if steps in found and found[steps].kind != "large":
                return found[steps]
        return None

    def located(self, problem: Problem) -> Problem:
        related = tuple((self._located(place), role) for place, role in problem.related)
        place = problem.place and self._located(problem.place)
        if problem.place is None and self._cells:
            place = self._cells[0].place
        return structs.replace(problem, place=place, related=related)

    def _located(self, place: Place) -> Place:
        number = cell_number(place.path)
        if number is None or number >= len(self._cells):
            return place
        start, offsets = self._cells[number].place, self._codes[number].offsets or (0,)
        return structs.replace(start, line=start.line + offsets[min(place.line, len(offsets)) - 1])

    def _again(self, wanted: tuple[Steps, ...]) -> tuple[Outcome, ...]:
        if wanted not in self._exact:
            hints = structs.replace(self._job.hints, wanted=wanted)
            job = structs.replace(self._job, hints=hints, is_exact=True)
            self._exact[wanted] = self._start(job)().cells
        return self._exact[wanted]

    def _start(self, job: CellsJob) -> Callable[[], CellsOutcome]:
        return self.context.execute(tasks.CELLS, job, self._label, self.located)


def _steps(wanted: str) -> Steps:
    parts = re.findall(r"""\[\s*(-?\d{1,9})\s*\]|["']([^"']*)["']|(\w+)""", wanted)
    return tuple(int(position) if position else key or name for position, key, name in parts)


def _sharing(
    context: OutputContext, request: CellsRequest, sources: Sequence[Source]
) -> Iterable[str]:
    """The languages whose files seem to hold the same code. A wrong guess only costs time."""
    lines = {line.strip() for source in sources for line in source.code.split("\n")}
    for language in set(request.languages) - {request.language}:
        for file in (context.reader.root / request.folder).glob(f"{language}.*"):
            with contextlib.suppress(OSError):
                text = file.read_text("utf-8", errors="replace")
                is_json = file.suffix == ".ipynb"
                written = (json.dumps(one, ensure_ascii=False)[1:-1] for one in lines)
                if "{python" not in text and not is_json:
                    yield language  # Its cells are in a file that it includes.
                elif all(line in text for line in (written if is_json else lines)):
                    yield language


def _encoded(context: OutputContext, code: str) -> bytes:
    """A language without its words, which figures do not use."""
    return msgpack.encode(Language(code, context.course.languages[code].typography))


def _is_drawn_in(outcomes: Sequence[Outcome], language: bytes) -> bool:
    figures = (one for cell in outcomes for one in cell.outputs if isinstance(one, Figure))
    return all(language in msgpack.decode(figure.drawing) for figure in figures)


def _in_language(outputs: Sequence[Output], language: bytes) -> tuple[Output, ...]:
    return tuple(
        structs.replace(one, drawing=msgpack.decode(one.drawing)[language])
        if isinstance(one, Figure)
        else one
        for one in outputs
    )
