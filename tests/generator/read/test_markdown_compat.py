"""Each item of read/parse/compat.py."""

import subprocess
import sys

from polycop.document.nodes import Link
from polycop.read.parse import compat
from polycop.read.parse.markdown import parser
from tests.generator.reading import found, tree


def test_a_row_is_split_into_all_its_cells_even_those_that_the_parser_drops():
    tokens = parser().parse("| a |\n|---|\n| b \\| c | d |")
    assert [one.content for one in tokens if one.type == "inline"] == ["a", "b | c"]
    assert compat.split_cells(r"b \| c | d") == ["b | c ", " d"]


def test_an_info_string_is_unescaped():
    (fence,) = parser().parse("```c\\+&#43;\n```")
    assert (fence.info, compat.unescape(fence.info)) == ("c\\+&#43;", "c++")


def test_an_address_is_normalised_only_once_its_values_are_in(project):
    (link,) = found(tree(project, "[a](https://example.org/é/{{ 6 * 7 }})"), Link)
    assert "https://example.org/%C3%A9/42" in repr(link)


def test_an_inline_footnote_gives_its_own_tokens():
    env = {}
    tokens = parser().parseInline("a^[one] b^[two]", env)[0].children
    notes = [compat.inline_footnote(one, env) for one in tokens if one.type == "footnote_ref"]
    assert [note[0].content for note in notes] == ["one", "two"]


def test_the_tables_that_threads_share_are_filled_beforehand():
    code = """from polycop.read.parse.markdown import parser
from mdurl._encode import encode_cache
assert encode_cache
assert all(getattr(parser(), part).ruler.__cache__ for part in ("core", "block", "inline"))
assert parser().inline.ruler2.__cache__"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_span_ends_at_its_own_bracket():
    (inline,) = parser().parseInline("[a `]` $]$ [b]]{.mark}")
    assert [inline.children[end].type for end in (0, -1)] == ["span_open", "span_close"]
