"""The structure that screen readers follow, as PDF/UA-1 asks.

WeasyPrint's own has an element for each line, starts every paragraph anew on each page, and knows
neither formulas nor notes. Here each HTML element gives one, and `data-tag` can name its kind.
"""

from typing import Any

import pydyf

from polycop.diagnostics import Mistake, Problem
from polycop.engines.weasyprint import compat
from polycop.engines.weasyprint.compat import boxes

KINDS = {
    **{tag: tag.upper() for tag in ("p", "li", "tr", "th", "td")},
    **{f"h{level}": f"H{level}" for level in range(1, 7)},
    **dict.fromkeys(("ul", "ol"), "L"),
    **dict.fromkeys(("caption", "figcaption"), "Caption"),
    **dict.fromkeys(("div", "figure", "aside", "header", "dl"), "Div"),
    **dict.fromkeys(("pre", "dt", "dd"), "P"),
    "article": "Art",
    "section": "Sect",
    "blockquote": "BlockQuote",
    "code": "Code",
    "table": "Table",
    "thead": "THead",
    "tbody": "TBody",
    "tfoot": "TFoot",
    "li::marker": "Lbl",
}


class _Element(pydyf.Object):  # type: ignore[misc]
    """A structure element of the PDF. `page` refers to the page on which it starts."""

    def __init__(self, pdf: Any, kind: str, parent: Any, page: bytes) -> None:
        super().__init__()
        pdf.add_object(self)
        self.kind, self.parent, self.page = kind, parent, page
        self.kids: list[bytes] = []
        self.entries = b""

    @property
    def data(self) -> bytes:
        fields = (self.kind.encode(), self.parent.reference, self.page, b" ".join(self.kids))
        return b"<</Type/StructElem/S/%b/P %b/Pg %b/K[%b]" % fields + self.entries + b">>"


def add_tags(pdf: Any, document: Any, version: str, streams: list[Any]) -> None:
    root = pydyf.Dictionary({"Type": "/StructTreeRoot"})
    pdf.add_object(root)
    references = pdf.page_references
    top = _Element(pdf, "Document", root, references[0])
    tagger = _Tagger(pdf)
    numbers: list[Any] = []
    for number, (page, stream) in enumerate(zip(document.pages, streams, strict=True)):
        numbers += [number, tagger.tag_page(compat.page_box(page), references[number], stream, top)]
    for number, (annotation, link) in enumerate(tagger.links, start=len(streams)):
        annotation["StructParent"] = number
        numbers += [number, link.reference]
    pdf.add_object(parents := pydyf.Dictionary({"Nums": pydyf.Array(numbers)}))
    notes = [part for note in sorted(tagger.notes) for part in note]
    root["K"], root["ParentTree"] = top.reference, parents.reference
    root["IDTree"] = pydyf.Dictionary({"Names": pydyf.Array(notes)})
    pdf.catalog["StructTreeRoot"] = root.reference
    pdf.catalog["ViewerPreferences"] = pydyf.Dictionary({"DisplayDocTitle": "true"})
    pdf.catalog["MarkInfo"] = pydyf.Dictionary({"Marked": "true"})


