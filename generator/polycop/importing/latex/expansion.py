"""Run a document as far as its words need: inputs, tests and macros.

What comes out has none of the author's commands, but in formulas, where those that a lesson can
define stay as typed. Formulas, listings and drawings come out as one token each.
"""

import re
from collections.abc import Mapping
from pathlib import Path
from textwrap import dedent

from polycop.diagnostics import Place, mistake
from polycop.importing.latex.conditionals import (
    INSTRUCTOR,
    LEFT_OUT,
    SOLUTION,
    STUDENT,
    Conditionals,
    is_test,
    tests_for_solutions,
)
from polycop.importing.latex.declarations import BlockEnvironment, Declarations, Primitive
from polycop.importing.latex.definitions import NO_VALUE, Macro, built_in, is_length
from polycop.importing.latex.files import Files
from polycop.importing.latex.formulas import DISPLAYS, formula_token
from polycop.importing.latex.tokens import (
    PARAGRAPH,
    Listing,
    Ready,
    Stream,
    is_balanced,
    is_word,
    joined,
    language_name,
    name_of,
    settings,
)
from polycop.importing.tree.elements import PRIVATE, Element, unconverted
from polycop.importing.tree.vocabulary import kind_named

#: A book of 600 pages runs about a tenth as many commands.
MAX_COMMANDS = 1_000_000
MAX_TOKENS = 20_000_000
MAX_INPUT_DEPTH = 30
_DRAWINGS = re.compile(r"tikz\w+|p?s?picture\*?|forest|circuitikz|asy|pgfpicture|xy|dot2tex")
_COUNTER_STYLES = (r"\arabic", r"\value", r"\alph", r"\Alph", r"\roman", r"\Roman")
_ROMAN = ["", *"i ii iii iv v vi vii viii ix x xi xii".split()]  # noqa: SIM905
_CLOSING = {r"\(": r"\)", r"\[": r"\]"}
#: With one of these, a macro's meaning depends on where it is used.
_NOT_EXPORTED = re.compile(
    r"\\(?:(?!ifmmode|iff\b|@ifnextchar\s*\{?[_^'])@?[iI]f|label|tag|(?:eq)?ref|notag|nonumber|[gex]?def"
    r"|let\b|csname|expandafter|the[a-z]*\b(?<!theta)(?<!therefore)|arabic|\w*counter|footnote|[][()])"
)


#: These hold to the end of their group, or to the `RESET` that ends their environment.
SWITCHES = {
    **dict.fromkeys((r"\em", r"\it", r"\sl", r"\itshape", r"\slshape"), r"\emph"),
    **dict.fromkeys((r"\bf", r"\bfseries"), r"\textbf"),
    **dict.fromkeys((r"\tt", r"\ttfamily"), r"\texttt"),
}
RESET = r"\@reset"


class Settled(str):
    """A command that has been dealt with, and goes through as it is."""


class FileEdge(str):
    """Where a file's tokens start or end. It reads as a space."""

    path: Path
    is_start: bool


def _edge(path: Path, is_start: bool) -> FileEdge:
    edge = FileEdge("\t")
    edge.path, edge.is_start = path, is_start
    return edge


