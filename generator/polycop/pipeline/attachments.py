"""Read the files that some nodes show or link to, and check the pictures among them."""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Callable, Iterable
from functools import partial
from urllib.parse import unquote

from msgspec import structs

from polycop.diagnostics import Mistake, Problem, mistake
from polycop.document.destinations import FileTarget
from polycop.document.nodes import Node
from polycop.document.page import Files
from polycop.document.pictures import Checked
from polycop.document.tree import file_of
from polycop.pipeline.context import OutputContext
from polycop.read.link.files import publishable
from polycop.read.link.markup import addresses_in
from polycop.workers.jobs import Task

CHECK = Task("polycop.engines.pictures.task:check", Checked)
#: How many SVG files may lie one inside the other.
MAX_NESTING = 4


def attachments(context: OutputContext, nodes: Iterable[Node]) -> tuple[Files, dict[str, str]]:
    """The `files` and the `pictures` of these nodes' `Art`."""
    files: Files = {}
    pictures: dict[str, str] = {}
    started: dict[str, tuple[Node, Callable[[], tuple[str, bytes]] | None]] = {}
    for node in nodes:
        if not (file := file_of(node)):
            continue
        path = file.path
        if path not in files:
            files[path] = context.attempt(node.place, partial(context.reader.binary, path)) or b""
            context.diagnostics.extend(_missing_parts(node, file, files[path]))
        if file.use == "picture" and path not in started:
            started[path] = (node, context.attempt(node.place, partial(_start, context, path)))
    for path, (node, wait) in started.items():
        if wait and (picture := context.attempt(node.place, wait)):
            suffix, data = picture
            is_fitting = path.lower().replace(".jpeg", ".jpg").endswith(suffix)
            pictures[path] = path if is_fitting else path + suffix
            files[pictures[path]] = data
    return files, pictures


def _start(context: OutputContext, path: str, depth: int = 0) -> Callable[[], tuple[str, bytes]]:
    """The returned function waits for the picture's right suffix and its contents."""
    if depth > MAX_NESTING:
        raise mistake(f"{path} is nested too deeply", hint="check that it does not show itself")
    data = context.reader.binary(path)

    def start(embedded: dict[str, str]) -> Callable[[], Checked]:
        return context.start(CHECK, (data, embedded), f"picture {path}")

    def named(wait: Callable[[], Checked]) -> Checked:
        try:
            return wait()
        except Mistake as error:
            told = (structs.replace(one, message=f"{path} {one.message}") for one in error.problems)
            raise Mistake(*told) from None

    def inlined(address: str) -> str:
        inner = publishable(context.reader, posixpath.dirname(path), unquote(address))
        suffix, content = _start(context, inner, depth + 1)()
        kind = mimetypes.types_map.get(suffix, f"image/{suffix[1:]}")
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"

    first = start({})

    def wait() -> tuple[str, bytes]:
        checked = named(first)
        if checked.linked:
            checked = named(start({address: inlined(address) for address in checked.linked}))
        return checked.suffix, checked.converted or data

    return wait


def _missing_parts(node: Node, file: FileTarget, data: bytes) -> list[Problem]:
    """A page or a stylesheet is published alone, under another name."""
    path = file.path
    if not path.lower().endswith((".html", ".htm", ".css")):
        return []
    found = addresses_in(data.decode(errors="replace"), path.lower().endswith(".css"))
    for href in (address.href for address in found):
        if not re.match(r"[a-zA-Z][\w+.-]*:|//|#|$", href):
            message = f"{path} needs {href[:80]}, which is not published with it"
            hint = "save it as one self-contained file"
            is_link = file.use == "link"
            return [Problem(message, node.place, hint, (), "warning" if is_link else "error")]
    return []
