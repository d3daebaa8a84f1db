"""The report's numbers. `settings` is a JSON file that names the table and its target."""

from polycop.analysis import comparison, conclusion, curves, describe, inference, study, validation
from polycop.analysis.legible import legible
from polycop.analysis.links import find_links
from polycop.analysis.study import Facts


def data(settings: str) -> Facts:
    return legible(describe.describe(study.load(settings)))


def links(settings: str) -> Facts:
    return legible(find_links(study.load(settings)))


def fit(settings: str) -> Facts:
    return legible(inference.infer(study.load(settings)))


def scores(settings: str, kernels: bool) -> Facts:
    return validation.score(study.load(settings), kernels)


def trees(settings: str) -> Facts:
    return validation.score_trees(study.load(settings))


def compare(parts: list[Facts]) -> Facts:
    return comparison.compare(parts)


def conclude(data: Facts, comparison: Facts, links: Facts) -> Facts:
    return conclusion.conclude(data, comparison, links)


def paths(settings: str) -> Facts:
    return legible(curves.paths(study.load(settings)) or {})


def learning(settings: str) -> Facts:
    return curves.learning(study.load(settings)) or {}