class _Tagger:
    """Walks the boxes of each page in turn, and makes the structure elements."""

    def __init__(self, pdf: Any) -> None:
        self.links: list[tuple[Any, _Element]] = []
        self.notes: list[tuple[bytes, bytes]] = []
        self._pdf = pdf
        self._elements: dict[tuple[Any, str], _Element] = {}
        self._heading_level = 0

    def tag_page(self, root: Any, reference: bytes, stream: Any, top: _Element) -> Any:
        """Returns the element that owns each marked piece of the page."""
        self._page, self._marks = reference, compat.marked_content(stream)
        self._owners = [b"null"] * len(self._marks)
        for part in root.children:
            if not isinstance(part, boxes.MarginBox):
                self._visit(part, top, spoken=True)
        # Running heads and the like belong to no element, and must say so.
        unowned = {number for number, owner in enumerate(self._owners) if owner == b"null"}
        compat.mark_as_artifacts(stream, unowned)
        return pydyf.Array(self._owners)

    def _visit(self, box: Any, parent: _Element, spoken: bool) -> None:
        box = compat.unwrapped(box)
        if not isinstance(box, boxes.TextBox | boxes.LineBox) and box.element is not None:
            parent = self._element_of(box, parent)
            repeated = parent.kind == "THead" and parent.page != self._page
            hidden = box.is_leader or box.element.get("aria-hidden") == "true"
            spoken = spoken and not repeated and not hidden
        if box.link_annotation:
            self._link(box.link_annotation, parent)
        if spoken and box in self._marks:
            number = self._marks[box]
            self._owners[number] = parent.reference
            elsewhere = b"<</Type/MCR/Pg %b/MCID %d>>" % (self._page, number)
            parent.kids.append(b"%d" % number if parent.page == self._page else elsewhere)
        for child in box.children:
            self._visit(child, parent, spoken)

    def _element_of(self, box: Any, parent: _Element) -> _Element:
        source, tag = box.element, box.element_tag
        if (known := self._elements.get((source, tag))) is not None:
            return known
        kind = KINDS.get(tag)
        if "::" not in tag:
            kind = source.get("data-tag", kind)
        if isinstance(box, boxes.ReplacedBox):
            kind = "Formula" if getattr(box.replacement, "is_formula", False) else "Figure"
        elif tag == "a" and box.link_annotation:
            kind = kind or "Link"
        elif tag.endswith("::footnote-call"):
            # The note is read where it is called, though it is printed further down.
            call = self._add("Reference", parent)
            note = self._elements[source, source.tag] = self._add("Note", parent)
            self.notes.append((b"(note%d)" % note.number, note.reference))
            note.entries = b"/ID" + self.notes[-1][0]
            return call
        if kind is None or source.get("aria-hidden") == "true":
            return parent
        if kind[0] == "H":  # Levels may not be skipped.
            self._heading_level = min(int(kind[1]), self._heading_level + 1)
            kind = f"H{self._heading_level}"
        if kind == "Lbl" and parent.kind == "LBody":
            element = _Element(self._pdf, kind, parent.parent, self._page)
            parent.parent.kids.insert(0, element.reference)
        else:
            element = self._add(kind, parent)
        if kind == "LI":
            element = self._add("LBody", element)
        elif kind == "TH":
            scope = b"Row" if source.get("scope") == "row" else b"Column"
            element.entries = b"/A<</O/Table/Scope/%b%b>>" % (scope, _spans(box))
        elif kind == "TD" and (spans := _spans(box)):
            element.entries = b"/A<</O/Table%b>>" % spans
        elif kind in ("Figure", "Formula"):
            element.entries = _description(box)
        if source.get("lang"):
            element.entries += b"/Lang" + pydyf.String(source.get("lang")).data
        self._elements[source, tag] = element
        return element

    def _add(self, kind: str, parent: _Element) -> _Element:
        element = _Element(self._pdf, kind, parent, self._page)
        parent.kids.append(element.reference)
        return element

    def _link(self, annotation: Any, holder: _Element) -> None:
        link = holder
        while isinstance(link, _Element) and link.kind != "Link":
            link = link.parent
        if not isinstance(link, _Element):
            link = self._add("Link", holder)
        link.kids.append(b"<</Type/OBJR/Obj %b/Pg %b>>" % (annotation.reference, self._page))
        self.links.append((annotation, link))


def _spans(cell: Any) -> bytes:
    counts = {b"/ColSpan": getattr(cell, "colspan", 1), b"/RowSpan": getattr(cell, "rowspan", 1)}
    return b"".join(b"%b %d" % pair for pair in counts.items() if pair[1] > 1)


def _description(box: Any) -> bytes:
    if not (alt := box.element.get("alt", "").strip()):
        source = box.element.get("src", box.element_tag)
        hint = "say what it shows: ![A cloud of points](cloud.png)"
        message = f"the image '{source}' has no description"
        raise Mistake(Problem(message, hint=hint, subject=source))
    return b"/Alt" + bytes(pydyf.String(alt).data)
