import warnings

import numpy as np
import pytest
from scipy import stats
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import BayesianRidge, Ridge

from polycop.analysis import classifiers, comparison, curves, regressors, validation
from polycop.analysis.folds import Sample


def compared(study):
    return comparison.compare([validation.score(study, kernels) for kernels in (False, True)])


def simulated(rows=300, classes=0):
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 4)) * [1, 10, 100, 1] + 5
    y = x @ [1, 0.1, 0, 0] + random.normal(size=rows)
    return Sample(x, (y > 6.5).astype(int) if classes else y, np.arange(rows), classes)


@pytest.mark.parametrize("classes", [False, True])
def test_nothing_beats_the_baseline_on_noise(study_of, classes):
    # By chance, ridge gains 7% on this draw, which a 95% interval would take for real.
    random = np.random.default_rng(0)
    x, y = random.normal(size=(100, 500)).T, random.normal(size=100)
    found = compared(
        study_of({f"x{j}": v for j, v in enumerate(x)} | {"y": y > 0 if classes else y})
    )
    assert (found["verdict"], len(found["models"])) == ("nothing", 6)


def test_a_curve_is_won_by_the_gaussian_process_and_a_line_by_no_one(study_of):
    x, noise = np.random.default_rng(0).normal(size=(2, 150))
    curve = compared(study_of({"x": x, "y": np.sin(3 * x) + noise / 10}))
    assert (curve["verdict"], curve["best"]) == ("winner", "gaussian_process")
    assert curve["models"][-1]["loss"]["mean"] < 0.2
    assert compared(study_of({"x": x, "y": 2 * x + noise}))["verdict"] == "tie"


def test_copies_of_noise_cannot_be_learnt(study_of):
    rows = np.tile(np.random.default_rng(0).normal(size=(4, 40)), 3)
    assert compared(study_of(dict(zip("abcy", rows, strict=True))))["verdict"] == "nothing"


def test_the_error_is_over_all_held_out_rows(study_of):
    x, y = np.random.default_rng(0).normal(size=(2, 10))
    baseline = compared(study_of({"x": x, "y": y}))["models"][0]
    # Leaving one row out of a mean multiplies its residual by n / (n - 1).
    assert baseline["error"] == pytest.approx(y.std() * 10 / 9)


def test_gaps_are_filled_from_the_training_rows_alone():
    train = Sample(np.array([[1.0], [np.nan], [3.0]]), np.zeros(3), np.arange(3), 0)
    assert train.scale(np.array([[np.nan], [2.0]])).tolist() == [[0], [0]]


def test_folds_keep_groups_whole_and_time_forwards(study_of):
    x, y = np.random.default_rng(0).normal(size=(2, 60))
    study = study_of({"pupil": np.arange(60) % 15, "x": x, "y": y})
    for train, held in validation.outer_folds(study):
        assert not set(study.groups[train]) & set(study.groups[held])
    study = study_of({"year": np.arange(2020, 1960, -1), "x": x, "y": y})
    years, folds = study.series.time[study.modelled], validation.outer_folds(study)
    assert len(folds) == 10
    assert all(years[train].max() < years[held].min() for train, held in folds)
    assert study.history[:-1, 0] == pytest.approx(y[1:])


def test_trees_show_what_the_other_models_miss(study_of):
    x = np.random.default_rng(0).uniform(-1, 1, size=(4, 150))
    study = study_of(dict(zip("abc", x, strict=False)) | {"y": 4 * (abs(x[0]) < 0.4) + x[3]})
    parts = [validation.score(study, False), validation.score_trees(study)]
    assert comparison.compare(parts)["trees_better"]


def test_too_few_rows_are_not_compared(study_of):
    study = study_of({"x": [0, 2, 8, 9, 10], "y": [1, 1.7, 3, 3.1, 3.8]})
    assert (compared(study)["verdict"], curves.paths(study)) == ("none", None)


def test_no_model_sees_the_rows_that_it_is_scored_on(study_of, monkeypatch):
    def spy(train):
        return lambda x: np.isin(x[:, 0], train.x[:, 0]) * 1e6

    monkeypatch.setattr(validation, "REGRESSORS", {"spy": spy})
    x, y = np.tile(np.random.default_rng(0).normal(size=(2, 30)), 2)
    assert max(validation.score(study_of({"x": x, "y": y}), False)["models"][0]["losses"]) < 10


