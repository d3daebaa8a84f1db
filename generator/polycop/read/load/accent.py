"""The `accent` setting."""

import re

from polycop.diagnostics import Place, mistake


def read_accent(text: str, place: Place) -> str:
    """A colour as CSS or a university's style guide writes it, as `#rrggbb`."""
    # Imported late: most courses have no accent.
    from tinycss2.color3 import RGBA, parse_color

    colour = parse_color(re.sub(r"^(?=[0-9a-fA-F]{6}$)", "#", text.strip()))
    if not isinstance(colour, RGBA) or colour.alpha != 1:
        hint = 'write an opaque colour, such as "#8a1c3b" or "rgb(138, 28, 59)"'
        raise mistake(f"'{text}' is not a colour", place, hint)
    return "#" + bytes(round(255 * min(max(share, 0), 1)) for share in colour[:3]).hex()
