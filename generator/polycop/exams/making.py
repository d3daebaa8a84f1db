"""From an exam's file to each language's papers, keys, table of answers and Moodle questions."""

import gc
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import pairwise, product

from msgspec import Struct, structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Mistake, Place
from polycop.document.exam import Paper, PaperQuestion
from polycop.document.nodes import Body, Paragraph, Quiz, Title
from polycop.document.page import Files, Page
from polycop.document.tree import Document
from polycop.exams import marking, records, sampling, variety
from polycop.exams.codes import Fingerprint, fingerprint, variant
from polycop.exams.definition import Exam, Question, load_exam
from polycop.exams.detaching import detached, renumbered
from polycop.exams.rounding import rounding_problems
from polycop.pipeline import documents, handouts, pages
from polycop.pipeline.artwork import make_art
from polycop.pipeline.session import Session
from polycop.pipeline.work import Work, for_each
from polycop.workers.jobs import Task
from polycop.write import moodle
from polycop.write.exam import printable

#: A session remembers every tree and formula, so each makes only this many variants.
BATCH = 25
#: Room to answer an exercise, unless the exam says otherwise.
EXERCISE_LINES = 8
BIND = Task("polycop.exams.binding:bind", bytes)


class _Drawn(Struct, frozen=True):
    """One question of one variant, found sound."""

    draw: sampling.Draw
    fingerprint: Fingerprint
    should_vary: bool


class _Made(Struct, frozen=True):
    """One variant in one language."""

    variant: records.Variant
    fingerprints: list[Fingerprint]
    should_vary: list[bool]
    title: str
    #: "papers" and "keys".
    pdfs: dict[str, bytes]
    rows: list[list[str]]
    questions: list[moodle.MoodleQuestion]


def make(
    new_session: Callable[[], Session],
    path: str,
    codes: list[str],
    seed: int,
    count: int,
    known: Sequence[records.Variant] = (),
) -> tuple[records.Record, dict[str, Files]]:
    """The run's record, and the files of each language. `known` lists earlier runs' papers."""
    session = new_session()
    exam = load_exam(Reader(session.facts), session.course, path, codes)
    made: dict[str, list[_Made]] = {code: [] for code in codes}
    # The first variant goes alone, so that a mistake shows at once, and once.
    starts = [1, *range(2, count + 1, BATCH), count + 1]
    for start, stop in pairwise(starts):
        if start > 2:
            session = new_session()
            # The old one is a cycle, which the collector would be slow to find by itself.
            gc.collect()
        items = list(product(range(start, stop), codes))
        batch = for_each(
            session, items, lambda work, item: _variant(work, exam, seed, *item, known)
        )
        for (_, code), one in zip(items, batch, strict=True):
            made[code].append(one)
    papers = made[codes[0]]
    prints = [one.fingerprints for one in papers]
    session.report_warnings(list(variety.repetitions(exam, prints, papers[0].should_vary)))
    variants = tuple(one.variant for one in papers)
    record = records.Record(records.RECORD_FORMAT, exam.name, seed, variants)
    gathered = for_each(session, codes, lambda work, code: _gather(work, made[code], code))
    session.cache.trim()
    kept = {records.RECORD: record.encoded()}
    return record, {code: files | kept for code, files in zip(codes, gathered, strict=True)}


def dry_run(session: Session, path: str, printed: bool) -> None:
    """Make the first variant in every language, only to raise its problems."""
    codes = list(session.course.languages)
    exam = load_exam(Reader(session.facts), session.course, path, codes)
    for_each(session, codes, lambda work, code: _variant(work, exam, 1, 1, code, (), printed))


