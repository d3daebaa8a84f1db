"""Write elements as a lesson's Markdown."""

import re
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from textwrap import indent
from urllib.parse import quote

from polycop.document.blocks import BlockKind
from polycop.document.citation import KEY
from polycop.document.nodes import LIST_LABELS
from polycop.importing.lesson import ImportedLesson, fenced
from polycop.importing.tree.elements import BLOCKS, STYLES, Element, is_blank
from polycop.importing.tree.escaping import (
    SOFT_SPACE,
    WIDTH,
    code_span,
    escaped,
    formula,
    one_line,
    wrapped,
)

#: Markdown's marks, where it has some, and the HTML that works beside any letter.
_STYLES = {
    "emphasis": ("*", "<em>", "</em>"),
    "strong": ("**", "<strong>", "</strong>"),
    "struck": ("~~", "<del>", "</del>"),
    "underline": ("", "<u>", "</u>"),
    "sup": ("", "<sup>", "</sup>"),
    "sub": ("", "<sub>", "</sub>"),
    "smallcaps": ("", "[", "]{.smallcaps}"),
}
#: The width of a line of text, in each unit.
_LINE = {"%": 100, "cm": 16, "in": 6.3}
_UNDESCRIBED = "pictures with no description get their file's name: say what each shows"
_RULES = {"l": ":--", "c": ":-:", "r": "--:"}
_SIDES = {"c": ' align="center"', "r": ' align="right"'}
_EDGES = re.compile(rf"([{SOFT_SPACE}\s]*)(.*?)((?:[{SOFT_SPACE}\s]|\\\n)*)", re.DOTALL)


def item_markers(block: Element) -> list[str]:
    numbers = range(block.level, block.level + len(block.children))
    if not block.kind:
        return ["-" for _ in numbers]
    letters = next((names for names in LIST_LABELS.values() if names[0] == block.kind), ())
    if numbers.start >= 1 and numbers.stop - 1 <= len(letters):
        return [f"{letters[number - 1]})" for number in numbers]
    return [f"{number}." for number in numbers]


