"""Logistic regression on simulated credit cards, on a cloud of points and on digits."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit
from sklearn.datasets import load_digits
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression

from figures.common.classifiers import Spread, cross_validated, logistic
from figures.common.data import Array, table


@dataclass(frozen=True)
class Estimate:
    """Each array starts with the intercept. `low` and `high` bound the odds ratio at 95%."""

    theta: Array
    error: Array
    odds_ratio: Array
    low: Array
    high: Array


def _design(x: Array) -> Array:
    return np.column_stack([np.ones(len(x)), x])


def _estimate(x: Array, y: Array) -> Estimate:
    model = logistic().fit(x, y)
    theta, design = np.r_[model.intercept_, model.coef_[0]], _design(x)
    p = expit(design @ theta)
    error = np.sqrt(np.diag(np.linalg.inv((design.T * p * (1 - p)) @ design)))
    return Estimate(theta, error, *np.exp([theta, theta - 1.96 * error, theta + 1.96 * error]))


@cache
def _customers() -> tuple[Array, Array]:
    """Balance and income in thousands of dollars, 1 for a student; then 1 for a default."""
    rows = table("default")
    x = np.column_stack([rows["balance"] / 1000, rows["income"] / 1000, rows["student"] == "Yes"])
    return x, (rows["default"] == "Yes").to_numpy(int)


@dataclass(frozen=True)
class Balance:
    balance: Array
    default: Array
    group_balance: Array
    group_rate: Array
    grid: Array
    line: Array
    curve: Array
    negative_share: float
    fit: Estimate
    asked: float
    line_answer: float
    curve_answer: float
    nearby_rate: float


def balance(asked: float = 2.0, within: float = 0.1) -> Balance:
    x, y = _customers()
    owed = x[:, 0]
    line, fit = np.polyfit(owed, y, 1), _estimate(x[:, :1], y)
    group = np.digitize(owed, np.arange(0.25, 2.3, 0.25))
    sizes, grid = np.bincount(group), np.linspace(0, 2.7, 109)
    return Balance(
        balance=owed,
        default=y,
        group_balance=np.bincount(group, owed) / sizes,
        group_rate=np.bincount(group, y) / sizes,
        grid=grid,
        line=np.polyval(line, grid),
        curve=expit(_design(grid) @ fit.theta),
        negative_share=float(np.mean(np.polyval(line, owed) < 0)),
        fit=fit,
        asked=asked,
        line_answer=float(np.polyval(line, asked)),
        curve_answer=float(expit(fit.theta @ [1, asked])),
        nearby_rate=float(y[abs(owed - asked) <= within].mean()),
    )


@dataclass(frozen=True)
class Group:
    rate: float
    mean_balance: float
    share_richer: float
    density: Array
    curve: Array
    answer: float


@dataclass(frozen=True)
class Students:
    alone: Estimate
    adjusted: Estimate
    income: float
    edges: Array
    grid: Array
    groups: list[Group]
    loss: Spread
    baseline_loss: Spread


def students(asked: float = 2.0, income: float = 25.0) -> Students:
    """Non-students, then students, at one income. The mean income exceeds every student's."""
    x, y = _customers()
    adjusted = _estimate(x, y)
    edges, grid = np.linspace(0, 2.7, 19), np.linspace(0, 2.7, 109)

    def group(student: int) -> Group:
        members = x[:, 2] == student
        offset = adjusted.theta @ [1, 0, income, student]
        return Group(
            rate=float(y[members].mean()),
            mean_balance=float(x[members, 0].mean()),
            share_richer=float(np.mean(x[members, 1] > income)),
            density=np.histogram(x[members, 0], edges, density=True)[0],
            curve=expit(offset + adjusted.theta[1] * grid),
            answer=float(expit(offset + adjusted.theta[1] * asked)),
        )

    scores = [cross_validated(m, x, y, "neg_log_loss") for m in (logistic(), DummyClassifier())]
    losses = [Spread(-score.mean, score.sd) for score in scores]
    groups = [group(0), group(1)]
    return Students(_estimate(x[:, 2:], y), adjusted, income, edges, grid, groups, *losses)


def sigmoid() -> dict[str, Array]:
    score = np.linspace(-10, 10, 201)
    return {"score": score, "probability": expit(score)}


@dataclass(frozen=True)
class Ascent:
    x: Array
    y: Array
    rate: float
    safe_rate: float
    theta: Array
    log_likelihood: float
    errors: int


def _cloud() -> tuple[Array, Array]:
    y = np.repeat([0, 1], 25)
    return np.random.default_rng(3).normal(size=(50, 2)) + np.outer(2 * y - 1, [1.0, 0.7]), y


def ascent(step: int = 0, rate: float = 0.01) -> Ascent:
    """Gradient ascent on fifty simulated points, from a boundary that is wrong on purpose."""
    x, y = _cloud()
    design, theta = _design(x), np.array([1.0, -1.5, 1.0])
    for _ in range(step):
        theta = theta + rate * design.T @ (y - expit(design @ theta))
    score = design @ theta
    return Ascent(
        x=x,
        y=y,
        rate=rate,
        safe_rate=float(4 / np.linalg.norm(design, 2) ** 2),
        theta=theta,
        log_likelihood=float(np.sum(y * score - np.logaddexp(0, score))),
        errors=int(np.sum((score > 0) != y)),
    )


def newton() -> dict[str, Array | int]:
    """The optimum that `ascent` approaches, and how fast Newton's method finds it."""
    model = logistic().fit(*_cloud())
    return {"theta": np.r_[model.intercept_, model.coef_[0]], "steps": int(model.n_iter_[0])}


def separable(cs: list[float]) -> list[float]:
    """The slope at each C, on four points that a threshold separates."""
    return [float(logistic(c).fit([[-2], [-1], [1], [2]], [0, 0, 1, 1]).coef_[0, 0]) for c in cs]


@dataclass(frozen=True)
class Pixels:
    weights: Array
    used: int
    accuracy: Spread


@dataclass(frozen=True)
class Digits:
    n: int
    inked: int
    baseline: float
    means: list[Array]
    l2: Pixels
    l1: Pixels


def digits(c: float = 1.0) -> Digits:
    """Handwritten threes (class 0) against eights (class 1)."""
    images, digit = load_digits(return_X_y=True)
    kept = np.isin(digit, [3, 8])
    x, y = images[kept] / 16, (digit[kept] == 8).astype(int)
    # A shift changes only the intercept, and saga then needs a third of the steps.
    centred = x - x.mean(axis=0)

    def pixels(model: LogisticRegression) -> Pixels:
        weights = model.fit(centred, y).coef_.reshape(8, 8)
        accuracy = cross_validated(model, centred, y)
        return Pixels(weights, int(np.sum(abs(weights) > 1e-9)), accuracy)

    sparse = logistic(c).set_params(
        l1_ratio=1, solver="saga", tol=1e-6, max_iter=10_000, random_state=0
    )
    return Digits(
        n=len(y),
        inked=int(x.any(axis=0).sum()),
        baseline=float(np.bincount(y).max() / len(y)),
        means=[x[y == k].mean(axis=0).reshape(8, 8) for k in (0, 1)],
        l2=pixels(logistic(c)),
        l1=pixels(sparse),
    )
