"""Find the columns that only say who or what a row is about, and the groups that they form.

A heading helps when it is in a language known here. The values decide otherwise.
"""

import re
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from polycop.analysis.columns import (
    heading,
    holds_years,
    is_constant_within,
    is_whole,
    kind,
    names_months_or_days,
)

#: Fewer labels than this are categories, unless the heading or the values show them to be names.
MIN_LABELS = 8
MAX_LEVELS = 50

_PERSON = (
    "student|pupil|learner|candidate|subject|subj|patient|participant|person|individual|respondent"
    "|user|customer|client|employee|child|[ée]l[èe]ve|[ée]tudiante?|candidat|sujet|individu"
    "|personne|ученик|студент|пациент|участник|sch[üu]ler(in)?|proband|alumn[oa]|estudiante"
    "|paciente|studente|alunn?o|uczeń|leerling"
)
_NAME = (
    "(first|last|full|family|given|sur|user|vor|nach)? ?name|nom( de famille| complet)?|pr[ée]nom"
    "|име(на)?|фамилия|презиме|имя|фио|nombre|apellidos?|(cog)?nome|imię|nazwisko|naam"
    "|e ?mail|courriel|имейл|login"
)
_ID = "id|uid|identifier|identifiant|identification|matricule|matr[ií]cula|matricola|ine|егн|фн"
#: Numbers under these headings are labels. Up to twelve classes may be years of school.
_UNIT = (
    "school|classroom|teacher|team|family|household|firm|company|hospital|clinic|site|store|shop"
    "|state|county|district|village|plot|tree|plant|animal|rat|mouse|litter|batch|[ée]cole|lyc[ée]e"
    "|[ée]tablissement|[ée]quipe|famille|arbre|училище|паралелка|учител|отбор|фирма|schule|escuela"
)
_CLASS = "class|classe|клас|klasse|clase|group|groupe|група"
_NUMBER = r"no|nr|num|n°|nº|#|number|code|num[eé]ro|\w*nummer|номер|код"
_LABEL = re.compile(
    rf"(.* )?({_ID})|({_ID}) .*|(({_NUMBER}) (d |de )?)?({_PERSON})( ?(id|{_NUMBER}))?"
    rf"|(({_PERSON}) )?({_NAME})( (et |and |и )?({_NAME})| (de l |du |на )({_PERSON})а?)?"
)
_SERIAL = re.compile(
    rf"(.* )?({_NUMBER})|(n°|num[eé]ro|номер) .*|index|row|rownames|unnamed: 0|1"
    rf"|(({_NUMBER}) (de )?)?ligne"
)
_WORD = re.compile(r"[^\W\d_]+")


def is_identifier(values: pd.Series) -> bool:
    """Whether a column is text that hardly repeats, or whole numbers under a heading like `id`."""
    known = values.dropna()
    distinct, words = known.nunique(), heading(values)
    if kind(values) == "category":
        return bool(distinct > 0.9 * len(known))
    if not is_whole(known):
        return False
    if _LABEL.fullmatch(words):
        return bool(2 * distinct >= len(known) or distinct > MAX_LEVELS)
    if re.fullmatch(_UNIT, words) and known.is_unique and len(known) >= 30 and known.min() >= 1000:
        # One row for each district, under its official number. Sums of money would spread wider.
        return bool(np.ptp(known) < 0.5 * known.min())
    return bool(_SERIAL.fullmatch(words) and distinct >= 0.9 * len(known))


