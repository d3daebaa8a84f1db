import runpy
from itertools import pairwise

import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy.special import expit
from sklearn.datasets import load_digits

from figures.logistic_regression import experiments


def test_default_on_balance_matches_the_textbook():
    fit = experiments.balance().fit
    assert fit.theta / [1, 1000] == approx([-10.6513, 0.0055], abs=5e-5)
    assert fit.error / [1, 1000] == approx([0.3612, 0.0002], abs=5e-5)


def test_the_student_coefficient_changes_sign_as_in_the_textbook():
    r = experiments.students()
    assert r.alone.theta == approx([-3.5041, 0.4049], abs=5e-5)
    assert r.adjusted.theta / [1, 1000, 1, 1] == approx([-10.869, 0.0057, 0.003, -0.6468], abs=5e-5)


def test_the_odds_ratio_of_one_indicator_is_the_ratio_of_observed_odds():
    r = experiments.students()
    others, students = (group.rate / (1 - group.rate) for group in r.groups)
    assert r.alone.odds_ratio[1] == approx(students / others)


def test_gradient_ascent_and_newton_reach_the_optimum_of_statsmodels():
    end = experiments.ascent(step=2000)
    reference = sm.Logit(end.y, sm.add_constant(end.x)).fit(disp=False)
    assert end.theta == approx(reference.params, abs=1e-6)
    assert end.log_likelihood == approx(reference.llf)
    assert experiments.newton()["theta"] == approx(reference.params, abs=1e-6)


def test_every_safe_step_raises_the_likelihood():
    rate = experiments.ascent().safe_rate
    climb = [experiments.ascent(step, rate).log_likelihood for step in range(30)]
    assert all(before < after for before, after in pairwise(climb))


@pytest.mark.parametrize(("c", "slope"), [(1, 1.01), (1e2, 3.95), (1e5, 9.91), (1e8, 16.32)])
def test_the_slope_on_separable_points_balances_the_penalty(c, slope):
    (w,) = experiments.separable([c])
    assert w == approx(slope, abs=0.005)
    assert w == approx(c * (2 * expit(-w) + 4 * expit(-2 * w)), rel=1e-3)


def test_the_sparse_weights_are_optimal_for_a_free_intercept():
    images, digit = load_digits(return_X_y=True)
    x, y = images[np.isin(digit, [3, 8])] / 16, digit[np.isin(digit, [3, 8])] == 8
    w = experiments.digits().l1.weights.ravel()
    intercept = sm.GLM(y, np.ones(len(y)), sm.families.Binomial(), offset=x @ w).fit().params
    gradient = x.T @ (y - expit(x @ w + intercept))
    assert gradient[w != 0] == approx(np.sign(w[w != 0]), abs=0.005)
    assert np.all(abs(gradient[w == 0]) < 1.005)


def test_the_recipes_agree_with_the_figures(monkeypatch):
    theta, used = experiments.balance().fit.theta, experiments.digits().l1.used
    monkeypatch.chdir("content")
    recipe = "../figures/logistic_regression/recipes/{}.py"
    assert runpy.run_path(recipe.format("newton"))["theta"] == approx(theta)
    assert np.count_nonzero(runpy.run_path(recipe.format("sparse"))["model"].coef_) == used
    model = runpy.run_path(recipe.format("fit"))["model"]
    assert [model.intercept_[0], 1000 * model.coef_[0, 0]] == approx(theta, rel=1e-5)
