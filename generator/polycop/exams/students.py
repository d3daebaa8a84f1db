"""The class list, as a registry or Moodle exports it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal

from polycop.diagnostics import Diagnostics, Place, Problem, mistake
from polycop.document.exam import Student
from polycop.tables.grid import Row, load
from polycop.tables.options import Reading
from polycop.tables.text import clean, quoted

MAX_STUDENTS = 999
MAX_NAME = 120
_HEAD = 50

Role = Literal["surname", "given", "middle", "name", "full", "number", "short", "email", "group"]
#: Headers as `_header` folds them. Where a row has two columns of a role, the earlier header wins.
_HEADERS: dict[Role, str] = {
    "surname": "nom usage|nom usuel|surname|last name|lastname|family name|nom famille"
    "|nom patronymique|nom naissance|lib nom usu ind|lib nom pat ind|фамилия|фамилно име",
    "given": "first name|firstname|first names|given name|given names|forename|forenames|prenom"
    "|prenoms|prenom usuel|lib pr1 ind|собствено име|лично име",
    "middle": "middle name|презиме|бащино име",
    # The whole name, unless another column holds a part of it.
    "name": "name|nom|noms|име",
    "full": "full name|fullname|names|nom prenom|noms prenoms|nom prenoms|prenom nom|nom complet"
    "|first name last name|last name first name|first name surname|surname first name"
    "|name surname|identite|име фамилия|име презиме фамилия|имена|трите имена|три имена"
    "|пълно име|student|etudiant|студент",
    "number": "id number|idnumber|student number|student no|student id|studentid|sis user id"
    "|registration number|matriculation number|candidate number|numero etudiant|n etudiant"
    "|no etudiant|num etudiant|code etudiant|id etudiant|numero identification|matricule"
    "|numero matricule|code apogee|numero apogee|n apogee|numero inscription|nip|code nip"
    "|факултетен номер|факултетен no|фак номер|фак no|ф no|фн|ф н|идентификационен номер"
    "|id номер|cod etu|ine|n ine|code ine",
    # A student's number, or only the row's.
    "short": "id|number|no|n|numero|code|номер",
    "email": "email address|email|e mail|e mail address|mail|courriel|adresse courriel"
    "|adresse mail|adresse e mail|имеил|имеил адрес|електронна поща|ел поща",
    "group": "group|groups|groupe|groupes|groupe td|група|групи",
}
_RANKS = {
    header: (role, rank)
    for role, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split("|"))
}
_LINKS = ("and", "of", "s", "et", "de", "d", "l", "du", "и", "на")
_OWNERS = ("student", "students", "etudiant", "etudiante", "etudiants", "студент", "студента")
_NAMING: tuple[Role, ...] = ("surname", "given", "middle", "name")
_FOOTER = re.compile(r"(?i)\d|:|^(?:total|effectif|общо)\b")
#: Rows that Canvas adds to its list of students, as `folded` gives them.
_NOT_STUDENTS = ("points possible", "student test", "test student")
_ROUNDED = re.compile(r"(?i)\d[.,]\d+e\+\d+")

#: The columns of each role, the best first.
_Columns = dict[Role, list[int]]


def read_students(path: Path, options: Reading, diagnostics: Diagnostics) -> list[Student]:
    """In the order of the list."""
    grid, name = load(path, options), path.as_posix()
    rows = [row for row in grid.rows if any(map(clean, row.cells))]
    at, columns = _find_header(rows, name)
    header = [clean(cell) for cell in rows[at].cells]
    body = [(row.line, _cells(row, header, name)) for row in rows[at + 1 :]]
    # A list that was laid out for printing repeats its header and its titles on each page.
    repeated = [{clean(cell) for cell in row.cells} - {""} for row in rows[: at + 1]]
    body = [(line, cells) for line, cells in body if set(cells) - {""} not in repeated]
    for column in columns.get("short", ()):
        if any(re.fullmatch(r"\w*\d{4}\w*", cells[column]) for _, cells in body):
            columns.setdefault("number", []).append(column)
    found = [
        (Place(name, line), student)
        for line, cells in body
        if (student := _student(cells, columns, Place(name, line), diagnostics))
    ]
    students = list(_distinct(found, diagnostics))
    if hidden := [place for place, _ in found if place.line in grid.hidden]:
        message = "the workbook hides this row, and its student gets a paper too"
        diagnostics.add(Problem(message, hidden[0], "delete the rows to leave out", (), "warning"))
    diagnostics.raise_errors()
    if not 0 < len(students) <= MAX_STUDENTS:
        hint = f"give from 1 to {MAX_STUDENTS}"
        raise mistake(f"the list has {len(students)} students", Place(name, rows[at].line), hint)
    return students


def folded(text: str) -> str:
    """Its words, without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", text).casefold()
    return " ".join(re.findall(r"[^\W_]+", re.sub("[\u0300-\u036f]", "", letters)))


