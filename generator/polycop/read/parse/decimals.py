"""Localise the numbers of a formula whose macros are expanded.

Only what is known to be a number changes. Where the comma is the decimal mark, the commas of a list
that holds a decimal become the language's separator. That needs the formula's brackets to be
paired, so reversed ones, as in ]0, 1[, get their spacing here too.
"""

import re
from dataclasses import dataclass, field
from typing import Literal

from polycop.diagnostics import Mistake, mistake
from polycop.document.language import Typography
from polycop.document.numbers import Number, tex_separator
from polycop.document.tex import TEXT_COMMANDS
from polycop.sentinels import VALUE_END, VALUE_START

#: What the commas of 1,500 are. The last two leave them as typed. "pair" is for two numbers in
#: brackets, as in (1,96), which a reader of decimal commas may also take for one.
Reading = Literal["decimal", "thousands", "list", "pair", "unknown"]


def _any_of(commands: str) -> str:
    return rf"\\(?:{'|'.join(commands.split())})(?![A-Za-z])"


_RELATION = "[=<>≤≥≈≠∈]|" + _any_of(
    "leq? geq? leqslant geqslant neq? lt gt ll gg approx sim simeq equiv propto in notin subset"
    " subseteq supset to mapsto implies iff coloneqq mid (?:[Ll]ong)?(?:[Ll]eft|[Rr]ight)+arrow"
)
_SET_OPERATOR = "[∪∩×]|" + _any_of("cup cap times setminus backslash colon")
_GROUP = r"\{(?:[^{}]|\{[^{}]*+\})*+\}"
_LENGTH = r"[-+]?\s*+(?:\d++(?:[.,]\d*+)?|[.,]\d++)\s*+(?:em|ex|pt|pc|mu|cm|mm|in|px)"
#: Lengths, colours, names and column layouts.
SETTING = (
    rf"{_any_of('m?kern [hm]skip raise lower moveleft moveright above')}\s*+(?:{_LENGTH}|{_GROUP})"
    rf"|{_any_of('[hvm]space operatorname tag ref eqref color textcolor colorbox raisebox')}"
    rf"\*?\s*+(?:\[[^][]*+\])?{_GROUP}"
    rf"|{_any_of('[Rr]ule [Ss]pace')}(?:\[[^][]*+\])?(?:\{{{_LENGTH}\}})++|\{{{_LENGTH}\}}(?=\{{)"
    r"|\\verb(?P<bar>[^A-Za-z]).*?(?P=bar)"
)
#: The number of an equation: above a relation, or at the end of a line.
_CITED = (
    rf"{_any_of('stackrel overset underset')}\s*+\{{\(\d++\.\d++\)\}}"
    rf"(?=\s*+\{{?\s*+(?:{_RELATION}))"
    r"|\\x[A-Za-z]+arrow\{\(\d++\.\d++\)\}"
    r"|\\qquad\s*+\([1-9]\d*+\.\d++\)(?=\s*+(?:$|\\\\|\\end))"
)
#: Left for `re` to compile at its first use, which is slow.
_ATOM = (
    r"(?as)"
    rf"(?P<value>{VALUE_START}[^{VALUE_END}]*+.)"
    rf"|(?P<kept>{SETTING}|{_CITED}|\d++(?:\.\d++){{2,}}|\.{{2,}}|(?<=[_^])\d)"
    rf"|(?P<words>(?:{'|'.join(map(re.escape, sorted(TEXT_COMMANDS)))})\s*+\{{)"
    rf"|(?P<gap>\\\\(?:\[\s*+{_LENGTH}\s*+\])?|&|{_any_of('q?quad cr')}"
    rf"|\\begin\{{(?:array|alignedat)\}}{_GROUP}|\\(?:begin|end){_GROUP})"
    r"|(?P<space>\s++|~|\\[,;:! ])"
    r"|(?P<number>(?:\d++|(?:(?<![\w.})\]])|(?<=times)|(?<=cdot)|(?<=pm|le|ge|eq|ox))(?=\.\d))"
    r"(?:(?:,\\!|[.,]|\{,\})\d++|\\,\d{3}(?!\d))*+"
    rf"(?:\.(?={_any_of('overline bar dot underline')}|\(\d++\)))?)"
    rf"|(?P<bracket>(?P<size>{_any_of('left right [Bb]igg?[lr]? mathopen mathclose')}\s*+)?"
    rf"(?P<sign>[][()⟨⟩⟦⟧]|\\[{{}}]|{_any_of('[lr](?:angle|brace|brack|lbracket|rbracket)')})"
    rf"|{_any_of('left right')}\s*+(?:\\[A-Za-z]+|\\?.))"
    rf"|(?P<relation>{_RELATION})|(?P<operator>{_SET_OPERATOR})"
    r"|(?P<other>\\[A-Za-z]+|\\.|.)"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3}){1,20}(?:\.\d+)?")
