"""Writes the benchmark's notebooks, as `.ipynb` for Polycop and as `.qmd` for Quarto.

python -m tests.benchmarks.notebooks polycop DIR [--lessons N] [--seed N]
"""

import json
import random
from pathlib import Path
from string import Template

import click

from tests.benchmarks.courses import cell, write
from tests.benchmarks.lessons import PROSE, data

#: Each is a cell, with the caption of its figure if it draws one. They share their variables.
CELLS = [
    (
        "",
        """import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, train_test_split, validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC""",
    ),
    ("", 'table = pd.read_csv("table.csv")\ntable.head()'),
    ("", "table.describe().round(2)"),
    (
        "The target against the first feature",
        """x, y = table.iloc[:, 0].to_numpy(), table["y"].to_numpy()
plt.scatter(x, y, s=12, alpha=0.6)
plt.xlabel("Feature")
plt.ylabel("Target");""",
    ),
    (
        "The distribution of the target",
        """table["y"].plot.hist(bins=$bins, title="Target")
plt.axvline(y.mean(), color="black", linestyle="--");""",
    ),
    (
        "",
        """x_train, x_test, y_train, y_test = train_test_split(x[:, None], y, random_state=$seed)
def model(degree):
    return make_pipeline(StandardScaler(), PolynomialFeatures(degree), Ridge(alpha=0.01))
fitted = model($degree).fit(x_train, y_train)
print(f"Training: {fitted.score(x_train, y_train):.3f}")
print(f"Test: {fitted.score(x_test, y_test):.3f}")""",
    ),
    (
        "Fits of four degrees",
        """grid = np.linspace(x.min(), x.max(), 200)[:, None]
fig, axes = plt.subplots(2, 2, figsize=(7, 5), sharex=True, sharey=True)
for ax, degree in zip(axes.flat, (1, 2, $degree, 12)):
    ax.scatter(x_train, y_train, s=6, color="grey")
    ax.plot(grid, model(degree).fit(x_train, y_train).predict(grid))
    ax.set_title(f"Degree {degree}")
fig.tight_layout()""",
    ),
    (
        "",
        """alphas = np.logspace(-3, 3, 7)
training, validation = validation_curve(
    model($degree), x_train, y_train, param_name="ridge__alpha", param_range=alphas, cv=KFold(5)
)
pd.DataFrame({"training": training.mean(1), "validation": validation.mean(1)}, index=alphas)""",
    ),
    (
        "The validation curve",
        """for name, scores in (("Training", training), ("Validation", validation)):
    mean, spread = scores.mean(1), scores.std(1)
    plt.semilogx(alphas, mean, label=name)
    plt.fill_between(alphas, mean - spread, mean + spread, alpha=0.2)
plt.xlabel("Penalty")
plt.ylabel("Score")
plt.legend();""",
    ),
    (
        "",
        """points = np.random.default_rng($seed).normal(size=(200, 2))
classes = points[:, 0] ** 2 + $slope * points[:, 1] > 0.8
classifier = SVC(gamma=0.5).fit(points, classes)
classifier.score(points, classes)""",
    ),
    (
        "The decision function",
        """u, v = np.meshgrid(*[np.linspace(-3, 3, 60)] * 2)
scores = classifier.decision_function(np.c_[u.ravel(), v.ravel()]).reshape(u.shape)
plt.colorbar(plt.contourf(u, v, scores, levels=10, cmap="RdBu"))
plt.scatter(*points.T, c=classes, s=12, edgecolors="black")
plt.title("Decision function");""",
    ),
    (
        "The residuals on the test rows",
        """residuals = y_test - fitted.predict(x_test)
fig, (left, right) = plt.subplots(1, 2, figsize=(8, 3))
left.scatter(fitted.predict(x_test), residuals, s=12)
left.set(xlabel="Prediction", ylabel="Residual")
right.hist(residuals, bins=15)
print("Largest".upper(), abs(residuals).max().round(3))""",
    ),
]
#: Every other notebook has it, which makes 75 cells in six.
EXTRA = "", "np.corrcoef(x, y).round(3)"
QUARTO_SETTINGS = """\
project:
  type: website
website:
  title: Benchmark notebooks
  sidebar:
    contents: auto
execute:
  freeze: auto
toc: true
number-sections: true
fig-format: svg
format:
  html: default
  typst:
    papersize: a4
"""


def cells(number, seed):
    """Pairs of a type, as notebooks name it, and a source."""
    draw = random.Random(f"{seed} notebook {number}")
    values = {
        "seed": draw.randrange(100),
        "degree": draw.randint(4, 9),
        "bins": draw.randint(15, 40),
        "slope": round(draw.uniform(0.5, 2), 2),
    }
    for rank, (caption, code) in enumerate([*CELLS[:4], *[EXTRA] * (number % 2), *CELLS[4:]]):
        heading = f"## Step {rank // 3 + 1}\n\n" if rank % 3 == 0 else ""
        yield "markdown", heading + "\n\n" + " ".join(one[0] for one in draw.sample(PROSE, 3))
        options = f"#| label: fig-{rank}\n#| fig-cap: {caption}\n#| fig-alt: {caption}\n"
        yield "code", (options if caption else "") + Template(code).substitute(values)


def for_polycop(number, name, seed):
    made = [
        {"cell_type": kind, "metadata": {}, "source": source}
        | ({"outputs": [], "execution_count": None} if kind == "code" else {})
        for kind, source in [("markdown", f"# Notebook {number}"), *cells(number, seed)]
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = {"cells": made, "metadata": {"kernelspec": kernel}}
    return {
        "content/course.toml": 'languages = ["en"]\ntitle = "Benchmark notebooks"\n',
        f"content/{number:02}-{name}/table.csv": data(f"{seed} {name}"),
        f"content/{number:02}-{name}/en.ipynb": json.dumps(
            notebook | {"nbformat": 4, "nbformat_minor": 4}, indent=1
        ),
    }


def for_quarto(number, name, seed):
    blocks = (cell(source) if kind == "code" else source for kind, source in cells(number, seed))
    return {
        "_quarto.yml": QUARTO_SETTINGS,
        "index.qmd": "---\ntitle: Benchmark notebooks\n---\n",
        f"{name}/table.csv": data(f"{seed} {name}"),
        f"{name}/index.qmd": f"---\ntitle: Notebook {number}\n---\n\n" + "\n\n".join(blocks) + "\n",
    }


def write_notebooks(folder, files_of, lessons=6, seed=0):
    """Returns the notebooks' names."""
    names = [f"notebook{number}" for number in range(1, lessons + 1)]
    for number, name in enumerate(names, 1):
        for path, text in files_of(number, name, seed).items():
            write(folder / path, text)
    return names


@click.command()
@click.argument("tool", type=click.Choice(["polycop", "quarto"]))
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--lessons", type=click.IntRange(1), default=6, show_default=True)
@click.option("--seed", default=0)
def main(tool, folder, **size):
    """Write the benchmark's notebooks into FOLDER, which must be new."""
    if folder.exists():
        raise click.UsageError(f"{folder} already exists. Name a new folder.")
    write_notebooks(folder, for_polycop if tool == "polycop" else for_quarto, **size)


if __name__ == "__main__":
    main()
