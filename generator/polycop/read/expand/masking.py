"""Hide from Jinja the braces that belong to code, TeX and ids."""

import re

from polycop.diagnostics import Place, Problem
from polycop.document.blocks import BUILT_IN
from polycop.read.expand.shortcodes import SHORTCODE, expanded_shortcode
from polycop.read.syntax import FenceLexer, any_formula_end
from polycop.sentinels import MASKED_BRACE

#: The start of a fence or a code span, an escape, a formula, a Jinja tag or a comment.
_START = re.compile(r"`+|~{3,}|\\[\\`$<([]|\\begin|\$|\{[{%#]|<!--")
_STRING = r"\"(?:\\.|[^\"\\])*+\"|'(?:\\.|[^'\\])*+'"
_RAW = r"\{%[-+]?\s*raw\s*[-+]?%\}.*?(?:\{%[-+]?\s*endraw\s*[-+]?%\}|\Z)"
TAGS = {
    "{{": re.compile(rf"\{{\{{(?:{_STRING}|(?!\}}\}}).)*+\}}\}}", re.DOTALL),
    "{%": re.compile(rf"{_RAW}|\{{%(?:{_STRING}|(?!%\}}).)*+%\}}", re.DOTALL),
    "{#": re.compile(r"\{#.*?#\}", re.DOTALL),
}
ID = re.compile(r"\{#(?:[\w:.-]|\{\{ [^{}\n]*? \}\})++(?:[ \t]++(?:\"[^\"\n]*+\"|[^\n\"{}#])*+)?\}")
#: Quarto's way to write a value in a sentence.
_INLINE_CELL = re.compile(r"`\{python\} +([^`\n]+)`")
_PARAGRAPH_END = re.compile(r"\n[ \t>]*\n|\n {0,3}(?::::|```|~~~|#{1,6} )")
#: The Jinja and the comments in a formula. Spaces may be no-break ones, or line ends.
JINJA_IN_FORMULA = re.compile(
    r"(\{\{-?\s(?:(?!\{\{).)*?\s-?\}\}"
    r"|\{%[-+]?\s*(?:for|endfor|if|elif|else|endif|set)\b(?:(?!\{%).)*?%\}"
    r"|\{#\s(?:(?!\{#\s).)*?#\}|<!--(?:(?!<!--).)*?-->)",
    re.DOTALL,
)
_UNSPACED = re.compile(r"(\\[A-Za-z]+)?\{\{\s?([A-Za-z_]\w*+)([^{}\\]*)\}\}")
_PLAINLY_JINJA = re.compile(r"\.[A-Za-z_]|\[[\"']|\|\s*(?:nums?|percent|sci|round|length|int)\b")
_ASSIGNED = re.compile(r"\{%[-+]?\s*(?:(?:set|for)\s+(\w+(?:\s*,\s*\w+)*)|macro\s+\w+\(([^()]*))")
_COLONS = re.compile(r"^[ \t>]*+(?:[-*+] +)?:{3,}+[ \t]*+\{?[.#]?(\w*)", re.MULTILINE)
_SECOND_END = re.compile(r"(?:(?!<!--)[^\n`])*?-->")
_CUT = "this comment takes the start of a private block, and not its end"
_CUT_HINT = "end the comment before the block, or after it"
_MAX_CODE_SPAN = 10_000
_MAX_PROBLEMS = 100


def assigned_names(source: str) -> frozenset[str]:
    """The variables that `set`, `for` and macros' parameters define."""
    return frozenset(re.findall(r"\w+", " ".join(map("".join, _ASSIGNED.findall(source)))))


