import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.optimize import linprog
from statsmodels.stats.outliers_influence import variance_inflation_factor

from polycop.analysis.basis import orthonormalise
from polycop.analysis.inference import infer, plain_coefficients
from polycop.analysis.least_squares import Dependence
from polycop.analysis.logistic import NoMaximum, logistic

NIST = Path(__file__).parents[2] / "data" / "nist"


def column(fit, key, equation=0):
    return np.array([term[key] for term in fit["equations"][equation]["terms"]])


@pytest.mark.parametrize("name", ["Norris", "Pontius", "Longley"])
def test_nist_certified_values(study_of, name):
    lines = (NIST / f"{name}.dat").read_text().splitlines()
    certified = np.array(re.findall(r"B\d +(\S+) +(\S+)", "\n".join(lines[29:50])), float)
    y, *inputs = np.loadtxt(lines[60:]).T
    if name == "Pontius":
        inputs.append(inputs[0] ** 2)
    table = {"y": y} | {f"x{j}": x for j, x in enumerate(inputs)}
    study = study_of(table)
    documented = plain_coefficients(study) or infer(study)["coefficients"]
    np.testing.assert_allclose(list(documented.values()), certified[:, 0], rtol=1e-10)
    fit = infer(study_of(table, time="none"))
    np.testing.assert_allclose(list(fit["coefficients"].values()), certified[:, 0], rtol=1e-10)
    np.testing.assert_allclose(fit["classical_errors"], certified[:, 1], rtol=1e-9)


def exact_least_squares(x, y):
    rational = np.vectorize(Fraction)
    design = rational(np.c_[np.ones(len(y)), x])
    system = design.T @ np.c_[design, rational(y)]
    for j in range(len(system)):
        system[j] /= system[j, j]
        for i in set(range(len(system))) - {j}:
            system[i] -= system[i, j] * system[j]
    return system[:, -1].astype(float)


@pytest.mark.parametrize(
    ("low", "high", "degree", "noise"),
    [(-8.8, -3.1, 10, 0.01), (0, 20, 5, 1e7), (1990, 2020, 4, 1)],
)
def test_ill_conditioned_powers_keep_six_digits(study_of, low, high, degree, noise):
    x = np.linspace(low, high, 61)
    y = np.sin(x) + noise * np.random.default_rng(0).normal(size=61)
    study = study_of({"y": y} | {f"x{k}": x**k for k in range(1, degree + 1)}, time="none")
    found = list(infer(study)["coefficients"].values())
    np.testing.assert_allclose(found, exact_least_squares(study.x, study.y), rtol=1e-6)


@pytest.mark.parametrize(
    ("table", "target", "columns", "published"),
    [
        ("default", "default", ["balance"], [-10.6513, 0.0055]),
        ("default", "default", ["student"], [-3.5041, 0.4049]),
        ("default", "default", [], [-10.8690, -0.6468, 0.0057, 0.0]),
        ("auto", "mpg", ["horsepower"], [39.9359, -0.1578]),
    ],
)
def test_fits_of_an_introduction_to_statistical_learning(
    study_of, table, target, columns, published
):
    coefficients = infer(study_of(table, target, columns=columns))["coefficients"]
    assert next(iter(coefficients)) == "(intercept)"
    assert list(coefficients.values()) == pytest.approx(published, abs=6e-5)


def test_linear_diagnostics_agree_with_statsmodels(study_of):
    study = study_of("ames", "Sale_Price", log=["none"])
    fit, design = infer(study), sm.add_constant(study.x)
    plain = sm.OLS(study.y, design).fit()
    robust = plain.get_robustcov_results("HC3", use_t=True)
    assert fit["robust"]
    np.testing.assert_allclose(np.c_[column(fit, "low"), column(fit, "high")], robust.conf_int())
    assert fit["adjusted_r2"] == pytest.approx(plain.rsquared_adj)
    inflation = fit["equations"][0]["terms"][1]["inflation"]
    assert inflation == pytest.approx(variance_inflation_factor(design, 1))
    cook = plain.get_influence().cooks_distance[0]
    expected = {"line": cook.argmax() + 2, "distance": cook.max()}
    assert fit["residuals"]["cook"] == pytest.approx(expected)


@pytest.mark.parametrize("classes", [False, True])
def test_clustered_errors_agree_with_statsmodels(study_of, classes):
    random, group = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    x, y = random.normal(size=(2, 40))[:, group] + random.normal(size=(2, 200))
    y = (y > 0) * 1 if classes else y
    fit = infer(study_of({"pupil": group, "x": x, "y": y}))
    model = (sm.Logit if classes else sm.OLS)(y, sm.add_constant(x))
    other = model.fit(
        cov_type="cluster", cov_kwds={"groups": group}, **{"disp": 0} if classes else {}
    )
    np.testing.assert_allclose(column(fit, "error"), other.bse, rtol=1e-6)


