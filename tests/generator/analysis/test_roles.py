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
        ("school", np.random.default_rng(1).binomial(16, 0.7, 120)),
        ("hospital", np.random.default_rng(1).poisson(2, 120)),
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
    table = {"unit": WORDS[PERSON], "wing": PERSON % 5, "x": X, "y": Y}
    assert study_of(table, drop=["unit"]).group == "unit"
    assert study_of(table, columns=["x"]).group == "unit"
    assert study_of(table, group="WING").group == "wing"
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
        {"Date": 45_000 + np.arange(120) * 7 // 5},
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


@pytest.mark.parametrize(
    "names",
    [
        ["Léa", "Hugo", "Maïwenn", "Inès"],
        ["ИВАН", "Мария", "Зорница"],
        ["Bob K.", "Alice", "Oluwaseun", "Tamsin", "Siobhan"],
        ["Anna", "Tom"],
    ],
)
def test_a_few_first_names_are_no_feature(study_of, names):
    study = study_of({"qui": np.array(names)[PERSON % len(names)], "x": X, "y": Y})
    assert (list(study.inputs), study.group) == (["x"], "qui" if len(names) > 2 else None)


@pytest.mark.parametrize("names", [["Paris", "Nancy", "Florence"], ["Min", "Max", "Mean"]])
def test_words_that_may_be_names_are_categories(study_of, names):
    assert "k" in study_of({"k": np.array(names)[PERSON % 3], "x": X, "y": Y}).inputs


def test_numbered_classes_and_trees_are_groups(study_of):
    code = 180 + 100 * PERSON**2
    late = pd.DataFrame({"k": code, "x": X, "y": Y}).iloc[np.r_[1:120, 0]]
    assert study_of(late).group == "k"
    assert study_of({"Tree": PERSON % 5, "x": X, "y": NOISE}).group == "Tree"
    assert study_of({"class": 1 + PERSON % 12, "x": X, "y": NOISE}).group is None


def test_the_age_of_patients_is_not_a_wider_group(study_of):
    random, patient = np.random.default_rng(1), np.repeat(np.arange(60), 4)
    age = random.permutation(20 + np.arange(60) % 20)[patient]
    y = 3 * random.normal(size=60)[patient] + random.normal(size=240)
    study = study_of({"patient": patient, "age": age, "y": y})
    assert (study.group, list(study.inputs)) == ("patient", ["age"])


def test_one_huge_value_is_no_difference_between_groups(study_of):
    table = {"patient": np.r_[99, PERSON[1:]], "x": X, "y": np.r_[1000, NOISE[1:]]}
    assert describe(study_of(table))["group"]["share"] is None


DAYS = pd.date_range("2021-03-01", periods=120)


@pytest.mark.parametrize(
    "time",
    [
        {"Month": DAYS.month, "Day": DAYS.day},
        {"mois": DAYS.month_name(), "jour": DAYS.day},
        {"year": DAYS.year + np.arange(120) // 60, "month": DAYS.month, "day": DAYS.day},
    ],
)
def test_a_date_split_over_columns_is_one_series(study_of, time):
    study = study_of(time | {"x": X, "y": WALK})
    assert (study.series.clock.columns, study.group) == (tuple(time), None)
    assert study.history[1:, 0] == pytest.approx(WALK[:-1])


def test_an_undated_series_is_found_though_a_feature_explains_it(study_of):
    walks = np.random.default_rng(1).normal(size=(2, 120)).cumsum(axis=1)
    table = {"all": WALK + X / 5, "a": walks[0], "b": walks[1], "law": PERSON // 15, "y": WALK}
    assert study_of(table).series
    by_size = pd.DataFrame({"a": X, "b": X + NOISE / 9, "c": X - NOISE / 5, "y": X + Y / 20})
    assert not study_of(by_size.sort_values("a")).series


def test_rows_that_agree_because_of_their_gaps_are_not_called_copies(study_of):
    scores = np.random.default_rng(1).integers(0, 30, (3, 120)).astype(float)
    scores[1:, :60] = np.nan
    study = study_of({"a": scores[0], "b": scores[1], "c": scores[2], "y": X > 0})
    assert study.repeats
    assert not describe(study)["flags"]["duplicates_grouped"]


@pytest.mark.parametrize("name", ["date_of_month", "päivä"])
def test_days_of_the_month_are_no_panel(study_of, name):
    days = pd.date_range("2021-01-01", periods=730)
    y = np.random.default_rng(1).normal(size=730).cumsum()
    table = {"year": days.year, "month": days.month, name: days.day, "day": days.day_of_week + 1}
    study = study_of(table | {"y": y})
    assert (study.series.clock.columns, study.group) == (("year", "month", name), None)
    assert study.history[1:, 0] == pytest.approx(y[:-1])


def test_thirty_one_shops_are_no_days(study_of):
    month, shop = np.divmod(np.arange(24 * 31), 31)
    y = np.random.default_rng(1).normal(size=(24, 31)).cumsum(axis=0).ravel()
    study = study_of({"year": 2021 + month // 12, "month": month % 12 + 1, "k": shop + 1, "y": y})
    assert (study.series.clock.columns, study.group) == (("year", "month"), "k")


def test_years_order_a_series_before_row_labels_that_repeat_them(study_of):
    years = 1900 + np.arange(120)
    study = study_of({"rownames": years, "x": X, "Year": years, "y": WALK})
    assert (study.series.clock.columns, list(study.inputs)) == (("Year",), ["x"])


@pytest.mark.parametrize(
    ("name", "values", "kept"),
    [
        ("district", 61_000 + 117 * SHUFFLE, False),
        ("district", 1000 + 117 * SHUFFLE, True),
        ("num_ligne", 1 + SHUFFLE, False),
    ],
)
def test_official_numbers_are_left_out_and_amounts_kept(study_of, name, values, kept):
    assert (name in study_of({name: values, "x": X, "y": NOISE}).inputs) == kept


def test_small_codes_are_flagged_and_counts_are_not(study_of):
    failures = np.repeat([0, 1, 2, 3], [90, 18, 7, 5])[SHUFFLE]
    table = {"diet": 1 + SHUFFLE % 4, "failures": failures, "sex": SHUFFLE // 60, "y": NOISE}
    assert describe(study_of(table))["flags"]["codes"] == ["diet"]
