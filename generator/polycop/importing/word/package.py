"""Prepare a .docx for pandoc, which shows hidden text and passes over text boxes."""

import io
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import cast
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from polycop.diagnostics import Place, mistake

MAX_PART_BYTES = 100_000_000
MAX_PACKAGE_BYTES = 1_000_000_000
#: The character style that hidden text is given.
HIDDEN = "PolycopHidden"
#: As hidden text, this says that the formula after it is hidden too.
HIDES_FORMULA = "\ue000"
_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_STYLES = "word/styles.xml"
_NAMESPACE = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
Node = minidom.Element


class Package:
    """`data` is what pandoc is to read, and `parts` holds its pictures."""

    def __init__(self, path: Path) -> None:
        try:
            with zipfile.ZipFile(path) as archive:
                sizes = [one.file_size for one in archive.infolist()]
                if max(sizes, default=0) > MAX_PART_BYTES or sum(sizes) > MAX_PACKAGE_BYTES:
                    raise mistake("this document is too large", Place(str(path)), "split it")
                self.parts = {name: archive.read(name) for name in archive.namelist()}
            self._prepare()
        except (zipfile.BadZipFile, ExpatError, KeyError, RuntimeError):
            hint = "open it in Word, and save it as .docx with no password"
            raise mistake("this is not a Word document", Place(str(path)), hint) from None
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in self.parts.items():
                archive.writestr(name, content)
        self.data = buffer.getvalue()

    def _prepare(self) -> None:
        for name in filter(re.compile(r"word/\w+\.xml").fullmatch, self.parts):
            self.parts[name] = _with_usual_prefix(self.parts[name])
        styles = minidom.parseString(
            self.parts.get(_STYLES) or f'<w:styles xmlns:w="{_NAMESPACE}"/>'
        )
        self._styles = {
            one.getAttribute("w:styleId"): one for one in styles.getElementsByTagName("w:style")
        }
        style = _add(
            cast(Node, styles.documentElement), "w:style", type="character", styleId=HIDDEN
        )
        _add(style, "w:name", val=HIDDEN)
        self.parts[_STYLES] = styles.toxml("utf-8")
        for name in filter(_TEXT_PARTS.fullmatch, self.parts):
            document = minidom.parseString(self.parts[name])
            for tag in ("mc:Fallback", "w:del", "w:moveFrom", "w:rPrChange", "w:pPrChange"):
                _remove_old(document, tag)
            for run in (
                *document.getElementsByTagName("w:r"),
                *document.getElementsByTagName("m:r"),
            ):
                if any(self._is_hidden(one) for one in (run, *_ancestors(run, "w:r"))):
                    _hide(run)
            for field in document.getElementsByTagName("w:instrText"):
                _link_reference(field)
            for box in reversed(document.getElementsByTagName("w:txbxContent")):
                _move_out(box)
            self.parts[name] = document.toxml("utf-8")

    def _is_hidden(self, run: Node) -> bool:
        """By its own format, or else its character's style, or else its paragraph's."""
        paragraph = next(_ancestors(run, "w:p"), None)
        formats = [_child(run, "w:rPr")]
        for used in (_child(run, "w:rPr", "w:rStyle"), _child(paragraph, "w:pPr", "w:pStyle")):
            seen: list[Node] = []
            while (
                used
                and (style := self._styles.get(used.getAttribute("w:val")))
                and style not in seen
            ):
                seen.append(style)
                used = _child(style, "w:basedOn")
            formats += [_child(style, "w:rPr") for style in seen]
        used = _child(run, "w:rPr", "w:rStyle")
        vanish = next(filter(None, (_child(one, "w:vanish") for one in formats)), None)
        is_off = not vanish or vanish.getAttribute("w:val") in ("0", "false", "off")
        return (
            not is_off
            or _is_white_on_white(run)
            or bool(used and used.getAttribute("w:val") == HIDDEN)
        )


def _with_usual_prefix(xml: bytes) -> bytes:
    """Word calls its namespace `w`, and other programs need not."""
    found = re.search(rf'xmlns:(\w+)="{_NAMESPACE}"'.encode(), xml)
    if not found or b"xmlns:w=" in xml:
        return xml
    return re.sub(rb"(?<=[</ ])%s(?=:)|(?<=xmlns:)%s(?==)" % (found[1], found[1]), b"w", xml)


def _child(node: Node | None, *tags: str) -> Node | None:
    for tag in tags:
        children = node.childNodes if node else ()
        node = next((one for one in children if isinstance(one, Node) and one.tagName == tag), None)
    return node


def _is_white_on_white(run: Node) -> bool:
    colour, paragraph = _child(run, "w:rPr", "w:color"), next(_ancestors(run, "w:p"), None)
    if not colour or colour.getAttribute("w:val").upper() != "FFFFFF" or not paragraph:
        return False
    # Each of these may give it a background.
    grounds = ("w:shd", "w:highlight", "w:pStyle")
    is_boxed = any(_ancestors(run, "w:tc", "w:txbxContent"))
    return not is_boxed and not any(paragraph.getElementsByTagName(tag) for tag in grounds)


def _ancestors(node: Node, *tags: str) -> Iterator[Node]:
    while isinstance(parent := node.parentNode, Node):
        node = parent
        if node.tagName in tags:
            yield node


def _add(parent: Node, tag: str, before: Node | None = None, **attributes: str) -> Node:
    assert parent.ownerDocument
    node = parent.ownerDocument.createElement(tag)
    for name, value in attributes.items():
        node.setAttribute(f"w:{name}", value)
    parent.insertBefore(node, before)
    return node


def _remove_old(document: minidom.Document, tag: str) -> None:
    """Pandoc keeps what was deleted inside a formula, and the rows that were deleted."""
    for node in document.getElementsByTagName(tag):
        parent = cast(Node, node.parentNode)
        if tag == "mc:Fallback" and not node.getElementsByTagName("w:txbxContent"):
            continue
        if parent.tagName == "w:trPr":
            node = cast(Node, parent.parentNode)
        if parent.tagName != "w:rPr" or tag != "w:del":
            cast(Node, node.parentNode).removeChild(node)


def _hide(run: Node) -> None:
    if formulas := [*_ancestors(run, "m:oMath", "m:oMathPara")]:
        formula = formulas[-1]
        if formula.hasAttribute("hidden"):
            return
        formula.setAttribute("hidden", "")
        run = _add(cast(Node, formula.parentNode), "w:r", before=formula)
        assert run.ownerDocument
        _add(run, "w:t").appendChild(run.ownerDocument.createTextNode(HIDES_FORMULA))
    look = _child(run, "w:rPr") or _add(run, "w:rPr", before=cast(Node, run.firstChild))
    (_child(look, "w:rStyle") or _add(look, "w:rStyle")).setAttribute("w:val", HIDDEN)


def _link_reference(field: Node) -> None:
    """Every pandoc 3 makes a link of a reference to a page, and only recent ones of any other."""
    if isinstance(code := field.firstChild, minidom.Text):
        code.data = re.sub(r"^\s*REF\s+(\w+).*", r" PAGEREF \1 \\h ", code.data)


def _move_out(box: Node) -> None:
    """Its paragraphs go after the one that it is anchored in."""
    if not (anchor := next(_ancestors(box, "w:p"), None)):
        return
    parent, following = cast(Node, anchor.parentNode), anchor.nextSibling
    for paragraph in list(box.childNodes):
        parent.insertBefore(paragraph, cast(Node, following))
