"""Read a lesson that may have cells: run them, give prose their variables, and add their output.

Which cells a lesson has, and which are private, is known only once it is parsed, and prose needs
their variables before that. So a lesson that reads `cells` is expanded again with what the pass
before found, until nothing moves. That takes two passes, and one more for each level of `{% if %}`
that depends on a cell and holds another read.
"""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from msgspec import Struct, structs

from polycop.cache.dependencies import digest
from polycop.diagnostics import Diagnostics, Mistake, Problem, mistake
from polycop.document.course import Lesson, Version
from polycop.document.nodes import (
    Block,
    Body,
    Cell,
    CellCaption,
    Code,
    Node,
    Omitted,
    OutputImage,
    OutputPlot,
    Printed,
    PrivateOutput,
)
from polycop.document.tree import ComputedItem, WrittenFile, is_like
from polycop.document.visibility import CANDIDATE, audience_of, hidden_from, visible_to
from polycop.pipeline.cell_outputs import Finish, Outputs
from polycop.pipeline.cell_runs import CellRun, start_cells, start_recipe
from polycop.pipeline.context import OutputContext
from polycop.read.expand.cell_reads import Lookup
from polycop.read.expand.functions import Reported
from polycop.read.expansion import Expansion, Read
from polycop.read.output_captions import arranged
from polycop.read.sources import lesson_text
from polycop.results import cells as results

MAX_PASSES = 8
#: Such as `cells.fit.params["area"]`, which the run can then keep without being asked again.
_CHAIN = re.compile(r"""\bcells\.(\w+(?:\.\w+|\[(?:-?\d+|"[^"\n]*"|'[^'\n]*')\])+)""")
#: Holds the value of an expression in the text, which runs as a cell of its own.
_INLINE = "inline_value"
#: Expands and parses the lesson once.
Pass = Callable[[Lookup, Diagnostics], tuple[Expansion, Body]]


class _Plan(Struct, frozen=True):
    """What one pass found."""

    #: The cells that run, with those that students lack withheld.
    cells: tuple[results.Cell, ...] = ()
    #: The `line` of each one's node. None for an expression in the text.
    lines: tuple[int | None, ...] = ()
    #: How many cells are above each read, and whether it is in a private block.
    reads: dict[Read, tuple[int, bool]] = {}


