"""The unpenalised fit: coefficients, intervals and diagnostics."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from msgspec.structs import replace
from scipy import stats
from scipy.special import logit

from polycop.analysis.basis import Basis, orthonormalise
from polycop.analysis.columns import filled, kind
from polycop.analysis.least_squares import Dependence, Estimate, least_squares
from polycop.analysis.logistic import NoMaximum, logistic
from polycop.analysis.settings import NONE
from polycop.analysis.study import INTERCEPT, Array, Facts, Study, prepare
from polycop.diagnostics import Mistake

MAX_PARAMETERS = 1200
COLLINEAR = 10
#: Fewer units of a panel are too few to cluster on.
MIN_CLUSTERS = 8
_PLOTTED = 2000


@dataclass(frozen=True)
class Fit:
    """An attempt to fit some rows and columns of a study's design."""

    #: "fitted", or why there is no estimate.
    status: str
    rows: Array
    #: The design's column behind each column of the basis.
    columns: Array
    basis: Basis | None = None
    estimate: Estimate | None = None


def fit_rows(study: Study, rows: Array, columns: Array) -> Fit:
    """Gaps in the rows are filled with means."""
    if study.classes and study.settings.format > 1:
        rows = _without_sure_categories(study, rows)
    x, y = study.lagged_design[rows][:, columns], study.y[rows]
    if len(y) < 3 or len(np.unique(y)) < max(study.classes, 2):
        return Fit("separation" if study.classes else "wide", rows, columns)
    varies = np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)
    if not varies.any():
        return Fit("separation" if study.classes else "wide", rows, columns)
    basis, columns = orthonormalise(filled(x[:, varies])), columns[varies]
    if len(basis.kept) >= len(y) - 1:
        return Fit("wide", rows, columns)
    dependence = _dependence(study, rows)
    if not study.classes:
        return Fit("fitted", rows, columns, basis, least_squares(y, basis, dependence))
    if _separating(study, rows):
        return Fit("separation", rows, columns, basis)
    if (study.classes - 1) * (len(basis.kept) + 1) > MAX_PARAMETERS:
        return Fit("large", rows, columns, basis)
    try:
        return Fit("fitted", rows, columns, basis, logistic(y, study.classes, basis, dependence))
    except NoMaximum as cause:
        return Fit(str(cause), rows, columns, basis)


def infer(study: Study) -> Facts:
    """`status` is "fitted", or says why there is no estimate."""
    rows, is_filled = _usable_rows(study)
    fit = fit_rows(study, rows, np.arange(study.design.shape[1]))
    facts: Facts = {
        "status": fit.status,
        "coefficients": {},
        "rows": int(fit.rows.sum()),
        "filled": is_filled,
        "sure_rows": int(rows.sum() - fit.rows.sum()),
        "separating": _separating(study, fit.rows) if fit.status == "separation" else [],
    }
    if not (basis := fit.basis):
        return facts | {"aliased": [], "collinear": [], "largest_inflation": None}
    # The columns that a series adds, and rare categories, are in the fit but are not shown.
    names = {
        j: study.terms[at].name
        for j, at in enumerate(fit.columns)
        if at < len(study.terms) and not study.terms[at].rare
    }
    factors = {names[j]: f for j, f in zip(basis.kept, basis.inflation, strict=True) if j in names}
    facts |= {
        "aliased": [
            {"name": names[j], "given_by": [names[k] for k in others if k in names]}
            for j, others in basis.aliased.items()
            if j in names
        ],
        "largest_inflation": float(max(factors.values(), default=1)),
        "collinear": [name for name, factor in factors.items() if factor > COLLINEAR],
    }
    if not (estimate := fit.estimate):
        return facts

    equations: list[Facts] = [
        {"outcome": outcome, "terms": _terms(study, fit, basis, estimate, k)}
        for k, outcome in enumerate(study.target.classes[1:] or [study.target.name])
    ]
    unestimated = dict.fromkeys([INTERCEPT, *(term.name for term in study.terms if not term.rare)])
    by_outcome = {
        equation["outcome"]: unestimated
        | {term["name"]: term["estimate"] for term in equation["terms"]}
        for equation in equations
    }
    return {
        **facts,
        **estimate.facts,
        "coefficients": by_outcome if study.classes > 2 else by_outcome.popitem()[1],
        "equations": equations,
        "rising": _clear(equations, 1),
        "falling": _clear(equations, -1),
        "residuals": _residuals(study, fit.rows, estimate, *estimate.rows)
        if estimate.rows
        else None,
    }