def _header(cell: str) -> tuple[Role, int] | None:
    words = [word for word in folded(re.sub(r"\(\w\)|·e", "", cell)).split() if word not in _LINKS]
    without_owner = " ".join(word for word in words if word not in _OWNERS)
    return _RANKS.get(" ".join(words)) or _RANKS.get(without_owner)


def _find_header(rows: Sequence[Row], name: str) -> tuple[int, _Columns]:
    """The row that names the most columns, a name's among them."""
    best: tuple[int, _Columns] = (0, {})
    for at, row in enumerate(rows[:_HEAD]):
        known = ((_header(clean(cell)), column) for column, cell in enumerate(row.cells))
        columns: _Columns = {}
        for (role, _), column in sorted((header, column) for header, column in known if header):
            columns.setdefault(role, []).append(column)
        if columns.keys() & {"surname", "name", "full"} and len(columns) > len(best[1]):
            best = (at, columns)
    if not best[1]:
        hint = "head it Name, or head two columns Surname and First name"
        raise mistake("no column of this list holds the students' names", Place(name), hint)
    return best


def _cells(row: Row, header: list[str], name: str) -> list[str]:
    cells = [clean(cell) for cell in row.cells]
    if len(header) == 1:
        return [", ".join(filter(None, cells))]
    if extra := [cell for cell in cells[len(header) :] if cell]:
        message = f"this row has more cells than the header: {quoted(extra[0])} is left over"
        hint = "put quotation marks around a cell that holds the separator"
        raise mistake(message, Place(name, row.line), hint)
    # Some exports write ="007", to keep the zeros.
    cells = [re.sub(r"""^="(.*)"$|^'(?=\d)""", r"\1", cell) for cell in cells]
    return cells + [""] * (len(header) - len(cells))


def _student(
    cells: list[str], columns: _Columns, place: Place, diagnostics: Diagnostics
) -> Student | None:
    filled = {role: [at for at in found if cells[at]] for role, found in columns.items()}
    chosen = {role: found[0] for role, found in filled.items() if found}
    pieces = sorted(chosen[role] for role in _NAMING if role in chosen)
    if "full" in chosen and (not pieces or len(columns.keys() & _NAMING) < 2):
        pieces = pieces if cells[chosen["full"]].isdigit() else [chosen["full"]]
    name = " ".join(cells[at] for at in pieces)
    roles: tuple[Role, ...] = ("number", "email", "group")
    number, email, group = (cells[chosen[role]] if role in chosen else "" for role in roles)
    is_lone = sum(map(bool, cells)) == 1 and len(columns.keys() & _NAMING) > 1
    is_numbered = bool(re.fullmatch(r"\S*\d\S*|\d[\d ]+", number))
    is_other = _FOOTER.search(name or " ".join(cells)) or folded(name) in _NOT_STUDENTS
    if not is_numbered and not email and is_other:
        message = f"{quoted(name)} is not taken for a student"
        doubts = [Problem(message, place, "if it is one, give it a number", (), "warning")]
        diagnostics.extend(doubts if name else ())
        return None
    if _ROUNDED.fullmatch(number):
        hint = "export the list again, and do not save it from a spreadsheet"
        diagnostics.add(Problem(f"the number {number} has lost its last digits", place, hint))
    elif not name and (is_numbered or email):
        diagnostics.add(Problem("this student has no name", place, "add it, or delete the row"))
    elif len(name) > MAX_NAME:
        diagnostics.add(Problem(f"this name is over {MAX_NAME} characters", place, "shorten it"))
    elif not name or is_lone:
        message = f"{quoted(next(filter(None, cells)))} is not taken for a student"
        diagnostics.add(Problem(message, place, "if it is one, complete its row", (), "warning"))
    else:
        return Student(name, number, email, group)
    return None


def identities(student: Student) -> list[str]:
    """What tells a student from the others, the surest first. Spreadsheets drop leading zeros."""
    number, name = student.number.replace(" ", "").lstrip("0"), sorted(folded(student.name).split())
    return [number.casefold(), student.email.casefold(), " ".join(name)]


def _distinct(found: list[tuple[Place, Student]], diagnostics: Diagnostics) -> Iterator[Student]:
    """A student who is in two groups may be listed twice. Namesakes are two students."""
    seen: dict[str, tuple[Place, Student]] = {}
    for place, student in found:
        number, email, name = identities(student)
        first, other = seen.setdefault(number or f"{email} {name}", (place, student))
        related = ((first, "the other"),)
        if other is student:
            yield student
        elif identities(other)[2] != name:
            message = f"two students have the number {student.number}"
            diagnostics.add(Problem(message, place, "correct one", related))
        elif not number and not email:
            message = f"{student.name} is listed twice, and gets two papers"
            hint = "add a column Student number, to tell them apart"
            diagnostics.add(Problem(message, place, hint, related, "warning"))
            yield student
