r"""What `\label`, `\tag` and `\nonumber` say about the numbers of a displayed formula."""

import re
from dataclasses import dataclass, field

from msgspec import structs

from polycop.diagnostics import mistake
from polycop.document.nodes import Equation, EquationLine
from polycop.document.tex import Tokens, joined, label_id
from polycop.sentinels import VALUE_END, VALUE_START

_NUMBERING = re.compile(r"\\(?:label|tag|nonumber|notag)(?![A-Za-z])")
_WRAPPER = re.compile(r"\\(?:begin|end)\s*\{(?:equation\*?|displaymath|subequations)\}")
_WHOLE = re.compile(r"\s*(\\label\s*\{[^{}]*\})?\s*\\begin\s*\{(\w+\*?)\}.*\\end\s*\{\2\}\s*", re.S)
#: The environments in which LaTeX numbers each line, unless they are starred.
_BY_LINE = ("align", "alignat", "flalign", "gather", "eqnarray")
_SIGNS = {r"\ast": "∗", r"\star": "⋆", r"\dagger": "†", r"\ddagger": "‡", r"\prime": "′"}
#: A longer tag is a remark, which needs more room than a number has.
_MAX_TAG = 6


@dataclass
class _Row:
    """One line of a formula, with what was taken out of it."""

    tokens: list[str] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    tag: list[str] | None = None
    is_bare_tag: bool = False
    is_skipped: bool = False

    @property
    def number(self) -> str:
        """The tag, if it stands where a number would."""
        signs = (_SIGNS.get(token, token) for token in self.tag or ())
        text = "".join(one for one in signs if not one.startswith(("\\", "$", "{", "}"))).strip()
        text = text.replace(VALUE_START, "").replace(VALUE_END, "")
        is_plain = all(
            one in _SIGNS or not one.startswith(("\\", "^", "_")) for one in self.tag or ()
        )
        is_number = len(text) <= _MAX_TAG and is_plain and not self.is_bare_tag
        return text if is_number or self.labels else ""

    def tex(self, gap: str) -> str:
        """With its tag as a remark, if that is no number."""
        if self.tag is None or self.number:
            return joined(self.tokens)
        words = joined(self.tag) if self.is_bare_tag else f"({joined(self.tag)})"
        return rf"{joined(self.tokens)}{gap}\text{{{words}}}"


def with_numbers(node: Equation, tex: str) -> Equation:
    """The formula with `tex` as its TeX, less the commands that number it."""
    tex = _WRAPPER.sub("", tex).strip("\n\t") if _WRAPPER.search(tex) else tex
    if not _NUMBERING.search(tex):
        return structs.replace(node, tex=tex)
    environment = ""
    if (whole := _WHOLE.fullmatch(tex)) and tex.count(rf"\begin{{{whole[2]}}}") == 1:
        environment = whole[2]
        if whole[1]:
            node, tex = (
                _named(node, [label_id(whole[1].partition("{")[2][:-1])]),
                tex[whole.end(1) :],
            )
    rows, separators = _rows(tex, is_table=bool(environment))
    marked = [row for row in rows if row.labels or row.number]
    is_aligned = environment.startswith(("align", "flalign", "split"))
    gap = r"&&\quad" if is_aligned else r"\qquad"
    tex = "".join(row.tex(gap) + end for row, end in zip(rows, separators, strict=True)).strip("\n")
    is_by_line = environment.rstrip("*") in _BY_LINE and len(rows) > 1
    if not is_by_line and len(marked) < 2:
        if marked:
            node = _named(node, marked[0].labels)
            node = structs.replace(node, number=marked[0].number, is_tagged=bool(marked[0].number))
        return structs.replace(node, tex=tex)
    # With nothing that names a line, the lines have no number, as in Jupyter.
    is_asked = any(row.labels or (row.is_skipped and not node.id) for row in rows)
    numbers_all = environment in _BY_LINE and is_asked
    lines = [
        EquationLine(node.place, rank, _only(row.labels), row.number, bool(row.number))
        for rank, row in enumerate(rows)
        if row.labels or row.number or (numbers_all and _takes_number(row))
    ]
    return structs.replace(node, tex=tex, children=(*lines,))


def _takes_number(row: _Row) -> bool:
    return not row.is_skipped and row.tag is None and bool("".join(row.tokens).strip())


def _named(node: Equation, labels: list[str]) -> Equation:
    return structs.replace(node, id=_only([*filter(None, [node.id]), *labels]))


def _only(labels: list[str]) -> str:
    if len(names := [*dict.fromkeys(labels)]) > 1:
        hint = r"keep one, or give each a line of \begin{align} … \end{align}"
        raise mistake(f"one number has two names, '{names[0]}' and '{names[1]}'", hint=hint)
    return names[0] if names else ""


def _rows(tex: str, is_table: bool) -> tuple[list[_Row], list[str]]:
    """The lines of the environment that is the whole formula, and what ends each."""
    tokens = Tokens(tex)
    rows, separators, depth = [_Row()], [], 0
    while tokens:
        token, row = tokens.pop(), rows[-1]
        depth += (token in ("{", r"\begin")) - (token in ("}", r"\end"))
        if token == r"\label":
            row.labels.append(label_id("".join(tokens.argument(token))))
        elif token == r"\tag":
            row.is_bare_tag = tokens.take("*")
            row.tag = tokens.argument(token)
        elif token in (r"\nonumber", r"\notag"):
            row.is_skipped = True
        elif is_table and token == r"\\" and depth == 1:
            separators.append(token)
            rows.append(_Row())
        elif is_table and token == r"\end" and not depth:
            return rows, [*separators, token + joined([tokens.pop() for _ in range(len(tokens))])]
        else:
            row.tokens.append(token)
    return rows, [*separators, ""]
