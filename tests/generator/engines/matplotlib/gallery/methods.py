"""One plot for each plotting method of Axes, under its name. Their limits are then shuffled."""

import numpy as np
from matplotlib import cbook

from tests.generator.engines.matplotlib.gallery.chance import (
    cloud,
    cmap,
    colour,
    curve,
    face,
    field,
    pick,
    signal,
    stroke,
)


def acorr(ax, rng):
    ax.acorr(signal(rng), maxlags=8, usevlines=pick(rng, True, False))


def angle_spectrum(ax, rng):
    ax.angle_spectrum(signal(rng), **stroke(rng))


def annotate(ax, rng):
    ax.plot(*curve(rng))
    arrow = {
        "arrowstyle": pick(rng, "->", "fancy", "<|-|>", "]-["),
        "connectionstyle": "arc3,rad=0.3",
    }
    box = {"boxstyle": pick(rng, "round", "sawtooth", "rarrow"), "fc": "gold"}
    place = {"xycoords": "axes fraction", "xytext": (0.2, 0.7)}
    ax.annotate("Peak", (0.8, 0.3), arrowprops=arrow, bbox=box, **place)


def arrow(ax, rng):
    ax.arrow(1, 1, *rng.uniform(2, 6, 2), width=0.3, **face(rng))


def axhline(ax, rng):
    ax.axhline(rng.random(), 0.1, 0.8, **stroke(rng))


def axhspan(ax, rng):
    ax.axhspan(*rng.random(2), **face(rng))


def axline(ax, rng):
    ax.axline((0.5, 0.5), slope=rng.normal(), **stroke(rng))


def axvline(ax, rng):
    ax.axvline(rng.random(), **stroke(rng))


def axvspan(ax, rng):
    ax.axvspan(*rng.random(2), 0.2, 0.9, **face(rng))


def bar(ax, rng):
    ax.bar(list("abcde"), [*rng.uniform(-2, 9, 4), 0], yerr=pick(rng, None, 0.5), **face(rng))


def bar_label(ax, rng):
    ax.bar_label(ax.bar(range(4), rng.integers(1, 9, 4)), clip_on=True)


def barbs(ax, rng):
    ax.barbs(*cloud(rng, 8), *rng.uniform(-60, 60, (2, 8)))


def barh(ax, rng):
    first = rng.uniform(1, 5, 4)
    ax.barh(range(4), first, **face(rng))
    ax.barh(range(4), rng.uniform(1, 5, 4), left=first)


def boxplot(ax, rng):
    data = rng.standard_t(3, (40, 3))
    ax.boxplot(
        data, notch=pick(rng, True, False), patch_artist=pick(rng, True, False), showmeans=True
    )


def broken_barh(ax, rng):
    ax.broken_barh([(1, 2), (4, rng.uniform(1, 4))], (1, 2), **face(rng))


def bxp(ax, rng):
    ax.bxp(cbook.boxplot_stats(rng.normal(size=(30, 2))), orientation="horizontal")


def clabel(ax, rng):
    lines = ax.contour(*field(rng), 3, colors="k")
    for label in ax.clabel(lines, fmt=lambda _: "z", inline=False, manual=cloud(rng, 2).T):
        label.set_clip_on(True)


def cohere(ax, rng):
    ax.cohere(signal(rng), signal(rng), NFFT=32)


def contour(ax, rng):
    ax.contour(*field(rng), cmap="viridis", linewidths=rng.uniform(1, 2))


def contourf(ax, rng):
    ax.contourf(*field(rng), cmap=cmap(rng), alpha=pick(rng, None, 0.6), extend="both")


def csd(ax, rng):
    ax.csd(signal(rng), signal(rng), NFFT=32)


def ecdf(ax, rng):
    ax.ecdf(rng.normal(size=20), complementary=pick(rng, True, False), **stroke(rng))


def errorbar(ax, rng):
    ax.errorbar(*curve(rng, 6), 0.8, 0.4, fmt="o", uplims=rng.random(6) < 0.3, capsize=3)


def eventplot(ax, rng):
    ax.eventplot(rng.random((3, 8)), colors=["k", "teal", "crimson"])