def test_a_rare_category_costs_only_its_own_row(study_of):
    x, noise = np.random.default_rng(0).normal(size=(2, 100))
    y, kinds = (x + noise > 0) * 1, ["rare", *["a", "b", "a"] * 33]
    fit = infer(study_of({"x": x, "kind": kinds, "y": y}))
    design = sm.add_constant(np.c_[x, np.array(kinds) == "b"])
    assert list(fit["coefficients"]) == ["(intercept)", "x", "kind=b"]
    np.testing.assert_allclose(
        column(fit, "estimate"), sm.Logit(y[1:], design[1:]).fit(disp=0).params
    )


def test_an_indicator_of_one_person_has_no_coefficient(study_of):
    x, y = np.random.default_rng(0).normal(size=(2, 30))
    fit = infer(
        study_of({"x": x, "ill": np.arange(30) == 7, "aid": 1 * (np.arange(30) == 9), "y": y})
    )
    assert list(fit["coefficients"]) == ["(intercept)", "x"]


def test_even_noise_gets_classical_intervals(study_of):
    x, noise = np.random.default_rng(0).normal(size=(2, 50))
    fit = infer(study_of({"x": x, "y": x / 3 + noise}))
    plain = sm.OLS(x / 3 + noise, sm.add_constant(x)).fit()
    np.testing.assert_allclose(column(fit, "low"), plain.conf_int()[:, 0])
    assert fit["overall_p"] == pytest.approx(plain.f_pvalue)
    assert fit["curvature_p"] > 0.05
    assert infer(study_of("auto", "mpg", columns=["horsepower"]))["curvature_p"] < 1e-6


def test_binary_diagnostics_agree_with_statsmodels(study_of):
    study = study_of("default", "default")
    fit = infer(study)
    other = sm.GLM(study.y, sm.add_constant(study.x), sm.families.Binomial()).fit(tol=1e-12)
    np.testing.assert_allclose(column(fit, "error"), other.bse, rtol=1e-5)
    cook = other.get_influence().cooks_distance[0].max()
    assert fit["residuals"]["cook"]["distance"] == pytest.approx(cook, rel=1e-4)
    assert (fit["rising"], fit["falling"]) == (["balance"], ["student=Yes"])


def test_multinomial_agrees_with_statsmodels(study_of):
    study = study_of("penguins", "species", columns=["bill_length_mm", "flipper_length_mm"])
    fit = infer(study)
    other = sm.MNLogit(study.y, sm.add_constant(study.x), missing="drop").fit(disp=0)
    assert (fit["correct"], list(fit["coefficients"])) == (328, ["Chinstrap", "Gentoo"])
    assert fit["log_likelihood"] == pytest.approx(-39.0641, abs=1e-4)
    for k in range(2):
        np.testing.assert_allclose(column(fit, "estimate", k), other.params[:, k], rtol=1e-6)
        np.testing.assert_allclose(column(fit, "error", k), other.bse[:, k], rtol=1e-6)


def test_a_redundant_column_is_named_with_its_sources(study_of):
    a, b, c, y = np.random.default_rng(0).normal(size=(4, 40))
    total = [float(f"{value:.15g}") for value in 1e6 + a + b]
    fit = infer(study_of({"total": total, "a": a, "c": c, "b": b, "y": y}))
    assert fit["aliased"] == [{"name": "b", "given_by": ["total", "a"]}]
    assert fit["coefficients"]["b"] is None


def test_no_estimate_is_given_where_none_exists(study_of):
    fit = infer(study_of("penguins", "species"))
    assert (fit["status"], fit["separating"], fit["coefficients"]) == ("separation", ["island"], {})
    wide = np.random.default_rng(0).normal(size=(6, 6))
    assert infer(study_of(dict(zip("abcdey", wide, strict=True))))["status"] == "wide"


def test_separation_agrees_with_linear_programming():
    outcomes = []
    for seed in range(150):
        random = np.random.default_rng(seed)
        x = random.integers(-2, 3, (16, 3)) if seed % 2 else random.normal(size=(16, 3))
        y = (x.sum(axis=1) + 1.5 * random.normal(size=16) > 0).astype(int)
        signed = sm.add_constant(x) * (2 * y - 1)[:, None]
        separated = linprog(-signed.sum(axis=0), -signed, np.zeros(16), bounds=(-1, 1)).fun < -1e-7
        try:
            logistic(y, 2, orthonormalise(x.astype(float)), Dependence())
            outcomes.append("fitted")
        except NoMaximum as cause:
            outcomes.append(str(cause))
        assert outcomes[-1] == ("separation" if separated else "fitted"), seed
    assert 20 < outcomes.count("fitted") < 130
