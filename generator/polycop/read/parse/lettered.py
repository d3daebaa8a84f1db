"""Lists lettered a), (i) or а), which go on after a formula, a paragraph or a solution."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore

from polycop.diagnostics import mistake
from polycop.document.nodes import LIST_LABELS, List, ListMarker, Node

#: In the parser's `env`, the style and the rank of each item that starts on a line.
_LETTERS = "letters"
#: In the `meta` of a list that has lettered items, the style and the rank of each of its items.
MARKERS = "markers"
#: Each item costs a copy of the text.
MAX_LETTERED = 2_000
#: "A. Smith" starts no list.
_FIRST_ITEM = re.compile(r"(\(?)([aAiа])((?<!A)\.|\))[ \t]")
_FENCE = re.compile(r"`{3,}+(?!.*`)|~{3,}")
_HTML = re.compile(r"</?(?:div|table|center|details|p|pre)\b")
_SECTION = re.compile(r"#{1,6}[ \t]")


def lettered_plugin(markdown: MarkdownIt) -> None:
    markdown.block.ruler.before("list", "lettered", _lettered, {"alt": ["paragraph"]})
    markdown.core.ruler.after("block", "markers", _note_markers)


def _lettered(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Retype a), b) as numbers of the same width, for the rule of lists that comes next."""
    first = _FIRST_ITEM.match(state.src, state.bMarks[start] + state.tShift[start])
    if not first or state.is_code_block(start):
        return False
    style, names = next(series for series in LIST_LABELS.items() if series[1][0] == first[2])
    markers = [first[1] + name + first[3] for name in names]
    items: list[tuple[int, int]] = []
    for line, at in _level_lines(state, start, end):
        if state.src.startswith((markers[len(items)] + " ", markers[len(items)] + "\t"), at):
            items.append((line, at))
        elif state.src.startswith(first[0], at):
            break
        if len(items) == len(markers):
            break
    for rank, (line, at) in enumerate(items if len(items) > 1 else ()):
        number = "1)".rjust(len(markers[rank]), "0")
        state.src = state.src[:at] + number + state.src[at + len(number) :]
        state.env.setdefault(_LETTERS, {}).setdefault(line, []).append((style, rank + 1))
    if len(state.env.get(_LETTERS, ())) > MAX_LETTERED:
        raise mistake(f"lettered lists have over {MAX_LETTERED:,} items", hint="split the lesson")
    return False


def _level_lines(state: StateBlock, start: int, end: int) -> Iterator[tuple[int, int]]:
    """The lines that could be items beside this one, to the end of its section or its block."""
    depth, fence, in_html = 0, "", False
    for line in range(start, end):
        in_html = in_html and not state.isEmpty(line)
        if state.isEmpty(line) or state.sCount[line] > state.sCount[start]:
            continue
        text = state.src[(at := state.bMarks[line] + state.tShift[line]) : state.eMarks[line]]
        if state.sCount[line] < state.sCount[start]:
            return
        if fence:
            fence = "" if text.startswith(fence) else fence
        elif opening := _FENCE.match(text):
            fence = opening[0]
        elif text.startswith(":::"):
            depth, in_html = depth + (1 if text.strip(": \t") else -1), False
        elif not depth and _SECTION.match(text):
            return
        elif not (in_html := in_html or bool(_HTML.match(text))) and not depth:
            yield line, at
        if depth < 0:
            return


def _note_markers(state: StateCore) -> None:
    if not (letters := state.env.pop(_LETTERS, None)):
        return
    #: Backwards, so that of the items that start on one line, the innermost come first.
    items: dict[int, list[tuple[ListMarker, int]]] = {}
    for token in reversed(state.tokens):
        if token.type == "list_item_open" and token.info and token.map:
            is_retyped = token.markup == ")" and letters.get(token.map[0])
            marker: tuple[ListMarker, int] = ("", int(token.info))
            if is_retyped:
                marker = letters[token.map[0]].pop()
            items.setdefault(token.level - 1, []).append(marker)
        elif token.type == "ordered_list_open":
            markers = items.pop(token.level)[::-1]
            if any(style for style, _ in markers):
                token.meta[MARKERS] = markers


@dataclass
class _OpenList:
    style: ListMarker
    start: int
    items: list[Node]


def lettered_lists(items: Sequence[Node], markers: Sequence[tuple[ListMarker, int]]) -> list[Node]:
    """Markdown took them for one list. Items of another style go under the item before them."""
    lists: list[Node] = []
    stack: list[_OpenList] = []

    def close(depth: int) -> None:
        while len(stack) > depth:
            done = stack.pop()
            made = List(done.items[0].place, (*done.items,), done.start, done.style)
            if not stack:
                lists.append(made)
                continue
            holder = stack[-1].items.pop()
            stack[-1].items.append(holder.with_children([*holder.children, made]))

    for item, (style, rank) in zip(items, markers, strict=True):
        styles = [one.style for one in stack]
        if style in styles:
            close(styles.index(style) + 1)
            last = stack[-1]
            if rank == last.start + len(last.items) or (not style and rank == last.start):
                last.items.append(item)
                continue
            close(len(stack) - 1)
        elif rank > 1:
            close(0)
        stack.append(_OpenList(style, rank, [item]))
    close(0)
    return lists
