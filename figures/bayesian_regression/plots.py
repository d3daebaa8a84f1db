from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from figures.common.marks import DATA, GUIDE, MODEL, RIVAL, TRUTH
from polycop.plotting import BLUE, GREEN, INK, LIGHT, FigureBase, Labels, moving, size

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from numpy.typing import NDArray

    from figures.bayesian_regression.experiments import Band, ComputedItem, Coverage, Tuned, Update


def shade(
    ax: Axes,
    grid: NDArray[np.float64],
    mean: NDArray[np.float64],
    half_width: NDArray[np.float64],
    label: str,
    alpha: float = 0.18,
) -> None:
    low, high = mean - half_width, mean + half_width
    ax.fill_between(grid, low, high, color=BLUE, alpha=alpha, linewidth=0, label=label)


@size(height=3.0)
def weights(fig: FigureBase, r: Update, t: Labels) -> None:
    ax = fig.subplots()
    ax.set(xlim=(-2.6, 2.6), ylim=(-2.6, 2.6), xlabel=t("intercept"), ylabel=t("slope"))
    ax.set(xticks=[-2, 0, 2], yticks=[-2, 0, 2], aspect="equal")
    ax.scatter(*r.truth, color=INK, marker="+", linewidths=1, zorder=3, label=t("true_weights"))

    @moving(fig, r)
    def region(r: Update) -> None:
        ax.fill(*r.ellipse.T, facecolor=(BLUE, 0.18), edgecolor=BLUE, label=t("region"))

    fig.legend(loc="outside upper center", ncols=2)


@size(height=2.7)
def lines(fig: FigureBase, r: Update, t: Labels) -> None:
    ax = fig.subplots()
    ax.set(xlim=(0, 1), ylim=(-2, 2), xlabel="$x$", ylabel="$y$")
    ax.set(xticks=[0, 0.5, 1], yticks=[-2, 0, 2])
    ends = np.array([[1, 0], [1, 1]])
    ax.plot([0, 1], ends @ r.truth, **TRUTH, zorder=4, label=t("true_line"))

    @moving(fig, r)
    def draws(r: Update) -> None:
        first, *_ = ax.plot([0, 1], ends @ r.draws.T, **MODEL, linewidth=0.7, alpha=0.6)
        first.set_label(t("drawn_lines"))
        ax.scatter(r.x, r.y, **DATA, label=t("simulated"))

    fig.legend(loc="outside upper center", ncols=3)


@size(height=3.0)
def band(fig: FigureBase, r: Band, t: Labels) -> None:
    ax = fig.subplots()
    ax.scatter(r.x, r.y, **DATA, label=t("simulated"))
    ax.plot(r.grid, r.truth, **TRUTH, label=t("true_curve"))
    ax.plot(r.grid, r.mean, **MODEL, label=t("prediction"))
    shade(ax, r.grid, r.mean, 1.96 * r.curve_sd, t("band_for_curve"), alpha=0.3)
    shade(ax, r.grid, r.mean, 1.96 * r.reading_sd, t("band_for_reading"), alpha=0.13)
    ax.set(xlim=(0, 1.6), xticks=[0, 0.5, 1, 1.5], xlabel="$x$", ylabel="$y$")
    ax.legend(loc="upper left")


@size(height=2.2)
def evidence(fig: FigureBase, r: ComputedItem, t: Labels) -> None:
    ax = fig.subplots()
    ax.plot(r.taus, r.log_evidence, **MODEL)
    ax.axvline(r.best, **GUIDE)
    ax.set(xscale="log", xlabel=t("prior_sd"), ylabel=r"$\log\,p(y \mid \sigma, \tau)$")
    ax.set(xlim=(0.1, 100), ylim=(-20, 0), yticks=[-20, -10, 0])


@size(height=3.9)
def tuned(fig: FigureBase, samples: list[Tuned], t: Labels) -> None:
    axes = fig.subplots(2, len(samples), sharex=True, sharey=True)
    for (top, bottom), sample in zip(axes.T, samples, strict=True):
        top.set_title(t("sample", n=t.num(sample.n, 0), noise=t.num(sample.noise, 2)))
        bottom.set(xlabel="$x$", xticks=[0, 0.5, 1], ylim=(-0.3, 1.5), yticks=[0, 1])
        for ax, fit in ((top, sample.line), (bottom, sample.cubic)):
            ax.scatter(fit.x, fit.y, **{**DATA, "s": 7}, label=t("simulated"))
            ax.plot(fit.grid, fit.truth, **TRUTH, label=t("true_curve"))
            ax.plot(fit.grid, fit.mean, **MODEL, linewidth=1, label=t("prediction"))
            shade(ax, fit.grid, fit.mean, fit.reading_sd, t("one_sd"))
    axes[0, 0].set_ylabel(t("line"))
    axes[1, 0].set_ylabel(t("cubic"))
    fig.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside upper center", ncols=2)


@size(height=2.8)
def coverage(fig: FigureBase, r: Coverage, t: Labels) -> None:
    ax = fig.subplots()
    ax.axvspan(0, 1, color=LIGHT, alpha=0.5, linewidth=0)
    ax.axhline(95, **GUIDE)
    ax.plot(r.grid, 100 * r.from_prior, color=GREEN, linestyle="-.", label=t("from_prior"))
    ax.plot(r.grid, 100 * r.cubic, **MODEL, label=t("sensor_cubic"))
    ax.plot(r.grid, 100 * r.line, **RIVAL, label=t("sensor_line"))
    ax.set(xlim=(0, 1.6), ylim=(-3, 104), xlabel="$x$", ylabel=t("coverage"))
    ax.set(xticks=[0, 0.5, 1, 1.5], yticks=[0, 50, 95])
    ax.legend(loc="lower left", frameon=False)