def mask_braces(
    source: str, path: str, names: frozenset[str], front: str = ""
) -> tuple[str, list[Problem]]:
    """The source as Jinja is to read it, on the same lines, with its HTML comments emptied.

    `names` are the lesson's variables: in a formula, `{{k}}` plainly means one of them.
    """
    fences = FenceLexer(source)
    pieces: list[str] = []
    problems: list[Problem] = []
    done = position = 0
    end: int | None

    def report(message: str, at: int, hint: str) -> None:
        if len(problems) < _MAX_PROBLEMS:
            problems.append(Problem(message, Place(path, source.count("\n", 0, at) + 1), hint))

    while found := _START.search(source, position):
        start, sign = found.start(), found[0]
        position, is_formula = found.end(), sign in ("$", r"\(", r"\[", r"\begin")
        if sign.startswith(("```", "~~~")) and (fence := fences.opened_at(start)):
            if not fence.is_closed:
                # The rest of the file would be published as code, solutions and all.
                hint = f"end it with a line of {sign}"
                if fence.end < len(source):
                    hint += ", and indent or quote all its lines like the first"
                report("this code is not closed", start, hint)
            end = fence.end
        elif sign == "<!--":
            if (end := source.find("-->", start + 2)) < 0:
                report("this comment is not closed", start, "end it with -->")
                return "".join([*pieces, source[done:start]]), problems
            if "<!--" in source[position:end]:
                hint = "end it with --> before the next <!--, as comments do not nest"
                report("this comment holds the start of another", start, hint)
            elif _SECOND_END.match(source, end + 3):
                report("this comment ends twice", start, "remove the --> that is inside it")
            elif cuts_private_block(source[position:end]):
                report(_CUT, start, _CUT_HINT)
            # Markdown would let its second paragraph out, and Jinja would run it.
            # An empty one stays: that is how CommonMark parts two lists.
            if (comment := source[start + 4 : end]).strip():
                pieces += [source[done:start], _blank_comment(comment)]
                done = position = end + 3
            continue
        elif sign[0] == "`":
            end = code_span_end(source, sign, position)
            if end and (inline := _INLINE_CELL.fullmatch(source, start, end)):
                pieces += [source[done:start], f"{{{{ cells[{inline[1].strip()!a}] }}}}"]
                done = position = end
                continue
        elif is_formula:
            end = any_formula_end(source, start)
        elif (code := SHORTCODE.match(source, start)) and (text := expanded_shortcode(code, front)):
            pieces += [source[done:start], text]
            done = position = code.end()
            continue
        elif sign == "{#" and ID.match(source, start):
            end = position
        elif sign in TAGS:
            if not (tag := TAGS[sign].match(source, start)):
                break  # Jinja will report it.
            if sign == "{#" and re.search(r"\{#\s", tag[0][2:]):
                hint = "end a comment with #}, and write an id as {#name}"
                report("this {# would hide the text up to the next comment", start, hint)
            elif sign == "{#" and cuts_private_block(tag[0][2:-2]):
                report(_CUT, start, _CUT_HINT)
            position = tag.end()
            continue
        else:
            continue
        if end is None:
            continue
        parts = JINJA_IN_FORMULA.split(source[start:end]) if is_formula else [source[start:end]]
        for value in _unspaced_values(parts[::2], names) if is_formula else ():
            hint = f"in a formula, a value needs its two spaces: {{{{ {value[2:-2].strip()} }}}}"
            report(f"{value} would be read as TeX", source.index(value, start), hint)
        parts[::2] = [part.replace("{", MASKED_BRACE) for part in parts[::2]]
        parts[1::2] = [_blank_comment(part) if part[0] == "<" else part for part in parts[1::2]]
        pieces += [source[done:start], *parts]
        done = position = end
    return "".join([*pieces, source[done:]]), problems


def _blank_comment(comment: str) -> str:
    return "{# " + "\n" * comment.count("\n") + " #}"


def cuts_private_block(comment: str) -> bool:
    """A comment that ends too late may take a block's first line, and leave its text."""
    opened: list[str] = []
    for name in _COLONS.findall(comment):
        if name:
            opened.append(name)
        elif opened:
            opened.pop()
    # A block that the course declares may be private too.
    return "\n" in comment and any(n not in BUILT_IN or BUILT_IN[n].is_private for n in opened)


def code_span_end(source: str, ticks: str, start: int) -> int | None:
    closing = re.compile(f"(?<!`){ticks}(?!`)").search(source, start, start + _MAX_CODE_SPAN)
    if not closing or _PARAGRAPH_END.search(source, start, closing.end()):
        return None
    return closing.end()


def _unspaced_values(tex_parts: list[str], names: frozenset[str]) -> list[str]:
    values = []
    for part in tex_parts:
        for found in _UNSPACED.finditer(part):
            command, name, rest = found.groups()
            # \mathbf{{w}} is TeX even in a lesson that has a variable w.
            is_variable = name in names and (len(name) > 1 or not command)
            if (is_variable and "^" not in rest and "_" not in rest) or _PLAINLY_JINJA.search(rest):
                values.append(found[0].removeprefix(command or ""))
    return values
