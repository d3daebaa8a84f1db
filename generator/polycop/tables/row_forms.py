"""How each row is written, apart from its numbers. A summary seldom looks like an observation."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from polycop.tables.layout import Columns
from polycop.tables.summaries import EDGE, Sheet
from polycop.tables.text import MISSING, Cell, clean, fold

#: Enough columns to recognise a summary by, and enough rows to learn what is usual.
_COLUMNS = 40
_SAMPLE = 2000
#: These stay summaries when their figures are out of date. "Max" and "Min" may be students.
_SUMMARY = re.compile(
    r"((grand |sous-|sub)?tota(l|ls|ux)( général)?|mean|average|moyenne( générale)?"
    r"|m[eé]diane?|(min|max)imum|[eé]cart[- ]type|общо|всичко|сума|средно|среден успех) ?:?"
)


def describe_rows(
    cells: Columns, numbers: Mapping[str, NDArray[Any]], lines: Sequence[int]
) -> Sheet:
    """`numbers` has the columns that hold mostly numbers."""
    count, half = len(lines), _SAMPLE // 2
    seen = np.arange(count) if count <= _SAMPLE else np.r_[:half, count - half : count]
    named, categories = np.zeros(count, bool), np.zeros(count, bool)
    gaps, words, chances = np.zeros(len(seen), int), np.zeros(len(seen), bool), []
    names = [name for name in cells.names if name not in numbers][:_COLUMNS]
    for name in [*names, *list(numbers)[:_COLUMNS]]:
        column = cells[name]
        texts = [column[at] for at in seen]
        if name in numbers:
            is_number = np.isfinite(numbers[name][seen])
            gaps += ~is_number
            labels = _folded(["" if is_number[at] else text for at, text in enumerate(texts)])
        else:
            labels = _folded(texts)
            gaps += [label in MISSING for label in labels]
        uses = Counter(labels)
        summaries = {label for label in uses if uses[label] == 1 and _SUMMARY.fullmatch(label)}
        named[seen] |= [label in summaries for label in labels]
        if name not in numbers and len(uses) > 0.8 * len(labels):
            chances += [_rarity([_shape(text) for text in texts]), _rarity(_breaks_order(labels))]
        elif name in numbers or 3 * len(uses) < len(labels):
            words |= [uses[label] == 1 and label not in MISSING for label in labels]
            categories[seen] |= [
                name not in numbers and uses[one] > 1 and one not in MISSING for one in labels
            ]
    # An empty line sets apart the rows that follow it.
    parts = np.cumsum(np.diff(lines, prepend=lines[0]) > 1)[seen]
    chances += [_rarity((gaps > 0).tolist()), _rarity(words.tolist()), _rarity(parts.tolist())]
    form = np.ones(count)
    form[seen] = np.maximum(np.prod(chances, axis=0), 1e-3)
    matrix = np.array(list(numbers.values())[:_COLUMNS], float).reshape(-1, count).T
    return Sheet(matrix, form, named, categories)


def _folded(texts: Sequence[Cell]) -> list[str]:
    folded = {text: fold(text) for text in set(texts)}
    return [folded[text] for text in texts]


def _rarity(forms: Sequence[Hashable]) -> NDArray[np.float64]:
    """For each row that departs from the usual form, how often the middle of the table does."""
    margin = min(EDGE // 2, len(forms) // 5)
    middle = Counter(forms[margin : len(forms) - max(margin, 1)] or forms)
    usual, uses = middle.most_common(1)[0]
    rate = (middle.total() - uses + 0.3) / (middle.total() + 1)
    return np.array([1 if form == usual or rate > 0.2 else rate for form in forms], float)


def _shape(label: Cell) -> tuple[bool, ...]:
    """Tells "DUPONT Marie" and "S017" from "Average"."""
    text = clean(label)
    words = text.split() or [""]
    has_digit = any(sign.isdigit() for sign in text)
    return has_digit, "@" in text, len(words) > 1, words[0].isupper(), words[-1].islower()


def _breaks_order(labels: Sequence[str]) -> list[bool]:
    """In an alphabetical list, the rows before it starts and after it ends."""
    breaks = [at for at, (one, other) in enumerate(pairwise(labels), 1) if one[:1] > other[:1]]
    first = max((at for at in breaks if at <= min(4, len(labels) // 4)), default=0)
    last = next((at for at in breaks if at > first), len(labels))
    is_list = last - first >= max(8, len(labels) - EDGE)
    return [is_list and not first <= at < last for at in range(len(labels))]
