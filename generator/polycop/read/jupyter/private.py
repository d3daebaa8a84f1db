"""Cut a notebook into what students get and what they do not: tags, nbgrader's and Otter's marks.

A marker that has no partner, and whatever only resembles a marker, is an error.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from textwrap import dedent

from msgspec import structs

from polycop.cache.notebook_file import Notebook
from polycop.read.jupyter.parts import Line, Part, Slip, joined
from polycop.read.resemblance import near, plainly_typed

#: The block that each kind of region goes in. Otter shows what is ignored to nobody.
_REGIONS = {
    "SOLUTION": "solution",
    "HIDDEN TESTS": "instructor",
    "MARK SCHEME": "instructor",
    "IGNORE": "instructor",
}
_MARKER = re.compile(rf"(BEGIN|END) ({'|'.join(_REGIONS)})\b( NO PROMPT)?")
_ENDING = re.compile(r"# ?(SOLUTION NO PROMPT|SOLUTION|SEED|IGNORE|(?:BEGIN|END) PROMPT);?\s*$")
_ASSIGNED = re.compile(r"\s*[\w.]++(?:\[[^]=]*\]|\.\w++|,\s*[\w.]++)*+\s*=(?!=)")
_BOUNDARY = re.compile(r"(?i)#+\s*(begin|end)\s+(question|prompt|solution|tests)\s*$")
_OTTER_FENCE = re.compile(r"\s*```(?:otter)?\s*$")
_OLD_SETTINGS = re.compile(r"\s*BEGIN (?:QUESTION|ASSIGNMENT)\s*$")
_OLD_ANSWER = re.compile(r"(?i)\s*(?:<strong>|\*\*)solution:?(?:</strong>|\*\*)")
_OLD_TEST = re.compile(r"(?i)\s*#+\s*(?:hidden\s*)?test\s*#*\s*$")
_IGNORED_CELL = re.compile(r"(?i)\s*(?:##\s*ignore\s*##|#\s*ignore|#\s*assignment config)\s*$")
_WHOLE_CELL = re.compile(r"\s*#+ *SOLUTIONS?\b")
_ANNOUNCED = re.compile(r"(?i)\s*#+ *(?:solution|correction|corrigé|решение)\s*[:#]*\s*$")
_MAY_BE_MARKED = re.compile(r"[A-ZА-Я]{4}|(?i:begin|tion|test|ignore|config|corrig|реш|[\[<]/?sol)")
_TAGS = {
    "solution": ("solution", "answer", "correction", "corrigé", "corrige", "réponse", "решение"),
    "instructor": ("instructor", "teacher", "private", "hidden-test", "enseignant"),
}
_NBGRADER_STUB = ("# YOUR CODE HERE", "raise NotImplementedError()")
_SPELLING = "write ### BEGIN SOLUTION and ### END SOLUTION on lines of their own"
#: On the code that students complete. It does not run.
STUB = "stub"


def separated(notebook: Notebook) -> tuple[list[Part], list[Slip]]:
    """The notebook's parts, in order. If any slip is an error, none of them may be published."""
    cells = [
        Part(cell.type, (*_lines(cell.source, rank),), cell.tags)
        for rank, cell in enumerate(notebook.cells, 1)
        if cell.source.strip()
    ]
    separator = _Separator([piece for cell in cells for piece in _without_settings(cell)])
    return separator.parts, separator.slips


def _lines(source: str, cell: int) -> list[Line]:
    lines = [Line(text, cell, rank) for rank, text in enumerate(source.rstrip().split("\n"), 1)]
    return lines[next(rank for rank, line in enumerate(lines) if line.text.strip()) :]


def _without_settings(cell: Part) -> Iterator[Part]:
    """Otter's raw cells may also be typed as fences in Markdown."""
    lines, done, at = cell.lines, 0, 0
    while cell.type == "markdown" and (at := at + 1) < len(lines):
        opening = lines[at - 1].text
        if _OTTER_FENCE.match(opening) and (
            "otter" in opening or _OLD_SETTINGS.match(lines[at].text)
        ):
            ends = (n for n in range(at, len(lines)) if _OTTER_FENCE.match(lines[n].text))
            end = next(ends, len(lines))
            yield from _filled(cell, lines[done : at - 1])
            yield from _filled(structs.replace(cell, type="raw"), lines[at:end])
            done = at = end + 1
    yield from _filled(cell, lines[done:])


def _filled(cell: Part, lines: Sequence[Line], block: str = "") -> list[Part]:
    is_empty = not any(line.text.strip() for line in lines)
    return [] if is_empty else [structs.replace(cell, lines=(*lines,), block=block)]


