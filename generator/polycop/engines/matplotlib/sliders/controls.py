"""The words and numbers beside a figure with sliders."""

import re
from collections.abc import Mapping
from decimal import Decimal
from itertools import pairwise
from math import isclose
from typing import Any

from polycop.diagnostics import Mistake, mistake
from polycop.document import numbers
from polycop.document.art import Exploration, Scalar, Slider
from polycop.engines.matplotlib import compat
from polycop.engines.matplotlib.numerals import YEARS
from polycop.engines.matplotlib.plot_function import PlotFunction
from polycop.plotting import FINAL, MATHS

_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_SCRIPTS = {
    "^": dict(zip("0123456789+-n⋆", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿ*", strict=True)),
    "_": dict(zip("0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ", strict=True)),
}


class Controls:
    """Writes the labels and values of sliders and read-outs, for the page and for print."""

    def __init__(self, plot: PlotFunction, exploration: Exploration) -> None:
        self.exploration = exploration
        self._plot = plot
        self._style = plot.request.typography

    def label(self, name: str) -> str:
        """With its TeX, for use inside a figure."""
        return self._plot.labels(name)

    def value(self, slider: Slider, value: Scalar) -> str:
        if isinstance(value, str):
            return plain(self.label(value)) if value in self._plot.request.labels else value
        return _rounded(value, slider.values).text(self._style).removeprefix("1\u00a0×\u00a0")

    def readouts(self, result: Any, position: Mapping[str, Scalar]) -> list[str]:
        written = []
        for name, pattern in self.exploration.readouts.items():
            try:
                written.append(numbers.like(result[name], pattern).text(self._style))
            except Mistake as error:
                message = f"the read-out '{name}' at {described(position)}: {error}"
                raise mistake(message, hint=error.problems[0].hint) from None
        return written


def described(position: Mapping[str, Scalar]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in position.items())


def plain(label: str) -> str:
    """A label without TeX, for the page."""
    parts = MATHS.split(label.replace(FINAL, ""))
    return "".join(
        _unicode(part[1:-1]) if place % 2 else part.replace(r"\$", "$")
        for place, part in enumerate(parts)
    )


def _unicode(tex: str) -> str:
    symbols = compat.tex_symbols()

    def command(found: re.Match[str]) -> str:
        name, space = found.groups()
        if name.startswith(("math", "text", "operatorname")) or name in ("left", "right"):
            return ""
        return (chr(symbols[name]) if name in symbols else name) + space

    def script(found: re.Match[str]) -> str:
        signs, text = _SCRIPTS[found[1]], found[2] or found[3]
        return "".join(map(signs.__getitem__, text)) if set(text) <= set(signs) else found[1] + text

    tex = re.sub(
        r"\\(hat|bar|tilde)\s*\{?(\\[a-zA-Z]+|\w)\}?", lambda m: m[2] + _ACCENTS[m[1]], tex
    )
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1)/(\2)", tex)
    tex = re.sub(r"\\[,;: ]", " ", tex).replace(r"\|", "‖").replace(r"\%", "%")
    tex = re.sub(r"\\([a-zA-Z]+)( ?)", command, tex)
    tex = re.sub(r"([_^])(?:\{([^{}]+)\}|(.))", script, tex)
    return re.sub("[{}]", "", tex).replace("-", numbers.MINUS)


def _rounded(value: float, among: tuple[Scalar, ...]) -> numbers.Number:
    """Even steps share their decimals, to keep the text's width. No two values read alike."""
    known = [v for v in among if not isinstance(v, str)]
    decimals = max(-int(Decimal(f"{v:.12g}").normalize().as_tuple().exponent) for v in known)
    steps = [after - before for before, after in pairwise(known)]
    even = all(isclose(step, steps[0], rel_tol=1e-6) for step in steps)
    distinct = len({numbers.natural(v) for v in known}) == len(known)
    if (even and decimals <= 6) or not distinct:
        years = all(v in YEARS for v in known)
        return numbers.fixed(value, min(max(decimals, 0), 12), grouped=not years)
    return numbers.natural(value)
