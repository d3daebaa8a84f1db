import numpy as np
import pandas as pd
import pytest

from polycop.analysis.describe import describe
from polycop.analysis.legible import legible
from polycop.diagnostics import Mistake

X, NOISE = np.random.default_rng(0).normal(size=(2, 60))


@pytest.mark.parametrize(
    ("values", "options", "task", "reason", "classes"),
    [
        (NOISE, {}, "regression", "numbers", ()),
        ([2, 3, 4, 5, 6] * 12, {}, "regression", "numbers", ()),
        ([0, 1, 1] * 20, {}, "binary", "two_values", ("0", "1")),
        ([0, 1, 1] * 20, {"task": "regression"}, "regression", "option", ()),
        ([1, 2, 3, 3] * 15, {}, "multiclass", "codes", ("3", "1", "2")),
        (["Oui", "Oui", "Non"] * 20, {}, "binary", "text", ("Non", "Oui")),
        (["ill", "well", "well"] * 20, {}, "binary", "text", ("well", "ill")),
        (["ill", "well", "well"] * 20, {"positive": "WELL"}, "binary", "text", ("ill", "well")),
    ],
)
def test_the_task_follows_the_target(study_of, values, options, task, reason, classes):
    target = study_of({"x": X, "Y ": values}, **options).target
    assert (target.task, target.reason, target.classes) == (task, reason, classes)


def test_everything_left_out_has_its_reason(study_of):
    columns = {
        "studentId": range(100, 160),
        "name": [f"n{i}" for i in range(60)],
        "town": [f"t{i % 40}" for i in range(60)],
        "same": 1,
        "blank": "",
        "remark": [1.5, 2.5, 3.5] + [None] * 57,
        "unwanted": NOISE,
        "x": [None, *X[1:]],
        "y": ["a", None, "typo"] + ["a", "b", "b"] * 19,
    }
    study = study_of(columns, drop=["UNWANTED"])
    assert study.columns_left_out == {
        "studentId": "identifier",
        "name": "identifier",
        "town": "group",
        "same": "constant",
        "blank": "empty",
        "remark": "gaps",
        "unwanted": "option",
    }
    expected = {"not_data": [], "incomplete": [], "no_target": [3], "rare_class": [4]}
    assert (study.rows_left_out, len(study.y)) == (expected, 58)
    assert list(study_of(columns, columns=["studentId"]).inputs) == ["studentId"]


def test_categories_and_dates_become_numbers(study_of):
    days = pd.date_range("2027-01-01", periods=4, freq="2D")
    study = study_of({"g": list("abbc"), "day": days, "y": X[:4]})
    assert [term.name for term in study.terms] == ["g=a", "g=c", "day"]
    assert study.x.tolist() == [[1, 0, 0], [0, 0, 2], [0, 0, 4], [0, 1, 6]]


def test_flags(study_of):
    y = np.exp(X)
    flags = describe(study_of({"n": X.argsort().argsort(), "log": X, "other": NOISE, "y": y}))[
        "flags"
    ]
    assert (flags["leaks"], flags["counters"], flags["few_rows"]) == (["n", "log"], ["n"], False)
    band = np.where(X > 1, "high", "low")
    flags = describe(study_of({"x": X, "band": band, "other": NOISE, "y": X > 1}))["flags"]
    assert flags["leaks"] == ["x", "band"]
    assert flags["imbalance"]
    assert flags["few_rows"]


def test_copies_are_grouped_but_coincidences_are_not(study_of):
    doubled = study_of({"x": np.tile(X, 2), "y": np.tile(NOISE, 2)})
    assert doubled.groups.tolist() == [*range(60)] * 2
    assert doubled.repeats == [*range(62, 122)]
    coarse = study_of("default", "default", columns=["student"])
    assert len(set(coarse.groups)) == 10_000


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        ({"x": X, "grade": NOISE}, {"target": "grdae"}, "did you mean 'grade'"),
        ({"x": X, "y": NOISE}, {"drop": ["x"]}, "no column is left"),
        ({"x": X, "y": NOISE}, {"drop": ["y"]}, "is dropped"),
        ({"x": X, "y": NOISE}, {"task": "classification"}, "limit is 20 classes"),
        ({"x": X, "y": 1}, {}, "same value"),
        ({"x": X * 1e200, "y": NOISE}, {}, "change its unit"),
        ({"x": X[:2], "y": X[:2]}, {}, "fewer than 3 rows"),
        ({"x": X, "y": ["a", "b"] * 30}, {"task": "regression"}, "holds text"),
        ({"x": X, "y": ["no", "yes"] * 30}, {"positive": "yess"}, "did you mean 'yes'"),
        ({"y": X[:4]} | {f"x{j}": X[:4] for j in range(1001)}, {}, "1,000 columns"),
    ],
)
def test_mistakes(study_of, columns, options, words):
    with pytest.raises(Mistake) as raised:
        study_of(columns, **options)
    problem = raised.value.problems[0]
    assert words in f"{problem.message} {problem.hint}"


def test_characters_that_no_font_has_are_spelt_out():
    assert legible({"齿": ["ѝ œ m² 齿"]}) == {"齿": ["ѝ œ m² [U+9F7F]"]}


@pytest.mark.parametrize(("adds_up", "rows"), [(True, 40), (False, 50)])
def test_each_years_total_is_left_out(study_of, adds_up, rows):
    counts = np.random.default_rng(0).integers(100, 900, (10, 5))
    if adds_up:
        counts[:, 2] = counts.sum(axis=1) - counts[:, 2]
    origin = ["farmers", "clerks", "Ensemble", "workers", "retired"] * 10
    table = {"year": 2000 + np.arange(50) // 5, "origin": origin, "passed": counts.ravel()}
    assert len(study_of(table | {"y": NOISE[:50]}).y) == rows
