"""Draw a question until its claims hold in its source language. Translations must agree."""

import re
from typing import TypeGuard

from msgspec import Struct, msgpack, structs

from polycop.diagnostics import Mistake, Place, Problem, mistake, suggest
from polycop.document.exam import solutions_of
from polycop.document.nodes import Block, Choice, Image, Math, Node, Plot, Quiz, Value
from polycop.document.problems import cut
from polycop.document.tree import Document, is_like, own_text
from polycop.exams import seeds
from polycop.exams.definition import Question
from polycop.pipeline import documents
from polycop.pipeline.context import OutputContext
from polycop.read.expand.functions import FalseClaim
from polycop.read.sources import lesson_text
from polycop.translations.parity import parity_problems

MAX_TRIES = 100
#: Moodle cannot share a mark equally between more.
MAX_CHOICES = 10


class _Coincidence(Problem, frozen=True):
    """Two choices that read the same."""


class Draw(Struct, frozen=True):
    """One question as one variant asks it."""

    question: Question
    #: What the question sees as `seed`. None for one from a lesson, whose numbers are fixed.
    seed: int | None
    #: Its exercise or quiz, in its source language.
    block: Block | Quiz
    #: The choices as the paper lists them, each by its rank in the source, from 1.
    order: tuple[int, ...]


def draw(context: OutputContext, question: Question, seed: int, variant: int) -> Draw:
    for attempt in range(1, MAX_TRIES + 1):
        own = None if question.id else seeds.question_seed(seed, variant, question.name, attempt)
        try:
            _, block = _read(context, question, own, question.lesson.source)
        except Mistake as error:
            problems = error.problems
            # Other errors may be consequences of a false claim, so draw again in that case too.
            if own is None or not any(isinstance(p, FalseClaim | _Coincidence) for p in problems):
                raise
        else:
            order = seeds.choice_order(seed, variant, question.name, len(choices_of(block)))
            return Draw(question, own, block, order if question.shuffle else (*sorted(order),))
    message = f"'{question.name}' has no sound draw for variant {variant} in {MAX_TRIES} tries"
    hint = "pass seed to run(…), and have the experiment draw numbers that suit the question"
    related = tuple((p.place, f"on the last try, {p.message}") for p in problems if p.place)
    raise Mistake(Problem(message, question.place, hint, related))


def translation(context: OutputContext, drawn: Draw, lang: str) -> tuple[Document, Block | Quiz]:
    """The numbered document that holds the drawn question in one language, and its block."""
    document, block = _read(context, drawn.question, drawn.seed, lang)
    if _marking(block) != _marking(drawn.block):
        related = ((drawn.block.place, "the source"),)
        message = "this question's answer differs from its source's"
        raise Mistake(Problem(message, block.place, "make the two agree", related))
    return document, block


def source_of(context: OutputContext, drawn: Draw) -> str:
    """The question as its author typed it. Of a lesson, only the lines that it comes from."""
    lesson = drawn.question.lesson
    if not drawn.question.id:
        paths = (lesson.version(lesson.source).path, f"{lesson.folder}/shared.jinja")
        return "\n".join(map(context.reader.text, filter(context.reader.exists, paths)))
    lines: dict[str, list[int]] = {}
    for node in drawn.block.walk():
        lines.setdefault(node.place.path, []).append(node.place.line)
    return "\n".join(
        line
        for path, numbers in lines.items()
        for line in lesson_text(context.reader, path).split("\n")[min(numbers) - 1 : max(numbers)]
    )


def _read(
    context: OutputContext, question: Question, seed: int | None, lang: str
) -> tuple[Document, Block | Quiz]:
    lesson = question.lesson
    trial = (
        OutputContext(context.session)
        if seed is None
        else OutputContext(context.session, seed=seed)
    )
    document = documents.numbered(trial, lesson, lang)
    trial.diagnostics.raise_errors()
    if seed is not None and lang != lesson.source:
        trial.diagnostics.extend(parity_problems(trial, lesson, lang))
        trial.diagnostics.raise_errors()
    block = _block(question, document)
    _check_choices(choices_of(block))
    if question.parts:
        _check_parts(question, block)
    return document, block


