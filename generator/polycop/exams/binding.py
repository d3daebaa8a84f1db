"""The worker's task: finished papers as one PDF for the printer."""

import io

from msgspec import Struct
from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject


class BindRequest(Struct, frozen=True):
    title: str
    #: Each paper's PDF, by its name.
    papers: dict[str, bytes]


def bind(request: BindRequest) -> bytes:
    """A blank page follows a paper that ends on a recto, so no two students share a sheet."""
    bundle = PdfWriter()
    for code, data in request.papers.items():
        first, reader = len(bundle.pages), PdfReader(io.BytesIO(data))
        for page in reader.pages:
            bundle.add_page(page, excluded_keys=["/Annots", "/StructParents"])
        bundle.reset_translation(reader)
        reader.close()
        bundle.add_outline_item(title=code, page_number=first)
        if len(bundle.pages) % 2:
            bundle.add_blank_page()
    bundle.metadata = {"/Title": request.title, "/Creator": "Polycop"}
    bundle.create_viewer_preferences()[NameObject("/Duplex")] = NameObject("/DuplexFlipLongEdge")
    bundle.pdf_header = "%PDF-1.7"
    bundle.write(output := io.BytesIO())
    return output.getvalue()
