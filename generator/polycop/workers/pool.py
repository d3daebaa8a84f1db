"""Worker processes, started when there is work, with a time limit on each job."""

import os
import sys
import threading
from collections import deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from polycop.diagnostics import environment_problem
from polycop.workers.messages import Job, Reply
from polycop.workers.worker_process import CannotStart, WorkerProcess

_ABANDONED = Reply(problems=(environment_problem("the build was interrupted"),))


@dataclass
class QueuedJob:
    """A job that waits in the pool, with its time limit and the future that gets its reply."""

    job: Job
    seconds: float
    #: How many jobs of this task may be sent at once. For tasks of a few milliseconds.
    batch: int = 1
    reply: Future[Reply] = field(default_factory=Future)


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


class Pool:
    """Up to one worker process for each core, each fed by a thread that takes queued jobs.

    A command opens one, and `Jobs` submits to it. It outlives sessions, so that the preview's
    workers keep their libraries loaded from one save to the next.
    """

    def __init__(self, root: Path) -> None:
        self._root = root
        self._waiting: dict[str, deque[QueuedJob]] = {}
        self._changed = threading.Condition()
        self._workers: list[WorkerProcess] = []
        self._closed = False

    def submit(self, queued: QueuedJob) -> None:
        with self._changed:
            if self._closed:
                queued.reply.set_result(_ABANDONED)
                return
            self._waiting.setdefault(queued.job.task, deque()).append(queued)
            idle = sum(not worker.busy for worker in self._workers)
            if len(self._workers) < core_count() and idle < self._backlog():
                self._workers.append(worker := WorkerProcess(self._root))
                threading.Thread(target=self._serve, args=(worker,), daemon=True).start()
            self._changed.notify_all()

    def abandon(self) -> None:
        """Fail all queued and running jobs. Idle workers keep what they have imported."""
        with self._changed:
            self._fail_waiting(_ABANDONED)
            for worker in self._workers:
                if worker.busy or self._closed:
                    worker.kill()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.abandon()
            self._changed.notify_all()

    def __enter__(self) -> "Pool":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _backlog(self) -> int:
        # A worker that is importing a task will soon be free to run it.
        warming = {worker.busy for worker in self._workers}
        return sum(
            len(queued_jobs) - (task.partition(":")[0] in warming)
            for task, queued_jobs in self._waiting.items()
        )

    def _serve(self, worker: WorkerProcess) -> None:
        while queued_jobs := self._take(worker):
            try:
                with self._changed:
                    if self._closed:
                        raise CannotStart("the build was interrupted")
                    worker.start()
                    # `start` clears this set when it replaces a dead process.
                    worker.imported.add(worker.busy.partition(":")[0])
                replies = worker.run([one.job for one in queued_jobs], queued_jobs[0].seconds)
            except CannotStart as error:
                replies = [Reply(problems=(error.problem,))] * len(queued_jobs)
                self._fail_waiting(replies[0])
            with self._changed:
                worker.busy = ""
            for queued, reply in zip(queued_jobs, replies, strict=True):
                queued.reply.set_result(reply)
        worker.discard()

    def _take(self, worker: WorkerProcess) -> list[QueuedJob]:
        with self._changed:
            self._changed.wait_for(lambda: self._closed or self._choose(worker))
            if self._closed or not (task := self._choose(worker)):
                return []
            queue = self._waiting[task]
            queued_jobs = [queue.popleft() for _ in range(min(queue[0].batch, len(queue)))]
            if not queue:
                del self._waiting[task]
            worker.busy = task
            worker.imported.add(task.partition(":")[0])
            self._changed.notify_all()
            return queued_jobs

    def _fail_waiting(self, reply: Reply) -> None:
        with self._changed:
            queued_jobs = [queued for queue in self._waiting.values() for queued in queue]
            self._waiting.clear()
        for queued in queued_jobs:
            queued.reply.set_result(reply)

    def _choose(self, worker: WorkerProcess) -> str | None:
        """Prefer a task whose libraries this worker has loaded: an import costs up to a second."""
        for task in self._waiting:
            if task.partition(":")[0] in worker.imported:
                return task
        for task, queued_jobs in self._waiting.items():
            module = task.partition(":")[0]
            about_to_take = sum(
                module in other.imported and other.busy in ("", module) for other in self._workers
            )
            if len(queued_jobs) > about_to_take:
                return task
        return None
