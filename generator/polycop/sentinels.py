"""The characters that stand for something else while a text is being processed.

U+FDD0 to U+FDEF are non-characters, which Unicode reserves for a program's internal use. A course
file that holds one is refused when it is read, so an author's text is never taken for a sentinel.
None reaches an output. Add a new one here, with a code point of its own.
"""

#: All the non-characters, as a range for a regular expression's [].
RESERVED = "\ufdd0-\ufdef"

#: Around the number of a slot, which stands for a computed value from expansion to parsing.
SLOT_START, SLOT_END = "\ufdd0", "\ufdd1"
#: A { of code or TeX, while Jinja runs.
MASKED_BRACE = "\ufdd2"
#: While Jinja runs, each line ends with LINE_MARK, its file, LINE_SEPARATOR, its line, LINE_MARK.
LINE_MARK, LINE_SEPARATOR = "\ufdd3", "\ufdd4"
#: A | of a formula, while markdown-it splits a table's rows into cells.
MASKED_BAR = "\ufdd5"
#: An image, while a paragraph is searched for syntax that Markdown did not understand.
IMAGE = "\ufdd6"
#: The outward brackets of ]0, 1[, while a formula's plain text has its spaces tidied.
OPENING_BRACKET, CLOSING_BRACKET = "\ufdd7", "\ufdd8"
#: Around the TeX of a computed value, which is one token and is already localised.
VALUE_START, VALUE_END = "\ufddd", "\ufdde"
#: 0 to 9, in the numbers of slots and line marks.
DIGITS = "\ufde0\ufde1\ufde2\ufde3\ufde4\ufde5\ufde6\ufde7\ufde8\ufde9"

#: Unicode's object replacement character: whatever is not words, in a copy of a text that is only
#: searched. It is not reserved.
OBJECT = "\ufffc"
