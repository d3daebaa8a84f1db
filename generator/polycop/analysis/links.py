"""What goes with the target: the findings of the report's first page."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from polycop.analysis import contrasts, derived, significance
from polycop.analysis.columns import Facts, filled, kind
from polycop.analysis.features import TESTED_ROWS, Feature
from polycop.analysis.inference import COLLINEAR, fit_rows
from polycop.analysis.significance import Evidence
from polycop.analysis.study import Study
from polycop.tables.text import clean

#: The 5% risk of naming a column that has no link is shared between three kinds of test.
SIMPLE, CURVED, ADJUSTED = 0.035, 0.005, 0.01
STRONG, MODERATE, NEGLIGIBLE = 0.55, 0.3, 0.05
PLOTTED = 6


@dataclass(frozen=True)
class Adjusted:
    """A column's part in the fit that holds the other columns fixed."""

    p: float
    #: Zero for a column with several weights.
    sign: float
    collinear: bool


def find_links(study: Study) -> Facts:
    """`links` runs from the strongest. The `standing` of each is one of:

    "own" (it holds with the other columns fixed), "shared" (it cannot be told from theirs),
    "reversed" (it turns round when they are fixed), "hidden" (it shows only then), "derived"
    (the column gives the target away), or "alone" (there is no such fit to check it in).
    """
    features = [Feature(study, name) for name in study.inputs]
    outcomes = [*range(study.classes)] if study.classes > 2 else [1 if study.classes else None]
    simple = [[feature.test(outcome) for outcome in outcomes] for feature in features]
    curves = [[feature.test_curve(outcome) for outcome in outcomes] for feature in features]
    formula = derived.formula(study)
    # The parts of a total enter its formula against their own link, and give nothing away.
    given = {*derived.leaks(study)} | {
        feature.name
        for feature, tests in zip(features, simple, strict=True)
        if formula.get(feature.name, 0) * tests[0].r > 0
    }
    adjusted = _adjust(study, given)
    holds = _holm([[adjusted[f.name].p if f.name in adjusted else 1] for f in features], ADJUSTED)

    links: list[Facts] = []
    for feature, tests, bends, straight, curved, held in zip(
        features,
        simple,
        curves,
        _holm([[t.p for t in row] for row in simple], SIMPLE),
        _holm([[t.p for t in row] for row in curves], CURVED),
        holds,
        strict=True,
    ):
        own = adjusted.get(feature.name)
        link = None
        if straight or curved:
            at = _telling(tests if straight else bends)
            link = _link(feature, outcomes[at], tests[at], bends[at], straight)
        if link:
            link["standing"] = _standing(link, own, len(features) - len(given), bool(study.series))
        elif held and own and not own.collinear and _may_be_hidden(feature, own):
            link = _hidden(feature, outcomes[0], own)
        if link:
            links.append(link | ({"standing": "derived"} if feature.name in given else {}))
    links.sort(key=lambda link: -link["size"])
    plotted = [
        link for link in links if link["standing"] != "hidden" and link["basis"] != "changes"
    ]
    if not plotted and not study.series:
        # With nothing found, the plots show how little the best candidates do.
        best = sorted(zip(features, simple, strict=True), key=lambda pair: pair[1][-1].p)[:3]
        plotted = [_about(feature, outcomes[-1]) for feature, tests in best if tests[-1].p < 1]
    profiles = [_profile(study, link) for link in plotted[:PLOTTED]]
    return {"links": links, "formula": list(formula), "profiles": [p for p in profiles if p]}


def _holm(rows: list[list[float]], level: float) -> list[bool]:
    """Which columns pass Holm's test, each with Bonferroni's correction for its classes."""
    smallest = np.array([min(row) * len(row) for row in rows])
    order = np.argsort(smallest)
    passed = np.logical_and.accumulate(smallest[order] * np.arange(len(rows), 0, -1) <= level)
    return list(passed[np.argsort(order)])


def _telling(tests: list[Evidence]) -> int:
    """The class that a column tells most about."""
    return min(range(len(tests)), key=lambda k: (max(tests[k].p, 1e-4), -abs(tests[k].r)))


