"""The worker's task: one formula, typeset for every format."""

import unicodedata

from msgspec import structs

from polycop.document.art import Formula, FormulaRequest
from polycop.engines.mathjax import errors
from polycop.engines.mathjax.drawing import FormulaDrawing, em
from polycop.engines.mathjax.engine import TexError, engine
from polycop.engines.mathjax.plain_text import plain_text
from polycop.engines.mathjax.tree import mathml


def warm_up() -> None:
    engine()


def typeset(request: FormulaRequest) -> Formula:
    request = structs.replace(request, tex=unicodedata.normalize("NFC", request.tex))
    errors.check(request)
    layout = engine().lay_out(request)
    if isinstance(layout, TexError):
        raise errors.explain(layout, request, engine().known)
    drawing = FormulaDrawing(layout.marks, layout.width, layout.height, layout.depth)
    return Formula(
        width=em(drawing.width),
        height=em(drawing.height),
        depth=em(drawing.depth),
        svg=drawing.svg(),
        glyphs={name: glyph.svg for name, glyph in drawing.glyphs.items()},
        mathml=mathml(layout.tree, request.display),
        text=plain_text(layout.tree),
        pdf=drawing.pdf(),
        baselines=tuple(
            round(1 - (drawing.depth + y) / drawing.height, 4) for y in layout.baselines
        ),
    )
