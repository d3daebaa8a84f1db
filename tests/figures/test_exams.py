"""Sit the shipped exams: solve each paper from its PDF, by other means, and compare the keys."""

import csv
import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pypdf import PdfReader
from scipy import optimize, stats
from scipy.special import expit
from sklearn import linear_model, metrics
from sklearn.gaussian_process import GaussianProcessRegressor, kernels

from polycop.commands.console import Progress
from polycop.exams.making import make
from polycop.pipeline.session import Session
from polycop.workers.pool import Pool

COURSE = Path(__file__).parents[2]
VARIANTS = 4
HEADING = re.compile(r"(?:Question|Exercise)\s\d+\s[\s\S]*?points")


def numbers(text):
    return np.array([float(n) for n in re.findall(r"-?\d+(?:\.\d+)?", text.replace("−", "-"))])


def texts_of(pdf, pdftotext):
    """Each question's text, without the running heads and feet."""
    body = ["-x", "0", "-y", "45", "-W", "600", "-H", "752"]
    text = subprocess.check_output([pdftotext, "-layout", *body, "-", "-"], input=pdf).decode()
    return [" ".join(part.split()) for part in HEADING.split(text)[1:]]


def alternatives(element):
    element = element.get_object()
    if isinstance(element, dict) and "/Alt" in element:
        return [element["/Alt"]]
    kids = element.get("/K", []) if isinstance(element, dict) else element
    return [text for kid in kids for text in alternatives(kid)] if isinstance(kids, list) else []


class Printed:
    """A question's text. Formulas and figures are drawings, so they are read as described."""

    def __init__(self, text, described):
        self.text, self.described = text, " | ".join(described)
        self.choices = dict(re.findall(r"(\w) ☐(.*?)(?= \w ☐|$)", text))

    def between(self, start, end):
        return numbers(re.search(f"{start}(.*?){end}", self.text)[1])

    def given(self, symbol):
        return numbers(re.search(rf"(?:^|\| ){symbol} ?= ?([−\d.]+)", self.described)[1])[0]

    def ticked(self, is_right):
        return ", ".join(letter for letter, text in self.choices.items() if is_right(text))

    def near(self, value, margin):
        size = np.size(value)
        return self.ticked(lambda text: np.allclose(numbers(text)[:size], value, 0, margin))


def line_by_hand(q):
    x, y = q.between("thousands of euros.", "Find")[:10].reshape(2, 5)
    fit, [new] = stats.linregress(x, y), q.between("budget of", "thousand")
    return [fit.slope, fit.intercept, fit.intercept + fit.slope * new, fit.rvalue**2]


def largest_effect(q):
    effects = q.between("Weight", "Standard") * q.between("Standard deviation", "☐")
    return q.ticked(
        lambda text: ["area", "rooms", "distance", "age"][abs(effects).argmax()] in text
    )


def polynomial_degree(q):
    degree, n = q.between("at most", "points").astype(int)
    rank = np.linalg.matrix_rank(np.polynomial.chebyshev.chebvander(np.linspace(-1, 1, n), degree))
    truths = {"is zero": rank == n, "unique": rank == degree + 1, "raise the training": True}
    return q.ticked(lambda text: any(words in text and truths[words] for words in truths))


def ridge_intercept(q):
    x_mean, y_mean, sxx, sxy, penalty = q.between("decimals", "Answer")
    dx = np.array([-1, 1]) * np.sqrt(sxx / 2)
    model = linear_model.Ridge(penalty).fit((x_mean + dx)[:, None], y_mean + dx * sxy / sxx)
    return [model.intercept_]


def soft_threshold(q):
    model = linear_model.Lasso(q.given("λ") / (2 * 3), fit_intercept=False)
    return q.near(model.fit(np.eye(3), q.between("weights are", "Which")).coef_, 0.05)


def cross_validation(q):
    table = q.between("Training", "Which")[:18].reshape(3, 6)
    return min(([row[0], row[1:5].mean()] for row in table), key=lambda pair: pair[1])


def read_residuals(q):
    slope, intercept, _, _, *y = numbers(q.described)
    return [metrics.mean_squared_error(y, slope * np.arange(1, 7) + intercept)]


def screening(q):
    sick, recall, specificity = q.between("affects", "healthy")
    positives = np.array([sick * recall, (100 - sick) * (100 - specificity)])
    return q.near(100 * positives[0] / positives.sum(), 0.0501)


def prior_penalty(q):
    """With x = y = 1, ridge gives 1 / (1 + λ)."""
    sigma, tau = q.given("σ"), q.given("τ")
    mode = optimize.minimize_scalar(
        lambda w: -stats.norm.logpdf(1, w, sigma) - stats.norm.logpdf(w, 0, tau)
    )
    return q.near(1 / mode.x - 1, 0.0051)


