"""A whole course as one document for WeasyPrint."""

from urllib.parse import quote

from markupsafe import Markup

from polycop.document.art import PrintRequest
from polycop.document.page import Page
from polycop.document.tree import Node
from polycop.write.bibliography import bibliography
from polycop.write.paper import PaperWriter
from polycop.write.print_assets import PrintAssets
from polycop.write.theme import Theme
from polycop.write.writer import unlinked


class ChapterWriter(PaperWriter):
    """Every link stays inside the book, where each lesson's ids carry its name."""

    def anchor(self, identifier: str) -> str:
        return f"{self.page.lesson.name}/{identifier}" if self.page.lesson else identifier

    def address(self, link: Node) -> str:
        lesson, anchor = link.attrs.get("lesson"), link.attrs["anchor"]
        return "#" + quote(f"{lesson}/{anchor}" if lesson else anchor)

    def link_text(self, title: Node) -> Markup:
        return self.markup(unlinked(title))

    @property
    def sections(self) -> list[Node]:
        """The numbered sections, without the notes and links that contents must not repeat."""

        return [
            unlinked(node)
            for node in self.page.document.body.children
            if node.kind == "heading" and node.attrs["level"] == "2" and node.number
        ]

    def entry(self, node: Node) -> str:
        term, definition, *translations = node.children
        others = " · ".join(
            f'<span lang="{one.attrs["language"]}">{self.inner(one)}</span>' for one in translations
        )
        return (
            f'<div class="entry"{self.id_of(node)} lang="{node.attrs["language"]}">'
            f'<p class="head"><strong>{self.inner(term)}</strong>\u2002 {others}</p>'
            f"{self.write(definition)}</div>\n"
        )


def book(cover: Page, lessons: list[Page], glossary: Page | None, theme: Theme) -> PrintRequest:
    assets = PrintAssets()
    chapters = [ChapterWriter(page, assets) for page in lessons]
    parts: list[tuple[str, list[ChapterWriter]]] = []
    for heading, chapter in zip(cover.contents, chapters, strict=True):
        if heading.part or not parts:
            parts.append((heading.part, []))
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
