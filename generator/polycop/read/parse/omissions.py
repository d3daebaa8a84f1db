"""What CommonMark would drop or renumber without a word."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from markdown_it.token import Token

from polycop.document.nodes import List, Text
from polycop.read.parse.source import Source

_ADDRESS = re.compile(r"[/\\#]|\w[.:][^\W\d]")
#: Definitions with these labels or addresses are a common way to write a comment.
_COMMENT_LABELS = ("//", "COMMENT")
_COMMENT_ADDRESSES = ("", "#")


def check_link_definitions(text: str, env: dict[str, Any], source: Source) -> None:
    """A line such as `[0,1]: closed` defines a link, and prints nothing."""
    if not (definitions := env.get("references")):
        return
    labels = re.findall(r"\[((?:\\.|[^][\\]){1,999}+)\]", text)
    mentions = Counter(" ".join(label.split()).lower().upper() for label in labels)
    repeated = [(one["label"], one) for one in env.get("duplicate_refs", ())]
    mentions.subtract(label for label, _ in repeated)
    for label, definition in [*definitions.items(), *repeated]:
        address, place = definition["href"], source.place(definition["map"][0])
        if label in _COMMENT_LABELS or address in _COMMENT_ADDRESSES:
            continue
        is_unused = mentions[label] < 2
        hint = r"to show the line, put \ before its first bracket"
        if not _ADDRESS.search(address) and (is_unused or re.search("[,;]", label)):
            source.object_to("this line would define a link, and print nothing", place, hint)
        elif is_unused:
            source.warn("nothing uses this link, so it is not printed", place, hint)


def keep_item_numbers(tokens: Sequence[Token]) -> None:
    """Give the token that opens each list the numbers that its items were typed with."""
    lists: dict[int, Token] = {}
    for token in tokens:
        if token.type in ("ordered_list_open", "bullet_list_open"):
            lists[token.level] = token
            token.meta["numbers"] = []
        elif token.type == "list_item_open" and token.info:
            lists[token.level - 1].meta["numbers"].append(int(token.info))


def numbered_as_typed(whole: List, numbers: list[int], source: Source) -> list[List]:
    """Items typed 1, 3, 7 keep their numbers: a new list starts after each gap."""
    steps = [after - before for before, after in pairwise(numbers)]
    first = next(whole.find(Text), None)
    # A quiz takes its choices from one list, and prints no numbers.
    if set(steps) <= {0} or (first and re.match(r"\[[ xX]\]", first.text)):
        return [whole]
    if min(steps) < 1:
        at = next(rank for rank, step in enumerate(steps, 1) if step != 1)
        message = f"this item is typed {numbers[at]}, and would be printed as {numbers[0] + at}"
        hint = "number the items in rising order, or give them all the same number"
        source.warn(message, whole.children[at].place, hint)
        return [whole]
    starts = [0, *(rank for rank, step in enumerate(steps, 1) if step > 1), len(numbers)]
    return [
        List(whole.children[start].place, whole.children[start:end], numbers[start])
        for start, end in pairwise(starts)
    ]
