"""Experiments and plots that the tests of sliders share."""

import numpy as np
from scipy.special import ndtr

from polycop.plotting import GREY, moving

GRID = np.linspace(-4, 4, 201)
BOUNDS = {"low": [k / 2 for k in range(-8, 9)], "high": [k / 2 for k in range(-6, 11)]}
BELLS = {"spread": [k / 100 for k in range(1, 101)], "centre": [k / 5 for k in range(-10, 11)]}


def wave(phase=0, height=1):
    return {"x": GRID, "y": height * np.sin(GRID + phase), "top": height / 8, "phase": phase}


def axes(fig, **limits):
    ax = fig.subplots()
    ax.set(**{"xlim": (-4, 4), "ylim": (-3, 3), "xlabel": "x", "ylabel": "y", **limits})
    return ax


def layered(fig, r, t):
    """Moving marks below, between and above those that stay."""
    ax = axes(fig)
    ax.scatter(r.x[::10], np.cos(r.x[::10]), color=GREY, zorder=2, label=t("data"))

    @moving(fig, r)
    def curves(r):
        ax.plot(r.x, r.y, label="Wave")
        ax.fill_between(r.x, r.y, zorder=0, alpha=0.3)
        ax.text(0, 2, f"{r.top:.2f}")

    ax.plot([-4, 4], [0, 0], linewidth=6)

    @moving(fig, r)
    def peak(r):
        ax.bar([r.phase], [r.top], zorder=5)

    ax.legend()


def gaussian(spread, centre, low, high):
    def density(x):
        return np.exp(-(((x - centre) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))

    inside = np.linspace(low, np.maximum(low, high), 101)
    chance = float(ndtr((inside_end(low, high) - centre) / spread) - ndtr((low - centre) / spread))
    return {"y": density(GRID), "x": inside, "shade": density(inside), "chance": chance, "low": low}


def laplace(spread, centre, low, high):
    def density(x):
        return np.exp(-abs(x - centre) / spread) / (2 * spread)

    def below(x):
        tail = spread * density(x)
        return np.where(x < centre, tail, 1 - tail)

    inside = np.clip(GRID, low, inside_end(low, high))
    chance = below(inside_end(low, high)) - below(low)
    return {"y": density(GRID), "x": inside, "shade": density(inside), "chance": chance, "low": low}


def inside_end(low, high):
    return np.maximum(low, high)


def shaded(fig, r):
    ax = axes(fig, ylim=(0, 1))

    @moving(fig, r)
    def density(r):
        ax.fill_between(r.x, r.shade, alpha=0.4)
        ax.plot(GRID, r.y, label="Density")
        ax.axvline(r.low, 0.2, 0.9, color=GREY)
        ax.plot(r.low, 0.5, "o")
        ax.fill_between(GRID, 0.8, 0.9, where=r.y > 0.2)

    ax.legend(loc="upper left")