class Expander:
    """Reads one main file, with all that it inputs."""

    def __init__(self, files: Files) -> None:
        self.files = files
        self.declared = Declarations()
        #: The definitions of the macros that stayed in formulas.
        self.exported: dict[str, str] = {}
        self._exports: dict[str, Macro | None] = {}
        self._tests = Conditionals(self.declared.macros, self._words)
        self._open_files = [files.main]
        self._loaded: set[Path] = set()
        self._endings: list[tuple[str, list[str]]] = []
        self._count = 0
        self._is_preamble = False

    def document(self, extra: list[Path]) -> list[str]:
        """The body's tokens, followed by those of `extra` files that it did not input."""
        tokens = self.files.tokens(self.files.main)
        self._is_preamble = r"\documentclass" in tokens or r"\begin{document}" in "".join(tokens)
        done = self.expand([_edge(self.files.main, True), *tokens])
        if self._is_preamble:
            hint = r"import the file that has \begin{document}, or one of its chapters"
            raise mistake("this file has no document", Place(str(self.files.main)), hint)
        done = [_edge(self.files.main, True), *done, _edge(self.files.main, False)]
        for path in extra:
            if path not in self._loaded and path != self.files.main:
                done += self.expand(self._file(path))
        return done

    def expand(self, tokens: list[str]) -> list[str]:
        return self._run(Stream(tokens), ())

    def _words(self, tokens: list[str]) -> str:
        was_preamble, self._is_preamble = self._is_preamble, False
        words = name_of(self.expand(tokens))
        self._is_preamble = was_preamble
        return words

    def _run(self, stream: Stream, closing: tuple[str, ...]) -> list[str]:
        """Read to the end, or past the tokens that close a formula."""
        done: list[str] = []
        depth, scopes = 0, self.declared.macros.maps
        while stream:
            token = stream.pop()
            if closing and not depth and self._closes(token, closing, stream):
                break
            if token[0] == "\\" and not isinstance(token, Ready | Settled):
                self._count_expansion(token, stream)
                self._command(token, stream, done)
                continue
            if token == "{":
                depth += 1
                scopes.insert(0, {})
            elif token == "}" and closing and not depth:
                stream.push([token])
                break
            elif token == "}":
                depth -= 1
                del scopes[: len(scopes) > 1]
            elif token == "$" and not self._tests.is_math and not self._is_preamble:
                is_display = stream.ahead() == "$" and bool(stream.pop())
                token = self._formula(stream, ("$",) * (1 + is_display), "$$" * is_display)
            elif isinstance(token, FileEdge):
                self._open_files[len(self._open_files) - (not token.is_start) :] = [
                    token.path
                ] * token.is_start
            elif isinstance(token, Listing):
                token = self._listing(token)
            if not self._is_preamble:
                done.append(token)
        return done

    def _closes(self, token: str, closing: tuple[str, ...], stream: Stream) -> bool:
        if token == PARAGRAPH and closing == ("$",):
            stream.push([token])
            return True
        if token == closing[0] == r"\end":
            stream.skip_spaces()
        if token != closing[0] or stream.ahead(len(closing) - 1) != "".join(closing[1:]):
            return False
        for _ in closing[1:]:
            stream.pop()
        return True

    def _count_expansion(self, token: str, stream: Stream) -> None:
        self._count += 1
        if self._count > MAX_COMMANDS or len(stream) > MAX_TOKENS:
            hint = "look for a macro that uses itself, and give it a plain definition"
            place = Place(str(self._open_files[-1]))
            raise mistake(f"{token} expands without end", place, hint)

    def _macro(self, name: str) -> Macro | None:
        tables: list[Mapping[str, Macro]] = [built_in("anywhere")]
        tables.insert(0, built_in("formulas" if self._tests.is_math else "text"))
        is_algorithm = any(open_name.startswith("algorithm") for open_name, _ in self._endings)
        if "algorithm2e" in self.declared.packages and not self._tests.is_math:
            tables[:0] = [built_in("algorithm2e")] * (is_algorithm or name.startswith(r"\SetKw"))
        if not isinstance(name, Primitive):
            tables.insert(0, self.declared.macros)
        return next((table[name] for table in tables if name in table), None)

    def _command(self, token: str, stream: Stream, done: list[str]) -> None:
        is_math = self._tests.is_math
        if token not in self.declared.macros:
            if self.declared.read(token, stream) or self._sets(token, stream):
                return
            if is_test(token) or token == r"\unless":
                stream.push(self._tests.chosen(token, stream))
                return
        if token in (SOLUTION, STUDENT, LEFT_OUT):
            self._edition(token, stream, done)
        elif token in (r"\begin", r"\end"):
            (self._begin if token == r"\begin" else self._end)(stream.name(), stream, done)
        elif token in _CLOSING and not is_math and not self._is_preamble:
            done.append(self._formula(stream, (_CLOSING[token],), "$$" * (token == r"\[")))
        elif self._private_command(token, stream):
            pass
        elif macro := self._macro(token):
            if is_math and self._is_exported(token, macro):
                done.append(token)
                return
            if is_word(token) and not is_math:
                stream.skip_spaces()
            stream.push(macro.filled(macro.arguments(stream)))
        elif (replaced := self._primitive(token, stream)) is not None:
            stream.push(replaced)
        elif not is_math and (begun := self.declared.macros.get(token[1:])):
            stream.push(begun.filled(begun.arguments(stream)))
        elif not self._is_preamble and token != NO_VALUE:
            if token in SWITCHES and not is_math:
                self.declared.macros[RESET] = Macro()
            # Formulas have no `\let`, so the lesson must not redefine what this one copied.
            if isinstance(token, Primitive):
                self._exports.setdefault(token, None)
            done.append(token)

    def _sets(self, token: str, stream: Stream) -> bool:
        switches, counters = self._tests.switches, self.declared.counters
        if token in (r"\newif", r"\newtoggle", r"\newboolean", r"\newbool", r"\provideboolean"):
            switches[stream.name().removeprefix(r"\if")] = False
        elif token in (r"\toggletrue", r"\togglefalse", r"\booltrue", r"\boolfalse"):
            switches[stream.name()] = token.endswith("true")
        elif token in (r"\setboolean", r"\settoggle", r"\setbool"):
            name = stream.name()
            switches[name] = stream.name() == "true"
        elif (name := re.sub("(?:true|false)$", "", token[1:])) in switches and name != token[1:]:
            switches[name] = token.endswith("true")
        elif token in (r"\setcounter", r"\addtocounter"):
            name, value = stream.name(), self._words(stream.argument())
            start = counters.get(name, 0) if token == r"\addtocounter" else 0
            counters[name] = start + (int(value) if re.fullmatch(r"-?\d{1,9}", value) else 0)
            if name.startswith("enum") and value.isdigit() and token == r"\setcounter":
                stream.push([r"\@start", "{", *value, "}"])
        else:
            return False
        return True

    def _edition(self, token: str, stream: Stream, done: list[str]) -> None:
        """What is for the other edition must not change what the macros mean in this one."""
        branch = stream.argument()
        if token == STUDENT and not self._tests.is_math:
            stream.push(branch)
        elif self._is_preamble:
            self._editions_of_macros(branch, is_solution=token == SOLUTION)
        elif not is_balanced(branch):
            if re.search(r"(?<![\\\w{])[^\W\d]{2}|\d", joined(branch)):
                problem = "this part of a solution is not complete in itself"
                block = Element(
                    "block", [unconverted(joined(branch), problem, True)], kind="solution"
                )
                done.append(Ready(" ?", block))
        elif token != LEFT_OUT or not self._tests.is_math:
            switches, counters = dict(self._tests.switches), dict(self.declared.counters)
            done += [token, *self.expand(["{", *branch, "}"])]
            self._tests.switches, self.declared.counters = switches, counters

    def _editions_of_macros(self, branch: list[str], is_solution: bool) -> None:
        """A macro or an environment that shows its text only with the solutions holds one."""
        if not is_solution:
            return
        scopes = self.declared.macros.maps
        scopes.insert(0, {})
        self.expand(branch)
        for name, macro in scopes.pop(0).items():
            student = self.declared.macros.get(name)
            if name[0] != "\\":
                self.declared.blocks[name] = BlockEnvironment(
                    "solution", parameters=macro.parameters
                )
            elif macro.parameters and (not student or student.body != macro.body):
                hidden = set(macro.body) - set(student.body if student else ())
                if any(one[0] == "#" for one in hidden):
                    shown = [STUDENT, "{", *(student.body if student else ()), "}"]
                    body = [*shown, SOLUTION, "{", *macro.body, "}"]
                    self.declared.define(name, Macro(macro.parameters, body))

    def _private_command(self, token: str, stream: Stream) -> bool:
        """`\\solution{…}` is private whatever its definition does, and if it has none."""
        named = kind_named(token[1:]) if len(token) > 3 and token[1] != "@" else None
        if not named or named[0] not in PRIVATE or self._is_preamble:
            return False
        macro = self.declared.macros.get(token)
        if macro and (SOLUTION in macro.body or tests_for_solutions(joined(macro.body))):
            return False
        # In a formula, \corr{X}{Y} is a correlation, and \sol a set of solutions.
        if self._tests.is_math and len(token) < 7 and macro and "#1" in macro.body:
            return False
        if macro:
            arguments = macro.arguments(stream)
        elif stream.peek() == "{" or (stream.peek() == "[" and named[0] == "instructor"):
            arguments = [stream.option() or [], stream.argument()][1:]
        else:
            return False
        if not arguments:
            return False
        shown = [one for one in arguments if not is_length(one) and one != [NO_VALUE]]
        marker = SOLUTION if named[0] == "solution" else INSTRUCTOR
        stream.push([marker, "{", *(one for part in shown for one in (*part, " ")), "}"])
        return True

    def _begin(self, name: str, stream: Stream, done: list[str]) -> None:
        declared = self.declared
        if name == "document":
            self._is_preamble = False
            return
        macro = declared.macros.get(name)
        if not self._tests.is_math and name not in declared.blocks:
            macro = macro or built_in("environments").get(name)
            if name in DISPLAYS and not macro:
                done.append(self._formula(stream, (r"\end", *f"{{{name}}}"), name))
                return
        if _DRAWINGS.fullmatch(name) and not self._tests.is_math:
            source = rf"\begin{{{name}}}{joined(stream.environment(name))}\end{{{name}}}"
            done += [] if self._is_preamble else _drawing(source)
            return
        declared.macros.maps.insert(0, {})
        if macro and name not in declared.blocks:
            arguments = macro.arguments(stream, name)
            self._endings.append((name, macro.filled(arguments, macro.ending)))
            stream.push(macro.filled(arguments))
            return
        self._endings.append((name, [r"\@end", "{", *name, "}"]))
        done += [] if self._is_preamble else [r"\begin", "{", *name, "}"]
        if name == "enumerate":
            depth = sum(one == name for one, _ in self._endings)
            counter = "enum" + _ROMAN[min(depth, 4)]
            own = declared.macros.get(rf"\label{counter}"), declared.macros.get(rf"\the{counter}")
            style = [one for macro in own if macro for one in macro.body if one in _COUNTER_STYLES]
            done += [r"\@style", style[0]] if style else []

    def _end(self, name: str, stream: Stream, done: list[str]) -> None:
        if name == "document":
            # That of a subfile ends only itself.
            while stream and not isinstance(token := stream.pop(), FileEdge):
                pass
            stream.push([token] if stream else [])
            return
        ranks = [rank for rank, (one, _) in enumerate(self._endings) if one == name]
        if ranks:
            stream.push([*self._endings.pop(ranks[-1])[1], r"\@endgroup"])
        elif macro := self.declared.macros.get(name):
            stream.push(macro.ending)

    def _primitive(self, token: str, stream: Stream) -> list[str] | None:
        """What replaces a command that works on the source. None for any other."""
        match token:
            case r"\@end":
                return [Settled(r"\end")]
            case r"\@endgroup":
                scopes = self.declared.macros.maps
                has_switch = RESET in scopes[0]
                del scopes[: len(scopes) > 1]
                return [Settled(RESET)] * has_switch
            case r"\space":
                return [" "]
            case r"\xspace":
                is_sign = stream.peek()[:1] in ".,;:!?')/-}~" or stream.peek() == r"\footnote"
                return [] if is_sign or self._tests.is_math else [" "]
            case r"\bgroup" | r"\egroup":
                return ["{" if token == r"\bgroup" else "}"]
            case r"\csname":
                return ["\\" + (self._words(stream.until(r"\endcsname")) or "relax")]
            case r"\expandafter":
                first, second = stream.name(), stream.name()
                is_name = second == r"\csname"
                after = self._primitive(second, stream) if is_name else [second]
                return [*filter(None, [first, *(after or ())])]
            case r"\endinput":
                while stream and not isinstance(last := stream.pop(), FileEdge):
                    pass
                return [last] if stream else []
            case r"\ExplSyntaxOn":
                stream.until(r"\ExplSyntaxOff")
                return []
            case r"\AtBeginDocument":
                return stream.argument()
            case r"\tikz" if not self._tests.is_math:
                options = joined(stream.option() or [])
                body = stream.argument() if stream.peek() == "{" else stream.until(";")
                return _drawing(rf"\tikz[{options}]{{{joined(body)}}}".replace("[]", "", 1))
            case r"\color" | r"\textcolor" | r"\colorbox" if stream.peek() == "{":
                name = stream.name()
                if token == r"\color":
                    self.declared.macros[RESET] = Macro()
                colour = self.declared.colours.get(name, f"{{{name}}}")
                return [Settled(token), *colour]
        if token in _COUNTER_STYLES and stream.peek() == "{":
            return [*_counted(token, self.declared.counters.get(stream.name(), 0))]
        if token.startswith(r"\the") and token[4:] in self.declared.counters:
            return [*str(self.declared.counters[token[4:]])]
        return self._input(token, stream)

    def _input(self, token: str, stream: Stream) -> list[str] | None:
        folders = [path.parent for path in reversed(self._open_files)]
        match token:
            case r"\usepackage" | r"\RequirePackage" | r"\documentclass" | r"\LoadClass":
                options, tokens = name_of(stream.option()), []
                for name in self._words(stream.argument()).replace(" ", "").split(","):
                    self.declared.load(name.strip(), options)
                    path = self.files.find(name, [".cls" if "lass" in token else ".sty"], folders)
                    tokens += self._file(path) if path and path not in self._loaded else []
                return tokens
            case r"\input" | r"\include" | r"\subfile" | r"\InputIfFileExists":
                stream.skip_spaces()
                is_braced = stream.peek() == "{"
                name = self._words(
                    stream.argument() if is_braced else stream.until(" ", "\n", PARAGRAPH)
                )
            case r"\import" | r"\subimport" | r"\inputfrom" | r"\subinputfrom":
                stream.take("*")
                name = str(Path(self._words(stream.argument()), self._words(stream.argument())))
            case r"\lstinputlisting" | r"\verbatiminput" | r"\VerbatimInput" | r"\inputminted":
                options_ = settings(stream.option() or [])
                language = stream.name() if token == r"\inputminted" else ""
                name = self._words(stream.argument())
                path = self.files.find(name, [""], folders)
                return [self._code(path, language, options_)] if path else _missing(token, name)
            case r"\includegraphics" | r"\includesvg":
                stream.take("*")
                options_ = settings(self.expand(stream.option() or []))
                return [self._picture(self._words(stream.argument()), options_, folders)]
            case _:
                return None
        path = self.files.find(name, (".tex", ""), folders)
        if path and path.suffix in (".pdf_t", ".pdf_tex", ".pstex_t", ".pgf"):
            picture = self._picture(str(path.with_suffix("")), {}, folders)
            if picture.element.file:
                picture.element.problem = f"the labels that '{path.name}' puts on it are missing"
                return [picture]
        return self._file(path) if path else _missing(token, name)

    def _file(self, path: Path) -> list[str]:
        if len(self._open_files) > MAX_INPUT_DEPTH:
            message = f"files input each other more than {MAX_INPUT_DEPTH} deep"
            raise mistake(message, Place(str(path)), "look for one that inputs itself")
        self._loaded.add(path)
        tokens = self.files.tokens(path)
        source = "".join(tokens)
        if not self._is_preamble and r"\documentclass" in tokens and r"\begin{document}" in source:
            # A document of its own, as `subfiles` and `standalone` allow.
            rest = Stream(tokens)
            while rest and not (rest.pop() == r"\begin" and rest.ahead(10) == "{document}"):
                pass
            tokens = [r"\begin", *rest.rest()]
        return [_edge(path, True), *tokens, _edge(path, False)]

    def _code(self, path: Path, language: str, options: dict[str, list[str]]) -> Ready:
        first, last = (name_of(options.get(key)) for key in ("firstline", "lastline"))
        lines = self.files.text(path).split("\n")
        lines = lines[
            int(first) - 1 if first.isdigit() else 0 : int(last) if last.isdigit() else None
        ]
        language = language or name_of(options.get("language")) or path.suffix[1:]
        code = "\n".join(lines).strip("\n")
        return Ready(" " + code, Element("listing", text=code, kind=language_name(language)))

    def _listing(self, token: Listing) -> Ready:
        if token.environment == "lstlisting":
            token.element.kind = token.element.kind or self.declared.code_language
        if kind_named(token.environment) == ("solution", True):
            return Ready(token, Element("block", [token.element], kind="solution"))
        return token

    def _picture(self, name: str, options: dict[str, list[str]], folders: list[Path]) -> Ready:
        name = re.sub(r"[{}]|\\(?=_)", "", name)
        bases = (self.files.main.parent, *folders)
        places = [
            *(base / one for base in bases for one in self.declared.picture_folders),
            *folders,
        ]
        shown = (
            ".pdf",
            ".png",
            ".jpg",
            ".jpeg",
            ".svg",
            ".PDF",
            ".PNG",
            ".JPG",
            "-eps-converted-to.pdf",
        )
        stem = re.sub(r"\.e?ps$", "", name)
        path = self.files.find(name, [""], places) if stem == name else None
        path = path or self.files.find(stem, (*shown, ".eps", ".ps"), places)
        image = Element("image", text=path.name if path else name, file=path)
        sizes = {key: name_of(value) for key, value in options.items()}
        image.size = picture_size(sizes)
        image.children = (
            [Element("text", text=" ".join(sizes["alt"].split()))] if "alt" in sizes else []
        )
        if path and (changes := sorted({"angle", "trim", "viewport", "page"} & sizes.keys())):
            image.problem = f"'{image.text}' is shown without its {changes[0]} option"
        return Ready(rf"\includegraphics{{{name}}}", image)

    def _formula(self, stream: Stream, closing: tuple[str, ...], environment: str) -> Ready:
        self._tests.is_math = True
        tokens = self._run(stream, closing)
        self._tests.is_math = False
        return formula_token(tokens, environment)

    def _is_exported(self, name: str, macro: Macro) -> bool:
        """Whether it can stay in the formula, with one definition for the whole lesson."""
        if name not in self._exports:
            self._exports[name] = None
            source = joined(macro.body)
            is_simple = macro.is_plain and is_balanced(macro.body) and not macro.is_built_in
            if is_simple and not _NOT_EXPORTED.search(source) and name not in macro.body:
                body = self.expand(macro.body)
                if not any(
                    one in (SOLUTION, STUDENT) or isinstance(one, Primitive) for one in body
                ):
                    tex = " ".join(formula_token(body, "").element.text.split())
                    is_as_typed = macro.typed and (len(macro.parameters) or body == macro.body)
                    self.exported[name] = (
                        macro.typed if is_as_typed else macro.definition(name, tex)
                    )
                    self._exports[name] = macro
        known = self._exports[name]
        if not known or (
            known is not macro and (known.body, known.parameters) != (macro.body, macro.parameters)
        ):
            return False
        # One that it uses may have been redefined since.
        inner = ((one, self.declared.macros.get(one)) for one in known.body if one in self.exported)
        return all(other and self._is_exported(one, other) for one, other in inner)


