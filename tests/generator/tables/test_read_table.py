import datetime as dt

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import polycop
from polycop.diagnostics import Mistake
from polycop.tables import limits
from polycop.tables.numbers import read_numbers
from polycop.tables.options import Reading
from polycop.tables.reader import read

CLEAN = "durée,група,prix\n1.5,Élève,1234.5\n-2.25,Да,20\n3,Élève,1000000\n"
EXPECTED = {
    "durée": [1.5, -2.25, 3],
    "група": ["Élève", "Да", "Élève"],
    "prix": [1234.5, 20, 1e6],
}
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)


@pytest.fixture
def table(tmp_path):
    def load(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return polycop.read_table(tmp_path / name, **options).to_dict("list")

    return load


def refusal(load, *arguments, **options):
    with pytest.raises(Mistake) as raised:
        load(*arguments, **options)
    return raised.value.problems[0]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",\n") + ",,,\n",
        CLEAN.replace("Да,20\n", "Да,20\n\n  \n"),
        CLEAN.replace("3,Élève", "3,élève."),
        CLEAN.replace("3,Élève", "3,E\u0301le\u0300ve"),
        CLEAN.replace("Да", '"Да" '),
        CLEAN.replace("-2.25", "(2.25)"),
        CLEAN.replace("-2.25", "−2.25"),
        CLEAN.replace("1234.5", '"$1,234.5"').replace("1000000", '"$1,000,000"'),
        CLEAN.replace("prix\n", "prix\n(h),,(€)\n"),
        CLEAN.replace("prix\n", "prix\nh,-,€\n"),
        CLEAN.replace("1.5", "1.5 h").replace("3,", "3h,"),
        CLEAN + "Total,,1001254.5\n",
        CLEAN + "\nFrom the registry\n",
        "Notes, 2027\n\n" + CLEAN,
        "Mesures,,\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        "durée;група;prix\n1,5;Élève;1\u202f234,5 €\n-2,25;Да;20 €\n3;Élève;1 000 000 €\n",
        "durée;група;prix\n1,5;Élève;1.234,5\n-2.25;Да;20\n3;Élève;1.000.000\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_the_clean_one(table, text):
    assert table(text) == EXPECTED


@pytest.mark.parametrize("name", ["t.xlsx", "t.ods"])
def test_a_workbook_reads_like_the_text_file(tmp_path, name):
    frame = pd.DataFrame(EXPECTED | {"day": pd.date_range("2027-01-02", periods=3)})
    with pd.ExcelWriter(tmp_path / name) as book:
        pd.DataFrame({"Notes": ["Read me"]}).to_excel(book, sheet_name="About", index=False)
        frame.to_excel(book, sheet_name="Data", index=False, startrow=2, startcol=1)
    found = read(tmp_path / name, Reading())
    assert found.frame.to_dict("list") == frame.to_dict("list")
    assert (found.sheet, list(found.frame.index)) == ("Data", [4, 5, 6])


def test_two_sheets_of_data_need_a_choice(tmp_path):
    book = openpyxl.Workbook()
    for value, sheet in enumerate([book.active, book.create_sheet("Été")]):
        for row in (["a", "b"], [value, 1], [value, 2]):
            sheet.append(row)
    book.save(path := tmp_path / "t.xlsx")
    assert "--sheet" in refusal(polycop.read_table, path).hint
    assert polycop.read_table(path, sheet="été")["a"].tolist() == [1, 1]
    assert "Été" in refusal(polycop.read_table, path, sheet="Étés").hint


@pytest.mark.parametrize(
    ("name", "encoding"), [("durée", "cp1252"), ("оценка", "cp1251"), ("оценка", "utf-16")]
)
def test_another_encoding_is_never_guessed(table, name, encoding):
    content = f"{name};note\n1,5;12,25\n".encode(encoding)
    assert "--encoding" in refusal(table, content).hint
    assert table(content, encoding=encoding) == {name: [1.5], "note": [12.25]}


@pytest.mark.parametrize(
    ("text", "line", "way_out", "options", "expected"),
    [
        ("a;b\n2;x\n1,234;y\n", 3, "--decimal", {"decimal": ","}, [2, 1.234]),
        ("a;b\n2;x\n1.234;y\n", 3, "--decimal", {"decimal": ","}, [2, 1234]),
        ('a,b\n"1,234",x\n', 2, "--decimal", {"decimal": "."}, [1234]),
        ("a,b\n01/02/2027,x\n", 2, "--dates", {"dates": "day-first"}, [dt.datetime(2027, 2, 1)]),
        ("a,b\n1,x\nabs,y\n3,z\n", 3, "--missing", {"missing": ["ABS"]}, [1, np.nan, 3]),
        ("a,b\n1,x\ninf,y\n3,z\n", 3, "--skip-rows", {"skip_rows": [3]}, [1, 3]),
        ("a,b\n1,x\n2,y\n3+,z\n", 4, "--categorical", {"categorical": ["A"]}, ["1", "2", "3+"]),
        ("a,b\n1 €,x\n2 €,y\n3 $,z\n", 4, "--skip-rows", {"skip_rows": [4]}, [1, 2]),
        ("a,b\n1,2\n1,5,2\n", 3, "--skip-rows", {"skip_rows": [3]}, [1]),
    ],
)
def test_a_doubt_names_its_line_and_the_option(table, text, line, way_out, options, expected):
    problem = refusal(table, text)
    assert problem.place.line == line
    assert way_out in problem.hint
    np.testing.assert_equal(table(text, **options)["a"], expected)


