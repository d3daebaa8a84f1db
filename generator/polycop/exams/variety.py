"""Report papers that should differ and do not."""

import re
from collections.abc import Iterator, Sequence

from polycop.diagnostics import Place, Problem
from polycop.exams.codes import DrawIdentity
from polycop.exams.definition import Exam, Question

#: A question with this many versions is varied enough for any room.
ENOUGH = 10


def is_drawn(question: Question, source: str) -> bool:
    """Whether its author meant it to vary. Forgetting to pass the seed is the usual slip."""
    return not question.id and bool(re.search(r"\{[{%][^}]*?\b(?:seed\b|run\()", source))


def repetitions(
    exam: Exam, papers: Sequence[Sequence[DrawIdentity]], drawn: Sequence[bool]
) -> Iterator[Problem]:
    """`drawn` tells, for each question, whether it should vary."""
    count = len(papers)
    for question, varies, identities in zip(
        exam.questions, drawn, zip(*papers, strict=True), strict=True
    ):
        versions = len({one.statement for one in identities})
        if not varies or versions >= ENOUGH or versions * 2 > count:
            continue
        if versions == 1:
            message = f"'{question.name}' reads the same on all {count} papers"
            hint = "pass seed=seed to run(…), draw with RandomState(seed), and show what is drawn"
        else:
            message = f"'{question.name}' has only {versions} versions on {count} papers"
            hint = "draw its numbers from a wider range"
        yield Problem(message, question.place, hint, severity="warning")
    distinct = len({tuple((one.statement, one.answer.order) for one in paper) for paper in papers})
    if distinct < count:
        found = "are all the same" if distinct == 1 else f"come in only {distinct} versions"
        hint = "ask more questions that draw their numbers from the seed"
        yield Problem(f"the {count} papers {found}", Place(exam.path), hint, severity="warning")