class _Separator:
    def __init__(self, cells: list[Part]) -> None:
        self.parts: list[Part] = []
        self.slips: list[Slip] = []
        raw = [cell.lines[0].text for cell in cells if cell.type == "raw"]
        self._is_old_otter = any(map(_OLD_SETTINGS.match, raw))
        self._has_endings = self._is_old_otter or any(
            _BOUNDARY.match(cell.lines[0].text) or "# SOLUTION\n" in cell.text + "\n"
            for cell in cells
        )
        #: Otter's open blocks: each one's name, first line, and cells so far.
        self._open: list[tuple[str, Line, list[Part]]] = []
        self._has_prompt = False
        for cell in cells:
            self._take(cell)
        for name, line, _ in self._open:
            self._report(line, f"this {name} is not closed", f"add a raw cell # END {name.upper()}")

    def _take(self, cell: Part) -> None:
        first = cell.lines[0]
        if cell.type == "raw" and (boundary := _BOUNDARY.match(first.text.strip())):
            self._cross(boundary[1].lower() == "begin", boundary[2].lower(), first)
        elif _IGNORED_CELL.match(first.text) or _OLD_SETTINGS.match(first.text):
            self.parts += _filled(cell, cell.lines, "instructor") if cell.type == "code" else []
        elif cell.type == "raw" and self._has_endings and first.text.lstrip().startswith("#"):
            hint = "write # BEGIN or # END, then QUESTION, PROMPT, SOLUTION or TESTS"
            self._report(first, "this raw cell is not one of Otter's markers", hint)
        elif self._open and self._open[-1][0] in ("solution", "tests"):
            self._open[-1][2].append(cell)
        else:
            self._add(cell)

    def _cross(self, opens: bool, name: str, line: Line) -> None:
        inside = self._open[-1][0] if self._open else ""
        if opens and inside in ("", "question") and inside != name:
            self._open.append((name, line, []))
            self._has_prompt = name == "prompt" or (self._has_prompt and name != "question")
        elif opens or inside != name:
            problem = f"the {inside} is not closed" if inside else "nothing is open"
            hint = "give each # BEGIN its # END, in raw cells"
            self._report(line, f"this marker cannot come here: {problem}", hint)
        elif name == "solution":
            self._answer(self._open.pop()[2])
        else:
            self.parts += [structs.replace(one, block="instructor") for one in self._open.pop()[2]]

    def _answer(self, cells: list[Part]) -> None:
        """The cells between Otter's markers. Students get their code, less the marked lines."""
        code = [line.text for cell in cells if cell.type == "code" for line in cell.lines]
        is_marked = any(_MARKER.search(text) or _ENDING.search(text) for text in code)
        for cell in cells:
            if (cell.type == "code" and is_marked) or "otter_include" in cell.tags:
                self._add(cell)
                continue
            if not self._has_prompt:
                self._has_prompt = True
                words = "..." if cell.type == "code" else _OTTER_RESPONSE
                kind = "code" if cell.type == "code" else "markdown"
                self.parts.append(Part(kind, (cell.lines[0].saying(words),), (STUB,)))
            self.parts.append(structs.replace(cell, block="solution"))

    def _add(self, cell: Part) -> None:
        if block := self._block_of(cell):
            # What is for the instructor alone stays so when the solutions are released.
            self._split(cell, block)
        elif "nbgrader-answer" in cell.tags or _MAY_BE_MARKED.search(cell.text):
            self._split(cell, "")
        else:
            self.parts.append(cell)

    def _block_of(self, cell: Part) -> str:
        first = cell.lines[0]
        for tag in cell.tags:
            plain = tag.lower().replace("_", "-")
            if plain.startswith(("nbgrader", "otter-", "format:")):
                continue
            for block, names in reversed(_TAGS.items()):
                if any(name in plain for name in names) or plain in (block[:3], "soln"):
                    return block
                if re.fullmatch(near(block), plainly_typed(plain)):
                    self._report(first, f"the tag '{tag}' hides nothing", f"write '{block}'")
        if self._is_old_otter and cell.type == "code" and _OLD_TEST.match(first.text):
            return "instructor"
        is_answer = self._is_old_otter and _OLD_ANSWER.match(first.text)
        return "solution" if is_answer else ""

    def _split(self, cell: Part, block: str) -> None:
        """Add a cell as students get it, then its solution, then what is only the instructor's."""
        public: list[Line] = []
        solved: list[Line] = []
        hidden: dict[str, list[Line]] = {"solution": [], "instructor": []}
        is_code, is_cut = cell.type == "code", False
        opened: list[tuple[str, Line]] = []
        lines = iter(cell.lines)
        for line in lines:
            ending = _ENDING.search(line.text) if is_code else None
            if marker := _marker(line.text, is_code):
                self._pair(marker, line, opened)
                if marker[0] == "BEGIN SOLUTION" and len(opened) == 1:
                    public += _stub(line, cell)
                is_cut |= marker[2] == "SOLUTION"
            elif opened:
                regions = {_REGIONS[name] for name, _ in opened}
                hidden[min(regions)].append(line)
                solved += [line] if regions == {"solution"} else []
            elif is_code and _WHOLE_CELL.match(line.text):
                # Alone on its line, it can only speak of what follows.
                public += _stub(line, cell)
                opened, is_cut = [("SOLUTION", Line(""))], True
            elif ending:
                public += _left_of(line, ending[1])
                solved.append(line)
                is_cut |= ending[1] not in ("SEED", "IGNORE")
            else:
                public.append(line)
                solved.append(line)
                self._check(line, cell, is_private=bool(block))
        for name, line in opened:
            if line.cell:
                hint = f"end it with END {name} in the same cell, or use raw cells for both markers"
                self._report(line, f"this BEGIN {name} is not closed", hint)
        if block:
            self.parts += _filled(cell, solved, block)
        elif is_cut or "nbgrader-answer" in cell.tags:
            left = public if is_cut else _stub(cell.lines[0], cell)
            self.parts += _filled(structs.replace(cell, tags=(*cell.tags, STUB)), left)
            answer = solved if is_code or not is_cut else _dedented(hidden["solution"])
            self.parts += _filled(cell, answer, "solution")
        else:
            self.parts += _filled(cell, public)
        self._add_notes(cell, hidden["instructor"])

    def _add_notes(self, cell: Part, lines: list[Line]) -> None:
        """Lines from inside a function or a loop cannot run apart."""
        is_inner = bool(lines) and joined(lines) != dedent(joined(lines))
        tags = (STUB,) if is_inner else ()
        self.parts += _filled(structs.replace(cell, tags=tags), _dedented(lines), "instructor")

    def _pair(self, marker: re.Match[str], line: Line, opened: list[tuple[str, Line]]) -> None:
        name = marker[2]
        if marker[1] == "BEGIN" and any(name == one and at.cell for one, at in opened):
            self._report(line, f"the BEGIN {name} above is not closed", f"end it with END {name}")
        elif marker[1] == "BEGIN":
            opened.append((name, line))
        elif opened and opened[-1][0] == name:
            opened.pop()
        else:
            hint = f"check the spelling of the BEGIN {name} above, in the same cell"
            self._report(line, f"this END {name} closes nothing", hint)

    def _check(self, line: Line, cell: Part, is_private: bool) -> None:
        if is_private:
            return
        is_code = cell.type == "code"
        before, sign, comment = line.text.rpartition("#") if is_code else ("", "", line.text)
        words = _words(comment)
        if (is_code and not sign) or len(words) > 30 or "`" in comment:
            return
        is_loud = comment.isupper() or (self._has_endings and bool(before.strip("# \t")))
        if _near_markers().fullmatch(words) or (
            is_code and is_loud and _near_endings().match(words)
        ):
            hint = _SPELLING + (", or end a line with # SOLUTION" if is_code else "")
            self._report(line, "this looks like a marker, but hides nothing", hint)
        elif is_code and line == cell.lines[0] and _ANNOUNCED.match(line.text):
            hint = "to keep it from them, give the cell the tag 'solution'"
            self.slips.append(Slip(line, "students will see this solution", hint, False))

    def _report(self, line: Line, message: str, hint: str) -> None:
        self.slips.append(Slip(line, message, hint))


