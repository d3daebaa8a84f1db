"""What version 0.1 made of the shipped exams with seed 1. The records are its own."""

from pathlib import Path

import pytest
from msgspec import structs

from polycop.cache.reader import Reader
from polycop.exams import making, records
from polycop.exams.definition import load_exam
from polycop.pipeline.context import make_in_parallel
from tests.project import Project

HERE = Path(__file__).parent


@pytest.mark.parametrize(("name", "keeps_codes"), [("midterm", True), ("final", False)])
def test_the_same_exam_and_seed_keep_their_data_and_answers(name, keeps_codes):
    released = records.read_record(HERE / "released" / f"{name}.json").variants
    project = Project.at(HERE.parents[2])
    with project.pool:
        session = project.session()
        exam = load_exam(
            Reader(session.fingerprints), session.course, f"content/exams/{name}.toml", ["en"]
        )
        made = make_in_parallel(
            session,
            released,
            lambda context, old: making._variant(
                context, exam, 1, old.number, "en", released, False
            ),
        )
    for old, new in zip(released, (one.variant for one in made), strict=True):
        assert old.answers == tuple(structs.replace(one, accepted=()) for one in new.answers)
        # The final has figures, which its codes did not cover.
        assert old.code == (new.code if keeps_codes else new.former_code)
