"""Numbers and ids. Private blocks count apart, so both editions agree on public numbers."""

import re
from collections import Counter

from msgspec import structs

from polycop.diagnostics import Place, Problem
from polycop.document.tree import PREFIXES, PRIVATE, Node, plain_text
from polycop.document.typography import slug

_SERIES = {"solution": "S", "instructor": "N"}


def number(body: Node, lesson_number: int, problems: list[Problem]) -> Node:
    levels = [node.attrs["level"] for node in body.children if node.kind == "heading"]
    if levels[:2] == ["1", "2"] and levels.count("1") == 1 and (first := body.child("heading")):
        hint = "the title is in the front matter: remove this line, and start sections at ##"
        problems.append(Problem("this heading would hold the whole lesson", first.place, hint))
    return _Numberer(body, lesson_number, problems).visit(body, "", top=False)


class _Numberer:
    def __init__(self, body: Node, lesson_number: int, problems: list[Problem]) -> None:
        self._prefix = f"{lesson_number}." if lesson_number else ""
        self._problems = problems
        self._counts: Counter[tuple[str, str]] = Counter()
        self._sections: list[int] = []
        self._levels: list[int] = []
        self._taken: dict[str, Place] = {}
        self._repeats: Counter[str] = Counter()
        for node in body.walk():
            self._claim_id(node)

    def visit(self, node: Node, private: str, top: bool) -> Node:
        if node.kind in PRIVATE and private != "instructor":
            private = node.kind
        if node.kind == "heading":
            node = self._heading(node, private, top)
        elif node.kind == "footnote" or (node.kind in PREFIXES and self._is_numbered(node)):
            self._counts[node.kind, private] += 1
            count = f"{_SERIES.get(private, '')}{self._counts[node.kind, private]}"
            prefix = "" if node.kind == "footnote" else self._prefix
            identifier = node.id or self._fresh_id(f"{PREFIXES.get(node.kind, 'fn')}-{count}")
            node = structs.replace(node, number=prefix + count, id=identifier)
        if private and (node.id or node.kind in ("html", "span-html")):
            node = structs.replace(node, attrs=node.attrs | {"private": private})
        if not node.children:
            return node
        return node.holding(
            [self.visit(one, private, node.kind == "body") for one in node.children]
        )

    @staticmethod
    def _is_numbered(node: Node) -> bool:
        return "unnumbered" not in node.classes and bool(node.kind != "equation" or node.id)

    def _heading(self, node: Node, private: str, top: bool) -> Node:
        """`depth` is the rank among the headings above, whichever level the author began at."""
        level, label = int(node.attrs["level"]), ""
        depth = sum(above < level for above in self._levels) if top else len(self._levels) or 1
        if top:
            self._levels[depth:] = [level]
        if top and depth < 2 and self._is_numbered(node) and depth <= len(self._sections):
            self._sections[depth:] = [[*self._sections, 0][depth] + 1]
            label = self._prefix + ".".join(map(str, self._sections))
        stem = _SERIES.get(private, "") + (slug(plain_text(node))[:80] or "section")
        identifier = node.id or self._fresh_id(stem)
        attrs = node.attrs | {"level": str(min(depth + 2, 6))}
        return structs.replace(node, number=label, id=identifier, attrs=attrs)

    def _claim_id(self, node: Node) -> None:
        if node.id in self._taken:
            first = ((self._taken[node.id], "first used here"),)
            message = f"the id '{node.id}' is used twice"
            self._problems.append(Problem(message, node.place, "rename one", first))
        elif node.id and not re.fullmatch(r"\w[\w:.-]*", node.id):
            hint = "use letters, digits and hyphens"
            self._problems.append(Problem(f"'{node.id}' cannot be an id", node.place, hint))
        elif node.id:
            self._taken[node.id] = node.place

    def _fresh_id(self, stem: str) -> str:
        while True:
            self._repeats[stem] += 1
            identifier = stem if self._repeats[stem] == 1 else f"{stem}-{self._repeats[stem]}"
            if identifier not in self._taken:
                self._taken[identifier] = Place("")
                return identifier
