"""Sheets of marks, as teachers keep them."""

import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest

from polycop.diagnostics import Mistake
from polycop.tables.options import Reading
from polycop.tables.reader import read

NAMES = {
    "codes": lambda rng, n: [f"S{at}" for at in range(n)],
    "single": lambda rng, n: ["".join(rng.choice(list("aeinrst"), 6)).title() for _ in range(n)],
    "listed": lambda rng, n: sorted(f"{word.upper()} Eva" for word in NAMES["single"](rng, n)),
}
#: Labels in languages that the reader knows nothing of.
SUMMARIES = {
    "mean": [("Durchschnitt", lambda marks: marks.mean(0).round(1))],
    "several": [
        ("Найвища", lambda marks: marks.max(0)),
        ("Найнижча", lambda marks: marks.min(0)),
        ("Μέσος όρος", lambda marks: marks.mean(0).round(2)),
        ("Mediana", lambda marks: np.median(marks, 0)),
        ("Desviación", lambda marks: marks.std(0, ddof=1).round(2)),
    ],
    "sum": [("Yhteensä", lambda marks: marks.sum(0))],
    "extremes": [("Bäst", lambda marks: marks.max(0)), ("Sämst", lambda marks: marks.min(0))],
}


def draw(seed, names):
    rng = np.random.default_rng(seed)
    count, width = rng.integers(15, 60), rng.integers(3, 6)
    marks = np.clip(rng.normal(11, 2.5, (count, 1)) + rng.normal(0, 2, (count, width)), 0, 20)
    return NAMES[names](rng, count), marks.round() if seed % 2 else (2 * marks).round() / 2


@pytest.fixture
def sheet(tmp_path):
    def load(rows, **options):
        header = ["name", *(f"test {at}" for at in range(len(rows[0][1])))]
        cells = ([name, *(f"{mark:g}" for mark in marks)] for name, marks in rows)
        (tmp_path / "t.csv").write_text("\n".join(map(",".join, [header, *cells])), "utf-8")
        return read(tmp_path / "t.csv", Reading(**options))

    return load


def text_table(tmp_path, text, **options):
    (tmp_path / "t.csv").write_text(text, "utf-8")
    return read(tmp_path / "t.csv", Reading(**options))


@pytest.mark.parametrize("names", NAMES)
@pytest.mark.parametrize("kind", SUMMARIES)
@pytest.mark.parametrize("at_top", [False, True])
def test_summaries_are_told_by_their_values(sheet, names, kind, at_top):
    for seed in range(6):
        labels, marks = draw(seed, names)
        rows = list(zip(labels, marks, strict=True))
        extra = [(label, compute(marks)) for label, compute in SUMMARIES[kind]]
        assert sheet(extra + rows if at_top else rows + extra).frame["name"].tolist() == labels


@pytest.mark.parametrize("names", NAMES)
def test_scales_and_weights_are_not_students(sheet, names):
    for seed in range(8):
        labels, marks = draw(seed, names)
        width = marks.shape[1]
        top = [("Punkte", [20] * width), ("Gewicht", [1, 2, 1, 3, 2][:width])]
        rows = [*top, *zip(labels, marks, strict=True), ("Schnitt", marks.mean(0).round(1))]
        table = sheet(rows)
        assert table.frame["name"].tolist() == labels
        assert table.skipped == [2, 3, len(rows) + 1]


@pytest.mark.parametrize("names", NAMES)
def test_students_stay_in_any_order(sheet, names):
    for seed in range(40):
        labels, marks = draw(seed, names)
        marks = marks[np.argsort(marks[:, -1] * (seed % 3 - 1), kind="stable")]
        labels[-1] = "Max" if names == "single" else labels[-1]
        assert sheet(list(zip(labels, marks, strict=True))).skipped == []