def picture_size(options: Mapping[str, str]) -> str:
    for side in ("width", "height"):
        typed = options.get(side, "").replace(" ", "").replace(",", ".")
        if share := re.fullmatch(r"(\d*\.?\d*)\\(?:(?:text|line|column|paper)width|hsize)", typed):
            percent = round(100 * float((share[1].strip(".") and share[1]) or 1))
            return f"width={min(max(percent, 1), 100)}%" if side == "width" else ""
        if length := re.fullmatch(r"(\d*\.?\d+)(cm|mm|in|pt|em)", typed):
            return f"{side}={float(length[1]):g}{length[2]}"
    return ""


def _counted(style: str, number: int) -> str:
    if style.lower() == r"\alph" and 1 <= number <= 26:
        written = chr(ord("a") + number - 1)
    elif style.lower() == r"\roman" and 1 <= number < len(_ROMAN):
        written = _ROMAN[number]
    else:
        return str(number)
    return written.upper() if style[1].isupper() else written


def _missing(command: str, name: str) -> list[str]:
    source = f"{command}{{{name}}}"
    return [Ready(source, unconverted(source, f"the file '{name}' was not found"))]


def _drawing(source: str) -> list[str]:
    """Its source, which is private if a part of it is. An ornament on the page is left out."""
    if re.search(r"^[^]]*\boverlay\b", source) and not re.search(
        r"\{[^{}]*\w\w[^{}]*\}\s*;", source
    ):
        return []
    problem = "a drawing is not converted: compile it to a PDF, and show that as an image"
    first, _, others = source.partition("\n")
    shown = unconverted("\n".join([first, dedent(others)]), problem, is_block=True)
    is_private = tests_for_solutions(source) or any(
        kind_named(name) == ("solution", True) for name in re.findall(r"\\([A-Za-z]+)", source)
    )
    return [Ready(source, Element("block", [shown], kind="solution") if is_private else shown)]
