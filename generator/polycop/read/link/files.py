"""Which file an address names, and whether students may have it."""

import posixpath
import re
import unicodedata
from collections.abc import Collection

from polycop.cache.reader import Reader
from polycop.diagnostics import Place, mistake, suggest
from polycop.read.sources import holds_private_cells

#: Editors and people leave copies such as en.md~, en.md.bak and #en.md#.
_SOURCE = re.compile(r"(\.md|\.po|\.jinja|(^|/)translations\.json)([.~# ][^/]*)?$")
#: As en.ipynb, en-Copy1.ipynb, en.ipynb.bak, and the en.py or en.html that was made from it.
_LESSON_COPY = re.compile(
    r"(?i)(?P<folder>content/[^/]+)/(?P<language>[a-z]{2,3}(?:-[a-z]{2})?)"
    r"(?:(?:[-_. ][^/]*)?\.ipynb(?:[.~# ][^/]*)?|\.py|\.html)"
)
_CODE = re.compile(r"figures/.*\.pyc?([.~# ][^/]*)?$")
_PLOTS = re.compile(r"figures/[^/]+/plots\.py")
_DOMAIN = re.compile(r"www\.|[\w-]+(\.[\w-]+)*\.(com|org|net|edu|io|fr|bg|eu)(/|$)")


def publishable(reader: Reader, folder: str, address: str, recipes: Collection[str] = ()) -> str:
    """The course's file that an address means, seen from a folder.

    `recipes` names those whose code the document shows anyway.
    """
    address = unicodedata.normalize("NFC", address.replace("\\", "/"))
    path = posixpath.normpath(posixpath.join(folder, address))
    if path.startswith(("/", "../")) or path == "..":
        raise mistake(f"{address} is outside the course", hint="copy it into the lesson's folder")
    shown = {"figures/{}/recipes/{}.py".format(*name.split(".", 1)) for name in recipes}
    # A symbolic link is judged by its own name and by the file that it leads to.
    for name in (path, reader.real_path(path)):
        if name not in shown and _is_private(reader, name, folder):
            hint = "it may hold solutions; link to a lesson with @lesson-name, or copy what "
            hint += "students may have to a file of the lesson's folder"
            raise mistake(f"{path} cannot be published", hint=hint)
    if reader.exists(path):
        return path
    # The theme's assets are published at that same address.
    if path.startswith("assets/") and reader.exists(f"templates/{path}"):
        return publishable(reader, "templates", path)
    raise mistake(f"cannot read {path}: there is no such file", hint=_hint(reader, address, path))


def _is_private(reader: Reader, path: str, folder: str) -> bool:
    typed, path, own = path, path.casefold(), folder.casefold() + "/"
    is_own = own.startswith("content/exams/") and path.startswith(own)
    is_exam = path.startswith("content/exams/") and (not is_own or path.endswith(".toml"))
    return bool(
        is_exam
        or _SOURCE.search(path)
        or _is_private_notebook(reader, typed)
        or (_CODE.match(path) and not _PLOTS.fullmatch(path))
        or path.startswith(("build/", reader.real_path("build").casefold() + "/"))
        or any(part.startswith(".") for part in path.split("/"))
    )


def _is_private_notebook(reader: Reader, path: str) -> bool:
    """A lesson's notebook, a copy or a script of it, or any notebook that has private cells."""
    if copy := _LESSON_COPY.fullmatch(path):
        names = {name.lower() for name in reader.names_in(copy["folder"])}
        stem = copy["language"].lower()
        if f"{stem}.ipynb" in names and f"{stem}.md" not in names:
            return True
    return Place(path).in_notebook and reader.exists(path) and holds_private_cells(reader, path)


def _hint(reader: Reader, address: str, path: str) -> str:
    if _DOMAIN.match(address):
        return f"for another site, write https://{address}"
    if re.fullmatch(r"[^/@]+@[^/@]+\.[a-z]{2,3}", address) and not address.endswith("png"):
        return f"for an e-mail address, write mailto:{address}"
    if reader.names_in(path):
        return "a folder cannot be published: name one of its files, or a ZIP archive of it"
    if path.endswith(".ipynb"):
        return "put that notebook here as a download, or in a lesson whose folder is named after it"
    parent, name = posixpath.split(path)
    near = suggest(name, reader.composed_names(parent))
    return near if near.startswith("did you") else "check its name, relative to this file's folder"
