"""Random data, limits and options."""

import numpy as np


def pick(rng, *options):
    return options[rng.integers(len(options))]


def colour(rng):
    return pick(rng, "k", "crimson", "teal", "navy", "darkorange", "purple")


def cmap(rng):
    return pick(rng, "viridis", "gray", "coolwarm", "polycop", "magma")


def stroke(rng):
    return {"color": colour(rng), "lw": rng.uniform(0.8, 3), "ls": pick(rng, "-", "-", "--", "-.")}


def face(rng):
    edge = pick(rng, "none", "k", colour(rng))
    return {"facecolor": colour(rng), "edgecolor": edge, "alpha": pick(rng, None, None, 0.5)}


def curve(rng, count=30):
    x = np.linspace(1, 9, count)
    return x, 5 + 3 * np.sin(x * rng.uniform(0.5, 2)) + rng.uniform(-1, 1, count)


def cloud(rng, count=30):
    return rng.uniform(1, 9, (2, count))


def field(rng, count=12):
    x, y = np.meshgrid(np.linspace(1, 9, count), np.linspace(1, 9, count))
    return x, y, np.sin(x * rng.uniform(0.4, 1)) * np.cos(y * rng.uniform(0.4, 1))


def signal(rng):
    return np.sin(np.arange(128) * rng.uniform(0.3, 1)) + rng.normal(0, 0.3, 128)


def reframe(ax, rng):
    """Zoom in, perhaps a long way, and perhaps turn an axis round."""
    for axis, set_limits in ((ax.xaxis, ax.set_xlim), (ax.yaxis, ax.set_ylim)):
        scale = axis.get_transform()
        low, high = scale.transform(np.array(axis.get_view_interval()))
        share = pick(rng, 1, 1, 0.6, 0.6, 0.3, 0.02)
        start = low + (high - low) * rng.uniform(0, 1 - share)
        limits = scale.inverted().transform(np.array([start, start + (high - low) * share]))
        set_limits(limits[:: pick(rng, 1, 1, 1, -1)])
