"""Run a document as far as its words need: inputs, tests and macros.

What comes out has none of the author's commands, but in formulas, where those that a lesson can
define stay as typed. Formulas, listings and drawings come out as one token each.
"""

import re
from collections.abc import Mapping
from pathlib import Path

from polycop.diagnostics import Place, mistake
from polycop.document.tex import TEXT_COMMANDS
from polycop.importing.latex.conditionals import LEFT_OUT, SOLUTION, STUDENT, Conditionals
from polycop.importing.latex.declarations import Declarations, Primitive
from polycop.importing.latex.definitions import NO_VALUE, Macro, built_in, length
from polycop.importing.latex.drawings import DRAWINGS, SETTINGS, Drawings
from polycop.importing.latex.editions import define_for_both, private_call
from polycop.importing.latex.exports import Exports
from polycop.importing.latex.files import Files
from polycop.importing.latex.formulas import DISPLAYS, formula_token
from polycop.importing.latex.inputs import FileEdge, Inputs
from polycop.importing.latex.registers import COUNTER_STYLES, Registers
from polycop.importing.latex.tables import plain_columns
from polycop.importing.latex.tokens import (
    PARAGRAPH,
    Listing,
    Ready,
    Stream,
    is_balanced,
    is_word,
    joined,
    name_of,
)
from polycop.importing.tree.elements import Element, unconverted
from polycop.importing.tree.vocabulary import kind_named

MAX_COMMANDS = 1_000_000
MAX_TOKENS = 20_000_000
#: A large size, in which a short line is taken to be a title, and set in bold.
LARGE = r"\@large"
#: These hold to the end of their group, or to the `RESET` that ends their environment.
FONT_SWITCHES = {
    **dict.fromkeys((r"\em", r"\it", r"\sl", r"\itshape", r"\slshape"), r"\emph"),
    **dict.fromkeys((r"\bf", r"\bfseries", LARGE), r"\textbf"),
    **dict.fromkeys((r"\tt", r"\ttfamily"), r"\texttt"),
}
RESET = r"\@reset"
_CLOSING = {r"\(": r"\)", r"\[": r"\]"}
#: unicode-math's names for letters, such as \BbbR.
_ALPHABETS = {"Bbb": r"\mathbb", "mfrak": r"\mathfrak", "mscr": r"\mathscr", "mbf": r"\mathbf"}
_STYLED_LETTER = re.compile(rf"\\({'|'.join(_ALPHABETS)})([A-Za-jl-z])")
_LIST_COUNTERS = ("enumi", "enumii", "enumiii", "enumiv")


class _Settled(str):
    """A command that has been dealt with, and goes through as it is."""