def is_serial_number(values: pd.Series, y: pd.Series) -> bool:
    """Whether the values alone show a numbering, such as student numbers."""
    known = values.dropna()
    if not is_whole(known) or known.nunique() < max(0.9 * len(known), MIN_LABELS):
        return False
    if known.min() < 0 or holds_years(known):
        return False
    digits = len(str(int(known.max())))
    fixed_width = digits == len(str(int(known.min())))
    narrow = np.ptp(known) < 0.1 * known.min()
    dense = np.ptp(known) < 1.5 * len(known)
    if fixed_width and digits >= 5 and (dense or (narrow and digits >= 6)):
        return True
    ordered = known.is_monotonic_increasing
    serial = (dense and (ordered or digits >= 3)) or (
        fixed_width and (digits >= 7 or (digits >= 4 and (narrow or ordered)))
    )
    # A quantity can look the same. If it follows the target closely, it is kept and flagged.
    return bool(serial and not _follows(known, y))


def is_name(values: pd.Series) -> bool:
    """Whether a column names or numbers people, even if each has many rows."""
    known = values.dropna()
    distinct = known.unique()
    if kind(values) != "category" and not is_whole(known):
        return False
    # A few names with very many rows each are more often species, towns or degrees.
    plausible = len(distinct) >= MIN_LABELS or len(known) <= 25 * len(distinct)
    if _LABEL.fullmatch(title := heading(values)):
        # "Student" may hold yes or no, and "subject" a few school subjects.
        if kind(values) != "category":
            return len(distinct) >= 5
        if re.fullmatch("subject|sujet|child|user|client", title):
            return len(distinct) >= MIN_LABELS
        return len(distinct) >= 3 and (plausible or not re.fullmatch("name|nom|име", title))
    if kind(values) != "category":
        return False
    if np.mean([bool(re.fullmatch(r"[^@\s]+@\S+", text)) for text in distinct]) > 0.5:
        return True
    spelt = [_WORD.findall(text) for text in distinct]
    common = sum(bool(words) and _unaccented(words[0]) in _first_names() for words in spelt)
    if common >= max(2, len(distinct) / 3):
        return True
    full = [2 <= len(words) <= 4 and all(w[0].isupper() for w in words) for words in spelt]
    words = [word for name in spelt for word in name]
    return bool(
        plausible
        and len(distinct) >= 4
        and np.mean(full) >= 0.9
        and len(set(words)) >= 0.8 * len(words)
    )


def choose_group(frame: pd.DataFrame, names: list[str], y: pd.Series) -> str | None:
    """The column whose equal values mark rows about one person or thing."""
    spelt = [name for name in names if kind(frame[name]) == "category"]
    # Two people may share a first name.
    namesakes = len(spelt) > 1 and frame.duplicated(spelt).mean() < 0.1
    named = [
        name
        for name in names
        if not (namesakes and name in spelt) and _repeats(frame[name]) and frame[name].nunique() > 2
    ]
    others = [name for name in frame if name not in names and _is_label(name, frame, y)]
    if not named + others:
        return None
    sizes = frame[named + others].nunique()
    chosen = str(sizes[named or others].idxmax())
    # Pupils of one school resemble each other too, so the widest of nested groups is used.
    wider = [
        name
        for name in sizes.index
        if 10 <= sizes[name] < sizes[chosen]
        and is_constant_within(frame[name], frame[chosen])
        and (name in names or _labels_groups(name, chosen, frame, y))
    ]
    return str(sizes[wider].idxmin()) if wider else chosen


def is_label(name: str, frame: pd.DataFrame, y: pd.Series) -> bool:
    """Whether a column that is not the group is still no feature: a code, or first names."""
    values = frame[name]
    few_each = values.count() <= 12 * values.nunique()
    return (kind(values) == "number" or few_each) and _is_label(name, frame, y)


@cache
def _first_names() -> frozenset[str]:
    """Common ones only: a few in a column give the others away."""
    text = Path(__file__).with_name("first_names.txt").read_text("utf-8")
    return frozenset(map(_unaccented, text.split()))