class LessonCells:
    """The cells of one file."""

    def __init__(self, context: OutputContext, lesson: Lesson, version: Version) -> None:
        self._context, self._version, self._languages = context, version, (*lesson.versions,)
        is_question = lesson.folder.startswith("content/exams/")
        #: The readers from whom private cells are withheld.
        self._students = CANDIDATE if is_question else audience_of(context.course, lesson, "site")
        self._plan = _Plan()
        self._runs: dict[tuple[results.Cell, ...], Callable[[], CellRun]] = {}
        self._recipes = cache(partial(start_recipe, context, language=version.language))
        self._has_cells = False
        #: What the cells printed, for the list of numbers that moved.
        self.computed: list[ComputedItem] = []
        self.written: dict[str, WrittenFile] = {}

    def read(self, once: Pass) -> tuple[Expansion, Body]:
        """The lesson with its cells started, and not yet showing their output."""
        for _ in range(MAX_PASSES):
            found, before = Diagnostics(), self._plan
            try:
                expansion, body = once(self._variable, found)
            except Mistake:
                self._context.diagnostics.extend(found)
                raise
            cells = [*body.find(Cell)]
            self._has_cells = bool(cells)
            self._plan = (
                self._planned(body, cells, expansion) if cells or expansion.reads else before
            )
            for cell in cells:
                if cell.recipe:
                    self._recipes(cell.recipe)
            if not expansion.reads or self._plan == before:
                self._context.diagnostics.extend(found)
                return expansion, body
        message = "which cells this lesson has depends on what they compute"
        hint = "move the cells out of the {% if %} or {% for %} that reads their variables"
        raise mistake(message, next(iter(expansion.reads)).places[0], hint)

    def _planned(self, body: Body, cells: list[Cell], expansion: Expansion) -> _Plan:
        # A footnote that is called twice holds the same cell twice.
        running = {cell.line: cell for cell in cells if _runs(cell)}
        public = {cell.line for cell in visible_to(self._students, body).find(Cell)}
        private = [one.lines for one in hidden_from(self._students, body) if isinstance(one, Block)]
        requested: list[tuple[results.Cell, int | None]] = []
        reads: dict[Read, tuple[int, bool]] = {}
        steps: list[tuple[int, Read | Cell]] = [(n, read) for read, n in expansion.reads.items()]
        for line, step in sorted([*steps, *running.items()], key=lambda pair: pair[0]):
            if isinstance(step, Cell):
                code, may_fail = step.source, step.options.error
                own = results.Cell(code.text, code.place, may_fail, line not in public)
                requested.append((own, line))
                continue
            is_private = any(start < line <= end for start, end in private)
            if not step.name.isidentifier():
                own = results.Cell(f"{_INLINE} = ({step.name})", step.places[-1], False, is_private)
                requested.append((own, None))
            reads[step] = (len(requested), is_private)
        return _Plan(tuple(one for one, _ in requested), tuple(n for _, n in requested), reads)

    def _run(self, with_private: bool) -> CellRun:
        """A crash is reported once, and then stops whatever needs the run."""
        cells = self._plan.cells
        if with_private:
            cells = tuple(structs.replace(one, is_withheld=False) for one in cells)
        if cells not in self._runs:
            version, wanted = self._version, set(map(_variable_of, self._plan.reads))
            if wanted:
                wanted.update(_CHAIN.findall(lesson_text(self._context.reader, version.path)))
            request = results.CellsRequest(
                posixpath.dirname(version.path),
                cells,
                version.language,
                self._languages,
                (*sorted(wanted),),
            )
            self._runs[cells] = cache(start_cells(self._context, request))
        return self._runs[cells]()

    def _variable(self, read: Read) -> Any:
        if read not in self._plan.reads:
            hint = "read it in the text, and not in the name of an include"
            raise mistake(f"cells.{read.name} cannot be read here", hint=hint)
        above, is_private = self._plan.reads[read]
        if not above:
            hint = "put this below the ```{python} cell that sets it"
            raise mistake(f"no cell runs above this use of cells.{read.name}", hint=hint)
        run = self._run(is_private)
        if any(one.severity == "error" for done in run.results[:above] for one in done.problems):
            raise Reported
        if not read.name.isidentifier() and (source := run.results[above - 1].needs):
            message = f"this needs a private cell, at {source}"
            raise mistake(message, hint="make that cell public, or this text private")
        return run.variable(_variable_of(read), above)

    def with_outputs(self, body: Body, finish: Finish) -> Body:
        if not self._has_cells:
            return body
        context, outputs = self._context, Outputs(self._context, finish)
        whole, public = self._results()

        def shown(node: Node) -> Sequence[Node]:
            if not isinstance(node, Cell):
                return (_as_programming(node),)
            with context.diagnostics.catching(node.place):
                if node.recipe:
                    code, result = self._recipes(node.recipe)()
                    source = Code(node.place, code, "python")
                    node = structs.replace(node, source=source, children=(source,))
                    context.diagnostics.extend(p.called_from(node.place) for p in result.problems)
                    return self._filled(node, result, result, outputs)
                if node.line in whole:
                    return self._filled(node, whole[node.line], public[node.line], outputs)
            return (node.with_children(node.without(CellCaption)),)

        body = body.rewrite(shown)
        if bare := [*undescribed(body)]:
            message = f"{len(bare)} figures have" if bare[1:] else "this figure has"
            warning = Problem(f"{message} no description", bare[0].place, DESCRIBE, (), "warning")
            context.diagnostics.add(warning)
        return body

    def _results(self) -> tuple[dict[int | None, results.CellResult], ...]:
        """By each cell's line: for the instructor, then for students. Empty after a failure."""
        diagnostics, lines = self._context.diagnostics, self._plan.lines
        if lines:
            with diagnostics.catching(self._plan.cells[0].place):
                whole = self._run(with_private=True)
                public = whole if whole.failed else self._run(with_private=False)
                for run in (whole, public):
                    diagnostics.extend(one for done in run.results for one in done.problems)
                if not (whole.failed or public.failed):
                    private = public.private_files()
                    self.written = {
                        path: WrittenFile(one.digest, one.data, private.get(path))
                        for path, one in public.written().items()
                    }
                    ours = dict(zip(lines, whole.results, strict=True))
                    theirs = zip(lines, self._plan.cells, public.results, strict=True)
                    return ours, {n: ours[n] if c.is_withheld else done for n, c, done in theirs}
        return {}, {}

    def _filled(
        self, cell: Cell, whole: results.CellResult, public: results.CellResult, outputs: Outputs
    ) -> Sequence[Node]:
        ours = outputs.of(cell, whole.outputs)
        is_same = cell.options.reveal or public.outputs == whole.outputs
        theirs = ours if is_same else outputs.of(cell, public.outputs)
        is_titled = cell.child(CellCaption) or cell.options.label[:4] in ("fig-", "tbl-")
        if ours and not theirs and not cell.code and not is_titled:
            # Nothing else would show that the text speaks of something.
            theirs = [Omitted(cell.place, "", "withheld")] if public.needs else []
        shown = arranged(cell, ours, theirs, self._context.course.blocks)
        printed = "\n".join(one.text for one in ours if isinstance(one, Printed))
        name = cell.recipe or digest(cell.source.text.encode())
        self.computed.append(ComputedItem("cell", name, cell.place, printed))
        cell = structs.replace(cell, needs_private=public.needs is not None, files=public.files)
        own = cell.without(CellCaption)
        if cell.options.output == "asis" and is_same:
            # It is the lesson's own text, whose headings open sections.
            return (cell.with_children(own), *shown)
        return (cell.with_children([*own, *shown]),)


DESCRIBE = (
    "say what each shows, for readers who cannot see it: #| fig-alt: A rising cloud of points."
)


def undescribed(body: Node) -> Iterator[OutputPlot | OutputImage]:
    """The figures of cells that have only a description made of their titles and axes."""
    for child in body.children[:1] if isinstance(body, PrivateOutput) else body.children:
        if isinstance(child, OutputPlot | OutputImage):
            yield from () if child.is_described else (child,)
        elif child.children:
            yield from undescribed(child)


def _variable_of(read: Read) -> str:
    return read.name if read.name.isidentifier() else _INLINE


def _runs(cell: Cell) -> bool:
    return cell.options.eval and not cell.recipe


def _as_programming(node: Node) -> Node:
    """An exercise whose only cells are in its solution needs one in the notebook, to work in."""
    if is_like(node, "exercise") and "code" not in node.marks:
        is_solved = any(
            _runs(one)
            for part in node.children
            if is_like(part, "solution")
            for one in part.find(Cell)
        )
        if is_solved and not node.child(Cell):
            return structs.replace(node, marks=(*node.marks, "code"))
    return node
