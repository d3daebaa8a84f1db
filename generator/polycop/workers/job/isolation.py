"""Give each job of course code a process of its own, so that nothing it sets reaches another."""

import gc
import os
import sys
import warnings
from collections.abc import Callable
from pathlib import Path

from msgspec import msgpack, structs

from polycop.diagnostics import Problem
from polycop.workers.failures import crash
from polycop.workers.job import compat, determinism, diagnostics, preloading
from polycop.workers.job.journal import VARIABLE, Journal, temporary_journal
from polycop.workers.job.tracking import Tracker
from polycop.workers.messages import Job, Reply

#: A fork starts with its libraries loaded. The system libraries of macOS are not safe in one.
_CAN_FORK = hasattr(os, "fork") and sys.platform != "darwin"
#: The modules that the last job had to import itself.
_last_imports: list[str] = []


def run_isolated(function: Callable[[], object], job: Job) -> Reply:
    """Run `function` in a fork. Without forks it runs here, and the worker is then replaced."""
    with temporary_journal() as journal:
        if not _CAN_FORK:
            _run(function, job, journal)
            return structs.replace(journal.read(), is_last=True)
        preloading.preload([*_last_imports, *preloading.imports_of(job.source)])
        # A collection in the fork would copy every page that holds one of these objects.
        gc.freeze()
        if not (child := _fork()):
            try:
                _run(function, job, journal)
            finally:
                os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        gc.unfreeze()
        reply = journal.read()
    _last_imports[:] = reply.imported
    if not reply.payload and not reply.errors():
        problem = crash(job, Path.cwd(), status)
        return Reply(problems=(structs.replace(problem, place=reply.running or problem.place),))
    return structs.replace(reply, imported=())


def _fork() -> int:
    # Python 3.12 warns of any other thread. The worker's only reads a pipe that jobs never use.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "This process .* is multi-threaded", DeprecationWarning)
        return os.fork()


def join_job() -> None:
    """Track a process that a job has spawned through `multiprocessing`."""
    folder, _, root = os.environ[VARIABLE].partition(os.pathsep)
    # It is not seeded, or all the processes of a pool would make the same draws.
    _install_hooks(Path(root), Journal(folder), strict=False).may_vary()


def _run(function: Callable[[], object], job: Job, journal: Journal) -> None:
    root, loaded, pid = Path.cwd(), set(sys.modules), os.getpid()
    os.environ[VARIABLE] = f"{journal.folder}{os.pathsep}{root}"
    sys.path.insert(0, str(root))
    tracker = _install_hooks(root, journal, job.strict, job.folder)
    try:
        determinism.make_deterministic(tracker.may_vary, job.is_second_run)
        outcome = Reply(msgpack.encode(function()))
    except BaseException as error:  # The course's code may even call sys.exit.
        outcome = Reply(problems=diagnostics.explain(error))
    if os.getpid() != pid:
        return
    if processes := sys.modules.get("multiprocessing"):
        for process in processes.active_children():
            process.kill()
    tracker.finish()
    imported = tuple(filter(preloading.is_preloadable, sys.modules.keys() - loaded))
    journal.add(structs.replace(outcome, imported=tuple(sorted(imported))))
    for stream in (sys.stdout, sys.stderr):
        if not stream.closed:
            stream.flush()


def _install_hooks(root: Path, journal: Journal, strict: bool, folder: str = "") -> Tracker:
    def report(problem: Problem) -> None:
        journal.add(Reply(problems=(problem,)))

    sys.dont_write_bytecode = True
    tracker = Tracker(root, journal, folder)
    tracker.install()
    determinism.sort_listings()
    determinism.fix_time_stamps()
    compat.adapt_libraries(Path(journal.folder))
    diagnostics.report_warnings(report, strict)
    return tracker