def test_each_groups_average_goes(sheet):
    rows, students = [], []
    for seed in (1, 3, 5):
        labels, marks = draw(seed, "codes")
        students += [f"{label}{seed}" for label in labels]
        rows += zip(students[-len(labels) :], marks[:, :3], strict=True)
        rows.append((f"Promedio {'ABCDEF'[seed]}", marks[:, :3].mean(0).round(2)))
    assert sheet(rows).frame["name"].tolist() == students


def test_a_row_that_could_be_either_is_asked_about(sheet):
    labels, marks = draw(1, "single")
    ranked = marks[np.argsort(-marks[:, -1])]
    rows = [("Anna", [20] * marks.shape[1]), *zip(labels, ranked, strict=True)]
    with pytest.raises(Mistake, match="may be the full marks"):
        sheet(rows)
    assert len(sheet(rows, keep_rows=[2]).frame) == len(rows)
    assert len(sheet(rows, skip_rows=[2]).frame) == len(rows) - 1


def test_a_label_may_stand_among_student_numbers(tmp_path):
    rows = "".join(f"{81200 + at};{mark}\n" for at, mark in enumerate([3, 4, 6, 5, 2, 4, 5]))
    assert text_table(tmp_path, f"№;Оценка\n{rows}Успех на групата;4,14\n").skipped == [9]


@pytest.mark.parametrize(
    "cells", ["12/20;8,5/20;20/20", "12 / 20;08,5/20;20", "12 sur 20;8.5 sur 20;20 sur 20"]
)
def test_a_mark_may_carry_its_scale(tmp_path, cells):
    rows = "".join(f"{name};{cell}\n" for name, cell in zip("abc", cells.split(";"), strict=True))
    assert text_table(tmp_path, f"n;Note\nBarème;/20\n{rows}").frame["Note"].tolist() == [
        12,
        8.5,
        20,
    ]


@pytest.mark.parametrize(
    "cells", [["120/80", "130/80", "140/80"], ["2019/20", "2020/21", "2021/22"]]
)
def test_other_things_with_a_slash_stay_text(tmp_path, cells):
    assert text_table(tmp_path, "\n".join(["a", *cells])).frame["a"].tolist() == cells


def test_marks_on_two_scales_are_refused(tmp_path):
    with pytest.raises(Mistake, match="'7/10' is not one"):
        text_table(tmp_path, "a\n12/20\n15/20\n7/10\n")


def test_codes_with_letters_are_text_and_a_slip_is_not(tmp_path):
    codes = ["01", "02A", "02B", "13", "75", "59"]
    assert text_table(tmp_path, "\n".join(["a", *codes])).frame["a"].tolist() == codes
    with pytest.raises(Mistake) as raised:
        text_table(tmp_path, "a,b\n1,12\n2,abs\n1O,3\n4,5\n")
    assert [problem.place.line for problem in raised.value.problems] == [4, 3]
    assert "use --categorical 'a'" in raised.value.problems[0].hint


def test_hidden_rows_are_read_and_listed(tmp_path):
    book = openpyxl.Workbook()
    for row in (["a", "b"], [1, 5], [2, 3], [4, 9]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(tmp_path / "t.xlsx")
    pd.DataFrame({"a": [1, 2, 4], "b": [5, 3, 9]}).to_excel(
        tmp_path / "shown.ods", index=False, engine="odf"
    )
    with (
        zipfile.ZipFile(tmp_path / "shown.ods") as shown,
        zipfile.ZipFile(tmp_path / "t.ods", "w") as hidden,
    ):
        for name in shown.namelist():
            parts = shown.read(name).split(b"<table:table-row>")
            if name == "content.xml":
                parts[2:4] = [b'<table:table-row table:visibility="filter">'.join(parts[2:4])]
            hidden.writestr(name, b"<table:table-row>".join(parts))
    for name in ("t.xlsx", "t.ods"):
        table = read(tmp_path / name, Reading())
        assert (table.frame["a"].tolist(), table.hidden) == ([1, 2, 4], [3])
