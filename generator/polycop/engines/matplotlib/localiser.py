"""Decide which texts of a figure are numbers or dates, from the artists that hold them."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from numbers import Real
from typing import Any

from matplotlib import dates, ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.category import StrCategoryFormatter
from matplotlib.collections import QuadMesh
from matplotlib.container import BarContainer
from matplotlib.figure import Figure

from polycop.document.art import DrawRequest, PlotCall
from polycop.document.language import Language
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.dates import (
    DATE_NAME,
    localised_date,
    localised_dates_in,
    localised_format,
)
from polycop.engines.matplotlib.numerals import BARE_NUMBER, YEARS, grouped, localised
from polycop.engines.matplotlib.verbatim import Origins, find_origins
from polycop.plotting import FINAL, final
from polycop.workers.job import course_code

_DATE_FORMATTERS = (dates.DateFormatter, dates.AutoDateFormatter, dates.ConciseDateFormatter)
#: These show labels that the author chose, which need not be the ticks' values.
_LABEL_FORMATTERS = (StrCategoryFormatter, ticker.FixedFormatter, ticker.FuncFormatter)
#: The label of an axis of years, and not of "cases per year".
_YEAR_LABEL = re.compile(r"(?i)(?<!per )(?<!par )(?<!на )(?<!/)\b(?:year|années?|година)\b")
_ANY_YEAR = range(-9999, 10_000)


class Localiser:
    """Puts the texts of one plot in its language.

    Every text goes through `line` when it is drawn. Before that, the figure calls `ticks` and
    `annotations`, which know more about their texts, and mark as final what they have decided.
    """

    def __init__(self, request: DrawRequest) -> None:
        self._call, self._style, self._language = request.call, request.typography, request.language
        self._labels = tuple(request.labels.values())
        self._found_origins: Origins | None = None
        self._lines: dict[tuple[str, bool], str] = {}

    def line(self, text: str, maths: bool) -> str:
        if (text, maths) not in self._lines:
            written = localised_dates_in(text, self._language, self._is_verbatim)
            written = localised(written, self._style, maths=maths, origins=self._origins)
            self._lines[text, maths] = written
        return self._lines[text, maths]

    def ticks(self, axis: Axis) -> None:
        locator = axis.get_major_locator()
        if type(locator) is ticker.AutoLocator and axis.get_scale() == "linear":
            low, high = sorted(axis.get_view_interval())
            if YEARS.start <= low and high < YEARS.stop and high - low > 1:
                locator.set_params(integer=True)
        for formatter in (axis.get_major_formatter(), axis.get_minor_formatter()):
            if not isinstance(formatter, ticker.NullFormatter):
                self._override(formatter, axis)

    def annotations(self, ax: Axes) -> None:
        """Group bar labels and a heat map's cells like ticks. A point's label may be an id."""
        if legend := ax.get_legend():
            labels = self._series([text.get_text() for text in legend.texts])
            for text, label in zip(legend.texts, labels, strict=True):
                text.set_text(label)
        bare = [text for text in ax.texts if BARE_NUMBER.fullmatch(text.get_text())]
        bars = [one for one in ax.containers if isinstance(one, BarContainer)]
        has_cells = ax.images or any(isinstance(one, QuadMesh) for one in ax.collections)
        if not bare or not (bars or has_cells):
            return
        values: list[Any] = [one.datavalues for one in bars if one.datavalues is not None]
        heights = {height for series in values for height in series}
        numbers = [
            text
            for text in bare
            if _value(text.get_text()) in heights or not self._is_name(text.get_text())
        ]
        # A bar's length is a quantity, even if it looks like a year.
        years = range(0) if any(_value(one.get_text()) in heights for one in numbers) else YEARS
        written = grouped([text.get_text() for text in numbers], self._style, years)
        for text, new in zip(numbers, written, strict=True):
            text.set_text(new)

    def _origins(self) -> Origins:
        if self._found_origins is None:
            plot = course_code.find("plots", self._call.name)
            results = (*self._call.results, self._call.options)
            self._found_origins = find_origins(plot, results, self._labels)
        return self._found_origins

    def _is_verbatim(self, token: str) -> bool:
        return token in self._origins().verbatim

    def _is_name(self, bare: str) -> bool:
        return len(bare) > 2 and bare[0] not in "0-−" and self._is_verbatim(bare)

    def _override(self, formatter: ticker.Formatter, axis: Axis) -> None:
        kind = type(formatter)
        is_concise = isinstance(formatter, dates.ConciseDateFormatter)
        is_date = isinstance(formatter, _DATE_FORMATTERS) or kind.__module__.startswith("pandas.")
        if kind is ticker.FuncFormatter or kind.__module__.split(".")[0] != "matplotlib":
            is_date |= isinstance(axis.get_converter(), compat.date_converters())
        if isinstance(formatter, dates.DateFormatter):
            formatter.fmt = localised_format(formatter.fmt, self._language)
        elif isinstance(formatter, dates.AutoDateFormatter):
            for scale, pattern in formatter.scaled.items():
                if isinstance(pattern, str):
                    formatter.scaled[scale] = localised_format(pattern, self._language)
        is_years = any(_YEAR_LABEL.search(one.get_label_text()) for one in compat.shared_with(axis))

        def as_date(text: str) -> str:
            return final(localised_date(text, self._language, concise=is_concise))

        def format_ticks(places: list[float]) -> list[str]:
            labels: Sequence[Any] = kind.format_ticks(formatter, places)
            texts = ["" if label is None else str(label) for label in labels]
            if is_date:
                return [as_date(text) for text in texts]
            if kind is ticker.ScalarFormatter:
                return grouped(texts, self._style, _ANY_YEAR if is_years else YEARS)
            if not isinstance(formatter, _LABEL_FORMATTERS) or all(
                isinstance(label, Real) or not text or _value(text) == place
                for label, text, place in zip(labels, texts, places, strict=False)
            ):
                return [self._number(text) for text in texts]
            return self._series(texts)

        def get_offset() -> str:
            offset = kind.get_offset(formatter)
            if is_date:
                return as_date(offset)
            return self._number("×\u00a0" + offset if offset.startswith("1e") else offset)

        vars(formatter).update(format_ticks=format_ticks, get_offset=get_offset)

    def _number(self, text: str) -> str:
        return final(localised(text, self._style))

    def _series(self, labels: list[str]) -> list[str]:
        """Categories or legend entries, judged together: all are dates, versions or numbers."""
        names = {name for label in labels for name in DATE_NAME.findall(label)}
        are_dates = names and not any(
            re.search(r"[^\W\d]", DATE_NAME.sub("", one)) for one in labels
        )
        if are_dates and not any(map(self._is_verbatim, names)):
            return [final(localised_date(label, self._language)) for label in labels]
        decimals = [
            found for label in labels if (found := BARE_NUMBER.fullmatch(label)) and found[1]
        ]
        if not decimals:
            return labels
        # 3.9 beside 3.10, or beside 3.10.1, is a version.
        lengths = {len(found[1]) for found in decimals}
        are_versions = any(re.fullmatch(r"\d+(\.\d+){2,}", label) for label in labels) or (
            len(lengths) > 1 and any(re.fullmatch(r"\.[1-9]0", found[1]) for found in decimals)
        )
        if are_versions or all(self._is_name(found[0]) for found in decimals):
            return [final(label) if BARE_NUMBER.fullmatch(label) else label for label in labels]
        return [self._number(label) if BARE_NUMBER.fullmatch(label) else label for label in labels]


class CellLocaliser(Localiser):
    """For a cell's figure: the numbers and dates of its scales, and of its bars and heat maps.

    Other texts stay as the code wrote them, like what it prints.
    """

    def __init__(self, language: Language) -> None:
        super().__init__(DrawRequest(PlotCall("", (), b""), language.code, language.typography, {}))
        self._found_origins = Origins()

    @contextmanager
    def applied(self, fig: Figure, axes: Sequence[Axis]) -> Iterator[None]:
        """Undone afterwards, since the figure serves other languages and later cells."""
        tickers = [(axis.major, axis.minor) for axis in axes]
        parts = [part for pair in tickers for one in pair for part in (one.locator, one.formatter)]
        states = [(part, vars(part).copy()) for part in parts]
        texts = [(text, text.get_text()) for ax in fig.axes for text in ax.texts]
        for part in parts:
            if isinstance(part, dates.AutoDateFormatter):
                part.scaled = dict(part.scaled)
        try:
            for axis in axes:
                self.ticks(axis)
            for ax in fig.axes:
                self.annotations(ax)
            with compat.rewriting_text(lambda _, line: line.replace(FINAL, "")):
                yield
        finally:
            for part, state in states:
                vars(part).clear()
                vars(part).update(state)
            for text, original in texts:
                text.set_text(original)

    def _series(self, labels: list[str]) -> list[str]:
        return labels


def _value(text: str) -> float | None:
    return float(text.replace("−", "-")) if BARE_NUMBER.fullmatch(text) else None
