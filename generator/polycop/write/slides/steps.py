"""Number what appears on a slide at each key press."""

from collections.abc import Sequence

from polycop.document.nodes import Choice, Explanation, List, Node, NumericAnswer, Quiz
from polycop.document.slides import Pause
from polycop.write.slides.nodes import Question, Step, StepItem


class Steps:
    """Counts one slide's steps in reading order. The slide opens at step 0."""

    def __init__(self) -> None:
        self.last = 0
        #: The steps that reveal an answer.
        self.answers: list[int] = []

    def numbered(self, nodes: Sequence[Node]) -> list[Node]:
        """A pause holds back the rest of its own block, column or slide."""
        done: list[Node] = []
        for index, node in enumerate(nodes):
            if isinstance(node, Pause):
                if rest := nodes[index + 1 :]:
                    rank = self.last + 1 if _waits(rest[0]) else self._next()
                    done.append(Step(node.place, (*self.numbered(rest),), rank))
                break
            done.append(self._node(node))
        return done

    def _node(self, node: Node) -> Node:
        if isinstance(node, List) and node.is_incremental:
            items = []
            for item in node.children:
                rank = self._next()
                items.append(StepItem(item.place, (*self.numbered(item.children),), rank))
            return node.with_children(items)
        node = node.with_children(self.numbered(node.children))
        if isinstance(node, Quiz) and any(map(_is_answer, node.walk())):
            self.answers.append(self._next())
            return Question(node.place, (node,), self.last)
        return node

    def _next(self) -> int:
        self.last += 1
        return self.last


def _waits(node: Node) -> bool:
    """Whether it starts a step itself, so that a pause before it needs no key press of its own."""
    return isinstance(node, Pause) or (isinstance(node, List) and bool(node.is_incremental))


def _is_answer(node: Node) -> bool:
    return isinstance(node, Choice | NumericAnswer | Explanation)
