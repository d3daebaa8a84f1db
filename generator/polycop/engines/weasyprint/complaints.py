"""WeasyPrint logs what goes wrong and carries on. Here that stops the build."""

import logging
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from polycop.diagnostics import Mistake, Problem
from polycop.engines.weasyprint.sources import BASE


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.problems: dict[Problem, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        self.problems[_problem(record)] = None


@contextmanager
def complaints() -> Iterator[None]:
    logger = logging.getLogger("weasyprint")
    logger.addHandler(collector := _Collector())
    try:
        yield
    finally:
        logger.removeHandler(collector)
    if collector.problems:
        raise Mistake(*collector.problems)


def described(character: str) -> str:
    name = f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip()
    return f"'{character}' ({name})"


def _hint(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Sm" or unicodedata.name(character, "").startswith("MATHEMATICAL"):
        return "write a maths sign as a formula, between $ signs"
    if category == "Co":
        return "it was pasted from a font such as Symbol or Wingdings: type the sign again"
    if category[0] in "LMNP":
        return "for another script, add an @font-face rule to templates/styles/print.css"
    return "use another sign, or a picture of it"


def _problem(record: logging.LogRecord) -> Problem:
    message = record.getMessage().replace(BASE, "")
    if message.startswith(".notdef glyph") and isinstance(record.args, tuple):
        character = str(record.args[0])
        return Problem(f"the PDF's fonts have no {described(character)}", hint=_hint(character))
    if message.startswith("Failed to load image"):
        return Problem(f"in the PDF: {message}", hint="use a PNG, JPEG or SVG file of the course")
    hint = "see templates/styles/print.css" if message.startswith(("Ignored", "Invalid")) else ""
    return Problem(f"in the PDF: {message}", hint=hint)
