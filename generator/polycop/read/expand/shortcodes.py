"""Quarto's shortcodes, as the Jinja or the HTML that means the same."""

import html
import json
import re

from polycop.read.syntax import front_value
from polycop.sentinels import MASKED_BRACE

SHORTCODE = re.compile(
    r"\{\{<\s*(include|kbd|pagebreak|meta|video)\b[ \t]*([^\n{}]{0,300}?)\s*>\}\}"
)


def expanded_shortcode(found: re.Match[str], front: str) -> str | None:
    """None for one that cannot be read. `front` is the file's front matter."""
    name, argument = found[1], found[2].strip("\"'")
    ends = "\n" * found[0].count("\n")
    if name == "include":
        return f"{{% include {json.dumps(argument, ensure_ascii=False)}{ends} %}}"
    if name == "kbd":
        return None if "=" in argument[1:-1] else f"<kbd>{html.escape(argument)}</kbd>{ends}"
    if name == "video":
        return found[0].replace("{", MASKED_BRACE)  # The parser reads it.
    if name == "pagebreak":
        return '<div style="break-after:page"></div>' + ends
    return value + ends if (value := front_value(front, argument)) else None
