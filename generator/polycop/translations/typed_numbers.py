"""The numbers typed in prose, read as each language writes them."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache

from polycop.document.language import Language

#: The numbers that prose often writes in words.
_SPELLED = (*range(21), *range(30, 101, 10), 1000, 1_000_000)
#: For each of them, how its words start: cardinal, ordinal and the like.
_WORDS = {
    "en": r"""
        zero|no\b|none one|an?\b|first|single|once|unit two|second|twice|both|double|pair
        three|third|triple four five|fifth six seven eight nine|ninth ten(?:th|s|fold)?\b eleven
        twelve|twelfth|dozen thirteen fourteen fifteen sixteen seventeen eighteen nineteen twent
        thirt[yi] fort[yi] fift[yi] sixt[yi] sevent[yi] eight[yi] ninet[yi] hundred thousand million
    """,
    "fr": r"""
        zéro|nul|aucun une?\b|premi|seul|unit deux|second|double|paire trois|tiers|triple
        quatr|quart cinq six sept huit neu[fv] dix|dizaine onz douz treiz quatorz quinz seiz
        dix-sept dix-huit dix-neu vingt trent quarant cinquant soixant soixante-dix|septant
        quatre-vingt|huitant quatre-vingt-dix|nonant cent(?:s|aines?|ièmes?)?\b mill[ei] million
    """,
    "bg": r"""
        нул|нито ед[ин]|първ дв[аеуо]|втор тр(?:и|ет) чет[ив] пет шест седе?м осе?м девет десет
        единадесет|единайсет дванадесет|дванайсет трина четирина петна шестна седемна осемна
        деветна двадесет|двайсет тридесет|трийсет четиридесет петдесет шестдесет седемдесет
        осемдесет деветдесет сто(?:\b|т) хиляд милион
    """,
}
#: Powers of ten. A billion has another in French.
_SCALES = {"million": 6, "милион": 6, "milliard": 9, "милиард": 9}
_SCALE = re.compile(rf"\d\s({'|'.join(_SCALES)}|billion)")
_COMPARISON = re.compile(r"(?<![-=<>])([<>≤≥⩽⩾])\s?[-−]?\d")
_PERCENT = re.compile(r"(?i)%|cent|\bpoint|процент|\bсто\b|пункт")
_ROMAN = {"I": 1, "V": 5, "X": 10}
_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+")
_SPACE = "[ \u00a0\u202f\u2009]"


def typed_numbers(text: str, language: Language | None) -> Iterator[tuple[Decimal, str]]:
    """Each value with its spelling. Without a language, `text` is code."""
    style = language and language.typography
    pattern = _pattern(style.decimal, style.thousands) if style else _pattern(".", "_")
    for found in pattern.finditer(re.sub(r"(?<=\d)h(?=\d\d)", " h ", _ADDRESS.sub("", text))):
        sign = "-" if found["sign"] else ""
        whole = re.sub(r"\D", "", found["whole"])
        yield Decimal(f"{sign}{whole}.{found['fraction'] or 0}"), found[0]


@cache
def _pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    group = f"(?:{_SPACE}|{re.escape(thousands or ' ')})"
    # A point that groups nothing is a decimal one in any language, as in "version 1.9".
    return re.compile(
        r"(?P<sign>(?<![\w%)\]])[-−–](?=\d))?(?<![\w])"
        rf"(?P<whole>[1-9]\d{{0,2}}(?:{group}\d{{3}}(?!\d))+|\d+)"
        rf"(?:[.{re.escape(decimal)}](?P<fraction>\d+))?",
    )


def may_be_spelled(number: Decimal, text: str, language: Language, unsure: bool) -> bool:
    """Whether `text` may hold this number in words. `unsure` answers for an unlisted language."""
    if number not in _SPELLED:
        return number in range(21, 100) and _is_spelled_compound(int(number), text, language)
    if int(number) in map(_from_roman, re.findall(r"\b([IVX]{2,6})(?:e|er|ème)?\b", text)):
        return True
    words = _WORDS.get(language.code.partition("-")[0])
    if words is None:
        return unsure
    stems = dict(zip(_SPELLED, words.split(), strict=True))[int(number)]
    return bool(re.search(rf"\b(?:{stems})", text, re.IGNORECASE))


def _from_roman(numeral: str) -> int:
    digits = [_ROMAN[letter] for letter in numeral]
    return sum(-a if a < b else a for a, b in zip(digits, [*digits[1:], 0], strict=True))


def _is_spelled_compound(number: int, text: str, language: Language) -> bool:
    """Such as twenty-five, or soixante et onze."""
    words = _WORDS.get(language.code.partition("-")[0])
    if words is None:
        return False
    stems = dict(zip(_SPELLED, words.split(), strict=True))
    tens = number // 10 * 10
    sums = [(tens, number - tens), (tens - 10, number - tens + 10)]
    pairs = (rf"\b(?:{stems[a]})\w*[ -](?:(?:et|и)[ -])?(?:{stems[b]})" for a, b in sums)
    return bool(re.search("|".join(pairs), text, re.IGNORECASE))


def other_spellings(text: str) -> Iterator[tuple[int, int]]:
    """Numbers of an English text, each with one that may stand for it: 2 pm is 14 h."""
    for hour, minutes in re.findall(r"(?i)\b(\d\d?)(?::(\d\d))?\s?p\.?m\b", text):
        yield int(hour), int(hour) + 12
        if minutes == "00":
            yield from ((0, int(hour)), (0, int(hour) + 12))
    for decade in re.findall(r"\b19[2-9]0(?=s\b)", text):
        yield int(decade), int(decade) % 100


def qualifiers(text: str, language: Language) -> dict[str, list[tuple[object, str]]]:
    """The signs and words that change what a number says, by kind, each with its meaning."""
    code = language.code.partition("-")[0]
    scales = {"billion": 12 if code == "fr" else 9} | _SCALES
    return {
        "comparison": [(sign in "<≤⩽", sign) for sign in _COMPARISON.findall(text)],
        "power": [(power, power) for power in re.findall(r"(?<=\d)[⁻⁰¹²³⁴-⁹]+", text)],
        "scale": [(scales[word], word) for word in _SCALE.findall(text) if code in _WORDS],
    }


def lacks_percent(text: str, other: str, language: Language) -> bool:
    """Whether `other` has a percentage, and `text` has neither the sign nor a word for it."""
    is_known = language.code.partition("-")[0] in _WORDS
    return is_known and bool(re.search(r"\d\s?%", other)) and not _PERCENT.search(text)
