"""Which language an imported lesson is in."""

import re

from polycop.diagnostics import Place, mistake
from polycop.importing.destination import Destination
from polycop.importing.lesson import ImportedLesson

#: Frequent words that the other two languages do not have.
_COMMON_WORDS = {
    "en": "the of and is that with for this are we be which by it to from",
    "fr": "le la les des est une et que pour dans du qui sur par nous au en soit",
    "bg": "на и за се да от е че са с в по ще като това ако",
}
_NOT_PROSE = re.compile(r"(?ms)^ *```.*?^ *```|\$[^$]*\$")
#: Fewer common words than this, or a smaller share of the text, say nothing of the language.
_MIN_COUNT, _MIN_SHARE = 3, 0.08


def language_of(lesson: ImportedLesson, chosen: str | None, destination: Destination) -> str:
    """The user's choice, or else what the words say, or else what the original declares.

    Words come first because word processors and templates declare a language of their own.
    """
    course = destination.course
    known = {name.split("/")[1] for name in destination.reader.theme_files("languages")}
    declared = lesson.language.lower().replace("_", "-").partition("-")[0]
    default = course.settings.source_language if course else "en"
    code = chosen or guessed_language(lesson.body) or (declared if declared in known else default)
    place = Place(str(lesson.original))
    if course and code not in course.languages:
        hint = f"add it to 'languages' in content/course.toml, or import with --lang {default}"
        raise mistake(f"the course has no language '{code}'", None if chosen else place, hint)
    if code not in known:
        hint = f"start a course with polycop new, then run: polycop add-language {code}"
        raise mistake(f"there is no language '{code}'", hint=hint)
    return code


def guessed_language(text: str) -> str:
    words = re.findall(r"[^\W\d_]+", _NOT_PROSE.sub(" ", text).lower())
    counts = {
        code: sum(map(set(common.split()).__contains__, words))
        for code, common in _COMMON_WORDS.items()
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= max(_MIN_COUNT, _MIN_SHARE * len(words)) else ""
