"""Run the course's code a second time, to catch what is not reproducible."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from polycop.cache.reader import Reader
from polycop.cache.store import Cache
from polycop.diagnostics import Mistake, Problem
from polycop.pipeline.session import Session
from polycop.workers.failures import irreproducible
from polycop.workers.jobs import Jobs
from polycop.workers.pool import Pool


def unreproducible(session: Session) -> Iterator[Problem]:
    """Compare each experiment and recipe that the session has run with a second run."""
    reader = Reader(session.fingerprints)
    # New processes and an empty cache: nothing of the first run is reused.
    with tempfile.TemporaryDirectory() as empty, Pool(session.root) as pool:
        again = Jobs(
            session.fingerprints,
            Cache(Path(empty)),
            pool,
            session.observer,
            session.jobs.time_limit,
        )
        runs = [
            (
                task.job(request, label),
                [jobs.start(task, request, label, reader) for jobs in (session.jobs, again)],
            )
            for (task, request), label in session.executed.items()
        ]
        for job, (first, second) in runs:
            try:
                is_same = first() == second()
            except Mistake:
                is_same = False
            if not is_same:
                yield irreproducible(job, session.root)
