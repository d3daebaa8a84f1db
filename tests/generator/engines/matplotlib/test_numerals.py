import random
import re
from datetime import datetime
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from matplotlib import dates
from matplotlib.ticker import PercentFormatter

from polycop.document import numbers
from polycop.engines.matplotlib.numerals import localised
from polycop.plotting import Labels


@pytest.mark.parametrize(("language", "quarter"), [("fr", "0,25"), ("en", "0.25"), ("bg", "0,25")])
def test_every_number_follows_the_language(builder, language, quarter):
    def everywhere(fig):
        ax = fig.subplots()
        fig.colorbar(ax.imshow([[0, 1], [0, 1]]), ticks=[0.25])
        ax.clabel(ax.contour([[0, 1], [0, 1]], [0.25]))
        ax.bar_label(ax.bar(1, 0.25, label=f"{0.25}"))
        ax.text(0, 0, f"{0.25:.2f}")
        ax.set(xticks=[0.25], yticks=[])
        ax.legend()

    assert builder.texts(everywhere, language=language) == [quarter] * 6


@pytest.mark.parametrize(
    ("setup", "expected"),
    [
        ({"xlim": (1990, 2020), "xticks": [1990, 2020]}, ["1990", "2020"]),
        ({"xticks": [-2000, 2000, 40000]}, ["−2\u202f000", "2\u202f000", "40\u202f000"]),
        ({"xscale": "log", "xlim": (0.01, 10)}, ["10⁻²", "10⁻¹", "10⁰", "10¹"]),
        ({"xlim": (0, 3e-7), "xticks": [0, 2.5e-7]}, ["0,0", "2,5", "×\u00a010⁻⁷"]),
    ],
)
def test_ticks(builder, setup, expected):
    def plot(fig):
        ax = fig.subplots()
        ax.axhline(0)
        ax.set(yticks=[], **setup)

    assert builder.texts(plot, language="fr") == expected


def test_percent_ticks(builder):
    def plot(fig):
        ax = fig.subplots()
        ax.axhline(0)
        ax.set(yticks=[], xticks=[0.125])
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=1))

    assert builder.texts(plot, language="fr") == ["12,5\u00a0%"]


@pytest.mark.parametrize(
    ("text", "french"),
    [
        ("-0.00", "0,00"),
        ("r = -0.5.", "r = −0,5."),
        ("v=1.5, y = 2.5x-1.5", "v=1,5, y = 2,5x-1,5"),
        ("1,234.5", "1\u202f234,5"),
        ("(0.5, 1)", "(0,5\u202f; 1)"),
        ("2.5e-05", "2,5\u00a0×\u00a010⁻⁵"),
        ("v1.2.3, 1.2.3, 10-20, COVID-19, 007, 2019", "v1.2.3, 1.2.3, 10-20, COVID-19, 007, 2019"),
        (r"$\lambda\leq0.5\hspace{0.2}$ 0.5", r"$\lambda\leq0{,}5\hspace{0.2}$ 0,5"),
        ("$x - 0.00$ $y = -0.00$", "$x - 0{,}00$ $y = 0{,}00$"),
        ("$1.5 or $2.5 or $3", "$1,5 or $2,5 or $3"),
    ],
)
def test_what_an_author_formats(builder, text, french):
    assert localised(text, builder.typography("fr")) == french


def test_labels_and_data_stay_as_they_are(builder):
    def plot(fig, t):
        for text in (t("fixed"), t.text("$1.50 or $-2"), t.text(12345), f"{t.text(1.5)} {1.5}"):
            fig.text(0, 0, text)
        fig.text(0, 0, t("filled", k=12, a=t.num(0.125, 2), b=-0.001, p=t.percent(0.5)))

    words = {"fixed": "Python 3.11 -5 $[0,1]$", "filled": r"$x^{k} \hat{w} = {a} {p}$ {b}"}
    assert builder.texts(plot, words=words, language="fr") == [
        "Python 3.11 -5 $[0,1]$",
        "$1.50 or $-2",
        "12345",
        "1.5 1,5",
        "$x^{12} \\hat{w} = {0{,}13} {50\u00a0\\%}$ −0,001",
    ]


def test_any_name_from_the_data_shows_in_a_legend(builder):
    def plot(fig, t):
        fig.subplots().axhline(0, label=t.text("_id\t$a$"))
        fig.legend()

    assert builder.texts(plot)[-1] == "_id $a$"


def test_a_label_needs_its_values(builder):
    assert "needs a value for {k}" in builder.refusal(lambda fig, t: t("a"), words={"a": "k = {k}"})


@pytest.mark.parametrize("language", ["fr", "en", "bg"])
def test_an_f_string_and_t_num_read_as_the_prose_does(builder, language):
    style = builder.typography(language)
    t, chance = Labels({}, style, language), random.Random(0)
    for _ in range(300):
        decimals = chance.randint(1, 4)
        value = np.round(chance.uniform(-1, 1) * 10 ** chance.randint(-5, 7), decimals)
        prose = numbers.fixed(value, decimals).text(style)
        assert localised(f"a {value:.{decimals}f} b", style) == f"a {prose} b"
        assert localised(t.num(value, decimals), style) == prose


