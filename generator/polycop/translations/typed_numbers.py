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
_ROMAN = {"I": 1, "V": 5, "X": 10}
_ADDRESS = re.compile(r"\b(?:https?://|www\.)\S+")
_SPACE = "[ \u00a0\u202f\u2009]"


def typed_numbers(text: str, language: Language | None) -> Iterator[tuple[Decimal, str]]:
    """Each value with its spelling. Without a language, `text` is code."""
    style = language and language.typography
    pattern = _pattern(style.decimal, style.thousands) if style else _pattern(".", "_")
    for found in pattern.finditer(_ADDRESS.sub("", text)):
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
        return False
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
