import runpy

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from statsmodels.stats.proportion import proportion_confint

from figures.common.classifiers import FOLDS, logistic
from figures.common.data import breast_cancer
from figures.evaluating_classifiers import experiments


@pytest.mark.parametrize(
    ("c", "train", "test", "missed"), [(0.01, 408, 134, 8), (1, 421, 141, 1), (100, 424, 136, 3)]
)
def test_counts_match_an_independent_newton_solver(c, train, test, missed):
    r = experiments.verdict(c)
    assert (r.train_correct, r.test.tn + r.test.tp, r.test.fn) == (train, test, missed)
    assert r.baseline == approx(90 / 143)


def test_rates_match_the_library_metrics():
    y, flagged = np.random.default_rng(0).integers(2, size=(2, 60))
    r = experiments.confusion(y, flagged)
    assert [[r.tn, r.fp], [r.fn, r.tp]] == metrics.confusion_matrix(y, flagged).tolist()
    expected = metrics.precision_recall_fscore_support(y, flagged, average="binary")[:3]
    assert (r.precision, r.recall, r.f1) == approx(expected)
    assert r.specificity == approx(metrics.recall_score(y, flagged, pos_label=0))


def test_the_recall_interval_is_wilsons():
    assert experiments.verdict().recall_interval == approx(
        proportion_confint(52, 53, method="wilson")
    )


def test_validation_losses_match_a_pipeline_that_scales_inside_each_fold():
    r, data = experiments.strength(), breast_cancer()
    model = make_pipeline(StandardScaler(), logistic(r.cs[r.best]))
    scores = cross_val_score(model, data.x_train, data.y_train, cv=FOLDS, scoring="neg_log_loss")
    assert r.validation[r.best] == approx(-scores)


def test_the_area_is_the_share_of_well_ordered_pairs():
    r = experiments.decide()
    assert experiments.roc().auc == approx(np.mean(r.score[r.y == 1, None] > r.score[r.y == 0]))


def test_costs_weigh_the_two_errors():
    r, counts = experiments.costs(miss=4), experiments.decide(threshold=0.2)
    assert r.total[r.thresholds == r.theory] == [4 * counts.missed + counts.false_alarms]


def test_a_test_that_is_right_99_times_in_100_is_half_wrong_at_one_percent():
    assert experiments.screening(0.99, 0.99, [0.01]).marked_precision == approx([0.5])


def test_on_the_rare_class_the_cheapest_rule_is_the_least_accurate(monkeypatch, capsys):
    monkeypatch.chdir("content")
    runpy.run_path("../figures/evaluating_classifiers/recipes/rare_class.py")
    _, accuracy, recall, cost = np.loadtxt(capsys.readouterr().out.splitlines()).T
    assert recall[0] == 0
    assert cost.argmin() == accuracy.argmin() == 2


def test_the_calibration_check_counts_the_tumours_that_change_side():
    low, high = experiments.decide(1, 0.1), experiments.decide(1, 0.5)
    r = experiments.calibration(1, 0.1, 0.5)
    assert r["found"] == high.missed - low.missed
    assert r["n"] - r["found"] == low.false_alarms - high.false_alarms
    assert 0.1 * r["n"] < r["expected"] < 0.5 * r["n"]


def test_flagging_nobody_costs_one_miss_per_default():
    r = experiments.rare_class([1], miss=9)
    assert (r["cost"][0], r["accuracy"][0]) == (9 * 333, approx(1 - 333 / 10_000))


def test_the_recipe_fits_the_model_of_the_lesson():
    recipe = runpy.run_path("figures/evaluating_classifiers/recipes/report.py")
    model = make_pipeline(StandardScaler(), logistic(0.32))
    model.fit(recipe["x_train"], recipe["y_train"])
    assert recipe["p"] == approx(model.predict_proba(recipe["x_test"])[:, 1], abs=1e-6)
