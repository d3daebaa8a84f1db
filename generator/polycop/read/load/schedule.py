"""The schedule: what goes out on which day, and so what students have today."""

import re
from collections.abc import Collection, Iterator
from datetime import date, datetime
from itertools import dropwhile
from typing import Any

from msgspec import structs

from polycop.cache.dependencies import REACHED, TODAY
from polycop.cache.reader import Reader, line_of
from polycop.diagnostics import Diagnostics, Mistake, Place, Problem, mistake, suggest
from polycop.document.course import (
    AUTOMATIC_ID,
    NAME_THE_EXERCISE,
    SETTINGS,
    Course,
    Lesson,
    Release,
    Settings,
)
from polycop.read.sources import lesson_text

_HEADER = re.compile(r"""^[ \t]*\[\[\s*["']?schedule["']?\s*\]\]|\{\s*date\s*=""", re.MULTILINE)
_KEYS = ("date", "publish", "solutions")
_AS_A_DAY = "write the year, the month and the day, with no quotes: date = 2027-02-01"


def load_schedule(
    reader: Reader,
    settings: Settings,
    lessons: dict[str, Lesson],
    left_out: dict[str, Lesson],
    as_of: date | None,
    diagnostics: Diagnostics,
) -> tuple[Release, ...]:
    """All that goes out, by date. It raises, since a misread table would publish too much."""
    text, found = reader.text(SETTINGS), Diagnostics()
    releases = [
        Release(None, *_split(name), True, place_of(text, name, line_of(text, key)))
        for key in ["released_solutions"]
        for name in settings.released_solutions
    ]
    for entry, line in _entries(text, settings.schedule):
        with found.catching():
            releases += _releases(text, entry, line)
    for one in releases:
        if one.lesson not in lessons and one.lesson not in left_out:
            message = f"there is no lesson '{one.lesson}'"
            found.add(Problem(message, one.place, suggest(one.lesson, lessons)))
        elif (
            one.lesson in left_out and left_out[one.lesson].ids is not None and not one.is_solution
        ):
            # If the folder was only renamed, nothing would hold it back.
            hint = "take it out of the schedule, or give the folder's new name"
            found.add(Problem(f"the folder of '{one.lesson}' is gone", one.place, hint))
        elif one.lesson in left_out and one.day:
            message = f"'{one.lesson}' is scheduled, but left out of the course"
            hint = "add it to 'lessons', or take it out of the schedule"
            diagnostics.add(Problem(message, one.place, hint, severity="warning"))
    releases = [one for one in releases if one.lesson in lessons]
    found.extend(_conflicts(releases))
    found.extend(_unnamed_exercises(reader, releases, lessons))
    with found.catching():
        _check_zone(text, settings, diagnostics)
    if found.errors:
        raise Mistake(*diagnostics.errors, *found.errors)
    days = sorted({one.day for one in releases if one.day})
    today = as_of or (_today(reader, settings.timezone, days) if days else date.min)
    releases.sort(key=lambda one: one.day or date.min)
    return tuple(structs.replace(one, is_due=not one.day or one.day <= today) for one in releases)


def as_released(lesson: Lesson, releases: Collection[Release]) -> Lesson:
    own = [one for one in releases if one.lesson == lesson.name]
    solved = [one.exercise for one in own if one.is_solution and one.is_due]
    return structs.replace(
        lesson,
        is_held=any(not one.is_solution and (lesson.draft or not one.is_due) for one in own),
        is_solved="" in solved,
        solved_exercises=tuple(filter(None, solved)),
    )


def unscheduled(course: Course) -> Iterator[Problem]:
    """What is public while an earlier one of its kind is not, as a new or a copied folder is."""
    named = {one.lesson for one in course.releases if not one.is_solution}
    waiting = {one.lesson: one for one in course.releases if not (one.is_solution or one.is_due)}
    for kind in ("lesson", "sheet", "lab"):
        names = [one.name for one in course.lessons.values() if one.kind == kind and not one.draft]
        later = list(dropwhile(lambda name: name not in waiting, names))
        if early := ", ".join(f"'{name}'" for name in later if name not in named):
            message = f"the schedule does not name {early}, which would go out before '{later[0]}'"
            hint = "give each a date, a past one to publish it now, or mark it draft: true"
            yield Problem(message, waiting[later[0]].place, hint)


def place_of(text: str, name: str, line: int) -> Place:
    """TOML's reader keeps no lines, so look for a quoted name from this line on."""
    quoted = re.compile(rf"""[^#]*["']{re.escape(name)}["']""")
    lines = enumerate(text.split("\n")[line - 1 :], line)
    return Place(SETTINGS, next((rank for rank, one in lines if quoted.match(one)), line))


def _key_line(text: str, key: str, line: int) -> int:
    return line - 1 + line_of("\n".join(text.split("\n")[line - 1 :]), key)


def _entries(text: str, schedule: Any) -> Iterator[tuple[dict[str, Any], int]]:
    """Each table, with the line where it starts."""
    first = line_of(text, "schedule")
    if not isinstance(schedule, list | tuple) or not all(isinstance(e, dict) for e in schedule):
        hint = "start each date with a line [[schedule]], in double brackets"
        raise mistake("cannot read the schedule", Place(SETTINGS, first), hint)
    lines = (text.count("\n", 0, header.start()) + 1 for header in _HEADER.finditer(text))
    return ((entry, next(lines, first)) for entry in schedule)