def posterior_weight(q):
    x, y = q.between("with \\.", "Find")[:6].reshape(2, 3)
    sigma = q.given("σ")
    prior = q.given("τ") ** 2 * kernels.DotProduct(1e-9)
    process = GaussianProcessRegressor(prior, alpha=sigma**2, optimizer=None).fit(x[:, None], y)
    mean, spread = process.predict([[1], [q.given("x")]], return_std=True)
    return [spread[0] ** 2, *mean, np.hypot(spread[1], sigma)]


def logistic_probability(q):
    return [expit(-q.between("decimals", "Answer") @ [1, q.given("x₁"), q.given("x₂")])]


def confusion_matrix(q):
    counts, [cost] = q.between("Not flagged", "Compute")[:4], q.between("costs", "times")
    truth, flagged = (np.repeat(cells, counts.astype(int)) for cells in ([1, 1, 0, 0], [1, 0] * 2))
    scores = (metrics.accuracy_score, metrics.precision_score, metrics.recall_score)
    baseline = metrics.accuracy_score(truth, 0 * truth)
    threshold = optimize.brentq(lambda p: cost * p - (1 - p), 0, 1)
    return 100 * np.array([*(score(truth, flagged) for score in scores), baseline, threshold])


def discriminant_boundary(q):
    *means, sigma, share = q.between("decimals", "Answer")
    priors = np.array([share - 1, share])
    return [optimize.brentq(lambda x: priors @ stats.norm.pdf(x, means, sigma), *means)]


def hinge_loss(q):
    w1, _, w2, _, b, *rest = numbers(q.described.partition("f(x) =")[2])
    points = np.reshape(rest[:20], (5, 4))
    margins = points[:, 3] * (points[:, 1:3] @ [w1, w2] + b)
    return ", ".join(letter for letter, m in zip(q.choices, margins, strict=True) if m < 1)


def kernel_prediction(q):
    x, a = q.between("decimals", "Answer").reshape(2, 3)
    return kernels.RBF(q.given("h"))([[q.given("x")]], x[:, None]) @ a


def questions_of(pdf, pdftotext):
    document = PdfReader(io.BytesIO(pdf)).root_object["/StructTreeRoot"]["/K"]
    texts = texts_of(pdf, pdftotext)
    described = map(alternatives, document["/K"][-len(texts) :])
    return list(map(Printed, texts, described))


@pytest.fixture(scope="module", params=["midterm", "final"])
def exam(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("course").resolve()
    for folder in ("content", "figures"):
        shutil.copytree(COURSE / folder, root / folder)
    path = f"content/exams/{request.param}.toml"
    with Pool(root) as pool:
        yield (
            make(lambda: Session(root, pool, Progress(root)), path, ["en"], 1, VARIANTS),
            make(lambda: Session(root, pool, Progress(root)), path, ["fr", "bg"], 1, 1),
        )


def test_the_keys_answer_the_papers_as_printed(exam, need):
    (record, files), _ = exam
    tool = need("pdftotext")
    table = list(csv.DictReader(io.StringIO(files["en"]["answers.csv"].decode("utf-8-sig"))))
    solved = 0
    for variant in record.variants:
        paper, key = (files["en"][f"{kind}/{variant.code}.pdf"] for kind in ("papers", "keys"))
        rows = [row for row in table if row["Variant"] == variant.code]
        parts = (questions_of(paper, tool), texts_of(key, tool), variant.answers, rows)
        for printed, worked, answer, row in zip(*parts, strict=True):
            if "/" in answer.question:
                continue
            expected, solved = globals()[answer.question.replace("-", "_")](printed), solved + 1
            if isinstance(expected, str):
                assert row["Answer"] == ", ".join(re.findall(r"(\w) ☑", worked)) == expected
            elif answer.kind == "numeric":
                assert answer.value == pytest.approx(expected[0], abs=1e-6)
                shown = numbers(worked.partition("Answer")[2])[0]
                assert float(row["Answer"]) == shown == pytest.approx(expected[0], abs=0.00501)
            else:
                for shown, value in zip(row["Answer"].split(" | "), expected, strict=True):
                    half = 0.501 * 10 ** -len(shown.rstrip("%").partition(".")[2])
                    assert numbers(shown)[0] == pytest.approx(value, abs=half)
                    assert shown in worked
    assert solved >= 6 * VARIANTS


def test_every_language_has_the_same_paper_on_whole_sheets(exam):
    (record, files), (translated, others) = exam
    assert translated.variants == record.variants[:1]
    name = f"papers/{record.variants[0].code}.pdf"
    lengths = {len(PdfReader(io.BytesIO(one[name])).pages) for one in (files | others).values()}
    assert lengths == {{"midterm": 2, "final": 4}[record.exam]}


def test_the_shipped_draws_are_pinned(exam):
    (record, _), _ = exam
    pinned = {
        "midterm": [("001-SKQ", ""), ("002-RQG", "")],
        "final": [("001-QMD", "001-GZW"), ("002-CZC", "002-RSJ")],
    }
    assert [(one.code, one.former_code) for one in record.variants[:2]] == pinned[record.exam]
