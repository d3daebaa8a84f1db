"""Content that overflows the page is an error."""

from typing import Any

from polycop.diagnostics import Mistake, Problem
from polycop.engines.weasyprint.art import ArtImage
from polycop.engines.weasyprint.compat import boxes, page_box
from polycop.engines.weasyprint.wide_tables import SMALLEST_TYPE

#: In pixels, how far into the margin a word may reach.
TOLERANCE = 6


def check(document: Any) -> None:
    """Raise the first overflow of each page. WeasyPrint logs none."""
    problems = []
    for number, page in enumerate(document.pages, start=1):
        root = page_box(page)
        right = root.content_box_x() + root.width + TOLERANCE
        bottom = root.margin_height() - root.margin_bottom + TOLERANCE
        for part in root.children:
            if not isinstance(part, boxes.MarginBox) and (found := _overflow(part, right, bottom)):
                culprit, cause, hint = found
                excerpt = _excerpt(culprit)
                message = f"on page {number} of the PDF, {cause.format(excerpt)}"
                subject = excerpt.removesuffix("…")
                problems.append(Problem(message, hint=hint, kind="overflow", subject=subject))
    if problems:
        raise Mistake(*problems)


def _overflow(box: Any, right: float, bottom: float) -> tuple[Any, str, str] | None:
    """The box that overflows, a message with {} for its words, and a hint."""
    is_table = isinstance(box, boxes.TableBox) and box.element.tag == "table"
    if is_table and box.position_x + box.width > right:
        return (
            box,
            "the table that starts '{}' is too wide, even in small type",
            "split it, shorten its headings, or swap its rows and columns",
        )
    if isinstance(box, boxes.TextBox | boxes.ReplacedBox):
        if box.position_x + box.width > right:
            return box, "'{}' runs off the page", "shorten it, or give it a place to break"
        if box.position_y + box.height > bottom:
            return box, "'{}' runs off the foot of the page", "make it less tall"
        image = getattr(box, "replacement", None)
        is_formula = isinstance(image, ArtImage) and image.is_formula
        if is_formula and image and box.width / image.art.width * 1000 < SMALLEST_TYPE - 0.01:
            return (
                box,
                "the formula '{}' is too wide, even in small type",
                "display it on several rows, with \\begin{aligned} … \\\\ … \\end{aligned}",
            )
        return None
    for child in box.children:
        if found := _overflow(child, right, bottom):
            return found
    return None


def _excerpt(box: Any) -> str:
    if isinstance(box, boxes.TextBox):
        text = box.text
    else:
        text = box.element.get("alt") or " ".join(box.element.itertext())
    text = " ".join(text.split())
    return text if len(text) <= 50 else text[:50] + "…"