class MarkdownWriter:
    """Writes one lesson, and gives it its files and its notes of what was not converted."""

    def __init__(self, lesson: ImportedLesson, kind_of: Callable[[Element], BlockKind]) -> None:
        self._lesson = lesson
        self._kind_of = kind_of
        self._levels: list[int] = []
        self._footnotes: list[Element] = []
        self._footnote_count = 0
        self._reported: set[str] = set()
        self._width = WIDTH

    def blocks(self, blocks: Sequence[Element], separator: str = "\n\n") -> str:
        """A footnote's text follows its call, so it is as private as that is."""
        written: list[str] = []
        last = None
        outer, self._footnotes = self._footnotes, []
        for block in blocks:
            if not (markdown := self._block(block)):
                continue
            if last and last.tag == block.tag == "list" and bool(last.kind) == bool(block.kind):
                written.append("<!-- -->")
            written.append(markdown)
            last = block
            while self._footnotes:
                note = self._footnotes.pop(0)
                words = self._indented(note.children, f"[^{note.id}]:", 4)
                written.append(words if separator == "\n\n" else f"\n{words}\n")
        self._footnotes = outer
        return separator.join(written)

    def _mark(self, element: Element) -> str:
        """What has one cause, such as an unknown command, is listed once."""
        is_repeated = element.tag in ("code", "block") and element.problem in self._reported
        if not element.problem or is_repeated:
            return ""
        self._reported.add(element.problem)
        return self._lesson.note(element.problem)

    def _block(self, block: Element) -> str:
        match block.tag:
            case "paragraph":
                words = self.line(block.children).rstrip(SOFT_SPACE).removesuffix("\\\n")
                return self._mark(block) + wrapped(words, self._width)
            case "heading":
                return self._mark(block) + self._heading(block)
            case "list":
                return self._list(block)
            case "quote":
                return indent(self.blocks(block.children), "> ", lambda _: True).replace(
                    " \n", "\n"
                )
            case "listing":
                return self._mark(block) + fenced(block.text, block.kind)
            case "equation":
                return self._mark(block) + _equation(block)
            case "rule":
                return "* * *"
            case "table":
                return self._mark(block) + self._table(block)
            case "block" | "float":
                return self._container(block)
            case "image":
                # In a figure, the caption describes it.
                return self._image(block, "") + self._mark(block)
        return self.blocks(block.children) if block.tag in BLOCKS else ""

    def _heading(self, heading: Element) -> str:
        self._levels = [*(one for one in self._levels if one < heading.level), heading.level]
        settings = [f"#{heading.id}"] * bool(heading.id)
        settings += [".unnumbered"] * (not heading.is_numbered and len(self._levels) < 3)
        words = one_line(self.line(heading.children)).replace("#", "\\#").replace("\\\\#", "\\#")
        return "#" * min(len(self._levels) + 1, 6) + f" {words}{_braced(settings)}"

    def _list(self, block: Element) -> str:
        is_tight = all(
            [one.tag for one in item.children] in ([], ["paragraph"], ["paragraph", "list"])
            and not item.find("footnote")
            and all(one.kind in ("", "1") and one.level < 2 for one in item.find("list"))
            for item in block.children
        )
        separator = "\n" if is_tight else "\n\n"
        return separator.join(
            self._indented(item.children, marker, len(marker) + 1, separator)
            for item, marker in zip(block.children, item_markers(block), strict=True)
        )

    def _indented(
        self, blocks: Sequence[Element], marker: str, width: int, separator: str = "\n\n"
    ) -> str:
        self._width -= width
        markdown = indent(self.blocks(blocks, separator), " " * width)
        self._width += width
        return f"{marker} {markdown[width:]}".rstrip(" ")

    def _container(self, block: Element) -> str:
        kind = self._kind_of(block)
        settings = [f"#{block.id}"] * bool(block.id)
        if not block.is_numbered and kind.numbering == "always" and not block.id:
            settings.append(".unnumbered")
        content = block.children
        if title := block.child("title"):
            words = re.sub(r'"([^"]*)"', r"“\1”", one_line(self.line(title.children)))
            # Braces of a formula may stand in a title, but a footnote or a mark may not.
            if words and '"' not in words:
                settings.append(f'title="{words}"')
                content = [one for one in content if one is not title]
            else:
                title.tag, title.children = "paragraph", [Element("strong", title.children)]
        if block.tag == "float":
            settings += filter(None, [block.size, _columns(block)])
        levels = self._levels
        inner = self.blocks(content)
        self._levels = levels
        opening = f"{self._mark(block)}::: {kind.name}{_braced(settings)}"
        return "\n".join(filter(None, [opening, inner, ":::"]))

    def _table(self, table: Element) -> str:
        rows = [row for row in table.children if row.children]
        is_plain = [row.is_header for row in rows] == [True] + [False] * (len(rows) - 1) and all(
            cell.columns == cell.rows == 1 for row in rows for cell in row.children
        )
        if is_plain:
            count = max(len(row.children) for row in rows)
            grid = [[self._cell(cell, is_piped=True) for cell in row.children] for row in rows]
            lines = ["| " + " | ".join(row + [""] * (count - len(row))) + " |" for row in grid]
            sides = [cell.kind for cell in rows[-1].children] + [""] * count
            rule = "|" + "|".join(_RULES.get(side, "---") for side in sides[:count]) + "|"
            return "\n".join([lines[0], rule, *lines[1:]])
        lines = []
        for row in rows:
            tag = "th" if row.is_header else "td"
            cells = (f"<{tag}{_spans(one)}>{self._cell(one)}</{tag}>" for one in row.children)
            lines.append(f"<tr>{''.join(cells)}</tr>")
        return "\n".join(["<table>", *lines, "</table>"])

    def _cell(self, cell: Element, is_piped: bool = False) -> str:
        def lines(block: Element) -> list[str]:
            if block.tag in ("paragraph", "title"):
                return [self.line(block.children).replace("\\\n", "<br>")]
            if block.tag == "equation":
                return [self.line([Element("math", text=r"\displaystyle " + block.text)])]
            inner = [lines(child) for child in block.children]
            if block.tag == "list":
                markers = (one.replace("-", "•") for one in item_markers(block))
                return [f"{a} {' '.join(b)}" for a, b in zip(markers, inner, strict=True)]
            flat = [line for child in inner for line in child]
            return [" ".join(flat)] if block.tag == "row" else flat

        words = one_line("<br>".join(lines(cell)))
        # The bars of a formula part no cells.
        bars = r"\\.|\$(?:\\.|[^$\\])+\$|(\|)"
        return (
            re.sub(bars, lambda found: r"\|" if found[1] else found[0], words)
            if is_piped
            else words
        )

    def line(self, elements: Sequence[Element]) -> str:
        written = ""
        for index, element in enumerate(elements):
            after = elements[index + 1] if index + 1 < len(elements) else None
            if element.tag in _STYLES:
                written += self._styled(element, written[-1:], after)
                continue
            if element.tag == "break":
                if written.strip(SOFT_SPACE) and not written.rstrip(SOFT_SPACE).endswith("\n"):
                    written = written.rstrip(SOFT_SPACE) + "\\\n"
                continue
            markdown = self._inline(element)
            if element.tag == "math" and markdown:
                is_price = written[-1:].isdigit() or (after and after.words()[:1].isdigit())
                markdown = "${}" + markdown[1:] if is_price else markdown
                if written.endswith("$") and elements[index - 1].tag == "math":
                    written, markdown = written[:-1], " " + markdown[1:]
            elif (
                element.tag == "text" and written.endswith("]") and markdown[:1] in ("(", "[", ":")
            ):
                markdown = f"&#{ord(markdown[0])};{markdown[1:]}"
            elif markdown[:1] in ("`", "[") and written[-1:] == markdown[0].replace("[", "]"):
                written += SOFT_SPACE
            if written.endswith("[") and markdown[:1] in ("@", "["):
                written = written[:-1] + "&#91;"
            if written.endswith("!") and markdown.startswith("["):
                written = written[:-1] + "\\!"
            written += markdown + self._mark(element)
        return written

    def _inline(self, element: Element) -> str:
        match element.tag:
            case "text":
                return escaped(element.text)
            case "markdown":
                return element.text
            case "code":
                return code_span(element.text)
            case "math":
                tex = re.sub(r"(?<!\\)((?:\\\\)*)\\$", r"\1\\ {}", " ".join(element.text.split()))
                return f"${formula(tex)}$" if tex else ""
            case "image":
                if not (element.words() or element.problem or _UNDESCRIBED in self._reported):
                    element.problem = _UNDESCRIBED
                return self._image(element, PurePosixPath(element.text).stem)
            case "link":
                return self._link(element)
            case "citation":
                return self._citation(element)
            case "footnote":
                self._footnote_count += 1
                element.id = str(self._footnote_count)
                self._footnotes.append(element)
                return f"[^{element.id}]"
        return ""

    def _styled(self, element: Element, before: str, after: Element | None) -> str:
        for inner in element.walk():
            if inner is not element and inner.tag == element.tag:
                inner.tag = "group"
        children = [one for child in element.children for one in _ungrouped(child)]
        found = _EDGES.fullmatch(self.line(children))
        assert found
        start, words, end = found.groups()
        has_letters = not all(one.tag in ("math", "image") or is_blank(one) for one in children)
        if not words or not (has_letters or element.tag in ("sup", "sub")):
            return found[0]
        mark, opening, closing = _STYLES[element.tag]
        touches_before = not start and re.match(r"[\w*~)\]]", before)
        touches_after = (
            not end and after and (after.tag in STYLES or re.match(r"[\w(]", after.words()))
        )
        if mark and not touches_before and not touches_after:
            opening = closing = mark
        return start + opening + words + closing + end

    def _image(self, image: Element, otherwise: str) -> str:
        assert image.file is not None
        name = self._lesson.attach(image.file, PurePosixPath(image.text).name)
        words = image.words() or re.sub(r"[-_]+", " ", otherwise)
        described = one_line(escaped(re.sub(r"[\[\]]", "", words)))
        size = f"{{{image.size}}}" if image.size else ""
        return f"![{described}]({name}){size}"

    def _link(self, link: Element) -> str:
        address = quote(link.text, safe="/:?#@!&'*+,;=%~")
        if link.words() == link.text and re.match(r"\w+://", address):
            return f"<{address}>"
        words = one_line(self.line(link.children))
        if words.count("[") != words.count("]"):
            words = words.replace("[", "&#91;").replace("]", "&#93;")
        address = f"https://{address}" if address.startswith("www.") else address
        if re.match(r"https?:|mailto:|ftp:|#|\.\./[\w-]+/(?:#|$)", address):
            return f"[{words}]({address})" if words else ""
        if "@" in address or words == one_line(escaped(link.text)):
            return words
        mark = self._lesson.note(f"the link to '{link.text}' leads out of the course")
        return f"{words} ({code_span(link.text)}){mark}"

    def _citation(self, citation: Element) -> str:
        """Each work cited has its key, and the words before and after it as its two children."""
        parts = []
        for work in citation.children:
            before, after = (
                one_line(re.sub(r"[][@;$`<\\*_]", "", one.words())) for one in work.children
            )
            key = work.text if re.fullmatch(KEY, work.text) else f"{{{work.text}}}"
            sign = "-@" if citation.kind == "year" else "@"
            parts.append(f"{before} {sign}{key}".strip() + (f", {after}" if after else ""))
        if citation.kind == "narrative" and not citation.words().strip():
            return ", ".join(parts)
        return "[" + "; ".join(parts) + "]"


