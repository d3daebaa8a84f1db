"""Run the course's code a second time, to catch what is not reproducible."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from polycop.cache.reader import Reader
from polycop.cache.store import Cache
from polycop.diagnostics import Mistake, Place, Problem
from polycop.pipeline.session import Session
from polycop.workers.jobs import Jobs, irreproducible
from polycop.workers.pool import Pool


def unreproducible(session: Session, places: dict[str, Place]) -> Iterator[Problem]:
    """`places` says where the work of each label was asked for."""
    reader = Reader(session.fingerprints)
    # New processes and an empty cache: nothing of the first run can show through.
    with tempfile.TemporaryDirectory() as empty, Pool(session.root) as pool:
        again = Jobs(
            session.fingerprints,
            Cache(Path(empty)),
            pool,
            session.observer,
            session.jobs.time_limit,
        )
        runs = {
            label: [jobs.start(task, request, label, reader) for jobs in (session.jobs, again)]
            for label, (task, request) in session.executed.items()
        }
        for label, (first, second) in runs.items():
            try:
                is_same = first() == second()
            except Mistake:
                is_same = False
            if not is_same:
                yield irreproducible(label, places.get(label))
