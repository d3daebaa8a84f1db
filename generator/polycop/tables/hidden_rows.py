"""The rows that a workbook hides or filters out, which the library that reads it does not tell."""

import posixpath
import re
import zipfile
from xml.etree import ElementTree

_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_HIDDEN_ROW = re.compile(rb"""<(?:\w+:)?row\b[^>]*?\bhidden=["'](?:1|true)["'][^>]*>""")


def hidden_rows(book: zipfile.ZipFile, sheet: str, last_row: int) -> list[int]:
    if "content.xml" in book.namelist():
        return _of_ods(book.read("content.xml"), sheet, last_row)
    if "xl/workbook.xml" not in book.namelist():
        return []
    sheets = ElementTree.fromstring(book.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    entry = next(one for one in sheets if one.get("name") == sheet)
    key = next(value for name, value in entry.attrib.items() if name.endswith("}id"))
    links = ElementTree.fromstring(book.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == key)
    content = book.read(posixpath.normpath(posixpath.join("xl", target)).lstrip("/"))
    tags = _HIDDEN_ROW.findall(content) if b"hidden=" in content else []
    return [int(found[1]) for tag in tags if (found := re.search(rb"""\br=["'](\d+)""", tag))]


def _of_ods(content: bytes, sheet: str, last_row: int) -> list[int]:
    if b"table:visibility" not in content:
        return []
    tables = ElementTree.fromstring(content).iter(f"{_ODS}table")
    table = next(one for one in tables if one.get(f"{_ODS}name") == sheet)
    hidden: list[int] = []
    line = 1
    for row in table.iter(f"{_ODS}table-row"):
        end = line + int(row.get(f"{_ODS}number-rows-repeated", 1))
        if row.get(f"{_ODS}visibility", "visible") != "visible":
            hidden += range(line, min(end, last_row + 1))
        line = end
    return hidden
