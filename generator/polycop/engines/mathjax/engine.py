"""One MathJax per process, and the values that bridge.js sends back."""

from functools import cache
from pathlib import Path

import quickjs
from msgspec import Struct, json

from polycop.document.art import FormulaRequest
from polycop.engines.mathjax import outlines, words
from polycop.engines.mathjax.drawing import Mark
from polycop.engines.mathjax.tree import MathNode
from polycop.resources import VENDOR

#: Well below any thread's own stack: running out of that one would end the process.
STACK_BYTES = 768 * 1024


class Layout(Struct, tag=True):
    """A formula that MathJax has typeset. Lengths are in em of the maths font."""

    width: float
    height: float
    depth: float
    marks: list[Mark]
    #: Path data of the glyphs that no earlier layout used.
    outlines: dict[str, str]
    tree: MathNode
    #: The baselines of the rows of its outermost table, in thousandths of an em.
    baselines: list[float]


class TexError(Struct, tag=True):
    """An error of MathJax or of bridge.js, which `errors.explain` words for the author."""

    id: str
    message: str


class Engine:
    """MathJax, running in QuickJS. It is slow to start, so `engine()` keeps one per worker."""

    def __init__(self) -> None:
        self._language = ""
        self._decoder: json.Decoder[Layout | TexError] = json.Decoder(Layout | TexError)
        self._context = quickjs.Context()
        self._context.set_max_stack_size(STACK_BYTES)
        self._context.add_callable("read", _read)
        self._context.add_callable("shape", self._shape)
        for script in ("compat.js", "breaks.js", "bridge.js"):
            self._context.eval(Path(__file__).with_name(script).read_text("utf-8"))
        self._typeset = self._context.get("typeset")

    def lay_out(self, request: FormulaRequest, room: float = 0) -> Layout | TexError:
        """`room` is the length in em of the lines to break it into."""
        self._language = request.language
        result = self._decoder.decode(self._typeset(request.tex, request.display, room))
        if isinstance(result, Layout):
            for name, path in result.outlines.items():
                outlines.GLYPHS[name] = outlines.Glyph.of(outlines.parse(path))
        return result

    def known(self, kind: str) -> list[str]:
        """The names of every "macro" or "environment" in force."""
        return json.decode(self._context.get("known")(kind), type=list[str])

    def _shape(self, text: str, variant: str) -> str:
        return json.encode(words.shape(text, variant, self._language)).decode()


def _read(name: str) -> str:
    """Empty for the scripts that are not shipped, whose characters then have no glyph."""
    file = VENDOR / "mathjax" / name
    return "" if "/dynamic/" in name and not file.is_file() else file.read_text("utf-8")


@cache
def engine() -> Engine:
    return Engine()
