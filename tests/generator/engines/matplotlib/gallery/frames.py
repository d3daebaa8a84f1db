"""Scales, projections, limits and arrangements of axes."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import BoundaryNorm, LogNorm
from matplotlib.dates import DateFormatter
from matplotlib.patches import Circle, ConnectionPatch
from mpl_toolkits.axes_grid1 import host_subplot, make_axes_locatable

from tests.generator.engines.matplotlib.gallery.chance import (
    cloud,
    cmap,
    curve,
    face,
    field,
    pick,
    reframe,
    stroke,
)


def _marks(ax, rng, low, high):
    heights = np.geomspace(low, high, 4)
    ax.bar(range(4), rng.permutation(heights), **face(rng))
    ax.plot(heights, "o-", color="k")
    ax.fill_between([3.5, 4, 5], 0, heights[1:], color="teal")


def _globe(fig, projection):
    ax = fig.add_subplot(projection=projection)
    ax.tick_params(labelbottom=False, labelleft=False)
    return ax


def scale_linear(ax, rng):
    _marks(ax, rng, 1, 9)
    reframe(ax, rng)


def scale_log(ax, rng):
    _marks(ax, rng, 2, 900)
    ax.set_yscale("log", base=pick(rng, 2, 10))


def scale_symlog(ax, rng):
    _marks(ax, rng, 0.5, 900)
    ax.set_yscale("symlog")
    reframe(ax, rng)


def scale_asinh(ax, rng):
    _marks(ax, rng, 0.5, 900)
    ax.set_yscale("asinh")


def scale_logit(ax, rng):
    _marks(ax, rng, 0.02, 0.95)
    ax.set_yscale("logit", nonpositive="clip", one_half="0.5")
    ax.set_ylim(0.005, 0.995)


def scale_function(ax, rng):
    _marks(ax, rng, 1, 90)
    ax.set_yscale("function", functions=(np.cbrt, lambda y: y**3))


def scale_functionlog(ax, rng):
    _marks(ax, rng, 2, 90)
    ax.set_yscale("functionlog", functions=(lambda y: y * 2, lambda y: y / 2))


def bars_of_accuracy(ax, rng):
    ax.bar(list("abc"), rng.uniform(0.982, 0.998, 3))
    ax.set_ylim(0.98, 1)


def bars_on_log_axis(ax, rng):
    ax.bar(list("abc"), [10, 1000, 100])
    ax.set_yscale("log")


def hatched_bars_on_log_axis(ax, rng):
    ax.barh(list("abc"), rng.uniform(5, 900, 3), log=True, hatch="xx", fc="gold", ec="k")


def image_on_log_axis(ax, rng):
    ax.imshow(rng.random((4, 5)), "viridis", extent=(1, 100, 1, 9), aspect="auto")
    ax.set_xscale("log")


def mesh_on_log_axis(ax, rng):
    ax.pcolormesh(*field(rng, 6), cmap=cmap(rng))
    ax.set_yscale("log")


def one_cell_of_an_image(ax, rng):
    ax.imshow(rng.random((9, 9)), "viridis", aspect="auto")
    ax.set(xlim=(3.49, 3.52), ylim=(4.48, 4.51))


def one_cell_of_a_mesh(ax, rng):
    ax.pcolormesh(rng.random((9, 9)), cmap="viridis")
    ax.set(xlim=(2.99, 3.02), ylim=(3.98, 4.01))


def huge_line(ax, rng):
    x = np.linspace(-1, 1, 41)
    ax.plot(x, 10.0 ** rng.integers(6, 14) * x**9)
    ax.set_ylim(-1, 1)


def huge_band(ax, rng):
    x, y = curve(rng)
    ax.fill_between(x, -1e5, y, fc="gold", ec="k")
    ax.set_ylim(0, 9)


def huge_circle(ax, rng):
    radius = 10.0 ** rng.integers(2, 5)
    ax.add_patch(Circle((0.5, 0.4 - radius), radius, fc="gold", ec="k", lw=2))
    ax.add_patch(Circle((0.3 + radius, 0.5), radius, fill=False, lw=2))


def huge_marker(ax, rng):
    ax.scatter([-1.5, 0.8], [0.5, 0.5], s=600**2, alpha=0.4, marker="o")
    ax.set(xlim=(0, 1), ylim=(0, 1))


def far_contours(ax, rng):
    ax.contourf(*field(rng), 20, cmap="viridis")
    ax.set(xlim=(4, 4.1), ylim=(2, 8))


def dates(ax, rng):
    days = np.datetime64("2024-01-01") + np.arange(6) * 30
    ax.bar(days, rng.uniform(1, 9, 6), width=20)
    ax.xaxis.set_major_formatter(DateFormatter("%b"))
    ax.figure.autofmt_xdate()


def polar_lines(fig, rng):
    ax = fig.add_subplot(projection="polar")
    ax.plot(*curve(rng), **stroke(rng))
    ax.scatter(*cloud(rng, 8))
    ax.set_theta_zero_location(pick(rng, "N", "E"))


def polar_bars(fig, rng):
    ax = fig.add_subplot(projection="polar")
    ax.bar(np.arange(6), rng.uniform(2, 9, 6), **face(rng))
    ax.set(thetamax=pick(rng, 180, 270), rorigin=-2, rmax=7, yticklabels=[])


def polar_mesh(fig, rng):
    ax = fig.add_subplot(projection="polar")
    ax.pcolormesh(np.linspace(0, 6, 9), np.arange(4), rng.random((3, 8)), cmap=cmap(rng))


def aitoff(fig, rng):
    _globe(fig, "aitoff").scatter(*rng.uniform(-1.4, 1.4, (2, 20)))


def hammer(fig, rng):
    ax = _globe(fig, "hammer")
    ax.pcolormesh(np.linspace(-3, 3, 7), np.linspace(-1.5, 1.5, 5), rng.random((4, 6)))


def lambert(fig, rng):
    _globe(fig, "lambert").plot(*rng.uniform(-1, 1, (2, 6)))


def mollweide(fig, rng):
    ax = _globe(fig, "mollweide")
    ax.fill(*rng.uniform(-1.4, 1.4, (2, 4)))
    ax.grid(color="k")


def surface_3d(fig, rng):
    ax = fig.add_subplot(projection="3d", azim=rng.uniform(0, 360))
    ax.plot_surface(*field(rng, 7), cmap=cmap(rng), alpha=pick(rng, 1, 0.7))


def scatter_3d(fig, rng):
    ax = fig.add_subplot(projection="3d", xlabel="Width", elev=rng.uniform(10, 50))
    ax.scatter(*rng.uniform(1, 9, (3, 20)), s=40)
    ax.plot(*rng.uniform(1, 9, (3, 4)), color="k")


def bars_3d(fig, rng):
    ax = fig.add_subplot(projection="3d")
    ax.bar3d([0, 2, 4], [0, 2, 1], 0, 1, 1, rng.uniform(1, 9, 3))


def wireframe_3d(fig, rng):
    ax = fig.add_subplot(projection="3d")
    ax.plot_wireframe(*field(rng, 5))
    ax.contourf(*field(rng), 3, offset=-1)


def twins(fig, rng):
    ax = fig.subplots()
    ax.bar(range(4), rng.random(4))
    twin = ax.twinx()
    twin.plot(rng.uniform(1, 90, 4), "o-", color="k")
    twin.spines["right"].set_visible(True)
    ax.twiny().plot([1, 9], [0, 1], color="crimson")


def parasite(fig, rng):
    host = host_subplot(111, figure=fig)
    host.plot(*curve(rng))
    host.twinx().plot(*cloud(rng, 4), "s")


def shared(fig, rng):
    for ax in fig.subplots(2, 2, sharex=True, sharey="row").flat:
        ax.plot(*curve(rng))


def mosaic(fig, rng):
    for name, ax in fig.subplot_mosaic("AB;AC").items():
        ax.bar([name], [rng.random()])
    fig.suptitle("Three")


def subfigures(fig, rng):
    for part, shade in zip(fig.subfigures(1, 2), ("gold", "skyblue"), strict=True):
        part.set_facecolor(shade)
        part.subplots().plot(*curve(rng))
        part.suptitle("Part")


def axes_by_hand(fig, rng):
    fig.add_axes((0.15, 0.15, 0.8, 0.8)).fill_between(*curve(rng))
    fig.add_axes((0.4, 0.3, 0.3, 0.3), xticks=[], yticks=[]).plot(*curve(rng))


def link_between_axes(fig, rng):
    left, right = fig.subplots(1, 2)
    left.plot(*curve(rng))
    right.plot(*curve(rng))
    fig.add_artist(
        ConnectionPatch((3, 5), (6, 5), left.transData, right.transData, arrowstyle="->")
    )


def centred_spines(ax, rng):
    ax.plot(*(cloud(rng, 5) - 5))
    ax.spines[["left", "bottom"]].set_position("zero")
    ax.grid(color="teal")
    ax.minorticks_on()


def styled_ticks(ax, rng):
    ax.plot(*curve(rng))
    ax.tick_params(direction="inout", length=8, width=2, colors="crimson", labelrotation=30)
    first, second, *_ = ax.get_xticklabels()
    first.set_bbox({"fc": "gold"})
    second.set_color("navy")
    ax.set_xticks(range(10))


def colour_bar(ax, rng):
    image = ax.imshow(rng.random((4, 4)), cmap(rng))
    place = pick(rng, "right", "bottom")
    ax.figure.colorbar(image, extend=pick(rng, "both", "neither"), location=place, label="Depth")


def colour_bar_on_log_scale(ax, rng):
    ax.figure.colorbar(
        ax.scatter(*cloud(rng), c=rng.uniform(1, 900, 30), norm=LogNorm(), alpha=0.6)
    )


def colour_bar_in_steps(ax, rng):
    mesh = ax.pcolormesh(rng.uniform(0, 9, (4, 4)), norm=BoundaryNorm([0, 1, 4, 9], 256))
    ax.figure.colorbar(mesh, spacing="proportional", drawedges=True)


def colour_bar_beside(ax, rng):
    image = ax.imshow(rng.random((4, 4)), cmap(rng))
    ax.figure.colorbar(image, cax=make_axes_locatable(ax).append_axes("right", "8%", pad=0.1))


def drawn_early(ax, rng):
    ax.plot(*curve(rng))
    ax.figure.canvas.draw()
    ax.figure.draw_without_rendering()
    ax.figure.draw(ax.figure.canvas.get_renderer())
    ax.set(ylim=(-9, 20), ylabel="Later")


def through_pyplot(ax, rng):
    plt.sca(ax)
    plt.scatter(*cloud(rng), c=rng.random(30))
    plt.colorbar()
    plt.xticks([2, 5], ["Low", "High"], rotation=20)
    plt.draw()
