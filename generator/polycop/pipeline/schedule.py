"""Make the schedule's page and calendar file.

Of what is not out yet, students learn the kind, the number and the day: no title and no address.
"""

import posixpath
import re
from datetime import date
from itertools import groupby
from typing import NamedTuple

from babel import UnknownLocaleError
from msgspec import structs

from polycop.diagnostics import Place
from polycop.document.course import HOME, SETTINGS, Lesson, Release
from polycop.document.destinations import LessonTarget
from polycop.document.language import Language
from polycop.document.nodes import Body, Heading, Link, List, ListItem, Node, Paragraph, Text, Title
from polycop.document.page import Files
from polycop.document.tree import Document
from polycop.pipeline import documents, pages
from polycop.pipeline.context import OutputContext
from polycop.pipeline.targets import Target
from polycop.read.expand.dates import format_time
from polycop.read.link.targets import link_targets
from polycop.write import site
from polycop.write.calendar import Event, calendar
from polycop.write.settings import course_setting, public_address
from polycop.write.writer import unlinked

_PLACE = Place(SETTINGS)


class _Line(NamedTuple):
    """A lesson, or those of its solutions that go out together."""

    day: date
    first: Release
    words: Paragraph
    is_out: bool


def schedule(context: OutputContext, target: Target, downloads: dict[str, str]) -> Files:
    course, lang = context.course, target.language
    language = course.languages[lang]
    contents = documents.contents(context, lang, target.edition)
    titles = {entry.lesson.name: unlinked(entry.title) for entry in contents}
    groups: dict[tuple[date, bool, str], list[Release]] = {}
    for one in course.releases:
        if one.day and one.lesson != HOME:
            groups.setdefault((one.day, one.is_solution, one.lesson), []).append(one)
    lines = [
        _line(context, target, day, releases, titles.get(name))
        for (day, _, name), releases in groups.items()
    ]
    blocks: list[Node] = []
    for day, same_day in groupby(lines, key=lambda line: line.day):
        blocks.append(Heading(_PLACE, (_text(_in_words(day, language)),), id=f"day-{day}"))
        blocks.append(List(_PLACE, tuple(ListItem(_PLACE, (one.words,)) for one in same_day)))
    title = Title(_PLACE, (_text(language.words["schedule"]),))
    document = Document(lang, title, Title(_PLACE), Body(_PLACE, (*blocks,)))
    page = pages.prepare(context, document, lang, target.edition, None, contents)
    name = course_setting(course, "title", lang) or language.words["schedule"]
    identity = course.settings.url or course_setting(
        course, "title", course.settings.source_language
    )
    events = [
        Event(
            line.day,
            repr((identity, target.edition, lang, line.first.name, line.first.is_solution)),
            page.art.text(line.words),
            line.is_out,
            public_address(course, f"{lang}/{line.first.lesson}/") if line.is_out else "",
        )
        for line in lines
    ]
    path = posixpath.join(posixpath.dirname(target.path), "calendar.ics")
    page = structs.replace(page, path=target.path)
    files = site.render_page(page, pages.theme(context), "schedule.html")
    return files | {path: calendar(name, lang, events)}


def _line(
    context: OutputContext, target: Target, day: date, releases: list[Release], title: Title | None
) -> _Line:
    """`title` is None for a lesson that this edition lacks."""
    first, words = releases[0], context.course.languages[target.language].words
    lesson = context.course.lessons[first.lesson]
    label = lesson.label(words)
    name: list[Node] = [_text(label or words["schedule_page"])]
    if label and first.is_solution:
        name = [_text(words[f"ref_{lesson.kind}"].replace("{number}", str(lesson.number)))]
    elif title:
        name = [_text(label and label + "\u00a0· "), *title.children]
    if first.is_solution:
        if all(one.exercise for one in releases):
            parts = _exercises(context, lesson, target.language, releases) if title else ""
            pattern = words["part_in_brief" if parts else "schedule_some"]
            name = _around(name, pattern.replace("{part}", parts))
        name = _around(name, words["schedule_solutions"])
    is_out = first.is_due and lesson.is_in("site")
    if is_out or target.edition == "instructor":
        name = [Link(_PLACE, (*name,), destination=LessonTarget(lesson.name, ""))]
    return _Line(day, first, Paragraph(_PLACE, (*name,), is_tight=True), is_out)


def _exercises(context: OutputContext, lesson: Lesson, lang: str, releases: list[Release]) -> str:
    targets = link_targets(documents.numbered(context, lesson, lang).body)
    found = [targets[one.exercise] for one in releases if one.exercise in targets]
    return ", ".join(
        one.reference_in(context.course.languages[lang]).replace("{number}", one.node.number)
        for one in found
        if one.node.number and not one.privacy
    )


def _around(whole: list[Node], pattern: str) -> list[Node]:
    before, _, after = pattern.partition("{whole}")
    return [_text(before), *whole, _text(after)]


def _in_words(day: date, language: Language) -> str:
    try:
        words = format_time(day, language, "full")[0]
    except (UnknownLocaleError, ValueError):
        return day.isoformat()
    words = re.sub(r"(?<=\s)1(?=\s)", lambda _: language.words["first_of_month"], words, count=1)
    return words[:1].upper() + words[1:]


def _text(words: str) -> Text:
    return Text(_PLACE, words)
