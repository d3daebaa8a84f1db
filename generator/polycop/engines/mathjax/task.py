"""The worker's task: one formula, typeset for every format."""

import unicodedata

from msgspec import structs

from polycop.document.art import Formula, FormulaRequest
from polycop.engines.mathjax import faults
from polycop.engines.mathjax.drawing import Drawing, em
from polycop.engines.mathjax.engine import Fault, engine
from polycop.engines.mathjax.linear import linear
from polycop.engines.mathjax.tree import mathml


def warm_up() -> None:
    engine()


def typeset(request: FormulaRequest) -> Formula:
    request = structs.replace(request, tex=unicodedata.normalize("NFC", request.tex))
    faults.check(request)
    layout = engine().lay_out(request)
    if isinstance(layout, Fault):
        raise faults.explain(layout, request, engine().known)
    drawing = Drawing(layout.marks, layout.width, layout.height, layout.depth)
    return Formula(
        width=em(drawing.width),
        height=em(drawing.height),
        depth=em(drawing.depth),
        svg=drawing.svg(),
        glyphs={name: glyph.svg for name, glyph in drawing.glyphs.items()},
        mathml=mathml(layout.tree, request.display),
        text=linear(layout.tree),
        pdf=drawing.pdf(),
    )
