"""Lists, and the questions, parts and choices of the exam class and of the exercise package."""

import re
from collections.abc import Callable, Sequence

from polycop.importing.latex.tokens import Stream, joined, name_of, split
from polycop.importing.tree.elements import Element, text

#: Gives an element the content that these tokens make.
Fill = Callable[[Element, Sequence[str]], Element]

_CHOICES = ("choices", "oneparchoices", "checkboxes", "oneparcheckboxes")
#: The commands that start an item, and the first marker, of each environment.
ENVIRONMENTS = {
    "itemize": ((r"\item",), ""),
    "description": ((r"\item",), ""),
    "enumerate": ((r"\item", r"\Question"), "1"),
    "questions": ((r"\question", r"\bonusquestion", r"\titledquestion", r"\item"), "1"),
    "parts": ((r"\part", r"\bonuspart", r"\item"), "a"),
    "subparts": ((r"\subpart", r"\bonussubpart"), "i"),
    "subsubparts": ((r"\subsubpart",), "a"),
    "ExerciseList": ((r"\Exercise", r"\Answer"), "1"),
    **dict.fromkeys(_CHOICES, ((r"\choice", r"\CorrectChoice", r"\correctchoice"), "A")),
}
_STYLES = {"arabic": "1", "alph": "a", "Alph": "A", "roman": "i", "Roman": "i", "asbuk": "а"}
_BOX = re.compile(r"\$?\\(?:square|Box)\$?")
_BULLET = re.compile(
    r"\$?(?:\\(?:bullet|circ|star|ast|diamond|\w*triangle\w*|\w*arrow)|[-–—•*]*)\$?"
)


class Lists:
    """Knows how deep a list is, and where the last one at that depth stopped."""

    def __init__(self, fill: Fill, language: str) -> None:
        self._letter = "а" if language == "bg" else "a"
        self._fill = fill
        self._depth = 0
        self._last: dict[int, Element] = {}

    def read(self, name: str, body: Stream) -> Element:
        commands, marker = ENVIRONMENTS[name]
        style = body.name() if body.take(r"\@style") else ""
        options = joined(body.option() or [])
        (_, before), *items = split(body.rest(), commands)
        block = Element("list", kind=marker, level=1)
        if name == "enumerate":
            self._number(block, options, style, joined(before))
        before = [] if r"\@start" in before else before
        if r"\item" in commands and name_of(before).startswith((r"\@solution", r"\@leftout")):
            items.insert(0, (r"\item", before))
            before = []
        self._depth += name == "enumerate"
        parts = [(command, Stream(tokens)) for command, tokens in items]
        lead = self._fill(Element("group"), before)
        if name in ("questions", "ExerciseList"):
            return Element("group", [lead, *(self._question(*part) for part in parts)])
        is_scored = "part" in name
        block.children = [
            self._item(one, name, is_scored) for _, one in parts if name_of(one.ahead(len(one)))
        ]
        self._depth -= name == "enumerate"
        right = [chr(ord("A") + n) for n, (command, _) in enumerate(items) if "orrect" in command]
        answer = Element("block", [text(", ".join(right))], kind="solution")
        return Element("group", [lead, block, answer])

    def _number(self, block: Element, options: str, style: str, before: str) -> None:
        last = self._last.get(self._depth) if "resume" in options else None
        block.kind = last.kind if last else ("1", self._letter, "i", "A")[self._depth % 4]
        named = re.search(r"\\(arabic|[aA]lph|[rR]oman|asbuk)\b(?!.*\\arabic)", options or style)
        short = re.fullmatch(r"\W*([1aAiIа])\W*", re.sub(r"\\[a-z]+|,.*", "", options))
        if named or short:
            block.kind = _STYLES[named[1]] if named else short[1].replace("I", "i") if short else ""
        if start := re.search(r"\bstart\s*=\s*(\d{1,4})", options):
            block.level = int(start[1])
        elif start := re.search(r"\\@start\{(\d{1,4})\}", before):
            block.level = int(start[1]) + 1
        elif last:
            block.level = last.level + len(last.children)
        self._last[self._depth] = block

    def _item(self, tokens: Stream, name: str, is_scored: bool) -> Element:
        tokens.option("<", ">")
        label, item = tokens.option(), Element("item")
        if label and is_scored:
            item.children.append(text(f"({name_of(label)} pt) "))
        elif label and _BOX.fullmatch(name_of(label)):
            item.children.append(Element("markdown", text="[ ] "))
        elif label and not _BULLET.fullmatch(name_of(label)):
            shown = Element("strong" if name == "description" else "run")
            item.children += [self._fill(shown, label), text(" ")]
        (_, own), *inner = split(tokens.rest(), [r"\subQuestion"])
        if inner:
            rest = [one for _, part in inner for one in (r"\item", *part)]
            own += [r"\begin", *"{enumerate}", *rest, r"\end", *"{enumerate}"]
        return self._fill(item, own)

    def _question(self, command: str, tokens: Stream) -> Element:
        """A block, whose arguments are read like those of any other."""
        name = "solution" if command == r"\Answer" else "exercise"
        title = tokens.argument() if command == r"\titledquestion" else []
        if option := tokens.option():
            title += [*option] if "=" in option else [*", "] * bool(title) + [*option, *" pt"]
        opening = [r"\begin", *f"{{{name}}}", "[", *title, "]"]
        return self._fill(Element("group"), [*opening, *tokens.rest(), r"\end", *f"{{{name}}}"])
