"""The HTML of a Markdown cell, which ends with the cell whether or not its author closed it."""

import re
from collections.abc import Iterator
from html import escape, unescape

from polycop.document.layout import colour_style
from polycop.read.jupyter.parts import Edit


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


TAG = re.compile(r"""<(/?)([A-Za-z][\w-]*+)((?:\s(?:"[^"]*+"|'[^']*+'|[^<>"'])*+|/)?)>""")
BLOCKS = _names(
    "address article aside blockquote center dd details div dl dt figcaption figure footer h1 h2"
    " h3 h4 h5 h6 header hr li nav ol p section summary ul"
)
#: Their contents are not Markdown, or not to be cut into paragraphs.
WHOLE = _names("audio iframe math object pre svg table textarea video")
_VOID = _names("area br col embed hr img input source track wbr")
_KNOWN = _names(
    "a abbr b bdi bdo big button caption cite code colgroup del dfn em font i ins kbd label map"
    " mark picture q rp rt ruby s samp small span strike strong sub sup tbody td tfoot th thead"
    " time tr tt u var solution instructor"
).union(BLOCKS, WHOLE, _VOID)
#: Jupyter removes the first with their contents, and keeps the contents of the second.
_REMOVED = ("script", "style", "head", "title")
_UNWRAPPED = ("html", "body", "link", "meta", "left", "right", "justify", "main", "form", "o")
_HIDDEN = re.compile(r"""(?i)display\s*:\s*none|\shidden\b(?![^<>="']*["'])|class=["']hidden["']""")
_DEFINITIONS = re.compile(r"\$\$?[^$]*\\(?:(?:re)?newcommand|def|DeclareMath)[^$]*\$\$?")
_ATTRIBUTE = re.compile(r"""([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_SIDES = ("width", "height")
_SIZE = re.compile(r"(?<![\w-])(width|height)\s*:\s*([^;]*)")
_LENGTH = re.compile(r"\s*([1-9]\d{0,3}(?:\.\d+)?(?:%|px|cm|mm|in|pt|em)?)")
_COLOUR = re.compile(r"(?<![\w-])color\s*:\s*([^;!]*[^;!\s])")
_FLOAT = re.compile(r"""(?i)\salign\s*=\s*(["']?)(?:left|right)\1|\bfloat\s*:\s*\w+;?""")
_OLD_ATTRIBUTES = ("align", "color", "size", "face")
_FONT_SIZES = (0.7, 0.85, 1, 1.1, 1.3, 1.6, 2)
_MAX_DEPTH = 60
_NEEDS_NO_END = ("p", "li", "dd", "dt", "td", "th", "tr")


class Tags:
    """Follows the tags of one cell, in order, and says how to retype them."""

    def __init__(self, text: str) -> None:
        self._text = text
        #: Each open element's name as typed, and the tag that closes it.
        self._open: list[tuple[str, str]] = []

    def is_in(self, *names: str) -> bool:
        return any(name in names for name, _ in self._open)

    @property
    def depth(self) -> int:
        return len(self._open)

    def retyped(self, tag: re.Match[str], in_heading: bool) -> Edit:
        name, start = tag[2].lower(), tag.start()
        if name in _REMOVED or (not tag[1] and name in _KNOWN and _HIDDEN.search(tag[3])):
            end = tag.end() if tag[1] or name in _VOID else self._end_of(name, tag.end())
            # Macros are often kept out of sight.
            kept = [] if name in _REMOVED else _DEFINITIONS.findall(self._text, start, end)
            return Edit(start, end, " ".join(" ".join(kept).split()))
        if name in _UNWRAPPED or (in_heading and name in BLOCKS):
            return Edit(*tag.span(), "")
        if name not in _KNOWN or (self.depth > _MAX_DEPTH and not tag[1]):
            return Edit(start, start + 1, "&lt;")
        if name == "img" and not tag[1] and not self.is_in("summary", "pre", "picture"):
            return Edit(*tag.span(), self._image(_values(tag[3])))
        if name in _VOID:
            text = f"<{name}>" if name == "br" else "" if tag[1] else _one_line(tag[0])
            return Edit(*tag.span(), text)
        if tag[1]:
            depths = [rank for rank, (one, _) in enumerate(self._open) if one == name]
            return Edit(*tag.span(), self.closed(depths[-1]) if depths else "")
        is_next = name in _NEEDS_NO_END and self._open and self._open[-1][0] == name
        before = self.closed(self.depth - 1) if is_next else ""
        opening, closing = _modern(name, _one_line(tag[3]).removesuffix("/"))
        if tag[3].endswith("/") and (name == "a" or name in WHOLE):
            return Edit(*tag.span(), opening + closing)
        self._open.append((name, closing))
        return Edit(*tag.span(), before + opening)

    def _image(self, values: dict[str, str]) -> str:
        """In Markdown, where each format sizes it and a missing file has a stand-in."""
        address = " ".join(values.get("src", "").replace("<", "").replace(">", "").split())
        words = " ".join((values.get("alt") or values.get("title", "")).split())
        words = re.sub(r"[][<|]", r"\\\g<0>", words)
        if self.is_in("a") and address.startswith("http"):
            return badge_words(words, address)
        typed = dict(_SIZE.findall(values.get("style", "")))
        sizes = ((key, _LENGTH.match(typed.get(key) or values.get(key, ""))) for key in _SIDES)
        settings = [f"{key}={size[1]}" for key, size in sizes if size][:1]
        braces = "{" + " ".join(settings) + "}" if settings else ""
        return f"![{words}](<{address}>){braces}" if address else ""

    def end_of_drawing(self, tag: re.Match[str]) -> int | None:
        """Where an element ends whose tags are not HTML's."""
        name = tag[2].lower()
        return self._end_of(name, tag.end()) if name in ("svg", "math") and not tag[1] else None

    def closed(self, depth: int = 0) -> str:
        """The tags that close every element from this depth on."""
        closings = [closing for _, closing in reversed(self._open[depth:])]
        del self._open[depth:]
        return "".join(closings)

    def _end_of(self, name: str, start: int) -> int:
        depth = 1
        for tag in re.compile(rf"(?i)<(/?){name}\b[^<>]*>").finditer(self._text, start):
            if not (depth := depth + (-1 if tag[1] else 1)):
                return tag.end()
        return len(self._text)


def badge_words(description: str, address: str) -> str:
    """What a link says in place of a picture from another server."""
    return description.strip() or re.sub(r"\w+://([^/\s]*).*", r"\1", address, flags=re.DOTALL)


def _values(attributes: str) -> dict[str, str]:
    return {key.lower(): "".join(value) for key, *value in _ATTRIBUTE.findall(attributes)}


def _one_line(text: str) -> str:
    return re.sub(r"\s*\n[\s>]*(?=.)", " ", text)


def _modern(name: str, attributes: str) -> tuple[str, str]:
    """The two tags of an element, with a look that holds on paper and on a dark page."""
    if name == "table":
        # In Jupyter nothing flows round it past the end of its cell.
        attributes = _FLOAT.sub("", attributes)
    values = _values(attributes)
    style = ";".join(filter(None, [*_styles(name, values), values.get("style", "")]))
    classes = values.get("class", "").split()
    if "background" in style:
        classes.append("on-light")
    elif (typed := _COLOUR.search(style)) and (colour := _readable(typed[1])):
        classes.append("coloured")
        style = f"{style};{colour_style(colour)}"
    if style:
        values |= {"class": " ".join(classes), "style": style}
        kept = ((key, value) for key, value in values.items() if key not in _OLD_ATTRIBUTES)
        attributes = "".join(f' {key}="{escape(unescape(value))}"' for key, value in kept if value)
    # A paragraph cannot hold the paragraphs that its text becomes.
    name = "div" if name in ("p", "center") else name
    return f"<{name}{attributes}>", f"</{name}>"


def _readable(colour: str) -> str:
    """As #rrggbb. Empty for white, which stays as it is, and for what is not a colour."""
    from tinycss2.color3 import parse_color

    if not isinstance(parsed := parse_color(colour), tuple) or min(parsed[:3]) > 0.9:
        return ""
    return "#" + "".join(f"{round(255 * min(max(one, 0), 1)):02x}" for one in parsed[:3])


def _styles(name: str, values: dict[str, str]) -> Iterator[str]:
    if name == "center" or (name in ("p", "div") and "align" in values):
        yield f"text-align:{values.get('align', 'center')}"
    if name == "font" and (colour := values.get("color")):
        yield "color:" + ("#" if re.fullmatch("[0-9A-Fa-f]{6}", colour) else "") + colour
    if name == "font" and (size := re.match(r"[-+]?\d", values.get("size", ""))):
        rank = int(size[0]) + (2 if size[0][0] in "-+" else -1)
        yield f"font-size:{_FONT_SIZES[min(max(rank, 0), 6)]}em"