def plain_coefficients(study: Study) -> Facts | None:
    """The fit with no past and no unasked logarithm, if the report's own fit has either."""
    settings = study.settings
    if not study.series and (settings.log or not study.logged):
        return None
    plain = replace(settings, time=NONE, group=study.group or NONE, log=settings.log or [NONE])
    try:
        return dict(infer(prepare(plain, study.table))["coefficients"])
    except Mistake:
        # Without its past, a series may have no feature at all.
        return {}


def _usable_rows(study: Study) -> tuple[Array, bool]:
    """The complete rows. If they are too few or lack a class or category, all rows instead."""
    complete = np.asarray(~np.isnan(study.design).any(axis=1))
    if (complete == study.modelled).all():
        return complete, False
    kept = study.inputs[complete]
    lost = len(np.unique(study.y[complete])) < study.classes or any(
        set(study.named_levels(name)) - set(values)
        for name, values in kept.items()
        if kind(values) == "category"
    )
    if lost or 2 * len(kept) < len(complete) or len(kept) < 2 * len(study.terms) + 2:
        return study.modelled, True
    return complete, False


def _dependence(study: Study, rows: Array) -> Dependence:
    if not (series := study.series):
        return Dependence(study.groups[rows] if study.group else None)
    units, time = series.units[rows], series.time[rows]
    if len(np.unique(units)) >= MIN_CLUSTERS:
        return Dependence(units)
    if len(np.unique(time)) < len(time):
        return Dependence(time)
    return Dependence(order=np.argsort(time))


def _without_sure_categories(study: Study, rows: Array) -> Array:
    """Leave out the categories in which a class never occurs.

    Their weights are infinite. With two classes, the other weights tend to those of the fit
    without their rows. With more, only rare categories can be spared.
    """
    kept = rows.copy()
    for name, values in study.inputs.items():
        if kind(values) == "category":
            counts = pd.crosstab(values[rows], study.y[rows])
            sure = (counts == 0).any(axis=1) & (counts.index != study.named_levels(name)[0])
            if study.classes > 2:
                sure &= counts.sum(axis=1) < 0.05 * rows.sum()
            kept &= ~values.isin(counts.index[sure]).to_numpy()
    return kept if 2 * kept.sum() >= rows.sum() else rows


def _clear(equations: list[Facts], sign: int) -> list[str]:
    """Weights of this sign that survive Bonferroni's correction, the largest effect first."""
    terms = equations[0]["terms"][1:] if len(equations) == 1 else []
    clear = [term for term in terms if term["p"] is not None and term["p"] < 0.05 / len(terms)]
    clear.sort(key=lambda term: -abs(term["effect"][0]))
    return [term["name"] for term in clear if term["estimate"] * sign > 0]


def _separating(study: Study, rows: Array) -> list[str]:
    """The inputs that separate classes on their own."""
    found, y = [], study.y[rows]
    for name, values in study.inputs[rows].items():
        if values.hasnans or values.nunique() < 2:
            continue
        if kind(values) == "category":
            apart = (pd.crosstab(values, y) == 0).any(axis=None)
        else:
            ranges = values.groupby(y).agg(["min", "max"]).sort_values(["min", "max"])
            apart = (ranges["max"].cummax().to_numpy()[:-1] <= ranges["min"].to_numpy()[1:]).any()
        if apart:
            found.append(name)
    return found


