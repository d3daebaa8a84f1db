"""A language: its typographic rules and its interface words, all read from data files."""

from msgspec import Struct

#: A wording for each language, or one for all.
Translated = dict[str, str] | str


class Typography(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of `templates/languages/<code>/typography.toml`."""

    #: What the language calls itself.
    name: str
    decimal: str
    thousands: str
    #: Numbers with fewer digits than this are not grouped.
    group_from: int
    #: What follows the digits of a percentage.
    percent: str
    #: What separates numbers in a list or an interval, space included.
    separator: str
    #: Opening and closing quotes, outer then inner, with any space that belongs to them.
    quotes: tuple[str, str, str, str]
    #: What ` -- ` becomes.
    dash: str
    #: The no-break space that goes before each of these signs.
    space_before: dict[str, str] = {}


class Language(Struct, frozen=True):
    """One of the course's languages, as the load step reads it from `templates/languages/`."""

    code: str
    typography: Typography
    #: Every other file of the language's folder, merged.
    words: dict[str, str] = {}
    #: The words that it lacks, and shows in English.
    borrowed: tuple[str, ...] = ()
