"""Times `polycop report` on Ames, and on 100,000 simulated rows by 50 columns.

python -m tests.benchmarks.report [ames | large | large-classes]...
"""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import click
import numpy as np

from tests.benchmarks.measure import timed_with_memory

AMES = Path(__file__).parents[2] / "content" / "data" / "ames.csv"
#: Seconds and megabytes allowed on two cores.
BUDGETS = {"ames": (10, 2000), "large": (60, 2000), "large-classes": (60, 2000)}


def simulate(path, classes):
    """Correlated features, ten of which matter, written to full precision."""
    random = np.random.default_rng(0)
    x = random.normal(size=(100_000, 49)) + random.normal(size=(100_000, 1))
    y = x[:, :10] @ random.normal(size=10) + np.sin(x[:, 10]) + random.normal(size=len(x))
    header = ",".join([*(f"x{j}" for j in range(49)), "y"])
    np.savetxt(path, np.c_[x, y > 0 if classes else y], "%.17g", ",", header=header, comments="")
    return path


@click.command()
@click.argument("cases", nargs=-1, type=click.Choice(list(BUDGETS)))
def main(cases):
    """Each case starts cold, and writes the page and the PDF in all three languages."""
    click.echo("| Case | Wall (s) | CPU (s) | Peak memory (MB) | Within budget |")
    click.echo("|---|--:|--:|--:|---|")
    for case in cases or ("ames", "large"):
        with tempfile.TemporaryDirectory() as scratch:
            table, target = AMES, "Sale_Price"
            if case != "ames":
                table, target = simulate(Path(scratch, "large.csv"), case == "large-classes"), "y"
            command = [sys.executable, "-m", "polycop", "report", table, "--target", target]
            cost = timed_with_memory(
                partial(subprocess.run, command, cwd=scratch, check=True, stdout=subprocess.DEVNULL)
            )
        seconds, megabytes = BUDGETS[case]
        within = "yes" if cost.wall < seconds and cost.megabytes < megabytes else "no"
        click.echo(
            f"| {case} | {cost.wall:.1f} | {cost.cpu:.1f} | {cost.megabytes:.0f} | {within} |"
        )


if __name__ == "__main__":
    main()
