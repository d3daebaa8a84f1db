"""A LaTeX file as tokens, without its comments, and the stream that they are read from."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from polycop.importing.tree.elements import Element

PARAGRAPH = "\n\n"
_VERBATIM = (
    r"[Vv]erbatim\*?|[BL]Verbatim|lstlisting|minted|comment|filecontents\*?|pyverbatim|Sinput"
)
_DECLARED_VERBATIM = re.compile(r"\\(?:lstnewenvironment|DefineVerbatimEnvironment)\s*\{(\w+)\}")
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*+\}"
_OPTIONS = rf"\[(?:[^][{{}}]|{_BRACED})*+\]"
_TOKENS = rf"""
    (?P<space>(?:\s|%[^\n]*+\n?)++)
  | \\begin[ ]*\{{(?P<environment>NAMES)\}}(?P<code>.*?)\\end[ ]*\{{(?P=environment)\}}
  | \\(?:lstinline(?:{_OPTIONS})?|mintinline(?:{_OPTIONS})?\{{\w+\}})(?P<braced>{_BRACED})
  | \\(?:[vV]erb\*?|lstinline(?:{_OPTIONS})?|mintinline\{{\w+\}})
    (?P<mark>[^A-Za-z\s\[\\}}])(?P<span>[^\n]*?)(?P=mark)
  | (?P<link>\\(?:url|href|nolinkurl))[ ]*\{{(?P<address>[^{{}}\s\#]*+(?:\#(?!\d\b)[^{{}}\s]*+)?)\}}
  | \\[A-Za-z@]+ | \\[а-яА-Я]+ | \\. | \#+\d | .
"""


class Ready(str):
    """A token whose meaning is settled, such as a listing. As a string, it is its source."""

    element: Element

    def __new__(cls, source: str, element: Element) -> "Ready":
        token = super().__new__(cls, source)
        token.element = element
        return token


class Listing(Ready):
    """A verbatim environment, whose name may say that it is a solution."""

    environment = ""


def declared_verbatim(source: str) -> list[str]:
    return _DECLARED_VERBATIM.findall(source)


def tokenise(source: str, verbatim: Iterable[str] = ()) -> list[str]:
    pattern = re.compile(_TOKENS.replace("NAMES", "|".join([_VERBATIM, *verbatim])), re.S | re.X)
    tokens: list[str] = []
    for found in pattern.finditer(source):
        if found.lastgroup is None:
            tokens.append(r"\ " if found[0] in ("\\\n", "\\\t") else found[0])
        elif space := found["space"]:
            tokens += _space(space)
        elif found["link"]:
            tokens += [found["link"], "{", *re.findall(r"\\[A-Za-z]+|\\.|.", found["address"]), "}"]
        elif not (name := found["environment"]):
            code = found["braced"][1:-1] if found["braced"] else found["span"]
            tokens.append(Ready(found[0], Element("code", text=code)))
        elif name != "comment" and not name.startswith("filecontents"):
            tokens.append(_listing(found[0], name, found["code"]))
    return tokens


def _space(typed: str) -> list[str]:
    """A comment takes its line's end with it, and the spaces that start the next line."""
    if re.search(r"\n[^\S\n]*\n", typed):
        return [PARAGRAPH]
    if typed[0] == "%":
        return []
    if "\n" in typed and "%" not in typed:
        return [typed[typed.index("\n") :]]
    return [typed[0] if typed[0] in "\u00a0\u202f" else " "]


def _listing(source: str, name: str, content: str) -> Listing:
    head = re.match(rf"[ \t]*({_OPTIONS})?(?:\s*\{{([\w+#-]+)\}})?" if name == "minted" else
                    rf"[ \t]*({_OPTIONS})?()", content)  # fmt: skip
    assert head
    is_plain = name.startswith("verbatim")
    options = {} if is_plain else settings(tokenise((head[1] or "")[1:-1]))
    code = textwrap.dedent(content[0 if is_plain else head.end() :].expandtabs(4)).strip("\n")
    language = head[2] or joined(options.get("language", []))
    token = Listing(source, Element("listing", text=code.rstrip(), kind=language_name(language)))
    token.environment = name
    token.element.children = [
        Element(tag, text=joined(options[tag])) for tag in ("caption", "label") if tag in options
    ]
    return token


def language_name(typed: str) -> str:
    """Without the dialect of `[ISO]C++`."""
    return re.sub(r"\[.*\]|[^\w+#-]", "", typed).lower()


def joined(tokens: Sequence[str]) -> str:
    """With a space wherever a command would swallow the letter after it."""
    return "".join(
        token + " " if after[:1].isalpha() and is_word(token) else token
        for token, after in zip(tokens, [*tokens[1:], ""], strict=False)
    )


def is_word(token: str) -> bool:
    """Whether it is a command that is made of letters."""
    return token[:1] == "\\" and token[-1].isalpha() and not isinstance(token, Ready)


def name_of(tokens: Sequence[str] | None) -> str:
    return "".join(tokens or ()).strip()


def split(tokens: Sequence[str], separators: Sequence[str]) -> list[tuple[str, list[str]]]:
    """The parts outside braces and environments, each with the separator before it."""
    parts: list[tuple[str, list[str]]] = [("", [])]
    depth = 0
    for token in tokens:
        if not depth and token in separators:
            parts.append((token, []))
            continue
        depth = max(depth + (token in ("{", r"\begin")) - (token in ("}", r"\end")), 0)
        parts[-1][1].append(token)
    return parts


def settings(tokens: Sequence[str]) -> dict[str, list[str]]:
    """A list such as `width=3cm, title={A, b}`."""
    found = {}
    for _, part in split(tokens, ","):
        at = part.index("=") if "=" in part else len(part)
        value = Stream(part[at + 1 :])
        rest = value.argument() if value.peek() == "{" else []
        found[name_of(part[:at])] = rest + value.rest()
    return found


def is_balanced(tokens: Sequence[str]) -> bool:
    for opening, closing in (("{", "}"), (r"\begin", r"\end"), (r"\[", r"\]")):
        depth = 0
        for token in tokens:
            if (depth := depth + (token == opening) - (token == closing)) < 0:
                return False
        if depth:
            return False
    return tokens.count("$") % 2 == 0


class Stream:
    """Tokens that are still to be read. What is missing reads as empty, since TeX that is only
    partly understood must still give its words."""

    def __init__(self, tokens: Sequence[str] = ()) -> None:
        self._stack = list(reversed(tokens))

    def __len__(self) -> int:
        return len(self._stack)

    def pop(self) -> str:
        return self._stack.pop() if self._stack else ""

    def push(self, tokens: Sequence[str]) -> None:
        self._stack += reversed(tokens)

    def rest(self) -> list[str]:
        rest, self._stack = self._stack[::-1], []
        return rest

    def ahead(self, count: int = 1) -> str:
        return "".join(self._stack[: -count - 1 : -1])

    def peek(self) -> str:
        """The next token past the spaces of this paragraph, which stay unread."""
        return next((one for one in reversed(self._stack) if not _is_gap(one)), "")

    def skip_spaces(self) -> None:
        while self._stack and _is_gap(self._stack[-1]):
            self._stack.pop()

    def take(self, token: str) -> bool:
        if self.peek() != token:
            return False
        self.skip_spaces()
        return bool(self.pop())

    def until(self, *closing: str) -> list[str]:
        """Read past one of `closing` outside braces, or up to the end of the group."""
        taken: list[str] = []
        depth = 0
        while self._stack:
            token = self._stack.pop()
            if not depth and token in closing:
                break
            depth += (token == "{") - (token == "}")
            if depth < 0:
                self._stack.append(token)
                break
            taken.append(token)
        return taken

    def argument(self) -> list[str]:
        if self.take("{"):
            return self.until("}")
        self.skip_spaces()
        return [] if self.peek() in ("", "}", r"\end", PARAGRAPH) else [self.pop()]

    def name(self) -> str:
        return name_of(self.argument())

    def option(self, opening: str = "[", closing: str = "]") -> list[str] | None:
        return self.until(closing) if self.take(opening) else None

    def environment(self, name: str) -> list[str]:
        """The rest of an environment that has begun."""
        taken: list[str] = []
        depth, group = 0, "{" + name + "}"
        while self._stack:
            token = self._stack.pop()
            if token in (r"\begin", r"\end"):
                self.skip_spaces()
                if self.ahead(len(group)) == group:
                    depth += 1 if token == r"\begin" else -1
                if depth < 0:
                    self.argument()
                    break
            taken.append(token)
        return taken


def _is_gap(token: str) -> bool:
    return token[0] in " \n" and token != PARAGRAPH
