"""What goes to the printer beside the HTML."""

from urllib.parse import quote

from msgspec import Struct

from polycop.document.art import PdfArt, PrintRequest
from polycop.document.page import Page
from polycop.write.colours import with_colours
from polycop.write.theme import Theme

_STYLES = ("styles/print.css", "styles/layout-print.css", "styles/cells-print.css")


class PrintAssets(Struct):
    """The pictures and files of one PDF, which several writers may fill."""

    art: dict[str, PdfArt] = {}
    files: dict[str, bytes] = {}
    #: By content. Numbering them in order of use keeps the HTML the same wherever it is built.
    addresses: dict[tuple[object, ...], str] = {}

    def add_art(self, folder: str, art: PdfArt) -> str:
        key = (folder, art.width, art.height, art.content)
        address = self.addresses.setdefault(key, f"{folder}/{len(self.addresses)}")
        self.art[address] = art
        return address

    def add_file(self, data: bytes, name: str) -> str:
        """The printer quotes the name if it cannot print the file."""
        address = self.addresses.setdefault((data,), f"files/{len(self.addresses)}/{quote(name)}")
        self.files[address] = data
        return address

    def request(self, html: str, page: Page, theme: Theme, extra_css: str = "") -> PrintRequest:
        size = f"\n@page {{ size: {page.course.settings.paper} }}"
        css = "".join(map(theme.reader.theme_text, _STYLES)) + size + extra_css
        return PrintRequest(html, with_colours(theme.colours, css), self.art, self.files)
