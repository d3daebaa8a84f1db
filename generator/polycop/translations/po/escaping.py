"""Between a translator's text and the syntax of the file that it goes in. Text stays text."""

import re
import textwrap

import yaml

from polycop.diagnostics import mistake
from polycop.sentinels import MASKED_BAR, MASKED_BRACE, SLOT_END, SLOT_START
from polycop.translations.po.code import DIRECTIVE
from polycop.translations.po.units import Unit, unwrapped

WIDTH = 100
MARKDOWN = ("paragraph", "line", "cell", "attribute", "html", "yaml")

#: Jinja would read \{ as a brace, so some signs need a character reference.
_REFERENCED = re.compile(
    r"[{}]|:(?=:)|(?<=[:\]]):|(?<=--)>"
    # A notebook's graders mark private text with such words.
    r"|(?i:(?:(?<=begin)|(?<=\bend)) (?=solution|hidden|mark|ignore))"
)
_SIGN = re.compile(
    r"\\(?![*_\[\]~^])|[$`]|<(?![\s\d=]|$)|(?<![\w/.])@|!(?=\[)|(?<=\])[(\[]|(?<=\[)\^|~(?=~~)"
    r"|(?<=\^)\[|(?<=\D[.!?] )%|(?<=%)%"
)
_BLOCK_START = re.compile(
    r"[#>|=%:]|[-+*_](?=[-+*_ ]*$| )|\[(?=[ xX]\]|!|[^][]*\]:)"
    r"|(?:\d{1,9}|\(?(?:[a-zA-Zа-я]|[ivx]{2,4}))(?P<sign>[.)])(?= |$)"
)
_REFERENCE = re.compile(r"&#(123|125|58|62|34|39|40|91|94|126|32);")
#: A line that starts here could be read as something else than the rest of a paragraph.
_UNSAFE_BREAK = re.compile(rf" (?![^\W\d_]+(?:[ ,'’-]|$)|[^\W\d_]{{5}}|{SLOT_START})")


def readable(text: str, unit: Unit) -> str:
    """A stretch of a unit's words, as a translator would type it."""
    text = text.replace(MASKED_BRACE, "{")
    if unit.syntax == "comment":
        return text.replace("\n" + unit.margin, "\n")
    if unit.syntax in ("label", "plain"):
        return text.replace(r"\$", "$") if unit.syntax == "label" else text
    text = text if text == "\n\n" else unwrapped(text)
    if unit.syntax in MARKDOWN:
        text = re.sub(r"\\([^\w\s*\[\]~^])", r"\1", text)
        return _REFERENCE.sub(lambda found: chr(int(found[1])), text)
    if unit.syntax == "python" and "r" in unit.margin:
        return text
    return re.sub(r"\\([%&#_])" if unit.syntax == "tex" else r"""\\(["'\\])""", r"\1", text)


def tidied(text: str, unit: Unit) -> str:
    """Without the spaces and line ends that mean nothing in this unit."""
    if unit.syntax in ("label", "plain"):
        return text.strip("\n")
    if unit.syntax == "comment" and unit.margin:
        return "\n".join(line.rstrip() for line in text.strip().split("\n"))
    pieces = re.split(r"\n[ \t]*\n", text) if unit.syntax == "paragraph" else [text]
    lines = (re.sub(r"[ \t\n\f\x85\u2028\u2029]+", " ", piece).strip(" ") for piece in pieces)
    return "\n\n".join(line for line in lines if line.strip())


