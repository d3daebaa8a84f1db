"""Run a lesson's cells in order, or a recipe as a cell that starts from nothing."""

import contextlib
import os
import signal
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from msgspec import structs

from polycop.cache.reader import decode
from polycop.diagnostics import Mistake, Place, Problem, mistake, suggest
from polycop.engines.python.cell_warnings import show_warnings
from polycop.engines.python.names import Names, used_by_functions
from polycop.engines.python.shell import Draw, Shell
from polycop.engines.python.streams import Streams
from polycop.engines.python.terminal import clean
from polycop.engines.python.transcript import Display, Transcript, outputs_in
from polycop.engines.python.variables import Variables
from polycop.engines.python.written import written_files
from polycop.results.cells import Omitted, Printed
from polycop.results.runs import CellsJob, CellsOutcome, Outcome, Source, cell_file
from polycop.workers.job import compat, course_code, diagnostics, script, tracking
from polycop.workers.job.journal import Journal

_FAILURE_HINT = "fix that line of Python; to show the error to readers, add `#| error: true`"
#: How to have a library give a picture in place of a script.
_STILL_PICTURES = {
    "Plotly": 'install kaleido and set plotly.io.renderers.default = "png"',
    "Vega-Altair": 'install vl-convert-python and call altair.renderers.enable("png")',
}


class _Overdue(BaseException):
    """Not an Exception, which the cell might catch."""


class Run:
    """One run, in a process of its own. `draw` and `end_cell` come from the engine for figures."""

    def __init__(self, job: CellsJob, draw: Draw, end_cell: Callable[[], None]) -> None:
        self._job, self._root = job, Path.cwd()
        self._streams = Streams()
        self._transcript = Transcript(self._streams)
        self._problems: list[Problem] = []
        self._worker = sys.modules["__main__"]
        scratch = tempfile.mkdtemp(dir=Journal.current().folder)
        self._shell = Shell.start(self._transcript, draw, scratch)
        self._shell.events.register("post_execute", end_cell)

    def report(self, problem: Problem) -> None:
        """Tell the author something about the cell that is running."""
        self._problems.append(problem)

    def outcome(self) -> CellsOutcome:
        job = self._job
        with self._streams.capturing(with_stderr=not job.recipe):
            return self._recipe(job.recipe) if job.recipe else self._cells()

    def _recipe(self, name: str) -> CellsOutcome:
        path = _recipe_file(name)
        code = decode(path.read_bytes(), path.as_posix())
        path = path.absolute()
        os.chdir(self._job.folder)
        self._shell.is_script, self._shell.ast_node_interactivity = True, "none"
        script.become_main(self._shell.user_module, self._worker, path)
        error = self._shell.run(code, str(path))
        parts = self._transcript.end_cell(name)
        if error is not None and not (isinstance(error, SystemExit) and error.code in (None, 0)):
            raise error
        return CellsOutcome(
            (Outcome(outputs_in(parts), (*self._problems,)),), code=code.strip("\n")
        )

    def _cells(self) -> CellsOutcome:
        job, shell = self._job, self._shell
        os.chdir(job.folder)
        sys.path.insert(0, str(Path.cwd()))
        script.become_main(shell.user_module, self._worker)
        show_warnings(self._transcript, self.report)
        # As pandas does by itself in a notebook.
        compat.on_import("pandas", lambda pandas: pandas.set_option("display.max_columns", 20))
        compat.on_import("tqdm.notebook", _use_plain_bars)
        if not any("%%writefile" in cell.code for cell in job.cells):
            shell.skip_autoreload()
        variables = Variables(shell.user_ns, job.hints.wanted)
        done = []
        with _time_limit(job.hints.seconds):
            for number, cell in enumerate(job.cells):
                done.append(self._cell(cell_file(job.folder, number), cell, variables))
                if done[-1][0].failed and not job.keeps_going:
                    break
        return CellsOutcome(
            tuple(structs.replace(one, outputs=outputs_in(parts)) for one, parts in done),
            written=written_files(
                self._root, {path for one, _ in done for path in one.files_written}
            ),
        )

    def _cell(self, file: str, cell: Source, variables: Variables) -> tuple[Outcome, list[Any]]:
        shell, self._problems = self._shell, []
        Journal.current().note_running(Place(file))
        tracking.opened.clear()
        error = shell.run(cell.code, str(self._root / file))
        if isinstance(error, _Overdue):
            message = f"the cells were stopped here after {self._job.hints.seconds:g} s"
            hint = "look for an endless loop, or raise time_limit in content/course.toml"
            if self._job.keeps_going:
                message += ", in the students' run, which has no private cells"
            raise Mistake(Problem(message, _explained(error, file).place, hint, kind="timeout"))
        if error is not None and cell.may_fail:
            text = clean(f"{type(error).__name__}: {error}").rstrip(": ")
            if isinstance(error, SyntaxError):
                text = clean(f"{type(error).__name__}: {error.msg}")
            self._transcript.add(Display([Printed(text, "error")]))
        try:
            parts = self._transcript.end_cell("this cell")
        except Mistake as excess:
            raise Mistake(*(one.at(Place(file)) for one in excess.problems)) from None
        if error is not None and not cell.may_fail:
            self.report(_explained(error, file))
        self._problems += _omissions(parts)
        opened = dict(tracking.opened)
        # The style of figures is read for the cell, and not by it.
        read = (path for path in opened if not (opened[path] or path.startswith("templates/")))
        names = Names(shell.history_manager.input_hist_parsed[-1] if cell.code.strip() else "")
        indirect = used_by_functions(names.read | names.assigned, shell.user_ns) - names.assigned
        changed, kept = variables.after_cell(names.read | indirect, names.assigned)
        if self._job.hints.wanted:
            self._transcript.end_cell("this cell")  # What a property prints is no cell's output.
        outcome = Outcome(
            problems=tuple(dict.fromkeys(one.at(Place(file)) for one in self._problems)),
            raised=error is not None,
            kept=tuple(kept),
            read=tuple(sorted(names.read | indirect)),
            assigned=tuple(sorted(names.assigned)),
            changed=tuple(sorted(changed)),
            files_read=tuple(read),
            files_written=tuple(path for path, is_written in opened.items() if is_written),
        )
        return outcome, parts


