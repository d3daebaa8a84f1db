"""polycop add-language"""

import json
import re
from pathlib import Path

import click
from babel import Locale, UnknownLocaleError, numbers
from babel.core import get_global, parse_locale

from polycop.cache.atomic import write_atomically
from polycop.cache.reader import Reader
from polycop.commands.console import session_of
from polycop.commands.options import COURSE
from polycop.diagnostics import Place, mistake
from polycop.read.load.course import SETTINGS
from polycop.read.load.languages import REFERENCE

_SCRIPTS = ("Latn", "Cyrl", "Grek")


@click.command()
@click.argument("code")
@COURSE
def command(code: str, course: Path) -> None:
    """Add the language CODE, such as de or pt-BR, to the course in DIR."""
    try:
        locale = Locale.parse(code.replace("_", "-"), sep="-")
    except (ValueError, UnknownLocaleError):
        raise mistake(f"'{code}' is not a language", hint="give a code such as de") from None
    code = str(locale).replace("_", "-")
    _check_script(locale)
    with session_of(course) as session:
        reader, known = Reader(session.fingerprints), session.course.settings.languages
    if code in known:
        raise mistake(f"the course already has '{code}'", hint="see: polycop translations")
    listed = f"languages = {json.dumps([*known, code])}"
    settings, found = re.subn(
        r"^[ \t]*languages\s*=\s*\[[^\]]*\]", listed, reader.text(SETTINGS), count=1, flags=re.M
    )
    if not found:
        raise mistake("cannot find the list of languages", Place(SETTINGS), f"write: {listed}")
    if not reader.theme_files(f"languages/{code}"):
        folder = course / "templates" / "languages" / code
        for name in reader.theme_files(f"languages/{REFERENCE}"):
            write_atomically(folder / Path(name).name, reader.theme_bytes(name))
        write_atomically(folder / "typography.toml", _typography(locale).encode())
        click.echo(f"Translate the words in templates/languages/{code}/, and check its quotes.")
    write_atomically(course / SETTINGS, settings.encode())
    click.echo(f"Then add {code}.md or .ipynb to each lesson, and [{code}] to each labels.toml.")
    click.echo("Until then, readers get the source text. polycop check lists what is left.")


def _check_script(locale: Locale) -> None:
    likely = get_global("likely_subtags").get(locale.language, "")
    script = locale.script or (likely and parse_locale(likely)[2])
    if script not in _SCRIPTS:
        message = f"there are no fonts or layout for the script of {locale.english_name}"
        raise mistake(message, hint="choose a language written in Latin, Cyrillic or Greek letters")


def _typography(locale: Locale) -> str:
    decimal, name = numbers.get_decimal_symbol(locale), locale.display_name or str(locale)
    rules = {
        "name": name[:1].upper() + name[1:],
        "decimal": decimal,
        "thousands": numbers.get_group_symbol(locale),
        "group_from": 4,
        "percent": numbers.format_percent(0, locale=locale).partition("0")[2] or "%",
        "separator": "; " if decimal == "," else ", ",
        "quotes": ["“", "”", "‘", "’"],
        "dash": "\u00a0– ",
    }
    text = "".join(
        f"{key} = {json.dumps(rule, ensure_ascii=False)}\n" for key, rule in rules.items()
    )
    return text.replace("\u00a0", r"\u00A0").replace("\u202f", r"\u202F")
