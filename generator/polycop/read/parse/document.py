"""Block tokens to the document's body."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from markdown_it.token import Token
from msgspec import structs

from polycop.diagnostics import Diagnostics, Mistake, Place, mistake
from polycop.document.blocks import BUILT_IN, BlockKind, Registry, reference_prefixes
from polycop.document.nodes import (
    Alignment,
    Block,
    Body,
    Cell,
    Code,
    Division,
    Equation,
    Failed,
    Figure,
    Heading,
    InlineMath,
    LineBreak,
    List,
    ListItem,
    N,
    Node,
    NumericAnswer,
    Paragraph,
    Plot,
    Quote,
    RawBlock,
    Rule,
    Strong,
    Table,
    TableCell,
    TableRow,
    Title,
)
from polycop.document.slides import NOTES
from polycop.document.tree import is_space
from polycop.read.expansion import SLOT, Expansion
from polycop.read.parse import compat
from polycop.read.parse.attributes import parse_attributes, split_heading
from polycop.read.parse.blocks import close_block, open_block, read_marks
from polycop.read.parse.cells import CELL_FENCE, read_cell
from polycop.read.parse.dialects import DEFINED_TERM, as_alert, with_boxes
from polycop.read.parse.figures import OpenFigure
from polycop.read.parse.footnotes import FootnoteText, attach_footnotes
from polycop.read.parse.html_tables import DROPPED
from polycop.read.parse.inlines import inlines
from polycop.read.parse.layout import OpenLayout, close_layout, gathered
from polycop.read.parse.lettered import MARKERS, lettered_lists
from polycop.read.parse.lint import doubts, lint
from polycop.read.parse.markdown import MAX_NESTING, PREFIXES, hide_bars, parser
from polycop.read.parse.markers import SEEN_IN_JUPYTER, Fault, damaged_markers, displaced_lines
from polycop.read.parse.omissions import (
    check_link_definitions,
    keep_item_numbers,
    numbered_as_typed,
)
from polycop.read.parse.open_solutions import check_open_solutions
from polycop.read.parse.slides import finish_slides
from polycop.read.parse.source import Source
from polycop.read.parse.table_tokens import IS_CONVERTED

#: Written among the words of a paragraph, these still stand alone.
_STANDALONE = (Plot, Cell, NumericAnswer, Equation, Figure, Paragraph, Division)
_ALIGNMENTS: dict[object, Alignment] = {
    "text-align:left": "left",
    "text-align:center": "center",
    "text-align:right": "right",
}
_OPENING_LINE = re.compile(r"^[ \t]*:{3,}[ \t]*\{?[.\w]", re.MULTILINE)
_RAW_FORMULA = re.compile(r"\$[A-Za-z\\][^$]{0,200}(?<!\s)\$")
_HEADING_NUMBER = re.compile(r"([1-9]\d?(?:(?:\.\d\d?)+\.?|\.)) +(\w)")
_MISTYPED_OPENING = re.compile(r"^[ \t\u00a0]*(?::[: \u00a0]*:|;;;)[ \t]*\{?\.?[a-z]", re.MULTILINE)


def parse(
    expansion: Expansion,
    kinds: Registry,
    diagnostics: Diagnostics,
    execute: Mapping[str, str] | None = None,
) -> Body:
    """`execute` holds the options of all its cells."""
    return _Builder(expansion, kinds, diagnostics, execute).body()


def parse_line(text: str, place: Place, diagnostics: Diagnostics) -> Title:
    """A title or a definition: Markdown with no blocks and no Jinja."""
    builder = _Builder(Expansion.literal(text, place), BUILT_IN, diagnostics)
    builder.report(damaged_markers(parser().parseInline(text), [], BUILT_IN))
    return Title(place, (*builder.prose(text, 0),))


def _in_line(node: Node) -> tuple[Node]:
    """Jupyter displays a formula anywhere, even in a heading, a cell or bold words."""
    if not isinstance(node, Equation):
        return (node,)
    return (InlineMath(node.place, rf"\displaystyle {node.tex}", node.neutral, node.values),)


class _Builder:
    """Turns markdown-it's flat list of tokens into a tree, and reports the mistakes in it."""

    def __init__(
        self,
        expansion: Expansion,
        kinds: Registry,
        diagnostics: Diagnostics,
        execute: Mapping[str, str] | None = None,
    ) -> None:
        self._kinds, self._execute = kinds, execute or {}
        self._text = hide_bars(expansion.text)
        self._lines = self._text.split("\n")
        self._source = Source(expansion, diagnostics)
        self._after_tags = expansion.after_tags
        self._diagnostics = diagnostics
        self._env: dict[str, Any] = {PREFIXES: reference_prefixes(kinds)}
        self._line = 0
        #: The lines that open and close each private block.
        self._private: list[tuple[int, int]] = []
        self._notes: list[tuple[int, int]] = []

    def body(self) -> Body:
        try:
            tokens = parser().parse(self._text, self._env)
        except RecursionError:
            raise mistake(
                "the text is nested too deeply", self._source.place(0), "simplify it"
            ) from None
        except Mistake as error:
            raise Mistake(*(p.at(self._source.place(0)) for p in error.problems)) from None
        keep_item_numbers(tokens)
        body = Body(self._source.place(0), (*self._blocks(iter(tokens), 0),))
        check_link_definitions(self._text, self._env, self._source)
        check_open_solutions(body, self._kinds, self._source)
        self.report(damaged_markers(tokens, self._lines, self._kinds))
        self.report(displaced_lines(self._private, self._lines))
        self.report(displaced_lines(self._notes, self._lines, is_strict=True))
        if "[x]" in self._text.lower() or "[ ]" in self._text:
            body = body.rewrite(with_boxes)
        body = attach_footnotes(body, self._source)
        has_slides = "slide" in self._text or NOTES in self._text
        return finish_slides(body, self._source) if has_slides else body

    def report(self, faults: Iterable[Fault]) -> None:
        for line, message, hint in faults:
            report = self._source.object_to if message in SEEN_IN_JUPYTER else self._source.report
            report(message, self._source.place(line), hint)

    def prose(self, text: str, line: int) -> list[Node]:
        return self._inline_only(self._inlines(parser().parseInline(text, self._env)[0], line))

    def _blocks(self, tokens: Iterator[Token], depth: int) -> list[Node]:
        """The nodes up to the token that closes this level, with ::: lines paired."""
        levels: list[list[Node]] = [[]]
        opened: list[Block | OpenLayout | Failed] = []
        starts: list[int] = []
        for token in tokens:
            if token.nesting < 0:
                break
            self._line = token.map[0] if token.map else self._line
            place = self._source.place(self._line)
            if depth + len(opened) > MAX_NESTING:
                raise mistake(f"blocks are nested over {MAX_NESTING} deep", place, "simplify this")
            if token.type != "colons":
                levels[-1] += self._block(token, place, tokens, depth + len(opened) + 1)
            elif token.info:
                in_figure = any(isinstance(one, OpenFigure) for one in opened)
                opened.append(self._open(self._source.with_ids(token.info), place, in_figure))
                levels.append(list(opened[-1].children))
                starts.append(self._line)
            elif opened:
                block, start = opened.pop().with_children(gathered(levels.pop())), starts.pop()
                if isinstance(block, Block) and block.kind.is_private:
                    ends = self._notes if block.kind.name == NOTES else self._private
                    ends.append((start, self._line))
                if isinstance(block, Block) and block.kind.privacy != "public":
                    block = structs.replace(block, lines=(start, self._line))
                levels[-1] += self._closed(block)
            else:
                hint = "remove it, or check the line that should open the block"
                self._source.report("this ::: closes no block", place, hint)
        for block in opened:
            if not isinstance(block, Failed):
                name = block.kind.name if isinstance(block, Block) else block.name
                hint = "end it with a line of ::: at the same indentation"
                self._source.report(f"this {name} is not closed", block.place, hint)
        return gathered([node for level in levels for node in level])

    def _open(self, info: str, place: Place, in_figure: bool) -> Block | OpenLayout | Failed:
        prose = partial(self.prose, line=self._line)
        try:
            return open_block(info, place, self._kinds, prose, in_figure)
        except Mistake as error:
            self._diagnostics.extend(error.problems)
            identifier = re.search(r"#([\w-]+)", info)
            return Failed(place, id=identifier[1] if identifier else "")

    def _closed(self, block: Block | OpenLayout | Failed) -> Sequence[Node]:
        try:
            if isinstance(block, OpenLayout):
                return close_layout(block)
            return [close_block(block) if isinstance(block, Block) else block]
        except Mistake as error:
            self._diagnostics.extend(error.problems)
            return block.children if isinstance(block, OpenLayout) else [block]

    def _converted(self, block: N, shape: Callable[[N], Node]) -> N | Node:
        try:
            return shape(block)
        except Mistake as error:
            self._diagnostics.extend(error.problems)
            return block

    def _block(self, token: Token, place: Place, tokens: Iterator[Token], depth: int) -> list[Node]:
        source, line = self._source, self._line
        if token.type in ("paragraph_open", "heading_open", "th_open", "td_open"):
            inline, _ = next(tokens), next(tokens)
            return self._leaf(token, inline, place)
        if token.type in ("html_block", "code_block") and not token.content.startswith("<!--"):
            self._refuse_marker(
                _OPENING_LINE, token.content, "put an empty line before it, and do not indent it"
            )
        match token.type:
            case "fence" | "code_block":
                return [self._code(token, place)]
            case "html_block":
                text = source.html(token.content, place)
                if _RAW_FORMULA.search(text) and not re.search("<(script|style|pre|code)", text):
                    hint = "put an empty line between the tag and the text"
                    source.object_to("a formula is not typeset inside HTML", place, hint)
                values = source.values_in(token.content)
                return [RawBlock(place, text=text, values=values)] if text.strip() else []
            case "hr":
                return [Rule(place)]
            case "display":
                return [source.equation(token.content, place, token.info)]
        children = (*self._blocks(tokens, depth),)
        match token.type:
            case "bullet_list_open":
                return [List(place, children)]
            case "ordered_list_open":
                if markers := token.meta.get(MARKERS):
                    return lettered_lists(children, markers)
                whole = List(place, children, int(token.attrs.get("start", 1)))
                return [*numbered_as_typed(whole, token.meta["numbers"], source)]
            case "list_item_open":
                return [ListItem(place, children)]
            case "blockquote_open":
                return [
                    self._converted(Quote(place, children), partial(as_alert, kinds=self._kinds))
                ]
            case "table_open":
                if dropped := token.meta.get(DROPPED):
                    message = f"this table takes the course's look, and loses its '{dropped}'"
                    source.warn(message, place, "remove it; to stress a cell, write **bold**")
                return [Table(place, children)]
            case "tr_open" if IS_CONVERTED in token.meta:
                return [TableRow(place, children)]
            case "thead_open" | "tbody_open":
                return list(children)
            case "tr_open":
                typed = compat.split_cells(self._lines[line].strip("> \t").strip("|"))
                if any(cell.strip() for cell in typed[len(children) :]):
                    hint = r"add a column to the header, or write \| for a bar"
                    source.object_to("this row has more cells than its table", place, hint)
                if len(children) > 1 and "|" not in self._lines[line]:
                    hint = "put an empty line after the table"
                    source.object_to("this line would become a row of the table", place, hint)
                return [TableRow(place, children)]
        assert token.type == "footnote_reference_open", token.type
        return [FootnoteText(place, children, token.meta["label"])]

    def _code(self, token: Token, place: Place) -> Node:
        source = self._source
        is_computed = self._line in self._after_tags or SLOT.search(token.content)
        if token.type == "code_block" and is_computed and not _OPENING_LINE.search(token.content):
            hint = "do not indent the text inside {% for %}, {% if %} or a macro"
            source.report("these indented lines would be shown as code", place, hint)
        if fence := CELL_FENCE.fullmatch(token.info.strip()):
            with self._diagnostics.catching(place):
                content = source.plain(token.content)
                return read_cell(
                    fence[1], content, self._line, self._execute, source.place, self.prose
                )
            return Failed(place)
        language = "".join(source.plain(compat.unescape(token.info)).split()[:1])
        if language.startswith("{") and not language.startswith("{."):
            hint = "write ```{python} for a cell, or drop the braces to show the code"
            source.report("only Python is run", place, hint)
        return Code(
            place, source.plain(token.content), language.removeprefix("{.").removesuffix("}")
        )

    def _leaf(self, token: Token, inline: Token, place: Place) -> list[Node]:
        if token.type == "heading_open":
            return [self._heading(int(token.tag[1]), inline, place)]
        if token.type == "paragraph_open" and (entry := DEFINED_TERM.fullmatch(inline.content)):
            return self._definition(entry[1], entry[2], token, place)
        figures = self._kinds["figure"] if token.type == "paragraph_open" else None
        nodes = self._inlines(inline, self._line, figures)
        if token.type != "paragraph_open":
            alignment = _ALIGNMENTS.get(token.attrs.get("style"), "")
            across, down = (int(token.attrs.get(name, 1)) for name in ("colspan", "rowspan"))
            words = (*self._inline_only(nodes),)
            return [TableCell(place, words, token.tag == "th", alignment, across, down)]
        self._refuse_marker(
            _MISTYPED_OPENING,
            inline.content,
            "start the line with exactly :::, not indented, or put the signs in backticks",
        )
        blocks: list[Node] = []
        for stands_alone, group in groupby(nodes, lambda node: isinstance(node, _STANDALONE)):
            run = list(group)
            if stands_alone:
                blocks += run
            elif len(run) == len(nodes) or not all(map(is_space, run)):
                blocks.append(Paragraph(run[0].place, (*self._inline_only(run),), token.hidden))
        return blocks

    def _definition(self, term: str, text: str, paragraph: Token, place: Place) -> list[Node]:
        """A term in bold, over each of its definitions."""
        nodes: list[Node] = [Strong(place, (*self.prose(term, self._line),))]
        line = self._line + 1
        for definition in re.split(r"\n[ \t]*:[ \t]+", text):
            nodes += [LineBreak(place), *self.prose(definition, line)]
            line += definition.count("\n") + 1
        return [Paragraph(place, (*nodes,), paragraph.hidden)]

    def _heading(self, level: int, inline: Token, place: Place) -> Heading:
        words, braces = split_heading(inline.content)
        children = (*self.prose(words, self._line),)
        try:
            attributes = parse_attributes(self._source.with_ids(braces), place)
            marks = read_marks(attributes.classes, place, self._kinds)
            for key in attributes.values:
                raise mistake(f"a heading has no setting '{key}'", place, "remove it")
        except Mistake as error:
            self._diagnostics.extend(error.problems)
            return Heading(place, children, level)
        if (
            "unnumbered" not in marks
            and (typed := _HEADING_NUMBER.match(words))
            and typed[2].isupper()
        ):
            hint = "remove it, or add {.unnumbered} after the heading"
            message = f"the typed number {typed[1]} may repeat this heading's own"
            self._source.warn(message, place, hint)
        return Heading(place, children, level, id=attributes.id, marks=marks)

    def _inlines(self, inline: Token, line: int, figures: BlockKind | None = None) -> list[Node]:
        for offset, message, hint in lint(inline):
            self._source.object_to(
                self._source.plain(message), self._source.place(line + offset), hint
            )
        for offset, message, hint in doubts(inline):
            self._source.warn(self._source.plain(message), self._source.place(line + offset), hint)
        return inlines(inline.children or (), line, self._source, self._env, figures)

    def _inline_only(self, nodes: list[Node]) -> list[Node]:
        """Report the plots, equations and the like among nodes that must stay in a line."""
        if nodes and nodes[0].place.in_notebook:
            nodes = [*Body(nodes[0].place, (*nodes,)).rewrite(_in_line).children]
        for inner in (inner for node in nodes for inner in node.walk()):
            if isinstance(inner, Equation):
                hint = "use $…$ here, or give the formula a paragraph of its own"
                self._source.report("a displayed formula cannot go here", inner.place, hint)
            elif isinstance(inner, Plot | Cell | NumericAnswer):
                self._source.misplaced(inner)
        return nodes

    def _refuse_marker(self, pattern: re.Pattern[str], text: str, hint: str) -> None:
        """A block's first line taken for text would publish a solution."""
        if found := pattern.search(text):
            place = self._source.place(self._line + text.count("\n", 0, found.start()))
            self._source.report("this line does not open a block", place, hint)
