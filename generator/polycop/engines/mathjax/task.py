"""The worker's task: one formula, typeset for every format."""

import unicodedata

from msgspec import structs

from polycop.document.art import Formula, FormulaRequest
from polycop.engines.mathjax import errors
from polycop.engines.mathjax.drawing import FormulaDrawing, em
from polycop.engines.mathjax.engine import Layout, TexError, engine
from polycop.engines.mathjax.plain_text import plain_text
from polycop.engines.mathjax.tree import mathml

#: In em of the maths font. A phone shrinks a display of `PHONE_WIDEST` by a seventh, and shows
#: lines of `PHONE_LINE` whole. Past `PHONE_SCROLLED` it scrolls.
PHONE_LINE, PHONE_WIDEST, PHONE_SCROLLED = 17.5, 20.5, 27


def warm_up() -> None:
    engine()


def typeset(request: FormulaRequest) -> Formula:
    request = structs.replace(request, tex=unicodedata.normalize("NFC", request.tex))
    errors.check(request)
    layout = engine().lay_out(request)
    if isinstance(layout, TexError):
        raise errors.explain(layout, request, engine().known)
    formula = structs.replace(
        _drawn(layout), mathml=mathml(layout.tree, request.display), text=plain_text(layout.tree)
    )
    if request.display and layout.width > PHONE_WIDEST:
        broken = engine().lay_out(request, PHONE_LINE)
        if isinstance(broken, Layout) and _is_better(broken, layout):
            return structs.replace(formula, narrow=_drawn(broken))
    return formula


def _is_better(broken: Layout, whole: Layout) -> bool:
    """It is narrower, needs no scrolling, and has lost nothing."""
    return (
        broken.width < min(0.95 * whole.width, PHONE_SCROLLED)
        and len(broken.marks) >= len(whole.marks)
        and len(broken.baselines) == len(whole.baselines)
    )


def _drawn(layout: Layout) -> Formula:
    drawing = FormulaDrawing(layout.marks, layout.width, layout.height, layout.depth)
    return Formula(
        width=em(drawing.width),
        height=em(drawing.height),
        depth=em(drawing.depth),
        svg=drawing.svg(),
        glyphs={name: glyph.svg for name, glyph in drawing.glyphs.items()},
        mathml="",
        text="",
        pdf=drawing.pdf(),
        baselines=tuple(
            round(1 - (drawing.depth + y) / drawing.height, 4) for y in layout.baselines
        ),
    )