def _about(feature: Feature, outcome: int | None) -> Facts:
    return {
        "column": feature.name,
        "kind": "category" if feature.is_category else kind(feature.values),
        "outcome": None if outcome is None else feature.study.target.classes[outcome],
    }


def _link(
    feature: Feature, outcome: int | None, test: Evidence, bend: Evidence, straight: bool
) -> Facts | None:
    curves = bend.p < 0.01 and abs(bend.r) > max(NEGLIGIBLE, 0.15 * abs(test.r))
    turn = contrasts.turn(feature, outcome) if curves else None
    found, basis = turn or contrasts.contrast(feature, outcome), "rows" if turn else test.basis
    if not turn and not straight:
        found, basis = {"shape": "irregular"}, "rows"
    signed = test.r if feature.ranks.shape[1] == 1 else 0
    overall = significance.independent(
        feature.ranks, significance.ranked(feature.response(outcome))
    ).r
    direction = {"shape": "rises" if signed > 0 else "falls"}
    size = abs(test.r)
    if basis == "within" and test.r * overall > 0 and abs(overall) >= MODERATE:
        basis, size = "rows", abs(overall)
    if basis != "rows" and (signed or not feature.is_category):
        found = _by_level(feature, signed) if feature.is_category else direction
    elif found and signed and found["shape"] in ("rises", "falls", "differs"):
        # A few huge values can pull the averages against the bulk of the rows.
        if signed * _sign(feature, found) < 0:
            found = None if feature.is_category else {"shape": "irregular"}
    elif not found and signed:
        found = _by_level(feature, signed) if feature.is_category else direction
    if turn or not straight:
        size = float(np.hypot(size, bend.r * np.sqrt(1 - size**2)))
    if outcome is not None and basis == "rows" and not turn and straight:
        size = _rank_biserial(feature, outcome)
    if not found or size < NEGLIGIBLE:
        return None
    steady = found["shape"] in ("rises", "falls")
    exponent = feature.exponent() if steady and basis == "rows" else None
    bent = steady and not exponent and feature.is_bent()
    return (
        _about(feature, outcome)
        | {"at": None, "values": None}
        | found
        | {
            "basis": basis,
            "sign": float(np.sign(signed))
            if found["shape"] in ("rises", "falls", "differs")
            else 0.0,
            "bent": bent,
            "exponent": exponent,
            "contrary": bool(basis == "within" and signed * overall < 0 and abs(overall) > 0.2),
            "p": test.p if straight else bend.p,
            "size": size,
            "strength": "strong" if size >= STRONG else "moderate" if size >= MODERATE else "weak",
        }
    )


def _sign(feature: Feature, found: Facts) -> int:
    if feature.is_category:
        return 1 if found["at"] == _by_level(feature, 1)["at"] else -1
    return 1 if found["shape"] == "rises" else -1


def _by_level(feature: Feature, sign: float) -> Facts:
    """Which of two categories has the lower target, and which the higher."""
    pair = [clean(level) for level in sorted(feature.values.unique())]
    return {"shape": "differs", "at": pair if sign > 0 else pair[::-1]}


def _rank_biserial(feature: Feature, outcome: int) -> float:
    """2 AUC - 1, which unlike a correlation does not shrink when a class is rare."""
    y = pd.Series(feature.response(outcome), feature.values.index)
    scores = y.groupby(feature.values).transform("mean") if feature.is_category else feature.values
    ranks = scores.rank(pct=True)
    return float(2 * abs(ranks[y == 1].mean() - ranks[y == 0].mean()))


def _standing(link: Facts, own: Adjusted | None, columns: int, in_time: bool) -> str:
    if not own or columns < 2 or link["shape"] in ("peak", "valley", "irregular"):
        return "alone"
    if own.collinear and own.p < 0.05 and in_time:
        # A series is always collinear with its own past.
        return "alone"
    if own.collinear or own.p >= 0.05:
        return "shared"
    if own.sign * link["sign"] >= 0:
        return "own"
    return "reversed" if own.p < 0.01 and not link["bent"] else "shared"


