"""Plots by seaborn, pandas, scikit-learn and SciPy."""

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.cluster import hierarchy
from sklearn import calibration, inspection, metrics, model_selection, tree
from sklearn.linear_model import LogisticRegression

from tests.generator.engines.matplotlib.gallery.chance import (
    cloud,
    pick,
)


def _table(rng):
    x, y = cloud(rng, 24)
    return pd.DataFrame({"x": x, "y": y, "kind": list("abc") * 8, "side": list("pq") * 12})


def _fitted(rng):
    points = cloud(rng, 40).T
    labels = points[:, 0] + rng.normal(0, 2, 40) > 5
    return LogisticRegression().fit(points, labels), points, labels.astype(int)


def _unlabelled(ax):
    """The library's own labels are too long for so small a figure."""
    ax.set(xlabel="", ylabel="")
    if legend := ax.get_legend():
        legend.remove()


def seaborn_bars(ax, rng):
    sns.barplot(_table(rng), x="kind", y="y", hue="side", seed=0, legend=False, ax=ax)


def seaborn_boxen(ax, rng):
    sns.boxenplot(_table(rng), x="kind", y="y", ax=ax)


def seaborn_counts(ax, rng):
    sns.countplot(_table(rng), y="kind", ax=ax)


def seaborn_density(ax, rng):
    sns.kdeplot(_table(rng), x="x", y="y", fill=True, gridsize=25, levels=4, ax=ax)


def seaborn_heatmap(ax, rng):
    sns.heatmap(rng.random((3, 3)), annot=True, linewidths=pick(rng, 0, 1), ax=ax)


def seaborn_histogram(ax, rng):
    sns.histplot(_table(rng), x="x", kde=True, log_scale=(False, pick(rng, True, False)), ax=ax)
    sns.rugplot(_table(rng), x="x", ax=ax)


def seaborn_lines(ax, rng):
    sns.lineplot(_table(rng), x="kind", y="y", seed=0, n_boot=50, ax=ax)


def seaborn_points(ax, rng):
    sns.pointplot(_table(rng), x="kind", y="y", seed=0, n_boot=50, ax=ax)


def seaborn_regression(ax, rng):
    sns.regplot(_table(rng), x="x", y="y", seed=0, n_boot=50, ax=ax)


def seaborn_scatter(ax, rng):
    sns.scatterplot(_table(rng), x="x", y="y", hue="side", style="side", ax=ax)
    sns.move_legend(ax, "upper left")


def seaborn_swarm(ax, rng):
    sns.swarmplot(x=["a", "b"] * 10, y=rng.integers(5, size=20), ax=ax)


def seaborn_theme(fig, rng):
    sns.set_theme(style=pick(rng, "darkgrid", "ticks"), color_codes=False, font="DejaVu Sans")
    fig.subplots()
    sns.stripplot(_table(rng), x="kind", y="y", jitter=False)
    sns.despine(offset=4, trim=True)


def seaborn_violins(ax, rng):
    sns.violinplot(_table(rng), x="kind", y="y", hue="side", split=True, legend=False, ax=ax)


def pandas_area(ax, rng):
    _table(rng)[["x", "y"]].plot.area(legend=False, ax=ax)


def pandas_bars(ax, rng):
    _table(rng).groupby("kind")[["x", "y"]].sum().plot.bar(
        logy=pick(rng, True, False), ax=ax, legend=False
    )


def pandas_boxes(ax, rng):
    _table(rng).boxplot("y", by="kind", ax=ax)


def pandas_dates(ax, rng):
    pd.Series(rng.random(5), pd.date_range("2020-01-01", periods=5, freq="YS")).plot(ax=ax)


def pandas_histograms(fig, rng):
    _table(rng).hist(bins=4, ax=fig.subplots(1, 2))


def pandas_parallel(ax, rng):
    pd.plotting.parallel_coordinates(
        _table(rng)[["x", "y", "side"]], "side", color=["k", "teal"], ax=ax
    )
    _unlabelled(ax)


def pandas_pie(ax, rng):
    _table(rng).groupby("kind").y.sum().plot.pie(ax=ax)


def pandas_scatter(ax, rng):
    _table(rng).plot.scatter("x", "y", c="y", colormap="viridis", ax=ax)


def pandas_scatter_matrix(fig, rng):
    pd.plotting.scatter_matrix(_table(rng), ax=fig.subplots(2, 2), s=60, alpha=1)


def sklearn_boundary(ax, rng):
    model, points, _ = _fitted(rng)
    method = pick(rng, "contourf", "pcolormesh")
    inspection.DecisionBoundaryDisplay.from_estimator(
        model, points, grid_resolution=30, plot_method=method, ax=ax
    )


def sklearn_calibration(ax, rng):
    calibration.CalibrationDisplay.from_estimator(*_fitted(rng), n_bins=3, ax=ax)
    _unlabelled(ax)


def sklearn_confusion(ax, rng):
    metrics.ConfusionMatrixDisplay.from_estimator(*_fitted(rng), ax=ax)


def sklearn_dependence(ax, rng):
    model, points, _ = _fitted(rng)
    inspection.PartialDependenceDisplay.from_estimator(model, points, [0], grid_resolution=8, ax=ax)


def sklearn_det(ax, rng):
    metrics.DetCurveDisplay.from_estimator(*_fitted(rng), ax=ax)
    _unlabelled(ax)


def sklearn_errors(ax, rng):
    metrics.PredictionErrorDisplay.from_predictions(*cloud(rng), kind="actual_vs_predicted", ax=ax)


def sklearn_learning(ax, rng):
    scores = {"train_scores": rng.random((4, 3)), "test_scores": rng.random((4, 3))}
    model_selection.LearningCurveDisplay(train_sizes=np.arange(1, 5), **scores).plot(ax)
    _unlabelled(ax)


def sklearn_precision(ax, rng):
    metrics.PrecisionRecallDisplay.from_estimator(*_fitted(rng), ax=ax)
    _unlabelled(ax)


def sklearn_roc(ax, rng):
    metrics.RocCurveDisplay.from_estimator(*_fitted(rng), plot_chance_level=True, ax=ax)
    _unlabelled(ax)


def sklearn_tree(ax, rng):
    model = tree.DecisionTreeClassifier(max_depth=1, random_state=0).fit(*_fitted(rng)[1:])
    tree.plot_tree(model, filled=pick(rng, True, False), fontsize=8, ax=ax)


def scipy_dendrogram(ax, rng):
    hierarchy.dendrogram(hierarchy.linkage(cloud(rng, 8).T), ax=ax)
