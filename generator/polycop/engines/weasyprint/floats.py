"""Lets text move ahead of a figure that does not fit, as LaTeX does and CSS cannot.

WeasyPrint lays out a block's children one by one, by index. When a `<figure>` is too tall for
what is left of the page, the next sibling trades places with it, and so on until the page is full.
"""

from typing import Any

from polycop.engines.weasyprint.compat import Placed, Placement

#: In pixels. A smaller gap is not worth parting a figure from its place: under three lines.
SMALL_GAP = 55
#: A new section starts ahead of the figure only in a gap of this size.
SECTION_GAP = 160
_HEADINGS = ("h2", "h3", "h4")


def place_child(placement: Placement) -> Placed:
    """Lay out a block's next child or, if that is a figure that does not fit, the text after it."""
    placed = _place(placement)
    if placed.page_is_full and hasattr(placement.box, "written_order"):
        _restore_order(placement.box, placed.resume_at)
    return placed


def _place(placement: Placement) -> Placed:
    box, index, gap, is_first, lay_out = placement
    if is_first or gap <= SMALL_GAP or (ahead := _next_text(box.children, index, gap)) is None:
        return lay_out(False)
    if _fits(placed := lay_out(True), index):
        return placed
    order = box.children
    box.written_order = getattr(box, "written_order", order)
    box.children = (*order[:index], order[ahead], *order[index:ahead], *order[ahead + 1 :])
    if _fits(placed := lay_out(True), index):
        return placed
    box.children = order
    return lay_out(False)


def _restore_order(box: Any, resume_at: dict[int, Any]) -> None:
    """What is left for the next page goes back to the order in which it was written."""
    ((index, inside),) = resume_at.items()
    begun = list(box.children[: index + (inside is not None)])
    done = set(begun)
    left = [child for child in box.written_order if child not in done]
    # The rest of a paragraph comes before the figures, and so does the formula that it introduces.
    text_is_ahead = begun != list(box.written_order[: len(begun)])
    while inside is not None or text_is_ahead:
        text = next((child for child in left if not _is_figure(child)), None)
        if text is None or text.style["break_before"] != "avoid":
            break
        left.remove(text)
        begun.append(text)
    box.children = (*begun, *left)
    del box.written_order


def _is_figure(box: Any) -> bool:
    return bool(box.element_tag == "figure" and box.style["break_inside"] == "avoid")


def _next_text(siblings: Any, index: int, gap: float) -> int | None:
    """The index of the sibling that may move ahead of the figures at `index`."""
    ahead = index
    while ahead < len(siblings) and _is_figure(siblings[ahead]):
        ahead += 1
    if ahead in (index, len(siblings)):
        return None
    text = siblings[ahead]
    if text.style["break_before"] not in ("auto", "avoid") or not text.is_in_normal_flow():
        return None
    if text.element.find(".//figure") is not None:  # Figures keep the order of their numbers.
        return None
    return None if text.element_tag in _HEADINGS and gap < SECTION_GAP else ahead


def _fits(placed: Placed, index: int) -> bool:
    """Whether the child at `index`, or its start, is on this page."""
    if placed.aborted or not placed.children:
        return False
    return getattr(placed.children[-1], "index", None) == index
