import json
import random

import openpyxl
import pytest

from polycop.diagnostics import Diagnostics, Mistake
from polycop.document.exam import Student
from polycop.exams.seating import seated
from polycop.exams.students import read_students
from polycop.tables.options import Reading


def read(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "list.csv").write_text(text, encoding)
    students = read_students(path, Reading(encoding=encoding), diagnostics := Diagnostics())
    return [(one.name, one.number) for one in students], [w.place.line for w in diagnostics]


@pytest.mark.parametrize(
    ("text", "encoding", "expected"),
    [
        (
            "Name\nAda Lovelace\nTuring, Alan\n",
            "utf-8",
            [("Ada Lovelace", ""), ("Turing, Alan", "")],
        ),
        (
            "Université;;;\nListe des étudiants;;;\n;;;\nN°;N° étudiant;NOM;Prénom(s)\n"
            "1;00123;LÉVÊQUE;Zoé\n2;00124;D'ARC;Jeanne\n;;;\nTotal : 2;;;\n",
            "cp1252",
            [("LÉVÊQUE Zoé", "00123"), ("D'ARC Jeanne", "00124")],
        ),
        (
            "Nom de naissance;Nom d’usage;Prénom de l'étudiant(e);Code Apogée\nA;B;Léa;7\nC;;Max;8",
            "utf-8-sig",
            [("B Léa", "7"), ("C Max", "8")],
        ),
        (
            "№;Фак. №;Име;Презиме;Фамилия;ЕГН\n1;0MI0800123;Ива;Петрова;Колева;0000000000\n",
            "cp1251",
            [("Ива Петрова Колева", "0MI0800123")],
        ),
        ("№\tТрите имена\n1\tЙордан Иванов Йовков\n", "utf-16", [("Йордан Иванов Йовков", "")]),
        (
            '"First name","Last name","ID number","Email address",Groups\n'
            "Li,Wei,,a@example.org,A\nLi,Wei,,b@example.org,B\n",
            "utf-8-sig",
            [("Li Wei", ""), ("Li Wei", "")],
        ),
        ('Student,ID\n"Na, Null",="0070"\n"Na, Null",0070\n', "utf-8", [("Na, Null", "0070")]),
        (
            "Name,Surname\nAda,King\nName,Surname\nAl,Kay\n",
            "utf-8",
            [("Ada King", ""), ("Al Kay", "")],
        ),
    ],
)
def test_lists_as_registries_export_them(tmp_path, text, encoding, expected):
    assert read(tmp_path, text, encoding) == (expected, [])


def test_a_workbook_from_moodle_in_french_with_a_hidden_row(tmp_path):
    book = openpyxl.Workbook()
    header = ["Prénom", "Nom de famille", "Numéro d’identification", "Adresse de courriel"]
    for row in (header, ["Léa", "Martin", 21004567, "l@example.org"], ["Max", "Roy", "007"]):
        book.active.append(row)
    book.active.row_dimensions[3].hidden = True
    book.save(path := tmp_path / "list.xlsx")
    assert read_students(path, Reading(), diagnostics := Diagnostics()) == [
        Student("Léa Martin", "21004567", "l@example.org"),
        Student("Max Roy", "007"),
    ]
    assert [one.place.line for one in diagnostics.warnings] == [3]


def test_doubtful_rows_are_named(tmp_path):
    text = "Nom;Prénom\nGroupe A;\nMartin;Léa\nMartin;Léa\nEffectif 2;\n"
    students, lines = read(tmp_path, text)
    assert (students, sorted(lines)) == ([("Martin Léa", "")] * 2, [2, 4, 5])


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("Ada,King\nAl,Kay\n", 1, "no column of this list holds"),
        ("Name,Student ID\nAda,12\nAl,012\n", 3, "two students have the number"),
        ("Name,Student ID\nAda,12\n,13\n", 3, "has no name"),
        ("Name,Student ID\nAda,2.1E+11\n", 2, "lost its last digits"),
        ("Name,Student ID\nKing, Ada,12\n", 2, "more cells"),
        ("Name,Student ID\n", 1, "has 0 students"),
    ],
)
def test_a_faulty_list_is_located(tmp_path, text, line, message):
    with pytest.raises(Mistake, match=message) as raised:
        read(tmp_path, text)
    assert raised.value.problems[0].place.line == line


