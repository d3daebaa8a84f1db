import runpy

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from figures.common.data import table
from figures.discriminant_analysis import experiments

BIRD = [45, 205]


def test_softmax_matches_statsmodels():
    r = experiments.regions("softmax", BIRD)
    reference = sm.MNLogit(r.y, sm.add_constant(r.x)).fit(disp=False)
    assert (r.correct, len(r.y)) == (328, 342)
    assert r.log_likelihood == approx(-39.0641, abs=5e-5)
    assert r.answer == approx(reference.predict([[1, *BIRD]])[0], abs=1e-6)


def test_one_versus_rest_divides_by_the_sum():
    raw = experiments.rest_probabilities(BIRD)["answer"]
    assert experiments.regions("one_versus_rest", BIRD).answer == approx(raw / raw.sum())


def test_least_squares_masks_the_middle_iris():
    r = experiments.masking()
    assert r.correct["least_squares"].tolist() == [50, 34, 43]
    assert r.correct["lda"].sum() == r.correct["qda"].sum() == 147
    assert r.lines.sum(axis=0) == approx(1)


@pytest.mark.parametrize("method", ["lda", "qda"])
def test_the_discriminants_give_the_library_posteriors(method):
    r = experiments.regions(method, BIRD)
    scores = experiments.gaussian_scores(r.x, r.y, np.array([BIRD]), pooled=method == "lda")
    assert softmax(scores[:, 0]) == approx(r.answer, abs=1e-6)


def test_lda_on_credit_cards_matches_the_textbook():
    rows = table("default")
    x = np.column_stack([rows["balance"], rows["student"] == "Yes"])
    y = (rows["default"] == "Yes").to_numpy(int)
    guess = experiments.gaussian_scores(x, y, x, pooled=True).argmax(axis=0)
    assert np.bincount(2 * y + guess).tolist() == [9644, 23, 252, 81]


def test_fishers_direction_is_that_of_lda_and_beats_every_other():
    r = experiments.fisher()
    w = LinearDiscriminantAnalysis().fit(r.x, r.y).coef_[0]
    assert r.best_angle == approx(np.degrees(np.arctan2(w[1], w[0])))
    assert all(experiments.fisher(a).criterion < r.best_criterion for a in range(-90, 90, 5))


def test_lda_wins_on_small_samples_and_qda_on_large_ones():
    r = experiments.learning()
    assert r.lda[2, 0] < r.qda[0, 0]
    assert r.qda[2, -1] < r.lda[0, -1]


def test_the_recipe_prints_the_probabilities_of_the_unpenalised_models(monkeypatch, capsys):
    methods = ("one_versus_rest", "softmax", "lda", "qda")
    expected = [str(experiments.regions(method, BIRD).answer.round(2)) for method in methods]
    monkeypatch.chdir("content")
    runpy.run_path("../figures/discriminant_analysis/recipes/compare.py")
    assert [line.rpartition(" ")[0] for line in capsys.readouterr().out.splitlines()] == expected
