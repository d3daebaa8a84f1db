"""TeX for the MathJax of a notebook or of Moodle, which may be old and have no extension."""

import re
import unicodedata
from collections.abc import Callable

from polycop.document import tones
from polycop.document.nodes import Equation
from polycop.document.tex import TEXT_COMMANDS, Tokens, joined, tokenise

_BRACKETS = {r"\llbracket": "[", r"\rrbracket": "]"}
_SIZE = re.compile(r"\\(?:left|right|middle|[Bb]igg?[lmr]?)")
#: mathtools' and upgreek's commands that have a plain equivalent.
_PLAIN = {
    r"\coloneqq": r"\mathrel{:=}",
    r"\coloneq": r"\mathrel{:=}",
    r"\eqqcolon": r"\mathrel{=:}",
    r"\textnormal": r"\textrm",
    r"\textup": r"\textrm",
}
_COLOURED = (r"\textcolor", r"\colorbox")
_ACCENTS = {r"\'": "\u0301", r"\`": "\u0300", r"\^": "\u0302", r"\"": "\u0308", r"\c": "\u0327"}


def portable(tex: str) -> str:
    """The same formula on one line, with no command and no dollar inside its words."""
    tokens = Tokens(tex)
    done: list[str] = []
    while tokens:
        token = tokens.pop()
        token = _PLAIN.get(token, token)
        if token in TEXT_COMMANDS and token != r"\fbox" and tokens.peek() == "{":
            done.append(_words(token, tokens.argument(token)))
        elif token in _COLOURED:
            colour = "".join(tokens.argument(token))
            done.append(_coloured(token, colour, tokens.argument(token), portable))
        elif bracket := _BRACKETS.get(token):
            while done and done[-1].isspace():
                done.pop()
            if done and _SIZE.fullmatch(done[-1]):
                done += [bracket, r"\!", done[-1], bracket]
            else:
                side = "open" if bracket == "[" else "close"
                done.append(rf"\math{side}{{{bracket}\!{bracket}}}")
        else:
            done.append(" " if token.isspace() else token.replace("\n", " "))
    # A final "\ " must not lose its space.
    return joined(done).strip() if done[-1:] != ["\\ "] else joined(done).lstrip() + "{}"


def with_tags(node: Equation) -> str:
    """A displayed formula that shows the numbers of its lines, and no others."""
    tex = portable(node.tex)
    if not node.lines:
        return tex
    # Only these two environments allow a tag on each line, in every MathJax.
    name = "gather*" if tex.startswith(r"\begin{gather") else "align*"
    tokens, done, depth, row = Tokens(tex), list[str](), 0, 0
    tags = {line.row: rf" \tag{{{line.number}}}" for line in node.lines}
    while tokens:
        token = tokens.pop()
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if (token, depth) in ((r"\\", 1), (r"\end", 0)):
            done.append(tags.get(row, " "))
            row += 1
        done.append(token)
        if (token, depth) in ((r"\begin", 1), (r"\end", 0)):
            typed = "".join(tokens.argument(token))
            done.append(
                f"{{{name if typed.endswith(('ed', 'split', 'align', 'gather')) else typed}}}"
            )
    return joined(done)


def _coloured(command: str, colour: str, held: list[str], written: Callable[[str], str]) -> str:
    r"""`{\color{c}{x}}` means the same where \color takes one argument and where it takes two."""
    if command == r"\colorbox":
        ground, words = tones.toned(colour, tones.UNDER_DARK), _words(r"\text", held)
        return rf"\bbox[{ground},2px]{{\color{{black}}{{{words}}}}}"
    tex = rf"{{\color{{{tones.toned(colour, tones.ON_EITHER)}}}{{{written(joined(held))}}}}}"
    # The braces would take away the space around a sign that starts what they hold.
    first = next((token for token in held if not token.isspace()), "")
    return tex.replace("}{", "}{{}", 1) if first in ("=", "<", ">") else tex


def _words(command: str, argument: list[str]) -> str:
    """Without its textmacros extension, MathJax prints the backslash of \\text{a\\_b}."""
    tokens = Tokens("")
    tokens.push(argument)
    parts: list[str] = []
    words = ""

    def add(maths: str) -> None:
        nonlocal words
        if words:
            parts.append(f"{command}{{{unicodedata.normalize('NFC', words)}}}")
        parts.extend(filter(None, [maths]))
        words = ""

    while tokens:
        token = tokens.pop()
        if token == "$":
            add("{" + portable(joined(tokens.until("$"))) + "}")
        elif token in _ACCENTS:
            letter = "".join(tokens.argument(token)).replace(r"\i", "i")
            words += letter + _ACCENTS[token] if letter else token[1]
        elif token in _COLOURED:
            colour = "".join(tokens.argument(token))
            held = tokens.argument(token)
            add(_coloured(token, colour, held, lambda tex: _words(command, tokenise(tex))))
        elif token in TEXT_COMMANDS:
            add(_words(token, tokens.argument(token)))
        elif token.isspace() or token in ("~", "\\ "):
            words += " "
        elif token.startswith("\\"):
            add(token)
        elif token not in ("{", "}"):
            words += token
    add("")
    return parts[0] if len(parts) == 1 and parts[0][-1] == "}" else "{" + joined(parts) + "}"
