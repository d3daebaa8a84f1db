import html
import json
import re
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from polycop.report.course import LESSON

RELEASED = Path(__file__).parents[2] / "data" / "ejected" / "report-0.1.0.tar.gz"
NAMES = ["<script>", "$x_1$", "{{ 7*7 }}", "a|b", "齿", "_" + "long" * 20]


@pytest.fixture
def table(project):
    x = np.random.default_rng(0).normal(size=(40, len(NAMES) + 1))
    frame = pd.DataFrame(x[:, 1:], columns=NAMES).assign(Note=5 * x[:, 1] + x[:, 0])
    frame.to_csv(project.root / "notes.csv", index=False, sep=";", decimal=",")
    return frame


def report(project, *more):
    return project.run("report", "notes.csv", "--target", "note", *more)


def words(page):
    return html.unescape(re.sub(r"<[^>]*>", "", page.read_text(encoding="utf-8")))


def test_a_report_holds_the_fit_and_keeps_names_as_text(project, table):
    done = report(project, "--lang", "fr", "--out", "out")
    assert done.returncode == 0, done.stderr
    out = project.root / "out"
    results = json.loads((out / "results.json").read_bytes())
    assert (results["task"], results["rows_used"]) == ("regression", 40)
    assert list(results["coefficients"]) == ["(intercept)", *NAMES]
    expected = np.linalg.lstsq(np.c_[np.ones(40), table[NAMES]], table["Note"])[0]
    assert list(results["coefficients"].values()) == pytest.approx(expected)
    printed = "".join(page.extract_text() for page in PdfReader(out / "fr/report.pdf").pages)
    for name in [*NAMES[:4], "[U+9F7F]"]:
        assert name in words(out / "fr/index.html")
        assert name.replace(" ", "") in printed.replace(" ", "")

    assert report(project, "--lang", "bg", "--out", "out").returncode == 0
    assert {path.parent.name for path in out.glob("*/report.pdf")} == {"fr", "bg"}


def test_classes_in_every_language(project):
    x, noise = np.random.default_rng(0).normal(size=(2, 40))
    frame = pd.DataFrame({"x": x, "note": np.where(x + noise / 2 > 0, "да", "не")})
    frame.to_excel(project.root / "t.xlsx", index=False)
    done = project.run("report", "t.xlsx", "--target", "note")
    assert done.returncode == 0, done.stderr
    out = project.root / "t-report"
    assert json.loads((out / "results.json").read_bytes())["coefficients"]["x"] > 0
    assert "The positive class is “да”" in words(out / "en/index.html")
    assert "“x”: strong link" in words(out / "en/index.html")
    assert 'href="../bg/index.html"' in (out / "en/index.html").read_text(encoding="utf-8")
    assert "Rapport d" in words(out / "index.html")
    assert len(list(out.glob("*/report.pdf"))) == 3


def test_a_mistake_names_the_users_file_once(project, table):
    done = project.run("report", "notes.csv", "--target", "notte")
    assert done.returncode == 1
    assert done.stderr.count("error") == 1
    assert "notes.csv:1: error: there is no column 'notte'" in done.stderr
    assert "did you mean 'Note'" in done.stderr
    assert not (project.root / "notes-report").exists()


def test_a_file_of_the_users_is_not_overwritten(project):
    project.write("notes.csv", "x,note\n1,1\n2,3\n4,2.5\n")
    project.write("out/results.json", "mine")
    assert "will not overwrite" in report(project, "--lang", "en", "--out", "out").stderr
    assert [path.read_text() for path in (project.root / "out").iterdir()] == ["mine"]


def test_an_ejected_report_builds_as_a_lesson(project, table):
    project.lesson("Hello.")
    assert report(project, "--eject", ".").returncode == 0
    project.replace("content/02-report-notes-note/en.md", "%}Findings", "%}Our findings")
    project.build()
    assert "Our findings" in project.page("report-notes-note")
    assert "already has this report" in report(project, "--eject", ".").stderr


def test_summary_rows_are_named_and_can_be_kept(project):
    rows = [f"P{k},{k % 2},{8 + 4 * (k % 2) + k % 3}" for k in range(12)]
    project.write("notes.csv", "\n".join(["who,x,note", *rows, "Total,6,132"]))
    project.lesson("Hello.")
    assert report(project, "--lang", "en", "--out", "out").returncode == 0
    assert "full marks or weights (row numbers: 14)" in words(project.root / "out/en/index.html")
    assert report(project, "--keep-rows", "14", "--eject", ".").returncode == 0
    project.build()
    assert "uses all 13 rows" in project.page("report-notes-note")


def test_no_person_is_in_a_report_or_in_its_ejected_table(project):
    random, pupil = np.random.default_rng(0), np.repeat(np.arange(12), 3)
    hours = random.uniform(0, 20, 36).round(3)
    columns = {
        "Kto": [f"Secret{'abcdefghijkl'[k]}" for k in pupil],
        "mail": [f"secret{k}@example.org" for k in pupil],
        "health": random.choice(["secret yes", "secret no"], 36),
        "track": ["unique", *["long", "short"] * 17, "long"],
        "hours": hours,
        "note": (hours / 2 + random.normal(size=36)).round(4),
    }
    pd.DataFrame(columns).to_csv(project.root / "notes.csv", index=False)
    project.lesson("Hello.")
    done = report(project, "--drop", "health", "--lang", "en", "--out", "out", "--eject", ".")
    assert done.returncode == 0, done.stderr
    for name in ("results.json", "model.py", "en/index.html"):
        text = (project.root / "out" / name).read_text(encoding="utf-8")
        assert "secret" not in text.lower()
        assert not re.search("[\"'=“]unique[\"'”]", text)
        assert not any(str(extreme(columns["note"])) in text for extreme in (min, max))
    assert '"points"' not in (project.root / "out/results.json").read_text(encoding="utf-8")
    copy = project.root / "content/data/report-notes-note.csv"
    assert "secret" not in copy.read_text(encoding="utf-8").lower()
    assert list(pd.read_csv(copy))[1:] == ["track", "hours", "note"]


def test_a_report_ejected_at_format_1_builds_beside_a_new_one(project):
    with tarfile.open(RELEASED) as archive:
        archive.extractall(project.root, filter="data")
    project.write("notes.csv", "x,note\n1,1\n2,3\n4,2.5\n")
    assert report(project, "--eject", ".").returncode == 0
    project.build()
    assert "explains 61.0% of the variance" in project.page("report-marks-clean-final")
    assert "This cannot be tested" in project.page("report-notes-note")


def test_the_languages_have_the_sentences_that_the_layout_uses():
    def sentences(path):
        text = path.read_text(encoding="utf-8")
        return re.findall(r"\{%.*?%\}|\{\{.*?\}\}|^  \"\w+\"", text, re.MULTILINE)

    english = sentences(LESSON / "en.md")
    assert all(sentences(path) == english for path in LESSON.glob("*.md"))
    texts = "".join(path.read_text("utf-8") for path in LESSON.glob("*.jinja")) + "".join(english)
    defined = re.findall(r"macro (\w+)", texts)
    assert [name for name in defined if len(re.findall(rf"\b{name}\b", texts)) < 2] == []
    layout = (LESSON / "layout.jinja").read_text("utf-8")
    assert set(re.findall(r"(?<![\w.])(\w+_\w+)\(", layout)) <= set(defined)


def test_help_loads_no_heavy_library():
    code = "import sys, polycop.commands.report; print({'numpy', 'pandas'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
