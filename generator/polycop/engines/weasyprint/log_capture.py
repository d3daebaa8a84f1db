"""WeasyPrint logs what goes wrong and carries on. Here that stops the build."""

import logging
import re
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager

from polycop.diagnostics import Mistake, Problem
from polycop.engines.weasyprint import compat
from polycop.engines.weasyprint.fetcher import BASE
from polycop.engines.weasyprint.fonts import described


class _Collector(logging.Handler):
    def __init__(self, html: str) -> None:
        super().__init__(logging.WARNING)
        self._html = html
        self.problems: dict[Problem, None] = {}

    def emit(self, record: logging.LogRecord) -> None:
        if not self._is_in_a_tag(compat.invalid_declaration(record)):
            self.problems[_problem(record)] = None

    def _is_in_a_tag(self, declaration: str) -> bool:
        """Browsers pass over such a style too, so its author has never seen it fail."""
        styles = re.finditer(r""" style=("[^"]*"|'[^']*')""", self._html) if declaration else ()
        wanted = "".join(declaration.lower().split())
        return any(wanted in "".join(style[1].lower().split()) for style in styles)


@contextmanager
def failing_on_warnings(is_forced: bool = False, html: str = "") -> Iterator[None]:
    """At the end of the block, raise all that WeasyPrint logged in it, each problem once."""
    logger = logging.getLogger("weasyprint")
    logger.addHandler(collector := _Collector(html))
    try:
        yield
    finally:
        logger.removeHandler(collector)
    if problems := [one for one in collector.problems if not is_forced or one.kind == "glyph"]:
        raise Mistake(*problems)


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
    if (character := compat.missing_character(record)) is not None:
        message = f"the PDF's fonts have no {described(character)}"
        return Problem(message, hint=_hint(character), kind="glyph", subject=character)
    if compat.is_about_an_image(record):
        address = str(record.args[0]) if isinstance(record.args, tuple) and record.args else ""
        hint = "use a PNG, JPEG or SVG file of the course"
        return Problem(f"in the PDF: {message}", hint=hint, subject=address.removeprefix(BASE))
    hint = "see templates/styles/print.css" if compat.is_about_css(record) else ""
    return Problem(f"in the PDF: {message}", hint=hint)