def test_a_model_that_does_not_converge_gets_no_score(study_of, monkeypatch):
    def stalls(train):
        warnings.warn("stalled", ConvergenceWarning, stacklevel=1)

    monkeypatch.setitem(validation.REGRESSORS, "lasso", stalls)
    found = compared(study_of("auto", "mpg", columns=["weight"]))
    assert found["unfitted"] == [{"name": "lasso", "fitted": False, "cause": "stalled"}]
    assert "lasso" not in [model["name"] for model in found["models"]]


def test_folds_and_subsamples_keep_the_classes_in_proportion():
    y = np.r_[np.ones(30, int), np.zeros(970, int)]
    sample = Sample(np.zeros((1000, 1)), y, np.arange(1000), 2)
    folds = sample.folds(10)
    assert (np.sum(folds, axis=0) == 1).all()
    assert [y[held].sum() for held in folds] == [3] * 10
    assert np.bincount(sample.at_most(200).y).tolist() == [194, 6]


def test_the_corrected_interval_is_wider_than_the_paired_t_interval():
    worse, better = np.random.default_rng(0).normal(size=(2, 10))
    naive, found = (
        stats.ttest_rel(worse, better).confidence_interval(),
        comparison.gain(worse, better, 0.025),
    )
    widening = (found["high"] - found["low"]) / (naive.high - naive.low)
    assert widening == pytest.approx(np.sqrt(1 + 10 / 9))


@pytest.mark.parametrize("rows", [3, 300])
def test_ridge_agrees_with_scikit_learn(rows):
    sample = simulated(rows)
    weights = regressors.ridge_path(sample, np.array([7.0]))[:, 0]
    np.testing.assert_allclose(weights, Ridge(7).fit(sample.z, sample.y).coef_)


def test_bayesian_ridge_and_lda_agree_with_scikit_learn():
    sample = simulated()
    other = BayesianRidge().fit(sample.z, sample.y).predict(sample.z)
    np.testing.assert_allclose(regressors.bayesian_ridge(sample)(sample.x), other, atol=0.005)
    sample = simulated(5000, classes=2)
    other = LinearDiscriminantAnalysis().fit(sample.x, sample.y).predict_proba(sample.x)
    np.testing.assert_allclose(classifiers.lda(sample)(sample.x), other, atol=0.02)


def test_penalties_follow_the_conventions_of_the_course():
    """At the optimum, the gradient of the summed loss balances that of the penalty."""
    sample = simulated()
    weights = regressors.lasso_weights(sample, np.array([60.0]))[:, 0]
    pull = 2 * sample.z.T @ (sample.y - sample.z @ weights)
    assert pull[:2] == pytest.approx([60, 60], rel=0.01)
    sample = simulated(classes=2)
    weights, predictor = classifiers.fit_l1(sample, 10)
    errors = sample.y - predictor(sample.x)[:, 1]
    assert (sample.z.T @ errors)[:2] == pytest.approx([10, 10], rel=0.01)
    assert abs(errors.mean()) < 0.001
    weights, predictor = classifiers.fit_l2(sample, 10)
    errors = sample.y - predictor(sample.x)[:, 1]
    assert sample.z.T @ errors == pytest.approx(20 * weights[0], abs=0.02)


def test_curves(study_of):
    sample = simulated()
    study = study_of(dict(zip("abcd", sample.x.T, strict=True)) | {"y": sample.y})
    paths, learning = curves.paths(study), curves.learning(study)
    assert set(paths["kept"][:2]) == {"a", "b"}
    assert np.abs(paths["l1"]["weights"])[:, 0] == pytest.approx(0, abs=1e-12)
    assert learning["rows"][-1] == 240
    assert learning["held_out"]["mean"][-1] == pytest.approx(1, abs=0.1)


def test_the_l1_model_of_several_classes_agrees_with_scikit_learn(study_of):
    sample = Sample.of(study_of("penguins", "species"))
    other = classifiers.logistic_regression(
        5, l1_ratio=1, solver="saga", tol=1e-7, max_iter=10_000, random_state=0
    )
    weights, _ = classifiers.fit_l1(sample, 5)
    np.testing.assert_allclose(weights, other.fit(sample.z, sample.y).coef_, atol=0.01)
    assert ((weights == 0) == (other.coef_ == 0)).all()
