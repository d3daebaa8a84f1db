"""An author's colour, made lighter or darker until it can be read on a given ground."""

from typing import NamedTuple

#: Red, green and blue, from 0 to 1.
Rgb = tuple[float, float, float]
BLACK, WHITE = "#000000", "#ffffff"


class Tone(NamedTuple):
    """The relative luminances between which a colour is left as it is."""

    low: float
    high: float


#: A contrast of 3.5 on white, and of 6 on the dark theme's ground.
ON_LIGHT, ON_DARK = Tone(0, 0.25), Tone(0.31, 1)
#: A contrast of 4.5 on the light theme's tinted grounds, which words need.
WORDS_ON_LIGHT = Tone(0, 0.15)
#: A contrast of 3 on both, for a notebook or Moodle, whose theme is unknown.
ON_EITHER = Tone(0.13, 0.28)
#: Grounds on which the text of each theme stays legible.
UNDER_DARK, UNDER_LIGHT = Tone(0.7, 1), Tone(0, 0.07)


def as_hex(colour: Rgb) -> str:
    return "#" + "".join(f"{round(255 * part):02x}" for part in colour)


def from_hex(code: str) -> Rgb:
    red, green, blue = (part / 255 for part in bytes.fromhex(code[1:]))
    return red, green, blue


def mixed(first: Rgb, second: Rgb, share: float) -> Rgb:
    """`share` is that of the first."""
    red, green, blue = (a * share + b * (1 - share) for a, b in zip(first, second, strict=True))
    return red, green, blue


def luminance(colour: Rgb) -> float:
    """As WCAG defines it."""
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def toned(code: str, tone: Tone) -> str:
    """The colour with just enough white or black in it."""
    colour = from_hex(code)
    added = from_hex(WHITE if luminance(colour) < tone.low else BLACK)
    mixtures = (mixed(added, colour, step / 100) for step in range(101))
    return as_hex(next(one for one in mixtures if tone.low <= luminance(one) <= tone.high + 1e-9))