def _unaccented(word: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", word.casefold())))


def _labels_groups(name: str, group: str, frame: pd.DataFrame, y: pd.Series) -> bool:
    """A patient's age looks like a label only because each patient has several rows."""
    if kind(frame[name]) == "category" or _is_in_blocks(frame[name]):
        return True
    first = frame[group].notna() & ~frame[group].duplicated()
    return _is_label(name, frame[first], y.groupby(frame[group]).transform("mean")[first])


def _is_in_blocks(values: pd.Series) -> bool:
    """Whether equal values follow each other, but for a few rows that were added later."""
    return bool((values != values.shift()).sum() <= 1.1 * values.nunique())


def _numbers_units(values: pd.Series) -> bool:
    """Whether the heading names a kind of thing, and the values can only be its numbers."""
    found = re.fullmatch(rf"(?:({_UNIT})|{_CLASS})( ?({_NUMBER}))?", heading(values))
    if not found or not is_whole(values) or values.nunique() < (5 if found[1] else 13):
        return False
    # Years of school, or stays in hospital, crowd around a usual value.
    counts = values.value_counts()
    return bool(_is_in_blocks(values) or counts.std() <= 0.5 * counts.mean())


def _repeats(values: pd.Series) -> bool:
    return bool(values.dropna().duplicated().sum() >= 0.1 * len(values))


def _is_label(name: str, frame: pd.DataFrame, y: pd.Series) -> bool:
    values = frame[name]
    if _numbers_units(values) and _repeats(values):
        return True
    counts = values.value_counts()
    if len(counts) < MIN_LABELS or counts.max() > 0.3 * len(values) or not _repeats(values):
        return False
    even = counts.std() <= 0.6 * counts.mean()
    if kind(values) != "category":
        return bool(
            (even or _is_in_blocks(values)) and is_whole(values) and _is_code(values, frame, y)
        )
    if names_months_or_days(values):
        return False
    if len(counts) > MAX_LEVELS or counts.mean() <= 6 or is_constant_within(y, values):
        return True
    if even and (len(counts) >= 20 or (len(counts) >= 10 and counts.mean() <= 12)):
        return True
    return _is_crossed(name, frame)


def _is_crossed(name: str, frame: pd.DataFrame) -> bool:
    """Whether each label meets each test, visit or year at most once."""
    most = frame[name].value_counts().max()
    return any(
        frame[other].nunique() <= most and not frame.duplicated([name, other]).any()
        for other in frame.columns.drop(name)
    )


def _is_code(values: pd.Series, frame: pd.DataFrame, y: pd.Series) -> bool:
    """The target depends on the number, but close numbers do not give close targets."""
    distinct = values.nunique()
    dense = distinct >= 0.5 * np.ptp(values.dropna())
    in_blocks = _is_in_blocks(values)
    if holds_years(values) and distinct > 0.5 * np.ptp(values.dropna()) and values.min() > 1800:
        return False
    if not in_blocks and not ((dense and distinct > 12) or values.median() >= 1000):
        return False
    if values.min() >= 100_000 and np.ptp(values.dropna()) < 0.1 * values.min():
        return True
    ranks = y.rank()
    by_code = ranks.groupby(values)
    means = by_code.mean().to_numpy()
    within = ((ranks - by_code.transform("mean")) ** 2).sum() / (values.count() - distinct)
    jumps = np.mean(np.diff(means) ** 2) / 2
    if in_blocks and jumps > 0.3 * means.var(ddof=1) and _is_crossed(str(values.name), frame):
        return True
    expected = within * (1 / by_code.size()).mean()
    # Successive differences overlap, and hold about two thirds of their degrees of freedom.
    limit = stats.f.isf(0.001, 2 * distinct / 3, values.count() - distinct)
    return bool(jumps > limit * expected and jumps > 0.45 * means.var(ddof=1))


def _follows(values: pd.Series, y: pd.Series) -> bool:
    """Whether a parabola in the values accounts for much of the target."""
    at, ranks = values.rank(pct=True), y[values.index].rank()
    rest = ranks - np.polyval(np.polyfit(at, ranks, 2), at)
    return bool(
        ranks.var() and stats.beta.cdf(rest.var() / ranks.var(), (len(at) - 3) / 2, 1) < 0.003
    )
