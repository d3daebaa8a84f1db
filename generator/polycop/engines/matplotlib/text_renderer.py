"""Measure text for matplotlib, with the glyphs that the output will show."""

from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextToPath

from polycop.diagnostics import mistake
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.display_list import EM, TextLine, unpacked
from polycop.engines.matplotlib.glyphs import Fonts, fonts_for, typeset

_MATHTEXT = [name for name in mpl.rcParams if name.startswith("mathtext.")]
_CODES = {
    "M": [Path.MOVETO],
    "L": [Path.LINETO],
    "Q": [Path.CURVE3] * 2,
    "C": [Path.CURVE4] * 3,
    "Z": [Path.CLOSEPOLY],
}


class TextRenderer(compat.Renderer):
    """The part of `RecordingRenderer` that typesets and measures text, in one language."""

    def __init__(self, language: str) -> None:
        super().__init__(_TextToPath(self))
        self._language = language
        self._fonts: dict[int, Fonts] = {}

    def line(self, text: str, properties: FontProperties, ismath: object) -> TextLine:
        if ismath == "TeX":
            raise mistake("figures cannot use LaTeX", hint="remove usetex: $...$ works without it")
        if (key := hash(properties)) not in self._fonts:
            self._fonts[key] = fonts_for(properties)
        rc_key = str([mpl.rcParams[name] for name in _MATHTEXT]) if ismath else ""
        return typeset(text, bool(ismath), self._fonts[key], self._language, rc_key)

    def line_metrics(self, properties: FontProperties) -> tuple[float, float, float]:
        size = properties.get_size_in_points()
        return 0.73 * size, 0.22 * size, 0.22 * size

    def get_text_width_height_descent(
        self, s: str, prop: FontProperties, ismath: object
    ) -> tuple[float, float, float]:
        line = self.line(s, prop, ismath)
        scale = prop.get_size_in_points() / EM
        return line.width * scale, (line.ascent + line.descent) * scale, line.descent * scale


class _TextToPath(TextToPath):
    """Gives path effects, such as a halo around a label, the same letters as other text."""

    def __init__(self, renderer: TextRenderer) -> None:
        super().__init__()
        self._renderer = renderer

    def get_text_path(self, prop: FontProperties, s: str, ismath: Any = False, **_: Any) -> Any:
        glyphs = self._renderer.line(s, prop, ismath).glyphs
        points = [unpacked(g.outline.points) * g.scale + (g.x, g.y) for g in glyphs]
        steps = (step for glyph in glyphs for step in glyph.outline.steps)
        codes = np.array([code for step in steps for code in _CODES[step]], Path.code_type)
        vertices = np.zeros((len(codes), 2))
        vertices[codes != Path.CLOSEPOLY] = np.concatenate([np.empty((0, 2)), *points])
        return vertices * self.FONT_SCALE / EM, codes