def test_nobody_changes_paper_whoever_joins_or_leaves():
    chance = random.Random(1)
    everyone = [Student(f"Name {n % 7}", f"{n:05}") for n in range(1, 40)]
    seats, given = (), {}
    for _ in range(30):
        seating = seated(chance.sample(everyone, 12), seats, has_spares=False)
        seats = seating.seats
        assert all(given.setdefault(s.student, s.rank) == s.rank for s in seating.present)
        assert len(set(given.values())) == len(given)


def test_a_student_is_recognised_in_a_list_of_another_form():
    first = seated([Student("KING Ada"), Student("Al Kay", "007")], (), False)
    later = [Student("Alan Kay", "7"), Student("Ada King", "8"), Student("Al Kay", "9")]
    assert [seat.rank for seat in seated(later, first.seats, False).present] == [2, 1, 3]


def run(exams, names, *options):
    rows = "".join(f"{name};00{len(name)}\n" for name in names)
    exams.project.write("list.csv", f"Name;Student number\n{rows}")
    done = exams.project.run("exam", exams.path, "--students=list.csv", "--lang=en", *options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_named_papers_a_late_enrolment_and_a_sheet_that_was_filled_in(exams):
    out = exams.project.root / "build/exams/test/en"
    run(exams, ["Zoé <b>", "=1+cmd"])
    papers = {path.name: path.read_bytes() for path in sorted((out / "papers").iterdir())}
    codes = [one["code"] for one in json.loads((out / "record.json").read_bytes())["variants"]]
    assert list(papers) == [f"{codes[0]}-Zoé-b.pdf", f"{codes[1]}-1-cmd.pdf"]
    assert "Zoé <b> 007" in exams.pages_of(next(iter(papers.values())))[0]
    book = openpyxl.load_workbook(out / "marks.xlsx")
    header, _, second = ([cell.value for cell in row] for row in book.active.rows)
    assert header == [
        "Full name",
        "Student number",
        "Variant",
        "1 (/1.5)",
        "2 (/1.5)",
        "Total (/3)",
    ]
    assert second == ["=1+cmd", "006", codes[1], None, None, '=IF(COUNT(D3:E3),SUM(D3:E3),"")']
    assert book.active["A3"].data_type == "s"
    book.active["D2"] = 1
    book.save(out / "marks.xlsx")
    marked = (out / "marks.xlsx").read_bytes()
    said = run(exams, ["Abel", "=1+cmd", "Zoé <b>"], "--variants=4")
    assert "1 new" in said and "The new sheet is marks-2.xlsx" in said
    assert (out / "marks.xlsx").read_bytes() == marked
    assert all((out / "papers" / name).read_bytes() == pdf for name, pdf in papers.items())
    pages = exams.pages_of((out / "papers.pdf").read_bytes())[::2]
    assert "Abel" in pages[0] and "003-" in pages[0] and "004-" in pages[3]
    exams.lesson("Text.")
    exams.project.build()
    assert not [path for path, data in exams.project.output().items() if b"Abel" in data]


def test_students_share_too_few_variants_and_a_name_that_cannot_be_printed_is_named(exams):
    run(exams, ["Al", "Ada", "Abel"], "--variants=2")
    papers = sorted(
        path.name for path in (exams.project.root / "build/exams").glob("*/en/papers/*")
    )
    assert [(name[:3], name[8:]) for name in papers] == [
        ("001", "Abel-3.pdf"),
        ("001", "Al-1.pdf"),
        ("002", "Ada.pdf"),
    ]
    with pytest.raises(AssertionError, match="the name 李伟 cannot be printed"):
        run(exams, ["李伟"])


def test_the_rows_that_canvas_adds_get_no_paper(tmp_path):
    text = 'Student,ID,SIS User ID\n  Points Possible,,\n"Kay, Al",1,007\n"Student, Test",2,\n'
    assert read(tmp_path, text) == ([("Kay, Al", "007")], [2, 4])


def test_the_field_names_of_apogee_are_headers(tmp_path):
    text = "COD_ETU;LIB_NOM_PAT_IND;LIB_PR1_IND\n0123;ROUX;LÉA\n"
    assert read(tmp_path, text) == ([("ROUX LÉA", "0123")], [])
