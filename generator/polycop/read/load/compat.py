"""All that Polycop uses of pybtex beyond its documented interface.

pyproject.toml caps the version. tests/generator/read/test_bibtex_compat.py tests it.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from polycop.versions import internals_of

with internals_of("pybtex"):
    from pybtex.bibtex.utils import split_name_list as split_name_list
    from pybtex.bibtex.utils import split_tex_string as split_tex_string
    from pybtex.database.input.bibtex import LowLevelParser
    from pybtex.database.input.bibtex import month_names as month_names


class Command(NamedTuple):
    """One @name{…} of a BibTeX file, as pybtex's scanner read it."""

    kind: str
    #: For an entry, its key and its fields. Each field is a name and the parts of its value.
    content: Any
    start: int
    end: int
    #: The message and the line of each syntax error in it.
    errors: list[tuple[str, int]]


def commands(text: str, strings: dict[str, str]) -> Iterator[Command]:
    """The documented parser gives no positions, and does not say which entry an error is in."""
    errors: list[Any] = []
    parser = LowLevelParser(text, macros=strings, handle_error=errors.append)
    for kind, content in parser:
        with internals_of("pybtex"):
            start, end = parser.command_start, parser.pos
            # An @ in the text between entries is an error to pybtex, but other readers ignore it.
            own = [(e.args[0], e.lineno) for e in errors if e.error_context_info[0] == start]
        errors.clear()
        yield Command(kind, content, start, end, own)