def _releases(text: str, entry: dict[str, Any], start: int) -> list[Release]:
    def place(key: str) -> Place:
        is_inline = "{" in text.split("\n")[start - 1].partition("#")[0]
        return Place(SETTINGS, start if is_inline else _key_line(text, key, start))

    for key in (key for key in entry if key not in _KEYS):
        raise mistake(f"unknown setting '{key}'", place(key), suggest(key, _KEYS))
    if (day := entry.get("date")) is None:
        raise mistake("this entry of the schedule has no date", Place(SETTINGS, start), _AS_A_DAY)
    if isinstance(day, datetime):
        hint = f"things go out at the first build of their day: write date = {day.date()}"
        raise mistake("a date of the schedule cannot have a time", place("date"), hint)
    if not isinstance(day, date):
        what = "is text, not a date" if isinstance(day, str) else "is not a date"
        raise mistake(f"'{day}' {what}", place("date"), _AS_A_DAY)
    releases = []
    for key in _KEYS[1:]:
        names = entry.get(key, [])
        if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
            hint = f'write a list of names: {key} = ["ridge", "sheet-1"]'
            raise mistake(f"'{key}' cannot be {names!r}", place(key), hint)
        for name in names:
            at, (lesson, exercise) = place_of(text, name, place(key).line), _split(name)
            if exercise and key == "publish":
                hint = f"publish '{lesson}' whole; only solutions go out by exercise"
                raise mistake(f"'{name}' cannot be published alone", at, hint)
            releases.append(Release(day, lesson, exercise, key == "solutions", at))
    return releases


def _split(name: str) -> tuple[str, str]:
    """A lesson, and one of its exercises if any. "sheet-1/" must not mean all of them."""
    lesson, _, exercise = name.partition("/")
    return (lesson, exercise) if exercise else (name, "")


def _conflicts(releases: list[Release]) -> Iterator[Problem]:
    first: dict[tuple[str, str, bool], Release] = {}
    for one in releases:
        other = first.setdefault((one.lesson, one.exercise, one.is_solution), one)
        if other is not one and one.day:
            what = f"the solutions of '{one.name}' go" if one.is_solution else f"'{one.name}' goes"
            yield Problem(f"{what} out twice", one.place, "keep one", ((other.place, "also here"),))
    for one in (one for one in releases if one.is_solution and one.day):
        item = first.get((one.lesson, "", False))
        if item and item.day and one.day and one.day < item.day:
            message = f"the solutions of '{one.name}' would go out before '{one.lesson}' itself"
            hint = f"move them to {item.day} or later"
            yield Problem(message, one.place, hint, ((item.place, "it is published here"),))
        whole = first.get((one.lesson, "", True))
        if whole and one.day and (whole.day or date.min) < one.day:
            message = f"the solution of '{one.name}' would be out before this date"
            hint = "name each exercise, or give out the whole later"
            yield Problem(message, one.place, hint, ((whole.place, "all its solutions go out"),))


def _unnamed_exercises(
    reader: Reader, releases: list[Release], lessons: dict[str, Lesson]
) -> Iterator[Problem]:
    """An automatic id, such as ex-3, is another exercise once one is added above it."""
    for one in (one for one in releases if AUTOMATIC_ID.fullmatch(one.exercise)):
        for version in lessons[one.lesson].versions.values():
            if not re.search(rf"#{one.exercise}(?![\w-])", lesson_text(reader, version.path)):
                message = f"{version.path} has no #{one.exercise}"
                yield Problem(message, one.place, NAME_THE_EXERCISE)


def _check_zone(text: str, settings: Settings, diagnostics: Diagnostics) -> None:
    if settings.timezone:
        import zoneinfo
        from difflib import get_close_matches

        try:
            zoneinfo.ZoneInfo(settings.timezone)
        except (LookupError, ValueError, OSError):
            zones = {one.rpartition("/")[2]: one for one in sorted(zoneinfo.available_timezones())}
            near = get_close_matches(settings.timezone.rpartition("/")[2].title(), zones, 1, 0.8)
            hint = 'name a continent and a city, as in "Europe/Sofia"'
            hint = f"did you mean '{zones[near[0]]}'?" if near else hint
            place = Place(SETTINGS, line_of(text, "timezone"))
            raise mistake(f"there is no timezone '{settings.timezone}'", place, hint) from None
    elif settings.schedule:
        message = "the schedule has no timezone, so it follows the computer that builds it"
        hint = 'add a line such as timezone = "Europe/Sofia" above the first [table]'
        place = Place(SETTINGS, line_of(text, "schedule"))
        diagnostics.add(Problem(message, place, hint, severity="warning"))


def _today(reader: Reader, zone: str, days: list[date]) -> date:
    """The build depends on which days have come, so it stays current until the next one."""
    reader.depend(*(f"{REACHED}{day} {zone}" for day in days))
    return date.fromisoformat(reader.fingerprints[TODAY + zone])
