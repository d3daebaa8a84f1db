"""What a document declares: its macros, blocks, packages and settings."""

import re
from collections import ChainMap
from dataclasses import dataclass, field

from polycop.importing.latex.conditionals import tests_for_solutions
from polycop.importing.latex.definitions import (
    Macro,
    Parameter,
    built_in,
    latex_parameters,
    tex_macro,
    xparse_parameters,
)
from polycop.importing.latex.tokens import Stream, joined, language_name, name_of, settings
from polycop.importing.tree.vocabulary import kind_named

#: Authors restyle these with TeX's internals. What they mean stays the same.
_FIXED = re.compile(
    r"\\(?:part|chapter|(?:sub){0,2}section|(?:sub)?paragraph|item|maketitle|caption|footnote|label"
    r"|(?:eq|page|auto)?ref|cite[pt]?|emph|title|author|date|tableofcontents|includegraphics|url"
    r"|href|par|begin|end|input|include|cleardoublepage|og|fg|textbf|textit|[][\\()]|question"
    r"|normalsize|small|footnotesize|[lL]arge|centering|bibitem|choice|CorrectChoice|hline)"
    r"|itemize|enumerate|description|figure|table|quote|document|thebibliography|equation|frame"
)
#: A macro that is programmed in expl3 stays unknown, so that its arguments are shown.
_EXPL3 = re.compile(r"\\[a-z]*_[a-z_]+:[A-Za-z]")
_COMMANDS = re.compile(r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|newrobustcmd)")
_XPARSE = re.compile(r"\\(?:New|Renew|Provide|Declare)(?:Expandable)?Document(Command|Environment)")
_THEOREMS = (r"\newtheorem", r"\spnewtheorem", r"\newmdtheoremenv", r"\newshadetheorem")
#: amsmath's environments, opened as a package would.
_DISPLAY = re.compile(r"\\(?:csname )?((?:align|gather|equation|multline)\b\*?)|\\start@align\S*")
_LANGUAGES = {"fr": "french frenchb francais", "bg": "bulgarian", "en": "english british american"}


@dataclass
class BlockEnvironment:
    """An environment that is a block. Its arguments are read, and its look is not."""

    kind: str
    label: list[str] = field(default_factory=list)
    is_numbered: bool = True
    parameters: list[Parameter] = field(default_factory=lambda: [Parameter("o")])
    #: If its last argument is a label, what goes before that.
    label_prefix: str | None = None


