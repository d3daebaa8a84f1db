"""From an exam's file to each language's papers, keys, table of answers and Moodle questions."""

import gc
import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import pairwise, product

from msgspec import Struct, structs

from polycop.cache.reader import Reader
from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.document.exam import Paper, PaperPart, PaperQuestion, Student
from polycop.document.nodes import Body, Node, Paragraph, Quiz, Text, Title
from polycop.document.page import Files, Page
from polycop.document.problems import cut
from polycop.document.tree import Document
from polycop.exams import marking, records, sampling, variety
from polycop.exams.codes import DrawIdentity, identify, variant
from polycop.exams.definition import Exam, Question, load_exam
from polycop.exams.detaching import detached, renumbered
from polycop.exams.marking_sheet import SHEET, marking_sheet
from polycop.exams.rounding import rounding_problems
from polycop.exams.seating import Seating, file_name
from polycop.pipeline import documents, handouts, pages
from polycop.pipeline.artwork import make_art
from polycop.pipeline.context import OutputContext, make_in_parallel
from polycop.pipeline.session import Session
from polycop.workers.jobs import Task
from polycop.write import moodle
from polycop.write.exam import printable

#: A session remembers every tree and formula, so each makes only this many variants.
BATCH = 25
#: Room to answer an exercise, unless the exam says otherwise.
EXERCISE_LINES = 8
_MENTION = re.compile(r"(?i)\b(?:part|partie|item|question|(?:под)?точка)\s(\d)\b(?![.,]\d)")
_NOBODY = Seating()
BIND = Task("polycop.exams.binding:bind", bytes)


class _Drawn(Struct, frozen=True):
    """One question of one variant, whose claims hold."""

    draw: sampling.Draw
    identity: DrawIdentity
    should_vary: bool


class _Made(Struct, frozen=True):
    """One variant in one language."""

    variant: records.Variant
    identities: list[DrawIdentity]
    should_vary: list[bool]
    title: str
    key: bytes
    #: Each copy of the paper, with its student if it has one.
    copies: list[tuple[records.Seat | None, bytes]]
    scale: list[tuple[str, float]]
    rows: list[list[str]]
    questions: list[moodle.MoodleQuestion]


def make(
    new_session: Callable[[], Session],
    path: str,
    langs: list[str],
    seed: int,
    count: int,
    known: Sequence[records.Variant] = (),
    seating: Seating = _NOBODY,
) -> tuple[records.ExamRecord, dict[str, Files]]:
    """The run's record, and the files of each language. `known` lists earlier runs' papers."""
    session = new_session()
    exam = load_exam(Reader(session.fingerprints), session.course, path, langs)

    def make_one(context: OutputContext, item: tuple[int, str]) -> _Made:
        return _variant(context, exam, seed, *item, known, seats=seating.copies(item[0], count))

    made: dict[str, list[_Made]] = {lang: [] for lang in langs}
    # The first variant is made alone, so that a mistake is found before the others start.
    starts = [1, *range(2, count + 1, BATCH), count + 1]
    for start, stop in pairwise(starts):
        if start > 2:
            session = new_session()
            # The old session holds reference cycles: free its memory now.
            gc.collect()
        items = list(product(range(start, stop), langs))
        batch = make_in_parallel(session, items, make_one)
        for (_, lang), one in zip(items, batch, strict=True):
            made[lang].append(one)
    papers = made[langs[0]]
    identities = [one.identities for one in papers]
    session.diagnostics.extend(variety.repetitions(exam, identities, papers[0].should_vary))
    variants = tuple(one.variant for one in papers)
    record = records.ExamRecord(records.RECORD_FORMAT, exam.name, seed, variants, seating.seats)
    gathered = make_in_parallel(
        session, langs, lambda context, lang: _gather(context, made[lang], lang, seating)
    )
    session.cache.trim()
    kept = {records.RECORD: record.encoded()}
    return record, {lang: files | kept for lang, files in zip(langs, gathered, strict=True)}


def dry_run(session: Session, path: str, printed: bool) -> None:
    """Make the first variant in each language that it is meant for, to raise its problems."""
    reader, course = Reader(session.fingerprints), session.course
    lessons = [one.lesson for one in load_exam(reader, course, path, []).questions]
    meant = [lang for lang in course.languages if all(one.is_meant_for(lang) for one in lessons)]
    langs = meant or list(course.languages)
    exam = load_exam(reader, course, path, langs)
    make_in_parallel(
        session,
        langs,
        lambda context, lang: _variant(context, exam, 1, 1, lang, (), printed),
    )


def _variant(
    context: OutputContext,
    exam: Exam,
    seed: int,
    number: int,
    lang: str,
    known: Sequence[records.Variant],
    printed: bool = True,
    seats: Sequence[records.Seat | None] = (None,),
) -> _Made:
    draws, questions = [], []
    counts: Counter[tuple[str, str]] = Counter()
    for question in exam.questions:
        try:
            draw = partial(_draw, question=question, seed=seed, number=number)
            draws.append(drawn := context.shared(("draw", exam.path, question.name, number), draw))
            questions.append(_paper_question(context, drawn.draw, lang, counts))
        except Mistake as error:
            role = ((question.place, f"asked here, in variant {number}"),)
            context.diagnostics.extend(
                [
                    one
                    if one.place == question.place or one.is_environmental
                    else structs.replace(one, related=one.related + role)
                    for one in error.problems
                ]
            )
    heading = context.shared(
        ("exam", exam.path, lang), lambda context: _heading(context, exam, lang)
    )
    context.diagnostics.raise_errors()
    identities = [one.identity for one in draws]
    recorded = variant(seed, number, identities, [one for one in known if one.number == number])
    name = recorded.code
    paper = Paper(heading, exam.duration, name, (*questions,))

    def pdf(folder: str, student: Student | None = None) -> bytes:
        if not printed:
            return b""
        copy = structs.replace(paper, student=student)
        request = printable(copy, pages.theme(context), is_key=folder == "keys")
        label, shown = f"{lang}/{folder}/{name}", [one.page for one in questions]
        with _blaming(student):
            return handouts.print_pdf(
                context, request, label, Place(exam.path), shown, needs_every_glyph=True
            )

    copies = [(seat, pdf("papers", seat.student if seat else None)) for seat in seats]
    return _Made(
        recorded,
        identities,
        [one.should_vary for one in draws],
        heading.art.text(heading.document.title),
        pdf("keys"),
        copies,
        paper.scale,
        marking.rows(paper),
        [moodle.exported(one, name) for one in questions],
    )


