"""The kinds of `:::` block: the built-in ones, and those that a course declares."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from polycop.document.language import Language, Translated

#: The built-in kinds. Every other kind takes the look and the behaviour of one of them.
BuiltIn = Literal[
    "objectives", "prerequisites", "summary", "note", "warning", "key", "mistake", "deeper",
    "definition", "theorem", "proof", "example", "figure", "table",
    "exercise", "checks", "hint", "solution", "quiz", "instructor",
]  # fmt: skip
#: Who may read a block. `visibility.py` says what each audience gets.
Privacy = Literal["public", "hint", "solution", "instructor"]
Numbering = Literal["never", "always", "with-id"]
#: On slides, a block is shown under its section's heading, under its own, or if marked `.slide`.
SlidePlace = Literal["section", "own-heading", "if-marked"]
#: What a block or a heading may carry in its braces, as in `{.unnumbered}`.
Mark = Literal["unnumbered", "code", "multiple", "slide", "no-slide"]


class BlockKind(Struct, frozen=True):
    """One entry of a course's registry of blocks. Each block of a document points to its kind."""

    #: What follows the colons.
    name: str
    #: The built-in kind whose look and behaviour it has. A built-in kind is like itself.
    like: BuiltIn
    #: What its ids start with, before a hyphen.
    prefix: str = ""
    numbering: Numbering = "never"
    #: The name of the kind whose numbers it continues. Empty if it has its own.
    counter: str = ""
    privacy: Privacy = "public"
    #: Whether a page or a notebook shows its body only on a click.
    folded: bool = False
    slides: SlidePlace = "if-marked"
    #: What readers call it. A built-in kind's label is among each language's interface words.
    label: Translated = ""

    @property
    def is_private(self) -> bool:
        """Whether the student edition leaves it out, unless solutions are released."""
        return self.privacy in ("solution", "instructor")

    def is_labelled_in(self, code: str) -> bool:
        return isinstance(self.label, str) or code in self.label or self.name == self.like

    def label_in(self, language: Language) -> str:
        if label := self._own_label(language):
            return label
        if self.name == self.like or isinstance(self.label, str):
            return language.words[self.like]
        return self.label.get("en") or next(iter(self.label.values()))

    def reference_in(self, language: Language) -> str:
        """How a reference to it reads, with {number} for its number."""
        if not self._own_label(language) and (pattern := language.words.get(f"ref_{self.name}")):
            return pattern
        label = self.label_in(language)
        # English writes "see Theorem 2", and French "voir le théorème 2".
        if language.words["ref_theorem"][:1].islower() and label[1:2].islower():
            label = label[0].lower() + label[1:]
        return label + "\u00a0{number}"

    def _own_label(self, language: Language) -> str:
        return self.label if isinstance(self.label, str) else self.label.get(language.code, "")


#: A course's kinds, by name.
Registry = Mapping[str, BlockKind]

BUILT_IN: Registry = {
    kind.name: kind
    for kind in (
        BlockKind("objectives", "objectives", slides="own-heading"),
        BlockKind("prerequisites", "prerequisites"),
        BlockKind("summary", "summary", slides="own-heading"),
        BlockKind("note", "note"),
        BlockKind("warning", "warning"),
        BlockKind("key", "key", slides="section"),
        BlockKind("mistake", "mistake", slides="section"),
        BlockKind("deeper", "deeper", folded=True),
        BlockKind("definition", "definition", "def", "always", slides="section"),
        BlockKind("theorem", "theorem", "thm", "always", slides="section"),
        BlockKind("proof", "proof"),
        BlockKind("example", "example", "exm", "always"),
        BlockKind("figure", "figure", "fig", "always", slides="section"),
        BlockKind("table", "table", "tbl", "always", slides="section"),
        BlockKind("exercise", "exercise", "ex", "always"),
        BlockKind("checks", "checks"),
        BlockKind("hint", "hint", privacy="hint", folded=True),
        BlockKind("solution", "solution", privacy="solution", folded=True),
        BlockKind("quiz", "quiz", "quiz", "always", slides="section"),
        BlockKind("instructor", "instructor", privacy="instructor"),
    )
}
#: The prefixes of ids that are not a block's.
SECTION_PREFIX, EQUATION_PREFIX, FOOTNOTE_PREFIX = "sec", "eq", "fn"


def reference_prefixes(kinds: Registry) -> set[str]:
    """What the ids that `@` can refer to start with, before a hyphen."""
    of_blocks = (kind.prefix for kind in kinds.values() if kind.prefix)
    return {"lesson", SECTION_PREFIX, EQUATION_PREFIX, *of_blocks}
