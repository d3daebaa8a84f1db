"""The answers apart from the papers: a table for marking, and a record to keep."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from polycop.exams.sampling import Draw
from polycop.model.language import Language
from polycop.model.tree import Node, choices_of
from polycop.stages.render.exam import Paper, for_students, results_of, subject_of, verdict
from polycop.support.facts import digest
from polycop.support.writing import write_atomically

RECORD = "record.json"
RECORD_FORMAT = 1
_COLUMNS = ("exam_variant", "quiz", "exam_subject", "exam_scale", "answer", "exam_tolerance")


class Answer(Struct, frozen=True, omit_defaults=True):
    """What a question expects, in no language."""

    question: str
    #: exercise, numeric, single or multiple.
    kind: str
    points: float
    seed: int | None = None
    value: float | None = None
    tolerance: float | None = None
    #: The choices as printed, each by its rank in the source, from 1.
    order: tuple[int, ...] = ()
    #: The boxes to tick, from 1, as printed.
    correct: tuple[int, ...] = ()
    #: The computed numbers that an exercise's solution sets in bold.
    results: tuple[str, ...] = ()


class Variant(Struct, frozen=True):
    number: int
    code: str
    answers: tuple[Answer, ...]


class Record(Struct, frozen=True):
    format: int
    exam: str
    seed: int
    variants: tuple[Variant, ...]

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def answer_to(drawn: Draw) -> Answer:
    block, question = drawn.block, drawn.question
    answer = Answer(question.name, block.attrs.get("type", "exercise"), question.points, drawn.seed)
    if number := block.child("answer"):
        value, tolerance = (float(number.attrs[key]) for key in ("exact", "tolerance"))
        value = float(f"{value:.12g}")
        return structs.replace(answer, value=value, tolerance=tolerance)
    choices = choices_of(block)
    correct = (i for i, rank in enumerate(drawn.order, 1) if "correct" in choices[rank - 1].attrs)
    results = (number for result in results_of(block) for number in _computed(result))
    return structs.replace(answer, order=drawn.order, correct=(*correct,), results=(*results,))


def contents(draws: Iterable[Draw]) -> str:
    """What tells a paper from any other: its data and answers, whatever its wording."""
    lines = []
    for drawn in draws:
        answer, data = answer_to(drawn), sorted(set(_computed(for_students(drawn.block))))
        # The last digits of a value may differ between machines.
        value = "" if answer.value is None else f"{answer.value:.6g}"
        parts = (answer.question, answer.seed, value, *answer.order, *answer.correct)
        lines.append(" ".join(map(str, (*parts, *answer.results, *data))))
    return "\n".join(lines)


def _computed(node: Node) -> Iterator[str]:
    for one in node.walk():
        neutral = one.attrs.get("neutral", "")
        yield from neutral.split() if one.kind == "value" else re.findall(r"{(-?[\d.]+)}", neutral)


def rows(paper: Paper) -> list[list[str]]:
    decimal = paper.heading.language.typography.decimal

    def number(value: str | float) -> str:
        return f"{Decimal(str(value)).normalize():f}".replace(".", decimal)

    table = []
    for rank, asked in enumerate(paper.questions, 1):
        expected = [_text(verdict(asked)), ""]
        if answer := asked.page.document.body.child("answer"):
            value = f"{float(answer.attrs['value']):.10g}"
            expected = [number(value), number(answer.attrs["tolerance"])]
        subject = _text(subject_of(asked))
        table.append([paper.code, str(rank), subject, number(asked.points), *expected])
    return table


def _text(cell: str) -> str:
    """Text that a spreadsheet cannot take for a formula."""
    return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def table(body: Iterable[list[str]], language: Language) -> bytes:
    """CSV as this language's spreadsheets expect it. Excel needs the mark to read UTF-8."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=";" if language.typography.decimal == "," else ",")
    writer.writerow([_text(language.words[key]) for key in _COLUMNS])
    writer.writerows(body)
    return text.getvalue().encode("utf-8-sig")


def keep_earlier(folder: Path, record: Record) -> Path | None:
    """Set aside the record of papers that this run does not make: students may have sat them."""
    try:
        data = (folder / RECORD).read_bytes()
        earlier = msgspec.json.decode(data, type=Record)
    except (OSError, msgspec.DecodeError):
        return None
    if {one.code for one in earlier.variants} <= {one.code for one in record.variants}:
        return None
    path = folder / "earlier" / f"seed-{earlier.seed}-{digest(data)[:8]}.json"
    write_atomically(path, data)
    return path
