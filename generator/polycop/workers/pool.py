"""Worker processes, started when there is work, with a time limit on each job."""

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path

from polycop.diagnostics import environment_problem
from polycop.workers.messages import Job, Reply
from polycop.workers.worker_process import CannotStart, WorkerProcess

_ABANDONED = Reply(problems=(environment_problem("the build was interrupted"),))


@dataclass(eq=False)
class QueuedJob:
    """A job that waits in the pool, with its time limit and the future that gets its reply."""

    job: Job
    seconds: float
    #: How many jobs of this task may be sent at once. For tasks of a few milliseconds.
    batch: int = 1
    reply: Future[Reply] = field(default_factory=Future)
    #: When a session last asked for it.
    asked_at: float = field(default_factory=time.time)
    #: Whether the pool stopped it, so that its reply says nothing of the course.
    is_stopped: bool = False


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
        #: The jobs that another session may join, until they end.
        self._open: dict[Hashable, QueuedJob] = {}
        self._running: dict[WorkerProcess, list[QueuedJob]] = {}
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

    def share(self, key: Hashable, queued: QueuedJob) -> QueuedJob:
        """Submit a job, or give the same one that an earlier session is still waiting for."""
        with self._changed:
            earlier = self._open.get(key)
            if earlier and not (earlier.reply.done() or earlier.is_stopped):
                earlier.asked_at = queued.asked_at
                return earlier
            self._open[key] = queued
            self.submit(queued)
        queued.reply.add_done_callback(lambda _: self._forget(key, queued))
        return queued

    def stop(self, is_outdated: Callable[[QueuedJob, dict[str, str]], bool]) -> None:
        """Fail some of the shared jobs, each judged with the dependencies that it has so far."""
        stopped = []
        with self._changed:
            shared = set(self._open.values())
            for worker, batch in self._running.items():
                read = worker.dependencies()
                if all(one in shared and is_outdated(one, read) for one in batch):
                    for one in batch:
                        one.is_stopped = True
                    worker.kill()
            for task, queue in [*self._waiting.items()]:
                for one in [one for one in queue if one in shared and is_outdated(one, {})]:
                    one.is_stopped = True
                    queue.remove(one)
                    stopped.append(one)
                if not queue:
                    del self._waiting[task]
        for one in stopped:
            one.reply.set_result(_ABANDONED)

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._fail_waiting(_ABANDONED)
            for worker in self._workers:
                worker.kill()
            self._changed.notify_all()

    def _forget(self, key: Hashable, queued: QueuedJob) -> None:
        with self._changed:
            if self._open.get(key) is queued:
                del self._open[key]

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
                del self._running[worker]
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
            worker.busy, self._running[worker] = task, queued_jobs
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
