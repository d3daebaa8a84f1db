"""Recognise a word or a sign that was typed with a slip."""

import re

#: Cyrillic and Greek letters that look Latin, and what word processors make of ASCII signs.
_LOOK_ALIKES = str.maketrans(
    dict(zip("асеіјкморѕтухоνο", "aceijkmopstyxovo", strict=True))
    | dict.fromkeys("\u00a0\u202f\u2009", " ")
    | dict.fromkeys("‐‑−", "-")
    | dict.fromkeys("–—", "--")
    | dict.fromkeys("：꞉∶", ":")
    | dict.fromkeys("\u200b\u00ad\ufeff", "")
)
TOML_COMMENT_HINT = "in this file, a comment starts with # and goes outside the quotes"


def plainly_typed(text: str) -> str:
    """In lower case, with ASCII for its look-alikes. Its lines stay the same."""
    return text.lower().translate(_LOOK_ALIKES)


def near(marker: str) -> str:
    """A pattern for the marker with one character lost, added, changed or swapped, or none."""
    forms = []
    for at in range(len(marker)):
        before, after = re.escape(marker[:at]), re.escape(marker[at + 1 :])
        forms.append(f"{before}.?{after}")
        if at:
            forms.append(f"{before}.{re.escape(marker[at:])}")
            swapped = marker[: at - 1] + marker[at] + marker[at - 1] + marker[at + 1 :]
            forms.append(re.escape(swapped))
    return f"(?s:{'|'.join(forms)})"


def holds_comment(text: str) -> bool:
    """For plain text, such as a label, where a comment would be printed."""
    return bool(re.search(r"<!-|\{#\s", plainly_typed(text)))