@pytest.mark.parametrize("language", ["fr", "en", "bg"])
@pytest.mark.parametrize(
    "text",
    [
        *("[0,100]", "(100,200]", "0,125", "1,2,3", "$[0,100]$", "$x_{1,2}$", "192.168.1.10"),
        *("12.03.2024", "2024-03-05 12:30:15.5", "Python 3.13", "Section 2.1", "Fig. 2.3", "v0.9"),
        *("GPT-3.5", "run_0.5", "0.5.csv", "data/1.5", "doi:10.1000/182", "3e4f", "12e345", "-007"),
        *("https://example.org/?v=1.5", "numpy>=1.26", "10.1000/j.abc", "КОВИД-19"),
    ],
)
def test_what_is_no_number_stays(builder, language, text):
    assert localised(text, builder.typography(language)) == text


@pytest.mark.parametrize(
    ("labels", "french"),
    [
        (["3.9", "3.10", "Llama 3.1"], ["3.9", "3.10", "Llama 3.1"]),
        (["3.8", "3.9"], ["3.8", "3.9"]),
        (["0.9", "0.10", "1.0"], ["0.9", "0.10", "1.0"]),
        (["0.5", "1.5"], ["0,5", "1,5"]),
        (["(100,200)", "1,645", "75001"], ["(100,200)", "1,645", "75001"]),
        (["(1.5, 2.5]", "(0, 100]"], ["(1,5\u202f; 2,5]", "(0, 100]"]),
        (["2.1 Intro", "1.5 kg", "k = 2.5"], ["2.1 Intro", "1,5 kg", "k = 2,5"]),
        (["May", "June"], ["May", "June"]),
    ],
)
def test_categories_from_the_data(builder, labels, french):
    def plot(fig, r):
        ax = fig.subplots()
        ax.bar(r.labels, 1)
        ax.set_yticks([])

    assert builder.texts(plot, {"labels": labels}, language="fr") == french


def test_what_the_plot_formats_is_a_number_and_what_it_types_is_not(builder):
    def plot(fig, r):
        ax = fig.subplots()
        ax.bar_label(ax.bar(["3.9", "4.1"], r.heights))
        ax.set(yticks=[], title=f"Llama 3.1: Mean {np.mean(r.heights):.1f} of {r.n:,} rows")

    texts = builder.texts(plot, {"heights": [3.9, 4.5], "n": 12345}, language="fr")
    assert sorted(texts) == ["3,9", "3.9", "4,5", "4.1", "Llama 3.1: Mean 4,2 of 12\u202f345 rows"]


def test_the_label_of_a_point_is_not_grouped(builder):
    def plot(fig):
        ax = fig.subplots()
        ax.annotate(75001, (0.5, 0.5))
        ax.set_axis_off()

    assert builder.texts(plot) == ["75001"]


def test_one_number_or_two_is_refused(builder):
    def plot(fig, r):
        fig.text(0, 0, f"({r.a},{r.b})")
        fig.text(0, 0, f"{r.a:,}")

    assert "one number or two" in builder.refusal(plot, {"a": 100, "b": 200}, language="fr")
    assert builder.texts(plot, {"a": 100, "b": 200}) == ["(100,200)", "100"]


@pytest.mark.parametrize(
    ("formatter", "language", "expected"),
    [
        (lambda axis: dates.DateFormatter("%a %d %B"), "fr", "lun. 05 février"),
        (lambda axis: dates.DateFormatter("%A, %b"), "bg", "понеделник, фев"),
        (lambda axis: dates.DateFormatter("%d.%m"), "fr", "05.02"),
        (lambda axis: dates.DateFormatter("%b"), "en", "Feb"),
        (lambda axis: lambda x, _: f"{dates.num2date(x):%B}", "fr", "février"),
        (lambda axis: dates.ConciseDateFormatter(axis.get_major_locator()), "fr", "févr. 2024"),
    ],
)
def test_dates(builder, formatter, language, expected):
    def plot(fig):
        ax, days = fig.subplots(), [datetime(2024, 2, 5), datetime(2024, 2, 9)]
        ax.plot(days, [0, 1])
        ax.set_xticks(days)
        ax.xaxis.set_major_formatter(formatter(ax.xaxis))

    assert expected in builder.texts(plot, language=language)


def test_the_dates_of_pandas(builder):
    def plot(fig):
        pd.Series(range(8), pd.date_range("2024-01-01", periods=8, freq="MS")).plot(
            ax=fig.subplots()
        )

    assert {"janv.", "févr.", "août"} <= set(builder.texts(plot, language="fr"))


