"""All that WeasyPrint may read: the request's files, `data:` addresses and our fonts."""

import mimetypes
import os
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from urllib.request import DataHandler, Request

import uharfbuzz as hb
from weasyprint.text.ffi import ffi, fontconfig, gobject, pangoft2
from weasyprint.text.fonts import FontConfiguration
from weasyprint.urls import URLFetcherResponse

from polycop.resources import VENDOR

#: The same wherever the course is, as addresses end up in the PDF's bytes. It is never contacted.
BASE = "https://polycop.invalid/"

ffi.cdef("FcConfig * FcConfigCreate (void);")


class Fetcher:
    _fail_on_errors = False  # WeasyPrint then logs the failure, with the address.

    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = {unquote(BASE + address): content for address, content in files.items()}

    def __call__(self, url: str) -> Any:
        if url.startswith("data:"):
            response = DataHandler().data_open(Request(url))
            return URLFetcherResponse(url, response.read(), response.headers)
        if unquote(url) not in self._files:
            raise FileNotFoundError("a PDF can only use the course's own files")
        kind = mimetypes.types_map.get(
            "." + url.rpartition(".")[2].lower(), "application/octet-stream"
        )
        return URLFetcherResponse(url, self._files[unquote(url)], {"Content-Type": kind})


def font_files(signs: bool) -> list[Path]:
    folders = ("fonts", "signs") if signs else ("fonts",)
    return [file for folder in folders for file in sorted((VENDOR / folder).glob("*.ttf"))]


@cache
def characters(signs: bool) -> frozenset[str]:
    """Those that every text font has, or with `signs`, those that some font has."""
    files = [file for file in font_files(signs) if file.stem.endswith("Regular")]
    maps = [set(hb.Face(file.read_bytes()).unicodes) for file in files]
    return frozenset(map(chr, set.union(*maps) if signs else set.intersection(*maps)))


def needs_signs(text: str) -> bool:
    """Most handouts do not, and are spared loading those fonts."""
    return not set(text) <= characters(False) | set("\n\t\u2002□○✓✗")


def new_fonts(signs: bool) -> Any:
    """Our families and none of the machine's, so that every machine prints the same."""
    config = fontconfig.FcConfigCreate()
    for file in font_files(signs):
        fontconfig.FcConfigAppFontAddFile(config, os.fsencode(file))
    fonts = FontConfiguration.__new__(FontConfiguration)  # __init__ would scan the machine's.
    fonts._config = config
    fonts.font_map = ffi.gc(pangoft2.pango_ft2_font_map_new(), gobject.g_object_unref)
    pangoft2.pango_fc_font_map_set_config(ffi.cast("PangoFcFontMap *", fonts.font_map), config)
    fonts.strut_layouts = {}
    fonts.font_features = {}
    return fonts


def subset_font(font: Any, used: dict[int, str], hinting: bool) -> None:
    """Stands in for WeasyPrint's method, which is slower and needs one more system library."""
    wanted = hb.SubsetInput()
    wanted.glyph_set.update(set(used))
    wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF")})
    wanted.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_HINTING
    font.file_content = hb.subset(hb.Face(font.file_content, font.index), wanted).blob.data
