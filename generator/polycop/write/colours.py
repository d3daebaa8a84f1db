"""The colours of `styles/colours.css`, with those that follow from the course's accent."""

import re

from polycop.cache.reader import Reader
from polycop.resources import THEME
from polycop.write.accent import accent_colours

COLOURS = "styles/colours.css"
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;}]*)")
_USE = re.compile(r"var\((--[\w-]+)\)")
_LIGHT_DARK = re.compile(r"light-dark\(\s*(#\w+)\s*,\s*(#\w+)\s*\)")


def colour_sheet(reader: Reader, accent: str) -> str:
    """The stylesheet that sets every colour."""
    sheet = reader.theme_text(COLOURS)
    if not accent:
        return sheet
    built_in = (THEME / COLOURS).read_text("utf-8")
    derived = accent_colours(accent, lambda name, dark: colour(built_in, name, dark))
    declarations = "".join(f"  --{name}: {value};\n" for name, value in derived.items())
    return f"{sheet}\n:where(:root) {{\n{declarations}}}\n"


def colour(sheet: str, name: str, dark: bool = False) -> str:
    """The value of `--name` in one theme. It is empty if a course's copy of the file lacks it."""
    return _in_theme(_properties(sheet).get(f"--{name}", ""), dark)


def with_colours(sheet: str, css: str) -> str:
    """A PDF's stylesheet with the colours written in, since WeasyPrint resolves `var()` again for
    every element. A property that `css` sets itself is left for WeasyPrint to resolve."""
    overridden = _properties(css)
    values = {
        name: _in_theme(value, dark=False)
        for name, value in _properties(sheet).items()
        if name not in overridden
    }
    # The colours come last, so that errors give the line numbers of the first file.
    return _USE.sub(lambda use: values.get(use[1], use[0]), css) + "\n" + sheet


def _properties(css: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _DECLARATION.findall(_COMMENT.sub("", css))}


def _in_theme(value: str, dark: bool) -> str:
    return _LIGHT_DARK.sub(r"\2" if dark else r"\1", value)
