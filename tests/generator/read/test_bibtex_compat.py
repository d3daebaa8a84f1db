"""What read/load/compat.py takes from pybtex's scanner."""

from polycop.read.load.bibtex import read_entries


def test_an_error_belongs_to_the_entry_that_it_is_in():
    text = "Ask me@example.org, then: @book{a, title={A}} @book{b,\ntitle={B} year=1}\n"
    entries = read_entries(text)
    assert entries["a"].fault is None
    assert entries["a"].source == "@book{a, title={A}}"
    assert entries["b"].fault.place.line == 2
