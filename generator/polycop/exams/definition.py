"""An exam's file: its heading, and the questions that it picks."""

import re
from pathlib import PurePosixPath
from typing import Annotated, Any

from msgspec import Meta, Struct

from polycop.cache.reader import Reader, line_of, parse_toml
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem, mistake, suggest
from polycop.document.course import Course, Lesson
from polycop.document.exam import PartScale
from polycop.document.language import Translated
from polycop.read.load.course import load_lesson
from polycop.read.load.schema import convert

FORMAT = 1
FOLDER = "content/exams"
BANK = f"{FOLDER}/bank"
MAX_QUESTIONS = 100
#: The most that fits on a page.
MAX_LINES = 30
#: Room to answer a part, unless the exam says otherwise.
PART_LINES = 4
#: The kind of a problem that stops the exam, but must not stop the course from being published.
DELETED_LESSON = "deleted lesson"


class _File(Struct, frozen=True):
    format: int
    title: Translated
    questions: tuple[Any, ...]
    duration: Annotated[int, Meta(ge=0)] = 0
    instructions: Translated = ""


_Points = Annotated[float, Meta(gt=0, le=1000)]


class _Entry(Struct, frozen=True):
    use: str
    points: _Points = 0
    lines: int = -1
    shuffle: bool = True
    parts: tuple[Any, ...] = ()


class _Part(Struct, frozen=True):
    points: _Points
    lines: int = PART_LINES


class Question(Struct, frozen=True):
    """One entry of an exam's list of questions."""

    #: As the exam names it: "lesson/id", or a folder of the bank.
    name: str
    #: The line of the exam that picks it.
    place: Place
    #: Where it is written. A question of the bank is a lesson of its own.
    lesson: Lesson
    #: Its id in that lesson. Empty in the bank.
    id: str
    points: float
    #: Room to answer. None leaves that to the kind of question.
    lines: int | None
    shuffle: bool
    #: Empty unless the items of its list are marked apart.
    parts: tuple[PartScale, ...] = ()


class Exam(Struct, frozen=True):
    """An exam's file, loaded and checked. `making` draws its variants."""

    path: str
    #: By language.
    title: dict[str, str]
    instructions: dict[str, str]
    duration: int
    questions: tuple[Question, ...]

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).stem


def load_exam(reader: Reader, course: Course, path: str, langs: list[str]) -> Exam:
    """The exam, which must exist in each of these languages."""
    text = reader.text(path)
    data = parse_toml(text, path)

    def place(key: str) -> Place:
        return Place(path, line_of(text, key))

    if "format" not in data:
        raise mistake("'format' is missing", Place(path), f"start an exam with format = {FORMAT}")
    if data["format"] != FORMAT:
        message = f"this Polycop reads exams of format {FORMAT}, not {data['format']!r}"
        raise mistake(message, place("format"), "upgrade Polycop")
    for key in ("questions", "duration"):
        # A setting typed below a table's header belongs to that table.
        if any(isinstance(table, dict) and key in table for table in data.values()):
            raise mistake(
                f"'{key}' is inside a table", place(key), "move it above the first [table]"
            )
    file = convert(data, _File, path, text)
    if not 0 < len(file.questions) <= MAX_QUESTIONS:
        hint = f"list from 1 to {MAX_QUESTIONS}"
        raise mistake(f"the exam has {len(file.questions)} questions", place("questions"), hint)
    diagnostics = Diagnostics()

    def translated(key: str) -> dict[str, str]:
        wording: Translated = getattr(file, key)
        if isinstance(wording, str):
            return dict.fromkeys(langs, wording)
        diagnostics.extend(
            Problem(f"'{key}' is missing in '{lang}'", place(key), f'add {lang} = "…"')
            for lang in langs
            if lang not in wording
        )
        return wording

    questions: dict[str, Question] = {}
    for entry, at in zip(file.questions, _places(text, path, file.questions), strict=True):
        try:
            question = _question(reader, course, entry, at, langs)
            if questions.setdefault(question.name, question) is not question:
                raise mistake(f"'{question.name}' is asked twice", hint="remove one")
        except Mistake as error:
            diagnostics.extend(one.at(at) for one in error.problems)
    title, instructions = translated("title"), translated("instructions")
    diagnostics.raise_errors()
    return Exam(path, title, instructions, file.duration, (*questions.values(),))


