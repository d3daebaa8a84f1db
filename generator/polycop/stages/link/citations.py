"""Citations in the text: `@key` and `[@key, p. 3; @other]`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from polycop.model.course import Citation
from polycop.model.language import Language
from polycop.model.problems import mistake, suggest
from polycop.model.punctuation import polish_text
from polycop.model.tree import Node

_CITED = re.compile(r"\s*(-?)@(\w(?:[\w:./-]*\w)?)\s*,?\s*(.*)", re.DOTALL)

#: The link for a key that is an id, as a bare number if the flag is set. None for any other key.
Reference = Callable[[str, bool], Node | None]


@dataclass
class Citer:
    """Writes one document's citations for the linker, and remembers the works that it cites."""

    language: Language
    bibliography: Callable[[], dict[str, Citation]]
    #: The ids of the lesson, which a mistyped key may have meant.
    ids: Callable[[], list[str]]
    cited: dict[str, Citation] = field(default_factory=dict)

    def narrative(self, node: Node) -> Node:
        work = self._work(node.text)
        return _link(node, self._names(work) + (f" ({work.year})" if work.year else ""), work)

    def bracketed(self, node: Node, reference: Reference) -> list[Node]:
        def text(words: str) -> Node:
            return Node("text", node.place, text=words)

        parts: list[Node] = []
        cites_work = False
        for item in node.text.split(";"):
            if not (found := _CITED.fullmatch(item)):
                raise mistake(f"cannot read '{item.strip()}'", hint="write [@key, p. 3; @other]")
            minus, key, locator = found.groups()
            if not (link := reference(key, bool(minus))):
                work, cites_work = self._work(key), True
                label = work.year if minus else f"{self._names(work)} {work.year}".strip()
                link = _link(node, label, work)
            if parts:
                parts.append(text(self.language.typography.space_before.get(";", "") + "; "))
            parts.append(link)
            if locator:
                locator = polish_text(locator, self.language.typography)
                parts.append(text(", " + re.sub(r"\s+(?=\d)", "\u00a0", locator)))
        return [text("("), *parts, text(")")] if cites_work else parts

    def _work(self, key: str) -> Citation:
        works = self.bibliography()
        if key not in works:
            hint = suggest(key, [*works, *self.ids()]) + r" (\@ is a plain sign)"
            raise mistake(f"'@{key}' is neither an id nor a work of references.bib", hint=hint)
        return self.cited.setdefault(key, works[key])

    def _names(self, work: Citation) -> str:
        form = ("{first}", self.language.words["two_authors"], self.language.words["many_authors"])
        pattern = form[2 if work.surnames[-1] == "others" else min(len(work.surnames), 3) - 1]
        return pattern.replace("{first}", work.surnames[0]).replace("{second}", work.surnames[-1])


def _link(node: Node, text: str, work: Citation) -> Node:
    attrs = {"role": "citation", "anchor": f"ref-{work.key}"}
    return Node("link", node.place, (Node("text", node.place, text=text),), attrs=attrs)
