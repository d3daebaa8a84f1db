"""One plot for each family of marks that the recorder must support."""

import numpy as np
from matplotlib import patheffects
from matplotlib.ticker import PercentFormatter

from polycop.plotting import BLUE, DIVERGING, GREY, LIGHT, MARKERS, ORANGE, size


def fit(fig, t):
    rng = np.random.default_rng(0)
    x, grid = rng.uniform(0, 10, 100), np.linspace(0, 10, 200)
    ax = fig.subplots()
    ax.scatter(x, np.sin(x) + rng.normal(0, 0.3, 100), color=GREY, s=16, lw=0, label=t("data"))
    ax.plot(grid, np.sin(grid), label=t("ridge", alpha=0.25))
    ax.plot(grid, np.sin(grid) * 0.6, label=rf"$\hat{{w}}_1 = {-0.6:.2f}$")
    ax.set(xlabel=t("x"), ylabel=t("y"))
    ax.legend()


def validation(fig, t):
    alpha = np.logspace(-4, 3, 30)
    score = 0.9 / (1 + alpha**0.5)
    ax = fig.subplots()
    ax.semilogx(alpha, score, "o-", label=t("data"))
    ax.semilogx(alpha, score * 0.8, label=t("y"))
    ax.fill_between(alpha, score - 0.05, score + 0.05, alpha=0.2, lw=0)
    ax.yaxis.set_major_formatter(PercentFormatter(1, decimals=1))
    ax.set(xlabel=r"$\lambda$", ylabel=r"$\frac{1}{n}\sum_i \|x_i\|^2 \leq \sqrt{\sigma}$")
    ax.legend()


def regions(fig, t):
    x, y = np.meshgrid(np.linspace(-3, 3, 60), np.linspace(-3, 3, 60))
    z = 1 / (1 + np.exp(np.sin(x) * 2 - y))
    ax = fig.subplots()
    fig.colorbar(ax.contourf(x, y, z, 10, cmap=DIVERGING), label=t("y"))
    ax.clabel(ax.contour(x, y, z, [0.25, 0.75], colors="k"))
    for k, points in enumerate(np.random.default_rng(0).normal(size=(2, 2, 100))):
        ax.scatter(*points, marker=MARKERS[k], s=16, edgecolors="white", lw=0.4)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")


def bars(fig, t):
    left, right = fig.subplots(1, 2)
    left.bar_label(left.bar([2019, 2020, 2021], [1500, 12500, -2500.5], hatch="//", fc=LIGHT))
    left.set(title=t("x"), xticks=[2019, 2020, 2021])
    right.errorbar([1, 2, 3], [1e-7, 3e-7, 2e-7], 5e-8, fmt="s")
    right.fill_between([1, 3], 0, [1e-7, 5e-8], hatch="o.", fc="none", ec=ORANGE)
    right.annotate(t("data"), (2, 3e-7), (2.3, 3.5e-7), arrowprops={"arrowstyle": "->"})
    halo = [patheffects.withStroke(linewidth=3, foreground=LIGHT)]
    right.text(1.1, 2e-7, f"{t('y')}\n{0.25}", rotation=30, path_effects=halo)


@size(height=2.2)
def maps(fig):
    cells = np.arange(12).reshape(3, 4) / 12
    first, second, third = fig.subplots(1, 3)
    fig.colorbar(first.imshow(cells, alpha=0.7))
    for (row, column), value in np.ndenumerate(cells):
        first.text(column, row, f"{value:.1f}", ha="center", va="center")
    second.pcolormesh([0, 1, 3, 4, 8], [0, 1, 2, 5], cells)
    third.imshow(cells, interpolation="bilinear", origin="lower", aspect="auto")


def dense(fig):
    rng = np.random.default_rng(0)
    left, right = fig.subplots(1, 2)
    right.scatter(*rng.normal(size=(2, 60)), c=rng.random(60), s=rng.uniform(5, 80, 60))
    right.scatter(*rng.normal(size=(2, 60)), c=rng.random(60), marker="^")
    left.scatter(*rng.normal(size=(2, 5000)), color=BLUE, s=8, alpha=0.3, lw=0)
    left.axhline(0, color=ORANGE)


def awkward(fig):
    ax = fig.subplots()
    x = np.linspace(-1, 1, 201)
    ax.plot(x, np.where(abs(x) < 0.1, np.nan, x**2), marker="x", markevery=10)
    ax.plot(x, 1e12 * x**9)
    ax.fill_between(x, -1e12, x - 0.5, color=LIGHT)
    ax.quiver([0, 0.5], [0, 0], [1, 1], [1, -1])
    ax.set(xlim=(1, -1), ylim=(-1, 1))


@size(height=4.4)
def unusual(fig):
    rng = np.random.default_rng(0)
    x, y = np.meshgrid(np.linspace(-1, 1, 12), np.linspace(-1, 1, 12))
    fig.add_subplot(231, projection="3d").plot_surface(x, y, x * y, alpha=0.6)
    fig.add_subplot(232, projection="polar").fill_between(np.arange(7), np.arange(7))
    fig.add_subplot(233).pie([1, 2, 4], autopct="%.1f%%")
    ax = fig.add_subplot(234)
    ax.boxplot(rng.normal(size=(50, 2)))
    ax.twinx().violinplot(rng.normal(size=50), [3])
    ax = fig.add_subplot(235)
    ax.hexbin(*rng.normal(size=(2, 300)), gridsize=6)
    ax.inset_axes((0.6, 0.6, 0.4, 0.4)).plot([0, 1], rasterized=True)
    ax = fig.add_subplot(236)
    ax.pcolormesh(x, y, x * y, shading="gouraud")
    ax.table([[0.5, 1.5]], loc="top")


ALL = (fit, validation, regions, bars, maps, dense, awkward, unusual)
