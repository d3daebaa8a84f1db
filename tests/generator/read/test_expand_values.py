"""What an experiment returns means the same in a lesson, or is refused."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest

from polycop.cache.dependencies import Fingerprints
from polycop.cache.reader import Reader
from polycop.diagnostics import Diagnostics, Place
from polycop.document.tree import own_text
from polycop.read.expand.expander import expand
from polycop.read.expansion import SLOT, shown_number
from polycop.read.load.languages import load_languages
from polycop.results import values

MARKS = pd.DataFrame({"group": ["a", "a", "b"], "mark": [1.0, 2.0, 6.0], "values": [7, 8, 9]})
RESULT = values.encode(
    {
        "nan": float("nan"),
        "none": None,
        "gaps": [2.0, float("nan"), 1.0],
        "table": MARKS,
        "means": MARKS.groupby("group")[["mark"]].mean(),
        "ranked": MARKS.sort_values("mark", ascending=False),
        "series": pd.Series([1.0, 2, None, 6], index=list("abcd")),
        "years": pd.Series([5, 6], index=[2020, 2021]),
        "dice": pd.DataFrame({"face": [1, 2, 2]}).face.value_counts(),
        "nullable": pd.Series([1, None], dtype="Int8"),
        "bins": pd.cut([0.2], [0, 0.5]).value_counts(),
        "days": pd.DataFrame({"day": pd.date_range("2020-03-01", periods=2)}),
        "month": pd.Period("2020-03"),
        "date": date(2020, 3, 2),
        "noon": time(12, 5),
        "moment": datetime(2020, 7, 2, 14, 30, tzinfo=ZoneInfo("UTC")),
        "numpy_days": np.array(["2020-03-02", "NaT"], "M8[ns]"),
        "wait": timedelta(hours=36, seconds=1.5),
        "numpy_wait": np.timedelta64(2, "D"),
        "bytes": np.array([200, 100], "uint8"),
        "large": np.array([2**40]),
        "truths": np.array([True, True]),
        "masked": np.ma.masked_greater([1, 3, 999], 100),
        "single": np.float32(0.285),
        "product": np.float32(1.1) * 3,
        "products": np.array([1.1], "float32") * 3,
        "big": 2**64 + 1,
        "price": Decimal("19.90"),
        "third": Fraction(-1, 3),
        "root": 0.5 - 2j,
        "cell": (1, 0),
        "grid": np.array([[1, 2], [3, 4]]),
        "scores": {10: 0.5, 1: 0.75},
    }
)


@pytest.fixture(scope="module")
def shown(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    languages = load_languages(Reader(Fingerprints(root)), ("en", "fr", "bg"), Place(""))
    runner = SimpleNamespace(run=lambda request: lambda: (RESULT,))

    def show(body, code="en"):
        body = body if "{%" in body or "{{" in body else "{{ " + body + " }}"
        (root / "en.md").write_text('{% set r = run("a.b") %}' + body)
        problems = Diagnostics()
        made = expand("en.md", languages[code], Reader(Fingerprints(root)), runner, problems)
        text = SLOT.sub(lambda found: own_text(made.slots[shown_number(found[1])]), made.text)
        refusals = [f"REFUSED {problem.message} ({problem.hint})" for problem in problems]
        return " ".join(refusals or text.split())

    return show


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("r.series.std() | num(2)", "2.65"),
        ("r.product", "3.3"),
        ("1 if r.product == r.products[0] else 0", "1"),
        ("r.series.mean() ~ r.series.b ~ r.series[0] ~ r.series[-1] ~ r.series.idxmax()", "3216d"),
        ("r.series | last", "6"),
        ("r.years[2021]", "6"),
        ("r.dice[1]", "1"),
        ("{% for k, v in r.means.items() %}{{ k }}={{ v[0] }} {% endfor %}", "group=a mark=1.5"),
        ("{% for name in r.means %}{{ name }} {% endfor %}", "group mark"),
        (
            "{% for row in r.means.itertuples() %}{{ row.Index }}{{ row.mark }} {% endfor %}",
            "a1.5 b6",
        ),
        ('r.means.loc["b", "mark"] ~ r.means.group[-1]', "6b"),
        ('r.table["values"][0] ~ r.table.values[-1] ~ r.table | length', "793"),
        ("(r.table.mark[1:] - r.table.mark[:-1]) | nums", "1, 4"),
        ("r.table.mark[r.table.group == 'b'][0]", "6"),
        ("r.table.mark[::-1][0]", "6"),
        ("r.ranked.mark.iloc[0]", "6"),
        ("-r.bytes[0]", "−200"),
        ("'yes' if 'b' in r.table.group and 0 not in r.table.mark and 'a' in r.series", "yes"),
        ("r.nullable[0] * 1000", "1000"),
        ("(r.nullable * 1000).sum()", "1000"),
        ("r.bins.index[0]", "(0, 0.5]"),
        ("r.bytes[1] - r.bytes[0]", "−100"),
        ("(r.bytes * 2) | nums", "400, 200"),
        ("(r.bytes | sum) ~ sum(r.bytes) ~ -r.bytes[0]", "300300−200"),
        ("r.large[0] ** 2", "1,208,925,819,614,629,174,706,176"),
        ("r.truths[0] + r.truths[1]", "2"),
        ("'yes' if r.truths[0] is true and r.bytes[0] is integer and r.scores is mapping", "yes"),
        ("r.grid[(r.grid > 1) * (r.grid < 4) + (r.grid == 1)] | nums", "1, 2, 3"),
        ("'rising' if (r.table.mark[1:] > r.table.mark[:-1]).all()", "rising"),
        ("r.table.mark.describe().count ~ r.table.iloc[0].values", "37"),
        ("r.masked.mean()", "2"),
        ("r.table.group | join('-') | replace('b', 'c') | upper", "A-A-C"),
        ("r.single | num(2)", "0.29"),
        ("r.big", "18,446,744,073,709,551,617"),
        ("r.price", "19.90"),
        ("r.third ~ ' ' ~ r.third | num(2)", "−1/3 −0.33"),
        ("r.root", "0.5 − 2i"),
        ("r.grid[r.cell]", "3"),
        ("(r.scores | last) ~ (r.scores | dictsort)[0][1]", "10.75"),
        ("'yes' if r.scores == {1: 0.75, 10: 0.5}", "yes"),
        ("{% do r.bytes.sort() %}{{ r.bytes[0] }}", "100"),
        ("(100 * 0.29) | int", "29"),
        ("r.nan | int(7) ~ '12' | int ~ 2.9 | int", "7122"),
        ("(2.5 | round) + (0.125 | round(2))", "3.13"),
        ("1.1 | round(2, 'ceil')", "1.1"),
        ("r.gaps | reject('missing') | max", "2"),
        ("r.nan | default('none', true)", "none"),
        ("'gap' if r.nan != r.nan and r.nullable[1] is missing", "gap"),
        ("{{ 1.2 | num(0) }} {{ 1.2 | plural(one='day', other='days') }}", "1 day"),
        ("1 | num(1) | plural(one='day', other='days')", "days"),
        ("'%02d' % 7 ~ '{}'.format('a')", "07a"),
        ("r.days.day[0]", "March 1, 2020"),
        ("r.days.day[1] - r.days.day[0]", "1 day"),
        ("r.numpy_wait", "2 days"),
        ("r.moment", "July 2, 2020, 2:30 PM UTC"),
    ],
)
def test_a_value_keeps_its_meaning(shown, body, expected):
    assert shown(body) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("r.date", "2 mars 2020"),
        ("r.numpy_days[0]", "2 mars 2020"),
        ("r.date | date('short')", "02/03/2020"),
        ("r.moment | date('EEEE HH:mm')", "jeudi 14:30"),
        ("r.month", "mars 2020"),
        ("r.noon", "12:05"),
        ("r.wait", "1 jour 12 heures 1,5 seconde"),
        ("0.5 | trim", "0,5"),
        ("0.5 | num(1) + ' m'", "0,5 m"),
        ("'yes' if 0.5 | num(2) == '0.50' and 0.501 | num(2) == 0.5 | num(2)", "yes"),
    ],
)
def test_a_value_follows_the_language(shown, body, expected):
    assert shown(body, "fr") == expected


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("r.nan | round | int", "nan"),
        ("r.nan | int", "not a number"),
        ("r.none | float", "not a number"),
        ("'1,5' | float", "not a number"),
        ("r.none | upper", "None"),
        ("3.2 | num(0) + 4.9 | num(0)", "already text"),
        ("[1, 2] | map('num') | sum", "already text"),
        ("[9, 12] | map('num') | max", "already text"),
        ("'yes' if 0.5 | num(1) == 0.5", "already text"),
        ("r.gaps | max", "no rank"),
        ("min(r.gaps)", "no rank"),
        ("[{'p': r.nan}] | sort(attribute='p') | length", "no rank"),
        ("r.gaps | select('gt', 1) | list | length", "NaN"),
        ("{% if r.nan %}a{% endif %}", "is missing"),
        ("'a' if r.nan < 0.05 else 'b'", "NaN"),
        ("claim(not r.nan > 1 and true)", "NaN"),
        ("claim(r.numpy_days[1] != r.numpy_days[0])", "NaN"),
        ("r.nullable[1]", "missing"),
        ("r.masked[2]", "missing"),
        ("r.numpy_wait | num", "duration"),
        ("(r.large * r.large)[0]", "too large"),
        ("r.ranked.mark[0]", ".iloc[0]"),
        ("r.dice[0]", "no label 0"),
        ("r.table.mrak", "did you mean 'mark'"),
        ("r.scores['10']", "write [10]"),
        ("'%d' | format(2.9)", "every language"),
        ("'%s' % 0.5", "every language"),
        ("'{}'.format(0.5)", "every language"),
        ("[1, 2] | random", "seed"),
        ("10 ** 500", "sci"),
    ],
)
def test_what_would_be_wrong_is_refused(shown, body, cause):
    assert shown(body).startswith("REFUSED")
    assert cause in shown(body)
