from pathlib import Path

import pandas as pd
import pytest

from polycop.analysis.settings import Settings
from polycop.analysis.study import prepare

DATA = Path(__file__).parents[3] / "content" / "data"


@pytest.fixture
def study_of(tmp_path):
    """The study of a shipped data set, given by name, or of the given columns."""

    def make(table, target="y", **options):
        path = DATA / f"{table}.csv" if isinstance(table, str) else tmp_path / "table.csv"
        if not isinstance(table, str):
            pd.DataFrame(table).to_csv(path, index=False)
        return prepare(Settings(file=str(path), target=target, **{"format": 2} | options))

    return make
