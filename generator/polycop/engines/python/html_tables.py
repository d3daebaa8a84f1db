"""Read the tables that pandas, Polars, statsmodels and others show as HTML."""

import re
from html.parser import HTMLParser

from msgspec import structs

from polycop.results.cells import Printed, Table, TableCell

#: HTML with any other element holds more than tables and words.
_SIMPLE = frozenset(
    [
        "b",
        "br",
        "caption",
        "code",
        "col",
        "colgroup",
        "div",
        "em",
        "font",
        "i",
        "p",
        "pre",
        "small",
        "span",
        "strong",
        "style",
        "table",
        "tbody",
        "td",
        "tfoot",
        "th",
        "thead",
        "tr",
        "tt",
    ]
)
_BREAKS = ("br", "p", "div", "li", "tr", "h1", "h2", "h3", "h4", "h5", "h6")
#: How pandas and Polars give the size of the whole frame.
_SHAPE = re.compile(r"(\d+) rows × (\d+) columns|shape: \(([\d_]+), ([\d_]+)\)")
_ELLIPSES = ("...", "…")
_MAX_SPAN = 1000
Row = list[TableCell]


class Markup(HTMLParser):
    """A piece of HTML, as its tables and the text between them."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.tags: set[str] = set()
        self._parts: list[Table | str] = [""]
        self._words: list[str] = []
        self._styles: dict[str, str] = {}
        self._is_nested = False
        self._head: list[Row] = []
        self._body: list[Row] = []
        self._rows: list[Row] | None = None
        self._cell: TableCell | None = None
        self._text = self._caption = self._hidden = ""
        self.feed(html)
        self.close()

    @property
    def text(self) -> str:
        return _tidy("".join(self._words))

    def tables(self) -> list[Table | Printed]:
        """Empty unless tables and plain words are all that it holds."""
        if "table" not in self.tags or self.tags - _SIMPLE or self._is_nested:
            return []
        parts = [_tidy(part) if isinstance(part, str) else part for part in self._parts]
        parts = [part for part in parts if part]
        tables = [part for part in parts if isinstance(part, Table)]
        note = next((part for part in parts if isinstance(part, str)), "")
        if len(parts) == 2 and len(tables) == 1 and (shape := _SHAPE.fullmatch(note)):
            rows, columns = map(int, filter(None, shape.groups()))
            return [_shortened(tables[0], (rows, columns))]
        return [Printed(part, "value") if isinstance(part, str) else part for part in parts]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.tags.add(tag)
        if tag in ("style", "script"):
            self._hidden = tag
        elif tag in _BREAKS:
            self._add("\n")
        if tag == "table":
            self._is_nested |= self._rows is not None
            self._head, self._body, self._caption = [], [], ""
            self._rows = self._body
        elif self._rows is not None:
            self._start_in_table(tag, {name: value or "" for name, value in attrs}, self._rows)

    def _start_in_table(self, tag: str, attributes: dict[str, str], rows: list[Row]) -> None:
        if tag in ("caption", "thead", "tbody", "tfoot", "tr", "td", "th"):
            self._end_cell()
        if tag in ("thead", "tbody", "tfoot"):
            self._rows = self._head if tag == "thead" else self._body
        elif tag == "tr" or (tag in ("td", "th") and not rows):
            rows.append([])
        if tag in ("td", "th"):
            self._words.append(" ")
            style = (
                f"{self._styles.get(attributes.get('id', ''), '')};{attributes.get('style', '')}"
            )
            self._cell = _empty_cell(tag == "th", attributes, style)

    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden:
            self._hidden = ""
        elif tag == "caption":
            self._caption = " ".join(self._text.split())
        elif tag in ("td", "th", "thead", "table") and self._rows is not None:
            self._end_cell()
            if tag == "thead":
                self._rows = self._body
            elif tag == "table":
                self._parts += [_table(self._head, self._body, self._caption), ""]
                self._rows = None
        elif tag in _BREAKS:
            self._add("\n")

    def handle_data(self, data: str) -> None:
        if self._hidden == "style":
            for rule in data.split("}"):
                selectors, _, declarations = rule.partition("{")
                for name in (one.strip().removeprefix("#") for one in selectors.split(",")):
                    self._styles[name] = f"{self._styles.get(name, '')};{declarations}"
        elif not self._hidden:
            self._add(data)

    def _add(self, text: str) -> None:
        self._words.append(text)
        if self._rows is None:
            self._parts[-1] = f"{self._parts[-1]}{text}"
        else:
            self._text += text

    def _end_cell(self) -> None:
        if self._cell and self._rows:
            self._rows[-1].append(structs.replace(self._cell, text=" ".join(self._text.split())))
        self._cell, self._text = None, ""


def _tidy(text: str) -> str:
    return "\n".join(" ".join(line.split()) for line in text.split("\n") if line.strip())


def _empty_cell(is_header: bool, attributes: dict[str, str], style: str) -> TableCell:
    spans = (attributes.get(name, "") for name in ("rowspan", "colspan"))
    rows, columns = (min(max(int(n[:9]), 1), _MAX_SPAN) if n.isdecimal() else 1 for n in spans)
    pairs = (declaration.partition(":") for declaration in style.lower().split(";"))
    rules = {name.strip(): value.replace("!important", "").strip() for name, _, value in pairs}
    background = _colour(rules.get("background-color") or rules.get("background"))
    is_bold = rules.get("font-weight") in ("bold", "bolder", "600", "700", "800", "900")
    return TableCell("", is_header, rows, columns, _colour(rules.get("color")), background, is_bold)


def _colour(css: str | None) -> str:
    """As it looks on white."""
    if not css:
        return ""
    from tinycss2.color3 import RGBA, parse_color

    if not isinstance(colour := parse_color(css), RGBA) or not colour.alpha:
        return ""
    shown = (1 - colour.alpha * (1 - min(max(part, 0), 1)) for part in colour[:3])
    return "#" + "".join(f"{round(255 * part):02x}" for part in shown)


def _table(head: list[Row], body: list[Row], caption: str) -> Table:
    head = [row for row in head if row]
    if not head and len(body) > 1 and all(cell.is_header or not cell.text for cell in body[0]):
        head, body = body[:1], body[1:]
    if len(head) > 1 and (joined := _with_index_names(*head[-2:])):
        head = [*head[:-2], joined]
    return Table(tuple(map(tuple, head)), tuple(map(tuple, body)), caption)


def _with_index_names(columns: Row, names: Row) -> Row | None:
    """pandas gives the index's names a row of their own. They fit in the corner if it is empty."""
    if len(columns) != len(names):
        return None
    pairs = list(zip(columns, names, strict=True))
    if any((a.text and b.text) or a.columns != b.columns or a.rows > 1 for a, b in pairs):
        return None
    return [column if column.text else name for column, name in pairs]


def _shortened(table: Table, shape: tuple[int, int]) -> Table:
    if not any(cell.text in _ELLIPSES for row in (*table.head, *table.body) for cell in row):
        return table
    head, body = (
        tuple(
            tuple(structs.replace(cell, text="…") if cell.text == "..." else cell for cell in row)
            for row in rows
        )
        for rows in (table.head, table.body)
    )
    return Table(head, body, table.caption, shape)