_OTTER_RESPONSE = "*Type your answer here, replacing this text.*"


def _words(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", plainly_typed(text)))


def _marker(text: str, is_code: bool) -> re.Match[str] | None:
    """In capitals anywhere, as nbgrader has it. In any case and spacing if it is alone."""
    if found := _MARKER.search(text if is_code else re.sub(r"`++[^`]*+`*+", "", text)):
        return found
    is_alone = len(text) < 200 and "`" not in text and (not is_code or text.lstrip()[:1] == "#")
    return _MARKER.fullmatch(_words(text).upper()) if is_alone else None


@cache
def _near_markers() -> re.Pattern[str]:
    slips = [near(f"begin {name.lower()}") for name in _REGIONS]
    verbs = "(?:begin|start|d[ée]but)"
    nouns = "(?:solutions?|answers?|correction|hidden(?: tests?)?)"
    slips.append(near("assignment config") + ".{0,2}")
    return re.compile("|".join([*slips, f"{verbs} ?{nouns}|{nouns} ?{verbs}"]))


@cache
def _near_endings() -> re.Pattern[str]:
    return re.compile(rf"(?:{near('solution')}|{near('ignore')})(?: no prompt|.| .)?$|solution\b")


def _stub(line: Line, cell: Part) -> list[Line]:
    if cell.type != "code":
        return [line.saying("YOUR ANSWER HERE")]
    margin = line.text[: len(line.text) - len(line.text.lstrip())]
    if "nbgrader" in cell.tags or "###" in line.text:
        return [line.saying(margin + text) for text in _NBGRADER_STUB]
    return [line.saying(margin + "...")]


def _left_of(line: Line, ending: str) -> list[Line]:
    """What Otter leaves of a line that ends with one of its marks."""
    if ending != "SOLUTION":
        return []
    if assigned := _ASSIGNED.match(line.text):
        return [line.saying(assigned[0] + " ...")]
    return [line.saying(line.text[: len(line.text) - len(line.text.lstrip())] + "...")]


def _dedented(lines: list[Line]) -> list[Line]:
    texts = dedent(joined(lines)).split("\n")
    return [line.saying(text) for line, text in zip(lines, texts, strict=False)]
