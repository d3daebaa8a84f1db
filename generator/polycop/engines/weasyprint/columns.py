"""Columns that are too narrow for their formulas go one under the other, as on a phone."""

from typing import Any
from xml.etree.ElementTree import Element

from polycop.engines.weasyprint.art import is_formula
from polycop.engines.weasyprint.compat import page_box

#: The least share of its size to which a formula shrinks to stay in its column.
SMALLEST_SCALE = 0.7


def stack_tight_rows(document: Any, root: Element) -> bool:
    """True if a row has changed, so that the layout must be redone."""
    rows = root.findall(".//div[@class='row']")
    # A slide has no room for more height.
    if not rows or root.find(".//section[@class='slide cover']") is not None:
        return False
    shrunk = {
        box.element
        for page in document.pages
        for box in page_box(page).descendants()
        if is_formula(box)
        and box.width < SMALLEST_SCALE * box.replacement.art.width * box.style["font_size"] / 1000
    }
    tight = [row for row in rows if not shrunk.isdisjoint(row.iter("img"))]
    for row in tight:
        for element in (row, row[0], *row[0]):
            element.attrib.pop("class", None)
            element.attrib.pop("style", None)
    return bool(tight)
