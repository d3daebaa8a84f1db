"""Block tokens to the document's body."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any

from markdown_it.common.utils import unescapeAll
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token

from polycop.diagnostics import Mistake, Place, Problem, mistake
from polycop.document.tree import PRIVATE, Node
from polycop.read.expansion import SLOT, Expansion
from polycop.read.parse.attributes import parse_attributes, split_heading
from polycop.read.parse.blocks import check_classes, close_block, open_block
from polycop.read.parse.dialects import DEFINED_TERM, LETTERED, as_alert, with_boxes
from polycop.read.parse.footnotes import DEFINITION, attach_footnotes
from polycop.read.parse.inlines import inlines
from polycop.read.parse.leftovers import leftovers
from polycop.read.parse.markdown import MAX_NESTING, hide_bars, parser
from polycop.read.parse.markers import Fault, damaged_markers, displaced_lines
from polycop.read.parse.source import Source

#: Written among the words of a paragraph, these still stand alone.
_LIFTED = ("plot", "recipe", "answer", "equation")
_PLAIN = {"list_item_open": "item", "table_open": "grid"}
_SWALLOWED = re.compile(r"^[ \t]*:{3,}[ \t]*\{?[.\w]", re.MULTILINE)
_RAW_FORMULA = re.compile(r"\$[A-Za-z\\][^$]{0,200}(?<!\s)\$")
_MISTYPED = re.compile(r"^[ \t\u00a0]*(?::[: \u00a0]*:|;;;)[ \t]*\{?\.?[a-z]", re.MULTILINE)


def parse(expansion: Expansion, problems: list[Problem]) -> Node:
    return _Builder(expansion, problems).body()


def parse_line(text: str, place: Place, problems: list[Problem]) -> Node:
    """A title or a definition: Markdown with no blocks and no Jinja."""
    builder = _Builder(Expansion.literal(text, place), problems)
    builder.report(damaged_markers(parser().parseInline(text), []))
    return Node("title", place, (*builder.prose(text, 0),))


class _Builder:
    def __init__(self, expansion: Expansion, problems: list[Problem]) -> None:
        self._text = hide_bars(expansion.text)
        self._lines = self._text.split("\n")
        self._source = Source(expansion, problems)
        self._after_tags = expansion.after_tags
        self._problems = problems
        self._env: dict[str, Any] = {}
        self._line = 0
        #: The lines that open and close each private block.
        self._private: list[tuple[int, int]] = []

    def body(self) -> Node:
        try:
            tokens = parser().parse(self._text, self._env)
        except RecursionError:
            raise mistake(
                "the text is nested too deeply", self._source.place(0), "simplify it"
            ) from None
        except Mistake as error:
            raise Mistake(*(p.asked_from(self._source.place(0)) for p in error.problems)) from None
        body = Node("body", self._source.place(0), (*self._blocks(iter(tokens), 0),))
        self.report(damaged_markers(tokens, self._lines))
        self.report(displaced_lines(self._private, self._lines))
        if "[x]" in self._text.lower() or "[ ]" in self._text:
            body = body.rewrite(with_boxes)
        return attach_footnotes(body, self._source)

    def report(self, faults: Iterable[Fault]) -> None:
        for line, message, hint in faults:
            self._source.report(message, self._source.place(line), hint)

    def prose(self, text: str, line: int) -> list[Node]:
        return self._unlifted(self._inlines(parser().parseInline(text, self._env)[0], line))

    def _blocks(self, tokens: Iterator[Token], depth: int) -> list[Node]:
        """The nodes up to the token that closes this level, with ::: lines paired."""
        levels: list[list[Node]] = [[]]
        opened: list[Node] = []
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
                opened.append(self._open(self._source.with_ids(token.info), place))
                levels.append(list(opened[-1].children))
                starts.append(self._line)
            elif opened:
                block, start = opened.pop().holding(levels.pop()), starts.pop()
                levels[-1].append(self._shaped(block, close_block))
                if block.kind in PRIVATE:
                    self._private.append((start, self._line))
            else:
                hint = "remove it, or check the line that should open the block"
                self._source.report("this ::: closes no block", place, hint)
        for block in opened:
            if block.kind != "failed":
                hint = "end it with a line of ::: at the same indentation"
                self._source.report(f"this {block.kind} is not closed", block.place, hint)
        return [node for level in levels for node in level]

    def _open(self, info: str, place: Place) -> Node:
        try:
            return open_block(info, place, lambda text: self.prose(text, self._line))
        except Mistake as error:
            self._problems += error.problems
            identifier = re.search(r"#([\w-]+)", info)
            return Node("failed", place, id=identifier[1] if identifier else "")

    def _shaped(self, block: Node, shape: Callable[[Node], Node]) -> Node:
        try:
            return shape(block)
        except Mistake as error:
            self._problems += error.problems
            return block

    def _block(self, token: Token, place: Place, tokens: Iterator[Token], depth: int) -> list[Node]:
        source, line = self._source, self._line
        if token.type in ("paragraph_open", "heading_open", "th_open", "td_open"):
            inline, _ = next(tokens), next(tokens)
            return self._leaf(token, inline, place)
        if token.type in ("html_block", "code_block") and not token.content.startswith("<!--"):
            self._refuse_marker(
                _SWALLOWED, token.content, "put an empty line before it, and do not indent it"
            )
        match token.type:
            case "fence" | "code_block":
                return [self._code(token, place)]
            case "html_block":
                text = source.html(token.content, place)
                if _RAW_FORMULA.search(text) and not re.search("<(script|style|pre|code)", text):
                    hint = "put an empty line between the tag and the text"
                    source.report("a formula is not typeset inside HTML", place, hint)
                attrs = source.computed(token.content)
                return [Node("html", place, text=text, attrs=attrs)] if text.strip() else []
            case "hr":
                return [Node("rule", place)]
            case "display":
                return [source.formula("equation", token.content, place, token.info)]
        children = (*self._blocks(tokens, depth),)
        match token.type:
            case "bullet_list_open" | "ordered_list_open":
                attrs = {"start": str(token.attrs.get("start", 1))} if token.tag == "ol" else {}
                if lettered := self._env.get(LETTERED, {}).get(line) if attrs else None:
                    attrs = {"marker": lettered[0], "start": str(lettered[1])}
                return [Node("listing", place, children, attrs=attrs)]
            case "blockquote_open":
                return [self._shaped(Node("quote", place, children), as_alert)]
            case "thead_open" | "tbody_open":
                return list(children)
            case "tr_open":
                typed = escapedSplit(self._lines[line].strip("> \t").strip("|"))
                if any(cell.strip() for cell in typed[len(children) :]):
                    hint = r"add a column to the header, or write \| for a bar"
                    source.report("this row has more cells than its table", place, hint)
                if len(children) > 1 and "|" not in self._lines[line]:
                    hint = "put an empty line after the table"
                    source.report("this line would become a row of the table", place, hint)
                return [Node("row", place, children)]
            case "footnote_reference_open":
                return [Node(DEFINITION, place, children, text=token.meta["label"])]
        return [Node(_PLAIN[token.type], place, children)]

    def _code(self, token: Token, place: Place) -> Node:
        source = self._source
        is_computed = self._line in self._after_tags or SLOT.search(token.content)
        if token.type == "code_block" and is_computed and not _SWALLOWED.search(token.content):
            hint = "do not indent the text inside {% for %}, {% if %} or a macro"
            source.report("these indented lines would be shown as code", place, hint)
        language = "".join(source.plain(unescapeAll(token.info)).split()[:1])
        if language.startswith("{") and not language.startswith("{."):
            hint = 'write ```python to show code, or {{ recipe("topic.name") }} to run it'
            source.report("code in a lesson is not run", place, hint)
        attrs = {"language": language.removeprefix("{.").removesuffix("}")} if language else {}
        return Node("code", place, text=source.plain(token.content), attrs=attrs)

    def _leaf(self, token: Token, inline: Token, place: Place) -> list[Node]:
        if token.type == "heading_open":
            return [self._heading(token.tag[1], inline, place)]
        if token.type == "paragraph_open" and (entry := DEFINED_TERM.fullmatch(inline.content)):
            return self._definition(entry[1], entry[2], token, place)
        nodes = self._inlines(inline, self._line)
        if token.type != "paragraph_open":
            attrs = {"head": "true"} if token.tag == "th" else {}
            attrs |= {"align": str(token.attrs["style"])[11:]} if token.attrs else {}
            return [Node("cell", place, (*self._unlifted(nodes),), attrs=attrs)]
        self._refuse_marker(
            _MISTYPED, inline.content, "start the line with exactly :::, not indented"
        )
        attrs = {"tight": "true"} if token.hidden else {}
        blocks: list[Node] = []
        for lifted, group in groupby(nodes, lambda node: node.kind in _LIFTED):
            run = list(group)
            if lifted:
                blocks += run
            elif len(run) == len(nodes) or any(n.kind != "text" or n.text.strip() for n in run):
                blocks.append(Node("paragraph", run[0].place, (*self._unlifted(run),), attrs=attrs))
        return blocks

    def _definition(self, term: str, text: str, paragraph: Token, place: Place) -> list[Node]:
        """A term in bold, over each of its definitions."""
        nodes, line = [Node("strong", place, (*self.prose(term, self._line),))], self._line + 1
        for definition in re.split(r"\n[ \t]*:[ \t]+", text):
            nodes += [Node("line-break", place), *self.prose(definition, line)]
            line += definition.count("\n") + 1
        attrs = {"tight": "true"} if paragraph.hidden else {}
        return [Node("paragraph", place, (*nodes,), attrs=attrs)]

    def _heading(self, level: str, inline: Token, place: Place) -> Node:
        words, braces = split_heading(inline.content)
        children = (*self.prose(words, self._line),)
        try:
            marks = parse_attributes(self._source.with_ids(braces), place)
            check_classes(marks.classes, place)
            for key in marks.values:
                raise mistake(f"a heading has no setting '{key}'", place, "remove it")
        except Mistake as error:
            self._problems += error.problems
            return Node("heading", place, children, attrs={"level": level})
        attrs = {"level": level}
        return Node("heading", place, children, id=marks.id, classes=marks.classes, attrs=attrs)

    def _inlines(self, inline: Token, line: int) -> list[Node]:
        for offset, message, hint in leftovers(inline):
            self._source.report(
                self._source.plain(message), self._source.place(line + offset), hint
            )
        return inlines(inline.children or (), line, self._source, self._env)

    def _unlifted(self, nodes: list[Node]) -> list[Node]:
        for inner in (inner for node in nodes for inner in node.walk() if inner.kind in _LIFTED):
            if inner.kind == "equation":
                hint = "use $…$ here, or give the formula a paragraph of its own"
                self._source.report("a displayed formula cannot go here", inner.place, hint)
            else:
                self._source.misplaced(inner)
        return nodes

    def _refuse_marker(self, pattern: re.Pattern[str], text: str, hint: str) -> None:
        """A block's first line taken for text would publish a solution."""
        if found := pattern.search(text):
            place = self._source.place(self._line + text.count("\n", 0, found.start()))
            self._source.report("this line does not open a block", place, hint)