def escaped(text: str, unit: Unit) -> str:
    """A translation whose placeholders are slots, as its file must have it."""
    match unit.syntax:
        case "plain":
            _refuse(r"[{}]|<!|\]\(", text, "this text")
            return text
        case "label":
            _refuse(r"[{}]|<!", text, "a label")
            return text.replace("$", r"\$")
        case "tex":
            _refuse(r"[\\{}$`^~|]|<!|-->", text, "the words of a formula")
            return re.sub(r"[%&#_]", r"\\\g<0>", text)
        case "comment":
            if found := DIRECTIVE.search(text):
                message = f"a program would read '{found[0].strip()}' as an instruction"
                raise mistake(message, hint="word the comment another way")
            return text.replace("\n", "\n" + unit.margin)
        case "python":
            # A cell may print it as Markdown.
            _refuse(
                r"[{}]|:::|<!|BEGIN |END " + r'|[\\"]' * ("r" in unit.margin),
                text,
                "a string of code",
            )
            if "r" in unit.margin:
                return text.replace("'", "’")
            return _quoted(text, unit.margin[-1])
        case "jinja":
            _refuse(r"[{}$`]|<!|-->", text, "computed words")
            return _quoted(
                _markdown(text, unit) if "safe" in unit.margin else text, unit.margin[-1]
            )
    return "\n\n".join(_markdown(piece, unit) for piece in text.split("\n\n"))


def _refuse(signs: str, text: str, where: str) -> None:
    if found := re.search(signs, text):
        raise mistake(f"{where} cannot hold {found[0]}", hint="write it in words, or leave it out")


def _quoted(text: str, quote: str) -> str:
    return text.replace("\\", "\\\\").replace(quote, "\\" + quote)


def as_reference(sign: str) -> str:
    return f"&#{ord(sign)};" if sign else ""


def _markdown(text: str, unit: Unit) -> str:
    """Emphasis is the only syntax that is left to act."""

    def plain(sign: str) -> str:
        return as_reference(sign) if unit.syntax == "html" or sign in "([^~" else "\\" + sign

    start = _BLOCK_START.match(text) if unit.syntax in ("paragraph", "jinja") else None
    at = (start.start("sign") if start["sign"] else 0) if start else -1
    changes = {found.start(): plain(found[0]) for found in _SIGN.finditer(text)}
    changes |= {at: plain(text[at])} if start else {}
    changes |= {m.start(): as_reference(text[m.start()]) for m in _REFERENCED.finditer(text)}
    own = {"cell": "|", "attribute": unit.margin, "line": "#", "html": "<"}.get(unit.syntax)
    for found in re.finditer(re.escape(own), text) if own else ():
        changes[found.start()] = plain(own) if own in ("|", "#") else as_reference(found[0])
    return "".join(changes.get(at, sign) for at, sign in enumerate(text))


def laid_out(text: str, unit: Unit, slots: list[str], silent: list[str]) -> str:
    """Escaped text with its slots filled in, wrapped or quoted as its place requires."""

    def filled(text: str) -> str:
        return re.sub(rf"{SLOT_START}(\d+)_*{SLOT_END}", lambda slot: slots[int(slot[1])], text)

    if unit.syntax == "yaml":
        return scalar(filled(text))
    if unit.syntax != "paragraph":
        return " ".join([filled(text), *silent])

    def padded(slot: re.Match[str]) -> str:
        """As wide as what it stands for. No line starts with one that could open a block."""
        raw = slots[int(slot[2])]
        is_safe = re.match(r"\$(?!\$)|\{\{|@|`(?!``)|\[[-@]", raw)
        space = slot[1] if is_safe else MASKED_BAR * len(slot[1])
        return space + SLOT_START + slot[2].ljust(len(raw) - 2, "_") + SLOT_END

    text = _UNSAFE_BREAK.sub(MASKED_BAR, re.sub(rf"( ?){SLOT_START}(\d+){SLOT_END}", padded, text))
    width = WIDTH - len(unit.margin)
    lines: list[str] = []
    for piece in text.split("\n\n"):
        lines += [""] * bool(lines)
        lines += textwrap.wrap(piece, width, break_long_words=False, break_on_hyphens=False)
    first, *others = [filled(line.replace(MASKED_BAR, " ")) for line in lines] + silent
    return "\n".join([first, *((unit.margin + line).rstrip(" ") for line in others)])


def scalar(text: str) -> str:
    try:
        is_plain = yaml.safe_load(f"[{text}]" if "," not in text else text) in (text, [text])
    except yaml.YAMLError:
        is_plain = False
    return text if is_plain else "'" + text.replace("'", "''") + "'"