def _terms(study: Study, fit: Fit, basis: Basis, estimate: Estimate, equation: int) -> list[Facts]:
    law = stats.norm() if estimate.freedom is None else stats.t(estimate.freedom)
    weights, errors = estimate.weights[equation], estimate.errors[equation]
    bounds = np.c_[weights, weights - law.isf(0.025) * errors, weights + law.isf(0.025) * errors]
    rows: list[Facts] = [{"name": INTERCEPT}]
    shown, spreads = [0], basis.norms / np.sqrt(fit.rows.sum() - 1)
    for at, (j, spread, factor) in enumerate(
        zip(fit.columns[basis.kept], spreads, basis.inflation, strict=True), 1
    ):
        if j >= len(study.terms) or study.terms[j].rare:
            continue
        term, values = study.terms[j], bounds[at]
        shown.append(at)
        # A category has no standard deviation worth moving by: it is set against its reference.
        effect = values * (spread if term.level is None else 1)
        if study.classes:
            scaled = {"odds_ratio": np.exp(np.clip(effect, -700, 700)).tolist()}
        else:
            effect /= study.y[fit.rows].std(ddof=1)
            scaled = {}
        about = {"name": term.name, "column": term.column, "level": term.level}
        rows.append(about | {"effect": effect.tolist(), "inflation": float(factor)} | scaled)
    for row, at in zip(rows, shown, strict=True):
        (weight, low, high), error = bounds[at].tolist(), float(errors[at])
        row |= {"estimate": weight, "error": error, "low": low, "high": high}
        exact = estimate.facts.get("exact") or not error
        row["p"] = None if exact else float(2 * law.sf(abs(weight) / error))
    return rows


def _residuals(
    study: Study, rows: Array, estimate: Estimate, fitted: Array, residuals: Array, leverage: Array
) -> Facts:
    n, parameters = len(fitted), estimate.weights.size
    lines = study.inputs.index.to_numpy()[rows]
    facts: Facts = {
        "large": int((np.abs(residuals) > 3).sum()),
        "leverage_limit": 3 * parameters / n,
        "high_leverage": int((leverage > 3 * parameters / n).sum()),
    }
    notable = [np.argsort(-np.abs(residuals))[:20], np.argsort(-leverage)[:20]]
    if study.classes <= 2:
        slack = np.maximum(1 - leverage, 1e-9)
        # Cook's distance. Pearson's residual, squared, is the odds against the observed class.
        squares = np.expm1(np.minimum(residuals**2 / 2, 500)) / slack
        cook = (squares if study.classes else residuals**2) * leverage / slack / parameters
        notable.append(np.argsort(-cook)[:20])
        facts["cook"] = {"line": int(lines[cook.argmax()]), "distance": float(cook.max())}
        facts["influential"] = lines[cook > 0.5].tolist()
    if study.classes == 2:
        facts["bins"] = _binned(fitted, study.y[rows])
    if not study.classes:
        ranks = np.unique(
            np.r_[0:20, n - 20 : n, np.linspace(0, n - 1, 200)].clip(0, n - 1).round()
        )
        facts["expected_large"] = float(n * 2 * stats.norm.sf(3))
        facts["heavy_tails"] = bool(stats.binom.sf(facts["large"] - 1, n, 0.0027) < 0.01)
        facts["quantiles"] = {
            "normal": stats.norm.ppf((ranks + 0.5) / n).tolist(),
            "observed": np.sort(residuals)[ranks.astype(int)].tolist(),
        }
    shown = np.unique(
        np.concatenate([np.random.default_rng(0).permutation(n)[:_PLOTTED], *notable])
    )
    columns = {"line": lines, "fitted": fitted, "residual": residuals, "leverage": leverage}
    return facts | {"points": {name: values[shown].tolist() for name, values in columns.items()}}


def _binned(p: Array, y: Array) -> Facts:
    """Mean residuals of rows with like probabilities, and the band that chance allows them."""
    bins = np.array_split(np.argsort(p, kind="stable"), int(np.clip(np.sqrt(len(p)) / 2, 2, 30)))
    return {
        "log_odds": [float(logit(p[rows].mean().clip(1e-12, 1 - 1e-12))) for rows in bins],
        "residual": [float((y - p)[rows].mean()) for rows in bins],
        "band": [float(2 * np.sqrt(p[rows] @ (1 - p[rows])) / len(rows)) for rows in bins],
    }