def _ungrouped(element: Element) -> list[Element]:
    if element.tag != "group":
        element.children = [one for child in element.children for one in _ungrouped(child)]
        return [element]
    return [one for child in element.children for one in _ungrouped(child)]


def _braced(settings: list[str]) -> str:
    return f" {{{' '.join(settings)}}}" if settings else ""


def _spans(cell: Element) -> str:
    spans = (("colspan", cell.columns), ("rowspan", cell.rows))
    return "".join(f' {name}="{n}"' for name, n in spans if n > 1) + _SIDES.get(cell.kind, "")


def _columns(figure: Element) -> str:
    """Plain pictures that were narrow enough stood side by side."""
    images = [one for one in figure.children if one.tag == "image"]
    widths = [re.fullmatch(r"width=([\d.]+)(%|cm|in)", one.size) for one in images]
    if len(images) < 2 or not all(widths):
        return ""
    shares = [max(round(100 * float(one[1]) / _LINE[one[2]]), 1) for one in widths if one]
    rows: list[list[int]] = []
    for share in shares:
        if not rows or sum(rows[-1]) + share > 100:
            rows.append([])
        rows[-1].append(share)
    if len(rows) == len(images):
        return ""
    for image in images:
        image.size = ""
    if (count := min(len(images), 100 // max(shares))) > 1:
        return f"columns={count}"
    gaps = ((100 - sum(row)) // 2 for row in rows)
    layout = [[-gap, *row, -gap] if gap > 0 else row for row, gap in zip(rows, gaps, strict=True)]
    return f'layout="{layout}"'


def _equation(equation: Element) -> str:
    # A line that starts with > would be a quotation.
    tex = re.sub(r"\n\s*(?=[>:`~]|[-+=*]\s*\n)", " ", formula(equation.text))
    lines = [line.strip() for line in tex.split("\n") if line.strip()]
    if len(" ".join(lines)) < WIDTH and "\\\\" not in tex:
        lines = [" ".join(lines)] if lines else []
    if equation.kind:
        return "\n".join(
            ["$$", rf"\begin{{{equation.kind}}}", *lines, rf"\end{{{equation.kind}}}", "$$"]
        )
    label = f" {{#{equation.id}}}" if equation.id else ""
    return "\n".join(["$$", *lines, "$$" + label]) if lines else ""
