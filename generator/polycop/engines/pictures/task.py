"""The worker's task: one picture, checked."""

import re

from polycop.diagnostics import mistake
from polycop.document.pictures import Checked

#: Files that are often mistaken for pictures: how each starts, what it is, and the way out.
_NOT_PICTURES = (
    (rb"\s*\Z", "is empty", "save or copy it again"),
    (rb"version https://git-lfs", "is a Git LFS pointer", "run git lfs pull, in CI too"),
    (rb"(?i)\s*<(!doctype html|html|head|body)", "is a web page", "save the picture itself"),
    (rb"%!PS", "is a PostScript file", "export it as PDF, SVG or PNG"),
    (rb"(?s).{4}ftyp(hei|hev|mif1(?!.{0,24}avif))", "is in the HEIC format", "export it as JPEG"),
    (rb"\x1f\x8b", "is compressed", "save it as plain SVG"),
)  # fmt: skip


def check(request: tuple[bytes, dict[str, str]]) -> Checked:
    """The request is a file, with a `data:` address for each picture that it links to.

    A problem's message follows the file's name, which only the caller knows.
    """
    data, embedded = request
    start = data[:1024].removeprefix(b"\xef\xbb\xbf")
    for pattern, cause, hint in _NOT_PICTURES:
        if re.match(pattern, start):
            raise mistake(cause, hint=hint)
    if start.lstrip().startswith(b"%PDF"):
        from polycop.engines.pictures.pdf import check_pdf

        return check_pdf(data)
    if start.lstrip().startswith((b"<", b"\xff\xfe<", b"\xfe\xff\0<")):
        from polycop.engines.pictures.vector import check_svg

        return check_svg(data, embedded)
    from polycop.engines.pictures.raster import check_raster

    return check_raster(data)
