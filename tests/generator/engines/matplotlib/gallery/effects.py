"""Hatches, path effects, clipping, filters, images, gaps and dense marks."""

import numpy as np
from matplotlib import patheffects
from matplotlib.collections import EllipseCollection, LineCollection, PatchCollection
from matplotlib.image import NonUniformImage
from matplotlib.offsetbox import AnchoredText, AnnotationBbox, OffsetImage
from matplotlib.patches import Annulus, Arc, Circle, FancyBboxPatch, Wedge
from matplotlib.transforms import Affine2D
from scipy.ndimage import gaussian_filter

from tests.generator.engines.matplotlib.gallery.chance import (
    cloud,
    cmap,
    curve,
    face,
    field,
    pick,
    reframe,
)


def _blurred(pixels, dpi):
    pad = round(dpi / 12)
    padded = np.pad(pixels, ((pad, pad), (pad, pad), (0, 0)))
    padded[..., 3] = gaussian_filter(padded[..., 3], dpi / 36)
    padded[..., :3] = 0
    return padded, -pad, -pad


def _reversed(pixels, dpi):
    return pixels[..., [2, 1, 0, 3]], 0, 0


def hatched_lines(ax, rng):
    ax.bar(range(5), rng.uniform(3, 9, 5), hatch=["/", "\\\\", "|", "-", "+"], fc="w", ec="k")


def hatched_dots(ax, rng):
    ax.bar(range(4), rng.uniform(3, 9, 4), hatch=["o", "O", ".", "*/"], fc="gold", ec="navy")


def translucent_hatch(ax, rng):
    ax.fill_between(*curve(rng), hatch="O", fc="none", ec="k", alpha=0.6, hatch_linewidth=2)


def hatched_contours(ax, rng):
    ax.contourf(*field(rng), 2, hatches=["//", None, "x", "."], colors="none")


def hatched_markers(ax, rng):
    ax.scatter(*cloud(rng, 5), s=900, hatch="//", fc="gold", hatchcolor=["k", "crimson"])


def halo(ax, rng):
    ax.imshow(rng.random((3, 3)), "viridis")
    halo = [patheffects.withStroke(linewidth=3, foreground="w")]
    ax.text(0, 1, "Halo", size=20, path_effects=halo)


def shadows(ax, rng):
    ax.plot(*curve(rng), lw=3, path_effects=[patheffects.SimpleLineShadow(), patheffects.Normal()])
    ax.scatter(*cloud(rng, 5), s=200, path_effects=[patheffects.withSimplePatchShadow()])


def ticked_stroke(ax, rng):
    ax.plot([1, 9], rng.uniform(1, 9, 2), path_effects=[patheffects.withTickedStroke()])


def sketched(ax, rng):
    ax.plot([0, 1], rng.random(2))[0].set_sketch_params(6, 60, 1)


def clipped_image(ax, rng):
    ax.imshow(rng.random((6, 6)), "viridis").set_clip_path(
        Circle((2, 3), 2, transform=ax.transData)
    )


def clipped_marks(ax, rng):
    shape = Wedge((5, 5), 3, 30, 300, transform=ax.transData)
    ax.scatter(*cloud(rng, 60), s=200).set_clip_path(shape)
    ax.plot(*curve(rng), color="k")[0].set_clip_path(shape)


def clipped_by_a_far_shape(ax, rng):
    (bar,) = ax.bar([5], [50], width=3, log=True, fill=False)
    ax.plot(*cloud(rng), lw=4)[0].set_clip_path(bar.get_path(), bar.get_transform())


def clipped_away(ax, rng):
    ax.plot(*curve(rng))[0].set_clip_path(Circle((1e5, 1e5), 1, transform=ax.transData))
    ax.plot(*curve(rng), color="k")


def unclipped(ax, rng):
    ax.plot([0, 1.05], rng.random(2), "o-", clip_on=False, ms=12)
    ax.set_xlim(0, 1)


def translucent_edges(ax, rng):
    ax.bar(range(3), rng.uniform(3, 9, 3), fc="crimson", ec=("navy", 0.4), lw=10)
    ax.plot(*cloud(rng, 3), "o", ms=20, mew=6, alpha=0.5)


def caps_and_joins(ax, rng):
    for shift, (cap, join) in enumerate(
        [("butt", "miter"), ("round", "round"), ("projecting", "bevel")]
    ):
        ax.plot([1, 3, 5], np.add([0, 1, 0], shift), lw=9, solid_capstyle=cap, solid_joinstyle=join)
    ax.margins(0.2)


def dashes(ax, rng):
    ax.plot(*curve(rng, 5), dashes=(4, 2, 1, 2), gapcolor="gold", lw=3)
    ax.plot(*curve(rng, 5), ls=(2, (0.01, 2)), dash_capstyle="round", lw=4)


def blurred_line(ax, rng):
    ax.plot(*curve(rng), lw=6, agg_filter=_blurred)
    ax.plot(*curve(rng), color="crimson")


def filtered_text(ax, rng):
    ax.text(0.2, 0.4, "Red", size=30, color="blue", agg_filter=_reversed)


def filtered_axes(ax, rng):
    ax.imshow(rng.random((3, 3)), "viridis", alpha=0.8)
    ax.scatter([0, 1], [1, 2], s=200, color="red")
    ax.set_agg_filter(_reversed)


def gouraud(ax, rng):
    ax.pcolormesh(*field(rng, 5), shading="gouraud", cmap=cmap(rng))
    reframe(ax, rng)


