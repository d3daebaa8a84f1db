import io
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from polycop.analysis.extract import extract
from polycop.analysis.final import Final
from polycop.analysis.predictions import predictions
from polycop.analysis.script import script
from polycop.analysis.settings import Settings
from polycop.analysis.study import prepare
from polycop.analysis.validation import CLASSIFIERS, REGRESSORS, score
from polycop.diagnostics import Mistake

X, NOISE = np.random.default_rng(0).normal(size=(2, 60))
PLAIN = {"x": [None, *X[1:]], "kind": ["rare", None, *["a", "it's"] * 29]}
MONTHS = pd.date_range("2020", periods=60, freq="MS")
SEASON = 5 * np.sin(np.arange(60) * np.pi / 6) + X + NOISE / 3


@pytest.fixture
def agrees(tmp_path, monkeypatch, capsys):
    def check(final):
        (tmp_path / "model.py").write_text(script(final), encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["model.py", final.study.settings.file])
        runpy.run_path(str(tmp_path / "model.py"))
        study, printed = final.study, capsys.readouterr().out.split()
        expected = final.predict(study.design[study.modelled])
        if study.classes:
            assert printed == [study.target.classes[k] for k in expected.argmax(axis=1)]
        else:
            expected = np.exp(expected) if study.log_target else expected
            assert list(map(float, printed)) == pytest.approx(expected, rel=1e-5, abs=1e-6)

    return check


@pytest.fixture
def predict(tmp_path):
    def run(final, table, margin=1):
        pd.DataFrame(table).to_csv(tmp_path / "new.csv", index=False)
        return pd.read_csv(io.StringIO(predictions(final, tmp_path / "new.csv", margin)))

    return run


@pytest.mark.parametrize("name", [*REGRESSORS, "trees"])
def test_the_script_reproduces_each_regression(study_of, agrees, name):
    final = Final(study_of(PLAIN | {"y": np.exp(X + NOISE)}, log=["y"]), name)
    agrees(final)
    assert "polycop" not in script(final)
    assert "rare" not in script(final)


@pytest.mark.parametrize("name", [*CLASSIFIERS, "trees"])
def test_the_script_reproduces_each_classifier(study_of, agrees, name):
    agrees(Final(study_of(PLAIN | {"y": np.digitize(X + NOISE, [-0.5, 0.5])}), name))


@pytest.mark.parametrize("name", ["last_value", "history", "ridge"])
@pytest.mark.parametrize(
    "time",
    [
        {"month": MONTHS},
        {"month": MONTHS.strftime("%YM%m")},
        {"year": MONTHS.year, "month": MONTHS.month_name()},
        {"month": np.repeat(["June", "July"], 30), "day": np.tile(np.arange(1, 31), 2)},
        {"date": 45_000 + np.arange(60)},
        {"shop": np.repeat(["a", "b"], 30), "year": np.tile(np.arange(1990, 2020), 2)},
    ],
)
def test_the_script_reproduces_a_series(study_of, agrees, time, name):
    study = study_of(time | {"x": X, "y": SEASON})
    assert study.series
    agrees(Final(study, name))


@pytest.mark.filterwarnings("ignore:.*load_merged_cells:DeprecationWarning")
def test_the_script_reads_a_workbook_with_pandas(tmp_path, agrees):
    pd.DataFrame(PLAIN | {"y": NOISE}).to_excel(tmp_path / "t.xlsx", index=False)
    final = Final(prepare(Settings(file=str(tmp_path / "t.xlsx"), target="y", format=2)), "ridge")
    agrees(final)
    assert "pd.read_excel" in script(final)


def test_the_script_reads_a_sheet_of_marks(tmp_path, agrees):
    rows = [f"p{k};{k % 17}/20;{str(round(y, 2)).replace('.', ',')}" for k, y in enumerate(NOISE)]
    (tmp_path / "t.csv").write_text("\n".join(["Marks;;", "name;test;y", *rows]))
    agrees(Final(prepare(Settings(file=str(tmp_path / "t.csv"), target="y", format=2)), "ridge"))


def test_predictions_flag_what_the_data_lack(study_of, predict):
    final = Final(study_of(PLAIN | {"y": np.where(X > 0, "=yes", "no")}), "logistic_l2")
    found = predict(final, {"KIND": ["A", "new", "a"], "x": [1, -50, None], "who": list("pqr")})
    assert found["prediction"].tolist()[:2] == ["'=yes", "no"]
    assert found.filter(like="probability").sum(axis=1).tolist() == pytest.approx([1, 1, 1])
    assert found["outside"].fillna("").tolist() == ["", "x; kind", ""]
    assert found["missing"].fillna("").tolist() == ["", "", "x"]
    with pytest.raises(Mistake):
        predict(final, {"x": [1, 2]})


def test_intervals_hold_their_share_of_new_rows(study_of, predict):
    x, noise = np.random.default_rng(1).normal(size=(2, 1400))
    study, y = study_of({"x": x[:400], "y": (x + noise)[:400]}), (x + noise)[400:]
    margin = score(study, False)["models"][1]["margin"]
    found = predict(Final(study, "least_squares"), {"x": x[400:]}, margin)
    assert np.mean((found["low"] < y) & (y < found["high"])) == pytest.approx(0.95, abs=0.03)


def test_a_series_is_continued_with_widening_intervals(study_of, predict):
    study = study_of({"year": np.arange(1960, 2020), "x": X, "y": NOISE.cumsum()})
    found = predict(Final(study, "last_value"), {"year": [2023, 2020], "x": [0, 0]})
    assert found["prediction"].tolist() == pytest.approx([NOISE.sum()] * 2)
    assert (found["high"] - found["prediction"]).tolist() == pytest.approx([2, 1])
    with pytest.raises(Mistake):
        predict(Final(study, "ridge"), {"year": [2000, 2021], "x": [0, 0]})


@pytest.mark.parametrize(
    "columns",
    [
        PLAIN | {"pupil": np.arange(60) // 3},
        {"year": MONTHS.year, "m": MONTHS.month, "x": X},
        {"d": MONTHS},
    ],
)
def test_an_ejected_table_gives_the_same_study(study_of, columns):
    study = study_of(columns | {"y": SEASON})
    copy = extract(study)
    Path(study.settings.file).write_text(copy["table"], encoding="utf-8")
    again = prepare(Settings(file=study.settings.file, **copy["options"]))
    np.testing.assert_allclose(again.design, study.design, atol=1e-12)
    assert again.groups.tolist() == study.groups.tolist()
