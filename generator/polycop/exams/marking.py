"""answers.csv: the answers as a table for marking."""

import csv
import io
import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache

from babel.dates import get_month_names

from polycop.document.exam import Paper
from polycop.document.language import Language
from polycop.document.nodes import NumericAnswer
from polycop.write.exam import part_answer, short_answer

_COLUMNS = ("exam_variant", "quiz", "exam_subject", "exam_scale", "answer", "exam_tolerance")
#: A spreadsheet set to another language splits a row at the other delimiter.
_FORMULA = re.compile(r"^(?=\s*[-=+@])|(?<=[;,\t\r\n])(?=[-=+@])")
#: The letters that a spreadsheet reads in a time, a number or a truth value.
_SIGNS = ("am", "pm", "a", "p", "e", "t")
_TRUTH = ("true", "false", "vrai", "faux")


def rows(paper: Paper) -> list[list[str]]:
    language = paper.heading.language

    def number(value: str | float) -> str:
        return f"{Decimal(str(value)).normalize():f}".replace(".", language.typography.decimal)

    table = []
    for rank, question in enumerate(paper.questions, 1):
        expected = [text_cell(short_answer(question), language), ""]
        if answer := question.block.child(NumericAnswer):
            expected = [number(answer.value), number(answer.tolerance)]
        subject = text_cell(question.subject, language)
        for part in question.parts:
            found = text_cell(part_answer(question, part), language)
            table.append(
                [paper.code, f"{rank}{part.letter}", subject, number(part.points), found, ""]
            )
        if not question.parts:
            table.append([paper.code, str(rank), subject, number(question.points), *expected])
    return table


def text_cell(text: str, language: Language) -> str:
    """An apostrophe stops a spreadsheet from making a formula or a date of the text."""
    return ("'" if _is_converted(text, language) else "") + _FORMULA.sub("'", text)


def _is_converted(text: str, language: Language) -> bool:
    """Such as 3/4, 1-2, 10:30, (5), 007, 1E5 or 2 May. A plain number may be read as one."""
    style, folded = language.typography, text.strip().casefold()
    whole = rf"(?:0|[1-9]\d*(?:{re.escape(style.thousands)}\d{{3}})*)"
    if re.fullmatch(rf"{whole}(?:{re.escape(style.decimal)}\d+)?\s*%?", folded):
        return False
    if not re.search(r"\d", folded) or not re.fullmatch(r"[\w\s.,:/()+-]+", folded):
        return folded in _TRUTH
    months = _months(language.code)
    words = re.findall(r"[^\W\d]+", folded)
    return all(w in _SIGNS or (len(w) > 2 and any(m.startswith(w) for m in months)) for w in words)


@cache
def _months(code: str) -> list[str]:
    locales = ("en", code.replace("-", "_"))
    return [name.casefold() for one in locales for name in get_month_names(locale=one).values()]


def table(body: Iterable[list[str]], language: Language) -> bytes:
    """CSV as this language's spreadsheets expect it. Excel needs the mark to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if language.typography.decimal == "," else ",")
    writer.writerow([text_cell(language.words[key], language) for key in _COLUMNS])
    writer.writerows(body)
    return text.getvalue().encode("utf-8-sig")
