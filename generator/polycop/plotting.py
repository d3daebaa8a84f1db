"""What a plot imports: the palette, its labels, its size and its moving part."""

import re
from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import FigureBase

from polycop.diagnostics import Mistake, Problem, mistake, suggest
from polycop.document import numbers
from polycop.document.language import Typography

__all__ = [
    "BLUE",
    "DIVERGING",
    "GREEN",
    "GREY",
    "INK",
    "LIGHT",
    "MARKERS",
    "ORANGE",
    "PURPLE",
    "SEQUENTIAL",
    "SKY",
    "YELLOW",
    "FigureBase",
    "Labels",
    "moving",
    "size",
]

# After Okabe and Ito, with the first two set further apart in lightness for grey print.
BLUE = "#0b66a8"
ORANGE = "#e07b00"
GREEN = "#009e73"
PURPLE = "#b8609b"
SKY = "#56b4e9"
YELLOW = "#e3bb1c"
INK = "#1f262e"
GREY = "#78808a"
LIGHT = "#e2e5e9"
MARKERS = ("o", "^", "s", "D", "v", "P")
SEQUENTIAL = LinearSegmentedColormap.from_list(
    "sequential", ["#f5f9fc", "#8fc3e6", BLUE, "#0a2c4d"]
)
DIVERGING = LinearSegmentedColormap.from_list("diverging", [BLUE, "#ffffff", ORANGE], N=255)

#: Inches. The width is that of the printed text.
WIDTH, HEIGHT = 6.3, 3.2
MAX_INCHES = 20

#: An invisible character. Digits that follow it are final: drawing does not localise them again.
FINAL = "\u2060"
#: Splits a text into words and, at odd places, maths with its dollar signs.
MATHS = re.compile(r"((?<!\\)\$.+?(?<!\\)\$)")
_DIGITS = re.compile(r"\d+")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_PLACEHOLDER = re.compile(r"\{([^\W\d]\w*)\}")

_Function = TypeVar("_Function", bound=Callable[..., Any])


class Labels:
    """The `t` that a plot receives: its topic's labels, and numbers, in the figure's language."""

    def __init__(self, words: Mapping[str, str], typography: Typography, language: str) -> None:
        self._words = words
        self._typography = typography
        self._language = language

    def __call__(self, key: str, /, **values: object) -> str:
        """The label `key`, with each `{name}` filled in."""
        if key not in self._words:
            message = f"labels.toml has no label '{key}' under [{self._language}]"
            hint = suggest(str(key), self._words)
            raise Mistake(Problem(message, hint=hint, kind="missing label", subject=str(key)))
        return "".join(
            self._fill_placeholders(key, part, values, in_maths=bool(place % 2))
            for place, part in enumerate(MATHS.split(self._words[key]))
        )

    def num(self, value: object, decimals: int | None = None, *, grouped: bool = True) -> str:
        if decimals is not None:
            return self._number_text(numbers.fixed(value, decimals, grouped=grouped))
        number = numbers.natural(value)
        return self._number_text(numbers.Number(number.digits, number.exponent, grouped=grouped))

    def percent(self, value: object, decimals: int = 0) -> str:
        return self._number_text(numbers.percent(value, decimals))

    def sci(self, value: object, decimals: int = 1) -> str:
        return self._number_text(numbers.scientific(value, decimals))

    def text(self, data: object) -> str:
        """A string from the data, shown as it is."""
        shown = final(_CONTROLS.sub(" ", str(data))).replace("$", r"\$")
        # A legend leaves out the labels that start with an underscore.
        return FINAL + shown if shown.startswith("_") else shown

    def _number_text(self, number: numbers.Number) -> str:
        return _marked(number.text(self._typography))

    def _fill_placeholders(
        self, key: str, part: str, values: Mapping[str, object], in_maths: bool
    ) -> str:
        pieces = _PLACEHOLDER.split(part)
        for place, piece in enumerate(pieces):
            if place % 2 == 0:
                pieces[place] = final(piece)
            elif piece in values:
                value = values[piece]
                written = value if isinstance(value, str) else self.num(value)
                pieces[place] = f"{{{written}}}" if in_maths else written
            elif in_maths:
                pieces[place] = f"{{{piece}}}"
            else:
                message = (
                    f"the label '{key}' under [{self._language}] needs a value for {{{piece}}}"
                )
                hint = f'write t("{key}", {piece}=...), or correct the name in labels.toml'
                raise Mistake(Problem(message, hint=hint, kind="label value", subject=key))
        return "".join(pieces)


def size(width: float = WIDTH, height: float = HEIGHT) -> Callable[[_Function], _Function]:
    """Set a plot's size, in inches."""
    if not (0 < width <= MAX_INCHES and 0 < height <= MAX_INCHES):
        hint = f"give inches, up to {MAX_INCHES}: the printed text is {WIDTH} wide"
        raise mistake(f"a figure cannot be {width} by {height} inches", hint=hint)

    def sized(plot: _Function) -> _Function:
        vars(plot)["inches"] = (width, height)
        return plot

    return sized


def moving(fig: FigureBase, result: Any) -> Callable[[_Function], _Function]:
    """Mark the part of a plot that follows the sliders, and draw it for `result`."""

    def drawn(part: _Function) -> _Function:
        if on_moving := getattr(fig.get_figure(root=True), "on_moving", None):
            on_moving(part, result)
        else:
            part(result)
        return part

    return drawn


def final(text: str) -> str:
    """Mark a text so that drawing changes none of its digits."""
    # `[0,1]` is a pair: only a number's own comma comes right before a single mark.
    return _marked(text).replace("," + FINAL, "," + FINAL * 2)


def _marked(text: str) -> str:
    return _DIGITS.sub(FINAL + r"\g<0>", text)
