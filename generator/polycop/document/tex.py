"""TeX as a sequence of tokens."""

import re

from polycop.diagnostics import mistake
from polycop.sentinels import VALUE_END, VALUE_START

#: No formula is longer. The limit keeps a stray dollar from costing a scan of the whole file.
MAX_FORMULA = 10_000
#: No formula is longer once its macros are written out.
MAX_EXPANDED = 5 * MAX_FORMULA
#: The commands whose argument is words.
TEXT_COMMANDS = frozenset(
    re.findall(
        r"\S+",
        r"\text \textrm \textnormal \textup \textbf \textit \textsf \texttt \mbox \hbox \fbox",
    )
)
_ONE_ARGUMENT = r"""
    \acute \bar \breve \check \dot \ddot \dddot \ddddot \grave \hat \mathring \tilde \vec \widehat
    \widetilde \widecheck \overline \underline \overbrace \underbrace \overbracket \underbracket
    \overparen \underparen \overrightarrow \overleftarrow \overleftrightarrow \underrightarrow
    \underleftarrow \underleftrightarrow \sqrt \boxed \cancel \bcancel \xcancel \phantom \hphantom
    \vphantom \smash \mathrm \mathbf \mathit \mathsf \mathtt \mathcal \mathscr \mathfrak \mathbb
    \mathnormal \mathup \mathbfit \mathbfcal \mathsfit \Bbb \boldsymbol \pmb \mathop \mathbin
    \mathord \mathopen \mathclose \mathpunct \mathinner \operatorname \pmod \pod \mod \substack
    \xrightarrow \xleftarrow \xRightarrow \xLeftarrow \xleftrightarrow \xLeftrightarrow \xmapsto
    \mathclap \mathllap \mathrlap \llap \rlap \hspace \mathrel
"""
_TWO_ARGUMENTS = r"""
    \frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom \overset \underset \stackrel \stackbin
"""
#: How many arguments MathJax's own commands take.
ARITY = {
    **dict.fromkeys((*_ONE_ARGUMENT.split(), *TEXT_COMMANDS), 1),
    **dict.fromkeys(_TWO_ARGUMENTS.split(), 2),
    **dict.fromkeys((r"\overunderset", r"\prescript", r"\sideset"), 3),
}

_TOKEN = re.compile(rf"{VALUE_START}[^{VALUE_END}]*+.|\\@?[A-Za-z]+|\\.|#\d|\s+|.", re.DOTALL)
_COMMAND = re.compile(r"\\@?[A-Za-z]+")


def tokenise(tex: str) -> list[str]:
    return _TOKEN.findall(tex)


def label_id(label: str) -> str:
    """The id that a LaTeX label stands for. A label may hold spaces and other signs."""
    return re.sub(r"[^\w:.-]+", "-", label).strip("-")


def joined(tokens: list[str]) -> str:
    """Tokens as text, with a space wherever a command would swallow the letter after it."""
    return "".join(
        token + " " if after[:1].isalpha() and _COMMAND.fullmatch(token) else token
        for token, after in zip(tokens, [*tokens[1:], ""], strict=False)
    )


class Tokens:
    """The tokens that are still to be read."""

    def __init__(self, tex: str) -> None:
        self._stack = tokenise(tex)[::-1]
        #: The line of the next token, from 1.
        self.line = 1

    def __len__(self) -> int:
        return len(self._stack)

    def pop(self) -> str:
        token = self._stack.pop()
        self.line += token.count("\n")
        return token

    def push(self, tokens: list[str]) -> None:
        self._stack += reversed(tokens)

    def peek(self) -> str:
        """Skip spaces, and show the next token. Empty at the end."""
        while self._stack and self._stack[-1].isspace():
            self.pop()
        return self._stack[-1] if self._stack else ""

    def take(self, token: str) -> bool:
        return self.peek() == token and bool(self.pop())

    def group_ahead(self) -> str:
        """The short group that comes next, with its braces, without reading it."""
        found = self.peek() and re.match(r"\{[^{}]*\}", "".join(self._stack[:-50:-1]))
        return found[0] if found else ""

    def until(self, closing: str) -> list[str]:
        """Read past the next `closing` outside braces, and return what came before it."""
        taken: list[str] = []
        depth = 0
        while self._stack:
            token = self.pop()
            if token == closing and not depth:
                return taken
            depth += (token == "{") - (token == "}")
            taken.append(token)
        raise mistake(
            f"a {closing} is missing", hint="check that each { has its }, and each [ its ]"
        )

    def argument(self, command: str) -> list[str]:
        if self.take("{"):
            return self.until("}")
        if self.peek() in ("", "}"):
            raise mistake(f"{command} lacks an argument", hint="write each argument in braces")
        return [self.pop()]

    def option(self) -> list[str] | None:
        return self.until("]") if self.take("[") else None
