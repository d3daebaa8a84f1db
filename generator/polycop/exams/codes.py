"""Give each paper a code that no other paper or key has had.

Three letters cover what the student is given and the short answers, on any machine. A digest
covers the rest too, such as points and tolerances. If the letters are already on record with
another digest, the paper gets other letters.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count, filterfalse

from msgspec import Struct, json, structs

from polycop.document.exam import results_of, solutions_of
from polycop.document.nodes import (
    Cell,
    Choice,
    Code,
    Element,
    Explanation,
    Frame,
    InlineCode,
    Math,
    Node,
    NumericAnswer,
    OutputImage,
    OutputPlot,
    Plot,
    Strong,
    TableCell,
    Value,
)
from polycop.document.page import Art
from polycop.document.tree import file_of, is_like, own_text, plain_text, values_in
from polycop.document.visibility import CANDIDATE, visible_to
from polycop.exams import seeds
from polycop.exams.records import Answer, Variant, answer_to, computed_numbers
from polycop.exams.sampling import Draw
from polycop.results import values

#: Jinja that can put other words on the paper without showing a value.
_CONDITION = re.compile(r"\{[{%](?:[^{}]|\{[^{}]*\})*?\b(?:if|include|import)\b")
_DIGITS = re.compile(r"[-−]?\d+")
#: Where words are data or answers.
_VERBATIM: tuple[type[Element], ...] = (Choice, TableCell, Code, InlineCode)


class DrawIdentity(Struct, frozen=True):
    """What identifies one draw of a question. It is taken in the question's source language."""

    answer: Answer
    #: The seed, the computed numbers and the answer: all that version 0.1 put in a code.
    numbers: str
    #: The paper's other data, such as figures. Often empty.
    others: tuple[str, ...]
    #: A digest of every datum and answer, but not of the wording.
    whole: str
    #: A digest of what the student reads, whatever the order of the choices.
    statement: str


def identify(drawn: Draw, block: Node, art: Art, source: str) -> DrawIdentity:
    """`block` has what the question refers to, and `source` is the Jinja that it came from."""
    answer, paper = answer_to(drawn), visible_to(CANDIDATE, block)
    data = sorted(set(computed_numbers(visible_to(CANDIDATE, drawn.block))))
    # The last digits of a value may differ between machines.
    value = "" if answer.value is None else f"{answer.value:.6g}"
    parts = (answer.question, answer.seed, value, *answer.order, *answer.correct, *answer.results)
    solutions = solutions_of(block)
    # With nothing computed in bold, the answer may be anywhere in the solution.
    covered = [paper, *(results_of(block) if answer.results else solutions)]
    others = {datum for part in covered for datum in _computed(part, art)}
    others -= {*data, *answer.results}
    if _CONDITION.search(source):
        others.add(_digest(map(plain_text, (paper, *solutions))))
    number = block.child(NumericAnswer)
    key = (number.value, number.tolerance) if number else ()
    marking = json.encode(structs.replace(answer, value=None)).decode()
    return DrawIdentity(
        answer,
        " ".join(map(str, (*parts, *data))),
        (*sorted(others),),
        _digest([marking, *key, *sorted(others), *_data(block, art)]),
        _digest([plain_text(paper), *_data(paper, art)]),
    )


def variant(
    seed: int, number: int, identities: Sequence[DrawIdentity], known: Sequence[Variant]
) -> Variant:
    """`known` holds the papers that earlier runs made."""
    answers, others = tuple(one.answer for one in identities), [one.others for one in identities]
    whole = _digest([str(seed), str(number), *(one.whole for one in identities)])
    numbers = "\n".join(one.numbers for one in identities)
    former = seeds.variant_code(seed, number, numbers)
    usual = seeds.variant_code(seed, number, numbers + repr(others)) if any(others) else former
    # A record of version 0.1 has no digest, and only its answers can be compared.
    plain = tuple(structs.replace(one, accepted=()) for one in answers)
    taken = {
        one.code
        for one in known
        if one.digest != whole and (one.digest or any(others) or one.answers != plain)
    }
    candidates = chain(
        (one.code for one in known if one.digest == whole),
        [usual],
        (seeds.variant_code(seed, number, f"{whole} {attempt}") for attempt in count()),
    )
    code = next(one for one in candidates if one not in taken)
    return Variant(number, code, answers, whole, "" if code == former else former)


def _computed(part: Node, art: Art) -> Iterator[str]:
    """Data that can change while the question's own files stay the same."""
    for node in part.walk():
        for value in values_in(node):
            yield from (value.neutral or value.text).split()
        if isinstance(node, OutputPlot):
            yield _digest([art.drawing(node).picture.svg])
        elif isinstance(node, Plot):
            given = map(values.decode, (*node.call.results, node.call.options))
            yield _digest([node.call.name, *_leaves(list(given))])
        elif isinstance(node, Cell):
            yield _digest([node.printed])
        elif isinstance(node, Frame):
            yield _digest(cell.text for row in (*node.head, *node.body) for cell in row)
        elif isinstance(node, OutputImage):
            yield hashlib.sha256(node.data).hexdigest()
        elif file := file_of(node):
            yield hashlib.sha256(art.files[file.path]).hexdigest()


def _leaves(value: object) -> Iterator[str]:
    """A figure's data, however they are stored."""
    if isinstance(value, values.Record):
        value = {key: value[key] for key in value}
    elif convert := getattr(value, "to_dict", None) or getattr(value, "tolist", None):
        value = convert()
    if isinstance(value, Mapping):
        value = sorted(value.items(), key=lambda item: str(item[0]))
    if isinstance(value, list | tuple):
        for item in value:
            yield from _leaves(item)
    else:
        yield f"{value:.6g}" if isinstance(value, float) else str(value)


def _data(node: Node, art: Art, verbatim: tuple[type[Element], ...] = _VERBATIM) -> Iterator[str]:
    """In reading order, everything but the words of sentences."""
    if _is_comment(node) or isinstance(node, NumericAnswer):
        return
    if isinstance(node, Cell):
        yield from _data(node.code, art) if node.code else ()
        yield from _computed(node, art)
        return
    if is_like(node, "solution"):
        verbatim = (*verbatim, Strong)
    if isinstance(node, verbatim):
        yield plain_text(node.with_children(filterfalse(_is_comment, node.children)))
    if isinstance(node, Plot):
        yield _digest([art.drawing(node).picture.svg])
    if isinstance(node, Value | Math):
        yield "".join((node.neutral or own_text(node)).split())
    else:
        yield from _DIGITS.findall(own_text(node))
    yield from _computed(node.with_children(()), art)
    for child in node.children:
        yield from _data(child, art, verbatim)


def _is_comment(node: Node) -> bool:
    """Whether it only comments on the answer."""
    return isinstance(node, Explanation) or is_like(node, "hint", "instructor")


def _digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]
