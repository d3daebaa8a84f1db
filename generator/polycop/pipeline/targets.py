"""What a course can be built into."""

from msgspec import Struct

from polycop.document.course import EDITIONS, Course, Edition


class Kind(Struct, frozen=True):
    #: The value of --format that asks for it.
    format: str
    #: Its main file. There is one for each language and lesson that the path names.
    path: str
    #: "module:function" in the pipeline. Imported only when there is something to make.
    maker: str
    #: The kinds that it links to, when they are built.
    offers: tuple[str, ...] = ()


KINDS = {
    "page": Kind(
        "html", "{language}/{lesson}/index.html", "pages:lesson", ("pdf", "slides", "notebook")
    ),
    "pdf": Kind("pdf", "{language}/{lesson}.pdf", "handouts:handout"),
    "home": Kind("html", "{language}/index.html", "pages:home", ("book",)),
    "glossary": Kind("html", "{language}/glossary/index.html", "pages:glossary"),
    "entry": Kind("html", "index.html", "pages:entry"),
    "assets": Kind("html", "assets/site.css", "pages:assets"),
    "book": Kind("book", "{language}/course.pdf", "handouts:book"),
    "slides": Kind("slides", "{language}/{lesson}/slides.html", "slides:deck"),
    "notebook": Kind("notebook", "{language}/{lesson}.ipynb", "notebooks:notebook"),
}


class Target(Struct, frozen=True):
    kind: str
    edition: Edition
    language: str = ""
    lesson: str = ""

    @property
    def path(self) -> str:
        return KINDS[self.kind].path.format(language=self.language, lesson=self.lesson)

    @property
    def format(self) -> str:
        return KINDS[self.kind].format

    def offered(self) -> list["Target"]:
        kinds = KINDS[self.kind].offers
        return [Target(kind, self.edition, self.language, self.lesson) for kind in kinds]


def all_targets(course: Course) -> list[Target]:
    """Neighbours are different lessons, so that their experiments start side by side."""
    return [
        Target(name, edition, code, lesson)
        for edition in reversed(EDITIONS)
        for name, kind in KINDS.items()
        if name != "glossary" or course.glossary
        for code in (course.languages if "{language}" in kind.path else [""])
        for lesson in (
            [one.name for one in course.lessons_of(edition)] if "{lesson}" in kind.path else [""]
        )
    ]
