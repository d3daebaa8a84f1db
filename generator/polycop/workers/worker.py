"""A worker process: it runs jobs in the course's root until its parent ends."""

import gc
import importlib
import os
import queue
import signal
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import IO, Any, get_type_hints

from msgspec import msgpack

from polycop.workers.job.diagnostics import explain
from polycop.workers.messages import READY, Job, Reply, receive, send


def main() -> None:
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # The course's own print and input must not touch the pipes.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout.flush()
    replies.write(READY)
    replies.flush()
    inbox: queue.SimpleQueue[list[Job]] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(jobs, inbox), daemon=True).start()
    # Imports and layout make millions of objects and little garbage.
    gc.set_threshold(100_000, 20, 20)
    while True:
        send(replies, [_run(job) for job in inbox.get()])


def _listen(jobs: IO[bytes], inbox: "queue.SimpleQueue[list[Job]]") -> None:
    try:
        while True:
            inbox.put(msgpack.decode(receive(jobs), type=list[Job]))
    finally:
        # The parent is gone, however it ended: stop the running job, and what that job started.
        if sys.platform != "win32":
            os.killpg(0, signal.SIGKILL)
        os._exit(0)


def _run(job: Job) -> Reply:
    try:
        if ":" not in job.task:
            _warm_up(job.task)
            return Reply()
        function, request_type = _task(job.task)
        request = msgpack.decode(job.request, type=request_type)
        if not job.source:
            return Reply(msgpack.encode(function(request)))
        from polycop.workers.job.isolation import run_isolated

        _warm_up(module := job.task.partition(":")[0])
        if prepare := getattr(sys.modules[module], "prepare", None):
            prepare(request)
        return run_isolated(lambda: function(request), job)
    except Exception as error:
        return Reply(problems=explain(error))


@cache
def _warm_up(module: str) -> None:
    if warm_up := getattr(importlib.import_module(module), "warm_up", None):
        warm_up()


@cache
def _task(name: str) -> tuple[Callable[[Any], object], Any]:
    module, _, attribute = name.partition(":")
    function = getattr(importlib.import_module(module), attribute)
    return function, next(iter(get_type_hints(function).values()))


if __name__ == "__main__":
    main()
elif __name__ == "__mp_main__":
    # A process that `multiprocessing` spawns imports its parent's main module under this name.
    from polycop.workers.job import isolation, script

    isolation.join_job()
    globals().update(script.definitions())
