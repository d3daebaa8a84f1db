"""Switches and counters, as a document sets and shows them."""

import re
from collections.abc import Callable

from polycop.document.nodes import LIST_LABELS
from polycop.importing.latex.tokens import Stream

COUNTER_STYLES = (r"\arabic", r"\value", r"\alph", r"\Alph", r"\roman", r"\Roman")
_NEW_SWITCH = (r"\newif", r"\newtoggle", r"\newboolean", r"\newbool", r"\provideboolean")


class Registers:
    """`words` runs the macros in a value."""

    def __init__(self, words: Callable[[list[str]], str]) -> None:
        self.switches: dict[str, bool] = {}
        self.counters: dict[str, int] = {}
        self._words = words

    def read(self, token: str, stream: Stream) -> list[str] | None:
        """What replaces a command that sets or shows one. None for any other."""
        switch = re.sub("(?:true|false)$", "", token[1:]) if token[-1] == "e" else ""
        if token in _NEW_SWITCH:
            self.switches[stream.name().removeprefix(r"\if")] = False
        elif token in (r"\toggletrue", r"\togglefalse", r"\booltrue", r"\boolfalse"):
            self.switches[stream.name()] = token.endswith("true")
        elif token in (r"\setboolean", r"\settoggle", r"\setbool"):
            name = stream.name()
            self.switches[name] = stream.name() == "true"
        elif switch in self.switches and switch != token[1:]:
            self.switches[switch] = token.endswith("true")
        else:
            return self._counter(token, stream)
        return []

    def _counter(self, token: str, stream: Stream) -> list[str] | None:
        if token == r"\newcounter":
            self.counters[stream.name()] = 0
            stream.option()
        elif token in (r"\stepcounter", r"\refstepcounter"):
            name = stream.name()
            self.counters[name] = self.counters.get(name, 0) + 1
        elif token in (r"\setcounter", r"\addtocounter"):
            name, value = stream.name(), self._words(stream.argument())
            start = self.counters.get(name, 0) if token == r"\addtocounter" else 0
            self.counters[name] = start + (int(value) if re.fullmatch(r"-?\d{1,9}", value) else 0)
            if name.startswith("enum") and token == r"\setcounter":
                return [r"\@start", "{", *value, "}"]
        elif token in COUNTER_STYLES and stream.peek() == "{":
            return [*_written(token, self.counters.get(stream.name(), 0))]
        elif token.startswith(r"\the") and token[4:] in self.counters:
            return [*str(self.counters[token[4:]])]
        else:
            return None
        return []


def _written(style: str, number: int) -> str:
    series = {r"\alph": LIST_LABELS["lower-alpha"], r"\roman": LIST_LABELS["lower-roman"]}
    names = series.get(style.lower(), ())
    written = names[number - 1] if 1 <= number <= len(names) else str(number)
    return written.upper() if style[1].isupper() else written
