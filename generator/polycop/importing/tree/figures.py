"""Give floats and tables the shapes that a lesson's figures and tables can have."""

import re
from html import escape
from pathlib import PurePosixPath

from polycop.document.pictures import PICTURE_SUFFIXES
from polycop.importing.tree.elements import Element, as_blocks, is_blank, text

_STAND_IN = """<svg xmlns="http://www.w3.org/2000/svg" width="320" height="80" viewBox="0 0 320 80">
<rect x="1" y="1" width="318" height="78" fill="#f4f4f4" stroke="#777" stroke-dasharray="6 4"/>
<text x="160" y="45" text-anchor="middle" font-family="sans-serif" font-size="14">{}</text>
</svg>
"""


def arrange_figures(parent: Element) -> None:
    arranged: list[Element] = []
    if parent.tag == "float" and parent.kind == "figure":
        parent.children = [one for child in parent.children for one in _parts_of_grid(child)]
    for child in parent.children:
        arrange_figures(child)
        if child.tag == "float":
            arranged += _float(child, is_part=parent.tag == "float")
        elif child.tag == "table" and _only_lays_out(child):
            arranged += [block for cell in _cells(child) for block in cell.children]
        elif child.tag == "image":
            arranged.append(_shown(child))
        else:
            arranged.append(child)
    parent.children = arranged


def _parts_of_grid(table: Element) -> list[Element]:
    """Pictures in a table are a figure's parts, each with the words in its cell or under it."""
    if table.tag != "table" or not table.find("image") or table.find("float"):
        return [table]
    parts: list[Element] = []
    above: dict[int, Element] = {}
    for row in table.children:
        for column, cell in enumerate(row.children):
            if images := cell.remove(lambda one: one.tag == "image"):
                size = f"width={96 // len(row.children)}%"
                for image in images:
                    image.size = ""
                above[column] = Element("caption")
                shown = [Element("paragraph", images), above[column]]
                parts.append(Element("float", shown, kind="figure", size=size))
            if words := next(iter(cell.find("text")), None):
                words.text = re.sub(r"^\s*\(?\w\)\s*", "", words.text)
            (above[column].children if column in above else parts).extend(as_blocks(cell.children))
    return parts


def _cells(table: Element) -> list[Element]:
    return [cell for row in table.children for cell in row.children]


def _only_lays_out(table: Element) -> bool:
    cells = _cells(table)
    is_pictures = bool(table.find("image")) and not table.words().strip()
    return len(cells) < 2 or is_pictures or bool(table.find("listing", "float", "block", "heading"))


def _shown(image: Element) -> Element:
    """A picture that cannot be shown leaves its name in a frame."""
    name = PurePosixPath(image.text)
    if image.file is None or name.suffix.lower() not in (*PICTURE_SUFFIXES, ".pdf"):
        if image.file is None:
            image.problem = image.problem or f"the picture '{image.text}' was not found"
        else:
            image.problem = f"'{name.name}' cannot be shown: save it as PDF, SVG or PNG"
        image.file, image.size = _STAND_IN.format(escape(name.name[-40:])).encode(), ""
        image.text = f"missing-{name.stem}.svg"
    return image


def _float(block: Element, is_part: bool) -> list[Element]:
    """It holds what it shows, then its caption. Anything else goes after it."""
    captions = [one for one in block.children if one.tag == "caption" and _says_something(one)]
    if len(captions) > 1:
        return [one for own in _one_for_each(block, captions) for one in _float(own, is_part)]
    content = [one for one in block.children if one.tag != "caption"]
    labels = [
        label
        for one in block.children
        if one.tag in ("paragraph", "caption")
        for label in one.remove(lambda inner: inner.tag == "label")
    ]
    for caption in captions:
        content += caption.remove(lambda one: one.tag in ("float", "heading"))
    captions = [one for one in captions if one.children]
    shown, others = _pictures(content)
    tables = [one for one in content if one.tag == "table"]
    if tables and all(one.kind == "table" for one in shown):
        block.kind, shown, others = "table", tables, shown + others
        others = [one for one in others if one not in tables]
    elif not shown and (drawings := [one for one in others if one.problem]):
        shown = [_shown(Element("image", text="drawing", problem=drawings[0].problem))]
        drawings[0].problem = ""
    else:
        block.kind = "table" if shown and all(one.kind == "table" for one in shown) else "figure"
    is_part = is_part and block.kind == "figure"
    if shown and labels and block.child("caption") and not captions and not is_part:
        # An empty caption still gives a number, which the text may refer to.
        problem = f"a numbered {block.kind} needs a caption: write one"
        captions = [Element("caption", [Element("paragraph", [text("…")], problem=problem)])]
    if not shown or not (captions or is_part or any(one.tag == "float" for one in shown)):
        left = [Element("paragraph", labels)] if labels else []
        return [*content, *(one for caption in captions for one in caption.children), *left]
    if block.kind == "table" and (not captions or shown[0].tag == "float"):
        # A table has no parts: each takes a number, and the first takes the label of the whole.
        shown[0].children += labels if shown[0].tag == "float" else []
        return [*shown, *(one for caption in captions for one in caption.children), *others]
    if not captions and not is_part:
        block.is_numbered = False
    block.children = [*shown, *captions, *labels]
    return [block, *others]


def _says_something(caption: Element) -> bool:
    leaves = (one for one in caption.walk() if not one.children and one is not caption)
    return any(one.tag != "label" and not is_blank(one) for one in leaves)


def _pictures(content: list[Element]) -> tuple[list[Element], list[Element]]:
    shown: list[Element] = []
    others: list[Element] = []
    for block in content:
        if block.tag == "float":
            shown.append(block)
            continue
        if block.tag == "paragraph":
            rest = Element("paragraph", [one for one in block.children if one.tag != "image"])
            shown += [one for one in block.children if one.tag == "image"]
            block = rest
        if block.tag != "paragraph" or not all(map(is_blank, block.children)):
            others.append(block)
    return shown, others


def _one_for_each(block: Element, captions: list[Element]) -> list[Element]:
    """Figures that stand side by side in one float, each with its own number."""
    is_above = block.children[0] is captions[0]
    floats = [Element("float", kind=block.kind)]
    for child in block.children:
        is_label = child.tag == "paragraph" and all(
            one.tag == "label" or is_blank(one) for one in child.children
        )
        if floats[-1].child("caption") and (child in captions if is_above else not is_label):
            floats.append(Element("float", kind=block.kind))
        floats[-1].children.append(child)
    return floats