def fill(ax, rng):
    ax.fill(*cloud(rng, 7), **face(rng))


def fill_between(ax, rng):
    x, y = curve(rng)
    ax.fill_between(x, y, 5, where=y > 4, step=pick(rng, None, "mid"), **face(rng))


def fill_betweenx(ax, rng):
    ax.fill_betweenx(*curve(rng), **face(rng))


def grouped_bar(ax, rng):
    ax.grouped_bar(rng.uniform(1, 9, (3, 2)), tick_labels=list("abc"))


def hexbin(ax, rng):
    ax.hexbin(*cloud(rng, 200), gridsize=6, cmap=cmap(rng), mincnt=pick(rng, None, 2))


def hist(ax, rng):
    kind = pick(rng, "bar", "barstacked", "step", "stepfilled")
    ax.hist(rng.normal(size=(80, 2)), 8, histtype=kind, log=pick(rng, True, False))


def hist2d(ax, rng):
    ax.hist2d(*cloud(rng, 200), bins=6, cmap=cmap(rng), cmin=pick(rng, None, 5))


def hlines(ax, rng):
    ax.hlines(rng.random(4), 0, rng.random(4), **stroke(rng))


def imshow(ax, rng):
    blend = pick(rng, None, "nearest", "bilinear")
    ax.imshow(rng.random((6, 8)), cmap(rng), interpolation=blend, aspect="auto")


def indicate_inset(ax, rng):
    ax.plot(*curve(rng))
    ax.indicate_inset((3, 3, 2, 2), edgecolor="k", alpha=1)


def indicate_inset_zoom(ax, rng):
    x, y = curve(rng)
    inset = ax.inset_axes((0.6, 0.6, 0.35, 0.35), xlim=(2, 3), ylim=(4, 6), xticks=[], yticks=[])
    for one in (ax, inset):
        one.plot(x, y)
    ax.indicate_inset_zoom(inset, edgecolor="k", alpha=1).set_in_layout(False)


def inset_axes(ax, rng):
    ax.fill_between(*curve(rng), color="teal")
    ax.inset_axes((0.3, 0.2, 0.5, 0.4), xticks=[], yticks=[]).plot(*curve(rng))


def legend(ax, rng):
    ax.plot(*curve(rng), "o-", label="Fit")
    ax.bar([3], [8], label="Count", hatch="//")
    ax.legend(loc=pick(rng, "center", "upper left"), frameon=True, shadow=pick(rng, True, False))


def loglog(ax, rng):
    ax.loglog(*np.exp(curve(rng)), **stroke(rng))


def magnitude_spectrum(ax, rng):
    ax.magnitude_spectrum(signal(rng), scale=pick(rng, "dB", "linear"))


def matshow(ax, rng):
    ax.matshow(rng.random((5, 7)), cmap=cmap(rng), aspect="auto")


def pcolor(ax, rng):
    ax.use_sticky_edges = False
    ax.pcolor(*field(rng, 6), cmap=cmap(rng), edgecolors=pick(rng, "none", "k"), lw=1)


def pcolorfast(ax, rng):
    ax.pcolorfast(np.cumsum(rng.uniform(1, 3, 6)), np.arange(5), rng.random((4, 5)), cmap=cmap(rng))


def pcolormesh(ax, rng):
    ax.use_sticky_edges = False
    ax.pcolormesh(*field(rng, 6), cmap=cmap(rng), edgecolors=pick(rng, "none", "face", "k"))


def phase_spectrum(ax, rng):
    ax.phase_spectrum(signal(rng))


def pie(ax, rng):
    ax.pie(rng.uniform(1, 4, 4), explode=[0.1, 0, 0, 0], hatch=[None, "x", None, "."])


def pie_label(ax, rng):
    ax.pie_label(ax.pie(rng.uniform(1, 4, 3), wedgeprops={"width": 0.7}), list("abc"))


def plot(ax, rng):
    marker = pick(rng, "o", "s", "x", "*", r"$\alpha$", (5, 1))
    ax.plot(
        *curve(rng, 12), marker=marker, ms=8, fillstyle=pick(rng, "full", "left"), **stroke(rng)
    )