@pytest.mark.parametrize("language", ["fr", "en", "bg"])
def test_the_numbers_read_back_are_those_that_were_written(builder, language):
    style, chance = builder.typography(language), random.Random(0)
    for _ in range(500):
        numbers = [
            Decimal(chance.randint(-99999, 99999) or 1).scaleb(-chance.randint(0, 3))
            for _ in range(chance.randint(1, 4))
        ]
        frame = chance.choice(["({})", "[{}]", "x = {}", "$f({})$", "from {} on"])
        text = localised(frame.format(", ".join(map(str, numbers))), style)
        text = text.replace("{,}", ",").replace("−", "-")
        text = re.sub(rf"(?<=\d)(?:{style.thousands}|\\,|\{{\u00a0\}})(?=\d{{3}})", "", text)
        read = re.findall(rf"-?\d+(?:[{style.decimal}]\d+)?", text)
        assert [Decimal(one.replace(",", ".")) for one in read] == numbers


@pytest.mark.parametrize(
    ("write", "french"),
    [
        (lambda a, b: f"layers {a},{b}", "layers 100,200"),
        (lambda a, b: ",".join(map(str, (a, b))), "100,200"),
        (lambda a, b: str(a) + "," + str(b), "100,200"),
        (lambda a, b: f"F({a},{b}) = {a / b}", "F(100,200) = 0,5"),
        (lambda a, b: f"rgb({a},{b},{a})", "rgb(100,200,100)"),
        (lambda a, b: f"{a * 1000 + b:,} rows", "100\u202f200 rows"),
        (lambda a, b: f"All ({a * 1000 + b:,.0f})", "All (100\u202f200)"),
    ],
)
def test_the_code_tells_a_pair_from_thousands(builder, write, french):
    def plot(fig, r, write=write):
        fig.text(0, 0, write(r.a, r.b))

    assert builder.texts(plot, {"a": 100, "b": 200}, language="fr") == [french]


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("1/2.5e-05", "en", "1/(2.5\u00a0×\u00a010⁻⁵)"),
        ("$2.5e-05^2$", "en", r"$(2.5\times 10^{-5})^2$"),
        ("1e-05²", "fr", "(10⁻⁵)²"),
        ("[1500.5, 2500.5]", "en", "[1500.5, 2500.5]"),
        ("(-inf, 2150.5]", "en", "(-inf, 2150.5]"),
        ("1.30h, 9.15 am", "fr", "1.30h, 9.15 am"),
        ("p = .031, d = 0.45", "fr", "p = 0,031, d = 0,45"),
        ("p = .031", "en", "p = .031"),
        ("0.1..0.9", "fr", "0,1..0,9"),
    ],
)
def test_a_number_keeps_its_meaning_in_its_context(builder, text, language, expected):
    assert localised(text, builder.typography(language)) == expected


@pytest.mark.parametrize(
    ("years", "setup", "expected"),
    [
        ([2019, 2021], {}, ["2019", "2020", "2021"]),
        ([2019, 2021], {"xticks": [2019.5]}, ["2019.5"]),
        ([1900, 2300], {"xticks": [2300], "xlabel": "Year"}, ["2300", "Year"]),
        ([1900, 2300], {"xticks": [2300], "xlabel": "km per year"}, ["2,300", "km per year"]),
    ],
)
def test_years(builder, years, setup, expected):
    def plot(fig):
        ax = fig.subplots()
        ax.plot(years, [0, 1])
        ax.set(yticks=[], **setup)

    assert builder.texts(plot) == expected


def test_the_length_of_a_bar_is_no_year(builder):
    def plot(fig):
        ax = fig.subplots()
        ax.bar_label(ax.bar([1, 2], [1600, 2100]))
        ax.set_axis_off()

    assert builder.texts(plot) == ["1,600", "2,100"]


@pytest.mark.parametrize(
    ("pattern", "language", "expected"),
    [
        ("%b %d", "fr", "05 mars"),
        ("%B %d, %Y", "fr", "05 mars 2023"),
        ("%b %y", "fr", "mars 23"),
        ("%m/%d", "fr", "05/03"),
        ("%m-%d %H", "bg", "05.03 15"),
        ("%D", "fr", "05/03/23"),
        ("%d/%m", "fr", "05/03"),
        ("%Y-%m-%d", "fr", "2023-03-05"),
        ("%a %I %p", "fr", "dim. 15:00"),
        ("%I:%M %p", "bg", "15:20"),
        ("%m/%d %I %p", "en", "03/05 03 PM"),
    ],
)
def test_dates_take_the_order_and_the_clock_of_the_language(builder, pattern, language, expected):
    def plot(fig):
        ax, day = fig.subplots(), datetime(2023, 3, 5, 15, 20)
        ax.plot([day], [0])
        ax.set(xticks=[day], yticks=[])
        ax.xaxis.set_major_formatter(dates.DateFormatter(pattern))

    assert builder.texts(plot, language=language) == [expected]


def test_dates_that_the_plot_formats_are_translated(builder):
    def plot(fig, t):
        day = datetime(2023, 3, 5)
        for text in (f"{day:%d %B %Y}", f"{day:%A}", f"({day:%B %d, %Y})", "June 2020", t("a")):
            fig.text(0, 0, text)

    texts = builder.texts(plot, language="fr", words={"a": "August"})
    assert texts == ["05 mars 2023", "dimanche", "(05 mars 2023)", "June 2020", "August"]