def _recipe_file(name: str) -> Path:
    path = Path(course_code.file_of("recipes", name))
    if "/" in name or "\\" in name or not path.is_file():
        known = (f"{p.parts[1]}.{p.stem}" for p in Path("figures").glob("*/recipes/*.py"))
        raise mistake(f"there is no {path.as_posix()}", hint=suggest(name, known))
    if not path.resolve().is_relative_to(Path.cwd()):
        raise mistake(f"{path.as_posix()} is outside the course", hint="copy it into the course")
    return path


def _use_plain_bars(module: Any) -> None:
    """A progress bar in text can be shown, which its widget cannot."""
    plain = sys.modules["tqdm.std"]
    module.tqdm = module.tqdm_notebook = plain.tqdm
    module.trange = module.tnrange = plain.trange


def _explained(error: BaseException, file: str) -> Problem:
    problem = diagnostics.explain(error, _FAILURE_HINT)[0]
    if problem.is_environmental:
        problem = Problem(problem.message, hint=_FAILURE_HINT)
    # `%%time` and the like compile the rest of their cell under another name.
    frames = traceback.extract_tb(error.__traceback__)
    inner = [one.lineno or 0 for one in frames if one.filename.startswith("<timed ")]
    if inner and problem.place == Place(file) and "run_cell_magic" in [one.name for one in frames]:
        problem = structs.replace(problem, place=Place(file, inner[0] + 1))
    return structs.replace(problem, message=clean(problem.message)).at(Place(file))


def _omissions(parts: list[Any]) -> Iterator[Problem]:
    for part in parts:
        for output in part.outputs if isinstance(part, Display) else ():
            if isinstance(output, Omitted) and output.kind == "interactive":
                message = f"this output needs {output.subject}, so readers see a note in its place"
                hint = _STILL_PICTURES.get(output.subject, "draw it with matplotlib")
                hint += ", or hide it with `#| output: false`"
                yield Problem(message, hint=hint, severity="warning", kind="omitted output")


@contextlib.contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """Stop at the line that is running. The pool, which stops the job a little later, has none."""
    if sys.platform == "win32" or not seconds:
        yield
        return

    def stop(*_: object) -> None:
        raise _Overdue

    signal.signal(signal.SIGALRM, stop)
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