def _variant(
    work: Work,
    exam: Exam,
    seed: int,
    number: int,
    code: str,
    known: Sequence[records.Variant],
    printed: bool = True,
) -> _Made:
    draws, questions = [], []
    counts: Counter[tuple[str, str]] = Counter()
    for question in exam.questions:
        try:
            draw = partial(_draw, question=question, seed=seed, number=number)
            draws.append(drawn := work.shared(("draw", exam.path, question.name, number), draw))
            questions.append(_paper_question(work, drawn.draw, code, counts))
        except Mistake as error:
            role = ((question.place, f"asked here, in variant {number}"),)
            work.problems += [
                one
                if one.place == question.place
                else structs.replace(one, related=one.related + role)
                for one in error.problems
            ]
    heading = work.shared(("exam", exam.path, code), lambda work: _heading(work, exam, code))
    work.stop_if_faulty()
    prints = [one.fingerprint for one in draws]
    recorded = variant(seed, number, prints, [one for one in known if one.number == number])
    name = recorded.code
    paper = Paper(heading, exam.duration, name, (*questions,))
    pdfs = {}
    for folder in ("papers", "keys") if printed else ():
        request = printable(paper, pages.theme(work), is_key=folder == "keys")
        label, shown = f"{code}/{folder}/{name}", [one.page for one in questions]
        pdfs[folder] = handouts.print_pdf(work, request, label, Place(exam.path), shown)
    return _Made(
        recorded,
        prints,
        [one.should_vary for one in draws],
        heading.art.text(heading.document.title),
        pdfs,
        marking.rows(paper),
        [moodle.exported(one, name) for one in questions],
    )


def _draw(work: Work, question: Question, seed: int, number: int) -> _Drawn:
    """Judge the question in its source language, so that --lang changes no code."""
    drawn, code = sampling.draw(work, question, seed, number), question.lesson.source
    document = detached(work, question.lesson, *sampling.translation(work, drawn, code))
    block, source = document.body, sampling.source_of(work, drawn)
    own = drawn.block if question.id else None
    work.problems += rounding_problems(block, own, computes_ticks="tick(" in source)
    art = make_art(work, [block], work.course.languages[code], document.macros, False)
    work.stop_if_faulty()
    return _Drawn(drawn, fingerprint(drawn, block, art, source), variety.is_drawn(question, source))


def _paper_question(
    work: Work, drawn: sampling.Draw, code: str, counts: Counter[tuple[str, str]]
) -> PaperQuestion:
    question, own = drawn.question, Work(work.session)
    try:
        document = detached(own, question.lesson, *sampling.translation(own, drawn, code))
        document = renumbered(document, question.lesson, counts)
        page = pages.prepare(own, document, code, "instructor")
    except Mistake as error:
        raise Mistake(*own.problems, *error.problems) from None
    usual = 0 if isinstance(drawn.block, Quiz) else EXERCISE_LINES
    lines = usual if question.lines is None else question.lines
    return PaperQuestion(question.name, page, question.points, lines, drawn.order, question.shuffle)


def _heading(work: Work, exam: Exam, code: str) -> Page:
    language, place = work.course.languages[code], Place(exam.path)
    paragraphs = (
        Paragraph(place, documents.line(work, text.strip(), place, language).children)
        for text in re.split(r"\n\s*\n", exam.instructions[code])
        if text.strip()
    )
    title = documents.line(work, exam.title[code], place, language)
    document = Document(code, title, Title(place), Body(place, (*paragraphs,)))
    document = documents.link_apart(work, document, "instructor", posixpath.dirname(exam.path))
    return pages.prepare(work, document, code, "instructor")


def _gather(work: Work, made: list[_Made], code: str) -> Files:
    title, language = made[0].title, work.course.languages[code]
    papers = {one.variant.code: one.pdfs["papers"] for one in made}
    bundle = work.start(BIND, {"title": title, "papers": papers}, f"PDF {code}/papers.pdf")
    files = {
        f"{folder}/{one.variant.code}.pdf": pdf for one in made for folder, pdf in one.pdfs.items()
    }
    return files | {
        "answers.csv": marking.table((row for one in made for row in one.rows), language),
        "moodle.xml": moodle.quiz(f"{title} ({code})", [one.questions for one in made]),
        "papers.pdf": bundle(),
    }
