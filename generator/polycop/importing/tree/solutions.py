"""Make private the solutions that only a heading or a first word announces."""

import re

from polycop.importing.tree.elements import STYLES, Element
from polycop.importing.tree.vocabulary import is_solution_title, kind_named

#: A label is this short, and ends the paragraph or has one of these signs after it.
_LABEL = re.compile(r"\s*([^.:—–(]{1,60}?(?:\s\d+(?:\.\d+)*)?)\s*(?:[.:—–(]|$)")
#: "Answer: ……" is a blank for students to fill.
_BLANK = re.compile(r"[^.:]*:[\s_]*[_.…][\s_.…]*")
#: In a text with this many headings, "Solution" may also be a step of the exposition.
_CHAPTER_HEADINGS = 8
_ONE = ("solution", "решение")
_ASKING = re.compile(
    r"\?|\b(?:[Ee]xerci[sc]e|QCM|Find|Show|Prove|Compute|Calculate|Determine|Solve|Evaluate"
    r"|(?:Montr|Démontr|Calcul|Détermin|Trouv|Donn)e[rz]|Résoudre|Задача|Да се|\w+ете)\b"
)


def hide_solutions(parent: Element) -> None:
    """Put each in a block, inside the exercise that it follows."""
    # In a table, "Solution" heads a column.
    if parent.is_private or parent.tag == "table":
        return
    parent.children = _grouped(parent.children, is_worked=parent.kind == "example")
    for child in parent.children:
        if parent.kind == "exercise" and (child.tag, child.kind) == ("block", "proof"):
            child.kind = "solution"
        hide_solutions(child)


def _grouped(blocks: list[Element], is_worked: bool) -> list[Element]:
    """`is_worked` holds after an example, whose solution is part of the lesson."""
    grouped: list[Element] = []
    opening: Element | None = None
    solution = Element("block")
    is_chapter = sum(one.tag == "heading" for one in blocks) >= _CHAPTER_HEADINGS
    for block in blocks:
        if opening and not _ends(opening, block):
            solution.children.append(block)
            continue
        opening = None
        if block.tag == "heading" or _kind(block) in ("example", "exercise"):
            is_worked = _kind(block) == "example"
        if not is_worked and _announces_solution(block):
            if is_chapter and _label(block).lower() in _ONE and not _asks(grouped, block):
                block.problem = "nothing is asked before this, so students will see it"
            else:
                problem = f"'{_label(block)}' was taken for a solution: students will not see it"
                opening = block
                block = solution = Element("block", _without_label(block), kind="solution")
                solution.problem = "" if any(map(_is_exercise, grouped[-1:])) else problem
        last = grouped[-1] if grouped else block
        follows_exercise = last is not block and _is_exercise(last)
        if (
            follows_exercise
            and block.tag == "block"
            and block.kind in ("solution", "hint", "proof")
        ):
            last.children.append(block)
        else:
            grouped.append(block)
    return grouped


def _is_exercise(block: Element) -> bool:
    return (block.tag, block.kind) == ("block", "exercise")


def _asks(before: list[Element], solution: Element) -> bool:
    """Whether the section that a solution stands in has a question."""
    for block in reversed(before):
        is_list = block.tag == "list" and block.kind
        if _kind(block) == "exercise" or is_list or _ASKING.search(block.words()):
            return True
        if block.tag == "heading" and (solution.tag != "heading" or block.level < solution.level):
            break
    return False


def _label(block: Element) -> str:
    if block.tag not in ("paragraph", "heading") or not block.children:
        return ""
    first = block.children[0]
    if block.tag == "paragraph" and first.tag in STYLES:
        styled = _LABEL.match(first.words())
        is_whole = first.words().strip()[:1].isupper() and len(block.children) > 1
        if styled and is_whole:
            return styled[1]
    found = _LABEL.match(re.sub(r"^[\d.\s]+", "", block.words()))
    return found[1] if found else ""


def _kind(block: Element) -> str:
    if block.tag == "block":
        return block.kind
    first = re.match(r"(\w{4,})(?:\s+(?:n°\s*)?[\dIVX.]+\b|$)", _label(block))
    return ((first and kind_named(first[1])) or ("",))[0]


def _announces_solution(block: Element) -> bool:
    label = _label(block)
    is_sentence = block.tag == "paragraph" and not label[:1].isupper()
    return is_solution_title(label) and not is_sentence and not _BLANK.fullmatch(block.words())


def _ends(opening: Element, block: Element) -> bool:
    if opening.tag == "heading":
        return block.tag == "heading" and block.level <= opening.level
    if block.tag == "heading":
        return True
    if block.tag == "list" and block.kind and block.level > 1:
        return True  # The questions go on.
    # A title such as "Answers" is followed by each question's number in turn.
    is_title = bool(re.search(r"[sяи]$", _label(opening))) and opening.words().count(" ") < 8
    return _kind(block) == "exercise" and (block.tag == "block" or not is_title)


def _without_label(block: Element) -> list[Element]:
    """The block says "Solution" itself."""
    first, labels = block.children[0], block.find("label")
    bare = r"\s*[^\W\d]+\s*[.:]?\s*"
    if re.fullmatch(bare, block.words()) and not block.find("image", "reference", "footnote"):
        return [Element("paragraph", labels)] if labels else []
    if block.tag == "heading":
        return [Element("title", block.children)]
    if first.tag in STYLES and re.fullmatch(bare, first.words()) and not first.find("label"):
        del block.children[0]
        if block.children[0].tag == "text":
            block.children[0].text = block.children[0].text.lstrip(" \u00a0.:")
    elif first.tag == "text":
        first.text = re.sub(r"^\s*[^\W\d]+\s*[.:]\s*", "", first.text)
    return [block]
