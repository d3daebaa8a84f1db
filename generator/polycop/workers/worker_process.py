"""The main process's handle on one worker. Whatever happens to it, every job gets a reply."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path

from msgspec import DecodeError, msgpack

from polycop.diagnostics import environment_problem
from polycop.workers.failures import crash, timeout
from polycop.workers.job import journal
from polycop.workers.messages import READY, Job, Reply, receive, send

START_SECONDS = 60
_ENVIRONMENT = {
    # The pool fills the cores; one thread each also makes sums come out the same everywhere.
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    # In a process of its own, joblib would hide warnings and the files that it reads.
    "JOBLIB_MULTIPROCESSING": "0",
    # pandas would fit what a recipe prints to the author's terminal.
    "COLUMNS": "80",
    "LINES": "24",
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "SOURCE_DATE_EPOCH": "0",
}


class CannotStart(Exception):
    """No job can run, so the pool fails them all with this problem."""

    def __init__(self, cause: str) -> None:
        hint = "check that this Python starts, and any sitecustomize.py or PYTHONPATH that it has"
        self.problem = environment_problem(f"a worker process could not start: {cause}", hint)


class WorkerProcess:
    """Starts, times and kills one worker for the pool, and starts another after a crash."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._process: subprocess.Popen[bytes] | None = None
        #: Holds the journal of its running job, and goes even if the worker is killed.
        self._journals = ""
        self._is_ready = self._was_killed = False
        #: The task that it is running, if any.
        self.busy = ""
        #: The modules of the tasks that it has run.
        self.imported: set[str] = set()

    def start(self) -> None:
        if self._process and self._process.poll() is not None:
            self.discard()
        try:
            self._journals = self._journals or tempfile.mkdtemp(prefix="polycop-")
            self._process = self._process or subprocess.Popen(
                [sys.executable, "-P", "-m", "polycop.workers.worker"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._root,
                env=os.environ | _ENVIRONMENT | {journal.FOLDER: self._journals},
                start_new_session=True,
            )
        except OSError as error:
            raise CannotStart(str(error)) from error

    def run(self, jobs: list[Job], seconds: float) -> list[Reply]:
        process = self._process
        assert process and process.stdin and process.stdout
        if not self._is_ready:
            self._wait_until_ready(process)
        with self._limit(seconds) as overdue:
            try:
                send(process.stdin, jobs)
                replies = msgpack.decode(receive(process.stdout), type=list[Reply])
            except (EOFError, OSError, ValueError, DecodeError, MemoryError, OverflowError):
                replies = []
        if not replies or replies[-1].is_last:
            self.discard()
        if replies:
            return replies
        if overdue.is_set():
            problem = timeout(jobs[0], self._root, seconds)
        else:
            problem = crash(jobs[0], self._root, process.returncode)
        return [Reply(problems=(problem,))] * len(jobs)

    def dependencies(self) -> dict[str, str]:
        """What its running job has read so far."""
        return journal.read_so_far(self._journals) if self._journals else {}

    def kill(self) -> None:
        if (process := self._process) and process.returncode is None:
            self._was_killed = True
            with contextlib.suppress(OSError):
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        if journals := self._journals:
            self._journals = ""
            shutil.rmtree(journals, ignore_errors=True)

    def discard(self) -> None:
        self.kill()
        if self._process:
            with contextlib.suppress(OSError), self._process:
                pass
        self._process, self.imported = None, set()
        self._is_ready = self._was_killed = False

    def _wait_until_ready(self, process: "subprocess.Popen[bytes]") -> None:
        assert process.stdout
        with self._limit(START_SECONDS) as overdue:
            self._is_ready = any(line.endswith(READY) for line in process.stdout)
        # A worker that the pool itself has stopped did not fail to start.
        if not self._is_ready and (overdue.is_set() or not self._was_killed):
            self.discard()
            cause = f"it ended with status {process.returncode}"
            raise CannotStart(f"no answer in {START_SECONDS} s" if overdue.is_set() else cause)

    @contextlib.contextmanager
    def _limit(self, seconds: float) -> Iterator[threading.Event]:
        overdue = threading.Event()

        def stop() -> None:
            overdue.set()
            self.kill()

        watchdog = threading.Timer(seconds, stop)
        watchdog.daemon = True
        watchdog.start()
        try:
            yield overdue
        finally:
            watchdog.cancel()
