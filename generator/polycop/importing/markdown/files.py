"""The data files and the modules that a page's cells read, found from the names in their code."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from polycop.importing.markdown.page import Page
from polycop.importing.markdown.project import MAX_TEXT

#: A folder or a pattern that holds more is listed, and not copied.
MAX_FILES, MAX_BYTES = 2_000, 500_000_000
_NAME = re.compile(r"""(?<=["'])[^"'\n]{1,250}(?=["'])|^[ \t]*[!%].*""", re.MULTILINE)
_IMPORT = re.compile(r"(?m)^[ \t]*(?:from +(\w+)[\w.]* +import|import +([\w., ]+))")
_VARIABLE = re.compile(r"\{[^{}]*\}|%\d*[sd]")
#: They are lessons, or what is made from them, and may hold solutions.
_PAGES = (".qmd", ".rmd", ".ipynb", ".pyc")


def with_files(page: Page, code: str) -> str:
    """Copy what the code names. It is retyped only where a path leaves the page's folder."""
    folder = page.project.folder
    if page.project.text("project.execute-dir") == "project":
        folder = page.project.root
    for names in _IMPORT.findall(code):
        for name in re.findall(r"(?:^|,) *(\w+)", "".join(names)):
            _copy_module(page, name, folder)

    def moved(found: re.Match[str]) -> str:
        if found[0].lstrip()[0:1] in ("!", "%"):
            return re.sub(r"[\w./*-]+", lambda word: _copied(page, word[0], folder), found[0])
        return _copied(page, found[0], folder)

    return _NAME.sub(moved, code)


def _copy_module(page: Page, name: str, folder: Path) -> None:
    # Code that imports from above has added that folder to sys.path.
    for start in (folder, folder.parent, page.project.root):
        module, package = (page.project.find(name + end, start) for end in (".py", ""))
        is_package = package and (package / "__init__.py").is_file()
        if (
            package
            and not module
            and (is_package or (start == folder and any(package.glob("*.py"))))
        ):
            _copy(page, _files_in([package]), package.parent)
            return
        if module:
            _copy(page, [module], module.parent)
            return


def _copied(page: Page, typed: str, folder: Path) -> str:
    """The name under which the lesson finds it."""
    inside = re.sub(r"^(?:\.\.?/)+", "", typed)
    if typed.startswith("/") or ".." in inside or not re.search(r"\w", _VARIABLE.sub("", inside)):
        return typed
    start = (folder / typed.removesuffix(inside)).resolve()
    if found := page.project.find(inside, start):
        paths = [] if page.project.page.is_relative_to(found) else [start / inside]
    elif re.search(r"/|\.\w{2,8}$", inside) and re.search(r"[{%*]", inside):
        pattern = re.sub(r"\*+", "*", _VARIABLE.sub("*", inside))
        paths = sorted(start.glob(pattern))
    else:
        return typed
    files = [one for one in _files_in(paths) if page.project.holds(one.resolve())]
    if len(files) > MAX_FILES or (
        len(files) > 1 and sum(f.stat().st_size for f in files) > MAX_BYTES
    ):
        return typed + page.note(f"{typed} holds too much to copy: copy the files that cells read")
    _copy(page, files, start)
    return inside if files and ".." in typed else typed


def _files_in(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        held = sorted(path.rglob("*")) if path.is_dir() else [path]
        yield from (one for one in held if one.is_file() and (one == path or not _is_page(one)))


def _is_page(path: Path) -> bool:
    return path.suffix.lower() in _PAGES


def _copy(page: Page, files: Iterable[Path], start: Path) -> None:
    for file in files:
        name = str(PurePosixPath(*file.relative_to(start).parts))
        if name in page.lesson.files or file == page.project.page:
            continue
        page.lesson.files[name] = file
        if file.suffix == ".py" and file.stat().st_size < MAX_TEXT:
            code = file.read_text("utf-8", errors="replace")
            if (retyped := with_files(page, code)) != code and "\0" not in retyped:
                page.lesson.files[name] = retyped.encode()
