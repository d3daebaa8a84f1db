"""Rewrite the numbers that matplotlib or an f-string wrote, so that they follow the language.

Digits that may be a version, a date or an id stay as they are. Those that were already text before
the plot ran change only where their context makes them a number. `origins` tells which they are,
and is called only in case of doubt, since it reads all the plot's data.
"""

import re
from collections.abc import Callable, Sequence

from matplotlib.cbook import is_math_text

from polycop.diagnostics import mistake
from polycop.document.language import Typography
from polycop.document.numbers import MINUS, Number
from polycop.engines.matplotlib.verbatim import Origins
from polycop.plotting import FINAL, MATHS, final

#: Numbers that all lie here are taken for years, and are not grouped.
YEARS = range(1500, 2201)
#: A number with nothing around it.
BARE_NUMBER = re.compile(r"[-−]?(?:0|[1-9]\d*)(\.\d+)?", re.ASCII)

_SUPERSCRIPTS = str.maketrans("-−0123456789", "⁻⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_POWER = re.compile(r"\$\\mathdefault\{(-?)(?:([\d.]+)\\times)?(\d+)\^\{(-?\d+)\}\}\$")
_PLAIN = re.compile(r"\$\\mathdefault\{([-−]?[\d.]+)\}\$")
_NUMBER = re.compile(
    # What t.num wrote, then any other digits that are final.
    rf"−?(?:{FINAL}\d++[\u00a0\u202f])*+{FINAL}\d++(?P<comma>,{FINAL}\d++)?(?:\u00a0?%)?"
    r"|(?P<sign>(?<!(?u:[\w)\]}%-]))[-−])?"
    r"(?P<digits>(?P<whole>(?<!\d,)[1-9]\d{0,2}(?:,\d{3})++(?!,?\d)|\d++)(?P<fraction>\.\d++)?)"
    r"(?P<more>(?:\.\d++)*+)(?:e(?P<power>[-−+]\d{1,3}|\d{1,2})(?![\dA-Za-z]))?(?P<percent>\\?%)?",
    re.ASCII,
)
_NUMBERED = (
    "ver|versions?|release|sections?|sec|§|chapters?|chap|fig|figures?|tables?|tableau|eq|n°|№|#"
    "|[eé]quation|exerci[sc]e|lesson|leçon|chapitre|question|doi|arxiv|isbn|id"
    "|версия|раздел|глава|фиг|фигура|таблица|задача"
)
_SOFTWARE = (
    "python|numpy|scipy|pandas|matplotlib|sklearn|scikit-learn|pytorch|torch|tensorflow|cuda|java"
    "|ubuntu|android|ios|macos|windows|http|usb"
)
#: What comes before, or after, digits that are part of a name, an address or a time.
_NAME_BEFORE = re.compile(
    r"(?i)(?:[\w@]|(?<!\.)\.|[^\W\d]{2}[-/]|\d:|(?:://|www\.)\S*"
    rf"|(?<!\w)(?:(?:{_NUMBERED})(?:\.?\s*|:)|(?:{_SOFTWARE})(?:\s*|[=<>]=?)))\Z"
)
_NAME_AFTER = re.compile(r"\.\w|\s?[ap]\.?m\b|_|/\S*[._]\S*[^\W\d]{3}|@\w")
_TEX_ARGUMENT_BEFORE = re.compile(r"\\(?:hspace|genfrac\{.?\}\{.?\})\{\Z|\\mathrm\{[A-Za-z]+\Z")
#: What comes before, or after, a quantity.
_QUANTITY_BEFORE = re.compile(r"[=≈<>≤≥±×$€£]\s*\Z|[(\[][-−\d.]+,\s*\Z")
_QUANTITY_AFTER = re.compile(
    r"\s?(?:[%‰°€£$±×σ]|(?:[kcmµn]?[mgsLl]|[kMG]?(?:Hz|W|B)|h|min)\b)|,\s*(?:[-−\d.]+|inf)[])]"
)
#: Beside these, a number that is written as a product needs brackets.
_OPERATOR_BEFORE = re.compile(r"(?:[/÷√^]|\*\*|\\div)\s*\Z")
_OPERATOR_AFTER = re.compile(r"\s*(?:[\^²³]|\*\*)")
_LIST_BEFORE, _LIST_AFTER = (
    re.compile(r"(?:\d|inf|nan),\s*\Z"),
    re.compile(r",\s*[-−]?(?:\d|inf|nan)"),
)
_CLOCK_TIME = re.compile(r"(?:1?\d|2[0-4])\.[0-5]\dh\b")
#: The place of the zero that "p = .031" leaves out.
_OMITTED_ZERO = re.compile(r"([=≈<>≤≥]\s*[-−]?)(?=\.\d)")
#: How much of its surroundings a number is judged by.
_CONTEXT = 60


def localised(
    text: str, style: Typography, *, maths: bool = True, origins: Callable[[], Origins] = Origins
) -> str:
    """`text` as the language writes it. Digits marked as final stay as they are."""
    if power := _POWER.fullmatch(text):
        # The font's own superscripts: finer than mathtext's, and far quicker.
        sign, factor, base, exponent = power.groups()
        text = sign + (f"{factor}\u00a0×\u00a0" if factor else "") + base
        text += exponent.translate(_SUPERSCRIPTS)
    elif plain := _PLAIN.fullmatch(text):
        text = plain[1]
    parts = MATHS.split(text) if maths and is_math_text(text) else [text]
    return "".join(
        _part(part, style, bool(place % 2), origins) for place, part in enumerate(parts)
    ).replace(FINAL, "")


def grouped(texts: Sequence[str], style: Typography, years: range = YEARS) -> list[str]:
    """Localise the bare numbers among `texts`, and group their thousands unless all are `years`."""
    bare = {text: _unsigned_zero(text) for text in texts if BARE_NUMBER.fullmatch(text)}
    are_years = all(int(digits.partition(".")[0]) in years for digits in bare.values())
    return [
        final(Number(bare[text], grouped=not are_years).text(style)) if text in bare else text
        for text in texts
    ]


def _part(text: str, style: Typography, maths: bool, origins: Callable[[], Origins]) -> str:
    # Each list of numbers, as its items and the commas between them, then the text after it.
    pieces: list[str] = []
    items: list[str] = []
    has_comma, end = False, 0
    if style.decimal != ".":
        text = _OMITTED_ZERO.sub(r"\g<1>0", text)

    def end_list() -> None:
        if has_comma:
            items[1::2] = [style.separator.strip() if maths else style.separator] * len(items[1::2])
        pieces.extend(items)
        items.clear()

    for found in _NUMBER.finditer(text):
        between, end = text[end : found.start()], found.end()
        if items and re.fullmatch(r",(?:\s|\\[,; ])*", between):
            items.append(between)
        else:
            end_list()
            pieces.append(between)
            has_comma = False
        written = _rewritten(found, style, maths, origins) if found["digits"] else found[0]
        items.append(written)
        is_decimal = found["comma"] or (found["fraction"] and "." not in written)
        has_comma = has_comma or bool(is_decimal and style.decimal == ",")
    end_list()
    text = "".join(pieces) + text[end:]
    if not maths:
        return text
    # What `t.num` and `t.percent` wrote: a bare comma would be spaced as punctuation.
    return re.sub(r"(?<!\\)%", r"\\%", re.sub(rf"(?<=\d),{FINAL}(?=\d)", "{,}", text))


def _rewritten(
    found: re.Match[str], style: Typography, maths: bool, origins: Callable[[], Origins]
) -> str:
    whole, fraction, sign = found["whole"], found["fraction"] or "", found["sign"] or ""
    before = found.string[max(found.start() - _CONTEXT, 0) : found.start()]
    after = found.string[found.end() : found.end() + _CONTEXT]
    if found["more"] or re.match(r"0\d", whole) or (found["power"] and len(whole) > 1):
        return found[0]
    if maths:
        is_name = _TEX_ARGUMENT_BEFORE.search(before)
    else:
        is_name = (not sign and _NAME_BEFORE.search(before)) or _NAME_AFTER.match(after)
    if is_name or _CLOCK_TIME.match(found[0] + after):
        return found[0]
    if maths and found["power"] and before.endswith(("^", "_")):
        return found[0]
    in_list = style.thousands == "," and (_LIST_BEFORE.search(before) or _LIST_AFTER.match(after))
    number = Number(
        _unsigned_zero(sign + whole.replace(",", "") + fraction),
        int(found["power"].replace(MINUS, "-")) if found["power"] else None,
        percent=bool(found["percent"]),
        grouped="," in whole or bool(fraction and not in_list),
    )
    written = number.tex(style) if maths else number.text(style)
    if number.digits == "1" and number.exponent is not None:
        written = written[written.index("10", 1) :]
    if found["power"] and (_OPERATOR_BEFORE.search(before) or _OPERATOR_AFTER.match(after)):
        written = re.sub(r"([-−]?)(.+)", r"\1(\2)", written)
    if written == found[0] or (maths and written == found[0].replace(",", "{,}")):
        return found[0]
    if "," in whole:
        return written if _has_thousands(found, before, after, origins()) else found[0]
    is_quantity = (
        maths
        or sign
        or whole == "0"
        or found["percent"]
        or re.match("[-−+]", found["power"] or "")
        or _QUANTITY_BEFORE.search(before)
        or _QUANTITY_AFTER.match(after)
    )
    return written if is_quantity or found["digits"] not in origins().verbatim else found[0]


def _has_thousands(found: re.Match[str], before: str, after: str, origins: Origins) -> bool:
    """Whether the commas of 100,200 group thousands. They may also part two numbers."""
    digits = found["digits"]
    if re.search(r",000(?!\d)", digits):
        return True
    is_verbatim = digits in origins.verbatim
    # No number of a pair starts with a zero.
    if ",0" in digits:
        return bool(found["fraction"]) or not is_verbatim
    if origins.joins and not origins.groups:
        return False
    brackets = before[-1:] + after.removeprefix("\\")[:1]
    if re.fullmatch(r"[][({][][)}]", brackets):
        # An interval, a set, or the arguments of F(2,117).
        is_call = re.search(r"[\w}]\(\Z", before) and not origins.groups
        if brackets != "()" or is_verbatim or is_call:
            return False
        is_ambiguous = origins.joins or not origins.groups
    elif is_verbatim:
        return bool(found["fraction"])
    else:
        is_ambiguous = origins.joins
    if is_ambiguous:
        hint = "write a number with t.num(x), a pair with a space after its comma, or use t.text"
        raise mistake(f"'{digits}' in a figure may be one number or two", hint=hint)
    return True


def _unsigned_zero(digits: str) -> str:
    digits = digits.replace(MINUS, "-")
    return digits if digits.strip("-0.") else digits.removeprefix("-")