def test_other_columns_settle_the_decimal_mark(table):
    assert table("a;b\n1,234;0,5\n")["a"] == [1.234]
    assert table("a;b\n1,234;0.5\n")["a"] == [1234]
    assert table("a,b\n1.234,5\n")["a"] == [1.234]


@pytest.mark.parametrize(
    "written",
    ["2027-01-31", "31/01/2027", "1/31/27", "31.01.2027 г.", "31 janv. 2027", "31 януари 2027"],
)
def test_dates(table, written):
    assert table(f"a;b\n{written};1\n")["a"] == [dt.datetime(2027, 1, 31)]


def test_gaps_and_percentages(table):
    found = table("a,b,c\n12%,NA,None\n-,2,-\n#DIV/0!,-99,n/a\n", missing=["-99"])
    expected = {"a": [0.12, np.nan, np.nan], "b": [np.nan, 2, np.nan], "c": ["None", "-", np.nan]}
    np.testing.assert_equal(found, expected)


def test_case_can_matter(table):
    assert table("g,y\nAA,1\nAa,2\naa,3\n", keep_case=True)["g"] == ["AA", "Aa", "aa"]


def test_a_category_called_average_is_not_a_summary(table):
    assert len(table("g,y\naverage,1\ngood,2\naverage,3\n")["y"]) == 3


def test_an_unlabelled_total_is_not_data(table):
    assert table("a,b\n1,2\n2,3\n4,1\n5,5\n7,1\n19,12\n")["a"] == [1, 2, 4, 5, 7]


def test_unnamed_and_repeated_columns_are_kept(table):
    assert list(table(",x,x\n0,1.5,2\n1,2.5,3\n")) == ["(1)", "x", "x (2)"]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "t.csv", "empty"),
        ("a,b\n", "t.csv", "no rows"),
        ("1.5,2\n3,4\n", "t.csv", "no names"),
        ('a,b\n1,"x\n2,y\n', "t.csv", "quotation marks"),
        ("a,b\n1,2\n", "t.xlsx", "not a readable workbook"),
    ],
)
def test_what_is_not_a_table(table, content, name, cause):
    assert cause in refusal(table, content, name).message


@pytest.mark.parametrize("limit", ["MAX_ROWS", "MAX_COLUMNS", "MAX_CELLS", "MAX_MEGABYTES"])
def test_limits(table, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0 if limit == "MAX_MEGABYTES" else 2)
    assert "over the limit" in refusal(table, CLEAN).message


@seeded
@given(
    st.lists(st.integers(-(10**11), 10**11), min_size=1, max_size=5),
    st.sampled_from([(".", ""), (".", ","), (".", "'"), (",", ""), (",", "."), (",", "\u202f")]),
)
def test_any_amount_survives_any_convention(cents, marks):
    signs = str.maketrans({".": marks[0], ",": marks[1]})
    found = read_numbers([f"{amount / 100:,.2f}".translate(signs) for amount in cents])
    assert found.proven == {marks[0]}
    assert found.by_mark[marks[0]].tolist() == [amount / 100 for amount in cents]


@seeded
@given(st.text('01,,;;\t\n\n\n"" .-%(/eéa²\0', max_size=40))
def test_any_text_is_read_or_refused(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_bytes(text.encode())
    try:
        assert len(polycop.read_table(path)) >= 1
    except Mistake as error:
        assert error.problems[0].hint


@pytest.mark.parametrize("title", ["", "Mauna Loa,\n"])
@pytest.mark.parametrize("name", ["co2", "0"])
def test_an_index_with_no_name_keeps_its_header(table, title, name):
    found = table(f"{title},{name}\n1958-03-29,316.1\n1958-04-05,317.3\n1958-04-12,317.6\n")
    assert (list(found), found[name]) == (["(1)", name], [316.1, 317.3, 317.6])


def test_a_date_and_a_number_are_no_header(table):
    assert "no names" in refusal(table, "1958-03-29,316\n1958-04-05,317\n1958-04-12,318\n").message


def test_every_row_can_be_kept(table):
    text = "who,a,b\nA,1,2\nB,3,5\nC,5,2\nTotal,9,9\n"
    assert table(text)["a"] == [1, 3, 5]
    assert table(text, keep_rows="all")["a"] == table(text, keep_rows=[5])["a"] == [1, 3, 5, 9]


@pytest.mark.parametrize("last", ["1,14", "1,15"])
def test_the_best_student_stays_when_a_total_follows(table, last):
    rows = [f"P{k},{k % 2},{8 + 4 * (k % 2) + k % 3}" for k in range(11)]
    assert table("\n".join(["who,x,note", *rows, f"P11,{last}", "Total,6,132"]))["who"][-1] == "P11"
