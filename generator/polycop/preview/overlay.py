"""What the preview adds to a page: its problems, the edition switch and the reload script."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import jinja2
from markupsafe import Markup

from polycop.diagnostics import Problem, merged
from polycop.document.course import Edition
from polycop.read.sources import located

_EMPTY = b'<!doctype html><html lang="en"><meta charset="utf-8"><title>Polycop</title><body>'


@cache
def _template() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(Path(__file__).parent)
    return jinja2.Environment(loader=loader, autoescape=True).get_template("overlay.html")


def framed(address: str, title: str) -> bytes:
    """A page that is all one frame."""
    style = "position:fixed;inset:0;width:100%;height:100%;border:0"
    frame = Markup('<iframe src="{}" title="{}" style="{}"></iframe>').format(address, title, style)
    return _EMPTY + frame.encode()


def with_overlay(
    page: bytes | None,
    problems: Iterable[Problem],
    root: Path,
    version: str,
    edition: Edition,
    other_edition: str,
) -> bytes:
    quoted = [located(one, root) for one in merged(problems)]
    overlay = _template().render(
        problems=quoted, version=version, edition=edition, other_edition=other_edition
    )
    before, end, after = (page or _EMPTY).rpartition(b"</body>")
    return before + overlay.encode() + end + after if end else after + overlay.encode()
