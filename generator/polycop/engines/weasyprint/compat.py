"""All that Polycop uses of WeasyPrint and pydyf beyond their documented interface.

No other module imports WeasyPrint. Those that lay out, check and tag a document do read its tree
of boxes, by the attributes that have no underscore. pyproject.toml caps both libraries' versions,
and tests/generator/engines/weasyprint/test_compat.py has a test that fails without each patch.
"""

import ctypes.util
import io
import logging
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import pydyf
import uharfbuzz as hb
from PIL import EpsImagePlugin, ImageFile

from polycop.engines.svg import xml_prefixes
from polycop.versions import internals_of, require, require_parameters

#: In em, the most that justification adds to a space.
WIDEST_STRETCH = 0.62
#: What weasyprint/images.py sets when it is imported. The course's code runs in a fork of the same
#: process, where a truncated picture must still be an error: so these hold only while we print.
_PILLOW_SETTINGS = (
    (ImageFile, "LOAD_TRUNCATED_IMAGES", True),
    (EpsImagePlugin, "gs_binary", False),
)


@contextmanager
def _replaced(replacements: Iterable[tuple[object, str, object]]) -> Iterator[None]:
    """Set attributes, each given as its owner, name and value, and put them back afterwards."""
    with ExitStack() as stack:
        for owner, name, value in replacements:
            stack.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, value)
        yield


@contextmanager
def _importing() -> Iterator[None]:
    """Keep the import of WeasyPrint quick and silent, and undo what it sets for the process."""
    replacements: list[tuple[object, str, object]] = [*_PILLOW_SETTINGS]
    if sys.platform == "linux":
        # weasyprint/text/ffi.py tries each library's Windows name first. At each miss, cffi calls
        # find_library, which starts ldconfig, gcc and ld. The Linux name needs no search.
        replacements.append((ctypes.util, "find_library", lambda name: None))
    # Without Pango, it prints advice that ours replaces.
    with _replaced(replacements), xml_prefixes({}), redirect_stdout(io.StringIO()):
        yield


with internals_of("weasyprint"), _importing():
    import weasyprint
    from weasyprint.css.counters import CounterStyle as CounterStyle
    from weasyprint.formatting_structure import boxes as boxes
    from weasyprint.layout import block, inline
    from weasyprint.layout.absolute import AbsolutePlaceholder
    from weasyprint.layout.block import _in_flow_layout, _linebox_layout
    from weasyprint.layout.inline import add_word_spacing, count_expandable_spaces, split_first_line
    from weasyprint.pdf.fonts import Font
    from weasyprint.pdf.metadata import NS as METADATA_PREFIXES
    from weasyprint.text.ffi import ffi, fontconfig, gobject, pangoft2
    from weasyprint.text.fonts import FontConfiguration
    from weasyprint.urls import URLFetcher as URLFetcher
    from weasyprint.urls import URLFetcherResponse as URLFetcherResponse

    require(weasyprint.HTML, "_ua_stylesheets")
    require_parameters(
        _in_flow_layout,
        "context box index child new_children page_is_empty absolute_boxes fixed_boxes "
        "adjoining_margins bottom_space position_y",
    )
    require_parameters(_linebox_layout, "context box index child")
    require_parameters(split_first_line, "text style context max_width")
    require_parameters(inline.justify_line, "context line extra_width")
    require_parameters(Font.subset, "self to_unicode hinting")
    require_parameters(weasyprint.pdf.add_tags, "pdf document pdf_version page_streams")
    ffi.cdef("FcConfig * FcConfigCreate (void);")

CSS = weasyprint.CSS
_DEFAULTS = CSS(string=Path(__file__).with_name("defaults.css").read_text("utf-8"))


class HTML(weasyprint.HTML):  # type: ignore[misc]
    """A document whose user-agent style sheet is defaults.css. There is no option for that."""

    def _ua_stylesheets(self, forms: bool = False) -> list[Any]:
        return [_DEFAULTS]