class Expander:
    """Reads one main file, with all that it inputs."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.declared = Declarations()
        self.exports = Exports(self.declared, self.expand)
        self._inputs = Inputs(files, self.declared, self._value)
        self._drawings = Drawings(self.declared.macros)
        self._registers = Registers(self._words)
        self._tests = Conditionals(self.declared.macros, self._registers.switches, self._words)
        self._scopes = self.declared.macros.maps
        #: Each open environment, with the tokens that end it.
        self._endings: list[tuple[str, list[str]]] = []
        self._count = 0
        self._is_preamble = False

    def document(self, extra: list[Path]) -> list[str]:
        """The body's tokens, followed by those of `extra` files that it did not input."""
        main = self.files.main
        tokens = self.files.tokens(main)
        self._is_preamble = r"\documentclass" in tokens or r"\begin{document}" in "".join(tokens)
        done = [FileEdge(main, True), *self.expand(tokens), FileEdge(main, False)]
        if self._is_preamble:
            hint = r"import the file that has \begin{document}, or one of its chapters"
            raise mistake("this file has no document", Place(str(main)), hint)
        for path in extra:
            if path not in self._inputs.loaded:
                done += self.expand(self._inputs.file(path))
        return done

    def expand(self, tokens: list[str]) -> list[str]:
        return self._run(Stream(tokens), ())

    def _value(self, tokens: list[str]) -> list[str]:
        """Like `expand`, also in the preamble, where text is otherwise left out."""
        was_preamble, self._is_preamble = self._is_preamble, False
        value = self.expand(tokens)
        self._is_preamble = was_preamble
        return value

    def _words(self, tokens: list[str]) -> str:
        return name_of(self._value(tokens))

    def _run(self, stream: Stream, closing: tuple[str, ...]) -> list[str]:
        """Read to the end, or past the tokens that close a formula."""
        done: list[str] = []
        depth = 0
        while stream:
            token = stream.pop()
            if closing and not depth and _closes(token, closing, stream):
                break
            if token[0] == "\\" and not isinstance(token, Ready | _Settled):
                self._command(token, stream, done)
                continue
            if token == "{":
                depth += 1
                self._scopes.insert(0, {})
            elif token == "}":
                depth -= 1
                self._end_group()
            elif token == "$" and not self._tests.is_math and not self._is_preamble:
                is_display = stream.ahead() == "$" and bool(stream.pop())
                token = self._formula(stream, ("$",) * (1 + is_display), "$$" * is_display)
            elif isinstance(token, FileEdge):
                self._inputs.cross(token)
            elif isinstance(token, Listing):
                token = self._listing(token)
            if not self._is_preamble:
                done.append(token)
        return done

    def _end_group(self) -> dict[str, Macro]:
        return dict(self._scopes.pop(0)) if len(self._scopes) > 1 else {}

    def _command(self, token: str, stream: Stream, done: list[str]) -> None:
        self._count += 1
        if self._count > MAX_COMMANDS or len(stream) > MAX_TOKENS:
            hint = "look for a macro that uses itself, and give it a plain definition"
            place = Place(str(self._inputs.open_files[-1]))
            raise mistake(f"{token} expands without end", place, hint)
        is_math = self._tests.is_math
        own = None if isinstance(token, Primitive) else self.declared.macros.get(token)
        if token in SETTINGS and not own:
            self._drawings.note_setting(token, stream)
        if token in (SOLUTION, STUDENT, LEFT_OUT):
            self._edition(token, stream, done)
        elif token == r"\begin":
            self._begin(stream.name(), stream, done)
        elif token == r"\end":
            self._end(stream.name(), stream)
        elif token in _CLOSING and not is_math and not self._is_preamble:
            done.append(self._formula(stream, (_CLOSING[token],), "$$" * (token == r"\[")))
        elif not own and self.declared.read(token, stream):
            pass
        elif not self._is_preamble and (private := private_call(token, own, stream, is_math)):
            stream.push(private)
        elif is_math and self.exports.keeps(token, own):
            done.append(token)
        elif is_math and not own and (token in TEXT_COMMANDS or token == r"\footnote"):
            self._tests.is_math = False
            done += [token, *self.expand(["{", *stream.argument(), "}"])]
            self._tests.is_math = True
        elif (replaced := self._replacement(token, own, stream)) is not None:
            stream.push(replaced)
        elif not self._is_preamble and token != NO_VALUE:
            if _is_assignment(token, stream) and not is_math:
                length(stream)
                return
            if token in FONT_SWITCHES and not is_math:
                self.declared.macros[RESET] = Macro()
            done.append(token)

    def _replacement(self, token: str, own: Macro | None, stream: Stream) -> list[str] | None:
        if not own and self._tests.starts(token, stream):
            return self._tests.chosen(token, stream)
        if not (macro := own or self._built_in(token)):
            for read in (self._registers.read, self._primitive, self._inputs.read):
                if (replaced := read(token, stream)) is not None:
                    return replaced
            # An environment's name is also a command, which begins it.
            macro = None if self._tests.is_math else self.declared.macros.get(token[1:])
        if not macro:
            return None
        if is_word(token) and not self._tests.is_math:
            stream.skip_spaces()
        return macro.filled(macro.arguments(stream))

    def _built_in(self, name: str) -> Macro | None:
        tables: list[Mapping[str, Macro]] = []
        if "algorithm2e" in self.declared.packages and not self._tests.is_math:
            is_algorithm = any(one.startswith("algorithm") for one, _ in self._endings)
            tables += [built_in("algorithm2e")] * (is_algorithm or name.startswith(r"\SetKw"))
        tables += [built_in("formulas" if self._tests.is_math else "text"), built_in("anywhere")]
        if letter := _STYLED_LETTER.fullmatch(name):
            return Macro(body=[_ALPHABETS[letter[1]], "{", letter[2], "}"], is_built_in=True)
        return next((table[name] for table in tables if name in table), None)

    def _edition(self, token: str, stream: Stream, done: list[str]) -> None:
        """What is for the other edition must not change what the macros mean in this one."""
        branch = stream.argument()
        if token == STUDENT and not self._tests.is_math:
            stream.push(branch)
        elif self._is_preamble and token == SOLUTION:
            self._scopes.insert(0, {})
            self.expand(branch)
            define_for_both(self._end_group(), self.declared)
        elif self._is_preamble or (token == LEFT_OUT and self._tests.is_math):
            pass
        elif is_balanced(branch):
            switches = dict(self._registers.switches)
            done += [token, *self.expand(["{", *branch, "}"])]
            self._registers.switches.update(switches)
        elif re.search(r"(?<![\\\w{])[^\W\d]{2}|\d", source := joined(branch)):
            shown = unconverted(source, "this part of a solution is not complete in itself", True)
            done.append(Ready(" ?", Element("block", [shown], kind="solution")))

    def _begin(self, name: str, stream: Stream, done: list[str]) -> None:
        if name == "document":
            self._is_preamble = False
            self._drawings.end_preamble()
            return
        macro = None if name in self.declared.blocks else self.declared.macros.get(name)
        if not self._tests.is_math and name not in self.declared.blocks and not macro:
            macro = built_in("environments").get(name)
            if name in DISPLAYS:
                done.append(self._formula(stream, (r"\end", *f"{{{name}}}"), name))
                return
            if DRAWINGS.fullmatch(name) or name == "tabular":
                self._show_end(name, stream)
            if DRAWINGS.fullmatch(name):
                body = stream.environment(name)
                stream.push(self._drawings.tokens(rf"\begin{{{name}}}", body, rf"\end{{{name}}}"))
                return
        if name == "tabular" and not self._tests.is_math:
            stream.push(plain_columns(stream, self.declared.macros))
        self._scopes.insert(0, {})
        if macro:
            arguments = macro.arguments(stream, name)
            self._endings.append((name, macro.filled(arguments, macro.ending)))
            stream.push(macro.filled(arguments))
            return
        self._endings.append((name, [_Settled(r"\end"), "{", *name, "}"]))
        if not self._is_preamble:
            done += [
                r"\begin",
                "{",
                *name,
                "}",
                *(self._list_style() if name == "enumerate" else ()),
            ]

    def _show_end(self, name: str, stream: Stream) -> None:
        """Write out the end of the environment that began this one, which is read unexpanded."""
        ending = rf"\end{{{name}}}"
        ranks = [n for n, (_, tokens) in enumerate(self._endings) if ending in "".join(tokens)]
        if ranks and self._endings[ranks[-1]][0] != name:
            outer, tokens = self._endings.pop(ranks[-1])
            stream.push([*stream.environment(outer), *tokens, r"\@endgroup"])

    def _list_style(self) -> list[str]:
        """What `\\labelenumi` or `\\theenumi` says of the list that has just begun."""
        depth = sum(one == "enumerate" for one, _ in self._endings)
        counter = _LIST_COUNTERS[min(depth, len(_LIST_COUNTERS)) - 1]
        macros = (self.declared.macros.get(f"\\{use}{counter}") for use in ("label", "the"))
        styles = [one for macro in macros if macro for one in macro.body if one in COUNTER_STYLES]
        return [r"\@style", styles[0]] if styles else []

    def _end(self, name: str, stream: Stream) -> None:
        if name == "document":
            _skip_file(stream)
        elif ranks := [rank for rank, (one, _) in enumerate(self._endings) if one == name]:
            stream.push([*self._endings.pop(ranks[-1])[1], r"\@endgroup"])
        elif macro := self.declared.macros.get(name):
            stream.push(macro.ending)

    def _primitive(self, token: str, stream: Stream) -> list[str] | None:
        """What replaces a command that works on the source. None for any other."""
        match token:
            case r"\@endgroup":
                return [_Settled(RESET)] * (RESET in self._end_group())
            case r"\space":
                return [" "]
            case r"\xspace":
                is_sign = stream.peek()[:1] in ".,;:!?')/-{}~" or stream.peek() == r"\footnote"
                return [] if is_sign or self._tests.is_math else [" "]
            case r"\noalign" if not self._tests.is_math:
                return [r"\hline"] * (r"\hrule" in stream.argument())
            case r"\bgroup" | r"\egroup":
                return ["{" if token == r"\bgroup" else "}"]
            case r"\csname":
                return ["\\" + (self._words(stream.until(r"\endcsname")) or "relax")]
            case r"\expandafter":
                first, second = stream.name(), stream.name()
                after = self._primitive(second, stream) if second == r"\csname" else [second]
                return [*filter(None, [first, *(after or ())])]
            case r"\endinput":
                _skip_file(stream)
                return []
            case r"\tikz" if not self._tests.is_math:
                options = joined(stream.option() or [])
                body = stream.argument() if stream.peek() == "{" else [*stream.until(";"), ";"]
                return self._drawings.tokens(rf"\tikz[{options}]{{".replace("[]", ""), body, "}")
            case r"\tikzstyle":
                stream.until("[")
                stream.until("]")
                return []
            case r"\color" | r"\textcolor" | r"\colorbox" if stream.peek() == "{":
                name = self._words(stream.argument())
                if token == r"\color":
                    self.declared.macros[RESET] = Macro()
                return [_Settled(token), *self.declared.colours.get(name, f"{{{name}}}")]
        return None

    def _listing(self, token: Listing) -> Ready:
        if token.environment == "lstlisting":
            token.element.kind = token.element.kind or self.declared.code_language
        if kind_named(token.environment) == ("solution", True):
            return Ready(token, Element("block", [token.element], kind="solution"))
        return token

    def _formula(self, stream: Stream, closing: tuple[str, ...], environment: str) -> Ready:
        self._tests.is_math = True
        tokens = self._run(stream, closing)
        self._tests.is_math = False
        return formula_token(tokens, environment)


def _is_assignment(token: str, stream: Stream) -> bool:
    """As in `\\spaceskip=3pt`, which sets something on the page."""
    return is_word(token) and bool(re.match(r"=\s*[-\d.\\]", stream.ahead(4)))


def _closes(token: str, closing: tuple[str, ...], stream: Stream) -> bool:
    """A formula that was left open ends with its group or its paragraph."""
    if token in ("}", PARAGRAPH):
        stream.push([token])
        return True
    if token == closing[0] == r"\end":
        stream.skip_spaces()
    if token != closing[0] or stream.ahead(len(closing) - 1) != "".join(closing[1:]):
        return False
    for _ in closing[1:]:
        stream.pop()
    return True


def _skip_file(stream: Stream) -> None:
    while stream:
        if isinstance(token := stream.pop(), FileEdge):
            stream.push([token])
            return
