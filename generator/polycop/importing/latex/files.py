"""Find and read the files of a LaTeX document."""

import codecs
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from polycop.diagnostics import Place, mistake
from polycop.importing.latex.tokens import declared_verbatim, tokenise

MAX_FILE_BYTES = 20_000_000
#: How many folders above a chapter its main file is looked for.
_MAX_ASCENT = 3
_COMMENT = re.compile(rb"(?<!\\)%.*")
_INPUTENC = re.compile(rb"\[([\w-]+)\]\s*\{inputenc\}|\\inputencoding\{([\w-]+)\}")
_INPUT = re.compile(
    rb"\\(?:input|include|subfile|usepackage|RequirePackage|documentclass)\s*(?:\[[^]]*\])?\{([^}]+)\}"
    rb"|\\(?:sub)?import\*?\{([^}]*)\}\{([^}]+)\}"
    rb"|\\input\s+([^\s{}\\]+)"
)
_ROOT = re.compile(rb'(?i)!\s*TeX root\s*=\s*(.*\S)|TeX-master: *"(.+)"|\[(.+)\]\{subfiles\}')
_ENCODINGS = {"latin1": "cp1252", "ansinew": "cp1252", "applemac": "mac_roman", "utf8x": "utf8"}
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\ue000\ue001]")


class Files:
    """The files that one main file reads. Names are relative to its folder, as they are for TeX."""

    def __init__(self, main: Path) -> None:
        self.main = main
        self._verbatim: list[str] = []
        declared = (_INPUTENC.search(_bare(path)) for path in _reached(main))
        found = next(filter(None, declared), None)
        name = (found[1] or found[2]).decode() if found else "utf8"
        self.encoding = _ENCODINGS.get(name, name)

    def find(self, name: str, suffixes: Iterable[str], folders: Iterable[Path] = ()) -> Path | None:
        name = name.strip().strip('"')
        for folder in (self.main.parent, *folders):
            for suffix in suffixes:
                if os.path.isfile(path := folder / (name + suffix)):  # noqa: PTH113 (long names)
                    return path.resolve()
        return None

    def text(self, path: Path) -> str:
        """UTF-8, or else the encoding that `inputenc` declares. A comment may be in any."""
        data = _bytes(path)
        try:
            _COMMENT.sub(b"", data).decode("utf-8")
            source = data.decode("utf-8-sig", errors="replace")
        except UnicodeDecodeError as error:
            try:
                source = codecs.decode(data, self.encoding)
            except (UnicodeDecodeError, LookupError):
                place = Place(str(path), error.object.count(b"\n", 0, error.start) + 1)
                hint = r"save it as UTF-8, or declare its own as in \usepackage[latin1]{inputenc}"
                raise mistake("this file is not UTF-8", place, hint) from None
        return unicodedata.normalize("NFC", _CONTROLS.sub("", re.sub(r"\r\n?", "\n", source)))

    def tokens(self, path: Path) -> list[str]:
        source = self.text(path)
        self._verbatim += declared_verbatim(source)
        return tokenise(source, self._verbatim)


def main_file(path: Path) -> Path:
    """The file that has the preamble of this one. Itself, if no other is found."""
    named = _ROOT.search(_bytes(path))
    if is_main(path):
        return path
    if named:
        name = next(filter(None, named.groups())).decode(errors="replace").removesuffix(".tex")
        if (declared := path.parent / f"{name}.tex").is_file():
            return declared.resolve()
    nearby = [
        other
        for folder in path.parents[:_MAX_ASCENT]
        for other in sorted(folder.glob("*.tex"))
        if other.is_file() and is_main(other)
    ]
    reading = (other for other in nearby if path in _reached(other))
    # Its line may be commented out, or be written through a macro.
    stem = re.escape(os.fsencode(path.stem))
    name_alone = rb"(?m)(?:[{/]|\\input\s+)%s(?:\.tex)?(?:\}|[ \t\r]*$)" % stem
    naming = (other for other in nearby if re.search(name_alone, _bytes(other)))
    return next(reading, None) or next(naming, path)


def is_main(path: Path) -> bool:
    source = _bare(path)
    return b"{subfiles}" not in source and (
        b"\\documentclass" in source or bool(re.search(rb"\\begin\s*\{document\}", source))
    )


def _bytes(path: Path) -> bytes:
    if path.stat().st_size > MAX_FILE_BYTES:
        message = f"this file is larger than {MAX_FILE_BYTES // 1_000_000} MB"
        raise mistake(message, Place(str(path)), "split it")
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    return data.decode("utf-16", errors="replace").encode() if is_wide else data


def _bare(path: Path) -> bytes:
    return _COMMENT.sub(b"", _bytes(path).replace(b"\r", b"\n"))


def _reached(main: Path) -> Iterator[Path]:
    """The files that a main file plainly names, without running it."""
    queue = [main]
    for path in queue:
        yield path
        for plain, folder, imported, unbraced in _INPUT.findall(_bare(path)):
            name = (plain or unbraced or folder + b"/" + imported).decode(errors="replace").strip()
            for suffix in (".tex", "", ".sty", ".cls"):
                other = Path(os.path.realpath(main.parent / (name.replace("\0", "") + suffix)))
                if os.path.isfile(other) and other not in queue:  # noqa: PTH113
                    queue.append(other)
