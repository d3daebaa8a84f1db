"""Every colour that follows from a course's accent, each with the contrast that its use needs."""

import colorsys
from collections.abc import Callable

#: Red, green and blue, from 0 to 255.
Rgb = tuple[int, int, int]
WHITE: Rgb = (255, 255, 255)
BLACK: Rgb = (0, 0, 0)
#: The contrast that WCAG asks of text at levels AA and AAA.
AA, AAA = 4.5, 7.0
#: Against white. A paler accent, such as a yellow, turns to mud as a dark background.
_PALE = 2.2
#: Against white. A paler accent cannot be seen even as a line.
_INVISIBLE = 1.25
_STEPS = 100


def accent_colours(accent: str, built_in: Callable[[str, bool], str]) -> dict[str, str]:
    """Values for `styles/colours.css`. `built_in` gives one of its colours, light or dark."""
    given = rgb(accent)

    def backgrounds(dark: bool) -> list[Rgb]:
        names = ("paper", "surface", "warm-wash", "good-wash")
        return [rgb(built_in(name, dark)) for name in names]

    is_pale = contrast(given, WHITE) < _PALE
    tinted = given if is_pale else _legible(given, [WHITE], AA)
    wash, key_wash = _mix(WHITE, tinted, 0.08), _mix(WHITE, tinted, 0.1)
    washes = [key_wash, rgb(built_in("slide-good-wash", False))]
    text = _legible(given, [*backgrounds(False), *washes], AA)
    dark_paper = backgrounds(True)[0]
    bright = _legible(given, backgrounds(True), AAA)
    dark_wash = _mix(dark_paper, bright, 0.1)
    cover = rgb(built_in("ink", False)) if is_pale else _legible(given, [WHITE], 9.5)
    line = given if contrast(given, WHITE) >= _INVISIBLE else text
    colours = {
        "brand": _themed(line, _legible(given, [dark_paper], 3)),
        "accent": _themed(text, bright),
        "accent-wash": _themed(wash, dark_wash),
        "print-key-wash": _hex(_mix(WHITE, tinted, 0.06)),
        "print-theorem-wash": _hex(_mix(WHITE, tinted, 0.045)),
        "slide-cover": _hex(cover),
        "slide-cover-muted": _hex(_mix(WHITE, cover, 0.2)),
        "slide-cover-lead": _hex(_mix(WHITE, cover, 0.12)),
        "slide-key-wash": _hex(key_wash),
        "slide-focus": _hex(_legible(given, [dark_paper], AA)),
    }
    return colours | ({"slide-cover-warm": _hex(given)} if is_pale else {})


def rgb(colour: str) -> Rgb:
    """Of `#123` or `#112233`."""
    digits = colour[1:] if len(colour) == 7 else "".join(2 * digit for digit in colour[1:])
    red, green, blue = bytes.fromhex(digits)
    return red, green, blue


def contrast(first: Rgb, second: Rgb) -> float:
    """WCAG's ratio, from 1 to 21."""
    low, high = sorted(map(_luminance, (first, second)))
    return (high + 0.05) / (low + 0.05)


def _luminance(colour: Rgb) -> float:
    shares = (channel / 255 for channel in colour)
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def _legible(colour: Rgb, backgrounds: list[Rgb], needed: float) -> Rgb:
    """The nearest colour of the same hue that has this contrast with every background."""
    hue, start, saturation = colorsys.rgb_to_hls(*(channel / 255 for channel in colour))
    end = float(contrast(backgrounds[0], WHITE) > contrast(backgrounds[0], BLACK))
    for step in range(_STEPS + 1):
        shares = colorsys.hls_to_rgb(hue, start + (end - start) * step / _STEPS, saturation)
        red, green, blue = (round(255 * share) for share in shares)
        if all(contrast((red, green, blue), one) >= needed for one in backgrounds):
            break
    return red, green, blue


def _mix(base: Rgb, added: Rgb, share: float) -> Rgb:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(base, added, strict=True))
    return red, green, blue


def _hex(colour: Rgb) -> str:
    return "#" + bytes(colour).hex()


def _themed(light: Rgb, dark: Rgb) -> str:
    return f"light-dark({_hex(light)}, {_hex(dark)})"