_CLOSING = re.compile(r"[\])⟩⟧]|\\[}r].*")
_UPRIGHT = re.compile(_any_of("mathrm mathsf mathtt mathit mathbf"))
_TAKES_ONE_NUMBER = re.compile(_any_of("ln log lg exp sqrt a?(?:rc)?(?:sin|cos|tan)h?"))
_NUMERIC = (",", "+", "-", r"\infty", r"\%", r"\dots", r"\ldots")
_BLANK = re.compile(r"\s+|~|\\[,;: ]")


@dataclass
class _Atom:
    """A number, a bracket, a command or another small part of a formula."""

    #: The name of the group of `_ATOM` that matched it, or "brace" or "separator".
    kind: str
    tex: str
    #: The pair of brackets or braces that it is directly inside.
    scope: "_Scope"
    #: Whether it shows a decimal comma.
    has_comma: bool = False
    #: Whether it holds a comma that may be a decimal one or not, and so stays as typed.
    is_undecided: bool = False


@dataclass
class _Scope:
    """The whole formula, a group, a subscript or superscript, or a pair of brackets."""

    kind: Literal["formula", "group", "name", "script", "brackets"]
    opening: _Atom | None = None
    #: The TeX just before a pair of brackets, such as the name of a function.
    function: str = ""
    atoms: list[_Atom] = field(default_factory=list)
    #: How many commas, semicolons and `\sep` it has so far.
    separators: int = 0
    has_relation: bool = False
    has_semicolon: bool = False


def localise_numbers(tex: str, style: Typography, source: Typography) -> str:
    """`source` is the style of the language in which the formula was first typed."""
    return _Formula(tex, style, source).localised()