def _may_be_hidden(feature: Feature, own: Adjusted) -> bool:
    """Whether a link that only the fit shows can be trusted, and put into words."""
    study, numbers = feature.study, feature.scaled
    if not own.sign or numbers.shape[1] != 1 or feature.clusters is not None or study.series:
        return False
    # It must show between ranks too, or a few extreme rows may have made it.
    rows = np.flatnonzero(feature.rows)[: None if study.group else TESTED_ROWS]
    others = [j for j, term in enumerate(study.terms) if term.column != feature.name]
    rest = np.c_[np.ones(len(rows)), significance.ranked(filled(study.x[rows][:, others]))]
    both = np.c_[feature.ranks[: len(rows)], significance.ranked(study.y[rows])]
    both -= rest @ np.linalg.lstsq(rest, both)[0]
    if study.group:
        found = feature.across(both[:, :1], both[:, 1])
    else:
        found = significance.independent(both[:, :1], both[:, 1], rest.shape[1])
    return (
        found.p < ADJUSTED / (len(study.inputs.columns) if study.group else 1)
        and found.r * own.sign > NEGLIGIBLE
    )


def _hidden(feature: Feature, outcome: int | None, own: Adjusted) -> Facts:
    shape = {"shape": "rises" if own.sign > 0 else "falls", "at": None}
    return (
        _about(feature, outcome)
        | (_by_level(feature, own.sign) if feature.is_category else shape)
        | {
            "values": None,
            "basis": "adjusted",
            "sign": own.sign,
            "bent": False,
            "exponent": None,
            "contrary": False,
            "p": own.p,
            "size": 0.0,
            "strength": None,
            "standing": "hidden",
        }
    )


def _adjust(study: Study, left_out: set[str]) -> dict[str, Adjusted]:
    """Wald tests in the fit on all rows, without the columns that give the target away."""
    terms = study.terms
    owners = [term.column for term in terms] * (2 if study.series else 1)
    columns = [
        j for j in range(study.design.shape[1]) if j >= len(owners) or owners[j] not in left_out
    ]
    if study.classes > 2 or not columns:
        return {}
    fit = fit_rows(study, study.modelled, np.array(columns))
    if not fit.estimate or not fit.basis or fit.estimate.facts.get("exact"):
        return {}
    estimate, kept, inflation = fit.estimate, fit.columns[fit.basis.kept], fit.basis.inflation
    # In a panel, a feature that never changes is its own last value, which does no harm.
    aliased = [
        (one, *rest) for one, rest in fit.basis.aliased.items() if fit.columns[one] < len(terms)
    ]
    tangled = {fit.columns[j] for together in aliased for j in together}
    found = {}
    for name in study.inputs.columns.difference(list(left_out)):
        own = [j for j, term in enumerate(terms) if term.column == name and not term.rare]
        at = np.flatnonzero(np.isin(kept, own))
        # One category that another column determines leaves the rest of its column to test.
        if len(own) == 1 and own[0] in tangled:
            found[name] = Adjusted(1, 0, True)
        elif at.size:
            weights, root = estimate.weights[0, at + 1], estimate.roots[0, at + 1]
            wald = float((np.linalg.lstsq(root, weights)[0] ** 2).sum())
            p = float(stats.f.sf(wald / at.size, at.size, estimate.freedom or 1e9))
            level = terms[own[0]].level
            # A category's one indicator may stand for the first of the two in order.
            flip = level is not None and level < study.named_levels(name)[0]
            sign = float(np.sign(weights[0])) * (-1 if flip else 1) if len(own) == 1 else 0
            found[name] = Adjusted(p, sign, len(own) == 1 and bool(inflation[at[0]] > COLLINEAR))
    return found


def _profile(study: Study, link: Facts) -> Facts | None:
    outcome = study.target.classes.index(link["outcome"]) if study.classes else None
    points = contrasts.profile(Feature(study, link["column"]), outcome)
    return points and points | {"column": link["column"], "outcome": link["outcome"]}