@contextmanager
def patched(place_child: Callable[["Placement"], "Placed"], add_tags: Any) -> Iterator[None]:
    """WeasyPrint as we need it, while one document is laid out and written.

    `place_child` decides where each child of a block goes, and `add_tags` writes the PDF's
    structure tree. WeasyPrint has a hook for neither.
    """
    replacements = [
        *_PILLOW_SETTINGS,
        (block, "_in_flow_layout", partial(_lay_out_child, place_child)),
        (block, "_linebox_layout", _keep_earlier_footnotes),
        (inline, "justify_line", _justify_line),
        (inline, "split_first_line", _split_first_line),
        (Font, "subset", _subset_font),
        (weasyprint.pdf, "add_tags", add_tags),
    ]
    with _replaced(replacements), xml_prefixes(METADATA_PREFIXES):
        yield


# Layout


class Placed(NamedTuple):
    """What `_in_flow_layout`, in weasyprint/layout/block.py, returns."""

    aborted: bool
    page_is_full: bool
    #: Where the next page starts: the child's index, and the place inside it if it is split.
    resume_at: Any
    position_y: float
    margins: Any
    next_page: Any
    #: The block's children that are on this page so far.
    children: list[Any]
    max_lines: Any


class Placement(NamedTuple):
    """The next place in a block, for whichever box stands at `box.children[position]`."""

    box: Any
    position: int
    #: In pixels, what is left of the page.
    room: float
    #: Whether the block has nothing on this page yet.
    is_first: bool
    #: Lays that child out. With True it is a trial, after which another child may be tried.
    lay_out: Callable[[bool], Placed]


def _lay_out_child(
    place_child: Callable[[Placement], Placed],
    context: Any,
    box: Any,
    index: int,
    child: Any,
    placed: list[Any],
    page_is_empty: bool,
    absolute_boxes: Any,
    fixed_boxes: Any,
    margins: list[float],
    bottom_space: float,
    y: float,
    *rest: Any,
) -> Placed:
    x = child.position_x

    def lay_out(is_trial: bool) -> Placed:
        # `child` comes from the order that the children had when the page began.
        current = box.children[index]
        current.position_x, current.position_y = x, y
        siblings, above = (list(placed), list(margins)) if is_trial else (placed, margins)
        page = (page_is_empty, absolute_boxes, fixed_boxes, above, bottom_space, y)
        return Placed(*_in_flow_layout(context, box, index, current, siblings, *page, *rest))

    room = context.page_bottom - bottom_space - y
    return place_child(Placement(box, index, room, not placed, lay_out))


def _keep_earlier_footnotes(context: Any, box: Any, index: int, lines: Any, *rest: Any) -> Any:
    """Keep a footnote on the page of its call.

    To avoid an orphan or a widow, `_linebox_layout` sends the page's footnotes to the next page,
    even those that earlier paragraphs called (https://github.com/Kozea/WeasyPrint/issues/2432).
    Here a paragraph with no call sees none of them.
    """
    notes = context.current_page_footnotes
    if not notes or any(one.footnote for one in lines.descendants()):
        return _linebox_layout(context, box, index, lines, *rest)
    context.current_page_footnotes = []
    try:
        return _linebox_layout(context, box, index, lines, *rest)
    finally:
        context.current_page_footnotes = notes


def _justify_line(context: Any, line: Any, spare: float) -> None:
    """Leave ragged a line that a long formula has cut short. WeasyPrint stretches without limit."""
    spaces = count_expandable_spaces(line)
    if spaces and spare / spaces <= WIDEST_STRETCH * line.style["font_size"]:
        add_word_spacing(context, line, spare / spaces, 0)


def _split_first_line(
    text: str, style: Any, context: Any, width: float | None, *rest: Any, **options: Any
) -> Any:
    """When a text fits but for its final space, WeasyPrint ends the line after its first word."""
    line = split_first_line(text, style, context, width, *rest, **options)
    layout, _, resume_at, *_ = line
    if resume_at and width and text.endswith(" ") and " " not in layout.text:
        _, _, left, *_ = split_first_line(text.rstrip(" "), style, context, width, *rest, **options)
        if left is None:
            return split_first_line(text, style, context, None, *rest, **options)
    return line


