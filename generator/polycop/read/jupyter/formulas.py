"""Formulas as Jupyter finds them, retyped so that a lesson's Markdown finds the same."""

import re

from polycop.document.tex import MAX_FORMULA
from polycop.read.jupyter.parts import Edit
from polycop.read.syntax import closing_dollar, formula_end

_ENVIRONMENT = re.compile(r"\\(begin|end) ?\{([A-Za-z]+\*?)\}")
_DISPLAYED = re.compile(r"\\begin ?\{(?:align|alignat|eqnarray|equation|gather|multline)\*?\}")
_NOT_MATHS = re.compile(
    "solution|exercise|proof|theorem|lemma|definition|example|remark|itemize|enumerate|document"
    "|figure|table|tabular|center"
)
_DISPLAY = re.compile(r"\$\$((?:\\.|(?!\$\$)[^\\`])*+)\$\$", re.DOTALL)
_BRACKETED = re.compile(r"\\\\\((.*?)\\\\\)|\\\\\[(.*?)\\\\\]", re.DOTALL)
_CODE = re.compile(r"`([A-Za-z][A-Za-z\d.]*)`")
_WITH_CODE = re.compile(rf"\$(?=[^$\n]*[\\=^])((?:[^$`\n]|{_CODE.pattern})++)\$")
_ALIGN = re.compile(r"\\begin\{(?:align|gather)\*?\}")
_WORDS = re.compile(r"\\(?:text(?:rm|it|bf|tt)?|mbox)\s*\{(?:(?!#\d)[^{}$])*\}")
_MARKUP = re.compile(r"</\w+>|<(?:br|div|center|details|font|table)\b")
_EMPTY_LINE = re.compile(r"\n[ \t>]*\n")
#: A line end after which Markdown would start something else.
_BREAK = re.compile(r"\s*\n[ \t]*(?=[-+*=>#|<:_~\n]|\d+[.)]|\Z)")
_COMMENT = re.compile(r"(\\.)|(?<=\d)( ?%)|%.*")
_PROSE = re.compile(r"[^\W\d_]{2,}[,.;:)]* +\(?[^\W\d_]{2}|^[\d.,]+[kKM]?\)?[,.;:]? +[^\W\d_]{2}")
#: A heading or a row of a table, which cannot hold a displayed formula.
_ONE_LINE = re.compile(r"[ \t>]*(?:#{1,6} |\|)")


def formula_at(text: str, start: int) -> Edit | None:
    """The formula that opens here with dollars, with brackets or as an environment, if one does."""
    if not (found := _delimited(text, start)):
        return None
    tex, end, is_display = found
    before = text[text.rfind("\n", 0, start) + 1 : start]
    if before.lstrip().startswith(">"):
        tex = re.sub(r"\n[ \t>]*", "\n", tex)
    tex = _COMMENT.sub(lambda one: one[1] or (r"\%" if one[2] else ""), tex)
    is_display = is_display or bool(_DISPLAYED.search(tex))
    tex = _in_standard_tex(tex)
    if not tex.strip():
        return Edit(start, end, "")
    if is_display and not _ONE_LINE.match(before):
        ending = "\n" if tex.rstrip(" \t").endswith("\n") else ""
        tex = _BREAK.sub(" ", tex) + ending
        return Edit(start, end, f"$${_one_line(tex) if '>' in before else tex}$$")
    tex = re.sub(r"\\label\s*\{[^{}]*\}", "", _one_line(tex)).strip() or "{}"
    tex = r"\displaystyle " + tex if is_display else tex
    if (len(tex) - len(tex.rstrip("\\"))) % 2:
        tex += " "  # The space of a final "\ ".
    # An empty group keeps it from being read as a price.
    context = text[max(start - 1, 0) : start].replace("$", "")
    is_read = formula_end(f"{context}${tex}${text[end : end + 1]}", len(context))
    return Edit(start, end, f"${tex}$" if is_read else f"${{}}{tex}$")


def _in_standard_tex(tex: str) -> str:
    """Retype what only the older MathJax of Jupyter accepts."""
    if _ALIGN.search(tex.strip(), 1) and not re.search(r"\\(?:label|tag)|^\s*\\begin.align", tex):
        tex = re.sub(r"\{(align|gather)\*?\}", r"{\1ed}", tex)
    tex = re.sub(r"\\(?:href|class|style|cssId)\s*\{[^{}]*\}", "", tex)
    tex = re.sub(r"\\unicode\{x(2[\dA-Fa-f]{3})\}", lambda code: chr(int(code[1], 16)), tex)
    tex = re.sub(r"(?<=[_^])\\(rm|bf|it|cal)(?=\{)", r"\\math\1", tex)
    return _WORDS.sub(lambda words: re.sub(r"(?<!\\)[_#&]", r"\\\g<0>", words[0]), tex)


def _one_line(tex: str) -> str:
    return re.sub(r"\s*\n\s*", " ", tex)


def _delimited(text: str, start: int) -> tuple[str, int, bool] | None:
    """The TeX, the end of the formula, and whether it is displayed."""
    limit = start + MAX_FORMULA
    if text.startswith("\\begin", start):
        end = _environment_end(text, start, limit)
        return (text[start:end], end, True) if end else None
    if text[start] == "\\":
        found = _BRACKETED.match(text, start, limit)
        return found and (found[1] or found[2] or "", found.end(), found[1] is None)
    if text.startswith("$$", start):
        found = _DISPLAY.match(text, start, limit)
        if not found or any(map(_is_prose, _EMPTY_LINE.split(found[1])[1:])):
            return None
        return found[1], found.end(), True
    if (close := closing_dollar(text, start + 1)) is None:
        if found := _WITH_CODE.match(text, start, limit):
            return _CODE.sub(lambda name: rf"\texttt{{{name[1]}}}", found[1]), found.end(), False
        return None
    tex = text[start + 1 : close]
    if formula_end(text, start) or not _is_price(text, start, close):
        return tex, close + 1, False
    return None


def _environment_end(text: str, start: int, limit: int) -> int | None:
    depth = 0
    for found in _ENVIRONMENT.finditer(text, start, limit):
        if not depth and (found.start() > start or _NOT_MATHS.fullmatch(found[2])):
            return None
        depth += 1 if found[1] == "begin" else -1
        if not depth:
            return found.end()
    return None


def _is_prose(tex: str) -> bool:
    return bool(_PROSE.search(tex)) and not re.search(r"[\\=^_]", tex)


def _is_price(text: str, start: int, close: int) -> bool:
    """Jupyter takes "$5 or $10" for a formula, but its author did not."""
    tex = text[start + 1 : close]
    both_before = tex[:1].isdigit() and text[close + 1 : close + 2].isdigit()
    both_after = text[max(start - 2, 0) : start].rstrip()[-1:].isdigit() and re.search(
        r"\d ?$", tex
    )
    is_plain = not re.search(r"[\\=^_]", tex)
    return (
        _is_prose(tex)
        or bool(_MARKUP.search(tex))
        or (is_plain and bool(both_before or both_after))
    )
