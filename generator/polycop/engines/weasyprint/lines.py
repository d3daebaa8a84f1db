"""Lines of text: where they end, how they are justified, and how they leave room for notes."""

from typing import Any

from weasyprint.layout.block import _linebox_layout
from weasyprint.layout.inline import add_word_spacing, count_expandable_spaces
from weasyprint.text.line_break import split_first_line as _split

#: In em, the most that justification adds to a space.
WIDEST_STRETCH = 0.62


def split_first_line(
    text: str, style: Any, context: Any, width: float | None, *rest: Any, **options: Any
) -> Any:
    """When a text fits but for its final space, WeasyPrint ends the line after its first word."""
    line = _split(text, style, context, width, *rest, **options)
    layout, _, resume, *_ = line
    suspect = resume and width and text.endswith(" ") and " " not in layout.text
    if suspect and _split(text.rstrip(" "), style, context, width, *rest, **options)[2] is None:
        return _split(text, style, context, None, *rest, **options)
    return line


def justify_line(context: Any, line: Any, spare: float) -> None:
    """A long formula can leave a line too short to justify. It is then better left ragged."""
    spaces = count_expandable_spaces(line)
    if spaces and spare / spaces <= WIDEST_STRETCH * line.style["font_size"]:
        add_word_spacing(context, line, spare / spaces, 0)


def linebox_layout(context: Any, box: Any, index: int, lines: Any, *rest: Any) -> Any:
    """To fit a paragraph, WeasyPrint would send the notes of earlier ones to the next page."""
    notes = context.current_page_footnotes
    if not notes or any(inline.footnote for inline in lines.descendants()):
        return _linebox_layout(context, box, index, lines, *rest)
    context.current_page_footnotes = []
    try:
        return _linebox_layout(context, box, index, lines, *rest)
    finally:
        context.current_page_footnotes = notes