@contextmanager
def _blaming(student: Student | None) -> Iterator[None]:
    """Say whose name it is that the fonts cannot print."""
    try:
        yield
    except Mistake as error:
        for one in error.problems:
            if student and one.subject and one.subject in student.name:
                hint = "write it in Latin, Cyrillic or Greek letters, in the list"
                raise mistake(f"the name {student.name} cannot be printed", hint=hint) from None
        raise


def _draw(context: OutputContext, question: Question, seed: int, number: int) -> _Drawn:
    """Judge the question in its source language, so that --lang changes no code."""
    drawn, lang = sampling.draw(context, question, seed, number), question.lesson.source
    document = detached(context, question.lesson, *sampling.translation(context, drawn, lang))
    block, source = document.body, sampling.source_of(context, drawn)
    own = drawn.block if question.id else None
    context.diagnostics.extend(rounding_problems(block, own, computes_ticks="tick(" in source))
    art = make_art(context, [block], context.course.languages[lang], document.macros, False)
    context.diagnostics.raise_errors()
    return _Drawn(drawn, identify(drawn, block, art, source), variety.is_drawn(question, source))


def _paper_question(
    context: OutputContext, drawn: sampling.Draw, lang: str, counts: Counter[tuple[str, str]]
) -> PaperQuestion:
    question, own = drawn.question, OutputContext(context.session)
    with own.diagnostics.raising():
        document = detached(own, question.lesson, *sampling.translation(own, drawn, lang))
        document = renumbered(document, question.lesson, counts)
        page = pages.prepare(own, document, lang, "instructor")
    usual = 0 if isinstance(drawn.block, Quiz) else EXERCISE_LINES
    lines = usual if question.lines is None else question.lines
    asked = PaperQuestion(
        question.name, page, question.points, lines, drawn.order, question.shuffle
    )
    if not question.parts:
        return asked
    pieces, alphabet = cut(asked.block), page.language.words["choice_letters"]
    if not pieces.parts[0].owner.marker:
        context.diagnostics.extend(_numbered_mentions(asked.block, len(pieces.parts)))
    parts = (
        PaperPart(piece.letter(alphabet), scale.points, scale.lines, piece)
        for scale, piece in zip(question.parts, pieces.parts, strict=True)
    )
    return structs.replace(asked, lines=0, parts=(*parts,), rest=(*pieces.rest,))


def _numbered_mentions(block: Node, count: int) -> Iterator[Problem]:
    for text in block.find(Text):
        if (found := _MENTION.search(text.text)) and 0 < int(found[1]) <= count:
            message = f"this says '{found[0]}', and the paper gives the parts letters"
            yield Problem(message, text.place, "type the list a), b), and use those", (), "warning")


def _heading(context: OutputContext, exam: Exam, lang: str) -> Page:
    language, place = context.course.languages[lang], Place(exam.path)
    paragraphs = (
        Paragraph(place, documents.line(context, text.strip(), place, language).children)
        for text in re.split(r"\n\s*\n", exam.instructions[lang])
        if text.strip()
    )
    title = documents.line(context, exam.title[lang], place, language)
    document = Document(lang, title, Title(place), Body(place, (*paragraphs,)))
    document = documents.link_apart(context, document, "instructor", posixpath.dirname(exam.path))
    return pages.prepare(context, document, lang, "instructor")


def _gather(context: OutputContext, made: list[_Made], lang: str, seating: Seating) -> Files:
    title, language = made[0].title, context.course.languages[lang]
    order = {seat: at for at, seat in enumerate(seating.present)}
    copies = [(seat, one, pdf) for one in made for seat, pdf in one.copies]
    copies.sort(key=lambda copy: order[copy[0]] if copy[0] else len(order))
    papers = {
        file_name(seat, one.variant.code, len(one.copies) > 1): pdf for seat, one, pdf in copies
    }
    bundle = context.start(BIND, {"title": title, "papers": papers}, f"PDF {lang}/papers.pdf")
    files = {f"papers/{name}.pdf": pdf for name, pdf in papers.items()}
    files |= {f"keys/{one.variant.code}.pdf": one.key for one in made}
    if seating.present:
        rows = [
            (seat.student if seat else Student(""), one.variant.code) for seat, one, _ in copies
        ]
        files[SHEET] = marking_sheet(rows, made[0].scale, language)
    return files | {
        "answers.csv": marking.table((row for one in made for row in one.rows), language),
        "moodle.xml": moodle.quiz(f"{title} ({lang})", [one.questions for one in made]),
        "papers.pdf": bundle(),
    }
