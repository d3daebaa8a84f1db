"""Turn drawings into pictures with the author's own TeX and preamble, in one run for all."""

import io
import os
import re
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from pypdf import PageObject, PdfReader, PdfWriter

from polycop.importing.latex.files import Files
from polycop.importing.tree.elements import Element

TIME_LIMIT = 300
_POINTS_PER_CM = 72 / 2.54
_PREAMBLE = re.compile(r"(?:[^%\\]|%.*|\\(?!begin\s*\{document\})[\s\S])*+(?=\\begin)")
_OPENING = r"""\begin{document}
\ifdefined\tikzexternaldisable\tikzexternaldisable\fi
"""
#: A page of the drawing's own size. The log says where each starts, and which page it got.
_PAGE = r"""\typeout{polycop-drawing}
\setbox0\hbox{\kern2pt\begingroup SOURCE\endgroup\kern2pt}
\setbox0\vbox{\kern2pt\box0\kern2pt}
\pdfpagewidth\wd0 \pdfpageheight\ht0 \pdfhorigin0pt \pdfvorigin0pt \hoffset0pt \voffset0pt
\RawShipout\box0
\typeout{polycop-page \the\ReadonlyShipoutCounter}
"""
_FAULT = re.compile(r"(?m)^! (.*)|Warning: ((?:Reference|Citation) .* undefined)")


class _Failure(Exception):
    """No drawing can be compiled. The argument is the reason."""


def program() -> str | None:
    return shutil.which("pdflatex")


def draw(drawings: Sequence[Element], files: Files) -> None:
    """Each becomes an image, or stays as source with the reason."""
    preamble = _PREAMBLE.match(files.text(files.main))
    if not preamble:
        return
    if not (path := program()):
        for one in drawings:
            one.problem = "a drawing is shown as its source: import it where pdflatex is installed"
        return
    waiting = list(drawings)
    try:
        # An error may spoil the drawings after it, so only a run without any gives pictures.
        while waiting:
            pages = (_PAGE.replace("SOURCE", one.drawing) for one in waiting)
            log, pdf = _run(path, "".join([preamble[0], _OPENING, *pages]), files)
            before, *parts = log.split("\npolycop-drawing\n")
            if fault := re.search(r"(?m)^! (.*)", before):
                raise _Failure(fault[1])
            faults = zip(waiting, map(_FAULT.search, parts), strict=False)
            failed = {one: fault[1] or fault[2] for one, fault in faults if fault}
            if not failed:
                _show(waiting, log, pdf)
                return
            for one, reason in failed.items():
                _refuse(one, reason)
            waiting = [one for one in waiting if one not in failed]
    except _Failure as failure:
        for one in waiting:
            _refuse(one, str(failure))


def _run(path: str, source: str, files: Files) -> tuple[str, bytes]:
    """The log and the PDF. TeX runs no other program, and writes in a temporary folder alone."""
    with TemporaryDirectory() as folder:
        tex = Path(folder, "polycop-drawings.tex")
        options = ["-no-shell-escape", "-interaction=batchmode", f"-output-directory={folder}"]
        try:
            tex.write_bytes((source + "\\end{document}\n").encode(files.encoding))
            subprocess.run(
                [path, *options, tex.as_posix()],
                cwd=files.main.parent,
                env=os.environ | {"max_print_line": "1000", "openout_any": "p"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=TIME_LIMIT,
            )
            log = tex.with_suffix(".log").read_text("utf-8", errors="replace")
        except subprocess.TimeoutExpired:
            raise _Failure(f"it did not finish in {TIME_LIMIT} s") from None
        except (OSError, LookupError, UnicodeError):
            raise _Failure("it did not start") from None
        pdf = tex.with_suffix(".pdf")
        return log, pdf.read_bytes() if pdf.exists() else b""


def _show(drawings: list[Element], log: str, pdf: bytes) -> None:
    numbers = re.findall(r"(?m)^polycop-page (\d+)", log)
    if not pdf or len(numbers) != len(drawings):
        fatal = re.search(r"(?m)^!pdfTeX error: .*?(\(file .*)", log)
        raise _Failure(fatal[1] if fatal else "it wrote no picture")
    pages = PdfReader(io.BytesIO(pdf)).pages
    for rank, (one, number) in enumerate(zip(drawings, numbers, strict=True), 1):
        page = pages[int(number) - 1]
        one.tag, one.text, one.file = "image", f"drawing-{rank}.pdf", _alone(page)
        one.size = f"width={page.mediabox.width / _POINTS_PER_CM:.1f}cm"
        one.kind = one.problem = ""


def _alone(page: PageObject) -> bytes:
    writer, data = PdfWriter(), io.BytesIO()
    writer.add_page(page, excluded_keys=["/Annots"])
    writer.write(data)
    return data.getvalue()


def _refuse(drawing: Element, reason: str) -> None:
    drawing.problem = f"a drawing is shown as its source, as pdflatex failed: {reason.rstrip('. ')}"