def mesh_with_edges(ax, rng):
    ax.pcolormesh(rng.random((2, 2)), edgecolors="white", lw=3, cmap="viridis")


def uneven_mesh(ax, rng):
    x, y, z = field(rng, 6)
    ax.pcolormesh(
        x + y / 3, y**1.5, z, cmap=cmap(rng), alpha=pick(rng, None, 0.6), shading="nearest"
    )


def photograph(ax, rng):
    ax.imshow(gaussian_filter(rng.random((90, 120, 3)), (3, 3, 0)) * 8 % 1)


def fine_matrix(ax, rng):
    ax.imshow(rng.random((45, 60)) < 0.1, "gray_r")


def large_image(ax, rng):
    ax.imshow(field(rng, 1200)[2], "viridis", extent=(0, 1, 0, 1))


def image_with_opacities(ax, rng):
    ax.plot([0, 4], [0, 4], color="k", lw=4, zorder=-1)
    ax.imshow(rng.random((5, 5)), "viridis", alpha=rng.random((5, 5)))


def layered_images(ax, rng):
    ax.imshow(rng.random((3, 3)), "gray", extent=(0, 1, 0, 1))
    ax.imshow(rng.random((5, 5, 4)), extent=(0, 1, 0, 1), alpha=0.7, origin="lower")


def turned_image(ax, rng):
    turn = Affine2D().rotate_deg(rng.uniform(10, 80)).skew_deg(10, 0) + ax.transData
    ax.imshow(rng.random((4, 4)), "viridis", transform=turn)
    ax.set(xlim=(-4, 4), ylim=(-1, 6))


def uneven_image(ax, rng):
    image = NonUniformImage(ax, cmap="viridis", extent=(0, 1, 0, 1))
    image.set_data([0, 0.1, 0.5, 1], [0, 0.7, 1], rng.random((3, 4)))
    ax.add_image(image)


def offset_image(ax, rng):
    ax.add_artist(AnnotationBbox(OffsetImage(rng.random((4, 4)), zoom=9), rng.uniform(0.3, 0.7, 2)))
    ax.add_artist(AnchoredText("Note", "upper left"))


def figure_image(ax, rng):
    pixels = round(ax.figure.dpi / 4)
    ax.figure.figimage(
        rng.random((2, 2)).repeat(pixels, 0).repeat(pixels, 1), zorder=3, cmap="viridis"
    )
    ax.plot(*curve(rng))


def gaps_in_a_line(ax, rng):
    x, y = curve(rng)
    y[rng.integers(30, size=6)] = pick(rng, np.nan, np.inf)
    ax.plot(x, y, "o-")
    ax.fill_between(x, y - 1, y + 1, alpha=0.4)


def masked_points(ax, rng):
    x, y = cloud(rng)
    ax.scatter(
        x, np.ma.masked_greater(y, 7), c=np.where(x < 3, np.nan, x), plotnonfinite=True, ec="k"
    )


def masked_cells(fig, rng):
    x, y, z = field(rng, 7)
    z = np.ma.masked_where(rng.random(z.shape) < 0.2, z)
    first, second, third = fig.subplots(1, 3, subplot_kw={"xticks": [], "yticks": []})
    first.imshow(z, "viridis", aspect="auto")
    second.pcolormesh(x, y, z, cmap="viridis")
    third.contourf(x, y, z, cmap="viridis")


def missing_bars(ax, rng):
    ax.bar(range(4), [rng.random(), np.nan, 0, 1], bottom=0.2)
    ax.set_ylim(0, 1.3)


def patches(ax, rng):
    ax.add_patch(Annulus((0.3, 0.3), 0.25, 0.1, **face(rng)))
    ax.add_patch(Arc((0.7, 0.7), 0.5, 0.4, theta2=rng.uniform(90, 300), lw=2))
    ax.add_patch(FancyBboxPatch((0.6, 0.1), 0.2, 0.2, "round,pad=0.05", **face(rng)))


def collections(ax, rng):
    points = np.transpose(curve(rng))
    segments = np.stack([points[:-1], points[1:]], axis=1)
    ax.add_collection(LineCollection(segments, array=points[1:, 0], lw=3, cmap="viridis"))
    ax.add_collection(PatchCollection([Circle((5, 5), 1)], **face(rng)))
    where = {"offsets": cloud(rng, 3).T, "offset_transform": ax.transData}
    ax.add_collection(EllipseCollection([2], [1], [30], units="xy", **where))


def dense_points(ax, rng):
    ax.scatter(*rng.normal(size=(2, 5000)), s=8, alpha=0.3, lw=0)
    ax.axhline(0, color="darkorange")


def dense_colours(ax, rng):
    x, y = cloud(rng, 5000)
    ax.scatter(x, y, c=x * y, cmap="viridis")


def long_path(ax, rng):
    ax.plot(*rng.normal(size=(2, 40_000)).cumsum(axis=1), lw=1)


def rasterised(ax, rng):
    ax.bar(range(3), rng.uniform(1, 9, 3), hatch="/", fc="gold", rasterized=True)
    ax.plot(*cloud(rng, 5) / 3, "o--", rasterized=True)
    ax.fill_between([0, 2], 1, 2, zorder=-2)
    ax.set_rasterization_zorder(-1)


def dark_ground(ax, rng):
    ax.figure.set_facecolor("skyblue")
    ax.set_facecolor(pick(rng, "k", "w"))
    ax.plot(*curve(rng), color="crimson")


def maths(ax, rng):
    ax.set_title(r"$\sqrt{x_i^2}$")
    ax.text(0.3, 0.4, r"$\frac{a}{b}$", size=24)
