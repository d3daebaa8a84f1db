"""The report's figures."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator

from polycop.plotting import (
    BLUE,
    GREEN,
    GREY,
    INK,
    LIGHT,
    MARKERS,
    ORANGE,
    PURPLE,
    SEQUENTIAL,
    SKY,
    YELLOW,
    FigureBase,
    Labels,
    size,
)

COLOURS = (BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW)
DASHES = ("-", "--", "-.", ":", (0, (6, 1.5)), (0, (3, 1, 1, 1, 1, 1)))
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": "-", "linewidth": 0.7, "zorder": 1}
DRAWN_EFFECTS = 20


@size(height=1.9)
def target(fig: FigureBase, data: Any, t: Labels) -> None:
    ax, about = fig.subplots(), data.target
    ax.stairs(about.counts, about.edges, fill=True, color=BLUE, alpha=0.8)
    ax.set(xlabel=_wrapped(about.name, t, 70), ylabel=t("rows"))
    ax.yaxis.set_major_locator(MaxNLocator(4, integer=True))
    if about.name in data.logged:
        _log_axis(ax, "x", about.edges, t)


def features(fig: FigureBase, found: Any, data: Any, t: Labels) -> None:
    """Means of several rows only, so that no panel shows one person."""
    profiles, name = found.profiles, data.target.name
    columns = 2 if len(profiles) == 4 else min(len(profiles), 3)
    rows = -(-len(profiles) // columns)
    _set_height(fig, 0.3 + 2.1 * rows)
    axes = fig.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for ax, profile in zip(axes, profiles, strict=False):
        x = range(len(profile.levels)) if "levels" in profile else profile.x
        if data.task == "regression":
            ax.vlines(x, profile.below, profile.above, color=SKY, linewidth=1.5)
        line = "" if "levels" in profile else "-"
        ax.plot(x, profile.mean, color=BLUE, marker="o", markersize=4, linestyle=line)
        ax.set_xlabel(_wrapped(profile.column, t, 72 // columns))
        if "levels" in profile:
            names = _distinct(profile.levels, t, 16)
            crowded = len(names) * max(map(len, names)) > 84 // columns
            ax.set_xticks(x, names, rotation=90 if crowded else 0)
            ax.set_xlim(-0.5, len(names) - 0.5)
        elif profile.kind == "date":
            days = np.array([x[0], x[-1]], int)
            ax.set_xticks(days, [t.text(str(day)) for day in days.astype("datetime64[D]")])
            ax.margins(x=0.25)
        elif profile.log:
            _log_axis(ax, "x", x, t)
        else:
            ax.xaxis.set_major_locator(MaxNLocator(3))
        if data.task == "multiclass":
            ax.set_title(_short(profile.outcome, t))
    for ax in axes[len(profiles) :]:
        ax.remove()
    label = _short(name, t, 28)
    if data.task != "regression":
        label = (
            t("share")
            if data.task == "multiclass"
            else t("share_of", name=_short(profiles[0].outcome, t))
        )
        axes[0].set_ylim(bottom=-0.01)
    elif name in data.logged:
        _log_axis(axes[0], "y", [v for p in profiles for v in (*p.below, *p.above)], t)
    for ax in axes[::columns]:
        ax.set_ylabel(label)


def effects(fig: FigureBase, fit: Any, t: Labels, odds: bool) -> None:
    ax, equations = fig.subplots(), fit.equations
    terms = equations[0].terms[1:]
    values = np.array([[term.effect for term in equation.terms[1:]] for equation in equations])
    order = np.argsort(-np.abs(values[:, :, 0]).max(axis=0), kind="stable")[:DRAWN_EFFECTS]
    lines = max(min(len(textwrap.wrap(terms[j].name, 44)), 3) for j in order)
    _set_height(fig, min(0.8 + len(order) * max(0.13 + 0.07 * len(equations), 0.16 * lines), 8.5))
    # Past a factor of a million, the table gives the value.
    values = np.exp(values.clip(-14, 14)) if odds else values
    for k, equation in enumerate(equations):
        rows = np.arange(len(order)) + 0.7 * ((k + 0.5) / len(equations) - 0.5)
        centre, low, high = values[k, order].T
        ax.hlines(rows, low, high, color=COLOURS[k], linewidth=1.3)
        label = _short(equation.outcome, t)
        ax.scatter(centre, rows, color=COLOURS[k], marker=MARKERS[k], s=20, label=label)
    ax.axvline(1 if odds else 0, **GUIDE)
    ax.set_yticks(range(len(order)), [_wrapped(terms[j].name, t, 44) for j in order])
    ax.set(ylim=(len(order) - 0.4, -0.6), xlabel=t("odds_ratio" if odds else "effect"))
    if odds:
        _ratio_axis(ax, values[:, order], t)
    if len(equations) > 1:
        _legend(fig, ax.collections[1::2])


@size(height=2.4)
def residuals(fig: FigureBase, fit: Any, t: Labels) -> None:
    left, middle, right = fig.subplots(1, 3, sharey=True)
    points, quantiles = fit.residuals.points, fit.residuals.quantiles
    _cloud(left, points.fitted, points.residual)
    left.axhline(0, **GUIDE)
    left.set(xlabel=t("fitted"), ylabel=t("standardised_residual"))
    left.xaxis.set_major_locator(MaxNLocator(3))
    _cloud(middle, quantiles.normal, quantiles.observed)
    middle.axline((0, 0), slope=1, **GUIDE)
    middle.set(xlabel=t("normal_quantile"))
    _leverage(right, fit.residuals, t)


@size(height=2.5)
def deviances(fig: FigureBase, fit: Any, t: Labels) -> None:
    left, right = fig.subplots(1, 2)
    if "bins" in fit.residuals:
        bins = fit.residuals.bins
        left.fill_between(
            bins.log_odds, np.negative(bins.band), bins.band, color=LIGHT, linewidth=0
        )
        left.axhline(0, **GUIDE)
        left.scatter(bins.log_odds, bins.residual, color=BLUE, s=14, linewidths=0, zorder=3)
        left.set(xlabel=t("fitted_log_odds"), ylabel=t("mean_residual"))
    else:
        left.hist(fit.residuals.points.fitted, np.linspace(0, 1, 21), color=BLUE, alpha=0.8)
        left.set(xlabel=t("own_probability"), ylabel=t("rows"))
    _leverage(right, fit.residuals, t)
    right.set(ylabel=t("deviance_residual"))


@size(height=2.6)
def scores(fig: FigureBase, comparison: Any, t: Labels, loss: str) -> None:
    ax, models = fig.subplots(), comparison.models
    losses, rows = np.array([model.losses for model in models]), np.arange(len(models))
    ax.plot(losses, rows, color=LIGHT, linestyle="-", linewidth=0.8, zorder=1)
    folds = np.repeat(rows, losses.shape[1])
    ax.scatter(losses.ravel(), folds, color=GREY, s=12, linewidths=0, label=t("one_fold"))
    pooled = [model.loss.pooled for model in models]
    ax.scatter(pooled, rows, color=BLUE, marker="D", s=30, label=t("all_folds"), zorder=3)
    ax.set_yticks(rows, [t(model.name) for model in models])
    ax.set(xlabel=t(loss), ylim=(len(models) - 0.5, -0.5))
    ax.set_xlim(left=0)
    fig.legend(loc="outside upper right", ncols=2)


@size(height=3.3)
def paths(fig: FigureBase, r: Any, t: Labels, task: str) -> None:
    titles = ("ridge", "lasso") if task == "regression" else ("logistic_l2", "logistic_l1")
    axes = fig.subplots(1, 2, sharey=True)
    for ax, path, title in zip(axes, (r.l2, r.l1), titles, strict=True):
        for j, weights in enumerate(path.weights):
            if j < len(COLOURS):
                style = {"color": COLOURS[j], "linestyle": DASHES[j], "zorder": 3}
                ax.plot(path.penalties, weights, label=_wrapped(r.names[j], t, 44), **style)
            else:
                ax.plot(path.penalties, weights, **GUIDE, alpha=0.5)
        ax.axvline(path.chosen, color=INK, linestyle=":", linewidth=1)
        ax.set(xscale="log", xlabel=t("penalty"), title=t(title))
        ax.xaxis.set_minor_locator(NullLocator())
    axes[0].set(ylabel=t("weight_norm" if task == "multiclass" else "weight"))
    _legend(fig, axes[0].lines[: min(len(r.names), len(COLOURS))])


@size(height=2.3)
def learning(fig: FigureBase, r: Any, t: Labels, loss: str) -> None:
    ax = fig.subplots()
    for name, colour, dashes in (("held_out", BLUE, "-"), ("training", ORANGE, "--")):
        mean, spread = np.array(r[name].mean), np.array(r[name].sd)
        low = np.maximum(mean - spread, 0)
        ax.fill_between(r.rows, low, mean + spread, color=colour, alpha=0.15, linewidth=0)
        ax.plot(r.rows, mean, color=colour, linestyle=dashes, marker="o", label=t(name))
    ax.set(xscale="log", xlabel=t("training_rows"), ylabel=t(loss))
    ax.set_xticks(r.rows, [t.num(rows) for rows in r.rows])
    ax.xaxis.set_minor_locator(NullLocator())
    ax.set_ylim(bottom=0)
    fig.legend(loc="outside upper right", ncols=2)


def confusion(fig: FigureBase, model: Any, t: Labels, classes: list[str]) -> None:
    counts, many = np.array(model.confusion), len(classes) > 4
    _set_height(fig, min(1.1 + 0.4 * len(classes), 5.5) + 0.5 * many)
    ax, shares = fig.subplots(), counts / counts.sum(axis=1, keepdims=True).clip(1)
    edges = np.arange(len(classes) + 1) - 0.5
    ax.pcolormesh(edges, edges, shares, cmap=SEQUENTIAL, vmin=0, vmax=1.3)
    for (row, column), count in np.ndenumerate(counts):
        colour = "white" if shares[row, column] > 0.65 else INK
        points = 7 if len(classes) > 10 else 9.5
        ax.text(column, row, t.num(count), color=colour, ha="center", va="center", size=points)
    names = _distinct(classes, t, 16)
    ax.set_xticks(range(len(names)), names, rotation=90 if many else 0)
    ax.set_yticks(range(len(names)), names)
    ax.set(xlabel=t("predicted_class"), ylabel=t("true_class"), ylim=(edges[-1], edges[0]))
    ax.set_box_aspect(0.7 if many else 0.4)
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)


@size(height=2.9)
def probabilities(fig: FigureBase, model: Any, t: Labels, classes: list[str]) -> None:
    left, right = fig.subplots(1, 2)
    named = 1 < len(model.roc) <= len(COLOURS)
    for k, curve in enumerate(model.roc):
        style = {"color": COLOURS[k * named], "linestyle": DASHES[k * named]}
        left.plot(curve["false"], curve["true"], label=_short(classes[curve.rank], t), **style)
    if named:
        _legend(fig, list(left.lines))
    left.set(xlabel=t("false_rate"), ylabel=t("true_rate"), title=t("roc"))
    bins = model.calibration
    right.vlines(bins.stated, bins.low, bins.high, color=BLUE, linewidth=1)
    right.scatter(bins.stated, bins.seen, color=BLUE, s=18, zorder=3)
    right.set(xlabel=t("stated"), ylabel=t("seen"), title=t("calibration"))
    for ax in (left, right):
        ax.plot([0, 1], [0, 1], **GUIDE)
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))


def _short(name: str, t: Labels, length: int = 22) -> str:
    """Cut in the middle, as the end of a name often tells it from its neighbours."""
    half = length // 2
    return t.text(name if len(name) <= length else f"{name[:half]}…{name[1 - half :]}")


def _wrapped(name: str, t: Labels, width: int) -> str:
    """On three lines at most. A longer name keeps its start and its end."""
    lines = textwrap.wrap(name, width) or [name]
    if len(lines) > 3:
        lines = [lines[0] + "…", *lines[-2:]]
    return t.text("\n".join(lines))


def _log_axis(ax: Axes, axis: str, values: Any, t: Labels) -> None:
    """A logarithmic axis with a few ticks, written as plain numbers."""
    low, high = min(values), max(values)
    powers = range(int(np.floor(np.log10(low))), int(np.ceil(np.log10(high))) + 1)
    for steps in ((1,), (1, 3), (1, 2, 5), (1, 1.5, 2, 3, 5, 7)):
        ticks = [s * 10.0**p for p in powers for s in steps if low <= s * 10.0**p <= high]
        if len(ticks) >= 3:
            break
    ticks = ticks[:: len(ticks) // 5 + 1]
    ax.set(**{f"{axis}scale": "log"})
    scale = ax.xaxis if axis == "x" else ax.yaxis
    scale.set_ticks(ticks, [t.num(tick) for tick in ticks])
    scale.set_minor_locator(NullLocator())


def _distinct(names: list[str], t: Labels, length: int) -> list[str]:
    """Short names. If cutting makes two alike, what they all start with goes first."""
    if len({_short(name, t, length) for name in names}) < len(names):
        shared = next(
            (at for at, signs in enumerate(zip(*names, strict=False)) if len(set(signs)) > 1), 0
        )
        names = ["…" + name[shared:] if shared else name for name in names]
    return [_short(name, t, length) for name in names]


def _set_height(fig: Any, inches: float) -> None:
    fig.set_figheight(inches)


def _legend(fig: FigureBase, marks: Any) -> None:
    # Given by hand, as matplotlib would skip a name that starts with an underscore.
    names = [mark.get_label() for mark in marks]
    fig.legend(
        marks, names, loc="outside lower center", ncols=3 if max(map(len, names)) <= 24 else 2
    )


def _cloud(ax: Axes, x: list[float], y: list[float]) -> None:
    crowded = len(x) > 300
    ax.scatter(x, y, color=BLUE, s=7 if crowded else 12, alpha=0.4 if crowded else 0.8, lw=0)


def _leverage(ax: Axes, about: Any, t: Labels) -> None:
    points = about.points
    _cloud(ax, points.leverage, points.residual)
    ax.axhline(0, **GUIDE)
    if about.high_leverage:
        ax.axvline(about.leverage_limit, color=INK, linestyle=":", linewidth=1)
    ax.set(xlabel=t("leverage"))
    ax.margins(0.06)
    ax.xaxis.set_major_locator(MaxNLocator(4))


def _ratio_axis(ax: Axes, values: Any, t: Labels) -> None:
    """A logarithmic axis whose ticks are plain numbers."""
    low, high = min(values.min(), 0.5), max(values.max(), 2)
    decades = np.log10(high / low)
    steps, stride = ((1, 2, 5), 1) if decades < 3 else ((1,), int(decades // 6) + 1)
    ticks = [step * 10.0**power for power in range(-6, 7, stride) for step in steps]
    ticks = [tick for tick in ticks if low <= tick <= high]
    ax.set(xscale="log", xlim=(low / 1.15, high * 1.15))
    ax.set_xticks(ticks, [t.num(tick) for tick in ticks])
    ax.xaxis.set_minor_locator(NullLocator())
