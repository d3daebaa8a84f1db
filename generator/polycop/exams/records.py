"""record.json: the codes and answers of a run, in no language. Every release must read it."""

import re
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path

import msgspec
from msgspec import Struct, structs

from polycop.document.exam import Student, results_of, results_of_part
from polycop.document.nodes import Math, Node, NumericAnswer, Quiz, Value
from polycop.document.problems import cut
from polycop.exams.sampling import Draw, choices_of

RECORD = "record.json"
RECORD_FORMAT = 1


class PartAnswer(Struct, frozen=True, omit_defaults=True):
    points: float
    results: tuple[str, ...] = ()


class Answer(Struct, frozen=True, omit_defaults=True):
    """What a question expects."""

    question: str
    #: exercise, numeric, single or multiple.
    kind: str
    points: float
    seed: int | None = None
    #: Before it is rounded for the key.
    value: float | None = None
    tolerance: float | None = None
    #: The ends of the range that the key prints. Version 0.1 did not write them.
    accepted: tuple[float, ...] = ()
    #: The choices as printed, each by its rank in the source, from 1.
    order: tuple[int, ...] = ()
    #: The boxes to tick, from 1, as printed.
    correct: tuple[int, ...] = ()
    #: The computed numbers that an exercise's solution sets in bold.
    results: tuple[str, ...] = ()
    parts: tuple[PartAnswer, ...] = ()


class Seat(Struct, frozen=True):
    """A student's place in the order in which papers were given out."""

    rank: int
    student: Student

    def variant(self, count: int) -> int:
        return (self.rank - 1) % count + 1


class Variant(Struct, frozen=True, omit_defaults=True):
    """One paper, the same in every language."""

    number: int
    code: str
    answers: tuple[Answer, ...]
    #: Of all its data and answers. Version 0.1 did not write it.
    digest: str = ""
    #: What version 0.1 printed on this paper, if that was another code.
    former_code: str = ""


class ExamRecord(Struct, frozen=True, omit_defaults=True):
    format: int
    exam: str
    seed: int
    variants: tuple[Variant, ...]
    students: tuple[Seat, ...] = ()

    def encoded(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def read_record(path: Path) -> ExamRecord | None:
    """None if there is no such file, or if it is not a record."""
    try:
        return msgspec.json.decode(path.read_text(encoding="utf-8-sig"), type=ExamRecord)
    except (OSError, UnicodeError, msgspec.DecodeError):
        return None


def answer_to(drawn: Draw) -> Answer:
    block, question = drawn.block, drawn.question
    kind = block.type if isinstance(block, Quiz) else "exercise"
    answer = Answer(question.name, kind, question.points, drawn.seed)
    if number := block.child(NumericAnswer):
        return _numeric(answer, number)
    choices = choices_of(block)
    correct = (i for i, rank in enumerate(drawn.order, 1) if choices[rank - 1].is_correct)
    parts = (
        PartAnswer(scale.points, _numbers_in(results_of_part(piece)))
        for scale, piece in zip(question.parts, cut(block).parts, strict=False)
    )
    results = _numbers_in(results_of(block))
    return structs.replace(
        answer, order=drawn.order, correct=(*correct,), results=results, parts=(*parts,)
    )


def _numbers_in(results: Iterable[Node]) -> tuple[str, ...]:
    return (*(number for result in results for number in computed_numbers(result)),)


def _numeric(answer: Answer, number: NumericAnswer) -> Answer:
    printed, tolerance = Decimal(number.value), Decimal(number.tolerance)
    exact = float(number.exact if tolerance else printed)
    # The last digits differ between machines. They are kept only where they count.
    short = float(f"{exact:.12g}")
    return structs.replace(
        answer,
        value=short if abs(short - exact) <= tolerance / 100 else exact,
        tolerance=float(tolerance),
        accepted=(float(printed - tolerance), float(printed + tolerance)),
    )


def computed_numbers(node: Node) -> list[str]:
    """Codes that are already printed depend on this list: it must not change."""
    found: list[str] = []
    for one in node.walk():
        if isinstance(one, Value):
            found += one.neutral.split()
        elif isinstance(one, Math):
            found += re.findall(r"{(-?[\d.]+)}", one.neutral)
    return found
