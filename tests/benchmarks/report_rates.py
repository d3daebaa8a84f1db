"""How often `polycop report` finds something in noise, and how often it finds a real link.

python -m tests.benchmarks.report_rates [--seeds N] [--links-only] [--classes] [KIND]...
"""

import tempfile
from pathlib import Path

import click
import numpy as np
import pandas as pd

from polycop.analysis import comparison, validation
from polycop.analysis.links import find_links
from polycop.analysis.settings import Settings
from polycop.analysis.study import prepare

ROWS, FEATURES, VISITS = 90, 3, 3
KINDS = ("independent", "grouped", "walks")


def simulate(kind, seed, slope=0, classes=False):
    """Every column is noise of the given kind, and the target adds `slope` times the first."""
    random = np.random.default_rng(seed)
    noise, labels = random.normal(size=(ROWS, FEATURES + 1)), {}
    if kind == "grouped":
        group = np.arange(ROWS) // VISITS
        noise, labels = noise[group] + 0.3 * random.normal(size=noise.shape), {"who": 501 + group}
    elif kind == "walks":
        noise, labels = noise.cumsum(axis=0), {"when": pd.date_range("2020-01-01", periods=ROWS)}
    y = noise[:, -1] + slope * noise[:, 0]
    features = {f"x{j}": noise[:, j] for j in range(FEATURES)}
    return pd.DataFrame(labels | features | {"y": y > np.median(y) if classes else y})


def claims(table, path, links_only=False):
    """The columns that the first page names, and whether it says that a model predicts."""
    table.to_csv(path, index=False)
    study = prepare(Settings(file=str(path), target="y", format=2))
    named = {link["column"] for link in find_links(study)["links"]}
    if links_only:
        return named, False
    parts = [validation.score(study, kernels) for kernels in (False, True)]
    found = comparison.compare([*parts, validation.score_trees(study)])
    return named, bool(found.get("beat_baseline") or found.get("trees_better"))


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(KINDS))
@click.option("--seeds", default=100)
@click.option("--links-only", is_flag=True, help="Fit no model, which is much quicker.")
@click.option("--classes", is_flag=True, help="Cut the target into two classes.")
def main(kinds, seeds, links_only, classes):
    click.echo(
        f"| Of {seeds} tables | Names a link | Names the real one | Says that a model predicts |"
    )
    click.echo("|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for slope in (0, 1):
            for kind in kinds or KINDS:
                tables = (simulate(kind, seed, slope, classes) for seed in range(seeds))
                found = [claims(table, Path(scratch, "table.csv"), links_only) for table in tables]
                counts = np.sum(
                    [(bool(named), "x0" in named, says) for named, says in found], axis=0
                )
                real = counts[1] if slope else ""
                click.echo(f"| {kind}, slope {slope} | {counts[0]} | {real} | {counts[2]} |")


if __name__ == "__main__":
    main()
