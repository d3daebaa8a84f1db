"""Convert any stretch of a page: its fenced parts one by one, and the prose around them."""

import re
from textwrap import indent

from polycop.diagnostics import Place, mistake
from polycop.importing.markdown import myst, quarto
from polycop.importing.markdown.colons import with_colons
from polycop.importing.markdown.images import take_picture_definitions
from polycop.importing.markdown.page import Page
from polycop.importing.markdown.prose import converted_prose
from polycop.importing.markdown.structure import Fenced, pieces

MAX_DEPTH = 30
#: The line between two cells of Markdown.
CELL_BREAK = "+++"
#: Empty code stands for a converted part, so that the prose around it is read as it was.
_HELD = re.compile(r"(?:^[ \t>]*\n)*^(.*)```\x01(\d+)\n[ \t>]*```$(?:\n[ \t>]*$)*", re.MULTILINE)
_CELL_LANGUAGE = re.compile(
    "python|r|julia|bash|sh|sql|c|octave|matlab|scala|java|javascript|ocaml"
)
_PRIVATE = re.compile(r"(?im)^[ \t>]*(?:[:`]{3,}).*(?:sol|answer|hidden|content-vis|instructor)")


def convert(page: Page, text: str) -> str:
    if page.depth > MAX_DEPTH:
        hint = "look for a file that includes itself"
        raise mistake(f"blocks are nested over {MAX_DEPTH} deep", _place(page), hint)
    page.depth += 1
    if "{{<" in text:
        text = quarto.with_includes(page, text)
    defined = re.findall(r"(?m)^[ \t]*(\[\^[^][\s]+\]):", text)
    page.footnotes |= {call for call in defined if text.count(call) > 1}
    if "![" in text:
        text = take_picture_definitions(page, text)
    text = with_colons(text)
    cells: list[list[str]] = [[]]
    held: list[tuple[Fenced, str]] = []
    for piece in pieces(myst.without_gates(text + "\n")):
        lines = cells[-1]
        if isinstance(piece, Fenced):
            new = _converted(page, piece)
            if held and _answers(held[-1][1], new) and _comes_last(lines, len(held) - 1):
                held[-1] = (held[-1][0], held[-1][1].removesuffix(":::") + f"\n{new}\n:::")
                continue
            lines += [f"{piece.margin}```\x01{len(held)}", f"{piece.indent}```"]
            held.append((piece, new))
        elif re.match(r"\+\+\+\s*(?:\{|$)", piece):
            cells.append([])
        else:
            lines.append(piece)
    prose = "\n\n".join(filter(None, (converted_prose(page, "\n".join(one)) for one in cells)))
    page.depth -= 1
    return _HELD.sub(lambda found: _placed(found[1], held[int(found[2])][1]), prose).strip("\n")


def _converted(page: Page, piece: Fenced) -> str:
    is_code = piece.marks[0] != ":"
    if is_code and not piece.is_closed and _PRIVATE.search(piece.body):
        message = f"the code that starts with {piece.marks}{piece.info} is not closed"
        raise mistake(message, _place(page), "close it, or it would show the solutions after it")
    found = myst.DIRECTIVE.fullmatch(piece.info)
    is_cell = is_code and found and (page.is_pandoc or _CELL_LANGUAGE.fullmatch(found[1]))
    if found and not is_cell and "=" not in found[1]:
        return myst.directive(page, myst.read_directive(page, found, piece.body), piece)
    return quarto.code(page, piece) if is_code else quarto.div(page, piece)


def _answers(before: str, block: str) -> bool:
    """A solution goes inside the exercise that it follows, so that it can be released with it."""
    return before.startswith("::: exercise") and block.startswith(("::: solution", "::: hint"))


def _comes_last(lines: list[str], rank: int) -> bool:
    last = [line for line in lines[-50:] if line.strip()][-2:]
    return bool(last) and last[0].endswith(f"\x01{rank}")


def _placed(margin: str, text: str) -> str:
    """With an empty line on each side."""
    inside = re.sub(r"[^\s>]", " ", margin)
    lines = indent(text, inside, lambda line: ">" in inside or bool(line.strip()))
    gap = inside.rstrip()
    return f"{gap}\n{margin}{lines[len(margin) :]}\n{gap}" if text else gap


def _place(page: Page) -> Place:
    return Place(str(page.lesson.original))