def _block(question: Question, document: Document) -> Block | Quiz:
    body, path = document.body, document.title.place.path
    if question.id:
        known = {node.id: node for node in body.walk() if _is_question(node)}
        if question.id not in known:
            message = f"{path} has no exercise or quiz '{question.id}'"
            raise mistake(message, question.place, suggest(question.id, known))
        block = known[question.id]
    elif len(body.children) == 1 and _is_question(only := body.children[0]):
        block = only
        if not block.title:
            block = block.with_children([document.title, *block.children])
    else:
        stray = [node for node in body.children if not _is_question(node)] or body.children[1:]
        hint = "put all its text in one ::: exercise or ::: quiz block"
        place = stray[0].place if stray else Place(path)
        raise mistake("a question of the bank must be a single block", place, hint)
    if inner := [node for node in block.walk() if _is_question(node)][1:]:
        raise mistake("a question cannot hold another", inner[0].place, "ask it separately")
    if not isinstance(block, Quiz) and not solutions_of(block):
        raise mistake("the key needs this exercise's solution", block.place, "add ::: solution")
    return structs.replace(block, number="")


def _check_parts(question: Question, block: Block | Quiz) -> None:
    related = ((block.place, "the question"),)
    if isinstance(block, Quiz):
        raise Mistake(Problem("a quiz has no parts", question.place, "give it points", related))
    pieces = cut(block).parts
    if len(pieces) != len(question.parts):
        message = f"the exam gives {len(question.parts)} parts, and the exercise has {len(pieces)}"
        hint = "its parts are the items of its list, typed a), b) or 1., 2."
        raise Mistake(Problem(message, question.place, hint, related))
    if unsolved := [piece for piece in pieces if not piece.solutions]:
        hint = "give the solution a list of as many items, or put a ::: solution after each part"
        place = next((node.place for node in unsolved[0].statement), block.place)
        raise mistake("the key needs this part's solution", place, hint)


def _check_choices(choices: list[Choice]) -> None:
    if len(choices) > MAX_CHOICES:
        message = f"an exam's question has at most {MAX_CHOICES} choices"
        raise mistake(message, choices[MAX_CHOICES].place, "split it")
    seen: dict[str, Choice] = {}
    for choice in choices:
        if (first := seen.setdefault(_reading(choice), choice)) is not choice:
            message = f"this choice reads the same as the one on line {first.place.line}"
            raise Mistake(_Coincidence(message, choice.place, "change one, or round less"))


def _reading(choice: Choice) -> str:
    """What a student sees of a choice, where 0.50 is 0.5 whether it is text or a formula."""
    parts = []
    for node in choice.with_children(choice.statement).walk():
        if isinstance(node, Plot):
            parts.append(msgpack.encode(node.call).hex())
        elif isinstance(node, Image):
            parts.append(node.href)
        else:
            parts.append((isinstance(node, Value | Math) and node.neutral) or own_text(node))
    # Braces around a number alone only come from its being computed.
    text = re.sub(r"(?<![\w^}])\{(-?[\d.]+)\}", r"\1", "".join(parts)).replace("−", "-")
    text = re.sub(r"\d\.\d+", lambda found: found[0].rstrip("0").rstrip("."), text)
    return " ".join(text.split())


def _marking(block: Node) -> object:
    if not isinstance(block, Quiz):
        return None
    number = block.answer and (block.answer.value, block.answer.tolerance)
    return block.type, number, [choice.is_correct for choice in block.choices]


def _is_question(node: Node) -> TypeGuard[Block | Quiz]:
    return is_like(node, "exercise", "quiz")


def choices_of(block: Node) -> list[Choice]:
    """An exercise has none."""
    return block.choices if isinstance(block, Quiz) else []
