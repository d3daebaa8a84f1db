"""An exercise cut into its parts, which are the items of its numbered or lettered list."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from polycop.document.nodes import LIST_LABELS, Block, Container, Equation, Figure, List, Node, Quiz
from polycop.document.tree import is_like
from polycop.document.visibility import CANDIDATE, visible_to


class Piece(Struct):
    """What an exercise has for one part."""

    #: The list that it is an item of, and its rank there, from 1.
    owner: List
    rank: int
    #: The text between the part before and this one.
    lead: list[Node]
    statement: list[Node]
    #: Its hints, notes and solutions.
    private: list[Node]

    @property
    def solutions(self) -> list[Node]:
        nodes = (node for one in (*self.statement, *self.private) for node in one.walk())
        return [node for node in nodes if is_like(node, "solution")]

    def letter(self, alphabet: str) -> str:
        """A lettered list keeps its own letters."""
        letters = LIST_LABELS.get(self.owner.marker) or alphabet
        return letters[self.rank - 1] if self.rank <= len(letters) else str(self.rank)


class Cut(Struct):
    parts: list[Piece]
    #: What follows the last part, with any solution that could not be shared between the parts.
    rest: list[Node]


def for_candidates(nodes: Iterable[Node]) -> list[Node]:
    return [visible_to(CANDIDATE, node) for node in nodes if CANDIDATE.sees(node)]


def cut(exercise: Container) -> Cut:
    parts, rest = _items(exercise.content)
    if parts:
        for block in _closing_blocks(parts, rest):
            shares, after = _items(block.content)
            if is_like(block, "solution") and len(shares) == len(parts):
                shares[-1].statement += after
                for part, share in zip(parts, shares, strict=True):
                    inside = [*share.lead, *share.statement, *share.private]
                    part.private.append(block.with_children(inside))
            elif all(part.solutions for part in parts[:-1]):
                parts[-1].private.append(block)
            else:
                rest.append(block)
    return Cut(parts, rest)


def _closing_blocks(parts: list[Piece], rest: list[Node]) -> Sequence[Block | Figure | Quiz]:
    """Take out the private blocks after the list, which may be about all of its items."""
    inside = parts[-1].owner.items[-1].children
    after = [*(one for one in parts[-1].private if not any(one is n for n in inside)), *rest]
    closing = [one for one in after if isinstance(one, Container) and not CANDIDATE.sees(one)]
    for nodes in (parts[-1].private, rest):
        nodes[:] = [node for node in nodes if not any(node is one for one in closing)]
    return closing


def _items(nodes: tuple[Node, ...]) -> tuple[list[Piece], list[Node]]:
    """Of the last list, which formulas, solutions and text may interrupt."""
    starts = [at for at, node in enumerate(nodes) if isinstance(node, List) and node.start == 1]
    first = starts[-1] if starts else len(nodes)
    parts: list[Piece] = []
    waiting = list(nodes[:first])
    for node in nodes[first:]:
        if isinstance(node, List) and node.start == len(parts) + 1:
            for item in node.items:
                shown = [one for one in item.children if CANDIDATE.sees(one)]
                private = [one for one in item.children if not CANDIDATE.sees(one)]
                parts.append(Piece(node, len(parts) + 1, waiting, shown, private))
                waiting = []
        elif not CANDIDATE.sees(node):
            parts[-1].private.append(node)
        elif isinstance(node, Equation) and not waiting:
            parts[-1].statement.append(node)
        else:
            waiting.append(node)
    return parts, waiting
