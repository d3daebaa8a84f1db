"""Works cited, as a list in the alphabetical order of the reader's language."""

import re
import unicodedata
from collections.abc import Iterable
from html import escape

from polycop.document.language import Language
from polycop.document.nodes import CitedWork
from polycop.document.tree import plain_text
from polycop.document.typography import folded
from polycop.write.writer import Writer

#: Letters that Unicode does not take apart into a letter and an accent, or that `folded` keeps.
_FILED_AS = str.maketrans(
    {"ß": "ss", "æ": "ae", "œ": "oe", "þ": "th"} | dict(zip("øłđðıёѝ", "olddiеи", strict=True))
)


def bibliography(*writers: Writer) -> str:
    """The works that these writers' pages cite, each once."""
    writer_of = {work.id: (work, one) for one in writers for work in one.page.document.cited}
    if not writer_of:
        return ""
    works = alphabetical((work for work, _ in writer_of.values()), writers[0].page.language)
    items = (f'<li id="{escape(w.id)}">{writer_of[w.id][1].inner(w)}</li>\n' for w in works)
    return f'<ul class="bibliography">{"".join(items)}</ul>'


def alphabetical(works: Iterable[CitedWork], language: Language) -> list[CitedWork]:
    """By surnames, then by year. Names in the language's own script come first."""
    own_script = _script(language.typography.name)
    particles = language.words["particles_not_sorted"].split()

    def filed(surname: str) -> tuple[bool, str]:
        for particle in particles:
            surname = surname.removeprefix(particle if particle.endswith("’") else f"{particle} ")
        letters = re.sub(r"[\W_]", "", folded(surname).translate(_FILED_AS))
        return _script(letters) not in (own_script, "DIGIT", ""), letters

    def order(work: CitedWork) -> tuple[list[tuple[bool, str]], str, str]:
        return [*map(filed, work.surnames)], work.year, plain_text(work)

    return sorted(works, key=order)


def _script(word: str) -> str:
    return unicodedata.name(word[0], "").partition(" ")[0] if word else ""
