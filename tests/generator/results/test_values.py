import enum
from collections import namedtuple
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis.extra import numpy as arrays
from scipy import sparse, stats

from polycop.diagnostics import Mistake
from polycop.results import values
from tests.generator.document.test_numbers import seeded


def stored(value):
    return values.decode(values.encode(value))


@seeded
@given(
    arrays.arrays(
        arrays.scalar_dtypes() | arrays.nested_dtypes(max_leaves=3),
        arrays.array_shapes(min_side=0, max_side=3),
    )
)
def test_arrays_come_back_as_they_were(array):
    back = stored({"a": array.T}).a
    assert (back.dtype, back.shape) == (array.dtype, array.T.shape)
    assert repr(back.tolist()) == repr(array.T.tolist())


def test_fields_and_columns_are_read_by_name():
    @dataclass
    class Fit:
        values: object
        total: object = np.float32(3)

    result = stored(Fit(pd.DataFrame({"x": [1, 2], "name": ["a", "b"]})))
    assert (result.total, result.values.x.sum(), result.values.name[1]) == (3, 3, "b")
    assert result.get("other", 7) == 7


PARIS = ZoneInfo("Europe/Paris")
DAYS = pd.date_range("2020-03-28", periods=3)
MIXED = pd.DataFrame(
    {
        "small": np.array([1, 2, 3], "uint8"),
        "text": ["a", None, "c"],
        "object": pd.Series([1, "b", Decimal("0.10")], dtype=object),
        "nullable": pd.array([1, None, 2**60 + 1], "Int64"),
        "truth": pd.array([True, None, False]),
        "grade": pd.Categorical(["low", "high", None], ["low", "mid", "high"], ordered=True),
        "bin": pd.cut([1, 5, 9], [0, 5, 10]),
        "day": DAYS,
        "zoned": DAYS.tz_localize(PARIS),
        "offset": DAYS.tz_localize("+02:00"),
        "month": DAYS.to_period("M"),
        "wait": DAYS - DAYS[0],
        7: [0.5, np.nan, 1.5],
    }
)


@pytest.mark.parametrize(
    "table",
    [
        MIXED,
        MIXED[:0],
        MIXED[::-1],
        MIXED[["small", "small"]],
        MIXED.set_index(["grade", "zoned"]),
        MIXED.groupby("bin")[["small", 7]].agg(["mean", "count"]),
        MIXED[["small", 7]].describe(),
        pd.DataFrame(index=["a", "b"]),
    ],
)
def test_tables_and_their_columns_come_back_whole(table):
    back = stored({"a": table}).a
    pd.testing.assert_frame_equal(pd.DataFrame(back), table, check_freq=False)
    assert values.encode(back) == values.encode(table)
    for _, column in table.items():
        pd.testing.assert_series_equal(pd.Series(stored([column])[0]), column, check_freq=False)


@pytest.mark.parametrize(
    "value",
    [
        2**64 + 1,
        -(3**900),
        Decimal("0.10"),
        Fraction(1, 3),
        1 - 2j,
        (1, (2, [3])),
        date(2020, 2, 29),
        time(8, 30),
        timedelta(days=-1, microseconds=1),
        datetime(2020, 10, 25, 2, 30, fold=1, tzinfo=PARIS),
        datetime(2020, 1, 1, tzinfo=UTC),
        np.datetime64("2020-01-01", "ns"),
        np.timedelta64(3, "D"),
        pd.Timestamp("2020-01-01 00:00:00.000000001", tz=PARIS),
        pd.Period("2020Q1"),
        pd.Interval(0, 1),
        pd.NA,
        pd.NaT,
        np.array(["a", 1], object),
        np.array(["a" * 40], np.dtypes.StringDType()).astype(object),
        np.ma.masked_less([1, 2, 3], 2),
        np.rec.fromrecords([(1, 2.5)], names="n,x"),
        np.eye(2).view(np.matrix),
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_value_keeps_its_type_as_a_result_and_as_a_parameter(value):
    data = values.encode({"a": value})
    assert repr(values.decode(data).a) == repr(values.decode_arguments(data)["a"]) == repr(value)


def test_keys_keep_their_types():
    keys = [2, 0.5, True, None, "2", (1, "a"), date(2020, 1, 1), pd.Interval(0, 1), 2**70]
    back = stored({key: rank for rank, key in enumerate([*keys, np.float32(0.1), np.int8(7)])})
    assert repr(list(back)) == repr([*keys, 0.1, 7])
    assert [back[key] for key in keys] == list(range(len(keys)))


def test_properties_are_read_but_not_looped_over():
    @dataclass
    class Fit:
        mse: float

        @property
        def rmse(self):
            return self.mse**0.5

        @property
        def broken(self):
            raise ValueError

    for back in (stored(Fit(9)), values.decode_arguments(values.encode({"a": Fit(9)}))["a"]):
        assert (back.rmse, list(back), hasattr(back, "broken")) == (3, ["mse"], False)


def test_a_named_tuple_has_names_and_positions():
    back = stored(namedtuple("Pair", "count index")(3, 4))
    assert (back.count, back[-1], list(back), back == (3, 4)) == (3, 4, [3, 4], True)
    slope, *_ = line = stored(stats.linregress([0, 1, 2], [1, 3, 5]))
    assert (slope, len(line), line.intercept_stderr) == (2, 5, 0)


def test_a_change_in_place_holds_and_is_passed_on():
    result = stored({"x": np.array([2, 1]), "y": [2, 1]})
    result.x.sort()
    result.y.sort()
    assert [*stored(result).x, *stored(result).y] == [1, 2, 1, 2]


def test_a_column_named_as_a_method_wins():
    table = stored(
        [pd.DataFrame({"g": [1, 1, 2], "x": [1, 3, 5]}).groupby("g").x.agg(["mean", "size"])]
    )[0]
    assert (list(table.g), list(table.mean), list(table.size)) == ([1, 2], [2, 5], [2, 1])


def test_a_call_is_described_by_its_contents():
    first, again, other = (values.encode({"x": np.arange(n), "k": (1, 2)}) for n in (2, 2, 3))
    assert values.describe("f", first) == values.describe("f", again) != values.describe("f", other)


@pytest.mark.parametrize(
    ("value", "hint"),
    [
        ({1, 2}, "sorted"),
        (sparse.csr_array(np.eye(2)), "toarray"),
        (sparse.dok_array(np.eye(2)), "toarray"),
        (enum.Enum("Kind", "a").a, ".name"),
        (np.poly1d([1, 2]), ".coeffs"),
        (MIXED.groupby("small"), "tables"),
    ],
)
def test_what_would_come_back_different_is_refused(value, hint):
    with pytest.raises(Mistake, match="'a'") as refusal:
        values.encode({"a": value})
    assert hint in refusal.value.problems[0].hint
