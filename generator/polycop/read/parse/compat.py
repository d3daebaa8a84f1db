"""All that Polycop uses of markdown-it-py and its plugins beyond their documented interface.

pyproject.toml caps both versions. tests/generator/read/test_markdown_compat.py
has a test for each item.
"""

from typing import Any

from polycop.versions import internals_of, require

with internals_of("markdown-it-py"):
    from markdown_it import MarkdownIt
    from markdown_it.common.normalize_url import normalizeLink
    from markdown_it.common.utils import unescapeAll
    from markdown_it.helpers import parseLinkLabel
    from markdown_it.rules_block.table import escapedSplit
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

    require(MarkdownIt, "normalizeLink")
    # mdurl shares its table of escapes before it has filled it (get_encode_cache, in _encode.py),
    # so it must be filled before lessons are parsed in threads.
    normalizeLink("a")


def split_cells(row: str) -> list[str]:
    """A table's row as the parser splits it. The tokens omit cells beyond the header's count."""
    return escapedSplit(row)


def closing_bracket(state: StateInline) -> int:
    """Where the bracket at the position closes, past any code or formula. -1 if nowhere."""
    return parseLinkLabel(state, state.pos)


def unescape(text: str) -> str:
    """Resolve backslashes and entities, which a fence's token keeps in its info string."""
    return unescapeAll(text)


def normalize_link(url: str) -> str:
    """Percent-encode an address as the parser would have, but for `keep_links_as_typed`."""
    return normalizeLink(url)


def keep_links_as_typed(markdown: MarkdownIt) -> None:
    """An address may hold the slot of a computed value, which percent-encoding would destroy."""
    markdown.normalizeLink = lambda url: url  # type: ignore[method-assign]


def compile_rules(markdown: MarkdownIt) -> None:
    """Make a parser safe for threads.

    Each `Ruler` compiles its rules at first use, and shares the table before it has filled it.
    """
    markdown.parse("*Any* text with a block and an inline rule.")


def inline_footnote(token: Token, env: dict[str, Any]) -> list[Token]:
    """The tokens of the note ^[…] that a `footnote_ref` calls. The plugin keeps them in `env`."""
    with internals_of("mdit-py-plugins"):
        return list(env["footnotes"]["list"][token.meta["id"]]["tokens"])
