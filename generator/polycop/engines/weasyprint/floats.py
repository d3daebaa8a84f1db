"""Lets text move ahead of a figure that does not fit, as LaTeX does and CSS cannot.

WeasyPrint lays out a block's children one by one, by index. When a `<figure>` is too tall for
what is left of the page, the next sibling trades places with it, and so on until the page is full.
"""

from typing import Any

from weasyprint.layout.block import _in_flow_layout

#: In pixels. A smaller gap is not worth parting a figure from its place: under three lines.
SMALL_GAP = 55
#: A new section starts ahead of the figure only in a gap of this size.
SECTION_GAP = 160
_HEADINGS = ("h2", "h3", "h4")


def in_flow_layout(context: Any, box: Any, index: int, child: Any, *arguments: Any) -> Any:
    """Stands in for WeasyPrint's function, which places `child` if it fits."""
    result = _place(context, box, index, child.position_x, *arguments)
    _, page_is_full, resume_at, *_ = result
    if page_is_full and hasattr(box, "written_order"):
        _settle(box, resume_at)
    return result


def _place(context: Any, box: Any, index: int, x: float, placed: list[Any], *others: Any) -> Any:
    margins, bottom_space, y = others[3:6]

    def attempt(placed: list[Any], margins: list[float]) -> Any:
        # The caller's child is from the order that was in force when the page began.
        child = box.children[index]
        child.position_x, child.position_y = x, y
        return _in_flow_layout(
            context, box, index, child, placed, *others[:3], margins, *others[4:]
        )

    gap = context.page_bottom - bottom_space - y
    ahead = _next_text(box.children, index, gap) if placed and gap > SMALL_GAP else None
    if ahead is None:
        return attempt(placed, margins)
    if _took(result := attempt(list(placed), list(margins)), index):
        return result
    order = box.children
    box.written_order = getattr(box, "written_order", order)
    box.children = (*order[:index], order[ahead], *order[index:ahead], *order[ahead + 1 :])
    if _took(result := attempt(list(placed), list(margins)), index):
        return result
    box.children = order
    return attempt(placed, margins)


def _settle(box: Any, resume_at: dict[int, Any]) -> None:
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
    """Where the sibling is that may pass the figures waiting at `index`."""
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


def _took(result: Any, index: int) -> bool:
    aborted, *_, placed, _ = result
    return not aborted and bool(placed) and getattr(placed[-1], "index", None) == index
