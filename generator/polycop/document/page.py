"""Everything that a writer needs to write a document."""

from msgspec import Struct, msgpack, structs

from polycop.document.art import Drawing, Formula
from polycop.document.course import Course, Edition, Lesson
from polycop.document.language import Language
from polycop.document.nodes import Container, Equation, Math, Node, Plot, Title
from polycop.document.pictures import Logo
from polycop.document.tree import Document, plain_text

#: A finished file's contents, by its path in the output.
Files = dict[str, bytes]


class Art(Struct, frozen=True):
    """The typeset formulas, drawn plots and attached files of some nodes."""

    #: By their TeX, and whether they are displayed.
    formulas: dict[tuple[str, bool], Formula] = {}
    #: By their encoded call.
    drawings: dict[bytes, Drawing] = {}
    #: Text alternatives from labels.toml, by plot name.
    alts: dict[str, str] = {}
    #: Images and linked files, by their path in the course.
    files: dict[str, bytes] = {}
    #: Where each image is in `files`: its path, with another suffix if its contents call for one.
    pictures: dict[str, str] = {}

    def __or__(self, other: "Art") -> "Art":
        pairs = zip(structs.astuple(self), structs.astuple(other), strict=True)
        return Art(*(first | second for first, second in pairs))

    def formula(self, node: Math) -> Formula:
        return self.formulas[node.tex, isinstance(node, Equation)]

    def drawing(self, plot: Plot) -> Drawing:
        return self.drawings[msgpack.encode(plot.call)]

    def alt(self, plot: Plot) -> str:
        return plot.alt or self.alts.get(plot.call.name, "")

    def text(self, node: Node) -> str:
        """Plain words, with formulas as they read."""
        return plain_text(node, lambda formula: self.formula(formula).text)


class ContentsEntry(Struct, frozen=True):
    """A lesson as lists and links show it."""

    lesson: Lesson
    title: Title
    summary: Title
    #: The language that the title is in.
    language: str
    #: The title of the part that this lesson opens, if any.
    part: str = ""


class Page(Struct, frozen=True):
    """A linked document with all that it shows. Every writer and every template starts from one."""

    course: Course
    edition: Edition
    #: The reader's language. The document is in another where a translation is missing.
    language: Language
    document: Document
    art: Art
    #: None for a page of the site itself, such as the glossary.
    lesson: Lesson | None = None
    #: The edition's lessons, in order. Empty for a document that stands alone.
    contents: tuple[ContentsEntry, ...] = ()
    #: Where the page goes, and its other formats, as paths in the output.
    path: str = ""
    downloads: dict[str, str] = {}
    logo: Logo | None = None

    @property
    def text_language(self) -> Language:
        return self.course.languages[self.document.language]

    @property
    def title_prefix(self) -> str:
        """What goes before the title of a sheet or a lab wherever it stands alone."""
        label = self.lesson.label(self.language.words) if self.lesson else ""
        return f"{label}\u00a0· " if label and self.lesson and self.lesson.is_worksheet else ""

    @property
    def full_title(self) -> str:
        return self.title_prefix + self.art.text(self.document.title)

    @property
    def has_solutions(self) -> bool:
        """Whether it shows a solution, or a note for the instructor."""
        return any(block.kind.is_private for block in self.document.body.find(Container))

    @property
    def notice(self) -> str:
        """What the reader must know of this translation, in the reader's language."""
        if self.document.language != self.language.code:
            return self.language.words["translation_missing"]
        outdated = self.lesson and (self.lesson.name, self.language.code) in self.course.outdated
        return self.language.words["translation_outdated"] if outdated else ""
