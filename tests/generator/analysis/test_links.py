import numpy as np
import pandas as pd
import pytest
from scipy import stats

from polycop.analysis import comparison, features, validation
from polycop.analysis.conclusion import conclude
from polycop.analysis.describe import describe
from polycop.analysis.links import find_links
from polycop.analysis.significance import Evidence
from tests.benchmarks.report_rates import KINDS, claims, simulate

A, B, C, NOISE = np.random.default_rng(0).normal(size=(4, 200))
GROUP = np.arange(200) // 10


@pytest.fixture
def links_of(study_of):
    def find(*table, **options):
        return {link["column"]: link for link in find_links(study_of(*table, **options))["links"]}

    return find


@pytest.mark.parametrize("kind", KINDS)
def test_noise_shows_nothing_and_a_real_link_is_found(tmp_path, kind):
    path = tmp_path / "table.csv"
    assert sum(bool(claims(simulate(kind, seed), path, True)[0]) for seed in range(15)) <= 2
    assert not claims(simulate(kind, 0), path)[1]
    assert claims(simulate(kind, 0, slope=4), path) == ({"x0"}, True)


@pytest.mark.parametrize("scale", [1e-4, 1, 1e5])
def test_the_figures_of_a_link_can_be_checked_by_hand(links_of, scale):
    x, y = scale * (A + 3), A + NOISE
    link = links_of({"x": x, "y": y})["x"]
    low, high = (round(cut["value"], cut["decimals"]) for cut in link["at"])
    assert link["values"] == pytest.approx([y[x <= low].mean(), y[x >= high].mean()])
    assert (link["shape"], link["strength"]) == ("rises", "strong")


def test_collinear_curved_and_derived_columns_have_no_link_of_their_own(links_of):
    found = links_of({"a": A, "b": A + B / 10, "y": -A - B / 2 + NOISE / 5})
    assert [(link["shape"], link["standing"]) for link in found.values()] == [
        ("falls", "shared")
    ] * 2
    assert links_of({"a": A, "y": (A - 0.3) ** 2 + NOISE / 3})["a"]["shape"] == "valley"
    found = links_of({"a": A, "b": B, "c": C, "y": (4 * A + 6 * B).round()})
    assert {name: link["standing"] for name, link in found.items()} == dict.fromkeys(
        "ab", "derived"
    )


def test_links_that_turn_round_say_so(links_of):
    student = links_of("default", "default")["student"]
    assert (student["at"], student["standing"]) == (["No", "Yes"], "reversed")
    link = links_of({"pupil": GROUP, "x": GROUP + A, "y": GROUP - A + NOISE / 2})["x"]
    assert (link["shape"], link["basis"], link["contrary"]) == ("falls", "within", True)


def test_a_power_law_is_found_despite_exceptions(links_of):
    logs = np.r_[9, 10, 11, 2 * A[3:]], np.r_[0, 0, 0, (1.5 * A + NOISE / 3)[3:]]
    link = links_of({"body": np.exp(logs[0]), "y": np.exp(logs[1])})["body"]
    assert link["exponent"] == pytest.approx(0.75, abs=0.03)


def test_one_row_makes_no_link(links_of):
    assert not links_of({"a": np.r_[50, A[1:]], "b": B, "y": np.r_[50, NOISE[1:]]})


def test_a_schools_own_feature_counts_once_for_each_school(links_of):
    school, false = np.arange(200) // 25, 0
    for seed in range(10):
        budget, level = np.random.default_rng(seed).normal(size=(2, 8))[:, school]
        found = links_of(
            {"school": [f"s{k}" for k in school], "budget": budget, "y": level + NOISE}
        )
        assert "school" in found
        false += "budget" in found
    assert false <= 1


def test_a_shared_trend_or_season_is_no_link(links_of):
    season = 5 * np.abs(np.arange(200) % 12 - 6) + np.arange(200) / 5
    months = pd.date_range("2000", periods=200, freq="MS")
    assert not links_of({"month": months, "x": season + A, "y": season + NOISE})


def test_links_survive_gaps_and_name_a_class(links_of):
    holes = np.random.default_rng(1).random((3, 200)) < 0.4
    found = links_of(
        dict(zip("abc", np.where(holes, np.nan, [A, B, C]), strict=True)) | {"y": A - B}
    )
    assert set(found) == {"a", "b"}
    assert links_of("penguins", "species")["flipper_length_mm"]["outcome"] == "Gentoo"


@pytest.mark.parametrize("slope", [0, 1])
def test_the_shocks_that_a_panel_shares_neither_make_nor_hide_a_finding(study_of, slope):
    random = np.random.default_rng(0)
    own, shared = random.normal(size=(2, 20, 30)), random.normal(size=(2, 1, 30))
    x = (own[0] + shared[0]).cumsum(axis=1)
    y = (own[1] + 9 * shared[1]).cumsum(axis=1) + slope * x
    unit, year = np.divmod(np.arange(600), 30)
    study = study_of({"state": unit, "year": 63 + year, "x": x.ravel(), "y": y.ravel()})
    assert (study.group, study.series.cycles) == ("state", ())
    assert [link["shape"] for link in find_links(study)["links"]] == ["rises"] * slope


def test_one_mistyped_row_makes_no_curve_and_hides_no_good_prediction(study_of):
    x, noise = np.random.default_rng(0).normal(size=(2, 200))
    study = study_of({"x": np.r_[-3, x[1:]], "y": np.r_[15, (x + noise / 8)[1:]]})
    found = find_links(study)
    assert [link["bent"] for link in found["links"]] == [False]
    scores = comparison.compare([validation.score(study, False)])
    assert conclude(describe(study), scores, found)["grade"] == "mostly"


def test_fair_evidence_between_and_within_groups_adds_up():
    joint = features._together(Evidence(0.002, -0.66), Evidence(0.003, -0.36, "within"))
    fisher = stats.combine_pvalues([0.002, 0.003]).pvalue
    assert (joint.p, joint.r, joint.basis) == (pytest.approx(5 * fisher), -0.66, "rows")
    opposed = features._together(Evidence(0.002, 0.66), Evidence(0.003, -0.36, "within"))
    assert opposed.p == pytest.approx(0.005)
