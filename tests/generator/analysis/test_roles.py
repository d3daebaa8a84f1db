import numpy as np
import pandas as pd
import pytest

from polycop.analysis.describe import describe
from polycop.diagnostics import Mistake

RANDOM = np.random.default_rng(0)
X, NOISE = RANDOM.normal(size=(2, 120))
PERSON, VISIT = np.divmod(np.arange(120), 6)
Y = NOISE + 2 * RANDOM.normal(size=20)[PERSON]
WALK = NOISE.cumsum()
SHUFFLE = RANDOM.permutation(120)
WORDS = np.array(
    [f"{a}{b}" for a in ("Ma", "Lo", "Ив", "Ka") for b in ("ra", "ne", "ан", "to", "li")]
)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Student number", 100 + 3 * SHUFFLE),
        ("Фак. №", 7 * SHUFFLE),
        ("N° étudiant", 7 * SHUFFLE),
        ("Opiskelija", RANDOM.integers(10**7, 10**8, 120)),
        ("Indeks", 22_400_000 + 701 * SHUFFLE),
        ("k", np.arange(120)),
    ],
)
def test_student_numbers_are_left_out(study_of, name, values):
    assert study_of({name: values, "x": X, "y": NOISE}).columns_left_out == {name: "identifier"}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("salary", RANDOM.integers(20_000, 90_000, 120)),
        ("number of employees", 37 * SHUFFLE),
        ("student", RANDOM.choice(["yes", "no"], 120)),
        ("subject", RANDOM.choice(["Maths", "Art", "Latin"], 120)),
        ("class", RANDOM.choice(["6A", "6B", "6C", "6D"], 120)),
        ("month", np.tile(pd.date_range("2020", periods=12, freq="MS").month_name(), 10)),
        ("dose", PERSON),
        ("built", RANDOM.integers(1950, 2000, 120)),
        ("geboorte", pd.Timestamp("2005") + pd.to_timedelta(np.sort(RANDOM.choice(900, 120)), "D")),
    ],
)
def test_real_features_are_kept(study_of, name, values):
    study = study_of({name: values, "x": X, "y": NOISE + PERSON * (name == "dose")})
    assert (study.columns_left_out, study.series) == ({}, None)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("Oppilas", WORDS[PERSON]),
        ("Élève", WORDS[PERSON % 4]),
        ("Kto", np.char.add(np.char.add(WORDS, " "), np.char.upper(WORDS) + "V")[PERSON % 5]),
        ("patientID", PERSON),
        ("Chick", 1 + PERSON),
    ],
)
@pytest.mark.parametrize("order", [np.arange(120), SHUFFLE])
def test_a_repeating_label_is_the_group(study_of, name, values, order):
    study = study_of(pd.DataFrame({name: values, "visit": VISIT, "x": X, "y": Y}).iloc[order])
    assert (study.group, list(study.inputs), study.series) == (name, ["visit", "x"], None)


def test_a_code_is_the_group_even_where_growth_hides_its_effect(study_of):
    assert study_of({"Chick": PERSON, "visit": VISIT, "y": Y + 10 * VISIT}).group == "Chick"
    assert study_of({"dose": PERSON, "visit": VISIT, "y": NOISE + PERSON}).group is None


def test_options_overrule_and_dropping_does_not_hide_a_group(study_of):
    table = {"unit": WORDS[PERSON], "site": PERSON % 5, "x": X, "y": Y}
    assert study_of(table, drop=["unit"]).group == "unit"
    assert study_of(table, columns=["x"]).group == "unit"
    assert study_of(table, group="SITE").group == "site"
    assert study_of(table, group="none").group is None
    assert "unit" in study_of(table, categorical=["unit"]).inputs
    for options in ({"time": "unit"}, {"group": "y"}, {"log": ["x"]}):
        with pytest.raises(Mistake):
            study_of(table, **options)


def test_namesakes_are_no_group_and_nested_groups_use_the_wider(study_of):
    names = {"first name": WORDS[PERSON], "last name": WORDS[VISIT]}
    study = study_of(names | {"x": X, "y": NOISE})
    assert (study.group, list(study.inputs)) == (None, ["x"])
    study = study_of({"pupil": np.arange(120) // 2, "school": WORDS[PERSON], "x": X, "y": Y})
    assert (study.group, list(study.inputs)) == ("school", ["x"])


@pytest.mark.parametrize(
    "time",
    [
        {"d": pd.date_range("2020", periods=120, freq="MS")},
        {"d": pd.bdate_range("2020", periods=120)},
        {"d": pd.Timestamp("2020") + pd.to_timedelta(RANDOM.integers(1, 9, 120).cumsum(), "D")},
        {"an": 1900 + np.arange(120)},
        {"an": 2000 + np.arange(120) // 12, "m": 1 + np.arange(120) % 12},
        {"q": pd.period_range("1990", periods=120, freq="Q").astype(str)},
        {"week": np.arange(120)},
    ],
)
def test_a_series_is_found_in_any_order(study_of, time):
    study = study_of(pd.DataFrame(time | {"x": X, "y": WALK}).iloc[SHUFFLE])
    assert study.series.clock.columns == tuple(time)
    assert study.history[np.argsort(SHUFFLE)][1:, 0] == pytest.approx(WALK[:-1])


def test_panels_and_undated_series(study_of):
    shop, year = np.divmod(np.arange(120), 40)
    study = study_of({"shop": WORDS[shop], "year": 1980 + year, "x": X, "y": WALK})
    assert (study.group, study.modelled.sum()) == ("shop", 117)
    assert study_of({"x": X.cumsum(), "y": WALK}).series
    assert not study_of({"x": X, "y": np.sort(NOISE)}).series


def test_gaps_lose_no_row_or_class(study_of):
    kinds = np.repeat(["a", "b", "c"], 40)
    data = describe(study_of({"x": X, "mass": np.where(kinds == "c", np.nan, NOISE), "y": kinds}))
    assert data["target"]["counts"] == [40, 40, 40]
    assert [column["gaps"] for column in data["inputs"]] == [0, 40]
    assert (data["gaps"]["outcome"], data["gaps"]["incomplete"]) == ("c", 1)


def test_a_power_law_gets_logarithms_and_a_typing_mistake_does_not(study_of):
    assert study_of({"x": np.exp(2 * X), "y": np.exp(1.5 * X + NOISE / 3)}).logged == ["y", "x"]
    assert study_of({"x": X, "y": np.r_[150, 12 + NOISE[1:]]}).logged == []