def _places(text: str, path: str, entries: tuple[Any, ...]) -> list[Place]:
    """TOML's reader keeps no lines, so look for each question after the one before."""
    places, start = [], 0
    for entry in entries:
        name = str(entry.get("use", "") if isinstance(entry, dict) else entry)
        quoted = re.compile(rf"""^[^#\n]*?["']{re.escape(name)}["']""", re.MULTILINE)
        start = found.end() if (found := quoted.search(text, start)) else start
        line = text.count("\n", 0, start) + 1 if found else line_of(text, "questions")
        places.append(Place(path, line))
    return places


def _question(reader: Reader, course: Course, data: Any, at: Place, langs: list[str]) -> Question:
    if not isinstance(data, dict):
        raise mistake("cannot read this question", hint='write { use = "name", points = 2 }')
    try:
        entry = convert(data, _Entry, at.path, "")
        parts = _parts(entry, at.path)
    except Mistake as error:
        raise Mistake(*(Problem(one.message, at, one.hint) for one in error.problems)) from None
    for room in [*([entry.lines] if "lines" in data else []), *(part.lines for part in parts)]:
        if not 0 <= room <= MAX_LINES:
            raise mistake(f"'lines' cannot be {room}", hint=f"choose from 0 to {MAX_LINES}")
    points = round(sum(part.points for part in parts), 9) if parts else entry.points
    if not points:
        raise mistake("'points' is missing", hint="give the question its points, or its parts")
    if entry.points and entry.points != points:
        message = f"the parts are worth {points:g} points, and the question {entry.points:g}"
        raise mistake(message, hint="remove the question's points: those of its parts add up")
    if parts and "lines" in data:
        raise mistake("a question with parts has no 'lines'", hint="give each part its own")
    name, _, identifier = entry.use.partition("/")
    if not identifier:
        lesson = _from_bank(reader, course, name)
    elif found := course.lessons.get(name) or course.left_out.get(name):
        lesson = found
        if lesson.ids is not None:
            message = f"'{entry.use}' is a question of a lesson whose folder is deleted"
            hint = "ask another question, or restore the folder and leave it out of 'lessons'"
            raise Mistake(Problem(message, hint=hint, kind=DELETED_LESSON))
    else:
        hint = f'write use = "{identifier}"' if name == "bank" else suggest(name, course.lessons)
        raise mistake(f"there is no lesson '{name}'", hint=hint)
    if missing := [lang for lang in langs if lang not in lesson.versions]:
        hint = f"write {lesson.folder}/{missing[0]}.md, or choose languages with --lang"
        raise mistake(f"'{entry.use}' is not translated into {', '.join(missing)}", hint=hint)
    lines = entry.lines if "lines" in data else None
    use = f"{name}/{identifier}" if identifier else name
    return Question(use, at, lesson, identifier, points, lines, entry.shuffle, parts)


def _parts(entry: _Entry, path: str) -> tuple[PartScale, ...]:
    """A number alone gives a part's points."""
    tables = (one if isinstance(one, dict) else {"points": one} for one in entry.parts)
    parts = (convert(table, _Part, path, "") for table in tables)
    return (*(PartScale(part.points, part.lines) for part in parts),)


def _from_bank(reader: Reader, course: Course, name: str) -> Lesson:
    names = {file.parent.name for file in (reader.root / BANK).glob("*/*.md")}
    diagnostics = Diagnostics()
    lesson = None
    if name in names:
        folder = f"{BANK}/{name}"
        lesson = load_lesson(reader, course.settings, folder, f"bank/{name}", diagnostics)
    diagnostics.raise_errors()
    if not lesson:
        hint = suggest(name, names - {name}) + ' (A question of a lesson is "lesson/id".)'
        raise mistake(f"{BANK} has no question '{name}'", hint=hint)
    return lesson
