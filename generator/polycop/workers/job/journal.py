"""A file in which a job, and each process that it starts, records what it read and how it ended."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from msgspec import msgpack

from polycop.diagnostics import Place
from polycop.workers.messages import Reply, framed, receive

#: The environment variable through which a spawned process finds its job's journal.
VARIABLE = "POLYCOP_JOURNAL"
#: The one that tells a worker where to keep journals, so that the main process can read them.
FOLDER = "POLYCOP_JOURNALS"


class Journal:
    """How a job's processes report to their worker, even if they then crash.

    Each entry is a part of the job's `Reply`. Entries are appended, so several processes can write.
    """

    def __init__(self, folder: str) -> None:
        #: The job's own temporary folder, which goes when the job ends.
        self.folder = folder
        self.path = str(Path(folder, "journal"))

    @classmethod
    def current(cls) -> "Journal":
        """That of the job to which this process belongs."""
        return cls(os.environ[VARIABLE].partition(os.pathsep)[0])

    def note_running(self, place: Place) -> None:
        self.add(Reply(running=place))

    def add(self, part: Reply) -> None:
        # Opened anew each time, as course code may close descriptors that it does not know.
        with open(self.path, "ab", buffering=0) as file:  # noqa: PTH123
            file.write(framed(part))

    def read(self) -> Reply:
        parts = []
        with open(self.path, "rb") as file, contextlib.suppress(EOFError):  # noqa: PTH123
            while True:
                parts.append(msgpack.decode(receive(file), type=Reply))
        problems = [*dict.fromkeys(problem for part in parts for problem in part.problems)]
        errors = [problem for problem in problems if problem.severity == "error"]
        # A file counts in the state in which it was first read.
        read = dict(
            dependency for part in reversed(parts) for dependency in part.dependencies.items()
        )
        settled = {name: state for part in parts for name, state in part.settled.items()}
        return Reply(
            payload=b"".join(part.payload for part in parts),
            dependencies={
                name: state for name, state in (read | settled).items() if settled.get(name) != ""
            },
            running=next((part.running for part in reversed(parts) if part.running), None),
            problems=(*errors, *(problem for problem in problems if problem not in errors)),
            may_vary=any(part.may_vary for part in parts),
            is_timed=any(part.is_timed for part in parts),
            saved=tuple(path for part in parts for path in part.saved),
            imported=tuple(name for part in parts for name in part.imported),
        )


def read_so_far(journals: str) -> dict[str, str]:
    """The dependencies of the job that has its journal in this folder, while it runs."""
    with contextlib.suppress(OSError):
        for folder in Path(journals).iterdir():
            return Journal(str(folder)).read().dependencies
    return {}


@contextlib.contextmanager
def temporary_journal() -> Iterator[Journal]:
    with tempfile.TemporaryDirectory(dir=os.environ[FOLDER], ignore_cleanup_errors=True) as folder:
        Path((journal := Journal(folder)).path).touch()
        yield journal
