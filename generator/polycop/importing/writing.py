"""Write imported lessons into a course: all of them, or nothing."""

import json
import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import tomlkit

from polycop.cache.atomic import write_atomically
from polycop.cache.reader import decode, parse_toml
from polycop.diagnostics import Place, Problem, mistake
from polycop.document.course import BIBLIOGRAPHY
from polycop.importing.destination import Destination
from polycop.importing.languages import language_of
from polycop.importing.lesson import NOTE_MARK, ImportedLesson
from polycop.importing.merging import merge_macros, merge_references
from polycop.read.load.course import MACROS, SETTINGS, next_folder


class Written(NamedTuple):
    """A new lesson's file, relative to the course, and what was not converted in it."""

    original: Path
    path: str
    unconverted: list[Problem]


def write_lessons(
    lessons: Sequence[ImportedLesson], destination: Destination, language: str | None
) -> tuple[list[Written], list[str]]:
    """The lessons, and the other files of the course that were started or added to."""
    root, course = destination.root, destination.course
    codes = [language_of(lesson, language, destination) for lesson in lessons]
    by_use = [code for code, _ in Counter(codes).most_common()]
    source = course.settings.source_language if course else by_use[0]
    settings = [] if course else [_settings(root, by_use)]
    if destination.parts:
        settings.append(tomlkit.dumps({"parts": destination.parts}))
    has_works = any(lesson.bibliography for lesson in lessons)
    additions = {
        SETTINGS: "\n".join([*settings, *destination.declarations]),
        MACROS: "".join(one + "\n" for one in merge_macros(lessons, destination)),
        BIBLIOGRAPHY: "\n".join(merge_references(lessons, _text(root, BIBLIOGRAPHY)))
        if has_works
        else "",
    }
    parse_toml(_text(root, SETTINGS) + "\n" + additions[SETTINGS], SETTINGS)
    folders: dict[str, dict[str, Path | bytes]] = {}
    written = []
    for lesson, code in zip(lessons, codes, strict=True):
        folder = next_folder(lesson.name, [*destination.folders, *folders])
        path = f"content/{folder}/{code}.md"
        text, problems = _placed(_file(lesson, code if code != source else ""), lesson.notes, path)
        folders[folder] = lesson.files | {f"{code}.md": text.encode()}
        written.append(Written(lesson.original, path, problems))
    additions = {path: text for path, text in additions.items() if text}
    _commit(root, folders, additions)
    return written, list(additions)


def _settings(root: Path, codes: list[str]) -> str:
    title = re.sub(r"[-_]+", " ", root.name).strip()
    title = json.dumps(title[:1].upper() + title[1:], ensure_ascii=False)
    return f"languages = {json.dumps(codes)}\ntitle = {title}\n"


def _text(root: Path, path: str) -> str:
    return decode((root / path).read_bytes(), path) if (root / path).exists() else ""


def _file(lesson: ImportedLesson, source: str) -> str:
    title = lesson.title.strip() or lesson.name.replace("-", " ").capitalize()
    front = {"title": title, **lesson.front, "source": source}
    lines = [f"{key}: {_yaml(value)}" for key, value in front.items() if value.strip()]
    if lesson.execute:
        lines += ["execute:", *(f"  {key}: {_yaml(one)}" for key, one in lesson.execute.items())]
    return "\n".join(["---", *lines, "---", "", lesson.body.strip("\n"), ""])


def _yaml(value: str) -> str:
    value = " ".join(value.split())
    is_plain = re.fullmatch(r"\w[\w ,.'’()?!-]*", value)
    return value if is_plain else "'" + value.replace("'", "''") + "'"


def _placed(text: str, notes: list[str], path: str) -> tuple[str, list[Problem]]:
    """The text without its marks, and each note at the line of its mark."""
    lines = {
        int(rank): number
        for number, line in enumerate(text.split("\n"), 1)
        for rank in NOTE_MARK.findall(line)
    }
    problems = [
        Problem(note, Place(path, lines.get(rank, 1)), severity="warning")
        for rank, note in enumerate(notes)
    ]
    return NOTE_MARK.sub("", text), problems


def _commit(
    root: Path, folders: dict[str, dict[str, Path | bytes]], additions: dict[str, str]
) -> None:
    content = root / "content"
    with ExitStack() as undo:
        for folder in reversed([one for one in (content, *content.parents) if not one.exists()]):
            folder.mkdir()
            undo.callback(folder.rmdir)
        # A folder whose name starts with _ is no lesson, so a preview that is running ignores it.
        with tempfile.TemporaryDirectory(prefix="_import-", dir=content) as staging:
            for name, files in folders.items():
                _fill(Path(staging, name), files)
            for name, text in additions.items():
                _append((root / name).resolve(), text, undo)
            for name in folders:
                Path(staging, name).rename(content / name)
                undo.callback(shutil.rmtree, content / name)
        undo.pop_all()


def _fill(folder: Path, files: dict[str, Path | bytes]) -> None:
    for name, content in files.items():
        if not (path := (folder / name).resolve()).is_relative_to(folder.resolve()):
            hint = "move it beside the file that you import"
            raise mistake(f"'{name}' would be outside its lesson's folder", hint=hint)
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Path):
            shutil.copyfile(content, path)
        else:
            path.write_bytes(content)


def _append(path: Path, text: str, undo: ExitStack) -> None:
    """What the file holds stays byte for byte, and its kind of line end goes on."""
    if not path.exists():
        write_atomically(path, text.encode())
        undo.callback(path.unlink)
        return
    before = path.read_bytes()
    added = ("\n" if before.endswith(b"\n") else "\n\n") + text
    write_atomically(
        path, before + added.replace("\n", "\r\n" if b"\r" in before else "\n").encode()
    )
    undo.callback(write_atomically, path, before)
