"""Lengths and styles, as they are typed between braces."""

import re

from polycop.diagnostics import Place, mistake
from polycop.document.layout import TEXT_WIDTH, share_of
from polycop.document.tones import as_hex

_LENGTH = re.compile(r"(\d{1,5}(?:\.\d*)?|\.\d+)? ?(%|[a-z]{0,3}|\\[a-z]+)[,;]?")
_PIXELS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72}
_LINE_WIDTHS = (r"\textwidth", r"\linewidth", r"\columnwidth")
#: These adjust a look that is the course's here.
_IGNORED_STYLES = re.compile(r"(?:margin|padding|border|font-family|line-height)(?:-\w+)*")
_SIZE = re.compile(r"(?:x+-)?(?:small|large)(?:er|r)?|medium|(?:[1-9]|0?\.[5-9])[\d.]*[a-z%]+")


def length(typed: str, name: str, place: Place) -> str:
    """In %, px or em. `name` is "width" or "height"."""
    if (typed := typed.strip().lower()) in ("", "auto"):
        return ""
    found = _LENGTH.fullmatch(typed)
    number, unit = (found[1], found[2]) if found else (None, "")
    if unit in _LINE_WIDTHS:
        number, unit = str(100 * float(number or 1)), "%"
    if not number or not float(number) or unit not in (*_PIXELS, "%", "em", "rem"):
        hint = f"write {name}=45%, or a number of px, cm, mm, in, pt or em"
        raise mistake(f"'{name}' cannot be '{typed}'", place, hint)
    value = float(number)
    if unit == "" and value < 1:
        raise mistake(f"a {name} of {typed} pixels shows nothing", place, f"write {value:.0%}")
    if unit in _PIXELS:
        return f"{value * _PIXELS[unit]:.1f}".removesuffix(".0") + "px"
    if unit != "%":
        return f"{value:g}em"
    # Running text has no height to take a share of.
    return f"{min(value, 100):g}%" if name == "width" else f"{value / 100 * TEXT_WIDTH:.0f}px"


def share(typed: str, place: Place) -> float:
    """A column's width, as a share of its row. 0 if it has none."""
    return min(share_of(length(typed, "width", place)), 1)


def read_style(style: str, place: Place) -> dict[str, str]:
    """The properties of a `style` that change what readers get. None of them may hide text."""
    properties: dict[str, str] = {}
    for declaration in filter(str.strip, style.lower().split(";")):
        name, _, value = (part.strip() for part in declaration.partition(":"))
        match name, value:
            case "color", _:
                properties[name] = colour(value, place)
            case (
                ("text-align", "left" | "center" | "justify")
                | ("font-weight", "bold" | "600" | "700")
                | ("font-style", "italic")
                | ("font-variant", "small-caps")
                | ("text-decoration", "underline" | "line-through")
                | ("background" | "background-color" | "width", _)
            ):
                properties[name] = value
            case "font-size", _ if _SIZE.fullmatch(value):
                pass
            case _ if not _IGNORED_STYLES.fullmatch(name):
                hint = "remove it; to hide text from students, use a ::: instructor block"
                raise mistake(f"the style '{declaration.strip()}' is not supported", place, hint)
    return properties


def colour(typed: str, place: Place) -> str:
    """As #rrggbb."""
    from tinycss2.color3 import parse_color

    if not isinstance(parsed := parse_color(typed), tuple):
        hint = "write a name such as red, or a code such as #8a1c3b"
        raise mistake(f"'{typed}' is not a colour", place, hint)
    red, green, blue, opacity = (min(max(float(part), 0), 1) for part in parsed)
    if opacity < 0.5 or min(red, green, blue) > 0.9:
        hint = "to hide text from students, use a ::: solution or a ::: instructor block"
        raise mistake(f"text in {typed} cannot be read, but would be published", place, hint)
    return as_hex((red, green, blue))
