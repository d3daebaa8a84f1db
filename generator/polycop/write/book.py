"""A whole course as one document for WeasyPrint."""

from urllib.parse import quote

from markupsafe import Markup

from polycop.document.art import PrintRequest
from polycop.document.destinations import AnchorTarget, LessonTarget
from polycop.document.nodes import GlossaryEntry, Heading, Node
from polycop.document.page import Page
from polycop.write.bibliography import bibliography
from polycop.write.paper import PaperWriter
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme
from polycop.write.writer import unlinked


class ChapterWriter(PaperWriter):
    """Every link stays inside the book, where each lesson's ids carry its name."""

    def anchor(self, identifier: str) -> str:
        return f"{self.page.lesson.name}/{identifier}" if self.page.lesson else identifier

    def anchor_address(self, target: AnchorTarget) -> str:
        lesson = target.lesson if isinstance(target, LessonTarget) else ""
        return "#" + quote(f"{lesson}/{target.anchor}" if lesson else target.anchor)

    def link_text(self, title: Node) -> Markup:
        return self.markup(unlinked(title))

    @property
    def sections(self) -> list[Heading]:
        """The numbered sections, without the notes and links that contents must not repeat."""
        return [
            unlinked(node)
            for node in self.page.document.body.children
            if isinstance(node, Heading) and node.level == 2 and node.number
        ]

    def glossary_entry(self, node: GlossaryEntry) -> str:
        others = self.translations(node)
        return (
            f'<div class="entry"{self.id_of(node)} lang="{node.language}">'
            f'<p class="head"><strong>{self.inner(node.term)}</strong>\u2002 {others}</p>'
            f"{self.write(node.definition)}{self.taught_in(node)}</div>\n"
        )


def book(cover: Page, lessons: list[Page], glossary: Page | None, theme: Theme) -> PrintRequest:
    assets = PrintAssets()
    chapters = [ChapterWriter(page, assets) for page in lessons]
    parts: list[tuple[str, list[ChapterWriter]]] = []
    for entry, chapter in zip(cover.contents, chapters, strict=True):
        if entry.part or not parts:
            parts.append((entry.part, []))
        parts[-1][1].append(chapter)
    citing = [ChapterWriter(page, assets) for page in (cover, *lessons, glossary) if page]
    html = theme.render(
        "book.html",
        page=cover,
        writer=ChapterWriter(cover, assets),
        parts=parts,
        is_private=any(chapter.is_private for chapter in chapters),
        glossary=glossary and ChapterWriter(glossary, assets).whole_text(),
        references=Markup(bibliography(*citing)),
    )
    return assets.request(html, cover, theme)