def page_box(page: Any) -> Any:
    """The root of a page's tree of boxes."""
    with internals_of("weasyprint"):
        return page._page_box


def unwrapped(box: Any) -> Any:
    """A positioned box, such as a list's bullet, stands in the tree inside a placeholder."""
    if not isinstance(box, AbsolutePlaceholder):
        return box
    with internals_of("weasyprint"):
        return box._box


# Fonts


def font_configuration(files: Iterable[Path]) -> Any:
    """These fonts and none of the machine's, which `FontConfiguration.__init__` always loads."""
    with internals_of("weasyprint"):
        config = fontconfig.FcConfigCreate()
        for file in files:
            fontconfig.FcConfigAppFontAddFile(config, os.fsencode(file))
        fonts = FontConfiguration.__new__(FontConfiguration)
        fonts._config = config
        fonts.font_map = ffi.gc(pangoft2.pango_ft2_font_map_new(), gobject.g_object_unref)
        pangoft2.pango_fc_font_map_set_config(ffi.cast("PangoFcFontMap *", fonts.font_map), config)
    fonts.strut_layouts = {}
    fonts.font_features = {}
    return fonts


def _subset_font(font: Any, used: dict[int, str], hinting: bool) -> None:
    """Subset with uharfbuzz, which pip installs, so that every machine writes the same bytes.

    `Font.subset` needs the system's HarfBuzz-Subset. Without it, it logs a warning, which would
    stop the build, and falls back on fontTools, which writes the date into the font.
    """
    wanted = hb.SubsetInput()
    wanted.glyph_set.update(set(used))
    wanted.drop_table_tag_set.update({int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF")})
    wanted.flags = hb.SubsetFlags.RETAIN_GIDS | hb.SubsetFlags.NO_HINTING
    font.file_content = hb.subset(hb.Face(font.file_content, font.index), wanted).blob.data


# Images and content streams


def render(html: HTML, sheet: Any, fonts: Any, counters: Any, images: dict[str, Any]) -> Any:
    """Lay a document out. `images` maps addresses to objects that draw themselves.

    `get_image_from_uri` returns whatever the cache holds for an address, and layout asks of it only
    `get_intrinsic_size` and `draw`. That spares parsing each figure and formula as SVG.
    """
    return html.render(fonts, counters.copy(), stylesheets=[sheet], cache=images)


def resources(stream: Any) -> tuple[Any, Any]:
    """The XObject and ExtGState dictionaries whose names a page's operators may use."""
    with internals_of("weasyprint"):
        return stream._resources["XObject"], stream._resources["ExtGState"]


def append_operators(stream: Any, operators: bytes) -> None:
    """pydyf has a method for each operator, and none for operators that are already written."""
    stream.stream.append(operators)


def marked_content(stream: Any) -> dict[Any, int]:
    """The marked-content identifier (MCID) of each box that is drawn on a page."""
    with internals_of("weasyprint"):
        return {box: mark["mcid"] for box, mark in stream._tags.items()}


def mark_as_artifacts(stream: Any, identifiers: set[int]) -> None:
    """Turn `/Tag <</MCID n>> BDC` into `/Artifact BMC`: three items of pydyf's list."""
    operators = stream.stream
    for i, operator in enumerate(operators):
        if type(operator) is pydyf.Dictionary and operator["MCID"] in identifiers:
            operators[i - 1 : i + 2] = b"/Artifact", b"", b"BMC"


# Log records, which have no codes


def missing_character(record: logging.LogRecord) -> str | None:
    """The character, if the record says that no font has it."""
    if record.getMessage().startswith(".notdef glyph") and isinstance(record.args, tuple):
        return str(record.args[0])
    return None


def is_about_an_image(record: logging.LogRecord) -> bool:
    return record.getMessage().startswith("Failed to load image")


def invalid_declaration(record: logging.LogRecord) -> str:
    """Such as "color:nil", if the record says that it was left out."""
    found = re.match(r"Ignored `([^`]*)`", record.getMessage())
    return found[1] if found else ""


def is_about_css(record: logging.LogRecord) -> bool:
    return record.getMessage().startswith(("Ignored", "Invalid"))
