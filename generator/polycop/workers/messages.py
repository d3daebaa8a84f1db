"""What the main process and its workers say to each other."""

from typing import IO

from msgspec import Struct, msgpack

from polycop.diagnostics import Place, Problem

#: A worker's first line. Whatever comes before it was printed while Python started.
READY = b"\0polycop worker ready\n"


class Job(Struct, frozen=True):
    """One call of a task's function, as the main process sends it to a worker."""

    #: "module:function". The function takes one annotated request. No function: call `warm_up`.
    task: str
    request: bytes
    #: What to call it in a message.
    label: str
    #: The file of the course that it runs, if any. Such a job is isolated and tracked.
    source: str = ""
    #: The function of that file that it calls. Empty for a script.
    source_function: str = ""
    #: Whether any warning but a deprecation is an error.
    strict: bool = False
    #: Whether it repeats a job, to see if the result is the same.
    is_second_run: bool = False
    #: For a lesson's cells, their folder, in which they may write files.
    folder: str = ""


class Reply(Struct, frozen=True):
    """A worker's answer to a job: the encoded result or the errors, and what the job read."""

    payload: bytes = b""
    #: What the job read, each with its digest. The main process fills in the empty digests.
    dependencies: dict[str, str] = {}
    problems: tuple[Problem, ...] = ()
    #: Whether the job may have used randomness that could not be seeded.
    may_vary: bool = False
    #: Whether it measures durations, which cannot be expected to come out the same twice.
    is_timed: bool = False
    #: The files that it looked for, did not find and then wrote: a cache of the author's own.
    saved: tuple[str, ...] = ()
    #: Dependencies that the job itself has changed, in their final state. An empty one is dropped.
    settled: dict[str, str] = {}
    #: The cell that has started, to blame for a crash.
    running: Place | None = None
    #: The library modules that the job imported, for its worker to load before the next one.
    imported: tuple[str, ...] = ()
    #: Whether the job ran in the worker's own process, which must now be replaced.
    is_last: bool = False

    def errors(self) -> list[Problem]:
        return [problem for problem in self.problems if problem.severity == "error"]


def framed(message: object) -> bytes:
    data = msgpack.encode(message)
    return len(data).to_bytes(8, "big") + data


def send(stream: IO[bytes], message: object) -> None:
    stream.write(framed(message))
    stream.flush()


def receive(stream: IO[bytes]) -> bytes:
    size = int.from_bytes(stream.read(8), "big")
    data = stream.read(size)
    if not size or len(data) < size:
        raise EOFError
    return data