class Declarations:
    """Learns from the commands that declare something. `read` says whether it met one."""

    def __init__(self) -> None:
        #: Commands by `\name` and environments by name, with one map for each open group.
        self.macros: ChainMap[str, Macro] = ChainMap()
        self.blocks: dict[str, BlockEnvironment] = {}
        #: The commands of LaTeX that `\let` has copied, whose own meaning is still needed.
        self.copied: set[str] = set()
        self.colours: dict[str, str] = {}
        self.packages: set[str] = set()
        self.picture_folders: list[str] = []
        self.bibliographies: list[str] = []
        self.listed_works: list[str] = []
        self.language = ""
        self.code_language = ""

    def define(self, name: str, macro: Macro, is_global: bool = False) -> None:
        if not _FIXED.fullmatch(name) and not _EXPL3.search("".join(macro.body)):
            self.macros.maps[-1 if is_global else 0][name] = macro

    def load(self, package: str, options: str) -> None:
        self.packages.add(package)
        if package in ("physics", "commath"):
            self.macros.maps[-1].update(built_in(package))
        for word in re.findall(r"\w+", options):
            codes = (code for code, names in _LANGUAGES.items() if word in names.split())
            self.language = next(codes, self.language)

    def read(self, token: str, stream: Stream) -> bool:
        return self._macro(token, stream) or self._block(token, stream) or self._set(token, stream)

    def _macro(self, token: str, stream: Stream) -> bool:
        if _COMMANDS.fullmatch(token):
            stream.take("*")
            name = stream.name()
            macro = Macro(latex_parameters(stream), stream.argument())
            if token != r"\providecommand" or name not in self.macros:
                self.define(name, macro)
        elif token in (r"\def", r"\gdef", r"\edef", r"\xdef"):
            name, macro = stream.name(), tex_macro(stream)
            if name not in macro.body:
                self.define(name, macro, is_global=token[1] in "gx")
        elif token == r"\let":
            name, _, other = stream.name(), stream.take("="), stream.name()
            if other not in ("", r"\relax", name):
                self.copied |= {other} - self.macros.keys()
                self.define(name, self.macros.get(other) or Macro(body=[Primitive(other)]))
        elif token == r"\DeclareMathOperator":
            star = ["*"] * stream.take("*")
            name, words = stream.name(), stream.argument()
            typed = rf"{token}{''.join(star)}{{{name}}}{{{joined(words)}}}"
            self.define(name, Macro([], [r"\operatorname", *star, "{", *words, "}"], typed=typed))
        elif token.startswith(r"\DeclarePairedDelimiter"):
            name, count = stream.name(), name_of(stream.option())
            parts = [stream.argument() for _ in range(2 + ("X" in token) + 2 * ("PP" in token))]
            typed = f"{token}{{{name}}}" + f"[{count}]" * bool(count)
            typed += "".join(f"{{{joined(part)}}}" for part in parts)
            self.define(name, Macro([Parameter("m")], [*parts[0], "#1", *parts[1]], typed=typed))
        elif found := _XPARSE.fullmatch(token):
            name = stream.name()
            macro = Macro(xparse_parameters(stream.argument()), stream.argument())
            if found[1] == "Command":
                self.define(name, macro)
            else:
                macro.ending = stream.argument()
                self._environment(name, macro)
        elif token in (r"\newenvironment", r"\renewenvironment"):
            stream.take("*")
            name, parameters = stream.name(), latex_parameters(stream)
            self._environment(name, Macro(parameters, stream.argument(), stream.argument()))
        elif token in (r"\NewEnviron", r"\RenewEnviron"):
            name, parameters = stream.name(), [*latex_parameters(stream), Parameter("b")]
            body = [f"#{len(parameters)}" if one == r"\BODY" else one for one in stream.argument()]
            self._environment(name, Macro(parameters, body))
        elif token in (r"\newtcolorbox", r"\newmdenv"):
            options, name = stream.option() or [], stream.name()
            parameters = latex_parameters(stream) if token == r"\newtcolorbox" else []
            options = stream.argument() if token == r"\newtcolorbox" else options
            title = settings(options).get("title") or settings(options).get("frametitle", [])
            opening = [r"\begin", "{", *"@box", "}", "{", *"title={", *title, "}", "}"]
            self._environment(name, Macro(parameters, opening, [r"\end", "{", *"@box", "}"]))
        elif token == r"\newcolumntype":
            name = "column " + stream.name()
            self.define(name, Macro(latex_parameters(stream), stream.argument()), is_global=True)
        elif token == r"\newlist":
            name, model, _ = stream.name(), stream.name().rstrip("*"), stream.argument()
            self.define(name, Macro([], [r"\begin", *f"{{{model}}}"], [r"\end", *f"{{{model}}}"]))
        else:
            return False
        return True

    def _environment(self, name: str, macro: Macro) -> None:
        """One that its name or its heading calls a block is one, whatever TeX draws it with."""
        if display := _DISPLAY.search(joined(macro.body)):
            kind = display[1] or "align" + "*" * ("rredtrue" in display[0])
            macro.body, macro.ending = ([end, *f"{{{kind}}}"] for end in (r"\begin", r"\end"))
        words = re.sub(
            r"\\(?:begin|end|\w*counter|arabic|color)\s*\{[^{}]*\}", "", joined(macro.body)
        )
        heading = re.search(r"(?<![\\\w@])[A-ZÀ-ÝА-Я](?:[^\W\d]|\\['`^]\{?e\}?)+", words)
        label = (
            re.sub(r"\\'\{?e\}?", "é", re.sub(r"\\`\{?e\}?", "è", heading[0])) if heading else ""
        )
        by_name, by_label = kind_named(name), kind_named(label)
        if _hides_by_switch(joined(macro.body)):
            by_name = ("solution", True)
        is_private = by_name and by_name[0] in ("solution", "instructor")
        if not (named := by_name if is_private else by_label or by_name):
            self.blocks.pop(name, None)
            self.define(name, macro)
            return
        parameters = [
            Parameter("o") if one.kind == "O" else one
            for one in macro.parameters
            if one.kind != "b"
        ]
        is_numbered = named[0] == "exercise" or bool(
            re.search(
                r"counter|\\the[a-z]|\\begin\{(?!itemize|adjust|quot|mini|center)",
                joined(macro.body),
            )
        )
        own = [*label] if by_label == named else []
        self.blocks[name] = BlockEnvironment(named[0], own, is_numbered, parameters)

    def _block(self, token: str, stream: Stream) -> bool:
        if token in _THEOREMS:
            is_starred, _, name, _ = (
                stream.take("*"),
                stream.option(),
                stream.name(),
                stream.option(),
            )
            block = BlockEnvironment("", stream.argument(), not is_starred)
            stream.option()
        elif token == r"\declaretheorem":
            before, name = stream.option() or [], stream.name()
            options = settings([*before, ",", *(stream.option() or [])])
            label = options.get("name") or options.get("title") or [*name.capitalize()]
            block = BlockEnvironment("", label, name_of(options.get("numbered")) != "no")
        elif token in (r"\newtcbtheorem", r"\NewTcbTheorem"):
            _, name, label, _ = stream.option(), stream.name(), stream.argument(), stream.argument()
            parameters = [Parameter("o"), Parameter("m"), Parameter("m")]
            block = BlockEnvironment("", label, True, parameters, stream.name() + ":")
        elif token == r"\Newassociation":
            name, _, _ = stream.name(), stream.argument(), stream.argument()
            block = BlockEnvironment("hint" if kind_named(name) == ("hint", True) else "solution")
        elif token in (r"\excludecomment", r"\excludeversion"):
            named = kind_named(name := stream.name())
            block = BlockEnvironment("solution" if named == ("solution", True) else "instructor")
        elif token in (r"\includecomment", r"\includeversion", r"\specialcomment"):
            count = 2 if token == r"\specialcomment" else 0
            name, ends = stream.name(), [stream.argument() for _ in range(count)]
            self._environment(name, Macro([], ends[0], ends[1]) if ends else Macro())
            return True
        else:
            return False
        by_name = kind_named(name)
        if by_name and by_name[0] in ("solution", "instructor"):
            block.kind = block.kind or by_name[0]
        self.blocks[name] = block
        return True

    def _set(self, token: str, stream: Stream) -> bool:
        match token:
            case r"\definecolor":
                name, model, value = stream.name(), stream.name(), stream.name()
                self.colours[name] = f"[{model}]{{{value}}}"
            case r"\colorlet":
                name, value = stream.name(), stream.name()
                self.colours[name] = self.colours.get(value, f"{{{value}}}")
            case r"\graphicspath":
                self.picture_folders += re.findall(r"[^{}]*[^{}\s]", stream.name())
            case r"\bibliography" | r"\addbibresource":
                stream.option()
                self.bibliographies += stream.name().split(",")
            case r"\title" | r"\subtitle" | r"\author" | r"\institute" | r"\date":
                stream.option()
                self.define(rf"\@{token[1:]}", Macro(body=stream.argument()), is_global=True)
            case r"\nocite":
                self.listed_works += map(str.strip, stream.name().split(","))
            case r"\setmainlanguage" | r"\setdefaultlanguage":
                stream.option()
                self.load("polyglossia", stream.name())
            case r"\lstset":
                language = name_of(settings(stream.argument()).get("language"))
                self.code_language = language_name(language) or self.code_language
            case _:
                return False
        return True


def _hides_by_switch(opening: str) -> bool:
    """An environment that puts its text in a box that is never shown, or in a comment."""
    is_hiding = re.search(r"\\setbox|lrbox|comment\b|\{white\}", opening)
    return bool(is_hiding) and tests_for_solutions(opening)


class Primitive(str):
    """A command as it was when `\\let` copied it, whatever is defined later."""
