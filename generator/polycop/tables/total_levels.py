"""Find the totals of a long table, such as the row "All" of each year in official statistics."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polycop.tables.layout import Columns
from polycop.tables.text import fold

_TOTAL = re.compile(r"(grand )?total( général)?|all|overall|ensemble|tous|toutes|общо|всичко")
_MIN_LABELS, _MAX_LABELS = 4, 500


def total_rows(cells: Columns, numbers: Mapping[str, NDArray[Any]]) -> set[int]:
    """The rows of a label that says it is a total, and whose figures add up the other labels'."""
    found: set[int] = set()
    for name in cells.names:
        if name in numbers or not _MIN_LABELS <= len(uses := Counter(cells[name])) <= _MAX_LABELS:
            continue
        for label, count in uses.items():
            # A total is given once for each period, as often as the commonest of its parts.
            if 1 < count == max(uses.values()) and _TOTAL.fullmatch(fold(label)):
                rows = np.array([text == label for text in cells[name]])
                if any(_adds_up(values, rows) for values in numbers.values()):
                    found.update(np.flatnonzero(rows).tolist())
    return found


def _adds_up(values: NDArray[Any], rows: NDArray[np.bool_]) -> bool:
    """The parts may exceed their total a little, when some are subdivisions of others."""
    total, parts = np.nansum(values[rows]), np.nansum(values[~rows])
    return bool(not (values < 0).any() and 0 < 0.8 * parts <= total <= 1.02 * parts)
