"""polycop add-lesson"""

from pathlib import Path
from typing import get_args

import click

from polycop.commands.console import session_of, show_what_to_list
from polycop.commands.options import COURSE
from polycop.diagnostics import mistake
from polycop.document.course import Kind
from polycop.document.typography import slug
from polycop.read.load.course import RESERVED, next_folder

_SHARED = '{# Every language sees what is set here, such as:\n{% set r = run("topic.fit") %} #}\n'


@click.command()
@click.argument("title")
@COURSE
@click.option("--lang", "language", metavar="L", help="Write it in this language first.")
@click.option("--kind", type=click.Choice(get_args(Kind)), default="lesson", show_default=True)
def command(title: str, course: Path, language: str | None, kind: Kind) -> None:
    """Start a lesson called TITLE at the end of the course in DIR."""
    with session_of(course) as session:
        settings, lessons = (
            session.course.settings,
            session.course.lessons | session.course.left_out,
        )
    name = slug(title)[:60]
    if not name or name.casefold() in (*RESERVED, *map(str.casefold, lessons)):
        raise mistake(f"the address '{name}' is not free", hint="choose another title")
    lang = language or settings.source_language
    if lang not in settings.languages:
        hint = "choose from: " + ", ".join(settings.languages)
        raise mistake(f"the course has no language '{lang}'", hint=hint)
    existing = (Path(lesson.folder).name for lesson in lessons.values())
    folder = course / "content" / next_folder(name, existing)
    folder.mkdir()
    quoted = "'" + " ".join(title.split()).replace("'", "''") + "'"
    source = f"source: {lang}\n" if lang != settings.source_language else ""
    front = f"title: {quoted}\n{source}" + (f"kind: {kind}\n" if kind != "lesson" else "")
    (folder / f"{lang}.md").write_text(f"---\n{front}---\n\n", encoding="utf-8")
    (folder / "shared.jinja").write_text(_SHARED, encoding="utf-8")
    click.echo(f"Write content/{folder.name}/{lang}.md.")
    show_what_to_list(session.course, [name])
    click.echo("To keep it from students until it is ready, add 'draft: true' under its title.")