def psd(ax, rng):
    ax.psd(signal(rng), NFFT=32)


def quiver(ax, rng):
    x, y, z = field(rng, 5)
    ax.quiver(x, y, z, z.T, z, cmap="viridis", width=0.015)


def quiverkey(ax, rng):
    arrows = ax.quiver(*cloud(rng, 5), *rng.normal(size=(2, 5)), width=0.015)
    ax.quiverkey(arrows, 0.5, 0.5, 1, "Wind", labelpos="E")


def scatter(ax, rng):
    sizes = pick(rng, 30, rng.uniform(0, 200, 30))
    ax.scatter(*cloud(rng), sizes, rng.random(30), marker=pick(rng, "o", "^", "+"), cmap="viridis")


def secondary_xaxis(ax, rng):
    ax.plot(*curve(rng))
    ax.secondary_xaxis("top", (lambda x: 2 * x, lambda x: x / 2)).set_xlabel("Twice")


def secondary_yaxis(ax, rng):
    ax.plot(*curve(rng))
    ax.secondary_yaxis("right", (lambda y: y + 32, lambda y: y - 32))


def semilogx(ax, rng):
    x, y = curve(rng)
    ax.semilogx(np.exp(x), y, **stroke(rng))


def semilogy(ax, rng):
    x, y = curve(rng)
    ax.semilogy(x, np.exp(y), "s-")


def specgram(ax, rng):
    ax.specgram(signal(rng), NFFT=16, noverlap=8, cmap=cmap(rng))


def spy(ax, rng):
    ax.spy(rng.random((12, 16)) < 0.2, aspect="auto", **pick(rng, {}, {"markersize": 4}))


def stackplot(ax, rng):
    ax.stackplot(range(8), rng.random((3, 8)), baseline=pick(rng, "zero", "wiggle"))


def stairs(ax, rng):
    ax.stairs(rng.uniform(1, 9, 6), fill=pick(rng, True, False), lw=2)


def stem(ax, rng):
    ax.stem(*curve(rng, 8), orientation=pick(rng, "vertical", "horizontal"))


def step(ax, rng):
    ax.step(*curve(rng, 10), where=pick(rng, "pre", "mid", "post"), **stroke(rng))


def streamplot(ax, rng):
    x, y, z = field(rng)
    ax.streamplot(x, y, z + 1, z.T, density=0.25, color=z, cmap="viridis")


def table(ax, rng):
    cells = [["a", "b"], ["c", "d"]]
    shades = [["gold", "w"], ["w", "skyblue"]]
    ax.table(cells, shades, colLabels=["One", "Two"], loc="center")
    ax.plot(*curve(rng))


def text(ax, rng):
    ax.text(0.5, 0.5, "Two\nlines", rotation=rng.uniform(0, 360), size=14, transform=ax.transAxes)
    ax.text(*rng.random(2), "Clipped", clip_on=True, color=colour(rng), alpha=0.7)


def tricontour(ax, rng):
    ax.tricontour(*cloud(rng), rng.random(30), 3, colors="k")


def tricontourf(ax, rng):
    ax.tricontourf(*cloud(rng), rng.random(30), cmap=cmap(rng))


def tripcolor(ax, rng):
    ax.tripcolor(*cloud(rng), rng.random(30), shading=pick(rng, "flat", "gouraud"), cmap=cmap(rng))


def triplot(ax, rng):
    ax.triplot(*cloud(rng, 12), "o-")


def violin(ax, rng):
    stats = {"coords": [1, 2, 3], "vals": rng.random(3), "mean": 2, "median": 2, "min": 1, "max": 3}
    ax.violin([stats], showmeans=True)


def violinplot(ax, rng):
    ax.violinplot(rng.normal(size=(30, 2)), showmedians=True, side=pick(rng, "both", "low"))


def vlines(ax, rng):
    ax.vlines(rng.random(4), 0, rng.random(4), **stroke(rng))


def xcorr(ax, rng):
    ax.xcorr(signal(rng), signal(rng), maxlags=6)
