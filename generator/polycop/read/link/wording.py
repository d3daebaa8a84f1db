"""The words of a reference. They must fit the author's article, as in "dans l'@ex-slope"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from polycop.diagnostics import Place
from polycop.document.blocks import EQUATION_PREFIX, SECTION_PREFIX, Registry
from polycop.document.course import Lesson
from polycop.document.language import Language
from polycop.document.nodes import Node, Text

Words = list[Node]
_NEW_SENTENCE = re.compile(r"\A\s*\Z|(?:\w{3}|[\d)”…])[.!?]\s+\Z")


@dataclass
class Wording:
    """Writes one reference."""

    language: Language
    place: Place
    #: A lesson's title, as inlines.
    title_of: Callable[[Lesson], Sequence[Node]]
    #: The author's words just before the reference.
    before: str

    def whole(self, lesson: Lesson) -> Words:
        """As in "Sheet 2", or by its title if it has no number."""
        if lesson.number:
            return self._filled(f"ref_{lesson.kind}", number=str(lesson.number))
        opening, closing = (Text(self.place, sign) for sign in self.language.typography.quotes[:2])
        title = [opening, *self.title_of(lesson), closing]
        return self._filled(f"titled_{lesson.kind}", title=title)

    def part(self, words: str, lesson: Lesson) -> Words:
        """As in "Exercise 3 of Sheet 2", or in brackets "Sheet 2, Exercise 3"."""
        is_brief = lesson.number and self.before.endswith("(")
        pattern = "part_in_brief" if is_brief else f"part_of_{lesson.kind}"
        return self._filled(pattern, part=words, whole=self.whole(lesson))

    def left_out(self, identifier: str, lesson: Lesson, kinds: Registry) -> Words:
        """A part of a lesson that has no numbers. Its id tells what it is."""
        words, prefix = self.language.words, re.split("[-:]", identifier)[0]
        if prefix == EQUATION_PREFIX:
            equation = self.untaught(self.part(words["unnumbered_equation"], lesson), True)
            return self._filled("ref_equation", number=equation)
        patterns = [
            one.reference_in(self.language) for one in kinds.values() if one.prefix == prefix
        ]
        # "La section" becomes "la leçon", which says enough.
        if prefix == SECTION_PREFIX and lesson.kind != "lesson":
            patterns = [words["ref_heading"]]
        if not patterns:
            return self.untaught(self.whole(lesson))
        noun = patterns[0].replace("{number}", "").strip()
        if words["titled_lesson"][:1].islower() and noun[1:2].islower():
            noun = noun[0].lower() + noun[1:]
        return self.untaught(self.part(words["unnumbered_part"].replace("{part}", noun), lesson))

    def untaught(self, words: Words, is_inside: bool = False) -> Words:
        """Tells readers not to look for it. Inside round brackets, the note takes square ones."""
        is_inside = is_inside or self.before.rfind("(") > self.before.rfind(")")
        opening, closing = "[]" if is_inside else "()"
        return [*words, Text(self.place, f" {opening}{self.language.words['untaught']}{closing}")]

    def finished(self, words: Words, capital: bool) -> tuple[Node, ...]:
        """An author who expects "Lesson 2" has no need to ask for a capital."""
        is_expected = self.language.words["ref_lesson"][:1].isupper()
        capital = capital or (is_expected and bool(_NEW_SENTENCE.search(self.before)))
        if capital and words and isinstance(first := words[0], Text):
            return (Text(self.place, first.text[:1].upper() + first.text[1:]), *words[1:])
        return (*words,)

    def _filled(self, word: str, **values: str | Words) -> Words:
        """An interface word with its placeholders filled in, and neighbouring texts joined."""
        filled: Words = []
        for rank, piece in enumerate(re.split(r"\{(\w+)\}", self.language.words[word])):
            value = values.get(piece, "") if rank % 2 else piece
            for node in [Text(self.place, value)] if isinstance(value, str) else value:
                if filled and isinstance(node, Text) and isinstance(last := filled[-1], Text):
                    filled[-1] = Text(self.place, last.text + node.text)
                else:
                    filled.append(node)
        return filled
