"""The colours of `styles/colours.css`, for PDFs and for pages that load no stylesheet."""

import re

from polycop.cache.reader import Reader

_FILE = "styles/colours.css"
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_DECLARATION = re.compile(r"(?<![\w-])(--[\w-]+)\s*:([^;}]*)")
_USE = re.compile(r"var\((--[\w-]+)\)")
_LIGHT_DARK = re.compile(r"light-dark\(\s*(#\w+)\s*,\s*(#\w+)\s*\)")


def colour(reader: Reader, name: str, dark: bool = False) -> str:
    """The value of `--name` in one theme. It is empty if a course's copy of the file lacks it."""
    return _in_theme(_properties(reader.theme_text(_FILE)).get(f"--{name}", ""), dark)


def with_colours(reader: Reader, css: str) -> str:
    """A PDF's stylesheet with the colours written in, since WeasyPrint resolves `var()` again for
    every element. A property that `css` sets itself is left for WeasyPrint to resolve."""
    source, overridden = reader.theme_text(_FILE), _properties(css)
    values = {
        name: _in_theme(value, dark=False)
        for name, value in _properties(source).items()
        if name not in overridden
    }
    # The colours come last, so that errors give the line numbers of the first file.
    return _USE.sub(lambda use: values.get(use[1], use[0]), css) + "\n" + source


def _properties(css: str) -> dict[str, str]:
    return {name: value.strip() for name, value in _DECLARATION.findall(_COMMENT.sub("", css))}


def _in_theme(value: str, dark: bool) -> str:
    return _LIGHT_DARK.sub(r"\2" if dark else r"\1", value)
