"""What a document takes from other files, and the drawings that it cannot give."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from textwrap import dedent

from polycop.diagnostics import Place, mistake
from polycop.importing.latex.declarations import Declarations
from polycop.importing.latex.files import Files
from polycop.importing.latex.tokens import (
    PARAGRAPH,
    Ready,
    Stream,
    language_name,
    name_of,
    settings,
)
from polycop.importing.tree.elements import Element, text, unconverted

MAX_INPUT_DEPTH = 30
#: In the order in which they are tried. The last two are found only to be reported.
_PICTURES = (
    *(".pdf", ".png", ".jpg", ".jpeg", ".svg", ".PDF", ".PNG", ".JPG", "-eps-converted-to.pdf"),
    *(".eps", ".ps"),
)
#: TeX that writes labels over a picture of the same name.
_OVERLAYS = (".pdf_t", ".pdf_tex", ".pstex_t", ".pgf")


class FileEdge(str):
    """Where a file's tokens start or end. It reads as a space."""

    path: Path
    is_start: bool

    def __new__(cls, path: Path, is_start: bool) -> "FileEdge":
        edge = super().__new__(cls, "\t")
        edge.path, edge.is_start = path, is_start
        return edge


class Inputs:
    """`expand` runs the macros in a file's name or in an option."""

    def __init__(
        self, files: Files, declared: Declarations, expand: Callable[[list[str]], list[str]]
    ) -> None:
        self.open_files = [files.main]
        self.loaded = {files.main}
        self._files = files
        self._declared = declared
        self._expand = expand

    def cross(self, edge: FileEdge) -> None:
        if edge.is_start:
            self.open_files.append(edge.path)
        elif len(self.open_files) > 1:
            self.open_files.pop()

    def read(self, token: str, stream: Stream) -> list[str] | None:
        """The tokens that a command brings in. None if it names no file."""
        match token:
            case r"\usepackage" | r"\RequirePackage" | r"\documentclass" | r"\LoadClass":
                return self._packages(stream, ".cls" if "lass" in token else ".sty")
            case r"\input" | r"\include" | r"\subfile" | r"\InputIfFileExists":
                stream.skip_spaces()
                typed = (
                    stream.argument()
                    if stream.peek() == "{"
                    else stream.until(" ", "\n", PARAGRAPH)
                )
                return self._input(token, name_of(self._expand(typed)))
            case r"\import" | r"\subimport" | r"\inputfrom" | r"\subinputfrom":
                stream.take("*")
                return self._input(token, str(Path(self._name(stream), self._name(stream))))
            case r"\lstinputlisting" | r"\verbatiminput" | r"\VerbatimInput" | r"\inputminted":
                return self._code(token, stream)
            case r"\includegraphics" | r"\includesvg" | r"\includepdf":
                stream.take("*")
                options = settings(self._expand(stream.option() or []))
                typed_options = {key: name_of(value) for key, value in options.items()}
                return [self._picture(self._name(stream), typed_options)]
        return None

    def file(self, path: Path) -> list[str]:
        if len(self.open_files) > MAX_INPUT_DEPTH:
            message = f"files input each other more than {MAX_INPUT_DEPTH} deep"
            raise mistake(message, Place(str(path)), "look for one that inputs itself")
        self.loaded.add(path)
        tokens = self._files.tokens(path)
        if r"\documentclass" in tokens and r"\begin{document}" in "".join(tokens):
            # A document of its own, as `subfiles` and `standalone` allow.
            rest = Stream(tokens)
            while rest and not (rest.pop() == r"\begin" and rest.ahead(10) == "{document}"):
                pass
            tokens = [r"\begin", *rest.rest()]
        return [FileEdge(path, True), *tokens, FileEdge(path, False)]

    def _name(self, stream: Stream) -> str:
        return name_of(self._expand(stream.argument()))

    def _find(self, name: str, *suffixes: str) -> Path | None:
        return self._files.find(name, suffixes, (one.parent for one in reversed(self.open_files)))

    def _packages(self, stream: Stream, suffix: str) -> list[str]:
        options, tokens = name_of(stream.option()), []
        for name in map(str.strip, self._name(stream).split(",")):
            self._declared.load(name, options)
            if (path := self._find(name, suffix)) and path not in self.loaded:
                tokens += self.file(path)
        return tokens

    def _input(self, token: str, name: str) -> list[str]:
        if not (path := self._find(name, ".tex", "")):
            return _missing(token, name)
        if path.suffix in _OVERLAYS:
            picture = self._picture(str(path.with_suffix("")), {})
            if picture.element.file:
                picture.element.problem = f"the labels that '{path.name}' puts on it are missing"
                return [picture]
        return self.file(path)

    def _code(self, token: str, stream: Stream) -> list[str]:
        options = {key: name_of(value) for key, value in settings(stream.option() or []).items()}
        language = stream.name() if token == r"\inputminted" else options.get("language")
        if not (path := self._find(name := self._name(stream), "")):
            return _missing(token, name)
        span = re.findall(r"\d+", options.get("linerange", ""))
        first, last = span if len(span) == 2 else map(options.get, ("firstline", "lastline"))
        start = int(first) - 1 if first and first.isdigit() else 0
        end = int(last) if last and last.isdigit() else None
        code = dedent("\n".join(self._files.text(path).split("\n")[start:end])).strip("\n")
        listing = Element("listing", text=code, kind=language_name(language or path.suffix[1:]))
        return [Ready(" " + code, listing)]

    def _picture(self, name: str, options: Mapping[str, str]) -> Ready:
        name = re.sub(r"[{}]|\\(?=_)", "", name)
        stem = re.sub(r"\.e?ps$", "", name)
        suffixes = ("", *_PICTURES) if stem == name else _PICTURES
        folders = ("", *self._declared.picture_folders)
        found = (self._find(str(Path(folder, stem)), *suffixes) for folder in folders)
        path = next(filter(None, found), None)
        image = Element("image", text=path.name if path else name, file=path)
        image.size = picture_size(options)
        if "alt" in options:
            image.children = [text(" ".join(options["alt"].split()))]
        if path and (changes := sorted({"angle", "trim", "viewport", "page"} & options.keys())):
            image.problem = f"'{image.text}' is shown without its {changes[0]} option"
        return Ready(rf"\includegraphics{{{name}}}", image)


def picture_size(options: Mapping[str, str]) -> str:
    for side in ("width", "height"):
        typed = options.get(side, "").replace(" ", "").replace(",", ".")
        if share := re.fullmatch(r"(\d*\.?\d*)\\(?:(?:text|line|column|paper)width|hsize)", typed):
            percent = round(100 * float(share[1] if share[1].strip(".") else 1))
            return f"width={min(max(percent, 1), 100)}%" if side == "width" else ""
        if length := re.fullmatch(r"(\d*\.?\d+)(cm|mm|in|pt|em)", typed):
            return f"{side}={float(length[1]):g}{length[2]}"
    return ""


def _missing(command: str, name: str) -> list[str]:
    source = f"{command}{{{name}}}"
    return [Ready(source, unconverted(source, f"the file '{name}' was not found"))]