class _Formula:
    """Cuts a formula into atoms, then rewrites its numbers, then the commas of its lists."""

    def __init__(self, tex: str, style: Typography, source: Typography) -> None:
        self._tex, self._style, self._source = tex, style, source
        self._atom = re.compile(_ATOM)
        self._atoms: list[_Atom] = []
        self._open = [_Scope("formula")]
        self._scopes = list(self._open)
        self._types_decimal_commas = False

    def localised(self) -> str:
        position = 0
        while found := self._atom.match(self._tex, position):
            kind, position = found.lastgroup or "", found.end()
            if kind == "words":
                position = self._words(found)
            elif kind == "bracket":
                self._bracket(found)
            elif found[0] in ("{", "}"):
                self._brace(found[0])
            elif kind == "number":
                # Both spellings remove the space that TeX puts after a comma.
                self._add(kind, found[0].replace(r",\!", "{,}"))
            else:
                self._add(kind, found[0])
        numbers = [at for at, atom in enumerate(self._atoms) if atom.kind == "number"]
        self._types_decimal_commas = any(
            re.fullmatch(r"\d+(?:,|\{,\})\d+", self._atoms[at].tex)
            and not _THOUSANDS.fullmatch(self._atoms[at].tex.replace("{,}", ","))
            and self._read(at, ",") == "decimal"
            for at in numbers
        )
        for at in numbers:
            self._number(at)
        if any(atom.has_comma for atom in self._atoms):
            # Inner scopes first, since a group passes its decimals on to the list around it.
            for scope in reversed(self._scopes):
                self._separate(scope)
        return "".join(
            atom.tex.replace("\0", ",").replace(VALUE_START, "").replace(VALUE_END, "")
            for atom in self._atoms
        )

    def _add(self, kind: str, tex: str) -> _Atom:
        scope = self._open[-1]
        atom = _Atom(kind, tex, scope)
        if tex in (",", ";", r"\sep") or (kind == "number" and re.search(r"\d,", tex)):
            scope.separators += 1
        scope.has_semicolon |= tex == ";"
        if tex == r"\sep":
            atom.kind, atom.tex = "separator", tex_separator(self._style)
        atom.has_comma = kind == "value" and self._style.decimal == "," and "{,}" in tex
        if kind == "relation":
            scope.has_relation = True
        self._atoms.append(atom)
        scope.atoms.append(atom)
        return atom

    def _before(self, at: int, count: int = 1) -> list[_Atom]:
        """The last atoms before this index, spaces aside, nearest first."""
        found: list[_Atom] = []
        while at > 0 and len(found) < count:
            at -= 1
            if self._atoms[at].kind != "space":
                found.append(self._atoms[at])
        return found + [_Atom("gap", "", self._open[0])] * (count - len(found))

    def _words(self, found: re.Match[str]) -> int:
        """Words stay as typed, but for the formulas among them."""
        depth, end = 1, len(self._tex)
        for sign in re.compile(r"\\.|[{}]").finditer(self._tex, found.end()):
            depth += (sign[0] == "{") - (sign[0] == "}")
            if not depth:
                end = sign.end()
                break
        parts = re.split(r"(?<!\\)\$", self._tex[found.end() : end])
        parts[::2] = map(_among_words, parts[::2])
        parts[1::2] = [localise_numbers(part, self._style, self._source) for part in parts[1::2]]
        self._add("words", found[0] + "$".join(parts))
        return end

    def _enter(self, scope: _Scope) -> None:
        self._open.append(scope)
        self._scopes.append(scope)

    def _brace(self, sign: str) -> None:
        if sign == "{":
            (before,) = self._before(len(self._atoms))
            atom = self._add("brace", sign)
            if before.tex in ("^", "_"):
                self._enter(_Scope("script", atom))
            else:
                self._enter(_Scope("name" if _UPRIGHT.fullmatch(before.tex) else "group", atom))
            return
        while self._open[-1].kind == "brackets":
            self._open.pop()
        if len(self._open) > 1:
            self._open.pop()
        self._add("brace", sign)

    def _bracket(self, found: re.Match[str]) -> None:
        scope, sign = self._open[-1], found["sign"]
        size = (found["size"] or "").strip() if sign else found[0]
        opener = scope.opening.tex if scope.opening and scope.kind == "brackets" else ""
        (before,) = self._before(len(self._atoms))
        if re.match(r"\\(?:left|mathopen|[Bb]igg?l)", size):
            opens = True
        elif re.match(r"\\(?:right|mathclose|[Bb]igg?r)", size):
            opens = False
        elif sign == "]":
            is_first = not scope.atoms or (before.tex == "," and scope.separators)
            follows_sign = before.kind in ("relation", "operator") and not scope.separators
            opens = not opener or follows_sign or bool(is_first and opener[-1] != "[")
        elif sign == "[" and opener[-1:] in ("[", "]") and scope.separators:
            opens = before.tex in (",", ";") or not self._ends_operand(found.end(), opener)
        else:
            opens = not _CLOSING.fullmatch(sign)
        if opens:
            self._enter(_Scope("brackets", self._add("bracket", found[0]), before.tex))
            return
        if opener:
            self._open.pop()
        closing = self._add("bracket", found[0])
        if opener and scope.opening and scope.separators:
            scope.opening.tex = r"\mathopen{]}" if opener == "]" else opener
            closing.tex = r"\mathclose{[}" if closing.tex == "[" else closing.tex

    def _ends_operand(self, position: int, opener: str) -> bool:
        """Whether no operand starts here, so that the [ before it closes an interval."""
        while (found := self._atom.match(self._tex, position)) and found.lastgroup == "space":
            position = found.end()
        if not found or found.lastgroup in ("relation", "operator", "gap", "words"):
            return True
        if found[0] in ("^", "_", ",", ".", ";", ":", "}", ")", r"\}", r"\sep"):
            return True
        rest = re.compile(r"[][]").search(self._tex, position)
        return not rest or (opener == "]" and rest[0] == "[")

    def _number(self, at: int) -> None:
        """Localise one run of digits and marks: a number, or several with commas between them."""
        atom = self._atoms[at]
        typed = atom.tex
        if atom.scope.kind == "name" and self._follows_letter(at):
            return
        if typed.endswith(".10") and self._after(at).tex == "^":
            self._power_of_ten(atom)
            return
        reading = self._reading(at) if re.search(r"(?<!\\),", typed) else "list"
        plain = typed.replace("{,}", ",")
        if reading == "thousands":
            atom.tex = Number(plain.replace(",", "")).tex(self._style)
        elif reading == "decimal":
            atom.tex = self._decimal(re.sub(r"(?<!\\),", ".", plain))
        elif reading == "list":
            # A null stands for a comma of the list until its scope has been looked at.
            atom.tex = "\0".join(map(self._decimal, re.split(r"(?<![\\{]),", typed)))
        atom.is_undecided = reading in ("pair", "unknown")
        atom.has_comma = self._style.decimal == "," and "{,}" in atom.tex

    def _power_of_ten(self, atom: _Atom) -> None:
        """3.10^8 is a product where the comma is the decimal mark, and a power of 3.1 elsewhere."""
        factor = atom.tex.removesuffix(".10")
        if self._style.decimal != self._source.decimal:
            factor = factor.replace("{,}", ".").replace(",", ".")
            hint = rf"in every language, write {factor} \times 10^n for a product"
            if factor.isdigit():
                hint += f", or {{{atom.tex}}}^n for a power of a decimal"
            raise mistake(f"the point of {atom.tex}^ can be read in two ways", hint=hint)
        if self._style.decimal == "," and re.fullmatch(r"\d+,\d+", factor):
            atom.tex = atom.tex.replace(",", "{,}")

    def _after(self, at: int) -> _Atom:
        following = (one for one in self._atoms[at + 1 : at + 4] if one.kind != "space")
        return next(following, self._atoms[at])

    def _follows_letter(self, at: int) -> bool:
        first, second = self._before(at, 2)
        return (second if first.tex == "-" else first).tex.isalpha()

    def _decimal(self, digits: str) -> str:
        if self._style.decimal == "." or digits.count(".") != 1 or "{,}" in digits:
            return digits
        whole, fraction = digits.split(".")
        return f"{whole or 0}{{{self._style.decimal}}}{fraction}"

    def _reading(self, at: int) -> Reading:
        """The reading on which this language and the source language agree."""
        typed = self._atoms[at].tex
        marks = {self._style.decimal, self._source.decimal}
        readings = {self._read(at, mark) for mark in marks}
        if readings == {"pair", "list"}:
            readings = self._pair_in_two_languages(at)
        if re.fullmatch(r"[1-9]\d{0,2}(?:,|\{,\})000", typed) and readings - {"list", "pair"}:
            readings = {"thousands"} if "." in marks else set()
        elif typed.startswith("0,") and "decimal" in readings:
            readings = {"decimal"}
        if len(readings) == 1:
            return readings.pop()
        raise self._ambiguous(typed)

    def _pair_in_two_languages(self, at: int) -> set[Reading]:
        """(1,96) where only one of the two languages has decimal commas. Two readings refuse it."""
        atom = self._atoms[at]
        scope = atom.scope
        others = [one for one in scope.atoms if one is not atom and one.kind != "space"]
        is_alone = [one.tex for one in others] in ([], ["-"])
        is_round = bool(scope.opening and scope.opening.tex.endswith("("))
        is_usual_pair = atom.tex == "0,1" or re.fullmatch(r"\d+,[1-9]?0", atom.tex)
        if is_alone and (is_usual_pair or not (is_round and self._after(at).tex.endswith(")"))):
            return {"list"}
        is_item = "," in (self._before(at)[0].tex, self._after(at).tex)
        if _THOUSANDS.fullmatch(atom.tex) and not (is_alone or is_item):
            return {"list", "thousands"}
        is_quantile = scope.function == r"\Phi" and re.fullmatch(r"\d,\d+[1-9]", atom.tex)
        if is_quantile or (self._types_decimal_commas and scope.kind != "script"):
            return {"list", "decimal"}
        if not is_item and any(one.kind == "value" for one in others):
            return {"list", "decimal"}
        return {"list"}

    def _ambiguous(self, typed: str) -> Mistake:
        plain = typed.replace("{,}", ",")
        ways = [] if "{,}" in typed else [f"{plain.replace(',', ', ')} for a list"]
        if re.fullmatch(r"\d+,\d+", plain):
            ways.append(f"{plain.replace(',', '.')} for a decimal")
        if _THOUSANDS.fullmatch(plain):
            ways.append(plain.replace(",", r"\,") + " for thousands")
        message = f"the comma of {typed} can be read in two ways"
        return mistake(message, hint="in every language, write " + ", or ".join(ways))

    def _read(self, at: int, decimal_mark: str) -> Reading:
        """How the commas read to someone whose decimal mark is the given one."""
        atom = self._atoms[at]
        scope, plain = atom.scope, atom.tex.replace("{,}", ",")
        pair = re.fullmatch(r"(0|[1-9]\d*(?:\\,\d{3})*),(\d+(?:\\,\d{3})*)", plain)
        may_group = _THOUSANDS.fullmatch(plain)
        if "{,}" in atom.tex:
            if may_group and not (pair and decimal_mark == ","):
                return "thousands"
            return "decimal" if pair else "list"
        sign, name = self._before(at, 2)
        following = self._after(at)
        is_enclosed = scope.kind == "script" or (
            scope.kind == "brackets"
            and not (scope.has_relation or scope.has_semicolon)
            and not (scope.separators == 1 and _TAKES_ONE_NUMBER.fullmatch(scope.function))
        )
        if re.search(r",0\d", plain) and not (scope.opening and scope.opening.tex == r"\{"):
            if may_group and not (pair and decimal_mark == ","):
                return "thousands"
            return "decimal" if pair and (may_group or scope.kind != "script") else "list"
        if may_group and "." in plain:
            if not is_enclosed:
                return "thousands"
            return "unknown" if decimal_mark == "." else "list"
        if is_enclosed or (following.tex == "," and not may_group) or sign.tex == ",":
            return "pair" if pair and decimal_mark == "," else "list"
        if may_group and decimal_mark == ".":
            return "thousands" if pair else "unknown"
        if not pair or decimal_mark == ".":
            return "list"
        if pair[1].isdigit() and len(plain) < 8 and str(int(pair[1]) + 1) == pair[2]:
            return "list" if sign.tex == "=" and name.tex in tuple("ijklmn") else "unknown"
        return "decimal"

    def _separate(self, scope: _Scope) -> None:
        """Give the language's separator to the lists that hold a decimal comma: (0,5 ; 1,5)."""
        atoms = scope.atoms
        if scope.kind != "brackets" and scope.opening:
            scope.opening.has_comma = any(atom.has_comma for atom in atoms)
        # Next to the author's own semicolons, a new one would regroup the list.
        separator = r",\ " if scope.has_semicolon else tex_separator(self._style)
        is_enclosed = scope.kind in ("brackets", "script")
        # Beside a decimal comma, (2,3) would be read as one too.
        is_numeric = scope.kind == "brackets" and all(
            atom.kind in ("number", "value", "space") or atom.tex in _NUMERIC for atom in atoms
        )
        for run in [atoms] if is_enclosed else _lists(atoms):
            if not is_numeric and not any(atom.has_comma for atom in run):
                continue
            if undecided := next((atom for atom in run if atom.is_undecided), None):
                # Semicolons around it would make it read as a decimal.
                has_list = any(atom.tex == "," or "\0" in atom.tex for atom in run)
                if has_list and any(atom.has_comma for atom in run):
                    raise self._ambiguous(undecided.tex)
                continue
            after_comma = False
            for atom, following in zip(run, [*run[1:], None], strict=False):
                if after_comma and _BLANK.fullmatch(atom.tex):
                    atom.tex = ""
                    continue
                after_comma = atom.tex == "," and following is not None
                atom.tex = separator if after_comma else atom.tex.replace("\0", separator)


def _among_words(tex: str) -> str:
    """A computed string brings its own \\text, and a power of ten needs maths."""
    tex = re.sub(r"(\\\\)|\\text(?=\{)", lambda found: found[1] or "", tex)
    return re.sub(rf"{VALUE_START}([^{VALUE_END}]*\\times[^{VALUE_END}]*).", r"$\1$", tex)


def _lists(atoms: list[_Atom]) -> list[list[_Atom]]:
    """Cut atoms that no brackets enclose into lists: x = 0.5, y = 1 is none, and x = 0.5, 1 is."""
    runs: list[list[_Atom]] = [[]]
    for atom in atoms:
        if atom.kind not in ("relation", "gap", "words"):
            runs[-1].append(atom)
            continue
        # What follows the last comma belongs to the next statement, unless it is a number.
        run = runs[-1]
        commas = [at for at, one in enumerate(run) if one.tex == ","]
        rest = [one for one in run[commas[-1] + 1 :] if one.kind != "space"] if commas else []
        is_number = rest and rest[-1].kind in ("number", "brace") and not rest[0].tex.isalpha()
        if commas and (not rest or (atom.kind == "relation" and not is_number)):
            del run[commas[-1] :]
        runs.append([])
    return runs
